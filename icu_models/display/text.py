"""Text from a file, made safe to show."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and icons after Markdown's escapes are undone. A word joiner is
# invisible, and breaks those patterns.
_PATTERN_START = re.compile(r":(?=\S)|@|(?<=www)(?=\.)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """`text` as Markdown that shows its characters: no link, image, formula or emphasis."""
    one_line = " ".join(str(text).split())
    unlinked = _PATTERN_START.sub(lambda found: found[0] + _WORD_JOINER, one_line)
    return _PUNCTUATION.sub(lambda found: "\\" + found[0], unlinked)


def counted(number: int, noun: str) -> str:
    """For example "1 stay" or "1,200 stays"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str]) -> str:
    """For example "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def folded(name: object) -> str:
    """A name without its case, spaces and punctuation, to match what a user types."""
    return re.sub(r"[\W_]+", "", str(name).casefold())
