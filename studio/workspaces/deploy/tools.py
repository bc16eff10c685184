"""The tools that place units, objectives, markers and waypoints."""

from PySide6.QtGui import QPainter

from engine.edit.edits import put, remove
from engine.generate.deployment import place_around
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.limits import BadInput
from engine.model.records import Marker, Objective, Unit, fresh_ids
from engine.model.schema import defaults
from engine.model.words import counted, titled
from studio.document.document import Document
from studio.render.counters import counter_image
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.wet_paint import paint_cells
from studio.widgets.canvas import Pointer, Tool
from studio.workspaces.deploy.selection import Selection

_ALLOWED, _REFUSED = "#7be07b", "#ff6a5a"
_MOST_PREVIEWED = 60


class DeployTool(Tool):
    def __init__(self, document: Document, selection: Selection) -> None:
        self.document, self.selection = document, selection

    @property
    def grid(self) -> Grid:
        return self.document.board.grid

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            paint_cells(painter, self.grid, view, self.grid.cells([pointer.at]), tint("#ffffff", 0.15))


class UnitTool(DeployTool):
    hint = "Click to place the selected units  ·  drag counters to move them  ·  right click a hex to face it"

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__(document, selection)
        self._grip: Hex | None = None
        self._cycles = False
        self._planned: tuple[tuple[Hex | None, Hex, int], list[Unit], str] | None = None
        selection.changed.connect(self._forget)
        document.changed.connect(self._forget)

    def _forget(self) -> None:
        self._planned = None

    def _waiting(self) -> list[Unit]:
        return [unit for unit in self.selection.units if unit.at is None or unit.at not in self.grid]

    def _plan(self, to: Hex, most: int = 0) -> tuple[list[Unit], str]:
        """Where the units would go, and why they may not. For a preview, only the first few are placed."""
        if self._planned is None or self._planned[0] != (self._grip, to, most):
            self._planned = (self._grip, to, most), *self._work_out(to, most)
        return self._planned[1:]

    def _work_out(self, to: Hex, most: int) -> tuple[list[Unit], str]:
        """Dragged units keep their pattern. Unplaced ones spread around the hex, facing the middle of the map."""
        scenario, staff, grid = self.document.scenario, self.document.staff, self.grid
        units = [unit for unit in self.selection.units if unit.at] if self._grip else self._waiting()
        moving = {unit.id for unit in units}
        units = units[: most or None]
        stacks = {at: [unit for unit in stack if unit.id not in moving] for at, stack in scenario.stacks().items()}
        if self._grip:
            step = grid.between(self._grip, to)
            units = [unit.but(at=grid.moved(unit.at or to, *step)) for unit in units]
        elif len(moving) == 1:
            units = [units[0].but(at=to, facing=self._inward(to))]
        else:
            try:
                return [
                    unit.but(facing=self._inward(to)) for unit in place_around(scenario, staff, units, to, stacks)
                ], ""
            except BadInput as refusal:
                return [], str(refusal)
        for unit in units:
            if unit.at is None or unit.at not in grid:
                return units, "That would leave the map."
            if reason := staff.refuse_hex(unit, unit.at, stacks.setdefault(unit.at, [])):
                return units, reason if len(units) == 1 else f"{unit.title}: {reason}"
            stacks[unit.at].append(unit)
        return units, ""

    def _inward(self, at: Hex) -> int:
        return self.grid.bearing(at, Hex(self.grid.columns // 2, self.grid.rows // 2))

    def _put(self, to: Hex) -> None:
        units, refusal = self._plan(to)
        if refusal:
            self.document.said.emit(refusal)
        else:
            subject = units[0].title if len(units) == 1 else counted(len(units), "unit")
            self.document.do(f"{'Move' if self._grip else 'Place'} {subject}", put("units", *units))

    def press(self, pointer: Pointer) -> None:
        stack = [counter.id for counter in self.document.pieces.stacks.get(pointer.at, [])]
        if self._waiting() and pointer.on_map:
            self._put(pointer.at)
        elif not stack:
            self.selection.set([])
        elif pointer.shift or pointer.control:
            self.selection.set(
                [("units", id) for id in dict.fromkeys([*(unit.id for unit in self.selection.units), *stack])]
            )
            self._grip, self._cycles = pointer.at, False
        else:
            self._grip, self._cycles = pointer.at, not self.selection.unit_ids.isdisjoint(stack)
            if not self._cycles:
                self.selection.set([("units", stack[-1])])

    def release(self, pointer: Pointer) -> None:
        """A second click on a stack selects the next unit down."""
        if self._grip and pointer.at != self._grip:
            self._put(pointer.at)
        elif self._grip and self._cycles:
            stack, chosen = (
                [counter.id for counter in self.document.pieces.stacks[self._grip]],
                self.selection.ids("units"),
            )
            self.selection.set(
                [("units", stack[stack.index(chosen[0]) - 1 if len(chosen) == 1 and chosen[0] in stack else -1])]
            )
        self._grip = None

    def right_click(self, pointer: Pointer) -> None:
        turned = [
            unit.but(facing=self.grid.bearing(unit.at, pointer.at))
            for unit in self.selection.units
            if unit.at and unit.at != pointer.at
        ]
        if self.document.ruleset.schema.facing:
            self.document.do("Face", put("units", *turned))

    def cancel(self) -> None:
        self._grip = None

    def escape(self) -> None:
        self.selection.set([])

    def _proposes(self, pointer: Pointer) -> bool:
        return pointer.at != self._grip if self._grip else pointer.on_map and bool(self._waiting())

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if not (pointer and self._proposes(pointer)):
            return super().paint(painter, view, pointer)
        (units, refusal), document = self._plan(pointer.at, _MOST_PREVIEWED), self.document
        places, livery = [unit.at for unit in units if unit.at], document.pieces.livery
        paint_cells(painter, self.grid, view, self.grid.cells(places), tint(_REFUSED if refusal else _ALLOWED, 0.4))
        painter.setOpacity(0.75)
        for unit, at in zip(units, places, strict=True):
            side, (x, y) = livery.side(document.scenario.side_of(unit)), plane.centre(self.grid, at)
            painter.drawImage(
                round(x) - 28,
                round(y) - 28,
                counter_image(document.staff.face(unit), side, livery.band(unit.formation), 1),
            )
        painter.setOpacity(1)

    def caption(self, pointer: Pointer) -> str:
        if self._proposes(pointer):
            return self._plan(pointer.at, _MOST_PREVIEWED)[1]
        stack = self.document.pieces.stacks.get(pointer.at, [])
        return "\n".join(self.document.scenario.units[counter.id].title for counter in reversed(stack))


class ObjectiveTool(DeployTool):
    hint = "Click to add an objective, or to select one  ·  drag it to move it  ·  right click removes it"
    table, noun = "objectives", "objective"
    _held: Objective | Marker | None = None

    def _at(self, at: Hex) -> Objective | Marker | None:
        return next((record for record in self.document.scenario.table(self.table).values() if record.at == at), None)

    def fresh(self, at: Hex) -> Objective | Marker:
        """It takes the name of a place in or beside its hex."""
        scenario = self.document.scenario
        near = sorted((self.grid.distance(label.at, at), label.name) for label in scenario.board.labels.values())
        name = near[0][1] if near and near[0][0] <= 1 else f"Objective {len(scenario.objectives) + 1}"
        data = self.document.ruleset.schema.blank(self.table)
        return Objective(id=next(fresh_ids(scenario.objectives, "o")), name=name, at=at, data=data)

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
    table, noun = "markers", "marker"
    kind = ""

    def fresh(self, at: Hex) -> Marker:
        markers, data = self.document.scenario.markers, defaults(self.document.ruleset.schema.markers[self.kind])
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
                one.but(
                    orders=one.orders.but(
                        stance=one.orders.stance or first, waypoints=(*one.orders.waypoints, pointer.at)
                    )
                )
                for one in self.selection.formations
                if one.orders.waypoints[-1:] != (pointer.at,)
            ]
            self.document.do("Add a waypoint", put("formations", *ordered))

    def right_click(self, pointer: Pointer) -> None:
        ordered = []
        for formation in self.selection.formations:
            old = formation.orders.waypoints
            kept = tuple(at for at in old if at != pointer.at) if pointer.at in old else old[:-1]
            ordered.append(formation.but(orders=formation.orders.but(waypoints=kept)))
        self.document.do("Remove a waypoint", put("formations", *ordered))
