"""Whether a reading gave anything to score."""

from collections import Counter
from collections.abc import Iterable

from icu_models.errors import Refusal
from icu_models.readers.mapping import RANGED_KINDS
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import Records, Timelines

MOST_NAMED = 30
_MEASURED = [name for name, variable in VARIABLES.items() if variable.kind in RANGED_KINDS]


def require_measurements(records: Records) -> Records:
    """Age alone would give a moribund patient the risk of a healthy one."""
    stays, charted = records.stays, records.observations if isinstance(records, Timelines) else {}
    if "source" in stays or any(
        name in charted or (f"{name}_min" in stays and stays[f"{name}_min"].notna().any())
        for name in _MEASURED
    ):
        return records
    raise _refusal(
        "No measurement was read, so there is nothing to score.",
        records,
        stays["problem"].tolist(),
    )


def require_a_score(records: Records, reasons: Iterable[str]) -> None:
    """`reasons` say why each stay gets no score, and are empty where it gets one."""
    if "source" not in records.stays and all(reasons):
        raise _refusal("No stay can be scored.", records, reasons)


def _refusal(headline: str, records: Records, reasons: Iterable[str]) -> Refusal:
    report = records.report
    counts = Counter(filter(None, reasons)).most_common(3)
    sentences = [headline, *(f"{reason} ({count:,})." for reason, count in counts)]
    lost = report.discards.drop_duplicates(["column", "cause"]).head(3)
    sentences += [f'Left out of "{c}": {why}.' for c, why in lost[["column", "cause"]].to_numpy()]
    if unused := report.unused_columns:
        more = f" and {len(unused) - MOST_NAMED:,} more" * (len(unused) > MOST_NAMED)
        sentences.append(f"Not used: {', '.join(unused[:MOST_NAMED])}{more}.")
    sentences.append(
        "Name the columns as the templates do (age, heart_rate, ...), or match them in the app or"
        " with --mapping."
    )
    return Refusal(" ".join(sentences))
