"""Asking a player how he wants to end a game early."""

from PySide6.QtWidgets import QWidget

from engine.play.endings import AnswerProposal, ProposeEnd, Resign
from engine.play.game import Game
from engine.play.orders import Order
from studio.widgets.dialogs import ask
from studio.workspaces.play.seating import Seating

_TITLE = "End the game?"
_RESIGN = "Resign"
_PROPOSE = "Propose to stop"


def ask_how_to_end(parent: QWidget, game: Game, seating: Seating) -> list[Order]:
    """The orders that end the game, or propose to. Raises `Cancelled`."""
    seat = seating.human_to_act
    assert seat is not None
    opponents = game.opponents_to_ask(seat)
    if seating.is_test or not opponents:
        ask(parent, _TITLE, "The game will end now, and be scored as it stands.", "End it")
        return [ProposeEnd(), *(AnswerProposal(agree=True) for _ in opponents)]
    if any(opponent not in seating.humans for opponent in opponents):
        ask(parent, _TITLE, "To end a match now is to resign, and the computer will win.", _RESIGN)
        return [Resign()]
    question = "If you resign, your opponent wins. If he agrees to stop, the game is scored as it stands."
    if ask(parent, _TITLE, question, _PROPOSE, _RESIGN) == _RESIGN:
        return [Resign()]
    return [ProposeEnd()]
