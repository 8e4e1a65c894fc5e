"""A stay's review as HTML: the parts that the page shows, and the whole as one offline file."""

from collections.abc import Sequence
from datetime import date

from icu_models.charts import theme
from icu_models.charts.review.episode import episode_chart
from icu_models.charts.review.timeline import timeline
from icu_models.reports.shell import TEMPLATES, render
from icu_models.studies.review import episodes, words
from icu_models.studies.review.hour import describe_hour
from icu_models.studies.review.stay import Stay
from icu_models.studies.review.tables import daily_sofa

# Of each kind of episode. Earlier ones keep their figures, and the file opens quickly.
MOST_DRAWN = 20
_HELPERS = {"stages": theme.STAGES, "signed": words.signed}


def part(name: str, **context: object) -> str:
    """One of the templates in `templates/review/`, escaped like the report."""
    return TEMPLATES.get_template(f"review/{name}").render(**_HELPERS, **context)


def review_report(stay: Stay, shown: Sequence[str], hour: int, made_up: bool = False) -> bytes:
    """The review of one stay, with the panels in `shown` and the working of one hour."""

    def drawn(found: list[episodes.Episode]) -> list[tuple[episodes.Episode, dict | None]]:
        earlier, latest = found[:-MOST_DRAWN], found[-MOST_DRAWN:]
        return [(one, None) for one in earlier] + [
            (one, episode_chart(stay, one)) for one in latest
        ]

    return render(
        "review/report.html",
        title=f"Sepsis trajectory: {stay.name}",
        # Today's date would place a current patient.
        today=None if stay.hidden else date.today(),
        made_up=made_up,
        summary=words.summarise(stay),
        timeline=timeline(stay, shown, hour),
        hour=describe_hour(stay, hour),
        onsets=drawn(episodes.before_shock(stay)),
        boluses=drawn(episodes.around_boluses(stay)),
        explained=episodes.EXPLAINED,
        sofa=daily_sofa(stay),
        events=[(stay.clock.tell(hours), text) for hours, text in zip(*stay.events, strict=True)],
        caveats=words.caveats(stay),
        **_HELPERS,
    )
