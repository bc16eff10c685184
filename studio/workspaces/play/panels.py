"""The panels beside a game. They serve any ruleset, from what it declares."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pydantic import ValidationError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.grid.hexes import Hex
from engine.model.fields import Data, Spec, describe
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.events import Event
from engine.play.game import Game
from engine.play.orders import Decision, Option, Order
from engine.play.ruleset import DEFAULT_LEVEL, LEVELS
from studio.widgets.dialogs import reporting
from studio.widgets.forms.base import Context
from studio.widgets.forms.dialog import fill_in
from studio.widgets.forms.nested import blank
from studio.widgets.parts import button, configured, empty, label, tip
from studio.widgets.theme import COLOURS
from studio.workspaces.play.table import Table


class Seats(QWidget):
    """Who plays each seat. It can be changed at any moment."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table, self._layout = table, QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.boxes: dict[str, QComboBox] = {}

    def refill(self, scenario: Scenario) -> None:
        while self._layout.rowCount():
            self._layout.removeRow(0)
        self.boxes = {id: QComboBox() for id in scenario.seats}
        for id, box in self.boxes.items():
            box.addItems(["You", *(f"Computer, {level}" for level in LEVELS)])
            box.setCurrentIndex(
                0 if id in self._table.humans else 1 + LEVELS.index(self._table.levels.get(id, DEFAULT_LEVEL))
            )
            box.activated.connect(lambda index, id=id: self._table.seat(id, LEVELS[index - 1] if index else None))
            self._layout.addRow(label(scenario.seats[id].title[:20]), box)


class Decisions(QWidget):
    """A button for each way to answer the pending decision. One that needs more opens its form."""

    def __init__(self, table: Table, pick_hex: Callable[[QWidget, str], Hex], give: Callable[[Order], None]) -> None:
        super().__init__()
        self._table, self._pick_hex, self._give = table, pick_hex, give
        self._unit: str | None = None
        self._shown: Decision | None = None
        self.buttons: dict[str, QPushButton] = {}
        self.prompt, self._grid = label(wrap=True), QGridLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.prompt)
        layout.addLayout(self._grid)

    def _open_fields(self, option: Option) -> tuple[Data, list[Spec]]:
        """What is known already, with the selected unit as the first unit asked for, and the fields still open."""
        fields = [field for field in describe(option.form).fields if field.name not in ("reason", *option.given)]
        subject = next((field for field in fields if field.table == "units"), None)
        if subject and self._unit and self._unit in option.choices.get(subject.name, [self._unit]):
            return option.given | {subject.name: self._unit}, [field for field in fields if field is not subject]
        return option.given, fields

    def follow(self, unit: str | None) -> None:
        game, self._unit = self._table.game, unit
        decision = game.decision if game and self._table.human_to_act else None
        self.setVisible(decision is not None)
        if game is None or decision is None:
            return
        self.prompt.setText(f"{game.scenario.seats[decision.seat].title}: {decision.prompt}")
        if self._shown is None or decision.options != self._shown.options:
            empty(self._grid)
            self.buttons = {}
            for place, option in enumerate(decision.options):
                last = place == len(decision.options) - 1
                self.buttons[option.label] = made = button(option.label, partial(self._choose, option), primary=last)
                self._grid.addWidget(made, place // 2, place % 2, 1, 2 if last and place % 2 == 0 else 1)
        self._shown = decision
        for option in decision.options:
            given, fields = self._open_fields(option)
            refusal = None if fields else game.refusal(option.form.model_validate(given))
            self.buttons[option.label].setEnabled(refusal is None)
            self.buttons[option.label].setToolTip(tip(refusal or ""))

    def _context(self, game: Game, option: Option, fields: list[Spec]) -> Context:
        """A form offers only the units that the seat knows of."""
        known, choices = [counter.id for counter in game.view(self._table.human_to_act).counters()], {}
        for field in fields:
            table = (field.item or field).table
            if field.name in option.choices or table == "units":
                records = game.scenario.table(table) if table else {}
                ids = option.choices.get(field.name, known)
                choices[field.name] = {id: records[id].title if id in records else id for id in ids}
        return Context(lambda: game.scenario, self._pick_hex, choices)

    def _choose(self, option: Option) -> None:
        game, (given, fields) = self._table.game, self._open_fields(option)
        with reporting(self):
            if game and fields:
                spec = replace(describe(option.form), fields=tuple(fields))
                given = given | fill_in(
                    self, option.label, spec, blank(spec), self._context(game, option, fields), "Give the order"
                )
            try:
                order = option.form.model_validate(given)
            except ValidationError:
                raise BadInput(
                    "The order was not given, because part of it was left empty or is out of range."
                ) from None
            self._give(order)


class Log(QListWidget):
    """The game in words, as one seat knows it. Clicking a line shows its place."""

    def __init__(self, reveal: Callable[[Hex], None]) -> None:
        super().__init__()
        configured(self, uniformItemSizes=True)
        self._of: tuple[Game | None, str | None] = None, None
        self._told = 0
        self.itemClicked.connect(lambda item: reveal(Hex(*at)) if (at := item.data(Qt.ItemDataRole.UserRole)) else None)

    def follow(self, game: Game | None, eyes: str | None) -> None:
        if self._of != (game, eyes):
            self._of, self._told = (game, eyes), 0
            self.clear()
        if game and self._told < len(game.events):
            for event in filter(None, (event.seen_by(eyes) for event in game.events[self._told :])):
                self._add(event, game.ruleset.narrate(event, game.scenario))
            self._told = len(game.events)
            self.scrollToBottom()

    def _add(self, event: Event, text: str) -> None:
        item, place = QListWidgetItem(text, self), event.facts.get("at") or event.facts.get("path", [None])[-1]
        item.setData(Qt.ItemDataRole.UserRole, place)
        if place is None or event.facts.get("kills"):
            item.setForeground(COLOURS["accent" if place is None else "error"])
