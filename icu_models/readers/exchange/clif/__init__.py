"""CLIF 2.1 and 3, the Common Longitudinal ICU data Format."""
