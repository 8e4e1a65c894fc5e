"""Bedside arithmetic, shared by admission tables and timelines."""

import numpy as np

from icu_models.variables.variable import tidy

HIGH_OXYGEN = 0.5
SHORTEST_URINE_COLLECTION = 6


def mean_pressure(systolic: np.ndarray, diastolic: np.ndarray) -> np.ndarray:
    return tidy((systolic + 2 * diastolic) / 3)


def oxygen_ratio(pao2: np.ndarray, fio2: np.ndarray) -> np.ndarray:
    return tidy(pao2 / fio2)


def alveolar_gradient(pao2: np.ndarray, paco2: np.ndarray, fio2: np.ndarray) -> np.ndarray:
    return tidy(713 * fio2 - paco2 / 0.8 - pao2)


def total_gcs(
    eye: np.ndarray, verbal: np.ndarray, motor: np.ndarray, ventilated: np.ndarray
) -> np.ndarray:
    """An intubated patient's untestable verbal score counts 1."""
    return eye + motor + np.where(np.isnan(verbal) & (ventilated > 0), 1, verbal)


def urine_per_day(volume: np.ndarray, hours: np.ndarray) -> np.ndarray:
    long_enough = np.where(tidy(hours) >= SHORTEST_URINE_COLLECTION, hours, np.nan)
    return tidy(volume * 24 / long_enough)


def otherwise(preferred: np.ndarray, fallback: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(preferred), fallback, preferred)
