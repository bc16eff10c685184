"""How a game ends, and who has won."""

from collections.abc import Iterator
from fractions import Fraction

from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.tactical.battle import Battle


def end_if_destroyed(battle: Battle) -> Iterator[Event]:
    """A side that is alone on the field holds every objective, unless the other has left by an exit.

    Reinforcements that have yet to arrive keep a side in the game.
    """
    survivors = [side for side in (0, 1) if battle.forces[side] or any(troop.side == side for troop in battle.reserve)]
    if len(survivors) == 1:
        if not battle.exited[1 - survivors[0]]:
            battle.holders = dict.fromkeys(battle.holders, survivors[0])
        yield from end(battle, f"No units are left to {battle.scenario.sides[battle.sides[1 - survivors[0]]].title}.")
    elif not survivors:
        yield from end(battle, "Neither side has any units left.")


def end(battle: Battle, cause: str) -> Iterator[Event]:
    battle.ending, battle.waiting, battle.sorties = cause, [], []
    result = outcome(battle)
    yield battle.event("end", {"winner": result.winner, "grade": result.grade, "cause": cause})


def outcome(battle: Battle) -> Outcome:
    scores, rules = battle.scores(), battle.field.settings.victory
    leader, margin = scores.index(max(scores)), Fraction(100 * abs(scores[0] - scores[1]), sum(battle.totals))
    costly = battle.lost[leader] * 100 >= rules.pyrrhic * battle.totals[leader]
    narrow = "Pyrrhic" if costly else "Debatable"
    grade = "Brilliant" if margin >= rules.brilliant else "Notable" if margin >= rules.notable else narrow
    verdict = "Outright victory" if battle.victor else f"{grade} victory" if margin else "Draw"
    return Outcome(
        battle.victor or (battle.sides[leader] if margin else None),
        f"{verdict} (ended early)" if battle.early else verdict,
        battle.ending,
        battle.turn,
        dict(zip(battle.sides, scores, strict=True)),
        dict(zip(battle.sides, battle.lost, strict=True)),
        {id: battle.sources(side) for side, id in enumerate(battle.sides)},
        {id: [standing[side] for standing in (*battle.standings, scores)] for side, id in enumerate(battle.sides)},
    )
