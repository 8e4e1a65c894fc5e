"""Results to offline HTML."""
