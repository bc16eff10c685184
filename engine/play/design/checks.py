"""Checks of a design that hold under every ruleset, though some ask the ruleset's staff for figures."""

from collections.abc import Iterator

import numpy as np

from engine.grid.hexes import Hex
from engine.model.problems import Problem
from engine.model.records import Arrival, Formation, Objective, Side, Unit
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import WATER
from engine.model.triggers import Condition, Trigger
from engine.play.staff import Staff

_MOST_GOALS = 3
"""How many different places a side may be sent to without remark, unless there are as many objectives."""
_MOST_OF_A_KIND = 50
"""How many roads, or railways, that end in water are listed. An imported map may have thousands."""


def arrival_problems(scenario: Scenario, schema: Schema, staff: Staff) -> Iterator[Problem]:
    """What is wrong with where and when the reinforcements arrive."""
    released = {
        formation.id
        for trigger in scenario.triggers.values()
        for id in trigger.releases()
        for formation in scenario.formations_under(id)
    }
    for formation in scenario.formations.values():
        arrival = formation.arrival
        if arrival is None:
            continue
        yield from _entry_problems(scenario, schema, staff, formation, arrival)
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
    scenario: Scenario, schema: Schema, staff: Staff, formation: Formation, arrival: Arrival
) -> Iterator[Problem]:
    """Why a reinforcement cannot come in by its entry hex."""
    grid = scenario.board.grid
    name = formation.title
    where = "deployment", formation.id
    entry = arrival.entry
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
    hexes_by_side: dict[str | None, set[Hex]] = {side: set(hexes) for side, hexes in scenario.footholds().items()}
    for formation, zone in formations_and_zones:
        hexes_by_side.setdefault(scenario.side_of(formation), set()).update(zone.hexes)
    for formation, zone in formations_and_zones:
        own_side = scenario.side_of(formation)
        enemy_areas = [hexes for side, hexes in hexes_by_side.items() if side != own_side]
        if any(not hexes.isdisjoint(zone.hexes) for hexes in enemy_areas):
            message = f"The set-up zone of {formation.title} holds enemy units, or overlaps the enemy's."
            yield Problem("error", message, "Repaint the zone, or choose another.", "deployment", formation.id)


def trigger_problems(scenario: Scenario, schema: Schema, staff: Staff) -> Iterator[Problem]:
    """A problem for each trigger that uses what the rules lack, can never fire, or does nothing."""
    last_turn = staff.turns() + scenario.about.overtime
    triggers = scenario.triggers.values()
    obstacles = {trigger.id: _why_never_fires(scenario, trigger, last_turn) for trigger in triggers}
    can_fire = _reachable([trigger for trigger in triggers if not obstacles[trigger.id]])
    for trigger in triggers:
        name = f"The trigger “{trigger.title}”"
        where = "triggers", trigger.id
        if lacking := _lacking(trigger, schema):
            message = f"{name} uses “{lacking[0]}”, which these rules lack."
            yield Problem("error", message, "Change it, or delete it.", *where, code="trigger")
        elif trigger.id not in can_fire:
            reason = obstacles[trigger.id] or "it waits for a trigger that never fires"
            message = f"{name} can never fire: {reason}."
            yield Problem("warning", message, "Change it, or delete it.", *where, code="trigger")
        elif not trigger.then:
            message = f"{name} does nothing."
            yield Problem("warning", message, "Give it an effect, or delete it.", *where, code="trigger")


def _why_never_holds(scenario: Scenario, condition: Condition, last_turn: int) -> str | None:
    """Why a condition can never hold, apart from waiting on other triggers, or None if it can."""
    if condition.turn and condition.turn.turn > last_turn:
        return f"it waits for turn {condition.turn.turn}, and the scenario ends on turn {last_turn}"
    if condition.chance and not condition.chance.percent:
        return "its chance is 0%"
    if place := condition.holds or condition.enters:
        zone = scenario.board.zones.get(place.zone or "")
        if not place.at and not (zone and zone.hexes):
            return "it names no hex, and no zone that has any"
    if not condition.kind:
        return "one of its conditions is unknown"
    return None


def _why_never_fires(scenario: Scenario, trigger: Trigger, last_turn: int) -> str | None:
    """The first reason that any of a trigger's conditions can never hold, or None."""
    for condition in trigger.when:
        if reason := _why_never_holds(scenario, condition, last_turn):
            return reason
    return None


def _reachable(triggers: list[Trigger]) -> set[str]:
    """The ids of those of some triggers that wait only for others among them, and not in a circle."""
    awaited = {
        trigger.id: {condition.fired.trigger for condition in trigger.when if condition.fired} for trigger in triggers
    }
    reached: set[str] = set()
    while True:
        ready = {id for id, others in awaited.items() if others <= reached}
        if ready == reached:
            return reached
        reached = ready


def _lacking(trigger: Trigger, schema: Schema) -> list[str]:
    """The conditions, effects and orders that a trigger uses and the rules do not have."""
    lacking = []
    for condition in trigger.when:
        if condition.kind and condition.kind not in schema.conditions:
            lacking.append(condition.kind)
    for effect in trigger.then:
        if effect.kind not in schema.effects:
            lacking.append(effect.kind or "an unknown effect")
    for effect in trigger.then:
        stance = effect.orders.orders.stance if effect.orders else None
        if stance and stance not in schema.stances:
            lacking.append(stance)
    return lacking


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
        if len(goals) > _MOST_GOALS and len(goals) > len(scenario.objectives):
            message = f"{side.title} is sent to {len(goals)} different places, which may scatter it."
            yield Problem("warning", message, f"Aim its formations at {_MOST_GOALS} or fewer.", "deployment")


def _starts(scenario: Scenario, side: Side) -> list[tuple[Unit, Hex, int]]:
    """Each of a side's units that has a hex to start from, with that hex and the turns that pass before it arrives."""
    arrivals: dict[str, Arrival | None] = {}
    for formation in scenario.formations_of_side(side.id):
        reinforcement = scenario.arriving_with(formation.id)
        arrivals[formation.id] = reinforcement.arrival if reinforcement else None
    starts = []
    for unit in scenario.units_of_side(side.id):
        if arrival := arrivals[unit.formation]:
            at = arrival.entry
            delay = arrival.turn - 1 if arrival.turn else 0
        else:
            at = unit.at
            delay = 0
        if at is not None and at in scenario.board.grid:
            starts.append((unit, at, delay))
    return starts


def _reach_problems(scenario: Scenario, staff: Staff, side: Side, objectives: list[Objective]) -> Iterator[Problem]:
    """A warning for each of some objectives that a side could not reach in time, even if nobody opposed it."""
    starts = _starts(scenario, side)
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
