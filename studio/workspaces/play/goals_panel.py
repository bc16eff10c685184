"""The Game panel's list of goals, and how they stand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.records import Side
from engine.model.scenario import Scenario
from engine.model.victory_wording import grade_title
from engine.model.words import listed
from engine.play.victory.reports import GoalReport, VictoryReport
from studio.widgets.parts import WidgetHolder, button, column, label, literal, row
from studio.widgets.theme import icon
from studio.workspaces.play.game_goals import GameGoals
from studio.workspaces.play.goal_list import GoalLine, sides_in_order
from studio.workspaces.play.seating import Seating

_LONGEST_SIDE_NAME = 14
_MOST_RESULTS_NAMED = 3


def _prospect(scenario: Scenario, report: VictoryReport) -> str:
    """The result if nothing changes or, if the viewer cannot be sure of it, each that it might be."""
    grades = report.possible
    if not 0 < len(grades) <= _MOST_RESULTS_NAMED:
        return "The result turns on what you cannot see."
    *others, last = grades
    # A winner is named once if he wins them all.
    has_one_winner = all(grade.winner == last.winner for grade in others)
    titles = [grade.title if has_one_winner else grade_title(scenario, grade) for grade in others]
    titles.append(grade_title(scenario, last))
    return f"If nothing changes: {listed(list(dict.fromkeys(titles)), 'or')}."


class GoalsPanel(QWidget):
    """Each side's goals under a heading that folds them away. It is hidden if the scenario has none."""

    def __init__(
        self, seating: Seating, goals: GameGoals, go_to: Callable[[Hex], None], show_briefing: Callable[[], None]
    ) -> None:
        super().__init__()
        self._seating = seating
        self._goals = goals
        self._go_to = go_to
        self._show_briefing = show_briefing
        self._shown: tuple[VictoryReport, Side | None] = VictoryReport(), None
        self._unfolded: dict[bool, bool] = {}
        """What the player has chosen for his own goals (True), and for the rest."""
        self._last_place: Hex | None = None
        self.lines: dict[str, GoalLine] = {}
        """By the id of the goal."""
        self.prospect = label(role="strong", wrap=True)
        self._sides = WidgetHolder()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.prospect)
        layout.addWidget(self._sides)
        self.hide()

    def follow(self, scenario: Scenario, is_over: bool) -> None:
        report = self._goals.report
        own = self._seating.viewing_side
        self.setVisible(bool(report.goals))
        self.prospect.setVisible(not is_over)
        if (report, own) == self._shown:
            return
        self._shown = report, own
        self.lines = {}
        has_own_goals = any(own and goal.side == own.id for goal in report.goals)
        sections: list[QWidget] = []
        for side in sides_in_order(scenario, own):
            if goals := [goal for goal in report.goals if goal.side == side.id]:
                is_own = side == own
                sections.append(self._section(side, goals, is_own, is_own or not has_own_goals, is_top=not sections))
        self._sides.hold(column(*sections, spacing=0))
        self.prospect.setText(_prospect(scenario, report))

    def _section(
        self, side: Side, goals: list[GoalReport], is_own: bool, starts_unfolded: bool, is_top: bool
    ) -> QWidget:
        """One side's goals. The heading at the top has the briefing's button beside it."""
        for goal in goals:
            go_to = partial(self._go_to_next_place, goal.id) if self._goals.places(goal.id) else None
            # An enemy's goal that is going well is no good news, so only its shape tells.
            is_coloured = is_own or self._seating.viewing_side is None
            self.lines[goal.id] = GoalLine(goal, go_to, is_coloured)
        lines = column(*(self.lines[goal.id] for goal in goals), spacing=0)

        def unfold(is_unfolded: bool) -> None:
            lines.setVisible(is_unfolded)
            heading.setIcon(icon("chevron-down" if is_unfolded else "chevron-right"))

        def toggle() -> None:
            self._unfolded[is_own] = lines.isHidden()
            unfold(self._unfolded[is_own])

        heading = QToolButton()
        heading.setText("Your goals" if is_own else literal(f"Goals of {side.title[:_LONGEST_SIDE_NAME]}"))
        heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        heading.setStyleSheet("font-weight: bold; padding: 1px 0")
        heading.clicked.connect(toggle)
        headings: list[QWidget | None] = [heading, None]
        if is_top:
            briefing = button("Briefing", self._show_briefing)
            briefing.setStyleSheet("padding: 1px 8px")
            headings.append(briefing)
        section = column(row(*headings), lines, spacing=0)
        unfold(self._unfolded.get(is_own, starts_unfolded))
        return section

    def _go_to_next_place(self, goal: str) -> None:
        """Go to a goal's place or, if it has several, to each in turn."""
        places = self._goals.places(goal)
        if places:
            following = places.index(self._last_place) + 1 if self._last_place in places else 0
            self._last_place = places[following % len(places)]
            self._go_to(self._last_place)
