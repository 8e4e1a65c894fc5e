"""What a reader of the L-DSS evidence must know: its terms, and what it does not show."""

from icu_models.sepsis.evidence import paper

ACCURACY = (
    "Ordering accuracy is how often, of two hours at different stages of sepsis, the sicker scores "
    "higher; 0.5 is chance."
)
AUROC = (
    "The AUROC is how often a patient who died in hospital scored higher than one who lived; 0.5 "
    "is chance, and 1 is perfect."
)
JITTER = (
    "Jitter is how far a score moves in an average hour, as a share of its standard deviation. "
    "Lower is steadier. SOFA and APACHE II are steady because they take the worst of 24 hours."
)
TERMS = [
    "L-DSS is the severity score of the trajectory page, a weighted sum. NL-DSS learns from the "
    "same comparisons with decision trees, so it cannot be read line by line.",
    "The plain recipe is L-DSS as the paper trains it: on stages alone, with no treatment among "
    "its inputs, here from the PhysioNet 2019 stays.",
    "The stages are no SIRS, SIRS, severe sepsis and septic shock, by the 2012 definitions that "
    "the paper uses. They are not Sepsis-3.",
    AUROC,
    ACCURACY,
    JITTER,
    "Held-out patients took no part in fitting or tuning. A range in brackets is a 95% interval "
    "over patients, and a lead over another score is too close to call if its interval spans zero.",
]

SHARED_INPUTS = (
    "Death is the fairer test. The stages are defined by the same vital signs, blood tests and "
    "vasopressors that L-DSS reads, and it was trained to order them: a vasopressor both sets the "
    "stage of shock and raises the score."
)
LIMITS = [
    f"This is a new fit on open US data, not the authors' own. The paper ({paper.CITATION}) used "
    "MIMIC-II, which needs credentials, and published neither its features nor its weights, so its "
    "figures are from other patients. Validate the score on yours before you rely on it.",
    "The score is not a probability, and is no basis for limiting treatment. It is for adults.",
    "What was not measured adds nothing, so gaps in a chart make the score too low.",
    "A score that learns from deaths has an advantage, in its own sources, over SOFA and APACHE "
    "II, which were not fitted to these data.",
]
PRESUMED = (
    "{data}: with no fluids or vasopressors recorded, shock is presumed from infection, SIRS and "
    "two low systolic readings. That is far easier to recognise than true shock."
)
NO_DRUGS = (
    "{data} records no vasopressors, so its figures test the rest of the score, and SOFA's "
    "circulation points come from mean pressure alone."
)
SAME_HOSPITAL = (
    "MIMIC, the 2012 data and the 2019 data's hospital A come from one Boston hospital, so a few "
    "patients may be in two of them under different ids."
)
SMALL = "{data} has only {patients:,} patients, so its figures are rough."
FEW_PATIENTS = 200
