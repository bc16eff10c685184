"""Taking the board of a VASSAL module as a tracing image."""

import io
import math
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from engine.formats.vassal.boards import import_board, read_module
from engine.grid import plane
from engine.model.limits import BadInput
from tests.support.makers import every_hex
from tests.support.modules import write_module

SIZE = 640, 480


def taken(path):
    module = read_module(path)
    return import_board(module, module.board_named(""), path.with_suffix(".png"))


def cell_under(grid, x, y):
    """VASSAL's line and place along it for a pixel, and how far that pixel is from their centre."""
    across, along = (y, x) if grid["sideways"] else (x, y)
    line = round((across - grid["x0"]) / grid["dx"])
    along -= grid["y0"] + line % 2 * grid["dy"] / 2
    place = round(along / grid["dy"])
    return line, place, math.hypot(across - grid["x0"] - line * grid["dx"], along - place * grid["dy"])


def number_of(grid, numbers, line, place):
    most = {"v": math.floor(SIZE[1] / grid["dx"] + 0.5), "h": math.floor(SIZE[0] / grid["dy"] + 0.5)}
    line_axis, place_axis = "vh" if grid["sideways"] else "hv"
    place += numbers["stagger"] and line % 2
    if numbers[f"{line_axis}Descend"]:
        line = most[line_axis] - line
    if numbers[f"{place_axis}Descend"]:
        place = most[place_axis] - place
    parts = [line + numbers["hOff"], place + numbers["vOff"]]
    return "{:02}{:02}".format(*parts[:: 1 if numbers["first"] == "H" else -1])


grids = st.fixed_dictionaries(
    {"dx": st.floats(48, 60), "dy": st.floats(56, 70), "x0": st.integers(-90, 90), "y0": st.integers(-90, 90)}
    | {"sideways": st.booleans()}
)
numberings = st.fixed_dictionaries(
    {"first": st.sampled_from("HV"), "hOff": st.integers(-2, 3), "vOff": st.integers(-2, 3)}
    | dict.fromkeys(["stagger", "hDescend", "vDescend"], st.booleans())
)


@pytest.mark.slow
@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(grid=grids, numbers=numberings)
def test_every_hex_lies_on_one_of_the_boards_and_has_its_number(tmp_path, grid, numbers):
    board = taken(write_module(tmp_path / "a.vmod", SIZE, grid, numbers)).board
    tracing = board.survey.tracing
    assert board.grid.size >= 20
    for at in every_hex(board.grid):
        x, y = plane.centre(board.grid, at)
        pixel = (x - tracing.x) / tracing.scale, (y - tracing.y) / tracing.scale / tracing.stretch
        line, place, gap = cell_under(grid, *pixel)
        assert gap < 0.01
        assert board.number(at) == number_of(grid, numbers, line, place)


GRID = {"dx": 54, "dy": 62, "x0": 36, "y0": 31, "sideways": False}


def test_letters_lead_as_they_do_on_the_board(tmp_path):
    numbers = {"hType": "A", "hOff": 0, "vOff": 1, "stagger": False}
    board = taken(write_module(tmp_path / "a.vmod", SIZE, GRID, numbers)).board
    assert [board.number(at) for at in ((0, 0), (2, 3))] == ["A1", "C4"]
    assert not board.doubts


def test_a_numbering_that_cannot_be_followed_is_a_doubt(tmp_path):
    board = taken(write_module(tmp_path / "a.vmod", SIZE, GRID, {"vType": "A"})).board
    assert "is a letter" in board.doubts["d1"].message


def test_a_grid_within_a_zone_covers_only_that_zone(tmp_path):
    imported = taken(write_module(tmp_path / "a.vmod", SIZE, GRID, {}, zone="0,0;290,0;290,280;0,280"))
    assert (imported.board.grid.columns, imported.board.grid.rows) == (5, 4)
    assert [omission.places for omission in imported.accounts[0].left_out] == [["Chart"]]


@pytest.mark.parametrize(
    ("grid", "cause"),
    [(GRID | {"dx": "wide"}, "“dx” of its HexGrid"), (GRID | {"dy": 0}, "no size"), (None, "None of")],
)
def test_a_module_with_no_usable_board_is_refused(tmp_path, grid, cause):
    with pytest.raises(BadInput, match=f"a.vmod: .*{cause}"):
        taken(write_module(tmp_path / "a.vmod", SIZE, grid, {}))


def test_a_zip_that_is_no_module_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.vmod", "w") as archive:
        Image.new("RGB", (1, 1)).save(picture := io.BytesIO(), "PNG")
        archive.writestr("images/a.png", picture.getvalue())
    with pytest.raises(BadInput, match="no buildFile"):
        read_module(tmp_path / "a.vmod")
