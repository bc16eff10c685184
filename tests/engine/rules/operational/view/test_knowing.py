"""Hidden and unknown units, undo, and what the panels and reports tell."""

import pytest

from engine.play.undo import undo_refusal
from engine.rules.operational.schema.orders import Act, Attack, Bridge, Move, Place
from tests.support.arena import of_kind
from tests.support.sector import (
    DE,
    GRID,
    SUPPORT,
    TARGET,
    US,
    Sector,
    act,
    at,
    attack,
    end,
    march,
    next_turn,
    own_view,
    report,
    steps,
    where,
)

rule = pytest.mark.rule


def sighting(game, id, seat="allies"):
    counter = next((one for one in game.view(seat).counters() if one.id == id), None)
    return "hidden" if counter is None else "nationality" if counter.alias else "full"


@rule("OPR-12", "OPR-04")
@pytest.mark.parametrize(
    ("observer", "enemy", "weather", "first_seen", "known"),
    [
        ({}, {}, "clear", 3, 1),
        ({}, SUPPORT, "clear", 2, 1),
        ({"abilities": ["recon"]}, {}, "clear", 5, 3),
        ({}, {}, "storm", 2, 1),
    ],
)
def test_a_hidden_unit_shows_more_as_an_observer_closes_and_less_as_he_leaves(
    observer, enemy, weather, first_seen, known
):
    sector = Sector()
    sector.side("axis", hidden=True), sector.days({"weather": weather})
    id, other = sector.add(US, 6, basic=60, **observer), sector.add(DE, 13, **enemy)
    game = sector.start()
    assert sighting(game, id, "axis") == "full"
    for row in *range(7, 13), *range(11, 6, -1):
        march(game, id, row)
        assert sighting(game, other) == (
            "full" if 13 - row <= known else "nationality" if 13 - row <= first_seen else "hidden"
        )


def test_a_move_stops_short_where_a_hidden_enemy_makes_it_too_dear():
    sector = Sector()
    sector.side("axis", hidden=True), sector.own("allies", range(26))
    id, _ = sector.add(US, 2), sector.add(DE, 7)
    game = sector.start()
    (facts,) = of_kind(game.apply(Move(unit=id, to=at(9))), "move")
    assert (GRID.distance(where(game, id), at(7)), facts["halted"]) == (1, True)


@pytest.mark.slow
@rule("OPR-05")
def test_an_unknown_unit_draws_its_figures_which_nobody_sees_until_it_meets_the_enemy():
    sector = Sector(unknown_units=True).always("-")
    id, enemy = sector.add(US, 10, **steps(3, 20, 10), shock=1), sector.add(DE, 13, **steps(1, defence=10))
    drawn = set()
    for game in sector.trials(60):
        assert {one.face.label for one in own_view(game).counters()} == {"?-?"}
        march(game, id, 11)
        assert dict(own_view(game).report(id))["Strength"] == "?"
        march(game, id, 12)
        combat = attack(game, id)
        assert next(one.face.label for one in own_view(game).counters() if one.id == enemy).endswith(
            f"-{combat['defence']:g}"
        )
        drawn.add((combat["attack"], combat["modifier"]))
    assert tuple(map(set, zip(*drawn, strict=True))) == ({16, 18, 20, 22, 24}, {0, 1, 2})


@rule("OPR-98")
@pytest.mark.parametrize(
    ("name", "undoable"),
    [
        ("move", True),
        ("replacement", True),
        ("board trucks", True),
        ("place", True),
        ("attack", False),
        ("bridge", False),
        ("scout", False),
        ("meet", False),
    ],
)
def test_in_a_match_an_action_is_undone_unless_it_rolled_changed_a_bridge_or_taught_something(name, undoable):
    sector = Sector(unknown_units=name == "meet")
    sector.side("axis", hidden=name == "scout"), sector.allot(US, minefield=1)
    sector.link("road", 8, 9), sector.hexside(9, 1, "minor_river")
    id, front, _ = sector.add(US, 9, steps=2, abilities=["truck", "build"]), sector.add(US, (1, 12)), sector.add(DE, 13)
    sector.add(DE, (1, 13))
    order = {
        "move": Move(unit=id, to=at(10)), "replacement": Act(unit=id, deed="replace"),
        "board trucks": Act(unit=id, deed="truck"), "place": Place(country=US, asset="minefield", at=at(3)),
        "attack": Attack(at=(1, 13), units=(front,)), "bridge": Bridge(unit=id, direction=1, work="build"),
    }.get(name, Move(unit=id, to=at(12)))  # fmt: skip
    game = sector.start()
    game.apply(order)
    assert (undo_refusal(game, 0, strict=True) is None, order.name == name or not undoable) == (undoable, True)


@rule("OPR-104")
def test_a_counter_carries_its_insignia_type_size_quality_and_one_of_five_states():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 0, burst=2), sector.formation(US, "1st", integrity=25, radius=30, insignia="AA")
    ready = sector.add(US, 0, "1st", symbol="airborne", size="brigade", quality="elite", entrenched=True)
    others = [sector.add(US, row, bullets=bullets) for row, bullets in ((1, 2), (5, 2), (6, 2), (7, 1))]
    game = sector.start()
    for id in others[0], *others[2:]:
        act(game, id, "entrench")
    counters = {one.id: one for one in own_view(game).counters()}
    face = counters[ready].face
    assert (face.badge, face.symbol, face.echelon, face.quality, face.dug_in) == ("AA", "airborne", "X", 1, True)
    assert [counters[id].readiness for id in (ready, *others)] == [
        "ready",
        "acted",
        "unsupplied",
        "unsupplied_acted",
        "isolated",
    ]
    assert {one.readiness for one in game.view("axis").counters() if one.side == "allies"} == {""}


@rule("OPR-105")
def test_the_unit_and_division_reports_tell_all_and_only_legal_actions_are_offered():
    sector = Sector().always("D2")
    sector.formation(US, "1st", integrity=25)
    id, lost = (
        sector.add(US, 12, "1st", **steps(4), timed=1, reserve=2, shock=1),
        sector.add(US, (6, 12), "1st", steps=1),
    )
    enemies = sector.add(DE, 13), sector.add(DE, (6, 13))
    game = end(sector.start())
    attack(game, enemies[0], on=12), attack(game, enemies[1], on=(6, 12)), end(game)
    view = own_view(game)
    facts = dict(view.report(id))
    assert facts["Steps"] == "2 of 4; 1 lost; one back in 3 turns; 2 lost this turn"
    assert (facts["Bullets"], facts["Strength"]) == ("2 of 2", "7 attack, 10 defence, with 25% for integrity")
    assert (facts["OPs"], facts["Reserve"]) == ("14 left; normal 14, extended 20", "■■■■■□□□□□ 10; next turn 18")
    assert [one.order.deed for one in view.actions(id)] == ["entrench", "extend", "replace", "skip"]
    assert view.formation_report(US + "1st") == [
        ("Integrity", "+25% within 3 hexes"),
        (id, "In integrity"),
        (lost, "Destroyed"),
    ]


@rule("OPR-106")
def test_a_hex_tells_all_that_is_in_it_but_not_an_enemys_supply():
    sector = Sector()
    sector.paint("town", 13), sector.link("road", 12, 14), sector.hexside(13, 0, "minor_river", "bridge")
    sector.mark("minefield", 13), sector.mark("strongpoint", 13), sector.mark("supply_source", 13, kind="dump")
    sector.objective(13, 5), sector.formation(DE, "late", arrival={"turn": 5, "entry": (4, 13)})
    enemy, late = sector.add(DE, 13), sector.add(DE, None, "late")
    game = next_turn(sector.start())
    own, foreign = (dict(game.view(seat).hex_report(TARGET)) for seat in ("axis", "allies"))
    assert own.keys() >= {"Costs", "Table", "Anti-shock", "Penalty", "Minefield", "Strongpoint", "Unit"}
    assert (own["Road"], own["Minor river"], own[late]) == ("N, S", "N (bridge)", "Arrives on turn 5")
    assert (own["Axis"], own["Table"]) == ("5 a turn; held 1 turn, earned 5", "Town; two dice at 10 steps")
    assert ("stock 2" in own["Supply source"], "stock" in foreign["Supply source"], late in foreign) == (
        True,
        False,
        False,
    )
    known = dict(game.view("allies").report(enemy))
    assert (known["Defence by step"], known["Value"]) == ("4, 6, 8", "30 points")
    assert not any(word in str(known).lower() for word in ("supply", "bullets", "reserve"))


@rule("OPR-109")
def test_the_reports_cover_forces_tables_dice_losses_and_the_calendar():
    sector = Sector().always("D3")
    sector.days({"date": "6 June", "time": "dawn", "note": "The tide is low."})
    sector.formation(DE, "late", arrival={"turn": 5, "entry": (4, 25)})
    id, enemy, late = sector.add(US, 12), sector.add(DE, 13), sector.add(DE, None, "late")
    game = sector.start()
    (roll,) = attack(game, id)["rolls"]
    forces = report(game, "Orders of battle", "allies")
    assert [forces[one][0] for one in (id, enemy, late)] == ["On the map", "Destroyed", "Arrives on turn 5"]
    assert [one.at for one in own_view(game).shading("destroyed", "", "").sites] == [TARGET]
    assert report(game, "Dice")["Allies"] == (str(roll), "1 die", f"{roll}.00")
    assert report(game, "Terrain")["Bocage"] == ("4/6", "6/9", "3/4", "4/5", "6/10", "4", "2, 3", "1/2", "Bocage", "10")
    assert report(game, "Results tables")["Roll of 8"] == ("D3",) * 11
    assert report(game, "Losses and alerts", "axis")["Units destroyed"] == ("1",)
    assert "Supply" in report(game, "Help")
    status = dict(game.view("axis").situation())
    assert (status["Date"], status["Supply"], status["Note"]) == ("6 June, dawn", "100%", "The tide is low.")
