"""The dialog in which a goal is written: its sentence with blanks, beside the map."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.fields import Data, Spec, describe
from engine.model.problems import Problem
from engine.model.victory import Aim, Goal
from engine.model.victory_wording import goal_in_words
from engine.play.design.victory_checks import victory_problems
from studio.document.document import Document
from studio.widgets.dialogs import dialog_around, enable_going_ahead, resize_within_screen, run_dialog
from studio.widgets.forms.nested import Group
from studio.widgets.forms.sentence import Blank, SentenceForm, Words
from studio.widgets.parts import WidgetHolder, label
from studio.workspaces.deploy.victory.goal_map import HINTS, GoalMap, terms_clicked
from studio.workspaces.deploy.victory.goal_sentences import CHOICES, KIND_SPECS, first_terms, kinds_offered, lines_of
from studio.workspaces.shared.records import form_context

_DIALOG_SIZE = QSize(1080, 560)
_FORM_WIDTH = 500
_MOST_HEXES_SEARCHED = 5_000
"""On a larger map, whether units can get somewhere in time is left to the checks in the background."""
_OPENING = Spec("group", fields=(*describe(Goal).only("side").fields, Spec("choice", "kind", "Kind of goal")))
_OPENING_LINE = Blank("side"), Words("must"), Blank("kind")
_NAME = Spec("text", "name", "Short name", "Optional. Triggers that wait for the goal call it by this.")
_EXTRAS = Spec("group", fields=(*describe(Goal).only("secret").fields, _NAME))


class GoalEditor(QWidget):
    """Holds a goal as it is changed. Nothing is written to the scenario."""

    def __init__(self, document: Document, goal: Goal) -> None:
        super().__init__()
        self._document = document
        self._original = goal
        self._turns = document.staff.length()
        kinds = kinds_offered(document.scenario, document.ruleset.schema, goal)
        context = form_context(document, {"kind": kinds})
        self._side = goal.side
        self._kind = goal.aim.kind or next(iter(kinds))
        self._terms_by_kind: dict[str, Data] = goal.aim.model_dump(mode="json")
        """What has been entered for each kind, so that trying another loses nothing."""
        self._opening = SentenceForm(_OPENING, context, [_OPENING_LINE])
        self._opening.set_value({"side": self._side, "kind": self._kind})
        self._opening.edited.connect(self._take_opening)
        self._terms_holder = WidgetHolder()
        self._extras = Group(_EXTRAS, context)
        self._extras.set_value({"secret": goal.secret, "name": goal.name})
        self.sentence = label(role="banner", wrap=True)
        self.fault = label(role="error", wrap=True)
        self._hint = label(role="muted", wrap=True)
        self.map = GoalMap(document, self._take_click)
        self._lay_out()
        self._make_terms_form()

    def _lay_out(self) -> None:
        form_side = QWidget()
        form_side.setMinimumWidth(_FORM_WIDTH)
        form_layout = QVBoxLayout(form_side)
        form_layout.setContentsMargins(0, 0, 8, 0)
        form_layout.setSpacing(12)
        form_layout.addWidget(self._opening)
        form_layout.addWidget(self._terms_holder, 1)
        for part in self.sentence, self.fault, self._extras:
            form_layout.addWidget(part)
        map_layout = QVBoxLayout()
        map_layout.addWidget(self.map, 1)
        map_layout.addWidget(self._hint)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(form_side)
        layout.addLayout(map_layout, 1)

    @property
    def goal(self) -> Goal:
        aim = Aim.model_validate({self._kind: self._terms_by_kind[self._kind]})
        return self._original.but(side=self._side, aim=aim, **self._extras.value)

    def _make_terms_form(self) -> None:
        scenario = self._document.scenario
        kind = self._kind
        if kind not in self._terms_by_kind:
            self._terms_by_kind[kind] = first_terms(scenario, self._side, kind, self._turns)
        own_formations = {formation.id: formation.title for formation in scenario.formations_of_side(self._side)}
        context = form_context(self._document, {**CHOICES, "formation": own_formations})
        self._terms = SentenceForm(KIND_SPECS[kind], context, lines_of(scenario, self.goal, kind, self._turns))
        self._terms_holder.hold(self._terms)
        self._terms.set_value(self._terms_by_kind[kind])
        self._terms.edited.connect(self._take_terms)
        self._hint.setText(HINTS.get(kind, ""))
        self._follow_goal()

    def _take_opening(self) -> None:
        if self._opening.value["side"] != self._side:
            self._side = self._opening.value["side"]
            for terms in self._terms_by_kind.values():  # The units that were named are now of the wrong side.
                terms.update({name: None for name in ("formation", "unit") if name in terms})
        self._kind = self._opening.value["kind"]
        self._make_terms_form()

    def _take_terms(self) -> None:
        self._terms_by_kind[self._kind] = self._terms.value
        self._follow_goal()

    def _take_click(self, at: Hex) -> None:
        self._terms.set_value(self._terms.value | terms_clicked(self._document.scenario, self.goal, at))
        self._take_terms()

    def _follow_goal(self) -> None:
        document = self._document
        goal = self.goal
        draft = replace(document.scenario, goals=document.scenario.goals | {goal.id: goal})
        draft.goals = {id: draft.goals[id] for id in draft.goals_within(goal)}  # The others need no checking.
        is_quick = document.board.grid.size <= _MOST_HEXES_SEARCHED
        problems = victory_problems(draft, document.ruleset.schema, document.staff, thorough=is_quick)
        problem = next((problem for problem in problems if _is_fault_of(goal, problem)), None)
        self.sentence.setText(goal_in_words(draft, goal))
        self.fault.setText(problem.message if problem else "")
        self.fault.setVisible(problem is not None)
        self.map.show_goal(goal)
        enable_going_ahead(self.window(), problem is None or problem.severity != "error")

    def showEvent(self, event: QShowEvent) -> None:
        self._document.camera.size = self.map.size()
        self._document.camera.fit()
        self._follow_goal()


def _is_fault_of(goal: Goal, problem: Problem) -> bool:
    """Whether a problem is mended in a goal's own editor. That it counts towards no grade is not."""
    return (problem.table, problem.id) == ("goals", goal.id) and problem.code != "uncounted"


def edit_goal(parent: QWidget, document: Document, goal: Goal) -> Goal:
    """Let the designer change a goal, and return it. Raises `Cancelled`."""
    camera = document.camera
    size = camera.size
    zoom = camera.zoom
    middle = camera.x, camera.y
    editor = GoalEditor(document, goal)
    dialog = dialog_around(parent, "Goal", editor)
    resize_within_screen(dialog, _DIALOG_SIZE, parent)
    try:
        run_dialog(dialog)
    finally:
        camera.size = size
        camera.zoom = zoom
        camera.look_at(*middle)
    return editor.goal
