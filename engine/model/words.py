"""Small helpers for wording and rounding as a rulebook does."""

import math


def half_up(number: float) -> int:
    """Round to the nearest whole number, halves up."""
    return math.floor(number + 0.5 + 1e-9)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def distance(metres: float) -> str:
    return f"{metres / 1000:,g} km" if metres >= 1000 else f"{metres:g} m"


def round_length(most: float) -> float:
    """The longest of 1, 2, 5, 10, 20… that is no more than a length, for a scale bar."""
    power = 10.0 ** math.floor(math.log10(most))
    return max((figure * power for figure in (2, 5) if figure * power <= most), default=power)


def ordinal(number: int) -> str:
    suffix = "th" if 10 <= number % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def titled(key: str) -> str:
    """A key as a person reads it: `light_woods` is "Light woods"."""
    return key.replace("_", " ").capitalize()
