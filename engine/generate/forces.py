"""Random orders of battle."""

import random
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from engine.edit.edits import Edit, put, together
from engine.model.limits import BadInput, check_unit_count
from engine.model.records import Country
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.templates.catalogue import Catalogue, Nation, UnitTemplate
from engine.templates.muster import Muster

Roll = list[tuple[str, list[UnitTemplate]]]
"""Formations by name, each with its units."""

_DRAFTS = 24


def _draft(nation: Nation, units: int, dice: random.Random) -> Roll:
    """Whole formations up to exactly `units`, the last cut short. About one unit in six supports the rest."""
    roll: Roll = []
    raised = supporting = 0
    drawn = {key: template for key, template in nation.formations.items() if template.draw and nation.roster(key)}
    while raised < units:
        due = raised >= 6 and supporting < raised / 6 - 0.9
        keys = [key for key, template in drawn.items() if template.supports == due] or list(drawn)
        if keys:
            (key,) = dice.choices(keys, [drawn[key].draw for key in keys])
            name = drawn[key].name
            roster = nation.roster(key)
        else:
            name = "Force"
            roster = dice.choices(list(nation.units.values()), k=4)
        roll.append((name, roster[: units - raised]))
        raised += len(roll[-1][1])
        supporting += due * len(roll[-1][1])
    return roll


def _nations(countries: list[Country], catalogue: Catalogue, dice: random.Random, mirror: bool) -> list[str]:
    """Keep the nations already chosen, and pair the rest as they really fought."""
    available = [key for key, nation in catalogue.nations.items() if nation.units]
    paired = [key for key in available if catalogue.nations[key].opponents] or available
    if not available:
        raise BadInput("These rules have no templates to raise forces from.")
    first = next((country.nation for country in countries if country.nation in available), dice.choice(paired))
    enemies = [key for key in catalogue.nations[first].opponents if key in available] or available
    side = next((country.side for country in countries if country.nation == first), countries[0].side)
    enemy = dice.choice(enemies)
    return [
        first if mirror else country.nation if country.nation in available else first if country.side == side else enemy
        for country in countries
    ]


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
    given, units = (None, units) if isinstance(units, int) else (list(units), sum(units))
    check_unit_count(units)
    dice = random.Random(seed)
    countries = [country for country in scenario.countries.values() if country.side in scenario.sides]
    if units < len(countries) or not countries:
        raise BadInput(f"Each of the {len(countries)} countries at war needs a unit, so {units} are too few.")
    if mirror and units % len(countries):
        raise BadInput(f"Mirrored forces need a number of units that divides by {len(countries)}, not {units}.")
    keys = _nations(countries, catalogue, dice, mirror)
    nations = [catalogue.nations[key] for key in keys]
    values = {id(template): value(template) for nation in nations for template in nation.units.values()}
    shares = given or [units // len(countries) + (place < units % len(countries)) for place in range(len(countries))]

    def worth(roll: Roll) -> float:
        return fmean(values[id(template)] for _, roster in roll for template in roster)

    drafts = [
        [_draft(nation, share, dice) for _ in range(_DRAFTS)] for nation, share in zip(nations, shares, strict=True)
    ]
    typical = sorted(worth(roll) for rolls in drafts for roll in rolls)[len(drafts) * _DRAFTS // 2]
    first = min(drafts[0], key=lambda roll: abs(worth(roll) - typical))
    muster = Muster(scenario, schema, catalogue)
    edits = []
    for country, key, nation, rolls in zip(countries, keys, nations, drafts, strict=True):
        edits.append(assign_nation(scenario, country, key, catalogue))
        for name, roster in first if mirror else min(rolls, key=lambda roll: abs(worth(roll) - worth(first))):
            formation = muster.formation(country.id, name, nation)
            for template in roster:
                muster.unit(formation, template)
    return together([*edits, muster.edit()])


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
    muster = Muster(scenario, schema, catalogue)
    edits = list[Edit]()
    countries = list(scenario.countries.values())
    for country, key in zip(countries, _nations(countries, catalogue, dice, False), strict=True):
        if budget := budgets.get(country.id):
            nation = catalogue.nations[key]
            values = {id(template): max(value(template), 1) for template in nation.units.values()}
            likely = budget * len(values) // sum(values.values()) + 1
            check_unit_count(len(scenario.units) + likely)
            best: tuple[int, Roll] = 10**12, []
            for _ in range(_DRAFTS * 4 if likely < 50 else 2):
                roll = Roll()
                spent = 0
                for name, roster in _draft(nation, 4 * likely + 4, dice):
                    taken = list[UnitTemplate]()
                    for template in roster:
                        if abs(spent + values[id(template)] - budget) < abs(spent - budget) and spent < budget * 0.97:
                            spent += values[id(template)]
                            taken.append(template)
                    roll += [(name, taken)] if taken else []
                best = min(best, (abs(spent - budget) * 20 // budget, roll), key=lambda draft: draft[0])
            if not best[1]:
                raise BadInput(f"{budget:,} points will not buy {country.title} even one unit.")
            edits.append(assign_nation(scenario, country, key, catalogue))
            for name, roster in best[1]:
                formation = muster.formation(country.id, name, nation)
                for template in roster:
                    muster.unit(formation, template)
    return together([*edits, muster.edit()])


def assign_nation(scenario: Scenario, country: Country, key: str, catalogue: Catalogue) -> Edit:
    """Give a country a nation's templates, and its name too unless the designer has chosen one."""
    stock = {side.name for side in scenario.sides.values()} | {nation.name for nation in catalogue.nations.values()}
    name = catalogue.nations[key].name if country.name in stock and not catalogue.nations[key].generic else country.name
    return put("countries", country.but(nation=key, name=name).with_data(**catalogue.nations[key].country))
