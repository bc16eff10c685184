"""The result of a game: its grade and goals, points by source and by turn, and how its campaign stands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QTabWidget, QVBoxLayout, QWidget

from engine.model.calendar import date_in_words
from engine.model.scenario import Scenario
from engine.model.victory_wording import grade_terms, grade_title
from engine.model.words import counted, round_length
from engine.play.campaign.model import RESULTS, Progress
from engine.play.game import Game
from engine.play.referee import Outcome
from engine.rules.registry import ruleset_named
from studio.render.side_colours import SideColours
from studio.widgets.line_chart import Curve, LineChart
from studio.widgets.parts import WidgetHolder, button, column, label, row, scrolling
from studio.workspaces.play.goal_list import GoalLine, side_by_side

_LONGEST_SIDE_NAME = 24
_CHART_DIVISIONS = 4


def campaign_standing(scenario: Scenario, progress: Progress, just_fought: bool) -> str:
    """How a campaign stands, in a sentence or two. Its verdict is given only once a battle has just been fought."""
    names = [side.title for side in scenario.sides.values()]
    points = ", ".join(f"{name} {total:,}" for name, total in zip(names, progress.totals, strict=True))
    verdict = progress.verdict if just_fought else None
    if verdict == "draw":
        return f"The campaign is drawn: {points}."
    if verdict:
        return f"The campaign is won by {names[RESULTS.index(verdict)]}: {points}."
    if just_fought and not progress.plan and len(progress.battles) == 1:
        rule = f"won by the first to lead with {progress.target:,} points"
        return f"“Next battle” goes on to a random campaign, {rule}. So far: {points}."
    standing = f"After {counted(len(progress.battles), 'battle')} of the campaign: {points}."
    if not progress.plan:
        standing += f" The first to lead with {progress.target:,} wins."
    return standing


def chart_points(chart: LineChart, scenario: Scenario, standings: Mapping[str, Sequence[int]]) -> None:
    """Show each side's points, turn by turn."""
    side_colours = SideColours(scenario)
    curves = [
        Curve(scenario.sides[side].title, side_colours.side(side), False, [float(total) for total in totals])
        for side, totals in standings.items()
        if totals
    ]
    most = max((max(totals, default=0) for totals in standings.values()), default=0)
    # The top of the chart is above the highest figure, and divides into round ones.
    step = _CHART_DIVISIONS * round_length(max(most, _CHART_DIVISIONS) / (2 * _CHART_DIVISIONS))
    top = (most // step + 1) * step
    chart.axis = ruleset_named(scenario.ruleset).turn_name
    chart.show_curves(curves, top)


def _points_table(scenario: Scenario, outcome: Outcome) -> QWidget:
    """A column for each side, and a line for each source of points and for the totals."""
    table = QWidget()
    grid = QGridLayout(table)
    grid.setContentsMargins(0, 4, 0, 4)
    grid.setVerticalSpacing(2)

    def figures(by_side: Mapping[str, int]) -> list[str]:
        return [f"{by_side[side]:,}" for side in scenario.sides]

    lines = [("", [side.title[:_LONGEST_SIDE_NAME] for side in scenario.sides.values()], "strong")]
    scoring = [source for sources in outcome.sources.values() for source, points in sources.items() if points]
    for source in dict.fromkeys(scoring):
        points = {side: outcome.sources[side].get(source, 0) for side in scenario.sides}
        lines.append((source, figures(points), ""))
    lines.append(("Points in all", figures(outcome.scores), "strong"))
    lines.append(("Value lost", figures(outcome.losses), "muted"))

    for line, (heading, cells, role) in enumerate(lines):
        grid.addWidget(label(heading, role), line, 0, Qt.AlignmentFlag.AlignLeft)
        for place, cell in enumerate(cells, start=1):
            grid.addWidget(label(cell, role), line, place, Qt.AlignmentFlag.AlignRight)
    return table


def _goals_table(game: Game) -> QWidget:
    """A column for each side that has goals, with each met or failed. None is secret now."""
    goals = game.victory(None).goals
    columns = []
    for id, side in game.scenario.sides.items():
        lines = []
        for goal in goals:
            if goal.side == id:
                is_secret = game.scenario.goals[goal.id].secret
                lines.append(GoalLine(replace(goal, text=f"{goal.text} (It was secret.)") if is_secret else goal))
        if lines:
            columns.append(column(label(side.title, "strong", wrap=True), *lines, None, spacing=4))
    return side_by_side(columns)


def _grades_table(scenario: Scenario, outcome: Outcome) -> QWidget:
    """What each result asked for, with the one that the game ended in picked out."""
    grades = scenario.ranked_grades()
    earned = [grade for grade in grades if (grade.title, grade.winner) == (outcome.grade, outcome.winner)]
    lines = []
    for grade in grades:
        text = f"{grade_title(scenario, grade)}: {grade_terms(scenario, grade)}"
        # Of several grades with the same title, the outcome does not say which it was.
        lines.append(label(text, "banner" if [grade] == earned else "muted", wrap=True))
    return column(label("Grades", "section"), *lines)


def _cause(game: Game, outcome: Outcome) -> str:
    """Why the game ended and, if it has a calendar, when."""
    date = date_in_words(game.scenario, game.ruleset.schema, outcome.turns)
    return f"{game.ruleset.turn_name} {outcome.turns}, {date}. {outcome.cause}" if date else outcome.cause


class ResultCard(QFrame):
    """Lies over the map once the game has ended."""

    def __init__(self, run_command: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.headline = label(role="title", wrap=True)
        self.cause = label(role="muted", wrap=True)
        self.campaign = label(wrap=True)
        self._points = WidgetHolder()
        self.chart = LineChart("Turn", "{:,.0f}".format)
        self.chart.setMinimumHeight(130)
        self.chart.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._goals = WidgetHolder()
        self.tabs = QTabWidget(tabBarAutoHide=True)
        self.tabs.addTab(column(self._points, self.chart, spacing=0), "Points")
        self._goals_page = scrolling(column(self._goals, None, margin=6))
        self._goals_page.setParent(self)
        self._goals_page.hide()
        self.onward = button("Next battle", lambda: run_command("next_battle"), "arrow-right", primary=True)
        buttons = row(
            button("Replay", lambda: run_command("replay_game"), "replay"),
            button("Save as a GIF…", lambda: run_command("export_animation"), "movie-open-outline"),
            None,
            button("See the map", self.hide),
            self.onward,
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 14, 20, 14)
        for part in self.headline, self.cause, self.tabs, self.campaign, buttons:
            layout.addWidget(part)
        layout.setStretchFactor(self.tabs, 1)
        # A click on the card must not reach the map under it.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def sizeHint(self) -> QSize:
        if self.tabs.count() > 1:
            return QSize(640, 500)
        return QSize(560, 220 if self.chart.isHidden() else 500)

    def hasHeightForWidth(self) -> bool:
        # Its wrapping labels would have the layout go by the least height that fits instead of the hint.
        return False

    def show_outcome(self, game: Game, outcome: Outcome, campaign: Progress | None) -> None:
        """`campaign` is as it stood before this battle."""
        scenario = game.scenario
        self.headline.setText(outcome.verdict(scenario))
        self.cause.setText(_cause(game, outcome))
        self._show_goals(game, outcome)
        self._points.hold(_points_table(scenario, outcome))
        chart_points(self.chart, scenario, outcome.standings)
        self.chart.setVisible(bool(outcome.standings))
        self.campaign.clear()
        self.onward.hide()
        if campaign:
            self._show_campaign(scenario, campaign, campaign.after(scenario, outcome))
        self.show()

    def _show_goals(self, game: Game, outcome: Outcome) -> None:
        """Open at a tab for the goals, if there are any."""
        self.tabs.removeTab(self.tabs.indexOf(self._goals_page))
        if game.scenario.goals:
            self._goals.hold(column(_goals_table(game), _grades_table(game.scenario, outcome)))
            self.tabs.insertTab(0, self._goals_page, "Goals")
        self.tabs.setCurrentIndex(0)
        self.updateGeometry()

    def _show_campaign(self, scenario: Scenario, before: Progress, after: Progress) -> None:
        # Any game may begin a chain of random battles. One that settles its chain at once was no campaign at all.
        was_single_battle = not before.plan and not before.battles and after.verdict
        if not was_single_battle:
            self.campaign.setText(campaign_standing(scenario, after, just_fought=True))
        self.onward.setVisible(after.verdict is None)
