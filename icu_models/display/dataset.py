"""One visitor's files, and what was read and computed from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar
from uuid import uuid4

from icu_models.errors import Refusal
from icu_models.readers import memory
from icu_models.readers.files import Upload
from icu_models.readers.mapping import FORMAT, Mapping
from icu_models.readers.read import read
from icu_models.variables.records import Records

Result = TypeVar("Result")
LARGEST_MAPPING = 1 << 20


@dataclass(eq=False)
class Dataset:
    """Any change of files or mapping makes a new one, so that nothing remembered goes stale.

    `choices` and `token` pass on to the new one: they last until the visitor clears the upload.
    """

    files: list[Upload]
    mapping: Mapping = field(default_factory=Mapping)
    outcomes: Upload | None = None
    is_example: bool = False
    namesakes: list[Upload] = field(default_factory=list)  # waiting to replace a file or join it
    choices: dict[str, Any] = field(default_factory=dict)  # such as exclusions
    column_keys: set[str] = field(default_factory=set)
    token: str = field(default_factory=lambda: uuid4().hex)
    _result_bytes: int = field(default=0, init=False)
    _remembered: dict[Hashable, tuple[Any, Any]] = field(default_factory=dict, init=False)

    @cached_property
    def reading(self) -> Records | Refusal:
        try:
            with memory.within(memory.APP):
                records = read(self.files, mapping=self.mapping, outcomes=self.outcomes)
                # The pages hold every stay's results at once.
                needed = int(memory.to_score(records, hourly=True).sum())
                memory.require(needed)
        except Refusal as refusal:
            # Its traceback would hold on to all that had been parsed.
            refusal.__context__ = None
            return refusal.with_traceback(None)
        self._result_bytes = needed
        return records

    @property
    def records(self) -> Records:
        if isinstance(self.reading, Refusal):
            raise self.reading
        return self.reading

    @property
    def size(self) -> int:
        """About how many bytes of memory it holds, with its results."""
        files = sum(
            len(file.data) for file in [*self.files, *self.namesakes, self.outcomes] if file
        )
        return files + self._result_bytes

    def with_files(self, files: list[Upload]) -> "Dataset":
        """A file with the name of one already here may be its corrected copy, and so must wait."""
        held, names = {*self.files, *self.namesakes}, {file.name for file in self.files}
        new = [file for file in files if file not in held]
        return replace(
            self,
            files=self.files + [file for file in new if file.name not in names],
            namesakes=self.namesakes + [file for file in new if file.name in names],
        )

    def with_namesakes(self, *, replacing: bool) -> "Dataset":
        if not replacing:
            return replace(self, files=self.files + self.namesakes, namesakes=[])
        latest = {file.name: file for file in self.namesakes}
        others = [file for file in self.files if file.name not in latest]
        return replace(self, files=[*others, *latest.values()], namesakes=[])

    def with_mapping_file(self, file: Upload) -> "Dataset":
        return replace(self, mapping=self.mapping.overlaid(Mapping.from_bytes(file.data)))

    def widget(self, name: str) -> dict[str, Any]:
        """Arguments for a widget whose value lasts as long as `choices`, across pages."""
        return {"key": f"{name}-{self.token}", "persist_state": "session"}

    def column_widget(self, name: str) -> dict[str, Any]:
        """The same, for a widget that puts the visitor's own columns to use."""
        self.column_keys.add(self.widget(name)["key"])
        return self.widget(name)

    def remember(self, name: Hashable, compute: Callable[[], Result], *depends_on: Any) -> Result:
        """`compute()`, kept under `name` until the data or any of `depends_on` changes."""
        known = self._remembered.get(name)
        if known is None or known[0] != depends_on:
            known = self._remembered[name] = (depends_on, compute())
        return known[1]


def is_mapping(file: Upload) -> bool:
    return f'"{FORMAT}"'.encode() in file.data[:LARGEST_MAPPING]
