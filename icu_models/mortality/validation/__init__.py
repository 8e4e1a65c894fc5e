"""How well the mortality models do on a cohort with known outcomes."""
