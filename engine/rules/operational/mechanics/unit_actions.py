"""What a unit can do where it stands: dig in, extend its move, take a step, detach, board transport or land."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.play.events import Event
from engine.rules.operational.mechanics import exposure, losses, movement, supply
from engine.rules.operational.schema.orders import Deed
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

SPENT = "Its action is spent."
_SHARES = {"full": 100, "half": 50, "none": 0}
_STOCKS = {"truck": "trucks", "rail": "trains"}


class Risk(NamedTuple):
    dice: int
    hits_on: int
    enemy_steps: int


def landing_risk(state: OperationalState, regiment: Regiment, as_known: bool = False) -> Risk:
    """What landing here would risk or, `as_known`, what the units that are in plain view would make it risk."""
    rules = state.settings.landings
    near = state.terrain.within(regiment.cell, rules.range)[0].tolist()
    near = [cell for cell in near if state.holder(cell) == 1 - regiment.side]
    enemies = {unit for cell in near for unit in state.stacks.get(cell, ())}
    if as_known:
        enemies &= exposure.fully_exposed(state, regiment.side)
    steps = sum(unit.steps for unit in enemies)
    steps += sum(state.forts[cell].steps for cell in near if cell in state.forts)
    bands = sum(steps >= least for least in rules.steps)
    return Risk(min(regiment.steps, steps) * bool(bands), 7 - bands, steps)


def _boarding_refusal(state: OperationalState, regiment: Regiment, deed: Deed) -> str | None:
    cell = regiment.cell
    terrain = state.terrain
    on_line = terrain.road[cell] if deed == "truck" else terrain.board.flat("rail")[cell]
    if not state.now.stocks[regiment.country][_STOCKS[deed]]:
        return f"No {_STOCKS[deed]} are left."
    if regiment.moved or not on_line or state.owners[cell] != regiment.side:
        return f"It must begin the turn on a friendly {'road' if deed == 'truck' else 'rail'} hex."
    return (
        "It is next to an enemy hex."
        if any(state.owners[one] == 1 - regiment.side for one in terrain.beside(cell))
        else None
    )


def _replacement_refusal(state: OperationalState, regiment: Regiment) -> str | None:
    kind = regiment.kind.replacements
    if kind == "none" or regiment.steps == regiment.full_steps:
        return "It takes no replacements." if kind == "none" else "It is at full strength."
    if not state.supply[regiment.country].get(regiment.cell, 0) & supply.REPLACEMENTS:
        return "Its hex is not supplied with replacements."
    return None if state.now.stocks[regiment.country][kind] else f"No {kind} replacements are left."


def refusal(state: OperationalState, regiment: Regiment, deed: Deed) -> str | None:
    kind = regiment.kind
    cell = regiment.cell
    if deed == "skip":
        return "It has the skip mark already." if regiment.skipped else None
    if deed == "land":
        return (
            None
            if regiment.mode == "amphibious" and state.terrain.beach[cell]
            else "Only landing craft on a beach can land."
        )
    if regiment.afloat or not regiment.action:
        return "It is afloat." if regiment.afloat else SPENT
    if deed == "replace":
        return _replacement_refusal(state, regiment)
    if deed == "extend":
        return (
            "It cannot extend its move."
            if kind.extended <= kind.capacity
            else None
            if regiment.reserve
            else "Its reserve is empty."
        )
    if ("detachment" if deed == "detach" else deed) not in kind.abilities:
        return "It is not able to."
    if deed in _STOCKS:
        return _boarding_refusal(state, regiment, deed)
    if state.owners[cell] != regiment.side:
        return "The hex is not yet friendly."
    if deed == "entrench":
        return "It is entrenched already." if regiment.entrenched else None
    return None if losses.can_detach(state, cell) else "The hex has mines, a strongpoint or a detachment."


def embark(state: OperationalState, regiment: Regiment) -> None:
    """Give a unit the OPs of whatever carries it."""
    power = state.powers[regiment.country]
    by_land = 2 * {"truck": power.truck_ops, "rail": power.rail_ops}.get(regiment.mode, 0)
    regiment.lift = movement.SEA_STEP * state.settings.movement.sea if regiment.afloat else by_land


def _land(state: OperationalState, regiment: Regiment) -> Iterator[Event]:
    risk = landing_risk(state, regiment)
    rules = state.settings.landings
    rolls = [state.dice.roll(6) for _ in range(risk.dice)]
    hits = sum(roll >= risk.hits_on for roll in rolls)
    regiment.mode = "land"
    regiment.share = _SHARES[rules.movement]
    regiment.moved = True
    regiment.skipped = False
    regiment.action &= rules.keeps_action
    movement.claim(state, regiment.side, [regiment.cell])
    exposure.prove(state, regiment, [regiment.cell])
    state.changed()
    facts = {
        "at": state.coordinates(regiment.cell),
        "rolls": rolls,
        "hits_on": risk.hits_on,
        "kills": hits,
        "irrevocable": True,
    }
    yield exposure.about(state, "land", regiment, facts)
    for _ in range(hits):
        yield from losses.lose_step(state, regiment, in_combat=False)


def perform(state: OperationalState, regiment: Regiment, deed: Deed) -> Iterator[Event]:
    stocks = state.now.stocks[regiment.country]
    match deed:
        case "skip":
            regiment.skipped = True
            return
        case "land":
            yield from _land(state, regiment)
            return
        case "entrench":
            regiment.entrenched = True
        case "extend":
            regiment.extended = True
        case "replace":
            stocks[regiment.kind.replacements] -= 1
            losses.replace_step(regiment)
        case "detach":
            losses.leave_detachment(state, regiment)
        case "truck" | "rail":
            stocks[_STOCKS[deed]] -= 1
            regiment.mode = deed
            regiment.entrenched = False
            embark(state, regiment)
    regiment.act()
    state.changed(
        *((name, regiment.side, False) for name in ("zones", "tolls")),
        ("ground", regiment.side),
        ("exposed", regiment.side),
    )
    yield exposure.about(state, deed, regiment, {})
