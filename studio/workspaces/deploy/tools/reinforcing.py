"""The tool that holds formations back as reinforcements."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.edit.edits import put
from engine.grid.hexes import Hex
from engine.model.records import Arrival
from studio.render.ink import with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import paint_region
from studio.widgets.canvas import Pointer
from studio.workspaces.deploy.tools.base import DeployTool
from studio.workspaces.shared.map_tool import SHADE_COLOUR


def _with_entry(arrival: Arrival, at: Hex, is_another: bool) -> Arrival:
    """An arrival by a hex. If that `is_another` entry, it is added to the others or, if among them, removed."""
    others = [entry for entry in arrival.other_entries if entry != at]
    if not is_another or arrival.entry in (None, at):
        return arrival.but(entry=at, other_entries=others)
    return arrival.but(other_entries=others if at in arrival.other_entries else [*others, at])


class ReinforceTool(DeployTool):
    """Sets the hex where the selected formations enter, which makes them reinforcements."""

    hint = (
        "Click the hex where the selected formations will enter  ·  Shift+click adds or removes another entry  ·  "
        "right click cancels their arrival"
    )

    def _refusal(self, at: Hex) -> str:
        """Why the selected formations cannot enter at a hex, or nothing if they can."""
        formations = self.selection.formations
        if not formations:
            return "Select a formation first."
        for formation in formations:
            if any(unit.at for unit in self.document.scenario.units_under(formation.id)):
                return "Only a formation that is off the map can be a reinforcement. Lift it first."
        if at in self.grid and (self.document.ruleset.schema.entry_anywhere or self.grid.on_edge(at)):
            return ""
        return "Reinforcements enter on the map's edge."

    def press(self, pointer: Pointer) -> None:
        if refusal := self._refusal(pointer.at):
            self.document.said.emit(refusal)
            return
        changed = []
        for formation in self.selection.formations:
            arrival = formation.arrival or Arrival()
            changed.append(formation.but(arrival=_with_entry(arrival, pointer.at, is_another=pointer.shift)))
        self.document.do("Change the entries" if pointer.shift else "Make a reinforcement", put("formations", *changed))

    def right_click(self, pointer: Pointer) -> None:
        changed = [formation.but(arrival=None) for formation in self.selection.formations]
        self.document.do("Cancel a reinforcement", put("formations", *changed))

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if not self.document.ruleset.schema.entry_anywhere:
            inland = np.zeros(self.grid.shape, bool)
            inland[1:-1, 1:-1] = True
            paint_region(painter, self.grid, view, inland.ravel(), with_opacity(SHADE_COLOUR, 0.25))
        super().paint(painter, view, pointer)

    def caption(self, pointer: Pointer) -> str:
        return self._refusal(pointer.at) if pointer.on_map else ""
