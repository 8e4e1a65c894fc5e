"""The mortality model that this visitor uses."""

from typing import TYPE_CHECKING

from icu_models.display.model_choice import ModelChoice

if TYPE_CHECKING:
    from icu_models.mortality.model.sicula import SiculaModel


def _load(data: bytes | None) -> "SiculaModel":
    # Imported late, so that a page is usable before any model is read.
    from icu_models.mortality.model.sicula import SiculaModel

    return SiculaModel.load(data)


SICULA = ModelChoice("model-sicula", _load)
