"""The charts of a review, as plain dicts: building Plotly objects costs more than drawing."""
