"""Small helpers for wording and rounding as a rulebook does."""

import math
from collections.abc import Sequence


def half_up(number: float) -> int:
    """Round to the nearest whole number, halves up."""
    # The tiny excess rounds up a half that floating point has made a shade too small.
    return math.floor(number + 0.5 + 1e-9)


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun: “1 unit”, “1,200 units”. Give the `plural` if it is not made with an s."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{count:,} {noun}"


def distance(metres: float) -> str:
    """A distance in words: “250 m”, “2.5 km”."""
    return f"{metres / 1000:,g} km" if metres >= 1000 else f"{metres:g} m"


def round_length(most: float) -> float:
    """The longest of 1, 2, 5, 10, 20… that is no more than a length, for a scale bar."""
    power = 10.0 ** math.floor(math.log10(most))
    return max((figure * power for figure in (2, 5) if figure * power <= most), default=power)


def ordinal(number: int) -> str:
    """A number as a place in order: 1st, 2nd, 11th, 21st."""
    if 10 <= number % 100 <= 20:
        return f"{number}th"
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def titled(key: str) -> str:
    """A key as a person reads it: `light_woods` is "Light woods"."""
    return key.replace("_", " ").capitalize()


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """Some words as a list in a sentence: “Caen, Bayeux and Falaise”."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def mid_sentence(name: str) -> str:
    """A name such as “The ridge” as it reads inside a sentence. “The Hague” stays as it is."""
    is_description = name.startswith("The ") and name[4:5].islower()
    return f"t{name[1:]}" if is_description else name
