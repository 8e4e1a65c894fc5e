"""The published scores and sepsis stages, one cited file each."""
