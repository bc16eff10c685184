"""From a Tiled map, and a mapping of its tiles, to a map of our own."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import get_args

import numpy as np

from engine.disk.reading import errors_from
from engine.disk.versions import upgraded
from engine.formats import text
from engine.formats.account import MOST_PLACES, ImportedMap, counted_noun, hex_place, imported_map, listed
from engine.formats.links import bridge_crossings, join_up
from engine.formats.maps import MapFile, read_map
from engine.formats.tiled import cells as flags
from engine.formats.tiled.guessing import guess_tiles
from engine.formats.tiled.looks import sides_drawn
from engine.formats.tiled.mapping import TileMapping
from engine.formats.tiled.reading import TiledMap, TileLayer
from engine.formats.tiled.tiles import OURS, UsedTile
from engine.grid.hexes import Grid, Hex, Ints
from engine.grid.motions import mirror
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.records import Label
from engine.model.terrain import EDGE_LAYERS, GROUNDS, HEXSIDES, LINKS, TOP_LEVEL, WORKS, works_bit

_LABEL_STYLES = get_args(Label.model_fields["style"].annotation)


def blank_board(tiled: TiledMap, grid: Grid) -> Board:
    """An empty map, with the scale, place, zones and terrain types that one of our own exports carries."""
    if OURS not in tiled.document.properties:
        return Board.blank(grid)
    with errors_from(tiled.path), errors_from(f"The property “{OURS}”"):
        map_file = str(tiled.document.properties[OURS]).encode(errors="replace")
        _, stored = upgraded(text.from_bytes(map_file))
        return read_map(MapFile.model_validate(stored | vars(grid)))


def _turned(grid: Grid, direction: int, flips: int) -> int:
    """Where a direction in a tile's picture points on the map. Tiled mirrors a tile first, and then turns it."""
    if flips & flags.LEFT_RIGHT:
        direction = mirror(grid, "left_right").direction(grid, direction)
    if flips & flags.TOP_BOTTOM:
        direction = mirror(grid, "top_bottom").direction(grid, direction)
    if flips & flags.TURN_60:
        direction += 1
    if flips & flags.TURN_120:
        direction += 2
    return direction % 6


class _Painter:
    """Paints the entries that tiles stand for on a board."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.filled = np.zeros(board.grid.size, bool)
        self.paved: dict[str, dict[Hex, Sequence[int]]] = {link: {} for link in LINKS}
        """Hexes with a link whose tile does not show where it runs."""

    def paint(self, cells: Ints, tile: UsedTile, flips: int, word: str) -> bool:
        """Paint one of a tile's entries. Returns False for a hexside whose tile does not show which side it is."""
        board = self.board
        entry, _, figures = word.partition(":")
        self.filled[cells] = True
        if word in board.legend("ground"):
            board.flat("ground")[cells] = board.legend("ground").index(word)
        elif word in board.legend("cover"):
            board.flat("cover")[cells] = board.legend("cover").index(word)
        elif word in WORKS:
            board.flat("works")[cells] |= works_bit(word)
        elif entry == "level" and figures in map(str, range(TOP_LEVEL + 1)):
            board.flat("level")[cells] = int(figures)
        elif entry in EDGE_LAYERS and set(figures) <= set("012345"):
            directions = list(map(int, figures)) or sides_drawn(tile, board.grid, along=entry in HEXSIDES)
            return self._paint_edges(cells, entry, directions, flips)
        else:
            raise BadInput(f"The tile {tile.key} is mapped to “{word}”, which is not a terrain entry.")
        return True

    def _paint_edges(self, cells: Ints, entry: str, directions: list[int], flips: int) -> bool:
        """Paint a link or a hexside. With no directions, a link is joined up later, and a hexside is left out."""
        grid = self.board.grid
        if not directions:
            if entry not in LINKS:
                return False
            for cell in cells.tolist():
                self.paved[entry][grid.hex(cell)] = ()
        for direction in directions:
            turned = _turned(grid, direction, flips)
            self.board.set_edges(entry, cells, np.full(len(cells), turned), True)
        return True

    def finish(self) -> None:
        """Make the hexes with no tile void, and join up the links that had no directions."""
        self.board.flat("ground")[~self.filled] = GROUNDS.index("void")
        for link, paved in self.paved.items():
            join_up(self.board, link, paved)


def _tile_title(tile: UsedTile) -> str:
    return f"{tile.key} (“{tile.names[0]}”)" if tile.names else tile.key


class _TiledImport:
    """Paints a Tiled map's layers and labels on a board, and keeps the account of doing so."""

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
        places = [hex_place(self.grid.hex(cell)) for cell in cells[:MOST_PLACES].tolist()]
        self.account.leave_out_many("tile", reason, places, len(cells))

    def _doubt_about(self, gid: int, layer: TileLayer) -> str:
        """What is doubtful about the guess for a tile, with `{tiles}` for how many share the doubt, or else ""."""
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
        painted = [self.painter.paint(cells, tile, flagged_gid >> flags.FLIP_SHIFT, word) for word in words]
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
        starts = np.flatnonzero(np.diff(gids[order])) + 1
        # All the cells that have one tile, turned one way, are painted together.
        for cells in np.split(order, starts):
            flagged_gid = int(gids[cells[0]])
            if flagged_gid & flags.TILE:
                self._paint_tile(layer, cells, flagged_gid)

    def add_labels(self) -> None:
        labels = self.painter.board.labels
        for map_object in self.tiled.objects:
            at = self.tiled.hex_of(map_object, self.grid)
            if at in self.grid:
                id = f"l{len(labels) + 1}"
                style = map_object.type if map_object.type in _LABEL_STYLES else "village"
                labels[id] = Label(id=id, name=map_object.name, at=at, style=style)  # type: ignore[arg-type]
                self.account.read["name"] += 1
            else:
                self.account.leave_out("name", "it lies off the map", map_object.place)
                self.account.note(f"The object “{map_object.name}” lies off the map, and is left out.")

    def finish(self) -> ImportedMap:
        board = self.painter.board
        self.painter.finish()
        # One of our own exports has a layer that says exactly where the bridges are.
        if OURS not in self.tiled.document.properties:
            bridge_crossings(board)
        for doubt, tiles in self.doubtful.items():
            message = doubt.format(tiles=counted_noun(len(tiles), "tile"))
            self.account.doubt(f"{message}: {listed(list(tiles))}.", next(iter(tiles.values())))
        return imported_map(board, self.account)


def import_tiled(tiled: TiledMap, mapping: TileMapping, only: Collection[str] | None = None) -> ImportedMap:
    """The map from some layers, or all. Hidden layers lie under visible ones. An empty cell is void."""
    names = [layer.name for layer in tiled.layers]
    if unknown := set(only or ()) - set(names):
        raise BadInput(f"{tiled.path}: It has no tile layer “{min(unknown)}”. Its tile layers are {', '.join(names)}.")
    importer = _TiledImport(tiled, mapping)
    if not (tiled.document.staggeraxis or mapping.orientation):
        importer.account.doubt("It is too old to say which way its hexes lie. They are read as pointy, as Tiled does.")
    with errors_from(tiled.path):
        for layer in sorted(tiled.layers, key=lambda layer: layer.visible):
            if only is None or layer.name in only:
                importer.paint_layer(layer)
            else:
                importer.account.leave_out("layer", "it was not chosen", layer.name)
    importer.add_labels()
    return importer.finish()
