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
from engine.model.scenario import Scenario
from engine.model.wording import special_rules

_VASSAL_VERSION = "3.7.0"
_M = "VASSAL.build.module"
_WIDGET = "VASSAL.build.widget"
_BOARD = "Board"
_PROTOTYPE = "Counter"
_BRIEFING = "briefing.html"
_MAP_PARTS = (
    "StackMetrics", "ForwardToKeyBuffer", "Scroller", "ForwardToChatter", "MenuDisplayer", "MapCenterer",
    "StackExpander", "PieceMover", "KeyBufferer", "ImageSaver", "CounterDetailViewer", "Zoomer",
)  # fmt: skip


@dataclass(frozen=True)
class Piece:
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
    darts: Sequence[str] = ()
    facing: int = 0


@dataclass(frozen=True)
class SideSheet:
    """A picture of a side's briefing, on which its reinforcements wait."""

    image: str
    trays: Mapping[str, tuple[int, int]]
    """Where on it each tray's counters lie, in pixels."""


@dataclass(frozen=True)
class Artwork:
    images: Mapping[str, bytes]
    board: str
    scale: int
    """Pixels to one unit of the drawing plane."""
    counter_pixels: int
    sheets: Mapping[str, SideSheet] = field(default_factory=dict)
    """By the side's id."""


def seat_names(scenario: Scenario) -> dict[str, str]:
    """What VASSAL calls each side. It keeps secrets by these names, so no two are alike."""
    names = {id: pieces.plain(side.title) for id, side in scenario.sides.items()}
    if len(set(names.values())) < len(names):
        return {id: f"{name} {number}" for number, (id, name) in enumerate(names.items(), start=1)}
    return names


class _Builder:
    def __init__(self, scenario: Scenario, art: Artwork) -> None:
        self._scenario = scenario
        self._art = art
        self._ids = count()
        self._seats = seat_names(scenario)

    def _slot(self, parent: Element, piece: Piece) -> None:
        id = next(self._ids)
        traits = [pieces.prototype(_PROTOTYPE)]
        if piece.owner:
            traits.insert(0, pieces.invisible(self._seats[piece.owner], piece.hidden))
        if piece.owner and piece.disguise:
            traits.append(pieces.mask(self._seats[piece.owner], piece.disguise, f"A unit of {piece.side}"))
        if piece.darts:
            turns = ("Turn right", "R"), ("Turn left", "E")
            traits.append(pieces.layer("Facing", piece.darts, piece.facing + 1, *turns, loops=True))
        if len(piece.faces) > 1:
            steps = ("Take a loss", "L"), ("Restore a loss", "K")
            traits.append(pieces.layer("Strength", piece.faces, piece.lost + 1, *steps, loops=False))
        traits += [
            pieces.marker(Side=piece.side, Formation=piece.formation),
            pieces.basic(piece.faces[0], piece.name, id),
        ]
        size = dict.fromkeys(("width", "height"), self._art.counter_pixels)
        element(parent, f"{_WIDGET}.PieceSlot", pieces.piece(*traits), entryName=piece.name, gpid=id, **size)

    def _map(self, root: Element, placed: Sequence[Piece]) -> None:
        board = self._scenario.board
        scale = self._art.scale
        picker = f"{_M}.map.boardPicker"
        looks = {"edgeWidth": 80, "edgeHeight": 80, "backgroundcolor": "235,230,215", "markMoved": "Never"}
        map = element(root, f"{_M}.Map", mapName="Map", allowMultiple=False, **looks)
        boards = element(map, f"{_M}.map.BoardPicker")
        sheet = element(boards, f"{picker}.Board", name=_BOARD, image=self._art.board, reversible=False)
        habits = {"snapTo": True, "edgesLegal": False, "cornersLegal": False, "visible": False, "dotsVisible": False}
        grid = element(sheet, f"{picker}.board.HexGrid", color="0,0,0", **habits, **hex_grid(board.grid, scale))
        numbers = hex_numbers(board.grid, board.survey.numbering) | {"locationFormat": "$gridLocation$"}
        element(grid, f"{picker}.board.mapgrid.HexGridNumbering", visible=False, **numbers)
        for part in _MAP_PARTS:
            element(map, f"{_M}.map.{part}")
        stacks: dict[Hex, Element] = {}
        for piece in placed:
            if piece.at is not None and piece.at not in stacks:
                x, y = (round(figure * scale) for figure in plane.centre(board.grid, piece.at))
                where = {"owningBoard": _BOARD, "x": x, "y": y, "useGridLocation": False}
                stacks[piece.at] = element(map, f"{_M}.map.SetupStack", name=board.number(piece.at), **where)
            if piece.at is not None:
                self._slot(stacks[piece.at], piece)

    def _side_window(self, root: Element, side: str, waiting: Sequence[Piece]) -> None:
        """A window that only one side's player can open."""
        seat = self._seats[side]
        sheet = self._art.sheets[side]
        title = f"{seat}: orders"
        access = {"side": pieces.joined(",", seat), "visible": False, "launch": True, "buttonName": title}
        # Moves are not reported, since the report would name the counters to everybody.
        silence = dict.fromkeys(("moveWithinFormat", "moveToFormat", "createFormat", "changeFormat"), "")
        window = element(root, f"{_M}.PrivateMap", mapName=title, markMoved="Never", icon="", **access, **silence)
        boards = element(window, f"{_M}.map.BoardPicker")
        element(boards, f"{_M}.map.boardPicker.Board", name=title, image=sheet.image, reversible=False)
        for part in _MAP_PARTS:
            element(window, f"{_M}.map.{part}")
        for tray, (x, y) in sheet.trays.items():
            stack = element(window, f"{_M}.map.SetupStack", name=tray, owningBoard=title, x=x, y=y)
            for piece in waiting:
                if piece.tray == tray:
                    self._slot(stack, piece)

    def _trays(self, root: Element, waiting: Sequence[Piece]) -> None:
        window = element(root, f"{_M}.PieceWindow", name="Markers", text="Markers", hidden=False)
        tabs = element(window, f"{_WIDGET}.TabWidget", entryName="Trays")
        trays = dict[str, Element]()
        for piece in waiting:
            if piece.tray not in trays:
                trays[piece.tray] = element(tabs, f"{_WIDGET}.ListWidget", entryName=piece.tray)
            self._slot(trays[piece.tray], piece)

    def build(self, counters: Sequence[Piece], **details: str) -> Element:
        root = element(None, "VASSAL.build.GameModule", ModuleOther1="", ModuleOther2="", **details)
        element(root, f"{_M}.BasicCommandEncoder")
        help = element(root, f"{_M}.Documentation")
        element(help, f"{_M}.documentation.HelpFile", fileName=f"/{_BRIEFING}", fileType="resource", title="Briefing")
        roster = element(root, f"{_M}.PlayerRoster")
        for seat in self._seats.values():
            element(roster, "entry", seat)
        element(root, f"{_M}.GlobalOptions", chatterHTMLSupport="Never")
        common = pieces.piece(pieces.delete(), pieces.basic())
        element(element(root, f"{_M}.PrototypesContainer"), f"{_M}.PrototypeDefinition", common, name=_PROTOTYPE)
        self._map(root, counters)
        waiting = [piece for piece in counters if piece.at is None]
        for side in self._art.sheets:
            self._side_window(root, side, [piece for piece in waiting if piece.owner == side])
        self._trays(root, [piece for piece in waiting if piece.owner is None])
        for part in "Chatter", "KeyNamer":
            element(root, f"{_M}.{part}")
        root.set("nextPieceSlotId", str(next(self._ids)))
        return root


def _briefing(scenario: Scenario) -> bytes:
    """The page under Help, which every player can open."""
    about = scenario.about
    sections = [(about.title, about.briefing)]
    sections += [("Special rules", "\n".join(map(str, special_rules(scenario, None))))]
    sections += [("Credits", "\n".join([about.author, *scenario.credits, about.licence]).strip())]
    page = "".join(f"<h2>{html.escape(title)}</h2><p>{html.escape(text)}</p>" for title, text in sections if text)
    return f"<html><body>{page}</body></html>".replace("\n", "<br>").encode("ascii", "xmlcharrefreplace")


def module_bytes(scenario: Scenario, counters: Sequence[Piece], art: Artwork) -> bytes:
    """The map's numbering must be one that VASSAL can follow."""
    about = scenario.about
    details = {"name": pieces.plain(about.title), "version": about.edition or "1.0", "VassalVersion": _VASSAL_VERSION}
    details["description"] = pieces.plain(". ".join(filter(None, [about.author, *scenario.credits])))
    data = element(None, "data", version=1)
    for tag, words in (details | {"extra1": "", "extra2": "", "dateSaved": str(int(time.time() * 1000))}).items():
        element(data, tag, words)
    build = xml_bytes(_Builder(scenario, art).build(counters, **details))
    images = {f"images/{name}": image for name, image in art.images.items()}
    return zipped({"buildFile.xml": build, "moduledata": xml_bytes(data), _BRIEFING: _briefing(scenario), **images})
