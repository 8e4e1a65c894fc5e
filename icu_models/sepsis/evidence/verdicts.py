"""Where L-DSS wins and loses. Each sentence is found in the figures, and changes when they do."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from icu_models.sepsis.evidence import paper
from icu_models.sepsis.evidence.findings import sided
from icu_models.sepsis.evidence.tables import NAMES, stages_label

WIN, LOSS, DRAW = "Where we win", "Where we lose", "Too close to call"
_VERBS = {WIN: "beats", LOSS: "is behind", DRAW: "cannot be told apart from"}
_TRENDS = {
    "delta1": "rising before shock",
    "delta2": "rising ever faster before shock",
    "delta_treat": "turning down after a bolus",
}


class Contest(NamedTuple):
    verdict: str
    task: str
    rival: str
    data: str
    figures: str


def verdicts(evidence: dict) -> dict[str, list[str]]:
    """Sentences under WIN, LOSS and DRAW: one for each task and rival."""
    grouped = defaultdict(list)
    for one in (*_death(evidence), *_ordering(evidence), *_trends(evidence), *_jitter(evidence)):
        grouped[one.verdict, one.task, one.rival].append(f"{one.data} ({one.figures})")
    sentences: dict[str, list[str]] = {WIN: [], LOSS: [], DRAW: []}
    for (verdict, task, rival), where in grouped.items():
        sentences[verdict].append(
            f"At {task}, L-DSS {_VERBS[verdict]} {rival} in {', '.join(where)}."
        )
    return sentences


def _death(evidence: dict) -> Iterator[Contest]:
    for result in evidence["death"]:
        data = f"{result['data']} at hour {result['hour']}"
        yield from _against_rivals("telling who will die", data, result["auroc"], result)


def _ordering(evidence: dict) -> Iterator[Contest]:
    task = "ordering the stages"
    for result in evidence["ordering"]:
        if "accuracy" not in result:
            continue
        ours, data = result["accuracy"]["ldss"]["value"], result["data"]
        yield from _against_rivals(task, data, result["accuracy"], result)
        yield _plainly(task, "the paper", data, ours, paper.ACCURACY["ldss"], ".3f")
        for row in result["by_stages"]:
            best = max(("apache2", "sofa"), key=row.__getitem__)
            if round(row[best], 2) > round(row["ldss"], 2):
                two = f"putting {stages_label(row).replace('>', 'above')}"
                yield _plainly(two, NAMES[best], data, row["ldss"], row[best], ".2f")


def _against_rivals(task: str, data: str, figures: dict, result: dict) -> Iterator[Contest]:
    """SOFA first, since clinicians know it best."""
    for name, lead in reversed(result["ldss_less"].items()):
        both = f"{figures['ldss']['value']:.2f} against {figures[name]['value']:.2f}"
        yield Contest(sided(lead, WIN, LOSS, DRAW), task, NAMES[name], data, both)


def _trends(evidence: dict) -> Iterator[Contest]:
    shock = [
        (r, d, r["trends"]["ldss"][d]) for r in evidence["shock"] for d in ("delta1", "delta2")
    ]
    bolus = [(r, "delta_treat", r["trends"]["bolus"]) for r in evidence["bolus"]]
    for result, delta, trend in (*shock, *bolus):
        if "share" in trend:
            ours, theirs = trend["share"]["value"], paper.TRENDS[delta][1]["value"]
            data = f"{trend['events']} events of {result['data']}"
            contest = _plainly(_TRENDS[delta], "the paper", data, ours, theirs, ".0%")
            # A handful of events is no win, and a shortfall is never hidden behind its interval.
            lucky = contest.verdict == WIN and trend["share"]["low"] <= theirs
            yield contest._replace(verdict=DRAW) if lucky else contest
    controlled = {"shock": ("delta1", WIN, LOSS), "bolus": ("delta_treat", LOSS, WIN)}
    for key, (delta, above, below) in controlled.items():
        for result in evidence[key]:
            if lead := result["less_controls"].get("mean"):
                verdict = sided(lead, above, below, DRAW)
                by = f"a difference of {lead['value']:.2f} points"
                yield Contest(verdict, _TRENDS[delta], "its matched controls", result["data"], by)


def _jitter(evidence: dict) -> Iterator[Contest]:
    for result in evidence["jitter"]:
        if {"ldss", "sofa"} <= set(figures := result["jitter"]):
            ours, theirs = figures["ldss"], figures["sofa"]
            both = f"jitter {ours:.2f} against {theirs:.2f}"
            yield Contest(
                WIN if ours < theirs else LOSS, "keeping steady", "SOFA", result["data"], both
            )


def _plainly(task: str, rival: str, data: str, ours: float, theirs: float, form: str) -> Contest:
    verdict = DRAW if format(ours, form) == format(theirs, form) else WIN if ours > theirs else LOSS
    return Contest(verdict, task, rival, data, f"{ours:{form}} against {theirs:{form}}")
