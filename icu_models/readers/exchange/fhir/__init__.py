"""FHIR R4, from Bundles and bulk exports."""
