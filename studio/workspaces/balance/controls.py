"""The panel from which a batch is set going."""

import os
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QProgressBar, QSpinBox, QVBoxLayout, QWidget

from engine.balance.batch import MOST_GAMES, Plan
from engine.balance.worker_pools import MOST_WORKERS
from engine.play.ruleset import DEFAULT_LEVEL, LEVELS, LEVELS_IN_WORDS
from studio.widgets.commands import Commands
from studio.widgets.parts import button, configured, label, named, tip

_MARGINS = {
    "After a number of games": 0.0,
    "When sure to ±10 points": 0.10,
    "When sure to ±5 points": 0.05,
    "When sure to ±3 points": 0.03,
    "When sure to ±2 points": 0.02,
    "When sure to ±1 points": 0.01,
}
"""The ways to end a batch, each with the margin of error that it waits for, if any."""
_LARGEST_SEED = 999_999_999


def _spin_box(low: int, high: int, value: int, help: str, step: int = 1) -> QSpinBox:
    return configured(QSpinBox(), minimum=low, maximum=high, value=value, singleStep=step, toolTip=tip(help))


def _level_box(name: str) -> QComboBox:
    box = named(QComboBox(), name)
    box.addItems([level.capitalize() for level in LEVELS])
    box.setCurrentIndex(LEVELS.index(DEFAULT_LEVEL))
    box.setToolTip(tip(LEVELS_IN_WORDS))
    return box


class Controls(QWidget):
    """A batch's settings, its progress, and a button for each of the workspace's commands."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._side_labels = [label(), label()]
        self.players = [_level_box("The first side's player"), _level_box("The second side's player")]
        self.ending = configured(QComboBox(), toolTip=tip("A closer figure takes more games: ±5 takes about 400."))
        self.ending.addItems(list(_MARGINS))
        self.games = _spin_box(1, MOST_GAMES, 200, "How many games to play.", step=50)
        self.seed = _spin_box(0, _LARGEST_SEED, 1, "The same seed plays the same games.")
        cores = min(os.cpu_count() or 1, MOST_WORKERS)
        self.workers = _spin_box(1, MOST_WORKERS, cores, "More are faster, and give the same results.")
        self.check = configured(QCheckBox("Check at another level"), checked=True)
        self.check.setToolTip(tip("Afterwards, play a quarter as many games between other computer players."))
        self._settings = self._make_settings_form()
        self.go = button("Play the batch", partial(commands.run, "play_batch"), "play", primary=True)
        self.cancel = button("Cancel", partial(commands.run, "cancel_batch"), "stop")
        self.bar = configured(QProgressBar(), format="%v of %m")
        self.status = label(role="muted", wrap=True)
        self._other_buttons = {
            id: button(text, partial(commands.run, id), icon)
            for id, text, icon in (
                ("tune", "Tune it…", "tune-vertical"),
                ("compare_revisions", "Compare with a file…", "compare-horizontal"),
                ("save_report", "Save the report…", "file-chart-outline"),
            )
        }
        self._lay_out()

    def _make_settings_form(self) -> QWidget:
        settings = QWidget()
        form = QFormLayout(settings)
        form.setContentsMargins(0, 0, 0, 0)
        for side_label, box in zip(self._side_labels, self.players, strict=True):
            form.addRow(side_label, box)
        form.addRow("Stop", self.ending)
        form.addRow("Games", self.games)
        form.addRow("Seed", self.seed)
        form.addRow("Processes", self.workers)
        form.addRow(self.check)
        self.ending.currentIndexChanged.connect(lambda _: form.setRowVisible(self.games, self._margin == 0))
        return settings

    def _lay_out(self) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 12, 12, 12)
        for part in label("Computer players", "title"), self._settings, self.go, self.cancel, self.bar, self.status:
            layout.addWidget(part)
        layout.addSpacing(14)
        for part in self._other_buttons.values():
            layout.addWidget(part)
        layout.addStretch(1)

    @property
    def levels(self) -> list[str]:
        """The level of each side's computer player."""
        return [LEVELS[box.currentIndex()] for box in self.players]

    @property
    def _margin(self) -> float:
        return _MARGINS[self.ending.currentText()]

    @property
    def plan(self) -> Plan:
        games = MOST_GAMES if self._margin else self.games.value()
        return Plan(games, self.seed.value(), self._margin)

    def name_sides(self, titles: Sequence[str]) -> None:
        for side_label, box, title in zip(self._side_labels, self.players, titles, strict=False):
            side_label.setText(title[:16])
            box.setAccessibleName(f"The player of {title}")

    def show_state(self, is_busy: bool, would_resume: bool) -> None:
        self._settings.setEnabled(not is_busy)
        self.go.setText("Resume the batch" if would_resume else "Play the batch")
        self.go.setVisible(not is_busy)
        self.cancel.setVisible(is_busy)
        self.bar.setVisible(is_busy)
        for id, other_button in self._other_buttons.items():
            other_button.setEnabled(bool(self._commands.declared[id].enabled()))

    def show_progress(self, doing: str, done: int, games: int) -> None:
        configured(self.bar, maximum=games, value=done)
        self.status.setText(doing)
