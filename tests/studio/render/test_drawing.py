from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from engine.generate.maps import Landscape, random_board
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board
from engine.model.records import Label
from engine.model.terrain import COVERS, GROUNDS, HEXSIDES, LINKS, WORKS
from engine.templates.tilesets import find_tilesets
from studio.render.lettering import Lettering
from studio.render.paint_context import PaintContext
from studio.render.patch import Box, Patch, Style
from studio.render.relief import Relief, level_colour
from studio.render.shapes import area
from studio.render.swatches import swatch
from studio.render.terrain import Drawing
from tests.support.makers import LAYOUTS, jumbled_board
from tests.support.pictures import difference, pixels

pytestmark = pytest.mark.usefixtures("qapp")


def style(tileset="temperate", **options):
    return Style(find_tilesets().found[tileset], **options)


@pytest.mark.parametrize(
    ("layout", "zoom", "tileset"),
    list(zip(LAYOUTS, (1, 0.55, 0.25, 1.5), ("temperate", "arid", "frozen", "frozen"), strict=True)),
)
@pytest.mark.parametrize("jumbled", [False, True])
def test_chunks_meet_without_a_seam(layout, zoom, tileset, jumbled):
    grid = Grid(36, 32, *layout)
    board = (
        jumbled_board(grid, 1) if jumbled else random_board(grid, Landscape(seed=2, water=8, settlement=9, relief=7))
    )
    whole, look = QRect(40, 30, 400, 400), style(tileset)
    joined = QImage(whole.size(), QImage.Format.Format_RGB32)
    with QPainter(joined) as painter:
        for x, y in (0, 0), (200, 0), (0, 200), (200, 200):
            painter.drawImage(x, y, Drawing(board, look, QRect(40 + x, 30 + y, 200, 200), zoom).draw())
    assert difference(joined, Drawing(board, look, whole, zoom).draw()) < 0.001


@pytest.mark.parametrize("tileset", ["temperate", "arid", "frozen"])
def test_every_entry_looks_unlike_every_other(tileset):
    board, entries = Board.blank(Grid(1, 1)), (*GROUNDS, *COVERS[1:], *WORKS, *LINKS, *HEXSIDES)
    pictures = {entry: swatch(board, style(tileset).tileset, entry, 72) for entry in entries}
    assert [
        pair for pair in combinations(entries, 2) if difference(*map(pictures.get, pair), tolerance=8) < 0.015
    ] == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_organic_outline_never_strays_near_a_hexs_centre(layout):
    board = jumbled_board(Grid(20, 20, *layout), 2)
    patch = Patch(board, Box(0, 0, *plane.extent(board.grid)))
    wooded = patch.layers["cover"] < 4
    around = 12 * np.stack([np.cos(np.arange(8)), np.sin(np.arange(8))], axis=1)
    inside = area(patch, wooded).holds(patch.centres[patch.real][:, None] + around)
    assert (inside == wooded[patch.real][:, None]).all()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("hard_edges", [False, True])
def test_the_middle_of_every_hex_has_the_colour_of_its_level(layout, hard_edges):
    board, look = jumbled_board(Grid(10, 10, *layout), 3), style(top_level=15)
    board.layers["level"][:, :5] //= 5
    board.survey = board.survey.but(hard_edges=hard_edges)
    image = QImage(*plane.extent(board.grid), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        Relief(PaintContext(painter, Patch(board, Box(0, 0, image.width(), image.height())), look, 1, 1)).paint_bands()
    for at in map(board.grid.hex, range(100)):
        assert image.pixelColor(*plane.centre(board.grid, at)).name() == level_colour(look, board.level(at)).name()


def test_a_sharp_screen_gets_more_detail_not_larger_pixels():
    board = random_board(Grid(12, 12), Landscape(seed=2))
    plain, sharp = (Drawing(board, style(), QRect(0, 0, 300 * ratio, 300 * ratio), 1, ratio).draw() for ratio in (1, 2))
    assert np.abs(pixels(sharp).reshape(300, 2, 300, 2, 3).mean(axis=(1, 3)) - pixels(plain)).mean() < 4
    assert (pixels(sharp)[::2] != pixels(sharp)[1::2]).mean() > 0.1


def test_a_hidden_layer_is_not_drawn():
    board, view = random_board(Grid(12, 12), Landscape(seed=2)), QRect(0, 0, 500, 500)
    hidden = Drawing(board, replace(style(), hidden=frozenset(["cover"])), view, 1).draw()
    board.layers["cover"][:] = 0
    assert hidden == Drawing(board, style(), view, 1).draw()


@pytest.mark.parametrize("zoom", [1, 0.45, 0.1])
def test_names_keep_clear_of_each_other_and_on_the_map(zoom):
    board = Board.blank(Grid(30, 20))
    places = [Hex(0, 0), Hex(29, 19), *(Hex(14 + col, 9 + row) for col in range(3) for row in range(2))]
    board.labels = {str(at): Label(id=str(at), name="Saint-Aubrac", at=at, style="town") for at in places}
    boxes = [box for _, box in Lettering(board, zoom).placed]
    assert len(boxes) == len(places) if zoom == 1 else len(boxes) >= 3
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert all(QRect(0, 0, *plane.extent(board.grid)).toRectF().adjusted(-1, -1, 1, 1).contains(box) for box in boxes)
