"""Guessing what a tile is: from what it is called, or failing that from its colour."""

import difflib
import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from engine.formats.tiled.cells import TILE
from engine.formats.tiled.looks import covers_its_centre, entries_by_colour, is_solid
from engine.formats.tiled.reading import TiledMap
from engine.formats.tiled.tiles import UsedTile
from engine.grid.hexes import Grid
from engine.model.terrain import COVERS, GROUNDS, LINKS, WATER, WORKS

_OTHER_WORDS = {
    "open": "grass grassland plain meadow clear prairie steppe snow ice tundra dirt savanna land",
    "field": "farm farmland crop wheat",
    "rough": "rock rocky stone scrub rubble badland cave broken",
    "hills": "hill highland",
    "marsh": "swamp mud bog fen wetland ford",
    "sand": "desert dune",
    "beach": "shore coast",
    "mountain": "peak cliff volcano",
    "lake": "water pond",
    "sea": "ocean deep boat ship",
    "void": "empty offmap",
    "light_woods": "orchard bush oasis grove",
    "woods": "wood forest tree jungle pine",
    "bocage": "hedge hedgerow",
    "village": "hamlet",
    "town": "urban",
    "city": "capital",
    "building": "house hut tower church depot factory ruin oilfield",
    "fort": "castle fortress bunker keep trench",
    "mines": "minefield",
    "road": "street highway bridge",
    "track": "path trail",
    "rail": "railway railroad",
    "stream": "creek brook",
}
"""What else a tile of each entry may be called."""
_ENTRIES_BY_WORD = {entry: entry for entry in (*GROUNDS, *COVERS[1:], *WORKS, *LINKS)}
_ENTRIES_BY_WORD |= {word: entry for entry, words in _OTHER_WORDS.items() for word in words.split()}
_VAGUE = {"water", "deep", "boat", "ship", "broken", "rock", "rocky", "stone", "cave", "empty"}
"""Words that give way to any other: “sea water” is sea, and “snow mountain” a mountain."""
_VAGUE |= set(_OTHER_WORDS["open"].split())
_PHRASES = {
    r"light\W(wood|forest)s?": "light_woods",
    r"deep\W+water|water\W+deep": "sea",
    r"\bno\W+[a-z]+": "",
}
"""What is put in place of some phrases before a name is divided into words."""
_SHORTEST_MISSPELT = 6
_LEAST_LIKENESS = 0.88
"""A word of so many letters that is so like a known one is taken for it, as “moutain” is."""
_GROUNDS_AND_COVERS = {*GROUNDS, *COVERS}


@dataclass(frozen=True)
class Guess:
    """The terrain that a tile is taken for, and on what evidence."""

    entries: tuple[str, ...]
    by: Literal["its own word", "name", "colour", "being clear", "lying on named ground", "nothing"]
    rival: str = ""
    """Another entry that its name could as well mean."""

    @property
    def has_ground_or_cover(self) -> bool:
        return not _GROUNDS_AND_COVERS.isdisjoint(self.entries)


class _Term(NamedTuple):
    """A word of a name that means something."""

    word: str
    entry: str


def _known_form(word: str) -> str | None:
    """A word as the tables have it, though it is plural or misspelt. None if they lack it."""
    singular = word.removesuffix("s")
    for form in word, singular:
        if form in _ENTRIES_BY_WORD:
            return form
    if len(word) < _SHORTEST_MISSPELT:
        return None
    close = difflib.get_close_matches(singular, _ENTRIES_BY_WORD, n=1, cutoff=_LEAST_LIKENESS)
    return close[0] if close else None


def _terms(name: str) -> list[_Term]:
    spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower().replace("_", " ")
    for phrase, word in _PHRASES.items():
        spaced = re.sub(phrase, word, spaced)
    terms = []
    for word in re.findall(r"light_woods|[a-z]{3,}", spaced):
        if known := _known_form(word):
            terms.append(_Term(known, _ENTRIES_BY_WORD[known]))
    return terms


def _entries_named(terms: list[_Term], family: tuple[str, ...]) -> list[str]:
    """The entries of a family that some terms name. Vague words count only if no other does, and open ground last."""
    terms = [term for term in terms if term.entry in family]
    exact = [term for term in terms if term.word not in _VAGUE]
    not_open = [term for term in terms if term.entry != "open"]
    return list(dict.fromkeys(term.entry for term in exact or not_open or terms))


def _fitting_its_colour(entries: list[str], tile: UsedTile, grid: Grid) -> list[str]:
    """Those of some entries that a tile's colour bears out. Any blue will do for any water."""
    has_colour = tile.cell and is_solid(tile, grid)
    by_colour = entries_by_colour(tile, grid) if has_colour else ()
    return [entry for entry in entries if entry in by_colour or {entry, *by_colour} <= set(WATER)]


def _by_name(name: str, tile: UsedTile, grid: Grid) -> Guess:
    """What one of a tile's names says that it is.

    A hex has one ground and one cover. Between two, the tile's colour chooses, or else the last wins: “mountain lake”.
    """
    terms = _terms(name)
    if any(term.entry == "river" for term in terms) and not is_solid(tile, grid):
        entry = "stream" if covers_its_centre(tile, grid) else "minor_river"
        return Guess((entry,), "name")
    entries = []
    rival = ""
    for family in GROUNDS, COVERS:
        named = _entries_named(terms, family)
        if len(named) > 1:
            if fitting := _fitting_its_colour(named, tile, grid):
                named = fitting
            elif not rival:
                rival = named[0]
        if named:
            entries.append(named[-1])
    entries += _entries_named(terms, WORKS + LINKS)
    return Guess(tuple(entries), "name", rival)


def _by_names(tile: UsedTile, grid: Grid) -> Guess | None:
    """What the most telling of a tile's names says that it is, or None if none says anything."""
    guesses = [_by_name(name, tile, grid) for name in tile.names]
    guesses = [guess for guess in guesses if guess.entries]
    if not guesses:
        return None
    first = guesses[0]
    if first.has_ground_or_cover or not is_solid(tile, grid):
        return first
    # It gives only a road or works, so another name may say what ground lies under that.
    beneath = next((guess for guess in guesses if guess.has_ground_or_cover), Guess((), "name"))
    entries = dict.fromkeys(beneath.entries + first.entries)
    return Guess(tuple(entries), "name", beneath.rival)


def _guess(tile: UsedTile, grid: Grid) -> Guess:
    if tile.stated is not None:
        return Guess((tile.stated,), "its own word")
    if tile.picture and not tile.picture.getbbox():
        return Guess((), "being clear")
    if named := _by_names(tile, grid):
        return named
    if not tile.cell:
        return Guess(("open",), "nothing")
    if is_solid(tile, grid):
        return Guess(entries_by_colour(tile, grid), "colour")
    return Guess((), "being clear")


def _with_level(guess: Guess, tile: UsedTile) -> Guess:
    return replace(guess, entries=(*guess.entries, f"level:{tile.level}")) if tile.level else guess


def _tiles_on_unnamed_ground(tiled: TiledMap, guesses: dict[int, Guess]) -> set[int]:
    """The tiles that are painted in some hex where no layer has a tile that names its ground or cover."""
    naming = [gid for gid, guess in guesses.items() if guess.by == "name" and guess.has_ground_or_cover]
    layers = [layer.gids & TILE for layer in tiled.layers if not layer.of_objects]
    is_named = np.any([np.isin(gids, naming) for gids in layers], axis=0)
    return {gid for gids in layers for gid in np.unique(gids[~is_named]).tolist()}


def guess_tiles(tiled: TiledMap, grid: Grid) -> dict[int, Guess]:
    """A guess for each tile that a map uses, by its GID.

    A nameless tile means nothing if it lies only where another layer names the ground, or is only ever an object.
    """
    guesses = {gid: _guess(tile, grid) for gid, tile in tiled.tiles.items()}
    needed = _tiles_on_unnamed_ground(tiled, guesses)
    for gid, guess in guesses.items():
        if guess.by in ("colour", "nothing") and gid not in needed:
            guess = Guess((), "lying on named ground")
        guesses[gid] = _with_level(guess, tiled.tiles[gid])
    return guesses
