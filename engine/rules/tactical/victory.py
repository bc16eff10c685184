"""How a game ends, and who has won."""

from collections.abc import Iterator
from fractions import Fraction

from engine.play.endings import nothing_left, rightful_winner
from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.tactical.battle import Battle


def end_if_destroyed(battle: Battle) -> Iterator[Event]:
    """A side that is alone on the field holds every objective, unless the other has left by an exit.

    Reinforcements that have yet to arrive keep a side in the game.
    """
    gone = [side for side in (0, 1) if not battle.has_units(side)]
    if len(gone) == 1 and not battle.exited[gone[0]]:
        battle.holders = dict.fromkeys(battle.holders, 1 - gone[0])
    if gone:
        yield from end(battle, nothing_left([battle.scenario.sides[battle.sides[side]].title for side in gone]))


def end_early(battle: Battle, cause: str, winner: str | None) -> Iterator[Event]:
    """A side that resigns gives up the field, and with it every objective."""
    battle.early = True
    battle.victor = winner
    if winner:
        battle.holders = dict.fromkeys(battle.holders, battle.sides.index(winner))
    yield from end(battle, cause)


def end(battle: Battle, cause: str) -> Iterator[Event]:
    battle.ending, battle.waiting, battle.sorties = cause, [], []
    result = outcome(battle)
    yield battle.event("end", {"winner": result.winner, "grade": result.grade, "cause": cause})


def _is_wiped_out(battle: Battle, side: int) -> bool:
    """Whether a side has no units left, and none exited. In the last turn it is too late for any to arrive."""
    if battle.settings.literal_scoring or battle.exited[side] or battle.forces[side]:
        return False
    return battle.turn >= battle.last_turn or not battle.has_units(side)


def _grade(battle: Battle, winner: int, scores: list[int]) -> str:
    rules = battle.settings.victory
    margin = Fraction(100 * (scores[winner] - scores[1 - winner]), sum(battle.totals))
    if margin >= rules.brilliant:
        return "Brilliant victory"
    if margin >= rules.notable:
        return "Notable victory"
    costly = battle.lost[winner] * 100 >= rules.pyrrhic * battle.totals[winner]
    return "Pyrrhic victory" if costly else "Debatable victory"


def outcome(battle: Battle) -> Outcome:
    scores = battle.scores()
    leader = None if scores[0] == scores[1] else battle.sides[scores[1] > scores[0]]
    wiped_out = [id for side, id in enumerate(battle.sides) if _is_wiped_out(battle, side)]
    winner = battle.victor or rightful_winner(leader, battle.sides, wiped_out)
    if battle.victor:
        verdict = "Outright victory"
    else:
        verdict = _grade(battle, battle.sides.index(winner), scores) if winner else "Draw"
    return Outcome(
        winner,
        f"{verdict} (ended early)" if battle.early else verdict,
        battle.ending,
        battle.turn,
        dict(zip(battle.sides, scores, strict=True)),
        dict(zip(battle.sides, battle.lost, strict=True)),
        {id: battle.sources(side) for side, id in enumerate(battle.sides)},
        {id: [standing[side] for standing in (*battle.standings, scores)] for side, id in enumerate(battle.sides)},
    )
