"""Choosing the move that gains most for the moves that it spends."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.play.dice import Dice
from engine.rules.skirmish import movement
from engine.rules.skirmish.computer.appraisal import Appraisal, standing_posts
from engine.rules.skirmish.orders import Move
from engine.rules.skirmish.war import Vehicle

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
        self._appraisal, self._skill, self._dice = appraisal, appraisal.skill, dice
        self._war = war = appraisal.war
        self._pairings = appraisal.pairings(war.acting())
        self._posts = np.zeros(war.grid.size, np.float32)
        """What it is worth just to stand in each cell."""
        for gate, worth in appraisal.gates.items():
            self._posts[gate] = worth
        self._taken = np.zeros(war.grid.size, bool)
        self._taken[[*war.occupants, *war.realm.post_at]] = True
        hostile = {one.cell for one in appraisal.enemies}
        for cell in standing_posts(war, own=False).values():
            if cell not in war.occupants and not hostile.issuperset(war.ground.gates(cell)):
                self._posts[cell], self._taken[cell] = _CAPTURE, False

    @cached_property
    def _target_places(self) -> tuple[Ints, Ints]:
        grid = self._war.grid
        return grid.axial(*grid.split(np.array([one.cell for one in self._appraisal.targets], np.int64)))

    def _shots(self, vehicle: Vehicle, cells: Ints, near: list[Vehicle]) -> Floats:
        """What a unit's best duel from each cell would add to those that its comrades already have."""
        war, appraisal = self._war, self._appraisal
        best = np.zeros(war.grid.size, np.float32)
        rivals = () if war.settings.concentrated_fire else self._pairings
        claims = {target: worth for worth, firer, target in rivals if firer is not vehicle}
        for enemy in near:
            field, ranges = war.ground.fields(enemy.cell, war.longest_range)
            worths = appraisal.duel(vehicle.type, enemy)[ranges]
            if war.settings.fire_from_cover:
                unanswered = appraisal.duel(vehicle.type, enemy, answered=False)[ranges]
                worths = np.where(war.ground.fire_range[field] < ranges, unanswered, worths)
            best[field] = np.maximum(best[field], worths - claims.get(enemy, 0))
        shots: Floats = np.maximum(best[cells] - self._posts[cells] / 2, 0)
        return shots

    def _perils(self, vehicle: Vehicle, cells: Ints, gaps: Ints) -> Floats:
        """The worst duel that the enemy could force on each cell, less as he must drive further for it."""
        war, targets, rules = self._war, self._appraisal.targets, self._war.settings.moves
        perils = np.array([self._appraisal.exchange(vehicle.type, one).peril for one in targets])
        strides = np.array([war.types[one.type].spaces for one in targets]) * (rules.base + rules.die)
        drives = gaps - np.minimum(war.ground.fire_range[cells], war.longest_range)[:, None]
        worst: Floats = (np.clip(1 - drives / strides, 0, 1) * perils).max(axis=1)
        return worst

    def _marches(self, vehicle: Vehicle, cells: Ints) -> tuple[Floats, str]:
        """The moves from each cell to where the designer's orders send the unit."""
        war = self._war
        commander, leg = war.standing.of(vehicle.formation)
        going, waypoints = war.ground.going(war.types[vehicle.type]), commander.orders.waypoints if commander else ()
        defending = commander is not None and commander.orders.stance == "defend"
        if leg < len(waypoints):
            goals, reason = [war.grid.cell(waypoints[leg])], "It is following its waypoints."
        elif defending:
            goals = [war.grid.cell(waypoints[-1])] if waypoints else list(standing_posts(war, own=True).values())
            goals = [cell for cell in goals if cell == war.realm.headquarters[vehicle.country].cell] or goals
            reason = "It is keeping to its post."
        else:
            goals, reason = list(standing_posts(war, own=False).values()), "It is pushing for the enemy's headquarters."
        fields = [field for goal in goals if (field := going.moves_to(goal))[vehicle.cell] < _FAR]
        if not fields and not defending:
            goals = [*standing_posts(war, own=False).values()] if leg < len(waypoints) else []
            goals = goals or [one.cell for one in self._appraisal.targets[:4]]
            fields = [field for goal in goals if (field := going.moves_to(goal))[vehicle.cell] < _FAR]
        marches = np.min([field[cells] for field in fields], axis=0) if fields else np.zeros(len(cells))
        return np.maximum(marches, _STATION * (defending and leg >= len(waypoints))), reason

    def _plan(self, vehicle: Vehicle, cells: Ints, costs: Ints) -> _Plan:
        """The unit's own cell comes first."""
        war, skill, kind = self._war, self._skill, self._war.types[vehicle.type]
        (q, r), (target_q, target_r) = war.grid.axial(*war.grid.split(cells)), self._target_places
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
            score, reason = _CAPTURE - kind.firepower, "The enemy's headquarters lies open."
        return _Plan(score, cells.item(best), costs.item(best), reason)

    def _is_free(self, vehicle: Vehicle) -> bool:
        """One that has no orders, or is held, or stands on a headquarters, stays where it is."""
        war, commander = self._war, self._war.standing.commanders[vehicle.formation]
        held = commander is None or commander.orders.hold_until > war.turn
        return not held and vehicle.cell not in war.realm.post_at and war.now.moves.get(vehicle.division, 0) > 0

    def best_move(self) -> Move | None:
        """Plans ignore the enemy's units in the way, until the best is found to be blocked by them."""
        war, plans, checked = self._war, dict[Vehicle, _Plan](), set[Vehicle]()
        most = max(*war.now.granted.values(), war.settings.moves.base + war.settings.moves.die + 2)
        for one in filter(self._is_free, war.acting()):
            cells, costs = war.ground.going(war.types[one.type]).reach(one.cell, most)
            count = costs.searchsorted(war.now.moves[one.division], "right")
            plans[one] = self._plan(one, cells[:count], costs[:count])
        while plans:
            vehicle, plan = max(plans.items(), key=lambda item: item[1].score)
            if plan.score < _LEAST_GAIN:
                break
            if vehicle in checked or ((way := movement.way_to(war, vehicle, plan.cell)) and way.moves <= plan.moves):
                return Move(unit=vehicle.id, to=war.grid.hex(plan.cell), reason=plan.reason)
            ways = movement.ways(war, vehicle, war.now.moves[vehicle.division])
            plans[vehicle] = self._plan(vehicle, np.array(list(ways)), np.array([way.moves for way in ways.values()]))
            checked.add(vehicle)
        return None
