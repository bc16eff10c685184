"""The tool that lays hidden minefields."""

from engine.edit.edits import put
from engine.grid.hexes import Hex
from engine.model.terrain import WATER
from studio.widgets.canvas import Pointer
from studio.workspaces.deploy.tools.base import DeployTool


class MinefieldTool(DeployTool):
    """Lays the mines of one side. A drag that starts on them takes them up instead."""

    hint = "Click or drag to lay mines that the enemy cannot see  ·  click them again, or right click, to take them up"
    side = ""
    _is_laying: bool | None = None
    """Whether the drag under way lays mines or takes them up, or None if there is none."""

    def _minefields(self) -> tuple[Hex, ...]:
        return self.document.scenario.sides[self.side].minefields

    def _refusal(self, at: Hex) -> str:
        scenario = self.document.scenario
        board = scenario.board
        if self.side not in scenario.sides:
            return "Choose whose mines they are."
        if at not in board.grid or board.built_in(board.entry("ground", at)) in (*WATER, "void"):
            return "Mines are laid on land."
        if any(counter.side != self.side for counter in self.document.pieces.stacks.get(at, [])):
            return "The enemy starts in that hex."
        return ""

    def _has_mines(self, at: Hex) -> bool:
        return self.side in self.document.scenario.sides and at in self._minefields()

    def _set_mines(self, at: Hex, present: bool) -> None:
        if present == self._has_mines(at):
            return
        if present and (refusal := self._refusal(at)):
            self.document.said.emit(refusal)
            return
        minefields = [*self._minefields(), at] if present else [other for other in self._minefields() if other != at]
        self.document.extend(put("sides", self.document.scenario.sides[self.side].but(minefields=minefields)))

    def press(self, pointer: Pointer) -> None:
        self._is_laying = not self._has_mines(pointer.at)
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._is_laying is not None:
            self._set_mines(pointer.at, self._is_laying)

    def release(self, pointer: Pointer) -> None:
        self.document.finish("Lay hidden mines" if self._is_laying else "Take up hidden mines")
        self._is_laying = None

    def cancel(self) -> None:
        if self._is_laying is not None:
            self._is_laying = None
            self.document.cancel()

    def right_click(self, pointer: Pointer) -> None:
        self._set_mines(pointer.at, present=False)
        self.document.finish("Take up hidden mines")

    def caption(self, pointer: Pointer) -> str:
        return self._refusal(pointer.at) if pointer.on_map and not self._has_mines(pointer.at) else ""
