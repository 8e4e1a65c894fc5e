"""The one dictionary of clinical variables, and the record types."""
