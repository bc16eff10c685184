"""Guessing what a tile is: from what it is called, or failing that from its colour."""

import colorsys
import difflib
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.formats.tiled.cells import TILE
from engine.formats.tiled.reading import TiledMap
from engine.formats.tiled.tiles import UsedTile
from engine.grid import plane
from engine.grid.hexes import Floats, Grid
from engine.model.terrain import COVERS, GROUNDS, LINKS, WORKS

_CALLED = {
    "open": "grass grassland plain meadow clear prairie steppe snow ice tundra dirt savanna land",
    "field": "farm farmland crop wheat", "rough": "rock rocky stone scrub rubble badland cave broken",
    "hills": "hill highland", "marsh": "swamp mud bog fen wetland ford", "sand": "desert dune",
    "beach": "shore coast", "mountain": "peak cliff volcano", "lake": "water pond", "sea": "ocean deep boat ship",
    "void": "empty offmap", "light_woods": "orchard bush oasis grove", "woods": "wood forest tree jungle pine",
    "bocage": "hedge hedgerow", "village": "hamlet", "town": "urban", "city": "capital",
    "building": "house hut tower church depot factory ruin oilfield", "fort": "castle fortress bunker keep trench",
    "mines": "minefield", "road": "street highway", "track": "path trail", "rail": "railway railroad",
    "stream": "creek brook",
}  # fmt: skip
_ENTRIES = {entry: entry for entry in (*GROUNDS, *COVERS[1:], *WORKS, *LINKS)}
_ENTRIES |= {word: entry for entry, words in _CALLED.items() for word in words.split()}


@dataclass(frozen=True)
class Guess:
    entries: tuple[str, ...]
    by: Literal["its own word", "name", "colour", "being clear", "lying on named ground", "nothing"]


def _ink(tile: UsedTile, grid: Grid, points: Floats) -> Floats:
    """The pixels of a tile's cell at points around a hex's centre, as RGBA from 0 to 1."""
    assert tile.cell
    pixels = np.asarray(tile.cell) / 255
    x, y = np.moveaxis(
        ((points / plane.corners(grid).max(axis=0) + 1) / 2 * (len(pixels) - 1)).round().astype(int), -1, 0
    )
    found: Floats = pixels[y, x]
    return found


def sides_drawn(tile: UsedTile, grid: Grid, along: bool) -> list[int]:
    """The hexsides that a see-through tile draws along, or those that it draws a line out to."""
    if not tile.cell or _solid(tile, grid):
        return []
    starts, ends = plane.corners(grid), np.roll(plane.corners(grid), -1, axis=0)
    shares = np.array([0.25, 0.5, 0.75] if along else [0.5])[:, None, None]
    points = (starts + (ends - starts) * shares) * np.linspace(0.78, 0.98, 9)[:, None, None, None]
    return np.flatnonzero((_ink(tile, grid, points)[..., 3] > 0.5).any(axis=0).all(axis=0)).tolist()


def _middle(tile: UsedTile, grid: Grid) -> Floats:
    spread = np.linspace(-22, 22, 15)
    return _ink(tile, grid, np.stack(np.meshgrid(spread, spread), axis=-1).reshape(-1, 2))


def _solid(tile: UsedTile, grid: Grid) -> bool:
    return not tile.cell or bool(_middle(tile, grid)[:, 3].mean() > 0.7)


def _by_name(tile: UsedTile, grid: Grid) -> tuple[str, ...]:
    for name in tile.names:
        spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()
        found = []
        for word in re.findall(r"light_woods|[a-z]{3,}", re.sub(r"light\W(wood|forest)s?", "light_woods", spaced)):
            near = difflib.get_close_matches(word.removesuffix("s"), _ENTRIES, 1, 0.88) if len(word) > 5 else []
            found += [_ENTRIES[one] for one in (word, word.removesuffix("s"), *near) if one in _ENTRIES][:1]
        if "river" in found and not _solid(tile, grid):
            return ("stream",) if _middle(tile, grid)[112, 3] > 0.5 else ("minor_river",)
        firsts = (next((one for one in found if one in family), "") for family in (GROUNDS, COVERS, WORKS + LINKS))
        if entries := tuple(filter(None, firsts)):
            return entries
    return ()


def _by_colour(pixels: Floats) -> tuple[str, ...]:
    pixels = pixels[pixels[:, 3] > 0.5, :3]
    turn, saturation, value = colorsys.rgb_to_hsv(*pixels.mean(axis=0).tolist())
    hue, busy = turn * 360, pixels.mean(axis=1).std() > 0.085
    if saturation < 0.17 or (saturation < 0.25 and not 70 < hue < 170):
        return ("open",) if value > 0.8 else ("mountain",)
    if 175 <= hue < 270:
        return ("lake",) if value > 0.75 and hue < 215 else ("sea",)
    if 68 <= hue < 175:
        return ("open", "woods") if value < 0.4 or (busy and value < 0.62) else ("open",)
    return ("sand",) if value > 0.76 and 25 < hue < 68 else ("hills",) if busy else ("rough",)


def _guess(tile: UsedTile, grid: Grid) -> Guess:
    if tile.stated is not None:
        return Guess((tile.stated,), "its own word")
    if tile.picture and not tile.picture.getbbox():
        return Guess((), "being clear")
    if entries := _by_name(tile, grid):
        return Guess(entries, "name")
    if not tile.cell:
        return Guess(("open",), "nothing")
    return Guess(_by_colour(_middle(tile, grid)), "colour") if _solid(tile, grid) else Guess((), "being clear")


def guess_tiles(tiled: TiledMap, grid: Grid) -> dict[int, Guess]:
    """A nameless tile that lies only where another layer names the ground is taken for a marker, and means nothing."""
    guesses = {gid: _guess(tile, grid) for gid, tile in tiled.tiles.items()}
    sure = [gid for gid, one in guesses.items() if one.by == "name" and set(one.entries) & {*GROUNDS, *COVERS}]
    named = np.any([np.isin(layer.gids & TILE, sure) for layer in tiled.layers], axis=0)
    needed = {gid for layer in tiled.layers for gid in np.unique(layer.gids[~named] & TILE).tolist()}
    marker = Guess((), "lying on named ground")
    return {
        gid: marker if one.by in ("colour", "nothing") and gid not in needed else one for gid, one in guesses.items()
    }
