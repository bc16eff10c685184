"""A whole random landscape."""

import random
from typing import Literal

import numpy as np
from pydantic import Field

from engine.generate.landform import Drainage, Patterns, drain, ranked
from engine.generate.landmarks import name_landmarks
from engine.generate.mirror import add_twin_edges, first_half, mirror_board
from engine.generate.names import place_names
from engine.generate.rivers import lay_watercourses
from engine.generate.settlements import RoadBuilder, build_up, choose_sites, neighbouring_pairs
from engine.grid.hexes import Floats, Grid, Hex, Ints, Mask
from engine.grid.regions import regions
from engine.grid.symmetry import twin, twin_cells
from engine.model.board import Board, Survey
from engine.model.fields import Declared, number
from engine.model.records import Label
from engine.model.terrain import BUILT_UP, COVERS, EDGE_LAYERS, GROUNDS, HEX_LAYERS, WATER, works_bit


class Landscape(Declared):
    """What kind of country to make."""

    seed: int = number(1, "Seed", 0, 999_999_999, "The same seed and choices always give the same map.")
    relief: int = number(4, "Relief", 0, 15, "The highest level. 0 is a plain.")
    water: int = number(5, "Water", 0, 10, "How many streams, rivers, lakes and marshes there are.")
    woods: int = number(20, "Woods (%)", 0, 80, "The share of the land under trees.")
    settlement: int = number(5, "Settlement", 0, 10, "How many towns, villages and fields there are.")
    coast: Literal["none", "north", "east", "south", "west", "island"] = Field(
        default="none", description="Where the sea is."
    )
    symmetric: bool = Field(default=False, description="Make the map the same for both sides.")


def random_board(grid: Grid, landscape: Landscape, survey: Survey | None = None) -> Board:
    return _Maker(Board.blank(grid, survey), landscape).make()


class _Maker:
    def __init__(self, board: Board, landscape: Landscape) -> None:
        self.board = board
        self.grid = board.grid
        self.landscape = landscape
        self.patterns = Patterns(board.grid, landscape.seed)
        self.neighbours = board.grid.neighbour_table()
        self.names = place_names(board.survey.climate, landscape.seed)
        self.dice = random.Random(landscape.seed)
        self.rim: Mask = np.asarray((self.neighbours < 0).any(axis=1))

    def make(self) -> Board:
        drainage = self.shape_land()
        if self.landscape.symmetric:
            mirror_board(self.board)
        self.settle(drainage)
        self.plant(drainage)
        self.cut_escarpments()
        if self.landscape.symmetric:
            second = ~first_half(self.grid)
            twins = twin_cells(self.grid)
            for layer in HEX_LAYERS:
                self.board.flat(layer)[second] = self.board.flat(layer)[twins[second]]
            add_twin_edges(self.board)
        name_landmarks(self.board, self.neighbours, self.names)
        return self.board

    def lay(self, layer: str, entry: str, where: Mask) -> None:
        self.board.flat(layer)[where] = (GROUNDS if layer == "ground" else COVERS).index(entry)

    def having(self, layer: str, *entries: str) -> Mask:
        return self.board.where(layer, entries).reshape(-1)

    def around(self, where: Mask, steps: int = 1) -> Mask:
        """The cells within some steps of any in a mask."""
        for _ in range(steps):
            where = where | np.append(where, False)[self.neighbours].any(axis=1)
        return where

    def inland(self) -> Floats:
        """From 0 at the coast's edge of the map to 1 at the farthest from it."""
        x, y = self.patterns.x / self.patterns.x.max(), self.patterns.y / self.patterns.y.max()
        island = 1 - 2 * np.hypot(x - 0.5, y - 0.5)
        slopes: dict[str, Floats] = {"north": y, "south": 1 - y, "west": x, "east": 1 - x, "island": island}
        return slopes[self.landscape.coast]

    def shape_land(self) -> Drainage:
        landscape = self.landscape
        field = self.patterns.field
        span = float(np.clip(max(self.grid.shape) / 2.4, 9, 24))
        heights = field(span, 1, octaves=4) + 0.7 * field(span * 3, 2, octaves=1)
        if landscape.coast == "none":
            sea: Mask = np.zeros(self.grid.size, bool)
            x, y = self.patterns.x / self.patterns.x.max(), self.patterns.y / self.patterns.y.max()
            heights += 0.9 * self.dice.choice([x, y, -x, -y])
            outlets = self.rim & (heights <= np.quantile(heights[self.rim], 0.3))
        else:
            shore = ranked(self.inland() + 0.09 * heights + 0.16 * field(span * 0.9, 12))
            share = 0.42 if landscape.coast == "island" else 0.2
            outlets = sea = shore < share
            heights = heights * np.clip((shore - share) * 5, 0, 1) + np.minimum(shore - share, 0.3) * 5
        if landscape.symmetric:
            twins = twin_cells(self.grid)
            heights = (heights + heights[twins]) / 2
        drainage = drain(self.neighbours, heights, outlets, 1e-5 * (1.6 + field(3, 3, octaves=1)) ** 4)
        depth = drainage.surface - heights
        lakes = (ranked(depth) > 1 - 0.005 * landscape.water) & (depth > 0.02) & ~self.around(sea)
        numbered = regions(self.grid, lakes.reshape(self.grid.shape)).reshape(-1)
        lakes &= np.bincount(numbered)[numbered] >= 3
        self.lay("ground", "sea", sea)
        self.lay("ground", "lake", lakes)
        self.lay("ground", "beach", self.around(sea) & ~sea & (field(6, 4) > -0.1))
        altitude = np.zeros(self.grid.size)
        altitude[~sea] = ranked(drainage.surface[~sea])
        levels = np.minimum((altitude**1.7 * (landscape.relief + 1)).astype(np.uint8), landscape.relief)
        self.board.flat("level")[:] = self.terraced(levels, sea | lakes)
        if landscape.water:
            sources = int(np.clip(self.grid.size / 8, 12, 330) / landscape.water) + 6
            lay_watercourses(self.board, drainage, self.neighbours, sea | lakes, sources)
        return drainage

    def terraced(self, levels: Ints, water: Mask) -> Ints:
        """Cut the land down until no step is more than one level and each sheet of water is flat."""
        while True:
            around = np.append(levels, 99)[self.neighbours]
            flat = np.where(np.append(water, False)[self.neighbours] & water[:, None], around, 99).min(axis=1)
            lowered = np.minimum(np.minimum(levels, around.min(axis=1) + 1), flat)
            if (lowered == levels).all():
                return levels
            levels = lowered

    def settle(self, drainage: Drainage) -> None:
        board = self.board
        grid = self.grid
        landscape = self.landscape
        land = ~self.having("ground", *WATER)
        waterside = (board.flat("stream") | board.flat("minor_river") | board.flat("major_river")) > 0
        appeal = 2 + self.patterns.field(2, 5, octaves=1) + waterside - 0.8 * ranked(drainage.surface)
        appeal *= land & ~self.around(self.rim, min(2, min(grid.shape) // 6))
        count = round(np.count_nonzero(land) * landscape.settlement / 600)
        if landscape.symmetric:
            appeal *= ~self.around(~first_half(grid), 2)
            count //= 2
        sites = choose_sites(grid, appeal, 10 - landscape.settlement * 2 // 3, max(count, landscape.settlement > 0))
        towns = sites[:: 4 if len(sites) > 3 else 2]
        if landscape.symmetric:
            sites, towns = (places + [twin(grid, at) for at in places] for places in (sites, towns))
        self.lay_roads(sites, towns, land)
        is_town = set(towns)
        for index, site in enumerate(sites, start=1):
            size = self.dice.randint(6, 12) if site in is_town else self.dice.randint(1, 4)
            style: Literal["town", "village"] = "town" if site in is_town else "village"
            build_up(board, site, style, size, self.dice)
            board.labels[f"l{index}"] = Label(id=f"l{index}", name=next(self.names), at=site, style=style)

    def gates(self, land: Mask, across: bool) -> list[tuple[Hex, Hex]]:
        """Where a through route meets two opposite edges, each with a hex beyond. An edge all at sea has none."""
        grid = self.grid
        share = self.dice.uniform(0.3, 0.7)
        gates = []
        for last in False, True:
            if across:
                edge = [Hex(last * (grid.columns - 1), row) for row in range(grid.rows)]
            else:
                edge = [Hex(col, last * (grid.rows - 1)) for col in range(grid.columns)]
            wanted = (1 - share if last else share) * len(edge)
            dry = [(abs(place - wanted), at) for place, at in enumerate(edge) if land[grid.cell(at)]]
            if dry:
                at = min(dry)[1]
                out = 4 if last else -4
                gates.append((at, Hex(at.col + out * across, at.row + out * (not across))))
        return gates

    def lay_roads(self, sites: list[Hex], towns: list[Hex], land: Mask) -> None:
        """Roads join the towns and cross the map, tracks reach the villages, and a railway serves the towns."""
        grid = self.grid
        neighbours = self.neighbours
        road = RoadBuilder(self.board, "road", neighbours)
        gates = self.gates(land, across=True) + self.gates(land, across=False)
        hubs = towns or [Hex(grid.columns // 2, grid.rows // 2)]
        for start, end in neighbouring_pairs(grid, hubs):
            road.join(start, end)
        for gate, beyond in gates:
            road.join(gate, min(hubs, key=lambda hub: grid.distance(gate, hub)))
            road.lead_off_map(gate, beyond)
        track = RoadBuilder(self.board, "track", neighbours)
        for start, end in neighbouring_pairs(grid, sites):
            track.join(start, end)
        ends = self.gates(land, across=grid.columns >= grid.rows)
        if len(towns) >= 3 and len(ends) == 2 and not self.landscape.symmetric:
            rail = RoadBuilder(self.board, "rail", neighbours)
            station = min(towns, key=lambda town: sum(grid.distance(gate, town) ** 2 for gate, _ in ends))
            for gate, beyond in ends:
                rail.join(gate, station)
                rail.lead_off_map(gate, beyond)

    def cut_escarpments(self) -> None:
        """In hilly country, a few stretches of the upper slopes are cliffs. They keep clear of roads and water."""
        board = self.board
        levels = self.board.flat("level")
        brink = (np.append(levels, 99)[self.neighbours].min(axis=1) < levels) & (levels >= 3)
        laid = np.bitwise_or.reduce([board.flat(layer) for layer in EDGE_LAYERS]) > 0
        cliff = brink & (levels % 2 == 1) & (self.patterns.field(9, 13, octaves=1) > 0.4) & ~laid & ~self.rim
        cliff &= ~self.having("cover", *BUILT_UP) & ~self.having("ground", *WATER, "marsh")
        numbered = regions(self.grid, cliff.reshape(self.grid.shape)).reshape(-1)
        board.flat("works")[cliff & (np.bincount(numbered)[numbered] >= 4)] = works_bit("escarpment")

    def plant(self, drainage: Drainage) -> None:
        """Marsh in the wet lowlands, woods on the heights (or, in a desert, by water), and fields round villages."""
        board = self.board
        landscape = self.landscape
        field = self.patterns.field
        built = self.having("cover", *BUILT_UP)
        altitude = ranked(drainage.surface)
        free = self.having("ground", "open") & ~built
        travelled = (board.flat("road") | board.flat("rail")) > 0
        wet = self.around(self.having("ground", "lake")) + 0.6 * self.around(board.flat("stream") > 0)
        marsh = free & ~travelled & (ranked(field(5, 6) + 0.6 * wet - 1.6 * altitude) > 1 - 0.005 * landscape.water)
        self.lay("ground", "marsh", marsh)
        free &= ~marsh
        rugged = ranked(field(5, 7) + 2.2 * altitude)
        self.lay("ground", "rough", free & (rugged > 1 - 0.007 * landscape.relief))
        peaks = free & ~travelled & (rugged > 1 - 0.008 * (landscape.relief - 6))
        self.lay("ground", "mountain", peaks)
        free &= ~peaks
        if board.survey.climate == "arid":
            self.lay("ground", "sand", self.having("ground", "open") & free & (ranked(field(9, 8) - altitude) > 0.85))
        near = sum(self.around(built, steps).astype(float) for steps in (1, 2, 3))
        leafy = np.zeros(self.grid.size)
        moisture = 1.4 * wet - altitude if board.survey.climate == "arid" else 0.5 * altitude - 0.22 * near
        leafy[free] = ranked((field(7, 9) + moisture)[free])
        share = min(landscape.woods / 100 * np.count_nonzero(~self.having("ground", "sea")) / max(free.sum(), 1), 0.99)
        woods = leafy > 1 - share
        self.lay("cover", "woods", woods)
        self.lay("cover", "light_woods", woods & (leafy < 1 - share * 0.6) & (field(6, 10) > 0.25))
        tilled = ranked(field(3, 11) + 0.55 * near) > 1 - 0.03 * landscape.settlement
        self.lay("ground", "field", self.having("ground", "open") & free & ~woods & tilled)
