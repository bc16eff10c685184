"""From a Tiled map, and a mapping of its tiles, to a map of our own."""

from collections.abc import Collection, Sequence
from typing import get_args

import numpy as np

from engine.disk.reading import blaming
from engine.disk.versions import upgraded
from engine.formats import text
from engine.formats.links import join_up
from engine.formats.maps import MapFile, read_map
from engine.formats.tiled import cells as flags
from engine.formats.tiled.guessing import guess_tiles, sides_drawn
from engine.formats.tiled.mapping import TileMapping
from engine.formats.tiled.reading import TiledMap
from engine.formats.tiled.tiles import OURS, UsedTile
from engine.grid.hexes import Grid, Hex, Ints
from engine.grid.motions import mirror
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.records import Label
from engine.model.terrain import EDGE_LAYERS, GROUNDS, HEXSIDES, LINKS, TOP_LEVEL, WORKS, works_bit
from engine.model.words import counted

_STYLES = get_args(Label.model_fields["style"].annotation)


def blank_board(tiled: TiledMap, grid: Grid) -> Board:
    """With the scale, place, zones and terrain types that one of our own exports carries."""
    if OURS not in tiled.document.properties:
        return Board.blank(grid)
    with blaming(tiled.path), blaming(f"The property “{OURS}”"):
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
        self.board, self.filled = board, np.zeros(board.grid.size, bool)
        self.paved: dict[str, dict[Hex, Sequence[int]]] = {link: {} for link in LINKS}
        """Hexes with a link whose tile does not show where it runs."""

    def paint(self, cells: Ints, tile: UsedTile, flips: int, word: str) -> None:
        board, grid, (entry, _, figures) = self.board, self.board.grid, word.partition(":")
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
        else:
            raise BadInput(f"The tile {tile.key} is mapped to “{word}”, which is not a terrain entry.")


def import_tiled(tiled: TiledMap, mapping: TileMapping, only: Collection[str] | None = None) -> tuple[Board, list[str]]:
    """The map from some layers, or all, and warnings. Hidden layers lie under visible ones. An empty cell is void."""
    names, warnings, grid = (
        [layer.name for layer in tiled.layers],
        list(tiled.warnings),
        tiled.grid(mapping.orientation),
    )
    for name in sorted(set(only or ()) - set(names)):
        raise BadInput(f"{tiled.path}: It has no tile layer “{name}”. Its tile layers are {', '.join(names)}.")
    if not (tiled.document.staggeraxis or mapping.orientation):
        warnings.append("It is too old to say which way its hexes lie. They are read as pointy, as Tiled does.")
    guesses, painter = guess_tiles(tiled, grid), _Painter(board := blank_board(tiled, grid))
    unsure = set[int]()
    for layer in sorted((one for one in tiled.layers if only is None or one.name in only), key=lambda one: one.visible):
        gids = layer.gids.reshape(-1)
        order = np.argsort(gids, kind="stable")
        for cells in np.split(order, np.flatnonzero(np.diff(gids[order])) + 1):
            if gid := int(gids[cells[0]]) & flags.TILE:
                tile = tiled.tiles[gid]
                unsure |= {gid} if tile.key not in mapping.tiles and guesses[gid].by in ("colour", "nothing") else set()
                with blaming(tiled.path):
                    for word in mapping.tiles.get(tile.key, guesses[gid].entries):
                        painter.paint(cells, tile, int(gids[cells[0]]) >> 28, word)
    board.flat("ground")[~painter.filled] = GROUNDS.index("void")
    for link, paved in painter.paved.items():
        join_up(board, link, paved)
    if unsure:
        warnings.append(f"With no name to go by, the terrain of {counted(len(unsure), 'tile')} is a guess.")
    for thing in tiled.objects:
        if (at := tiled.hex_of(thing, grid)) in grid:
            id, style = f"l{len(board.labels) + 1}", thing.type if thing.type in _STYLES else "village"
            board.labels[id] = Label(id=id, name=thing.name, at=at, style=style)  # type: ignore[arg-type]
        else:
            warnings.append(f"The object “{thing.name}” lies off the map, and is left out.")
    return board, [f"{tiled.path.name}: {warning}" for warning in warnings]
