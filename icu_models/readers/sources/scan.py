"""DuckDB over a database's files. It writes nothing to disk and downloads nothing."""

import glob
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import duckdb
import pyarrow as pa
from pyarrow import csv, parquet

from icu_models.errors import Refusal
from icu_models.readers.files import Member
from icu_models.readers.sources.headers import columns_of, is_parquet
from icu_models.variables.dictionary import VARIABLES

SETTINGS: dict = {
    "temp_directory": "",  # spilling would put patient data on disk
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "preserve_insertion_order": False,
    # A compressed file's size is unknown, so the planner might hold the large side of a join in
    # memory. Without these, it holds the right-hand side, where the queries put the small one.
    "disabled_optimizers": "join_order,build_side_probe_side",
    "threads": 4,  # each has its own buffers, and a gzip stream cannot feed more
}


@contextmanager
def connected(
    title: str, schema: dict[str, str], files: dict[str, Member]
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with one view per table of `schema`; a table with no file is empty.

    `schema` gives each table's columns as "name TYPE, ...". A cell of the wrong type reads as NULL,
    as does a column that the file lacks, if it is declared as "name TYPE NULL".
    """
    try:
        with duckdb.connect(config=SETTINGS) as connection:
            connection.execute("SET enable_progress_bar = false")
            for table, declared in schema.items():
                types = dict(column.strip().split(" ", 1) for column in declared.split(","))
                if table in files:
                    _add_view(connection, table, types, files[table])
                else:
                    connection.execute(f"CREATE TABLE {table} ({declared})")
            yield connection
    except (duckdb.OutOfMemoryException, pa.ArrowMemoryError):
        raise Refusal(f"There is too little memory to read {title}.") from None
    except (duckdb.InvalidInputException, duckdb.IOException, pa.ArrowInvalid, OSError):
        # The library's own message quotes the patient's row.
        raise Refusal(f"A file of {title} is damaged or incomplete. Download it again.") from None


def _add_view(
    connection: duckdb.DuckDBPyConnection, table: str, types: dict[str, str], file: Member
) -> None:
    header = columns_of(file)
    absent = {c: kind for c, kind in types.items() if c not in header and kind.endswith(" NULL")}
    types = {c: kind.split()[0] for c, kind in types.items() if c not in absent}
    if lacking := [column for column in types if column not in header]:
        raise Refusal(f"{file.name} lacks the column {lacking[0]}. Use the file as published.")
    if file.path is None:
        rows = f"{table}_file"
        connection.register(rows, _in_memory(file, header, list(types)))
    elif is_parquet(file):
        rows = f"read_parquet({_quoted(glob.escape(str(file.path)))}, hive_partitioning = false)"
    else:
        as_text = ", ".join(f"{_quoted(column)}: 'TEXT'" for column in header)
        rows = f"""read_csv({_quoted(glob.escape(str(file.path)))}, columns = {{{as_text}}},
            header = true, auto_detect = false, quote = '"', escape = '"',
            hive_partitioning = false)"""
    # DuckDB 2.0 hands a bare TRY_CAST to its CSV parser, which then fails on a cell of text.
    cell = '"{}"' if is_parquet(file) else "nullif(\"{}\", '')"
    cast = ", ".join(f'TRY_CAST({cell.format(c)} AS {kind}) AS "{c}"' for c, kind in types.items())
    cast += "".join(f', NULL::{kind.split()[0]} AS "{c}"' for c, kind in absent.items())
    connection.execute(f"CREATE VIEW {table} AS SELECT {cast} FROM {rows}")


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _in_memory(file: Member, header: list[str], wanted: list[str]) -> pa.Table:
    content = pa.BufferReader(file.read())
    if is_parquet(file):
        return parquet.ParquetFile(content).read()
    return csv.read_csv(
        content,
        csv.ReadOptions(column_names=header, skip_rows=1),
        csv.ParseOptions(newlines_in_values=True),
        csv.ConvertOptions(
            column_types=dict.fromkeys(wanted, pa.string()),
            include_columns=wanted,
            null_values=[""],
            strings_can_be_null=True,
        ),
    )


def listed(values: Iterable[int]) -> str:
    """Numbers from a table of codes, as an SQL list."""
    return "(" + ", ".join(map(str, values)) + ")"


def first_match(column: str, patterns: dict[str, str]) -> str:
    """SQL for the name of the first pattern that `column` matches in any case, else NULL."""
    cases = (f"WHEN {matches(column, found)} THEN '{name}'" for name, found in patterns.items())
    return f"CASE {' '.join(cases)} END"


def matches(column: str, pattern: str) -> str:
    return f"regexp_matches({column}, '{pattern}', 'i')"


def possible(column: str, name: str) -> str:
    """SQL for whether `column` holds a value that the variable `name` can have."""
    low, high = VARIABLES[name].possible or ("'-inf'::DOUBLE", "'inf'::DOUBLE")
    return f"{column} BETWEEN {low} AND {high}"
