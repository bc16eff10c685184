"""The result of a game: points by source and by turn, and how its campaign stands."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout, QWidget

from engine.model.scenario import Scenario
from engine.model.words import counted, round_length
from engine.play.campaign.model import RESULTS, Progress
from engine.play.referee import Outcome
from engine.rules.registry import ruleset_named
from studio.render.side_colours import SideColours
from studio.widgets.line_chart import Curve, LineChart
from studio.widgets.parts import WidgetHolder, button, label, row


def standing(scenario: Scenario, progress: Progress, just_fought: bool) -> str:
    """A campaign in a sentence or two."""
    names = [side.title for side in scenario.sides.values()]
    points = ", ".join(f"{name} {total:,}" for name, total in zip(names, progress.totals, strict=True))
    aim = "" if progress.plan else f" The first to lead with {progress.target:,} wins."
    if just_fought and (result := progress.verdict):
        return (
            "The campaign is drawn" if result == "draw" else f"The campaign is won by {names[RESULTS.index(result)]}"
        ) + f": {points}."
    return f"After {counted(len(progress.battles), 'battle')} of the campaign: {points}.{aim}"


def chart_points(chart: LineChart, scenario: Scenario, standings: Mapping[str, Sequence[int]]) -> None:
    side_colours = SideColours(scenario)
    most = max((max(points, default=0) for points in standings.values()), default=0)
    curves = [
        Curve(scenario.sides[id].title, side_colours.side(id), False, [*map(float, points)])
        for id, points in standings.items()
        if points
    ]
    step = round_length(max(most, 4) / 8)
    chart.axis = ruleset_named(scenario.ruleset).turn_name
    chart.show_curves(curves, (most // (4 * step) + 1) * 4 * step)


class ResultCard(QFrame):
    def __init__(self, run: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.headline = label(role="title", wrap=True)
        self.cause = label(role="muted", wrap=True)
        self.campaign = label(wrap=True)
        self._points = WidgetHolder()
        self.chart = LineChart("Turn", "{:,.0f}".format)
        self.chart.setMinimumHeight(210)
        self.onward = button("Next battle", lambda: run("next_battle"), "arrow-right", primary=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 14, 20, 14)
        buttons = row(
            button("Replay", lambda: run("replay_game"), "replay"),
            button("Save as a GIF…", lambda: run("export_animation"), "movie-open-outline"),
            None,
            button("See the map", self.hide),
            self.onward,
        )
        for part in self.headline, self.cause, self._points, self.chart, self.campaign, buttons:
            layout.addWidget(part, part is self.chart)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(560, 500 if self.chart.isVisibleTo(self) else 220)

    def tell(self, scenario: Scenario, outcome: Outcome, campaign: Progress | None) -> None:
        self.headline.setText(outcome.verdict(scenario))
        self.cause.setText(outcome.cause)
        sources = dict.fromkeys(name for own in outcome.sources.values() for name, points in own.items() if points)
        lines = {name: [outcome.sources[side].get(name, 0) for side in scenario.sides] for name in sources}
        totals = {"Points in all": outcome.scores, "Value lost": outcome.losses}
        lines |= {name: [points[side] for side in scenario.sides] for name, points in totals.items()}
        table = QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 4, 0, 4)
        grid.setVerticalSpacing(2)
        texts = [
            ["", *(side.title[:24] for side in scenario.sides.values())],
            *([name, *map("{:,}".format, points)] for name, points in lines.items()),
        ]
        for line, cells in enumerate(texts):
            for place, text in enumerate(cells):
                role = "strong" if cells[0] in ("", "Points in all") else "muted" if cells[0] == "Value lost" else ""
                grid.addWidget(
                    label(text, role), line, place, Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                )
        self._points.hold(table)
        chart_points(self.chart, scenario, outcome.standings)
        self.chart.setVisible(bool(outcome.standings))
        progress = campaign.after(scenario, outcome) if campaign else None
        over_at_once = campaign and progress and not campaign.plan and not campaign.battles and progress.verdict
        self.campaign.setText(standing(scenario, progress, just_fought=True) if progress and not over_at_once else "")
        self.onward.setVisible(progress is not None and progress.verdict is None)
        self.show()
