"""The values that an untouched form shows, as a file's cells."""

NORMAL = {
    **dict.fromkeys(("aids", "metastatic_cancer", "hematologic_malignancy", "ventilated"), "no"),
    **{"heart_rate": 80, "systolic_bp": 120, "temperature": 37, "gcs": 15, "pao2_fio2": 450},
    **{"urine_output": 1500, "bun": 14, "sodium": 140, "potassium": 4, "bicarbonate": 24},
    **{"wbc": 8, "bilirubin": 0.7},
}
