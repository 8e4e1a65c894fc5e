"""The colour and marker that each score, stage and event keeps on every page."""

from icu_models.display.theme import SCORE_STYLES, Style

MODELS = {
    "ldss": Style("L-DSS", "#882255", "circle"),
    "nldss": Style("NL-DSS", "#44AA99", "cross", "dash"),
    **SCORE_STYLES,
}

# Darker is sicker, so that the order survives in grey.
STAGES = {
    "none": Style("No SIRS", "#DDE8F0", "circle-open"),
    "sirs": Style("SIRS", "#FEDA8B", "circle"),
    "severe_sepsis": Style("Severe sepsis", "#F67E4B", "diamond"),
    "septic_shock": Style("Septic shock", "#A50026", "square"),
    "unknown": Style("Unknown", "#F4F4F4", "x-thin"),
}

EVENTS = {
    "shock_onset": Style("Shock onset", "#A50026", "triangle-down"),
    "fluid_bolus": Style("Fluid bolus", "#0077BB", "triangle-up"),
    "event": Style("Event", "#555555", "diamond-open"),
}
