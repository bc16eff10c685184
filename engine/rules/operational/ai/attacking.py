"""Choosing the attack that is worth most."""

from functools import lru_cache, partial
from typing import NamedTuple

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.skills import STEP_WORTH, Skill
from engine.rules.operational.mechanics.advisor import AttackPlan, Candidates, Positions
from engine.rules.operational.mechanics.odds import Odds
from engine.rules.operational.schema.orders import Attack
from engine.rules.operational.schema.results import odds_name, read
from engine.rules.operational.state.units import Regiment

_FIRE_COST = 0.5
"""What it costs to use one battery or asset."""
_CARPET_STEPS = 5
"""The fewest steps that are worth carpet bombing."""
_OBJECTIVE_COLUMNS = 2
"""By how many columns an objective makes a target more promising."""


class _Expected(NamedTuple):
    """The average result of one die."""

    steps_lost: float
    steps_taken: float
    retreat_chance: float
    destruction_chance: float


class _Effort(NamedTuple):
    """What it costs to use a unit in an attack."""

    in_place: float
    after_moving: float


@lru_cache(maxsize=4096)
def _expected(column: tuple[str, ...], overrun: bool, isolated: bool, defending_steps: int) -> _Expected:
    results = [read(written, overrun) for written in column]
    if isolated:
        results = [result.against_isolated() for result in results]
    faces = len(results)
    return _Expected(
        steps_lost=sum(result.attacker for result in results) / faces,
        steps_taken=sum(min(result.defender, defending_steps) for result in results) / faces,
        retreat_chance=sum(result.retreat for result in results) / faces,
        destruction_chance=sum(result.defender >= defending_steps for result in results) / faces,
    )


class AttackPlanner:
    """Weighs the attacks that the seat could make, and gives the order that makes or prepares the best."""

    def __init__(self, assessment: Assessment, skill: Skill, dice: Dice) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._skill = skill
        self._dice = dice
        self._efforts: dict[Regiment, _Effort] = {}

    def _work_out_effort(self, regiment: Regiment) -> _Effort:
        skill = self._skill
        reluctance = 1
        if not self._assessment.task(regiment).attacking:
            reluctance += 1
        if not regiment.supplied and regiment.bullets == 1:
            # Firing its last bullet would leave it isolated.
            reluctance += 2
        in_place = skill.effort * reluctance
        after_moving = in_place + skill.effort / 2
        if regiment.entrenched:
            after_moving += skill.stay_entrenched
        if len(self._knowledge.friends_at(regiment.cell)) == 1:
            # It may be leaving an objective empty.
            after_moving += skill.objectives * self._assessment.objective_values.get(regiment.cell, 0) / 4
        return _Effort(in_place, after_moving)

    def _effort(self, regiment: Regiment, cell: int) -> float:
        """What it costs to have a unit attack from a cell."""
        if regiment not in self._efforts:
            self._efforts[regiment] = self._work_out_effort(regiment)
        effort = self._efforts[regiment]
        return effort.in_place if cell == regiment.cell else effort.after_moving

    def _worth(self, ground_worth: float, odds: Odds, positions: Positions, fire_used: int) -> float:
        """What an attack is expected to gain, less what it uses up."""
        target = odds.defence
        column = odds.table.column(odds.column, odds.modifier)
        expected = _expected(column, odds.overrun, target.isolated, target.steps)
        dice = 1 + target.two_dice / 100
        exchange = expected.steps_taken - expected.steps_lost * self._skill.own_losses
        worth = STEP_WORTH * dice * exchange + STEP_WORTH * expected.destruction_chance
        if target.cell in self._knowledge.forts:
            # Nobody retreats from a strongpoint.
            worth += ground_worth * expected.destruction_chance
        else:
            worth += ground_worth * max(expected.retreat_chance, expected.destruction_chance)
        effort = sum(self._effort(regiment, cell) for regiment, cell in positions.items())
        if odds.overrun:
            # The attackers keep their actions.
            effort /= 2
        return worth - _FIRE_COST * fire_used - effort

    def _is_held_by_us(self, cell: int) -> bool:
        knowledge = self._knowledge
        fort = knowledge.forts.get(cell)
        return bool(knowledge.friends_at(cell)) or (fort is not None and fort.side == knowledge.side)

    def _ground_worth(self, target: int) -> float:
        """What emptying a hex is worth. A defender whose ways back are all closed will lose more."""
        terrain = self._knowledge.terrain
        skill = self._skill
        worth = skill.ground + skill.objectives * self._assessment.objective_values.get(target, 0) / 2
        if all(self._is_held_by_us(cell) for cell in terrain.beside(target) if terrain.land[cell]):
            worth += STEP_WORTH
        return worth

    def _promise(self, target: int, able: Candidates) -> float:
        """Roughly the column that an attack could reach, with something for an objective."""
        assessment = self._assessment
        cells = {cell for positions in able.values() for cell in positions}
        flanks = min(len(cells), len(able))
        ratio = sum(regiment.attack for regiment in able) / max(assessment.enemies[target].defence, 1)
        # Each hex usually gives a shift, and the first two give two.
        promise = ratio + min(flanks, 2) + flanks
        if target in assessment.objective_values:
            promise += _OBJECTIVE_COLUMNS
        return promise

    def _plan(self, target: int, able: Candidates, guns: list[Regiment], support: list[str]) -> AttackPlan | None:
        judge = partial(self._worth, self._ground_worth(target))
        return self._knowledge.plan_attack(target, able, guns, support, judge)

    def _misjudged(self, plan: AttackPlan) -> AttackPlan:
        if not self._skill.attack_error:
            return plan
        error = self._skill.attack_error * (2 * self._dice.share() - 1)
        # Even an attack that is worth nothing can be misjudged.
        return plan._replace(worth=plan.worth + error * (abs(plan.worth) + 2))

    def _promising_targets(self, country: str) -> list[tuple[int, Candidates]]:
        """The few targets that are worth working out, each with the units that could be gathered against it."""
        assessment = self._assessment
        mobile = []
        static = []
        for regiment, distance in assessment.distance_to_enemy.items():
            if distance > self._skill.gather_range or regiment.country != country or not regiment.can_attack:
                continue
            can_move = regiment.ops and not regiment.skipped and assessment.may_move(regiment)
            if can_move and not assessment.is_withdrawing(regiment):
                mobile.append(regiment)
            else:
                static.append(regiment)
        by_target = self._knowledge.attackers(assessment.enemies, mobile, static)
        ranked = sorted(by_target.items(), key=lambda option: -self._promise(*option))
        return ranked[: self._skill.targets_weighed]

    def _best_order(self, plans: list[AttackPlan]) -> Order | None:
        """The move that prepares the best of some attacks, or else the attack itself. None if none is worth making."""
        plan = max(plans, key=lambda plan: plan.worth, default=None)
        if plan is None or plan.worth <= 0:
            return None
        knowledge = self._knowledge
        reason = f"It can attack at {odds_name(plan.odds.column)}."
        if approach := plan.approach(knowledge.grid, reason):
            return approach
        target = plan.odds.defence
        units = [*plan.positions, *plan.guns]
        support = list(plan.support)
        worth_bombing = target.steps >= _CARPET_STEPS or target.cell in knowledge.forts
        if worth_bombing and knowledge.stock(units[0].country, "carpet"):
            support.append("carpet")
        ids = [regiment.id for regiment in units]
        return Attack.model_validate(
            {"at": knowledge.grid.hex(target.cell), "units": ids, "support": support, "reason": reason}
        )

    def as_planned(self) -> Order | None:
        """The attack that the last move was made for, by those next to its target, if it is still worth making."""
        knowledge = self._knowledge
        target = knowledge.aim()
        if target is None or target not in knowledge.targets():
            return None
        adjacent = [regiment for cell in knowledge.terrain.beside(target) for regiment in knowledge.friends_at(cell)]
        plans = []
        for country in self._assessment.countries:
            static = [regiment for regiment in adjacent if regiment.country == country and regiment.can_attack]
            if not static:
                continue
            able = knowledge.attackers([target], (), static)[target]
            guns, support = knowledge.fire_support(country)
            if plan := self._plan(target, able, guns, support):
                plans.append(plan)
        return self._best_order(plans)

    def next_attack(self) -> Order | None:
        """The best attack anywhere, or the move that prepares it."""
        if self._dice.chance(self._skill.lapse):
            return None
        remembers_fire_support = self._dice.chance(self._skill.fire_support)
        plans = []
        for country in self._assessment.countries:
            guns, support = self._knowledge.fire_support(country) if remembers_fire_support else ([], [])
            for target, able in self._promising_targets(country):
                if plan := self._plan(target, able, guns, support):
                    plans.append(self._misjudged(plan))
        return self._best_order(plans)
