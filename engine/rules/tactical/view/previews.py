"""What pointing a unit at a hex could mean, in words."""

from contextlib import suppress
from math import prod

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.orders import IllegalOrder
from engine.play.views import Preview
from engine.rules.tactical.mechanics.gunnery import rating
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.mechanics.missions import Mission, Screen, barrage_chance, screen
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.schema.orders import MOST_WAYPOINTS, Face, Fire, Move, Redeploy, Strike, Write
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.unit_text import face


def placing(planner: Planner, unit: TacticalUnit, at: Hex) -> list[Preview]:
    """Setting a unit up in a hex, if that is allowed."""
    try:
        planner.redeploy(unit, at)
    except IllegalOrder:
        return []
    return [Preview(Redeploy(unit=unit.id, to=at), "Set up here")]


def strike(knowledge: TacticalKnowledge, at: Hex) -> list[Preview]:
    """Aiming the next air strike at a hex, unless friends are in it."""
    stack = knowledge.stack(knowledge.grid.cell(at))
    if stack and stack[0].side == knowledge.own_side:
        return []
    text = f"Strike {face(stack[-1]).label}" if stack else "Strike here, or the nearest rich target"
    return [Preview(Strike(at=at), text, hostile=True)]


def for_unit(planner: Planner, unit: TacticalUnit, at: Hex) -> list[Preview]:
    """All that a unit could do about a hex. Fire comes first where units are known to be, and movement elsewhere."""
    knowledge = planner.knowledge
    writing = _writing(knowledge, unit, at)
    if not knowledge.turn:
        return placing(planner, unit, at) + writing
    firing = _firing(planner, unit, at)
    moving = _moving(planner, unit, at) + _turning(knowledge, unit, at)
    if knowledge.stack(knowledge.grid.cell(at)):
        return firing + moving + writing
    return moving + firing + writing


def _writing(knowledge: TacticalKnowledge, unit: TacticalUnit, at: Hex) -> list[Preview]:
    if not knowledge.field.settings.written_orders or not knowledge.may_write(unit):
        return []
    grid = knowledge.grid
    orders = {"move here": Write(unit=unit.id, duty="move", hexes=(at,))}
    if unit.written.duty == "move" and 0 < len(unit.written.cells) < MOST_WAYPOINTS:
        waypoints = map(grid.hex, unit.written.cells)
        orders["then move here"] = Write(unit=unit.id, duty="move", hexes=(*waypoints, at))
    orders["attack this hex"] = Write(unit=unit.id, duty="attack", hexes=(at,))
    orders["support this hex by fire"] = Write(unit=unit.id, duty="support", hexes=(at,))
    for leader in knowledge.stack(grid.cell(at)):
        if leader is not unit and knowledge.own(leader.id):
            orders[f"follow {face(leader).label}"] = Write(unit=unit.id, duty="follow", leader=leader.id)
    orders["hold"] = Write(unit=unit.id)
    odds = f" ({knowledge.adoption_chance(unit):.0%} chance that it obeys)" if knowledge.turn else ""
    return [Preview(order, f"Write: {words}{odds}") for words, order in orders.items()]


def _firing(planner: Planner, unit: TacticalUnit, at: Hex) -> list[Preview]:
    """Fire at each unit in a hex, or at the hex itself. Orders that would come to the same are shown once."""
    stack = planner.knowledge.stack(planner.cell(at))
    if stack:
        orders = [Fire(unit=unit.id, at=at, target=enemy.id) for enemy in reversed(stack)]
    else:
        orders = [Fire(unit=unit.id, at=at), Fire(unit=unit.id, at=at, smoke=True)]
    by_text = {}
    for order in orders:
        with suppress(IllegalOrder):
            text = _fire_text(planner, unit, order)
            by_text[text] = Preview(order, text, hostile=True)
    return list(by_text.values())


def _fire_text(planner: Planner, unit: TacticalUnit, order: Fire) -> str:
    field = planner.knowledge.field
    cell = planner.cell(order.at)
    plan = planner.fire(unit, order.at, order.target, order.smoke)
    if isinstance(plan, Screen):
        return f"Fire smoke: {plan.chance:.0%} chance of a screen"
    victims = [part for enemy in planner.knowledge.stack(cell) for part in enemy.fighting]
    may_only_damage = field.settings.vehicle_damage and any(unit_type.has_sections for unit_type, _ in victims)
    harm = "penetration" if may_only_damage else "kill"
    if isinstance(plan, Mission):
        unharmed = prod((1 - barrage_chance(field, plan, unit_type, cell)) ** count for unit_type, count in victims)
        effect = f"{1 - unharmed:.0%} chance of a {harm} if on target" if victims else "unobserved"
        return f"Shell the hex: {effect}, {plan.scatter:.0%} chance of scatter"
    target, volley = plan
    aspect = ""
    if any(unit_type.armour for unit_type, _ in target.fighting):
        aspect = ", front" if volley.front else ", flank"
    verdict = rating(field.settings.direct_fire, volley.chance)
    text = f"Fire at {face(target).label}{aspect}: {volley.chance:.0%} chance of a {harm} ({verdict})"
    if unit.leading:
        text += "".join(f", {cause} +{bonus}%" for cause, bonus in unit.leading.hit_bonuses.items())
    return text


def _moving(planner: Planner, unit: TacticalUnit, at: Hex) -> list[Preview]:
    try:
        route = planner.move(unit, at)
    except IllegalOrder:
        return []
    field = planner.knowledge.field
    entered = [cell for cell, _ in route.steps]
    path = tuple(map(field.grid.hex, [unit.cell, *entered]))
    order = Move(unit=unit.id, to=at, abandon=bool(unit.stranded))
    warning = ""
    if unit.stranded:
        warning = f"The unit will abandon {counted(len(unit.stranded), 'vehicle')}, as full losses."
    if route.assault:
        text = f"Assault, at {unit.morale_bonus:+} morale for a leader" if unit.morale_bonus else "Assault"
        return [Preview(order, text, path, hostile=True, warning=warning)]
    cost = sum(cost for _, cost in route.steps)
    text = f"Move {counted(len(entered), 'hex', 'hexes')} for {cost} of {counted(unit.points, 'point')}"
    if not unit.flying and any("mines" in field.hex_effects(cell).works for cell in entered):
        text += ", through mines"
    if path[-1] != at:
        text += ", stopping short"
    return [Preview(order, text, path, warning=warning)]


def _turning(knowledge: TacticalKnowledge, unit: TacticalUnit, at: Hex) -> list[Preview]:
    cell = knowledge.grid.cell(at)
    direction = knowledge.field.bearing(unit.cell, cell)
    if cell == unit.cell or direction == unit.facing or not unit.can_turn:
        return []
    return [Preview(Face(unit=unit.id, direction=direction), f"Face {knowledge.grid.compass[direction]}")]


def aim(knowledge: TacticalKnowledge, unit: TacticalUnit, at: Hex) -> str:
    """Whether a unit can see a hex, and how it could fire at it."""
    field = knowledge.field
    cell = field.grid.cell(at)
    if cell == unit.cell:
        return ""
    stack = knowledge.stack(cell)
    seen_at = field.sighted_range(unit, cell, at_aircraft=any(other.flying for other in stack))
    if any(0 < seen_at <= len(mounting.weapon.hit) for mounting in unit.armed()):
        return "It can fire here directly."
    mission = knowledge.mission(unit, cell)
    # A hex that is known to be empty would get smoke rather than shells.
    if mission and (stack or mission.effect < 1):
        return "It can fire here only indirectly."
    if screen(field, unit, cell, knowledge.is_spotted(cell)):
        return "It can fire only smoke here."
    if mission:
        return "It can fire here only indirectly."
    return "It can see this hex, but not fire at it." if seen_at else "It cannot see this hex."
