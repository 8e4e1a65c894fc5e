"""Which stay each row of each table belongs to."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.fields.dates import DAY
from icu_models.readers.fields.times import Scale
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.tables.repeats import stay_numbers
from icu_models.readers.tables.table import Table

Visit = tuple[str, float | None]  # a stay_id, and the time of admission
SEVERAL_STAYS = "this patient has several stays, and {} does not say which; add a stay_id to both"


OF_THE_PERSON = frozenset(
    {"age", "date_of_birth", "sex", "weight", "died", "died_at", "chronic_organ_failure"}
    | {"aids", "metastatic_cancer", "hematologic_malignancy"}
)


@dataclass
class Roster:
    """The stays found so far. A repeated patient is another stay, but see `repeats`."""

    patients: list[str] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)
    _stays_of: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    _by_visit: dict[tuple[str, str | float | None], int] = field(default_factory=dict)
    _indexed: int = 0
    _compared: dict[Table, bool] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.patients)

    def enrol(self, tables: list[Table]) -> int:
        """A stay for each row of the first tables. Returns how many rows repeat another."""
        _check_count(sum(len(table.sheet) for table in tables))
        numbers, start = stay_numbers(tables), 0
        is_new = np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0
        for table in tables:
            patients, visits, group = _identities(table)
            rows = slice(start, start := start + len(table.sheet))
            table.stay, new = numbers[rows], group[is_new[rows]].tolist()
            if "patient_id" in table.keys or "stay_id" in table.keys:
                self.patients += [patients[i] or visits[i][0] for i in new]
            else:
                self.patients += map(str, (table.stay + 1).tolist())
            self.visits += [visits[i] for i in new]
        return len(numbers) - len(self)

    def place(self, table: Table, *, may_add: bool = True) -> None:
        """Join the rows to the stays that they name."""
        patients, visits, group = _identities(table)
        by_stay_id = "patient_id" not in table.keys
        stay_of_group = np.full(len(patients), -1)
        open_groups = []
        for i, (patient, visit) in enumerate(zip(patients, visits, strict=True)):
            if not (patient or visit[0]):
                continue
            found = self._find("" if by_stay_id else patient, visit)
            if found is None and may_add:
                found = self._add(patient or visit[0], visit)
            if found is not None and found >= 0:
                stay_of_group[i] = found
            if (found is not None and visit == ("", None)) or found == -1:
                open_groups.append(i)
        table.stay = stay_of_group[group]
        self._index()
        if not table.is_stay_per_row:
            open_groups = [i for i in open_groups if len(self._stays_of[patients[i]]) > 1]
        rows_of = pd.Series(group).groupby(group).indices if open_groups else {}
        for i in open_groups:
            stays = self._stays_of[patients[i]]
            if len(stays) > 1 or (table.is_stay_per_row and len(rows_of[i]) > 1):
                self._choose(table, rows_of[i], stays)

    def place_whole(self, table: Table, stay: int | None, patient: str) -> None:
        """All the rows in one stay, which is new if `stay` is None."""
        stay = self._add(patient, ("", None)) if stay is None else stay
        table.stay = np.full(len(table.sheet), stay)

    def place_by_file(self, table: Table, patients: list[str]) -> None:
        """A new stay for each of the table's files."""
        table.stay = np.array([self._add(one, ("", None)) for one in patients])[table.sheet.file]

    def _add(self, patient: str, visit: Visit) -> int:
        self.patients.append(patient)
        self.visits.append(visit)
        return len(self) - 1

    def _index(self) -> None:
        for stay in range(self._indexed, len(self)):
            self._stays_of[self.patients[stay]].append(stay)
            self._index_visit(stay)
        self._indexed = len(self)

    def _index_visit(self, stay: int) -> None:
        patient, (stay_id, admitted) = self.patients[stay], self.visits[stay]
        for key in ((patient, stay_id), ("", stay_id), (patient, admitted)):
            if key[1] not in ("", None):
                self._by_visit[key] = stay if self._by_visit.get(key, stay) == stay else -1

    def _find(self, patient: str, visit: Visit) -> int | None:
        """A stay; None for a new one; -1 for one of this patient's several."""
        self._index()
        stay_id, admitted = visit
        if (known := self._by_visit.get((patient, stay_id), -1)) >= 0:
            return known
        found = [self._by_visit.get((patient, key)) for key in visit]
        stays = self._stays_of.get(patient or stay_id, [])
        if found[0] is not None:
            return -1 if found[1] is None else found[1]
        if found[1] is not None and not (stay_id and self.visits[found[1]][0]):
            return found[1]
        if not stays:
            return None
        known_id, known_time = self.visits[stays[0]]
        if stay_id and known_id:
            return None
        if admitted is not None and known_time is not None:
            return next((s for s in stays if _same_admission(admitted, self.visits[s][1])), None)
        if len(stays) > 1:
            return -1
        self.visits[stays[0]] = (
            known_id or stay_id,
            admitted if known_time is None else known_time,
        )
        self._index_visit(stays[0])
        return stays[0]

    def _choose(self, table: Table, rows: np.ndarray, stays: list[int]) -> None:
        """Share one patient's rows among their stays, where the files leave no doubt."""
        admitted = np.array([self.visits[stay][1] for stay in stays], dtype=float)
        time = table.times.get("time")
        table.stay[rows] = -1
        if time and time.scale is Scale.MOMENT and np.diff(np.sort(admitted)).min(initial=1) > 0:
            order = np.argsort(admitted)
            latest = np.searchsorted(admitted[order], time.seconds[rows], side="right") - 1
            table.stay[rows] = np.array(stays)[order][np.maximum(latest, 0)]
        elif table.is_stay_per_row and len(stays) == 1:
            table.stay[rows] = stays[0]  # rows that disagree are caught when they are merged
        elif table.is_stay_per_row and len(rows) == 1 and table.names <= OF_THE_PERSON:
            table.stay[rows] = stays[0]
            table.shared += [(stays[0], other) for other in stays[1:]]
        elif table.is_stay_per_row and len(rows) == len(stays) and self._in_step(table):
            table.stay[rows] = stays
        else:
            self.problems |= dict.fromkeys(stays, SEVERAL_STAYS.format(table.sheet.name))

    def _in_step(self, table: Table) -> bool:
        """Whether the table lists the same patients as the roster, row for row."""
        if table not in self._compared:
            ids = table.key("patient_id")
            self._compared[table] = ids is not None and ids.per_row().tolist() == self.patients
        return self._compared[table]


def _check_count(stays: int) -> None:
    if stays > limits.MAX_STAYS:
        raise Refusal(
            f"There are over {limits.MAX_STAYS:,} stays. Give them in parts; or, if this is a"
            " timeline, name its columns patient_id and time."
        )


def _same_admission(one: float, other: float | None) -> bool:
    """Two files may round one admission differently, or give only its date."""
    if other is None:
        return False
    one_is_a_date = 0 in (one % DAY, other % DAY)
    return abs(one - other) < 60 or (one_is_a_date and one // DAY == other // DAY)


def _identities(table: Table) -> tuple[list[str], list[Visit], np.ndarray]:
    """The distinct patients and visits in order of appearance, and which one each row has."""
    empty = Cells.blank(len(table.sheet))
    patient, stay_id = (_identifier(table, role, empty) for role in ("patient_id", "stay_id"))
    admission = table.times.get("admitted_at")
    is_dated = admission is not None and admission.scale in (Scale.MOMENT, Scale.DATE)
    # A stay's rows mostly stand together, so only the first of each run is looked at.
    opens = np.ones(len(empty), dtype=bool)
    opens[1:] = (patient.codes[1:] != patient.codes[:-1]) | (
        stay_id.codes[1:] != stay_id.codes[:-1]
    )
    if admission and is_dated:
        opens[1:] |= admission.seconds[1:] != admission.seconds[:-1]
    heads = np.flatnonzero(opens)
    admitted = admission.seconds[heads] if admission and is_dated else np.full(len(heads), np.nan)
    ids = patient.codes[heads].astype(np.int64) * len(stay_id.distinct) + stay_id.codes[heads]
    group = pd.factorize(ids)[0]
    if is_dated:
        group = pd.factorize(group * (len(group) + 1) + pd.factorize(admitted)[0] + 1)[0]
    is_first = np.diff(np.maximum.accumulate(group), prepend=-1) > 0
    first, group = heads[is_first], np.repeat(group, np.diff(heads, append=len(empty)))
    _check_count(len(first))
    moments = [None if moment != moment else moment for moment in admitted[is_first].tolist()]
    stay_ids = stay_id.strings.take(stay_id.codes[first]).to_pylist()
    patients = patient.strings.take(patient.codes[first]).to_pylist()
    return patients, list(zip(stay_ids, moments, strict=True)), group


def _identifier(table: Table, role: str, empty: Cells) -> Cells:
    cells = table.key(role)
    if cells is None or table.is_stay_per_row or cells.filled.all():
        return empty if cells is None else cells
    written = cells.codes[cells.filled]
    # Written once at the head of each block, or the only one there is.
    if cells.filled[0] and len(set(written.tolist())) in (len(written), 1):
        return cells.filled_down()
    return cells
