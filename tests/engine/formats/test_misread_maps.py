"""Tiled and Wesnoth maps that are easy to misread, and others of their kinds."""

import json
import shutil

import pytest

from engine.edit.history import History
from engine.edit.resize import Margins, resize
from engine.formats import files
from engine.formats.tiled.importing import import_tiled
from engine.formats.tiled.mapping import TileMapping
from engine.formats.tiled.reading import read_tiled
from engine.formats.wesnoth.importing import import_wesnoth
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.play.design.fixes import fix_for
from engine.rules.registry import check_map, ruleset_named, shareable
from tests.support.makers import CASES, having
from tests.support.tiled import layer, write_tmx

MAPS = CASES / "maps"
PLAIN = "Gg, Gg, Gg, Gg\nGg, Gg, Zz, Gg\nGg, Gg, Gg, Gg\n"


def tiled(path, only=None):
    return import_tiled(read_tiled(MAPS / path), TileMapping(), only)


def labels(board):
    return {label.name: label.at for label in board.labels.values()}


def test_a_road_crosses_a_river_by_a_bridge():
    board = tiled("road-over-river.tmx").board
    assert [board.directions("bridge", Hex(col, 1)) for col in range(3)] == [[], [3], []]


@pytest.mark.parametrize(
    ("name", "terrain_counts"),
    [
        ("two-word-tile-names.tmx", {"open": 7, "sand": 1, "lake": 1, "woods": 3, "road": 3}),
        ("tiles-cut-from-one-picture.tmx", {"open": 3, "sand": 3, "sea": 3}),
        ("terrain-set-names.tmx", {"open": 6, "marsh": 3, "woods": 3}),
        ("cost-property-of-one.tmj", {"open": 6, "marsh": 3}),
    ],
)
def test_a_tile_is_known_by_its_whole_name_its_own_picture_or_its_terrain_set(name, terrain_counts):
    assert tiled(name).board.terrain_counts() == terrain_counts


@pytest.mark.parametrize(
    ("name", "entries", "doubted"),
    [
        ("deep_water", {"sea"}, False), ("SwampWater", {"marsh"}, False), ("snow mountain", {"mountain"}, False),
        ("hills_grass", {"hills"}, False), ("grass_no_trees", {"open"}, False), ("desert hills", {"hills"}, True),
    ],
)  # fmt: skip
def test_a_name_that_could_mean_two_things_is_a_doubt(tmp_path, name, entries, doubted):
    path = write_tmx(tmp_path, layer([[1] * 3] * 2), tiles=f'<tile id="0" type="{name}"/>')
    board = tiled(path).board
    assert (set(board.terrain_counts()), bool(board.doubts)) == (entries, doubted)


def test_a_switch_adds_to_the_ground_and_a_level_is_taken(tmp_path):
    properties = '<property name="road" type="bool" value="true"/><property name="level" type="int" value="3"/>'
    terrain = '<terraintypes><terrain name="Marsh" tile="0"/></terraintypes>'
    tile = f'<tile id="0" terrain="0,0,,0"><properties>{properties}</properties></tile>'
    board = tiled(write_tmx(tmp_path, layer([[1] * 3] * 2), tiles=terrain + tile)).board
    assert (board.terrain_counts(), board.level(Hex(1, 1))) == ({"marsh": 6, "road": 6}, 3)


def test_tiles_placed_as_objects_arrive_unless_their_layer_is_left_out():
    board = tiled("towns-as-tile-objects.tmx").board
    assert (having(board, "town"), labels(board)) == ({(0, 0), (2, 2)}, {"Carentan": (2, 2)})
    assert not having(tiled("towns-as-tile-objects.tmx", ["Ground"]).board, "town")


@pytest.mark.parametrize("map_has_the_tileset", [True, False])
def test_a_template_counts_its_tile_in_its_own_tileset(tmp_path, map_has_the_tileset):
    shutil.copytree(MAPS, tmp_path / "maps")
    path = tmp_path / "maps" / "town-from-template.tmx"
    if not map_has_the_tileset:
        path.write_text(path.read_text().replace('<tileset firstgid="11" source="places.tsx"/>', ""))
    assert having(tiled(path).board, "town") == {(1, 1)}
    (path.parent / "town.tx").unlink()
    assert "The template “town.tx”: It was not found" in tiled(path).warnings[0]


def test_text_becomes_a_label_in_either_form(tmp_path):
    assert labels(tiled("place-name-as-text.tmx").board) == {"Isigny": (1, 1)}
    assert set(labels(tiled("declared-iso-8859-2.tmx").board)) == {"Łódź", "Plzeň"}
    content = json.loads((MAPS / "cost-property-of-one.tmj").read_text())
    text = {"x": 26, "y": 50, "width": 28, "height": 12, "text": {"text": "Isigny\nsur Mer"}}
    line = {"id": 7, "polyline": [{"x": 0, "y": 0}, {"x": 50, "y": 50}]}
    content["layers"].append({"type": "objectgroup", "name": "Marks", "objects": [text, line]})
    (tmp_path / "a.tmj").write_text(json.dumps(content))
    imported = tiled(tmp_path / "a.tmj")
    assert labels(imported.board) == {"Isigny sur Mer": (1, 1)}
    assert any("object 7 in “Marks”" in doubt.message for doubt in imported.board.doubts.values())


def test_shut_gates_bar_the_way_and_open_ones_do_not():
    board = import_wesnoth(MAPS / "gates-and-doors.map").board
    assert [board.entry("ground", Hex(col, row)) for row in (1, 3) for col in (1, 3)] == ["void"] * 2 + ["open"] * 2


def test_a_scenario_gives_its_map_and_accounts_for_the_rest():
    board, (account,) = import_wesnoth(MAPS / "scenario-with-map-data.cfg")
    assert (board.terrain_counts()["village"], labels(board)) == (2, {"Start 1": (0, 0), "Start 2": (3, 2)})
    assert [(omission.noun, omission.places) for omission in account.left_out] == [("side", ["line 13", "line 17"])]


@pytest.mark.parametrize("key", [f'map_data="{PLAIN}"', "map_file=a.map", 'map_data="{~add-ons/Mine/maps/a.map}"'])
def test_a_scenario_may_hold_its_map_or_name_it_and_has_labels_of_its_own(tmp_path, key):
    for folder in "maps", "scenarios":
        (tmp_path / folder).mkdir()
    (tmp_path / "maps" / "a.map").write_text(PLAIN)
    (path := tmp_path / "scenarios" / "a.cfg").write_text(
        f'# map_data="no"\n{key}\n[label]\n  x,y=2,1\n  text= _ "place^The ""Old"" Mill, east"\n[/label]\n'
    )
    assert labels(import_wesnoth(path).board) == {'The "Old" Mill, east': (1, 0)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[campaign]\nid=x\n[/campaign]", "holds no map"),
        ("map_file=lost.map", "“lost.map”, which was not found"),
        ('id=x\n\nmap_data="Gg, Gg\nGg, 7"', "Line 4, cell 2"),
    ],
)
def test_a_scenario_without_a_sound_map_is_refused(tmp_path, text, cause):
    (tmp_path / "a.cfg").write_text(text)
    with pytest.raises(BadInput, match=f"a.cfg: .*{cause}"):
        import_wesnoth(tmp_path / "a.cfg")


def test_a_doubt_stays_with_its_hex_until_dismissed_and_is_never_published(tmp_path):
    (tmp_path / "a.map").write_text(PLAIN)
    board = files.from_bytes(files.to_bytes(import_wesnoth(tmp_path / "a.map").board))
    rules = ruleset_named("tactical")
    history = History(scenario := rules.new_scenario(board))
    assert not shareable(scenario).board.doubts
    history.do("Grow", resize(scenario, rules.schema, Margins(west=2)).edit)
    (problem,) = check_map(scenario.board)
    assert (problem.at, "“Zz” is unknown" in problem.message) == ((3, 0), True)
    history.do("Dismiss", fix_for(problem, rules)[1](problem, scenario, rules))
    assert check_map(scenario.board) == []
    history.undo()
    assert check_map(scenario.board) == [problem]
