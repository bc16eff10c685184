"""The enemy as a side knows him now. None of it is saved, since it all follows from the rest of the state."""

from collections.abc import Hashable, Iterable
from typing import Any

from engine.play.kernel.stacks import Stacks
from engine.rules.tactical.state.intelligence import Intelligence
from engine.rules.tactical.state.ruler import Ruler
from engine.rules.tactical.state.sectors import Roster
from engine.rules.tactical.state.units import TacticalUnit


class KnownEnemies:
    """The enemies in sight, each as a *contact*: a copy of the unit with only what can be told by looking."""

    def __init__(self, ruler: Ruler, remembered: Iterable[TacticalUnit] = ()) -> None:
        self.roster = Roster(ruler)
        self.by_id: dict[str, TacticalUnit] = {}
        self.stacks: dict[int, list[TacticalUnit]] = {}
        self.spotted: set[int] = set()
        """The cells of those that have been reported to the guns."""
        self.barred: set[int] = set()
        """The cells that the side knows it cannot move into: those with contacts, and those full of its own units."""
        self.longest_range = 0
        """No contact fires further than this directly."""
        self.remembered = Roster(ruler, remembered)
        """The contacts of earlier turns, some of which may have been seen again since."""
        self.dug_in = Roster(ruler, [contact for contact in self.remembered.units if contact.static])
        """Those of them that were static."""
        self.notes: dict[Hashable, dict[Any, Any]] = {}
        """What a computer player has worked out about them in this turn."""


class ContactTracker:
    """Keeps a side's `KnownEnemies` up to date, at the cost of what has changed rather than of the whole enemy."""

    def __init__(
        self, intelligence: Intelligence, enemies: Roster, stacks: Stacks[TacticalUnit], full: Iterable[int]
    ) -> None:
        self._intelligence = intelligence
        self._enemies = enemies
        self._stacks = stacks
        self._full = set(full)
        remembered = [sighting.contact for sighting in intelligence.sightings]
        self._known = KnownEnemies(intelligence.field.map_cache.ruler, remembered)
        self._known.barred |= self._full
        self.changed_cells = {enemy.cell for enemy in enemies.units}
        """The cells that an enemy has entered, left or changed in since the last update."""
        self.looked_from: list[int] = []
        """The cells from which the side has looked since then."""

    def note_full(self, cell: int) -> None:
        """The side's own units have filled a hex."""
        self._full.add(cell)
        self._known.barred.add(cell)

    def note_room(self, cell: int) -> None:
        """A hex that they filled has room again."""
        self._full.discard(cell)
        self._known.barred.discard(cell)

    def update(self) -> KnownEnemies:
        """The enemy as the side knows him now. It is always the same object."""
        if self.looked_from:
            self._find_newly_seen()
            self.looked_from.clear()
        if self.changed_cells:
            # A unit that has moved is in two of the cells, so all are emptied before any is filled.
            for cell in self.changed_cells:
                if cell in self._known.stacks:
                    self._drop_contacts(cell)
            for cell in self.changed_cells:
                if cell in self._stacks:
                    self._add_contacts(cell)
            self.changed_cells.clear()
        return self._known

    def _find_newly_seen(self) -> None:
        intelligence = self._intelligence
        known = self._known
        # This runs over the enemy after every move, so first it only sifts, and with local names.
        already_spotted = known.spotted
        sees = intelligence.sees
        nearby = self._enemies.around(self.looked_from, intelligence.field.horizon)
        unsettled = [
            enemy for enemy in nearby if enemy.flying or (sees[enemy.cell] and enemy.cell not in already_spotted)
        ]
        for enemy in unsettled:
            if enemy.id not in known.by_id:
                if intelligence.knows(enemy):
                    self.changed_cells.add(enemy.cell)
            elif intelligence.spots[enemy.cell] and enemy.cell not in self.changed_cells:
                already_spotted.add(enemy.cell)

    def _drop_contacts(self, cell: int) -> None:
        known = self._known
        for contact in known.stacks.pop(cell):
            known.roster.remove(contact)
            del known.by_id[contact.id]
        known.spotted.discard(cell)
        if cell not in self._full:
            known.barred.discard(cell)

    def _add_contacts(self, cell: int) -> None:
        known = self._known
        ranks = self._enemies.ranks
        contacts = []
        for unit in self._stacks[cell]:
            if unit in ranks and self._intelligence.knows(unit):
                contact = unit.as_contact()
                contacts.append(contact)
                known.roster.insert(contact, ranks[unit])
                known.by_id[contact.id] = contact
                known.longest_range = max(known.longest_range, contact.direct_range)
        if contacts:
            known.stacks[cell] = contacts
            known.barred.add(cell)
            if self._intelligence.spots[cell]:
                known.spotted.add(cell)
