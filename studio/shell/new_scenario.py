"""Asking what a new scenario should be."""

import random
from dataclasses import replace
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
from engine.rules.registry import DEFAULT_RULESET, installed, ruleset_named
from engine.templates.tilesets import change_tileset
from studio.document.document import Document
from studio.shell.random_battle import ask_for_opponents
from studio.widgets.dialogs import wait_for
from studio.widgets.forms.dialog import fill_in
from studio.workspaces.shared.records import form_context

Start = Literal["blank", "landscape", "battle"]

_STARTS = {"blank": "A blank map", "landscape": "A generated landscape", "battle": "A generated battle, ready to play"}
_BATTLEFIELD = 36, 26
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


def ask_for_scenario(window: QWidget, document: Document, start: Start) -> Scenario:
    """Raises `Cancelled`."""
    choices = {
        "start": _STARTS,
        "ruleset": {id: ruleset_named(id).title for id in installed()},
        "layout": _LAYOUTS,
        "tileset": {key: tileset.name for key, tileset in document.tilesets.found.items()},
    }

    def usual_size(ruleset: str) -> Data:
        size = ruleset_named(ruleset).usual_size
        return dict(zip(("columns", "rows"), min(size, _BATTLEFIELD) if start == "battle" else size, strict=True))

    def resize(before: Data, after: Data) -> Data:
        """A size that has not been touched follows the rules."""
        untouched = usual_size(before["ruleset"]).items() <= after.items()
        return usual_size(after["ruleset"]) if untouched and before["ruleset"] != after["ruleset"] else {}

    first = defaults(NewScenario) | {"start": start} | usual_size(DEFAULT_RULESET)
    wanted = NewScenario(
        **fill_in(
            window,
            "New scenario",
            describe(NewScenario),
            first,
            form_context(document, choices),
            "Create",
            follow=resize,
        )
    )
    orientation, shifted = wanted.layout.split()
    grid = replace(Grid(wanted.columns, wanted.rows), orientation=orientation, shifted=shifted)  # type: ignore[arg-type]
    ruleset = ruleset_named(wanted.ruleset)
    seed = random.randrange(1, 1_000_000)

    opponents = ask_for_opponents(window, ruleset.catalogue.nations) if wanted.start == "battle" else None

    def make() -> Scenario:
        scenario = ruleset.new_scenario(blank := Board.blank(grid, Survey(hex_metres=ruleset.hex_metres)))
        change_tileset(blank, wanted.tileset, document.tilesets.found[wanted.tileset]).apply(scenario)
        if wanted.start != "blank":
            scenario.board = replace(
                random_board(grid, Landscape(seed=seed), blank.survey), terrain_types=blank.terrain_types
            )
        if opponents:
            scenario = chosen_battle(ruleset, scenario.board, *opponents, seed)
        elif wanted.start == "battle":
            scenario = meeting_engagement(ruleset, scenario.board, None, seed)
        if wanted.start != "battle" or wanted.title != NewScenario().title:
            scenario.about = scenario.about.but(title=wanted.title)
        return scenario

    return wait_for(window, "Generating…", lambda _: make())
