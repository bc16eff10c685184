"""A study as one HTML page that needs no other file."""

import base64
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QPainter

from engine.balance.findings import account, findings, headline
from engine.balance.study import Study
from engine.balance.summary import HEATS, Summary
from engine.disk.saving import write_whole
from engine.grid import plane
from engine.rules.registry import ruleset_named
from studio.publish import exhibits
from studio.publish.picture import PictureOptions, Progress, draw_map
from studio.render.heat import paint_heat, vivid
from studio.render.patch import Box
from studio.render.pieces import deployed

_CHART_WIDTH, _MAP_PIXELS = 500, 1400


def _embedded(image: QImage, kind: str = "png") -> str:
    image.save(buffer := QBuffer(), kind, 85 if kind == "jpeg" else -1)  # type: ignore[call-overload]
    return f"data:image/{kind};base64,{base64.b64encode(buffer.data().data()).decode()}"


def _maps(summary: Summary, progress: Progress) -> Iterator[tuple[str, str, str]]:
    """Each with its title and note."""
    scenario, ruleset = summary.scenario, ruleset_named(summary.scenario.ruleset)
    view = Box(0, 0, *(extent := plane.extent(grid := scenario.board.grid)))
    zoom, pieces = min(_MAP_PIXELS / max(extent), 1), deployed(scenario, ruleset.staff(scenario), False)
    yield (
        "The start",
        "Where the units begin.",
        _embedded(draw_map(scenario, PictureOptions(numbers=False), zoom, progress), "jpeg"),
    )
    bare = draw_map(scenario, PictureOptions(numbers=False, units=False), zoom, progress)
    for kind in HEATS:
        image, heat = bare.copy(), summary.heat(kind)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            paint_heat(painter, grid, view, heat, [side.colour for side in summary.sides])
            pieces.paint_flags(painter, view, zoom)
        yield exhibits.HEAT_TITLES[kind][0], exhibits.heat_note(kind, heat), _embedded(image, "jpeg")


def save_report(study: Study, path: Path, progress: Progress = lambda done: None) -> None:
    summary = study.main
    charts = exhibits.overview(summary) if summary.games else []
    holders = exhibits.holders(summary) if summary.games else None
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
        charts=[(one, _embedded(one.image(_CHART_WIDTH))) for one in charts],
        holders=holders and (holders, _embedded(holders.image(2 * _CHART_WIDTH))),
        maps=list(_maps(summary, progress)),
        key=[(side.title, vivid(side.colour).name()) for side in summary.sides],
        tables=[one for one in (*exhibits.tables(summary), exhibits.games(summary)) if one.rows],
    )
    write_whole(path, page.encode("utf-8", "replace"))
