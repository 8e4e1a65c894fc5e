"""The severity model that this visitor uses."""

from typing import TYPE_CHECKING

from icu_models.display.model_choice import ModelChoice

if TYPE_CHECKING:
    from icu_models.sepsis.model.severity import SeverityModel


def _load(data: bytes | None) -> "SeverityModel":
    # Imported late, so that a page is usable before any model is read.
    from icu_models.sepsis.model.severity import SeverityModel

    return SeverityModel.load(data)


SEVERITY = ModelChoice("model-ldss", _load)
