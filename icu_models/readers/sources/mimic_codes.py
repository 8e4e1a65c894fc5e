"""Item codes of MIMIC's D_ITEMS and D_LABITEMS, and the diagnosis codes that are read.

Items under 220000 are CareVue's, in MIMIC-III only. The others are MetaVision's, in both versions.
"""

# A qualifier after a colon is explained in `shaping`, or is used by the queries of `mimic`.
CHART = {
    "heart_rate": (211, 220045),
    "respiratory_rate": (618, 615, 220210, 224690),
    "spo2": (646, 220277),
    "systolic_bp": (51, 6701, 220050, 225309),
    "diastolic_bp": (8368, 8555, 220051, 225310),
    "mean_arterial_pressure": (52, 6702, 220052, 225312),
    "systolic_bp:cuff": (442, 455, 220179, 224167, 227243),
    "diastolic_bp:cuff": (8440, 8441, 220180, 224643, 227242),
    "mean_arterial_pressure:cuff": (443, 456, 220181),
    "temperature": (676, 223762, 226329),
    "temperature:fahrenheit": (678, 223761),
    "gcs_eye": (184, 220739),
    "gcs_verbal": (723, 223900),
    "gcs_motor": (454, 223901),
    "fio2": (190, 727, 223835),
    "glucose": (807, 225664),
    "weight": (580, 581, 762, 763, 224639, 226512),
    "weight:pounds": (226531,),
    # Tidal volume, PEEP and EPAP
    "ventilated:setting": (64, 506, 682, 683, 220339, 224684, 224685, 227579),
    # CareVue's ventilator mode, and the mode of a mask ventilator
    "ventilated:named": (68, 720, 227577),
    # A mask ventilator's spontaneous mode. "Off" says nothing of another ventilator.
    "ventilated:switch": (227583,),
    "ventilated:device": (467, 226732),
    "high_flow_oxygen:high flow": (467, 226732),
    "ecmo:setting": (229270, 229277),
    "mechanical_circulatory_support:circuit": (229268,),
    # A balloon pump's mean pressure, and the flow of an Impella or an assist device
    "mechanical_circulatory_support:setting": (
        *(224, 224322, 429, 600, 228154, 229671, 229254, 229255, 229823),
    ),
    # Blood and dialysate flow, and fluid removed
    "renal_replacement:setting": (146, 224144, 224154, 226457, 226499),
    "renal_replacement:named": (152,),
}
# "High flow neb" is a humidified mask.
HIGH_FLOW_DEVICE = "high flow nasal"
ARTERIAL_CIRCUIT = "VA"
SUPPORTING_DEVICE = "bipap|cpap|ventilator"
# A tube says nothing of what it is joined to.
UNTELLING_DEVICE = "tube|other"

GASES = {
    "pao2": (50821,),
    "paco2": (50818,),
    "ph": (50820,),
    "sao2": (50817,),
    "base_excess": (50802,),
}
LABORATORY = GASES | {
    "specimen": (50800, 52033),
    "fio2": (50816,),
    "lactate": (50813,),
    "bun": (51006,),
    "creatinine": (50912,),
    "bilirubin": (50885,),
    "sodium": (50983, 50824),
    "potassium": (50971, 50822),
    "bicarbonate": (50882,),
    "chloride": (50902, 50806),
    "glucose": (50931, 50809),
    "calcium": (50893,),
    "magnesium": (50960,),
    "phosphate": (50970,),
    "albumin": (50862,),
    "ast": (50878,),
    "alt": (50861,),
    "alkaline_phosphatase": (50863,),
    "troponin_i": (51002,),
    "troponin_t": (51003,),
    "wbc": (51300, 51301),
    "platelets": (51265,),
    "hematocrit": (51221, 50810),
    "hemoglobin": (51222, 50811),
    "inr": (51237,),
    "ptt": (51275,),
    "fibrinogen": (51214,),
}

# Urine from theatre and recovery is left out: it was passed before admission.
OUTPUT = {
    "urine_output": (
        *(40055, 40056, 40057, 40069, 40085, 40094, 40096, 40405, 40428, 40473, 40651, 40715),
        *(41184, 44676, 226557, 226558, 226559, 226560, 226561, 226563, 226564, 226565),
        *(226567, 226584),
    ),
    "urine_output:irrigated": (227489,),
    "urine_output:irrigant": (227488,),
    "renal_replacement": (40286,),
}

INPUT = {
    "norepinephrine": (30047, 30120, 221906),
    "epinephrine": (30044, 30119, 30309, 221289, 229617),
    "dopamine": (30043, 30307, 221662),
    "dobutamine": (30042, 30306, 221653),
    "vasopressin": (30051, 222315),
    "phenylephrine": (30127, 30128, 221749, 229630, 229631, 229632),
    "angiotensin_ii": (229709, 229764),
    "sedated": (
        *(30124, 30130, 30131, 30141, 30167, 221385, 221668, 222168, 225150, 225156, 229420),
        # Muscle relaxants hide the GCS as well.
        *(30113, 30114, 30116, 30129, 30138, 221555, 222062, 229233),
    ),
    # Salt solutions and colloids. Plain dextrose and water do not stay in the circulation.
    "fluid_bolus": (
        *(30015, 30018, 30020, 30021, 30060, 30061, 30159, 30160, 30190, 30352, 30353),
        *(225158, 225159, 225823, 225825, 225827, 225828),
        *(30008, 30009, 30011, 30012, 30181, 220862, 220864, 225174, 225795, 225796),
        # CareVue's free-text labels for a bolus of saline or Ringer's
        *(40423, 40850, 40865, 41237, 41322, 41356, 41371, 41380, 41428, 41467, 41490, 41491),
        *(41695, 41896, 42297, 42453, 42548, 42639, 42749, 42844, 43986, 44053, 44110, 44126),
        *(44160, 44184, 44200, 44263, 44426, 44431, 44440, 44491, 44521, 44633, 44741, 44815),
        *(44894, 44983, 45073, 45079, 45480, 45989, 46314, 46400, 46781),
    ),
}
# Haloperidol and dexmedetomidine
DELIRIUM_INPUT = (30147, 30167, 221824, 225150, 229420)
# Screens for carriage, and tests for antibodies or viruses
NOT_A_CULTURE = r"screen|aureus swab|infection control|serology|immunology|^blood \(|influenza"
FLUID_ORDER = r"^0[234]-"
BOLUS_ORDER = "Fluid Bolus"
NOT_INTRAVENOUS_ORDER = "oral|-enteral|non iv"
INTRAVENOUS_ROUTE = "^(intravenous|iv )"

PROCEDURES = {
    "ventilated": (225792, 225794),
    "ventilated:extubation": (225468, 225477, 227194),
    "renal_replacement": (225441, 225802, 225803, 225805, 225809, 225955),
}

SURGICAL_SERVICE = "SURG$|^(ORTHO|GU|GYN|ENT)$"
PLANNED_ADMISSIONS = ("ELECTIVE", "SURGICAL SAME DAY ADMISSION")

# How ICD-9 and ICD-10 codes begin. The ICD-9 infections are those of Angus et al. 2001, with the
# later codes for sepsis; the ICD-10 ones are this project's translation of them.
DIAGNOSES = {
    "aids": ("042", "B20"),
    "metastatic_cancer": ("19[6-8]|1990|2097", "C7[7-9B]|C800"),
    "hematologic_malignancy": ("20[0-8]|2386|2733", "C8[1-8]|C9[0-6]"),
    # Portal hypertension, chronic dialysis, chronic respiratory failure, a transplanted organ
    "chronic_organ_failure": (
        "5723|456[0-2]|5856|V4511|V451$|51883|V462|V42[0167]",
        "K766|I85|N186|Z992|J961|Z9981|Z94[0-4]",
    ),
    "_infection": (
        "00[1-589]|01[0-8]|02[0-7]|03|04[01]|09[0-8]|10[0-4]|11[0-24-8]|32[0245]|42[01]|451"
        "|46[1-5]|48[1256]|49121|494|51[03]|54[0-2]|562[01][13]|56[67]|5695|56983|572[01]|5750"
        "|59[07]|5990|601|61[4-6]|68[1-36]|7110|730|78552|7907|9959[12]|9966|9985|9993",
        "A0[0-589]|A[1-4]|A5[0-4]|A6[5-9]|B3[5-9]|B4|B9[56]|G0[0368]|I3[03]|I80|J0[1-6]|J1[3-58]"
        "|J44[01]|J47|J8[56]|K3[5-7]|K57[0248]|K57[1359][23]|K61|K63[01]|K65|K75[01]|K810"
        "|L0[2-48]|M00|M86|N1[0-2]|N151|N34|N390|N41|N7[0-6]|R652|R7881|T802|T814|T82[67]"
        "|T83[56]|T84[5-7]|T857",
    ),
}
