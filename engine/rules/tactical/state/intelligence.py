"""What one side has seen this turn, and what it remembers."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from engine.grid.hexes import Mask
from engine.model.fields import Data
from engine.play.kernel.saving import Converted, Saveable, Saved
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.sectors import CellSet
from engine.rules.tactical.state.units import SAVED_UNITS, TacticalUnit

_TURNS_REMEMBERED = 3


class Sighting(NamedTuple):
    """An enemy as he was last seen, just before a turn began."""

    turn: int
    contact: TacticalUnit


def _runs(mask: Mask) -> list[int]:
    """The cells at which a mask turns on or off."""
    changes: list[int] = np.flatnonzero(np.diff(mask, prepend=False)).tolist()
    return changes


def _mask_from_runs(runs: list[int], state: Any) -> Mask:
    changes = np.zeros(state.grid.size, bool)
    changes[runs] = True
    return np.logical_xor.accumulate(changes)


def _read_sightings(rows: list[tuple[int, Data]], state: Any) -> list[Sighting]:
    contacts = SAVED_UNITS.load([contact for _, contact in rows], [], state)
    return [Sighting(turn, contact) for (turn, _), contact in zip(rows, contacts, strict=True)]


_MASK = Converted(list[int], _runs, _mask_from_runs)

_SIGHTINGS = Converted(
    list[tuple[int, Data]],
    lambda sightings: [(turn, contact.snapshot()) for turn, contact in sightings],
    _read_sightings,
)

SAVED_WORKS = Converted(
    list[tuple[int, list[str]]],
    lambda works: [(cell, sorted(works[cell])) for cell in sorted(works)],
    lambda rows, _: {cell: frozenset(entries) for cell, entries in rows},
)
"""The codec for the changes to a battlefield's works."""


class Observations(Saveable):
    """What a side has noticed of the enemy, which only its computer player uses. It has no part in what happens."""

    SAVED = (
        Saved("volleys", dict[str, int], unless_empty=True),
        Saved("dug_in", _SIGHTINGS, unless_empty=True),
    )

    def __init__(self) -> None:
        self.volleys: dict[str, int] = {}
        """How many volleys each enemy has been seen to fire in this turn."""
        self.dug_in: list[Sighting] = []
        """The sightings that would be stale, had their units not been static."""


class Intelligence(Saveable):
    """One side's sight and memory. It is part of the true state, which a seat's knowledge then filters by it."""

    SAVED = (
        Saved("seen", _MASK),
        Saved("spotted", _MASK),
        Saved("airspace", _MASK),
        Saved("works", SAVED_WORKS, "field.saved_works"),
        Saved("remembered", _SIGHTINGS),
    )

    def __init__(self, field: Battlefield) -> None:
        self.field = field
        """The battlefield, with only those changes to the works that this side has seen."""
        self.seen: Mask = np.zeros(field.grid.size, bool)
        self.spotted: Mask = np.zeros(field.grid.size, bool)
        """The seen cells that have been reported to the guns."""
        self.airspace: Mask = np.zeros(field.grid.size, bool)
        """Where a helicopter would be seen."""
        self._open_buffers()
        self.looks_taken: set[tuple[int, int, int, bool, bool]] = set()
        """The looks taken since the smoke last drifted. Taking one again would show nothing new."""
        self.remembered: list[Sighting] = []
        self.observations = Observations()
        self.unseen_works = CellSet(field.grid)
        """The cells whose works have changed since this side saw them."""

    def _open_buffers(self) -> None:
        # Reading one cell of a buffer is several times quicker than indexing its array.
        self.sees = self.seen.data
        self.spots = self.spotted.data
        self.sees_aloft = self.airspace.data

    def after_restore(self) -> None:
        self._open_buffers()

    def knows(self, enemy: TacticalUnit) -> bool:
        """Whether an enemy stands unhidden in a hex that has been seen this turn."""
        if enemy.hidden:
            return False
        return bool(self.sees_aloft[enemy.cell] if enemy.flying else self.sees[enemy.cell])

    @property
    def sightings(self) -> list[Sighting]:
        """All that it remembers, the oldest first."""
        return self.observations.dug_in + self.remembered

    def start_turn(self, turn: int, contacts: Iterable[TacticalUnit]) -> None:
        """Remember the enemies who are in sight, and forget what has been seen.

        An older sighting is dropped once its unit or its hex has been seen again, or when it grows stale.
        """
        fresh = [Sighting(turn, contact) for contact in contacts]
        in_sight = {sighting.contact.id for sighting in fresh}
        older = [
            Sighting(when, contact)
            for when, contact in self.sightings
            if contact.id not in in_sight and not self.sees[contact.cell]
        ]
        self.remembered = [sighting for sighting in older if turn - sighting.turn < _TURNS_REMEMBERED] + fresh
        stale = [sighting for sighting in older if turn - sighting.turn >= _TURNS_REMEMBERED]
        self.observations.dug_in = [sighting for sighting in stale if sighting.contact.static]
        self.observations.volleys = {}
        for mask in self.seen, self.spotted, self.airspace:
            mask[:] = self.field.settings.simple_spotting

    def learn_works(self, true_works: Mapping[int, frozenset[str]], cell: int, radius: int) -> None:
        """Correct the side's map wherever it can see, within a radius of a cell."""
        now_seen = [changed for changed in self.unseen_works.around(cell, radius) if self.sees[changed]]
        for changed in now_seen:
            self.field.set_works(changed, true_works[changed])
            self.unseen_works.discard(changed)
