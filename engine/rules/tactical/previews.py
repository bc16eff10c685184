"""What pointing a unit at a hex could mean, in words."""

from contextlib import suppress
from math import prod

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.orders import IllegalOrder
from engine.play.views import Preview
from engine.rules.tactical.gunnery import Mission, barrage_chance, rating
from engine.rules.tactical.orders import Face, Fire, Move, Redeploy
from engine.rules.tactical.planning import Planner
from engine.rules.tactical.troops import Troop


def previews(planner: Planner, troop: Troop, at: Hex, setting_up: bool) -> list[Preview]:
    """Fire comes first where an enemy is known, and movement elsewhere."""
    field, cell = planner.field, planner.field.grid.cell(at)
    fires, moves, turns = [], [], []
    if setting_up:
        with suppress(IllegalOrder):
            planner.redeploy(troop, at)
            return [Preview(Redeploy(unit=troop.id, to=at), "Set up here")]
        return []
    targets: list[Troop | None] = [*reversed(planner.known.stack(cell))]
    for enemy in targets or [None]:
        with suppress(IllegalOrder):
            fires.append(_fire(planner, troop, at, enemy))
    with suppress(IllegalOrder):
        moves.append(_move(planner, troop, at))
    if cell != troop.cell and (direction := field.bearing(troop.cell, cell)) != troop.facing:
        turns.append(Preview(Face(unit=troop.id, direction=direction), f"Face {field.grid.compass[direction]}"))
    fires = list({preview.text: preview for preview in fires}.values())
    return fires + moves + turns if planner.known.stack(cell) else moves + fires + turns


def _fire(planner: Planner, troop: Troop, at: Hex, enemy: Troop | None) -> Preview:
    field, order = planner.field, Fire(unit=troop.id, at=at, target=enemy.id if enemy else None)
    planned, cell = planner.fire(troop, at, order.target), field.grid.cell(at)
    if isinstance(planned, Mission):
        pieces = [part for target in planner.known.stack(cell) for part in target.fighting()]
        kill = 1 - prod((1 - barrage_chance(field, planned, kit, cell)) ** count for kit, count in pieces)
        effect = f"{kill:.0%} chance of a kill if on target" if pieces else "unobserved"
        return Preview(order, f"Shell the hex: {effect}, {planned.scatter:.0%} chance of scatter", hostile=True)
    target, volley = planned
    verdict = rating(field.settings.direct_fire, volley.chance)
    aspect = (", front" if volley.front else ", flank") if any(kit.armour for kit, _ in target.fighting()) else ""
    text = f"Fire at {target.face().label}{aspect}: {volley.chance:.0%} chance of a kill ({verdict})"
    return Preview(order, text, hostile=True)


def _move(planner: Planner, troop: Troop, at: Hex) -> Preview:
    route, grid = planner.move(troop, at), planner.field.grid
    path = tuple(grid.hex(cell) for cell in (troop.cell, *(cell for cell, _ in route.steps)))
    if route.assault:
        return Preview(Move(unit=troop.id, to=at), "Assault", path, hostile=True)
    cost = sum(cost for _, cost in route.steps)
    text = f"Move {counted(len(route.steps), 'hex', 'hexes')} for {cost} of {counted(troop.points, 'point')}"
    return Preview(Move(unit=troop.id, to=at), text if path[-1] == at else f"{text}, stopping short", path)
