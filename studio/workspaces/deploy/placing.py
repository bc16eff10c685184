"""The tools that put units on the map, take them off it, and hold them back as reinforcements."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.edit.edits import put
from engine.edit.forces import lift
from engine.generate.deployment import place_along, place_around
from engine.grid import plane
from engine.grid.hexes import Hex, Mask
from engine.grid.shapes import line
from engine.model.limits import BadInput
from engine.model.records import Arrival, Unit
from engine.model.words import counted
from studio.document.document import Document
from studio.render.counters import counter_image
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells, paint_region
from studio.widgets.canvas import Pointer
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.tools import DeployTool

_ALLOWED = "#7be07b"
_REFUSED = "#ff6a5a"
_SHADE = "#1a2030"
_MOST_PREVIEWED = 60


class UnitTool(DeployTool):
    """A drag that starts on a counter carries the selection. One that places new units spreads them along its line."""

    hint = "Click or drag a line to place units  ·  drag counters to move  ·  Ctrl+click lifts  ·  right click faces"

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__(document, selection)
        self._from: Hex | None = None
        self._carrying = self._cycles = False
        selection.changed.connect(self._forget)
        document.changed.connect(self._forget)
        self._forget()

    def _forget(self) -> None:
        self._planned: tuple[object, list[Unit], str] | None = None
        self._illegal: Mask | None = None
        self._to_place: list[Unit] | None = None

    def waiting(self) -> list[Unit]:
        """The units that the next click would place."""
        if self._to_place is None:
            self._to_place = [unit for unit in self._able() if unit.at is None or unit.at not in self.grid]
        return self._to_place

    def _able(self) -> list[Unit]:
        return [unit for unit in self.selection.units if not self.document.scenario.arriving_with(unit.formation)]

    def _subjects(self) -> list[Unit]:
        return [unit for unit in self._able() if unit.at] if self._carrying else self.waiting()

    def _plan(self, to: Hex, most: int = 0) -> tuple[list[Unit], str]:
        """Where the units would go, and why they may not. For a preview, only the first few are placed."""
        if self._planned is None or self._planned[0] != (self._from, self._carrying, to, most):
            try:
                self._planned = (self._from, self._carrying, to, most), *self._work_out(to, most)
            except BadInput as refusal:
                self._planned = (self._from, self._carrying, to, most), [], str(refusal)
        return self._planned[1:]

    def _work_out(self, to: Hex, most: int) -> tuple[list[Unit], str]:
        """Carried units keep their pattern. Others spread out, and face the middle of the map."""
        scenario = self.document.scenario
        staff = self.document.staff
        grid = self.grid
        start = self._from or to
        moving = {unit.id for unit in self._subjects()}
        units = self._subjects()[: most or None]
        stacks = {at: [unit for unit in stack if unit.id not in moving] for at, stack in scenario.stacks().items()}
        inward = grid.bearing(to, Hex(grid.columns // 2, grid.rows // 2))
        if to not in grid:
            return [], "That is off the map."
        if self._carrying:
            units = [unit.but(at=grid.moved(unit.at or to, *grid.between(start, to))) for unit in units]
        elif len(moving) == 1:
            units = [units[0].but(at=to, facing=inward)]
        else:
            spread = (
                place_around(scenario, staff, units, to, stacks)
                if start == to
                else place_along(scenario, staff, units, line(grid, start, to), stacks)
            )
            return [unit.but(facing=inward) for unit in spread], ""
        for unit in units:
            if unit.at is None or unit.at not in grid:
                return units, "That would leave the map."
            if reason := staff.refuse_hex(unit, unit.at, stacks.setdefault(unit.at, [])):
                return units, reason if len(units) == 1 else f"{unit.title}: {reason}"
            stacks[unit.at].append(unit)
        return units, ""

    def put(self, to: Hex) -> None:
        units, refusal = self._plan(to)
        if refusal:
            self.document.said.emit(refusal)
        else:
            subject = units[0].title if len(units) == 1 else counted(len(units), "unit")
            self.document.do(f"{'Move' if self._carrying else 'Place'} {subject}", put("units", *units))

    def stack_at(self, at: Hex) -> list[str]:
        return [counter.id for counter in self.document.pieces.stacks.get(at, [])]

    def lift_top(self, at: Hex) -> None:
        """It is left selected, ready to be put down again. On an empty hex nothing happens."""
        for id in self.stack_at(at)[-1:]:
            self.document.do(f"Lift {self.document.scenario.units[id].title}", lift([self.document.scenario.units[id]]))
            self.selection.set([("units", id)])

    def press(self, pointer: Pointer) -> None:
        stack = self.stack_at(pointer.at)
        if pointer.control:
            self.lift_top(pointer.at)
        elif self.waiting():
            self._from = pointer.at if pointer.on_map else None
        elif not stack:
            self.selection.set([])
        else:
            self._from = pointer.at
            self._carrying = True
            self._cycles = not pointer.shift and not self.selection.unit_ids.isdisjoint(stack)
            chosen = [*(unit.id for unit in self.selection.units), *stack] if pointer.shift else stack[-1:]
            if not self._cycles:
                self.selection.set([("units", id) for id in dict.fromkeys(chosen)])

    def release(self, pointer: Pointer) -> None:
        """A second click on a stack selects the next unit down."""
        if self._from and (pointer.at != self._from or not self._carrying):
            self.put(pointer.at)
        elif self._from and self._cycles:
            stack = self.stack_at(self._from)
            chosen = self.selection.ids("units")
            self.selection.set(
                [("units", stack[stack.index(chosen[0]) - 1 if len(chosen) == 1 and chosen[0] in stack else -1])]
            )
        self.cancel()

    def right_click(self, pointer: Pointer) -> None:
        placed = [(unit, unit.at) for unit in self.selection.units if unit.at and unit.at != pointer.at]
        if self.document.ruleset.schema.facing:
            self.document.do(
                "Face", put("units", *(unit.but(facing=self.grid.bearing(at, pointer.at)) for unit, at in placed))
            )

    def cancel(self) -> None:
        self._from = None
        self._carrying = False

    def escape(self) -> None:
        self.selection.set([])

    def _proposes(self, pointer: Pointer) -> bool:
        return pointer.at != self._from if self._carrying else pointer.on_map and bool(self.waiting())

    def illegal(self) -> Mask:
        """Where the first of the units in hand may not stand."""
        if self._illegal is None:
            unit = self._subjects()[0]
            staff = self.document.staff
            self._illegal = ~staff.legal_ground(unit)
            for at, stack in self.document.scenario.stacks().items():
                if at in self.grid and staff.refuse_hex(unit, at, [other for other in stack if other.id != unit.id]):
                    self._illegal[self.grid.cell(at)] = True
        return self._illegal

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if not (pointer and self._proposes(pointer) and self._subjects()):
            return super().paint(painter, view, pointer)
        units, refusal = self._plan(pointer.at, _MOST_PREVIEWED)
        document = self.document
        places = [unit.at for unit in units if unit.at]
        side_colours = document.pieces.side_colours
        paint_region(painter, self.grid, view, self.illegal(), tint(_SHADE, 0.45))
        paint_cells(painter, self.grid, view, self.grid.cells(places), tint(_REFUSED if refusal else _ALLOWED, 0.4))
        painter.setOpacity(0.75)
        for unit, at in zip(units, places, strict=True):
            side = side_colours.of(document.scenario.country_of(unit))
            x, y = plane.centre(self.grid, at)
            painter.drawImage(
                round(x) - 28,
                round(y) - 28,
                counter_image(document.staff.face(unit), side, side_colours.band(unit.formation), 1),
            )
        painter.setOpacity(1)

    def caption(self, pointer: Pointer) -> str:
        if self._proposes(pointer):
            return self._plan(pointer.at, _MOST_PREVIEWED)[1]
        return "\n".join(self.document.scenario.units[id].title for id in reversed(self.stack_at(pointer.at)))


class LineTool(UnitTool):
    hint = "Drag a line, and the selected units are spread along it, wherever they were"

    def waiting(self) -> list[Unit]:
        return self._able()


class LiftTool(UnitTool):
    hint = "Click a counter to take it off the map  ·  Ctrl+click puts the selected units down again"

    def press(self, pointer: Pointer) -> None:
        if not pointer.control:
            self.lift_top(pointer.at)
        elif self.waiting():
            self.put(pointer.at)

    def _proposes(self, pointer: Pointer) -> bool:
        return pointer.control and super()._proposes(pointer)


class ReinforceTool(DeployTool):
    hint = "Click the edge hex where the selected formations will enter  ·  right click cancels their arrival"

    def _refusal(self, at: Hex) -> str:
        if not self.selection.formations:
            return "Select a formation first."
        if any(
            unit.at
            for formation in self.selection.formations
            for unit in self.document.scenario.units_under(formation.id)
        ):
            return "Only a formation that is off the map can be a reinforcement. Lift it first."
        anywhere = self.document.ruleset.schema.entry_anywhere
        return (
            "" if at in self.grid and (anywhere or self.grid.on_edge(at)) else "Reinforcements enter on the map's edge."
        )

    def press(self, pointer: Pointer) -> None:
        if refusal := self._refusal(pointer.at):
            self.document.said.emit(refusal)
        else:
            late = (
                formation.but(arrival=(formation.arrival or Arrival()).but(entry=pointer.at))
                for formation in self.selection.formations
            )
            self.document.do("Make a reinforcement", put("formations", *late))

    def right_click(self, pointer: Pointer) -> None:
        self.document.do(
            "Cancel a reinforcement",
            put("formations", *(formation.but(arrival=None) for formation in self.selection.formations)),
        )

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        inland = np.pad(np.ones((max(self.grid.rows - 2, 0), max(self.grid.columns - 2, 0)), bool), 1)
        if not self.document.ruleset.schema.entry_anywhere:
            paint_region(
                painter, self.grid, view, inland[: self.grid.rows, : self.grid.columns].ravel(), tint(_SHADE, 0.25)
            )
        super().paint(painter, view, pointer)

    def caption(self, pointer: Pointer) -> str:
        return self._refusal(pointer.at) if pointer.on_map else ""
