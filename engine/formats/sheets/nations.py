"""Guessing which nation and period each of a sheet's countries is."""

from collections import Counter
from collections.abc import Iterator

from engine.formats.sheets.choices import Choices
from engine.formats.sheets.countries import country_key, is_country
from engine.formats.sheets.words import folded
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.templates.catalogue import Nation


def _called(name: str, nations: dict[str, Nation]) -> list[str]:
    """German will do for Germany."""
    wanted = folded(name)
    exact = [
        key for key, nation in nations.items() if wanted in (folded(key), folded(nation.title), folded(nation.name))
    ]
    country = country_key(name)
    same = [key for key, nation in nations.items() if country_key(nation.name) == country]
    if not same and country == "germany":
        same = [key for key, nation in nations.items() if country_key(nation.name) == "west germany"]
    return exact or same


def assign_nations(
    forces: Scenario, nations: dict[str, Nation], choices: Choices, types: dict[str, set[str]], chosen: dict[str, str]
) -> Iterator[str]:
    """Give the countries in `types` their nations, and yield a note for each that was a toss-up or a stand-in.

    A country's name suggests its nation. The period is one that they all share and that knows most of their types.
    """
    chosen = {folded(country): nation for country, nation in chosen.items()}
    candidates: dict[str, list[str]] = {}
    for id, country in forces.countries.items():
        wanted = chosen.get(folded(country.title)) if id in types else None
        found = _called(wanted or country.name, nations) if id in types and wanted != "" else []
        if wanted and not found:
            raise BadInput(f"The mapping makes {country.title} “{wanted}”, but there is no such nation.")
        keeps = wanted != "" and country.nation in (found or nations)
        candidates[id] = [country.nation] if keeps else found or ([""] if wanted == "" else [])
    periods = Counter[str]()
    votes = {
        id: Counter(key for text in types.get(id, ()) for key in choices.nations_knowing(text)) for id in candidates
    }
    for id, keys in candidates.items():
        for key in filter(None, keys):
            periods[nations[key].period] += 1 + votes[id][key]
    for id in types:
        country = forces.countries[id]
        keys = candidates[id]
        scores = [(periods[nations[key].period], votes[id][key]) if key else (0, 0) for key in keys]
        best = [key for key, score in zip(keys, scores, strict=True) if score == max(scores)]
        if best and best[0] != country.nation:
            data = country.data | (nations[best[0]].country if best[0] else {})
            forces.countries[id] = country.but(nation=best[0], data=data)
        is_borrowed = bool(best and best[0]) and not nations[best[0]].generic and not _called(country.name, nations)
        if is_borrowed and is_country(country.name) and folded(country.title) not in chosen:
            yield f"These rules have no templates for {country.title}, so it has those of {nations[best[0]].title}."
        if len(best) > 1:
            yield f"Nothing in the sheet settles the period, so {country.title} is {nations[best[0]].title}."
