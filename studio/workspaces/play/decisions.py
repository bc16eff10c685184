"""Buttons that answer the pending decision of any ruleset, from what it declares."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pydantic import ValidationError
from PySide6.QtWidgets import (
    QGridLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.grid.hexes import Hex
from engine.model.fields import Data, Spec, describe
from engine.model.limits import BadInput
from engine.play.game import Game
from engine.play.group_orders import subject
from engine.play.orders import Option
from studio.widgets.dialogs import reporting
from studio.widgets.forms.base import Context
from studio.widgets.forms.dialog import fill_in
from studio.widgets.forms.nested import blank
from studio.widgets.parts import button, empty, label, tip
from studio.workspaces.play.order_tool import Give
from studio.workspaces.play.table import Table

ANSWER_KEYS = 7


def _is_for_a_unit(option: Option) -> bool:
    """An option that lists the units to choose among asks for one in its form."""
    return subject(option.form) not in (None, *option.choices, *option.given)


class Decisions(QWidget):
    """A button for each way to answer the pending decision. One that needs more opens its form.

    The panel `for_units` has those that are given to the selected unit, and the other panel the rest.
    """

    def __init__(self, table: Table, pick_hex: Callable[[QWidget, str], Hex], give: Give, for_units: bool) -> None:
        super().__init__()
        self._for_units = for_units
        self._table = table
        self._pick_hex = pick_hex
        self._give = give
        self._unit: str | None = None
        self._shown: list[Option] = []
        self.buttons: dict[str, QPushButton] = {}
        self.prompt = label(wrap=True)
        self._grid = QGridLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.prompt)
        layout.addLayout(self._grid)
        self._grid.setSpacing(4)

    def _open_fields(self, option: Option) -> tuple[Data, list[Spec]]:
        """What is known already, with the selected unit as the first unit asked for, and the fields still open."""
        fields = [field for field in describe(option.form).fields if field.name not in ("reason", *option.given)]
        first = next((field for field in fields if field.table == "units"), None)
        if first and self._unit and self._unit in option.choices.get(first.name, [self._unit]):
            return option.given | {first.name: self._unit}, [field for field in fields if field is not first]
        return option.given, fields

    def follow(self, unit: str | None) -> None:
        game = self._table.game
        self._unit = unit
        decision = game.decision if game and self._table.human_to_act else None
        options = [
            one
            for one in (decision.options if decision else ())
            if one.listed and _is_for_a_unit(one) == self._for_units
        ]
        commanded = (
            game
            and unit
            and any(
                counter.id == unit and counter.formation for counter in game.view(self._table.human_to_act).counters()
            )
        )
        self.setVisible(bool(options and (commanded or not self._for_units)))
        if game is None or decision is None or self.isHidden():
            return
        self.prompt.setText(f"{game.scenario.seats[decision.seat].title}: {decision.prompt}")
        self.prompt.setVisible(not self._for_units)
        if options != self._shown:
            empty(self._grid)
            self.buttons = {}
            self._shown = options
            across = 3 if self._for_units else 2
            for place, option in enumerate(options):
                last = not self._for_units and place == len(options) - 1
                self.buttons[option.label] = made = button(option.label, partial(self._choose, option), primary=last)
                made.setStyleSheet("padding: 4px 2px" * self._for_units)
                self._grid.addWidget(made, place // across, place % across, 1, 2 if last and place % 2 == 0 else 1)
        for number, option in enumerate(options, start=1):
            given, fields = self._open_fields(option)
            refusal = None if fields else game.refusal(option.form.model_validate(given))
            refusal = refusal if all(option.choices.values()) else "There is nothing to choose."
            self.buttons[option.label].setEnabled(refusal is None)
            self.buttons[option.label].setToolTip(tip(refusal or ("" if self._for_units else f"Key: {number}")))

    def press(self, number: int) -> None:
        """As a click on a button, counted from 1."""
        for made in list(self.buttons.values())[number - 1 : number] if self.isVisible() else ():
            made.click()

    def _context(self, game: Game, option: Option, fields: list[Spec]) -> Context:
        """A form offers only the units that the seat knows of, by the names that it knows and their hexes."""
        known = {counter.id: counter for counter in game.view(self._table.human_to_act).counters()}
        choices = {}
        for field in fields:
            table = (field.item or field).table
            if field.name in option.choices or table == "units":
                records = game.scenario.table(table) if table else {}
                ids = option.choices.get(field.name, known)
                choices[field.name] = {id: records[id].title if id in records else id for id in ids}
                for one in (known[id] for id in ids if table == "units" and id in known):
                    name = one.alias or choices[field.name][one.id]
                    choices[field.name][one.id] = f"{name} ({game.scenario.board.number(one.at)})"
        return Context(lambda: game.scenario, self._pick_hex, choices)

    def _choose(self, option: Option) -> None:
        game = self._table.game
        given, fields = self._open_fields(option)
        with reporting(self):
            if game and fields:
                spec = replace(describe(option.form), fields=tuple(fields))
                first = {
                    name: ids[0]
                    for name, ids in option.choices.items()
                    if len(ids) == 1 and blank(spec).get(name) == ""
                }
                given = given | fill_in(
                    self,
                    option.label.rstrip("…"),
                    spec,
                    blank(spec) | first,
                    self._context(game, option, fields),
                    "Give the order",
                )
            try:
                order = option.form.model_validate(given)
            except ValidationError:
                raise BadInput(
                    "The order was not given, because part of it was left empty or is out of range."
                ) from None
            self._give(order, option.warning, None)
