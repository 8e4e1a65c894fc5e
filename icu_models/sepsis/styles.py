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

# Sepsis-3, with its `none` and its `sepsis` each split where one word would reassure too much.
STATES = {
    "unknown": STAGES["unknown"],
    "no_infection": Style("No known infection", "#DDE8F0", "circle-open"),
    "infection": Style("Infection", "#FEDA8B", "circle"),
    "sepsis": Style("Sepsis", "#F67E4B", "diamond"),
    "other_shock": Style("Other shock", "#5E3C99", "square-cross"),
    "possible_shock": Style("Possible shock", "#D1495B", "square-open"),
    "septic_shock": STAGES["septic_shock"],
}

EVENTS = {
    "event": Style("Event", "#555555", "diamond-open"),
    "culture": Style("Culture", "#997700", "square"),
    "antibiotic": Style("Antibiotic", "#117733", "circle"),
    "fluid_bolus": Style("Fluid bolus", "#0077BB", "triangle-up"),
    "shock_onset": Style("Shock onset", "#A50026", "triangle-down"),
}

PHYSIOLOGY_COLOUR = "#EBCFDE"
SUPPORT_COLOUR = "#A9BFE3"
