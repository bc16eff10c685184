"""Exporting a map for Tiled: the picture of its tiles."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from engine.formats.tiled.exporting import SHEET_COLUMNS, export_tiled
from engine.grid import plane
from engine.grid.hexes import Floats
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.model.terrain import BRIDGES, EDGE_LAYERS, HEXSIDES
from engine.templates.tilesets import Palette, Tileset, find_tilesets
from studio.render.geometry import hexside_ends
from studio.render.ink import clear_image, encoded, path_of, pen, pixels_of, with_opacity
from studio.render.patch import top_level
from studio.render.swatches import swatch

_SWATCH_WIDTH = 2 * plane.RADIUS
_SWATCH_CORNER = QPointF(-plane.RADIUS, -plane.RADIUS)
_LEAST_DIFFERENCE = 14
"""A pixel whose channels all differ from open ground's by less than this is left clear."""


def _swatch(board: Board, tileset: Tileset, entry: str) -> QImage:
    return swatch(board, tileset, entry, _SWATCH_WIDTH, board.grid.orientation)


def _overlay(board: Board, tileset: Tileset, entry: str) -> QImage:
    """What an entry adds to open ground, so that the layers under it still show."""
    image = _swatch(board, tileset, entry).copy()
    open_ground = _swatch(board, tileset, "open").copy()
    pixels = pixels_of(image)
    differences = np.abs(pixels.astype(int) - pixels_of(open_ground)).max(axis=-1)
    pixels[differences < _LEAST_DIFFERENCE] = 0
    return image


def _strokes(colours: Palette) -> dict[str, list[tuple[str, float]]]:
    """The colours and widths that make each link or hexside, from the bottom up."""
    return {
        "stream": [(colours.bank, 4), (colours.water, 2.5)],
        "minor_river": [(colours.bank, 7), (colours.water, 5)],
        "major_river": [(colours.bank, 13), (colours.water, 11)],
        "track": [(colours.track, 2)],
        "rail": [(colours.ink, 3.5), (colours.halo, 1)],
        "road": [(colours.casing, 6), (colours.road, 4)],
        "bridge": [(colours.ink, 10), (colours.road, 5)],
        "blown_bridge": [(colours.ink, 10), ("#c0392b", 5)],
    }


def _paint_lines(painter: QPainter, board: Board, tileset: Tileset, entry: str, directions: list[int]) -> None:
    """Paint a link or a hexside in some directions, around the origin."""
    side_middles = plane.strides(board.grid) / 2
    just_outside = side_middles * 1.02  # So that it meets the line of the next tile.
    lines: Floats
    if entry in BRIDGES:
        lines = np.stack([side_middles * 0.8, just_outside], axis=1)
    elif entry in HEXSIDES:
        lines = hexside_ends(board.grid, np.arange(6))
    else:
        lines = np.stack([np.zeros_like(side_middles), just_outside], axis=1)
    for colour, width in _strokes(tileset.colours)[entry]:
        painter.strokePath(path_of(lines[directions]), pen(colour, width))


def _paint_tile(painter: QPainter, board: Board, tileset: Tileset, word: str, highest_level: int) -> None:
    """Paint a tile around the origin. Its word is an entry, with any directions or level after a colon."""
    hexagon = path_of(plane.corners(board.grid)[None])
    entry, _, digits = word.partition(":")
    if word in board.legend("ground"):
        painter.fillPath(hexagon, with_opacity(tileset.colours.casing, 0.6))
        painter.drawImage(_SWATCH_CORNER, _swatch(board, tileset, word))
    elif word in board.legend("cover") or not digits:
        painter.drawImage(_SWATCH_CORNER, _overlay(board, tileset, word))
    elif entry in EDGE_LAYERS:
        _paint_lines(painter, board, tileset, entry, [int(digit) for digit in digits])
    else:
        opacity = min(0.3 * int(digits) / highest_level, 0.7)
        painter.fillPath(hexagon, with_opacity(tileset.colours.earthworks, opacity))


def _tile_sheet(board: Board, words: Sequence[str]) -> bytes:
    """A PNG file with a tile for each word."""
    tileset = find_tilesets().of(board)
    width, height = (2 * plane.corners(board.grid).max(axis=0)).astype(int).tolist()
    rows = math.ceil(len(words) / SHEET_COLUMNS)
    sheet = clear_image(width * SHEET_COLUMNS, height * rows)
    highest = top_level(board)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, word in enumerate(words):
            row, column = divmod(index, SHEET_COLUMNS)
            painter.resetTransform()
            painter.setClipRect(column * width, row * height, width, height, Qt.ClipOperation.ReplaceClip)
            painter.translate((column + 0.5) * width, (row + 0.5) * height)
            _paint_tile(painter, board, tileset, word, highest)
    return encoded(sheet, "PNG")


def save_tiled(scenario: Scenario, path: Path) -> list[Path]:
    """Save a map for Tiled with its tiles, and return the files that were written."""
    return export_tiled(scenario, path, partial(_tile_sheet, scenario.board))
