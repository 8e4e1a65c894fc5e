"""Several sets of stays as one, and some of the stays of one."""

from collections import Counter
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from icu_models.variables.records import Admissions, ReadReport, Timelines

AnyRecords = TypeVar("AnyRecords", Admissions, Timelines)


def concatenate(parts: list[Timelines]) -> Timelines:
    """The stays of every part, in order."""
    if len(parts) == 1:
        return parts[0]
    starts = np.cumsum([0, *(len(part.stays) for part in parts)])
    frames: dict[str, list[pd.DataFrame]] = {}
    for part, start in zip(parts, starts, strict=False):
        for name, frame in part.observations.items():
            frames.setdefault(name, []).append(frame.assign(stay=frame["stay"] + start))
    return Timelines(
        _stacked([part.stays for part in parts]),
        {name: _stacked(found) for name, found in frames.items()},
        merge_reports([_moved(p.report, n) for p, n in zip(parts, starts, strict=False)]),
        _stacked([part.extras.reindex(part.stays.index) for part in parts]),
    )


def merge_reports(reports: list[ReadReport]) -> ReadReport:
    """One report for data that was read in pieces."""
    counts: Counter[tuple[str, str]] = Counter()
    for report in reports:
        counts.update(report.discard_counts)
    columns = _stacked([report.columns for report in reports])
    if len(columns):
        keys = ["file", "column", "variable", "unit"]
        columns = columns.groupby(keys, sort=False, as_index=False)["used"].sum()
    return ReadReport(
        _stacked([r.discards for r in reports if len(r.discards)] or [reports[0].discards]),
        dict(counts),
        columns,
        list(dict.fromkeys(note for report in reports for note in report.notes)),
        reports[0].date_order,
        {value: text for report in reports for value, text in report.bounds.items()},
        {key: words for report in reports for key, words in report.meanings.items()},
    )


def subset(records: AnyRecords, keep: ArrayLike) -> AnyRecords:
    """The stays where `keep` is true, in their order and numbered afresh."""
    keep = np.asarray(keep, dtype=bool)
    # The last place serves the discards that belong to no stay, which are numbered -1.
    renumbered = np.append(np.cumsum(keep) - 1, -1)
    wanted = np.append(keep, True)

    def rows_of(frame: pd.DataFrame) -> pd.DataFrame:
        stay = frame["stay"].to_numpy(dtype=int)
        return frame.assign(stay=renumbered[stay])[wanted[stay]].reset_index(drop=True)

    chosen = replace(
        records,
        stays=records.stays[keep].reset_index(drop=True),
        extras=records.extras.reindex(records.stays.index)[keep].reset_index(drop=True),
        report=replace(records.report, discards=rows_of(records.report.discards)),
    )
    if isinstance(chosen, Timelines):
        frames = {name: rows_of(frame) for name, frame in chosen.observations.items()}
        chosen.observations = {name: frame for name, frame in frames.items() if len(frame)}
    return chosen


def _moved(report: ReadReport, start: int) -> ReadReport:
    stay = report.discards["stay"]
    return replace(report, discards=report.discards.assign(stay=stay.mask(stay >= 0, stay + start)))


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, ignore_index=True)
