import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.wesnoth.importing import import_wesnoth
from engine.grid.hexes import Grid, Hex
from engine.model.limits import BadInput
from tests.support.makers import SAMPLES, edges_agree, having, saved

MAP = r"""
Xv, Xv,        Xv,     Xv,      Xv,        Xv
Xv, 1 Ke,      Hh^Fp,  Re,      Ww^Vm,     Xv
Xv, Wwf,       Ww,     Ww^Bw|,  Gg^Gvs,    Xv
Xv, _off^_usr, Zz^Vyz, Re,      mill Mm,   Xv
Xv, Xv,        Xv,     Xv,      Xv,        Xv
"""


def imported(folder, text, encoding="utf-8"):
    (folder / "a.map").write_bytes(text.encode(encoding))
    made = import_wesnoth(folder / "a.map")
    return made.board, made.warnings


def test_the_border_goes_and_even_game_columns_stay_lower(tmp_path):
    board, _ = imported(tmp_path, MAP)
    assert board.grid == Grid(4, 3, "flat", "odd")
    assert board.grid.neighbours(Hex(0, 0)) == [Hex(1, 0), Hex(0, 1)]


def test_both_layers_of_each_code_are_kept(tmp_path):
    board, _ = imported(tmp_path, MAP)
    assert (board.entry("ground", Hex(1, 0)), board.entry("cover", Hex(1, 0))) == ("hills", "woods")
    assert having(board, "village") == {Hex(3, 0), Hex(1, 2)}
    assert Hex(0, 1) in having(board, "marsh")
    assert having(board, "void") == {Hex(0, 2)}
    assert (board.entry("ground", Hex(2, 1)), board.directions("road", Hex(2, 1))) == ("river", [0, 3])


def test_starts_become_labels_and_unknown_codes_are_reported(tmp_path):
    board, warnings = imported(tmp_path, MAP)
    assert {label.name: label.at for label in board.labels.values()} == {"Start 1": (0, 0), "mill": (3, 2)}
    (warning,) = warnings
    assert "“Zz^Vyz” is unknown (1 hex, the first at 1,2)" in warning


def test_an_untidy_map_reads_like_a_clean_one(tmp_path):
    untidy = "border_size=1\nusage=map\n\n" + MAP.replace("\n", " \r\n\r\n").replace(", ", "\t,")
    assert saved(imported(tmp_path, untidy, "utf-16")[0]) == saved(imported(tmp_path, MAP)[0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Gg, Gg, Gg\nGg, Gg\nGg, Gg, Gg", "Line 2 has 2 cells, but the first row has 3"),
        ("Gg, Gg, Gg\nGg, , Gg\nGg, Gg, Gg", "Line 2, cell 2"),
        ("<html>", "not a Wesnoth terrain code"),
        ("usage=mask\n" + MAP, "It is a mask"),
        ("", "no hexes inside its border"),
    ],
)
def test_a_broken_map_is_refused_with_the_place(tmp_path, text, words):
    with pytest.raises(BadInput, match=rf"a\.map: .*{words}"):
        imported(tmp_path, text)


@pytest.mark.slow
@given(st.lists(st.from_regex(r"[A-Z][a-z]{1,2}(\^[A-Z][a-z]{1,2}[|/\\]?)?", fullmatch=True), min_size=25, max_size=25))
def test_every_village_and_nothing_else_is_a_village(tmp_path_factory, codes):
    board, _ = imported(
        tmp_path_factory.mktemp("maps"), "\n".join(", ".join(codes[at : at + 5]) for at in range(0, 25, 5))
    )
    inner = {Hex(col, row): codes[row * 5 + col + 6] for row in range(3) for col in range(3)}
    assert having(board, "village") == {at for at, code in inner.items() if "^V" in code}
    assert edges_agree(board)


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not here")
@pytest.mark.parametrize(
    ("name", "size", "villages", "start"),
    [
        ("enclave_micro_isar", (7, 5), 2, (0, 4)),
        ("2p_Hamlets", (27, 28), 14, (13, 3)),
        ("4p_A_New_Land", (59, 54), 20, (28, 26)),
        ("19_Under_the_Sands", (42, 82), 29, (5, 3)),
        ("00_Tutorial", (27, 16), 0, (11, 6)),
        ("42_Passage_of_Detriment", (300, 300), 0, (76, 4)),
    ],
)
def test_real_maps_come_in_whole(name, size, villages, start):
    board, _ = import_wesnoth(SAMPLES / "wesnoth" / f"{name}.map")
    assert ((board.grid.columns, board.grid.rows), board.terrain_counts().get("village", 0)) == (size, villages)
    assert next(label.at for label in board.labels.values() if label.name == "Start 1") == start
