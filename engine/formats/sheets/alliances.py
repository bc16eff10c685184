"""Which side a country is on, where a sheet names only countries."""

from collections import defaultdict
from collections.abc import Mapping

from engine.formats.sheets.countries import country_key
from engine.templates.catalogue import Nation


def _enemies(countries: list[str], nations: Mapping[str, Nation]) -> dict[str, set[str]]:
    """Who faced whom, in the period in which most of these countries faced each other."""
    periods = defaultdict[str, dict[str, set[str]]](lambda: defaultdict(set))
    for nation in nations.values():
        for key in nation.opponents.keys() & nations.keys():
            own = country_key(nation.name)
            other = country_key(nations[key].name)
            if own in countries and other in countries:
                periods[nation.period][own].add(other)
                periods[nation.period][other].add(own)
    return max(periods.values(), key=len, default={})


def sides_by_history(
    values: list[str], placed: Mapping[str, str], sides: list[str], nations: Mapping[str, Nation]
) -> dict[str, str]:
    """Sides for those of some values that fought a country with a side, or each other. `placed` have theirs already."""
    if len(sides) != 2:
        return {}
    enemies = _enemies([country_key(value) for value in (*values, *placed)], nations)
    found = {country_key(value): side for value, side in placed.items() if side in sides}
    waiting = [country for country in found if country in enemies]
    if not found:
        waiting = [key for key in map(country_key, values) if key in enemies][:1]
        found = dict.fromkeys(waiting, sides[0])
    while waiting:
        country = waiting.pop(0)
        for enemy in sorted(enemies[country] - found.keys()):
            found[enemy] = sides[1 - sides.index(found[country])]
            waiting.append(enemy)
    return {value: found[country_key(value)] for value in values if country_key(value) in found}
