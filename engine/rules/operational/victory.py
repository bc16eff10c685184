"""Objectives, points and who has won."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.operational import arrivals
from engine.rules.operational.battle import Battle
from engine.rules.operational.declared import Prize

_USUAL = Prize()


def prize(battle: Battle, objective: str, side: int) -> Prize:
    return battle.objectives[objective][1].prizes.get(battle.sides[side], _USUAL)


def per_turn(battle: Battle, objective: str, side: int, turn: int | None = None) -> int:
    """What holding an objective earns a side in a turn or, with none, in any in which it is active."""
    rules, value = prize(battle, objective, side), battle.scenario.objectives[objective].value
    points = next(one for one in (rules.per_turn, value, battle.settings.victory.objective) if one is not None)
    return points * (turn is None or not rules.turns or any(span.first <= turn <= span.last for span in rules.turns))


def holders(battle: Battle) -> dict[str, int]:
    return {id: int(battle.owners[cell]) for id, (cell, _) in battle.objectives.items()}


def captures(battle: Battle, before: dict[str, int]) -> Iterator[Event]:
    """For the objectives that have changed hands since their owners were as `before`."""
    now = battle.now
    for id, (cell, stakes) in battle.objectives.items():
        if (side := int(battle.owners[cell])) != before[id]:
            captors = now.captors.setdefault(id, [])
            award, first = prize(battle, id, side).capture * (side not in captors), not captors
            captors += [side] * (side not in captors)
            now.earned[id][side] += award
            yield battle.public(
                "objective",
                {"objective": id, "side": battle.sides[side], "points": award, "at": battle.coordinates(cell)},
            )
            if first and stakes.alert and stakes.alerted in now.stocks and stakes.alerted:
                yield from arrivals.alert(battle, stakes.alerted, stakes.alert)


def score_turn(battle: Battle) -> None:
    now = battle.now
    for id, (cell, _) in battle.objectives.items():
        if (side := int(battle.owners[cell])) >= 0:
            now.held[id][side] += 1
            now.earned[id][side] += per_turn(battle, id, side, battle.turn)
    battle.standings.append(scores(battle))


def sources(battle: Battle, side: int) -> dict[str, int]:
    return {
        "Enemy destroyed": battle.now.kills[side],
        "Objectives": sum(points[side] for points in battle.now.earned.values()),
        "Handicap": battle.armies[side].points,
        "Awards": battle.triggers.awards[battle.sides[side]],
    }


def scores(battle: Battle) -> list[int]:
    return [sum(sources(battle, side).values()) for side in (0, 1)]


def projected(battle: Battle) -> list[int]:
    """The final scores, if nothing changes."""
    totals, turns = scores(battle), range(len(battle.standings) + 1, battle.last_turn + 1)
    for id, (cell, _) in battle.objectives.items():
        if (side := int(battle.owners[cell])) >= 0 and not battle.ending:
            totals[side] += sum(per_turn(battle, id, side, turn) for turn in turns)
    return totals


def levels(battle: Battle) -> dict[str, int]:
    rules = battle.settings.victory
    return {
        "Marginal victory": rules.marginal,
        "Decisive victory": rules.decisive,
        "Overwhelming victory": rules.overwhelming,
    }


def verdict(battle: Battle, points: list[int]) -> tuple[str | None, str]:
    """The winner, if any, and the level."""
    reached = [name for name, lead in levels(battle).items() if abs(points[0] - points[1]) >= lead]
    return (battle.sides[points[1] > points[0]], reached[-1]) if reached else (None, "Draw")


def outcome(battle: Battle) -> Outcome:
    leader, grade = verdict(battle, scores(battle))
    winner = battle.winner(leader)
    if battle.victor or winner != leader:
        grade = "Outright victory" if winner else "Draw"
    return battle.outcome(winner, grade, battle.now.lost, [sources(battle, side) for side in (0, 1)])
