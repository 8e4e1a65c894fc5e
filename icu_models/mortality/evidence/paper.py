"""The figures printed in Pirracchio et al., Lancet Respir Med 2015;3:42, by our models' names.

The paper's SICULA is its SL2.
"""

CITATION = "Pirracchio et al. 2015"
STAYS, DEATHS = 24_508, 3_002

# From its Results, with 95% intervals.
AUROC = {
    "saps2_risk": (0.78, 0.77, 0.78),
    "sofa_risk": (0.71, 0.70, 0.72),
    "sl2_risk": (0.88, 0.87, 0.89),
    "sl1_risk": (0.85, 0.84, 0.85),
    "saps2_refit_risk": (0.83, 0.82, 0.83),
    "apache2_refit_risk": (0.82, 0.81, 0.83),
}
DISCRIMINATION_SLOPE = {"saps2_risk": 0.26, "sofa_risk": 0.09, "sl2_risk": 0.26, "sl1_risk": 0.21}
# Table 2.
MEAN_RISK = dict.fromkeys(AUROC, 0.12) | {"saps2_risk": 0.30, "sl2_risk": 0.13}
# Figure 3: the ensemble's squared error, and its best single learner.
ERROR = {"sl1_risk": (0.084, "BART"), "sl2_risk": (0.076, "random forest")}
# Table 3, by updated and initial model: continuous NRI, IDI, and % reclassified in each band.
# Its intervals are left out: one does not hold its own estimate.
RECLASSIFICATION = {
    ("sl2_risk", "saps2_risk"): (0.247, -0.001, (4, 79, 93, 97)),
    ("sl2_risk", "saps2_refit_risk"): (0.528, 0.060, (9, 42, 52, 79)),
    ("sl2_risk", "apache2_refit_risk"): (0.561, 0.076, (9, 50, 57, 87)),
    ("sl1_risk", "saps2_risk"): (0.088, -0.048, (1, 86, 96, 92)),
    ("sl1_risk", "saps2_refit_risk"): (0.295, 0.012, (4, 44, 53, 57)),
    ("sl1_risk", "apache2_refit_risk"): (0.336, 0.029, (6, 57, 63, 68)),
}
# One ICU in Paris. The deaths are those in the ICU.
EXTERNAL_STAYS, EXTERNAL_DEATHS = 200, 42
EXTERNAL_AUROC = (0.94, 0.90, 0.98)
EXTERNAL_COX = {"intercept": -0.43, "slope": 1.88, "u": -0.01, "p": 0.48}
