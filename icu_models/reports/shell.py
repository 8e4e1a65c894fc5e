"""One self-contained HTML file: it opens offline, asks no host for anything, and prints."""

from datetime import date
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.io import to_html
from plotly.offline import get_plotlyjs


def render(template_name: str, *, title: str, **context: Any) -> bytes:
    """Fill a template that extends shell.html. Text is escaped unless it is marked safe."""
    shell = {"title": title, "today": date.today(), "plotly_js": Markup(get_plotlyjs())}
    template = TEMPLATES.get_template(template_name)
    return template.render(shell | context).encode()


def _chart(figure: Any) -> Markup:
    """A Plotly figure, or the plain dict of one."""
    config = {"displayModeBar": False}
    plot = to_html(figure, config, full_html=False, include_plotlyjs=False, validate=False)
    return Markup(f"<figure>{plot}</figure>")


def html_table(frame: pd.DataFrame) -> Markup:
    return Markup(frame.to_html(index=False, border=0, na_rep="", justify="left", escape=True))


TEMPLATES = Environment(
    loader=PackageLoader("icu_models.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(chart=_chart, table=html_table)
