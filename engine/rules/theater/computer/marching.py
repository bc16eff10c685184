"""Choosing where each unit travels. They choose one after another, each knowing where the others will be."""

from collections import Counter

import numpy as np

from engine.grid.regions import steps_from
from engine.play.dice import Dice
from engine.rules.theater import travel
from engine.rules.theater.computer.outlook import Outlook, Task
from engine.rules.theater.computer.skills import Skill
from engine.rules.theater.divisions import Division
from engine.rules.theater.orders import Course, Directive
from engine.rules.theater.terrain import FAR

_FACING = np.array([1.2, 0.8, 0.3], np.float32)
"""By distance, the share of a friend's strength that answers a threat."""
_POST = 6
"""The MPs within which a defender is at its post."""
_SPREAD = 2
"""The hexes from the middle of its corps within which a unit is with it."""
_ALARM = 4


class Marshal:
    def __init__(self, outlook: Outlook, skill: Skill, dice: Dice) -> None:
        self._outlook, self._skill, self._dice, self._war = outlook, skill, dice, outlook.war
        war = outlook.war
        self._planner = travel.Planner(war, outlook.side, outlook.enemies)
        self._counts = Counter(one.cell for one in outlook.forces)
        self._faced = np.zeros(war.grid.size, np.float32)
        self._corps: dict[str, list[Division]] = {}
        for one in outlook.forces:
            self._face(one, one.cell, 1)
            self._corps.setdefault(one.corps, []).extend([one] * (not one.kind.supports))
        self._places = {one: one.cell for one in outlook.forces}
        self._loot = outlook.prizes * (war.owners != outlook.side) * np.float32(skill.greed)
        self._homeland = war.ownership.initial != 1 - outlook.side
        self._shelter = war.terrain.column("survivability") / 100
        self._middles: dict[tuple[str, bool], int] = {}
        self._targets: dict[str, int] = {}
        secure = war.nets[outlook.side].copy()
        secure[[cell for cell in self._planner.engaged if cell not in self._counts]] = False
        self._astray = np.maximum(steps_from(war.grid, secure, _ALARM) - 1, 0)
        """How far each cell is from those that supply can be sure to reach."""

    def _face(self, division: Division, cell: int, sign: int) -> None:
        if not division.kind.supports:
            cells, gaps = self._war.terrain.within(cell, len(_FACING) - 1)
            self._faced[cells] += _FACING[gaps] * (sign * self._outlook.strengths[division].lethality)

    def _middle(self, division: Division) -> int:
        """Where the unit of its corps stands that is nearest to all the others. Supports go by where they move to."""
        if (key := (division.corps, division.kind.supports)) not in self._middles:
            cells = np.array([self._places[one] for one in self._corps[division.corps] or [division]])
            self._middles[key] = int(cells[self._war.terrain.gaps(cells, cells).sum(axis=1).argmin()])
        return self._middles[key]

    def _target(self, division: Division, task: Task) -> int:
        """The enemy hex on which its corps masses: weak, on the way to its goal, and near several of its units."""
        outlook = self._outlook
        if division.corps not in self._targets:
            near = [one for one in self._corps[division.corps] if outlook.gaps.get(one, 99) <= 3]
            self._targets[division.corps] = -1
            if near:
                cells = np.array(list(outlook.enemies))
                close = self._war.terrain.gaps(cells, np.array([one.cell for one in near])) <= 3
                force = (close * np.array([round(outlook.strengths[one].lethality) for one in near])).sum(axis=1)
                odds = np.minimum(force / [max(one.survivability, 1) for one in outlook.enemies.values()], 4)
                worth = odds - outlook.marches(task.goal)[cells] / 8 + np.minimum(outlook.prizes[cells], 15) / 10
                if (enough := odds >= self._skill.mass_odds * (1 if task.attacking else self._skill.reserve)).any():
                    self._targets[division.corps] = int(cells[enough][worth[enough].argmax()])
        return self._targets[division.corps]

    def _is_content(self, division: Division) -> bool:
        outlook, gap = self._outlook, self._outlook.gaps[division]
        if (task := outlook.task(division)).garrison:
            return division.cell == task.goal
        if gap > 1 and division.supplied and division.readiness < self._skill.weary:
            return True
        quiet = gap > _ALARM and not (task.attacking or outlook.threat[division.cell])
        return quiet and outlook.marches(task.goal).item(division.cell) <= _POST

    def _approach(self, division: Division, task: Task) -> list[int] | None:
        """Straight for its goal, if nothing threatens the way. It does not march itself weary."""
        outlook, entering, path, cell = self._outlook, self._planner.entering.data, list[int](), division.cell
        marches, left = outlook.marches(task.goal).data, min(division.mps, int(division.readiness) - self._skill.weary)
        while not outlook.threat[cell] and marches[cell] > _POST:
            nearer = [one for one in self._war.terrain.beside(cell) if marches[one] < marches[cell]]
            cell = min(nearer, key=lambda one: marches[one] + entering[one], default=cell)
            if not nearer or (left := left - entering[cell]) < 0:
                return path or None
            path.append(cell)
        return None if outlook.threat[cell] else path or None

    def _weigh(self, division: Division, task: Task, reach: dict[int, tuple[int, int]]) -> int:
        """The best cell within reach."""
        war, outlook, skill, start = self._war, self._outlook, self._skill, division.cell
        own, supports, marches = outlook.strengths[division], division.kind.supports, outlook.marches(task.goal).data
        vigour = min(max((division.readiness - skill.weary) / 25, 0.15), 1)
        threats, faced, loot, shelter = outlook.threat.data, self._faced.data, self._loot.data, self._shelter.data
        distance, counts, astray, engaged = war.terrain.distance, self._counts, self._astray.data, self._planner.engaged
        middle, target = self._middle(division), -1 if supports or vigour < 0.5 else self._target(division, task)
        flanks, spare = war.terrain.beside(target) if target >= 0 else (), division.mps - war.settings.movement.maneuver
        push, post = skill.push * vigour * (0.3 if supports else 1), 0 if task.attacking else _POST
        greed, fatigue, hunger = (
            0.2 if supports else vigour,
            skill.fatigue / vigour,
            skill.hunger * (1 if task.attacking else skill.reserve),
        )
        body, weight, dug_in = (
            max(own.survivability / shelter[start], 1),
            max(own.lethality, 1),
            1 + division.static / 2,
        )
        line, cohesion, caution = (
            (0, 1.5, 3 * skill.caution) if supports else (skill.line, skill.cohesion, skill.caution)
        )
        phase, step, blur = self._dice.share(), 0.618 + self._dice.share(), skill.blur
        attacking, homeland = task.attacking, self._homeland.data
        taken, linked, best, chosen = {start: 0.0}, set[int](), -1e9, start
        for cell, (spent, before) in reach.items():
            taken[cell] = gain = taken[before] + (loot[cell] if attacking or homeland[cell] else 0)
            worth = gain * greed - push * (way if (way := marches[cell]) > post else post) - fatigue * spent
            if not astray[cell] or (before in linked and (before not in engaged or counts.get(before))):
                linked.add(cell)
            else:
                worth -= hunger * (1 + astray[cell] / 3)
            if spent:
                worth += blur * ((cell * step + phase) % 1 - 0.7)
            if threat := threats[cell]:
                if (open_to := (threat - faced[cell]) / weight) > 0:
                    worth += line * (open_to if open_to < 1 else 1)
                if cell in flanks:
                    worth += skill.massing * (1 if spent <= spare else 0.6)
                if not (loot[cell] or counts.get(cell)):
                    worth += skill.guard * min(outlook.prizes.item(cell) - 1, 10)
                worth -= caution * min(
                    threat / (body * shelter[cell] * (1 if spent else dug_in) + 0.4 * faced[cell]), 6
                )
            if (
                worth > best
                and (worth := worth - cohesion * max(distance(cell, middle) + supports - _SPREAD, 0)) > best
            ):
                best, chosen = worth, cell
        return chosen

    def _choose(self, division: Division) -> list[int]:
        task, start = self._outlook.task(division), division.cell
        marches = self._outlook.marches(task.goal).data
        for route in (one for one in self._war.crossings if one.start == start):
            shorter = marches[route.end] + route.least <= marches[start] < FAR
            if shorter and not travel.refusal(self._war, division, route.entry):
                return [route.entry]
        if division.supplied and self._skill.push and (path := self._approach(division, task)):
            return path
        reach = self._planner.reach(start, division.mps)
        return travel.way(
            reach, min(reach, key=marches.__getitem__) if task.garrison else self._weigh(division, task, reach)
        )

    def _settle(self, division: Division, cell: int, sign: int) -> None:
        self._counts[cell] += sign
        self._planner.occupy(cell, self._counts[cell])
        self._face(division, cell, sign)

    def march(self) -> Directive:
        """The foremost go first, and headquarters and artillery last."""
        outlook, courses = self._outlook, []
        movers = [one for one in outlook.units if one.mps and outlook.is_free(one) and not self._is_content(one)]
        for one in sorted(movers, key=lambda one: (one.kind.supports, outlook.gaps[one])):
            if self._dice.chance(self._skill.lapse):
                continue
            self._settle(one, one.cell, -1)
            path = self._choose(one)
            route = travel.crossing(self._war, one.cell, path[0]) if path else None
            self._places[one] = route.end if route else path[-1] if path else one.cell
            self._settle(one, self._places[one], 1)
            if path:
                self._loot[path] = 0
                courses.append(Course(unit=one.id, path=tuple(map(self._war.grid.hex, path))))
        return Directive(travels=tuple(courses), reason="Each unit is taking its place.")
