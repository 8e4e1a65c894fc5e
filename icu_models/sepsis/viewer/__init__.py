"""A scored upload as a clinician reviews it: the ward, one stay, one hour."""
