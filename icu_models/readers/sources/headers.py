"""The column names of a database's file, without reading its rows."""

from icu_models.readers.files import Member


def is_parquet(file: Member) -> bool:
    return file.head(4) == b"PAR1"


def columns_of(file: Member) -> list[str]:
    """In lower case. A damaged file has none."""
    if not is_parquet(file):
        line = next(iter(file.head().splitlines()), b"").decode("utf-8-sig", "replace")
        return line.replace('"', "").lower().split(",")
    from pyarrow import ArrowException, parquet

    try:
        with file.open() as stream:
            return [name.lower() for name in parquet.read_schema(stream).names]
    except ArrowException:
        return []
