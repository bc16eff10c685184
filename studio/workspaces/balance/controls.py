"""The panel from which the lab is set going."""

import os
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.balance.assessing import USUAL_MARGIN
from engine.balance.batch import MOST_GAMES, Plan
from engine.balance.worker_pools import MOST_WORKERS
from engine.play.ruleset import DEFAULT_LEVEL, LEVELS, LEVELS_IN_WORDS
from studio.widgets.commands import Commands
from studio.widgets.parts import button, column, configured, label, named, tip
from studio.widgets.theme import icon

_SURENESS = {
    "A glance": 0.25,
    "Rough": 0.15,
    "Quick": 0.10,
    "Usual": USUAL_MARGIN,
    "Close": 0.05,
    "Very close": 0.03,
}
"""How sure an assessment can be asked to be, each with its margin of error."""
_ENDINGS = {
    "After some games": 0.0,
    "When sure to ±10": 0.10,
    "When sure to ±5": 0.05,
    "When sure to ±3": 0.03,
    "When sure to ±2": 0.02,
    "When sure to ±1": 0.01,
}
"""The ways to end a batch, each with the margin of error that it waits for, if any."""
_LARGEST_SEED = 999_999_999
_BATCH_NOTE = "Both sides follow your orders, and look for no better plan."


def _spin_box(low: int, high: int, value: int, help: str, step: int = 1) -> QSpinBox:
    return configured(QSpinBox(), minimum=low, maximum=high, value=value, singleStep=step, toolTip=tip(help))


def _level_box(name: str) -> QComboBox:
    box = named(QComboBox(), name)
    box.addItems([level.capitalize() for level in LEVELS])
    box.setCurrentIndex(LEVELS.index(DEFAULT_LEVEL))
    box.setToolTip(tip(LEVELS_IN_WORDS))
    return box


def _form(*rows: tuple[str | QWidget, QWidget]) -> tuple[QWidget, QFormLayout]:
    widget = QWidget()
    form = QFormLayout(widget)
    form.setContentsMargins(0, 0, 0, 0)
    form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
    for title, control in rows:
        form.addRow(label(title) if isinstance(title, str) else title, control)
    return widget, form


def _folded(title: str, content: QWidget) -> QWidget:
    """Some content that is hidden until its title is clicked."""
    heading = configured(QToolButton(), text=title, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def show_content(is_shown: bool) -> None:
        content.setVisible(is_shown)
        heading.setIcon(icon("chevron-down" if is_shown else "chevron-right"))

    heading.clicked.connect(lambda: show_content(content.isHidden()))
    folded = column(heading, content)
    show_content(False)
    return folded


class Controls(QWidget):
    """How sure to be, the lab's progress, and a button for each command. The other settings are folded away."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._buttons: dict[str, QPushButton] = {}
        self.sureness = configured(QComboBox(), toolTip=tip("Twice as sure takes up to four times as many games."))
        for title, margin in _SURENESS.items():
            self.sureness.addItem(f"{title}: ±{100 * margin:.0f} points", margin)
        self.sureness.setCurrentIndex(self.sureness.findData(USUAL_MARGIN))
        self.go = self._button("assess", "Assess it", "play", primary=True)
        self.cancel = button("Cancel", partial(commands.run, "cancel_batch"), "stop")
        self.bar = configured(QProgressBar(), format="%v of about %m games")
        self.status = label(role="muted", wrap=True)

        self._side_labels = [label(), label()]
        self.players = [_level_box("The first side's player"), _level_box("The second side's player")]
        self.ending = configured(QComboBox(), toolTip=tip("A closer figure takes more games: ±5 takes about 400."))
        self.ending.addItems(list(_ENDINGS))
        self.games = _spin_box(1, MOST_GAMES, 200, "How many games to play.", step=50)
        self.check = configured(QCheckBox("Check at another level"), checked=True)
        self.check.setToolTip(tip("Afterwards, play a quarter as many games between other computer players."))
        self.play_batch = self._button("play_batch", "Play the batch", "play-outline")

        self.seed = _spin_box(0, _LARGEST_SEED, 1, "The same seed plays the same games.")
        cores = min(os.cpu_count() or 1, MOST_WORKERS)
        self.workers = _spin_box(1, MOST_WORKERS, cores, "More are faster, and give the same results.")
        self._lay_out()

    def _button(self, command: str, text: str, icon_name: str, primary: bool = False) -> QPushButton:
        self._buttons[command] = button(text, partial(self._commands.run, command), icon_name, primary)
        return self._buttons[command]

    def _lay_out(self) -> None:
        sureness, _ = _form(("How sure", self.sureness))
        players = zip(self._side_labels, self.players, strict=True)
        batch_settings, batch_form = _form(*players, ("Stop", self.ending), ("Games", self.games))
        batch_form.addRow(self.check)
        self.ending.currentIndexChanged.connect(lambda _: batch_form.setRowVisible(self.games, not self.plan.margin))
        more_settings, _ = _form(("Seed", self.seed), ("Processes", self.workers))
        self._settings = sureness, batch_settings, more_settings
        compare = self._button("compare_revisions", "Compare with a file…", "compare-horizontal")
        batch = column(label(_BATCH_NOTE, "muted", wrap=True), batch_settings, self.play_batch, compare)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 12, 12, 12)
        for part in sureness, self.go, self.cancel, self.bar, self.status:
            layout.addWidget(part)
        layout.addWidget(self._button("tune", "Tune it…", "tune-vertical"))
        layout.addWidget(self._button("real_history", "What really happened…", "history"))
        layout.addWidget(self._button("add_playtests", "Add playtesters' games…", "account-multiple-plus-outline"))
        layout.addWidget(self._button("save_report", "Save the report…", "file-chart-outline"))
        layout.addSpacing(10)
        layout.addWidget(_folded("A batch as written", batch))
        layout.addWidget(_folded("More settings", more_settings))
        layout.addStretch(1)

    @property
    def margin(self) -> float:
        """How sure an assessment is to be."""
        return float(self.sureness.currentData())

    @property
    def levels(self) -> list[str]:
        """The level of each side's computer player in a batch."""
        return [LEVELS[box.currentIndex()] for box in self.players]

    @property
    def plan(self) -> Plan:
        """Which games a batch is to play."""
        margin = _ENDINGS[self.ending.currentText()]
        return Plan(MOST_GAMES if margin else self.games.value(), self.seed.value(), margin)

    def name_sides(self, titles: Sequence[str]) -> None:
        for side_label, box, title in zip(self._side_labels, self.players, titles, strict=False):
            side_label.setText(title[:16])
            box.setAccessibleName(f"The player of {title}")

    def show_state(self, is_busy: bool, resumes_assessment: bool, resumes_batch: bool) -> None:
        for settings in self._settings:
            settings.setEnabled(not is_busy)
        self.go.setText("Resume the assessment" if resumes_assessment else "Assess it")
        self.play_batch.setText("Resume the batch" if resumes_batch else "Play the batch")
        self.go.setVisible(not is_busy)
        self.cancel.setVisible(is_busy)
        self.bar.setVisible(is_busy)
        for id, command_button in self._buttons.items():
            command_button.setEnabled(bool(self._commands.declared[id].enabled()))

    def show_progress(self, doing: str, done: int, games: int) -> None:
        configured(self.bar, maximum=games, value=done)
        self.status.setText(doing)
