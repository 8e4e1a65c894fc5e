"""A research database as batches of whole stays.

A compressed file can be read only from its start. So one pass over the files extracts the wanted
values of many stays, at about 17 bytes each, and these are then handed out batch by batch. Memory
is bounded by the pass and the batch, whatever the size of the database.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers import limits
from icu_models.readers.assemble import assemble
from icu_models.readers.files import Member
from icu_models.readers.sources import scan, shaping
from icu_models.readers.sources.known import SOURCES
from icu_models.readers.sources.shaping import Entries
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import ReadReport, Timelines

CHUNK_ROWS = 500_000
HOURS_BEFORE_ADMISSION = 24
# An infection that began on the ward is still there in the ICU.
EARLY = ("antibiotic", "culture")
SECONDS_PER_HOUR = 3600
# FiO2 is charted both as a fraction and as a percentage.
FRACTION = "if(name = 'fio2' AND value > 1, value / 100, value)"


@dataclass(frozen=True)
class Database:
    """How to read one database."""

    label: str
    # Each table's columns, as `scan.connected` takes them.
    schema: dict[str, str]
    required: tuple[str, ...]
    # SQL for one row per stay: `id`, `last_hour`, columns of `Timelines.stays`, and `extras`.
    # Columns that start with "_" serve only the queries.
    stays: str
    # By table, SQL for `stay` (from the view `stays`), `name`, `seconds` since admission, `value`
    # and `cause` (NULL, or why the value is left out). It may add `until`, in seconds, and others.
    queries: dict[str, str]
    # Tables of codes that the queries join.
    codes: dict[str, pd.DataFrame] = field(default_factory=dict)
    # A file that is read only where the tables that it was made from are lacking.
    stand_ins: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The source's own last step on a batch's entries, before the shared ones.
    finish: Callable[[Entries, pd.DataFrame, ReadReport], None] | None = None
    extras: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    stays_per_batch: int = 2_000
    batches_per_pass: int = 25

    @property
    def title(self) -> str:
        return SOURCES[self.label].name


def read_batches(database: Database, files: dict[str, Member]) -> Iterator[Timelines]:
    """Whole stays in order of their id. Values that belong to no stay count in the first batch."""
    if lacking := [table for table in database.required if table not in files]:
        raise Refusal(f"{database.title} lacks the table {lacking[0]}. Give the whole folder.")
    needless = [t for t, sources in database.stand_ins.items() if set(sources) <= set(files)]
    files = {table: file for table, file in files.items() if table not in needless}
    with scan.connected(database.title, database.schema, files) as connection:
        stays = _stays(connection, database)
        size = database.stays_per_batch
        for first in range(0, len(stays), size * database.batches_per_pass):
            starts = range(first, len(stays), size)[: database.batches_per_pass]
            extract = _Extract(first, starts[-1] + size, size)
            for table in filter(files.__contains__, database.queries):
                extract.scan(connection, table, database.queries[table])
            for start in track(starts, "Reading stays"):
                yield _timelines(database, files, stays[start : start + size], extract)


def _stays(connection: DuckDBPyConnection, database: Database) -> pd.DataFrame:
    for name, codes in database.codes.items():
        connection.register(name, codes)
    connection.execute(f"""
        CREATE TABLE stays AS
        SELECT (row_number() OVER (ORDER BY id) - 1)::INTEGER AS stay, *
        FROM (SELECT DISTINCT ON (id) * FROM ({database.stays}) WHERE id IS NOT NULL)""")
    stays = connection.sql("SELECT * FROM stays ORDER BY stay").to_arrow_table().to_pandas()
    if stays.empty:
        raise Refusal(f"{database.title} holds no ICU stay. Check the download.")
    flags = [c for c in stays if pd.api.types.infer_dtype(stays[c]) in ("boolean", "empty")]
    stays = stays.astype({c: float for c in flags if stays[c].dtype != "str"})
    stays = stays.drop(columns=["stay", *stays.filter(regex="^_")])
    stays.insert(0, "patient_id", stays.pop("id").astype("str"))
    return stays.assign(
        source=database.label,
        problem="",
        person=database.label + " " + stays["person"].astype("str"),
        first_hour=0.0,
        last_hour=stays["last_hour"].clip(0, limits.MAX_STAY_HOURS),
    )


class _Extract:
    """The values of one pass, filed under the first stay of their batch."""

    def __init__(self, first: int, stop: int, size: int) -> None:
        self.first, self.stop, self.size = first, stop, size
        self.pieces: dict[int, dict[str, list[pa.Table]]] = defaultdict(lambda: defaultdict(list))
        self.left_out: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)

    def scan(self, connection: DuckDBPyConnection, table: str, query: str) -> None:
        rows = connection.sql(f"""
            SELECT found.* REPLACE (
                coalesce(found.stay, 0) AS stay,
                TRY_CAST(seconds AS INTEGER) AS seconds,
                value::DOUBLE AS value,
                CASE WHEN found.stay IS NULL THEN 'in no ICU stay'
                    WHEN cause IS NOT NULL THEN cause::VARCHAR
                    WHEN seconds IS NULL THEN 'no usable time'
                    WHEN seconds < {-HOURS_BEFORE_ADMISSION * SECONDS_PER_HOUR}
                        AND name NOT IN {EARLY}
                        THEN 'over a day before ICU admission'
                    WHEN seconds / {SECONDS_PER_HOUR} > least(last_hour, {limits.MAX_STAY_HOURS})
                        THEN 'after ICU discharge or death'
                    WHEN NOT coalesce(isfinite(value::DOUBLE), false) THEN 'not a number'
                END AS cause)
            FROM ({query}) found LEFT JOIN stays ON stays.stay = found.stay
            WHERE name IS NOT NULL
                AND coalesce(found.stay, 0) BETWEEN {self.first} AND {self.stop - 1}""")
        for chunk in track(rows.to_arrow_reader(CHUNK_ROWS), f"Scanning {table}"):
            self._file(table, pa.Table.from_batches([chunk]))

    def _file(self, table: str, chunk: pa.Table) -> None:
        start = chunk["stay"].to_numpy() // self.size * self.size
        unusable = chunk["cause"].is_valid().to_numpy()
        causes = chunk.select(["name", "cause"]).append_column("start", [start]).filter(unusable)
        counted = causes.group_by(causes.column_names).aggregate([([], "count_all")])
        for row in counted.to_pylist():
            if (variable := shaping.variable_of(row["name"])) in VARIABLES:
                self.left_out[row["start"]][variable, row["cause"]] += row["count_all"]
        names = chunk["name"].dictionary_encode().cast(pa.dictionary(pa.int16(), pa.string()))
        chunk = chunk.drop_columns(["cause", "name"]).append_column("name", names)
        for batch in np.unique(start[~unusable]):
            self.pieces[batch][table].append(chunk.filter((start == batch) & ~unusable))

    def take(self, start: int) -> Iterator[tuple[str, str, pd.DataFrame]]:
        """One batch's entries by table and name, which the extract then forgets."""
        for table, pieces in self.pieces.pop(start, {}).items():
            rows = pa.concat_tables(pieces).to_pandas()
            rows["stay"] = rows["stay"].astype(np.int64) - start
            rows["hours"] = rows.pop("seconds") / SECONDS_PER_HOUR
            if "until" in rows:
                rows["end"] = rows.pop("until").astype(float) / SECONDS_PER_HOUR
            for name, frame in rows.groupby(rows.pop("name"), observed=True):
                yield table, name, frame


def _timelines(
    database: Database, files: dict[str, Member], stays: pd.DataFrame, extract: _Extract
) -> Timelines:
    start = stays.index[0]
    stays = stays.reset_index(drop=True)
    entries, used = Entries(), []
    for table, name, frame in extract.take(start):
        entries.add(name, frame)
        if variable := VARIABLES.get(shaping.variable_of(name)):
            used.append((files[table].name, name, variable.name, variable.unit, len(frame)))
    report = ReadReport(
        discard_counts=dict(extract.left_out.pop(start, {})),
        columns=pd.DataFrame(sorted(used), columns=["file", "column", "variable", "unit", "used"]),
        notes=list(database.notes),
    )
    if absent := [t for t in database.schema if t not in files and t not in database.stand_ins]:
        report.notes.append(f"Tables of {database.title} not found: {', '.join(absent)}.")
    if unread := [file.filename for table, file in files.items() if table not in database.schema]:
        report.notes.append(f"Files not used: {', '.join(sorted(unread))}.")
    if database.finish:
        database.finish(entries, stays, report)
    extras = stays[list(database.extras)]
    stays = shaping.screened(stays.drop(columns=extras.columns), report)
    timelines = assemble(stays, shaping.observations(entries, stays), report)
    timelines.extras = extras
    return timelines
