"""What the L-DSS paper printed, to stand beside our results."""

CITATION = "Dyagilev and Saria"
PATIENTS = 16_234

ACCURACY = {"ldss": 0.855, "apache2": 0.654, "sofa": 0.601}
ENOUGH_PAIRS = 1_200
ACCURACY_BY_PAIRS = {ENOUGH_PAIRS: 0.847, 30_000: 0.855, 60_000: 0.855}

# Events, the share that went the expected way with its interval, and the bound on p.
TRENDS = {
    "delta1": (684, {"value": 0.67, "low": 0.63, "high": 0.70}, "<10⁻²¹"),
    "delta2": (684, {"value": 0.57, "low": 0.53, "high": 0.60}, "<0.0225"),
    "delta_treat": (81, {"value": 0.77, "low": 0.68, "high": 0.86}, "<5×10⁻⁸"),
}
