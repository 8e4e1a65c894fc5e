"""The charts of a trajectory, as plain dicts: building Plotly objects costs more than drawing."""
