"""The tile in hand and the painting options. Tools draw shapes, and the paintbox turns each into edits."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.edit.edits import Edit, PaintIds, put, without_locked
from engine.edit.heights import basin, flood_to, set_levels, smooth
from engine.edit.lay import lay_hexsides, lay_link, lift_hexsides
from engine.edit.paint import FILL_MATCHES, erase, paint, unpaint
from engine.grid.hexes import Hex, Ints, Mask
from engine.grid.motions import Symmetry, about_middle
from studio.document.document import Document
from studio.render.patch import MAP_LAYERS, PARTS
from studio.workspaces.map.shapes import Shape
from studio.workspaces.map.tiles import Tile, tile_sections

LARGEST_RADIUS = 12
_FIRST_TILE = "woods"


class Paintbox(QObject):
    """What the Map workspace paints with. Its edits leave locked and hidden layers alone."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.tile = self.tile_for(_FIRST_TILE)
        self.radius = 0
        self.level = 2
        self.auto_contour = True
        self.filled = True
        self.contiguous = True
        self.erase_all = True
        self.matching: tuple[str, ...] = FILL_MATCHES
        """The layers in which hexes must be alike, for the fill and the wands."""
        self.symmetry: Symmetry | None = None
        self.locked: set[str] = set()
        """The locked layers, as the designer knows them: see `PARTS`."""
        self.selection: Mask | None = None
        self._stroke_start = Hex(0, 0)
        self._levels_before_stroke: Ints = document.board.flat("level")

    def set(self, **options: object) -> None:
        """Change some options, and announce it."""
        for name, value in options.items():
            assert hasattr(self, name)
            setattr(self, name, value)
        self.changed.emit()

    def tiles(self) -> list[Tile]:
        """Every tile on offer."""
        sections = tile_sections(self.document.scenario, self.document.ruleset.schema)
        return [tile for section in sections.values() for tile in section]

    def tile_for(self, entry: str, *kinds: str) -> Tile:
        """The first tile with an entry. If any kinds are given, it is of one of them."""
        return next(tile for tile in self.tiles() if tile.entry == entry and (not kinds or tile.kind in kinds))

    def renew_tile(self) -> None:
        """Follow the tile in hand if it has been renamed, and put it down if it is no longer on offer."""
        held = self.tile
        tiles = self.tiles()
        if held in tiles:
            return
        for tile in tiles:
            if (tile.kind, tile.entry, tile.layer) == (held.kind, held.entry, held.layer):
                self.set(tile=tile)
                return
        self.set(tile=self.tile_for(_FIRST_TILE))

    @property
    def _protected_parts(self) -> frozenset[str]:
        """The board's layers and tables that are locked or hidden, and so are never changed."""
        layers = self.locked | self.document.terrain_cache.style.hidden
        parts = [part for layer in MAP_LAYERS if layer in layers for part in PARTS[layer]]
        return frozenset([*layers, *parts])

    def may_change(self, part: str) -> bool:
        """Whether a layer or table can be edited. If not, the status bar says why."""
        if part in self._protected_parts:
            self.document.said.emit("That layer is locked or hidden. Open it in Layers to change it.")
            return False
        return True

    def extend(self, edit: Edit) -> None:
        """Apply part of a gesture."""
        self.document.extend(without_locked(edit, self._protected_parts))

    def do(self, name: str, edit: Edit) -> None:
        """Apply an edit, and end the undo step."""
        self.extend(edit)
        self.document.finish(name)

    def begin_stroke(self, start: Hex) -> None:
        """Start a stroke. Heights are reckoned from the land as it is now."""
        board = self.document.board
        col = min(max(start.col, 0), board.grid.columns - 1)
        row = min(max(start.row, 0), board.grid.rows - 1)
        self._stroke_start = Hex(col, row)
        self._levels_before_stroke = board.flat("level").astype(np.int8)

    def finish_stroke(self, erasing: bool = False) -> None:
        """End the undo step, and name it after the tile."""
        tile = self.tile
        if tile.kind == "height" and not tile.sets_level:
            name = tile.title  # It is a verb already, such as Raise.
        elif erasing:
            name = f"Erase {tile.title.lower()}"
        elif tile.is_line:
            name = f"Lay {tile.title.lower()}"
        else:
            name = f"Paint {tile.title.lower()}"
        self.document.finish(name)

    def affected(self, shape: Shape) -> list[Shape]:
        """What drawing a shape would paint: itself and any symmetric twin, with their areas cut to the selection."""
        shapes = [shape]
        if self.symmetry:
            grid = self.document.board.grid
            shapes.append(shape.moved(grid, about_middle(grid, self.symmetry)))
        if self.selection is None:
            return shapes
        return [replace(whole, cells=whole.cells[self.selection[whole.cells]]) for whole in shapes]

    def basin_at(self, at: Hex) -> Shape:
        """The area that a flood from a hex would fill, up to the chosen level."""
        board = self.document.board
        if at not in board.grid:
            return Shape()
        return Shape(basin(board, at, self.level))

    def apply(self, shape: Shape, erasing: bool = False, finished: bool = True) -> None:
        """Paint a shape with the tile in hand, or take that tile off it.

        A link that is not `finished` is still being drawn, so its ends do not yet join their neighbours.
        """
        if not self.may_change(self.tile.part):
            return
        for target in self.affected(shape):
            edit = self._erasing_edit(target) if erasing else self._painting_edit(target, finished)
            self.extend(edit)
        if self.selection is not None and len(shape.cells) and not self.selection[shape.cells].any():
            self.document.said.emit("Painting keeps within the selection. Press Esc to drop it.")

    def erase_everything(self, shape: Shape) -> None:
        """Clear all that lies on the ground in a shape, whatever the tile in hand."""
        for target in self.affected(shape):
            self.extend(erase(self.document.board, target.cells))

    def _painting_edit(self, shape: Shape, finished: bool) -> Edit:
        board = self.document.board
        tile = self.tile
        match tile.kind:
            case "terrain":
                return paint(board, shape.cells, tile.entry)
            case "link":
                return lay_link(board, shape.chain, tile.entry, self.auto_contour, finished)
            case "hexside":
                return lay_hexsides(board, shape.hexsides, tile.entry, self.auto_contour)
            case "zone":
                return self._zone_edit(np.union1d(self._zone_cells(), shape.cells))
            case "painted":
                return PaintIds(tile.layer, shape.cells, tile.entry)
            case "height":
                return self._height_edit(shape.cells)

    def _height_edit(self, cells: Ints) -> Edit:
        board = self.document.board
        before = self._levels_before_stroke
        match self.tile.entry:
            case "smooth":
                return smooth(board, cells)
            case "flood":
                return flood_to(board, cells, self.level, with_water=False)
            case "flood_lake":
                return flood_to(board, cells, self.level, with_water=True)
            case "raise":
                return set_levels(board, cells, before[cells] + 1, self.auto_contour)
            case "lower":
                return set_levels(board, cells, before[cells] - 1, self.auto_contour)
            case "flatten":
                first_level = int(before[board.grid.cell(self._stroke_start)])
                return set_levels(board, cells, first_level, self.auto_contour)
            case _:
                return set_levels(board, cells, self.level, self.auto_contour)

    def _erasing_edit(self, shape: Shape) -> Edit:
        board = self.document.board
        tile = self.tile
        match tile.kind:
            case "zone":
                return self._zone_edit(np.setdiff1d(self._zone_cells(), shape.cells))
            case "painted":
                return PaintIds(tile.layer, shape.cells, "")
            case "height":
                return set_levels(board, shape.cells, 0, self.auto_contour)
            case "hexside" if shape.hexsides:
                return lift_hexsides(board, shape.hexsides, tile.entry)
            case "hexside":
                cells, directions = board.edges(tile.entry, shape.cells)
                hexsides = zip(map(board.grid.hex, cells), directions.tolist(), strict=True)
                return lift_hexsides(board, hexsides, tile.entry)
            case "link" if shape.chain:
                steps = [(start, board.grid.bearing(start, end)) for start, end in pairwise(shape.chain)]
                return lift_hexsides(board, steps, tile.entry)
            case _:
                return unpaint(board, shape.cells, tile.entry)

    def _zone_cells(self) -> Ints:
        board = self.document.board
        return board.grid.cells(board.zones[self.tile.entry].hexes)

    def _zone_edit(self, cells: Ints) -> Edit:
        """An edit that leaves the zone in hand with just these cells."""
        board = self.document.board
        hexes = tuple(map(board.grid.hex, cells.tolist()))
        return put("zones", board.zones[self.tile.entry].but(hexes=hexes))
