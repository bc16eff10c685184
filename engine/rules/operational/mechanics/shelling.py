"""Artillery firing by itself: to bombard a strongpoint, or to interdict a hex."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.mechanics import exposure, losses
from engine.rules.operational.mechanics.unit_actions import ACTION_SPENT, after_action
from engine.rules.operational.schema.events import BombardmentFacts, ShellingFacts
from engine.rules.operational.schema.results import DIE_FACES
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.turn_state import Placement
from engine.rules.operational.state.units import Regiment


def gun_refusal(state: OperationalState, regiment: Regiment, cell: int) -> str | None:
    """Why a unit's guns cannot fire at a hex in its own turn."""
    guns = regiment.kind.guns
    if guns is None or regiment.mode == "amphibious":
        return "It has no guns ready."
    if not regiment.has_action:
        return ACTION_SPENT
    if regiment.isolated:
        return "It is isolated."
    if state.terrain.distance(regiment.cell, cell) > guns.range:
        return f"Its range is {guns.range}."
    return None


def refusal(state: OperationalState, regiment: Regiment, cell: int, interdict: bool) -> str | None:
    """Why a unit cannot interdict a hex or, if not `interdict`, bombard it."""
    guns = regiment.kind.guns
    if interdict:
        if guns and not guns.interdicts:
            return "It cannot interdict."
    elif guns and not guns.bombard:
        return "It cannot bombard."
    elif cell not in state.forts or state.forts[cell].side == regiment.side:
        return "There is no enemy strongpoint there."
    if reason := gun_refusal(state, regiment, cell):
        return reason
    return None if state.terrain.land[cell] else "That is not land."


def interdict(state: OperationalState, regiment: Regiment, cell: int) -> Iterator[Event]:
    regiment.use_action()
    exposure.break_cover(state, regiment)
    state.now.placed.append(Placement(regiment.country, "shelling", cell))
    after_action(state, regiment.side)
    seen = ShellingFacts(at=state.coordinates(cell))
    facts = ShellingFacts(unit=regiment.id, origin=state.coordinates(regiment.cell), at=seen["at"])
    yield exposure.unit_event(state, "interdict", regiment, facts, others_see=seen)


def bombard(state: OperationalState, regiment: Regiment, cell: int) -> Iterator[Event]:
    hits_on = regiment.kind.guns.bombard if regiment.kind.guns else None
    assert hits_on, "The order would have been refused."
    regiment.use_action()
    exposure.break_cover(state, regiment)
    after_action(state, regiment.side)
    roll = state.dice.roll(DIE_FACES)
    hit = roll >= hits_on
    seen = BombardmentFacts(at=state.coordinates(cell), rolls=[roll], hits_on=hits_on, kills=int(hit))
    facts: BombardmentFacts = {"unit": regiment.id, "origin": state.coordinates(regiment.cell), **seen}
    yield exposure.unit_event(state, "bombard", regiment, facts, others_see=seen)
    state.chronicle.engage([regiment], ())
    if hit:
        yield from losses.damage_fort(state, cell, 1)
