"""Sharing a division's moves and targets among its units, and judging each way of doing so by where it leads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.rules.skirmish.ai.appraisal import Appraisal
from engine.rules.skirmish.ai.options import NO_TARGET, Options

Judge = Callable[[Options], Floats]
"""What each of some turns is worth. A turn is a row of the options that the units take."""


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


def _likely_turns(appraisal: Appraisal, options: Options, most_moves: int, kept: int) -> _Turns:
    """The turns whose options are worth most by themselves. No two units share a cell or, as a rule, a target."""
    if appraisal.knowledge.settings.concentrated_fire:
        target_bits = np.zeros(len(options.target), np.int64)
    else:
        target_bits = np.where(options.target == NO_TARGET, 0, 1 << np.maximum(options.target, 0))
    nothing = np.zeros(1, np.int64)
    turns = _Turns(np.zeros((1, 0), np.int64), nothing, nothing, np.zeros(1))
    for unit in range(len(appraisal.units)):
        own = np.flatnonzero(options.unit == unit)
        turns = _extended(turns, options, own, target_bits, most_moves, kept)
    return turns


def _gains_alone(options: Options, judge: Judge) -> Floats:
    """What each option gains, if no other unit does anything."""
    idle = np.flatnonzero(options.are_idle)
    choices = np.tile(idle, (len(options.unit), 1))
    choices[np.arange(len(choices)), options.unit] = np.arange(len(choices))
    worths = judge(options.chosen(choices))
    gains: Floats = worths - worths[idle[0]]
    return gains


def best_turn(appraisal: Appraisal, options: Options, moves: int, judge: Judge | None) -> Options:
    """The option that each unit should take, if they have so many moves to share.

    With no judge, it goes by the options' own worths.
    """
    skill = appraisal.skill
    if options.are_idle.all():
        return options
    if judge is None:
        turns = _likely_turns(appraisal, options, moves, skill.plans_kept)
        return options.chosen(turns.choices[turns.worth.argmax()])
    if moves:
        gains = _gains_alone(options, judge)
        # The judge would send every unit against the headquarters. One that is bound to a place drives by its task.
        overruled = np.where(options.is_bound & (options.target == NO_TARGET), options.worth - gains, 0)
        options = options._replace(duty=options.duty + overruled)
        turns = _likely_turns(appraisal, options._replace(worth=gains + overruled), moves, skill.plans_kept)
    else:
        # The ways of sharing out targets are few enough to need no sifting.
        turns = _likely_turns(appraisal, options, moves, skill.fire_plans_kept)
    return options.chosen(turns.choices[judge(options.chosen(turns.choices)).argmax()])
