"""Where the hexes of a VASSAL board lie on its picture, and how they are numbered.

VASSAL describes a grid by its lines of hexes, which are columns unless the grid is sideways.
"""

import math
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from engine.formats.account import Account
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Shifted
from engine.model.board import Tracing
from engine.model.limits import BadInput, check_map_size
from engine.model.numbering import Numbering

_TRACING_OPACITY = 70
_DEFAULT_HEX_SIZE = 64
_LEAST_HEX_SIZE = 2
_LARGEST_FIGURE = 1e6


def class_name(element: Element) -> str:
    """The last part of an element's tag, which is the full name of a Java class."""
    return element.tag.rpartition(".")[2]


def _figure(element: Element, key: str, default: float) -> float:
    try:
        figure = float(element.get(key, default))
    except ValueError:
        figure = math.nan
    if math.isnan(figure) or abs(figure) >= _LARGEST_FIGURE:
        written = element.get(key)
        raise BadInput(f"The “{key}” of its {class_name(element)} is “{written}”, which is not a usable number.")
    return figure


def _is_on(element: Element, key: str, default: bool = False) -> bool:
    return element.get(key, str(default)).lower() == "true"


class _Span(NamedTuple):
    """The pixels that a grid covers along one axis."""

    low: int
    high: int

    def steps(self, origin: float, step: float, inset: float) -> range:
        """The numbers of the steps from an origin that fall at least `inset` within the span."""
        first = math.ceil((self.low + inset - origin) / step)
        last = math.floor((self.high - inset - origin) / step)
        return range(first, last + 1)


def _spans(zone: Element | None, picture_size: tuple[int, int]) -> tuple[_Span, _Span]:
    """How far a grid reaches across and down: over its zone if it has one, and else over the whole picture."""
    path = "" if zone is None else zone.get("path", "")
    corners = re.findall(r"(-?\d{1,6}),(-?\d{1,6})", path)
    if not corners:
        width, height = picture_size
        return _Span(0, width), _Span(0, height)
    xs = [int(x) for x, _ in corners]
    ys = [int(y) for _, y in corners]
    return _Span(min(xs), max(xs)), _Span(min(ys), max(ys))


class Layout:
    """Where a board's hexes are. Places along a line are in half hexes, since every other line is half a hex on."""

    def __init__(self, grid: Element, zone: Element | None, picture_size: tuple[int, int]) -> None:
        self.sideways = _is_on(grid, "sideways")
        self.hex_size = _figure(grid, "dy", _DEFAULT_HEX_SIZE)
        self.line_pitch = _figure(grid, "dx", self.hex_size * math.sqrt(3) / 2)
        if min(self.hex_size, self.line_pitch) < _LEAST_HEX_SIZE:
            raise BadInput("Its hexes have no size.")
        self.origin_across = _figure(grid, "x0", 0)
        self.origin_along = _figure(grid, "y0", _DEFAULT_HEX_SIZE // 2)
        self.numbers = next((child for child in grid if "Numbering" in class_name(child)), None)
        """The element that says how the hexes are numbered, if they are."""
        x_span, y_span = _spans(zone, picture_size)
        self.width = x_span.high - x_span.low
        self.height = y_span.high - y_span.low
        across = y_span if self.sideways else x_span
        along = x_span if self.sideways else y_span
        self.lines = across.steps(self.origin_across, self.line_pitch, inset=self.line_pitch / 4)
        """VASSAL's lines that are on the map."""
        self.halves = along.steps(self.origin_along, self.hex_size / 2, inset=self.hex_size / 4)
        """The places along those lines that are on the map."""
        check_map_size(len(self.lines), self.hexes_in_a_line)
        if self.numbers is not None:
            self._drop_margins()

    @property
    def hexes_in_a_line(self) -> int:
        return math.ceil(len(self.halves) / 2)

    def descends(self, along_lines: bool) -> bool:
        """Whether numbers count backwards along each line, or else from line to line."""
        is_vertical = along_lines != self.sideways
        return self.numbers is not None and _is_on(self.numbers, "vDescend" if is_vertical else "hDescend")

    def _number(self, index: int, along_lines: bool) -> int:
        assert self.numbers is not None
        if self.descends(along_lines):
            is_vertical = along_lines != self.sideways
            # VASSAL divides each side by the other's spacing, and a module's offsets allow for that.
            most = self.height / self.line_pitch if is_vertical else self.width / self.hex_size
            index = math.floor(most + 0.5) - index
        return index + int(_figure(self.numbers, "vOff" if along_lines else "hOff", 1))

    def line_number(self, line: int) -> int:
        """The number that the board gives to a line."""
        return self._number(line, along_lines=False)

    def hex_number(self, half: int) -> int:
        """The number that the board gives to a place along a line."""
        assert self.numbers is not None
        index = half // 2
        if half % 2 == 1 and _is_on(self.numbers, "stagger", True):
            index += 1
        return self._number(index, along_lines=True)

    def _drop_margins(self) -> None:
        """Leave out the hexes whose numbers fall below zero, where a grid runs on over a board's border."""
        lines = [line for line in self.lines if self.line_number(line) >= 0]
        halves = [half for half in self.halves if self.hex_number(half) >= 0]
        if not (lines and halves):
            raise BadInput("All its hexes have numbers below zero.")
        self.lines = range(lines[0], lines[-1] + 1)
        first = halves[0]
        last = halves[-1]
        # Every line needs as many hexes, so an odd half hex is added at the end where the numbers are high.
        if len(halves) % 2:
            if self.descends(along_lines=True):
                first -= 1
            else:
                last += 1
        self.halves = range(first, last + 1)

    @property
    def _first_line_is_shifted(self) -> bool:
        return (self.lines[0] - self.halves[0]) % 2 == 1

    def grid(self) -> Grid:
        shifted: Shifted = "even" if self._first_line_is_shifted else "odd"
        if self.sideways:
            return Grid(self.hexes_in_a_line, len(self.lines), "pointy", shifted)
        return Grid(len(self.lines), self.hexes_in_a_line, "flat", shifted)

    def tracing(self, file: str) -> Tracing:
        """The board's picture, placed and stretched so that its hexes lie under the map's."""
        grid = self.grid()
        first_half = self.halves[0]
        if self._first_line_is_shifted:
            first_half += 1
        # The middle of the first hex in the picture, and the map's pixels to one of the picture's.
        picture_x = self.origin_across + self.lines[0] * self.line_pitch
        picture_y = self.origin_along + first_half * self.hex_size / 2
        scale_x = min(plane.pitch(grid)) / self.line_pitch
        scale_y = plane.FLAT_TO_FLAT / self.hex_size
        if self.sideways:
            picture_x, picture_y = picture_y, picture_x
            scale_x, scale_y = scale_y, scale_x
        x, y = plane.centre(grid, Hex(0, 0))
        return Tracing(
            file=file,
            x=x - picture_x * scale_x,
            y=y - picture_y * scale_y,
            scale=scale_x,
            stretch=scale_y / scale_x,
            opacity=_TRACING_OPACITY,
        )


def _nearest_style(numbers: Element, lines_lead: bool, account: Account) -> str:
    """The map's style of hex number that is nearest to the board's. The account is told of any difference."""
    lead = "h" if lines_lead else "v"
    tail = "v" if lines_lead else "h"
    separator = numbers.get("sep", "")
    is_padded = _figure(numbers, f"{lead}Leading", 1) > 0
    if numbers.get(f"{lead}Type") == "A":
        style = "A1, then BB1"
    elif is_padded and not separator:
        style = "0101"
    else:
        style = "1.1"
    own_separator = "." if style == "1.1" else ""
    numbered_by = class_name(numbers)
    if numbered_by != "HexGridNumbering":
        account.doubt(f"The board is numbered by its own {numbered_by}. Compare the numbers with the picture's.")
    elif numbers.get(f"{tail}Type") == "A":
        account.doubt("The second part of the board's hex numbers is a letter. The map has a figure, with 0 for A.")
    elif separator != own_separator:
        account.note(f"The board's hex numbers have “{separator}” between their parts. The map's are written {style}.")
    return style


def _stagger(first_unshifted: int, first_shifted: int) -> str:
    """Which lines start with the higher number, given the first number of each kind of line."""
    if first_shifted > first_unshifted:
        return "shifted_lines"
    if first_shifted < first_unshifted:
        return "other_lines"
    return "none"


def numbering_of(layout: Layout, account: Account) -> Numbering:
    """The numbering that gives a map's hexes the numbers that they have on the board."""
    if layout.numbers is None:
        account.note("The board has no hex numbers, so the map has the usual ones.")
        return Numbering()
    lines_lead = layout.numbers.get("first", "H") == "H"
    style = _nearest_style(layout.numbers, lines_lead, account)
    unshifted_halves = [layout.halves[0] + 2 * index for index in range(layout.hexes_in_a_line)]
    first_unshifted = min(layout.hex_number(half) for half in unshifted_halves)
    first_shifted = min(layout.hex_number(half + 1) for half in unshifted_halves)
    first_line = min(map(layout.line_number, layout.lines))
    first_hex = min(first_unshifted, first_shifted)
    # VASSAL's A is 0, and a map's is 1.
    if style.startswith("A"):
        if lines_lead:
            first_line += 1
        else:
            first_hex += 1
    side = "right" if layout.descends(along_lines=layout.sideways) else "left"
    end = "bottom" if layout.descends(along_lines=not layout.sideways) else "top"
    return Numbering.model_validate(
        {
            "style": style,
            "first": "column" if lines_lead != layout.sideways else "row",
            "origin": f"{end}_{side}",
            "first_column": first_hex if layout.sideways else first_line,
            "first_row": first_line if layout.sideways else first_hex,
            "stagger": _stagger(first_unshifted, first_shifted),
        }
    )
