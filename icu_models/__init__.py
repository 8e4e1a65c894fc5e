"""ICU mortality risk and sepsis severity."""
