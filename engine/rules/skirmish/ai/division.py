"""The next move, or the next shot, of one division."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from engine.grid.hexes import Floats
from engine.play.commander.plan import Plan
from engine.rules.skirmish.ai.appraisal import Appraisal
from engine.rules.skirmish.ai.evaluation import evaluate
from engine.rules.skirmish.ai.features import SideFeatures, features
from engine.rules.skirmish.ai.forces import Forces
from engine.rules.skirmish.ai.opposition import MOST_UNITS, Opposition, as_array, most_moves, nearest_cells
from engine.rules.skirmish.ai.options import NO_TARGET, Actor, Options, Positions
from engine.rules.skirmish.ai.search import best_turn
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.ai.tasks import assignment_of
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.orders import Fire, Move
from engine.rules.skirmish.state.routes import Reach
from engine.rules.skirmish.state.vehicles import Vehicle

_MOST_NEIGHBOURS = 8
"""How many units of other divisions it allows for, since they may want the same targets."""


def _standing(vehicle: Vehicle) -> Reach:
    return Reach(np.array([vehicle.cell]), np.array([0]))


class Division:
    """Some units that share their moves. Each order is the first step of the best turn that they have left."""

    def __init__(self, knowledge: SkirmishKnowledge, skill: Skill, plan: Plan | None, units: Sequence[Vehicle]) -> None:
        """None of the `units` may stand on a headquarters."""
        self._knowledge = knowledge
        self._skill = skill
        self._plan = plan
        self._division = units[0].division
        self.opposition = Opposition(knowledge, [vehicle.cell for vehicle in units])
        strongest_first = sorted(units, key=lambda vehicle: -knowledge.types[vehicle.type].firepower)
        self._units = strongest_first + self._neighbours()
        self._appraisal = Appraisal(knowledge, skill, self._units, self.opposition, plan.caution if plan else 1)

    def _neighbours(self) -> list[Vehicle]:
        """The units of the turn's other divisions that could fire on the same enemies from where they stand."""
        knowledge = self._knowledge
        if len(knowledge.divisions_in_turn) == 1:
            return []
        cells = [cell for zone in self.opposition.firing_positions for cell in zone.cells.tolist()]
        taken = knowledge.taken_among(cells).difference(knowledge.installation_at)
        neighbours = []
        for vehicle in map(knowledge.occupant, dict.fromkeys(filter(taken.__contains__, cells))):
            if vehicle and vehicle.division != self._division and knowledge.commanded(vehicle.id):
                neighbours.append(vehicle)
            if len(neighbours) == _MOST_NEIGHBOURS:
                break
        return neighbours

    def _friends(self) -> list[Vehicle]:
        """The nearest of its side's other units, which it can count on but gives no orders."""
        knowledge = self._knowledge
        own = [vehicle.cell for vehicle in self._units]
        nearest = nearest_cells(knowledge.grid, as_array(knowledge.friendly_cells), np.array(own), MOST_UNITS)
        cells = [cell for cell in nearest if cell not in own and cell not in knowledge.installation_at]
        return list(filter(None, map(knowledge.occupant, cells)))

    @cached_property
    def _forces(self) -> Forces:
        return Forces(self._knowledge, self._units + self._friends(), self.opposition)

    def features_after(self, turns: Options) -> tuple[SideFeatures, SideFeatures]:
        """What there would be to evaluate after each of some turns. There must be an enemy in the opposition."""
        return features(self._knowledge, self.opposition, *self._forces.after(turns))

    def _worths(self, turns: Options) -> Floats:
        skill = self._skill
        reckoned = (skill.rules_of_thumb * turns.worth + turns.duty).sum(axis=1)
        own, enemy = self.features_after(turns)
        # A fit to the usual run of games makes too little of a defeat that comes at one stroke.
        defeat = skill.defeat * np.sum(own.countries["war lost by a fall"], axis=0)
        worths: Floats = skill.evaluation * evaluate((own, enemy)) + reckoned - defeat
        return worths

    def _best_turn(self, positions: Positions, moves: int) -> Options:
        is_judged = self._skill.evaluation and self.opposition.enemies
        return best_turn(self._appraisal, positions.options(), moves, self._worths if is_judged else None)

    def _actor(self, vehicle: Vehicle) -> Actor:
        """What a unit is free to do during movement, as if no enemy stood in its way."""
        knowledge = self._knowledge
        moves = knowledge.moves_left(vehicle)
        assignment = assignment_of(self._plan, vehicle) if vehicle.division == self._division and moves else None
        if assignment is None or assignment.task == "stay":
            return Actor(_standing(vehicle), may_fire=True)
        unit_type = knowledge.types[vehicle.type]
        mobility = knowledge.ground.mobility(unit_type.car, unit_type.spaces)
        reach = mobility.reach(vehicle.cell, max(moves, most_moves(knowledge.settings.moves)))
        return Actor(reach.within(moves), may_fire=True, assignment=assignment)

    def next_move(self) -> Move | None:
        """The move to make now, if any gains something. If the enemy blocks it, it plans again around him."""
        knowledge = self._knowledge
        actors = [self._actor(vehicle) for vehicle in self._units]
        moves = knowledge.moves_of(self._division).left
        while any(actor.assignment for actor in actors):
            positions = Positions(self._appraisal, actors)
            turn = self._best_turn(positions, moves)
            if not turn.moves.any():
                break
            unit = int(np.where(turn.moves > 0, turn.worth, -np.inf).argmax())
            vehicle = self._units[unit]
            cell = turn.cell.item(unit)
            way = knowledge.way_to(vehicle, cell)
            if way and way.moves <= turn.moves[unit]:
                reason = positions.reason(turn, unit)
                return Move(unit=vehicle.id, to=knowledge.grid.hex(cell), reason=reason)
            actors[unit] = actors[unit]._replace(reach=Reach.of(knowledge.ways(vehicle, moves)))
        return None

    def fire_plan(self, firers: Collection[str]) -> Options:
        """What each unit should do if none moves, and only some `firers` may fire."""
        actors = [Actor(_standing(vehicle), vehicle.id in firers) for vehicle in self._units]
        return self._best_turn(Positions(self._appraisal, actors), moves=0)

    def shots(self, firers: Collection[str]) -> list[Fire]:
        """The duels that those of its units among some `firers` should fight from where they stand, the best first."""
        turn = self.fire_plan(firers)
        enemies = self.opposition.enemies
        shots = []
        for unit in np.argsort(-turn.worth, kind="stable").tolist():
            vehicle = self._units[unit]
            if turn.target[unit] != NO_TARGET and vehicle.division == self._division:
                target = enemies[turn.target[unit]]
                shots.append(Fire(unit=vehicle.id, target=target.id, reason="The duel is worth its risk."))
        return shots
