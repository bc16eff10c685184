"""Asking what to tune for, and offering what the tuner has found."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from engine.balance.tuning import USUAL_GAMES, Fix, Tuning, unlocked_levers
from engine.model.fields import Spec
from engine.play.levers import Lock
from engine.play.ruleset import Ruleset
from studio.document.document import Document
from studio.publish.balance_verdict import Offered, offers, scales
from studio.widgets.forms.dialog import edit_in_dialog
from studio.widgets.parts import button, clear_layout, label, row
from studio.workspaces.balance.results_page import ChartView
from studio.workspaces.shared.records import form_context

_NOTE = (
    "The tuner looks for up to three small changes that meet your target when both sides play their best plans, and "
    "that no cheap trick exploits. It plays several thousand games, and changes nothing until you agree."
)
_LOCKS: dict[Lock, str] = {"forces": "The forces", "arrivals": "When they arrive", "length": "The length"}
_WIDEST_CARD = 520


class Aim(NamedTuple):
    """What the designer asks of the tuner."""

    target: float = 0.5
    """The first side's share, with a draw as half a win."""
    games: int = USUAL_GAMES
    locks: tuple[Lock, ...] = ()
    unwanted: tuple[str, ...] = ()
    """The ids of the levers that history leaves free, but that the designer does not."""

    def levers(self, ruleset: Ruleset) -> list[str]:
        """The ids of what the tuner may change."""
        return [id for id in unlocked_levers(ruleset, self.locks) if id not in self.unwanted]


def ask_for_aim(parent: QWidget, document: Document, last: Aim) -> Aim:
    """Ask what to tune for, starting from the `last` answer. Raises `Cancelled`."""
    levers = document.ruleset.levers
    first_side = next(iter(document.scenario.sides.values()))
    locks = [lock for lock in _LOCKS if any(lever.lock == lock for lever in levers.values())]
    free = unlocked_levers(document.ruleset, _LOCKS)
    lock_switches = tuple(Spec("switch", lock, _LOCKS[lock]) for lock in locks)
    lever_switches = tuple(Spec("switch", id, levers[id].title) for id in free)
    groups = (
        Spec("group", "locks", "Lock what history fixes", fields=lock_switches),
        Spec("group", "levers", "The tuner is free to change", fields=lever_switches),
    )
    fields = (
        Spec("whole", "target", f"Share for {first_side.title[:24]} (%)", low=5, high=95),
        Spec("whole", "games", "Games to confirm each fix", low=20, high=10_000),
        *(group for group in groups if group.fields),
    )
    suggested = {
        "target": round(100 * last.target),
        "games": last.games,
        "locks": {lock: lock in last.locks for lock in locks},
        "levers": {id: id not in last.unwanted for id in free},
    }
    spec = Spec("group", fields=fields)
    answers = edit_in_dialog(parent, "Tune the scenario", spec, suggested, form_context(document), "Tune", _NOTE)
    locked = tuple(lock for lock in locks if answers["locks"][lock])
    unwanted = tuple(id for id in free if not answers["levers"][id])
    return Aim(answers["target"] / 100, answers["games"], locked, unwanted)


def _headline(tuning: Tuning) -> str:
    if not tuning.reached:
        return "Out of reach"
    if not tuning.nearest.changes:
        return "On target"
    return "A fix that works" if len(tuning.fixes) == 1 else f"{len(tuning.fixes)} fixes to choose from"


class _FixCard(QFrame):
    """One fix: its changes, how the scenario then plays, and the button that makes it."""

    def __init__(self, offered: Offered, meets_target: bool, accept: Callable[[Fix], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMaximumWidth(_WIDEST_CARD)
        self.fix = offered.fix
        text = f"Make {offered.title.lower()}" if meets_target else "Make this change anyway"
        self.make = button(text, partial(accept, self.fix), "check", primary=meets_target)
        self.done = label("It is done. Undo takes it all back.", "strong", wrap=True)
        picture = ChartView()
        picture.show_chart(scales(self.fix.after))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 10, 12, 12)
        layout.addWidget(label(offered.title, "title"))
        layout.addWidget(label("\n".join(self.fix.changes), wrap=True))
        layout.addStretch(1)
        layout.addWidget(picture)
        layout.addWidget(label(self.fix.account(), "muted", wrap=True))
        if offered.warning:
            layout.addWidget(label(offered.warning, "error", wrap=True))
        layout.addWidget(row(self.make, None))
        layout.addWidget(self.done)


class Offer(QWidget):
    """The page that shows what the tuner has found. `accept` is given the fix whose button is pressed."""

    def __init__(self, accept: Callable[[Fix], object]) -> None:
        super().__init__()
        self._accept = accept
        self._tuning: Tuning | None = None
        self._cards: list[_FixCard] = []
        self._headline = label(role="headline", wrap=True)
        self._account = label(wrap=True)
        self._note = label(role="banner", wrap=True)
        self._card_row = QHBoxLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(23, 8, 23, 8)
        layout.setSpacing(10)
        for part in self._headline, self._account, self._note:
            layout.addWidget(part)
        layout.addLayout(self._card_row)
        layout.addStretch(1)

    def _fill(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._headline.setText(_headline(tuning))
        self._account.setText("\n".join(tuning.account()))
        clear_layout(self._card_row)
        self._cards = [_FixCard(offered, tuning.reached, self._accept) for offered in offers(tuning)]
        for card in self._cards:
            self._card_row.addWidget(card, 1)
        self._card_row.addStretch()

    def show_tuning(self, tuning: Tuning, is_current: bool, made: Fix | None) -> None:
        """Show a tuning. Its fixes are on offer only while the scenario `is_current`, as it was when tuned."""
        if tuning is not self._tuning:
            self._fill(tuning)
        for card in self._cards:
            card.make.setEnabled(is_current)
            card.make.setVisible(card.fix is not made)
            card.done.setVisible(card.fix is made)
        self._note.setText("You have edited the scenario since. Undo that, or tune it again.")
        self._note.setVisible(not is_current and made is None)
