import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import check
from engine.disk import versions
from engine.edit.edits import put
from engine.examples import examples
from engine.formats import files
from engine.formats.scenarios import OrderOfBattle
from engine.formats.schemas import schemas
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.records import Formation
from engine.model.scenario import Scenario
from engine.model.terrain import LAYERS
from tests.support.makers import AWKWARD_NAMES, ROOT, battle, blank, edges_agree, grids, jumbled_board, saved


@pytest.fixture(scope="module")
def text():
    return saved(battle(size=(10, 8), units=4)).decode()


def reread(content):
    return files.from_bytes(json.dumps(content).encode())


@given(grids(least=1), st.integers(0, 99))
def test_any_map_comes_back_as_it_was_saved(grid, seed):
    board = jumbled_board(grid, seed)
    loaded = files.from_bytes(saved(board))
    assert loaded.grid == grid
    assert all((loaded.layers[name] == board.layers[name]).all() for name in LAYERS)


@given(st.text() | st.sampled_from(AWKWARD_NAMES))
def test_any_name_stays_text(name):
    scenario = blank(2, 2)
    scenario.about = scenario.about.but(title=name)
    assert files.from_bytes(saved(scenario)).about.title == name


def test_a_change_to_one_unit_or_one_hex_is_a_change_to_one_line():
    scenario = battle()
    before = saved(scenario).splitlines()
    put("units", scenario.units["u2"].but(name="Renamed")).apply(scenario)
    scenario.board.layers["level"][3, 4] = 15
    assert sum(old != new for old, new in zip(before, saved(scenario).splitlines(), strict=True)) == 2


def test_the_order_of_keys_leaves_no_trace(text):
    assert saved(files.from_bytes(json.dumps(json.loads(text), sort_keys=True).encode())).decode() == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_another_editor_reads_like_a_clean_one(text, encoding):
    text = text.replace('"author": ""', '"author": "Hélène"')
    assert saved(files.from_bytes(text.replace("\n", "\r\n").encode(encoding))).decode() == text


def test_unknown_keys_stay_with_their_object_and_are_reported(text):
    content = json.loads(text)
    holders = [
        content,
        content["about"],
        content["map"],
        content["units"][0],
        content["units"][0]["data"],
        content["settings"],
    ]
    for number, holder in enumerate([*holders, content["formations"][0]["orders"]]):
        holder[f"mine{number}"] = {"kept": [number]}
    loaded = reread(content)
    assert json.loads(saved(loaded)) == content
    assert sorted(problem.message.split("“")[1][:5] for problem in check(loaded)) == [
        f"mine{number}" for number in range(7)
    ]


def test_a_link_written_in_one_hex_only_is_given_to_both(text):
    content = json.loads(text)
    content["map"]["rail"] = ["...8......", *["." * 10] * 7]
    board = reread(content).board
    assert board.terrain_counts()["rail"] == 2
    assert edges_agree(board)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 2', '"version": 3', "version 3, and this Hexfront reads up to version 2"),
        ('"version": 2', '"version": true', "“version” should be a whole number"),
        ('"hexfront.scenario"', '"tiled"', "not a Hexfront file"),
        ('"columns": 10', '"columns": 900000', "1 to 2,000 hexes a side"),
        ('"columns": 10', '"columns": 11', "Row 0 of “ground” has 10 hexes"),
        ('"rows": 8', '"rows": "tall"', "“map.rows” is wrong"),
        ('"id": "u2"', '"id": "u1"', r"“units\[1\]” has the id “u1”"),
        ('"ruleset": "tactical"', '"ruleset": "tactical", "ruleset": "x"', "“ruleset” appears twice"),
        ('"ruleset": "tactical"', '"ruleset": tactical', "Line 4, column 14"),
        ('"ruleset": "tactical"', '"ruleset": "tactical", "x": NaN', "“NaN” is not a number"),
        ('"ruleset": "tactical"', '"ruleset": "tactical", "x": ' + "[" * 99 + "]" * 99, "nested more than 64 deep"),
        ('"open", "field"', '"open", "lava"', "names “lava”"),
    ],
    ids=range(12),
)
def test_a_malformed_file_is_refused_with_its_name_the_place_and_the_cause(tmp_path, text, old, new, words):
    path = tmp_path / "bad.scenario.json"
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(BadInput, match=rf"bad\.scenario\.json: .*{words}"):
        files.load(path)


def test_formations_nested_beyond_the_limit_are_refused():
    scenario = blank()
    scenario.formations = {str(n): Formation(id=str(n), country="blue", parent=str(n + 1)) for n in range(33)}
    with pytest.raises(BadInput, match="nested more than 32 deep"):
        files.from_bytes(saved(scenario))


def test_an_older_version_goes_through_each_upgrade(text, monkeypatch):
    def retitle(content):
        return content | {"about": {"title": content["about"]["title"] + "!"}}

    monkeypatch.setitem(versions.UPGRADES, "scenario", (retitle, retitle))
    loaded = files.from_bytes(text.replace('"version": 2', '"version": 1').encode())
    assert loaded.about.title.endswith("!!")
    assert json.loads(saved(loaded))["version"] == 3


def test_a_scenario_gives_up_its_map_and_its_forces_as_files_of_their_own(tmp_path):
    scenario = battle()
    files.save(scenario, tmp_path / "a.scenario.json")
    for kind, name in (Board, "a.map.json"), (OrderOfBattle, "a.oob.json"):
        files.save(files.load_as(kind, tmp_path / "a.scenario.json"), tmp_path / name)
    assert saved(files.load(tmp_path / "a.map.json")) == saved(scenario.board)
    assert files.load(tmp_path / "a.oob.json").forces.units == {
        id: unit.but(at=None) for id, unit in scenario.units.items()
    }
    with pytest.raises(BadInput, match="It is a map, but a scenario is needed"):
        files.load_as(Scenario, tmp_path / "a.map.json")


@pytest.mark.slow
@pytest.mark.parametrize("name", examples())
def test_an_example_is_in_todays_form_and_has_no_problems(name):
    scenario = files.load(examples()[name])
    assert saved(scenario) == examples()[name].read_bytes()
    assert check(scenario) == []


def test_the_published_schemas_are_current():
    published = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs/schemas").iterdir()}
    assert published == schemas(), "run: python -m engine.formats.schemas docs/schemas"
