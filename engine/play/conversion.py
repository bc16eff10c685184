"""Putting a scenario under other rules."""

from engine.edit.edits import Edit, SetBoard, SetPart, together
from engine.edit.forces import adopt_tables
from engine.model.scenario import SCENARIO_TABLES, Scenario
from engine.model.words import counted
from engine.play.ruleset import Ruleset


def change_ruleset(scenario: Scenario, old: Ruleset, new: Ruleset) -> tuple[Edit, list[str]]:
    """The edit, and what it would lose. The map, the details, the sides' names and the objectives' places are kept."""
    fresh, blank = new.new_scenario(scenario.board), old.new_scenario(scenario.board)
    heirs = dict(zip(scenario.sides, fresh.sides, strict=False))
    for id, heir in heirs.items():
        fresh.sides[heir] = scenario.sides[id].but(id=heir, data=fresh.sides[heir].data)
    for id, objective in scenario.objectives.items() if new.schema.objectives else ():
        fresh.objectives[id] = objective.but(
            data=new.schema.blank("objectives"), owner=heirs.get(objective.owner or "")
        )
    nouns = {"units": "unit", "formations": "formation", "markers": "marker", "triggers": "trigger"}
    nouns |= {} if new.schema.objectives else {"objectives": "objective"}
    losses = [counted(len(scenario.table(table)), noun) for table, noun in nouns.items() if scenario.table(table)]
    losses += [f"The list of {name} ({len(entries):,})" for name, entries in scenario.lists.items() if entries]
    losses += [f"The painted layer “{name}”" for name, layer in scenario.painted.items() if layer.codes.any()]
    changed = {
        "The countries and seats": (scenario.countries, scenario.seats) != (blank.countries, blank.seats),
        "The environment": scenario.environment != blank.environment,
        "Your changes to the rule settings": scenario.settings != blank.settings,
    }
    edits = [
        adopt_tables(scenario, fresh, [*SCENARIO_TABLES, *scenario.lists]),
        SetBoard(scenario.board),
        SetPart("environment", fresh.environment),
        SetPart("settings", fresh.settings),
        SetPart("ruleset", new.id),
    ]
    return together(edits), losses + [what for what, is_changed in changed.items() if is_changed]
