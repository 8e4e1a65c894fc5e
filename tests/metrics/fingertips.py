"""Writes fingertips.json: made-up units, and their funnel by PHStatsMethods.

That is the package of England's Department of Health and Social Care. Install it to run this.
"""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

if __name__ == "__main__":
    from PHStatsMethods import assign_funnel_significance, calculate_funnel_limits

    random = np.random.default_rng(0)
    expected = np.geomspace(1, 300, 80).round(1)
    observed = random.poisson(expected * random.lognormal(0, 0.35, len(expected)))
    units = pd.DataFrame({"observed": observed, "expected": expected})
    limits = calculate_funnel_limits(
        units.copy(), "observed", "ratio", 100, "expected", metadata=False, ratio_type="isr"
    )
    answers = {
        "version": version("PHStatsMethods"),
        "limits": limits[::7].round(6).to_dict("list"),
        "units": assign_funnel_significance(units, "observed", "ratio", "expected").to_dict("list"),
    }
    Path(__file__).with_suffix(".json").write_text(json.dumps(answers) + "\n")
