import pytest

from engine.edit.paint import paint
from engine.formats import files
from engine.grid.hexes import Hex
from engine.rules.registry import ruleset_named
from engine.rules.tactical.ruleset import Tactical
from engine.templates.muster import ForceBuilder
from engine.templates.tilesets import change_tileset, find_tilesets
from tests.support.makers import battle, blank, saved

TUSCANY = """
based_on = "temperate"
name = "Tuscany"
colours.woods = "#88a060"
terrain.vines = { name = "Vineyard", like = "woods", colour = "#9a7ab0" }
"""


def write(home, name, text):
    (home / name).parent.mkdir(parents=True, exist_ok=True)
    (home / name).write_text(text, encoding="utf-8")


def test_three_tilesets_and_three_nations_are_bundled():
    tilesets, catalogue = find_tilesets(), Tactical().catalogue
    assert (set(tilesets.found), tilesets.faults) == ({"arid", "frozen", "temperate"}, ())
    assert {nation.name for nation in catalogue.nations.values()} >= {"Germany", "Soviet Union", "United States"}
    assert catalogue.faults == []


@pytest.mark.rule("ED-05")
def test_changing_the_tileset_and_changing_back_loses_nothing():
    scenario, found = battle(), find_tilesets().found
    before = saved(scenario)
    for key in "arid", "frozen", "temperate":
        change_tileset(scenario.board, key, found[key]).apply(scenario)
        assert scenario.board.survey.climate == key
    assert saved(scenario) == before


def test_a_designers_own_terrain_travels_with_the_map_and_acts_like_its_model(home):
    write(home, "tilesets/tuscany.toml", TUSCANY)
    scenario = blank()
    change_tileset(scenario.board, "tuscany", find_tilesets().found["tuscany"]).apply(scenario)
    for entry, at in ("vines", Hex(1, 1)), ("woods", Hex(2, 2)):
        paint(scenario.board, scenario.board.grid.cells([at]), entry).apply(scenario)
    (home / "tilesets/tuscany.toml").unlink()
    loaded = files.from_bytes(saved(scenario))
    assert find_tilesets().of(loaded.board).name == "Temperate"
    assert Tactical().staff(loaded).effects(Hex(1, 1)) == Tactical().staff(loaded).effects(Hex(2, 2))
    loaded.settings["terrain"]["vines"] = {"extra_cost": 6}
    assert ("Move cost", "9") in Tactical().staff(loaded).effects(Hex(1, 1))


@pytest.mark.parametrize(
    ("wrong", "right", "words"),
    [
        ('"green"', '"#88a060"', "“colours.woods” is wrong: it should be a colour"),
        ("colours.wood ", "colours.woods ", "“colours.wood” is not a key"),
        ('"vine"', '"woods"', "“terrain.vines.like” is wrong"),
        ('"tropical"', '"temperate"', "“based_on” is wrong"),
        ('"Tuscany', '"Tuscany"', "line 3"),
    ],
)
def test_a_broken_tileset_is_reported_by_its_key_and_spoils_no_other(home, wrong, right, words):
    write(home, "tilesets/tuscany.toml", TUSCANY.replace(right, wrong))
    tilesets = find_tilesets()
    (fault,) = tilesets.faults
    assert "tuscany.toml" in fault
    assert words in fault
    assert len(tilesets.found) == 3


def test_a_broken_nation_is_reported_and_spoils_no_other(home):
    text = 'name = "Ruritania"\nperiod = "1900"\nunits.guard = { name = "Guard", data = { equipment = "pike" } }'
    write(home, "oob_templates/tactical/nations/ruritania.toml", text)
    catalogue = Tactical().catalogue
    assert "ruritania.toml: [units.guard]: There is no “pike”" in catalogue.faults[0]
    assert catalogue.nations.keys() == ruleset_named("tactical").catalogue.nations.keys()


def test_a_formation_template_brings_its_units_their_equipment_and_fresh_numbers():
    scenario, rules = blank(), ruleset_named("tactical")
    for _ in range(2):
        muster = ForceBuilder(scenario, rules.schema, rules.catalogue)
        muster.whole_formation("blue", rules.catalogue.nations["late_war_united_states"], "tank_company")
        muster.edit().apply(scenario)
    assert [one.name for one in scenario.formations.values()] == ["1st Medium Tank Company", "2nd Medium Tank Company"]
    assert len({unit.name for unit in scenario.units.values()}) == 6
    assert set(scenario.lists["equipment"]) == {"m4_sherman", "m4a3_76"}
