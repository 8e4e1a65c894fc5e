"""Open data sets and research databases, recognised from their content."""

from icu_models.readers.sources.recognise import read_source

__all__ = ["read_source"]
