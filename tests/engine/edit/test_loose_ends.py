"""Deleting a record leaves nothing that names it."""

import random

import pytest

from engine.edit.edits import remove, together
from engine.edit.history import History
from engine.edit.loose_ends import loose_ends
from engine.edit.resize import Margins, replace_map, resize
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.model.checks import data_problems
from engine.model.records import Entry
from engine.model.triggers import Variant
from engine.model.victory import Goal, Grade
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena
from tests.support.front import RED, Front, part
from tests.support.makers import saved
from tests.support.sector import US, Sector

AWARD = {"points": {"side": "blue", "points": 7}}


@pytest.fixture
def scenario():
    arena = Arena()
    arena.add("blue", 0), arena.add("blue", 1), arena.add("red", 9)
    arena.formation("reserve", "blue")
    arena.objective(3), arena.objective(4), arena.objective(5)
    arena.amend("blue", setup_zone=arena.zone(0, 1))
    scenario = arena.scenario
    aims = {
        "hold": {"hold": {"objectives": ["o3", "o4", "o5"], "count": 2}},
        "kill": {"destroy": {"unit": "u2"}},
        "leave": {"exit": {"edge": "north", "zone": "z"}},
        "both": {"combination": {"goals": ["kill", "leave"], "needs": "so_many", "count": 2}},
        "raise": {"trigger": {"trigger": "signal"}},
    }
    scenario.goals |= {id: Goal(id=id, side="blue", aim=aim) for id, aim in aims.items()}
    for id, goals in ("great", ["hold", "both", "raise"]), ("small", ["kill"]), ("otherwise", []):
        scenario.grades[id] = Grade(id=id, name=id, side="blue", goals=goals)
    release = {"release": {"formation": "reserve"}}
    arena.trigger([{"turn": {"turn": 2}}], release, id="signal")
    arena.trigger([{"goal": {"goal": "kill"}}], id="bounty")
    arena.trigger([{"after": {"trigger": "bounty"}}], id="sequel")
    arena.trigger([{"any_of": [{"spotted": {"unit": "u2"}}, {"turn": {"turn": 5}}]}], id="either")
    arena.trigger([{"unless": {"destroyed": {"unit": "u2"}}}, {"turn": {"turn": 3}}], id="unless")
    arena.trigger([{"variant": {"variant": "x"}}], {"choice": {"side": "blue", "then": [release]}}, id="offer")
    arena.trigger([{"enters": {"side": "red", "zone": "z", "at": (1, 1)}}], id="alarm")
    scenario.variants["x"] = Variant(id="x", then=[release, AWARD])
    return scenario


def delete(scenario, *refs):
    edit, consequences = loose_ends(scenario, ruleset_named(scenario.ruleset).schema, refs)
    History(scenario).do("Delete", together([edit, *(remove(table, [id]) for table, id in refs)]))
    return consequences


def test_a_goal_does_without_an_objective_until_it_has_none(scenario):
    assert delete(scenario, ("objectives", "o3")) == [
        "The goal “Hold 2 of o3, o4 and o5 at the end” will read “Hold o4 and o5 at the end.”"
    ]
    delete(scenario, ("objectives", "o4"), ("objectives", "o5"))
    assert ("hold" in scenario.goals, scenario.grades["great"].goals) == (False, ("both", "raise"))


def test_a_deleted_unit_takes_its_goal_and_whatever_could_then_never_happen(scenario):
    assert "The grade “small for Blue” will be deleted." in delete(scenario, ("units", "u2"))
    both = scenario.goals["both"].aim.combination
    assert (both.goals, both.count, list(scenario.grades)) == (("leave",), 1, ["great", "otherwise"])
    assert list(scenario.triggers) == ["signal", "either", "unless", "offer", "alarm"]
    assert [part.kind for part in scenario.triggers["either"].when[0].any_of] == ["turn"]
    assert [condition.kind for condition in scenario.triggers["unless"].when] == ["turn"]


def test_a_trigger_that_loses_its_last_effect_stays_only_if_it_is_awaited(scenario):
    delete(scenario, ("formations", "reserve"))
    assert (scenario.triggers["signal"].then, "offer" in scenario.triggers) == ((), False)
    assert [effect.kind for effect in scenario.variants["x"].then] == ["points"]


def test_what_named_a_zone_keeps_its_edge_or_its_hex(scenario):
    assert "blue will have no set-up zone." in delete(scenario, ("zones", "z"))
    assert (scenario.goals["leave"].aim.exit.edge, scenario.triggers["alarm"].when[0].enters.at) == ("north", (1, 1))


def test_the_last_goal_takes_every_grade_and_what_nothing_names_takes_nothing(scenario):
    assert delete(scenario, ("units", "u0"), ("triggers", "alarm")) == []
    delete(scenario, *(("goals", id) for id in scenario.goals))
    assert scenario.grades == {}


@pytest.mark.parametrize("seed", range(20))
def test_no_deletion_leaves_a_dangling_name_and_each_undoes_exactly(scenario, seed):
    tables = "objectives", "units", "zones", "triggers", "variants", "goals"
    candidates = [("formations", "reserve"), *((table, id) for table in tables for id in scenario.table(table))]
    refs = random.Random(seed).sample(candidates, 3)
    before = saved(scenario)
    history = History(scenario)
    history.do(
        "Delete",
        together(
            [
                loose_ends(scenario, ruleset_named(scenario.ruleset).schema, refs).edit,
                *(remove(table, [id]) for table, id in refs),
            ]
        ),
    )
    assert list(data_problems(scenario, ruleset_named("tactical").schema)) == []
    history.undo()
    assert saved(scenario) == before


@pytest.mark.parametrize("how", ["crop", "replace"])
def test_a_smaller_map_leaves_nothing_naming_the_objectives_that_it_loses(scenario, how):
    schema = ruleset_named("tactical").schema
    grid = scenario.board.grid
    scenario.goals["last"] = Goal(id="last", side="red", aim={"hold": {"objectives": ["o5"]}})
    before = saved(scenario)
    if how == "crop":
        resized = resize(scenario, schema, Margins(south=5 - grid.rows))
    else:
        resized = replace_map(scenario, schema, Board.blank(Grid(grid.columns, 5)))
    assert "The goal “Hold 2 of o3, o4 and o5 at the end” will read “Hold o3 and o4 at the end”" in resized.losses
    assert "The goal “Hold o5 at the end” will be deleted" in resized.losses
    history = History(scenario)
    history.do("Crop", resized.edit)
    assert list(data_problems(scenario, schema)) == []
    history.undo()
    assert saved(scenario) == before


def test_a_crop_moves_what_it_trims_and_gives_up_a_zone_that_has_no_hexes_left(scenario):
    resize(scenario, ruleset_named("tactical").schema, Margins(west=1, north=-2)).edit.apply(scenario)
    assert scenario.goals["leave"].aim.leaving.zone is None
    assert scenario.formations["blue"].setup_zone is None
    assert scenario.objectives["o3"].at == (3, 1)


def evolving_sector():
    """A unit that changes twice, and a port, all waiting for a trigger that releases a reserve."""
    sector = Sector()
    for id in "guards", "elite":
        sector.scenario.table("definitions")[id] = Entry(id=id, name=id)
    signal = sector.trigger(2, {"release": {"formation": sector.formation(US, "reserve")}})
    changes = {"evolution": {"into": "guards", "trigger": signal}, "later_evolutions": [{"into": "elite"}]}
    sector.add(US, 5, **changes)
    sector.mark("supply_source", 2, opened_by=signal, closed_by=signal)
    return sector.scenario


def test_what_waited_for_a_deleted_trigger_waits_no_more():
    scenario = evolving_sector()
    assert sorted(delete(scenario, ("triggers", "t0"))) == [
        "m2 will lose its “Shut for good once this has fired”.",
        "m2 will lose its “Shut until this has fired”.",
        "u0 will lose its “It turns into another unit › Not until this has fired”.",
    ]
    assert scenario.units["u0"].data["evolution"] == {"into": "guards", "trigger": None}
    assert list(data_problems(scenario, ruleset_named("operational").schema)) == []


def test_a_trigger_that_a_unit_waits_for_outlasts_its_effects_and_a_change_goes_with_its_type():
    scenario = evolving_sector()
    delete(scenario, ("formations", f"{US}reserve"), ("definitions", "guards"), ("definitions", "elite"))
    assert scenario.triggers["t0"].then == ()
    assert scenario.units["u0"].data == {"evolution": None, "later_evolutions": []}


@pytest.mark.parametrize("table", ["convoys", "campaigns", "aircraft", "equipment"])
def test_deleting_the_rows_of_a_list_leaves_nothing_naming_them_and_undoes_exactly(table):
    front = Front()
    front.entry("convoys", "first", side=RED)
    front.entry("campaigns", "first")
    front.entry("campaigns", "second", opened_by=["first"], first={"influences": [{"campaign": "first"}]})
    front.aircraft("first", RED)
    front.country(RED, withdrawals=[{"aircraft": "first"}])
    front.formation(RED, convoy="first")
    front.entry("equipment", "first")
    front.add(RED, 2, part(first=10, plain=10))
    scenario = front.scenario
    schema = ruleset_named("theater").schema
    before = saved(scenario)
    history = History(scenario)
    edit, consequences = loose_ends(scenario, schema, [(table, "first")])
    history.do("Delete", together([edit, remove(table, ["first"])]))
    assert (bool(consequences), list(data_problems(scenario, schema))) == (True, [])
    history.undo()
    assert saved(scenario) == before
