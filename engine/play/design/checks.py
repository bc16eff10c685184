"""Checks of a design that hold under every ruleset, though some ask the ruleset's staff for figures."""

from collections.abc import Iterator

import numpy as np

from engine.grid.hexes import Hex
from engine.model.problems import Problem
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.terrain import WATER
from engine.model.triggers import Condition, Trigger
from engine.play.staff import Staff

_MOST_GOALS = 3
_MOST_OF_A_KIND = 50


def arrival_problems(scenario: Scenario, schema: Schema, staff: Staff) -> Iterator[Problem]:
    grid = scenario.board.grid
    released = {
        above.id
        for trigger in scenario.triggers.values()
        for id in trigger.releases()
        for above in scenario.formations_under(id)
    }
    for formation in scenario.formations.values():
        if (arrival := formation.arrival) is None:
            continue
        name = formation.title
        where = ("deployment", formation.id)
        if not schema.reinforcements:
            yield Problem(
                "error",
                f"{name} arrives later, but these rules have no reinforcements.",
                "Place it on the map.",
                *where,
            )
        elif arrival.entry is None or (
            arrival.entry in grid and not (schema.entry_anywhere or grid.on_edge(arrival.entry))
        ):
            message = (
                f"{name} arrives later, but has no entry hex" + (" on the map's edge.", ".")[schema.entry_anywhere]
            )
            yield Problem("error", message, "Give it one in Deploy.", *where, code="entry")
        elif arrival.entry in grid:
            refusals = (staff.refuse_hex(unit, arrival.entry, []) for unit in scenario.units_under(formation.id))
            if reason := next(filter(None, refusals), None):
                yield Problem(
                    "warning",
                    f"Not all of {name} can use its entry hex. {reason}",
                    "Choose another.",
                    *where,
                    code="entry",
                )
        if arrival.turn is None and formation.id not in released and not staff.releases(formation):
            yield Problem(
                "warning",
                f"{name} waits to be released, but no trigger releases it.",
                "Give it a turn, or a trigger.",
                *where,
            )
        elif arrival.turn is not None and arrival.turn > staff.turns():
            message = f"{name} arrives on turn {arrival.turn}, but the scenario ends on turn {staff.turns()}."
            yield Problem("warning", message, "Bring it in earlier or lengthen the scenario.", *where, code="late")


def setup_zone_problems(scenario: Scenario) -> Iterator[Problem]:
    """A player who could set up on the enemy would learn where he is."""
    claims: dict[str | None, set[tuple[int, int]]] = {side: set(hexes) for side, hexes in scenario.footholds().items()}
    zoned = [
        (one, scenario.board.zones[one.setup_zone])
        for one in scenario.formations.values()
        if one.setup_zone in scenario.board.zones and one.setup_zone
    ]
    for formation, zone in zoned:
        claims.setdefault(scenario.side_of(formation), set()).update(zone.hexes)
    for formation, zone in zoned:
        if any(
            not claim.isdisjoint(zone.hexes) for side, claim in claims.items() if side != scenario.side_of(formation)
        ):
            message = f"The set-up zone of {formation.title} holds enemy units, or overlaps the enemy's."
            yield Problem("error", message, "Repaint the zone, or choose another.", "deployment", formation.id)


def _never(scenario: Scenario, condition: Condition, last_turn: int) -> str | None:
    """Why a condition can never hold, apart from waiting on other triggers."""
    if condition.turn and condition.turn.turn > last_turn:
        return f"it waits for turn {condition.turn.turn}, and the scenario ends on turn {last_turn}"
    if condition.chance and not condition.chance.percent:
        return "its chance is 0%"
    if place := condition.holds or condition.enters:
        zone = scenario.board.zones.get(place.zone or "")
        return None if place.at or (zone and zone.hexes) else "it names no hex, and no zone that has any"
    return None if condition.kind else "one of its conditions is unknown"


def trigger_problems(scenario: Scenario, schema: Schema, staff: Staff) -> Iterator[Problem]:
    last_turn = staff.turns() + scenario.about.overtime
    triggers = scenario.triggers.values()
    reasons = {
        one.id: next(filter(None, (_never(scenario, clause, last_turn) for clause in one.when)), None)
        for one in triggers
    }
    possible: set[str] = set()

    def can_fire(trigger: Trigger) -> bool:
        return not reasons[trigger.id] and all(
            clause.fired.trigger in possible for clause in trigger.when if clause.fired
        )

    while fresh := {trigger.id for trigger in triggers if can_fire(trigger)} - possible:
        possible |= fresh
    for trigger in triggers:
        name = f"The trigger “{trigger.title}”"
        where = ("triggers", trigger.id)
        lacking = [clause.kind for clause in trigger.when if clause.kind not in ("", *schema.conditions)]
        lacking += [clause.kind or "an unknown effect" for clause in trigger.then if clause.kind not in schema.effects]
        lacking += [
            stance
            for effect in trigger.then
            if effect.orders and (stance := effect.orders.orders.stance) and stance not in schema.stances
        ]
        if lacking:
            yield Problem(
                "error",
                f"{name} uses “{lacking[0]}”, which these rules lack.",
                "Change it, or delete it.",
                *where,
                code="trigger",
            )
        elif trigger.id not in possible:
            reason = reasons[trigger.id] or "it waits for a trigger that never fires"
            yield Problem(
                "warning", f"{name} can never fire: {reason}.", "Change it, or delete it.", *where, code="trigger"
            )
        elif not trigger.then:
            yield Problem(
                "warning", f"{name} does nothing.", "Give it an effect, or delete it.", *where, code="trigger"
            )


def road_problems(scenario: Scenario) -> Iterator[Problem]:
    board = scenario.board
    grid = scenario.board.grid
    water = board.where("ground", WATER).reshape(-1)
    for way, noun in ("road", "road"), ("rail", "railway"):
        for cell in np.flatnonzero(water & (np.bitwise_count(board.flat(way)) == 1))[:_MOST_OF_A_KIND]:
            yield Problem(
                "warning",
                f"A {noun} ends in the water.",
                "Carry it to the far bank, or take it up.",
                way,
                "",
                grid.hex(cell),
                "drowned",
            )


def objective_problems(scenario: Scenario, staff: Staff) -> Iterator[Problem]:
    """Whether each side could get to the objectives that it does not start with, if nobody opposed it."""
    grid = scenario.board.grid
    last_turn = staff.turns()
    owners = {id: scenario.first_owner(objective) for id, objective in scenario.objectives.items()}
    for side in scenario.sides.values():
        arriving = {
            formation.id: scenario.arriving_with(formation.id) for formation in scenario.formations_of_side(side.id)
        }
        starts = list[tuple[Unit, Hex, int]]()
        for unit in scenario.units_of_side(side.id):
            arrival = late.arrival if (late := arriving[unit.formation]) else None
            at, delay = (arrival.entry, (arrival.turn or 1) - 1) if arrival else (unit.at, 0)
            starts += [(unit, at, delay)] if at is not None and at in grid else []
        for objective in scenario.objectives.values() if starts else ():
            if objective.at in grid and owners[objective.id] != side.id:
                turns = staff.turns_to_reach(objective.at, starts)
                where = ("objectives", objective.id, objective.at)
                if turns is None:
                    yield Problem(
                        "warning",
                        f"{side.title} has no way to {objective.title}.",
                        "Move it, or build a way there.",
                        *where,
                    )
                elif turns > last_turn:
                    message = f"{side.title} needs {turns} turns to reach {objective.title}, and has {last_turn}."
                    yield Problem("warning", message, "Lengthen the scenario, or start nearer.", *where, "far", turns)
        ordered = [
            formation.orders
            for formation in scenario.formations_of_side(side.id)
            if formation.orders.stance in ("attack", "defend")
        ]
        goals = {orders.waypoints[-1] for orders in ordered if orders.waypoints}
        if len(goals) > _MOST_GOALS and len(goals) > len(scenario.objectives):
            message = f"{side.title} is sent to {len(goals)} different places, which may scatter it."
            yield Problem("warning", message, f"Aim its formations at {_MOST_GOALS} or fewer.", "deployment")
