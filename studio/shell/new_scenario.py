"""Asking what a new scenario should be."""

import random
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field
from PySide6.QtWidgets import QWidget

from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.model.board import Board, Survey
from engine.model.fields import Data, Declared, describe, number
from engine.model.limits import MAP_SIDE
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.play.design.random_scenarios import chosen_battle, meeting_engagement
from engine.play.design.victory_presets import preset_victory
from engine.rules.registry import DEFAULT_RULESET, installed, ruleset_named
from engine.templates.tilesets import Tileset, change_tileset
from studio.document.document import Document
from studio.shell.random_battle import Opponents, ask_for_opponents
from studio.widgets.dialogs import wait_for
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.shared.records import form_context

Start = Literal["blank", "landscape", "battle"]

_STARTS = {"blank": "A blank map", "landscape": "A generated landscape", "battle": "A generated battle, ready to play"}
_LARGEST_BATTLEFIELD = 36, 26
"""The most columns and rows that are suggested for a generated battle."""
_SEED_LIMIT = 1_000_000
_LAYOUTS = {
    "flat odd": "Flat tops, second column lower",
    "flat even": "Flat tops, first column lower",
    "pointy odd": "Pointy tops, second row indented",
    "pointy even": "Pointy tops, first row indented",
}


class NewScenario(Declared):
    title: str = "Untitled scenario"
    start: Start = Field(default="blank", title="Start with")
    ruleset: str = Field(default=DEFAULT_RULESET, title="Rules")
    columns: int = number(60, "Columns", 1, MAP_SIDE)
    rows: int = number(60, "Rows", 1, MAP_SIDE)
    layout: str = Field(default="flat odd", title="Hexes")
    tileset: str = "temperate"


def _usual_size(ruleset: str, start: Start) -> Data:
    size = ruleset_named(ruleset).usual_size
    if start == "battle":
        size = min(size, _LARGEST_BATTLEFIELD)
    columns, rows = size
    return {"columns": columns, "rows": rows}


def _follow_rules(start: Start, before: Data, after: Data) -> Data:
    """The size that suits newly chosen rules, unless the designer has set one himself."""
    if after["ruleset"] == before["ruleset"]:
        return {}
    size = {"columns": after["columns"], "rows": after["rows"]}
    if size != _usual_size(before["ruleset"], start):
        return {}
    return _usual_size(after["ruleset"], start)


def _ask_what_is_wanted(window: QWidget, document: Document, start: Start) -> NewScenario:
    choices = {
        "start": _STARTS,
        "ruleset": {id: ruleset_named(id).title for id in installed()},
        "layout": _LAYOUTS,
        "tileset": {key: tileset.name for key, tileset in document.tilesets.found.items()},
    }
    context = form_context(document, choices)
    values = defaults(NewScenario) | {"start": start} | _usual_size(DEFAULT_RULESET, start)
    follow = partial(_follow_rules, start)
    values = edit_in_dialog(window, "New scenario", describe(NewScenario), values, context, "Create", follow=follow)
    return NewScenario(**values)


def _generate(wanted: NewScenario, tileset: Tileset, opponents: Opponents | None, seed: int) -> Scenario:
    ruleset = ruleset_named(wanted.ruleset)
    orientation, shifted = wanted.layout.split()
    grid = replace(Grid(wanted.columns, wanted.rows), orientation=orientation, shifted=shifted)  # type: ignore[arg-type]
    blank = Board.blank(grid, Survey(hex_metres=ruleset.hex_metres))
    scenario = ruleset.new_scenario(blank)
    change_tileset(blank, wanted.tileset, tileset).apply(scenario)
    if wanted.start != "blank":
        landscape = random_board(grid, Landscape(seed=seed), blank.survey)
        scenario.board = replace(landscape, terrain_types=blank.terrain_types)
    if opponents:
        scenario = chosen_battle(ruleset, scenario.board, opponents.nations, opponents.units, opponents.attacker, seed)
        # A generated attack has an assault's goals, unless its rules or its map allow none.
        if opponents.attacker is not None and scenario.goals:
            attacker = list(scenario.sides)[opponents.attacker]
            preset_victory(scenario, opponents.preset, attacker, ruleset.staff(scenario).length()).apply(scenario)
    elif wanted.start == "battle":
        scenario = meeting_engagement(ruleset, scenario.board, None, seed)
    # A generated battle names itself, unless the designer has typed a title.
    if wanted.start != "battle" or wanted.title != NewScenario().title:
        scenario.about = scenario.about.but(title=wanted.title)
    return scenario


def ask_for_scenario(window: QWidget, document: Document, start: Start) -> Scenario:
    """A new scenario, made as the designer asks. `start` is what the form first suggests. Raises `Cancelled`."""
    wanted = _ask_what_is_wanted(window, document, start)
    tileset = document.tilesets.found[wanted.tileset]
    seed = random.randrange(1, _SEED_LIMIT)
    opponents = None
    if wanted.start == "battle":
        ruleset = ruleset_named(wanted.ruleset)
        opponents = ask_for_opponents(window, ruleset.catalogue.nations, ruleset.schema.special_rules)
    return wait_for(window, "Generating…", lambda _: _generate(wanted, tileset, opponents, seed))
