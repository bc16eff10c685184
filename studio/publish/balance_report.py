"""An assessment, or a batch, as one HTML page that needs no other file."""

import base64
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment
from PySide6.QtGui import QImage, QPainter

from engine.balance import answers
from engine.balance.assessment import Assessment
from engine.balance.exploits import exploit_finding
from engine.balance.history import Likeness
from engine.balance.playtests import Playtest
from engine.balance.study import Study
from engine.balance.summary import HEATS, Summary
from engine.balance.tuning import Tuning
from engine.disk.saving import write_whole
from engine.model.scenario import Scenario
from engine.play.design.plan_sketch import PlanSketch
from studio.publish import balance_figures, balance_verdict
from studio.publish.balance_games import GameSet, best_play_games, games_as_written
from studio.publish.charts import Chart
from studio.publish.drawing import SMOOTH, MapDrawing, MapOptions, Progress, ignore_progress, zoom_within
from studio.render.heat import paint_heat, vivid
from studio.render.ink import encoded
from studio.render.pieces import paint_entries
from studio.render.plans import PlanOverlay

_CHART_WIDTH = 500
_SCALES_WIDTH = 640
_MAP_PIXELS = 1400
_SMALL_MAP_PIXELS = 700


class _Figure(NamedTuple):
    title: str
    note: str
    picture: str
    """The image, as a data URL."""


def _data_url(image: QImage, kind: str) -> str:
    content = base64.b64encode(encoded(image, kind)).decode()
    return f"data:image/{kind.lower()};base64,{content}"


def _chart_figure(chart: Chart, width: int) -> _Figure:
    return _Figure(chart.title, chart.note, _data_url(chart.image(width), "PNG"))


class _Maps:
    """Pictures of one scenario's map at one size. Its terrain is drawn only once."""

    def __init__(self, scenario: Scenario, pixels: int, progress: Progress) -> None:
        self._grid = scenario.board.grid
        self._zoom = zoom_within(scenario.board, pixels)
        self._start = MapDrawing(scenario, MapOptions(numbers=False, hidden_units=True), self._zoom)
        bare = MapOptions(numbers=False, units=False, objectives=False)
        self._bare = MapDrawing(scenario, bare, self._zoom).image(progress)

    def _painter_on(self, image: QImage) -> QPainter:
        painter = QPainter(image)
        painter.setRenderHints(SMOOTH)
        painter.scale(self._zoom, self._zoom)
        return painter

    def with_plans(self, sketches: Sequence[PlanSketch | None]) -> str:
        """The start of the game, with any plans drawn on it."""
        start = self._start
        zoom = self._zoom
        overlay = PlanOverlay(self._grid, start.pieces.side_colours, filter(None, sketches))
        image = self._bare.copy()
        with self._painter_on(image) as painter:
            start.territory.paint(painter, start.whole, zoom)
            paint_entries(painter, start.scenario, start.pieces.side_colours)
            overlay.paint_under_counters(painter, zoom)
            start.pieces.paint_counters(painter, start.whole, zoom)
            start.pieces.paint_flags(painter, start.whole, zoom)
            start.territory.paint_small_sites(painter, start.whole, zoom)
            overlay.paint_over_counters(painter, zoom)
        return _data_url(image, "JPEG")

    def figures(self, summary: Summary) -> Iterator[_Figure]:
        """The map as the game starts, and then each heat map."""
        start = self._start
        yield _Figure("The start", "Where the units begin.", self.with_plans(()))
        colours = [side.colour for side in summary.sides]
        for kind in HEATS:
            image = self._bare.copy()
            heat = summary.heat(kind)
            with self._painter_on(image) as painter:
                paint_heat(painter, self._grid, start.whole, heat, colours)
                start.pieces.paint_flags(painter, start.whole, self._zoom)
            title = balance_figures.HEAT_TITLES[kind].title
            yield _Figure(title, balance_figures.heat_note(kind, heat), _data_url(image, "JPEG"))


def _best_plans_figure(assessment: Assessment, maps: _Maps) -> _Figure | None:
    scenario = assessment.matchup.scenario
    best = [plans[0].candidate for plans in assessment.plans]
    sketches = [balance_verdict.sketch_of(scenario, side, candidate) for side, candidate in enumerate(best)]
    return _Figure("The best plans", "How each side opens.", maps.with_plans(sketches)) if any(sketches) else None


def _plan_figures(assessment: Assessment, progress: Progress) -> Iterator[_Figure]:
    """A small map of every plan that was tried."""
    scenario = assessment.matchup.scenario
    maps = _Maps(scenario, _SMALL_MAP_PIXELS, progress)
    for number, side in enumerate(assessment.best_play.sides):
        for candidate, share, _ in assessment.plans[number]:
            if sketch := balance_verdict.sketch_of(scenario, number, candidate):
                note = f"It takes {share:.0%}. {candidate.reason}"
                yield _Figure(f"{side.title}: {candidate.name}", note, maps.with_plans([sketch]))


def _write(path: Path, games: GameSet, playtests: Sequence[Playtest], maps: _Maps, **more: object) -> None:
    """Write the parts that every report has, with `more` for the template."""
    summary = games.summary
    charts = balance_figures.overview(summary, playtests) if summary.games else []
    holders = balance_figures.holders(summary) if summary.games else None
    tables = [balance_figures.playtests_table(playtests, summary.sides, summary if summary.games else None)]
    if summary.games:
        tables += *balance_figures.tables(summary), balance_figures.games(summary)
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(source)
    page = template.render(
        scenario=summary.scenario,
        rules=summary.matchup.ruleset.title,
        games=games,
        exploits=[exploit_finding(summary.scenario, probe) for probe in games.exploits[:1]],
        charts=[_chart_figure(chart, _CHART_WIDTH) for chart in charts],
        holders=_chart_figure(holders, 2 * _CHART_WIDTH) if holders else None,
        maps=list(maps.figures(summary)) if summary.games else [],
        key=[(side.title, vivid(side.colour).name()) for side in summary.sides],
        tables=[table for table in tables if table.rows],
        **more,
    )
    write_whole(path, page.encode("utf-8", "replace"))


def save_report(
    study: Study, path: Path, progress: Progress = ignore_progress, playtests: Sequence[Playtest] = ()
) -> None:
    """Write the report of a batch."""
    maps = _Maps(study.main.scenario, _MAP_PIXELS, progress)
    method = f"Its games are those of batch seed {study.plan.seed}. Figures in brackets are 95% intervals."
    _write(path, games_as_written(study), playtests, maps, method=method)


def save_assessment_report(
    assessment: Assessment,
    path: Path,
    history: Likeness | None = None,
    playtests: Sequence[Playtest] = (),
    tuning: Tuning | None = None,
    progress: Progress = ignore_progress,
) -> None:
    """Write the report of an assessment, with whatever else is known of the same scenario."""
    maps = _Maps(assessment.matchup.scenario, _MAP_PIXELS, progress)
    games = best_play_games(assessment)
    if not assessment.has_verdict:
        _write(path, games, playtests, maps, method=answers.method(assessment))
        return
    sides = list(enumerate(assessment.best_play.sides))
    _write(
        path,
        games,
        playtests,
        maps,
        method=answers.method(assessment),
        scales=_chart_figure(balance_verdict.scales(assessment), _SCALES_WIDTH),
        answers=balance_verdict.all_answers(assessment, history, playtests),
        best_plans=_best_plans_figure(assessment, maps),
        plans=[(side, balance_verdict.plan_rows(assessment, number)) for number, side in sides],
        plans_note=balance_verdict.PLANS_NOTE,
        plan_maps=list(_plan_figures(assessment, progress)),
        tricks=[(side, balance_verdict.trick_rows(assessment, number)) for number, side in sides],
        tuning=tuning,
        offers=balance_verdict.offers(tuning) if tuning else [],
    )
