"""The bundled tactical equipment and nations."""

import tomllib
from collections import defaultdict

import pytest

from engine.api import auto_play
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.rules.tactical.ruleset import Tactical
from engine.rules.tactical.schema.record_fields import MOST_PIECES
from tests.support.makers import ROOT

LIBRARY = ROOT / "oob_templates" / "tactical"

PERIODS = {
    "Great War, 1916–18": "Britain, France, United States / Germany",
    "Interwar, 1936–39": "Spanish Republic, Soviet Union, China / Nationalist Spain, Italy, Japan",
    "Blitzkrieg, 1939–40": "Poland, France, Britain, Belgium, Finland / Germany, Italy, Soviet Union",
    "Desert and Barbarossa, 1941–42": "Britain, Soviet Union, United States / Germany, Italy, Romania, Japan",
    "Mid-war, 1943": "Soviet Union, United States, Britain / Germany, Italy, Japan",
    "Late war, 1944–45": "United States, Britain, Soviet Union, France / Germany, Hungary, Japan",
    "Korea, 1950–53": "United States, Britain, South Korea / North Korea, China",
    "Suez to the Six-Day War, 1956–67": "Israel, India / Egypt, Jordan, Syria, Pakistan",
    "Vietnam, 1965–75": "United States, South Vietnam, Australia / North Vietnam",
    "October War and Lebanon, 1973–82": "Israel / Egypt, Syria, Iraq, Jordan",
    "Cold War Europe, 1980–89": "United States, West Germany, Britain, France / Soviet Union, East Germany, Poland",
    "The Gulf, 1980–91": "United States, Britain, France, Saudi Arabia, Iran / Iraq",
}


def camps(period):
    return [camp.split(", ") for camp in PERIODS[period].split(" / ")]


def types_used(nation):
    return {unit.data[key] for unit in nation.units.values() for key in ("equipment", "transport") if key in unit.data}


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """The rules with the bundled templates alone, whatever is in the user's folder."""
    rules = Tactical()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HEXFRONT_HOME", str(tmp_path_factory.mktemp("home")))
        assert rules.catalogue.nations
    return rules


@pytest.fixture(scope="module")
def nations(rules):
    return rules.catalogue.nations


@pytest.fixture(scope="module")
def rows():
    """Every equipment row as it is written, with its id."""
    paths = sorted((LIBRARY / "equipment").glob("*.toml"))
    return [row for path in paths for row in tomllib.loads(path.read_text(encoding="utf-8")).items()]


def test_every_bundled_file_is_read_without_a_fault(rules):
    assert rules.catalogue.faults == []


def test_there_are_at_least_250_types_and_none_shares_an_id_or_a_name(rules, rows):
    assert len(rules.catalogue.lists["equipment"]) == len({row["name"] for _, row in rows}) == len(rows) >= 250


def test_each_of_the_twelve_periods_has_exactly_its_nations(nations):
    found = [(nation.period, nation.name) for nation in nations.values()]
    assert sorted(found) == sorted((period, name) for period in PERIODS for camp in camps(period) for name in camp)


def test_opponents_are_mutual_and_from_the_other_camp_of_the_same_period(nations):
    for key, nation in nations.items():
        (other_camp,) = (camp for camp in camps(nation.period) if nation.name not in camp)
        assert nation.opponents, key
        for enemy in (nations[opponent] for opponent in nation.opponents):
            assert enemy.period == nation.period, key
            assert enemy.name in other_camp, key
            assert key in enemy.opponents


def test_poland_faces_germany_and_the_soviet_union_but_not_italy(nations):
    assert set(nations["blitzkrieg_poland"].opponents) == {"blitzkrieg_germany", "blitzkrieg_soviet_union"}


def test_nothing_appears_before_it_was_in_service(nations, rows):
    years = {id: row["in_service"] for id, row in rows}
    for key, nation in nations.items():
        last_year = 1900 + int(nation.period[-2:])
        assert {id for id in types_used(nation) if years[id] > last_year} == set(), key


def test_no_nation_is_a_renamed_copy_of_another(nations):
    armies = defaultdict(list)
    for key, nation in nations.items():
        armies[frozenset((unit.data["equipment"], unit.data["pieces"]) for unit in nation.units.values())].append(key)
    assert [keys for keys in armies.values() if len(keys) > 1] == []


def test_every_nation_has_a_whole_battalion_made_of_companies(nations):
    for key, nation in nations.items():
        sizes = [len(nation.roster(name)) for name, one in nation.formations.items() if len(one.formations) > 1]
        assert max(sizes, default=0) >= 6, key


def test_random_forces_can_draw_several_companies_and_their_artillery(nations):
    for key, nation in nations.items():
        supports = [formation.supports for formation in nation.formations.values() if formation.draw]
        assert supports.count(False) >= 3, key
        assert True in supports, key


def test_every_type_serves_some_nation(nations, rows):
    used = {id for nation in nations.values() for id in types_used(nation)}
    assert used == {id for id, _ in rows}


def test_a_unit_has_at_most_twenty_pieces_and_rides_in_something_faster(rules, nations):
    equipment = rules.catalogue.lists["equipment"]
    for key, nation in nations.items():
        for unit in nation.units.values():
            assert unit.data["pieces"] + unit.data.get("transports", 0) <= MOST_PIECES, (key, unit.name)
            if "transport" in unit.data:
                carrier, carried = (equipment[unit.data[part]].data for part in ("transport", "equipment"))
                assert "transport" in carrier["traits"], (key, unit.name)
                assert carrier["speed"] > carried["speed"], (key, unit.name)


@pytest.mark.slow
@pytest.mark.parametrize("key", sorted(path.stem for path in (LIBRARY / "nations").glob("*.toml")))
def test_every_nation_can_fight_a_random_battle_to_its_end(rules, key):
    scenario = rules.new_scenario(random_board(Grid(16, 12, "flat", "odd"), Landscape(seed=1)))
    scenario.countries["blue"] = scenario.countries["blue"].but(nation=key)
    rules.random_forces(scenario, 8, 1).apply(scenario)
    rules.random_deployment(scenario, 1).apply(scenario)
    scenario.about = scenario.about.but(turns=3)
    assert scenario.countries["blue"].nation == key
    assert scenario.countries["red"].nation in rules.catalogue.nations[key].opponents
    assert [problem for problem in rules.problems(scenario) if problem.severity == "error"] == []
    assert 1 <= auto_play(scenario).turns <= 3
