"""What a unit can do where it stands: dig in, extend its move, take a step, detach, board transport or land."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.play.events import Event
from engine.rules.operational.mechanics import entry_penalties, exposure, losses, movement, supply
from engine.rules.operational.schema.events import LandingFacts, UnitFacts
from engine.rules.operational.schema.orders import UnitAction
from engine.rules.operational.schema.results import DIE_FACES
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

ACTION_SPENT = "Its action is spent."
PLANNING_NOTES = ("planning notes",)
"""The key in the state's cache for what players work out from the position, which a unit's action leaves as it was."""
_MOVEMENT_AFTER_LANDING = {"full": 100, "half": 50, "none": 0}
_TRANSPORT_STOCKS = {"truck": "trucks", "rail": "trains"}


class LandingRisk(NamedTuple):
    """The dice that are rolled against a unit as it lands. Each hit costs it a step."""

    dice: int
    hits_on: int
    enemy_steps: int


def landing_risk(state: OperationalState, regiment: Regiment, as_known: bool = False) -> LandingRisk:
    """What landing here would risk or, `as_known`, what the units that are in plain view would make it risk."""
    rules = state.settings.landings
    in_range, _ = state.terrain.within(regiment.cell, rules.range)
    enemy_cells = [cell for cell in in_range.tolist() if state.holder(cell) == 1 - regiment.side]
    enemies = {enemy for cell in enemy_cells for enemy in state.stacks.at(cell)}
    if as_known:
        enemies &= state.sightings(regiment.side).fully_exposed
    steps = sum(enemy.steps for enemy in enemies)
    steps += sum(state.forts[cell].steps for cell in enemy_cells if cell in state.forts)
    faces_that_hit = sum(steps >= least for least in rules.steps)
    dice = min(regiment.steps, steps) if faces_that_hit else 0
    return LandingRisk(dice, DIE_FACES + 1 - faces_that_hit, steps)


def enemy_hex_refusal(state: OperationalState, regiment: Regiment) -> str | None:
    """No unit boards any transport next to a hex that the enemy owns."""
    if any(state.owners[neighbour] == 1 - regiment.side for neighbour in state.terrain.beside(regiment.cell)):
        return "It is next to an enemy hex."
    return None


def _boarding_refusal(state: OperationalState, regiment: Regiment, action: UnitAction) -> str | None:
    cell = regiment.cell
    terrain = state.terrain
    stock = _TRANSPORT_STOCKS[action]
    if not state.now.stocks[regiment.country][stock]:
        return f"No {stock} are left."
    on_line = terrain.road[cell] if action == "truck" else terrain.board.flat("rail")[cell]
    if regiment.moved or not on_line or state.owners[cell] != regiment.side:
        line = "road" if action == "truck" else "rail"
        return f"It must begin the turn on a friendly {line} hex."
    return enemy_hex_refusal(state, regiment)


def _replacement_refusal(state: OperationalState, regiment: Regiment) -> str | None:
    pool = regiment.kind.replacements
    if pool == "none":
        return "It takes no replacements."
    if regiment.steps == regiment.full_steps:
        return "It is at full strength."
    if not state.supply[regiment.country].get(regiment.cell, 0) & supply.REPLACEMENTS:
        return "Its hex is not supplied with replacements."
    return None if state.now.stocks[regiment.country][pool] else f"No {pool} replacements are left."


def _extension_refusal(regiment: Regiment) -> str | None:
    if regiment.kind.extended <= regiment.kind.capacity:
        return "It cannot extend its move."
    return None if regiment.reserve else "Its reserve is empty."


def refusal(state: OperationalState, regiment: Regiment, action: UnitAction) -> str | None:
    cell = regiment.cell
    if action == "skip":
        return "It has the skip mark already." if regiment.skipped else None
    if action == "land":
        can_land = regiment.mode == "amphibious" and state.terrain.beach[cell]
        return None if can_land else "Only landing craft on a beach can land."
    if regiment.afloat:
        return "It is afloat."
    if not regiment.has_action:
        return ACTION_SPENT
    if action in ("extend", *_TRANSPORT_STOCKS) and state.is_fixed(regiment):
        return movement.fixed_refusal(state, [regiment])
    if action == "replace":
        return _replacement_refusal(state, regiment)
    if action == "extend":
        return _extension_refusal(regiment)
    ability = "detachment" if action == "detach" else action
    if ability not in regiment.kind.abilities:
        return "It is not able to."
    if action in _TRANSPORT_STOCKS:
        return _boarding_refusal(state, regiment, action)
    if state.owners[cell] != regiment.side:
        return "The hex is not yet friendly."
    if action == "entrench":
        return "It is entrenched already." if regiment.entrenched else None
    return None if losses.can_detach(state, cell) else "The hex has mines, a strongpoint or a detachment."


def give_transport_ops(state: OperationalState, regiment: Regiment) -> None:
    """Give a unit that is carried a turn's OPs of whatever carries it."""
    rules = state.country_rules[regiment.country]
    if regiment.afloat:
        regiment.transport_ops = movement.SEA_STEP * state.settings.movement.sea
    elif regiment.mode == "truck":
        regiment.transport_ops = 2 * rules.truck_ops
    else:
        regiment.transport_ops = 2 * rules.rail_ops


def _land(state: OperationalState, regiment: Regiment) -> Iterator[Event]:
    risk = landing_risk(state, regiment)
    rules = state.settings.landings
    rolls = [state.dice.roll(DIE_FACES) for _ in range(risk.dice)]
    hits = sum(roll >= risk.hits_on for roll in rolls)
    regiment.mode = "land"
    regiment.movement_percent = _MOVEMENT_AFTER_LANDING[rules.movement]
    regiment.moved = True
    regiment.skipped = False
    if not rules.keeps_action:
        regiment.has_action = False
    movement.claim(state, regiment.side, [regiment.cell])
    exposure.reveal(state, regiment, [regiment.cell])
    state.changed()
    at = state.coordinates(regiment.cell)
    facts = LandingFacts(unit=regiment.id, at=at, rolls=rolls, hits_on=risk.hits_on, kills=hits, irrevocable=True)
    yield exposure.unit_event(state, "land", regiment, facts)
    for _ in range(hits):
        yield from losses.lose_step(state, regiment, in_combat=False)


def after_action(state: OperationalState, side: int) -> None:
    """Say that the state has changed by an action that has moved no unit and hurt no enemy."""
    state.changed(keep=[*entry_penalties.still_valid(side), PLANNING_NOTES])


def perform(state: OperationalState, regiment: Regiment, action: UnitAction) -> Iterator[Event]:
    stocks = state.now.stocks[regiment.country]
    match action:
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
            stocks[_TRANSPORT_STOCKS[action]] -= 1
            regiment.mode = action
            regiment.entrenched = False
            give_transport_ops(state, regiment)
    regiment.use_action()
    after_action(state, regiment.side)
    yield exposure.unit_event(state, action, regiment, UnitFacts(unit=regiment.id))
