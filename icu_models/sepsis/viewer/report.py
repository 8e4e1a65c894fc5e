"""A stay's trajectory as HTML: the parts that the page shows, and the whole as one offline file."""

from collections.abc import Sequence
from datetime import date

from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.display.report import render, templates
from icu_models.sepsis import styles
from icu_models.sepsis.viewer import episodes, headline, words
from icu_models.sepsis.viewer.charts.episode import episode_chart
from icu_models.sepsis.viewer.charts.timeline import timeline
from icu_models.sepsis.viewer.hour import describe_hour
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.tables import daily_score

# Of each kind of episode. Earlier ones keep their figures, and the file opens quickly.
MOST_DRAWN = 20
_HELPERS = {
    "stages": styles.STAGES,
    "states": styles.STATES,
    "signed": words.signed,
    "explained": episodes.EXPLAINED,
}


def part(name: str, **context: object) -> str:
    """One of the templates in `templates/`, escaped like the report."""
    return templates(__package__).get_template(name).render(**_HELPERS, **context)


def trajectory_report(stay: Stay, shown: Sequence[str], hour: int, made_up: bool = False) -> bytes:
    """The trajectory of one stay, with the panels in `shown` and the working of one hour."""

    def drawn(found: list[episodes.Episode]) -> list[tuple[episodes.Episode, dict | None]]:
        earlier, latest = found[:-MOST_DRAWN], found[-MOST_DRAWN:]
        return [(one, None) for one in earlier] + [
            (one, episode_chart(stay, one)) for one in latest
        ]

    return render(
        "report.html",
        __package__,
        title=f"Sepsis trajectory: {stay.name}",
        # Today's date would place a current patient.
        today=None if stay.hidden else date.today(),
        made_up=made_up,
        summary=headline.summarise(stay),
        timeline=timeline(stay, shown),
        hour=describe_hour(stay, hour),
        onsets=drawn(episodes.before_shock(stay)),
        boluses=drawn(episodes.around_boluses(stay)),
        organ_scores={one.label: daily_score(stay, one) for one in BY_ORGAN},
        events=[(stay.clock.tell(hours), text) for hours, text in zip(*stay.events, strict=True)],
        caveats=headline.caveats(stay),
        **_HELPERS,
    )
