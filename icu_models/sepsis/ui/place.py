"""Where a visitor is in an upload."""

from dataclasses import dataclass, field


@dataclass
class Place:
    stay: int | None = None  # None is the ward list
    hour: int | None = None  # None is the stay's latest
    clicked_hour: int | None = None
    listed: list[int] = field(default_factory=list)  # the list that Previous and Next walk
    at_worst: bool = False  # whether a stay opens at its worst hour

    def open(self, stay: int | None) -> None:
        self.stay, self.hour, self.clicked_hour = stay, None, None
