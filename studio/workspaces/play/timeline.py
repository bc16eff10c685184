"""A slider through the game so far, to look back, replay, or play on from any point."""

from bisect import bisect_left

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from engine.model.calendar import date_in_words
from studio.widgets.dialogs import reporting_errors
from studio.widgets.parts import button, icon_button, label, named
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.playback import Playback
from studio.workspaces.play.seating import Seating

_SETTLING_MS = 25
"""How long the slider must rest before the game is rebuilt at that moment."""
_PAGE_STEPS = 20
_MOMENT_WIDTH = 56
_DATED_MOMENT_WIDTH = 108
"""Room for the longest that the moment is likely to be, so that the slider stays still under the mouse."""


class Timeline(QWidget):
    """The bar under the map. It is hidden if the game allows no replays."""

    def __init__(self, history: GameHistory, seating: Seating, playback: Playback) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._playback = playback
        self._moments = [0]
        """The number of moves at each notch. In a match, the enemy's unseen orders have none."""
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Moment of the game")
        self.moment = label(role="muted")
        self.back = icon_button("skip-previous", "Back a turn", self._go_back_a_turn)
        self.replay = icon_button("replay", "Replay from here", self._replay)
        self.onward = icon_button("skip-next", "On a turn", self._go_on_a_turn)
        self.play_on = button("Play on from here", self._play_on, "source-branch")
        self.now = button("Back to now", lambda: self._go_to(self._moments[-1]), primary=True)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(lambda: self._go_to(self._moments[self.slider.sliderPosition()]))
        self.slider.actionTriggered.connect(lambda _: self._settling.start())

        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 8, 3)
        for part in self.back, self.replay, self.onward, self.moment, self.slider, self.play_on, self.now:
            layout.addWidget(part)
        layout.setStretchFactor(self.slider, 1)
        # The slider must not change its length under the mouse as these two appear.
        for part in self.play_on, self.now:
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)

    def follow(self) -> None:
        game = self._history.game
        shown = self._history.shown
        view = self._seating.view
        self.setVisible(view is not None and self._seating.sitting.replay)
        if game is None or shown is None or view is None:
            return
        if not self.slider.isSliderDown() and not self._settling.isActive():
            self._set_slider(len(shown.moves))
        self._make_room_for_date(game.scenario.about.calendar is not None)
        is_looking_back = self._history.is_looking_back
        if not is_looking_back:
            self.moment.setText("Now")
        elif view.turn:
            date = date_in_words(game.scenario, game.ruleset.schema, view.turn, year=False)
            self.moment.setText(f"{game.ruleset.turn_name} {view.turn}\n{date}".strip())
        else:
            self.moment.setText("Set-up")
        self.now.setVisible(is_looking_back)
        self.play_on.setVisible(is_looking_back and self._seating.is_test)

    def _make_room_for_date(self, is_dated: bool) -> None:
        """A date goes under its turn, in smaller type."""
        width = _DATED_MOMENT_WIDTH if is_dated else _MOMENT_WIDTH
        if width != self.moment.minimumWidth():
            self.moment.setMinimumWidth(width)
            self.moment.setStyleSheet("font-size: 11px" if is_dated else "")

    def _set_slider(self, moves_shown: int) -> None:
        if self._seating.has_secrets:
            self._moments = self._history.moments_known_to(self._seating.viewing_seat)
        else:
            self._moments = self._history.moments()
        self.slider.setMaximum(len(self._moments) - 1)
        self.slider.setPageStep(max(len(self._moments) // _PAGE_STEPS, 1))
        self.slider.setValue(bisect_left(self._moments, moves_shown))

    def _go_to(self, moves: int) -> None:
        with reporting_errors(self):
            if self._history.game:
                self._history.scrub(moves)

    def _go_back_a_turn(self) -> None:
        game = self._history.game
        shown = self._history.shown
        if game and shown:
            earlier = [checkpoint.moves for checkpoint in game.checkpoints if checkpoint.moves < len(shown.moves)]
            self._go_to(max(earlier, default=0))

    def _go_on_a_turn(self) -> None:
        game = self._history.game
        shown = self._history.shown
        if game and shown:
            later = [checkpoint.moves for checkpoint in game.checkpoints if checkpoint.moves > len(shown.moves)]
            self._go_to(min(later, default=self._moments[-1]))

    def _replay(self) -> None:
        """Replay from the moment on show or, from the present, from the beginning."""
        notch = self.slider.value()
        if notch == self.slider.maximum():
            notch = 0
        with reporting_errors(self):
            self._playback.replay(self._moments[notch])

    def _play_on(self) -> None:
        self._history.play_on_from_here()
        self._playback.pause(False)
