"""Exporting a VASSAL module: the pictures of its board and counters."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QImage, QPainter

from engine.disk.saving import write_whole
from engine.formats.vassal.grid import nearest_numbering
from engine.formats.vassal.module import Artwork, Piece, SideSheet, module_bytes
from engine.grid.hexes import DIRECTIONS, Hex
from engine.model.limits import BadInput
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.wording import arrival_in_words
from engine.play.views import CounterFace
from engine.rules.registry import ruleset_named
from studio.publish.drawing import SMOOTH, MapDrawing, MapOptions, Progress, ignore_progress, starts_hidden
from studio.publish.frame import Frame
from studio.publish.picture import draw_picture, largest_size
from studio.publish.side_sheet import draw_side_sheet
from studio.render.counters import REACH, Band, counter_image, marker_image, paint_dart
from studio.render.ink import clear_image, encoded
from studio.render.pieces import dart_place
from studio.render.side_colours import SideColours

_MOST_STEPS = 16
"""A unit of more strength than this has one face, rather than one for each step."""
_LARGEST_SCALE = 2
_DART_REACH = 40
_BOARD_SHARE = 0.9
"""The share of the work that is done once the board is drawn."""
_BOARD_IMAGE = "board.jpg"


def for_vassal(scenario: Scenario) -> tuple[Scenario, int, list[str]]:
    """The scenario with hex numbers that VASSAL can follow, the scale of its board, and any warning."""
    board = scenario.board
    scale = min(largest_size(scenario) // 100, _LARGEST_SCALE)
    if not scale:
        raise BadInput("The map is too large for a VASSAL board. The largest that fits has about 18,000 hexes.")
    numbering = nearest_numbering(board.grid, board.survey.numbering)
    warnings = []
    if numbering != board.survey.numbering:
        warnings.append("VASSAL cannot count hexes as this map does, so the module numbers them from the top left.")
    renumbered = replace(board, survey=board.survey.but(numbering=numbering))
    return replace(scenario, board=renumbered), scale, warnings


def _steps(face: CounterFace) -> range:
    """The strengths that a counter has faces for, from the greatest down."""
    if 0 < face.strength <= face.full_strength <= _MOST_STEPS:
        return range(face.full_strength, 0, -1)
    return range(face.strength, face.strength + 1)


class _CounterMix:
    """Makes a module's pieces, and collects their images. Counters that look alike share one."""

    def __init__(self, scenario: Scenario, scale: int) -> None:
        self._scenario = scenario
        self._scale = scale
        self._side_colours = SideColours(scenario)
        self._ruleset = ruleset_named(scenario.ruleset)
        self._staff = self._ruleset.staff(scenario)
        self._file_names: dict[object, str] = {}
        self.images: dict[str, bytes] = {}

    def _file_for(self, key: object, image: QImage) -> str:
        """The name of an image's file, which is added unless one with the same key has been."""
        if key not in self._file_names:
            name = f"counter{len(self._file_names)}.png"
            self._file_names[key] = name
            self.images[name] = encoded(image, "PNG")
        return self._file_names[key]

    def _face_file(self, face: CounterFace, colour: str, band: Band) -> str:
        return self._file_for((face, colour, band), counter_image(face, colour, band, self._scale))

    def _dart_file(self, colour: str, facing: int) -> str:
        side = 2 * _DART_REACH * self._scale
        image = clear_image(side, side)
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.scale(self._scale, self._scale)
            painter.translate(_DART_REACH, _DART_REACH)
            paint_dart(painter, colour, *dart_place(self._scenario.board.grid, facing))
        return self._file_for((colour, facing), image)

    def _disguise_file(self, unit: Unit, colour: str) -> str:
        """The image that the enemy sees in a unit's place, or "" if it has none. It does not show the formation."""
        disguise = self._staff.disguise(unit)
        if not disguise:
            return ""
        is_second = self._side_colours.is_second(self._scenario.side_of(unit))
        return self._face_file(disguise, colour, Band(self._side_colours.band(None).colour, is_second))

    def _starting_hex(self, unit: Unit) -> Hex | None:
        if unit.at and unit.at in self._scenario.board.grid and not self._scenario.arriving_with(unit.formation):
            return unit.at
        return None

    def _unit_piece(self, unit: Unit) -> Piece:
        scenario = self._scenario
        face = self._staff.face(unit)
        colour = self._side_colours.of(scenario.country_of(unit))
        band = self._side_colours.band(unit.formation)
        formation = scenario.formations.get(unit.formation)
        owner = scenario.side_of(unit)
        side_title = scenario.sides[owner].title if owner else "Neutral"
        arrival = arrival_in_words(scenario, unit.formation, self._ruleset.turn_name) or "Off the map"
        steps = _steps(face)
        return Piece(
            name=unit.title,
            side=side_title,
            formation=formation.title if formation else "",
            faces=[self._face_file(replace(face, strength=step), colour, band) for step in steps],
            at=self._starting_hex(unit),
            tray=arrival if owner else f"{side_title}: {arrival}",
            owner=owner,
            hidden=owner is not None and (self._staff.is_setup_secret(owner) or starts_hidden(scenario, unit)),
            disguise=self._disguise_file(unit, colour),
            lost=steps.index(face.strength),
            facing_marks=[self._dart_file(colour, facing) for facing in DIRECTIONS]
            if self._ruleset.schema.facing
            else (),
            facing=unit.facing % 6,
        )

    def pieces(self, progress: Progress) -> Iterator[Piece]:
        """A piece for each unit, and for each side a marker for the objectives that it holds."""
        for unit in self._scenario.units.values():
            progress(_BOARD_SHARE)  # This is a chance to cancel.
            yield self._unit_piece(unit)
        for id, side in self._scenario.sides.items():
            marker = self._file_for(id, marker_image("HELD", side.title, self._side_colours.side(id), self._scale))
            yield Piece(f"Held by {side.title}", side.title, "", [marker], tray="Markers")


def save_module(scenario: Scenario, path: Path, progress: Progress = ignore_progress) -> list[str]:
    """Save a scenario as a VASSAL module, and return any warnings."""
    scenario, scale, warnings = for_vassal(scenario)
    bare_map = Frame(MapDrawing(scenario, MapOptions(units=False), scale), shown=False)
    board_picture = draw_picture(bare_map, lambda done: progress(done * _BOARD_SHARE))
    mix = _CounterMix(scenario, scale)
    pieces = list(mix.pieces(progress))
    images = {_BOARD_IMAGE: encoded(board_picture, "JPEG"), **mix.images}
    sheets = {}
    for number, side in enumerate(scenario.sides):
        waiting = [piece for piece in pieces if piece.owner == side and piece.at is None]
        picture, trays = draw_side_sheet(scenario, side, waiting, scale)
        sheets[side] = SideSheet(f"orders{number}.png", trays)
        images[sheets[side].image] = encoded(picture, "PNG")
    artwork = Artwork(images, _BOARD_IMAGE, scale, counter_pixels=2 * REACH * scale, sheets=sheets)
    write_whole(path, module_bytes(scenario, pieces, artwork))
    return warnings
