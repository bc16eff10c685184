"""What stood still for lack of orders in version 1 goes on doing so."""

import json
import zipfile
from io import BytesIO

import pytest

import engine
from engine.formats import files
from engine.play.game import Game
from engine.play.verification import divergence
from engine.rules.registry import ruleset_named
from tests.support.makers import RELEASED

V1 = RELEASED / "v1"
every_ruleset = pytest.mark.parametrize("ruleset", ["tactical", "skirmish", "operational", "theater"])


def stored(name):
    return json.loads((V1 / name).read_bytes())


def opened(content):
    return files.from_bytes(json.dumps(content).encode())


def without_orders(scenario):
    for formation in scenario["formations"]:
        formation["orders"]["stance"] = None
    return scenario


def stances(scenario):
    return {formation.orders.stance for formation in scenario.formations.values()}


def blanking(formation, turn=2):
    return {"id": "blank", "when": [{"turn": {"turn": turn}}], "then": [{"orders": {"formation": formation}}]}


def under_a_heading(scenario):
    """Put the first formation under a new one, which has no units and no orders."""
    part = scenario["formations"][0]
    part["parent"] = "heading"
    scenario["formations"].append({"id": "heading", "country": part["country"], "data": part["data"]})
    return part


@every_ruleset
def test_a_formation_without_orders_is_told_to_stay_and_the_others_keep_theirs(ruleset):
    content = stored(f"{ruleset}.scenario.json")
    expected = {id: formation.orders for id, formation in opened(content).formations.items()}
    first = content["formations"][0]
    first["orders"]["stance"] = None
    expected[first["id"]] = expected[first["id"]].but(stance="stay")
    scenario = opened(content)
    assert {id: formation.orders for id, formation in scenario.formations.items()} == expected
    assert [problem for problem in engine.check(scenario) if problem.severity == "error"] == []


def test_a_formation_of_version_2_is_left_to_the_commander():
    content = without_orders(json.loads(files.to_bytes(engine.load(V1 / "tactical.scenario.json"))))
    assert stances(opened(content)) == {None}


def test_a_plug_ins_formations_are_left_alone():
    content = without_orders(stored("tactical.scenario.json")) | {"ruleset": "parley"}
    assert stances(opened(content)) == {None}


def test_a_part_goes_on_following_the_formation_above_it():
    content = stored("tactical.scenario.json")
    part = under_a_heading(content)
    assert opened(content).formations["heading"].orders.stance is None, "nothing stood still"
    part["orders"]["stance"] = None
    assert opened(content).commander(part["id"]).orders.stance == "stay"
    content["formations"][-1]["orders"] = {"stance": "attack"}
    assert opened(content).commander(part["id"]).orders.stance == "attack"


@pytest.mark.parametrize(("above", "then"), [("nothing", "stay"), (None, "stay"), ("hunt", "hunt")])
def test_a_triggers_blank_orders_mean_what_they_did(above, then):
    content = stored("tactical.scenario.json")
    id = content["formations"][0]["id"]
    if above != "nothing":
        under_a_heading(content)
        content["formations"][-1]["orders"] = {"stance": above}
    content["triggers"] = [blanking(id)]
    scenario = opened(content)
    scenario.formations[id] = scenario.formations[id].but(orders=scenario.triggers["blank"].then[0].orders.orders)
    assert scenario.commander(id).orders.stance == then


def test_the_scenarios_of_campaigns_games_and_packs_are_upgraded_too():
    game = stored("tactical.game.json")
    without_orders(game["scenario"])
    for chapter in game["campaign"]["plan"]["chapters"].values():
        without_orders(chapter["scenario"])
    with zipfile.ZipFile(BytesIO((V1 / "two.hexpack").read_bytes())) as pack:
        packed = json.loads(pack.read(next(name for name in pack.namelist() if name.endswith("first.scenario.json"))))
    record = opened(game)
    chapters = [*record.campaign.plan.chapters.values(), *opened(game["campaign"]["plan"]).chapters.values()]
    for scenario in record.scenario, opened(without_orders(packed)), *(chapter.scenario for chapter in chapters):
        assert stances(scenario) == {"stay"}


@every_ruleset
def test_a_released_game_verifies_though_its_formations_had_waypoints_and_no_task(ruleset):
    content = stored(f"{ruleset}.game.json")
    for formation in without_orders(content["scenario"])["formations"]:
        formation["orders"]["hold_until"] = 9
    for holder in content, *content["checkpoints"]:
        state = holder["position"]["state"]
        # With no task, version 1 counted no waypoint as reached.
        state["standing" if ruleset == "tactical" else "orders"]["legs"] = {}
    assert divergence(ruleset_named(ruleset), opened(content)) is None


@every_ruleset
def test_blank_orders_that_a_saved_game_had_already_given_become_stay(ruleset):
    content = stored(f"{ruleset}.game.json")
    id = content["scenario"]["formations"][0]["id"]
    key = "standing" if ruleset == "tactical" else "orders"
    content["position"]["state"][key]["changed"] = {id: {"stance": None, "waypoints": [], "hold_until": 1}}
    game = Game.resume(ruleset_named(ruleset), opened(content))
    assert game.position().state[key]["changed"][id]["stance"] == "stay"


def test_a_saved_game_keeps_the_level_that_it_relied_on():
    content = stored("tactical.game.json")
    del content["sitting"]["players"]["red"]
    assert opened(content).sitting.players == {"blue": "human", "red": "moderate"}


@every_ruleset
@pytest.mark.parametrize(("version", "moves"), [(1, False), (2, True)])
def test_what_had_no_orders_in_version_1_never_moves(ruleset, version, moves):
    content = without_orders(stored(f"{ruleset}.game.json")["scenario"]) | {"version": version}
    game = Game(ruleset_named(ruleset), opened(content), 1)
    starts = {counter.id: counter.at for counter in game.view(None).counters()}
    has_moved = False
    while game.decision and game.view(None).turn <= 3 and not has_moved:
        game.apply(game.computer_order("strong"))
        has_moved = any(counter.at != starts.get(counter.id, counter.at) for counter in game.view(None).counters())
    assert has_moved == moves
