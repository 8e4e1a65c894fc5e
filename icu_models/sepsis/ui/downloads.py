"""Download buttons. Each file is made only when its button is pressed."""

import re
from collections.abc import Callable

from icu_models.display.download import offer_download
from icu_models.display.export import to_csv
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.tables import scored_hours
from icu_models.sepsis.viewer.ward import Ward


def offer_hours(ward: Ward, hidden: bool) -> None:
    offer_download(
        "All scored hours (CSV)",
        lambda: to_csv(scored_hours(ward, hidden)),
        "scored-hours.csv",
    )


def offer_stay(stay: Stay, report: Callable[[], bytes]) -> None:
    name = "-".join(re.findall(r"[A-Za-z0-9]+", stay.name))[:60] or "stay"
    offer_download(
        "Hours (CSV)",
        lambda: to_csv(scored_hours(stay.ward, stay.hidden, stay.rows)),
        f"scored-hours-{name}.csv",
    )
    offer_download("Trajectory (HTML)", report, f"trajectory-{name}.html")
