"""A study as one HTML page that needs no other file."""

import base64
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment
from PySide6.QtGui import QImage, QPainter

from engine.balance.findings import account, findings, headline
from engine.balance.study import Study
from engine.balance.summary import HEATS, Summary
from engine.disk.saving import write_whole
from studio.publish import balance_figures
from studio.publish.drawing import MapDrawing, Progress, Showing, unwatched, zoom_within
from studio.render.heat import paint_heat, vivid
from studio.render.ink import encoded

_CHART_WIDTH = 500
_MAP_PIXELS = 1400


def _embedded(image: QImage, kind: str = "PNG") -> str:
    return f"data:image/{kind.lower()};base64,{base64.b64encode(encoded(image, kind)).decode()}"


def _maps(summary: Summary, progress: Progress) -> Iterator[tuple[str, str, str]]:
    """Each with its title and note."""
    scenario = summary.scenario
    zoom = zoom_within(summary.scenario.board, _MAP_PIXELS)
    start = MapDrawing(scenario, Showing(numbers=False), zoom)
    yield "The start", "Where the units begin.", _embedded(start.image(progress), "JPEG")
    bare = MapDrawing(scenario, Showing(numbers=False, units=False, objectives=False), zoom).image(progress)
    for kind in HEATS:
        image = bare.copy()
        heat = summary.heat(kind)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            paint_heat(painter, scenario.board.grid, start.whole, heat, [side.colour for side in summary.sides])
            start.pieces.paint_flags(painter, start.whole, zoom)
        yield balance_figures.HEAT_TITLES[kind][0], balance_figures.heat_note(kind, heat), _embedded(image, "JPEG")


def save_report(study: Study, path: Path, progress: Progress = unwatched) -> None:
    summary = study.main
    charts = balance_figures.overview(summary) if summary.games else []
    holders = balance_figures.holders(summary) if summary.games else None
    template = Environment(autoescape=True, trim_blocks=True).from_string(
        Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    )
    page = template.render(
        scenario=summary.scenario,
        rules=summary.matchup.ruleset.title,
        study=study,
        headline=headline(summary),
        account=list(account(study)),
        findings=list(findings(summary)),
        charts=[(chart, _embedded(chart.image(_CHART_WIDTH))) for chart in charts],
        holders=holders and (holders, _embedded(holders.image(2 * _CHART_WIDTH))),
        maps=list(_maps(summary, progress)),
        key=[(side.title, vivid(side.colour).name()) for side in summary.sides],
        tables=[table for table in (*balance_figures.tables(summary), balance_figures.games(summary)) if table.rows],
    )
    write_whole(path, page.encode("utf-8", "replace"))
