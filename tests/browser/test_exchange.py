"""FHIR and CLIF as uploads."""

import pytest

from tests.readers.exchange.made_up import bundle, encounter, observed, period
from tests.readers.exchange.test_clif import files

UNMARKED = encounter(
    type=[],
    location=[{"location": {"display": "Ward 7"}, "period": period(0, 40)}],
    hospitalization={"dischargeDisposition": {"text": "Expired"}},
)


def upload_page(visit, path):
    visitor = visit(path)
    return visitor.click("Upload a table", role="radio") if path == "compare" else visitor


@pytest.mark.parametrize("path", ["compare", "validate", "trajectory"])
def test_the_icu_and_the_site_of_a_gas_are_asked_on_the_page(visit, path):
    visitor = upload_page(visit, path)
    assert "FHIR" in visitor.text
    visitor.upload({"ward.json": bundle(observed("11556-8", 60, "mm[Hg]"), stay=UNMARKED).data})
    visitor.click("Location Ward 7").click("All were arterial")
    assert "1 stay" in visitor.text
    assert "Quillfeather" not in visitor.text


def test_clif_tables_are_uploaded_together(visit):
    visitor = visit("trajectory").upload({file.name: file.data for file in files()})
    assert "2 stays" in visitor.text
