"""An audit's answers in plain words: are more dying than expected, since when, and where?"""

from collections.abc import Iterator
from datetime import date
from statistics import median

from icu_models.display.text import counted, listed
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import label
from icu_models.mortality.validation.verdict import on_the_lead

MOST_UNITS_NAMED = 4
# With fewer, even doubled odds of death seldom leave the 95% limits.
FEWEST_EXPECTED = 5
DIRECTIONS = {"worse": "more", "better": "fewer"}
SIDES = {1: "above", -1: "below"}


def in_words(result: Json) -> list[str]:
    """Everything that is said of a validation, led by whatever undermines it."""
    about = "; ".join(f"{name}: {fact}" for name, fact in facts(result).items())
    return [
        f"{about}.",
        *result["doubts"],
        headline(result),
        *findings(result),
        *result["cautions"],
    ]


def facts(result: Json) -> dict[str, str]:
    lead, time = result["lead"], result["time"]
    model = label(lead)
    if lead in result["own"]:
        model += f", from the data's own column, read as {result['own'][lead]}"
    elif lead == "sicula_risk":
        model = f"{result['model']}, for patients in {result['population']}"
    elif result["completeness"]:
        model += f" (the fitted models are from {result['model']})"
    outcome = (
        f"the column “{result['outcome']}”" if result["outcome"] else "the data set's own record"
    )
    return {
        "Unit": ": ".join(filter(None, [result["name"], result["units"]])) or "not named",
        "Period": f"admitted {day(time['first'])} to {day(time['last'])}" if time else "no dates",
        "Source": result["source"],
        "Outcome": f"death in hospital, from {outcome}",
        "Model": model,
    }


def headline(result: Json) -> str:
    name, lead = label(result["lead"]), result["models"][result["lead"]]
    if "observed_expected" not in lead:
        return f"{name} cannot be judged on this cohort: it has no stays scored."
    ratio = lead["observed_expected"]
    if lead["apparent"]:
        answer = f"This is no audit, since {name} was fitted on these stays"
    elif ratio["low"] > 1 or ratio["high"] < 1:
        answer = f"{'More' if ratio['low'] > 1 else 'Fewer'} patients died than {name} expects"
    else:
        answer = f"Deaths do not clearly differ from what {name} expects"
    return (
        f"{answer}: {lead['deaths']:,} against {expected(lead)} in {counted(lead['n'], 'stay')} "
        f"(SMR {ratio['value']:.2f}, 95% CI {ratio['low']:.2f} to {ratio['high']:.2f})."
        + ("" if lead["apparent"] or ratio["low"] > 1 else _but(result))
    )


def findings(result: Json) -> list[str]:
    return [*_signals(result["time"]), *_outliers(result["funnel"]), *on_the_lead(result)]


def expected(figures: Json) -> str:
    return f"{figures['expected']:,.{1 if figures['expected'] < 100 else 0}f}"


def day(iso: str) -> str:
    when = date.fromisoformat(iso)
    return f"{when.day} {when:%b %Y}"


def _but(result: Json) -> str:
    """A total can hide an excess in part of the cohort."""
    signals = (result["time"] or {}).get("signals", [])
    units = (result["funnel"] or {}).get("units", [])
    where = ["over time"] * any(signal["direction"] == "worse" for signal in signals)
    if above := sum(unit["alarm"] == 1 for unit in units):
        where.append(f"in {counted(above, 'unit')}")
    return f" But there is a signal of excess deaths {listed(where)}." if where else ""


def _signals(time: Json | None) -> Iterator[str]:
    if time and not time["signals"]:
        yield "Over time, the CUSUM gives no signal of doubled or halved odds of death."
    for direction, deaths in DIRECTIONS.items():
        found = [one for one in (time or {}).get("signals", []) if one["direction"] == direction]
        if found:
            again = (
                f" The last of {len(found):,} signals is in the week of {day(found[-1]['week'])}."
            )
            yield (
                f"The CUSUM signals {deaths} deaths than expected in the week of "
                f"{day(found[0]['week'])}, in a run from about {day(found[0]['since'])}."
                + again
                * (len(found) > 1)
            )


def _outliers(funnel: Json | None) -> Iterator[str]:
    if not funnel:
        return
    units = funnel["units"]
    for side, where in SIDES.items():
        if beyond := [unit for unit in units if unit["alarm"] == side]:
            still = [unit for unit in beyond if unit.get("widened", side) == side]
            said = f"{where.capitalize()} the funnel's 99.8% limit: {_named(beyond)}."
            if len(still) < len(beyond):
                names = _named(still, figures=False) or "none"
                said += f" Still outside once it is widened for over-dispersion: {names}."
            yield said
    if median(unit["expected"] for unit in units) < FEWEST_EXPECTED:
        yield f"Most units expect under {FEWEST_EXPECTED} deaths, so the funnel can show little."
    if not any(unit["alarm"] for unit in units):
        alerts = [unit for unit in units if unit["alert"]]
        yield f"None of the {len(units):,} units in the funnel is outside its 99.8% limits." + (
            f" Outside 95%, as up to 1 in 20 are by chance: {_named(alerts)}." if alerts else ""
        )


def _named(units: list[Json], *, figures: bool = True) -> str:
    units = sorted(units, key=lambda unit: -abs(unit["deaths"] - unit["expected"]))
    names = [
        unit["level"] + f" ({unit['deaths']:,} against {expected(unit)})" * figures
        for unit in units[:MOST_UNITS_NAMED]
    ]
    others = len(units) - len(names)
    return listed([*names, f"{others:,} more"] if others else names)
