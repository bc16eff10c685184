"""Ending a game early, by resignation or by agreement, and the one rule of victory that every ruleset shares."""

from collections.abc import Collection, Sequence

from pydantic import Field

from engine.play.orders import Decision, Option, Order

LITERAL_SCORING = "Literal scoring"
"""The title of the optional rule under which points alone decide."""

UNILATERAL = "end_game"
"""The kind of a ruleset's own order that ends a game as it stands. Only a test game allows it."""


class Resign(Order):
    """Give the game to the other side."""

    kind = "resign"


class ProposeEnd(Order):
    """Ask the other side to end the game as it stands. If it has nothing left, it is not asked."""

    kind = "propose_end"


class AnswerProposal(Order):
    kind = "answer_proposal"
    agree: bool = False


ENDING_ORDERS: tuple[type[Order], ...] = Resign, ProposeEnd, AnswerProposal
"""Every game takes these, beside its ruleset's own."""


def proposal(seat: str) -> Decision:
    """What a seat is asked once its opponent has proposed an end."""
    agree = Option("Agree to end it", AnswerProposal, {"agree": True}, warning="The game will end now, as it stands.")
    options = agree, Option("Play on", AnswerProposal, {"agree": False})
    return Decision(seat, "proposal", "Your opponent proposes to end the game, scored as it stands.", options)


def literal_scoring_setting() -> bool:
    """The field that a ruleset declares in its settings as `literal_scoring`."""
    return Field(default=False, description="Points alone decide, so a side can win with no units left.")


def rightful_winner(leader: str | None, sides: Sequence[str], wiped_out: Collection[str]) -> str | None:
    """The winner, given who leads on points. A side that is wiped out loses, and if both are it is a draw."""
    survivors = [side for side in sides if side not in wiped_out]
    if len(survivors) == len(sides):
        return leader
    return survivors[0] if survivors else None


def nothing_left(titles: Sequence[str]) -> str:
    """Why a game has ended, given the titles of the sides that have no units."""
    return f"No units are left to {titles[0]}." if len(titles) == 1 else "Neither side has any units left."
