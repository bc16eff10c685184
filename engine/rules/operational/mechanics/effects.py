"""What a trigger's effects do to units."""

from collections.abc import Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.rules.operational.mechanics import exposure
from engine.rules.operational.schema.events import UnitFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def _units_under(state: OperationalState, formation: str) -> list[Regiment]:
    units = state.scenario.units_under(formation)
    return [state.regiments[unit.id] for unit in units if unit.id in state.regiments]


def _release(state: OperationalState, formation: str) -> None:
    for regiment in _units_under(state, formation):
        if regiment.status == "waiting":
            regiment.arrival_turn = state.turn


def _withdraw(state: OperationalState, formation: str) -> Iterator[Event]:
    for regiment in _units_under(state, formation):
        if regiment.status == "active":
            yield exposure.unit_event(state, "withdraw", regiment, UnitFacts(unit=regiment.id))
        if regiment.status in ("waiting", "active"):
            state.take_off(regiment, "withdrawn")


def carry_out(state: OperationalState, effect: Effect) -> Iterator[Event]:
    """Do whatever an effect means under these rules. The kernel sees to the rest."""
    if effect.release:
        _release(state, effect.release.formation)
    elif effect.withdraw:
        yield from _withdraw(state, effect.withdraw.formation)
