"""The figures by which a position is evaluated: some for each unit, and some for each country.

Each is scaled to lie near 0 and 1. The weights were fitted to these very figures, so a change here needs a new fit.
As in `forces`, the last axis of an array is the ways of playing the turn.
"""

from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.rules.skirmish.ai.appraisal import lateness
from engine.rules.skirmish.ai.forces import Force, Workshop, by_country
from engine.rules.skirmish.ai.opposition import Opposition, survey_for
from engine.rules.skirmish.ai.survey import FAR, Approaches
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge

Features = dict[str, Floats | float]

_NEAR = 8
"""The spaces within which one unit is near another."""
_DRIVE = 12
"""The moves at which a unit is taken to be too far from an enemy to attack him next turn."""
_LONG_DRIVE = 16
_MIDFIELD = 15
"""The moves from either side's headquarters at which a unit is taken to be, if it is far from both."""
_CLOSING = 0.7
"""The chance that an open gate is closed by a spare unit that could get there."""


class SideFeatures(NamedTuple):
    units: Features
    countries: Features
    survival: Floats
    """How much each unit counts."""


def _fading(figures: Floats | Ints, limit: float) -> Floats:
    """1 for a figure of 0, and less by steps to 0 at a limit."""
    faded: Floats = np.maximum(1 - figures.astype(np.float32) / limit, 0)
    return faded


def _scarcity(units: Floats) -> Floats:
    return 12 / (4 + units) - 1


class _Side:
    """What follows from where one side's units stand."""

    def __init__(self, knowledge: SkirmishKnowledge, force: Force, approaches: Approaches, rows: slice) -> None:
        """`rows` are those of its own headquarters among the approaches."""
        self._knowledge = knowledge
        self.force = force
        self.rows = rows
        units, countries = force
        self.survival = units.survival
        self.is_car = units.is_car
        self.is_tank = 1 - units.is_car
        self.is_next = countries.is_next[units.country]
        self.bonus = countries.bonus[units.country]
        self.rank = self.as_rank(units.firepower)
        self.weight = self.survival * self.is_tank * self.rank / 4
        """What each unit adds to the armour around it."""
        self.count = self.survival.sum(axis=0) + (countries.repairs.units + countries.rebuilding.units).sum(axis=0)
        self.is_last_stand = float(countries.is_standing.sum() == 1)
        q, r = knowledge.grid.axial(*knowledge.grid.split(units.cells))
        self.q = q.astype(np.int16)
        self.r = r.astype(np.int16)
        self.drives, self.gate_drives, self.marches = approaches.moves(units.cells, units.is_car > 0, units.spaces)
        self.is_gate = (approaches.gates[rows] >= 0)[:, :, None] * countries.is_standing[:, None]
        self.is_in_gate = (approaches.gates[rows, :, None, None] == units.cells) * self.is_gate[:, :, None]
        """By country and gate, whether each unit stands there."""
        self.is_guard = self.is_in_gate.max(axis=(0, 1), initial=0)

    def as_rank(self, firepower: Floats, units: Floats | float = 1) -> Floats:
        """The firepower of some units, on a scale on which the weakest type has 1 and the strongest 5."""
        every = [unit_type.firepower for unit_type in self._knowledge.types.values()]
        ranks: Floats = units + 4 * (firepower - units * min(every)) / max(max(every) - min(every), 1)
        return ranks

    def chance_to_drive(self, moves: Floats) -> Floats:
        """The chance that each unit's division will roll so many moves. The units are the last axis but one."""
        rules = self._knowledge.settings.moves
        chances: Floats = (rules.base + rules.die + 1 + self.bonus - moves) / rules.die
        return np.minimum(np.maximum(chances, 0), 1)

    def spaces_to(self, other: "_Side") -> Ints:
        spaces: Ints = axial_length(self.q[:, None] - other.q, self.r[:, None] - other.r)
        return spaces

    def nearest(self, moves: Floats) -> Floats:
        """The least of the moves that some units have to each of its standing headquarters."""
        least: Floats = moves[self.rows][self.force.countries.is_standing[:, 0] > 0].min(axis=0, initial=FAR)
        return least


def _contact(side: _Side, other: _Side, coming: Floats, going: Floats, nearness: Floats) -> Features:
    """How each unit stands to the other side's, given how likely each is to attack each."""
    advantage = side.rank[:, None] - other.rank
    exposure = coming * other.survival
    threats = exposure * (0.4 * np.maximum(1.5 - advantage, 0))
    reach = going * other.survival
    openings = reach * (0.4 * np.maximum(1.5 + advantage, 0))
    return {
        "threat from the next country": (threats * other.is_next).max(axis=1),
        "threat from the other country": (threats * (1 - other.is_next)).max(axis=1),
        "threat at hand": (threats * coming * coming).max(axis=1),
        "tanks that could attack": (exposure * coming * other.is_tank).sum(axis=1) / 2,
        "opening against a tank": (openings * other.is_tank).max(axis=1),
        "opening against a car": (openings * other.is_car).max(axis=1),
        "opening against a guard": (reach * other.is_guard).max(axis=1),
        "opening at hand": (openings * going * going).max(axis=1),
        "hostile armour near": (nearness * other.weight).sum(axis=1),
    }


def _place(knowledge: SkirmishKnowledge, side: _Side, other: _Side) -> Features:
    """How each unit stands to its friends, to the ground and to the headquarters."""
    home = side.nearest(side.marches)
    goal = other.nearest(side.drives)
    # On a large map the way between the headquarters counts as no longer than on a small one.
    home, goal = (
        np.minimum(moves, np.maximum(2 * _MIDFIELD - rest, _MIDFIELD)) for moves, rest in ((home, goal), (goal, home))
    )
    return {
        "friendly armour near": (_fading(side.spaces_to(side), _NEAR) * side.weight).sum(axis=1) - side.weight,
        "in cover": survey_for(knowledge).is_cover(side.force.units.cells).astype(np.float32),
        "in a gate": side.is_guard,
        "moves from home": home / _DRIVE - 1,
        "chance to get home": side.chance_to_drive(home),
        "moves to a hostile headquarters": goal / _DRIVE - 1,
        "chance to get to a hostile headquarters": side.chance_to_drive(goal),
    }


def _war(knowledge: SkirmishKnowledge, side: _Side, other: _Side) -> Features:
    """What holds for the whole of a side."""
    return {
        "constant": 1,
        "lateness": lateness(knowledge),
        "scarcity of units": _scarcity(side.count),
        "scarcity of hostile units": _scarcity(other.count),
        "one hostile headquarters left": other.is_last_stand,
    }


def _state(side: _Side) -> dict[str, Floats]:
    """What holds for each country, and so for its units."""
    countries = side.force.countries
    return {
        "moves next": countries.is_next,
        "headquarters lost": 1 - countries.is_standing,
        "morale": countries.morale,
        "free depots": np.minimum(countries.free_depots, 2) / 2,
        "scarcity of tanks": 2 / (1 + by_country(side.force, side.survival * side.is_tank)) - 0.6,
    }


def _kind(knowledge: SkirmishKnowledge, side: _Side) -> Features:
    """What each unit is, and the day that it fights in."""
    firepower = (side.rank - 3) / 2
    for_weather = getattr(knowledge.settings.moves, knowledge.weather) if knowledge.turns_left_today else 0
    return {
        "firepower": firepower,
        "firepower squared": firepower * firepower,
        "car": side.is_car,
        "type known": side.force.units.is_known,
        "one headquarters left": side.is_last_stand,
        "weather": for_weather / 2,
    }


def _day(knowledge: SkirmishKnowledge, side: _Side) -> Features:
    """How each country's day is going, which settles its morale."""
    countries = side.force.countries
    balance = countries.balance / (0.5 + np.abs(countries.balance))
    turns_left = knowledge.turns_left_today / 3
    return {
        "balance": balance,
        "turns left today": turns_left,
        "balance that may yet turn": balance * turns_left,
        "morale tomorrow": np.clip(2 * countries.morale + balance / 2, -1, 1),
    }


def _contents(side: _Side, workshop: Workshop, place: str) -> Features:
    return {
        f"units in {place}": workshop.units,
        f"tanks in {place}": workshop.tanks,
        f"firepower in {place}": (side.as_rank(workshop.firepower, workshop.units) - 3 * workshop.units) / 2,
    }


def _by_turn(side: _Side, figures: Floats) -> tuple[Floats, Floats]:
    """A figure of each unit, kept only for the country that moves next, and then only for the other."""
    of_next = figures * side.is_next
    return of_next, figures - of_next


def _siege(side: _Side, other: _Side, threats: Floats, moves_first: bool) -> Features:
    """The danger to each country's headquarters, over the turns until the present one comes round again.

    `threats` are those of the next hostile country to each of its units.
    """
    countries = side.force.countries
    standing = countries.is_standing[:, None]
    guards = side.is_in_gate * side.survival
    is_open = side.is_gate - guards.sum(axis=2)
    open_gates = is_open.sum(axis=1)
    guard_hit = (guards * threats).max(axis=(1, 2), initial=0)
    entries = other.chance_to_drive(other.gate_drives[side.rows] + 1) * other.survival * is_open[:, :, None]
    first_entry, later_entry = (chances.max(axis=(1, 2), initial=0) for chances in _by_turn(other, entries))
    raids = other.drives[side.rows]
    raiders = other.survival * standing
    first_raid, later_raid = (raid.max(axis=1) for raid in _by_turn(other, other.chance_to_drive(raids) * raiders))
    spares = side.survival * (1 - side.is_guard) * standing
    first_spares, later_spares = _by_turn(side, side.chance_to_drive(side.drives[side.rows] - 1) * spares)

    # The spare units that move before the first raid, and those that move between the two.
    between = (later_spares if moves_first else first_spares).sum(axis=1)
    before = first_spares.sum(axis=1) if moves_first else np.zeros_like(between)
    to_close = np.maximum(open_gates, 1)
    first_fall = first_entry * (1 - _CLOSING * np.minimum(before / to_close, 1))
    later_fall = later_entry * (1 - _CLOSING * np.minimum((before + between) / to_close, 1))
    joint_fall = guard_hit * later_raid * (1 - _CLOSING * np.minimum(between, 1))
    fall = 1 - (1 - first_fall) * (1 - later_fall) * (1 - joint_fall)
    return {
        "open gates": open_gates / 2,
        "most open gate": is_open.max(axis=1, initial=0),
        "threat to a guard": guard_hit,
        "entry by the next country": first_entry,
        "entry by the other country": later_entry,
        "raider of the next country": first_raid,
        "raider of the other country": later_raid,
        "nearest raider": (_fading(raids, FAR) * raiders).max(axis=1),
        "hostile tanks near": (_fading(raids, _LONG_DRIVE) * raiders * other.is_tank).sum(axis=1) / 2,
        "spare unit of the next country": first_spares.max(axis=1),
        "spare unit of the other country": later_spares.max(axis=1),
        "fall to the next country": first_fall,
        "fall to the other country": later_fall,
        "fall to both together": joint_fall,
        "fall": fall,
        "units lost by a fall": fall * (countries.repairs.units + countries.rebuilding.units.sum(axis=0)) / 2,
        "war lost by a fall": fall * side.is_last_stand,
    }


def _side_features(
    knowledge: SkirmishKnowledge, side: _Side, other: _Side, contact: Features, moves_first: bool
) -> SideFeatures:
    units, countries = side.force
    war = _war(knowledge, side, other)
    state = _state(side)
    of_units = war | contact | _kind(knowledge, side) | _place(knowledge, side, other)
    of_units |= {name: figures[units.country] for name, figures in state.items()}
    of_countries = war | state | _day(knowledge, side)
    of_countries["no ally's headquarters"] = (countries.is_standing.sum() == countries.is_standing).astype(np.float32)
    of_countries |= _contents(side, countries.repairs, "depots") | _contents(side, countries.rebuilding, "the yard")
    of_countries |= _siege(side, other, np.asarray(contact["threat from the next country"]), moves_first)
    return SideFeatures(of_units, of_countries, side.survival)


def features(
    knowledge: SkirmishKnowledge, opposition: Opposition, own_force: Force, enemy_force: Force
) -> tuple[SideFeatures, SideFeatures]:
    """The figures of its own side and of the enemy's, who moves next."""
    countries = knowledge.own_countries + knowledge.enemy_countries
    gaits = tuple((unit_type.car, unit_type.spaces) for unit_type in knowledge.types.values())
    approaches = survey_for(knowledge).approaches(tuple(map(knowledge.headquarters_of, countries)), gaits)
    own_rows = len(knowledge.own_countries)
    own = _Side(knowledge, own_force, approaches, slice(own_rows))
    enemy = _Side(knowledge, enemy_force, approaches, slice(own_rows, None))
    spaces = own.spaces_to(enemy)
    nearness = _fading(spaces, _NEAR)
    # The enemy's attacks are worked out over the ground. Its own are only guessed, since he moves first.
    drives = opposition.drives_to_fire(own_force.units.cells)
    attacked = enemy.chance_to_drive(drives) * _fading(drives, _LONG_DRIVE)
    gaps: Floats = np.maximum(spaces - opposition.firing_ranges[:, None], 0) / own_force.units.spaces[:, None]
    attacking = _fading(gaps, _DRIVE)
    own_contact = _contact(own, enemy, attacked, attacking, nearness)
    enemy_contact = _contact(enemy, own, *(pairs.swapaxes(0, 1) for pairs in (attacking, attacked, nearness)))
    return (
        _side_features(knowledge, own, enemy, own_contact, moves_first=False),
        _side_features(knowledge, enemy, own, enemy_contact, moves_first=True),
    )
