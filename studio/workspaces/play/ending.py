"""Asking a player how he wants to end a game early."""

from PySide6.QtWidgets import QWidget

from engine.play.endings import AnswerProposal, ProposeEnd, Resign
from engine.play.orders import Order
from studio.widgets.dialogs import ask
from studio.workspaces.play.table import Table

_TITLE = "End the game?"
_RESIGN = "Resign"
_PROPOSE = "Propose to stop"


def ask_how_to_end(parent: QWidget, table: Table) -> list[Order]:
    """The orders that end the game, or propose to. Raises `Cancelled`."""
    game = table.game
    seat = table.human_to_act
    assert game is not None
    assert seat is not None
    opponents = game.opponents_to_ask(seat)
    if table.is_test or not opponents:
        ask(parent, _TITLE, "The game will end now, and be scored as it stands.", "End it")
        return [ProposeEnd(), *(AnswerProposal(agree=True) for _ in opponents)]
    if any(opponent not in table.humans for opponent in opponents):
        ask(parent, _TITLE, "To end a match now is to resign, and the computer will win.", _RESIGN)
        return [Resign()]
    question = "If you resign, your opponent wins. If he agrees to stop, the game is scored as it stands."
    return [Resign() if ask(parent, _TITLE, question, _PROPOSE, _RESIGN) == _RESIGN else ProposeEnd()]
