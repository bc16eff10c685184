"""The tools that place objectives and markers."""

from typing import ClassVar

from PySide6.QtWidgets import QWidget

from engine.edit.edits import put
from engine.edit.objectives import new_objectives
from engine.grid.hexes import Hex
from engine.model.records import Marker, Objective, fresh_ids
from engine.model.schema import defaults
from engine.model.words import titled
from studio.document.document import Document
from studio.widgets.canvas import Pointer
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.tools.base import DeployTool
from studio.workspaces.shared.deleting import delete_record


class _HexRecordTool(DeployTool):
    """Adds, drags and removes the records of a table, of which it puts no more than one in a hex."""

    table: ClassVar[str]
    noun: ClassVar[str]

    def __init__(self, document: Document, selection: Selection, window: QWidget) -> None:
        super().__init__(document, selection)
        self._window = window
        self._held: Objective | Marker | None = None

    def new_record(self, at: Hex) -> Objective | Marker:
        raise NotImplementedError

    def _record_at(self, at: Hex) -> Objective | Marker | None:
        records = self.document.scenario.table(self.table).values()
        return next((record for record in records if record.at == at), None)

    def press(self, pointer: Pointer) -> None:
        if pointer.on_map:
            record = self._record_at(pointer.at) or self.new_record(pointer.at)
            self._held = record
            self.document.extend(put(self.table, record))
            self.selection.set([(self.table, record.id)])

    def drag(self, pointer: Pointer) -> None:
        if self._held and pointer.on_map and not self._record_at(pointer.at):
            self.document.extend(put(self.table, self._held.but(at=pointer.at)))

    def release(self, pointer: Pointer) -> None:
        self._held = None
        self.document.finish(f"Place {self.noun}")

    def cancel(self) -> None:
        if self._held:
            self._held = None
            self.document.cancel()

    def right_click(self, pointer: Pointer) -> None:
        if record := self._record_at(pointer.at):
            delete_record(self._window, self.document, f"Remove {record.title}", self.table, record.id)


class ObjectiveTool(_HexRecordTool):
    """Places the hexes that the sides fight for."""

    hint = "Click to add an objective, or to select one  ·  drag it to move it  ·  right click removes it"
    table = "objectives"
    noun = "objective"

    def new_record(self, at: Hex) -> Objective:
        (objective,) = new_objectives(self.document.scenario, self.document.ruleset.schema, [at])
        return objective


class MarkerTool(_HexRecordTool):
    """Places the ruleset's own markers, such as supply sources."""

    hint = "Click to add a marker, or to select one  ·  drag it to move it  ·  right click removes it"
    table = "markers"
    noun = "marker"
    kind = ""
    """The kind that a click adds."""

    def new_record(self, at: Hex) -> Marker:
        markers = self.document.scenario.markers
        return Marker(
            id=next(fresh_ids(markers, "m")),
            name=f"{titled(self.kind)} {len(markers) + 1}",
            kind=self.kind,
            at=at,
            data=defaults(self.document.ruleset.schema.markers[self.kind]),
        )
