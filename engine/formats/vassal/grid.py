"""A map's hexes and their numbers, in VASSAL's terms."""

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.fields import Data
from engine.model.numbering import Numbering

_LETTERS = 26


def nearest_numbering(grid: Grid, wanted: Numbering) -> Numbering:
    """The nearest numbering that VASSAL can follow, which counts straight from the top left."""
    first = wanted.first_column if wanted.first == "column" else wanted.first_row
    count = grid.columns if wanted.first == "column" else grid.rows
    style = wanted.style
    if style.startswith("A") and first < 1:
        # No letter comes before A.
        style = "0101"
    elif style == "A1, then AB1" and first + count > _LETTERS:
        # After Z, VASSAL doubles its letters.
        style = "A1, then BB1"
    stagger = "none" if wanted.stagger == "other_lines" else wanted.stagger
    return wanted.but(style=style, origin="top_left", slant="none", stagger=stagger)


def _lines_before(grid: Grid) -> int:
    """How many lines early VASSAL's grid starts. It shifts its odd lines, so to shift the even ones it needs one."""
    return 1 if grid.shifted == "even" else 0


def hex_grid(grid: Grid, scale: int) -> Data:
    """The attributes of a HexGrid. On pointy hexes VASSAL swaps x and y, so both kinds have the same figures."""
    pitch = min(plane.pitch(grid))
    return {
        "dx": pitch * scale,
        "dy": plane.FLAT_TO_FLAT * scale,
        "x0": (plane.RADIUS - pitch * _lines_before(grid)) * scale,
        "y0": plane.FLAT_TO_FLAT // 2 * scale,
        "sideways": grid.orientation == "pointy",
    }


def hex_numbers(grid: Grid, numbering: Numbering) -> Data:
    """The attributes of a HexGridNumbering, for a numbering that VASSAL can follow.

    Its H part counts the lines of hexes, and its V part counts along them.
    """
    is_flat = grid.orientation == "flat"
    first_line = numbering.first_column if is_flat else numbering.first_row
    first_hex = numbering.first_row if is_flat else numbering.first_column
    lines_lead = (numbering.first == "column") == is_flat
    lead = "h" if lines_lead else "v"
    leading_zeros = 0
    if numbering.style == "0101":
        digits_in_a_part = len(numbering.of(grid, Hex(0, 0))) // 2
        leading_zeros = digits_in_a_part - 1
    attributes: Data = {
        "first": lead.upper(),
        "sep": "." if numbering.style == "1.1" else "",
        "stagger": numbering.stagger != "none",
    }
    for part, first in ("h", first_line - _lines_before(grid)), ("v", first_hex):
        is_lettered = part == lead and numbering.style.startswith("A")
        attributes[f"{part}Type"] = "A" if is_lettered else "N"
        # VASSAL's A is 0, and a map's is 1.
        attributes[f"{part}Off"] = first - 1 if is_lettered else first
        attributes[f"{part}Leading"] = leading_zeros
        attributes[f"{part}Descend"] = False
    return attributes
