"""What the form pages show after Analyse."""
