"""What triggers do to the ground, supply and morale."""

import numpy as np
import pytest

from engine.model.terrain import works_bit
from engine.model.triggers import Trigger
from tests.support.arena import of_kind
from tests.support.front import (
    BLUE,
    GRID,
    RED,
    Front,
    at,
    going,
    morale,
    owner,
    part,
    plotting,
    travel,
    turn,
    turns,
    unit,
    where,
)
from tests.support.makers import true_state


@pytest.mark.parametrize(("to", "mps"), [("marsh", 4), ("town", 2), ("mines", 6), ("abatis", 6)])
def test_new_terrain_costs_what_it_should_and_only_in_its_own_game(to, mps):
    front = Front()
    id = front.add(RED, 2)
    front.on_turn(3, {"terrain": {"at": at(3), "to": to}})
    game = front.start()
    assert travel(turns(game, 2), id, 3) == mps
    assert travel(game.again(2), id, 3) == 3


def test_new_towns_are_no_conquest_and_new_land_goes_to_its_neighbours():
    front = Front()
    id = front.add(RED, 2)
    front.paint("lake", 3), front.rules("politics", urban_hexes=1, country_hexes=1)
    front.on_turn(1, {"terrain": {"at": at(3), "to": "open"}}, {"terrain": {"at": at(5), "to": "town"}})
    game = front.start()
    assert (owner(game, 3), travel(game, id, 3)) == ("Red", 3)
    assert morale(turns(game, 1))[RED] == 100


@pytest.mark.parametrize("by_trigger", [False, True])
@pytest.mark.parametrize("from_map", [False, True])
def test_a_fort_counts_if_a_trigger_builds_it_or_the_settings_say_so(by_trigger, from_map):
    front = Front(works={"from_map": from_map})
    id = front.add(RED, 2)
    if by_trigger:
        front.on_turn(1, {"terrain": {"at": at(2), "to": "fort"}})
    else:
        front.board.flat("works")[GRID.cell(at(2))] = works_bit("fort")
    survivability = 50 if by_trigger or from_map else 40
    assert dict(front.start().view(RED).report(id))["Mobile"] == f"40 lethality, {survivability} survivability"


def test_a_blown_bridge_cuts_the_road_until_it_is_mended():
    front = Front()
    id = front.add(RED, 12)
    front.link("road", 10, 15)
    hexside = GRID.cells([at(12)]), np.array([GRID.compass.index("S")])
    for layer in "major_river", "bridge":
        front.board.set_edges(layer, *hexside, True)
    front.on_turn(1, {"bridge": {"at": at(12)}})
    front.on_turn(3, {"bridge": {"at": at(12), "to": "whole"}})
    game = front.start()
    assert travel(game.again(1), id, 13) == 3 + 1 + 3
    assert travel(turns(game, 2), id, 13) == 1 + 1


def test_supply_and_morale_change_the_stockpile_the_nations_or_a_formations_readiness():
    front = Front()
    id = front.add(RED, 2, part(50))
    front.on_turn(
        1,
        {"supply": {"side": RED, "by": 20}},
        {"supply": {"side": BLUE, "by": -50}},
        {"morale": {"side": BLUE, "by": -15}},
        {"morale": {"side": RED, "formation": RED, "by": 30}},
    )
    game = front.start()
    assert [facts["by"] for facts in of_kind(game.events, "supply")] == [200, -300]
    assert (true_state(game).now.stockpiles, unit(game, id).readiness) == ([500, 0], 80)
    assert game.view(None).scores == turns(game, 1).view(None).scores == {RED: 100, BLUE: 85}


def test_a_plot_into_ground_that_becomes_impassable_is_dropped():
    front = Front()
    front.rules("terrain", marsh={"cost": None})
    id, scout = front.add(RED, 2), front.add(RED, 8)
    flood = {"when": [{"enters": {"side": RED, "at": at(9)}}], "then": [{"terrain": {"at": at(3), "to": "marsh"}}]}
    front.scenario.triggers["flood"] = Trigger(id="flood", **flood)
    game = front.start()
    turn(game, [plotting(id, 3), going(scout, 9)])
    assert where(game, id) == at(2)


@pytest.mark.parametrize("released", ["whole", "part"])
def test_a_reinforcement_that_a_move_releases_comes_that_turn_unless_it_is_delayed(released):
    front = Front()
    scout = front.add(RED, 8)
    head = front.formation(RED, "army", arrival={"turn": None, "entry": at(0), "delay_chance": 50})
    id = front.add(RED, None, corps="corps")
    front.amend("formations", "redcorps", parent=head)
    release = {"release": {"formation": head if released == "whole" else "redcorps"}}
    front.scenario.triggers["call"] = Trigger(id="call", when=[{"enters": {"side": RED, "at": at(9)}}], then=[release])
    results = set()
    for game in front.trials(8):
        events = turn(game, [going(scout, 9)])
        results.add((where(game, id), any(event.kind == "delayed" and event.turn == 1 for event in events)))
    assert results == {(at(0), False), (None, True)}
