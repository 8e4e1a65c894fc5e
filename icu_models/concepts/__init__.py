"""The one dictionary of clinical variables."""
