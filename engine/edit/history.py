"""One undo history for a scenario's map, forces, deployment and settings."""

from dataclasses import dataclass

from engine.edit.edits import Change, Edit, Together, together
from engine.model.scenario import Scenario


@dataclass(frozen=True)
class Step:
    name: str
    reversal: Edit
    serial: int


class History:
    """Undo and redo share one path: each applies a step's edit and keeps the inverse that it returns."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._gesture: list[Edit] = []
        self._serial = 0

    @property
    def state(self) -> int:
        """A number that is the same whenever undo or redo returns to the same point."""
        return self.done[-1].serial if self.done else 0

    @property
    def can_undo(self) -> bool:
        return bool(self.done or self._gesture)

    def do(self, name: str, edit: Edit) -> Change:
        """Apply an edit as one step. One that changes nothing leaves no step."""
        change = self.extend(edit)
        self.finish(name)
        return change

    def extend(self, edit: Edit) -> Change:
        """Apply part of a gesture, which becomes one step at `finish` or none at `cancel`."""
        reversal, change = edit.apply(self.scenario)
        if change:
            self._gesture.append(reversal)
        return change

    def finish(self, name: str) -> None:
        if self._gesture:
            self._serial += 1
            self.done.append(Step(name, self._end_gesture(), self._serial))
            self.undone.clear()

    def cancel(self) -> Change:
        return self._end_gesture().apply(self.scenario)[1]

    def undo(self) -> Change:
        """Take back the gesture under way or, if there is none, the last step."""
        return self.cancel() if self._gesture else self._move(self.done, self.undone)

    def redo(self) -> Change:
        return Change() if self._gesture else self._move(self.undone, self.done)

    def _end_gesture(self) -> Together:
        reversal, self._gesture = together(reversed(self._gesture)), []
        return reversal

    def _move(self, source: list[Step], target: list[Step]) -> Change:
        if not source:
            return Change()
        step = source.pop()
        reversal, change = step.reversal.apply(self.scenario)
        target.append(Step(step.name, reversal, step.serial))
        return change
