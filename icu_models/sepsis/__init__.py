"""L-DSS: sepsis severity and stage, hour by hour."""
