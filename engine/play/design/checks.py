"""Checks of a design that hold under every ruleset, though some ask the ruleset's staff for figures."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.grid.hexes import Hex
from engine.model.problems import Problem
from engine.model.records import Arrival, Formation, Objective, Side, Unit
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import WATER
from engine.play.staff import Staff

_MOST_GOALS = 3
"""How many different places a side may be sent to without remark, unless there are as many objectives."""
_MOST_OF_A_KIND = 50
"""How many roads, or railways, that end in water are listed. An imported map may have thousands."""


def longest_game(scenario: Scenario, staff: Staff) -> int:
    """The most turns that a game could last, with overtime and whatever triggers may add."""
    lengths = [effect.length for happening in scenario.happenings() for effect in happening.effects() if effect.length]
    return staff.turns() + scenario.about.overtime + sum(max(length.turns, 0) for length in lengths)


def arrival_problems(scenario: Scenario, schema: Schema, staff: Staff) -> Iterator[Problem]:
    """What is wrong with where and when the reinforcements arrive."""
    released = {
        formation.id
        for happening in scenario.happenings()
        for id in happening.releases()
        for formation in scenario.formations_under(id)
    }
    for formation in scenario.formations.values():
        arrival = formation.arrival
        if arrival is None:
            continue
        for entry in arrival.entry, *arrival.other_entries:
            yield from _entry_problems(scenario, schema, staff, formation, entry)
        where = "deployment", formation.id
        if arrival.turn is None:
            if formation.id not in released and not staff.releases(formation):
                message = f"{formation.title} waits to be released, but no trigger releases it."
                yield Problem("warning", message, "Give it a turn, or a trigger.", *where)
        elif arrival.turn > staff.turns():
            message = (
                f"{formation.title} arrives on turn {arrival.turn}, but the scenario ends on turn {staff.turns()}."
            )
            yield Problem("warning", message, "Bring it in earlier or lengthen the scenario.", *where, code="late")


def _entry_problems(
    scenario: Scenario, schema: Schema, staff: Staff, formation: Formation, entry: Hex | None
) -> Iterator[Problem]:
    """Why a reinforcement cannot come in by its entry hex."""
    grid = scenario.board.grid
    name = formation.title
    where = "deployment", formation.id
    if not schema.reinforcements:
        message = f"{name} arrives later, but these rules have no reinforcements."
        yield Problem("error", message, "Place it on the map.", *where)
        return
    if entry is not None and entry not in grid:
        return  # The checks of the data report every hex that is off the map.
    if entry is None or not (schema.entry_anywhere or grid.on_edge(entry)):
        wanted = "entry hex" if schema.entry_anywhere else "entry hex on the map's edge"
        message = f"{name} arrives later, but has no {wanted}."
        yield Problem("error", message, "Give it one in Deploy.", *where, code="entry")
        return
    for unit in scenario.units_under(formation.id):
        if reason := staff.refuse_hex(unit, entry, []):
            message = f"Not all of {name} can use its entry hex. {reason}"
            yield Problem("warning", message, "Choose another.", *where, code="entry")
            return


def setup_zone_problems(scenario: Scenario) -> Iterator[Problem]:
    """An error for each set-up zone that reaches the enemy. A player who could set up there would learn where he is."""
    zones = scenario.board.zones
    formations_and_zones = [
        (formation, zones[formation.setup_zone])
        for formation in scenario.formations.values()
        if formation.setup_zone and formation.setup_zone in zones
    ]
    hexes_by_side: dict[str | None, set[Hex]] = {side: set(hexes) for side, hexes in scenario.start_hexes().items()}
    for formation, zone in formations_and_zones:
        hexes_by_side.setdefault(scenario.side_of(formation), set()).update(zone.hexes)
    for formation, zone in formations_and_zones:
        own_side = scenario.side_of(formation)
        enemy_areas = [hexes for side, hexes in hexes_by_side.items() if side != own_side]
        if any(not hexes.isdisjoint(zone.hexes) for hexes in enemy_areas):
            message = f"The set-up zone of {formation.title} holds enemy units, or overlaps the enemy's."
            yield Problem("error", message, "Repaint the zone, or choose another.", "deployment", formation.id)


def road_problems(scenario: Scenario) -> Iterator[Problem]:
    """A warning for each road or railway that ends in water."""
    board = scenario.board
    water = board.where("ground", WATER).reshape(-1)
    remedy = "Carry it to the far bank, or take it up."
    for link, noun in ("road", "road"), ("rail", "railway"):
        is_dead_end = np.bitwise_count(board.flat(link)) == 1
        for cell in np.flatnonzero(water & is_dead_end)[:_MOST_OF_A_KIND]:
            message = f"A {noun} ends in the water."
            yield Problem("warning", message, remedy, table=link, at=board.grid.hex(cell), code="drowned")


def objective_problems(scenario: Scenario, staff: Staff) -> Iterator[Problem]:
    """Whether each side could get to the objectives that it does not start with, and is sent to few enough places."""
    on_map = [objective for objective in scenario.objectives.values() if objective.at in scenario.board.grid]
    owners = {objective.id: scenario.first_owner(objective) for objective in on_map}
    for side in scenario.sides.values():
        to_take = [objective for objective in on_map if owners[objective.id] != side.id]
        yield from _reach_problems(scenario, staff, side, to_take)
        goals = _goals(scenario, side)
        if scenario.objectives and not staff.holds_a_front and len(goals) > max(_MOST_GOALS, len(scenario.objectives)):
            message = f"{side.title} is sent to {len(goals)} different places, which may scatter it."
            yield Problem("warning", message, f"Aim its formations at {_MOST_GOALS} or fewer.", "deployment")


def starts_of(scenario: Scenario, side: str) -> list[tuple[Unit, Hex, int]]:
    """Each of a side's units that has a hex to start from, with that hex and the turns that pass before it arrives."""
    arrivals: dict[str, Arrival | None] = {}
    for formation in scenario.formations_of_side(side):
        reinforcement = scenario.arriving_with(formation.id)
        arrivals[formation.id] = reinforcement.arrival if reinforcement else None
    starts = []
    for unit in scenario.units_of_side(side):
        if arrival := arrivals[unit.formation]:
            entries: Sequence[Hex | None] = arrival.entries
            delay = arrival.turn - 1 if arrival.turn else 0
        else:
            entries = [unit.at]
            delay = 0
        starts += [(unit, at, delay) for at in entries if at is not None and at in scenario.board.grid]
    return starts


def _reach_problems(scenario: Scenario, staff: Staff, side: Side, objectives: list[Objective]) -> Iterator[Problem]:
    """A warning for each of some objectives that a side could not reach in time, even if nobody opposed it."""
    starts = starts_of(scenario, side.id)
    if not starts:
        return
    last_turn = staff.turns()
    for objective in objectives:
        turns = staff.turns_to_reach(objective.at, starts)
        where = "objectives", objective.id, objective.at
        if turns is None:
            message = f"{side.title} has no way to {objective.title}."
            yield Problem("warning", message, "Move it, or build a way there.", *where)
        elif turns > last_turn:
            message = f"{side.title} needs {turns} turns to reach {objective.title}, and has {last_turn}."
            remedy = "Lengthen the scenario, or start nearer."
            yield Problem("warning", message, remedy, *where, code="far", figure=turns)


def _goals(scenario: Scenario, side: Side) -> set[Hex]:
    """The hexes that a side's formations are ordered to attack or defend."""
    goals = set()
    for formation in scenario.formations_of_side(side.id):
        orders = formation.orders
        if orders.stance in ("attack", "defend") and orders.waypoints:
            goals.add(orders.waypoints[-1])
    return goals
