"""FHIR and CLIF, translated into a table of stays and long tables of entries."""
