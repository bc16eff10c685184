"""Units that turn into other types as a game goes on."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.mechanics import exposure
from engine.rules.operational.schema.definitions import Evolution
from engine.rules.operational.schema.events import EvolutionFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def _is_due(state: OperationalState, regiment: Regiment, evolution: Evolution) -> bool:
    if evolution.turn > state.turn or (evolution.trigger and evolution.trigger not in state.triggers.fired):
        return False
    if not evolution.out_of_line:
        return True
    in_supply = regiment.cell in state.supply[regiment.country]
    return in_supply and not state.meets_enemy(regiment.cell, regiment.side)


def _evolve(state: OperationalState, regiment: Regiment, evolution: Evolution) -> None:
    """Turn a unit into its next type. Any losses that it keeps never cost it its last step."""
    steps_lost = 0 if evolution.full_strength else regiment.full_steps - regiment.steps
    if regiment.evolved:
        regiment.later_evolutions += 1
    regiment.evolved = True
    kind = state.present_kind(regiment)
    regiment.kind = kind
    regiment.steps = max(regiment.full_steps - steps_lost, 1)
    del regiment.countdowns[regiment.full_steps - regiment.steps :]
    regiment.timed_replacements = kind.timed
    regiment.crates = kind.truck.crates if kind.truck else 0
    regiment.bullets = min(regiment.bullets, kind.bullets)
    regiment.reserve = min(regiment.reserve, 2 * kind.most_reserve)
    state.forget_sightings()
    state.changed()


def evolve_units(state: OperationalState, side: int) -> Iterator[Event]:
    """Change each of a side's units whose time has come. None changes twice in a turn."""
    for regiment in state.forces[side]:
        evolution = regiment.next_evolution
        if evolution and _is_due(state, regiment, evolution):
            _evolve(state, regiment, evolution)
            yield exposure.unit_event(state, "evolve", regiment, EvolutionFacts(unit=regiment.id, into=evolution.into))
