"""What every page has around it: logo, style, sign-in, the closing line and the error message."""

from functools import cache

import streamlit as st

from icu_models.display import absence
from icu_models.display.paths import ASSETS
from icu_models.display.text import plain
from icu_models.display.visit import visit
from icu_models.errors import Refusal

DISCLAIMER = "Research software, not a medical device."


def show(page: st.Page) -> None:
    """Run the chosen page, for a visitor who may see it."""
    st.set_page_config(f"{page.title} · ICU models", _asset("icon.svg"), layout="wide")
    st.logo(_asset("logo.svg"))
    add_style("app.css")
    if not absence.page_is_current():
        return
    absence.explain_emptied_page()
    if _must_sign_in():
        st.title("Sign in")
        st.button("Sign in", type="primary", on_click=st.login)
        return
    page.run()
    st.caption(DISCLAIMER)
    absence.ask_before_leaving()
    if st.user.get("is_logged_in"):
        st.button("Sign out", type="tertiary", on_click=st.logout)
    if visit().downloads:
        # Imported late, so that the form is usable before pandas has loaded.
        from icu_models.display.download import resume_downloads

        resume_downloads()


def add_style(name: str) -> None:
    """Apply a style sheet of `assets/` to this page."""
    st.html(f"<style>{_asset(name)}</style>")


def add_script(name: str) -> None:
    """Run a script of `assets/` on this page."""
    st.html(f"<script>{_asset(name)}</script>", unsafe_allow_javascript=True)


def explain_error(error: Exception) -> bool:
    """Show a refusal's own words; of any other error, only that it happened."""
    if isinstance(error, Refusal):
        st.error(plain(str(error)))
    else:
        st.error(
            "Something went wrong, and this page is incomplete. Reload it to start again. "
            "The server's log says where, and holds no patient data."
        )
    return True


def _must_sign_in() -> bool:
    sign_in_is_set_up = st.secrets.load_if_toml_exists() and "auth" in st.secrets
    return sign_in_is_set_up and not st.user.get("is_logged_in")


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
