"""The web app. Start it with `icu-models app`."""

from pathlib import Path

import streamlit as st

from icu_models.ui import privacy, shell, warm_up

PAGES = {
    "mortality": "Mortality risk",
    "compare": "Compare scores",
    "trajectory": "Sepsis trajectory",
    "validate": "Validate on your patients",
    "evidence": "Evidence",
}


def main() -> None:
    folder = Path(__file__).resolve().parent / "pages"
    pages = [st.Page(folder / f"{name}.py", title=title) for name, title in PAGES.items()]
    shell.show(st.navigation(pages, position="top"))


privacy.protect_process()
app = st.App(
    main,
    lifespan=warm_up.lifespan,
    middleware=privacy.MIDDLEWARE,
    on_script_error=shell.explain_error,
)
