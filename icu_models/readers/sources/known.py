"""Each open source's name, credit and facts, by the label that its reader gives its stays."""

from typing import NamedTuple


class Source(NamedTuple):
    name: str
    authors: str = ""
    terms: str = ""
    stand_ins: tuple[str, ...] = ()  # what it lacks of the first-day inputs, and what is used
    shifts_dates: bool = False  # by years, and differently for each patient

    @property
    def credit(self) -> str:
        return self.authors and f"{self.authors}; {self.terms}"


_DEMO = "the demo is under the ODbL"
SOURCES = {
    "challenge-2012": Source(
        "PhysioNet Challenge 2012",
        "Silva et al. 2012",
        "ODC-By 1.0",
        (
            "The 2012 records have no admission type. The type of ICU stands in: cardiac surgery "
            "for scheduled surgery, surgical for unscheduled surgery, and the others for medical.",
            "They have no record of sedation, so a ventilated patient's last GCS of the day "
            "stands in for the GCS off sedation.",
            "They record no chronic disease or vasopressor, and hold only stays of 48 hours or "
            "more, in one Boston hospital between 2001 and 2008. Many of those patients are in "
            "MIMIC-III, which is therefore no independent test.",
        ),
    ),
    "challenge-2019": Source("PhysioNet Challenge 2019", "Reyna et al. 2019", "CC BY 4.0"),
    "eicu": Source("eICU", "Johnson, Pollard, Badawi and Raffa", _DEMO),
    "mimic-iii": Source("MIMIC-III", "Johnson, Pollard and Mark", _DEMO, shifts_dates=True),
    "mimic-iv": Source("MIMIC-IV", "Johnson et al.", _DEMO, shifts_dates=True),
}
