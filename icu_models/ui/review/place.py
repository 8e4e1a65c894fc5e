"""Where a visitor is in an upload."""

from dataclasses import dataclass


@dataclass
class Place:
    stay: int | None = None  # None is the ward list
    hour: int | None = None  # None is the last scored hour
    # The hour that the chart is built with. A click leaves it alone, since a new chart loses
    # its zoom.
    drawn_hour: int | None = None

    def open(self, stay: int | None) -> None:
        self.stay, self.hour, self.drawn_hour = stay, None, None
