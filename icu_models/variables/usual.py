"""What real columns look like, by which one in another unit is recognised."""

# Where nearly all real values lie, in the default unit, and the unit that is mistaken for it.
USUAL = {
    "temperature": (25, 44, "°F"),
    "spo2": (40, 100, "fraction"),
    "sao2": (20, 100, "fraction"),
    "pao2": (25, 560, "kPa"),
    "paco2": (12, 150, "kPa"),
    "pao2_fio2": (35, 750, "kPa"),
    "aado2": (-50, 700, "kPa"),
    "creatinine": (0.2, 25, "µmol/L"),
    "bilirubin": (0.115, 60, "µmol/L"),
    "lactate": (0.3, 32, "mg/dL"),
    "glucose": (30, 1500, "mmol/L"),
    "calcium": (5, 18, "mmol/L"),
    "magnesium": (0.6, 6, "mmol/L"),
    "phosphate": (0.6, 12, "mmol/L"),
    "albumin": (0.8, 6.5, "g/L"),
    "hemoglobin": (2.5, 24, "g/L"),
    "hematocrit": (8, 75, "L/L"),
    "wbc": (0.05, 600, "/µL"),
    "platelets": (1, 2500, "/µL"),
    "fibrinogen": (30, 1500, "g/L"),
    "troponin_i": (0.001, 200, "ng/L"),
    "troponin_t": (0.002, 30, "ng/L"),
    "weight": (30, 320, "lb"),
}
# No run of different patients has its median outside these.
COHORT_MEDIAN = {
    "bilirubin": (0, 8),
    "pao2_fio2": (60, 1500),
    "lactate": (0, 11),
    "weight": (0, 140),
    "magnesium": (1.2, 20),
    "troponin_t": (0, 8),
}
HIGHEST_MEDIAN_DOSE = {"norepinephrine": 3, "epinephrine": 3, "dopamine": 60, "dobutamine": 60}
