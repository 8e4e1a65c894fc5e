"""Where the app's own files lie: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_FOLDER / "assets"


def page_file(name: str) -> Path:
    """The script of a page, as `st.switch_page` and `st.page_link` take it."""
    return APP_FOLDER / "pages" / f"{name}.py"
