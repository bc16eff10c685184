"""The ways into headquarters: the danger to its own side's, and the chances at the enemy's."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.rules.skirmish.ai.opposition import HORIZON, Opposition, distances, usual_moves
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.settings import MovementOrders

_FORESIGHT_TURNS = 2.5
"""The turns of driving beyond which an enemy is no threat to a gate."""
_ALARM_TURNS = 1.4
"""The turns of driving over which the alarm rises from nothing to its full."""


class Peril(NamedTuple):
    """The danger to one headquarters."""

    cell: int
    stake: float
    gates: Ints
    arrivals: Floats
    """For each gate, the chance that each enemy could drive through it."""
    alarm: float
    """How near the enemy's tanks are, from 0 to 1."""


def chances_to_arrive(rules: MovementOrders, skill: Skill, moves: Floats) -> Floats:
    """Roughly the chance that a division has so many moves next turn, and a little if it would need two turns."""
    usual = usual_moves(rules)
    next_turn = np.clip(0.5 + (usual + 1 - moves) / (rules.die + 1), 0, 1)
    later = skill.foresight * np.minimum(_FORESIGHT_TURNS - moves / usual, 1)
    chances: Floats = np.maximum(next_turn, later)
    return chances


def _peril(knowledge: SkirmishKnowledge, skill: Skill, opposition: Opposition, cell: int) -> Peril | None:
    gates = knowledge.ground.gates(cell)
    # This spares a search across the whole map for enemies who are too far even in a straight line.
    if not gates or not (distances(knowledge.grid, np.array([cell]), opposition.cells) <= HORIZON).any():
        return None
    rules = knowledge.settings.moves
    moves = np.array([opposition.moves_through(gate) for gate in gates])
    nearest_tank = moves[:, opposition.are_tanks].min(initial=np.inf)
    alarm = min(max((_FORESIGHT_TURNS - nearest_tank / usual_moves(rules)) / _ALARM_TURNS, 0), 1)
    stake = skill.last_stand if len(knowledge.own_headquarters) == 1 else skill.vigilance
    return Peril(cell, stake, np.array(gates), chances_to_arrive(rules, skill, moves), alarm)


def perils(knowledge: SkirmishKnowledge, skill: Skill, opposition: Opposition) -> list[Peril]:
    """The danger from an opposition to each of its side's headquarters that is in any."""
    found = [_peril(knowledge, skill, opposition, cell) for cell in knowledge.own_headquarters.values()]
    return [peril for peril in found if peril]


def gate_stakes(perils: list[Peril]) -> Mapping[int, float]:
    """What hangs on each gate: its headquarters, by the chance that the nearest enemy could get through."""
    return {
        gate: peril.stake * chance
        for peril in perils
        for gate, chance in zip(peril.gates.tolist(), peril.arrivals.max(axis=1).tolist(), strict=True)
    }


def raider_bounties(knowledge: SkirmishKnowledge, skill: Skill, opposition: Opposition, perils: list[Peril]) -> Floats:
    """What more it is worth to hit each enemy, if he is the nearest to an open gate."""
    bounties = np.zeros(len(opposition.enemies))
    for peril in perils:
        for gate, arrivals in zip(peril.gates.tolist(), peril.arrivals, strict=True):
            if not knowledge.has_friend_at(gate):
                raider = arrivals.argmax()
                bounties[raider] = max(bounties[raider], skill.vigilance * arrivals[raider])
    return bounties


def intruder_bounties(opposition: Opposition, perils: list[Peril]) -> Floats:
    """What more it is worth to hit each enemy, if he is waiting on a headquarters to capture it."""
    bounties = np.zeros(len(opposition.enemies))
    for peril in perils:
        bounties[opposition.cells == peril.cell] = 2 * peril.stake
    return bounties


def guard_bounties(knowledge: SkirmishKnowledge, skill: Skill, opposition: Opposition) -> Floats:
    """What more it is worth to hit each enemy, if he stands in a gate of his side's headquarters."""
    gates = {gate for cell in knowledge.enemy_headquarters.values() for gate in knowledge.ground.gates(cell)}
    return np.array([skill.siege if enemy.cell in gates else 0 for enemy in opposition.enemies], float)
