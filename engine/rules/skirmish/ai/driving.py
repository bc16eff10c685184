"""Choosing the move that gains most for the moves that it spends."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.play.dice import Dice
from engine.rules.skirmish.ai.appraisal import Appraisal, standing_posts
from engine.rules.skirmish.mechanics import movement
from engine.rules.skirmish.schema.orders import Move
from engine.rules.skirmish.state.game_state import Vehicle

_CAPTURE = 100
_FAR = 1000
_LEAST_GAIN = 0.005
_STATION = 3
"""The moves within which a defender is near enough to its post."""


class _Plan(NamedTuple):
    score: float
    cell: int
    moves: int
    reason: str


class Driver:
    def __init__(self, appraisal: Appraisal, dice: Dice) -> None:
        self._appraisal = appraisal
        self._skill = appraisal.skill
        self._dice = dice
        self._state = state = appraisal.state
        self._pairings = appraisal.pairings(state.acting())
        self._posts = np.zeros(state.grid.size, np.float32)
        """What it is worth just to stand in each cell."""
        for gate, worth in appraisal.gates.items():
            self._posts[gate] = worth
        self._taken = np.zeros(state.grid.size, bool)
        self._taken[[*state.occupants, *state.territories.post_at]] = True
        hostile = {vehicle.cell for vehicle in appraisal.enemies}
        for cell in standing_posts(state, own=False).values():
            if cell not in state.occupants and not hostile.issuperset(state.ground.gates(cell)):
                self._posts[cell] = _CAPTURE
                self._taken[cell] = False

    @cached_property
    def _target_places(self) -> tuple[Ints, Ints]:
        grid = self._state.grid
        return grid.axial(*grid.split(np.array([vehicle.cell for vehicle in self._appraisal.targets], np.int64)))

    def _shots(self, vehicle: Vehicle, cells: Ints, near: list[Vehicle]) -> Floats:
        """What a unit's best duel from each cell would add to those that its comrades already have."""
        state = self._state
        appraisal = self._appraisal
        best = np.zeros(state.grid.size, np.float32)
        rivals = () if state.settings.concentrated_fire else self._pairings
        claims = {target: worth for worth, firer, target in rivals if firer is not vehicle}
        for enemy in near:
            field, ranges = state.ground.fields(enemy.cell, state.longest_range)
            worths = appraisal.duel(vehicle.type, enemy)[ranges]
            if state.settings.fire_from_cover:
                unanswered = appraisal.duel(vehicle.type, enemy, answered=False)[ranges]
                worths = np.where(state.ground.fire_range[field] < ranges, unanswered, worths)
            best[field] = np.maximum(best[field], worths - claims.get(enemy, 0))
        shots: Floats = np.maximum(best[cells] - self._posts[cells] / 2, 0)
        return shots

    def _perils(self, vehicle: Vehicle, cells: Ints, gaps: Ints) -> Floats:
        """The worst duel that the enemy could force on each cell, less as he must drive further for it."""
        state = self._state
        targets = self._appraisal.targets
        rules = self._state.settings.moves
        perils = np.array([self._appraisal.exchange(vehicle.type, one).peril for one in targets])
        strides = np.array([state.types[one.type].spaces for one in targets]) * (rules.base + rules.die)
        drives = gaps - np.minimum(state.ground.fire_range[cells], state.longest_range)[:, None]
        worst: Floats = (np.clip(1 - drives / strides, 0, 1) * perils).max(axis=1)
        return worst

    def _marches(self, vehicle: Vehicle, cells: Ints) -> tuple[Floats, str]:
        """The moves from each cell to where the designer's orders send the unit."""
        state = self._state
        commander, leg = state.standing.of(vehicle.formation)
        going = state.ground.going(state.types[vehicle.type])
        waypoints = commander.orders.waypoints if commander else ()
        defending = commander is not None and commander.orders.stance == "defend"
        if leg < len(waypoints):
            goals = [state.grid.cell(waypoints[leg])]
            reason = "It is following its waypoints."
        elif defending:
            goals = [state.grid.cell(waypoints[-1])] if waypoints else list(standing_posts(state, own=True).values())
            goals = [cell for cell in goals if cell == state.territories.headquarters[vehicle.country].cell] or goals
            reason = "It is keeping to its post."
        else:
            goals = list(standing_posts(state, own=False).values())
            reason = "It is pushing for the enemy's headquarters."
        fields = [field for goal in goals if (field := going.moves_to(goal))[vehicle.cell] < _FAR]
        if not fields and not defending:
            goals = [*standing_posts(state, own=False).values()] if leg < len(waypoints) else []
            goals = goals or [one.cell for one in self._appraisal.targets[:4]]
            fields = [field for goal in goals if (field := going.moves_to(goal))[vehicle.cell] < _FAR]
        marches = np.min([field[cells] for field in fields], axis=0) if fields else np.zeros(len(cells))
        return np.maximum(marches, _STATION * (defending and leg >= len(waypoints))), reason

    def _plan(self, vehicle: Vehicle, cells: Ints, costs: Ints) -> _Plan:
        """The unit's own cell comes first."""
        state = self._state
        skill = self._skill
        kind = self._state.types[vehicle.type]
        q, r = state.grid.axial(*state.grid.split(cells))
        target_q, target_r = self._target_places
        gaps = axial_length(q[:, None] - target_q, r[:, None] - target_r)
        near = [self._appraisal.targets[place] for place in np.flatnonzero(gaps.min(axis=0) <= kind.range)]
        marches, purpose = self._marches(vehicle, cells)
        guarding = self._posts[cells]
        parts = {
            purpose: marches * (-skill.push * (kind.firepower / 4) ** skill.spearhead),
            "It is closing a gate of the headquarters.": guarding,
        }
        if near:
            parts["It has a good duel from there."] = self._shots(vehicle, cells, near)
        if skill.caution and gaps.size:
            parts["It is keeping out of harm's way."] = -skill.caution * self._perils(vehicle, cells, gaps)
        worths = sum(parts.values(), np.zeros(len(cells)))
        scores = np.where(self._taken[cells], 0, (worths - worths[0]) / (costs + skill.stride))
        best = int(scores.argmax())
        score = scores.item(best) * (1 + skill.error * (2 * self._dice.share() - 1))
        reason = max(parts, key=lambda name: parts[name][best] - parts[name][0])
        if guarding[best] == _CAPTURE:
            score = _CAPTURE - kind.firepower
            reason = "The enemy's headquarters lies open."
        return _Plan(score, cells.item(best), costs.item(best), reason)

    def _is_free(self, vehicle: Vehicle) -> bool:
        """One that has no orders, or is held, or stands on a headquarters, stays where it is."""
        state = self._state
        commander = self._state.standing.commanders[vehicle.formation]
        held = commander is None or commander.orders.hold_until > state.turn
        return (
            not held and vehicle.cell not in state.territories.post_at and state.now.moves.get(vehicle.division, 0) > 0
        )

    def best_move(self) -> Move | None:
        """Plans ignore the enemy's units in the way, until the best is found to be blocked by them."""
        state = self._state
        plans = dict[Vehicle, _Plan]()
        checked = set[Vehicle]()
        most = max(*state.now.granted.values(), state.settings.moves.base + state.settings.moves.die + 2)
        for one in filter(self._is_free, state.acting()):
            cells, costs = state.ground.going(state.types[one.type]).reach(one.cell, most)
            count = costs.searchsorted(state.now.moves[one.division], "right")
            plans[one] = self._plan(one, cells[:count], costs[:count])
        while plans:
            vehicle, plan = max(plans.items(), key=lambda item: item[1].score)
            if plan.score < _LEAST_GAIN:
                break
            if vehicle in checked or ((way := movement.way_to(state, vehicle, plan.cell)) and way.moves <= plan.moves):
                return Move(unit=vehicle.id, to=state.grid.hex(plan.cell), reason=plan.reason)
            ways = movement.ways(state, vehicle, state.now.moves[vehicle.division])
            plans[vehicle] = self._plan(vehicle, np.array(list(ways)), np.array([way.moves for way in ways.values()]))
            checked.add(vehicle)
        return None
