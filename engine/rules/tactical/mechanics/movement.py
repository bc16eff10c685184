"""Carrying out a move, step by step, under fire."""

from collections.abc import Mapping

from engine.play.events import Event
from engine.rules.tactical.mechanics.engineering import find_hidden_mines, meet_obstacles
from engine.rules.tactical.mechanics.fire import find_watchers, fire_volley, reactions
from engine.rules.tactical.mechanics.gunnery import reaction, reaction_range
from engine.rules.tactical.mechanics.hiding import flush_out
from engine.rules.tactical.mechanics.losses import abandon
from engine.rules.tactical.mechanics.spotting import look
from engine.rules.tactical.schema.events import MoveFacts, ObjectiveFacts
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit

_WAYPOINT_RADIUS = 1
"""A waypoint is reached from the hex next to it."""


def enter(state: TacticalState, unit: TacticalUnit, cell: int) -> list[Event]:
    """Put a unit in the next hex, with all that follows but the cost and the enemy's fire."""
    unit.facing = state.field.bearing(unit.cell, cell)
    unit.moved = True
    unit.moving = True
    unit.static = False
    unit.hidden = False
    state.place(unit, cell)
    state.entered[unit.side].add(cell)
    look(state, unit)
    events = flush_out(state, unit) if state.may_have_hidden_units else []
    if cell in state.hidden_mines.cells[1 - unit.side]:
        events += find_hidden_mines(state, unit)
    if not unit.flying and state.field.hex_effects(cell).works:
        events += meet_obstacles(state, unit)
    if unit.alive:
        events += occupy(state, unit)
    return events


def occupy(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    """Take the objectives in a unit's hex, if it is on the ground, and tick off the waypoints that it has reached."""
    distance = state.field.distance
    while len(unit.written.cells) > 1 and distance(unit.cell, unit.written.cells[0]) <= _WAYPOINT_RADIUS:
        unit.written = unit.written._replace(cells=unit.written.cells[1:])
    events = _take_objectives(state, unit) if unit.cell in state.objectives_at and not unit.flying else []
    commander, leg = state.standing.of(unit.formation)
    if commander:
        for waypoint in state.standing.waypoints[commander.id][leg:]:
            if distance(unit.cell, waypoint) > _WAYPOINT_RADIUS or _needs_taking(state, unit.side, waypoint):
                break
            leg += 1
            state.standing.legs[commander.id] = leg
    return events


def _needs_taking(state: TacticalState, side: int, cell: int) -> bool:
    return any(state.holders[id] != side for id in state.objectives_at.get(cell, ()))


def _take_objectives(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    events = []
    for id in state.objectives_at[unit.cell]:
        if state.holders[id] != unit.side:
            state.holders[id] = unit.side
            facts = ObjectiveFacts(objective=id, side=state.sides[unit.side], at=state.coordinates(unit.cell))
            events.append(state.public("objective", facts))
    return events


def move_event(
    state: TacticalState, unit: TacticalUnit, cells: list[int], kind: str = "move", from_hiding: bool = False
) -> Event:
    """The event for a move through some cells. The enemy learns those that he can see, but not a hiding place."""
    enemy = state.intelligence[1 - unit.side]
    sees = enemy.sees_aloft if unit.flying else enemy.sees
    hiding_place = cells[0] if from_hiding else None
    path = []
    path_seen = []
    for cell in cells:
        at = state.coordinates(cell)
        path.append(at)
        if sees[cell] and cell != hiding_place:
            path_seen.append(at)
    enemy_sees = MoveFacts(unit=unit.id, path=path_seen) if path_seen else None
    return state.secret(kind, MoveFacts(unit=unit.id, path=path), unit.side, enemy_sees)


def _possible_targets(
    state: TacticalState, unit: TacticalUnit, enemies: Mapping[TacticalUnit, int], steps: int
) -> dict[TacticalUnit, int]:
    """The enemies that a unit on auto-fire might stop for within some steps, each with the greatest range.

    `enemies` are those to choose among, each with its distance.
    """
    possible: dict[TacticalUnit, int] = {}
    if unit.hold_fire or not unit.direct_range:
        return possible
    for enemy, gap in enemies.items():
        least_gap = gap - steps
        if least_gap <= unit.direct_range:
            greatest_range = reaction_range(state.field, unit, enemy)
            if least_gap <= greatest_range:
                possible[enemy] = greatest_range
    return possible


def _targets(state: TacticalState, unit: TacticalUnit, possible: Mapping[TacticalUnit, int]) -> list[TacticalUnit]:
    """Those of its possible targets that a unit would shoot at from where it is."""
    field = state.field
    in_range = field.map_cache.ruler.within_their_ranges(unit.cell, possible)
    return [enemy for enemy in in_range if enemy.alive and state.is_seen(enemy) and reaction(field, unit, enemy)]


def _fire_at_new_target(
    state: TacticalState, unit: TacticalUnit, targets: list[TacticalUnit], earlier: list[TacticalUnit]
) -> list[Event]:
    """Fire at the first target that was none before the unit's last step. With no such target, there are no events."""
    for enemy in targets:
        volley = None if enemy in earlier else reaction(state.field, unit, enemy)
        if volley:
            return list(fire_volley(state, unit, enemy, volley, auto=True))
    return []


def march(state: TacticalState, unit: TacticalUnit, steps: list[tuple[int, int]]) -> list[Event]:
    """Take steps, each a cell and its cost as planned.

    The unit halts before an enemy's hex, on taking losses or damage, on finding hidden mines, and to shoot at an enemy
    who comes into effective range.
    """
    events = abandon(state, unit)
    if not unit.alive:
        return events
    field = state.field
    # The enemy is sifted once for the whole move, so that each step has only a few to look at.
    enemies = state.forces[1 - unit.side].near(unit.cell, len(steps) + state.longest_range)
    watchers = find_watchers(state, unit, enemies, len(steps))
    possible_targets = _possible_targets(state, unit, enemies, len(steps))
    targets = _targets(state, unit, possible_targets) if possible_targets else []
    path = [unit.cell]
    from_hiding = unit.hidden
    hidden_mines = () if unit.flying else state.hidden_mines.cells[1 - unit.side]
    for cell, cost in steps:
        if cell in field.works:
            # The plan may not have known of them.
            cost = max(cost, field.step_cost(unit.mover.mobility, unit.cell, cell) or 0)
        too_dear = cost > unit.points and not unit.fresh
        held_by_enemy = cell in state.stacks and state.stacks[cell][0].side != unit.side
        if too_dear or held_by_enemy:
            break
        unit.points = max(0, unit.points - cost)
        strength_before = unit.pieces, unit.carriers, unit.damage
        finds_mines = cell in hidden_mines
        incidents = enter(state, unit, cell)
        path.append(cell)
        if watchers:
            incidents += reactions(state, unit, watchers)
        halts = finds_mines or (unit.pieces, unit.carriers, unit.damage) != strength_before
        if possible_targets and not halts:
            earlier_targets = targets
            targets = _targets(state, unit, possible_targets)
            own_fire = _fire_at_new_target(state, unit, targets, earlier_targets)
            incidents += own_fire
            halts = bool(own_fire)
        if incidents:
            # The move is told in parts, so that each incident comes where it happened.
            events.append(move_event(state, unit, path, from_hiding=from_hiding))
            events += incidents
            path = [cell]
            from_hiding = False
        if halts:
            break
    if len(path) > 1:
        events.append(move_event(state, unit, path, from_hiding=from_hiding))
    return events
