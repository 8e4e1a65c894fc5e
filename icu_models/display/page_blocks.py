"""Shows a document's blocks on a page."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from icu_models.display.blocks import (
    Bars,
    Beside,
    Block,
    Caution,
    Charts,
    Choice,
    Facts,
    Folded,
    Heading,
    Headline,
    Note,
    Points,
    Sections,
    Table,
    Text,
)
from icu_models.display.plot import plot
from icu_models.display.report import html_rows, templates
from icu_models.display.text import plain


def show_blocks(blocks: list[Block], key: str) -> None:
    for place, block in enumerate(blocks):
        _show(block, f"{key}-{place}")


def section_tabs(sections: Sections, key: str) -> dict[str, Callable[[], None]]:
    return {title: partial(show_blocks, b, f"{key}-{title}") for title, b in sections.items()}


def show_tabs(tabs: Mapping[str, Callable[[], None]], key: str) -> None:
    """Only the open tab is drawn."""
    containers = st.tabs(list(tabs), key=key, on_change="rerun")
    for container, show in zip(containers, tabs.values(), strict=True):
        if container.open:
            with container:
                show()


def _show(block: Block, key: str) -> None:
    match block:
        case Heading(text, note):
            st.markdown(f"##### {plain(text)}")
            if note:
                st.caption(plain(note))
        case Text(text):
            st.markdown(plain(text))
        case Note(text):
            st.caption(plain(text))
        case Caution(text):
            st.warning(plain(text))
        case Points(lines):
            st.markdown("\n".join(f"- {plain(line)}" for line in lines))
        case Headline(text):
            st.markdown(f"### {plain(text)}")
        case Facts() | Bars():
            parts = templates().get_template("block_parts.html").module
            st.html(str(getattr(parts, type(block).__name__.lower())(block)))
        case Table(rows):
            st.html(f'<div class="figures">{html_rows(rows)}</div>')
        case Beside(panels):
            with st.container(horizontal=True, key=f"beside-{key}"):
                for place, panel in enumerate(panels):
                    with st.container(gap="xsmall"):
                        show_blocks(panel, f"{key}-{place}")
        case Folded(title, blocks):
            with st.expander(plain(title)):
                show_blocks(blocks, f"{key}-folded")
        case Charts(figures):
            with st.container(horizontal=True, key=f"charts-{key}"):
                for place, figure in enumerate(figures):
                    plot(figure, key=f"{key}-{place}")
        case Choice(label, options):
            chosen = st.selectbox(label, list(options), key=key, width=420)
            show_blocks(options[chosen], f"{key}-option")
