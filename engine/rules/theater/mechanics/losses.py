"""Losing equipment, sub-units and units."""

from collections.abc import Iterator

from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.schema.events import UnitFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import (
    TWENTIETHS_PER_POINT,
    Division,
    SubUnitState,
)


def _reduce_to(state: TheaterState, division: Division, sub_unit: SubUnitState, counts: list[int]) -> int:
    """Leave a sub-unit with so many items or, if those are too few, with none. Return how many it has lost."""
    items_before = sum(sub_unit.counts)
    value_before = sub_unit.value
    items_left = sum(counts)
    if not items_left or items_left * 100 < sub_unit.full_count * state.settings.combat.broken:
        sub_unit.set_counts([0] * len(counts))
        division.update_living()
        tally = state.now.sub_units_lost
        tally[division.country] = tally.get(division.country, 0) + 1
    else:
        sub_unit.set_counts(counts)
    value_lost = value_before - sub_unit.value
    state.now.value_lost[division.side] += value_lost
    state.chronicle.lose(division, value_lost / TWENTIETHS_PER_POINT)
    return items_before - sum(sub_unit.counts)


def inflict_on_sub_unit(state: TheaterState, division: Division, sub_unit: SubUnitState, ratio: int) -> int:
    """Put a sub-unit under fire, and return how many items it loses.

    Each item is tested with a chance of `ratio` percent, and a tested one dies by its survivability.
    """
    rules = state.settings.combat
    counts = []
    for equipment, count in zip(sub_unit.types, sub_unit.counts, strict=True):
        dies_if_tested = min(rules.frailty / (rules.toughness + equipment.survivability), 1)
        counts.append(count - state.dice.hits(count, ratio * dies_if_tested / 100))
    if counts == sub_unit.counts:
        return 0
    return _reduce_to(state, division, sub_unit, counts)


def inflict_losses(state: TheaterState, division: Division, ratio: int) -> int:
    """Put every sub-unit of a unit under fire, and return how many items it loses."""
    if not ratio:
        return 0
    return sum(inflict_on_sub_unit(state, division, sub_unit, ratio) for sub_unit in division.living)


def lose_share(state: TheaterState, division: Division, percent: int) -> int:
    """Take a percentage of every type of a unit's equipment, to the nearest item, and return how many it loses."""
    items = 0
    for sub_unit in division.living:
        counts = [count - half_up(count * percent / 100) for count in sub_unit.counts]
        items += _reduce_to(state, division, sub_unit, counts)
    return items


def remove_destroyed(state: TheaterState, divisions: list[Division]) -> Iterator[Event]:
    """Remove any of some units that have nothing left."""
    for division in divisions:
        if not division.living and division.status != "lost":
            state.remove(division, "lost")
            yield state.public("destroyed", UnitFacts(unit=division.id))
            if division.leader:
                yield state.private("leader_lost", UnitFacts(unit=division.id), to=state.audience(division.side))
