"""Choosing the move that gains most for the moves that it spends."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.model.records import Orders
from engine.play.dice import Dice
from engine.rules.skirmish.ai.appraisal import Appraisal
from engine.rules.skirmish.ai.goals import contested_objectives, leavers
from engine.rules.skirmish.schema.orders import Move
from engine.rules.skirmish.state.routes import Mobility, MovesToGoal, Reach
from engine.rules.skirmish.state.vehicles import Vehicle

_CAPTURE = 100
"""What it is worth to enter an enemy's headquarters, which is more than anything else."""
_UNREACHABLE = 1000
"""The moves beyond which there is taken to be no way to a goal."""
_LEAST_GAIN = 0.005
_NEAR_ENOUGH = 3
"""The moves from its goal within which a defender is in place."""
_USUAL_FIREPOWER = 4
_ENEMIES_HUNTED = 4
"""How many enemies a unit looks for a way to, if it has none to its goal."""
_BONUS_MOVES = 2
"""The most that weather and morale usually add to a division's moves."""
_TAKE_OBJECTIVE = 3
_KEEP_OBJECTIVE = 2
"""What it is worth to stand on an objective that the goals name, if its side lacks it and if its side holds it."""
_EXIT_PUSH = 2
"""What a move towards an exit is worth to a unit that must leave."""
_AMBUSH = 0.5
"""What it is worth to a defender to stay hidden."""
_THROUGH_MINES = 0.2
"""The share of its score that is left to a move into known mines. It is then made only for want of another."""


class _Plan(NamedTuple):
    """The best move that a unit has."""

    score: float
    cell: int
    moves: int
    reason: str


class _Goals(NamedTuple):
    """Where the designer's orders, or the scenario's goals, send a unit. The nearest of the cells will do."""

    cells: list[int]
    reason: str
    near_enough: int = 0


class _DuelMaps:
    """What a duel from each cell would add to those that the country's units have where they stand."""

    def __init__(self, appraisal: Appraisal) -> None:
        knowledge = appraisal.knowledge
        self._appraisal = appraisal
        self._size = knowledge.grid.size
        self._lines = appraisal.opposition.firing_lines
        self._claimed = np.zeros(len(appraisal.opposition.targets))
        """For each enemy, the worth of the duel that some unit has with him already."""
        self._own_targets: dict[Vehicle, int] = {}
        if not knowledge.settings.concentrated_fire:
            for worth, firer, target in appraisal.pairings(knowledge.commanded_units):
                place = appraisal.opposition.places[target.id]
                self._claimed[place] = worth
                self._own_targets[firer] = place
        self._line_worths: dict[str, Floats] = {}
        self._best_gains: dict[str, Floats] = {}

    def _best_by_cell(self, cells: Ints, worths: Floats) -> Floats:
        """A map with the greatest of the worths that each cell is given, or else 0."""
        best = np.zeros(self._size, np.float32)
        np.maximum.at(best, cells, worths.astype(np.float32))
        return best

    def gains(self, vehicle: Vehicle, cells: Ints) -> Floats:
        """What a unit's best duel from each of some cells would add."""
        lines = self._lines
        if vehicle.type not in self._line_worths:
            worths = self._appraisal.line_worths(vehicle.type)
            self._line_worths[vehicle.type] = worths
            self._best_gains[vehicle.type] = self._best_by_cell(lines.cells, worths - self._claimed[lines.targets])
        gains = self._best_gains[vehicle.type][cells]
        if vehicle not in self._own_targets:
            return gains
        # It gives up its own duel by moving, so any duel with that enemy counts in full.
        at_own_target = lines.targets == self._own_targets[vehicle]
        in_full = self._best_by_cell(lines.cells[at_own_target], self._line_worths[vehicle.type][at_own_target])
        return np.maximum(gains, in_full[cells])


class Driver:
    """Finds a country's best move, by planning the best of each unit."""

    def __init__(self, appraisal: Appraisal, dice: Dice) -> None:
        knowledge = appraisal.knowledge
        self._knowledge = knowledge
        self._opposition = appraisal.opposition
        self._skill = appraisal.skill
        self._dice = dice
        self._duel_maps = _DuelMaps(appraisal)
        self._standing_worths = np.zeros(knowledge.grid.size, np.float32)
        """What it is worth just to stand in each cell."""
        for gate, worth in appraisal.gate_worths.items():
            self._standing_worths[gate] = worth
        self._leavers = leavers(knowledge)
        self._objectives = contested_objectives(knowledge)
        self._objective_worths = np.zeros(knowledge.grid.size, np.float32)
        for cell, holder in self._objectives.items():
            self._objective_worths[cell] = _KEEP_OBJECTIVE if holder == knowledge.side else _TAKE_OBJECTIVE
        self._mines = list(knowledge.enemy_mines)
        self._taken = np.zeros(knowledge.grid.size, bool)
        self._taken[[*knowledge.occupied_cells, *knowledge.installation_at]] = True
        for cell in knowledge.enemy_headquarters.values():
            has_open_gate = any(gate not in knowledge.enemies for gate in knowledge.ground.gates(cell))
            if has_open_gate and cell not in knowledge.occupied_cells:
                self._standing_worths[cell] = _CAPTURE
                self._taken[cell] = False

    def _mobility(self, vehicle: Vehicle) -> Mobility:
        unit_type = self._knowledge.types[vehicle.type]
        return self._knowledge.ground.mobility(unit_type.car, unit_type.spaces)

    def _objective_goals(self, orders: Orders) -> _Goals:
        """An attacker makes for the objectives that its side lacks, and a defender keeps near those that it holds."""
        held = [cell for cell, holder in self._objectives.items() if holder == self._knowledge.side]
        lacked = [cell for cell in self._objectives if cell not in held]
        if held and (orders.stance == "defend" or not lacked):
            return _Goals(held, "It is guarding an objective.", near_enough=1)
        return _Goals(lacked, "It is making for an objective.")

    def _ordered_goals(self, vehicle: Vehicle, orders: Orders) -> _Goals:
        knowledge = self._knowledge
        reached = knowledge.waypoints_reached(vehicle)
        if reached < len(orders.waypoints):
            return _Goals([knowledge.grid.cell(orders.waypoints[reached])], "It is following its waypoints.")
        if self._objectives and not orders.waypoints:
            return self._objective_goals(orders)
        if orders.stance != "defend":
            return _Goals(list(knowledge.enemy_headquarters.values()), "It is pushing for the enemy's headquarters.")
        if orders.waypoints:
            cells = [knowledge.grid.cell(orders.waypoints[-1])]
        elif vehicle.country in knowledge.own_headquarters:
            cells = [knowledge.own_headquarters[vehicle.country]]
        else:
            cells = list(knowledge.own_headquarters.values())
        return _Goals(cells, "It is keeping to its post.", _NEAR_ENOUGH)

    def _reachable(self, vehicle: Vehicle, goals: Iterable[int]) -> list[MovesToGoal]:
        """The moves to those of some goals that a unit has any way to."""
        mobility = self._mobility(vehicle)
        routes = [mobility.moves_to(goal) for goal in goals]
        return [route for route in routes if route.from_cell(vehicle.cell) < _UNREACHABLE]

    def _moves_to_go(self, vehicle: Vehicle, cells: Ints) -> tuple[Floats, str]:
        """The moves from each of some cells to where a unit should be, and why it should be there."""
        knowledge = self._knowledge
        orders = knowledge.standing_orders(vehicle) or Orders()
        goals = self._ordered_goals(vehicle, orders)
        routes = self._reachable(vehicle, goals.cells)
        if not routes and orders.stance != "defend":
            # Cut off from a waypoint, it makes for the enemy's headquarters. Cut off from those, for his units.
            if knowledge.waypoints_reached(vehicle) < len(orders.waypoints):
                instead = list(knowledge.enemy_headquarters.values())
            else:
                instead = [target.cell for target in self._opposition.targets[:_ENEMIES_HUNTED]]
            routes = self._reachable(vehicle, instead)
        moves = np.min([route.from_cells(cells) for route in routes], axis=0) if routes else np.zeros(len(cells))
        return np.maximum(moves, goals.near_enough), goals.reason

    def _worths(self, vehicle: Vehicle, cells: Ints) -> dict[str, Floats]:
        """What each of some cells is worth to a unit, by the reason that a move there would be given."""
        if vehicle in self._leavers:
            routes = [self._mobility(vehicle).moves_to(cell) for cell in self._leavers[vehicle]]
            to_exit = np.min([route.from_cells(cells) for route in routes], axis=0)
            return {"It is making for its exit.": to_exit * -_EXIT_PUSH}
        skill = self._skill
        firepower = self._knowledge.types[vehicle.type].firepower
        moves_to_go, purpose = self._moves_to_go(vehicle, cells)
        push = skill.push * (firepower / _USUAL_FIREPOWER) ** skill.spearhead
        standing = self._standing_worths[cells]
        worths = {purpose: moves_to_go * -push, "It is closing a gate of the headquarters.": standing}
        if self._objectives:
            worths["It is occupying an objective."] = self._objective_worths[cells]
        if self._opposition.targets:
            # A guard that fights a duel may leave its gate open.
            duels = self._duel_maps.gains(vehicle, cells) - standing / 2
            worths["It has a good duel from there."] = np.maximum(duels, 0)
            if skill.caution:
                dangers = self._opposition.dangers(vehicle.type, cells)
                worths["It is keeping out of harm's way."] = -skill.caution * dangers
        return worths

    def _is_in_ambush(self, vehicle: Vehicle) -> bool:
        if not self._knowledge.is_hidden(vehicle):
            return False
        orders = self._knowledge.standing_orders(vehicle)
        return orders is not None and orders.stance == "defend"

    def _plan(self, vehicle: Vehicle, reach: Reach) -> _Plan:
        """A unit's best move within a reach, scored by what it gains over staying for each move that it takes."""
        skill = self._skill
        worths = self._worths(vehicle, reach.cells)
        totals = sum(worths.values(), np.zeros(len(reach.cells)))
        staying = totals[0]
        if self._is_in_ambush(vehicle):
            staying += _AMBUSH
        scores = (totals - staying) / (reach.moves + skill.stride)
        if self._mines:
            scores[np.isin(reach.cells, self._mines)] *= _THROUGH_MINES
        scores[self._taken[reach.cells]] = 0
        best = int(scores.argmax())
        cell = reach.cells.item(best)
        misjudgement = 1 + skill.error * (2 * self._dice.share() - 1)
        if self._standing_worths[cell] == _CAPTURE:
            # The weakest unit that can get there is the one to spare.
            score = _CAPTURE - self._knowledge.types[vehicle.type].firepower
            return _Plan(score, cell, reach.moves.item(best), "The enemy's headquarters lies open.")
        reason = max(worths, key=lambda reason: worths[reason][best] - worths[reason][0])
        return _Plan(scores.item(best) * misjudgement, cell, reach.moves.item(best), reason)

    def _is_free(self, vehicle: Vehicle) -> bool:
        """Whether a unit may move. One that is fixed, has no orders, is held, or stands on a headquarters, stays.

        One that must leave the map needs no orders.
        """
        knowledge = self._knowledge
        orders = knowledge.standing_orders(vehicle)
        if orders is None and vehicle not in self._leavers:
            return False
        if orders and orders.hold_until > knowledge.turn:
            return False
        return vehicle.cell not in knowledge.installation_at and knowledge.moves_left(vehicle) > 0

    def _first_plans(self) -> dict[Vehicle, _Plan]:
        """Each free unit's best move, as if no enemy stood in its way."""
        knowledge = self._knowledge
        rules = knowledge.settings.moves
        # Always asking for the same number of moves lets one search from a cell serve every turn.
        most_moves = max(*knowledge.moves_granted, rules.base + rules.die + _BONUS_MOVES)
        plans = {}
        for vehicle in knowledge.commanded_units:
            if self._is_free(vehicle):
                reach = self._mobility(vehicle).reach(vehicle.cell, most_moves)
                plans[vehicle] = self._plan(vehicle, reach.within(knowledge.moves_left(vehicle)))
        return plans

    def _is_unblocked(self, vehicle: Vehicle, plan: _Plan) -> bool:
        way = self._knowledge.way_to(vehicle, plan.cell)
        return way is not None and way.moves <= plan.moves

    def best_move(self) -> Move | None:
        """The best move, or None if none gains anything. A plan that the enemy blocks is made again, around him."""
        knowledge = self._knowledge
        plans = self._first_plans()
        replanned: set[Vehicle] = set()
        while plans:
            vehicle = max(plans, key=lambda vehicle: plans[vehicle].score)
            plan = plans[vehicle]
            if plan.score < _LEAST_GAIN:
                break
            if vehicle in replanned or self._is_unblocked(vehicle, plan):
                return Move(unit=vehicle.id, to=knowledge.grid.hex(plan.cell), reason=plan.reason)
            ways = knowledge.ways(vehicle, knowledge.moves_left(vehicle))
            plans[vehicle] = self._plan(vehicle, Reach.of(ways))
            replanned.add(vehicle)
        return None
