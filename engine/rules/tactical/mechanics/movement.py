"""Carrying out a move, step by step, under fire."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.mechanics.engineering import meet_obstacles
from engine.rules.tactical.mechanics.fire import fire_volley, reactions, watching
from engine.rules.tactical.mechanics.gunnery import reaction, reaction_range
from engine.rules.tactical.mechanics.hiding import flush_out
from engine.rules.tactical.mechanics.losses import abandon
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def enter(state: TacticalState, unit: TacticalUnit, cell: int) -> list[Event]:
    """Put a unit in the next hex, with all that follows but the cost and the enemy's fire."""
    unit.facing = state.field.bearing(unit.cell, cell)
    unit.moved = unit.moving = True
    unit.static = unit.hidden = False
    state.place(unit, cell)
    state.entered[unit.side].add(cell)
    state.look(unit)
    events = flush_out(state, unit) if state.ambushes else []
    if not unit.flying and state.field.footing(cell).works:
        events += meet_obstacles(state, unit)
    return events + occupy(state, unit) if unit.alive else events


def occupy(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    """On the ground, take the objectives in a unit's hex. Tick off the waypoints next to it, if they need no taking."""
    distance = state.field.distance
    events = []
    while len(unit.written.cells) > 1 and distance(unit.cell, unit.written.cells[0]) <= 1:
        unit.written = unit.written._replace(cells=unit.written.cells[1:])
    for id, (cell, _) in state.objectives.items() if unit.cell in state.objective_cells and not unit.flying else ():
        if cell == unit.cell and state.holders[id] != unit.side:
            state.holders[id] = unit.side
            facts = {"objective": id, "side": state.sides[unit.side], "at": state.coordinates(cell)}
            events.append(state.public("objective", facts))
    commander, leg = state.standing.of(unit.formation)
    if commander:
        for waypoint in state.standing.waypoints[commander.id][leg:]:
            if distance(unit.cell, waypoint) > 1 or any(
                cell == waypoint and state.holders[id] != unit.side for id, (cell, _) in state.objectives.items()
            ):
                break
            state.standing.legs[commander.id] = leg = leg + 1
    return events


def trail(
    state: TacticalState, unit: TacticalUnit, cells: list[int], kind: str = "move", from_hiding: bool = False
) -> Event:
    """The enemy learns the hexes of a move that he can see."""
    enemy = state.intelligence[1 - unit.side]
    sees = enemy.airspace.data if unit.flying else enemy.sees
    path = [state.coordinates(cell) for cell in cells]
    glimpsed = [
        at for cell, at in zip(cells, path, strict=True) if sees[cell] and not (from_hiding and cell == cells[0])
    ]
    learns = {"unit": unit.id, "path": glimpsed} if glimpsed else None
    return state.private(kind, {"unit": unit.id, "path": path}, to=state.audience(unit.side), others_see=learns)


def _quarry(
    state: TacticalState, unit: TacticalUnit, near: list[tuple[TacticalUnit, int]], steps: int
) -> list[tuple[TacticalUnit, int]]:
    """The enemies that a unit on auto-fire might stop for within some steps, each with the greatest range."""
    return [
        (enemy, reach)
        for enemy, gap in (near if unit.direct_range and not unit.hold_fire else ())
        if gap - steps <= unit.direct_range and gap - steps <= (reach := reaction_range(state.field, unit, enemy))
    ]


def _targets(state: TacticalState, unit: TacticalUnit, quarry: list[tuple[TacticalUnit, int]]) -> list[TacticalUnit]:
    """Those that it would shoot at from where it is."""
    field = state.field
    return [
        enemy
        for enemy, reach in quarry
        if field.distance(unit.cell, enemy.cell) <= reach
        and enemy.alive
        and state.is_seen(enemy)
        and reaction(field, unit, enemy)
    ]


def march(state: TacticalState, unit: TacticalUnit, steps: list[tuple[int, int]]) -> Iterator[Event]:
    """Take steps, each a cell and its cost as planned.

    The unit halts before an enemy's hex, on taking losses or damage, and to shoot at an enemy who comes into effective
    range.
    """
    yield from abandon(state, unit)
    field = state.field
    cells = [unit.cell]
    from_hiding = unit.hidden
    near = field.lines.near(unit.cell, state.forces[1 - unit.side], len(steps) + state.longest_range)
    watchers = watching(state, unit, near, len(steps))
    quarry = _quarry(state, unit, near, len(steps))
    known = _targets(state, unit, quarry) if quarry else []
    for cell, cost in steps if unit.alive else ():
        cost = max(cost, field.step_cost(unit.mover.mobility, unit.cell, cell) or 0) if cell in field.works else cost
        if (cost > unit.points and not unit.fresh) or (
            cell in state.stacks and state.stacks[cell][0].side != unit.side
        ):
            break
        unit.points = max(0, unit.points - cost)
        before = unit.pieces, unit.carriers, unit.damage
        events = enter(state, unit, cell)
        cells.append(cell)
        events += reactions(state, unit, watchers) if watchers else ()
        halted = (unit.pieces, unit.carriers, unit.damage) != before
        targets = _targets(state, unit, quarry) if quarry and not halted else []
        sighted = next((enemy for enemy in targets if enemy not in known), None) if targets else None
        known = targets
        if sighted and (volley := reaction(field, unit, sighted)):
            events += fire_volley(state, unit, sighted, volley, auto=True)
        if events:
            yield trail(state, unit, cells, from_hiding=from_hiding)
            yield from events
            cells = [cell]
            from_hiding = False
        if halted or sighted:
            break
    if len(cells) > 1:
        yield trail(state, unit, cells, from_hiding=from_hiding)
