"""A scenario as a `.vmod` file. The pictures are drawn elsewhere."""

import html
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from xml.etree.ElementTree import Element

from engine.formats.markup import element, xml_bytes
from engine.formats.vassal import pieces
from engine.formats.vassal.grid import hex_grid, hex_numbers
from engine.formats.zips import zipped
from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.calendar import date_in_words
from engine.model.scenario import Scenario
from engine.model.wording import special_rules
from engine.play.victory.briefing import changing_values, draw_terms, exit_zones, ungraded_goals, victory_terms
from engine.rules.registry import ruleset_named

_VASSAL_VERSION = "3.7.0"
_MODULE = "VASSAL.build.module"
_WIDGET = "VASSAL.build.widget"
_BOARD = "Board"
_PROTOTYPE = "Counter"
_BRIEFING = "briefing.html"
# The standard parts that give a map window its usual behaviour.
_MAP_PARTS = (
    "StackMetrics", "ForwardToKeyBuffer", "Scroller", "ForwardToChatter", "MenuDisplayer", "MapCenterer",
    "StackExpander", "PieceMover", "KeyBufferer", "ImageSaver", "CounterDetailViewer", "Zoomer",
)  # fmt: skip


@dataclass(frozen=True)
class Piece:
    """One counter of a module."""

    name: str
    side: str
    formation: str
    faces: Sequence[str]
    """Its images, from full strength down."""
    at: Hex | None = None
    tray: str = ""
    """Where it waits, if it is not on the map."""
    owner: str | None = None
    """The id of the side whose secret it is. It then waits on that side's sheet, and can be hidden on the map."""
    hidden: bool = False
    """Whether only its owner sees it at first."""
    disguise: str = ""
    """The image that everybody else sees in its place, if any."""
    lost: int = 0
    """How many steps it has lost, which picks its face."""
    facing_marks: Sequence[str] = ()
    """An image of the mark for each facing, if it has a facing."""
    facing: int = 0


@dataclass(frozen=True)
class SideSheet:
    """A picture of a side's briefing, on which its reinforcements wait."""

    image: str
    trays: Mapping[str, tuple[int, int]]
    """Where on it each tray's counters lie, in pixels."""


@dataclass(frozen=True)
class Artwork:
    """The pictures of a module."""

    images: Mapping[str, bytes]
    """Every picture's content, by its name."""
    board: str
    """The name of the map's picture."""
    scale: int
    """Pixels to one unit of the drawing plane."""
    counter_pixels: int
    sheets: Mapping[str, SideSheet] = field(default_factory=dict)
    """Each side's sheet, by the side's id."""


def seat_names(scenario: Scenario) -> dict[str, str]:
    """What VASSAL calls each side. It keeps secrets by these names, so no two are alike."""
    names = {id: pieces.plain(side.title) for id, side in scenario.sides.items()}
    if len(set(names.values())) < len(names):
        return {id: f"{name} {number}" for number, (id, name) in enumerate(names.items(), start=1)}
    return names


class _BuildFileWriter:
    """Writes the XML that describes a module: its map, its windows and its counters."""

    def __init__(self, scenario: Scenario, art: Artwork) -> None:
        self._scenario = scenario
        self._art = art
        self._ids = count()
        self._seats = seat_names(scenario)

    def _traits(self, piece: Piece, id: int) -> list[pieces.Trait]:
        """A counter's traits, the outermost first."""
        traits = []
        if piece.owner:
            traits.append(pieces.invisible(self._seats[piece.owner], piece.hidden))
        traits.append(pieces.prototype(_PROTOTYPE))
        if piece.owner and piece.disguise:
            traits.append(pieces.mask(self._seats[piece.owner], piece.disguise, f"A unit of {piece.side}"))
        if piece.facing_marks:
            right = ("Turn right", "R")
            left = ("Turn left", "E")
            traits.append(pieces.layer("Facing", piece.facing_marks, piece.facing + 1, right, left, loops=True))
        if len(piece.faces) > 1:
            lose = ("Take a loss", "L")
            restore = ("Restore a loss", "K")
            traits.append(pieces.layer("Strength", piece.faces, piece.lost + 1, lose, restore, loops=False))
        traits.append(pieces.marker(Side=piece.side, Formation=piece.formation))
        traits.append(pieces.basic(piece.faces[0], piece.name, id))
        return traits

    def _add_piece(self, parent: Element, piece: Piece) -> None:
        id = next(self._ids)
        description = pieces.piece(*self._traits(piece, id))
        size = self._art.counter_pixels
        element(parent, f"{_WIDGET}.PieceSlot", description, entryName=piece.name, gpid=id, width=size, height=size)

    def _add_board(self, window: Element) -> None:
        """Add the map's picture, with an unseen grid that snaps counters to its hexes and knows their numbers."""
        board = self._scenario.board
        picker = f"{_MODULE}.map.boardPicker"
        boards = element(window, f"{_MODULE}.map.BoardPicker")
        picture = element(boards, f"{picker}.Board", name=_BOARD, image=self._art.board, reversible=False)
        snapping = {"snapTo": True, "edgesLegal": False, "cornersLegal": False, "visible": False, "dotsVisible": False}
        spacing = hex_grid(board.grid, self._art.scale)
        grid = element(picture, f"{picker}.board.HexGrid", color="0,0,0", **snapping, **spacing)
        numbers = hex_numbers(board.grid, board.survey.numbering) | {"locationFormat": "$gridLocation$"}
        element(grid, f"{picker}.board.mapgrid.HexGridNumbering", visible=False, **numbers)

    def _add_stack(self, window: Element, at: Hex) -> Element:
        board = self._scenario.board
        x, y = (round(figure * self._art.scale) for figure in plane.centre(board.grid, at))
        where = {"owningBoard": _BOARD, "x": x, "y": y, "useGridLocation": False}
        return element(window, f"{_MODULE}.map.SetupStack", name=board.number(at), **where)

    def _add_map(self, root: Element, counters: Sequence[Piece]) -> None:
        """Add the main window, with those of the counters that start on the map."""
        looks = {"edgeWidth": 80, "edgeHeight": 80, "backgroundcolor": "235,230,215", "markMoved": "Never"}
        window = element(root, f"{_MODULE}.Map", mapName="Map", allowMultiple=False, **looks)
        self._add_board(window)
        for part in _MAP_PARTS:
            element(window, f"{_MODULE}.map.{part}")
        stacks: dict[Hex, Element] = {}
        for piece in counters:
            if piece.at is None:
                continue
            if piece.at not in stacks:
                stacks[piece.at] = self._add_stack(window, piece.at)
            self._add_piece(stacks[piece.at], piece)

    def _add_side_window(self, root: Element, side: str, waiting: Sequence[Piece]) -> None:
        """Add a window that only one side's player can open, with the counters that wait there."""
        seat = self._seats[side]
        sheet = self._art.sheets[side]
        title = f"{seat}: orders"
        access = {"side": pieces.joined(",", seat), "visible": False, "launch": True, "buttonName": title}
        # Moves are not reported, since the report would name the counters to everybody.
        silence = dict.fromkeys(("moveWithinFormat", "moveToFormat", "createFormat", "changeFormat"), "")
        window = element(root, f"{_MODULE}.PrivateMap", mapName=title, markMoved="Never", icon="", **access, **silence)
        boards = element(window, f"{_MODULE}.map.BoardPicker")
        element(boards, f"{_MODULE}.map.boardPicker.Board", name=title, image=sheet.image, reversible=False)
        for part in _MAP_PARTS:
            element(window, f"{_MODULE}.map.{part}")
        for tray, (x, y) in sheet.trays.items():
            stack = element(window, f"{_MODULE}.map.SetupStack", name=tray, owningBoard=title, x=x, y=y)
            for piece in waiting:
                if piece.tray == tray:
                    self._add_piece(stack, piece)

    def _add_trays(self, root: Element, waiting: Sequence[Piece]) -> None:
        """Add the window of markers that belong to nobody."""
        window = element(root, f"{_MODULE}.PieceWindow", name="Markers", text="Markers", hidden=False)
        tabs = element(window, f"{_WIDGET}.TabWidget", entryName="Trays")
        trays = dict[str, Element]()
        for piece in waiting:
            if piece.tray not in trays:
                trays[piece.tray] = element(tabs, f"{_WIDGET}.ListWidget", entryName=piece.tray)
            self._add_piece(trays[piece.tray], piece)

    def build(self, counters: Sequence[Piece], **details: str) -> Element:
        root = element(None, "VASSAL.build.GameModule", ModuleOther1="", ModuleOther2="", **details)
        element(root, f"{_MODULE}.BasicCommandEncoder")
        help_menu = element(root, f"{_MODULE}.Documentation")
        briefing = {"fileName": f"/{_BRIEFING}", "fileType": "resource", "title": "Briefing"}
        element(help_menu, f"{_MODULE}.documentation.HelpFile", **briefing)
        roster = element(root, f"{_MODULE}.PlayerRoster")
        for seat in self._seats.values():
            element(roster, "entry", seat)
        element(root, f"{_MODULE}.GlobalOptions", chatterHTMLSupport="Never")
        common = pieces.piece(pieces.delete(), pieces.basic())
        prototypes = element(root, f"{_MODULE}.PrototypesContainer")
        element(prototypes, f"{_MODULE}.PrototypeDefinition", common, name=_PROTOTYPE)
        self._add_map(root, counters)
        waiting = [piece for piece in counters if piece.at is None]
        for side in self._art.sheets:
            self._add_side_window(root, side, [piece for piece in waiting if piece.owner == side])
        self._add_trays(root, [piece for piece in waiting if piece.owner is None])
        for part in "Chatter", "KeyNamer":
            element(root, f"{_MODULE}.{part}")
        root.set("nextPieceSlotId", str(next(self._ids)))
        return root


def _briefing(scenario: Scenario) -> bytes:
    """The page under Help, which every player can open."""
    about = scenario.about
    ruleset = ruleset_named(scenario.ruleset)
    staff = ruleset.staff(scenario)
    turns = range(1, staff.length() + about.overtime + 1) if about.calendar else ()
    dates = [f"{ruleset.turn_name} {turn}: {date_in_words(scenario, ruleset.schema, turn)}" for turn in turns]
    sections = [
        (about.title, about.briefing),
        ("Who moves first", scenario.sides[about.first].title if about.first in scenario.sides else ""),
        *((f"How {side.title} wins", "\n".join(victory_terms(staff, id, ""))) for id, side in scenario.sides.items()),
        ("Other results", "\n".join(draw_terms(scenario, ""))),
        ("Other goals", "\n".join(ungraded_goals(scenario))),
        ("Places", "\n".join(changing_values(staff) + exit_zones(scenario, ""))),
        ("Special rules", "\n".join(map(str, special_rules(scenario, None)))),
        ("Dates", "\n".join(dates)),
        ("Credits", "\n".join([about.author, *scenario.credits, about.licence]).strip()),
    ]
    page = "".join(f"<h2>{html.escape(title)}</h2><p>{html.escape(text)}</p>" for title, text in sections if text)
    return f"<html><body>{page}</body></html>".replace("\n", "<br>").encode("ascii", "xmlcharrefreplace")


def _module_data(details: dict[str, str]) -> bytes:
    """The small file by which VASSAL lists a module without opening it."""
    milliseconds = int(time.time() * 1000)
    entries = details | {"extra1": "", "extra2": "", "dateSaved": str(milliseconds)}
    root = element(None, "data", version=1)
    for tag, text in entries.items():
        element(root, tag, text)
    return xml_bytes(root)


def module_bytes(scenario: Scenario, counters: Sequence[Piece], art: Artwork) -> bytes:
    """A whole `.vmod` file. The map's numbering must be one that VASSAL can follow."""
    about = scenario.about
    credits = [credit for credit in (about.author, *scenario.credits) if credit]
    details = {
        "name": pieces.plain(about.title),
        "version": about.edition or "1.0",
        "VassalVersion": _VASSAL_VERSION,
        "description": pieces.plain(". ".join(credits)),
    }
    build_file = _BuildFileWriter(scenario, art).build(counters, **details)
    files = {
        "buildFile.xml": xml_bytes(build_file),
        "moduledata": _module_data(details),
        _BRIEFING: _briefing(scenario),
    }
    images = {f"images/{name}": image for name, image in art.images.items()}
    return zipped(files | images)
