"""The panel from which a batch is set going."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QProgressBar, QSpinBox, QVBoxLayout, QWidget

from engine.balance.batch import MOST_GAMES, Plan
from engine.balance.worker_pools import MOST_WORKERS
from engine.play.ruleset import DEFAULT_LEVEL, LEVELS
from studio.widgets.parts import button, configured, label, named, tip

_MARGINS = {"After a number of games": 0.0} | {
    f"When sure to ±{points} points": points / 100 for points in (10, 5, 3, 2, 1)
}


def _spin(low: int, high: int, value: int, help: str, step: int = 1) -> QSpinBox:
    return configured(QSpinBox(), minimum=low, maximum=high, value=value, singleStep=step, toolTip=tip(help))


class Controls(QWidget):
    def __init__(self, run: Callable[[str], object]) -> None:
        """`run` is given the id of a command."""
        super().__init__()
        self.players = [named(QComboBox(), f"The {side} side's player") for side in ("first", "second")]
        self._names = [label(), label()]
        self.ending = configured(QComboBox(), toolTip=tip("A closer figure takes more games: ±5 takes about 400."))
        self.games = _spin(1, MOST_GAMES, 200, "How many games to play.", 50)
        self.seed = _spin(0, 999_999_999, 1, "The same seed plays the same games.")
        self.workers = _spin(
            1, MOST_WORKERS, min(os.cpu_count() or 1, MOST_WORKERS), "More are faster, and give the same results."
        )
        self.check = configured(QCheckBox("Check at another level"), checked=True)
        self.check.setToolTip(tip("Afterwards, play a quarter as many games between other computer players."))
        self._form = form = QFormLayout(settings := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        for name, box in zip(self._names, self.players, strict=True):
            box.addItems([level.capitalize() for level in LEVELS])
            box.setCurrentIndex(LEVELS.index(DEFAULT_LEVEL))
            form.addRow(name, box)
        self.ending.addItems(list(_MARGINS))
        for title, box_or_spin in (
            ("Stop", self.ending),
            ("Games", self.games),
            ("Seed", self.seed),
            ("Processes", self.workers),
        ):
            form.addRow(title, box_or_spin)
        form.addRow(self.check)
        self.ending.currentIndexChanged.connect(lambda index: form.setRowVisible(self.games, not index))
        self.go = button("Play the batch", lambda: run("play_batch"), "play", primary=True)
        self.cancel = button("Cancel", lambda: run("cancel_batch"), "stop")
        self.bar = configured(QProgressBar(), format="%v of %m")
        self.status = label(role="muted", wrap=True)
        self._more = {
            id: button(text, partial(run, id), icon)
            for id, text, icon in (
                ("tune", "Tune it…", "tune-vertical"),
                ("compare_revisions", "Compare with a file…", "compare-horizontal"),
                ("save_report", "Save the report…", "file-chart-outline"),
            )
        }
        self._settings = settings
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 12, 12, 12)
        for part in label("Computer players", "title"), settings, self.go, self.cancel, self.bar, self.status:
            layout.addWidget(part)
        layout.addSpacing(14)
        for part in self._more.values():
            layout.addWidget(part)
        layout.addStretch(1)

    @property
    def levels(self) -> list[str]:
        return [LEVELS[box.currentIndex()] for box in self.players]

    @property
    def plan(self) -> Plan:
        margin = _MARGINS[self.ending.currentText()]
        return Plan(MOST_GAMES if margin else self.games.value(), self.seed.value(), margin)

    def name_sides(self, titles: Sequence[str]) -> None:
        for name, box, title in zip(self._names, self.players, titles, strict=False):
            name.setText(title[:16])
            box.setAccessibleName(f"The player of {title}")

    def show_state(self, busy: bool, resumes: bool, enabled: Callable[[str], bool]) -> None:
        self._settings.setEnabled(not busy)
        self.go.setText("Resume the batch" if resumes else "Play the batch")
        for part, shown in (self.go, not busy), (self.cancel, busy), (self.bar, busy):
            part.setVisible(shown)
        for id, more in self._more.items():
            more.setEnabled(enabled(id))

    def show_progress(self, doing: str, done: int, games: int) -> None:
        configured(self.bar, maximum=games, value=done)
        self.status.setText(doing)
