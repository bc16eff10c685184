"""Carrying out a move, step by step, under fire."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.engineering import meet_obstacles
from engine.rules.tactical.fire import fire_volley, reactions, watching
from engine.rules.tactical.gunnery import reaction, reaction_range
from engine.rules.tactical.hiding import flush_out
from engine.rules.tactical.losses import abandon
from engine.rules.tactical.troops import Troop


def enter(battle: Battle, troop: Troop, cell: int) -> list[Event]:
    """Put a unit in the next hex, with all that follows but the cost and the enemy's fire."""
    troop.facing = battle.field.bearing(troop.cell, cell)
    troop.moved = troop.moving = True
    troop.static = troop.hidden = False
    battle.place(troop, cell)
    battle.entered[troop.side].add(cell)
    battle.look(troop)
    events = flush_out(battle, troop) if battle.ambushes else []
    if not troop.flying and battle.field.footing(cell).works:
        events += meet_obstacles(battle, troop)
    return events + occupy(battle, troop) if troop.alive else events


def occupy(battle: Battle, troop: Troop) -> list[Event]:
    """On the ground, take the objectives in a unit's hex. Tick off the waypoints next to it, if they need no taking."""
    distance, events = battle.field.distance, []
    while len(troop.written.cells) > 1 and distance(troop.cell, troop.written.cells[0]) <= 1:
        troop.written = troop.written._replace(cells=troop.written.cells[1:])
    for id, (cell, _) in battle.objectives.items() if troop.cell in battle.objective_cells and not troop.flying else ():
        if cell == troop.cell and battle.holders[id] != troop.side:
            battle.holders[id] = troop.side
            facts = {"objective": id, "side": battle.sides[troop.side], "at": battle.coordinates(cell)}
            events.append(battle.public("objective", facts))
    commander, leg = battle.standing.of(troop.formation)
    if commander:
        for waypoint in battle.standing.waypoints[commander.id][leg:]:
            if distance(troop.cell, waypoint) > 1 or any(
                cell == waypoint and battle.holders[id] != troop.side for id, (cell, _) in battle.objectives.items()
            ):
                break
            battle.standing.legs[commander.id] = leg = leg + 1
    return events


def trail(battle: Battle, troop: Troop, cells: list[int], kind: str = "move", from_hiding: bool = False) -> Event:
    """The enemy learns the hexes of a move that he can see."""
    enemy = battle.intelligence[1 - troop.side]
    sees, path = (enemy.airspace.data if troop.flying else enemy.sees), [battle.coordinates(cell) for cell in cells]
    glimpsed = [
        at for cell, at in zip(cells, path, strict=True) if sees[cell] and not (from_hiding and cell == cells[0])
    ]
    learns = {"unit": troop.id, "path": glimpsed} if glimpsed else None
    return battle.private(kind, {"unit": troop.id, "path": path}, to=battle.audience(troop.side), others_see=learns)


def _quarry(battle: Battle, troop: Troop, near: list[tuple[Troop, int]], steps: int) -> list[tuple[Troop, int]]:
    """The enemies that a unit on auto-fire might stop for within some steps, each with the greatest range."""
    return [
        (enemy, reach)
        for enemy, gap in (near if troop.direct_range and not troop.hold_fire else ())
        if gap - steps <= troop.direct_range and gap - steps <= (reach := reaction_range(battle.field, troop, enemy))
    ]


def _targets(battle: Battle, troop: Troop, quarry: list[tuple[Troop, int]]) -> list[Troop]:
    """Those that it would shoot at from where it is."""
    field = battle.field
    return [
        enemy
        for enemy, reach in quarry
        if field.distance(troop.cell, enemy.cell) <= reach
        and enemy.alive
        and battle.is_seen(enemy)
        and reaction(field, troop, enemy)
    ]


def march(battle: Battle, troop: Troop, steps: list[tuple[int, int]]) -> Iterator[Event]:
    """Take steps, each a cell and its cost as planned.

    The unit halts before an enemy's hex, on taking losses or damage, and to shoot at an enemy who comes into effective
    range.
    """
    yield from abandon(battle, troop)
    field, cells, from_hiding = battle.field, [troop.cell], troop.hidden
    near = field.lines.near(troop.cell, battle.forces[1 - troop.side], len(steps) + battle.longest_range)
    watchers, quarry = watching(battle, troop, near, len(steps)), _quarry(battle, troop, near, len(steps))
    known = _targets(battle, troop, quarry) if quarry else []
    for cell, cost in steps if troop.alive else ():
        cost = max(cost, field.step_cost(troop.mover.mobility, troop.cell, cell) or 0) if cell in field.works else cost
        if (cost > troop.points and not troop.fresh) or (
            cell in battle.stacks and battle.stacks[cell][0].side != troop.side
        ):
            break
        troop.points = max(0, troop.points - cost)
        before = troop.pieces, troop.carriers, troop.damage
        events = enter(battle, troop, cell)
        cells.append(cell)
        events += reactions(battle, troop, watchers) if watchers else ()
        halted = (troop.pieces, troop.carriers, troop.damage) != before
        targets = _targets(battle, troop, quarry) if quarry and not halted else []
        sighted = next((enemy for enemy in targets if enemy not in known), None) if targets else None
        known = targets
        if sighted and (volley := reaction(field, troop, sighted)):
            events += fire_volley(battle, troop, sighted, volley, auto=True)
        if events:
            yield trail(battle, troop, cells, from_hiding=from_hiding)
            yield from events
            cells, from_hiding = [cell], False
        if halted or sighted:
            break
    if len(cells) > 1:
        yield trail(battle, troop, cells, from_hiding=from_hiding)
