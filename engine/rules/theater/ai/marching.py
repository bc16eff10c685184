"""Choosing where each unit travels. They choose one after another, each knowing where the others will be."""

from collections import Counter

import numpy as np

from engine.grid.regions import steps_from
from engine.play.dice import Dice
from engine.rules.theater.ai.assessment import Assessment, Task
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics import travel
from engine.rules.theater.schema.orders import Course, Directive
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division

_FACING = np.array([1.2, 0.8, 0.3], np.float32)
"""By distance, the share of a friend's strength that answers a threat."""
_POST = 6
"""The MPs within which a defender is at its post."""
_SPREAD = 2
"""The hexes from the middle of its corps within which a unit is with it."""
_ALARM = 4


class MovePlanner:
    def __init__(self, outlook: Assessment, skill: Skill, dice: Dice) -> None:
        self._outlook = outlook
        self._skill = skill
        self._dice = dice
        self._state = outlook.state
        state = outlook.state
        self._planner = travel.Planner(state, outlook.side, outlook.enemies)
        self._counts = Counter(division.cell for division in outlook.forces)
        self._faced = np.zeros(state.grid.size, np.float32)
        self._corps: dict[str, list[Division]] = {}
        for division in outlook.forces:
            self._face(division, division.cell, 1)
            self._corps.setdefault(division.corps, []).extend([division] * (not division.kind.supports))
        self._places = {division: division.cell for division in outlook.forces}
        self._loot = outlook.prizes * (state.owners != outlook.side) * np.float32(skill.greed)
        self._homeland = state.ownership.initial != 1 - outlook.side
        self._shelter = state.terrain.column("survivability") / 100
        self._middles: dict[tuple[str, bool], int] = {}
        self._targets: dict[str, int] = {}
        secure = state.nets[outlook.side].copy()
        secure[[cell for cell in self._planner.engaged if cell not in self._counts]] = False
        self._astray = np.maximum(steps_from(state.grid, secure, _ALARM) - 1, 0)
        """How far each cell is from those that supply can be sure to reach."""

    def _face(self, division: Division, cell: int, sign: int) -> None:
        if not division.kind.supports:
            cells, gaps = self._state.terrain.within(cell, len(_FACING) - 1)
            self._faced[cells] += _FACING[gaps] * (sign * self._outlook.strengths[division].lethality)

    def _middle(self, division: Division) -> int:
        """Where the unit of its corps stands that is nearest to all the others. Supports go by where they move to."""
        if (key := (division.corps, division.kind.supports)) not in self._middles:
            cells = np.array([self._places[one] for one in self._corps[division.corps] or [division]])
            self._middles[key] = int(cells[self._state.terrain.gaps(cells, cells).sum(axis=1).argmin()])
        return self._middles[key]

    def _target(self, division: Division, task: Task) -> int:
        """The enemy hex on which its corps masses: weak, on the way to its goal, and near several of its units."""
        outlook = self._outlook
        if division.corps not in self._targets:
            near = [one for one in self._corps[division.corps] if outlook.gaps.get(one, 99) <= 3]
            self._targets[division.corps] = -1
            if near:
                cells = np.array(list(outlook.enemies))
                close = self._state.terrain.gaps(cells, np.array([one.cell for one in near])) <= 3
                force = (close * np.array([round(outlook.strengths[one].lethality) for one in near])).sum(axis=1)
                odds = np.minimum(force / [max(enemy.survivability, 1) for enemy in outlook.enemies.values()], 4)
                worth = odds - outlook.marches(task.goal)[cells] / 8 + np.minimum(outlook.prizes[cells], 15) / 10
                if (enough := odds >= self._skill.mass_odds * (1 if task.attacking else self._skill.reserve)).any():
                    self._targets[division.corps] = int(cells[enough][worth[enough].argmax()])
        return self._targets[division.corps]

    def _is_content(self, division: Division) -> bool:
        outlook = self._outlook
        gap = self._outlook.gaps[division]
        if (task := outlook.task(division)).garrison:
            return division.cell == task.goal
        if gap > 1 and division.supplied and division.readiness < self._skill.weary:
            return True
        quiet = gap > _ALARM and not (task.attacking or outlook.threat[division.cell])
        return quiet and outlook.marches(task.goal).item(division.cell) <= _POST

    def _approach(self, division: Division, task: Task) -> list[int] | None:
        """Straight for its goal, if nothing threatens the way. It does not march itself weary."""
        outlook = self._outlook
        entering = self._planner.entering.data
        path = list[int]()
        cell = division.cell
        marches = outlook.marches(task.goal).data
        left = min(division.mps, int(division.readiness) - self._skill.weary)
        while not outlook.threat[cell] and marches[cell] > _POST:
            nearer = [one for one in self._state.terrain.beside(cell) if marches[one] < marches[cell]]
            cell = min(nearer, key=lambda one: marches[one] + entering[one], default=cell)
            if not nearer or (left := left - entering[cell]) < 0:
                return path or None
            path.append(cell)
        return None if outlook.threat[cell] else path or None

    def _weigh(self, division: Division, task: Task, reach: dict[int, tuple[int, int]]) -> int:
        """The best cell within reach."""
        state = self._state
        outlook = self._outlook
        skill = self._skill
        start = division.cell
        own = outlook.strengths[division]
        supports = division.kind.supports
        marches = outlook.marches(task.goal).data
        vigour = min(max((division.readiness - skill.weary) / 25, 0.15), 1)
        threats = outlook.threat.data
        faced = self._faced.data
        loot = self._loot.data
        shelter = self._shelter.data
        distance = state.terrain.distance
        counts = self._counts
        astray = self._astray.data
        engaged = self._planner.engaged
        middle = self._middle(division)
        target = -1 if supports or vigour < 0.5 else self._target(division, task)
        flanks = state.terrain.beside(target) if target >= 0 else ()
        spare = division.mps - state.settings.movement.maneuver
        push = skill.push * vigour * (0.3 if supports else 1)
        post = 0 if task.attacking else _POST
        greed = 0.2 if supports else vigour
        fatigue = skill.fatigue / vigour
        hunger = skill.hunger * (1 if task.attacking else skill.reserve)
        body = max(own.survivability / shelter[start], 1)
        weight = max(own.lethality, 1)
        dug_in = 1 + division.static / 2
        line, cohesion, caution = (
            (0, 1.5, 3 * skill.caution) if supports else (skill.line, skill.cohesion, skill.caution)
        )
        phase = self._dice.share()
        step = 0.618 + self._dice.share()
        blur = skill.blur
        attacking = task.attacking
        homeland = self._homeland.data
        taken = {start: 0.0}
        linked = set[int]()
        best = -1e9
        chosen = start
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
                best = worth
                chosen = cell
        return chosen

    def _choose(self, division: Division) -> list[int]:
        task = self._outlook.task(division)
        start = division.cell
        marches = self._outlook.marches(task.goal).data
        for route in (crossing for crossing in self._state.crossings if crossing.start == start):
            shorter = marches[route.end] + route.least <= marches[start] < FAR
            if shorter and not travel.refusal(self._state, division, route.entry):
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
        outlook = self._outlook
        courses = []
        movers = [
            division
            for division in outlook.units
            if division.mps and outlook.is_free(division) and not self._is_content(division)
        ]
        for division in sorted(movers, key=lambda division: (division.kind.supports, outlook.gaps[division])):
            if self._dice.chance(self._skill.lapse):
                continue
            self._settle(division, division.cell, -1)
            path = self._choose(division)
            route = travel.crossing(self._state, division.cell, path[0]) if path else None
            self._places[division] = route.end if route else path[-1] if path else division.cell
            self._settle(division, self._places[division], 1)
            if path:
                self._loot[path] = 0
                courses.append(Course(unit=division.id, path=tuple(map(self._state.grid.hex, path))))
        return Directive(travels=tuple(courses), reason="Each unit is taking its place.")
