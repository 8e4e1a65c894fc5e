"""The ward list: sickest first, one click to a stay."""

import pandas as pd
import streamlit as st

from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.display.dataset import Dataset
from icu_models.display.text import plain
from icu_models.sepsis import styles
from icu_models.sepsis.ui.downloads import offer_hours
from icu_models.sepsis.ui.place import Place
from icu_models.sepsis.viewer.headline import BLIND
from icu_models.sepsis.viewer.ward import Ward
from icu_models.sepsis.viewer.ward_table import NOT_SCORED, Listing, ward_table

CLICK, FIND = "trajectory-open", "trajectory-find"
ROW_HEIGHT, MOST_ROWS = 33, 60
_COLOURS = {
    **{style.label: style.colour for style in reversed(styles.STATES.values())},
    NOT_SCORED: styles.STATES["unknown"].colour,
}
_ORDER = {
    Listing.CURRENT: "Each stay is at its last hour, the highest L-DSS first. Those with no pulse "
    "or pressure for over a day come last.",
    Listing.ENDED: "Each stay is at its last hour, or before a death at the worst of its last day.",
    Listing.WORST: "Each stay is at the hour of its highest L-DSS, and opens there.",
}


def show_ward(dataset: Dataset, ward: Ward, place: Place, hidden: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        listing = _choose_list(dataset, ward)
        only_shock = st.checkbox("Ever in shock", **dataset.widget("ever in shock"))
        table = dataset.remember(listing, lambda: ward_table(ward, listing, hidden), ward, hidden)
        table = table[ward.ever_in_shock[table.index]] if only_shock else table
        place.listed, place.at_worst = table.index.tolist(), listing is Listing.WORST
        st.selectbox(
            "Find a stay",
            place.listed,
            index=None,
            format_func=ward.names(hidden).__getitem__,
            key=FIND,
            on_change=lambda: place.open(st.session_state[FIND]),
            placeholder="Find a stay",
            label_visibility="collapsed",
            width=190,
        )
        # Not at the right edge, where the table's toolbar would cover it.
        offer_hours(ward, hidden)
    counts = table["Sepsis-3"].str[0].value_counts() if len(table) else {}
    tally = [f"{state} **{counts[state]:,}**" for state in _COLOURS if state in counts]
    st.markdown(" · ".join(tally) or "No stay of this list was ever in shock.")
    height = (
        ROW_HEIGHT * (min(len(table), MOST_ROWS) + 1) + 4
    )  # the style sheet fits it to the window
    with st.container(key="trajectory-ward", height=height, border=False):
        _show_table(table, place)
    model = ward.trajectory.model
    st.caption(
        f"Click a name to open the stay, or a heading to sort. {_ORDER[listing]} "
        f"{'' if model.sees_support else BLIND} Model: {plain(model.name)}."
    )


def _choose_list(dataset: Dataset, ward: Ward) -> Listing:
    ended = int((ward.endings.status != "").sum())
    sizes = {Listing.CURRENT: len(ward) - ended, Listing.ENDED: ended, Listing.WORST: len(ward)}
    chosen = st.segmented_control(
        "List",
        [listing for listing, size in sizes.items() if size],
        default=Listing.CURRENT if sizes[Listing.CURRENT] else Listing.WORST,
        required=True,
        format_func=lambda listing: f"{listing} ({sizes[listing]:,})",
        label_visibility="collapsed",
        **dataset.widget("list"),
    )
    return Listing(chosen)


def _show_table(table: pd.DataFrame, place: Place) -> None:
    config = st.column_config
    opener = config.ButtonColumn(
        type="tertiary",
        alignment="left",
        pinned=True,
        key=CLICK,
        on_click=lambda: place.open(place.listed[st.session_state[CLICK].row]),
    )
    st.dataframe(
        table.assign(Stay=":material/arrow_forward: " + table["Stay"]),
        hide_index=True,
        row_height=ROW_HEIGHT,
        height="stretch",
        placeholder="–",
        column_config={
            "Stay": opener,
            "Sepsis-3": config.MultiselectColumn(
                options=list(_COLOURS), color=list(_COLOURS.values()), width=135
            ),
            "L-DSS": config.NumberColumn(format="%.1f", width=60),
            "6 h change": config.NumberColumn(
                format="%+.1f", width=85, help="Empty where a fall would pass for recovery"
            ),
            "Last 24 h": config.ImageColumn(width=130),
            **{one.label: config.NumberColumn(format="%d", width=62) for one in BY_ORGAN},
            "Dose": config.NumberColumn(
                format="%.2f", width=58, help="Norepinephrine equivalent, µg/kg/min"
            ),
            "Support": config.TextColumn(
                width=210 if "Note" in table else 380,
                help="↑ rose in the last six hours; ? no stop recorded",
            ),
            "Note": config.TextColumn(width=300),
            "Data age": config.NumberColumn(
                format="%d h",
                width=72,
                help="From the last pulse or pressure to the newest entry in the file",
            ),
        },
    )
