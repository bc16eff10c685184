"""Which side a country is on, where a sheet names only countries."""

from collections import defaultdict
from collections.abc import Mapping

from engine.formats.sheets.countries import country_key
from engine.templates.catalogue import Nation


def _enemies(countries: list[str], nations: Mapping[str, Nation]) -> dict[str, set[str]]:
    """Who faced whom, in the period in which most of these countries faced each other."""
    by_period = defaultdict[str, dict[str, set[str]]](lambda: defaultdict(set))
    for nation in nations.values():
        for key in nation.opponents.keys() & nations.keys():
            own = country_key(nation.name)
            other = country_key(nations[key].name)
            if own in countries and other in countries:
                by_period[nation.period][own].add(other)
                by_period[nation.period][other].add(own)
    return max(by_period.values(), key=len, default={})


def sides_by_history(
    names: list[str], placed: Mapping[str, str], sides: list[str], nations: Mapping[str, Nation]
) -> dict[str, str]:
    """Sides for those of some countries that fought each other, or fought one that is `placed` on a side already."""
    if len(sides) != 2:
        return {}
    first_side, second_side = sides
    enemies = _enemies([country_key(name) for name in (*names, *placed)], nations)
    side_of = {country_key(name): side for name, side in placed.items() if side in sides}
    if not side_of:
        # With nothing to go by, the first country that fought any other takes the first side.
        belligerents = [country_key(name) for name in names if country_key(name) in enemies]
        if belligerents:
            side_of[belligerents[0]] = first_side
    waiting = [country for country in side_of if country in enemies]
    while waiting:
        country = waiting.pop(0)
        other_side = second_side if side_of[country] == first_side else first_side
        for enemy in sorted(enemies[country] - side_of.keys()):
            side_of[enemy] = other_side
            waiting.append(enemy)
    return {name: side_of[country_key(name)] for name in names if country_key(name) in side_of}
