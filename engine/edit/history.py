"""One undo history for a scenario's map, forces, deployment and settings."""

from dataclasses import dataclass

from engine.edit.edits import Change, Edit, Together, together
from engine.edit.limits import LimitChecker
from engine.edit.memory import bytes_held
from engine.model.limits import UNDO_BYTES, BadInput
from engine.model.scenario import Scenario


@dataclass(frozen=True)
class Step:
    """One thing that can be undone or redone."""

    name: str
    reversal: Edit
    """The edit that undoes it or, once it is undone, redoes it."""
    serial: int
    """A number that no other step of its history has."""
    bytes: int
    """Roughly, the memory that its reversal holds."""


class History:
    """Applies edits to a scenario, and keeps what is needed to undo and redo them.

    Undo and redo share one path: each applies a step's edit and keeps the inverse that it returns.
    The oldest steps are forgotten once the history holds more than `UNDO_BYTES`. The latest never is.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._gesture: list[Edit] = []
        """The reversals of the edits that make up the gesture under way."""
        self._serial = 0
        self._forgotten_serial = 0
        """The serial of the last step to have been forgotten, or 0 if none has been."""
        self._limits = LimitChecker(scenario)

    @property
    def reaches_start(self) -> bool:
        """Whether undo can still go back to the scenario as it was opened."""
        return not self._forgotten_serial

    @property
    def state(self) -> int:
        """A number that is the same whenever undo or redo returns to the same point."""
        return self.done[-1].serial if self.done else self._forgotten_serial

    @property
    def can_undo(self) -> bool:
        return bool(self.done or self._gesture)

    def do(self, name: str, edit: Edit) -> Change:
        """Apply an edit as one step. One that changes nothing leaves no step."""
        change = self.extend(edit)
        self.finish(name)
        return change

    def extend(self, edit: Edit) -> Change:
        """Apply part of a gesture, which becomes one step at `finish` or none at `cancel`.

        An edit that would pass a limit raises `BadInput`, and changes nothing.
        """
        reversal, change = edit.apply(self.scenario)
        try:
            self._limits.check(change)
        except (BadInput, MemoryError):
            reversal.apply(self.scenario)
            raise
        if change:
            self._gesture.append(reversal)
        return change

    def finish(self, name: str) -> None:
        """Make the gesture under way into a step, unless it has changed nothing."""
        if self._gesture:
            self._serial += 1
            reversal = self._end_gesture()
            self.done.append(Step(name, reversal, self._serial, bytes_held(reversal)))
            self.undone.clear()
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        held = sum(step.bytes for step in self.done)
        while held > UNDO_BYTES and len(self.done) > 1:
            oldest = self.done.pop(0)
            held -= oldest.bytes
            self._forgotten_serial = oldest.serial

    def cancel(self) -> Change:
        """Take back the gesture under way."""
        _, change = self._end_gesture().apply(self.scenario)
        return change

    def undo(self) -> Change:
        """Take back the gesture under way or, if there is none, the last step."""
        if self._gesture:
            return self.cancel()
        return self._reverse_last(self.done, self.undone)

    def redo(self) -> Change:
        """Do again the step that was last undone. In the middle of a gesture it does nothing."""
        if self._gesture:
            return Change()
        return self._reverse_last(self.undone, self.done)

    def _end_gesture(self) -> Together:
        """Forget the gesture under way, and return the edit that takes it back."""
        reversal = together(reversed(self._gesture))
        self._gesture = []
        return reversal

    def _reverse_last(self, source: list[Step], target: list[Step]) -> Change:
        """Reverse the last step of one list, and move it to the other."""
        if not source:
            return Change()
        reversal, change = source[-1].reversal.apply(self.scenario)
        step = source.pop()
        target.append(Step(step.name, reversal, step.serial, bytes_held(reversal)))
        return change
