"""Guessing which nation and period each of a sheet's countries is."""

from collections import Counter

from engine.formats.sheets.choices import Choices
from engine.formats.sheets.countries import country_key, is_country
from engine.formats.sheets.words import folded
from engine.model.limits import BadInput
from engine.model.records import Country
from engine.model.scenario import Scenario
from engine.templates.catalogue import Nation


def _of_country(country: str, nations: dict[str, Nation]) -> list[str]:
    return [key for key, nation in nations.items() if country_key(nation.name) == country]


def _nations_called(name: str, nations: dict[str, Nation]) -> list[str]:
    """The keys of the nations that a name could mean, in any period. “German” will do for Germany."""
    wanted = folded(name)
    exact = [
        key for key, nation in nations.items() if wanted in (folded(key), folded(nation.title), folded(nation.name))
    ]
    if exact:
        return exact
    country = country_key(name)
    found = _of_country(country, nations)
    if not found and country == "germany":
        return _of_country("west germany", nations)
    return found


def _candidates(country: Country, chosen: str | None, nations: dict[str, Nation]) -> list[str]:
    """The nations that a country could be given, where "" is none. It keeps its own if that is one of them."""
    if chosen == "":
        return [""]
    found = _nations_called(chosen or country.name, nations)
    if chosen and not found:
        raise BadInput(f"The mapping makes {country.title} “{chosen}”, but there is no such nation.")
    keeps_its_own = country.nation in found if found else country.nation in nations
    return [country.nation] if keeps_its_own else found


def _best(keys: list[str], nations: dict[str, Nation], periods: Counter[str], known_types: Counter[str]) -> list[str]:
    """Those of some nations that are of the likeliest period, and that then know the most of a country's types."""
    if len(keys) < 2:
        return keys
    scores = {key: (periods[nations[key].period], known_types[key]) for key in keys}
    best_score = max(scores.values())
    return [key for key in keys if scores[key] == best_score]


def assign_nations(
    forces: Scenario, nations: dict[str, Nation], choices: Choices, types: dict[str, set[str]], chosen: dict[str, str]
) -> list[str]:
    """Give the countries in `types` their nations. Returns a note for each that was a toss-up or a stand-in.

    A country's name suggests its nation. The period is one that they all share and that knows most of their types.
    """
    chosen = {folded(country): nation for country, nation in chosen.items()}
    candidates: dict[str, list[str]] = {}
    known_types: dict[str, Counter[str]] = {}
    periods = Counter[str]()
    for id, country in forces.countries.items():
        if id in types:
            candidates[id] = _candidates(country, chosen.get(folded(country.title)), nations)
        else:
            # A country whose nation is settled still has its say in the period.
            candidates[id] = [country.nation] if country.nation in nations else []
        known_types[id] = Counter(key for text in types.get(id, ()) for key in choices.nations_knowing(text))
        for key in candidates[id]:
            if key:
                periods[nations[key].period] += 1 + known_types[id][key]
    notes = []
    for id in types:
        country = forces.countries[id]
        best = _best(candidates[id], nations, periods, known_types[id])
        if not best:
            continue
        key = best[0]
        if key != country.nation:
            national_values = nations[key].country if key else {}
            forces.countries[id] = country.but(nation=key, data=country.data | national_values)
        if not key:
            continue
        nation = nations[key]
        is_borrowed = not nation.generic and not _nations_called(country.name, nations)
        if is_borrowed and is_country(country.name) and folded(country.title) not in chosen:
            notes.append(f"These rules have no templates for {country.title}, so it has those of {nation.title}.")
        if len(best) > 1:
            notes.append(f"Nothing in the sheet settles the period, so {country.title} is {nation.title}.")
    return notes
