"""A map's hexes and their numbers, in VASSAL's terms."""

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.fields import Data
from engine.model.numbering import Numbering


def nearest_numbering(grid: Grid, wanted: Numbering) -> Numbering:
    """VASSAL counts straight from the top left, and after Z it doubles its letters."""
    lines = grid.columns + wanted.first_column if wanted.first == "column" else grid.rows + wanted.first_row
    first = wanted.first_column if wanted.first == "column" else wanted.first_row
    style = "A1, then BB1" if wanted.style == "A1, then AB1" and lines > 26 else wanted.style
    return wanted.but(
        style="0101" if style.startswith("A") and first < 1 else style,
        origin="top_left",
        slant="none",
        stagger="none" if wanted.stagger == "other_lines" else wanted.stagger,
    )


def _lines_before(grid: Grid) -> int:
    """VASSAL shifts its odd lines. To shift the even ones, its grid starts a line early."""
    return int(grid.shifted == "even")


def hex_grid(grid: Grid, scale: int) -> Data:
    """On pointy hexes VASSAL swaps x and y, so both kinds have the same figures."""
    pitch = min(plane.pitch(grid))
    return {
        "dx": pitch * scale,
        "dy": plane.FLAT_TO_FLAT * scale,
        "x0": (plane.RADIUS - pitch * _lines_before(grid)) * scale,
        "y0": plane.FLAT_TO_FLAT // 2 * scale,
        "sideways": grid.orientation == "pointy",
    }


def hex_numbers(grid: Grid, numbering: Numbering) -> Data:
    """For a numbering that VASSAL can follow. Its H part counts the lines of hexes, and V counts along them."""
    flat = grid.orientation == "flat"
    lettered = numbering.style.startswith("A")
    firsts = (numbering.first_column, numbering.first_row)[:: 1 if flat else -1]
    lead = "H" if (numbering.first == "column") == flat else "V"
    zeros = len(numbering.of(grid, Hex(0, 0))) // 2 - 1 if numbering.style == "0101" else 0
    found: Data = {"first": lead, "sep": "." * (numbering.style == "1.1"), "stagger": numbering.stagger != "none"}
    for part, first in zip("hv", (firsts[0] - _lines_before(grid), firsts[1]), strict=True):
        letters = lettered and part == lead.lower()
        found |= {f"{part}Type": "NA"[letters], f"{part}Off": first - letters}
        found |= {f"{part}Leading": zeros, f"{part}Descend": False}
    return found
