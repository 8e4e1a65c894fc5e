"""The sizes past which reading refuses. docs/reference/reading.md prints them."""

MEGABYTE = 1 << 20

MAX_UPLOAD_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE  # one table, or all the archives of one reading
MAX_WORKBOOK_BYTES = 400 * MEGABYTE  # unpacked
MAX_BUNDLE_BYTES = 200 * MEGABYTE  # one FHIR Bundle, unpacked
MAX_BUNDLE_OBJECTS = 10_000_000
MAX_BUNDLE_DEPTH = 4  # Bundles inside Bundles
MAX_WORKBOOK_CELLS = 10_000_000
MAX_CELLS = 100_000_000
MAX_ROWS = 20_000_000
MAX_STAYS = 2_000_000
MAX_UNEVEN_ROWS = 200_000  # with more or fewer cells than the header
MAX_FILES = 200_000
MAX_COLUMNS = 5_000
MAX_STAY_DAYS = 300  # under a year, so that a mistyped year falls outside it
MAX_STAY_HOURS = MAX_STAY_DAYS * 24
MAX_HOURS = 20_000_000  # of all the stays in users' own timelines

# The memory that data may take, as `memory.py` estimates it. The libraries take some more.
COMMAND_BYTES = 3300 * MEGABYTE
APP_BYTES = 1500 * MEGABYTE
BATCH_BYTES = 500 * MEGABYTE
