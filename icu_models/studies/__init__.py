"""The papers' experiments, cohort validation and recalibration."""
