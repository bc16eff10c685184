"""The timing of an animation: which event is being acted out, and where the counters stand meanwhile."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from engine.grid.hexes import Hex
from engine.model.scenario import Scenario
from engine.play.events import Event
from engine.play.views import Counter, CounterFace

_FRAME_MS = 16
_LONGEST_MOVE = 2.5


class AnimationStep(NamedTuple):
    event: Event
    milliseconds: int


def _length(event: Event) -> float:
    """As a multiple of the pace."""
    facts = event.facts
    if "path" in facts:
        return min(0.3 * len(facts["path"]), _LONGEST_MOVE)
    if "flight" in facts or event.kind == "combat":
        return 2.5
    return 1.2 if "at" in facts and ("kills" in facts or "origin" in facts) else 0.8 if event.kind == "smoke" else 0


class Animation(QObject):
    frame = Signal()
    restaged = Signal()
    """`counters` has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.events: list[Event] = []
        """What was last shown. Its trails and tracers stay on the map."""
        self.beats = deque[AnimationStep]()
        self._standing: dict[str, Counter] = {}
        self._after: dict[str, Counter] = {}
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)

    def play(
        self, scenario: Scenario, before: list[Counter], after: list[Counter], events: list[Event], pace: int
    ) -> int:
        """Returns how long it will take. A unit that is only glimpsed in passing gets a blank counter."""
        self.events = events
        self.beats = deque(AnimationStep(event, round(_length(event) * pace)) for event in events if pace)
        self._standing, self._after = ({counter.id: counter for counter in counters} for counters in (before, after))
        for facts in (event.facts for event in events if "path" in event.facts):
            if (unit := scenario.units.get(facts.get("unit", ""))) and unit.id not in self._standing:
                blank = Counter(unit.id, scenario.side_of(unit), None, Hex(*facts["path"][0]), CounterFace())
                self._standing[unit.id] = replace(self._after.get(unit.id, blank), at=blank.at)
        total = sum(beat.milliseconds for beat in self.beats)
        self._timer.start()
        self._begin()
        return total

    def mark(self, events: list[Event]) -> None:
        """Show where some events took place, without acting them out."""
        self.events = events
        self.finish()

    def clear(self) -> None:
        self.mark([])

    def finish(self) -> None:
        self.beats.clear()
        self._begin()

    @property
    def progress(self) -> float:
        """Of the first beat, from 0 to 1."""
        return min(self._clock.elapsed() / self.beats[0].milliseconds, 1)

    @property
    def mover(self) -> Counter | None:
        facts = self.beats[0].event.facts if self.beats else {}
        return self._standing.get(facts.get("unit", "")) if "path" in facts else None

    @property
    def counters(self) -> list[Counter] | None:
        """Those that stand still, or None once the animation is over."""
        mover = self.mover
        return [counter for counter in self._standing.values() if counter is not mover] if self.beats else None

    def _end_beat(self) -> None:
        event = self.beats.popleft().event
        unit = event.facts.get("unit", "")
        if "path" in event.facts and unit in self._standing:
            self._standing[unit] = replace(self._standing.pop(unit), at=Hex(*event.facts["path"][-1]))
        elif event.kind == "destroyed":
            self._standing.pop(unit, None)
        elif unit in self._after:
            self._standing.setdefault(unit, self._after[unit])

    def _begin(self) -> None:
        while self.beats and not self.beats[0].milliseconds:
            self._end_beat()
        if self.beats:
            facts = self.beats[0].event.facts
            for unit in filter(self._after.__contains__, (facts.get("unit", ""), facts.get("target", ""))):
                self._standing.setdefault(unit, self._after[unit])
        else:
            self._timer.stop()
        self._clock.start()
        self.restaged.emit()

    def _tick(self) -> None:
        if self.progress >= 1:
            self._end_beat()
            self._begin()
        self.frame.emit()
