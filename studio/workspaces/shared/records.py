"""What a generated form needs from the open scenario: its records, its ruleset's choices, and a way to pick a hex."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from operator import methodcaller
from typing import Any

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.calendar import MINUTES_A_DAY
from engine.model.fields import Data, Spec, describe
from engine.model.schema import STAY, Schema
from studio.document.document import Document
from studio.render.ink import pen
from studio.render.patch import Box
from studio.render.pieces import SELECTED, Pieces, hex_outline
from studio.render.terrain_cache import TerrainCache
from studio.widgets.camera import Camera
from studio.widgets.canvas import MapCanvas, Pointer, Tool
from studio.widgets.dialogs import run_dialog
from studio.widgets.forms.base import Context
from studio.widgets.parts import label


class _PickingTool(Tool):
    """Accepts its dialog when a hex is clicked."""

    def __init__(self, dialog: QDialog, terrain_cache: TerrainCache) -> None:
        self._dialog = dialog
        self._board = terrain_cache.board
        self.picked = Hex(0, 0)

    def release(self, pointer: Pointer) -> None:
        if pointer.on_map:
            self.picked = pointer.at
            self._dialog.accept()

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and pointer.on_map:
            painter.strokePath(hex_outline(self._board.grid, pointer.at), pen(SELECTED, 3))

    def caption(self, pointer: Pointer) -> str:
        return self._board.number(pointer.at) if pointer.on_map else ""


def hex_picker(
    terrain_cache: TerrainCache, camera: Camera, pieces: Callable[[], Pieces]
) -> Callable[[QWidget, str], Hex]:
    """A function that asks for a hex in a window of its own, so that it works from any form. It raises `Cancelled`."""

    def pick(parent: QWidget, title: str) -> Hex:
        view_size = camera.size
        dialog = QDialog(parent.window())
        dialog.setWindowTitle(title)
        tool = _PickingTool(dialog, terrain_cache)
        canvas = MapCanvas(terrain_cache, camera)
        canvas.tool = tool
        canvas.overlays.append(lambda painter, view: pieces().paint_counters(painter, view, camera.zoom))
        canvas.overlays.append(lambda painter, view: pieces().paint_flags(painter, view, camera.zoom))
        layout = QVBoxLayout(dialog)
        layout.addWidget(label("Click a hex. Ctrl and the wheel zoom, and the middle button or Space pans.", "muted"))
        layout.addWidget(canvas, 1)
        dialog.resize(900, 640)
        try:
            run_dialog(dialog)
        finally:
            camera.size = view_size  # The camera is shared, and the dialog's canvas has given it its own size.
        return tool.picked

    return pick


def form_context(document: Document, choices: Mapping[str, Mapping[Any, str]] | None = None) -> Context:
    """The context for a form about whichever scenario is open. `choices` gives what some fields offer, by name."""
    picker = hex_picker(document.terrain_cache, document.camera, lambda: document.pieces)

    def environment() -> Spec:
        return describe(document.ruleset.schema.environment)

    return Context(lambda: document.scenario, picker, choices or {}, environment)


def _rule_choices(document: Document) -> dict[str, dict[str, str]]:
    """What the ruleset offers for the fields that every ruleset shares."""
    schema = document.ruleset.schema
    nations = document.ruleset.catalogue.nations
    conditions = dict.fromkeys(schema.conditions, "")
    effects = dict.fromkeys(schema.effects, "")
    return {
        "stance": {
            stance: "Stay where you are" if stance == STAY else stance.capitalize() for stance in schema.stances
        },
        "nation": {key: nations[key].title for key in sorted(nations, key=lambda key: nations[key].title)},
        "when": conditions,
        "any_of": conditions,
        "unless": conditions,
        "then": effects,
        "otherwise": effects,
    }


def _fields_that_may_not_matter(schema: Schema) -> dict[str, Callable[[Data], object]]:
    """Whether each such field is shown. One that the rules lack is shown only while it is set, to be taken off."""
    rules_take = {
        "first": schema.special_rules,
        "fixed": schema.special_rules,
        "delay_chance": schema.special_rules,
        "other_entries": schema.special_rules,
        "worth": schema.special_rules,
        "hidden": schema.hidden_formations,
        "leader": bool(schema.leaders),
    }

    def has_short_turns(calendar: Data) -> bool:
        return (calendar.get("minutes") or schema.turn_minutes) < MINUTES_A_DAY

    shown_if: dict[str, Callable[[Data], object]] = {
        "entry_chosen_by": methodcaller("get", "other_entries"),
        "minefields": methodcaller("get", "minefields"),  # They are laid with a tool.
        "sets_light": lambda calendar: schema.special_rules and has_short_turns(calendar),
        "sets_season": lambda calendar: schema.special_rules,
    }
    for name, is_taken in rules_take.items():
        if not is_taken:
            shown_if[name] = methodcaller("get", name)
    return shown_if


def shared_fields_context(document: Document) -> Context:
    """The context for a form of the fields that every ruleset shares. It offers only what the open rules take."""
    schema = document.ruleset.schema
    context = form_context(document, _rule_choices(document))
    return replace(context, shown_if=_fields_that_may_not_matter(schema), notes={"leader": schema.leaders})
