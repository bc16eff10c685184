"""A study as one HTML page that needs no other file."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment
from PySide6.QtGui import QImage, QPainter

from engine.balance.findings import account, headline, study_findings
from engine.balance.study import Study
from engine.balance.summary import HEATS, Summary
from engine.disk.saving import write_whole
from studio.publish import balance_figures
from studio.publish.charts import Chart
from studio.publish.drawing import MapDrawing, MapOptions, Progress, ignore_progress, zoom_within
from studio.render.heat import paint_heat, vivid
from studio.render.ink import encoded

_CHART_WIDTH = 500
_MAP_PIXELS = 1400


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


def _map_figures(summary: Summary, progress: Progress) -> Iterator[_Figure]:
    """The map as the game starts, and then each heat map."""
    scenario = summary.scenario
    zoom = zoom_within(scenario.board, _MAP_PIXELS)
    start = MapDrawing(scenario, MapOptions(numbers=False, hidden_units=True), zoom)
    yield _Figure("The start", "Where the units begin.", _data_url(start.image(progress), "JPEG"))
    bare_map = MapDrawing(scenario, MapOptions(numbers=False, units=False, objectives=False), zoom).image(progress)
    colours = [side.colour for side in summary.sides]
    for kind in HEATS:
        image = bare_map.copy()
        heat = summary.heat(kind)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            paint_heat(painter, scenario.board.grid, start.whole, heat, colours)
            start.pieces.paint_flags(painter, start.whole, zoom)
        title = balance_figures.HEAT_TITLES[kind].title
        yield _Figure(title, balance_figures.heat_note(kind, heat), _data_url(image, "JPEG"))


def save_report(study: Study, path: Path, progress: Progress = ignore_progress) -> None:
    summary = study.main
    charts = balance_figures.overview(summary) if summary.games else []
    holders = balance_figures.holders(summary) if summary.games else None
    tables = [*balance_figures.tables(summary), balance_figures.games(summary)]
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(source)
    page = template.render(
        scenario=summary.scenario,
        rules=summary.matchup.ruleset.title,
        study=study,
        headline=headline(study),
        account=list(account(study)),
        findings=list(study_findings(study)),
        charts=[_chart_figure(chart, _CHART_WIDTH) for chart in charts],
        holders=_chart_figure(holders, 2 * _CHART_WIDTH) if holders else None,
        maps=list(_map_figures(summary, progress)),
        key=[(side.title, vivid(side.colour).name()) for side in summary.sides],
        tables=[table for table in tables if table.rows],
    )
    write_whole(path, page.encode("utf-8", "replace"))
