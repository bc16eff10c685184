"""Tables of what each type of equipment can do to the others, for comparing and for printing."""

from collections.abc import Mapping
from itertools import permutations

from engine.model.charts import Chart
from engine.model.fields import references
from engine.model.scenario import Scenario
from engine.model.wording import name_of
from engine.model.words import half_up
from engine.rules.tactical.mechanics.gunnery import can_engage, kill_chance
from engine.rules.tactical.schema.equipment import LONGEST_DIRECT_RANGE, UnitType
from engine.rules.tactical.schema.record_fields import Establishment
from engine.rules.tactical.schema.settings import DirectFire

_NOTE = "The chance (%) that one of them kills a halted target in the open, by the range in hexes."


def _volley_chance(rules: DirectFire, firer: UnitType, victim: UnitType, distance: int, front: bool) -> float:
    no_kill: float = 1
    for weapon in firer.weapons:
        if distance <= len(weapon.hit) and can_engage(firer, weapon, victim):
            no_kill *= 1 - weapon.hit[distance - 1] / 100 * kill_chance(rules, weapon, distance, victim, front)
    return 1 - no_kill


def kill_chances(rules: DirectFire, firer: UnitType, victim: UnitType) -> dict[str, list[float]]:
    """The chance at 1, 2, 3… hexes that one piece's volley kills a halted target in the open, for each aspect."""
    aspects = {"front": True, "side": False} if victim.armour else {"": True}
    ranges = range(1, LONGEST_DIRECT_RANGE + 1)
    return {
        aspect: [_volley_chance(rules, firer, victim, distance, front) for distance in ranges]
        for aspect, front in aspects.items()
    }


def _chart(scenario: Scenario, rules: DirectFire, firer: UnitType, victims: list[UnitType]) -> Chart | None:
    """One type's chart, or None if it can harm nothing. Targets that it has the same chances against share a row."""
    names_by_row: dict[tuple[int, ...], list[str]] = {}
    for victim in victims:
        name = name_of(scenario, "equipment", victim.id)
        for aspect, chances in kill_chances(rules, firer, victim).items():
            row = tuple(half_up(100 * chance) for chance in chances)
            if any(row):
                names_by_row.setdefault(row, []).append(f"{name} ({aspect})" if aspect else name)
    if not names_by_row:
        return None
    reach = max(distance for row in names_by_row for distance, percent in enumerate(row, start=1) if percent)
    cells = []
    for row in sorted(names_by_row, reverse=True):
        figures = [str(percent or "–") for percent in row[:reach]]
        cells.append([", ".join(names_by_row[row]), *figures])
    headings = ["Target", *map(str, range(1, reach + 1))]
    return Chart(f"Fire of {name_of(scenario, 'equipment', firer.id)}", headings, cells, _NOTE)


def _types_used(scenario: Scenario, side: str, unit_types: Mapping[str, UnitType]) -> list[UnitType]:
    ids = [id for unit in scenario.units_of_side(side) for _, id in references(Establishment, unit.data)]
    return [unit_types[id] for id in dict.fromkeys(ids) if id in unit_types]


def fire_charts(scenario: Scenario, rules: DirectFire, unit_types: Mapping[str, UnitType]) -> list[Chart]:
    """A chart for each type in a scenario that can harm an enemy's."""
    by_side = [_types_used(scenario, side, unit_types) for side in scenario.sides]
    opponents: dict[UnitType, list[UnitType]] = {}
    for own_types, enemy_types in permutations(by_side, 2):
        for firer in own_types:
            opponents.setdefault(firer, []).extend(enemy_types)
    charts = [_chart(scenario, rules, firer, list(dict.fromkeys(victims))) for firer, victims in opponents.items()]
    return [chart for chart in charts if chart]
