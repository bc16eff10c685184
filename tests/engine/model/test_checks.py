import pytest

from engine import check
from engine.edit.edits import put
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from tests.support.makers import battle, blank, saved


def first(scenario, table):
    return next(iter(scenario.table(table).values()))


def test_a_generated_battle_has_no_problems():
    assert check(battle()) == []


def test_a_blank_scenario_asks_for_units():
    assert [str(problem) for problem in check(blank())] == [
        "Blue has no units. Add some in Forces.",
        "Red has no units. Add some in Forces.",
    ]


FAULTS = {
    "Pieces is 99": lambda s: put("units", first(s, "units").with_data(pieces=99)),
    "Pieces is many": lambda s: put("units", first(s, "units").with_data(pieces="many")),
    "“nothing”, which does not exist": lambda s: put("units", first(s, "units").with_data(equipment="nothing")),
    "“lost”, which does not exist": lambda s: put("units", first(s, "units").but(formation="lost")),
    "(500,2) is off the map": lambda s: put("objectives", first(s, "objectives").but(at=(500, 2))),
    "Facing is 9": lambda s: put("units", first(s, "units").but(facing=9)),
    "1 unit off the map": lambda s: put("units", first(s, "units").but(at=None)),
    "The enemy is in that hex": lambda s: put("units", first(s, "units").but(at=s.units_of_side("red")[0].at)),
    "at most 3 units": lambda s: put("units", *(one.but(at=first(s, "units").at) for one in s.units_of_side("blue"))),
    "is part of itself": lambda s: put("formations", first(s, "formations").but(parent=first(s, "formations").id)),
    "Speed is -1": lambda s: put("equipment", first(s, "equipment").with_data(speed=-1)),
    "Nobody commands": lambda s: put("seats", first(s, "seats").but(countries=())),
}


@pytest.mark.slow
@pytest.mark.parametrize("words", FAULTS)
def test_an_illegal_scenario_saves_loads_names_its_fault_and_will_not_start(words):
    scenario = battle()
    FAULTS[words](scenario).apply(scenario)
    loaded = files.from_bytes(saved(scenario))
    assert saved(loaded) == saved(scenario)
    assert any(words in problem.message and problem.remedy for problem in errors(check(loaded)))
    with pytest.raises(BadInput, match="cannot be played yet"):
        Game(ruleset_named("tactical"), loaded, 1)


def test_a_ruleset_that_is_not_installed_keeps_its_data():
    scenario = battle()
    scenario.ruleset = "naval"
    loaded = files.from_bytes(saved(scenario))
    assert saved(loaded) == saved(scenario)
    assert "“naval” is not installed" in check(loaded)[0].message
