"""One self-contained HTML file: it opens offline, asks no host for anything, and prints."""

from datetime import date
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape


@cache
def templates(package: str = __package__) -> Environment:
    """The `templates/` of a package, beside the shared ones. Text is escaped unless marked safe."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(chart=_chart, rows=html_rows)
    return environment


def render(template_name: str, package: str = __package__, *, title: str, **context: Any) -> bytes:
    """Fill a template that extends shell.html."""
    # Plotly is imported late, here and below: the form's result has templates, but no chart.
    from plotly.offline import get_plotlyjs

    shell = {"title": title, "today": date.today(), "plotly_js": Markup(get_plotlyjs())}
    template = templates(package).get_template(template_name)
    return template.render(shell | context).encode()


def _chart(figure: Any) -> Markup:
    """A Plotly figure, or the plain dict of one."""
    from plotly.io import to_html

    config = {"displayModeBar": False}
    plot = to_html(figure, config, full_html=False, include_plotlyjs=False, validate=False)
    return Markup(f"<figure>{plot}</figure>")


def html_rows(rows: list[dict[str, str]]) -> Markup:
    """A table with a column for every key."""
    names = list(dict.fromkeys(name for row in rows for name in row))

    def line(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line("td", [row.get(name, "") for name in names]) for row in rows)
    return Markup(f"<table><thead>{line('th', names)}</thead><tbody>{body}</tbody></table>")
