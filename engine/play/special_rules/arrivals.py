"""Reinforcements that may be late, or may come in by more than one entry."""

from engine.grid.hexes import Hex
from engine.model.records import Arrival
from engine.model.scenario import Scenario
from engine.play.kernel.saving import Saveable, Saved


class Arrivals(Saveable):
    """A ruleset asks `entry` when a reinforcement is due, and keeps it waiting while there is none."""

    SAVED = (
        Saved("released", list[str], unless_empty=True),
        Saved("unrolled", list[str], unless_empty=True),
        Saved("on_time", list[str], unless_empty=True),
        Saved("entries", dict[str, int], unless_empty=True),
    )

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.uncertain: dict[str, Arrival] = {
            id: formation.arrival
            for id, formation in scenario.formations.items()
            if formation.arrival and (formation.arrival.delay_chance or formation.arrival.other_entries)
        }
        """By the id of the formation."""
        self.released: list[str] = []
        """Those of them that a trigger has called for."""
        self.unrolled: list[str] = []
        """Those that have been released since this turn's delays were rolled for."""
        self.on_time: list[str] = []
        """Those that are delayed no more."""
        self.entries: dict[str, int] = {}
        """Which of its entries each will use, once that is decided."""

    def is_due(self, formation: str, turn: int) -> bool:
        """Whether an uncertain reinforcement's turn has come, or it has been released."""
        due = self.uncertain[formation].turn
        return formation in self.released or (due is not None and due <= turn)

    def release(self, formation: str, turn: int) -> None:
        """Make an uncertain reinforcement due at once."""
        if self.uncertain[formation].delay_chance and not self.is_due(formation, turn):
            self.unrolled.append(formation)
        self.released.append(formation)

    def planned_entry(self, formation: str) -> Hex | None:
        """Where a formation, or the reinforcement of which it is part, will come in as far as is yet decided."""
        head = self._scenario.arriving_with(formation)
        if head is None or head.arrival is None:
            return None
        return head.arrival.entries[self.entries[head.id]] if head.id in self.entries else head.arrival.entry

    def entry(self, formation: str) -> Hex | None:
        """Where a formation that is due comes in, or None while it is delayed or its entry is undecided."""
        head = self._scenario.arriving_with(formation)
        if head and (arrival := self.uncertain.get(head.id)):
            if arrival.delay_chance and head.id not in self.on_time:
                return None
            if arrival.other_entries and head.id not in self.entries:
                return None
        return self.planned_entry(formation)
