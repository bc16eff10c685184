"""A scenario as a `.vmod` file. The pictures are drawn elsewhere."""

import html
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from xml.etree.ElementTree import Element

from engine.formats.markup import element, xml_bytes
from engine.formats.vassal import pieces
from engine.formats.vassal.grid import hex_grid, hex_numbers
from engine.formats.zips import zipped
from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.scenario import Scenario

_VASSAL_VERSION = "3.7.0"
_M, _WIDGET = "VASSAL.build.module", "VASSAL.build.widget"
_BOARD, _PROTOTYPE, _BRIEFING = "Board", "Counter", "briefing.html"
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
    lost: int = 0
    darts: Sequence[str] = ()
    facing: int = 0


@dataclass(frozen=True)
class Artwork:
    images: Mapping[str, bytes]
    board: str
    scale: int
    """Pixels to one unit of the drawing plane."""
    counter_pixels: int


class _Builder:
    def __init__(self, scenario: Scenario, art: Artwork) -> None:
        self._scenario, self._art, self._ids = scenario, art, count()

    def _slot(self, parent: Element, piece: Piece) -> None:
        id, traits = next(self._ids), [pieces.prototype(_PROTOTYPE)]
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
        board, scale, picker = self._scenario.board, self._art.scale, f"{_M}.map.boardPicker"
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

    def _trays(self, root: Element, waiting: Sequence[Piece]) -> None:
        window = element(root, f"{_M}.PieceWindow", name="Reinforcements", text="Reinforcements", hidden=False)
        tabs, trays = element(window, f"{_WIDGET}.TabWidget", entryName="Trays"), dict[str, Element]()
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
        for side in self._scenario.sides.values():
            element(roster, "entry", pieces.plain(side.title))
        element(root, f"{_M}.GlobalOptions", chatterHTMLSupport="Never")
        common = pieces.piece(pieces.delete(), pieces.basic())
        element(element(root, f"{_M}.PrototypesContainer"), f"{_M}.PrototypeDefinition", common, name=_PROTOTYPE)
        self._map(root, counters)
        self._trays(root, [piece for piece in counters if piece.at is None])
        for part in "Chatter", "KeyNamer":
            element(root, f"{_M}.{part}")
        root.set("nextPieceSlotId", str(next(self._ids)))
        return root


def _briefing(scenario: Scenario) -> bytes:
    about = scenario.about
    sections = [(about.title, about.briefing), *((side.title, side.briefing) for side in scenario.sides.values())]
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
