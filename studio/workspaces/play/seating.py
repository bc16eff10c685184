"""Who plays each seat, who has the screen, and what may be shown on it."""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from engine.model.records import Side
from engine.play.events import Event
from engine.play.orders import END_TURN, Decision
from engine.play.ruleset import Level
from engine.play.sitting import Sitting
from engine.play.special_rules.choices import CHOICE
from engine.play.views import View
from studio.workspaces.play.game_history import GameHistory

UMPIRE = ""
"""The viewpoint that sees everything."""


class SeatingChange(Enum):
    PLAYERS = auto()
    """A seat has another player, or a lone human has acknowledged his turn."""
    ARRIVAL = auto()
    """One of several humans has taken the screen."""
    VIEWPOINT = auto()
    BLANKING = auto()


class Seating:
    """The players of the game in hand. Whatever shows the game asks this for its view, so that secrets are kept."""

    def __init__(
        self,
        history: GameHistory,
        changed: Callable[[SeatingChange], None],
        is_animating: Callable[[], bool],
        has_unread_news: Callable[[], bool],
    ) -> None:
        self._history = history
        self._changed = changed
        self._is_animating = is_animating
        self._has_unread_news = has_unread_news
        self.begin(Sitting())

    def begin(self, sitting: Sitting, proposing: bool = False) -> None:
        """Seat the players of another game. Nobody has the screen yet."""
        self.sitting = sitting
        self.proposing = proposing
        """Whether a bid has been made at this screen, and has yet to be answered."""
        self.present: str | None = None
        """The seat of the human who has the screen."""
        self.viewpoint: str | None = None
        """The seat or `UMPIRE` whose view is asked for in a test game, or None for that of whoever is playing."""
        self.blanked = False
        self.hand_over_delayed = False
        """Whether a player keeps the screen for a moment after his turn, to see the result of his last shots."""
        self._acknowledged: str | None = None
        """The seat whose turn a lone human was last told of."""

    @property
    def is_test(self) -> bool:
        return self.sitting.kind == "test"

    @property
    def is_by_file(self) -> bool:
        return self.sitting.kind == "file"

    @property
    def has_secrets(self) -> bool:
        """Whether a match is under way."""
        game = self._history.game
        return game is not None and game.decision is not None and not self.is_test

    @property
    def _seats(self) -> list[str]:
        game = self._history.game
        return list(game.scenario.seats) if game else []

    @property
    def humans(self) -> list[str]:
        """The seats that humans play."""
        return [seat for seat in self._seats if self.sitting.level(seat) is None]

    @property
    def computer_levels(self) -> dict[str, Level]:
        """The level of each seat that the computer plays."""
        return {seat: level for seat in self._seats if (level := self.sitting.level(seat))}

    @property
    def awaited(self) -> str | None:
        """The seat whose player must take the screen, or whose turn must be acknowledged, before anything is shown."""
        game = self._history.game
        if game is None:
            return None
        if self.blanked:
            return self.viewing_seat or self._seats[0]
        deciding = game.decision.seat if game.decision else None
        if deciding and self.sitting.bid:
            return deciding
        if deciding and self._announces_turns and deciding != self._acknowledged:
            return deciding
        humans = self.humans
        if self.viewpoint is not None or len(humans) < 2 or self.hand_over_delayed:
            return None
        if deciding in humans:
            return deciding if deciding != self.present else None
        if self.present in humans:
            return None
        return min(humans, key=self.moves_watched)

    @property
    def _announces_turns(self) -> bool:
        """Whether a lone human is told of each turn before it begins. He is left to watch an animation first."""
        game = self._history.game
        if game is None or self.is_test or not game.ruleset.style.formal:
            return False
        if game.decision and game.decision.kind == CHOICE:
            # A question begins no turn, and one that is put to the computer is its secret.
            return False
        return len(self.humans) == 1 and not self._is_animating()

    def moves_watched(self, seat: str) -> int:
        """How many moves the game had when a seat's player last left the screen."""
        return self.sitting.watched.get(seat, 0)

    @property
    def viewing_seat(self) -> str | None:
        """The seat whose view is shown, or None for the umpire's."""
        if self.viewpoint == UMPIRE:
            return None
        if self.viewpoint is not None:
            return self.viewpoint
        humans = self.humans
        if self.present in humans:
            return self.present
        return humans[0] if humans else None

    @property
    def viewing_side(self) -> Side | None:
        """The side of the seat whose view is shown, or None for the umpire or a neutral."""
        game = self._history.game
        seat = self.viewing_seat
        if game is None or seat is None:
            return None
        side = game.scenario.side_of(game.scenario.seats[seat])
        return game.scenario.sides.get(side or "")

    @property
    def reader(self) -> str | None:
        """Whose secret goals may be shown: a side's, nobody's ("") or, for the umpire and at the end, all (None)."""
        shown = self._history.shown
        if self.viewing_seat is None or (shown and shown.decision is None):
            return None
        side = self.viewing_side
        return side.id if side else ""

    @property
    def view(self) -> View | None:
        """What the screen may show of the moment on show, or None while it is handed over or there is no game."""
        shown = self._history.shown
        if shown is None or self.awaited:
            return None
        return shown.view(self.viewing_seat)

    def seen(self, events: Iterable[Event]) -> list[Event]:
        """What the viewing seat learns of some events."""
        seat = self.viewing_seat
        return [known for event in events if (known := event.seen_by(seat))]

    @property
    def _decision_at_screen(self) -> Decision | None:
        """The pending decision, if the human at the screen may make it now."""
        game = self._history.game
        if game is None or game.decision is None or game.decision.seat not in self.humans:
            return None
        if self._history.is_looking_back or self.hand_over_delayed or self.awaited or self._has_unread_news():
            return None
        return game.decision

    @property
    def human_to_act(self) -> str | None:
        """The seat for which an order may be given at the screen now, if any. None may while there is a `question`."""
        decision = self._decision_at_screen
        return decision.seat if decision and decision.kind != CHOICE else None

    @property
    def question(self) -> Decision | None:
        """What the scenario asks of the human at the screen, if anything."""
        decision = self._decision_at_screen
        return decision if decision and decision.kind == CHOICE else None

    @property
    def waits_for_human(self) -> bool:
        """Whether the human at the screen is to act, or to answer a question."""
        return self._decision_at_screen is not None

    @property
    def may_undo(self) -> bool:
        return bool(self._history.has_undo and self.sitting.undo and self.waits_for_human)

    @property
    def may_go_back(self) -> bool:
        """Whether the player at the screen has just ended his turn, and seen nothing since."""
        game = self._history.game
        if game is None or not game.moves or self.blanked or not self.awaited:
            return False
        last = game.moves[-1]
        return last.seat == self.present and last.order.kind == END_TURN

    def sitting_to_save(self) -> Sitting:
        """The sitting, with a note that whoever has the screen has watched the game up to now."""
        game = self._history.game
        if game is None or self.present is None:
            return self.sitting
        return self.sitting.but(watched=self.sitting.watched | {self.present: len(game.moves)})

    def set_player(self, seat: str, level: Level | None) -> None:
        """Give a seat to the computer or, with None, to a human."""
        self.present = self.viewing_seat
        self.sitting = self.sitting.but(players=self.sitting.players | {seat: level or "human"})
        self._history.forget_undo()
        self._changed(SeatingChange.PLAYERS)

    def look_through(self, viewpoint: str | None) -> None:
        """Show the view of a seat, of the `UMPIRE` or, with None, of whoever is playing."""
        self.viewpoint = viewpoint
        self._changed(SeatingChange.VIEWPOINT)

    def blank(self, blanked: bool) -> None:
        """Hide the game from whoever has walked in, or show it again."""
        self.blanked = blanked
        self._changed(SeatingChange.BLANKING)

    def try_password(self, seat: str, password: str) -> bool:
        """Whether a password opens a seat. If the seat has yet to choose one, this becomes its password."""
        if self.sitting.asks_password(seat) and seat not in self.sitting.passwords:
            self.sitting = self.sitting.with_password(seat, password)
        return self.sitting.admits(seat, password)

    def admit(self, seat: str) -> None:
        """Give the screen to the awaited seat's player."""
        if self.blanked:
            self.blank(False)
        elif len(self.humans) == 1:
            self._acknowledged = seat
            self._changed(SeatingChange.PLAYERS)
        else:
            self.sitting = self.sitting_to_save()
            self.present = seat
            self._history.forget_undo()
            self._changed(SeatingChange.ARRIVAL)

    def answer_bid(self, seat: str) -> None:
        """Give the opponent the seat that he chooses. If that does not move first, the game goes to the proposer."""
        proposers_seat = next(other for other in self._seats if other != seat)
        self.sitting = self.sitting.with_sides_chosen(seat, proposers_seat)
        self.present = None if self.awaited == seat else seat
        self.proposing = False
        self._changed(SeatingChange.PLAYERS)
