"""The dialog in which a grade of victory is written."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.model.fields import Spec, describe
from engine.model.victory import Grade
from engine.model.victory_wording import grade_terms, grade_title
from studio.document.document import Document
from studio.widgets.dialogs import dialog_around, enable_going_ahead, resize_within_screen, run_dialog
from studio.widgets.forms.nested import Group
from studio.widgets.forms.sentence import Blank, SentenceForm, Words
from studio.widgets.parts import WidgetHolder, label
from studio.workspaces.deploy.victory.goal_sentences import CHOICES, goals_to_tick, how_many_goals
from studio.workspaces.shared.records import form_context

_DIALOG_SIZE = QSize(620, 500)
_RANKS = {
    "decisive": "A decisive victory",
    "clear": "A clear victory",
    "marginal": "A marginal victory",
    "draw": "A draw",
}
_OPENING_LINE = Blank("rank"), Words("for"), Blank("side", unset="neither side")
_NAME = Spec("text", "name", "Its own name", "Optional, such as “Pyrrhic victory”.")
_SUDDEN_DEATH = Spec("switch", "sudden_death", "Sudden death: it ends the game in the turn in which it is earned")
_HELP = "With nothing ticked, it is the result when no other is earned. Of two that are earned, the greater counts."


class GradeEditor(QWidget):
    """Holds a grade as it is changed. Nothing is written to the scenario."""

    def __init__(self, document: Document, grade: Grade) -> None:
        super().__init__()
        self._document = document
        self.grade = grade
        context = form_context(document, {**CHOICES, "rank": _RANKS})
        self._context = replace(context, shown_if={"sudden_death": lambda _: self.grade.goals})
        self._opening = SentenceForm(describe(Grade), self._context, [_OPENING_LINE])
        self._opening.edited.connect(self._take_opening)
        self._goals_holder = WidgetHolder()
        self._extras = Group(Spec("group", fields=(_SUDDEN_DEATH, _NAME)), self._context)
        self._extras.edited.connect(lambda: self._take(self._extras))
        self.sentence = label(role="banner", wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        layout.addWidget(self._opening)
        layout.addWidget(self._goals_holder, 1)
        for part in label(_HELP, "muted", wrap=True), self.sentence, self._extras:
            layout.addWidget(part)
        self._make_goals_form()
        self._follow_grade()

    def _make_goals_form(self) -> None:
        """List the goals to tick. They are worded for the grade's side, so this is done again when that changes."""
        scenario = self._document.scenario
        lines = [how_many_goals("is earned by"), [goals_to_tick(scenario, self.grade.side, scenario.goals)]]
        self._goals = SentenceForm(describe(Grade), self._context, lines)
        self._goals.edited.connect(lambda: self._take(self._goals))
        self._goals_holder.hold(self._goals)

    def _take_opening(self) -> None:
        self.grade = Grade.model_validate(self._opening.value)
        self._make_goals_form()
        self._follow_grade()

    def _take(self, form: SentenceForm | Group) -> None:
        self.grade = Grade.model_validate(form.value)
        self._follow_grade()

    def _follow_grade(self) -> None:
        scenario = self._document.scenario
        grade = self.grade
        for form in self._opening, self._goals, self._extras:
            form.set_value(grade.model_dump(mode="json"))
        lacks_winner = grade.side is None and grade.rank != "draw"
        sentence = f"{grade_title(scenario, grade)}: {grade_terms(scenario, grade)}"
        self.sentence.setText("Choose the side that wins it." if lacks_winner else sentence)
        enable_going_ahead(self.window(), not lacks_winner)


def edit_grade(parent: QWidget, document: Document, grade: Grade) -> Grade:
    """Let the designer change a grade, and return it. Raises `Cancelled`."""
    editor = GradeEditor(document, grade)
    dialog = dialog_around(parent, "Grade", editor)
    resize_within_screen(dialog, _DIALOG_SIZE, parent)
    run_dialog(dialog)
    return editor.grade
