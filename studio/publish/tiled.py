"""Exporting a map for Tiled: the picture of its tiles."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from engine.formats.tiled.exporting import SHEET_COLUMNS, export_tiled
from engine.grid import plane
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.model.terrain import BRIDGES, EDGE_LAYERS, HEXSIDES, TOP_LEVEL
from engine.templates.tilesets import Tileset, find_tilesets
from studio.render.ink import clear_image, encoded, path_of, pen, pixels_of, tint
from studio.render.swatches import swatch

_WIDTH = 2 * plane.RADIUS


def _overlay(board: Board, tileset: Tileset, entry: str) -> QImage:
    """What an entry adds to open ground, so that the layers under it still show."""
    drawn, bare = (swatch(board, tileset, one, _WIDTH, board.grid.orientation).copy() for one in (entry, "open"))
    pixels = pixels_of(drawn)
    pixels[np.abs(pixels.astype(int) - pixels_of(bare)).max(axis=-1) < 14] = 0
    return drawn


def _lines(painter: QPainter, board: Board, tileset: Tileset, entry: str, directions: list[int]) -> None:
    colours = tileset.colours
    corners = plane.corners(board.grid)
    middles = plane.strides(board.grid) / 2
    strokes: dict[str, list[tuple[str, float]]] = {
        "stream": [(colours.bank, 4), (colours.water, 2.5)], "minor_river": [(colours.bank, 7), (colours.water, 5)],
        "major_river": [(colours.bank, 13), (colours.water, 11)], "track": [(colours.track, 2)],
        "rail": [(colours.ink, 3.5), (colours.halo, 1)], "road": [(colours.casing, 6), (colours.road, 4)],
        "bridge": [(colours.ink, 10), (colours.road, 5)], "blown_bridge": [(colours.ink, 10), ("#c0392b", 5)],
    }  # fmt: skip
    if entry in HEXSIDES and entry not in BRIDGES:
        lines = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    else:
        lines = np.stack([middles * (0.8 if entry in BRIDGES else 0), middles * 1.02], axis=1)
    for colour, width in strokes[entry]:
        painter.strokePath(path_of(lines[directions]), pen(colour, width))


def _sheet(board: Board, words: Sequence[str]) -> bytes:
    tileset = find_tilesets().of(board)
    corners = plane.corners(board.grid)
    width, height = (2 * corners.max(axis=0)).astype(int).tolist()
    sheet = clear_image(width * SHEET_COLUMNS, height * -(-len(words) // SHEET_COLUMNS))
    outline = path_of(corners[None])
    top = max(int(board.layers["level"].max()), TOP_LEVEL // 3)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, word in enumerate(words):
            row, column = divmod(place, SHEET_COLUMNS)
            entry, _, figures = word.partition(":")
            painter.resetTransform()
            painter.setClipRect(column * width, row * height, width, height, Qt.ClipOperation.ReplaceClip)
            painter.translate((column + 0.5) * width, (row + 0.5) * height)
            if word in board.legend("ground"):
                painter.fillPath(outline, tint(tileset.colours.casing, 0.6))
                drawn = swatch(board, tileset, word, _WIDTH, board.grid.orientation)
                painter.drawImage(QPointF(-plane.RADIUS, -plane.RADIUS), drawn)
            elif word in board.legend("cover") or not figures:
                painter.drawImage(QPointF(-plane.RADIUS, -plane.RADIUS), _overlay(board, tileset, word))
            elif entry in EDGE_LAYERS:
                _lines(painter, board, tileset, entry, list(map(int, figures)))
            else:
                painter.fillPath(outline, tint(tileset.colours.earthworks, min(0.3 * int(figures) / top, 0.7)))
    return encoded(sheet, "PNG")


def save_tiled(scenario: Scenario, path: Path) -> list[Path]:
    return export_tiled(scenario, path, partial(_sheet, scenario.board))
