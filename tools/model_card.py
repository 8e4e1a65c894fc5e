"""Prints docs/model-card.md, from the shipped model and its evidence."""

import sys

from icu_models.mortality.model.card import model_card, shipped_evidence
from icu_models.mortality.model.sicula import SiculaModel


def card_page() -> str:
    card = model_card(SiculaModel.load(), shipped_evidence()).replace("#### ", "## ")
    return f"# Model card: SICULA\n\n<!-- Made by `python -m {__spec__.name}`. -->\n\n{card}"


if __name__ == "__main__":
    sys.stdout.buffer.write(card_page().encode())
