"""Objectives, points and who has won."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.play.kernel.ownership import NOBODY
from engine.play.referee import Outcome
from engine.rules.operational.mechanics import arrivals
from engine.rules.operational.schema.events import ObjectiveFacts
from engine.rules.operational.schema.record_fields import ObjectivePoints
from engine.rules.operational.state.game_state import SIDES, OperationalState

_USUAL_POINTS = ObjectivePoints()


def objective_points(state: OperationalState, objective: str, side: int) -> ObjectivePoints:
    """What the scenario says that an objective is worth to a side."""
    return state.objectives[objective].rules.prizes.get(state.sides[side], _USUAL_POINTS)


def per_turn(state: OperationalState, objective: str, side: int, turn: int | None = None) -> int:
    """What holding an objective earns a side in a turn or, with none, what it would now if it were active."""
    points = objective_points(state, objective, side)
    if turn is not None and points.turns and not any(span.first <= turn <= span.last for span in points.turns):
        return 0
    usual = points.per_turn
    if usual is None:
        usual = state.scenario.objectives[objective].value
    if usual is None:
        usual = state.settings.victory.objective
    return state.special.worth(objective, state.sides[side], turn or state.turn, usual)


def capture_points(state: OperationalState, objective: str, side: int) -> int:
    """What a side would get for capturing an objective now. It is paid only the first time."""
    if side in state.now.captors.get(objective, ()):
        return 0
    return objective_points(state, objective, side).capture


def holders(state: OperationalState) -> dict[str, int]:
    """The side that holds each objective, or `NOBODY`."""
    return {id: int(state.owners[objective.cell]) for id, objective in state.objectives.items()}


def _capture(state: OperationalState, objective: str, side: int) -> Iterator[Event]:
    now = state.now
    cell, rules = state.objectives[objective]
    points = capture_points(state, objective, side)
    now.objective_points[objective][side] += points
    captors = now.captors.setdefault(objective, [])
    is_first_capture = not captors
    if side not in captors:
        captors.append(side)
    facts = ObjectiveFacts(objective=objective, side=state.sides[side], points=points, at=state.coordinates(cell))
    yield state.public("objective", facts)
    if is_first_capture and rules.alert and rules.alerted and rules.alerted in now.stocks:
        yield arrivals.alert(state, rules.alerted, rules.alert)


def captures(state: OperationalState, earlier_holders: dict[str, int]) -> Iterator[Event]:
    """Score and announce the objectives that have changed hands."""
    for objective, side in holders(state).items():
        if side != earlier_holders[objective]:
            yield from _capture(state, objective, side)


def score_turn(state: OperationalState) -> None:
    """Pay each side for the objectives that it holds as a turn ends."""
    for objective, side in holders(state).items():
        if side != NOBODY:
            state.now.turns_held[objective][side] += 1
            state.now.objective_points[objective][side] += per_turn(state, objective, side, state.turn)
    state.standings.append(scores(state))


def sources(state: OperationalState, side: int) -> dict[str, int]:
    """A side's points, by where they came from."""
    return {
        "Enemy destroyed": state.now.kill_points[side],
        "Objectives": sum(points[side] for points in state.now.objective_points.values()),
        "Handicap": state.side_rules[side].points,
        "Awards": state.triggers.awards[state.sides[side]],
    }


def scores(state: OperationalState) -> list[int]:
    return [sum(sources(state, side).values()) for side in SIDES]


def projected(state: OperationalState) -> list[int]:
    """The final scores, if nothing changes."""
    totals = scores(state)
    if state.ending:
        return totals
    turns_to_score = range(len(state.standings) + 1, state.last_turn + 1)
    for objective, side in holders(state).items():
        if side != NOBODY:
            totals[side] += sum(per_turn(state, objective, side, turn) for turn in turns_to_score)
    return totals


def leads_needed(state: OperationalState) -> dict[str, int]:
    """The lead for each grade of victory, from the least."""
    rules = state.settings.victory
    return {
        "Marginal victory": rules.marginal,
        "Decisive victory": rules.decisive,
        "Overwhelming victory": rules.overwhelming,
    }


def verdict(state: OperationalState, points: list[int]) -> tuple[str | None, str]:
    """The winner on some scores, if any, and the grade."""
    lead = abs(points[0] - points[1])
    grades = [grade for grade, needed in leads_needed(state).items() if lead >= needed]
    if not grades:
        return None, "Draw"
    leader = points.index(max(points))
    return state.sides[leader], grades[-1]


def outcome(state: OperationalState) -> Outcome:
    leader, grade = verdict(state, scores(state))
    winner = state.winner(leader)
    if state.victor or winner != leader:
        grade = "Outright victory" if winner else "Draw"
    return state.outcome(winner, grade, state.now.value_lost, [sources(state, side) for side in SIDES])
