"""Files and frames as headers over columns of cells."""
