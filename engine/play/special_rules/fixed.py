"""Formations that may not move until a turn, a sighting or a trigger."""

from engine.model.records import Formation
from engine.model.scenario import Scenario
from engine.model.wording import fixed_in_words
from engine.play.kernel.saving import Saveable, Saved


class FixedFormations(Saveable):
    """A ruleset asks `refusal` before a unit moves of its own will. A fixed unit still fights and retreats."""

    SAVED = (Saved("freed", list[str], unless_empty=True),)

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.freed: list[str] = []
        self.after_restore()

    def after_restore(self) -> None:
        self.still: dict[str, Formation] = {
            id: formation
            for id, formation in self._scenario.formations.items()
            if formation.fixed and id not in self.freed
        }
        """The formations that have a rule of their own that still holds them."""
        self._held_by = {
            part.id: head for head in self.still.values() for part in self._scenario.formations_under(head.id)
        }

    def is_fixed(self, formation: str) -> bool:
        return formation in self._held_by

    def refusal(self, formation: str) -> str | None:
        """Why a formation's units may not move, or None if they may."""
        head = self._held_by.get(formation)
        return f"{head.title} is {fixed_in_words(head.fixed)}." if head and head.fixed else None

    def free(self, formation: str) -> None:
        self.freed.append(formation)
        self.after_restore()
