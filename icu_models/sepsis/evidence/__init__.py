"""The L-DSS paper's three experiments, with controls. Results are aggregates only."""
