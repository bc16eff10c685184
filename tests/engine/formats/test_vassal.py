from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.vassal import pieces
from engine.formats.vassal.grid import nearest_numbering
from engine.formats.vassal.module import Artwork, Piece, module_bytes
from engine.model.numbering import Numbering
from tests.support.makers import LAYOUTS, SAMPLES, blank, every_hex
from tests.support.vassal import Module, split, traits

NUMBERINGS = st.builds(
    Numbering,
    style=st.sampled_from(["0101", "1.1", "A1, then AB1", "A1, then BB1"]),
    first=st.sampled_from(["column", "row"]),
    origin=st.sampled_from(["top_left", "bottom_right"]),
    first_column=st.sampled_from([0, 1, 24, 98]),
    first_row=st.sampled_from([0, 1, 25]),
    stagger=st.sampled_from(["none", "shifted_lines", "other_lines"]),
    slant=st.sampled_from(["none", "rising"]),
)


def test_a_piece_is_written_as_vassal_writes_it():
    written = pieces.piece(
        pieces.prototype("Unit"), pieces.marker(Side="Blue"), pieces.basic("inf.png", "1/7 Foot", 12)
    )
    assert written == "+/null/prototype;Unit\tmark;Side\\\tpiece;;;inf.png;1\\/7 Foot/\tBlue\\\tnull;0;0;12;0"


@given(st.text("ab/;,\\'\t\n <&я", max_size=10), st.text("a/;,\\'", max_size=6))
def test_any_name_decodes_as_it_was_given(name, side):
    steps = pieces.layer("Strength", ["a.png", "b.png"], 2, ("On", "L"), ("Back", "K"), False)
    layer, (_, marks), (basic, _) = traits(
        pieces.piece(steps, pieces.marker(Side=side, Other="x"), pieces.basic("a", name))
    )
    assert (basic[4].split(), [one.strip() for one in split(marks, ",")]) == (name.split(), [side, "x"])
    assert (len(layer[0]), layer[0][16], layer[0][25:29], layer[1]) == (
        34,
        "a.png,b.png",
        ["1", "true", "", "76,130"],
        "2",
    )


@pytest.mark.slow
@given(st.sampled_from(LAYOUTS), NUMBERINGS, st.sampled_from([1, 2]))
def test_vassal_finds_every_hex_where_it_is_drawn_and_gives_it_the_same_number(tmp_path, layout, wanted, scale):
    scenario = blank(5, 4, layout)
    board, path = scenario.board, tmp_path / "a.vmod"
    board.survey = board.survey.but(numbering=nearest_numbering(board.grid, wanted))
    counters = [Piece("x", "Blue", "", ["a.png"], at) for at in every_hex(board.grid)]
    path.write_bytes(module_bytes(scenario, counters, Artwork({}, "board.jpg", scale, 56)))
    found = [Module(path).number_at(int(one.get("x")), int(one.get("y"))) for one in Module(path).all("SetupStack")]
    assert found == [board.number(at) for at in every_hex(board.grid)]


def test_a_numbering_that_vassal_can_follow_is_kept():
    wanted = Numbering(style="A1, then AB1", first="row", first_column=0, stagger="shifted_lines")
    assert nearest_numbering(blank().board.grid, wanted) == wanted


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not here")
def test_a_module_has_the_structure_and_encoding_of_one_that_vassal_saved(tmp_path):
    theirs = ElementTree.parse(SAMPLES / "vassal/sample/buildFile.xml").getroot()
    for slot in theirs.iter("VASSAL.build.widget.PieceSlot"):
        again = [pieces.Trait(pieces.joined(";", *fields), state) for fields, state in traits(slot.text)]
        assert (len(again), pieces.piece(*again)) == (4, slot.text)
    (tmp_path / "a.vmod").write_bytes(module_bytes(blank(), [], Artwork({}, "board.jpg", 1, 56)))
    ours = Module(tmp_path / "a.vmod")
    parents = {child.tag: node.tag for node in theirs.iter() for child in node}
    shared = [(node, child) for node in ours.root.iter() for child in node if child.tag in parents]
    assert len(shared) > 24
    assert all(parents[child.tag] == node.tag for node, child in shared)
    assert all(set(child.attrib) <= {*next(theirs.iter(child.tag)).attrib, "image"} for _, child in shared)
    described = ElementTree.parse(SAMPLES / "vassal/sample/moduledata").getroot()
    assert {one.tag for one in ElementTree.fromstring(ours.files["moduledata"])} == {one.tag for one in described}
