"""What pointing a unit at a hex could mean, in words."""

from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.orders import IllegalOrder
from engine.play.views import Preview
from engine.rules.tactical.mechanics.gunnery import rating
from engine.rules.tactical.mechanics.missions import Mission, Screen, barrage_chance, mission, screen
from engine.rules.tactical.schema.orders import MOST_WAYPOINTS, Face, Fire, Move, Redeploy, Strike, Write
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.unit_text import face

if TYPE_CHECKING:
    from engine.rules.tactical.view.view import TacticalView


def placing(view: "TacticalView", unit: TacticalUnit, at: Hex) -> list[Preview]:
    with suppress(IllegalOrder):
        view.planner.redeploy(unit, at)
        return [Preview(Redeploy(unit=unit.id, to=at), "Set up here")]
    return []


def strike(view: "TacticalView", at: Hex) -> list[Preview]:
    stack = view.stack(view.field.grid.cell(at))
    text = f"Strike {face(stack[-1]).label}" if stack else "Strike here, or the nearest rich target"
    return [] if stack and stack[0].side == view.side else [Preview(Strike(at=at), text, hostile=True)]


def previews(view: "TacticalView", unit: TacticalUnit, at: Hex) -> list[Preview]:
    """Fire comes first where an enemy is known, and movement elsewhere."""
    field = view.field
    cell = view.field.grid.cell(at)
    writings = _writings(view, unit, at) if field.settings.written_orders and view.may_write(unit) else []
    if not view.turn:
        return placing(view, unit, at) + writings
    fires = []
    moves = []
    turns = []
    enemies = [Fire(unit=unit.id, at=at, target=enemy.id) for enemy in reversed(view.stack(cell))]
    for order in enemies or [Fire(unit=unit.id, at=at), Fire(unit=unit.id, at=at, smoke=True)]:
        with suppress(IllegalOrder):
            fires.append(_fire(view, unit, order))
    with suppress(IllegalOrder):
        moves.append(_move(view, unit, at))
    if cell != unit.cell and (direction := field.bearing(unit.cell, cell)) != unit.facing:
        turns.append(Preview(Face(unit=unit.id, direction=direction), f"Face {field.grid.compass[direction]}"))
    fires = list({preview.text: preview for preview in fires}.values())
    return (fires + moves + turns if enemies else moves + turns + fires) + writings


def _writings(view: "TacticalView", troop: TacticalUnit, at: Hex) -> list[Preview]:
    grid = view.field.grid
    unit = troop.id
    stack = view.stack(view.field.grid.cell(at))
    route = tuple(map(grid.hex, troop.written.cells)) if troop.written.duty == "move" else ()
    orders = {
        "move here": Write(unit=unit, duty="move", hexes=(at,)),
        **(
            {"then move here": Write(unit=unit, duty="move", hexes=(*route, at))}
            if 0 < len(route) < MOST_WAYPOINTS
            else {}
        ),
        "attack this hex": Write(unit=unit, duty="attack", hexes=(at,)),
        "support this hex by fire": Write(unit=unit, duty="support", hexes=(at,)),
        **{
            f"follow {face(one).label}": Write(unit=unit, duty="follow", leader=one.id)
            for one in stack
            if one is not troop and view.own(one.id)
        },
        "hold": Write(unit=unit),
    }
    odds = f" ({view.adoption(troop):.0%} chance that it obeys)" if view.turn else ""
    return [Preview(order, f"Write: {words}{odds}") for words, order in orders.items()]


def _fire(view: "TacticalView", unit: TacticalUnit, order: Fire) -> Preview:
    field = view.field
    cell = view.field.grid.cell(order.at)
    planned = view.planner.fire(unit, order.at, order.target, order.smoke)
    if isinstance(planned, Screen):
        return Preview(order, f"Fire smoke: {planned.chance:.0%} chance of a screen", hostile=True)
    pieces = [part for target in view.stack(cell) for part in target.fighting]
    harm = "penetration" if field.settings.vehicle_damage and any(kit.has_sections for kit, _ in pieces) else "kill"
    if isinstance(planned, Mission):
        kill = 1 - prod((1 - barrage_chance(field, planned, kit, cell)) ** count for kit, count in pieces)
        effect = f"{kill:.0%} chance of a {harm} if on target" if pieces else "unobserved"
        return Preview(order, f"Shell the hex: {effect}, {planned.scatter:.0%} chance of scatter", hostile=True)
    target, volley = planned
    verdict = rating(field.settings.direct_fire, volley.chance)
    aspect = (", front" if volley.front else ", flank") if any(kit.armour for kit, _ in target.fighting) else ""
    text = f"Fire at {face(target).label}{aspect}: {volley.chance:.0%} chance of a {harm} ({verdict})"
    return Preview(order, text, hostile=True)


def _move(view: "TacticalView", unit: TacticalUnit, at: Hex) -> Preview:
    route = view.planner.move(unit, at)
    grid = view.field.grid
    path = tuple(grid.hex(cell) for cell in (unit.cell, *(cell for cell, _ in route.steps)))
    order = Move(unit=unit.id, to=at, abandon=bool(unit.stranded))
    warning = f"The unit will abandon {counted(len(unit.stranded), 'vehicle')}, as full losses." * order.abandon
    if route.assault:
        return Preview(order, "Assault", path, True, warning)
    cost = sum(cost for _, cost in route.steps)
    mined = not unit.flying and any("mines" in view.field.footing(cell).works for cell, _ in route.steps)
    text = f"Move {counted(len(route.steps), 'hex', 'hexes')} for {cost} of {counted(unit.points, 'point')}"
    return Preview(
        order, text + ", through mines" * mined + ", stopping short" * (path[-1] != at), path, False, warning
    )


def aim(view: "TacticalView", unit: TacticalUnit, at: Hex) -> str:
    field = view.field
    cell = view.field.grid.cell(at)
    seen_at = field.sighted_range(unit, cell, any(one.flying for one in view.stack(cell)))
    spotted = view.is_spotted(cell)
    if cell == unit.cell:
        return ""
    if any(0 < seen_at <= len(weapon.hit) for _, _, weapon, _ in unit.armed()):
        return "It can fire here directly."
    if (shelling := mission(field, unit, cell, view.control(unit), spotted)) and (
        view.stack(cell) or shelling.effect < 1
    ):
        return "It can fire here only indirectly."
    if screen(field, unit, cell, spotted):
        return "It can fire only smoke here."
    if shelling:
        return "It can fire here only indirectly."
    return "It can see this hex, but not fire at it." if seen_at else "It cannot see this hex."
