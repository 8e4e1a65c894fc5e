"""Text reduced to what does not depend on the typist: no case, accents, spacing or punctuation."""

import re
import unicodedata

_LETTERS = str.maketrans({"μ": "u", "%": " percent "})
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


def words(text: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(_CAMEL_HUMP.sub(" ", plain).casefold().translate(_LETTERS))


def fold(text: str) -> str:
    return "".join(words(text))
