"""Losing equipment, sub-units and units."""

from collections.abc import Iterator

from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.divisions import Division, Part
from engine.rules.theater.war import War


def _keep(war: War, division: Division, part: Part, counts: list[int]) -> int:
    """Leave a sub-unit with so much or, if that is too little, with nothing. It gives the number of items lost."""
    items, value = sum(part.counts), part.value
    broken = sum(counts) * 100 < part.full * war.settings.combat.broken or not any(counts)
    part.recount([0] * len(counts) if broken else counts)
    war.now.lost[division.side] += value - part.value
    war.chronicle.lose(division, (value - part.value) / 20)
    if broken:
        war.now.broken[division.country] = war.now.broken.get(division.country, 0) + 1
        division.muster()
    return items - sum(part.counts)


def batter_part(war: War, division: Division, part: Part, ratio: int) -> int:
    """Each item is tested with a chance of `ratio` percent, and a tested one dies by its survivability."""
    rules, hits = war.settings.combat, war.dice.hits
    counts = [
        count - hits(count, ratio * min(rules.frailty / (rules.toughness + kind.survivability), 1) / 100)
        for kind, count in zip(part.kinds, part.counts, strict=True)
    ]
    return _keep(war, division, part, counts) if counts != part.counts else 0


def batter(war: War, division: Division, ratio: int) -> int:
    return sum(batter_part(war, division, part, ratio) for part in division.living) if ratio else 0


def forfeit(war: War, division: Division, share: int) -> int:
    """Lose a percentage of every kind of equipment, to the nearest item."""
    kept = ((part, [count - half_up(count * share / 100) for count in part.counts]) for part in division.living)
    return sum(_keep(war, division, part, counts) for part, counts in list(kept))


def bury(war: War, divisions: list[Division]) -> Iterator[Event]:
    """Remove any that have nothing left."""
    for one in [one for one in divisions if not one.living and one.state != "lost"]:
        war.lift(one)
        one.state, one.plot = "lost", ()
        yield war.public("destroyed", {"unit": one.id})
