"""Random orders of battle."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, median_high
from typing import NamedTuple

from engine.edit.edits import Edit, put, together
from engine.model.limits import BadInput, check_unit_count
from engine.model.records import Country
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.templates.catalogue import Catalogue, Nation, UnitTemplate
from engine.templates.muster import ForceBuilder

_DRAFTS = 24
"""How many forces are drawn up for each country, so that the best matched can be chosen."""
_UNITS_PER_SUPPORT = 6
"""About one unit in this many stays behind the line."""
_LOOSE_FORMATION_UNITS = 4
"""The size of the formations made up for a nation that has no templates for any."""
_LARGE_FORCE = 50
"""So many units come near to any budget, so that few drafts are needed."""
_BUDGET_SPENT = 0.97
"""The share of a budget at which buying stops."""
_BUDGET_STEPS = 20
"""Drafts are compared in steps of this part of the budget. Within one, the first wins, which keeps forces varied."""


class _DraftFormation(NamedTuple):
    name: str
    units: list[UnitTemplate]


_Draft = list[_DraftFormation]
"""A force that might be raised."""

_Values = Mapping[int, int]
"""The value of each unit template, by its `id()`, since a template cannot be hashed."""


def _draft(nation: Nation, units: int, dice: random.Random) -> _Draft:
    """Draw whole formations up to exactly so many units, the last cut short."""
    drawable = {key: template for key, template in nation.formations.items() if template.draw and nation.roster(key)}
    draft = []
    raised = 0
    supporting = 0
    while raised < units:
        # Support is drawn when very nearly a whole unit of it is owed.
        support_is_due = raised >= _UNITS_PER_SUPPORT and supporting < raised / _UNITS_PER_SUPPORT - 0.9
        if drawable:
            keys = [key for key, template in drawable.items() if template.supports == support_is_due] or list(drawable)
            (key,) = dice.choices(keys, weights=[drawable[key].draw for key in keys])
            name = drawable[key].name
            roster = nation.roster(key)
        else:
            name = "Force"
            roster = dice.choices(list(nation.units.values()), k=_LOOSE_FORMATION_UNITS)
        roster = roster[: units - raised]
        draft.append(_DraftFormation(name, roster))
        raised += len(roster)
        if support_is_due:
            supporting += len(roster)
    return draft


def _raise_draft(muster: ForceBuilder, country: Country, nation: Nation, draft: _Draft) -> None:
    for name, templates in draft:
        formation = muster.formation(country.id, name, nation)
        for template in templates:
            muster.unit(formation, template)


def _choose_nations(countries: list[Country], catalogue: Catalogue, dice: random.Random, mirror: bool) -> list[str]:
    """A nation's key for each country. Those already chosen are kept, and the rest paired as they really fought."""
    available = [key for key, nation in catalogue.nations.items() if nation.units]
    if not available:
        raise BadInput("These rules have no templates to raise forces from.")
    with_opponents = [key for key in available if catalogue.nations[key].opponents]
    # Both nations are rolled for even if they are not needed, so that the later rolls are the same.
    rolled = dice.choice(with_opponents or available)
    first = next((country.nation for country in countries if country.nation in available), rolled)
    opponents = [key for key in catalogue.nations[first].opponents if key in available]
    enemy = dice.choice(opponents or available)
    if mirror:
        return [first] * len(countries)
    first_side = next((country.side for country in countries if country.nation == first), countries[0].side)
    keys = []
    for country in countries:
        if country.nation in available:
            keys.append(country.nation)
        elif country.side == first_side:
            keys.append(first)
        else:
            keys.append(enemy)
    return keys


def _even_shares(total: int, count: int) -> list[int]:
    """A total in so many parts, of which the first take any remainder."""
    share, remainder = divmod(total, count)
    return [share + 1 if place < remainder else share for place in range(count)]


def _best_matched(drafts_by_country: list[list[_Draft]], values: _Values) -> list[_Draft]:
    """One draft for each country: the first country's most typical in value per unit, and the others' nearest to it."""

    def mean_value(draft: _Draft) -> float:
        return fmean(values[id(template)] for formation in draft for template in formation.units)

    def nearest(drafts: list[_Draft], wanted: float) -> _Draft:
        return min(drafts, key=lambda draft: abs(mean_value(draft) - wanted))

    typical = median_high(mean_value(draft) for drafts in drafts_by_country for draft in drafts)
    first = nearest(drafts_by_country[0], typical)
    return [first, *(nearest(drafts, mean_value(first)) for drafts in drafts_by_country[1:])]


def random_forces(
    scenario: Scenario,
    schema: Schema,
    catalogue: Catalogue,
    value: Callable[[UnitTemplate], int],
    units: int | Sequence[int],
    seed: int,
    mirror: bool = False,
) -> Edit:
    """Add `units` for each country at war, or so many in all shared evenly, of nearly equal value unit for unit."""
    total = units if isinstance(units, int) else sum(units)
    check_unit_count(total)
    countries = [country for country in scenario.countries.values() if country.side in scenario.sides]
    if total < len(countries) or not countries:
        raise BadInput(f"Each of the {len(countries)} countries at war needs a unit, so {total} are too few.")
    if mirror and total % len(countries):
        raise BadInput(f"Mirrored forces need a number of units that divides by {len(countries)}, not {total}.")
    shares = _even_shares(total, len(countries)) if isinstance(units, int) else units
    dice = random.Random(seed)
    keys = _choose_nations(countries, catalogue, dice, mirror)
    nations = [catalogue.nations[key] for key in keys]
    values = {id(template): value(template) for nation in nations for template in nation.units.values()}
    drafts_by_country = []
    for nation, share in zip(nations, shares, strict=True):
        drafts_by_country.append([_draft(nation, share, dice) for _ in range(_DRAFTS)])
    chosen = _best_matched(drafts_by_country, values)
    if mirror:
        chosen = [chosen[0]] * len(countries)
    muster = ForceBuilder(scenario, schema, catalogue)
    edits = []
    for country, key, draft in zip(countries, keys, chosen, strict=True):
        edits.append(assign_nation(scenario, country, key, catalogue))
        _raise_draft(muster, country, catalogue.nations[key], draft)
    return together([*edits, muster.edit()])


def _buy_from(draft: _Draft, values: _Values, budget: int) -> tuple[_Draft, int]:
    """Those of a draft's units that bring the cost nearer to a budget, taken in order, and what they cost."""
    bought = []
    spent = 0
    for name, templates in draft:
        taken = []
        for template in templates:
            price = values[id(template)]
            comes_nearer = abs(spent + price - budget) < abs(spent - budget)
            if comes_nearer and spent < budget * _BUDGET_SPENT:
                spent += price
                taken.append(template)
        if taken:
            bought.append(_DraftFormation(name, taken))
    return bought, spent


def _draft_to_budget(nation: Nation, values: _Values, budget: int, likely_units: int, dice: random.Random) -> _Draft:
    """The nearest to a budget of several drafts. It is empty if the budget is too small for any unit."""
    tries = _DRAFTS * 4 if likely_units < _LARGE_FORCE else 2
    # Far more are drawn than the budget is likely to buy, in case they are cheap ones.
    drawn_units = 4 * likely_units + 4
    best: _Draft = []
    least_miss = math.inf
    for _ in range(tries):
        bought, spent = _buy_from(_draft(nation, drawn_units, dice), values, budget)
        miss = abs(spent - budget) * _BUDGET_STEPS // budget
        if miss < least_miss:
            best = bought
            least_miss = miss
    return best


def forces_to_budget(
    scenario: Scenario,
    schema: Schema,
    catalogue: Catalogue,
    value: Callable[[UnitTemplate], int],
    budgets: Mapping[str, int],
    seed: int,
) -> Edit:
    """Add to each country named a force that comes as near to its budget as the templates allow."""
    dice = random.Random(seed)
    muster = ForceBuilder(scenario, schema, catalogue)
    edits = []
    countries = list(scenario.countries.values())
    keys = _choose_nations(countries, catalogue, dice, mirror=False)
    for country, key in zip(countries, keys, strict=True):
        budget = budgets.get(country.id)
        if not budget:
            continue
        nation = catalogue.nations[key]
        values = {id(template): max(value(template), 1) for template in nation.units.values()}
        likely_units = budget * len(values) // sum(values.values()) + 1
        check_unit_count(len(scenario.units) + likely_units)
        draft = _draft_to_budget(nation, values, budget, likely_units, dice)
        if not draft:
            raise BadInput(f"{budget:,} points will not buy {country.title} even one unit.")
        edits.append(assign_nation(scenario, country, key, catalogue))
        _raise_draft(muster, country, nation, draft)
    return together([*edits, muster.edit()])


def assign_nation(scenario: Scenario, country: Country, key: str, catalogue: Catalogue) -> Edit:
    """Give a country a nation's templates, and its name too unless the designer has chosen one."""
    nation = catalogue.nations[key]
    stock_names = {side.name for side in scenario.sides.values()}
    stock_names |= {known.name for known in catalogue.nations.values()}
    name = nation.name if country.name in stock_names and not nation.generic else country.name
    return put("countries", country.but(nation=key, name=name).with_data(**nation.country))
