"""Sheets as records: layouts, stays, joins and the account of a reading."""
