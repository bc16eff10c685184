"""Exporting a VASSAL module: the pictures of its board and counters."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QImage, QPainter

from engine.disk.saving import write_whole
from engine.formats.vassal.grid import nearest_numbering
from engine.formats.vassal.module import Artwork, Piece, SideSheet, module_bytes
from engine.grid.hexes import DIRECTIONS
from engine.model.limits import BadInput
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.wording import arrival_in_words
from engine.play.views import CounterFace
from engine.rules.registry import ruleset_named
from studio.publish.drawing import SMOOTH, MapDrawing, Progress, Showing, unwatched
from studio.publish.frame import Frame
from studio.publish.picture import draw_picture, largest_size
from studio.publish.side_sheet import draw_side_sheet
from studio.render.counters import Band, counter_image, marker_image, paint_dart
from studio.render.ink import clear_image, encoded
from studio.render.pieces import dart_place
from studio.render.side_colours import SideColours

_MOST_STEPS = 16
_DART_REACH = 40


def for_vassal(scenario: Scenario) -> tuple[Scenario, int, list[str]]:
    """The scenario with hex numbers that VASSAL can follow, the scale of its board, and any warning."""
    board = scenario.board
    scale = min(largest_size(scenario) // 100, 2)
    if not scale:
        raise BadInput("The map is too large for a VASSAL board. The largest that fits has about 18,000 hexes.")
    numbering = nearest_numbering(board.grid, board.survey.numbering)
    warning = "VASSAL cannot count hexes as this map does, so the module numbers them from the top left."
    renumbered = replace(scenario, board=replace(board, survey=board.survey.but(numbering=numbering)))
    return renumbered, scale, [warning] * (numbering != board.survey.numbering)


class _CounterMix:
    """Counters that look alike share one picture."""

    def __init__(self, scenario: Scenario, scale: int) -> None:
        self._scenario = scenario
        self._scale = scale
        self._side_colours = SideColours(scenario)
        self._ruleset = ruleset_named(scenario.ruleset)
        self._staff = self._ruleset.staff(scenario)
        self._names = dict[object, str]()
        self.images: dict[str, bytes] = {}

    def _keep(self, look: object, image: QImage) -> str:
        if look not in self._names:
            self._names[look] = name = f"counter{len(self._names)}.png"
            self.images[name] = encoded(image, "PNG")
        return self._names[look]

    def _face(self, face: CounterFace, colour: str, band: Band) -> str:
        return self._keep((face, colour, band), counter_image(face, colour, band, self._scale))

    def _dart(self, colour: str, facing: int) -> str:
        image = clear_image(*[2 * _DART_REACH * self._scale] * 2)
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.scale(self._scale, self._scale)
            painter.translate(_DART_REACH, _DART_REACH)
            paint_dart(painter, colour, *dart_place(self._scenario.board.grid, facing))
        return self._keep((colour, facing), image)

    def _unit(self, unit: Unit) -> Piece:
        scenario = self._scenario
        face = self._staff.face(unit)
        late = self._scenario.arriving_with(unit.formation)
        colour = self._side_colours.of(scenario.country_of(unit))
        band = self._side_colours.band(unit.formation)
        owner = scenario.side_of(unit)
        side = scenario.sides[owner].title if owner else "Neutral"
        disguise = self._staff.disguise(unit)
        plain_band = Band(self._side_colours.band(None).colour, self._side_colours.is_second(owner))
        waits = arrival_in_words(scenario, unit.formation, self._ruleset.turn_name) or "Off the map"
        stepped = 0 < face.strength <= face.full_strength <= _MOST_STEPS
        steps = range(face.full_strength, 0, -1) if stepped else range(face.strength, face.strength + 1)
        return Piece(
            unit.title,
            side,
            scenario.formations[unit.formation].title if unit.formation in scenario.formations else "",
            [self._face(replace(face, strength=step), colour, band) for step in steps],
            unit.at if not late and unit.at and unit.at in scenario.board.grid else None,
            waits if owner else f"{side}: {waits}",
            owner=owner,
            hidden=owner is not None and self._staff.is_setup_secret(owner),
            disguise=self._face(disguise, colour, plain_band) if disguise else "",
            lost=steps.index(face.strength),
            darts=[self._dart(colour, facing) for facing in DIRECTIONS] if self._ruleset.schema.facing else (),
            facing=unit.facing % 6,
        )

    def pieces(self, progress: Progress) -> Iterator[Piece]:
        for unit in self._scenario.units.values():
            progress(0.9)
            yield self._unit(unit)
        for id, side in self._scenario.sides.items():
            flag = self._keep(id, marker_image("HELD", side.title, self._side_colours.side(id), self._scale))
            yield Piece(f"Held by {side.title}", side.title, "", [flag], tray="Markers")


def save_module(scenario: Scenario, path: Path, progress: Progress = unwatched) -> list[str]:
    """Returns any warnings."""
    scenario, scale, warnings = for_vassal(scenario)
    board = draw_picture(
        Frame(MapDrawing(scenario, Showing(units=False), scale), False), lambda done: progress(done * 0.9)
    )
    pieces = list((mix := _CounterMix(scenario, scale)).pieces(progress))
    images = {"board.jpg": encoded(board, "JPEG"), **mix.images}
    sheets = {}
    for number, side in enumerate(scenario.sides):
        waiting = [piece for piece in pieces if piece.owner == side and piece.at is None]
        picture, trays = draw_side_sheet(scenario, side, waiting, scale)
        sheets[side] = SideSheet(f"orders{number}.png", trays)
        images[sheets[side].image] = encoded(picture, "PNG")
    art = Artwork(images, "board.jpg", scale, 56 * scale, sheets)
    write_whole(path, module_bytes(scenario, pieces, art))
    return warnings
