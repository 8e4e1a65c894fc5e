"""CLIF's categories, folded as `spelling.fold` does, which makes those of 2.1 and 3 alike."""

# Each names its variable, with CLIF's unit where that is not the default.
VITALS = {
    **{"heartrate": "heart_rate", "respiratoryrate": "respiratory_rate", "spo2": "spo2"},
    **{"sbp": "systolic_bp", "dbp": "diastolic_bp", "map": "mean_arterial_pressure"},
    **{"tempc": "temperature (°C)", "weightkg": "weight (kg)"},
}
CUFF = r"(?i)non.?invasive|\bni?bp|cuff|manual"
LABS = {
    **{"po2arterial": "pao2", "pco2arterial": "paco2", "pharterial": "ph", "so2arterial": "sao2"},
    **{"bilirubintotal": "bilirubin", "calciumtotal": "calcium", "plateletcount": "platelets"},
    **{"glucoseserum": "glucose", "glucosefingerstick": "glucose", "glucose": "glucose"},
    **{"troponini": "troponin_i (ng/L)", "troponint": "troponin_t (ng/L)"},
    **{"alkalinephosphatase": "alkaline_phosphatase"},
    **{
        name: name
        for name in (
            *("albumin", "alt", "ast", "bicarbonate", "bun", "chloride", "creatinine", "inr"),
            *("fibrinogen", "hematocrit", "hemoglobin", "lactate", "magnesium", "phosphate"),
            *("potassium", "ptt", "sodium", "wbc"),
        )
    },
}
ASSESSMENTS = {
    "gcstotal": "gcs",
    **{f"gcs{part}": f"gcs_{part}" for part in ("eye", "verbal", "motor")},
}
FLUIDS = dict.fromkeys(("ivcrystalloid", "ivcolloid"), "fluid_input")
BOLUS_FLUIDS = ("lactatedringerssolution", "plasmalyte", "sodiumchloride", "albumin", "albumin5")

VENTILATORS = ("imv", "nippv", "cpap")
HIGH_FLOW = ("highflownc", "hfnc")
LOW_FLOW = ("facemask", "trachcollar", "tpiece", "nasalcannula", "roomair")
# With no device charted, any other mode shows a ventilator.
UNSUPPORTED_MODES = ("", "other", "blowby", "tpiece")

# In the text of a device, its group and its configuration.
ECMO = r"ecmo|\bv ?(v|a|av|v a)\b"
CIRCULATORY = r"iabp|impella|vad\b|tandem|ivac|heartware|\bhmii|\b(la|v)?v ?av?\b"

STOPS = ("stop", "stopped", "paused", "held", "hold")
NOT_GIVEN = ("notgiven", "notadministered")
# Where an ICU patient goes and comes back from, within one stay.
EXCURSIONS = ("procedural", "radiology", "dialysis")
NO_OUTCOME = ("", "stilladmitted", "missing", "other")
LEFT_ALIVE = (
    *("home", "skillednursingfacilitysnf", "snf", "acuteinpatientrehabfacility", "acuteiprehab"),
    *("hospice", "longtermcarehospitalltach", "ltach", "acutecarehospital", "acutecarehosp"),
    *("grouphome", "chemicaldependency", "againstmedicaladviceama", "ama", "assistedliving"),
    *("psychiatrichospital", "mentalhealthhosp", "shelter", "jail"),
)
