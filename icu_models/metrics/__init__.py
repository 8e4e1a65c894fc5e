"""Measures of accuracy: arrays in, figures out."""
