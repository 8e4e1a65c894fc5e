"""Asks what each of a column's words means."""

from collections.abc import Callable

import streamlit as st

from icu_models.display.text import plain
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question, WordsQuestion

# "Yes" alone would leave open whether an outcome means death or survival.
_SHOWN = {("died", "yes"): "died in hospital", ("died", "no"): "left hospital alive"}


def ask(key: str, question: Question, use: Callable[[Mapping], None]) -> None:
    """A box for each word, if the question is about words. `use` takes the answered mapping."""
    if not isinstance(question, WordsQuestion):
        return
    meanings, name = question.meanings, f"{key}-words-{question.column}-{question.target}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = {
            word: st.selectbox(
                f"“{plain(word)}” means",
                meanings,
                index=meanings.index(known) if known in meanings else None,
                format_func=lambda each: _SHOWN.get(
                    (question.target, each), each.replace("_", " ")
                ),
                key=f"{name}-{word}",
                width=220,
            )
            for word, known in question.words.items()
        }
    answers = {word: meaning for word, meaning in chosen.items() if meaning}
    if st.button("Use these meanings", key=name, type="primary", disabled=answers != chosen):
        use(question.answered(answers))
        st.rerun()
