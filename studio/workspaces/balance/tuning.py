"""Asking what to tune for, and offering what the tuner has found."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.balance.tuning import USUAL_GAMES, Tuning
from engine.model.fields import Spec
from studio.document.document import Document
from studio.widgets.forms.dialog import edit_in_dialog
from studio.widgets.parts import button, label, row
from studio.workspaces.shared.records import form_context

_NOTE = (
    "The tuner looks for a small change that meets your target, with a draw as half a win. It plays about five times "
    "as many games as it confirms with, and changes nothing until you agree."
)


class Aim(NamedTuple):
    """What the designer asks of the tuner."""

    target: float
    """The first side's share of the wins."""
    levers: list[str]
    """The ids of what it may change."""
    games: int


def ask_for_aim(parent: QWidget, document: Document) -> Aim:
    """Ask what to tune for. Raises `Cancelled`."""
    levers = document.ruleset.levers
    first_side = next(iter(document.scenario.sides.values()))
    switches = tuple(Spec("switch", id, lever.title) for id, lever in levers.items())
    fields = (
        Spec("whole", "target", f"Share for {first_side.title[:24]} (%)", low=5, high=95),
        Spec("whole", "games", "Games to confirm it", low=20, high=10_000),
        Spec("group", "levers", "It may change", fields=switches),
    )
    spec = Spec("group", fields=fields)
    suggested = {"target": 50, "games": USUAL_GAMES, "levers": dict.fromkeys(levers, True)}
    answers = edit_in_dialog(parent, "Tune the scenario", spec, suggested, form_context(document), "Tune", _NOTE)
    chosen_levers = [id for id in levers if answers["levers"][id]]
    return Aim(answers["target"] / 100, chosen_levers, answers["games"])


def _headline(tuning: Tuning) -> str:
    if not tuning.reached:
        return "Out of reach"
    return "A change that works" if tuning.nearest.changes else "On target"


class Offer(QWidget):
    """The page that shows what the tuner has found, with a button that makes its change."""

    def __init__(self, accept: Callable[[], object]) -> None:
        super().__init__()
        self._headline = label(role="headline", wrap=True)
        self._account = label(wrap=True)
        self._changes = label(role="banner", wrap=True)
        self._note = label(role="muted", wrap=True)
        self._apply = button("", accept, "check", primary=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(23, 8, 23, 8)
        layout.setSpacing(10)
        for part in self._headline, self._account, self._changes, row(self._apply, None), self._note:
            layout.addWidget(part)
        layout.addStretch(1)

    def show_tuning(self, tuning: Tuning, is_current: bool, is_applied: bool) -> None:
        """Show a tuning. Its change is on offer only while the scenario `is_current`, as it was when tuned."""
        changes = tuning.nearest.changes
        self._headline.setText(_headline(tuning))
        self._account.setText("\n".join(tuning.account()))
        self._changes.setText("\n".join(changes))
        self._changes.setVisible(bool(changes))
        self._apply.setText("Make the change" if tuning.reached else "Make this change anyway")
        self._apply.setVisible(bool(changes) and is_current)
        if is_current or not changes:
            self._note.clear()
        elif is_applied:
            self._note.setText("It is done. Undo takes it all back.")
        else:
            self._note.setText("You have edited the scenario since. Undo that, or tune it again.")
