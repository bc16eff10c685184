"""Driving into a side's hidden minefield."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.skirmish.mechanics import duels, repairs
from engine.rules.skirmish.schema.events import MinesFacts
from engine.rules.skirmish.state.game_state import Casualty, SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


def strike(state: SkirmishState, vehicle: Vehicle, cell: int) -> Iterator[Event]:
    """Roll for a unit that has met mines. If it is hit its type is known, and it is recovered as an attacker is."""
    rules = state.settings.mines
    state.concealment.meet_mines(state.enemy_of(vehicle.side), cell)
    rolls, result = duels.roll_for_harm(state, rules.hit, rules.destroy)
    is_hit = result != "unharmed"
    if is_hit:
        vehicle.revealed = True
    facts = MinesFacts(
        unit=vehicle.id,
        at=state.coordinates(cell),
        result=result,
        kills=1 if is_hit else 0,
        hit=rules.hit,
        destroy=rules.destroy,
        rolls=rolls,
    )
    yield state.unit_event("mines", vehicle, facts)
    if is_hit:
        state.chronicle.engage([], [vehicle])
        state.casualties = [Casualty(vehicle.id, result, attacker=True)]
        yield from repairs.send_reports(state)
