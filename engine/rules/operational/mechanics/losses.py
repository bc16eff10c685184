"""Losing steps, and getting them back."""

import math
from collections.abc import Callable, Iterator, Sequence

from engine.play.events import Event
from engine.rules.operational.mechanics import leaders
from engine.rules.operational.schema.events import DestroyedFacts, LeaderFacts, RazedFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.marks import DetachmentMark, Remnant
from engine.rules.operational.state.units import Regiment


def _start_countdown(countdowns: list[int], delay: int) -> None:
    """Set a lost step on its way back. No two return in the same turn."""
    countdowns.append(max(delay, max(countdowns, default=0) + 1))


def can_detach(state: OperationalState, cell: int) -> bool:
    """Whether a hex has room for a detachment."""
    return cell not in state.marks.mines and cell not in state.marks.detachments and cell not in state.forts


def leave_detachment(state: OperationalState, regiment: Regiment) -> None:
    removal_turn = state.turn + state.side_rules[regiment.side].detachment_turns
    # One that is left in the enemy's turn, before its own side has moved, lasts as if left the turn before.
    if state.now.side == state.first_side and regiment.side != state.first_side:
        removal_turn -= 1
    state.marks.detachments[regiment.cell] = DetachmentMark(regiment.side, removal_turn)


def _destroy(state: OperationalState, regiment: Regiment, in_combat: bool) -> Event:
    kind = regiment.kind
    state.take_off(regiment)
    regiment.countdowns = []
    state.now.kill_points[1 - regiment.side] += kind.points
    if in_combat:
        state.marks.remnants[regiment.cell] = Remnant(regiment.side)
        if "detachment" in kind.abilities and regiment.mode != "amphibious" and can_detach(state, regiment.cell):
            leave_detachment(state, regiment)
    return state.public("destroyed", DestroyedFacts(unit=regiment.id, points=kind.points))


def lose_step(state: OperationalState, regiment: Regiment, in_combat: bool = True) -> Iterator[Event]:
    """Take a step from a unit, and destroy it if that was its last."""
    value = math.ceil(regiment.kind.points / regiment.full_steps)
    state.now.value_lost[regiment.side] += value
    if not in_combat:
        state.chronicle.engage((), [regiment])
    state.chronicle.lose(regiment, value)
    regiment.steps -= 1
    regiment.fresh_losses += 1
    state.changed()
    if not regiment.steps:
        yield _destroy(state, regiment, in_combat)
        if regiment.leader:
            yield state.public("leader_lost", LeaderFacts(unit=regiment.id, leader=leaders.name_of(regiment.leader)))
    elif regiment.timed_replacements:
        regiment.timed_replacements -= 1
        _start_countdown(regiment.countdowns, regiment.kind.delay)


def share_out(regiments: Sequence[Regiment], steps: int, strength: Callable[[Regiment], int]) -> Iterator[Regiment]:
    """Who takes each loss, in rounds: most steps first, and then the weakest. Take each before asking for the next."""
    while steps:
        survivors = [regiment for regiment in regiments if regiment.status == "active"]
        if not survivors:
            return
        survivors.sort(key=lambda regiment: (-regiment.steps, strength(regiment)))
        this_round = survivors[:steps]
        steps -= len(this_round)
        yield from this_round


def damage_fort(state: OperationalState, cell: int, steps: int) -> Iterator[Event]:
    """Take steps from a strongpoint. Any beyond its last are wasted."""
    fort = state.forts[cell]
    for _ in range(min(steps, fort.steps)):
        fort.steps -= 1
        state.now.value_lost[fort.side] += math.ceil(fort.kind.points / fort.kind.steps)
        if fort.kind.delay:
            _start_countdown(fort.countdowns, fort.kind.delay)
    state.changed()
    if not fort.steps:
        del state.forts[cell]
        state.now.kill_points[1 - fort.side] += fort.kind.points
        yield state.public("razed", RazedFacts(at=state.coordinates(cell), points=fort.kind.points))


def count_down(countdowns: list[int], turns: int) -> int:
    """Shorten some countdowns in place, and say how many steps return."""
    before = len(countdowns)
    countdowns[:] = [left - turns for left in countdowns if left > turns]
    return before - len(countdowns)


def replace_step(regiment: Regiment) -> None:
    """Give a unit a replacement step.

    A regular loss is filled first. Otherwise the longest wait ends, and its timed replacement is kept.
    """
    if not regiment.regular_losses:
        regiment.countdowns.remove(max(regiment.countdowns))
        regiment.timed_replacements += 1
    regiment.steps += 1
