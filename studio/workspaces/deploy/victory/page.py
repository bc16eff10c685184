"""The Victory page: each side's goals, beside the grades that they earn."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from engine.edit.edits import SetPart
from engine.model.victory import RANKS, Aim, Goal, Grade
from engine.model.victory_wording import grade_terms, grade_title
from engine.model.wording import name_of
from studio.document.document import Document
from studio.widgets.dialogs import reporting_errors
from studio.widgets.parts import button, column, configured, label, named
from studio.workspaces.deploy.cards import Card, CardList
from studio.workspaces.deploy.record_list import RecordList
from studio.workspaces.deploy.victory.cards import goal_card, grade_card, greatest_first
from studio.workspaces.deploy.victory.goal_editor import edit_goal
from studio.workspaces.deploy.victory.goal_sentences import first_terms
from studio.workspaces.deploy.victory.grade_editor import edit_grade
from studio.workspaces.deploy.victory.presets import preset_cards, use_preset

_SIDES = 2
_LONGEST_GAME = 999
_POINTS_DECIDE = "There are no goals, so points decide. Start from a preset, or add goals of your own."
_NO_GOALS_IN_RULES = "These rules have no goals, so points decide."
_GOALS_DECIDE = "The greatest grade that is earned is the result."


class GoalList(RecordList[Goal]):
    """The goals of the first side or of the second."""

    table = "goals"
    noun = "goal"
    id_stem = "g"

    def __init__(self, document: Document, side_index: int) -> None:
        super().__init__(document, "Goals")
        self._side_index = side_index

    @property
    def _side(self) -> str:
        sides = list(self.document.scenario.sides)
        return sides[self._side_index] if self._side_index < len(sides) else ""

    def records(self) -> list[Goal]:
        """The side's goals. The first list also has any goal whose side is missing, so that it can be mended."""
        scenario = self.document.scenario
        return [
            goal
            for goal in scenario.goals.values()
            if goal.side == self._side or (self._side_index == 0 and goal.side not in scenario.sides)
        ]

    def refill(self) -> None:
        heading = f"Goals of {name_of(self.document.scenario, 'sides', self._side)}"
        self.heading.setText(heading)
        self.list.setAccessibleName(heading)
        self.list.placeholder = self._placeholder()
        self.add_button.setEnabled(bool(self._side) and self.document.ruleset.schema.special_rules)
        super().refill()

    def _placeholder(self) -> str:
        scenario = self.document.scenario
        if not any(grade.winner == self._side for grade in scenario.ranked_grades()):
            return "None yet."
        return f"None is needed: it wins by stopping {name_of(scenario, 'sides', scenario.enemy_of(self._side))}."

    def card(self, record: Goal) -> Card:
        return goal_card(self.document.scenario, record, self.document.pieces.side_colours)

    def new_record(self, id: str) -> Goal:
        scenario = self.document.scenario
        kind = "hold" if scenario.objectives else "destroy"
        terms = first_terms(scenario, self._side, kind, self.document.staff.length())
        return Goal(id=id, side=self._side, aim=Aim.model_validate({kind: terms}))

    def run_editor(self, record: Goal) -> Goal:
        return edit_goal(self, self.document, record)


class GradeList(RecordList[Grade]):
    """The grades, from decisive to draw. While there are none, it says how the game is won without them."""

    table = "grades"
    noun = "grade"
    id_stem = "v"

    def records(self) -> list[Grade]:
        return greatest_first(self.document.scenario)

    def refill(self) -> None:
        scenario = self.document.scenario
        lines = ["With no grades of your own, a side wins by meeting all of its goals."]
        lines += [
            f"{grade_title(scenario, grade)}: {grade_terms(scenario, grade)}" for grade in scenario.ranked_grades()
        ]
        self.list.placeholder = "\n\n".join(lines)
        super().refill()

    def card(self, record: Grade) -> Card:
        return grade_card(self.document.scenario, record, self.document.pieces.side_colours)

    def new_record(self, id: str) -> Grade:
        """The greatest victory that the side with the first goal lacks, or else a draw."""
        scenario = self.document.scenario
        side = next((goal.side for goal in scenario.goals.values()), None)
        taken = {grade.rank for grade in scenario.grades.values() if grade.side == side}
        lacking = [rank for rank in RANKS if rank not in taken]
        return Grade(id=id, side=side, rank=lacking[-1] if lacking else "draw")

    def run_editor(self, record: Grade) -> Grade:
        return edit_grade(self, self.document, record)


class VictoryPage(QWidget):
    """Lists each side's goals, and the grades. While there are none, the presets take the grades' place.

    One goal or grade at most is selected.
    """

    selected = Signal()
    """The selection has changed."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.summary = label(role="muted", wrap=True)
        self.length = configured(named(QSpinBox(), "The game's length"), keyboardTracking=False)
        self.length.setRange(1, _LONGEST_GAME)
        self.length.valueChanged.connect(self._take_length)
        self._presets_button = button("Presets…", self._use_preset, "auto-fix")
        self.goals = [GoalList(document, side_index) for side_index in range(_SIDES)]
        self.grades = GradeList(document, "Grades")
        self._lists: list[RecordList[Any]] = [*self.goals, self.grades]
        self.presets = CardList("Presets")
        self.presets.show_cards(preset_cards())
        self.presets.itemClicked.connect(self._use_selected_preset)
        self.presets.itemActivated.connect(self._use_selected_preset)
        self._presets_column = column(label("Presets", "section"), self.presets, spacing=12)
        for record_list in self._lists:
            record_list.list.itemSelectionChanged.connect(partial(self._take_selection, record_list))
        self._lay_out()

    def _lay_out(self) -> None:
        self._goals_layout = QVBoxLayout()
        for goal_list in self.goals:
            self._goals_layout.addWidget(goal_list)
        columns = QHBoxLayout()
        columns.setSpacing(16)
        columns.addLayout(self._goals_layout, 4)
        columns.addWidget(self.grades, 5)
        columns.addWidget(self._presets_column, 5)
        top = QHBoxLayout()
        top.addWidget(self.summary, 1)
        top.addWidget(label("It lasts", "muted"))
        top.addWidget(self.length)
        top.addWidget(self._presets_button)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addLayout(columns, 1)

    def refill(self) -> None:
        scenario = self._document.scenario
        takes_goals = self._document.ruleset.schema.special_rules
        offers_presets = takes_goals and not scenario.goals and not scenario.grades
        self.summary.setText(self._summary() if takes_goals else _NO_GOALS_IN_RULES)
        with QSignalBlocker(self.length):
            self.length.setValue(self._document.staff.length())
        self.length.setSuffix(f" {self._document.ruleset.turn_name.lower()}s")
        self._presets_button.setVisible(takes_goals and not offers_presets)
        self._presets_column.setVisible(offers_presets)
        self.grades.setVisible(bool(scenario.goals or scenario.grades))
        for record_list in self._lists:
            record_list.refill()
        for goal_list in self.goals:
            self._goals_layout.setStretchFactor(goal_list, goal_list.share_of_room())

    def _take_length(self, turns: int) -> None:
        with reporting_errors(self):
            self._document.do("Change the length", SetPart("about", self._document.scenario.about.but(turns=turns)))

    def _summary(self) -> str:
        grades = self._document.scenario.ranked_grades()
        if not grades:
            return _POINTS_DECIDE
        has_default = any(not grade.goals for grade in grades)
        return _GOALS_DECIDE if has_default else f"{_GOALS_DECIDE} If none is, it is a draw."

    def selected_goals(self) -> list[Goal]:
        """The selected goal, or the goals of the selected grade."""
        goals = self._document.scenario.goals
        if grade := self.grades.selected:
            return [goals[id] for id in grade.goals if id in goals]
        return [goal_list.selected for goal_list in self.goals if goal_list.selected]

    def select(self, table: str, id: str) -> None:
        for record_list in self._lists:
            record_list.list.select(id if record_list.table == table else None)

    def _take_selection(self, source: RecordList[Any]) -> None:
        if source.selected:
            for other in self._lists:
                if other is not source:
                    other.list.clearSelection()
        self.selected.emit()

    def _use_preset(self) -> None:
        with reporting_errors(self):
            use_preset(self, self._document)

    def _use_selected_preset(self) -> None:
        # A double click would otherwise open the dialog twice.
        if name := self.presets.selected_id:
            self.presets.clearSelection()
            with reporting_errors(self):
                use_preset(self, self._document, name)
