"""Recipes that turn records into a model file."""
