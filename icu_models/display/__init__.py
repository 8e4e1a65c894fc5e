"""What both products show and take in: theme, reports, uploads, downloads, privacy."""
