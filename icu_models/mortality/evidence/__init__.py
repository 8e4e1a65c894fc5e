"""The SICULA paper's analyses, and checks of what goes beyond it, on any cohort with outcomes."""
