"""Losing equipment, sub-units and units."""

from collections.abc import Iterator

from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division, Part


def _keep(state: TheaterState, division: Division, part: Part, counts: list[int]) -> int:
    """Leave a sub-unit with so much or, if that is too little, with nothing. It gives the number of items lost."""
    items = sum(part.counts)
    value = part.value
    broken = sum(counts) * 100 < part.full * state.settings.combat.broken or not any(counts)
    part.recount([0] * len(counts) if broken else counts)
    state.now.lost[division.side] += value - part.value
    state.chronicle.lose(division, (value - part.value) / 20)
    if broken:
        state.now.broken[division.country] = state.now.broken.get(division.country, 0) + 1
        division.muster()
    return items - sum(part.counts)


def batter_part(state: TheaterState, division: Division, part: Part, ratio: int) -> int:
    """Each item is tested with a chance of `ratio` percent, and a tested one dies by its survivability."""
    rules = state.settings.combat
    hits = state.dice.hits
    counts = [
        count - hits(count, ratio * min(rules.frailty / (rules.toughness + kind.survivability), 1) / 100)
        for kind, count in zip(part.kinds, part.counts, strict=True)
    ]
    return _keep(state, division, part, counts) if counts != part.counts else 0


def inflict_losses(state: TheaterState, division: Division, ratio: int) -> int:
    return sum(batter_part(state, division, part, ratio) for part in division.living) if ratio else 0


def forfeit(state: TheaterState, division: Division, share: int) -> int:
    """Lose a percentage of every kind of equipment, to the nearest item."""
    kept = ((part, [count - half_up(count * share / 100) for count in part.counts]) for part in division.living)
    return sum(_keep(state, division, part, counts) for part, counts in list(kept))


def remove_destroyed(state: TheaterState, divisions: list[Division]) -> Iterator[Event]:
    """Remove any that have nothing left."""
    for division in [division for division in divisions if not division.living and division.state != "lost"]:
        state.lift(division)
        division.state = "lost"
        division.plot = ()
        yield state.public("destroyed", {"unit": division.id})
