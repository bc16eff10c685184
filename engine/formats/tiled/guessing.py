"""Guessing what a tile is: from what it is called, or failing that from its colour."""

import colorsys
import difflib
import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.formats.tiled.cells import TILE
from engine.formats.tiled.reading import TiledMap
from engine.formats.tiled.tiles import UsedTile
from engine.grid import plane
from engine.grid.hexes import Floats, Grid
from engine.model.terrain import COVERS, GROUNDS, LINKS, WATER, WORKS

_CALLED = {
    "open": "grass grassland plain meadow clear prairie steppe snow ice tundra dirt savanna land",
    "field": "farm farmland crop wheat", "rough": "rock rocky stone scrub rubble badland cave broken",
    "hills": "hill highland", "marsh": "swamp mud bog fen wetland ford", "sand": "desert dune",
    "beach": "shore coast", "mountain": "peak cliff volcano", "lake": "water pond", "sea": "ocean deep boat ship",
    "void": "empty offmap", "light_woods": "orchard bush oasis grove", "woods": "wood forest tree jungle pine",
    "bocage": "hedge hedgerow", "village": "hamlet", "town": "urban", "city": "capital",
    "building": "house hut tower church depot factory ruin oilfield", "fort": "castle fortress bunker keep trench",
    "mines": "minefield", "road": "street highway bridge", "track": "path trail", "rail": "railway railroad",
    "stream": "creek brook",
}  # fmt: skip
_ENTRIES = {entry: entry for entry in (*GROUNDS, *COVERS[1:], *WORKS, *LINKS)}
_ENTRIES |= {word: entry for entry, words in _CALLED.items() for word in words.split()}
_VAGUE = {
    "water",
    "deep",
    "boat",
    "ship",
    "broken",
    "rock",
    "rocky",
    "stone",
    "cave",
    "empty",
    *_CALLED["open"].split(),
}
"""Words that give way to any other: “sea water” is sea, and “snow mountain” a mountain."""
_PHRASES = {r"light\W(wood|forest)s?": "light_woods", r"deep\W+water|water\W+deep": "sea", r"\bno\W+[a-z]+": ""}
_FAMILIES = (GROUNDS, COVERS, WORKS + LINKS)


@dataclass(frozen=True)
class Guess:
    entries: tuple[str, ...]
    by: Literal["its own word", "name", "colour", "being clear", "lying on named ground", "nothing"]
    rival: str = ""
    """Another entry that its name could as well mean."""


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
    starts = plane.corners(grid)
    ends = np.roll(plane.corners(grid), -1, axis=0)
    shares = np.array([0.25, 0.5, 0.75] if along else [0.5])[:, None, None]
    points = (starts + (ends - starts) * shares) * np.linspace(0.78, 0.98, 9)[:, None, None, None]
    return np.flatnonzero((_ink(tile, grid, points)[..., 3] > 0.5).any(axis=0).all(axis=0)).tolist()


def _middle(tile: UsedTile, grid: Grid) -> Floats:
    spread = np.linspace(-22, 22, 15)
    return _ink(tile, grid, np.stack(np.meshgrid(spread, spread), axis=-1).reshape(-1, 2))


def _solid(tile: UsedTile, grid: Grid) -> bool:
    return not tile.cell or bool(_middle(tile, grid)[:, 3].mean() > 0.7)


def _terms(name: str) -> list[tuple[str, str]]:
    """The words of a name that mean something, each with its entry."""
    spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower().replace("_", " ")
    for phrase, word in _PHRASES.items():
        spaced = re.sub(phrase, word, spaced)
    terms = []
    for word in re.findall(r"light_woods|[a-z]{3,}", spaced):
        singular = word.removesuffix("s")
        misspelt = difflib.get_close_matches(singular, _ENTRIES, 1, 0.88) if len(word) > 5 else []
        if known := next((form for form in (word, singular, *misspelt) if form in _ENTRIES), None):
            terms.append((known, _ENTRIES[known]))
    return terms


def _by_name(name: str, tile: UsedTile, grid: Grid) -> Guess:
    """Its colour chooses between entries that cannot share a hex, or else the last wins: “mountain lake”."""
    terms = _terms(name)
    if "river" in (entry for _, entry in terms) and not _solid(tile, grid):
        is_inked_in_the_middle = _middle(tile, grid)[112, 3] > 0.5
        return Guess(("stream",) if is_inked_in_the_middle else ("minor_river",), "name")
    entries = []
    rival = ""
    for family in _FAMILIES:
        named = [(word, entry) for word, entry in terms if entry in family]
        exact = [entry for word, entry in named if word not in _VAGUE]
        choices = list(dict.fromkeys(exact or [entry for _, entry in named if entry != "open"] or dict(named).values()))
        if len(choices) > 1 and family is not _FAMILIES[-1]:
            coloured = _by_colour(_middle(tile, grid)) if tile.cell and _solid(tile, grid) else ()
            fitting = [entry for entry in choices if entry in coloured or {entry, *coloured} <= set(WATER)]
            rival = rival or ("" if fitting else choices[0])
            choices = (fitting or choices)[-1:]
        entries += choices
    return Guess(tuple(entries), "name", rival)


def _by_names(tile: UsedTile, grid: Grid) -> Guess | None:
    """The most telling name decides. If it gives only a road or works, another may say what ground lies under that."""
    guesses = [guess for name in tile.names if (guess := _by_name(name, tile, grid)).entries]
    if not guesses:
        return None
    first = guesses[0]
    land = {*GROUNDS, *COVERS}
    if land.isdisjoint(first.entries) and _solid(tile, grid):
        beneath = next((guess for guess in guesses if not land.isdisjoint(guess.entries)), Guess((), "name"))
        return Guess(tuple(dict.fromkeys(beneath.entries + first.entries)), "name", beneath.rival)
    return first


def _by_colour(pixels: Floats) -> tuple[str, ...]:
    pixels = pixels[pixels[:, 3] > 0.5, :3]
    turn, saturation, value = colorsys.rgb_to_hsv(*pixels.mean(axis=0).tolist())
    hue = turn * 360
    busy = pixels.mean(axis=1).std() > 0.085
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
    if named := _by_names(tile, grid):
        return named
    if not tile.cell:
        return Guess(("open",), "nothing")
    return Guess(_by_colour(_middle(tile, grid)), "colour") if _solid(tile, grid) else Guess((), "being clear")


def _with_level(guess: Guess, tile: UsedTile) -> Guess:
    return replace(guess, entries=(*guess.entries, f"level:{tile.level}")) if tile.level else guess


def guess_tiles(tiled: TiledMap, grid: Grid) -> dict[int, Guess]:
    """A nameless tile means nothing if it lies only where another layer names the ground, or is only ever an object."""
    guesses = {gid: _guess(tile, grid) for gid, tile in tiled.tiles.items()}
    sure = [gid for gid, guess in guesses.items() if guess.by == "name" and set(guess.entries) & {*GROUNDS, *COVERS}]
    painted = [layer.gids & TILE for layer in tiled.layers if not layer.of_objects]
    named = np.any([np.isin(gids, sure) for gids in painted], axis=0)
    needed = {gid for gids in painted for gid in np.unique(gids[~named]).tolist()}
    for gid, guess in guesses.items():
        if guess.by in ("colour", "nothing") and gid not in needed:
            guess = Guess((), "lying on named ground")
        guesses[gid] = _with_level(guess, tiled.tiles[gid])
    return guesses
