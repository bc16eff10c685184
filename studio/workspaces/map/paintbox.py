"""The tile in hand and the painting options. Tools make marks, and the paintbox turns each into edits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPainter

from engine.edit.edits import Edit, PaintIds, put, without_locked
from engine.edit.heights import flood_to, hollow, set_levels, smooth
from engine.edit.lay import lay_hexsides, lay_link, lift_hexsides
from engine.edit.paint import FILL_MATCHES, erase, paint, unpaint
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, Mask
from engine.grid.hexsides import Hexside
from engine.grid.motions import Motion, Symmetry, about_middle
from studio.document.document import Document
from studio.render.ink import Paint, path_of, pen, tint
from studio.render.overview import flat_colour
from studio.render.patch import MAP_LAYERS, PARTS, Box
from studio.render.quick_marks import hexside_lines, paint_border, paint_cells, paint_path
from studio.render.relief import level_colour
from studio.workspaces.map.tiles import Tile, tile_sections

ERASING = "#ff8a7a"


@dataclass(frozen=True, eq=False)
class Mark:
    """A shape in the three forms that tiles take: an area, a chain through hexes, and hexsides."""

    cells: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    chain: Sequence[Hex] = ()
    hexsides: Sequence[Hexside] = ()

    def moved(self, grid: Grid, motion: Motion) -> "Mark":
        hexsides = [(motion.hex(grid, at), motion.direction(grid, direction)) for at, direction in self.hexsides]
        return Mark(motion.cells(grid, self.cells), [motion.hex(grid, at) for at in self.chain], hexsides)


class Paintbox(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.tile = self.tile_for("woods")
        self.radius = 0
        self.level = 2
        self.auto_contour = self.filled = self.contiguous = True
        self.erase_all = True
        self.matching: tuple[str, ...] = FILL_MATCHES
        self.symmetry: Symmetry | None = None
        self.locked: set[str] = set()
        """Layers as the designer knows them: see `PARTS`."""
        self.selection: Mask | None = None
        self._start = Hex(0, 0)
        self._levels: Ints = document.board.flat("level")

    def set(self, **options: object) -> None:
        for name, value in options.items():
            assert hasattr(self, name)
            setattr(self, name, value)
        self.changed.emit()

    def tiles(self) -> list[Tile]:
        document = self.document
        return [tile for tiles in tile_sections(document.scenario, document.ruleset.schema).values() for tile in tiles]

    def tile_for(self, entry: str, *kinds: str) -> Tile:
        return next(tile for tile in self.tiles() if tile.entry == entry and tile.kind in (kinds or (tile.kind,)))

    @property
    def guarded(self) -> frozenset[str]:
        """The board's layers and tables that are locked or hidden, and so are never changed."""
        closed = self.locked | self.document.terrain_cache.style.hidden
        return frozenset([*closed, *(part for layer in MAP_LAYERS if layer in closed for part in PARTS[layer])])

    def extend(self, edit: Edit) -> None:
        self.document.extend(without_locked(edit, self.guarded))

    def do(self, name: str, edit: Edit) -> None:
        self.extend(edit)
        self.document.finish(name)

    def may_change(self, part: str) -> bool:
        """If not, the status bar says why."""
        if part in self.guarded:
            self.document.said.emit("That layer is locked or hidden. Open it in Layers to change it.")
        return part not in self.guarded

    def begin(self, start: Hex) -> None:
        """Start a stroke. Heights are reckoned from the land as it is now."""
        board = self.document.board
        self._start = Hex(min(max(start.col, 0), board.grid.columns - 1), min(max(start.row, 0), board.grid.rows - 1))
        self._levels = board.flat("level").astype(np.int8)

    def finish(self, erasing: bool = False) -> None:
        verb = "Erase" if erasing else "Lay" if self.tile.kind in ("link", "hexside") else "Paint"
        plain = self.tile.kind == "height" and self.tile.entry != "level"
        self.document.finish(self.tile.title if plain else f"{verb} {self.tile.title.lower()}")

    def _images(self, mark: Mark) -> Iterator[Mark]:
        """A mark and its symmetric twin, with their areas cut down to the selection."""
        grid = self.document.board.grid
        for image in [mark, mark.moved(grid, about_middle(grid, self.symmetry))] if self.symmetry else [mark]:
            cells = image.cells if self.selection is None else image.cells[self.selection[image.cells]]
            yield Mark(cells, image.chain, image.hexsides)

    def floods(self) -> bool:
        return self.tile.kind == "height" and self.tile.entry.startswith("flood")

    def hollow_at(self, at: Hex) -> Mark:
        board = self.document.board
        return Mark(hollow(board, at, self.level)) if at in board.grid else Mark()

    def apply(self, mark: Mark, erasing: bool = False, finished: bool = True) -> None:
        """Paint a mark with the tile in hand, or take that tile off it."""
        if self.may_change(self.tile.part):
            for image in self._images(mark):
                self.extend(self._removal(image) if erasing else self._edit(image, finished))
            if self.selection is not None and len(mark.cells) and not self.selection[mark.cells].any():
                self.document.said.emit("Painting keeps within the selection. Press Esc to drop it.")

    def rub_out(self, mark: Mark) -> None:
        for image in self._images(mark):
            self.extend(erase(self.document.board, image.cells))

    def _edit(self, mark: Mark, finished: bool) -> Edit:
        board = self.document.board
        tile = self.tile
        match tile.kind:
            case "terrain":
                return paint(board, mark.cells, tile.entry)
            case "link":
                return lay_link(board, mark.chain, tile.entry, self.auto_contour, finished)
            case "hexside":
                return lay_hexsides(board, mark.hexsides, tile.entry, self.auto_contour)
            case "zone":
                return self._rezoned(np.union1d(board.grid.cells(board.zones[tile.entry].hexes), mark.cells))
            case "painted":
                return PaintIds(tile.layer, mark.cells, tile.entry)
        if tile.entry == "smooth":
            return smooth(board, mark.cells)
        if self.floods():
            return flood_to(board, mark.cells, self.level, with_water=tile.entry == "flood_lake")
        step = {"raise": 1, "lower": -1}.get(tile.entry)
        level = self.level if tile.entry == "level" else int(self._levels[board.grid.cell(self._start)])
        return set_levels(board, mark.cells, self._levels[mark.cells] + step if step else level, self.auto_contour)

    def _removal(self, mark: Mark) -> Edit:
        board = self.document.board
        tile = self.tile
        if tile.kind == "zone":
            return self._rezoned(np.setdiff1d(board.grid.cells(board.zones[tile.entry].hexes), mark.cells))
        if tile.kind == "painted":
            return PaintIds(tile.layer, mark.cells, "")
        if tile.kind == "height":
            return set_levels(board, mark.cells, 0, self.auto_contour)
        if tile.kind == "hexside" and mark.hexsides:
            return lift_hexsides(board, mark.hexsides, tile.entry)
        if tile.kind == "link" and mark.chain:
            steps = [(start, board.grid.bearing(start, end)) for start, end in pairwise(mark.chain)]
            return lift_hexsides(board, steps, tile.entry)
        if tile.kind == "hexside":
            cells, directions = board.edges(tile.entry, mark.cells)
            return lift_hexsides(board, zip(map(board.grid.hex, cells), directions.tolist(), strict=True), tile.entry)
        return unpaint(board, mark.cells, tile.entry)

    def _rezoned(self, cells: Ints) -> Edit:
        board = self.document.board
        return put("zones", board.zones[self.tile.entry].but(hexes=tuple(map(board.grid.hex, cells.tolist()))))

    def colour(self) -> Paint:
        board = self.document.board
        style = self.document.terrain_cache.style
        if self.tile.kind == "height":
            return level_colour(style, self.level) if self.tile.entry == "level" else "#ffffff"
        colour, opacity = flat_colour(board, style.tileset.colours, self.tile.entry)
        return colour if opacity or self.tile.entry == "open" else "#ffd54a"

    def preview(self, painter: QPainter, view: Box, mark: Mark, erasing: bool = False) -> None:
        grid = self.document.board.grid
        colour = ERASING if erasing else self.colour()
        for image in self._images(mark):
            if self.tile.kind == "link" and image.chain:
                paint_path(painter, plane.centres(grid, *np.array([image.chain[0], *image.chain]).T), colour)
                paint_cells(painter, grid, view, grid.cells(image.chain[-1:]), tint(colour, 0.2))
            elif self.tile.kind == "hexside" and image.hexsides:
                sides = np.array(
                    [(grid.cell(at), direction) for at, direction in image.hexsides if at in grid], np.int64
                )
                lines = hexside_lines(grid, *sides.reshape(-1, 2).T)
                painter.strokePath(path_of(lines), pen(tint(colour, 0.9), 10))
                paint_border(painter, lines)
            else:
                paint_cells(painter, grid, view, image.cells, tint(colour, 0.3 if erasing else 0.55))
