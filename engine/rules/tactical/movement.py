"""Carrying out a move, step by step, under fire."""

from collections.abc import Iterator

from engine.play.dice import Dice
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.fire import fire_volley, reactions
from engine.rules.tactical.gunnery import reaction
from engine.rules.tactical.troops import Troop


def enter(battle: Battle, troop: Troop, cell: int) -> list[Event]:
    """Put a unit in the next hex, with all that follows but the cost: its view, its waypoints and any objective."""
    troop.facing = battle.field.bearing(troop.cell, cell)
    troop.moved = troop.moving = True
    troop.static = False
    battle.place(troop, cell)
    battle.entered[troop.side].add(cell)
    battle.look(troop)
    return occupy(battle, troop)


def occupy(battle: Battle, troop: Troop) -> list[Event]:
    """Take the objectives in a unit's hex, and tick off the waypoints that it is in or next to."""
    if commander := battle.commanders[troop.formation]:
        for waypoint in commander.orders.waypoints[battle.legs.get(commander.id, 0) :]:
            if battle.field.distance(troop.cell, battle.field.grid.cell(waypoint)) > 1:
                break
            battle.legs[commander.id] = battle.legs.get(commander.id, 0) + 1
    events = []
    for id, (cell, _) in battle.objectives.items():
        if cell == troop.cell and battle.holders[id] != troop.side:
            battle.holders[id] = troop.side
            facts = {"objective": id, "side": battle.sides[troop.side], "at": battle.where(cell)}
            events.append(battle.event("objective", facts))
    return events


def trail(battle: Battle, troop: Troop, cells: list[int], kind: str = "move") -> Event:
    """The enemy learns the hexes of a move that he can see."""
    enemy = 1 - troop.side
    glimpsed = [battle.where(cell) for cell in cells if battle.seen[enemy][cell]]
    facts = {"unit": troop.id, "path": [battle.where(cell) for cell in cells]}
    return battle.veiled(kind, facts, enemy, {"unit": troop.id, "path": glimpsed} if glimpsed else None)


def _targets(battle: Battle, troop: Troop) -> list[Troop]:
    """The enemies that a unit on auto-fire would shoot at from where it is."""
    seen = battle.seen[troop.side]
    enemies = () if troop.hold_fire or not troop.direct_range else battle.forces[1 - troop.side]
    return [enemy for enemy in enemies if seen[enemy.cell] and reaction(battle.field, troop, enemy)]


def march(battle: Battle, dice: Dice, troop: Troop, steps: list[tuple[int, int]]) -> Iterator[Event]:
    """Take steps, each a cell and its cost.

    The unit halts before an enemy's hex, on taking losses, and to shoot at an enemy who comes into effective range.
    """
    cells, known = [troop.cell], _targets(battle, troop)
    for cell, cost in steps:
        if any(other.side != troop.side for other in battle.stacks.get(cell, ())):
            break
        troop.points = max(0, troop.points - cost)
        strength = troop.value
        events = enter(battle, troop, cell)
        cells.append(cell)
        events += reactions(battle, dice, troop)
        halted = troop.value < strength
        targets = [] if halted else _targets(battle, troop)
        sighted = next((enemy for enemy in targets if enemy not in known), None)
        known = targets
        if sighted and (volley := reaction(battle.field, troop, sighted)):
            events += fire_volley(battle, dice, troop, sighted, volley, auto=True)
        if events:
            yield trail(battle, troop, cells)
            yield from events
            cells = [cell]
        if halted or sighted:
            break
    if len(cells) > 1:
        yield trail(battle, troop, cells)
