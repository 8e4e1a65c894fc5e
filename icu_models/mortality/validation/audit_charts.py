"""The audit's charts: the SMR by period, the VLAD and the funnel."""

from icu_models.display.theme import INK, LAYOUT, MUTED, Figure, chart_text, figure, titled
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import model_style

HEIGHT = 190
COMPACT = {
    "margin": {"l": 44, "r": 12, "t": 6, "b": 24},
    "font": LAYOUT["font"] | {"size": 11},
    "showlegend": False,
}
ALARM = "#B2182B"
SIGNALS = {
    "worse": ("Signal: more deaths", ALARM, "triangle-down"),
    "better": ("Signal: fewer deaths", "#117733", "triangle-up"),
}
LIMITS = {
    "alert": (MUTED, "dot"),
    "alarm": (INK, "solid"),
    "widened": (MUTED, "dash"),
}
MOST_LABELLED = 8
COUNTS = "%{customdata[0]}: %{customdata[1]:,} died, %{customdata[2]:,.1f} expected<extra></extra>"


def by_period(time: Json, model: str) -> Figure:
    periods = [period for period in time["periods"] if "observed_expected" in period]
    ratios = [period["observed_expected"] for period in periods]
    points = _points(periods, model) | {
        "x": [period["level"] for period in periods],
        "error_y": {
            "array": [ratio["high"] - ratio["value"] for ratio in ratios],
            "arrayminus": [ratio["value"] - ratio["low"] for ratio in ratios],
            "thickness": 1.2,
            "width": 3,
        },
    }
    # The interval of a period with a few stays would flatten all the others.
    highs = sorted(ratio["high"] for ratio in ratios) or [1]
    top = max(min(highs[-1], 2 * highs[len(highs) // 2]), *points["y"], 1.2)
    return _chart([points], 1, {"type": "category"}, titled("SMR", range=[0, 1.05 * top]))


def vlad(time: Json, model: str) -> Figure:
    height = dict(zip(time["weeks"], time["vlad"], strict=True))
    line = {
        "x": time["weeks"],
        "y": time["vlad"],
        "mode": "lines" if len(height) > 1 else "markers",
        "line": {"color": model_style(model).colour, "width": 2},
        "hovertemplate": "Week of %{x|%e %b %Y}: %{y:+.1f}<extra></extra>",
    }
    marks = [
        {
            "name": name,
            "x": weeks,
            "y": [height[week] for week in weeks],
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": 12},
        }
        for direction, (name, colour, symbol) in SIGNALS.items()
        if (weeks := [one["week"] for one in time["signals"] if one["direction"] == direction])
    ]
    return _chart([line, *marks], 0, {"type": "date"}, titled("Expected − died"))


def funnel_plot(funnel: Json, model: str) -> Figure:
    units, grid = funnel["units"], funnel["expected"]
    lines = [
        {
            "x": [*grid, None, *grid],
            "y": [*funnel["limits"][key][0], None, *funnel["limits"][key][1]],
            "mode": "lines",
            "line": {"color": colour, "dash": dash, "width": 1},
            "hoverinfo": "skip",
        }
        for key, (colour, dash) in LIMITS.items()
        if key in funnel["limits"]
    ]
    few = len(units) <= MOST_LABELLED
    outliers = sum(bool(unit["alert"]) for unit in units) <= MOST_LABELLED
    points: Figure = _points(units, model) | {
        "x": [unit["expected"] for unit in units],
        "mode": "markers+text",
        "text": [chart_text(u["level"]) * bool(few or (outliers and u["alert"])) for u in units],
        "textposition": [
            "top left" if unit["expected"] > grid[-1] / 2 else "top right" for unit in units
        ],
    }
    points["marker"] |= {
        "color": [ALARM if unit["alarm"] else points["marker"]["color"] for unit in units],
        "symbol": ["diamond" if unit["alarm"] else "circle" for unit in units],
        "size": 8 if few else 5,
    }
    widest = max(upper[-1] for _, upper in funnel["limits"].values())
    top = 1.25 * max(*points["y"], min(widest, 4), 1.6)
    x_axis = titled("Expected deaths", range=[0, grid[-1]])
    return _chart([*lines, points], 1, x_axis, titled("SMR", range=[-0.04 * top, top]))


def _points(groups: list[Json], model: str) -> Figure:
    style = model_style(model)
    return {
        "y": [group["deaths"] / group["expected"] for group in groups],
        "customdata": [[chart_text(g["level"]), g["deaths"], g["expected"]] for g in groups],
        "mode": "markers",
        "marker": {"color": style.colour, "symbol": style.marker, "size": 8},
        "hovertemplate": COUNTS,
    }


def _chart(traces: list[Figure], as_expected: float, x_axis: Figure, y_axis: Figure) -> Figure:
    level = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": as_expected,
        "y1": as_expected,
    }
    shapes = [level | {"line": {"color": MUTED, "width": 1}, "layer": "below"}]
    for axis in (x_axis, y_axis):
        axis.get("title", {})["font"] = {"size": 11}
    return figure(traces, HEIGHT, xaxis=x_axis, yaxis=y_axis, shapes=shapes, **COMPACT)
