"""Sepsis severity: features, prediction and explanation."""
