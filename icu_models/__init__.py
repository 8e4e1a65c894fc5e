"""ICU mortality risk (SICULA) and sepsis severity (L-DSS), beside SAPS II, APACHE II and SOFA."""

from importlib import import_module
from typing import Any

# Imported on first use, so that scoring never pays for scikit-learn.
_HOMES = {
    "score": "api",
    "trajectory": "api",
    "validate": "api",
    "Refusal": "errors",
    "SuperLearner": "learners.super_learner",
    "LDSS": "learners.ldss",
    "NLDSS": "learners.nldss",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
