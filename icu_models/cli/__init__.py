"""The icu-models command."""
