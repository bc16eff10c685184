"""Towns and villages, and the roads between them."""

import random
from itertools import pairwise

import numpy as np

from engine.generate.roads import Surveyor
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex, Ints, Mask
from engine.grid.shapes import disc
from engine.model.board import Board
from engine.model.terrain import COVERS, RIVERS, WATER


def choose_sites(grid: Grid, appeal: Floats, spacing: int, count: int) -> list[Hex]:
    """The most appealing hexes that keep their distance from each other, best first."""
    crowded: Mask = np.zeros(grid.size, bool)
    around = np.array([(q, r) for q in range(-spacing, spacing + 1) for r in range(-spacing, spacing + 1)])
    around = around[np.abs(around.sum(axis=1)) <= spacing]
    sites: list[Hex] = []
    for cell in np.argsort(-appeal, kind="stable")[: np.count_nonzero(appeal > 0)].tolist():
        if len(sites) >= count:
            break
        if not crowded[cell]:
            sites.append(grid.hex(cell))
            q, r = grid.axial(*sites[-1])
            near = grid.join(*grid.offset(around[:, 0] + q, around[:, 1] + r))
            crowded[near[near >= 0]] = True
    return sites


def build_up(board: Board, site: Hex, cover: str, hexes: int, dice: random.Random) -> None:
    """Spread houses from a site, along its roads by preference."""

    def distaste(at: Hex) -> float:
        on_road = bool(board.layers["road"][at.row, at.col] or board.layers["track"][at.row, at.col])
        climb = abs(board.level(at) - board.level(site))
        return board.grid.distance(site, at) * 2 + climb + dice.random() - on_road - 9 * (at == site)

    dry = [at for at in disc(board.grid, site, 2) if board.entry("ground", at) not in (*WATER, "marsh", "mountain")]
    for at in sorted(dry, key=distaste)[:hexes]:
        board.layers["cover"][at.row, at.col] = COVERS.index(cover)
        board.layers["ground"][at.row, at.col] = 0


def neighbouring_pairs(grid: Grid, sites: list[Hex]) -> list[tuple[Hex, Hex]]:
    """Pairs of sites with no third that is nearer to both, shortest first. They join every site to every other."""
    from scipy.spatial import KDTree

    if len(sites) < 2:
        return []
    points = np.array([plane.centre(grid, site) for site in sites])
    gaps, nearest = KDTree(points).query(points, k=min(len(sites), 14))
    pairs = {}
    for one in range(len(sites)):
        for place in range(1, nearest.shape[1]):
            other = int(nearest[one, place])
            gap = float(gaps[one, place])
            closer = points[nearest[one, 1:place]]
            if not (np.hypot(*(closer - points[other]).T) < gap - 1e-6).any():
                pairs[min(one, other), max(one, other)] = gap
    return [(sites[one], sites[other]) for one, other in sorted(pairs, key=lambda pair: (pairs[pair], pair))]


class RoadBuilder:
    """Lays one kind of link straight onto a board."""

    def __init__(self, board: Board, link: str, neighbours: Ints) -> None:
        self._board = board
        self._link = link
        self._surveyor = Surveyor(board, ("road", "track") if link == "track" else (link,), neighbours)

    def join(self, start: Hex, end: Hex) -> None:
        grid = self._board.grid
        route = self._surveyor.route(start, end)
        wet = any(self._board.entry("ground", at) in WATER for at in route)
        steps = [(grid.cell(here), grid.bearing(here, there)) for here, there in pairwise(route)]
        self._lay(steps, "road" if wet and self._link == "track" else self._link)

    def lead_off_map(self, at: Hex, towards: Hex) -> None:
        """Carry the link over the edge from a hex on it, as nearly as possible towards a hex outside."""
        grid = self._board.grid
        outward = [direction for direction in range(6) if grid.neighbour(at, direction) not in grid]
        direction = max(outward, key=lambda direction: grid.alignment(direction, *grid.between(at, towards)))
        self._lay([(grid.cell(at), direction)], self._link)

    def _lay(self, steps: list[tuple[int, int]], link: str) -> None:
        board = self._board
        cells, directions = np.array(steps, dtype=np.int64).reshape(-1, 2).T
        new = ~board.has_edges("road", cells, directions) if link == "track" else np.ones(len(cells), bool)
        board.set_edges(link, cells[new], directions[new], True)
        wet = np.any([board.has_edges(river, cells, directions) for river in RIVERS], axis=0)
        board.set_edges("bridge", cells[wet], directions[wet], True)
