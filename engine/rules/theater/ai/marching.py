"""Choosing where each unit travels. They choose one after another, each knowing where the others will be."""

from engine.play.dice import Dice
from engine.rules.theater.ai.assessment import Assessment, Task
from engine.rules.theater.ai.positions import ALARM, AT_GOAL, Positions
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics.pathfinding import path_to
from engine.rules.theater.schema.orders import Course, Directive
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division


class MovePlanner:
    """Plans one seat's travel for a turn."""

    def __init__(self, assessment: Assessment, skill: Skill, dice: Dice) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._skill = skill
        self._dice = dice
        self._pathfinder = assessment.knowledge.pathfinder(assessment.enemies)
        self._positions = Positions(assessment, skill, self._pathfinder)
        self._untaken = set(assessment.objectives_to_take)
        """The cells of the objectives that it lacks, and that no unit has yet been sent into."""

    def _should_stay(self, division: Division) -> bool:
        """Whether a unit is in the city that it garrisons, needs a rest, or is in place on a quiet front."""
        assessment = self._assessment
        task = assessment.task(division)
        if task.garrison:
            return division.cell == task.goal
        enemy_distance = assessment.enemy_distances[division]
        if enemy_distance > 1 and division.supplied and division.readiness < self._skill.weary:
            return True
        if task.attacking or enemy_distance <= ALARM or assessment.threat[division.cell]:
            return False
        return bool(self._knowledge.mps_to(task.goal)[division.cell] <= AT_GOAL)

    def _safe_approach(self, division: Division, task: Task) -> list[int]:
        """The way straight towards its goal, short of marching itself weary. It is empty if any threat is met."""
        threat = self._assessment.threat
        entry_costs = self._pathfinder.entry_costs.data
        mps = self._knowledge.mps_to(task.goal).data
        budget = min(division.mps, int(division.readiness) - self._skill.weary)
        path: list[int] = []
        cell = division.cell
        while not threat[cell]:
            nearer = [onward for onward in self._knowledge.terrain.beside(cell) if mps[onward] < mps[cell]]
            if mps[cell] <= AT_GOAL or not nearer:
                return path
            cell = min(nearer, key=lambda onward: mps[onward] + entry_costs[onward])
            budget -= entry_costs[cell]
            if budget < 0:
                return path
            path.append(cell)
        return []

    def _dash(self, division: Division, task: Task) -> list[int]:
        """The way to the unit's exit, or to the objective that it is to take. It is empty unless it can get there."""
        if departure := self._assessment.departures.get(division):
            ends = departure.way.cells
        elif task.goal in self._untaken and not division.kind.supports:
            ends = frozenset([task.goal])
        else:
            return []
        reach = self._pathfinder.reach(division.cell, division.mps)
        for cell in reach:
            if cell in ends:
                self._untaken.discard(cell)
                return path_to(reach, cell)
        return []

    def _choose_path(self, division: Division) -> list[int]:
        """The cells that a unit should enter, which may be none."""
        task = self._assessment.task(division)
        if path := self._dash(division, task):
            return path
        mps = self._knowledge.mps_to(task.goal).data
        for route in self._knowledge.usable_crossings(division):
            if mps[route.end] + route.mps_needed <= mps[division.cell] < FAR:
                return [route.entry]
        if division.supplied and self._skill.push:
            path = self._safe_approach(division, task)
            if path:
                return path
        reach = self._pathfinder.reach(division.cell, division.mps)
        if task.garrison:
            return path_to(reach, min(reach, key=lambda cell: mps[cell]))
        return path_to(reach, self._positions.best_cell(division, task, reach, self._dice))

    def _destination(self, division: Division, path: list[int]) -> int:
        if not path:
            return division.cell
        route = self._knowledge.crossing(division.cell, path[0])
        return route.end if route else path[-1]

    def plan(self) -> Directive:
        """Every unit's travel. The foremost choose first, and headquarters and artillery last."""
        assessment = self._assessment
        movers = [
            division
            for division in self._knowledge.commanded_units
            if division.mps and assessment.is_free(division) and not self._should_stay(division)
        ]
        movers.sort(key=lambda division: (division.kind.supports, assessment.enemy_distances[division]))
        courses = []
        for division in movers:
            if self._dice.chance(self._skill.lapse):
                continue
            self._positions.lift(division)
            path = self._choose_path(division)
            self._positions.place(division, self._destination(division, path), path)
            if path:
                courses.append(Course(unit=division.id, path=tuple(map(self._knowledge.grid.hex, path))))
        return Directive(travels=tuple(courses), reason="Each unit is taking its place.")
