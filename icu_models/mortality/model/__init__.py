"""Hospital mortality risk: design matrix, prediction and explanation."""
