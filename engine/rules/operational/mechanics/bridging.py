"""Blowing, repairing and building bridges."""

from collections.abc import Iterator

from engine.grid.hexes import DIRECTIONS
from engine.play.events import Event
from engine.rules.operational.mechanics.unit_actions import ACTION_SPENT
from engine.rules.operational.schema.events import BridgeFacts
from engine.rules.operational.schema.orders import BridgeWork
from engine.rules.operational.schema.results import DIE_FACES
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.marks import Congestion
from engine.rules.operational.state.step_costs import Hexside, hexside
from engine.rules.operational.state.units import Regiment


def refusal(state: OperationalState, regiment: Regiment, direction: int, work: BridgeWork) -> str | None:
    terrain = state.terrain
    cell = regiment.cell
    able = regiment.demolition is not None if work == "blow" else work in regiment.kind.abilities
    if not able or regiment.afloat:
        return f"It cannot {work} bridges."
    if direction not in DIRECTIONS or terrain.around(cell)[direction] < 0 or not terrain.river(cell, direction):
        return "There is no river there."
    whole = terrain.bridge(cell, direction, state.bridges)
    if whole and work != "blow":
        return "A bridge stands there."
    if (work == "blow" and not whole) or (work == "repair" and whole is None):
        return f"There is no bridge to {work} there."
    if state.meets_enemy(cell, regiment.side, forts=work != "build"):
        return "The enemy is adjacent."
    return None if regiment.has_action else ACTION_SPENT


def _congest(state: OperationalState, side: Hexside, river: str) -> None:
    """Slow the traffic at both ends of a new or repaired bridge."""
    congestion = state.marks.congestion
    penalty = state.settings.crossing(river).congestion
    last_turn = state.turn + state.settings.movement.congestion_turns - 1
    for cell in side:
        earlier_penalty = congestion[cell].penalty if cell in congestion else 0
        congestion[cell] = Congestion(max(penalty, earlier_penalty), last_turn)


def carry_out(state: OperationalState, regiment: Regiment, direction: int, work: BridgeWork) -> Iterator[Event]:
    """Work on a bridge. Everybody learns of one that changes, but not who changed it."""
    side = hexside(regiment.cell, state.terrain.around(regiment.cell)[direction])
    regiment.use_action()
    if work == "blow":
        rolls = [state.dice.roll(DIE_FACES)]
        done = rolls[0] >= (regiment.demolition or 0)
    else:
        rolls = []
        done = True
        _congest(state, side, state.terrain.river(regiment.cell, direction) or "")
    if done:
        state.set_bridge(side, whole=work != "blow")
    state.changed()
    one_end, other_end = map(state.coordinates, side)
    seen = BridgeFacts(at=one_end, to=other_end, work=work, done=done)
    facts: BridgeFacts = {
        **seen,
        "unit": regiment.id,
        "rolls": rolls,
        "hits_on": regiment.demolition,
        "irrevocable": True,
    }
    yield state.private("bridge", facts, to=state.audience(regiment.side), others_see=seen if done else None)
