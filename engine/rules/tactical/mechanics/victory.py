"""How a game ends, and who has won."""

from fractions import Fraction

from engine.play.referee import Outcome
from engine.rules.tactical.state.game_state import TacticalState


def concede(state: TacticalState, winner: str | None) -> None:
    """Note that the game is ending early. A side that resigns gives up the field, and with it every objective."""
    state.early = True
    if winner:
        state.holders = dict.fromkeys(state.holders, state.sides.index(winner))


def _grade(state: TacticalState, winner: int, scores: list[int]) -> str:
    rules = state.settings.victory
    margin = Fraction(100 * (scores[winner] - scores[1 - winner]), sum(state.totals))
    if margin >= rules.brilliant:
        return "Brilliant victory"
    if margin >= rules.notable:
        return "Notable victory"
    costly = state.lost[winner] * 100 >= rules.pyrrhic * state.totals[winner]
    return "Pyrrhic victory" if costly else "Debatable victory"


def outcome(state: TacticalState) -> Outcome:
    scores = state.scores()
    leader = None if scores[0] == scores[1] else state.sides[scores[1] > scores[0]]
    winner = state.winner(leader)
    if state.victor:
        verdict = "Outright victory"
    else:
        verdict = _grade(state, state.sides.index(winner), scores) if winner else "Draw"
    if state.early:
        verdict += " (ended early)"
    return state.outcome(winner, verdict, state.lost, [state.sources(side) for side in (0, 1)])
