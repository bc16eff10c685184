"""Random deployments: a meeting engagement on any map."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.edit.paint import paint_works
from engine.generate.settlements import choose_sites
from engine.grid import plane
from engine.grid.hexes import Floats, Hex, Mask
from engine.grid.shapes import ring
from engine.grid.symmetry import faces_east, twin, twin_cells, twin_direction
from engine.model.limits import BadInput
from engine.model.records import Formation, Objective, Orders, Unit, Zone, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import BUILT_UP
from engine.templates.catalogue import Edge

_WIDEST_GAP = 11
"""How far from the middle of the field each side's line is drawn, in hexes, on a map with room to spare."""


class DeploymentRules(Protocol):
    """What deploying needs to know of the rules."""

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

    def nearest(unit: Unit, alone: bool) -> Hex | None:
        for radius in range(grid.columns + grid.rows):
            for at in ring(grid, anchor, radius):
                free = (within is None or within[grid.cell(at)]) and not (alone and stacks.get(at))
                if free and rules.refuse_hex(unit, at, stacks.get(at, [])) is None:
                    return at
        return None

    for unit in units:
        at = nearest(unit, alone=True) or nearest(unit, alone=False)
        if at is None:
            reason = rules.refuse_hex(unit, anchor, []) or "Use fewer units or a map with more open ground."
            raise BadInput(f"The map has no room for {unit.title}. {reason}")
        placed = unit.but(at=at)
        stacks.setdefault(at, []).append(placed)
        yield placed


class Field:
    """The ground that the battle is fought over, measured in hexes from its middle: `depth` towards the second side
    and `breadth` along the front."""

    def __init__(self, scenario: Scenario, ground: Mask, mirror: bool, home: Edge | None = None) -> None:
        self.grid = grid = scenario.board.grid
        self.ground = ground & ground[twin_cells(grid)] if mirror else ground
        if not self.ground.any():
            raise BadInput("The map has no ground that units could stand on.")
        points = plane.centres(grid, *grid.split(np.arange(grid.size))) / plane.FLAT_TO_FLAT
        points -= points[self.ground].mean(axis=0)
        spread = points[self.ground].std(axis=0)
        east = faces_east(grid) if mirror else home in ("east", "west") if home else spread[0] * 1.15 >= spread[1]
        self.depth: Floats = points[:, 0 if east else 1] * (-1 if home in ("east", "south") else 1)
        self.breadth: Floats = points[:, 1 if east else 0]
        self.line = min(float(self.depth[self.ground].std()) * 1.05, _WIDEST_GAP)
        self.front = min(float(self.breadth[self.ground].std()) * 1.25, 8 + len(scenario.units) / 8)

    def nearest(self, depth: float, breadth: float, within: Mask) -> Hex:
        return self.grid.hex(
            int(np.argmin(np.where(within, np.hypot(self.depth - depth, self.breadth - breadth), 1e9)))
        )

    def half(self, sign: int) -> Mask:
        """One side's part of the ground, kept back from the middle where there is room."""
        back = self.ground & (self.depth * sign > self.line * 0.45)
        return back if back.any() else self.ground


def _objectives(
    scenario: Scenario, schema: Schema, field: Field, dice: random.Random, mirror: bool, depth: float
) -> list[Objective]:
    """Two or three places worth fighting for, at some depth in the field: settlements, crossroads and heights."""
    board = scenario.board
    grid = field.grid
    ways = np.bitwise_count(board.flat("road") | board.flat("track"))
    appeal = 60.0 + 3 * board.where("cover", BUILT_UP).reshape(-1) + (ways > 0) + 1.5 * (ways > 2)
    appeal += (
        0.4 * board.flat("level")
        - 1.2 * np.abs(field.depth - depth)
        - np.maximum(np.abs(field.breadth) - field.front, 0)
    )
    appeal += np.random.default_rng(dice.getrandbits(32)).random(grid.size)
    sites = choose_sites(grid, appeal * field.ground, max(2, int(field.front * 0.55)), 3)
    if mirror:
        sites = list(dict.fromkeys(at for site in sites[:2] for at in (site, twin(grid, site))))
    objectives = list[Objective]()
    ids = fresh_ids(scenario.objectives, "o")
    for at in sorted(sites, key=lambda site: field.breadth[grid.cell(site)]):
        named = [
            label.name for label in board.labels.values() if grid.distance(label.at, at) <= 2 and label.style != "water"
        ]
        kind = board.entry("cover", at).replace("none", "crossroads" if ways[grid.cell(at)] > 2 else "point")
        name = named[0] if named else f"{kind.replace('_', ' ').capitalize()} {len(objectives) + 1}"
        objectives.append(Objective(id=next(ids), name=name, at=at, neutral=True, data=schema.blank("objectives")))
    return objectives


def deploy_units(scenario: Scenario, rules: DeploymentRules, units: Sequence[Unit], zone: Zone | None = None) -> Edit:
    """Place some units, formation by formation: in a zone, else in their set-up zone, else near their own side."""
    grid = scenario.board.grid
    moving = {unit.id for unit in units}
    stacks = {
        at: kept
        for at, stack in scenario.stacks().items()
        if (kept := [unit for unit in stack if unit.id not in moving])
    }
    field = Field(scenario, rules.main_ground(), False)
    placed = list[Unit]()
    for formation in dict.fromkeys(unit.formation for unit in units):
        members = [unit for unit in units if unit.formation == formation]
        side = scenario.side_of(members[0])
        area = zone or scenario.setup_zone(formation)
        sign = -1 if side == next(iter(scenario.sides), None) else 1
        friends = [at for at, stack in stacks.items() if at in grid and stack and scenario.side_of(stack[0]) == side]
        comrades = [at for at in friends if any(unit.formation == formation for unit in stacks[at])]
        within = np.isin(np.arange(grid.size), grid.cells(area.hexes)) if area else field.ground
        if not within.any():
            raise BadInput("That zone has no hexes. Paint some in Map.")
        cells = np.flatnonzero(within) if area else grid.cells(comrades or friends)
        spot = (field.depth[cells].mean(), field.breadth[cells].mean()) if len(cells) else (sign * field.line, 0)
        anchor = field.nearest(spot[0], spot[1], within)
        facing = grid.bearing(anchor, field.nearest(-sign * field.line, spot[1], field.ground))
        placed += [unit.but(facing=facing) for unit in place_around(scenario, rules, members, anchor, stacks, within)]
    return put("units", *placed)


def place_along(
    scenario: Scenario,
    rules: DeploymentRules,
    units: Sequence[Unit],
    chain: Sequence[Hex],
    stacks: dict[Hex, list[Unit]],
) -> Iterator[Unit]:
    """Spread units evenly along a line of hexes, each as near to its own spot as the rules allow."""
    for place, unit in enumerate(units):
        spot = chain[round(place * (len(chain) - 1) / max(len(units) - 1, 1))]
        yield from place_around(scenario, rules, [unit], spot, stacks)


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
    field = Field(scenario, rules.main_ground(), mirror, home)
    objectives = [objective for objective in scenario.objectives.values() if objective.at in grid]
    held = {side: sign * field.line * 0.7 for sign, side in zip((-1, 1), scenario.sides, strict=False)}.get(
        defender or "", 0
    )
    fresh = [] if objectives else _objectives(scenario, schema, field, dice, mirror, held)
    objectives += [objective.but(neutral=False, owner=defender) for objective in fresh] if defender else fresh
    goals = sorted((objective.at for objective in objectives), key=lambda at: field.breadth[grid.cell(at)])
    members: dict[str, list[Unit]] = {}
    for unit in scenario.units.values():
        members.setdefault(unit.formation, []).append(unit)
    members = {id: units for id, units in members.items() if not scenario.arriving_with(id)}
    stacks: dict[Hex, list[Unit]] = {}
    formations: list[Formation] = []
    units: list[Unit] = []
    for sign, side in zip((-1, 1), scenario.sides, strict=False):
        manned = [formation for formation in scenario.formations_of_side(side) if formation.id in members]
        if mirror and sign > 0:
            for own, model in zip(manned, list(formations), strict=True):
                waypoints = tuple(twin(grid, at) for at in model.orders.waypoints)
                formations.append(own.but(orders=model.orders.but(waypoints=waypoints)))
            for unit, pair in zip([one for own in manned for one in members[own.id]], list(units), strict=True):
                units.append(unit.but(at=pair.at and twin(grid, pair.at), facing=twin_direction(grid, pair.facing)))
            break
        half = field.half(sign)
        stances = {formation.id: rules.natural_stance(members[formation.id]) for formation in manned}
        order = dice.sample(list(stances), len(stances))
        for formation in manned:
            stance = stances[formation.id]
            rank = [id for id in order if stances[id] == stance]
            share = (rank.index(formation.id) + 0.5) / len(rank)
            depth = field.line + (dice.random() * 2 if stance == "attack" else 4)
            anchor = field.nearest(sign * depth, (share * 2 - 1) * field.front, half)
            goal = goals[int(share * len(goals))]
            within = half
            facing = grid.bearing(anchor, goal)
            if side == defender and stance == "attack":
                stance = "defend"
                anchor = goal
                within = field.ground
            formations.append(formation.but(orders=Orders(stance=stance, waypoints=(goal,))))
            for unit in place_around(scenario, rules, members[formation.id], anchor, stacks, within):
                units.append(
                    unit.but(
                        facing=grid.bearing(anchor, field.nearest(-held * 9, 0, field.ground))
                        if side == defender
                        else facing
                    )
                )
    diggers = [
        unit.at for unit in units if unit.at and defender and scenario.side_of(unit) == defender and rules.digs_in(unit)
    ]
    forts = paint_works(scenario.board, grid.cells(diggers[::2]), "fort")
    return together([forts, put("objectives", *objectives), put("formations", *formations), put("units", *units)])
