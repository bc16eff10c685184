"""Turning a plan into this turn's tasks: timing attacks, committing the reserve, and falling back."""

from collections.abc import Sequence
from dataclasses import replace

from engine.play.commander.appreciation import Appreciation
from engine.play.commander.front import front_line, sectors
from engine.play.commander.groups import Group, strength_of
from engine.play.commander.places import reserve_place
from engine.play.commander.plan import Assignment, Plan, Task
from engine.play.commander.wording import task_in_words

_THERE = 2
"""A group within this many hexes of a place has got there."""
_RESERVE_REACH = 2
"""The turns within which a reserve must be able to get to a breakthrough."""
_SECOND_ECHELON = 3
"""How many hexes behind the main effort its reserve follows, where there is a front."""


def conduct(appreciation: Appreciation, plan: Plan, groups: Sequence[Group | None]) -> Plan:
    """A plan with its tasks for this turn. `groups` has what is left of each of its assignments."""
    return _Conductor(appreciation, plan, groups).conduct()


class _Conductor:
    def __init__(self, appreciation: Appreciation, plan: Plan, groups: Sequence[Group | None]) -> None:
        self._appreciation = appreciation
        self._picture = appreciation.picture
        self._doctrine = appreciation.doctrine
        self._stakes = appreciation.stakes
        self._opposition = appreciation.opposition
        self._distance = appreciation.ground.distance
        self._plan = plan
        self._parts = {group: part for group, part in zip(groups, plan.assignments, strict=True) if group}
        self._launched = dict(plan.launched)

    def conduct(self) -> Plan:
        self._drop_passed_waypoints()
        self._launch_attacks()
        self._commit_reserve()
        self._fall_back()
        front, posts = self._front()
        assignments = []
        for group, part in self._parts.items():
            sector = posts.get(group, ())
            task, goal, place = self._task(group, part, sector)
            assignments.append(
                Assignment(
                    part.formation,
                    group.ids,
                    part.job,
                    goal,
                    part.post,
                    part.route,
                    part.main,
                    part.orders,
                    task=task,
                    place=place,
                    threat=self._opposition.origin(goal),
                    sector=sector,
                    reason=task_in_words(task, part.job, self._stakes.name(goal)),
                )
            )
        return replace(
            self._plan,
            turn=self._picture.knowledge.turn,
            assignments=tuple(assignments),
            front=front,
            caution=self._stakes.caution,
            launched=tuple(self._launched.items()),
        )

    def _drop_passed_waypoints(self) -> None:
        """A waypoint is passed once a group is at it, or is nearer than it to the place after."""
        for group, part in self._parts.items():
            route = part.route
            # The designer's waypoints are passed only when the rules say so.
            while route and part.job != "guard":
                onward = route[1] if len(route) > 1 else part.goal
                is_beyond = self._distance(group.cell, onward) < self._distance(route[0], onward) - _THERE
                if self._distance(group.cell, route[0]) > _THERE and not is_beyond:
                    break
                route = route[1:]
            if route != part.route:
                self._parts[group] = replace(part, route=route)

    # Attacks

    def _is_ready(self, group: Group, part: Assignment) -> bool:
        """Whether a group is at its forming-up place or, with no need to pass that, as near as it to the goal."""
        if part.route:
            return False
        return self._distance(group.cell, part.goal) <= self._distance(part.post, part.goal) + _THERE

    def _cannot_wait(self, target: int, attackers: list[Group]) -> bool:
        """Whether time is short, the enemy is weak, or the place can be had by getting there first."""
        doctrine = self._doctrine
        picture = self._picture
        turns = [group.turns_to(picture, target) for group in attackers]
        usual = sum(turns) / len(turns)
        if usual + doctrine.fight_turns + doctrine.spare_turns >= self._stakes.turns_left(target):
            return True
        if picture.turn < self._plan.not_before:
            return False
        point = self._stakes.points.get(target)
        if point is None or point.holder == "nobody":
            return True
        defence = self._opposition.at(target, usual, doctrine.enemy_reaction).defence
        return strength_of(attackers) >= doctrine.walkover * defence * self._appreciation.bonus_at(target)

    def _has_formed_up(self, attackers: list[Group]) -> bool:
        doctrine = self._doctrine
        turn = self._picture.turn
        ready = strength_of(group for group in attackers if self._is_ready(group, self._parts[group]))
        if turn < self._plan.not_before:
            return False
        # It waits less and less for the laggards.
        waited = max(turn - max(self._plan.made, self._plan.not_before) - doctrine.longest_wait, 0)
        return ready > 0 and ready >= doctrine.together / (1 + waited / 4) * strength_of(attackers)

    def _launch_attacks(self) -> None:
        """An attack goes in once it has formed up. Two prongs go in together."""
        attackers: dict[int, list[Group]] = {}
        for group, part in self._parts.items():
            if part.job in ("attack", "pin") and part.goal not in self._launched:
                attackers.setdefault(part.goal, []).append(group)
        scheme = self._plan.scheme
        for target, groups in attackers.items():
            is_prong = scheme.manner == "two_prongs" and target in scheme.targets
            together = [group for prong in scheme.targets for group in attackers.get(prong, ())] if is_prong else groups
            if self._cannot_wait(target, groups) or self._has_formed_up(together):
                self._launched[target] = self._picture.turn

    def _is_late(self, group: Group, goal: int) -> bool:
        """Whether a group must set out now, if it is to get to a place at all."""
        needed = group.turns_to(self._picture, goal) + self._doctrine.spare_turns
        return needed >= self._stakes.turns_left(goal)

    # The reserve, and screens

    def _hardest_pressed(self) -> int | None:
        """The held key point whose guard is most outweighed by the enemy near it, if any is."""
        shortfalls = {}
        for cell in self._stakes.held:
            guards = [group for group, part in self._parts.items() if part.goal == cell and part.job != "reserve"]
            guard = sum(group.defence for group in guards if group.role == "line")
            shortfall = self._opposition.pressing(cell).attack - guard
            if shortfall > 0:
                shortfalls[cell] = shortfall * self._stakes.importance(cell)
        return max(shortfalls, key=shortfalls.__getitem__, default=None)

    def _attackers_of(self, target: int) -> list[Group]:
        return [group for group, part in self._parts.items() if part.job == "attack" and part.goal == target]

    def _has_gone_in(self, target: int) -> bool:
        """Whether an attack was launched before this turn and, if it had a front to break first, is at its target."""
        if self._launched.get(target, self._picture.turn) >= self._picture.turn:
            return False
        if not self._doctrine.holds_a_front:
            return True
        return min((self._distance(group.cell, target) for group in self._attackers_of(target)), default=0) <= _THERE

    def _breakthrough(self, reserve: Group) -> int | None:
        """The nearest enemy in a reserve's reach who has got nearer to a key point than all who hold the front."""
        line = [group.cell for group, part in self._parts.items() if part.job == "front"]
        through = []
        for point in self._stakes.held:
            depth = min((self._distance(cell, point) for cell in line), default=self._doctrine.form_up_distance)
            through += [
                enemy.cell
                for enemy in self._picture.enemies
                if enemy.role == "line" and self._distance(enemy.cell, point) < depth
            ]
        nearest = min(through, key=lambda cell: self._distance(cell, reserve.cell), default=None)
        return nearest if nearest is not None and reserve.turns_to(self._picture, nearest) <= _RESERVE_REACH else None

    def _reserve_task(self, group: Group, part: Assignment) -> tuple[Task, int, int]:
        """Behind a front, a reserve counterattacks a breakthrough and then goes back, or else follows the attack."""
        if (enemy := self._breakthrough(group)) is not None:
            return "counterattack", part.goal, enemy
        if attackers := self._attackers_of(part.goal):
            middle = self._appreciation.middle(attackers)
            return "reserve", part.goal, reserve_place(self._appreciation.ground, middle, part.goal, _SECOND_ECHELON)
        return "reserve", part.goal, part.post

    def _commit_reserve(self) -> None:
        """It goes to a point that is hard pressed. Otherwise it follows an attack in, a turn behind."""
        for group, part in self._parts.items():
            if part.job != "reserve":
                continue
            pressed = self._hardest_pressed()
            has_gone_in = self._has_gone_in(part.goal)
            if pressed is not None and self._appreciation.can_reach(group, pressed):
                self._parts[group] = replace(part, job="guard", goal=pressed, post=pressed, route=())
            elif part.goal in self._stakes.wanted and (has_gone_in or self._is_late(group, part.goal)):
                self._parts[group] = replace(part, job="attack", route=(), main=True)
                self._launched.setdefault(part.goal, self._picture.turn)

    def _fall_back(self) -> None:
        """A screen that is pressed too hard goes back to guard its point."""
        for group, part in self._parts.items():
            if part.job == "screen":
                pressing = self._opposition.pressing(group.cell).attack
                if pressing > self._doctrine.screen_odds * group.defence * self._appreciation.bonus_at(group.cell):
                    self._parts[group] = replace(part, job="guard", post=part.goal, task="withdraw")

    def _front(self) -> tuple[tuple[int, ...], dict[Group, tuple[int, ...]]]:
        """The front, and the posts of those who hold it."""
        if not self._doctrine.holds_a_front or not self._parts:
            return (), {}
        line = front_line(self._appreciation, self._plan.scheme.manner, list(self._parts))
        holders = [group for group, part in self._parts.items() if part.job == "front"]
        others = [
            unit.cell
            for group, part in self._parts.items()
            if group.role == "line" and part.job in ("guard", "stay")
            for unit in group.units
        ]
        others += [unit.cell for unit in self._picture.allies if unit.role == "line"]
        return tuple(line), dict(sectors(self._appreciation, line, holders, others))

    # Each group's task

    def _task(self, group: Group, part: Assignment, sector: tuple[int, ...]) -> tuple[Task, int, int]:
        """What a group does in this turn, for which goal, and at which place."""
        next_place = part.route[0] if part.route else part.post
        match part.job:
            case "attack" | "pin":
                return self._attack_task(group, part)
            case "guard":
                return self._guard_task(group, part)
            case "reserve" if self._doctrine.holds_a_front:
                return self._reserve_task(group, part)
            case "front":
                place = sector[0] if sector else part.goal
                is_far = self._distance(group.cell, place) > self._doctrine.form_up_distance
                return "march" if is_far else "hold", part.goal, place
            case "exit":
                exit = group.units[0].exit
                goal = part.goal if exit is None else exit
                return "exit", goal, part.route[0] if part.route else goal
            case "hunt":
                enemies = [unit.cell for unit in self._picture.enemies] or [self._picture.enemy_home]
                quarry = min(enemies, key=lambda cell: self._distance(cell, group.cell))
                return "hunt", quarry, quarry
            case "stay":
                return "stay", part.goal, group.cell
            case job:
                return job, part.goal, next_place

    def _attack_task(self, group: Group, part: Assignment) -> tuple[Task, int, int]:
        goal = part.goal
        if goal in self._stakes.held:
            return "hold", goal, goal
        if goal not in self._launched:
            if self._is_ready(group, part):
                is_past_post = self._distance(group.cell, goal) < self._distance(part.post, goal)
                return "form_up", goal, group.cell if is_past_post else part.post
            return "march", goal, part.route[0] if part.route else part.post
        is_late = self._is_late(group, goal)
        if part.job == "pin" and not is_late:
            return "support_by_fire", goal, part.post
        task: Task = "counterattack" if goal in self._plan.once_held else "assault"
        return task, goal, part.route[0] if part.route and not is_late else goal

    def _guard_task(self, group: Group, part: Assignment) -> tuple[Task, int, int]:
        if part.route:
            return "march", part.goal, part.route[0]
        if part.orders and (lost := self._to_retake(group, part)) is not None:
            return "counterattack", lost, lost
        if self._distance(group.cell, part.post) > _THERE:
            return "withdraw" if part.task == "withdraw" else "march", part.goal, part.post
        return "hold", part.goal, part.post

    def _to_retake(self, group: Group, part: Assignment) -> int | None:
        """A key point near its position that a group under orders to defend should go for, with its neighbours."""
        doctrine = self._doctrine
        if group.cell in self._stakes.held and len(group.units) == 1:
            return None
        places = [cell for cell in self._stakes.wanted if cell != self._stakes.hunted]
        near = [cell for cell in places if self._is_near_post(part, cell)]
        for cell in sorted(near, key=lambda cell: self._distance(cell, part.post)):
            helpers = [
                other for other, his in self._parts.items() if his.job == "guard" and self._is_near_post(his, cell)
            ]
            defence = self._opposition.at(cell, 0.5, 0).defence * self._appreciation.ground.cover_at(cell)
            is_last_chance = self._is_late(group, cell) and not self._stakes.is_winning
            if is_last_chance or sum(other.attack for other in helpers) >= doctrine.counterattack_odds * defence:
                return cell
        return None

    def _is_near_post(self, part: Assignment, cell: int) -> bool:
        return self._distance(part.post, cell) <= self._doctrine.counterattack_distance
