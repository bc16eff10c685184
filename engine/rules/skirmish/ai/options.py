"""What each unit could do in the rest of the turn: where it could drive, and whom it could fire on from there."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask
from engine.play.commander.plan import Assignment
from engine.rules.skirmish.ai import tasks
from engine.rules.skirmish.ai.appraisal import Appraisal, Duels
from engine.rules.skirmish.ai.objectives import contested_objectives
from engine.rules.skirmish.ai.opposition import HORIZON, distances, survey_for
from engine.rules.skirmish.state.routes import Reach

NO_TARGET = -1
_CAPTURE = 100
"""What it is worth to enter an enemy's headquarters, which is more than anything else."""
_FUEL = 0.005
"""What a move costs, so that none is made for nothing."""
_AMBUSH = 2
"""What it is worth to a posted unit to stay hidden."""
_MINES = 4
"""What driving into known mines costs."""
_POSTS_CONCERN = 12
"""The spaces beyond which an enemy does not draw a unit from its post."""
_AT_HOME = 5
_OUT_OF_TOUCH = 11
"""The moves from its headquarters within which a unit is at hand, and beyond which it is too far to matter."""
_FEWEST_OPTIONS = 5
"""What each unit is allowed, however large its division."""
_MOVE = 0.3
"""What a move would gain if another unit had it. A longer drive must gain that much more to be worth weighing."""

_DUEL = "It has a good duel from there."
_GATE = "It is closing a gate of the headquarters."
_DANGER = "It is keeping out of harm's way."
_OBJECTIVE = "It is occupying an objective."
_PRIZE = "The enemy's headquarters lies open."
_OUT_OF_MINES = "It is getting out of the mines."
_PLACING = "It is better placed there for the turns to come."


class Actor(NamedTuple):
    """What one of an appraisal's units is free to do."""

    reach: Reach
    may_fire: bool
    assignment: Assignment | None = None
    """It has one if it may move."""

    @property
    def is_posted(self) -> bool:
        return self.assignment is not None and tasks.is_posted(self.assignment)


class Options(NamedTuple):
    """The things that units could do, with an entry in each array. They are in the order of the units."""

    unit: Ints
    row: Ints
    """The row of `Positions` that it would drive to."""
    cell: Ints
    moves: Ints
    target: Ints
    range: Ints
    worth: Floats
    """What it gains over doing nothing, by rules of thumb."""
    duty: Floats
    """What it gains for the designer's orders and the scenario's goals, of which the evaluation knows nothing."""
    is_bound: Mask
    """Whether its unit's task says where it is to be."""
    enemy_hit: Floats
    own_hit: Floats

    @property
    def are_idle(self) -> Mask:
        """Whether each is to do nothing. Every unit has one such option."""
        are_idle: Mask = (self.moves == 0) & (self.target == NO_TARGET)
        return are_idle

    def chosen(self, choices: Ints) -> "Options":
        columns: list[Any] = [figures[choices] for figures in self]
        return Options(*columns)


def _joined(first: Options, second: Options) -> Options:
    columns: list[Any] = [np.concatenate(figures) for figures in zip(first, second, strict=True)]
    return Options(*columns)


def _promising(options: Options) -> Options:
    """Each unit's best drive for each number of moves, and its duels that no shorter drive does nearly as well."""
    ranges = options.range.max() + 1
    kinds = (options.unit * (options.target.max() + 2) + options.target + 1) * ranges + options.range
    order = np.lexsort((-options.worth, options.moves, kinds))
    order = order[(np.diff(kinds[order], prepend=-1) != 0) | (np.diff(options.moves[order], prepend=-1) != 0)]
    merits = options.worth[order] - _MOVE * options.moves[order]
    # With each kind raised above the last, one running best serves them all.
    merits += kinds[order] * (np.ptp(merits) + 1)
    return options.chosen(order[(merits >= np.maximum.accumulate(merits)) | (options.target[order] == NO_TARGET)])


def _best_few(options: Options, kept: int) -> Options:
    """The best few options of each unit, among which is always doing nothing."""
    order = np.lexsort((_MOVE * options.moves - options.worth, ~options.are_idle, options.unit))
    ranks = np.arange(len(order)) - options.unit[order].searchsorted(options.unit[order])
    return options.chosen(order[ranks < kept])


class Positions:
    """Every cell in which each unit could stop, in rows, and what it would be worth there. A unit's own comes first."""

    def __init__(self, appraisal: Appraisal, actors: Sequence[Actor]) -> None:
        self._appraisal = appraisal
        self._knowledge = appraisal.knowledge
        self._skill = appraisal.skill
        self._actors = actors
        self._are_bound = np.array([tasks.is_binding(self._knowledge, actor.assignment) for actor in actors])
        self._prizes = self._open_headquarters()
        units = np.repeat(np.arange(len(actors)), [len(actor.reach.cells) for actor in actors])
        cells = np.concatenate([actor.reach.cells for actor in actors])
        moves = np.concatenate([actor.reach.moves for actor in actors]).astype(int)
        can_stop = (moves == 0) | self._are_free(cells)
        self.units: Ints = units[can_stop]
        self.cells: Ints = cells[can_stop]
        self.moves: Ints = moves[can_stop]
        self._stays = np.flatnonzero(self.moves == 0)
        self._distinct, self._places = np.unique(self.cells, return_inverse=True)

    def _open_headquarters(self) -> list[int]:
        """The enemy's headquarters that are empty, and have a gate that he does not hold."""
        knowledge = self._knowledge
        return [
            cell
            for cell in knowledge.enemy_headquarters.values()
            if not knowledge.occupant(cell) and not knowledge.enemy_cells.issuperset(knowledge.ground.gates(cell))
        ]

    def _are_free(self, cells: Ints) -> Mask:
        knowledge = self._knowledge
        is_taken = np.zeros(knowledge.grid.size, bool)
        is_taken[list(knowledge.taken_among(cells.tolist()))] = True
        is_taken[self._prizes] = False
        return ~is_taken[cells]

    @cached_property
    def _threats(self) -> Floats:
        """What each enemy threatens in each row."""
        opposition = self._appraisal.opposition
        if not self._skill.looks_ahead:
            return np.zeros((len(self.cells), len(opposition.enemies)))
        return self._appraisal.threats(self.units, self.cells, opposition.likelihoods(self._distinct)[self._places])

    def _for_tasks(self) -> Floats:
        knowledge = self._knowledge
        enemies = self._appraisal.opposition.cells
        worths = np.zeros(len(self.cells))
        ends = [*self._stays[1:].tolist(), len(self.cells)]
        for vehicle, actor, start, end in zip(self._appraisal.units, self._actors, self._stays, ends, strict=True):
            if actor.assignment:
                cells = self.cells[start:end]
                worths[start:end] = tasks.task_worths(knowledge, self._skill, vehicle, actor.assignment, cells, enemies)
                if knowledge.is_hidden(vehicle) and actor.is_posted:
                    worths[start] += _AMBUSH
        return worths

    def _for_lurking(self) -> Floats:
        """Cars lie in wait for the enemy's gates to open, unless the designer has given them something else to do."""
        knowledge = self._knowledge
        worths = np.zeros(len(self.cells))
        for place, (vehicle, actor) in enumerate(zip(self._appraisal.units, self._actors, strict=True)):
            if knowledge.types[vehicle.type].car and actor.assignment and not actor.assignment.orders:
                rows = self.units == place
                worths[rows] = tasks.lurking_worths(knowledge, self._skill, vehicle, self.cells[rows])
        return worths

    def _for_next_turn(self) -> Floats:
        """Being near good duels, and in cover."""
        knowledge = self._knowledge
        appraisal = self._appraisal
        skill = self._skill
        if not appraisal.opposition.enemies:
            return np.zeros(len(self.cells))
        spaces = distances(knowledge.grid, self._distinct, appraisal.opposition.cells)
        openings = appraisal.openings(self.units, appraisal.nearness(spaces)[self._places])
        are_tanks = np.array([not knowledge.types[vehicle.type].car for vehicle in appraisal.units])
        farthest = np.array([_POSTS_CONCERN if actor.is_posted else HORIZON for actor in self._actors])
        gaps = np.minimum(spaces.min(axis=1)[self._places], farthest[self.units]) * are_tanks[self.units]
        in_cover = survey_for(knowledge).is_cover(self.cells)
        worths: Floats = skill.opportunity * openings - skill.closing * gaps + skill.cover * in_cover
        return worths

    def _for_home(self) -> Floats:
        """Being near enough to its headquarters to take the place of a guard."""
        knowledge = self._knowledge
        perils = self._appraisal.perils
        home = knowledge.own_headquarters.get(knowledge.country)
        peril = next((peril for peril in perils if home in (peril.cell, None) and peril.alarm), None)
        if peril is None:
            return np.zeros(len(self.cells))
        speeds = np.array([knowledge.types[vehicle.type].spaces for vehicle in self._appraisal.units])
        moves = knowledge.ground.any_unit.moves_to(peril.cell).from_cells(self.cells) / speeds[self.units]
        worths: Floats = -self._skill.homing * peril.alarm * np.clip(moves, _AT_HOME, _OUT_OF_TOUCH)
        return worths

    def _for_objectives(self) -> Floats:
        worths = np.zeros(len(self.cells))
        for cell, holder in contested_objectives(self._knowledge).items():
            worths[self.cells == cell] = self._skill.keeping if holder == self._knowledge.side else self._skill.taking
        return worths

    def _for_captures(self) -> Floats:
        """The weakest unit that can get in is the one to spare, since it must stay there."""
        knowledge = self._knowledge
        firepowers = np.array([knowledge.types[vehicle.type].firepower for vehicle in self._appraisal.units])
        worths = np.zeros(len(self.cells))
        for cell in self._prizes:
            rows = self.cells == cell
            worths[rows] = _CAPTURE - firepowers[self.units[rows]]
        return worths

    @cached_property
    def _worths(self) -> dict[str, Floats]:
        """What each row is worth, by the reason that a move there would be given. The task has its own reason."""
        skill = self._skill
        worths = {
            _GATE: skill.gate * self._appraisal.gate_stakes(self.cells),
            _DANGER: -skill.caution * self._threats.max(axis=1, initial=0),
        }
        if not self.moves.any():
            return worths
        worths[""] = self._for_tasks()
        worths[_OBJECTIVE] = self._for_objectives()
        worths[_PRIZE] = self._for_captures()
        if mines := self._knowledge.enemy_mines:
            worths[_OUT_OF_MINES] = -_MINES * np.isin(self.cells, list(mines)).astype(float)
        if skill.looks_ahead:
            worths["It is closing with the enemy."] = self._for_next_turn()
            worths["It is covering the headquarters."] = self._for_home()
            worths["It waits to dash into the enemy's headquarters."] = self._for_lurking()
        return worths

    @cached_property
    def _gains(self) -> Floats:
        """What each row gains over its unit's staying."""
        totals = sum(self._worths.values(), -_FUEL * self.moves)
        gains: Floats = totals - totals[self._stays][self.units]
        return gains

    @cached_property
    def _duties(self) -> Floats:
        """What each row gains over its unit's staying, for the ends that the evaluation knows nothing of."""
        totals = -_FUEL * self.moves
        if self.moves.any():
            totals += self._worths[""] * self._are_bound[self.units]
            totals += sum(self._worths.get(reason, 0) for reason in (_OBJECTIVE, _PRIZE, _OUT_OF_MINES))
        duties: Floats = totals - totals[self._stays][self.units]
        return duties

    def reason(self, turn: Options, unit: int) -> str:
        """Why a unit makes its move in a turn."""
        row = turn.row[unit]
        gains = {_PLACING: 0.0}
        gains |= {reason: worths[row] - worths[self._stays[unit]] for reason, worths in self._worths.items()}
        reason = max(gains, key=gains.__getitem__)
        if turn.target[unit] != NO_TARGET and reason not in (_GATE, _OBJECTIVE):
            return _DUEL
        assignment = self._actors[unit].assignment
        assert assignment is not None
        return reason or assignment.reason

    def _options(self, rows: Ints, targets: Ints, ranges: Ints, duels: Duels) -> Options:
        return Options(
            self.units[rows],
            rows,
            self.cells[rows],
            self.moves[rows],
            targets,
            ranges,
            self._gains[rows] + duels.worth,
            self._duties[rows] + duels.duty,
            self._are_bound[self.units[rows]],
            duels.enemy_hit,
            duels.own_hit,
        )

    def _drives(self) -> Options:
        """Staying, and the drives with no duel at their end."""
        rows = np.arange(len(self.cells))
        nothing = np.zeros(len(rows))
        no_duels = Duels(nothing, nothing, nothing, nothing)
        return self._options(rows, np.full(len(rows), NO_TARGET), np.zeros(len(rows), int), no_duels)

    def _duels(self) -> Options | None:
        """The duels that could be fought, from any row."""
        knowledge = self._knowledge
        appraisal = self._appraisal
        ranges = appraisal.opposition.ranges(self._distinct)
        ranges[:, [knowledge.is_engaged(enemy) for enemy in appraisal.opposition.enemies]] = 0
        ranges = ranges[self._places]
        may_fire = np.array([actor.may_fire for actor in self._actors])
        ranges[~may_fire[self.units] | (self.moves > self._skill.longest_dash)] = 0
        for cell in self._prizes:
            ranges[self.cells == cell] = 0
        rows, targets = np.nonzero(ranges)
        if not len(rows):
            return None
        bounties = appraisal.bounties(self._threats[self._stays])
        duels = appraisal.duels(self.units[rows], self.cells[rows], targets, ranges[rows, targets], bounties)
        # A type has no chance beyond its own range.
        return self._options(rows, targets, ranges[rows, targets], duels).chosen(np.flatnonzero(duels.enemy_hit))

    def options(self) -> Options:
        """The options that are worth weighing."""
        every = self._drives()
        if self._appraisal.opposition.enemies and (duels := self._duels()):
            every = _joined(every, duels)
        movers = sum(actor.assignment is not None for actor in self._actors) or len(self._actors)
        return _best_few(_promising(every), max(self._skill.options_kept // movers, _FEWEST_OPTIONS))
