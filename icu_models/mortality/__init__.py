"""SICULA: the risk of death in hospital, beside the published scores."""
