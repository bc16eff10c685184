"""Supply sources that open, shut and grow as a game goes on, such as captured ports."""

from collections.abc import Iterator
from typing import Literal

from engine.play.events import Event
from engine.rules.operational.schema.events import SourceFacts
from engine.rules.operational.schema.record_fields import Source
from engine.rules.operational.state.dispositions import Depot
from engine.rules.operational.state.game_state import OperationalState

Workings = dict[str, Source | None]
"""The figures with which each of some sources is working, or None for one that is not."""


def figures(state: OperationalState, depot: Depot) -> Source:
    """A source's figures, at the stage that it has reached."""
    return depot.rules.after_working(state.now.turns_worked.get(depot.id, 0))


def awaits_trigger(state: OperationalState, depot: Depot) -> bool:
    """Whether the trigger that opens a source has yet to fire."""
    return depot.rules.opened_by is not None and depot.rules.opened_by not in state.triggers.fired


def is_closed_by_trigger(state: OperationalState, depot: Depot) -> bool:
    return depot.rules.closed_by in state.triggers.fired


def is_shut(state: OperationalState, depot: Depot) -> bool:
    """Whether repairs or a trigger keep a source from working."""
    return depot.id in state.now.repairs_left or awaits_trigger(state, depot) or is_closed_by_trigger(state, depot)


def _developing(state: OperationalState, side: int) -> list[Depot]:
    return [depot for depot in state.depots if depot.side == side and depot.rules.develops]


def develop(state: OperationalState, side: int) -> None:
    """Give a side's sources a turn's repairs or growth. One in enemy hands is wrecked, and must start again."""
    now = state.now
    for depot in _developing(state, side):
        id = depot.id
        if state.owners[depot.cell] == 1 - side:
            now.turns_worked.pop(id, None)
            if depot.rules.repairs:
                # One more, for the turn in which it is taken.
                now.repairs_left[id] = depot.rules.repairs + 1
        elif id in now.repairs_left:
            now.repairs_left[id] -= 1
            if not now.repairs_left[id]:
                del now.repairs_left[id]
        elif depot.rules.stages and id in now.working_depots and state.turn > 1:
            now.turns_worked[id] = now.turns_worked.get(id, 0) + 1


def workings(state: OperationalState, side: int) -> Workings:
    """How a side's developing sources are working now."""
    working = state.now.working_depots
    return {depot.id: figures(state, depot) if depot.id in working else None for depot in _developing(state, side)}


def news(state: OperationalState, side: int, before: Workings) -> Iterator[Event]:
    """Tell a side which of its developing sources have opened, shut or grown."""
    after = workings(state, side)
    for depot in _developing(state, side):
        if after[depot.id] == before[depot.id]:
            continue
        change: Literal["opened", "shut", "grown"] = "grown"
        if before[depot.id] is None:
            change = "opened"
        elif after[depot.id] is None:
            change = "shut"
        facts = SourceFacts(source=depot.id, at=state.coordinates(depot.cell), change=change)
        yield state.private("source", facts, to=state.audience(side))
