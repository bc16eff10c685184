"""The section of the Game panel that gives the computer's plans in words."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from engine.model.scenario import Scenario
from studio.widgets.parts import WidgetHolder, column, label, named, tip
from studio.workspaces.play.seating import Seating
from studio.workspaces.play.shown_plans import ShownPlans

_LONGEST_CHOICE = 24
_NO_PLAN = "It has made no plan so far."
_RANDOM = "It plays at random, with no plan."


class PlanPanel(QWidget):
    """Chooses whose plan is shown, and gives its name and reasons. It is hidden where plans are secret."""

    def __init__(self, seating: Seating, shown: ShownPlans, chosen: Callable[[], None]) -> None:
        super().__init__()
        self._seating = seating
        self._shown = shown
        self._chosen = chosen
        self._choices: dict[str | None, str] = {}
        self._words: list[tuple[str, str]] = []
        self.switch = QCheckBox("Show the plan")
        self.switch.setToolTip(tip("Draw what the computer means to do, and give its reasons."))
        self.switch.clicked.connect(self._toggle)
        self.whose = named(QComboBox(), "Whose plan")
        self.whose.activated.connect(self._choose)
        self._plans = WidgetHolder()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in self.switch, self.whose, self._plans:
            layout.addWidget(part)
        self.hide()

    def _toggle(self, is_wanted: bool) -> None:
        self._shown.is_wanted = is_wanted
        self._chosen()

    def _choose(self, row: int) -> None:
        self._shown.seat = list(self._choices)[row]
        self._chosen()

    def follow(self, scenario: Scenario) -> None:
        plans = self._shown.plans()
        self.setVisible(self._shown.is_offered)
        self.switch.setChecked(self._shown.is_on)
        self._plans.setVisible(bool(plans))
        self._offer_seats(scenario)
        words = []
        for seat, plan in plans.items():
            title = scenario.seats[seat].title
            if plan:
                words.append((f"{title}: {plan.name}", plan.reason))
            else:
                words.append((title, _RANDOM if self._seating.sitting.level(seat) == "random" else _NO_PLAN))
        if words != self._words:
            self._words = words
            paragraphs = [
                column(label(name, "strong", wrap=True), label(why, wrap=True), spacing=1) for name, why in words
            ]
            self._plans.hold(column(*paragraphs))

    def _offer_seats(self, scenario: Scenario) -> None:
        seats = self._seating.computer_levels
        choices: dict[str | None, str] = {None: "Every seat's"}
        for seat in seats:
            choices[seat] = f"Only for {scenario.seats[seat].title[:_LONGEST_CHOICE]}"
        if choices != self._choices:
            self._choices = choices
            self.whose.clear()
            self.whose.addItems(list(choices.values()))
            self.whose.setCurrentIndex(list(choices).index(self._shown.seat) if self._shown.seat in seats else 0)
        self.whose.setVisible(self._shown.is_on and len(seats) > 1)
