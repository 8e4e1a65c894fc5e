"""Writes a database's stays as FHIR and as CLIF, to check that they read back the same."""
