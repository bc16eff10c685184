"""A seat's moves and attacks. Its units choose one after another, each knowing where the others will be."""

from collections.abc import Mapping, Sequence

from engine.rules.theater.ai import deploying
from engine.rules.theater.ai.assessment import ALARM, Assessment
from engine.rules.theater.ai.attacking import Attacks
from engine.rules.theater.ai.moves import Move, maneuvers, travels
from engine.rules.theater.ai.positions import Positions
from engine.rules.theater.ai.prospects import Prospects
from engine.rules.theater.ai.tasks import Task
from engine.rules.theater.mechanics import postures
from engine.rules.theater.schema.orders import Course, Stance
from engine.rules.theater.schema.settings import Deployment
from engine.rules.theater.state.terrain import FAR
from engine.rules.theater.state.units import Division

_DETOUR = 2
"""The MPs that it is worth going out of one's way to take a hex."""
_BEHIND_THE_LINE = 6
"""The MPs from its corps within which a headquarters or artillery unit is in place."""


class MovePlanner:
    """Plans the turn of some units: all of it if they `may_travel`, or else what is left once they have."""

    def __init__(self, assessment: Assessment, tasks: Mapping[Division, Task], may_travel: bool) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._tasks = tasks
        self._may_travel = may_travel
        self._positions = Positions(assessment)
        self._prospects = Prospects(assessment, self._positions)
        self._attacks = Attacks(assessment, self._prospects, tasks)
        self._moves: dict[Division, Move] = {}
        self.targets: dict[Division, int] = {}
        """The cell that each attacker is to attack."""
        self._plan()

    def _plan(self) -> None:
        """The attackers choose first, then the foremost of the rest, and headquarters and artillery last."""
        assessment = self._assessment
        least = 1 if self._may_travel else self._knowledge.settings.movement.maneuver
        units = [division for division in self._tasks if division.mps >= least and not self._is_in_place(division)]
        units.sort(key=lambda division: (division.kind.supports, assessment.enemy_distance(division.cell)))
        if assessment.skill.masses or not self._may_travel:
            self._plan_attacks(units)
        for division in units:
            if division not in self._moves:
                self._positions.lift(division)
                self._place(division, self._crossing(division) or self._best_move(division))

    def _is_in_place(self, division: Division) -> bool:
        """Whether a unit is in the point that it garrisons, or has nothing to do on a quiet front."""
        task = self._tasks[division]
        if not task.may_move:
            return self._may_travel
        if task.is_urgent:
            return division.cell == task.place
        if self._assessment.steps_from_enemy_ground.item(division.cell) <= (ALARM if self._may_travel else 2):
            return False
        if not self._may_travel:
            return self._knowledge.has_moved(division)
        (mps,) = self._prospects.ways.mps_to(task.place, [division.cell])
        return mps <= task.slack and not division.kind.supports

    def _task(self, division: Division) -> Task:
        """A lifted unit's task. Headquarters and artillery follow the nearest line unit of their corps."""
        task = self._tasks[division]
        if division.kind.supports and not task.is_urgent and (corps := self._positions.corps_cells(division)):
            nearest = min(corps, key=lambda cell: self._knowledge.terrain.distance(cell, task.place))
            return task._replace(place=nearest, slack=_BEHIND_THE_LINE)
        return task

    def _possible_moves(self, division: Division) -> list[Move]:
        """Travel, and any maneuver that is cheaper or that hides an attack from an enemy who has yet to deploy."""
        knowledge = self._knowledge
        pathfinder = self._positions.pathfinder
        if not self._tasks[division].may_move:
            return [Move(division.cell)]
        plotted = maneuvers(knowledge, pathfinder, division)
        if not self._may_travel:
            return list(plotted.values())
        travelled = travels(pathfinder, division, _DETOUR)
        moves = list(travelled.values())
        for cell, move in plotted.items():
            is_cheaper = cell not in travelled or travelled[cell].mps > move.mps
            if is_cheaper or (move.path and not knowledge.moves_last and self._attacks.can_follow(division, move)):
                moves.append(move)
        return moves

    def _best_move(self, division: Division) -> Move:
        prospects = self._prospects.of(division, self._task(division), self._possible_moves(division))
        move, _ = self._prospects.best(division, prospects)
        return move

    def _crossing(self, division: Division) -> Move | None:
        """The route that a unit should take from where it stands, if any lies on its way."""
        if not self._may_travel:
            return None
        for route in self._knowledge.usable_crossings(division):
            mps = self._knowledge.mps_to(self._tasks[division].place)
            if mps[route.end] + route.mps_needed <= mps[division.cell] < FAR:
                return Move(route.end, division.mps, (route.entry,))
        return None

    def _place(self, division: Division, move: Move) -> None:
        self._positions.place(division, move)
        self._moves[division] = move

    def _could_attack(self, division: Division) -> bool:
        if division.kind.supports or not self._tasks[division].may_attack:
            return False
        return self._assessment.enemy_distance(division.cell) <= (ALARM if self._may_travel else 2)

    def _plan_attacks(self, units: Sequence[Division]) -> None:
        approaches = {}
        for division in filter(self._could_attack, units):
            self._positions.lift(division)
            moves = self._possible_moves(division)
            if any(self._attacks.can_follow(division, move) for move in moves):
                prospects = self._prospects.of(division, self._task(division), moves)
                _, otherwise = self._prospects.best(division, prospects)
                approaches[division] = self._attacks.approaches(division, self._task(division), prospects, otherwise)
            self._positions.place(division, Move(division.cell))
        for attack in self._attacks.choose(approaches):
            for approach in attack.approaches:
                self._join(approach.division, attack.target)

    def _join(self, division: Division, target: int) -> None:
        """Bring a unit into an attack by the best way that those before it have left open, if there is one."""
        self._positions.lift(division)
        beside = self._knowledge.terrain.beside(target)
        moves = [move for move in self._possible_moves(division) if move.end in beside]
        moves = [move for move in moves if self._attacks.can_follow(division, move)]
        if not moves:
            self._positions.place(division, Move(division.cell))
            return
        task = self._task(division)
        approaches = self._attacks.approaches(division, task, self._prospects.of(division, task, moves), otherwise=0)
        self._place(division, approaches[target].move)
        self.targets[division] = target

    def _course(self, division: Division, cells: Sequence[int]) -> Course:
        return Course(unit=division.id, path=tuple(map(self._knowledge.grid.hex, cells)))

    def travels(self) -> tuple[Course, ...]:
        """The travel, in the order in which it was planned."""
        return tuple(
            self._course(division, move.path)
            for division, move in self._moves.items()
            if move.path and not move.is_plotted
        )

    def plots(self) -> tuple[Course, ...]:
        """The maneuvers and attacks of units that have done their travel."""
        courses = []
        for division, move in self._moves.items():
            cells = (*move.path, self.targets[division]) if division in self.targets else move.path
            if cells:
                courses.append(self._course(division, cells))
        return tuple(courses)

    def _deployments(self, division: Division) -> tuple[Deployment, ...]:
        assessment = self._assessment
        is_attacking = division in self.targets
        if is_attacking and not self._tasks[division].may_move:
            # With no sub-unit in reserve, it does not advance.
            return postures.for_all(division, "forward")
        if is_attacking or not assessment.skill.deploys:
            return deploying.by_the_book(assessment, division, is_attacking)
        move = self._moves.get(division) or Move(division.cell)
        if not deploying.is_exposed(assessment, self._prospects, division, move):
            return deploying.at_ease(assessment, division)
        self._positions.lift(division)
        deployments = deploying.when_exposed(assessment, self._prospects, division, move)
        self._positions.place(division, move)
        return deployments

    def stances(self) -> tuple[Stance, ...]:
        """The deployments that should change to suit those."""
        stances = []
        for division in self._knowledge.commanded_units:
            wanted = self._deployments(division)
            if wanted != division.deployments:
                stances.append(Stance(unit=division.id, deployments=wanted))
        return tuple(stances)
