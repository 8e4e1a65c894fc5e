"""The web app. Start it with `icu-models app`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from threading import Thread

import streamlit as st

from icu_models.display import absence, privacy, shell

PAGES = {
    "mortality": "Mortality risk",
    "compare": "Compare scores",
    "trajectory": "Sepsis trajectory",
    "validate": "Validate on your patients",
    "evidence": "Evidence",
}


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Import the form while the browser is still loading Streamlit, and watch the sessions."""
    Thread(target=import_module, args=["icu_models.mortality.ui.form.page"], daemon=True).start()
    watching = asyncio.create_task(absence.watch())
    yield
    watching.cancel()


def main() -> None:
    folder = Path(__file__).resolve().parent / "pages"
    pages = [st.Page(folder / f"{name}.py", title=title) for name, title in PAGES.items()]
    shell.show(st.navigation(pages, position="top"))


privacy.protect_process()
app = st.App(
    main,
    lifespan=lifespan,
    middleware=privacy.MIDDLEWARE,
    on_script_error=shell.explain_error,
)
