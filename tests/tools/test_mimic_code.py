from tools.mimic_code.compare import compare
from tools.mimic_code.conventions import SAME, UNEXPLAINED


def test_every_difference_from_mimic_code_has_a_known_cause(shared):
    rows = compare(shared / "data" / "mimic-iii-demo", shared / "peers" / "mimic-code")
    assert rows[rows["verdict"] == UNEXPLAINED].empty
    # A cause such as "the stay ended early" could hide a new fault, so agreement must not fall.
    same = rows[(rows["verdict"] == SAME) & (rows["component"] != "total")].groupby("score").size()
    floors = {"SAPS II": 1932, "SOFA": 730, "SIRS": 527, "Boluses": 360, "Infection": 136}
    assert all(same[score] >= floor for score, floor in floors.items()), same
