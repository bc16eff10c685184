import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.grid.hexes import Grid, Hex
from engine.model.numbering import Numbering
from tests.support.makers import every_hex, grids


@pytest.mark.parametrize(
    ("scheme", "at", "printed"),
    [
        ({}, (0, 0), "0101"),
        ({}, (27, 4), "2805"),
        ({"first": "row"}, (27, 4), "0528"),
        ({"first_column": 0, "first_row": 0}, (27, 4), "2704"),
        ({"first_column": 90}, (27, 4), "117005"),
        ({"origin": "bottom_right"}, (29, 19), "0101"),
        ({"style": "1.1"}, (27, 4), "28.5"),
        ({"style": "A1, then AB1"}, (27, 4), "AB5"),
        ({"style": "A1, then BB1"}, (27, 4), "BB5"),
        ({"stagger": "shifted_lines"}, (1, 0), "0202"),
        ({"stagger": "shifted_lines"}, (2, 0), "0301"),
        ({"stagger": "other_lines"}, (2, 0), "0302"),
    ],
)
def test_a_map_can_be_numbered_like_a_printed_game(scheme, at, printed):
    assert Numbering(**scheme).of(Grid(30, 20), Hex(*at)) == printed


@given(grids(least=4), st.sampled_from(["rising", "falling"]), st.sampled_from(["top_left", "bottom_right"]))
def test_oblique_numbers_are_unique_and_run_along_a_straight_diagonal(grid, slant, origin):
    numbering = Numbering(style="1.1", slant=slant, origin=origin)
    numbers = {at: numbering.of(grid, at) for at in every_hex(grid)}
    assert len(set(numbers.values())) == grid.size
    assert not any("-" in number for number in numbers.values())
    along = {at: number.split(".")[grid.orientation == "flat"] for at, number in numbers.items()}
    alike = {grid.bearing(at, beside) for at in along for beside in grid.neighbours(at) if along[at] == along[beside]}
    assert len(alike) == 2
    assert max(alike) - min(alike) == 3
