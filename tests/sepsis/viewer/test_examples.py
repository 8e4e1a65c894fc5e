import numpy as np

from icu_models.sepsis.viewer.episodes import around_boluses, before_shock
from icu_models.sepsis.viewer.headline import summarise


def test_examples_are_read_whole_and_say_that_they_are_made_up(examples):
    report = examples[0].trajectory.timelines.report
    assert report.discards.empty and not report.discard_counts
    assert (report.columns["variable"] != "").all()
    assert all(stay.name.startswith("Made-up") for stay in examples)


def test_the_decline_passes_through_every_stage_and_rises_before_shock(examples):
    stay = examples[0]
    assert list(dict.fromkeys(stay.stages)) == [0, 1, 2, 3]
    # 85 at 08:30 and 82 at 09:00, after two litres.
    assert [stay.clock.tell(hours) for hours in stay.onsets.hours] == ["Tue 10 Mar 09:00"]
    (episode,) = before_shock(stay)
    early, middle, late = (mean for *_, mean in episode.means)
    assert early < middle < late
    assert late == np.mean(stay.scores()[25:31])


def test_the_response_to_fluids_has_one_isolated_bolus_and_no_shock(examples):
    (episode,) = around_boluses(examples[1])
    assert episode.title == "1,000 mL at Wed 11 Mar 15:00"
    assert "rising before, and lower on average after. An isolated bolus" in episode.finding
    assert not len(examples[1].onsets)


def test_the_uneventful_stay_never_has_sirs(examples):
    assert set(examples[2].stages) == {0}


def test_each_example_ends_as_its_story_does(examples):
    shock, fluids, calm = examples
    labels = [summarise(stay).label for stay in examples]
    assert labels == ["Septic shock", "Sepsis", "No known infection"]
    assert shock.scores()[-1] > shock.trajectory.model.stage_ranges["ldss"]["severe_sepsis"][2]
    assert fluids.scores()[-1] < fluids.scores().max() / 2
    assert calm.scores().max() < fluids.scores().max() / 2
