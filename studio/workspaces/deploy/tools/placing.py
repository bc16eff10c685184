"""The tools that put units on the map, move them and take them off it."""

from PySide6.QtGui import QPainter

from engine.edit.edits import put
from engine.edit.forces import lift
from engine.grid import plane
from engine.grid.hexes import Hex, Mask
from engine.model.records import Unit
from engine.model.words import counted
from studio.document.document import Document
from studio.render.counters import counter_image
from studio.render.ink import with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells, paint_region
from studio.widgets.canvas import Pointer
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.tools.base import DeployTool
from studio.workspaces.deploy.tools.placement import Gesture, Placement, illegal_cells, plan_placement
from studio.workspaces.shared.map_tool import ALLOWED_COLOUR, REFUSED_COLOUR, SHADE_COLOUR

_MOST_PREVIEWED = 60
_HALF_COUNTER_IMAGE = 28


class UnitTool(DeployTool):
    """A drag that starts on a counter moves the selection. One that places new units spreads them along its line."""

    hint = "Click or drag a line to place units  ·  drag counters to move  ·  Ctrl+click lifts  ·  right click faces"

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__(document, selection)
        self._pressed_at: Hex | None = None
        self._is_moving = False
        """Whether the press was on a counter."""
        self._click_selects_next = False
        """Whether the press was on a stack that had a selected unit already."""
        # Every repaint asks for these, so they are kept until the scenario or the selection changes.
        self._unplaced: list[Unit] | None = None
        self._illegal: Mask | None = None
        self._last_preview: tuple[Gesture, Placement] | None = None
        selection.changed.connect(self._forget_cached)
        document.changed.connect(self._forget_cached)

    def _forget_cached(self) -> None:
        self._unplaced = None
        self._illegal = None
        self._last_preview = None

    def units_to_place(self) -> list[Unit]:
        """The units that the next click would place."""
        if self._unplaced is None:
            placeable = self.selection.placeable_units
            self._unplaced = [unit for unit in placeable if unit.at is None or unit.at not in self.grid]
        return self._unplaced

    def _units_in_hand(self) -> list[Unit]:
        if self._is_moving:
            return [unit for unit in self.selection.placeable_units if unit.at]
        return self.units_to_place()

    def _gesture_to(self, end: Hex) -> Gesture:
        return Gesture(self._pressed_at or end, end, self._is_moving)

    def put_down(self, at: Hex) -> None:
        """End the gesture at a hex, or say why the units in hand cannot go there."""
        units, refusal = plan_placement(self.document, self._units_in_hand(), self._gesture_to(at))
        if refusal:
            self.document.said.emit(refusal)
            return
        verb = "Move" if self._is_moving else "Place"
        subject = units[0].title if len(units) == 1 else counted(len(units), "unit")
        self.document.do(f"{verb} {subject}", put("units", *units))

    def _stack_at(self, at: Hex) -> list[str]:
        """The ids of the units in a hex, from the bottom up."""
        return [counter.id for counter in self.document.pieces.stacks.get(at, [])]

    def _lift_top(self, at: Hex) -> None:
        """Take a hex's top unit, if it has one, off the map, and leave it selected to be put down again."""
        if stack := self._stack_at(at):
            unit = self.document.scenario.units[stack[-1]]
            self.document.do(f"Lift {unit.title}", lift([unit]))
            self.selection.set([("units", unit.id)])

    def press(self, pointer: Pointer) -> None:
        if pointer.control:
            self._lift_top(pointer.at)
        elif self.units_to_place():
            self._pressed_at = pointer.at if pointer.on_map else None
        elif self._stack_at(pointer.at):
            self._press_on_stack(pointer)
        else:
            self.selection.set([])

    def _press_on_stack(self, pointer: Pointer) -> None:
        """Select the top unit, unless one is selected already. With Shift, add the whole stack to the selection."""
        stack = self._stack_at(pointer.at)
        has_selected_unit = any(id in self.selection.unit_ids for id in stack)
        self._pressed_at = pointer.at
        self._is_moving = True
        self._click_selects_next = has_selected_unit and not pointer.shift
        if pointer.shift:
            ids = [unit.id for unit in self.selection.units] + stack
            self.selection.set([("units", id) for id in dict.fromkeys(ids)])
        elif not has_selected_unit:
            self.selection.set([("units", stack[-1])])

    def release(self, pointer: Pointer) -> None:
        if self._pressed_at is not None:
            is_click_on_stack = self._is_moving and pointer.at == self._pressed_at
            if not is_click_on_stack:
                self.put_down(pointer.at)
            elif self._click_selects_next:
                self._select_next_down(pointer.at)
        self.cancel()

    def _select_next_down(self, at: Hex) -> None:
        """Select the unit under the selected one. After the bottom one, or after several, the top one is next."""
        stack = self._stack_at(at)
        selected = self.selection.ids("units")
        index = -1
        if len(selected) == 1 and selected[0] in stack:
            index = stack.index(selected[0]) - 1
        self.selection.set([("units", stack[index])])

    def right_click(self, pointer: Pointer) -> None:
        """Turn the selected units to face a hex, under rules that have facing."""
        if self.document.ruleset.schema.facing:
            turned = [
                unit.but(facing=self.grid.bearing(unit.at, pointer.at))
                for unit in self.selection.units
                if unit.at and unit.at != pointer.at
            ]
            self.document.do("Face", put("units", *turned))

    def cancel(self) -> None:
        self._pressed_at = None
        self._is_moving = False

    def escape(self) -> None:
        self.selection.set([])

    def _would_put_down(self, pointer: Pointer) -> bool:
        """Whether clicking or letting go here would put units down, so that there is something to preview."""
        if self._is_moving:
            return pointer.at != self._pressed_at
        return pointer.on_map and bool(self.units_to_place())

    def _preview(self, at: Hex) -> Placement:
        """Where the first few of the units in hand would go."""
        gesture = self._gesture_to(at)
        if self._last_preview is not None:
            last_gesture, last_placement = self._last_preview
            if last_gesture == gesture:
                return last_placement
        placement = plan_placement(self.document, self._units_in_hand(), gesture, _MOST_PREVIEWED)
        self._last_preview = gesture, placement
        return placement

    def illegal(self) -> Mask:
        """Where the first of the units in hand may not stand."""
        if self._illegal is None:
            self._illegal = illegal_cells(self.document, self._units_in_hand()[0])
        return self._illegal

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if not (pointer and self._would_put_down(pointer) and self._units_in_hand()):
            super().paint(painter, view, pointer)
            return
        units, refusal = self._preview(pointer.at)
        hexes = [unit.at for unit in units if unit.at]
        colour = REFUSED_COLOUR if refusal else ALLOWED_COLOUR
        paint_region(painter, self.grid, view, self.illegal(), with_opacity(SHADE_COLOUR, 0.45))
        paint_cells(painter, self.grid, view, self.grid.cells(hexes), with_opacity(colour, 0.4))
        painter.setOpacity(0.75)
        for unit, at in zip(units, hexes, strict=True):
            self._paint_counter(painter, unit, at)
        painter.setOpacity(1)

    def _paint_counter(self, painter: QPainter, unit: Unit, at: Hex) -> None:
        document = self.document
        side_colours = document.pieces.side_colours
        colour = side_colours.of(document.scenario.country_of(unit))
        image = counter_image(document.staff.face(unit), colour, side_colours.band(unit.formation), 1)
        x, y = plane.centre(self.grid, at)
        painter.drawImage(round(x) - _HALF_COUNTER_IMAGE, round(y) - _HALF_COUNTER_IMAGE, image)

    def caption(self, pointer: Pointer) -> str:
        if self._would_put_down(pointer):
            return self._preview(pointer.at).refusal
        return "\n".join(self.document.scenario.units[id].title for id in reversed(self._stack_at(pointer.at)))


class LineTool(UnitTool):
    """Places all the selected units afresh, even those that are on the map."""

    hint = "Drag a line, and the selected units are spread along it, wherever they were"

    def units_to_place(self) -> list[Unit]:
        return self.selection.placeable_units


class LiftTool(UnitTool):
    """The opposite of the unit tool: a click lifts, and Ctrl puts down."""

    hint = "Click a counter to take it off the map  ·  Ctrl+click puts the selected units down again"

    def press(self, pointer: Pointer) -> None:
        if not pointer.control:
            self._lift_top(pointer.at)
        elif self.units_to_place():
            self.put_down(pointer.at)

    def _would_put_down(self, pointer: Pointer) -> bool:
        return pointer.control and super()._would_put_down(pointer)
