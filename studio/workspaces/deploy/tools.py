"""The tools that place objectives, markers and waypoints."""

from PySide6.QtGui import QPainter

from engine.edit.edits import put, remove
from engine.edit.objectives import new_objectives
from engine.grid.hexes import Grid, Hex
from engine.model.records import Marker, Objective, fresh_ids
from engine.model.schema import defaults
from engine.model.words import titled
from studio.document.document import Document
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells
from studio.widgets.canvas import Pointer, Tool
from studio.workspaces.deploy.selection import Selection


class DeployTool(Tool):
    def __init__(self, document: Document, selection: Selection) -> None:
        self.document = document
        self.selection = selection

    @property
    def grid(self) -> Grid:
        return self.document.board.grid

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            paint_cells(painter, self.grid, view, self.grid.cells([pointer.at]), tint("#ffffff", 0.15))


class ObjectiveTool(DeployTool):
    hint = "Click to add an objective, or to select one  ·  drag it to move it  ·  right click removes it"
    table = "objectives"
    noun = "objective"
    _held: Objective | Marker | None = None

    def _at(self, at: Hex) -> Objective | Marker | None:
        return next((record for record in self.document.scenario.table(self.table).values() if record.at == at), None)

    def fresh(self, at: Hex) -> Objective | Marker:
        return new_objectives(self.document.scenario, self.document.ruleset.schema, [at])[0]

    def press(self, pointer: Pointer) -> None:
        if pointer.on_map:
            self._held = record = self._at(pointer.at) or self.fresh(pointer.at)
            self.document.extend(put(self.table, record))
            self.selection.set([(self.table, record.id)])

    def drag(self, pointer: Pointer) -> None:
        if self._held and pointer.on_map and not self._at(pointer.at):
            self.document.extend(put(self.table, self._held.but(at=pointer.at)))

    def release(self, pointer: Pointer) -> None:
        self._held = None
        self.document.finish(f"Place {self.noun}")

    def cancel(self) -> None:
        if self._held:
            self._held = None
            self.document.cancel()

    def right_click(self, pointer: Pointer) -> None:
        if record := self._at(pointer.at):
            self.document.do(f"Remove {record.title}", remove(self.table, [record.id]))


class MarkerTool(ObjectiveTool):
    hint = "Click to add a marker, or to select one  ·  drag it to move it  ·  right click removes it"
    table = "markers"
    noun = "marker"
    kind = ""

    def fresh(self, at: Hex) -> Marker:
        markers = self.document.scenario.markers
        data = defaults(self.document.ruleset.schema.markers[self.kind])
        return Marker(
            id=next(fresh_ids(markers, "m")),
            name=f"{titled(self.kind)} {len(markers) + 1}",
            kind=self.kind,
            at=at,
            data=data,
        )


class WaypointTool(DeployTool):
    hint = "Click to add a waypoint for the selected formations  ·  right click removes one, or else the last"

    def press(self, pointer: Pointer) -> None:
        """A formation with no orders is given the first kind."""
        first = next(iter(self.document.ruleset.schema.stances))
        if not self.selection.formations:
            self.document.said.emit("Select a formation first.")
        elif pointer.on_map:
            ordered = [
                formation.but(
                    orders=formation.orders.but(
                        stance=formation.orders.stance or first, waypoints=(*formation.orders.waypoints, pointer.at)
                    )
                )
                for formation in self.selection.formations
                if formation.orders.waypoints[-1:] != (pointer.at,)
            ]
            self.document.do("Add a waypoint", put("formations", *ordered))

    def right_click(self, pointer: Pointer) -> None:
        ordered = []
        for formation in self.selection.formations:
            old = formation.orders.waypoints
            kept = tuple(at for at in old if at != pointer.at) if pointer.at in old else old[:-1]
            ordered.append(formation.but(orders=formation.orders.but(waypoints=kept)))
        self.document.do("Remove a waypoint", put("formations", *ordered))
