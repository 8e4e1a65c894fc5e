"""Our reading of the MIMIC-III demo beside that of MIT-LCP/mimic-code, stay by stay."""
