"""Buttons that answer the pending decision of any ruleset, from what it declares."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from pydantic import ValidationError
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.fields import Data, Spec, describe
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.game import Game
from engine.play.group_orders import subject
from engine.play.orders import Option, Order
from engine.play.views import Counter
from studio.widgets.dialogs import reporting_errors
from studio.widgets.forms.base import Context
from studio.widgets.forms.dialog import edit_in_dialog
from studio.widgets.forms.nested import blank
from studio.widgets.parts import button, clear_layout, label, tip
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.order_tool import GiveOrder
from studio.workspaces.play.seating import Seating

ANSWER_KEYS = 7
"""How many of the Game panel's buttons have a number key."""


def _is_for_a_unit(option: Option) -> bool:
    """Whether an option is given to the selected unit. One that lists the units to choose among asks in its form."""
    field = subject(option.form)
    return field is not None and field not in option.choices and field not in option.given


def _choice_titles(scenario: Scenario, table: str, ids: Iterable[str], known: dict[str, Counter]) -> dict[str, str]:
    """What to call some records of a table. A unit on the map goes by the name that the seat knows, and its hex."""
    records = scenario.table(table) if table else {}
    titles = {}
    for id in ids:
        title = records[id].title if id in records else id
        if table == "units" and id in known:
            counter = known[id]
            title = f"{counter.alias or title} ({scenario.board.number(counter.at)})"
        titles[id] = title
    return titles


class DecisionButtons(QWidget):
    """A button for each way to answer the pending decision. One that needs more opens its form.

    There are two sets. The one `for_units` has the orders that are given to the selected unit, and the other the rest.
    """

    def __init__(
        self,
        history: GameHistory,
        seating: Seating,
        pick_hex: Callable[[QWidget, str], Hex],
        give: GiveOrder,
        for_units: bool,
    ) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._pick_hex = pick_hex
        self._give = give
        self._for_units = for_units
        self._unit: str | None = None
        self._options: list[Option] = []
        self.buttons: dict[str, QPushButton] = {}
        """By their labels."""
        self.prompt = label(wrap=True)
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.prompt)
        layout.addLayout(self._grid)

    def follow(self, unit: str | None) -> None:
        """Catch up with the decision, and with which unit is selected."""
        self._unit = unit
        game = self._history.game
        if game is None or game.decision is None or not self._seating.human_to_act:
            self.hide()
            return
        decision = game.decision
        options = [option for option in decision.options if option.listed and _is_for_a_unit(option) == self._for_units]
        if not options or (self._for_units and not self._commands_unit(game)):
            self.hide()
            return
        self.show()
        self.prompt.setText(f"{game.scenario.seats[decision.seat].title}: {decision.prompt}")
        self.prompt.setVisible(not self._for_units)
        if options != self._options:
            self._make_buttons(options)
        for number, option in enumerate(options, start=1):
            refusal = self._refusal(game, option)
            key = "" if self._for_units else f"Key: {number}"
            self.buttons[option.label].setEnabled(refusal is None)
            self.buttons[option.label].setToolTip(tip(refusal or key))

    def press(self, number: int) -> None:
        """Click a button, counted from 1, if there is one."""
        buttons = list(self.buttons.values())
        if self.isVisible() and number <= len(buttons):
            buttons[number - 1].click()

    def _known_counters(self, game: Game) -> dict[str, Counter]:
        return {counter.id: counter for counter in game.view(self._seating.human_to_act).counters()}

    def _commands_unit(self, game: Game) -> bool:
        """Whether the selected unit is the seat's own. Only then is its formation known."""
        if self._unit is None:
            return False
        counter = self._known_counters(game).get(self._unit)
        return bool(counter and counter.formation)

    def _make_buttons(self, options: list[Option]) -> None:
        clear_layout(self._grid)
        self._options = options
        self.buttons = {}
        across = 3 if self._for_units else 2
        for place, option in enumerate(options):
            # A decision's last option is the one that moves the game on.
            is_primary = not self._for_units and place == len(options) - 1
            option_button = button(option.label, partial(self._choose, option), primary=is_primary)
            if self._for_units:
                option_button.setStyleSheet("padding: 4px 2px")
            line, column = divmod(place, across)
            span = across if is_primary and column == 0 else 1
            self._grid.addWidget(option_button, line, column, 1, span)
            self.buttons[option.label] = option_button

    def _refusal(self, game: Game, option: Option) -> str | None:
        """Why an option cannot be chosen, or None if it can. One that has a form is judged once that is filled in."""
        if not all(option.choices.values()):
            return "There is nothing to choose."
        given, open_fields = self._given_and_open(option)
        return None if open_fields else game.refusal(option.form.model_validate(given))

    def _given_and_open(self, option: Option) -> tuple[Data, list[Spec]]:
        """The values that are known, and the fields still open. The selected unit is the first unit asked for."""
        fields = [field for field in describe(option.form).fields if field.name not in ("reason", *option.given)]
        unit_field = next((field for field in fields if field.table == "units"), None)
        if unit_field is None or self._unit is None:
            return option.given, fields
        allowed = option.choices.get(unit_field.name)
        if allowed is not None and self._unit not in allowed:
            return option.given, fields
        return option.given | {unit_field.name: self._unit}, [field for field in fields if field is not unit_field]

    def _choose(self, option: Option) -> None:
        with reporting_errors(self):
            self._give(self._order_for(option), option.warning)

    def _order_for(self, option: Option) -> Order:
        """The order that an option stands for, once any form is filled in. Raises `Cancelled` or `BadInput`."""
        game = self._history.game
        values, open_fields = self._given_and_open(option)
        if game and open_fields:
            values = values | self._ask_for(game, option, open_fields)
        try:
            return option.form.model_validate(values)
        except ValidationError:
            raise BadInput("The order was not given, because part of it was left empty or is out of range.") from None

    def _ask_for(self, game: Game, option: Option, fields: list[Spec]) -> Data:
        form = replace(describe(option.form), fields=tuple(fields))
        values = blank(form)
        for name, ids in option.choices.items():
            if len(ids) == 1 and values.get(name) == "":
                values[name] = ids[0]
        context = self._form_context(game, option, fields)
        return edit_in_dialog(self, option.label.rstrip("…"), form, values, context, "Give the order")

    def _form_context(self, game: Game, option: Option, fields: list[Spec]) -> Context:
        """The context for an option's form, which offers only the units that the seat knows of."""
        known = self._known_counters(game)
        choices = {}
        for field in fields:
            table = (field.item or field).table
            if field.name in option.choices or table == "units":
                ids = option.choices.get(field.name, known)
                choices[field.name] = _choice_titles(game.scenario, table, ids, known)
        return Context(lambda: game.scenario, self._pick_hex, choices)
