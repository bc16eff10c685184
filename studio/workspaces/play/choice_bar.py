"""The bar over the map that puts a scenario's question to a player."""

from functools import partial

from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QVBoxLayout

from engine.model.scenario import Scenario
from engine.play.orders import Decision, Option
from studio.widgets.parts import button, clear_layout, label, tip
from studio.workspaces.play.decisions import ANSWER_KEYS
from studio.workspaces.play.order_tool import GiveOrder

_BUTTONS_ACROSS = 3
_LONGEST_ANSWER = 28
_LONGEST_QUESTION = 400


class ChoiceBar(QFrame):
    """It takes room from the map rather than lie on it, so that it can hide none of the hexes that it asks about."""

    def __init__(self, give: GiveOrder) -> None:
        super().__init__()
        self._give = give
        self._asked: Decision | None = None
        self.setObjectName("question")
        self.setStyleSheet("#question { background: palette(highlight); border: 2px solid palette(link); }")
        self.heading = label(wrap=True)
        self.question = label(role="title", wrap=True)
        self.buttons: list[QPushButton] = []
        self._grid = QGridLayout()
        self._grid.setColumnStretch(_BUTTONS_ACROSS, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 8, 16, 10)
        layout.addWidget(self.heading)
        layout.addWidget(self.question)
        layout.addLayout(self._grid)
        self.hide()

    def follow(self, scenario: Scenario, question: Decision | None) -> None:
        """Put a question or, with None, go away."""
        self.setVisible(question is not None)
        if question == self._asked:
            return
        self._asked = question
        clear_layout(self._grid)
        self.buttons = []
        if question is None:
            return
        heading = f"{scenario.seats[question.seat].title} must choose."
        if question.hexes:
            heading += " Press a button, or click a numbered hex."
        self.heading.setText(heading)
        self.question.setText(question.prompt[:_LONGEST_QUESTION])
        for place, option in enumerate(question.options):
            self._add_button(place, option, is_numbered=bool(question.hexes))

    def _add_button(self, place: int, option: Option, is_numbered: bool) -> None:
        text = option.label[:_LONGEST_ANSWER]
        if is_numbered:
            text = f"{place + 1}. {text}"
        # No answer is the usual one, so all look alike.
        answer = button(text, partial(self._give, option.form.model_validate(option.given)), primary=True)
        answer.setMinimumWidth(110)
        answer.setToolTip(tip(f"Key: {place + 1}" if place < ANSWER_KEYS else ""))
        self._grid.addWidget(answer, *divmod(place, _BUTTONS_ACROSS))
        self.buttons.append(answer)

    def press(self, number: int) -> None:
        """Click a button, counted from 1, if there is one."""
        if number <= len(self.buttons):
            self.buttons[number - 1].click()
