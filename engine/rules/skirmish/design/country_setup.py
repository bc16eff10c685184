"""Drawing borders, and siting headquarters, depots and yards, on any map."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field as Declare

from engine.edit.edits import Edit, PaintIds, put, remove, together
from engine.generate.deployment import Field
from engine.grid.hexes import Floats, Mask
from engine.grid.noise import noise, scatter
from engine.grid.paths import cheapest_route
from engine.grid.regions import steps_from
from engine.grid.symmetry import twin_cells
from engine.model.fields import Data, Declared
from engine.model.limits import BadInput
from engine.model.records import Marker, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.rules.skirmish.design.staff import SkirmishStaff
from engine.rules.skirmish.schema.record_fields import DEPOT, HEADQUARTERS, LAND, SCHEMA, YARD
from engine.rules.skirmish.state.ground import MOVE
from engine.rules.skirmish.state.territories import Territories

_TRIES = 40
_GATES = 2
_BEHIND = 3
"""How much further back than it need be a headquarters is best."""


class Founding(Declared):
    afresh: bool = Declare(
        default=False,
        title="Replace the borders and markers that are there",
        description="Otherwise only what is missing is added.",
    )


def _alliances(territories: Territories) -> list[list[str]]:
    return [[id for id, own in territories.alliances.items() if own == side] for side in territories.scenario.sides]


def _borders(territories: Territories, field: Field, seed: int, mirror: bool) -> Iterator[PaintIds]:
    """The alliances face each other across the middle of the usable ground, with their members side by side."""
    grid = territories.grid
    twins = twin_cells(territories.grid)
    depth = field.depth + 1.2 * noise(field.breadth, np.zeros(grid.size), 5, seed)
    depth = depth - depth[twins] if mirror else depth
    breadth = field.breadth + 1.2 * noise(field.depth, np.zeros(grid.size), 5, seed + 1)
    land = ~territories.scenario.board.where("ground", ["void"]).reshape(-1)
    shares: list[Mask] = []
    for half, members in zip((depth < 0, depth > 0), _alliances(territories), strict=True):
        if not (half & field.ground).any():
            raise BadInput("The map has too little ground for two alliances.")
        if mirror and len(shares) == len(members) and shares:
            shares = [share[twins] for share in shares]
        else:
            cuts = np.quantile(breadth[half & field.ground], np.arange(1, len(members)) / max(len(members), 1))
            shares = [half & (np.digitize(breadth, cuts) == place) for place in range(len(members))]
        for country, share in zip(members, shares, strict=True):
            yield PaintIds(LAND, np.flatnonzero(share & land), country)


class _Surveyor:
    """Chooses cells for markers, so that every headquarters stays within reach of the middle of the map."""

    def __init__(self, staff: SkirmishStaff, field: Field, seed: int, mirror: bool) -> None:
        self._territories = staff.territories
        self._field = field
        self._rules = staff.settings.borders
        grid = staff.territories.grid
        scenario = staff.scenario
        self._roads = staff.ground.roads
        self._twins = twin_cells(grid) if mirror else None
        self._middle = grid.cell(field.nearest(0, 0, field.ground))
        self._luck = scatter(*grid.split(np.arange(grid.size)), seed)
        self._depths = staff.territories.depths(self._rules.hq_depth + 4 * _BEHIND)
        self._free = (
            field.ground
            & ~staff.territories.dmz
            & ~scenario.board.where("ground", ["river", "lake", "sea"]).reshape(-1)
        )
        self._free[[*staff.territories.post_at, *grid.cells(scenario.stacks())]] = False
        self._keeps = [post.cell for post in staff.territories.of_kind(HEADQUARTERS)]
        self._built = set(staff.territories.post_at)

    def _best(self, appeal: Floats, within: Mask) -> list[int]:
        cells = np.flatnonzero(within & self._free)
        return cells[np.argsort(-(appeal + self._luck)[cells], kind="stable")[:_TRIES]].tolist()  # type: ignore[no-any-return]

    def _is_open(self, keep: int, barred: set[int]) -> bool:
        grid = self._territories.grid
        middle = self._territories.grid.hex(self._middle)
        return keep == self._middle or bool(
            cheapest_route(
                self._roads.network.steps,
                keep,
                self._middle,
                lambda cell: MOVE * grid.distance(grid.hex(cell), middle),
                barred,
            )
        )

    def _claim(self, candidates: list[int], keep: bool = False) -> int | None:
        for cell in candidates:
            pair = {cell} if self._twins is None else {cell, int(self._twins[cell])}
            keeps = [*self._keeps, *[cell] * keep]
            if all(
                self._is_open(one, self._built | pair)
                for one in keeps
                if one == cell or self._is_open(one, self._built)
            ):
                self._keeps = keeps
                self._built = self._built | pair
                self._free[list(pair)] = False
                return cell
        return None

    def headquarters(self, country: str) -> int | None:
        """Well back, near the middle of the country's breadth, and with few ways in."""
        field = self._field
        land = self._territories.land(country)
        least = self._rules.hq_depth
        if not (usable := land & self._free).any():
            return None
        ways_in = (self._roads.network.costs > 0).sum(axis=1)
        aside = np.abs(field.breadth - np.clip(np.median(field.breadth[usable]), -field.front, field.front))
        appeal = -2.0 * np.abs(ways_in - _GATES - self._rules.depots) - 0.6 * aside
        appeal -= 0.7 * np.abs(self._depths - least - _BEHIND) + 5 * np.maximum(least - self._depths, 0)
        return self._claim(self._best(appeal - 50 * (self._depths < least), land), keep=True)

    def depot(self, country: str, keep: int) -> int | None:
        """Beside the headquarters, where it closes a way in, so long as two are left; or else near by."""
        grid = self._territories.grid
        gaps = grid.distances(grid.hex(keep), np.arange(grid.size))
        gates = [cell for cell, _ in self._roads.steps(keep) if cell not in self._built]
        appeal = -3.0 * gaps - 0.5 * self._depths
        appeal[gaps == 1] -= 100
        appeal[gates] += 110 * (len(gates) > _GATES)
        return self._claim(self._best(appeal, self._territories.land(country)))

    def yard(self, side: str, members: list[str]) -> int | None:
        """On the border between allies, as far back as their headquarters."""
        territories = self._territories
        grid = self._territories.grid
        apart = np.max([steps_from(grid, territories.land(id), 2 * _BEHIND) for id in members], axis=0)
        crowded = steps_from(grid, np.isin(np.arange(grid.size), self._keeps), 1) <= 1
        appeal = -5.0 * apart - np.abs(self._depths - self._rules.hq_depth) - 100 * crowded
        return self._claim(self._best(appeal, territories.territory(side)))


def _markers(staff: SkirmishStaff, field: Field, seed: int, mirror: bool) -> list[Marker]:
    territories = staff.territories
    scenario = staff.scenario
    surveyor = _Surveyor(staff, field, seed, mirror)
    sited: list[tuple[str, str, int]] = []
    """Each one's kind, owner and cell."""
    sides = list(scenario.sides)
    alliances = _alliances(territories)
    for side, members in list(zip(sides, alliances, strict=True))[: 1 if mirror else None]:
        for country in members:
            keep = next((post.cell for post in territories.of_kind(HEADQUARTERS, country)), None)
            if keep is None and (keep := surveyor.headquarters(country)) is not None:
                sited.append((HEADQUARTERS, country, keep))
            if keep is None and country in territories.at_war:
                raise BadInput(f"{scenario.countries[country].title} has no usable ground for a headquarters.")
            for _ in range(staff.settings.borders.depots - len(territories.of_kind(DEPOT, country))):
                if keep is not None and (cell := surveyor.depot(country, keep)) is not None:
                    sited.append((DEPOT, country, cell))
        if members and not territories.of_kind(YARD, side) and (cell := surveyor.yard(side, members)) is not None:
            sited.append((YARD, side, cell))
    if mirror:
        pairs = dict(zip((sides[0], *alliances[0]), (sides[1], *alliances[1]), strict=True))
        twins = twin_cells(territories.grid)
        sited += [(kind, pairs[owner], int(twins[cell])) for kind, owner, cell in sited]
    markers = list[Marker]()
    ids = fresh_ids(scenario.markers, "m")
    owners = scenario.countries | scenario.sides
    for place, (kind, owner, cell) in enumerate(sited):
        number = len(territories.of_kind(kind, owner)) + sum(one[:2] == (kind, owner) for one in sited[: place + 1])
        name = {HEADQUARTERS: "HQ", DEPOT: f"Depot {number}", YARD: "Yard"}[kind]
        data = defaults(SCHEMA.markers[kind])
        at = territories.grid.hex(cell)
        markers.append(Marker(id=next(ids), name=f"{owners[owner].title} {name}", kind=kind, at=at, data=data))
    return markers


def found(scenario: Scenario, answers: Data, seed: int, mirror: bool = False) -> Edit:
    """With `mirror`, on a map that has none of it yet, the second alliance is the twin of the first."""
    if len(scenario.sides) != 2:
        raise BadInput("The scenario needs exactly two sides.")
    draft = scenario.copy()
    edits = list[Edit]()

    def make(edit: Edit) -> None:
        edits.append(edit)
        edit.apply(draft)

    if Founding(**answers).afresh:
        make(together([remove("markers", list(draft.markers)), PaintIds(LAND, np.arange(draft.board.grid.size), "")]))
    staff = SkirmishStaff(draft)
    first, second = _alliances(staff.territories)
    mirror &= len(first) == len(second) and not draft.markers
    field = Field(draft, staff.main_ground(), mirror)
    bare = np.flatnonzero(draft.painted_layer(LAND).codes.reshape(-1) == 0)
    if landless := [id for id in (*first, *second) if not staff.territories.land(id).any()]:
        for edit in list(_borders(staff.territories, field, seed, mirror)):
            if edit.id in landless:
                make(PaintIds(LAND, np.intersect1d(edit.cells, bare), edit.id))
    make(put("markers", *_markers(SkirmishStaff(draft), field, seed, mirror)))
    return together(edits)
