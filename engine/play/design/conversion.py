"""Putting a scenario under other rules."""

from dataclasses import dataclass

from engine.edit.edits import Edit, SetBoard, SetPart, together
from engine.edit.forces import adopt_tables
from engine.model.scenario import SCENARIO_TABLES, Scenario
from engine.model.words import counted, distance
from engine.play.ruleset import Ruleset

_LOST_TABLES = {"units": "unit", "formations": "formation", "markers": "marker", "triggers": "trigger"}
_TOLERATED_SCALE = 2
"""How many times larger or smaller than usual a hex may be without remark."""


@dataclass(frozen=True)
class Conversion:
    edit: Edit
    losses: list[str]
    scale_warning: str
    """Empty if the map's scale suits the new rules."""


def change_ruleset(scenario: Scenario, old: Ruleset, new: Ruleset) -> Conversion:
    """The map, the details, the objectives' places, and the designer's sides, countries and seats are kept."""
    fresh = new.new_scenario(scenario.board)
    blank = old.new_scenario(scenario.board)
    heirs = dict(zip(scenario.sides, fresh.sides, strict=False))
    if _players(scenario) != _players(blank):
        _keep_players(scenario, fresh, new, heirs)
    if new.schema.objectives:
        for id, objective in scenario.objectives.items():
            owner = heirs.get(objective.owner or "")
            fresh.objectives[id] = objective.but(data=new.schema.blank("objectives"), owner=owner)
    edits = [
        adopt_tables(scenario, fresh, [*SCENARIO_TABLES, *scenario.lists]),
        SetBoard(scenario.board),
        SetPart("environment", fresh.environment),
        SetPart("settings", fresh.settings),
        SetPart("ruleset", new.id),
    ]
    return Conversion(together(edits), _losses(scenario, blank, old, new), _scale_warning(scenario, new))


def _players(scenario: Scenario) -> tuple[object, ...]:
    return scenario.sides, scenario.countries, scenario.seats


def _keep_players(scenario: Scenario, fresh: Scenario, rules: Ruleset, heirs: dict[str, str]) -> None:
    """Give a blank scenario another's sides, countries and seats, with the data that its own rules start them with."""
    usual_data = {country.side: country.data for country in reversed(fresh.countries.values())}
    for id, heir in heirs.items():
        fresh.sides[heir] = scenario.sides[id].but(id=heir, data=fresh.sides[heir].data)
    fresh.countries = {}
    for id, country in scenario.countries.items():
        side = heirs.get(country.side or "")
        nation = country.nation if country.nation in rules.catalogue.nations else ""
        data = usual_data.get(side, rules.schema.blank("countries"))
        fresh.countries[id] = country.but(side=side, nation=nation, data=data)
    fresh.seats = dict(scenario.seats)


def _losses(scenario: Scenario, blank: Scenario, old: Ruleset, new: Ruleset) -> list[str]:
    """What the change would drop. `blank` is a new scenario under the old rules."""
    nouns = _LOST_TABLES if new.schema.objectives else _LOST_TABLES | {"objectives": "objective"}
    losses = [counted(len(scenario.table(table)), noun) for table, noun in nouns.items() if scenario.table(table)]
    losses += [f"The list of {name} ({len(entries):,})" for name, entries in scenario.lists.items() if entries]
    losses += [f"The painted layer “{name}”" for name, layer in scenario.painted.items() if layer.codes.any()]
    for table in "sides", "countries", "objectives":
        usual = [old.schema.blank(table), *(record.data for record in blank.table(table).values())]
        if any(record.data not in usual for record in scenario.table(table).values()):
            losses.append(f"What the {table} carry under the {old.id} rules")
    nations = {country.nation for country in scenario.countries.values() if country.nation}
    if _players(scenario) != _players(blank) and not nations <= new.catalogue.nations.keys():
        losses.append("The countries' choice of templates")
    if scenario.environment != blank.environment:
        losses.append("The environment")
    if scenario.settings != blank.settings:
        losses.append("Your changes to the rule settings")
    return losses


def _scale_warning(scenario: Scenario, rules: Ruleset) -> str:
    metres = scenario.board.survey.hex_metres
    if rules.hex_metres / _TOLERATED_SCALE <= metres <= rules.hex_metres * _TOLERATED_SCALE:
        return ""
    return f"The map's hexes are {distance(metres)} across, and these rules expect {distance(rules.hex_metres)}."
