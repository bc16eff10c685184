"""How one scheme would fare, by the coarse model of combat."""

from typing import NamedTuple

from engine.play.commander.allotment import Allotment, Part
from engine.play.commander.appreciation import Appreciation
from engine.play.commander.groups import Group
from engine.play.commander.opposition import Strength, by_then
from engine.play.commander.plan import Scheme

_MOST_FOLLOW_UPS = 2
_GOES_ON = 0.8
"""The share of the survivors of a won fight that goes on to the next."""
_ENEMY_ELSEWHERE = 0.1
"""Even an empty point has this much defence, as a share of a usual group's, since the enemy may not come at all."""
_RESERVE_IN_TIME = 0.7
"""The share of its strength that a reserve adds to any one fight."""
_SCREEN = 0.85
"""The share of its strength that a screen brings back."""
_SCREEN_DELAY = 1.0
"""The turns that a screen gains."""
_EXIT_RISK = 0.5
"""The share of a force that is beaten on its way to an exit and so never gets there."""


class Forecast(NamedTuple):
    prospects: float
    odds: float
    """Those of the main attack, or against the worst threat."""
    not_before: int = 0
    """The turn for which the attack should wait."""


def _strength(group: Group) -> Strength:
    return Strength(group.attack, group.defence, group.value)


class _Forecaster:
    """It fights each key point out, and adds up the chances and the losses."""

    def __init__(self, appreciation: Appreciation, scheme: Scheme, allotment: Allotment) -> None:
        self._appreciation = appreciation
        self._picture = appreciation.picture
        self._doctrine = appreciation.doctrine
        self._stakes = appreciation.stakes
        self._opposition = appreciation.opposition
        self._scheme = scheme
        self._by_goal: dict[int, list[tuple[Group, Part]]] = {}
        self._reserve: list[Group] = []
        for group, part in allotment.items():
            if part.job == "reserve":
                self._reserve.append(group)
            elif group.role == "line":
                self._by_goal.setdefault(part.goal, []).append((group, part))
        fighters = [group for group in allotment if group.role == "line"]
        self._usual_group = sum(group.defence for group in fighters) / max(len(fighters), 1)
        self._guns = sum(group.attack for group in allotment if group.role == "guns")
        self._chances = dict.fromkeys(self._stakes.wanted, 0.0)
        self._unattacked = [cell for cell in self._stakes.wanted if not self._attackers(cell)]
        self._own_loss = 0.0
        self._enemy_loss = 0.0
        self._odds: dict[int, float] = {}
        self._not_before = 0

    def forecast(self) -> Forecast:
        for cell in [cell for cell in self._stakes.wanted if self._attackers(cell)]:
            self._attack(cell)
        for cell in self._stakes.held:
            self._defend(cell)
        prospects = self._stakes.prospects(self._chances, self._own_loss, self._enemy_loss) - self._risk_to_exits()
        targets = self._scheme.targets
        odds = self._odds.get(targets[0], 0) if targets else min(self._odds.values(), default=0)
        return Forecast(prospects, odds, self._not_before)

    def _attackers(self, cell: int) -> list[tuple[Group, Part]]:
        return [(group, part) for group, part in self._by_goal.get(cell, ()) if part.job in ("attack", "pin")]

    def _turns(self, group: Group, part: Part) -> float:
        if not part.goes_round:
            return group.turns_to(self._picture, part.goal)
        onward = self._picture.turns(group.kind, group.pace, part.post, part.goal)
        return group.turns_to(self._picture, part.post) + onward

    def _attack(self, cell: int) -> None:
        """The groups that can be there in time go in together, nearly as late as the last of them."""
        deadline = self._stakes.turns_left(cell)
        attackers = self._attackers(cell)
        force = Strength()
        times = []
        for group, part in attackers:
            turns = self._turns(group, part)
            if share := by_then(turns, deadline):
                force = force.plus(_strength(group).times(share))
                times.append(turns)
        if not times:
            return
        turns = (sum(times) / len(times) + max(times)) / 2
        if cell in self._scheme.targets[:1]:
            force = force.plus(Strength(attack=self._guns))
            for group in self._reserve:
                force = force.plus(_strength(group).times(_RESERVE_IN_TIME))
            if self._scheme.manner == "wait":
                force, turns = self._with_reinforcements(cell, force, turns, attackers[0][0])
        is_flanked = any(part.goes_round for _, part in attackers)
        pace = sum(group.pace for group, _ in attackers) / len(attackers)
        self._fight_for(cell, force, turns, pace, self._doctrine.flank_bonus if is_flanked else 1)

    def _with_reinforcements(self, cell: int, force: Strength, turns: float, like: Group) -> tuple[Strength, float]:
        """The force and its time, if it waits for those that can come in time. They are taken to be `like` a group."""
        picture = self._picture
        for due in picture.knowledge.reinforcements_due():
            arrives = due.turn - picture.turn + picture.turns(None, like.pace, due.cell, cell)
            if arrives + self._doctrine.spare_turns <= self._stakes.turns_left(cell):
                force = force.plus(_strength(like).times(due.units / len(like.units)))
                turns = max(turns, arrives)
                self._not_before = max(self._not_before, picture.turn + int(arrives) - 1)
        return force, turns

    def _fight_for(self, cell: int, force: Strength, turns: float, pace: float, bonus: float) -> None:
        """Fight for a point, and then with the survivors for the nearest others that nobody else attacks."""
        reached = 1.0
        for _ in range(1 + _MOST_FOLLOW_UPS):
            chance, force, turns = self._take_and_keep(cell, force, turns, bonus, reached)
            self._chances[cell] = reached * chance
            reached *= chance
            onward = {other: self._picture.turns(None, pace, cell, other) for other in self._unattacked}
            cell = min(onward, key=onward.__getitem__, default=-1)
            if cell < 0 or turns + onward[cell] > self._stakes.turns_left(cell):
                return
            self._unattacked.remove(cell)
            force = force.times(_GOES_ON)
            turns += onward[cell]
            bonus = 1

    def _take_and_keep(
        self, cell: int, force: Strength, turns: float, bonus: float, weight: float
    ) -> tuple[float, Strength, float]:
        """The chance of having a point at the end, with what is left of the force, and when the fight is over."""
        doctrine = self._doctrine
        deadline = self._stakes.turns_left(cell)
        first = self._opposition.at(cell, turns - 0.5, doctrine.enemy_reaction)
        all_told = self._opposition.at(cell, deadline, doctrine.enemy_reaction)
        defence = first.defence * self._appreciation.bonus_at(cell)
        taking = doctrine.fight(force.attack * bonus, defence)
        self._odds[cell] = force.attack * bonus / max(defence, force.attack / 99, 1e-9)
        self._own_loss += weight * force.value * taking.attackers_loss
        self._enemy_loss += weight * first.value * taking.defenders_loss
        turns += doctrine.fight_turns * min(2 * (1 - taking.chance), 1)
        survivors = force.times(1 - taking.attackers_loss)
        keeping = self._hold(cell, survivors, all_told.plus(first.times(-1)), weight * taking.chance)
        return taking.chance * keeping * by_then(turns, deadline), survivors, turns

    def _hold(self, cell: int, guard: Strength, enemy: Strength, weight: float, bonus: float | None = None) -> float:
        """The chance that a guard beats off an attack."""
        defence = guard.defence * (bonus or self._appreciation.bonus_at(cell)) + _ENEMY_ELSEWHERE * self._usual_group
        fight = self._doctrine.fight(max(enemy.attack, 0), defence)
        self._own_loss += weight * guard.value * fight.defenders_loss
        # A guard that is tiny beside the enemy costs him little, however the fight goes.
        self._enemy_loss += weight * min(max(enemy.value, 0) * fight.attackers_loss, 2 * guard.value)
        self._odds.setdefault(cell, defence / max(enemy.attack, defence / 99, 1e-9))
        return 1 - fight.chance

    def _defend(self, cell: int) -> None:
        picture = self._picture
        ground = self._appreciation.ground
        parts = self._by_goal.get(cell, [])
        guard = Strength()
        covers = []
        for group, part in parts:
            guard = guard.plus(_strength(group).times(_SCREEN if part.job == "screen" else 1))
            covers.append(ground.cover_at(part.post))
        for ally in picture.allies:
            if ground.distance(ally.cell, cell) <= 2:
                guard = guard.plus(Strength(ally.attack, ally.defence, ally.value))
        if not self._scheme.targets:
            guard = guard.plus(self._reserve_for(cell))
        delay = _SCREEN_DELAY if any(part.job == "screen" for _, part in parts) else 0
        enemy = self._opposition.at(cell, self._stakes.turns_left(cell) - delay, self._doctrine.enemy_initiative)
        bonus = self._doctrine.defenders_edge * sum(covers) / len(covers) if covers else None
        self._chances[cell] = self._hold(cell, guard, enemy, 1, bonus)

    def _reserve_for(self, cell: int) -> Strength:
        """What the reserve adds to a point. It goes where the blow falls, so it counts for more than an even share."""
        threats = [self._opposition.threat_to(held) for held in self._stakes.held]
        share = self._opposition.threat_to(cell) / (sum(threats) or 1)
        helping = Strength()
        for group in self._reserve:
            in_time = by_then(group.turns_to(self._picture, cell), self._doctrine.patience)
            helping = helping.plus(_strength(group).times(in_time * _RESERVE_IN_TIME * (share + (1 - share) / 3)))
        return helping

    def _risk_to_exits(self) -> float:
        """The share of those making for an exit that will be stopped, or be too late."""
        leaving = [pair for pairs in self._by_goal.values() for pair in pairs if pair[1].job == "exit"]
        if not leaving:
            return 0
        force = sum(group.attack for group, _ in leaving)
        return sum(self._risk_on_the_way(group, part, force) for group, part in leaving) / len(leaving)

    def _risk_on_the_way(self, group: Group, part: Part, force: float) -> float:
        picture = self._picture
        ground = self._appreciation.ground
        halfway = part.post if part.goes_round else ground.cell_near(ground.middle([group.cell, part.goal]))
        in_the_way = self._opposition.pressing(halfway).defence
        is_late = 1 - by_then(self._turns(group, part), picture.last_turn - picture.turn)
        return is_late + _EXIT_RISK * (1 - self._doctrine.fight(force, in_the_way).chance)


def forecast(appreciation: Appreciation, scheme: Scheme, allotment: Allotment) -> Forecast:
    """How well a scheme would do, with its groups shared out so."""
    return _Forecaster(appreciation, scheme, allotment).forecast()
