"""Which sheets hold patient data, and whether each is a timeline or an admission table."""

from icu_models.errors import Refusal
from icu_models.readers.fields.times import Scale
from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.sheets.sheet import Sheet
from icu_models.readers.tables.table import Table, understand
from icu_models.readers.yields import MOST_NAMED
from icu_models.variables.answers import is_missing

READMISSIONS_AT_MOST = 0.2  # of the rows of an admission table
ROWS_OF_A_CHART = 3  # per patient


def useful_tables(sheets: list[Sheet], mapping: Mapping, notes: list[str]) -> list[Table]:
    """Those with rows and a known variable; a workbook may also hold notes or a code book."""
    tables = [understand(sheet, mapping) for sheet in sheets]
    useful = [t for t in tables if len(t.sheet) and (t.names or (t.is_long and t.is_timed))]
    if not useful:
        raise _nothing_known(tables, mapping)
    for table in tables:
        name = table.sheet.name
        if table not in useful:
            notes.append(f"{name} has no rows of known variables, and was not used.")
        elif table.is_timed and _only_dates_admissions(table):
            table.unused += [field.column for field in table.times.pop("time").fields]
            notes.append(f"{name} has one row per stay, and was read as an admission table.")
        elif table.is_stay_per_row and len(table.sheet) > ROWS_OF_A_CHART * table.stay_count:
            notes.append(
                f"{name} has many rows per patient but no time column, so each row is another"
                " stay. If it is a timeline, name that column time."
            )
    return useful


def _nothing_known(tables: list[Table], mapping: Mapping) -> Refusal:
    unsettled = {t: [header for header in t.unused if not mapping.match(header)] for t in tables}
    with_rows = [table for table in tables if len(table.sheet) and unsettled[table]]
    if not with_rows or any(table.names for table in tables):
        name = tables[0].sheet.name if tables else "The file"
        return Refusal(
            f"{name} holds no rows of patient data. Give a CSV, Excel or Parquet table with"
            " columns named as in the templates."
        )
    table = max(with_rows, key=lambda each: len(each.unused))
    target = "heart_rate" if table.is_timed else "age"
    names = (text for header in table.unused for text in table.sheet.columns[header].texts[:20])
    if any(label_of(text, mapping).is_charted for text in names if not is_missing(text)):
        target = "value"  # of a long file
    return Question(
        table.sheet.name,
        target,
        f"No column of values was recognised. Which one is {target}?",
        f"Not used: {', '.join(table.unused[:MOST_NAMED])}. Name the columns as the templates do"
        " (age, heart_rate, ...), or give --mapping.",
        {header: mapping.with_column(header, target) for header in unsettled[table]},
    )


def _only_dates_admissions(table: Table) -> bool:
    """A `Date` or `Hours` beside each admission does not make an admission table a timeline."""
    time = table.times["time"]
    births = table.times["date_of_birth"].fields if "date_of_birth" in table.times else ()
    ages = next((f for f in (*table.fields, *births) if f.name in ("age", "date_of_birth")), None)
    if table.is_long or ages is None or table.sheet.stack:
        return False
    if not len(time.fields[0].rows):
        return True
    if time.fields[0].label.rank <= 0 or (len(table.sheet) == 1 and time.scale is not Scale.DATE):
        return False
    if not table.keys.keys() & {"patient_id", "stay_id"}:
        return len(ages.cells.distinct) > min(2, len(table.sheet) - 1)
    return table.stay_count >= (1 - READMISSIONS_AT_MOST) * len(table.sheet)
