"""Clinicians' words for APACHE II's diagnostic categories."""

from collections import Counter

import pandas as pd
import pytest

from icu_models.readers.question import WordsQuestion
from icu_models.readers.read import read
from icu_models.variables.diagnoses import CONDITIONS, DIAGNOSES, other_names
from icu_models.variables.spelling import fold


def read_as(word):
    return read(pd.DataFrame({"age": [60], "apache_diagnosis": word}))


@pytest.mark.parametrize(
    ("word", "category"),
    [
        ("Pneumonia", "infection"),
        ("aspiration pneumonia", "aspiration/poisoning/toxic"),
        ("DKA", "diabetic ketoacidosis"),
        ("septic shock", "sepsis"),
        ("Subarachnoid hemorrhage", "ICH/SDH/SAH"),
        ("ischemic stroke", "neurologic"),
        ("non-cardiogenic pulmonary edema", "non-cardiogenic pulmonary oedema"),
        ("haemorrhagic shock", "haemorrhagic shock"),
    ],
)
def test_a_file_may_use_a_word_that_means_one_category(word, category):
    assert read_as(word).stays.loc[0, "apache_diagnosis"] == category


@pytest.mark.parametrize("word", ["stroke", "CVA", "PE", "shock", "pulmonary oedema"])
def test_a_word_that_could_mean_two_is_asked_about_and_not_guessed(word):
    with pytest.raises(WordsQuestion, match=word):
        read_as(word)


def test_no_word_belongs_to_two_categories():
    words = Counter(word for one in DIAGNOSES for word in set(map(fold, other_names(one))))
    assert [word for word, count in words.items() if count > 1] == []
    assert set(CONDITIONS.values()) <= set(DIAGNOSES)
