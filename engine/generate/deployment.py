"""Placing units for the designer: around a hex, along a line, or for a whole random battle."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.edit.paint import paint_works
from engine.generate.settlements import choose_sites
from engine.grid import plane
from engine.grid.hexes import Floats, Hex, Ints, Mask
from engine.grid.shapes import ring
from engine.grid.symmetry import faces_east, twin, twin_cells, twin_direction
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.records import Formation, Objective, Orders, Unit, Zone, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import BUILT_UP
from engine.model.words import titled
from engine.templates.catalogue import Edge

_WIDEST_GAP = 11
"""How far from the middle of the field each side's line is drawn, in hexes, on a map with room to spare."""
_SIGNS = -1, 1
"""The sign of depth in the first side's half of the field, and in the second's."""
_DEFENDED_DEPTH = 0.7
"""How far back towards a defender's line his objectives lie."""
_SUPPORT_DEPTH = 4
"""How many hexes behind its side's line a formation stands, if it does not attack."""


class DeploymentRules(Protocol):
    """What deploying needs to know of the rules. A ruleset's staff has it all."""

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None: ...

    def main_ground(self) -> Mask: ...

    def natural_stance(self, units: Sequence[Unit]) -> str: ...

    def digs_in(self, unit: Unit) -> bool: ...


def place_around(
    scenario: Scenario,
    rules: DeploymentRules,
    units: Iterable[Unit],
    anchor: Hex,
    stacks: dict[Hex, list[Unit]],
    within: Mask | None = None,
) -> Iterator[Unit]:
    """Each unit in the nearest empty hex that the rules allow, or stacked if none is. `stacks` is kept up to date."""
    grid = scenario.board.grid

    def nearest_hex(unit: Unit, alone: bool) -> Hex | None:
        for radius in range(grid.columns + grid.rows):
            for at in ring(grid, anchor, radius):
                stack = stacks.get(at, [])
                if alone and stack:
                    continue
                if within is not None and not within[grid.cell(at)]:
                    continue
                if rules.refuse_hex(unit, at, stack) is None:
                    return at
        return None

    for unit in units:
        at = nearest_hex(unit, alone=True) or nearest_hex(unit, alone=False)
        if at is None:
            reason = rules.refuse_hex(unit, anchor, []) or "Use fewer units or a map with more open ground."
            raise BadInput(f"The map has no room for {unit.title}. {reason}")
        placed = unit.but(at=at)
        stacks.setdefault(at, []).append(placed)
        yield placed


def place_along(
    scenario: Scenario,
    rules: DeploymentRules,
    units: Sequence[Unit],
    chain: Sequence[Hex],
    stacks: dict[Hex, list[Unit]],
) -> Iterator[Unit]:
    """Spread units evenly along a line of hexes, each as near to its own spot as the rules allow."""
    gaps = max(len(units) - 1, 1)
    for index, unit in enumerate(units):
        spot = chain[round(index * (len(chain) - 1) / gaps)]
        yield from place_around(scenario, rules, [unit], spot, stacks)


class Battleground:
    """The ground that a battle is fought over, measured in hexes from its middle.

    The first side comes from its `home` edge or, with none, along the ground's length.
    """

    def __init__(self, scenario: Scenario, ground: Mask, mirror: bool, home: Edge | None = None) -> None:
        grid = scenario.board.grid
        if mirror:
            ground = ground & ground[twin_cells(grid)]
        if not ground.any():
            raise BadInput("The map has no ground that units could stand on.")
        self.grid = grid
        self.ground = ground
        points = plane.centres(grid, *grid.split(np.arange(grid.size))) / plane.FLAT_TO_FLAT
        points -= points[ground].mean(axis=0)
        if mirror:
            east_to_west = faces_east(grid)
        elif home:
            east_to_west = home in ("east", "west")
        else:
            # Ground that is nearly square is fought over from side to side.
            width, height = points[ground].std(axis=0)
            east_to_west = width * 1.15 >= height
        x, y = points.T
        depth, breadth = (x, y) if east_to_west else (y, x)
        self.depth: Floats = -depth if home in ("east", "south") else depth
        """How far each cell lies towards the second side."""
        self.breadth: Floats = breadth
        """How far each cell lies along the front."""
        self.line = min(float(self.depth[ground].std()) * 1.05, _WIDEST_GAP)
        """How far back from the middle each side's line is."""
        self.front = min(float(self.breadth[ground].std()) * 1.25, 8 + len(scenario.units) / 8)
        """How far each side's line reaches to either flank. A small force does not spread over a large map."""

    def nearest(self, depth: float, breadth: float, within: Mask) -> Hex:
        """The hex of a mask that is nearest to a point of the field."""
        distances = np.hypot(self.depth - depth, self.breadth - breadth)
        return self.grid.hex(int(np.where(within, distances, np.inf).argmin()))

    def half(self, sign: int) -> Mask:
        """One side's part of the ground, kept back from the middle where there is room."""
        back = self.ground & (self.depth * sign > self.line * 0.45)
        return back if back.any() else self.ground

    def along_front(self, hexes: Iterable[Hex]) -> list[Hex]:
        """Some hexes in order from one flank to the other."""
        return sorted(hexes, key=lambda at: self.breadth[self.grid.cell(at)])


def deploy_units(scenario: Scenario, rules: DeploymentRules, units: Sequence[Unit], zone: Zone | None = None) -> Edit:
    """Place some units, formation by formation: in a zone, else in their set-up zone, else near their own side."""
    grid = scenario.board.grid
    stacks = _stacks_without(scenario, units)
    field = Battleground(scenario, rules.main_ground(), mirror=False)
    first_side = next(iter(scenario.sides), None)
    placed = []
    for formation, members in _by_formation(units).items():
        side = scenario.side_of(members[0])
        sign = -1 if side == first_side else 1
        if area := zone or scenario.setup_zone(formation):
            within = np.isin(np.arange(grid.size), grid.cells(area.hexes))
            if not within.any():
                raise BadInput("That zone has no hexes. Paint some in Map.")
            around: Ints = np.flatnonzero(within)
        else:
            within = field.ground
            around = grid.cells(_hexes_of_friends(scenario, stacks, side, formation))
        if len(around):
            depth = field.depth[around].mean()
            breadth = field.breadth[around].mean()
        else:
            depth = sign * field.line
            breadth = 0
        anchor = field.nearest(depth, breadth, within)
        enemy_line = field.nearest(-sign * field.line, breadth, field.ground)
        facing = grid.bearing(anchor, enemy_line)
        for unit in place_around(scenario, rules, members, anchor, stacks, within):
            placed.append(unit.but(facing=facing))
    return put("units", *placed)


def _by_formation(units: Iterable[Unit]) -> dict[str, list[Unit]]:
    members: dict[str, list[Unit]] = {}
    for unit in units:
        members.setdefault(unit.formation, []).append(unit)
    return members


def _stacks_without(scenario: Scenario, units: Iterable[Unit]) -> dict[Hex, list[Unit]]:
    """The stacks that would be left if some units were lifted."""
    lifted = {unit.id for unit in units}
    stacks = {}
    for at, stack in scenario.stacks().items():
        if staying := [unit for unit in stack if unit.id not in lifted]:
            stacks[at] = staying
    return stacks


def _hexes_of_friends(scenario: Scenario, stacks: dict[Hex, list[Unit]], side: str | None, formation: str) -> list[Hex]:
    """Where a formation's other units stand or, if none does, where its side's do."""
    grid = scenario.board.grid
    of_side = [at for at, stack in stacks.items() if at in grid and scenario.side_of(stack[0]) == side]
    of_formation = [at for at in of_side if any(unit.formation == formation for unit in stacks[at])]
    return of_formation or of_side


def _random_objectives(
    scenario: Scenario, schema: Schema, field: Battleground, dice: random.Random, mirror: bool, depth: float
) -> list[Objective]:
    """Two or three places worth fighting for, at some depth in the field: settlements, crossroads and heights."""
    board = scenario.board
    grid = field.grid
    ways = np.bitwise_count(board.flat("road") | board.flat("track"))
    is_crossroads = ways > 2
    # The appeal starts high, because no site is chosen where it falls below zero.
    appeal = np.full(grid.size, 60.0)
    appeal[board.where("cover", BUILT_UP).reshape(-1)] += 3
    appeal[ways > 0] += 1
    appeal[is_crossroads] += 1.5
    off_depth = np.abs(field.depth - depth)
    beyond_flank = np.maximum(np.abs(field.breadth) - field.front, 0)
    appeal += 0.4 * board.flat("level") - 1.2 * off_depth - beyond_flank
    appeal += np.random.default_rng(dice.getrandbits(32)).random(grid.size)
    appeal[~field.ground] = 0
    sites = choose_sites(grid, appeal, spacing=max(2, int(field.front * 0.55)), count=3)
    if mirror:
        sites = list(dict.fromkeys(at for site in sites[:2] for at in (site, twin(grid, site))))
    objectives = []
    ids = fresh_ids(scenario.objectives, "o")
    for number, at in enumerate(field.along_front(sites), start=1):
        name = _objective_name(board, at, number, is_crossroads[grid.cell(at)])
        objectives.append(Objective(id=next(ids), name=name, at=at, neutral=True, data=schema.blank("objectives")))
    return objectives


def _objective_name(board: Board, at: Hex, number: int, is_crossroads: bool) -> str:
    """The name of a place nearby, or else what the hex is, with a number."""
    for label in board.labels.values():
        if board.grid.distance(label.at, at) <= 2 and label.style != "water":
            return label.name
    cover = board.entry("cover", at)
    if cover != "none":
        return f"{titled(cover)} {number}"
    return f"Crossroads {number}" if is_crossroads else f"Point {number}"


class _Deployer:
    """Places the sides' formations on a field, and gives them orders. It gathers the changed records."""

    def __init__(
        self, scenario: Scenario, rules: DeploymentRules, field: Battleground, dice: random.Random, goals: list[Hex]
    ) -> None:
        self._scenario = scenario
        self._rules = rules
        self._field = field
        self._dice = dice
        self._goals = field.along_front(goals)
        self._members = _by_formation(scenario.units.values())
        self._stacks: dict[Hex, list[Unit]] = {}
        self.formations: list[Formation] = []
        self.units: list[Unit] = []

    def _starting_formations(self, side: str) -> list[Formation]:
        """Those of a side's formations that have units of their own and are not reinforcements."""
        return [
            formation
            for formation in self._scenario.formations_of_side(side)
            if formation.id in self._members and not self._scenario.arriving_with(formation.id)
        ]

    def deploy(self, side: str, sign: int, defends: bool) -> None:
        """Draw a side up on its line, each formation aimed at the goal before it. A defender's stand on their goals."""
        field = self._field
        own_half = field.half(sign)
        formations = self._starting_formations(side)
        stances = {formation.id: self._rules.natural_stance(self._members[formation.id]) for formation in formations}
        shuffled = self._dice.sample(list(stances), len(stances))
        for formation in formations:
            stance = stances[formation.id]
            # The formations of each stance share the whole front among themselves.
            rank = [id for id in shuffled if stances[id] == stance]
            along_front = (rank.index(formation.id) + 0.5) / len(rank)
            behind_line = self._dice.random() * 2 if stance == "attack" else _SUPPORT_DEPTH
            anchor = field.nearest(sign * (field.line + behind_line), (along_front * 2 - 1) * field.front, own_half)
            goal = self._goals[int(along_front * len(self._goals))]
            within = own_half
            if defends and stance == "attack":
                stance = "defend"
                anchor = goal
                within = field.ground
            faced = self._enemy_rear(sign) if defends else goal
            self.formations.append(formation.but(orders=Orders(stance=stance, waypoints=(goal,))))
            self._place(formation, anchor, within, field.grid.bearing(anchor, faced))

    def _enemy_rear(self, sign: int) -> Hex:
        """A hex far behind the middle of the enemy's line, for defenders to face."""
        field = self._field
        return field.nearest(-_defended_depth(field, sign) * 9, 0, field.ground)

    def _place(self, formation: Formation, anchor: Hex, within: Mask, facing: int) -> None:
        members = self._members[formation.id]
        for unit in place_around(self._scenario, self._rules, members, anchor, self._stacks, within):
            self.units.append(unit.but(facing=facing))

    def deploy_as_twin(self, side: str) -> None:
        """Make a side the twin of the one already deployed, whose forces it must match unit for unit."""
        grid = self._field.grid
        formations = self._starting_formations(side)
        units = [unit for formation in formations for unit in self._members[formation.id]]
        model_formations = list(self.formations)
        model_units = list(self.units)
        for formation, model in zip(formations, model_formations, strict=True):
            waypoints = tuple(twin(grid, at) for at in model.orders.waypoints)
            self.formations.append(formation.but(orders=model.orders.but(waypoints=waypoints)))
        for unit, model_unit in zip(units, model_units, strict=True):
            at = twin(grid, model_unit.at) if model_unit.at else None
            self.units.append(unit.but(at=at, facing=twin_direction(grid, model_unit.facing)))

    def fort_hexes(self, defender: str) -> list[Hex]:
        """The hexes of every other one of a side's units that dig in."""
        units = [unit for unit in self.units if self._scenario.side_of(unit) == defender and self._rules.digs_in(unit)]
        return [unit.at for unit in units[::2] if unit.at]


def _defended_depth(field: Battleground, sign: int) -> float:
    return sign * field.line * _DEFENDED_DEPTH


def random_deployment(
    scenario: Scenario,
    schema: Schema,
    rules: DeploymentRules,
    seed: int,
    mirror: bool = False,
    defender: str | None = None,
    home: Edge | None = None,
) -> Edit:
    """Place every unit but reinforcements, and give its formation orders. Objectives are added if there are none.

    A `defender` stands around the objectives, with half its infantry in forts; otherwise both sides advance.
    The first side comes from its `home` edge or, with none, along the map's length.

    With `mirror`, the second side is the twin of the first, whose forces it must match unit for unit.
    """
    dice = random.Random(seed)
    grid = scenario.board.grid
    field = Battleground(scenario, rules.main_ground(), mirror, home)
    signs = dict(zip(scenario.sides, _SIGNS, strict=False))
    objectives = [objective for objective in scenario.objectives.values() if objective.at in grid]
    if not objectives:
        depth = _defended_depth(field, signs[defender]) if defender in signs else 0
        objectives = _random_objectives(scenario, schema, field, dice, mirror, depth)
        if defender:
            objectives = [objective.but(neutral=False, owner=defender) for objective in objectives]
    deployer = _Deployer(scenario, rules, field, dice, [objective.at for objective in objectives])
    for side, sign in signs.items():
        if mirror and sign > 0:
            deployer.deploy_as_twin(side)
        else:
            deployer.deploy(side, sign, defends=side == defender)
    forts = deployer.fort_hexes(defender) if defender else []
    return together(
        [
            paint_works(scenario.board, grid.cells(forts), "fort"),
            put("objectives", *objectives),
            put("formations", *deployer.formations),
            put("units", *deployer.units),
        ]
    )
