"""The chart rules, once for every source, and the published scores."""
