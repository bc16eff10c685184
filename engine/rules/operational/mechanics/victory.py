"""Objectives, points and who has won."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.operational.mechanics import arrivals
from engine.rules.operational.schema.record_fields import Prize
from engine.rules.operational.state.game_state import OperationalState

_USUAL = Prize()


def prize(state: OperationalState, objective: str, side: int) -> Prize:
    return state.objectives[objective][1].prizes.get(state.sides[side], _USUAL)


def per_turn(state: OperationalState, objective: str, side: int, turn: int | None = None) -> int:
    """What holding an objective earns a side in a turn or, with none, in any in which it is active."""
    rules = prize(state, objective, side)
    value = state.scenario.objectives[objective].value
    points = next(one for one in (rules.per_turn, value, state.settings.victory.objective) if one is not None)
    return points * (turn is None or not rules.turns or any(span.first <= turn <= span.last for span in rules.turns))


def holders(state: OperationalState) -> dict[str, int]:
    return {id: int(state.owners[cell]) for id, (cell, _) in state.objectives.items()}


def captures(state: OperationalState, before: dict[str, int]) -> Iterator[Event]:
    """For the objectives that have changed hands since their owners were as `before`."""
    now = state.now
    for id, (cell, stakes) in state.objectives.items():
        if (side := int(state.owners[cell])) != before[id]:
            captors = now.captors.setdefault(id, [])
            award = prize(state, id, side).capture * (side not in captors)
            first = not captors
            captors += [side] * (side not in captors)
            now.earned[id][side] += award
            yield state.public(
                "objective",
                {"objective": id, "side": state.sides[side], "points": award, "at": state.coordinates(cell)},
            )
            if first and stakes.alert and stakes.alerted in now.stocks and stakes.alerted:
                yield from arrivals.alert(state, stakes.alerted, stakes.alert)


def score_turn(state: OperationalState) -> None:
    now = state.now
    for id, (cell, _) in state.objectives.items():
        if (side := int(state.owners[cell])) >= 0:
            now.held[id][side] += 1
            now.earned[id][side] += per_turn(state, id, side, state.turn)
    state.standings.append(scores(state))


def sources(state: OperationalState, side: int) -> dict[str, int]:
    return {
        "Enemy destroyed": state.now.kills[side],
        "Objectives": sum(points[side] for points in state.now.earned.values()),
        "Handicap": state.armies[side].points,
        "Awards": state.triggers.awards[state.sides[side]],
    }


def scores(state: OperationalState) -> list[int]:
    return [sum(sources(state, side).values()) for side in (0, 1)]


def projected(state: OperationalState) -> list[int]:
    """The final scores, if nothing changes."""
    totals = scores(state)
    turns = range(len(state.standings) + 1, state.last_turn + 1)
    for id, (cell, _) in state.objectives.items():
        if (side := int(state.owners[cell])) >= 0 and not state.ending:
            totals[side] += sum(per_turn(state, id, side, turn) for turn in turns)
    return totals


def levels(state: OperationalState) -> dict[str, int]:
    rules = state.settings.victory
    return {
        "Marginal victory": rules.marginal,
        "Decisive victory": rules.decisive,
        "Overwhelming victory": rules.overwhelming,
    }


def verdict(state: OperationalState, points: list[int]) -> tuple[str | None, str]:
    """The winner, if any, and the level."""
    reached = [name for name, lead in levels(state).items() if abs(points[0] - points[1]) >= lead]
    return (state.sides[points[1] > points[0]], reached[-1]) if reached else (None, "Draw")


def outcome(state: OperationalState) -> Outcome:
    leader, grade = verdict(state, scores(state))
    winner = state.winner(leader)
    if state.victor or winner != leader:
        grade = "Outright victory" if winner else "Draw"
    return state.outcome(winner, grade, state.now.lost, [sources(state, side) for side in (0, 1)])
