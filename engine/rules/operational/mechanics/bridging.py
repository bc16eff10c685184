"""Blowing, repairing and building bridges."""

from collections.abc import Iterator

from engine.grid.hexes import DIRECTIONS
from engine.play.events import Event
from engine.rules.operational.mechanics.unit_actions import SPENT
from engine.rules.operational.schema.orders import Work
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.step_costs import hexside
from engine.rules.operational.state.units import Regiment


def refusal(state: OperationalState, regiment: Regiment, direction: int, work: Work) -> str | None:
    terrain = state.terrain
    cell = regiment.cell
    if not (regiment.demolition if work == "blow" else work in regiment.kind.abilities) or regiment.afloat:
        return f"It cannot {work} bridges."
    if direction not in DIRECTIONS or terrain.around(cell)[direction] < 0 or not terrain.river(cell, direction):
        return "There is no river there."
    bridge = terrain.bridge(cell, direction, state.bridges)
    if not {"blow": bridge is True, "repair": bridge is False, "build": bridge is not True}[work]:
        return "A bridge stands there." if bridge else f"There is no bridge to {work} there."
    if state.meets_enemy(cell, regiment.side, forts=work != "build"):
        return "The enemy is adjacent."
    return None if regiment.action else SPENT


def carry_out(state: OperationalState, regiment: Regiment, direction: int, work: Work) -> Iterator[Event]:
    """Everybody learns of a bridge that changes, but not who changed it."""
    side = hexside(regiment.cell, state.terrain.around(regiment.cell)[direction])
    rolls = [state.dice.roll(6)] if work == "blow" else []
    done = all(roll >= (regiment.demolition or 0) for roll in rolls)
    regiment.act()
    if done:
        state.bridges[side] = work != "blow"
        state.bridged = frozenset(state.bridges.items())
    if work != "blow":
        penalty = state.settings.crossing(state.terrain.river(regiment.cell, direction) or "").congestion
        last = state.turn + state.settings.movement.congestion_turns - 1
        state.marks.congestion |= {
            cell: [max(penalty, state.marks.congestion.get(cell, [0])[0]), last] for cell in side
        }
    state.changed()
    shown = {"at": state.coordinates(side[0]), "to": state.coordinates(side[1]), "work": work, "done": done}
    own = {"unit": regiment.id, "rolls": rolls, "hits_on": regiment.demolition, "irrevocable": True}
    yield state.private("bridge", shown | own, to=state.audience(regiment.side), others_see=shown if done else None)
