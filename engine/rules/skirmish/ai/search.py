"""Sharing a division's moves and targets among its units, and judging each way of doing so by the enemy's reply."""

from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.rules.skirmish.ai.appraisal import Appraisal
from engine.rules.skirmish.ai.headquarters import Peril
from engine.rules.skirmish.ai.options import NO_TARGET, Options, Positions


class _Turns(NamedTuple):
    """Some ways of playing the turn, with an entry in each array."""

    choices: Ints
    """A row of the options that the units take."""
    moves: Ints
    targets: Ints
    """A bit for each enemy that is fired on."""
    worth: Floats


def _extended(turns: _Turns, options: Options, own: Ints, target_bits: Ints, most_moves: int, kept: int) -> _Turns:
    """The best few turns for each number of moves, once one more unit has taken one of its `own` options."""
    moves = turns.moves[:, None] + options.moves[own]
    is_cell_taken = (options.cell[turns.choices][:, :, None] == options.cell[own]).any(axis=1)
    is_target_taken = turns.targets[:, None] & target_bits[own] > 0
    earlier, taken = np.nonzero((moves <= most_moves) & ~is_cell_taken & ~is_target_taken)
    moves = moves[earlier, taken]
    worth = turns.worth[earlier] + options.worth[own[taken]]
    order = np.lexsort((-worth, moves))
    ranks = np.arange(len(order)) - moves[order].searchsorted(moves[order])
    best = order[ranks < kept]
    earlier = earlier[best]
    chosen = own[taken[best]]
    choices = np.column_stack((turns.choices[earlier], chosen))
    return _Turns(choices, moves[best], turns.targets[earlier] | target_bits[chosen], worth[best])


def _likely_turns(appraisal: Appraisal, options: Options, most_moves: int) -> _Turns:
    """The turns whose options are worth most by themselves. No two units share a cell or, as a rule, a target."""
    if appraisal.knowledge.settings.concentrated_fire:
        target_bits = np.zeros(len(options.target), np.int64)
    else:
        target_bits = np.where(options.target == NO_TARGET, 0, 1 << np.maximum(options.target, 0))
    nothing = np.zeros(1, np.int64)
    turns = _Turns(np.zeros((1, 0), np.int64), nothing, nothing, np.zeros(1))
    for unit in range(len(appraisal.units)):
        own = np.flatnonzero(options.unit == unit)
        turns = _extended(turns, options, own, target_bits, most_moves, appraisal.skill.plans_kept)
    return turns


def _survivals(appraisal: Appraisal, options: Options, choices: Ints) -> Floats:
    """For each turn, the chance that each enemy is still in the field after it."""
    is_fired_on = options.target[choices][:, :, None] == np.arange(len(appraisal.opposition.enemies))
    survivals: Floats = (1 - is_fired_on * options.enemy_hit[choices][:, :, None]).prod(axis=1)
    return survivals


def _replies(appraisal: Appraisal, threats: Floats, survivals: Floats) -> Floats:
    """What the enemy's duels would cost after each turn. Each of his units fires once, and his moves are few."""
    skill = appraisal.skill
    by_enemy = threats.max(axis=1) * survivals
    cost: Floats = skill.each_reply * by_enemy.sum(axis=1)
    countries = [enemy.country for enemy in appraisal.opposition.enemies]
    for country in dict.fromkeys(countries):
        cost += skill.worst_reply * by_enemy[:, [other == country for other in countries]].max(axis=1)
    return cost


def _chances_of_falling(appraisal: Appraisal, peril: Peril, cells: Ints, own_hit: Floats, survivals: Floats) -> Floats:
    """For each turn, the chance that an enemy could drive into a headquarters after it. One open gate is enough."""
    own_cells = {vehicle.cell for vehicle in appraisal.units}
    is_held_by_others = [
        gate not in own_cells and appraisal.knowledge.has_friend_at(gate) for gate in peril.gates.tolist()
    ]
    is_open = np.where(cells[:, :, None] == peril.gates, own_hit[:, :, None], 1).min(axis=1)
    is_open[:, is_held_by_others] = 0
    is_reached = 1 - (1 - survivals[:, None, :] * peril.arrivals).prod(axis=2)
    chances: Floats = (is_open * is_reached).max(axis=1)
    return chances


def _judged(appraisal: Appraisal, positions: Positions, options: Options, turns: _Turns) -> Floats:
    """What each turn is worth, once the guesses at the enemy's reply give way to a look at the whole position."""
    rows = options.row[turns.choices]
    own_hit = options.own_hit[turns.choices]
    survivals = _survivals(appraisal, options, turns.choices)
    threats = positions.threats[rows] * (1 - own_hit[:, :, None])
    worth: Floats = turns.worth - positions.estimates[rows].sum(axis=1) - _replies(appraisal, threats, survivals)
    for peril in appraisal.perils:
        chances = _chances_of_falling(appraisal, peril, positions.cells[rows], own_hit, survivals)
        worth -= appraisal.skill.all_gates * peril.stake * chances
    return worth


def best_turn(appraisal: Appraisal, positions: Positions, moves: int) -> Options:
    """The option that each unit should take, if they have so many moves to share."""
    options = positions.options()
    turns = _likely_turns(appraisal, options, moves)
    is_judged = appraisal.skill.looks_ahead and appraisal.opposition.enemies
    worth = _judged(appraisal, positions, options, turns) if is_judged else turns.worth
    return Options(*(figures[turns.choices[worth.argmax()]] for figures in options))
