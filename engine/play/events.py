"""What happens in a game, as data that is worded on demand."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from engine.model.fields import Data


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened, with what each seat learns of it.

    `facts` are plain JSON and include the arithmetic: chances, modifiers and rolls. An event with the fact `addressed`,
    a seat, is shown to that seat as a dispatch. One with `irrevocable` cannot be undone in a match. One of the kind
    `news` is an edition of the ruleset's newspaper.
    """

    kind: str
    turn: int
    facts: Data
    veiled: Mapping[str, Data | None] = field(default_factory=dict)
    """For each seat that does not learn everything, the facts that it does learn, or None if it learns nothing."""

    def seen_by(self, seat: str | None) -> "Event | None":
        """The event as a seat knows it. The umpire, None, knows all."""
        if seat is None or not self.veiled:
            return self
        # Even a seat that learns everything is not told how much the others saw.
        facts = self.veiled.get(seat, self.facts)
        return None if facts is None else Event(self.kind, self.turn, facts)

    def canonical(self) -> str:
        """The event as text that is the same on every machine."""
        return json.dumps([self.kind, self.turn, self.facts, self.veiled], sort_keys=True)


def digest(events: Iterable[Event]) -> str:
    """A fingerprint of a whole game."""
    return hashlib.sha256("\n".join(event.canonical() for event in events).encode()).hexdigest()
