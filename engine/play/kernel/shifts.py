"""A trigger's change to supply or morale, for rules that count those in a few whole steps."""

from engine.model.triggers import Shift
from engine.model.words import half_up


def in_steps(shift: Shift, scale: int) -> int:
    """A shift, which is a percentage, in whole steps of a scale. Any shift at all is at least one."""
    if not shift.by:
        return 0
    steps = max(half_up(abs(shift.by) * scale / 100), 1)
    return steps if shift.by > 0 else -steps
