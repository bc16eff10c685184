"""Both sides' forces, as each way of playing a turn can be expected to leave them.

An array has a row for each unit or country. It has a column for each way of playing the turn, or one that serves all.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.grid.hexes import Floats, Ints
from engine.rules.skirmish.ai.opposition import Opposition
from engine.rules.skirmish.ai.options import NO_TARGET, Options
from engine.rules.skirmish.mechanics.knowledge import Contact, SkirmishKnowledge
from engine.rules.skirmish.schema.settings import Band
from engine.rules.skirmish.state.vehicles import Vehicle

_CLEAR_MOOD = 0.5
"""How far from the middle of its scale the enemy's morale must be thought, to be taken for high or low."""


class Units(NamedTuple):
    """A side's units in the field."""

    cells: Ints
    country: Ints
    """The row of each one's country. This has no columns."""
    spaces: Ints
    firepower: Floats
    is_car: Floats
    is_known: Floats
    """Whether the other side knows its type."""
    survival: Floats
    """The chance that it is still in the field."""


class Workshop(NamedTuple):
    """What each country has in its depots, or else in the yard."""

    units: Floats
    tanks: Floats
    firepower: Floats


class Countries(NamedTuple):
    """A side's countries."""

    is_next: Floats
    """Whether it has the first of its side's next two turns."""
    is_standing: Floats
    morale: Floats
    """From -1 to 1."""
    bonus: Floats
    """What weather and morale will add to its next moves, as far as is known."""
    balance: Floats
    """The units that it has put out of action today, less those that it has lost."""
    free_depots: Floats
    has_yard: Floats
    repairs: Workshop
    rebuilding: Workshop


class Force(NamedTuple):
    units: Units
    countries: Countries


def _column(figures: Iterable[float]) -> Floats:
    return np.array(list(figures), np.float32)[:, None]


def _firepower(knowledge: SkirmishKnowledge, types: Sequence[str]) -> float:
    return sum(knowledge.types[id].firepower for id in types) / len(types)


def _units(knowledge: SkirmishKnowledge, contacts: list[Contact], known: list[bool], countries: list[str]) -> Units:
    return Units(
        cells=np.array([[contact.cell] for contact in contacts]),
        country=np.array([countries.index(contact.country) for contact in contacts]),
        spaces=np.array([[contact.spaces] for contact in contacts]),
        firepower=_column(_firepower(knowledge, contact.types) for contact in contacts),
        is_car=_column(contact.car for contact in contacts),
        is_known=_column(known),
        survival=np.ones((len(contacts), 1), np.float32),
    )


def _workshop(knowledge: SkirmishKnowledge, countries: list[str], status: str) -> Workshop:
    figures = np.zeros((3, len(countries), 1), np.float32)
    for contact in knowledge.in_workshops(status):
        if contact.country in countries:
            figures[:, countries.index(contact.country), 0] += 1, not contact.car, _firepower(knowledge, contact.types)
    return Workshop(*figures)


def _countries(knowledge: SkirmishKnowledge, ids: list[str], morale: list[float], bands: list[Band]) -> Countries:
    rules = knowledge.settings.moves
    waits = [knowledge.turns_to_wait(id) for id in ids]
    for_weather = [getattr(rules, knowledge.weather) if wait <= knowledge.turns_left_today else 0 for wait in waits]
    standing = knowledge.own_headquarters | knowledge.enemy_headquarters
    return Countries(
        is_next=_column(wait <= knowledge.turns_a_day / 2 for wait in waits),
        is_standing=_column(id in standing for id in ids),
        morale=_column(morale),
        bonus=_column(for_weather) + _column(getattr(rules, band) for band in bands),
        balance=_column(knowledge.balances[id] for id in ids),
        free_depots=_column(map(knowledge.free_depots, ids)),
        has_yard=_column(knowledge.free_workshops[id].yard for id in ids),
        repairs=_workshop(knowledge, ids, "repair"),
        rebuilding=_workshop(knowledge, ids, "rebuild"),
    )


def _own_force(knowledge: SkirmishKnowledge, vehicles: Sequence[Vehicle]) -> Force:
    ids = knowledge.own_countries
    contacts = list(map(knowledge.as_contact, vehicles))
    units = _units(knowledge, contacts, [vehicle.revealed for vehicle in vehicles], ids)
    return Force(units, _countries(knowledge, ids, list(map(knowledge.mood, ids)), list(map(knowledge.morale, ids))))


def _enemy_force(knowledge: SkirmishKnowledge, enemies: list[Contact]) -> Force:
    """His morale is secret. It is taken to be the opposite, since one side's good day is the other's bad one."""
    ids = knowledge.enemy_countries
    mood = -sum(map(knowledge.mood, knowledge.own_countries)) / len(knowledge.own_countries)
    band: Band = "steady"
    if abs(mood) >= _CLEAR_MOOD:
        band = "high" if mood > 0 else "low"
    units = _units(knowledge, enemies, [len(enemy.types) == 1 for enemy in enemies], ids)
    return Force(units, _countries(knowledge, ids, [mood] * len(ids), [band] * len(ids)))


def by_country(force: Force, figures: Floats) -> Floats:
    """The sum for each country of a figure that each unit has."""
    is_member = force.units.country == np.arange(len(force.countries.morale))[:, None]
    sums: Floats = (is_member[:, :, None] * figures).sum(axis=1)
    return sums


def _admitted(force: Force, workshop: Workshop, chances: Floats) -> Workshop:
    """What workshops can be expected to hold, if each unit has some chance of joining them."""
    return Workshop(
        workshop.units + by_country(force, chances),
        workshop.tanks + by_country(force, chances * (1 - force.units.is_car)),
        workshop.firepower + by_country(force, chances * force.units.firepower),
    )


def _after_duels(force: Force, damaged: Floats, destroyed: Floats, scored: Floats, attacking: bool) -> Force:
    """A force once each unit has run some risks, and has `scored` some hits."""
    units, countries = force
    has_depot = np.minimum(countries.free_depots, 1)
    repairs = _admitted(force, countries.repairs, damaged * has_depot[units.country])
    rebuilding = countries.rebuilding
    if attacking:
        rebuilding = _admitted(force, rebuilding, destroyed * countries.has_yard[units.country])
    countries = countries._replace(
        balance=countries.balance + by_country(force, scored - damaged - destroyed),
        free_depots=np.maximum(countries.free_depots - (repairs.units - countries.repairs.units), 0),
        repairs=repairs,
        rebuilding=rebuilding,
    )
    return Force(units, countries)


class Forces:
    """Some of its side's `units`, and the opposition."""

    def __init__(self, knowledge: SkirmishKnowledge, units: Sequence[Vehicle], opposition: Opposition) -> None:
        self._rules = knowledge.settings.duels
        self._headquarters = list(knowledge.enemy_headquarters.values())
        self._own = _own_force(knowledge, units)
        self._enemy = _enemy_force(knowledge, opposition.enemies)

    def _chances_to_destroy(self, advantages: Floats) -> Floats:
        rules = self._rules
        percentages = rules.destroy + rules.destroy_per_firepower * advantages
        return np.clip(percentages, rules.least_destroy, rules.most_destroy) / 100

    def _for_all_units(self, figures: Floats | Ints, otherwise: Ints | int, kind: type) -> NDArray[Any]:
        """A figure for each unit, from that of the first few, who take options."""
        turns, actors = figures.shape
        filled: NDArray[Any] = np.empty((len(self._own.units.cells), turns), kind)
        filled[:] = otherwise
        filled[:actors] = figures.T
        return filled

    def after(self, turns: Options) -> tuple[Force, Force]:
        """Its own force and the enemy's after some turns. Each has a row of the options that the first units take."""
        own = self._own.units
        enemy = self._enemy.units
        cells = self._for_all_units(turns.cell, own.cells, np.int32)
        targets = self._for_all_units(turns.target, NO_TARGET, np.int32)
        own_hit = self._for_all_units(turns.own_hit, 0, np.float32)
        enemy_hit = self._for_all_units(turns.enemy_hit, 0, np.float32)
        advantages = own.firepower - enemy.firepower.take(targets)
        own_destroyed = own_hit * self._chances_to_destroy(-advantages)
        is_target = targets[:, None] == np.arange(len(enemy.cells))[:, None]
        hits = is_target * enemy_hit[:, None]
        enemy_destroyed = (hits * self._chances_to_destroy(advantages)[:, None]).sum(axis=0)
        # A unit that enters a headquarters must stay there, and fights no more.
        is_captor = (cells[:, :, None] == self._headquarters).any(axis=2)
        own = own._replace(
            cells=cells,
            is_known=np.maximum(own.is_known, targets != NO_TARGET),
            survival=(1 - own_hit) * ~is_captor,
        )
        enemy = enemy._replace(
            is_known=np.maximum(enemy.is_known, is_target.any(axis=0)), survival=(1 - hits).prod(axis=0)
        )
        replies = (is_target * own_hit[:, None]).sum(axis=0)
        own_force = Force(own, self._own.countries)
        enemy_force = Force(enemy, self._enemy.countries)
        return (
            _after_duels(own_force, own_hit - own_destroyed, own_destroyed, enemy_hit, attacking=True),
            _after_duels(enemy_force, hits.sum(axis=0) - enemy_destroyed, enemy_destroyed, replies, attacking=False),
        )
