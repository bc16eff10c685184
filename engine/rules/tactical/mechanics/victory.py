"""The scores, and who has won."""

from fractions import Fraction

from engine.model.words import half_up
from engine.play.referee import Outcome
from engine.rules.tactical.state.game_state import SIDES, TacticalState


def score_sources(state: TacticalState, side: int, only_seen: bool = False) -> dict[str, int]:
    """A side's points, perhaps for only the kills that it saw. Kills are scaled so that the weaker earns more."""
    enemy = 1 - side
    killed = state.lost[enemy]
    if only_seen:
        killed -= state.lost_unseen[enemy]
    return {
        "Kills": half_up(killed * state.totals[enemy] / state.totals[side]),
        "Objectives": sum(state.worth(id, side) for id, holder in state.holders.items() if holder == side),
        "Exits": half_up(state.exited[side] * state.settings.edges.exit_share / 100),
        "Awards": state.triggers.awards[state.sides[side]],
    }


def scores(state: TacticalState) -> list[int]:
    """Each side's true score."""
    return [sum(score_sources(state, side).values()) for side in SIDES]


def scores_known_to(state: TacticalState, viewer: int | None) -> list[int]:
    """The scores as a side knows them: until the game is over, without its own kills that it did not see.

    A neutral viewer, None, counts neither side's.
    """
    if state.ending:
        return scores(state)
    return [sum(score_sources(state, side, only_seen=viewer in (None, side)).values()) for side in SIDES]


def concede(state: TacticalState, winner: str | None) -> None:
    """Note that the game is ending early. A side that resigns gives up the field, and with it every objective."""
    state.ended_early = True
    if winner:
        state.holders = dict.fromkeys(state.holders, state.sides.index(winner))


def _grade(state: TacticalState, winner: int, points: list[int]) -> str:
    """How great a victory on points is."""
    rules = state.settings.victory
    margin = Fraction(100 * (points[winner] - points[1 - winner]), sum(state.totals))
    if margin >= rules.brilliant:
        return "Brilliant victory"
    if margin >= rules.notable:
        return "Notable victory"
    costly = state.lost[winner] * 100 >= rules.pyrrhic * state.totals[winner]
    return "Pyrrhic victory" if costly else "Debatable victory"


def outcome(state: TacticalState) -> Outcome:
    """The result of a game that is over."""
    points = scores(state)
    leader = None if points[0] == points[1] else state.sides[points.index(max(points))]
    winner = state.winner(leader)
    if state.victor:
        verdict = "Outright victory"
    elif winner:
        verdict = _grade(state, state.sides.index(winner), points)
    else:
        verdict = "Draw"
    if state.ended_early:
        verdict += " (ended early)"
    return state.outcome(winner, verdict, state.lost, [score_sources(state, side) for side in SIDES])
