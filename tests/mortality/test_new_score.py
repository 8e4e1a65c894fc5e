"""A score that is added to the registry shows everywhere, with no other edit."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pandas as pd

from icu_models.clinical.scores import registry
from icu_models.clinical.scores.score import Bands, Component, Published, Score, banded


def toy(table):
    lactate = banded(table, "lactate", Bands((2,), (0, 3)))
    pulse = banded(table, "heart_rate", Bands((100,), (0, 7)))
    parts = {"lactate": Component("Acid", lactate), "heart_rate": Component("Pulse", pulse)}
    return Score("Toy", parts, {"Toy is a toy": table["age"].to_numpy() > 0})


def shown_with_toy():
    """Run in a new process, since modules read the registry as they are imported."""
    registry.SCORES["toy"] = Published(
        "toy", "Toy", 2025, 10, toy, "#123456", "star", variables=("lactate", "heart_rate")
    )
    import icu_models
    from icu_models.mortality.model.sicula import SiculaModel
    from icu_models.mortality.ui import cohort_table
    from icu_models.mortality.ui.form.analysis import Analysis
    from icu_models.mortality.ui.form.fields import PRESETS
    from icu_models.mortality.ui.form.layouts import COMPARISON
    from icu_models.mortality.ui.form.state import Typed
    from icu_models.mortality.ui.result.facts import Facts
    from icu_models.mortality.ui.result.notes import for_notes
    from icu_models.mortality.ui.result.view import answer_and_working

    cohort = pd.DataFrame({"age": 70, "heart_rate": [80, 120] * 60, "died": [0, 0, 1] * 40})
    entry = {"age": (Typed("60", ""),), "heart_rate": (Typed("120", ""),)}
    analysis = Analysis(entry, SiculaModel.load())
    facts = Facts(analysis, PRESETS["US"], COMPARISON)
    return (
        *answer_and_working(facts),
        for_notes(facts),
        cohort_table._for_screen(analysis.scored.table).iloc[0],
        analysis.scored.details().iloc[0],
        str(icu_models.validate(cohort, by="toy").attrs["analyses"]["subgroups"]),
    )


def test_a_score_with_no_equation_needs_only_its_line_in_the_registry():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        answer, working, notes, table, details, groups = pool.submit(shown_with_toy).result()
    assert 'data-risk="toy">7</span></b> of 10' in answer
    assert "No published risk." in answer
    assert "0 of 8 more for APACHE II, SOFA, SOFA-2 and Toy" in answer
    assert "Toy<b>7</b>" in working and "<th>Pulse</th>" in working
    assert "Toy: 7 points." in notes and "Toy is a toy." in notes
    assert table["toy"] == 7 and "Lactate" in table["missing"]
    assert details["toy_heart_rate_points"] == 7
    assert "toy" in groups.lower()


def test_the_form_asks_for_every_variable_that_a_score_takes():
    from icu_models.mortality.ui.form.fields import DISEASES
    from icu_models.mortality.ui.form.layouts import COMPARISON

    for published in registry.SCORES.values():
        assert set(published.variables) <= {*COMPARISON.fields, *DISEASES}
