"""What one side has seen this turn, and what it remembers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.grid.hexes import Mask
from engine.model.fields import Data
from engine.play.kernel.saving import Converted, Saveable, Saved
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import SAVED_UNITS, TacticalUnit

_TURNS_REMEMBERED = 3


def _runs(mask: Mask) -> list[int]:
    """The cells at which a mask turns on or off."""
    changes: list[int] = np.flatnonzero(np.diff(mask, prepend=False)).tolist()
    return changes


def _mask(runs: list[int], size: int) -> Mask:
    changes = np.zeros(size, bool)
    changes[runs] = True
    return np.logical_xor.accumulate(changes)


@dataclass(slots=True)
class KnownEnemies:
    """The enemy as a side knows him. The same object serves until something in it changes."""

    contacts: dict[str, TacticalUnit]
    lost_contacts: list[TacticalUnit]
    """Where units were last seen, in hexes that are out of sight now."""


_MASK = Converted(list[int], _runs, lambda runs, state: _mask(runs, state.grid.size))

SAVED_WORKS = Converted(
    list[tuple[int, list[str]]],
    lambda works: [(cell, sorted(works[cell])) for cell in sorted(works)],
    lambda rows, _: {cell: frozenset(entries) for cell, entries in rows},
)
"""The codec for the changes to a battlefield's works."""


def _read_sightings(rows: list[tuple[int, Data]], state: Any) -> list[tuple[int, TacticalUnit]]:
    contacts = SAVED_UNITS.load([contact for _, contact in rows], [], state)
    return [(turn, contact) for (turn, _), contact in zip(rows, contacts, strict=True)]


_SIGHTINGS = Converted(
    list[tuple[int, Data]],
    lambda sightings: [(turn, contact.snapshot()) for turn, contact in sightings],
    _read_sightings,
)


class Intelligence(Saveable):
    """One side's sight and memory. It is part of the true state, which a seat's view then filters by it."""

    SAVED = (
        Saved("seen", _MASK),
        Saved("spotted", _MASK),
        Saved("airspace", _MASK),
        Saved("works", SAVED_WORKS, "field.works"),
        Saved("remembered", _SIGHTINGS, "_remembered"),
    )

    def __init__(self, field: Battlefield) -> None:
        self.field = field
        """With only those changes to the works that this side has seen."""
        self.seen: Mask = np.zeros(field.grid.size, bool)
        self.spotted: Mask = np.zeros(field.grid.size, bool)
        self.airspace: Mask = np.zeros(field.grid.size, bool)
        """Where a helicopter would be seen."""
        self._open_buffers()
        self.glances: set[tuple[int, int, int, bool, bool]] = set()
        """The looks taken since the smoke last drifted. Taking one again would show nothing new."""
        self._remembered: list[tuple[int, TacticalUnit]] = []
        self._signs: dict[tuple[Any, ...], TacticalUnit] = {}
        self._picture = KnownEnemies({}, [])

    def _open_buffers(self) -> None:
        # Reading one cell of a buffer is several times quicker than indexing its array.
        self.sees = self.seen.data
        self.spots = self.spotted.data
        self._sees_aloft = self.airspace.data

    def after_restore(self) -> None:
        self._open_buffers()

    def knows(self, enemy: TacticalUnit) -> bool:
        return not enemy.hidden and bool((self._sees_aloft if enemy.flying else self.sees)[enemy.cell])

    def picture(self, enemies: Iterable[TacticalUnit]) -> KnownEnemies:
        sees = self.sees
        aloft = self._sees_aloft
        picture = self._picture
        signs = [
            (unit, unit.cell, unit.facing, unit.fighting, unit.static, unit.moving)
            for unit in enemies
            if (aloft if unit.flying else sees)[unit.cell] and not unit.hidden
        ]
        contacts = picture.contacts
        if signs != list(self._signs):
            self._signs = {sign: self._signs.get(sign) or sign[0].as_contact() for sign in signs}
            contacts = {contact.id: contact for contact in self._signs.values()}
        lost = [unit for _, unit in self._remembered if not sees[unit.cell] and unit.id not in contacts]
        if contacts is not picture.contacts or lost != picture.lost_contacts:
            self._picture = KnownEnemies(contacts, lost)
        return self._picture

    def start_turn(self, turn: int, enemies: Iterable[TacticalUnit]) -> None:
        picture = self.picture(enemies)
        self._remembered = [
            *(
                (when, unit)
                for when, unit in self._remembered
                if unit in picture.lost_contacts and turn - when < _TURNS_REMEMBERED
            ),
            *((turn, unit) for unit in picture.contacts.values()),
        ]
        for mask in self.seen, self.spotted, self.airspace:
            mask[:] = self.field.settings.simple_spotting

    def learn_works(self, works: Mapping[int, frozenset[str]]) -> None:
        if works != self.field.works:
            self.field.works |= {cell: there for cell, there in works.items() if self.sees[cell]}
