"""Records and comparisons to a fitted severity model."""
