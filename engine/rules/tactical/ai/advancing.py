"""Choosing where a unit is to stand."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Hex
from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.ai.duels import OPEN_HEX
from engine.rules.tactical.ai.prospects import HERE, Prospects
from engine.rules.tactical.ai.reach import Reach, bare_reach, true_reach
from engine.rules.tactical.schema.orders import Move
from engine.rules.tactical.state.units import TacticalUnit

_PER_ORDINARY_COVER = 5
"""Ordinary cover makes one shot in five miss."""
_STRANDED_WORTH = 0.5
"""The share of its value that a vehicle which cannot move is still worth."""
_BETTER_SHOT = 1.5
_SHARED_PRIZE = 0.6
"""An objective counts for less to each unit, since several go for it."""
_LONGEST_WAIT = 3
_MOST_RISKED = 0.25
"""The share of a mounted unit that it will lose on the way to an objective."""
_GREATEST_PRIZE = 6
"""While there is time, no objective counts for more than this many of the side's usual units."""
_TOO_LATE = -2
"""With no more turns than this to spare, hurrying will not help."""
_LAST_CHANCE = 2
"""With fewer than this, an attack can wait no longer."""
_SHORT_BOUND = 3
_LONGEST_BOUND = 7
"""The fewest and the most hexes that a unit is taken to move, in deciding which enemies matter to it."""
_TRIES = 2
"""How many of the best hexes it tries to get to."""
_OPENING = 2
"""In this many first turns, every task has the same haste."""


class Choice(NamedTuple):
    """Where a unit would best be."""

    move: Move | None
    """None if that is where it stands."""
    gain: float
    """How much better that is than staying."""
    cost: int
    """The points that it takes to get there."""
    prospects: Prospects
    has_better_shot: bool = False


def choose_position(appraisal: Appraisal) -> Choice:
    """The best hex in reach.

    The ways over the bare map are judged first, since they are kept. Only if the best are in fact blocked are the true
    ones worked out.
    """
    unit = appraisal.unit
    if not appraisal.field.settings.written_orders:
        choice = _Destinations(appraisal, bare_reach(appraisal.field, unit.mover, unit.cell)).best()
        if choice.move or not choice.gain:
            return choice
    return _Destinations(appraisal, true_reach(appraisal.knowledge, unit)).best()


class _Destinations:
    """What it is worth to end a unit's move in each hex within its reach. Every array has a figure for each hex."""

    def __init__(self, appraisal: Appraisal, reach: Reach) -> None:
        self._appraisal = appraisal
        self._knowledge = appraisal.knowledge
        self._field = appraisal.field
        self._unit = appraisal.unit
        self._skill = appraisal.skill
        self._reach = reach
        self._march = reach.march(appraisal.task.place, appraisal.task.slack)
        self._in_peace = self._worths_in_peace()
        # A better hex for the fighting is seldom much further off than the one that it would otherwise choose.
        likely = self._field.distance(self._unit.cell, reach.cells[self._in_peace.argmax()])
        self._prospects = Prospects(appraisal, reach, min(max(likely, _SHORT_BOUND), _LONGEST_BOUND, reach.radius))

    def _haste(self) -> float:
        """What a turn's march is worth while there is time, as a share of the unit's value."""
        knowledge = self._knowledge
        skill = self._skill
        task = self._appraisal.task
        if knowledge.turn <= _OPENING:
            return skill.opening_haste
        if task.watches:
            return skill.defence_haste
        # Otherwise a unit could wait for ever before a risk that it will have to take.
        turns_waited = 0 if self._unit.moved_before else min(self._unit.quiet_turns, _LONGEST_WAIT)
        return (skill.assault_haste if task.assaults else skill.haste) * (1 + skill.impatience * turns_waited)

    def _march_worth(self, turns_to_go: float) -> float:
        """What a turn's march is worth. It rises as the time to spare runs out, until it is too late."""
        knowledge = self._knowledge
        skill = self._skill
        task = self._appraisal.task
        value = self._unit.value
        is_for_objective = task.goal in knowledge.objectives
        prize = self._appraisal.objective_worth(task.goal) if is_for_objective and task.assaults else 0
        # A cheap unit takes ground as well as a dear one, so it risks more of itself to get on.
        usual = knowledge.usual_value
        if task.assaults and not self._unit.mounted:
            usual = min(max(usual, prize * _SHARED_PRIZE * _SHARED_PRIZE), _GREATEST_PRIZE * usual)
        worth = self._haste() * sqrt(value * usual)
        if task.hurries:
            return worth + skill.deadline_haste * value
        spare = self._appraisal.deadline(task.goal) - knowledge.turn - turns_to_go
        if _TOO_LATE < spare < skill.spare_turns and (task.assaults or not is_for_objective):
            # A dear unit is not thrown away on a place that is worth less than itself.
            prize = prize or value
            stake = min(sqrt(value * prize) * _SHARED_PRIZE, prize)
            worth += skill.deadline_haste * stake * min(1 - spare / skill.spare_turns, 1)
        return worth

    def _must_press_on(self) -> bool:
        """Whether it assaults a place that a goal needs, with no time to spare. Holding back would lose the game."""
        appraisal = self._appraisal
        knowledge = self._knowledge
        goal = appraisal.task.goal
        if not (appraisal.task.assaults and knowledge.goals and goal in knowledge.named_cells()):
            return False
        turns_to_go = self._march.to_go / max(self._unit.mover.speed, OPEN_HEX)
        return _TOO_LATE < appraisal.deadline(goal) - knowledge.turn - turns_to_go < _LAST_CHANCE

    def _mines(self) -> Floats:
        """What the minefields on the way to each hex would cost."""
        field = self._field
        mined = np.array(["mines" in field.hex_effects(cell).works for cell in self._reach.cells], float)
        return self._reach.along_the_way(mined) * (self._unit.value * field.settings.engineering.mine_kill / 100)

    def _is_unsafe_to_ride(self, place: int, has_enemy: bool) -> bool:
        """Whether passengers should not be driven into an objective, whatever it is worth."""
        prospects = self._prospects
        is_under_fire = prospects.has_enemies and prospects.on_the_way.item(place) > _MOST_RISKED * self._unit.value
        return has_enemy or is_under_fire or not self._appraisal.is_ending

    def _add_objectives(self, worth: Floats) -> None:
        """Add the worth of taking each objective in reach, of being able to storm it, or of being its only guard."""
        unit = self._unit
        knowledge = self._knowledge
        reach = self._reach
        for cell, held in knowledge.objectives.items():
            if self._field.distance(unit.cell, cell) > reach.radius or cell not in reach.cells:
                continue
            place = reach.cells.index(cell)
            stack = knowledge.stack(cell)
            if unit.mounted and self._is_unsafe_to_ride(place, bool(stack) and not held):
                continue
            if held and (not stack or stack[0] is unit):
                worth[place] += self._appraisal.guarding_worth(cell)
            elif not held and not stack:
                worth[place] += self._appraisal.standing_worth(cell)
            elif not held and reach.costs.item(place) <= unit.points:
                odds = unit.value / (unit.value + sum([enemy.value for enemy in stack]))
                worth[reach.before(place)] += self._appraisal.standing_worth(cell) * self._skill.storming * odds

    def _crowding(self, friends: Sequence[TacticalUnit]) -> float:
        """What it costs to share a hex, and so every shell that falls in it."""
        value = self._unit.value
        return self._skill.crowding * sum([value + friend.value for friend in friends if friend is not self._unit])

    def _worths_in_peace(self) -> Floats:
        """What each hex would be worth with no enemy in sight: the ground gained, its cover, and the mines."""
        unit = self._unit
        skill = self._skill
        reach = self._reach
        to_go, progress = self._march
        pace = max(unit.mover.speed, OPEN_HEX)
        worth = progress * (self._march_worth(to_go / pace) / pace)
        worth -= reach.exposure(unit).to_shots * (unit.value * skill.cover * _PER_ORDINARY_COVER)
        if (self._field.terrain.has_mines or self._field.has_new_mines) and not unit.flying:
            worth -= self._mines()
        return worth

    def _cost_of_bounds(self) -> float:
        """What spending a whole turn's points costs, as a share of its value. Those that it keeps pay for auto-fire."""
        acts_last = self._appraisal.acts_last
        if self._prospects.has_enemies:
            return self._skill.bounds_last if acts_last else self._skill.bounds_first
        return 0 if acts_last or not self._unit.direct_range else self._skill.bounds_unseen

    def _worths(self) -> Floats:
        unit = self._unit
        skill = self._skill
        reach = self._reach
        worth = self._in_peace
        if self._prospects.has_enemies:
            worth += self._prospects.worth(self._must_press_on())
        if bounds := self._cost_of_bounds():
            worth -= reach.spent * (unit.value * bounds)
        if self._appraisal.task.seizes:
            self._add_objectives(worth)
        stack = self._knowledge.stack(unit.cell)
        if len(stack) > 1:
            worth[HERE] -= self._crowding(stack)
        if unit.static:
            is_in_position = unit.hidden or self._appraisal.task.watches
            worth[HERE] += unit.value * (skill.staying_in_position if is_in_position else skill.staying_static)
        if unit.damage:
            values = {unit_type.id: unit_type.value for unit_type, _ in unit.fighting}
            worth[HERE] += sum(values[vehicle.unit_type] for vehicle in unit.stranded) * _STRANDED_WORTH
        if not unit.fresh or unit.points < unit.mover.speed:
            worth[reach.costs.searchsorted(unit.points, "right") :] = -np.inf
        return worth

    def _has_better_shot(self, place: int) -> bool:
        volley = self._prospects.volley
        return volley is not None and volley.item(place) > volley.item(HERE) * _BETTER_SHOT

    def _reason(self, place: int) -> str:
        task = self._appraisal.task
        danger = self._prospects.danger
        if task.seizes and not self._knowledge.objectives.get(self._reach.cells[place], True):
            return "It seizes an objective."
        if self._has_better_shot(place):
            return "It moves to where it has a better shot."
        if self._march.progress.item(place) > 0:
            return task.reason
        if danger is not None and danger.item(place) < danger.item(HERE):
            return "It gets out of the enemy's fire."
        return "It takes up a better position."

    def _can_get_to(self, cell: int, at: Hex) -> bool:
        """Whether an order to move to a hex would end there."""
        unit = self._unit
        router = self._knowledge.router(unit)
        # Planning the move would settle this too, but might search the whole map for a way round.
        if not router.way_nearby(cell) and cell not in router.first_steps():
            return False
        try:
            last_cell, _ = self._appraisal.planner.move(unit, at).steps[-1]
        except IllegalOrder:
            return False
        return last_cell == cell

    def _best_place(self, worth: Floats, enough: float) -> int:
        """The place of the best hex that has room, if it is worth more than `enough`, or else the unit's own.

        Few hexes come near to winning, so each is checked for other units, and its `worth` mended, only as it leads.
        """
        knowledge = self._knowledge
        counted_crowds = set()
        while True:
            place = int(worth.argmax())
            if worth.item(place) <= enough:
                return HERE
            cell = self._reach.cells[place]
            stack = knowledge.stack(cell)
            if cell in knowledge.barred:
                worth[place] = -np.inf
            elif stack and cell not in counted_crowds:
                worth[place] -= self._crowding(stack)
                counted_crowds.add(cell)
            else:
                return place

    def best(self) -> Choice:
        """The best hex. If it and the next best cannot in fact be reached, the choice has a gain but no move."""
        unit = self._unit
        worth = self._worths()
        if not self._appraisal.task.mobile or unit.is_stuck:
            return Choice(None, 0, 0, self._prospects)
        enough = worth.item(HERE) + self._skill.least_gain * unit.value
        gain = 0.0
        for _ in range(_TRIES):
            place = self._best_place(worth, enough)
            if place == HERE:
                break
            gain = worth.item(place) - enough
            cell = self._reach.cells[place]
            at = self._field.grid.hex(cell)
            if self._can_get_to(cell, at):
                move = Move(unit=unit.id, to=at, abandon=bool(unit.damage), reason=self._reason(place))
                return Choice(move, gain, self._reach.costs.item(place), self._prospects, self._has_better_shot(place))
            worth[place] = -np.inf
        return Choice(None, gain, 0, self._prospects)
