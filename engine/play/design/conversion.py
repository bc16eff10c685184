"""Putting a scenario under other rules."""

from dataclasses import dataclass

from engine.edit.edits import Edit, SetBoard, SetPart, together
from engine.edit.forces import adopt_tables
from engine.model.fields import Data
from engine.model.scenario import SCENARIO_TABLES, Scenario
from engine.model.words import counted, distance
from engine.play.ruleset import Ruleset

_LOST_TABLES = {
    "units": "unit",
    "formations": "formation",
    "markers": "marker",
    "triggers": "trigger",
    "variants": "variant",
    "goals": "goal",
    "grades": "grade",
}
"""The tables that no change of rules keeps, each with the noun for one of its records."""
_TOLERATED_SCALE = 2
"""How many times larger or smaller than usual a hex may be without remark."""


@dataclass(frozen=True)
class Conversion:
    """The edit that changes a scenario's rules, and what the designer should know before it is applied."""

    edit: Edit
    losses: list[str]
    scale_warning: str
    """How the map's scale differs from what the new rules expect, or nothing if it suits them."""


def change_ruleset(scenario: Scenario, old: Ruleset, new: Ruleset) -> Conversion:
    """Put a scenario under new rules.

    The map, the details, the objectives' places, and the designer's sides, countries and seats are kept.
    """
    converted = new.new_scenario(scenario.board)
    old_blank = old.new_scenario(scenario.board)
    new_side_ids = dict(zip(scenario.sides, converted.sides, strict=False))
    if _has_own_players(scenario, old_blank):
        _keep_players(scenario, converted, new, new_side_ids)
    if new.schema.objectives:
        for id, objective in scenario.objectives.items():
            owner = new_side_ids.get(objective.owner or "")
            converted.objectives[id] = objective.but(data=new.schema.blank("objectives"), owner=owner, worth=())
    edits = [
        adopt_tables(scenario, converted, [*SCENARIO_TABLES, *scenario.lists]),
        SetBoard(scenario.board),
        SetPart("about", scenario.about.but(first=new_side_ids.get(scenario.about.first or ""))),
        SetPart("environment", converted.environment),
        SetPart("settings", converted.settings),
        SetPart("ruleset", new.id),
    ]
    return Conversion(together(edits), _losses(scenario, old_blank, old, new), _scale_warning(scenario, new))


def _has_own_players(scenario: Scenario, blank: Scenario) -> bool:
    """Whether the designer has changed the sides, countries or seats from those of a new scenario."""
    return scenario.sides != blank.sides or scenario.countries != blank.countries or scenario.seats != blank.seats


def _keep_players(scenario: Scenario, converted: Scenario, rules: Ruleset, new_side_ids: dict[str, str]) -> None:
    """Give a blank scenario another's sides, countries and seats, with the data that its own rules start them with."""
    # A country starts with the data of the first country that the rules put on its side.
    usual_data: dict[str | None, Data] = {}
    for country in converted.countries.values():
        usual_data.setdefault(country.side, country.data)
    for id, new_id in new_side_ids.items():
        converted.sides[new_id] = scenario.sides[id].but(id=new_id, data=converted.sides[new_id].data)
    converted.countries = {}
    for id, country in scenario.countries.items():
        side = new_side_ids.get(country.side or "")
        nation = country.nation if country.nation in rules.catalogue.nations else ""
        data = usual_data.get(side, rules.schema.blank("countries"))
        converted.countries[id] = country.but(side=side, nation=nation, data=data)
    converted.seats = dict(scenario.seats)


def _losses(scenario: Scenario, blank: Scenario, old: Ruleset, new: Ruleset) -> list[str]:
    """What the change would drop. `blank` is a new scenario under the old rules."""
    nouns = dict(_LOST_TABLES)
    if not new.schema.objectives:
        nouns["objectives"] = "objective"
    losses = [counted(len(scenario.table(table)), noun) for table, noun in nouns.items() if scenario.table(table)]
    losses += [f"The list of {name} ({len(entries):,})" for name, entries in scenario.lists.items() if entries]
    losses += [f"The painted layer “{name}”" for name, layer in scenario.painted.items() if layer.codes.any()]
    for table in "sides", "countries", "objectives":
        usual = [old.schema.blank(table), *(record.data for record in blank.table(table).values())]
        if any(record.data not in usual for record in scenario.table(table).values()):
            losses.append(f"What the {table} carry under the {old.id} rules")
    nations = {country.nation for country in scenario.countries.values() if country.nation}
    if _has_own_players(scenario, blank) and not nations <= new.catalogue.nations.keys():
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
