"""One visitor's files, and what was read and computed from them. It lives in session state."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping
from icu_models.readers.read import read
from icu_models.variables.records import Records

Result = TypeVar("Result")


@dataclass(eq=False)
class Dataset:
    """Any change of files or mapping makes a new one, so that nothing remembered goes stale."""

    files: list[Upload]
    mapping: Mapping = field(default_factory=Mapping)
    outcomes: Upload | None = None
    is_example: bool = False
    _remembered: dict[Hashable, tuple[Any, Any]] = field(default_factory=dict, init=False)

    @cached_property
    def reading(self) -> Records | Refusal:
        try:
            return read(self.files, mapping=self.mapping, outcomes=self.outcomes)
        except Refusal as refusal:
            return refusal

    @property
    def records(self) -> Records:
        if isinstance(self.reading, Refusal):
            raise self.reading
        return self.reading

    @property
    def name(self) -> str:
        """The files' names, which are untrusted text."""
        names = [file.name for file in self.files]
        return ", ".join(names) if len(names) <= 3 else f"{len(names):,} files"

    def remember(self, name: Hashable, compute: Callable[[], Result], *depends_on: Any) -> Result:
        """`compute()`, kept under `name` until the data or any of `depends_on` changes."""
        known = self._remembered.get(name)
        if known is None or known[0] != depends_on:
            known = self._remembered[name] = (depends_on, compute())
        return known[1]
