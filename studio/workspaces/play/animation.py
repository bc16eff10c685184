"""The timing of an animation: which event is being acted out, and where the counters stand meanwhile."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from engine.grid.hexes import Hex
from engine.model.scenario import Scenario
from engine.play.depiction import Depiction
from engine.play.events import Event
from engine.play.game import Game
from engine.play.views import Counter, CounterFace

_FRAME_MS = 16

# How long things take, as multiples of the pace.
_A_HEX_MOVED = 0.3
_LONGEST_MOVE = 2.5
_A_COMBAT = 2.5
_A_SHOT = 1.2
_A_CLOUD = 0.8


class AnimationStep(NamedTuple):
    """An event as the viewer knows it, how it looks, and how long it takes to act out."""

    event: Event
    depiction: Depiction
    milliseconds: int


def place_of(depiction: Depiction) -> Hex | None:
    """Where to look to see something: where it strikes, or else where its move ends."""
    if depiction.at:
        return depiction.at
    return depiction.path[-1] if depiction.path else None


def _duration(depiction: Depiction) -> float:
    """How long something takes to act out, as a multiple of the pace."""
    if depiction.path:
        return min(_A_HEX_MOVED * len(depiction.path), _LONGEST_MOVE)
    if depiction.style in ("air_strike", "combat"):
        return _A_COMBAT
    if depiction.at and (depiction.kills is not None or depiction.origin):
        return _A_SHOT
    if depiction.style in ("smoke", "fire"):
        return _A_CLOUD
    return 0


class Animation(QObject):
    """Acts out the events of one order, a step at a time. The game itself has already gone past them."""

    frame_due = Signal()
    step_changed = Signal()
    """Another step has begun, or the last has ended, so `counters` has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Depiction] = []
        """What was last shown. Its trails and tracers stay on the map."""
        self.steps = deque[AnimationStep]()
        """The step that is being acted out, and those to come."""
        self._on_map: dict[str, Counter] = {}
        """The counters as they stand at this step, by id."""
        self._at_end: dict[str, Counter] = {}
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)

    def play(self, game: Game, before: list[Counter], after: list[Counter], events: list[Event], pace: int) -> int:
        """Start to act out the events between two sets of counters. Returns the milliseconds that it will take."""
        self.marks = [game.ruleset.depict(event) for event in events]
        self.steps = deque()
        if pace:
            for event, depiction in zip(events, self.marks, strict=True):
                self.steps.append(AnimationStep(event, depiction, round(_duration(depiction) * pace)))
        self._on_map = {counter.id: counter for counter in before}
        self._at_end = {counter.id: counter for counter in after}
        self._add_unseen_movers(game.scenario)
        total = sum(step.milliseconds for step in self.steps)
        self._timer.start()
        self._begin_step()
        return total

    def _add_unseen_movers(self, scenario: Scenario) -> None:
        """Put each unit that comes into view where its path starts. One that is only glimpsed gets a blank counter."""
        for depiction in self.marks:
            unit = scenario.units.get(depiction.unit)
            if depiction.path and unit and unit.id not in self._on_map:
                start = depiction.path[0]
                blank = Counter(unit.id, scenario.side_of(unit), None, start, CounterFace())
                self._on_map[unit.id] = replace(self._at_end.get(unit.id, blank), at=start)

    def mark(self, depictions: list[Depiction]) -> None:
        """Show where some events took place, without acting them out."""
        self.marks = depictions
        self.finish()

    def clear(self) -> None:
        """Stop, and leave no marks."""
        self.mark([])

    def finish(self) -> None:
        """Jump to the end."""
        self.steps.clear()
        self._begin_step()

    @property
    def is_running(self) -> bool:
        return bool(self.steps)

    @property
    def step(self) -> AnimationStep | None:
        """The step that is being acted out, if any."""
        return self.steps[0] if self.steps else None

    @property
    def progress(self) -> float:
        """How much of the present step has passed, from 0 to 1."""
        return min(self._clock.elapsed() / self.steps[0].milliseconds, 1)

    @property
    def mover(self) -> Counter | None:
        """The counter that is on its way along a path, if any."""
        step = self.step
        if step is None or not step.depiction.path:
            return None
        return self._on_map.get(step.depiction.unit)

    @property
    def counters(self) -> list[Counter] | None:
        """The counters that stand still, or None once the animation is over."""
        if not self.is_running:
            return None
        mover = self.mover
        return [counter for counter in self._on_map.values() if counter is not mover]

    def _reveal(self, unit: str) -> None:
        """Put a unit's counter on the map, if it is not yet there but will be at the end."""
        if unit in self._at_end:
            self._on_map.setdefault(unit, self._at_end[unit])

    def _begin_step(self) -> None:
        """Begin the next step that takes any time, or else stop."""
        while self.steps and not self.steps[0].milliseconds:
            self._end_step()
        if step := self.step:
            self._reveal(step.depiction.unit)
            self._reveal(step.depiction.target)
        else:
            self._timer.stop()
        self._clock.start()
        self.step_changed.emit()

    def _end_step(self) -> None:
        depiction = self.steps.popleft().depiction
        unit = depiction.unit
        if depiction.path and unit in self._on_map:
            # Taking it out first puts it on top of its new stack.
            counter = self._on_map.pop(unit)
            self._on_map[unit] = replace(counter, at=depiction.path[-1])
        elif depiction.style == "destroyed":
            self._on_map.pop(unit, None)
        else:
            self._reveal(unit)

    def _tick(self) -> None:
        if self.progress >= 1:
            self._end_step()
            self._begin_step()
        self.frame_due.emit()
