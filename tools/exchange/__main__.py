"""`python -m tools.exchange DATABASE FOLDER` writes FOLDER/fhir and FOLDER/clif."""

import argparse
from pathlib import Path

from tools.exchange.clif import write_clif
from tools.exchange.fhir import write_fhir
from tools.exchange.source import Source

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("database", type=Path, help="the folder of a MIMIC database")
parser.add_argument("folder", type=Path)
arguments = parser.parse_args()
source = Source(arguments.database)
write_fhir(source, arguments.folder / "fhir")
write_clif(source, arguments.folder / "clif")
