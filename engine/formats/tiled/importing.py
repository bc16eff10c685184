"""From a Tiled map, and a mapping of its tiles, to a map of our own."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import get_args

import numpy as np

from engine.disk.reading import errors_from
from engine.disk.versions import upgraded
from engine.formats import text
from engine.formats.account import MOST_PLACES, ImportedMap, hex_place, imported_map, listed, several
from engine.formats.links import bridge_crossings, join_up
from engine.formats.maps import MapFile, read_map
from engine.formats.tiled import cells as flags
from engine.formats.tiled.guessing import guess_tiles, sides_drawn
from engine.formats.tiled.mapping import TileMapping
from engine.formats.tiled.reading import TiledMap, TileLayer
from engine.formats.tiled.tiles import OURS, UsedTile
from engine.grid.hexes import Grid, Hex, Ints
from engine.grid.motions import mirror
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.records import Label
from engine.model.terrain import EDGE_LAYERS, GROUNDS, HEXSIDES, LINKS, TOP_LEVEL, WORKS, works_bit

_STYLES = get_args(Label.model_fields["style"].annotation)


def blank_board(tiled: TiledMap, grid: Grid) -> Board:
    """With the scale, place, zones and terrain types that one of our own exports carries."""
    if OURS not in tiled.document.properties:
        return Board.blank(grid)
    with errors_from(tiled.path), errors_from(f"The property “{OURS}”"):
        _, stored = upgraded(text.from_bytes(str(tiled.document.properties[OURS]).encode(errors="replace")))
        return read_map(MapFile.model_validate(stored | vars(grid)))


def _turned(grid: Grid, direction: int, flips: int) -> int:
    """Tiled mirrors a tile first, and turns it afterwards."""
    if flips & flags.LEFT_RIGHT:
        direction = mirror(grid, "left_right").direction(grid, direction)
    if flips & flags.TOP_BOTTOM:
        direction = mirror(grid, "top_bottom").direction(grid, direction)
    return (direction + bool(flips & flags.TURN_60) + 2 * bool(flips & flags.TURN_120)) % 6


class _Painter:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.filled = np.zeros(board.grid.size, bool)
        self.paved: dict[str, dict[Hex, Sequence[int]]] = {link: {} for link in LINKS}
        """Hexes with a link whose tile does not show where it runs."""

    def paint(self, cells: Ints, tile: UsedTile, flips: int, word: str) -> bool:
        """Returns False for a hexside whose tile does not show which side it is."""
        board = self.board
        grid = board.grid
        entry, _, figures = word.partition(":")
        self.filled[cells] = True
        if layer := next((layer for layer in ("ground", "cover") if word in board.legend(layer)), None):
            board.flat(layer)[cells] = board.legend(layer).index(word)
        elif word in WORKS:
            board.flat("works")[cells] |= works_bit(word)
        elif entry == "level" and figures in map(str, range(TOP_LEVEL + 1)):
            board.flat("level")[cells] = int(figures)
        elif entry in EDGE_LAYERS and set(figures) <= set("012345"):
            directions = list(map(int, figures)) or sides_drawn(tile, grid, along=entry in HEXSIDES)
            for direction in directions:
                board.set_edges(entry, cells, np.full(len(cells), _turned(grid, direction, flips)), True)
            if not directions and entry in LINKS:
                self.paved[entry] |= dict.fromkeys(map(grid.hex, cells.tolist()), ())
            return bool(directions) or entry in LINKS
        else:
            raise BadInput(f"The tile {tile.key} is mapped to “{word}”, which is not a terrain entry.")
        return True

    def finish(self) -> None:
        self.board.flat("ground")[~self.filled] = GROUNDS.index("void")
        for link, paved in self.paved.items():
            join_up(self.board, link, paved)


def _tile_title(tile: UsedTile) -> str:
    return f"{tile.key} (“{tile.names[0]}”)" if tile.names else tile.key


class _Import:
    def __init__(self, tiled: TiledMap, mapping: TileMapping) -> None:
        self.tiled = tiled
        self.mapping = mapping
        self.grid = tiled.grid(mapping.orientation)
        self.account = tiled.account.copy()
        self.guesses = guess_tiles(tiled, self.grid)
        self.painter = _Painter(blank_board(tiled, self.grid))
        self.doubtful: dict[str, dict[str, Hex]] = defaultdict(dict)
        """By what is wrong with them: some tiles, each with a hex where it is used."""

    def _leave_out(self, cells: Ints, reason: str) -> None:
        for cell in cells[:MOST_PLACES].tolist():
            self.account.leave_out("tile", reason, hex_place(self.grid.hex(cell)))
        if len(cells) > MOST_PLACES:
            self.account.leave_out("tile", reason, count=len(cells) - MOST_PLACES)

    def _doubt_about(self, gid: int, layer: TileLayer) -> str:
        guess = self.guesses[gid]
        if self.tiled.tiles[gid].key in self.mapping.tiles:
            return ""
        if guess.by in ("colour", "nothing"):
            return "With no name to go by, the terrain of {tiles} is a guess"
        if guess.rival:
            return "The name of {tiles} could mean two things, and the last was taken"
        if layer.of_objects and not guess.entries:
            return "Left out the objects that show {tiles} of no known terrain"
        return ""

    def _paint_tile(self, layer: TileLayer, cells: Ints, flagged_gid: int) -> None:
        gid = flagged_gid & flags.TILE
        tile = self.tiled.tiles[gid]
        words = self.mapping.tiles.get(tile.key, self.guesses[gid].entries)
        painted = [self.painter.paint(cells, tile, flagged_gid >> 28, word) for word in words]
        doubt = self._doubt_about(gid, layer)
        if not all(painted):
            doubt = "Left out the hexsides of {tiles} whose picture does not show which side they are on"
        if doubt:
            self.doubtful[doubt].setdefault(_tile_title(tile), self.grid.hex(int(cells[0])))
        if any(painted):
            self.account.read["tile"] += len(cells)
        else:
            self._leave_out(cells, f"{_tile_title(tile)} stands for no terrain")

    def paint_layer(self, layer: TileLayer) -> None:
        self.account.read["layer"] += 1
        gids = layer.gids.reshape(-1)
        order = np.argsort(gids, kind="stable")
        for cells in np.split(order, np.flatnonzero(np.diff(gids[order])) + 1):
            if gids[cells[0]] & flags.TILE:
                self._paint_tile(layer, cells, int(gids[cells[0]]))

    def add_labels(self) -> None:
        labels = self.painter.board.labels
        for thing in self.tiled.objects:
            at = self.tiled.hex_of(thing, self.grid)
            if at in self.grid:
                id = f"l{len(labels) + 1}"
                style = thing.type if thing.type in _STYLES else "village"
                labels[id] = Label(id=id, name=thing.name, at=at, style=style)  # type: ignore[arg-type]
                self.account.read["name"] += 1
            else:
                self.account.leave_out("name", "it lies off the map", thing.place)
                self.account.note(f"The object “{thing.name}” lies off the map, and is left out.")

    def finish(self) -> ImportedMap:
        board = self.painter.board
        self.painter.finish()
        # One of our own exports has a layer that says exactly where the bridges are.
        if OURS not in self.tiled.document.properties:
            bridge_crossings(board)
        for doubt, tiles in self.doubtful.items():
            message = doubt.format(tiles=several(len(tiles), "tile"))
            self.account.doubt(f"{message}: {listed(list(tiles))}.", next(iter(tiles.values())))
        return imported_map(board, self.account)


def import_tiled(tiled: TiledMap, mapping: TileMapping, only: Collection[str] | None = None) -> ImportedMap:
    """The map from some layers, or all. Hidden layers lie under visible ones. An empty cell is void."""
    names = [layer.name for layer in tiled.layers]
    for name in sorted(set(only or ()) - set(names)):
        raise BadInput(f"{tiled.path}: It has no tile layer “{name}”. Its tile layers are {', '.join(names)}.")
    work = _Import(tiled, mapping)
    if not (tiled.document.staggeraxis or mapping.orientation):
        work.account.doubt("It is too old to say which way its hexes lie. They are read as pointy, as Tiled does.")
    with errors_from(tiled.path):
        for layer in sorted(tiled.layers, key=lambda layer: layer.visible):
            if only is None or layer.name in only:
                work.paint_layer(layer)
            else:
                work.account.leave_out("layer", "it was not chosen", layer.name)
    work.add_labels()
    return work.finish()
