"""Forms for the open scenario's records. Each change is one undo step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from engine.edit.edits import put
from engine.grid.hexes import Hex
from engine.model.fields import Data, describe
from engine.model.limits import BadInput
from engine.model.records import Record, Ruled
from studio.document.document import Document
from studio.render.ink import pen
from studio.render.patch import Box
from studio.render.pieces import Pieces, hex_outline
from studio.render.terrain_cache import TerrainCache
from studio.widgets.camera import Camera
from studio.widgets.canvas import MapCanvas, Pointer, Tool
from studio.widgets.dialogs import run_dialog, tell
from studio.widgets.forms.base import Context
from studio.widgets.forms.nested import Group
from studio.widgets.parts import label


class _Picker(Tool):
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
            painter.strokePath(hex_outline(self._board.grid, pointer.at), pen("#ffd54a", 3))

    def caption(self, pointer: Pointer) -> str:
        return self._board.number(pointer.at) if pointer.on_map else ""


def hex_picker(
    terrain_cache: TerrainCache, camera: Camera, pieces: Callable[[], Pieces]
) -> Callable[[QWidget, str], Hex]:
    """Asks for a hex in a window of its own, so that it works from any form."""

    def pick(parent: QWidget, title: str) -> Hex:
        dialog = QDialog(parent.window())
        size = camera.size
        dialog.setWindowTitle(title)
        canvas = MapCanvas(terrain_cache, camera)
        canvas.tool = picker = _Picker(dialog, terrain_cache)
        canvas.overlays.append(lambda painter, view: pieces().paint_counters(painter, view, camera.zoom))
        layout = QVBoxLayout(dialog)
        layout.addWidget(label("Click a hex. Ctrl and the wheel zoom, and the middle button or Space pans.", "muted"))
        layout.addWidget(canvas, 1)
        dialog.resize(900, 640)
        try:
            run_dialog(dialog)
        finally:
            camera.size = size
        return picker.picked

    return pick


def form_context(document: Document, choices: Mapping[str, Mapping[str, str]] | None = None) -> Context:
    picker = hex_picker(document.terrain_cache, document.camera, lambda: document.pieces)
    return Context(
        lambda: document.scenario, picker, choices or {}, lambda: describe(document.ruleset.schema.environment)
    )


def rule_choices(document: Document) -> dict[str, dict[str, str]]:
    """What the ruleset offers for the fields that every ruleset shares."""
    schema = document.ruleset.schema
    nations = document.ruleset.catalogue.nations
    return {
        "stance": {stance: stance.capitalize() for stance in schema.stances},
        "nation": {key: nation.title for key, nation in sorted(nations.items(), key=lambda pair: pair[1].title)},
        "when": dict.fromkeys(schema.conditions, ""),
        "then": dict.fromkeys(schema.effects, ""),
    }


def differences(before: Data, after: Data) -> Data:
    """The values that changed. Within a group, only those."""
    return {
        key: differences(before[key], value) if isinstance(value, dict) and isinstance(before.get(key), dict) else value
        for key, value in after.items()
        if key not in before or before[key] != value
    }


def merged(base: Data, changes: Data) -> Data:
    return base | {
        key: merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


class RecordForm(QWidget):
    """Some of a record's own fields, and whatever its ruleset declares.

    Given several records, it marks the fields in which they differ, and writes each change to them all.
    """

    def __init__(
        self, document: Document, table: str, ids: Sequence[str], fields: Sequence[str], declared: bool = True
    ) -> None:
        super().__init__()
        self._document = document
        self._table = table
        self._ids = list(ids)
        record = self._records()[0]
        ruleset = document.ruleset
        choices = rule_choices(document)
        self._own = Group(describe(type(record)).only(*fields), form_context(document, choices))
        spec = describe(ruleset.schema.model(table, record))
        self._data = Group(
            spec if declared and isinstance(record, Ruled) else replace(spec, fields=()), form_context(document)
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for form in self._own, self._data:
            layout.addWidget(form)
            form.edited.connect(self._write)
        self._shown: list[Record] = []
        document.changed.connect(self._notice)
        self._read()

    def _records(self) -> list[Record]:
        table = self._document.scenario.table(self._table)
        return [table[id] for id in self._ids if id in table]

    def _notice(self) -> None:
        if self.isVisible():
            self._read()

    def showEvent(self, event: object) -> None:
        self._read()

    def _read(self) -> None:
        if (records := self._records()) and records != self._shown:
            self._shown = records
            stored = [record.model_dump(mode="json") for record in records]
            self._own.set_values(stored)
            self._data.set_values([record.get("data", {}) for record in stored])

    def _write(self) -> None:
        first = self._shown[0].model_dump(mode="json")
        records = self._records()
        data = {"data": self._data.value} if "data" in first else {}
        changes = merged(differences(first, self._own.value | data), self._own.overruled_fields())
        if overruled := self._data.overruled_fields():
            changes = merged(changes, {"data": overruled})
        if "name" in changes and "auto_name" in first:
            changes["auto_name"] = False
        if nation := self._document.ruleset.catalogue.nations.get(changes.get("nation", "")):
            changes["data"] = nation.country
        if changes and records:
            changed = [
                type(record).model_validate(merged(record.model_dump(mode="json"), changes)) for record in records
            ]
            subject = records[0].title if len(records) == 1 else f"{len(records)} {self._table}"
            try:
                self._document.do(f"Edit {subject}", put(self._table, *changed))
            except BadInput as refusal:
                self._shown = []
                self._read()
                tell(self, "Hexfront", str(refusal))
