"""Losing steps, and getting them back."""

from collections.abc import Callable, Iterator, Sequence

from engine.play.events import Event
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def _countdown(running: list[int], delay: int) -> None:
    running.append(max(delay, max(running, default=0) + 1))


def can_detach(state: OperationalState, cell: int) -> bool:
    return cell not in state.marks.mines and cell not in state.marks.detachments and cell not in state.forts


def leave_detachment(state: OperationalState, regiment: Regiment) -> None:
    """One that is left in the enemy's turn, before its own side has moved, lasts as if left the turn before."""
    life = state.armies[regiment.side].detachment_turns
    first = int(state.settings.second_side_first)
    early = state.now.side == first != regiment.side
    state.marks.detachments[regiment.cell] = [regiment.side, state.turn + life - early]


def lose_step(state: OperationalState, regiment: Regiment, in_combat: bool = True) -> Iterator[Event]:
    kind = regiment.kind
    now = state.now
    now.lost[regiment.side] += (value := -(-kind.points // regiment.full_steps))
    if not in_combat:
        state.chronicle.engage((), [regiment])
    state.chronicle.lose(regiment, value)
    regiment.steps = regiment.steps - 1
    regiment.fresh_losses = regiment.fresh_losses + 1
    state.changed()
    if regiment.steps:
        if regiment.timed:
            regiment.timed -= 1
            _countdown(regiment.countdowns, kind.delay)
        return
    state.take_off(regiment)
    regiment.countdowns, now.kills[1 - regiment.side] = [], now.kills[1 - regiment.side] + kind.points
    if in_combat:
        state.marks.remnants[regiment.cell] = [regiment.side]
        if "detachment" in kind.abilities and regiment.mode != "amphibious" and can_detach(state, regiment.cell):
            leave_detachment(state, regiment)
    yield state.public("destroyed", {"unit": regiment.id, "points": kind.points})


def share_out(regiments: Sequence[Regiment], steps: int, strength: Callable[[Regiment], int]) -> Iterator[Regiment]:
    """Who takes each loss, in rounds: most steps first, and then the weakest. Take each before asking for the next."""
    while steps and (standing := [one for one in regiments if one.state == "active"]):
        for regiment in sorted(standing, key=lambda one: (-one.steps, strength(one)))[:steps]:
            steps -= 1
            yield regiment


def inflict_losses(state: OperationalState, cell: int, steps: int) -> Iterator[Event]:
    """Take steps from a strongpoint. Any beyond its last are wasted."""
    fort = state.forts[cell]
    for _ in range(min(steps, fort.steps)):
        fort.steps -= 1
        state.now.lost[fort.side] += -(-fort.kind.points // fort.kind.steps)
        if fort.kind.delay:
            _countdown(fort.countdowns, fort.kind.delay)
    state.changed()
    if not fort.steps:
        del state.forts[cell]
        state.now.kills[1 - fort.side] += fort.kind.points
        yield state.public("razed", {"at": state.coordinates(cell), "points": fort.kind.points})


def count_down(countdowns: list[int], turns: int) -> int:
    """How many steps return."""
    before = len(countdowns)
    countdowns[:] = [left - turns for left in countdowns if left > turns]
    return before - len(countdowns)


def replace_step(regiment: Regiment) -> None:
    """A regular loss is filled first. Otherwise the longest wait ends, and its timed replacement is kept."""
    if regiment.steps + len(regiment.countdowns) == regiment.full_steps:
        regiment.countdowns.remove(max(regiment.countdowns))
        regiment.timed += 1
    regiment.steps += 1
