"""A scored upload as a clinician sees it: the ward, one stay, one hour."""
