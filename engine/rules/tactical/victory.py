"""How a game ends, and who has won."""

from fractions import Fraction

from engine.play.referee import Outcome
from engine.rules.tactical.battle import Battle


def concede(battle: Battle, winner: str | None) -> None:
    """Note that the game is ending early. A side that resigns gives up the field, and with it every objective."""
    battle.early = True
    if winner:
        battle.holders = dict.fromkeys(battle.holders, battle.sides.index(winner))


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
    winner = battle.winner(leader)
    if battle.victor:
        verdict = "Outright victory"
    else:
        verdict = _grade(battle, battle.sides.index(winner), scores) if winner else "Draw"
    if battle.early:
        verdict += " (ended early)"
    return battle.outcome(winner, verdict, battle.lost, [battle.sources(side) for side in (0, 1)])
