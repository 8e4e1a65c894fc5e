"""One variable's cells as values: numbers, units, words and times."""
