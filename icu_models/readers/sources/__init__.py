"""Open data sets and research databases, recognised from their content."""

from icu_models.readers.sources.recognise import batches, read_source

__all__ = ["batches", "read_source"]
