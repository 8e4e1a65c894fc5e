"""Where a visitor is in an upload."""

from dataclasses import dataclass


@dataclass
class Place:
    """A click on the curve sets `hour` alone: a new chart would lose the visitor's zoom."""

    stay: int | None = None  # None is the ward list
    hour: int | None = None  # None is the last scored hour
    drawn_hour: int | None = None  # the hour that the chart was built with
    charts_drawn: int = 0

    def open(self, stay: int | None) -> None:
        self.stay = stay
        self.redraw_at(None)

    def redraw_at(self, hour: int | None) -> None:
        self.hour = self.drawn_hour = hour
        self.charts_drawn += 1
