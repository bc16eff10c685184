"""Leaders, fixed formations and uncertain reinforcements, as counters and reports show them."""

from engine.model.records import Leader
from engine.play.kernel.state import GameState
from engine.play.views import Facts


def leader_badge(leader: Leader) -> str:
    """What a unit's counter shows: L for a leader or A for an ace, and his rating."""
    return f"{leader.role[0].upper()}{leader.rating}"


def leader_report(leader: Leader | None) -> Facts:
    """A line for a unit's leader or ace, if it has one."""
    return [(leader.role.capitalize(), f"{leader.name or 'Unnamed'}, rating {leader.rating}")] if leader else []


def fixed_report(state: GameState, formation: str) -> Facts:
    """A line on why a formation's units may not move, if they may not."""
    reason = state.special.fixed.refusal(formation)
    return [("Fixed", reason)] if reason else []


def with_doubts(state: GameState, formation: str, due: int, expected: str) -> str:
    """Add any delay or unchosen entry to the words for when a formation is `expected`, which is in the turn `due`."""
    arrivals = state.special.arrivals
    head = state.scenario.arriving_with(formation)
    if head is None or head.id not in arrivals.uncertain:
        return expected
    arrival = arrivals.uncertain[head.id]
    text = expected
    if arrival.delay_chance and head.id not in arrivals.on_time:
        is_late = due <= state.turn and head.id not in arrivals.unrolled
        text = "Delayed" if is_late else f"{expected}, unless delayed"
    if arrival.other_entries and head.id not in arrivals.entries:
        text += "; its entry is yet to be chosen"
    return text
