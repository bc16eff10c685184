"""Sharing a seat's groups among the jobs that one scheme needs."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.play.commander import places
from engine.play.commander.appreciation import Appreciation
from engine.play.commander.groups import NEAR_A_POINT, Group, strength_of
from engine.play.commander.places import Bearing
from engine.play.commander.plan import Job, Manner, Scheme

_FLANKS: dict[Manner, Bearing] = {"left_flank": "left", "right_flank": "right"}
_GUARD_BEARINGS: tuple[Bearing, ...] = ("ahead", "left", "right")
_LEAST_THREAT = 0.03
"""A threat of less than this share of the seat's strength needs no guard."""
_FEWEST_FOR_A_RESERVE = 4
_RESERVE_DISTANCE = 2
_BY_PASS_DISTANCE = 7


class Part(NamedTuple):
    """One group's part in a scheme."""

    job: Job
    goal: int
    post: int
    goes_round: bool = False
    """Whether it must pass its post, rather than make straight for its goal once the attack goes in."""


Allotment = dict[Group, Part]


def allot(appreciation: Appreciation, scheme: Scheme, groups: Sequence[Group]) -> Allotment:
    """Every group's part. The designer's orders come first, then the guards, the reserve, and the attack."""
    return _Allotter(appreciation, scheme, groups).allot()


class _Allotter:
    def __init__(self, appreciation: Appreciation, scheme: Scheme, groups: Sequence[Group]) -> None:
        self._appreciation = appreciation
        self._picture = appreciation.picture
        self._doctrine = appreciation.doctrine
        self._ground = appreciation.ground
        self._stakes = appreciation.stakes
        self._opposition = appreciation.opposition
        self._scheme = scheme
        self._groups = groups
        self._parts: Allotment = {}
        self._free = [group for group in groups if group.duty.job is None and group.role == "line"]
        self._whole = strength_of(group for group in groups if group.role == "line")
        self._attackers: dict[int, list[Group]] = {target: [] for target in scheme.targets}
        self._guards: dict[int, list[Group]] = {cell: [] for cell in self._stakes.held}

    def allot(self) -> Allotment:
        for group in self._groups:
            if group.duty.job:
                self._obey(group)
        if self._scheme.targets:
            self._plan_attack()
        else:
            self._plan_defence()
        for target, attackers in self._attackers.items():
            self._form_up(target, attackers)
        for cell, guards in self._guards.items():
            self._post_guards(cell, guards)
        for group in self._groups:
            if group not in self._parts:
                self._give_what_is_left(group)
        return {group: self._parts[group] for group in self._groups}

    # The designer's orders

    def _point_near(self, cell: int, among: Iterable[int], within: int) -> int | None:
        gaps = {point: self._ground.distance(point, cell) for point in among}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return nearest if nearest is not None and gaps[nearest] <= within else None

    def _obey(self, group: Group) -> None:
        job, waypoints, _ = group.duty
        assert job is not None
        if job == "exit":
            self._parts[group] = self._way_out(group)
        elif job == "march":
            target = self._point_near(waypoints[0], self._stakes.wanted, NEAR_A_POINT)
            if group.role != "line":
                self._parts[group] = Part("support", waypoints[0], waypoints[0])
            elif target is None:
                self._parts[group] = Part("march", waypoints[0], waypoints[0])
            else:
                self._attackers.setdefault(target, []).append(group)
        elif job == "guard":
            post = waypoints[-1] if waypoints else self._picture.knowledge.start_cell(group.ids[0], group.cell)
            point = self._point_near(post, self._stakes.points, self._doctrine.counterattack_distance)
            goal = post if point is None else point
            self._parts[group] = Part("guard" if group.role == "line" else "support", goal, post)
        elif job != "support" or waypoints:
            goal = waypoints[-1] if waypoints else group.cell
            self._parts[group] = Part(job, goal, goal)

    def _way_out(self, group: Group) -> Part:
        """Go straight for the exit or, in a flanking scheme, round one side of the enemy."""
        exit = group.units[0].exit
        assert exit is not None
        bearing = _FLANKS.get(self._scheme.manner)
        enemy = self._opposition.origin(group.cell)
        is_in_the_way = self._ground.distance(enemy, exit) < self._ground.distance(group.cell, exit)
        if bearing and is_in_the_way and not self._scheme.targets:
            start = self._picture.areas.middle_of(group.cell)
            post = places.forming_up_place(self._ground, enemy, start, bearing, _BY_PASS_DISTANCE)
            if post is not None:
                return Part("exit", exit, post, goes_round=True)
        return Part("exit", exit, exit)

    # Who does what

    def _nearest_free(self, cell: int) -> list[Group]:
        """The free groups that could get to a key point in time, the nearest first."""
        turns = {group: group.turns_to(self._picture, cell) for group in self._free}
        latest = self._appreciation.latest_arrival(cell)
        return sorted([group for group in turns if turns[group] <= latest], key=turns.__getitem__)

    def _guarding(self, cell: int) -> float:
        """The defence that a key point has so far, the ordered groups and the allies near it included."""
        ordered = [group for group, part in self._parts.items() if part.job == "guard" and part.goal == cell]
        near = [unit.defence for unit in self._picture.allies if self._ground.distance(unit.cell, cell) <= 2]
        return sum(group.defence for group in self._guards[cell] + ordered) + sum(near)

    def _post_enough_guards(self, level: float, most: float) -> None:
        """Give groups, one at a time, to whichever key point lacks most, until `most` strength has been used."""
        wanted = {}
        for cell in self._guards:
            threat = self._opposition.threat_to(cell)
            if threat > _LEAST_THREAT * self._whole:
                wanted[cell] = level * threat / self._appreciation.bonus_at(cell)
        nearest = {cell: iter(self._nearest_free(cell)) for cell in wanted}
        guarding = {cell: self._guarding(cell) for cell in wanted}
        # A group that stands in a point stays to guard that one.
        for group in [group for group in self._free if group.cell in wanted]:
            if not guarding[group.cell]:
                most -= self._send(group, self._guards[group.cell])
                guarding[group.cell] += group.defence
        while wanted and most > 0:
            cell = max(wanted, key=lambda cell: self._stakes.importance(cell) * (1 - guarding[cell] / wanted[cell]))
            guard = next((group for group in nearest[cell] if group in self._free), None)
            if guard is None or guarding[cell] >= wanted[cell]:
                del wanted[cell]
            else:
                most -= self._send(guard, self._guards[cell])
                guarding[cell] += guard.defence

    def _send(self, group: Group, to: list[Group]) -> float:
        """Take a group from those that are free, and return its strength."""
        self._free.remove(group)
        to.append(group)
        return group.strength

    def _keep_reserve(self, share: float, behind: int, goal: int) -> None:
        """Keep back the fastest of the groups that are near its post, and of those the farthest from the enemy."""
        if len(self._free) < _FEWEST_FOR_A_RESERVE:
            return
        threat = goal if self._scheme.targets else self._opposition.origin(goal)
        post = places.reserve_place(self._ground, behind, threat, _RESERVE_DISTANCE)
        wanted = share * self._whole
        turns = {group: group.turns_to(self._picture, post) for group in self._free}
        longest = min(turns.values()) + min(self._doctrine.longest_approach, self._doctrine.patience)
        near = [group for group in self._free if turns[group] <= longest]
        for group in sorted(near, key=lambda group: (-group.pace, -self._ground.distance(group.cell, threat))):
            if group.strength <= 1.5 * wanted and group.cell not in self._guards:
                wanted -= self._send(group, [])
                self._parts[group] = Part("reserve", goal, post)

    def _plan_attack(self) -> None:
        doctrine = self._doctrine
        targets = self._scheme.targets
        # A side's only group cannot both guard and attack. The forecast weighs this against a defence.
        if len(self._free) > 1 or any(self._attackers.values()):
            self._post_enough_guards(doctrine.guard, doctrine.most_guards * self._whole)
        main = targets[0]
        if self._stakes.points[main].holder == "enemy" and self._stakes.turns_left(main) > doctrine.patience:
            origin = self._appreciation.middle(self._free)
            ahead = places.forming_up_place(self._ground, main, origin, "ahead", doctrine.form_up_distance)
            self._keep_reserve(doctrine.attack_reserve, origin if ahead is None else ahead, main)
        needs = {target: self._need(target) for target in targets}
        sent = {target: strength_of(self._attackers[target]) for target in targets}
        most = doctrine.attack_share * self._whole if doctrine.holds_a_front else self._whole
        nearest = {target: iter(self._near_enough(target)) for target in targets}
        while needs and sum(sent.values()) < most:
            target = min(needs, key=lambda target: sent[target] / needs[target])
            attacker = next((group for group in nearest[target] if group in self._free), None)
            if attacker is None or len(self._attackers[target]) >= doctrine.most_attackers:
                del needs[target]
            else:
                sent[target] += self._send(attacker, self._attackers[target])

    def _near_enough(self, target: int) -> list[Group]:
        """The free groups that may join an attack, the nearest first."""
        able = self._nearest_free(target)
        turns = [group.turns_to(self._picture, target) for group in able]
        return able[: bisect_right(turns, turns[0] + self._doctrine.longest_approach)] if able else []

    def _need(self, target: int) -> float:
        """The strength that one of several targets calls for. The main effort gets half as much again."""
        expected = self._opposition.at(target, self._stakes.turns_left(target), 0).defence
        need = expected * self._ground.cover_at(target) + _LEAST_THREAT * self._whole + 1e-6
        return need * 1.5 if target == self._scheme.targets[0] else need

    def _plan_defence(self) -> None:
        if not self._guards:
            return
        doctrine = self._doctrine
        threatened = self._most_threatened()
        middle = self._picture.areas.middle_of(self._ground.cell_near(self._ground.middle(self._guards)))
        is_mobile = self._scheme.manner == "mobile"
        behind = threatened if doctrine.holds_a_front else middle
        self._keep_reserve(doctrine.mobile_reserve if is_mobile else doctrine.defence_reserve, behind, threatened)
        if doctrine.holds_a_front:
            self._post_enough_guards(doctrine.guard, doctrine.most_guards * self._whole)
        else:
            # Every group that is left has a point to guard, so the level is one that is never reached.
            self._post_enough_guards(level=99, most=self._whole + 1)

    def _most_threatened(self) -> int:
        return max(self._guards, key=lambda cell: self._opposition.threat_to(cell) * self._stakes.importance(cell))

    # Where each stands

    def _form_up(self, target: int, attackers: list[Group]) -> None:
        """Give an attack its places. In a flanking one, the slowest groups pin the enemy from the front."""
        origin = self._appreciation.middle(attackers)
        distance = self._doctrine.form_up_distance
        ahead = places.forming_up_place(self._ground, target, origin, "ahead", distance)
        bearing = _FLANKS.get(self._scheme.manner) if target in self._scheme.targets else None
        flank = places.forming_up_place(self._ground, target, origin, bearing, distance) if bearing else None
        to_pin = self._doctrine.pinning_share * strength_of(attackers)
        slowest_first = sorted(attackers, key=lambda group: group.pace)
        for group in slowest_first:
            front = group.cell if ahead is None else ahead
            if flank is None:
                self._parts[group] = Part("attack", target, front)
            elif to_pin > group.strength / 2 and group is not slowest_first[-1]:
                to_pin -= group.strength
                self._parts[group] = Part("pin", target, front)
            else:
                self._parts[group] = Part("attack", target, flank, goes_round=True)

    def _post_guards(self, cell: int, guards: list[Group]) -> None:
        """The first stands in the point. The rest cover its approaches, as far ahead as the scheme has it."""
        manner = self._scheme.manner
        threat = self._opposition.origin(cell)
        for number, group in enumerate(guards):
            is_screen = number > 0 and (manner == "delay" or (manner == "in_depth" and number % 2 == 1))
            is_ahead = is_screen or (number > 0 and manner == "forward")
            distance = self._doctrine.forward_distance if is_ahead else 1
            bearing = _GUARD_BEARINGS[(number - 1) % len(_GUARD_BEARINGS)]
            post = places.position(self._ground, cell, threat, bearing, distance) if number else cell
            self._parts[group] = Part("screen" if is_screen else "guard", cell, post)

    def _give_what_is_left(self, group: Group) -> None:
        """Guns and services follow their own formation or the main effort. Others hold the front, or what is near."""
        if group.role != "line" or group.duty.job == "support":
            goal = self._supported(group)
            self._parts[group] = Part("support", goal, goal)
            return
        nearest = self._point_near(group.cell, self._stakes.held or self._stakes.wanted, self._ground.size)
        goal = group.cell if nearest is None else nearest
        at_hand = self._point_near(group.cell, self._stakes.wanted, self._doctrine.counterattack_distance)
        if at_hand is not None and group.duty.attacks and self._scheme.targets:
            self._parts[group] = Part("attack", at_hand, group.cell)
        elif self._doctrine.holds_a_front:
            self._parts[group] = Part("front", goal, group.cell)
        elif goal in self._stakes.wanted:
            self._parts[group] = Part("attack", goal, group.cell)
        else:
            self._parts[group] = Part("guard", goal, goal)

    def _supported(self, group: Group) -> int:
        for other, part in self._parts.items():
            if other.formation == group.formation and other.role == "line":
                return part.goal
        if self._scheme.targets:
            return self._scheme.targets[0]
        if self._guards:
            return self._most_threatened()
        return next(iter(self._attackers), self._picture.enemy_home)
