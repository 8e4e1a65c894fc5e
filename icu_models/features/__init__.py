"""Records to first-day and hourly tables."""
