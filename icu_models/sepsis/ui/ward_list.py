"""The ward list: sickest first, one click to a stay."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from icu_models.clinical.phrases import listed
from icu_models.display.dataset import Dataset
from icu_models.display.text import counted, plain
from icu_models.sepsis import styles
from icu_models.sepsis.ui.downloads import offer_hours
from icu_models.sepsis.ui.place import Place
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.charts.sparkline import sparklines
from icu_models.sepsis.viewer.ward import STAGE_NAMES, SUPPORT, Ward

KEY = "trajectory-ward"
ROW_HEIGHT, VISIBLE_ROWS = 36, 12
NOT_SCORED, PRESUMED = "Not scored", "Presumed shock"
_COLOURS = {
    PRESUMED: styles.STAGES["septic_shock"].colour,
    **{styles.STAGES[name].label: styles.STAGES[name].colour for name in STAGE_NAMES[3::-1]},
    **dict.fromkeys([styles.STAGES["unknown"].label, NOT_SCORED], styles.STAGES["unknown"].colour),
}


def show_ward(dataset: Dataset, ward: Ward, place: Place, hidden: bool) -> None:
    table = dataset.remember("ward list", lambda: ward_table(ward, hidden), ward, hidden)
    counts = table["Stage"].str[0].value_counts()
    tally = " · ".join(f"{stage} **{counts[stage]:,}**" for stage in _COLOURS if stage in counts)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Not stretched: the table's toolbar would cover a button at the right edge.
        st.markdown(f"**{counted(len(ward), 'stay')}**, each at its last hour: {tally}")
        offer_hours(ward, hidden)

    def open_clicked() -> None:
        for position, _ in st.session_state[KEY].selection.cells:
            place.open(int(ward.order[position]))

    config = st.column_config
    st.dataframe(
        table,
        key=KEY,
        hide_index=True,
        on_select=open_clicked,
        selection_mode="single-cell",
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * (min(len(table), VISIBLE_ROWS) + 1),
        placeholder="–",
        column_config={
            "Stage": config.MultiselectColumn(
                options=list(_COLOURS), color=list(_COLOURS.values()), width=125
            ),
            "L-DSS": config.NumberColumn(format="%.1f", width=55),
            "6 h change": config.NumberColumn(format="%+.1f", width=85),
            "Last 24 h": config.ImageColumn(width=160),
        },
    )
    st.caption(
        "Click a stay to open it. The order is by stage, then L-DSS, which does not see organ "
        f"support. {words.DEFINITIONS} Model: {plain(ward.trajectory.model.name)}."
    )


def ward_table(ward: Ward, hidden: bool) -> pd.DataFrame:
    latest = ward.latest
    stages = np.array([styles.STAGES[name].label for name in STAGE_NAMES], object)[latest["stage"]]
    in_shock = latest["stage"] == STAGE_NAMES.index("septic_shock")
    stages[in_shock & ward.trajectory.stages.presumed] = PRESUMED
    stages[ward.trajectory.problems != ""] = NOT_SCORED
    table = {
        "Stay": ward.names(hidden),
        "Stage": [[stage] for stage in stages],
        "L-DSS": latest["score"],
        "6 h change": latest["change"].round(1) + 0.0,  # Adding 0 turns −0.0 into 0.0.
        "Last 24 h": sparklines(ward.last_day()),
        "Support": _support(ward),
        "Note": _notes(ward, hidden),
    }
    ordered = pd.DataFrame(table).iloc[ward.order].reset_index(drop=True)
    return ordered if ordered["Note"].any() else ordered.drop(columns="Note")


def _support(ward: Ward) -> np.ndarray:
    running = listed({label: ward.latest[name].to_numpy() > 0 for name, label in SUPPORT.items()})
    otherwise = np.where(ward.trajectory.chart.recorded(*SUPPORT), "None", "Not recorded")
    return np.where(running == "", otherwise, running)


def _notes(ward: Ward, hidden: bool) -> list[str]:
    trajectory = ward.trajectory
    unstaged = ~(trajectory.stages.infection.recorded | trajectory.assume_infection)
    outcome = trajectory.timelines.stays.reindex(columns=["died", "died_hours"])
    died = ((outcome["died"] == 1) | outcome["died_hours"].notna()).to_numpy()
    return [
        ward.problem(stay, hidden) or _note(now, died[stay], unstaged[stay])
        for stay, now in enumerate(ward.latest.itertuples())
    ]


def _note(now: Any, died: bool, unstaged: bool) -> str:
    parts = ["died"] if died else []
    if np.isnan(now.score):
        parts.append("too little data for a score")
    elif now.score_age:
        parts.append(f"score is {now.score_age:.0f} h old")
    if now.stage != now.known_stage:
        parts.append(f"{words.IN_PROSE[STAGE_NAMES[now.known_stage]]} {now.stage_age:.0f} h before")
    if lapse := words.lapse_note(now.change, now.lapsed):
        parts.append(f"change: {lapse}")
    if unstaged:
        parts.append("infection not recorded, so not staged beyond SIRS")
    note = "; ".join(parts)
    return note[:1].upper() + note[1:]
