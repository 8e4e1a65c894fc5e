import re
from pathlib import Path

import pytest

import icu_models
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping
from icu_models.readers.read import read
from tools.reference import MARKED, PARTS, generated, pages

ROOT = Path(__file__).resolve().parents[2]
PAGES = {page: page.read_text(encoding="utf-8") for page in pages(ROOT)}
MANUAL = "".join(PAGES.values())


def test_the_templates_and_the_manuals_tables_are_current():
    stale = [p for p, text in generated(ROOT).items() if p.read_text(encoding="utf-8") != text]
    assert not stale, "run: make reference"


def test_each_generated_part_stands_once():
    assert sorted(MARKED.findall(MANUAL)) == sorted(PARTS)


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("admissions", {"age": "50"}),
        ("timeline-wide", {"time": "0", "heart_rate": "80"}),
        ("timeline-long", {"time": "0", "variable": "heart_rate", "value": "80"}),
    ],
)
def test_every_column_of_a_template_is_understood(name, row):
    header = (ROOT / "assets" / "templates" / f"{name}.csv").read_text(encoding="utf-8")
    cells = ",".join(row.get(column, "") for column in header.strip().split(","))
    records = read(Upload(name, (header + cells).encode()))
    said = [line for line in records.report.lines() if not line.startswith("The outcome")]
    assert (said, records.stays["problem"].tolist()) == ([], [""])


def test_the_guides_timelines_hold_enough_for_a_severity_score(tmp_path):
    _, *timelines = re.findall(r"```csv\n(.*?)```", PAGES[ROOT / "docs" / "files.md"], re.DOTALL)
    assert len(timelines) == 3
    for example in timelines:
        (tmp_path / "example.csv").write_text(example, encoding="utf-8")
        assert icu_models.trajectory(tmp_path / "example.csv")["ldss"].notna().all()


def test_the_manuals_examples_are_read_whole():
    examples = re.findall(r"```csv\n(.*?)```", MANUAL, re.DOTALL)
    assert len(examples) == 5
    for example in examples:
        report = read(Upload("example.csv", example.encode())).report
        assert not report.left_out(routine=False)
        assert report.columns["variable"].all()
    (mapping,) = re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)
    assert Mapping.from_bytes(mapping.encode()).columns["Krea"].unit == "µmol/L"
