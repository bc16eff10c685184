"""A slider through the game so far, to look back, replay, or play on from any point."""

from bisect import bisect_left

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from studio.widgets.dialogs import reporting
from studio.widgets.parts import button, icon_button, label, named
from studio.workspaces.play.table import Table

_SETTLING_MS = 25


class Timeline(QWidget):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Moment of the game")
        self.moment = label(role="muted")
        self._moments = [0]
        """The number of moves at each notch. In a match, the enemy's unseen orders have none."""
        self.back = icon_button("skip-previous", "Back a turn", lambda: self._by_turn(back=True))
        self.replay = icon_button("replay", "Replay from here", self._replay)
        self.onward = icon_button("skip-next", "On a turn", lambda: self._by_turn(back=False))
        self.play_on = button("Play on from here", table.play_on_from_here, "source-branch")
        self.now = button("Back to now", lambda: self._go(self._moments[-1]), primary=True)
        self.moment.setMinimumWidth(56)
        self._later = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._later.timeout.connect(lambda: self._go(self._moments[self.slider.sliderPosition()]))
        self.slider.actionTriggered.connect(lambda _: self._later.start())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 8, 3)
        for part in self.back, self.replay, self.onward, self.moment, self.slider, self.play_on, self.now:
            layout.addWidget(part, part is self.slider)
        for part in self.play_on, self.now:
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)

    def _go(self, moves: int) -> None:
        with reporting(self):
            if self._table.game:
                self._table.scrub(moves)

    def _replay(self) -> None:
        """From the present, it starts at the beginning."""
        with reporting(self):
            self._table.replay(self._moments[self.slider.value() % max(self.slider.maximum(), 1)])

    def _by_turn(self, back: bool) -> None:
        starts = [checkpoint.moves for checkpoint in self._table.game.checkpoints] if self._table.game else []
        here = len(self._table.shown.moves) if self._table.shown else 0
        earlier = (one for one in starts if one < here)
        later = (one for one in starts if one > here)
        self._go(max(earlier, default=0) if back else min(later, default=self._moments[-1]))

    def follow(self) -> None:
        game = self._table.game
        shown = self._table.shown
        view = self._table.view
        self.setVisible(view is not None and self._table.sitting.replay)
        if game and shown and view:
            if not self.slider.isSliderDown() and not self._later.isActive():
                self._moments = self._table.moments()
                self.slider.setMaximum(len(self._moments) - 1)
                self.slider.setPageStep(max(len(self._moments) // 20, 1))
                self.slider.setValue(bisect_left(self._moments, len(shown.moves)))
            self.moment.setText(
                "Now" if shown is game else f"{game.ruleset.turn_name} {view.turn}" if view.turn else "Set-up"
            )
            self.now.setVisible(shown is not game)
            self.play_on.setVisible(shown is not game and self._table.is_test)
