"""The text of a cell, as it is compared."""

import re
import unicodedata
from functools import lru_cache


class ShownNumber(str):
    """The text that a spreadsheet shows for a number or a date, where that is more than the bare number."""

    bare = ""
    """The number without its format, or "" for a date."""


@lru_cache(maxsize=1 << 16)
def folded(text: str) -> str:
    """Text to compare by, whatever its case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", bare)) or text


def squeezed(text: str) -> str:
    """Text to compare by, whatever its spaces too."""
    return folded(text).replace(" ", "")


def is_name(text: str) -> bool:
    """Whether a cell is a word, as against a figure or a code such as 0 or f."""
    return sum(map(str.isalpha, text)) > 1


def is_nothing(text: str) -> bool:
    """Whether a cell is empty, or is how a database or a typist says so."""
    return text.casefold() in ("", "null", "none", "nil", "nan", "n/a", "#n/a", "\\n", "-", "–", "—")


def small_number(text: str) -> int | None:
    """A whole number from 0 to 999, however a spreadsheet writes it: 12, 12.0, 12,0 or 1.2E+01."""
    if not re.fullmatch(r"\d+([.,]\d{1,2})?|\d+([.,]\d+)?[eE][+-]?\d{1,2}", text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number < 1000 and number.is_integer() else None
