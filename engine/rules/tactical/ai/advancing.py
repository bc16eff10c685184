"""The behaviour that chooses where to move."""

import numpy as np

from engine.grid.hexes import Floats, Hex
from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.exchanges import Exchanges
from engine.rules.tactical.ai.reach import OPEN_HEX, Reach, bare_reach, true_reach
from engine.rules.tactical.schema.orders import Move
from engine.rules.tactical.state.units import TacticalUnit

_LEAST_GAIN = 0.004
"""The gain for which a unit bothers to move, as a share of its value."""
_APPROACH = 0.6
"""The share of the game in which an attack means to reach its goal."""
_LAST_WAIT = 0.85
"""The share of the game after which it waits for nothing."""
_PER_STEP = 0.3
"""About the share of a turn's fire that one step draws."""
_SHARING_RANGE = 16
"""The distance within which friends are taken to share the enemy's fire."""
_PER_ORDINARY_COVER = 5
"""Ordinary cover makes one shot in five miss."""
_STRANDED_WORTH = 0.5
"""The share of its value that a vehicle which cannot move is still worth."""
_BETTER_SHOT = 1.2
_HERE = 0
"""The place of a unit's own hex in its reach."""
_NO_FIGURES: Floats = np.zeros(0)


def advance(appraisal: Appraisal) -> list[Proposal]:
    """Move to the best hex in reach.

    The ways over the bare map are judged first, since they are kept. Only if the best is in fact blocked are the true
    ones worked out.
    """
    unit = appraisal.unit
    undisturbed = unit.moved and not unit.volleys and not unit.shot_at
    if not appraisal.task.mobile or (undisturbed and not appraisal.skill.second_thoughts) or unit.is_stuck:
        return []
    if not appraisal.field.settings.written_orders:
        proposals = _Destinations(appraisal, bare_reach(appraisal.field, unit)).best()
        if proposals is not None:
            return proposals
    return _Destinations(appraisal, true_reach(appraisal.knowledge, unit)).best() or []


class _Destinations:
    """What it is worth to end a unit's move in each hex within its reach. Every array has a figure for each hex."""

    def __init__(self, appraisal: Appraisal, reach: Reach) -> None:
        self._appraisal = appraisal
        self._knowledge = appraisal.knowledge
        self._field = appraisal.field
        self._unit = appraisal.unit
        self._skill = appraisal.skill
        self._reach = reach
        # These are kept as they are worked out, to give the reason for the choice.
        self._progress = _NO_FIGURES
        self._danger = _NO_FIGURES
        self._shots = _NO_FIGURES

    def _urgency(self, turns_to_go: float) -> float:
        """What a turn's march is worth, as a share of the unit's value. It rises as the time to spare runs out."""
        knowledge = self._knowledge
        skill = self._skill
        urgency = skill.haste
        spare = 0 if self._appraisal.task.hurries else knowledge.last_turn - knowledge.turn - turns_to_go
        if spare < skill.spare_turns:
            urgency += skill.deadline_haste * min(1 - spare / skill.spare_turns, 1)
        lead = knowledge.lead if skill.score_pressure and knowledge.enemies else 0
        if lead < 0:
            urgency *= 1 + skill.score_pressure
        elif lead > 0:
            urgency *= 1 / (1 + skill.score_pressure)
        return urgency

    def _marching(self) -> Floats:
        """The worth of getting nearer to the goal.

        An attack goes by bounds, to keep together, and carries its infantry no nearer than where it will dismount.
        """
        appraisal = self._appraisal
        knowledge = self._knowledge
        unit = self._unit
        task = appraisal.task
        to_go, progress = self._reach.march(task.goal, task.slack)
        pace = max(unit.mover.speed, OPEN_HEX)
        urgency = self._urgency(to_go / pace)
        if self._skill.bound_points and appraisal.is_attacking:
            turns_in_hand = max(knowledge.last_turn * _APPROACH - knowledge.turn, 0) + 1
            pace = min(pace, max(self._skill.bound_points, int(to_go / turns_in_hand)))
            left_in_bound = max(pace - (unit.allowance - unit.points), 0)
            overshoot = np.maximum(progress - (left_in_bound + OPEN_HEX), 0)
            progress = np.minimum(progress, left_in_bound) - overshoot
            if unit.mounted and task.goal in knowledge.strongholds:
                progress = np.where(self._reach.distances_to(task.goal) >= appraisal.fighting_range, progress, 0)
        self._progress = progress
        return progress * (unit.value * urgency / pace)

    def _enemies_in_sight(self) -> list[TacticalUnit]:
        """The contacts that could fire at the unit somewhere in its reach, or see it, or be fired at."""
        points = self._unit.points
        own_range = self._unit.direct_range
        if self._skill.cost_of_being_seen:
            own_range = max(own_range, self._field.unaided_radius)
        within = points + own_range
        gaps = self._appraisal.gaps
        return [enemy for enemy, gap in gaps.items() if gap <= within or gap <= points + enemy.direct_range]

    def _enemies_remembered(self) -> list[TacticalUnit]:
        """The enemies out of sight that could fire at it, if they are still where they were seen."""
        unit = self._unit
        gaps = self._knowledge.lost_enemies_near(unit.cell, unit.points + self._field.horizon)
        return [enemy for enemy, gap in gaps.items() if gap <= unit.points + enemy.direct_range]

    def _exchanges(self, enemies: list[TacticalUnit]) -> Exchanges:
        """The fire exchanged from each hex in reach and then, if the unit counts on its friends, from theirs."""
        unit = self._unit
        marks = self._reach.marks
        if self._skill.fire_sharing:
            friends = self._knowledge.friends_near(unit.cell, _SHARING_RANGE)
            cells = [friend.cell for friend in friends if friend is not unit and not friend.hidden]
            marks = self._field.map_cache.ruler.mark_array.take(self._reach.cells + cells)
        return Exchanges(self._field, unit, enemies, marks)

    def _expected_losses(self, exchanges: Exchanges, in_sight: int) -> Floats:
        """The points that a turn in each hex would cost. The first so many enemies are `in_sight`."""
        skill = self._skill
        losses = exchanges.losses()
        if skill.fire_sharing:
            count = len(self._reach.cells)
            own = losses[:, :count]
            friends = losses[:, count:].sum(axis=1)[:, None]
            # Each enemy divides his fire by what it would destroy. The last term avoids dividing 0 by 0.
            losses = own * own / (own + skill.fire_sharing * friends + 1e-9)
        if in_sight < len(losses):
            losses[in_sight:] *= skill.memory
        capped: Floats = np.minimum(np.add.reduce(losses), self._unit.value)
        return capped * self._reach.exposure

    def _fighting(self, in_sight: list[TacticalUnit], remembered: list[TacticalUnit]) -> Floats:
        """The worth of the shots that each hex offers, less that of the fire that it draws.

        Reverse slopes and flanks come into it by themselves, through the lines of sight and the armour.
        """
        knowledge = self._knowledge
        unit = self._unit
        skill = self._skill
        reach = self._reach
        count = len(reach.cells)
        exchanges = self._exchanges(in_sight + remembered)
        self._danger = self._expected_losses(exchanges, len(in_sight))
        fear = 1.0
        if self._appraisal.is_attacking:
            fear += skill.patience * max(1 - knowledge.turn / (knowledge.last_turn * _LAST_WAIT), 0)
        worth = self._danger * (-skill.caution * fear)
        if in_sight and unit.direct_range and unit.armed():
            self._shots = np.maximum.reduce(exchanges.gains()[: len(in_sight), :count])
            later = skill.later_shots if knowledge.turn < knowledge.last_turn else 0
            worth += self._shots * (reach.points_left * (skill.snap_shots / unit.mover.speed) + later)
        if skill.cost_of_being_seen and not unit.flying:
            foremost, _ = unit.fighting[0]
            armour = max(foremost.armour.side, 1) if foremost.armour else 1
            worth -= exchanges.seen()[:, :count].max(axis=0) * (skill.cost_of_being_seen * unit.value / armour)
        if skill.route_caution:
            share_drawn = fear * _PER_STEP
            on_the_way = np.minimum(reach.along_the_way(self._danger), unit.value / share_drawn)
            worth -= on_the_way * (skill.route_caution * share_drawn)
        return worth

    def _mines(self) -> Floats:
        """What the minefields on the way to each hex would cost."""
        field = self._field
        mined = np.array(["mines" in field.hex_effects(cell).works for cell in self._reach.cells], float)
        return self._reach.along_the_way(mined) * (self._unit.value * field.settings.engineering.mine_kill / 100)

    def _add_objectives(self, worth: Floats) -> None:
        unit = self._unit
        cells = self._reach.cells
        for cell, held in self._knowledge.objectives.items():
            if not held and 0 < self._field.distance(unit.cell, cell) <= unit.points and cell in cells:
                worth[cells.index(cell)] += self._appraisal.capture_worth(cell)

    def _worths(self) -> Floats:
        unit = self._unit
        skill = self._skill
        worth = self._marching()
        worth += self._reach.cover * (unit.value * skill.cover * _PER_ORDINARY_COVER)
        if skill.caution:
            in_sight = self._enemies_in_sight()
            remembered = self._enemies_remembered() if skill.memory else []
            if in_sight or remembered:
                worth += self._fighting(in_sight, remembered)
        if (self._field.terrain.has_mines or self._field.has_new_mines) and not unit.flying:
            worth -= self._mines()
        if self._appraisal.task.seizes:
            self._add_objectives(worth)
        others_here = len(self._knowledge.stack(unit.cell)) - 1
        if others_here:
            worth[_HERE] -= skill.crowding * unit.value * others_here
        if unit.damage:
            values = {unit_type.id: unit_type.value for unit_type, _ in unit.fighting}
            worth[_HERE] += sum(values[vehicle.unit_type] for vehicle in unit.stranded) * _STRANDED_WORTH
        return worth

    def _reason(self, place: int) -> str:
        task = self._appraisal.task
        if task.seizes and self._appraisal.capture_worth(self._reach.cells[place]):
            return "It seizes an objective."
        if len(self._shots) and self._shots.item(place) > self._shots.item(_HERE) * _BETTER_SHOT:
            return "It moves to where it has a better shot."
        if self._progress.item(place) > 0:
            return task.reason
        if len(self._danger) and self._danger.item(_HERE):
            return "It gets out of the enemy's fire."
        return "It takes better cover."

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

    def _best_place(self, worth: Floats, enough: float) -> int | None:
        """The place of the best hex that has room, if it is worth more than `enough`.

        Few hexes come near to winning, so each is checked for other units, and its `worth` mended, only as it leads.
        """
        knowledge = self._knowledge
        counted_crowds = set()
        while True:
            place = int(worth.argmax())
            if worth.item(place) <= enough:
                return None
            cell = self._reach.cells[place]
            stack = knowledge.stack(cell)
            if cell in knowledge.barred:
                worth[place] = -np.inf
            elif stack and cell not in counted_crowds:
                worth[place] -= self._skill.crowding * self._unit.value * len(stack)
                counted_crowds.add(cell)
            else:
                return place

    def best(self) -> list[Proposal] | None:
        """The best move, if any is worth making; or None if its hex cannot in fact be reached."""
        unit = self._unit
        if len(self._reach.cells) == 1:
            return []
        worth = self._worths()
        enough = worth.item(_HERE) + _LEAST_GAIN * unit.value
        place = self._best_place(worth, enough)
        if place is None:
            return []
        cell = self._reach.cells[place]
        at = self._field.grid.hex(cell)
        if not self._can_get_to(cell, at):
            return None
        order = Move(unit=unit.id, to=at, abandon=bool(unit.damage), reason=self._reason(place))
        return [(worth.item(place) - enough, order)]
