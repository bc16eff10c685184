"""Starting a game, giving a human's orders, and tying together the parts that run it."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from engine.play.campaign.model import Progress
from engine.play.events import Event
from engine.play.game import Game, GameRecord
from engine.play.orders import Order
from engine.play.sitting import Sitting
from engine.play.undo import is_same_go
from studio.workspaces.play.briefing_reader import BriefingReader
from studio.workspaces.play.computer import Computer
from studio.workspaces.play.game_history import GameHistory, HistoryChange
from studio.workspaces.play.news_reader import NewsReader
from studio.workspaces.play.playback import Playback
from studio.workspaces.play.seating import Seating, SeatingChange


class PlayController(QObject):
    """Owns the `history`, `seating`, `news`, `briefing` and `playback` of the game in hand.

    A panel is handed the parts that it uses, and calls them directly. Whatever it changes comes out as `changed`.
    """

    changed = Signal()
    """The game, the moment on show, or who is to act has changed."""
    leaving = Signal()
    """The game is about to be put away."""
    failed = Signal(str)
    """The computer player has stopped, for this reason."""

    def __init__(self) -> None:
        super().__init__()
        self.campaign: Progress | None = None
        self._computer = Computer()
        self.history = GameHistory(self._follow_history)
        self.seating = Seating(self.history, self._follow_seating, self._is_animating, self._has_unread_news)
        self.news = NewsReader(self.history, self.seating, self._follow_reading)
        self.briefing = BriefingReader(self.history, self.seating, self._follow_reading)
        self.playback = Playback(self.history, self.seating, self.news, self.briefing, self._computer)
        self.playback.changed.connect(self.changed)
        self._computer.failed.connect(self._fail)

    def start(self, game: Game, sitting: Sitting, campaign: Progress | None = None, proposing: bool = False) -> None:
        """Put away any game, and take up another. `proposing` says that a bid has just been made at this screen."""
        self._replace_game(game, sitting, campaign, proposing)

    def put_away(self) -> None:
        """Leave the game, if there is one. Its players stay seated for the next test game."""
        self._replace_game(None, Sitting(players=self.seating.sitting.players), None, proposing=False)

    def _replace_game(self, game: Game | None, sitting: Sitting, campaign: Progress | None, proposing: bool) -> None:
        if self.history.game:
            self.leaving.emit()
        self.campaign = campaign
        self.history.begin(game)
        self.seating.begin(sitting, proposing)
        self.news.begin()
        self.briefing.begin()
        self.playback.paused = False
        self.playback.restart()

    def stop_background_work(self) -> None:
        """Put the game away, and end the computer's process."""
        self.put_away()
        self._computer.stop()

    def give(self, orders: Iterable[Order]) -> None:
        """Give a human's orders, as one step for undo. Raises `IllegalOrder`."""
        game = self.history.game
        assert game is not None
        seating = self.seating
        seating.present = seating.present or seating.viewing_seat
        counters_before = game.view(seating.viewing_seat).counters()
        moves_before = len(game.moves)
        decision_before = game.decision
        turns_before = len(game.checkpoints)

        events: list[Event] = []
        for order in orders:
            events += game.apply(order)

        is_same_decision = is_same_go(decision_before, game.decision) and len(game.checkpoints) == turns_before
        undoes_one_step_only = game.ruleset.style.formal and not seating.is_test
        if undoes_one_step_only or not is_same_decision:
            self.history.forget_undo()
        if is_same_decision:
            self.history.add_undo_point(moves_before)
        self.playback.show_humans_orders(game, counters_before, events)

    def record(self) -> GameRecord:
        """The game with its players and campaign, as it is saved."""
        game = self.history.game
        assert game is not None
        return replace(game.record(), sitting=self.seating.sitting_to_save(), campaign=self.campaign)

    def game_without_secrets(self) -> Game | None:
        """The game, if it has begun and other workspaces may show all of it."""
        game = self.history.game
        if game and game.moves and (self.seating.is_test or game.outcome):
            return game
        return None

    def _is_animating(self) -> bool:
        return self.playback.animation.is_running

    def _has_unread_news(self) -> bool:
        return self.news.unread is not None

    def _follow_history(self, change: HistoryChange) -> None:
        match change:
            case HistoryChange.REWOUND:
                self.playback.restart()
            case HistoryChange.SCRUBBED:
                self.playback.stop_showing()
                self.playback.carry_on()

    def _follow_seating(self, change: SeatingChange) -> None:
        match change:
            case SeatingChange.PLAYERS:
                self.playback.restart()
            case SeatingChange.ARRIVAL:
                self.playback.show_missed_moves()
            case SeatingChange.VIEWPOINT:
                # The marks on the map are what the last viewer saw.
                self.playback.animation.clear()
                self.changed.emit()
            case SeatingChange.BLANKING:
                self.playback.animation.finish()
                self.playback.carry_on()

    def _follow_reading(self) -> None:
        self.playback.carry_on()

    def _fail(self, message: str) -> None:
        self.playback.pause(True)
        self.failed.emit(message)
