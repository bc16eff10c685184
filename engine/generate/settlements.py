"""The towns and villages of a random map."""

import random
from typing import Literal

import numpy as np

from engine.generate.draft import MapDraft, Pattern, ranked
from engine.generate.drainage import Drainage
from engine.generate.mirror import first_half
from engine.generate.road_network import lay_road_network
from engine.grid.hexes import Floats, Grid, Hex, Mask
from engine.grid.shapes import disc
from engine.grid.symmetry import twin
from engine.model.board import Board
from engine.model.records import Label
from engine.model.terrain import COVERS, GROUNDS, WATER

_HEXES_PER_SITE = 600
"""Of land, at a density of 1."""
_RADIUS = 2
"""How far houses may spread from their site."""
_TOWN_HEXES = 6, 12
_VILLAGE_HEXES = 1, 4
"""Both are the fewest and the most."""


def choose_sites(grid: Grid, appeal: Floats, spacing: int, count: int) -> list[Hex]:
    """The most appealing hexes that keep their distance from each other, best first. Each has an appeal above 0."""
    offsets = range(-spacing, spacing + 1)
    dq, dr = np.array([(q, r) for q in offsets for r in offsets if abs(q + r) <= spacing]).T
    crowded: Mask = np.zeros(grid.size, bool)
    best_first = np.argsort(-appeal, kind="stable")[: np.count_nonzero(appeal > 0)]
    sites: list[Hex] = []
    for cell in best_first.tolist():
        if len(sites) >= count:
            break
        if crowded[cell]:
            continue
        site = grid.hex(cell)
        sites.append(site)
        q, r = grid.axial(*site)
        near = grid.join(*grid.offset(dq + q, dr + r))
        crowded[near[near >= 0]] = True
    return sites


def settle(draft: MapDraft, drainage: Drainage, density: int) -> None:
    """Found and name towns and villages, and lay the roads between them."""
    land = ~draft.having("ground", *WATER)
    sites = _settlement_sites(draft, drainage, land, density)
    one_town_in = 4 if len(sites) > 3 else 2
    towns = sites[::one_town_in]
    if draft.symmetric:
        sites += [twin(draft.grid, site) for site in sites]
        towns += [twin(draft.grid, town) for town in towns]
    # The roads come first, so that houses can line them.
    lay_road_network(draft, sites, towns, land)
    town_sites = set(towns)
    for number, site in enumerate(sites, start=1):
        style: Literal["town", "village"] = "town" if site in town_sites else "village"
        fewest, most = _TOWN_HEXES if style == "town" else _VILLAGE_HEXES
        _build_houses(draft.board, site, style, draft.dice.randint(fewest, most), draft.dice)
        id = f"l{number}"
        draft.board.labels[id] = Label(id=id, name=next(draft.names), at=site, style=style)


def _settlement_sites(draft: MapDraft, drainage: Drainage, land: Mask, density: int) -> list[Hex]:
    """Low ground by water, away from the map's edge. On a symmetric map they are all in the first half."""
    board = draft.board
    grid = draft.grid
    appeal = 2 + draft.noise(Pattern.SITES, 2, octaves=1)
    by_water = (board.flat("stream") | board.flat("minor_river") | board.flat("major_river")) > 0
    appeal[by_water] += 1
    appeal -= 0.8 * ranked(drainage.surface)
    # A very small map cannot spare a whole margin.
    margin = min(_RADIUS, min(grid.shape) // 6)
    appeal[~land | draft.around(draft.rim, margin)] = 0
    count = round(np.count_nonzero(land) * density / _HEXES_PER_SITE)
    if draft.symmetric:
        appeal[draft.around(~first_half(grid), _RADIUS)] = 0
        count //= 2
    if density > 0:
        count = max(count, 1)
    spacing = 10 - density * 2 // 3
    return choose_sites(grid, appeal, spacing, count)


def _build_houses(board: Board, site: Hex, cover: str, hexes: int, dice: random.Random) -> None:
    """Spread houses over some hexes around a site: by preference near it, on its level and along its roads."""

    def unfitness(at: Hex) -> float:
        climb = abs(board.level(at) - board.level(site))
        score = board.grid.distance(site, at) * 2 + climb + dice.random()
        if board.layers["road"][at.row, at.col] or board.layers["track"][at.row, at.col]:
            score -= 1
        if at == site:
            score -= 9  # Enough to put it first.
        return score

    unfit_grounds = (*WATER, "marsh", "mountain")
    plots = [at for at in disc(board.grid, site, _RADIUS) if board.entry("ground", at) not in unfit_grounds]
    for at in sorted(plots, key=unfitness)[:hexes]:
        board.layers["cover"][at.row, at.col] = COVERS.index(cover)
        board.layers["ground"][at.row, at.col] = GROUNDS.index("open")
