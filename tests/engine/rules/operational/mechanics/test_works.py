"""Bridges, mines, detachments, strongpoints, interdiction and bombardment."""

import pytest

from engine.rules.operational.schema.orders import Attack, Bridge, Place, Shell
from tests.support.arena import about, of_kind
from tests.support.makers import true_state
from tests.support.sector import (
    DE,
    GRID,
    GUNS,
    SUPPORT,
    TARGET,
    UK,
    US,
    Sector,
    act,
    at,
    attack,
    end,
    march,
    may,
    next_turn,
    own_view,
    owner,
    penalty,
    steps,
    supplied,
    unit,
    where,
)

rule = pytest.mark.rule


def fort_steps(game, place=TARGET):
    return next(
        (int(one.figure) for one in game.view(None).shading("strongpoints", "", "").sites if one.at == at(place)), 0
    )


def mines(game, place=TARGET):
    return true_state(game).marks.mines.get(GRID.cell(at(place)), [0, 0])[1]


@pytest.mark.slow
@rule("OPR-43", "OPR-W13")
@pytest.mark.parametrize(("data", "share"), [({}, 3 / 6), (SUPPORT | {"demolition": 3}, 4 / 6)])
def test_a_bridge_is_blown_on_the_units_number_and_the_action_goes_either_way(data, share):
    sector = Sector()
    sector.river(8, bridge="bridge")
    id, outcomes = sector.add(US, 8, **data), []
    for game in sector.trials(60):
        (facts,) = of_kind(game.apply(Bridge(unit=id, direction=3, work="blow")), "bridge")
        assert (facts["done"], unit(game, id).has_action) == (facts["rolls"][0] > 6 - 6 * share, False)
        outcomes.append(own_view(game).map_changes().bridges == {(at(8), 3): False})
    assert sum(outcomes) / 60 == about(share, 60)


@rule("OPR-43", "OPR-45", "OPR-46")
@pytest.mark.parametrize(("work", "bridge"), [("blow", "bridge"), ("repair", "blown_bridge"), ("build", None)])
def test_bridge_work_needs_the_ability_and_no_enemy_adjacent(work, bridge):
    sector = Sector()
    sector.river(8, bridge=bridge)
    able, unable = (
        sector.add(US, 8, **SUPPORT, demolition=2, abilities=[work] * (work != "blow")),
        sector.add(US, 8, **SUPPORT),
    )
    order = Bridge(unit=able, direction=3, work=work)
    game = sector.start()
    assert (game.refusal(order), "cannot" in game.refusal(order.model_copy(update={"unit": unable}))) == (None, True)
    assert "no river" in game.refusal(Bridge(unit=able, direction=0, work=work))
    sector.mark("strongpoint", 7, side="axis")
    assert bool(sector.start().refusal(order)) == (work != "build")
    sector.add(DE, 7)
    assert sector.start().refusal(order) == "The enemy is adjacent."


@rule("OPR-44")
@pytest.mark.parametrize(("bridge", "cost", "crosses"), [("bridge", 2, True), ("blown_bridge", 4, False)])
def test_a_blown_bridge_is_a_river_to_those_on_foot_and_a_wall_to_supply_trucks_and_trains(bridge, cost, crosses):
    sector = Sector(supplied=False)
    sector.allot(US, trucks=1, trains=1)
    sector.link("road", 0, 12), sector.link("rail", 0, 12), sector.river(5, bridge=bridge)
    sector.paint("lake", *((col, row) for col in range(10) if col != 4 for row in (5, 6)))
    sector.mark("supply_source", 0, burst=99, going="supply")
    foot, lorried, entrained = (sector.add(US, 5) for _ in range(3))
    game = sector.start()
    act(game, lorried, "truck"), act(game, entrained, "rail")
    assert march(game, foot, 6) == cost
    assert [at(6) in own_view(game).reach(id) for id in (lorried, entrained)] == [crosses] * 2
    assert (6 in supplied(game)[0]) == crosses


@rule("OPR-45", "OPR-46", "OPR-47")
@pytest.mark.parametrize(("work", "river", "congestion"), [("repair", "minor_river", 2), ("build", "major_river", 4)])
def test_a_new_bridge_carries_tanks_and_congests_both_its_ends_for_two_turns(work, river, congestion):
    sector = Sector()
    sector.river(8, river, "blown_bridge" if work == "repair" else None)
    engineers, tanks = sector.add(US, 8, **SUPPORT, abilities=[work]), sector.add(US, 7, movement="tracked")
    game = sector.start()
    game.apply(Bridge(unit=engineers, direction=3, work=work))
    assert [march(game, tanks, row) for row in (8, 9)] == [2 + congestion] * 2
    assert [penalty(next_turn(game), 8) for _ in range(2)] == [congestion, 0]


@rule("OPR-48")
@pytest.mark.parametrize(
    ("asset", "legal", "illegal"),
    [("air", 14, (12, 15)), ("partisans", 20, (12,)), ("minefield", 12, (9, 13)), ("strongpoint", 10, (9, 13))],
)
def test_assets_are_counted_placed_within_their_limits_and_can_be_taken_back(asset, legal, illegal):
    sector = Sector()
    assert [sector.scenario.countries[id].data["schedule"][0]["partisans"] for id in (UK, DE)] == [1, 0]
    sector.allot(US, **{asset: 1}), sector.country(US, air={"depth": 2}, works_depth=3)
    game = sector.start()
    (offered,) = own_view(game).assets(US)
    assert [bool(offered.legal()[GRID.cell(at(row))]) for row in (legal, *illegal)] == [True] + [False] * len(illegal)
    assert all(game.refusal(offered.place(at(row))) for row in illegal)
    before = game.position().state
    game.apply(offered.place(at(legal)))
    assert game.refusal(Place(country=US, asset=asset, at=(5, legal))) == "None is left this turn."
    ((place, lift),) = own_view(game).assets(US)[0].placed
    game.apply(lift)
    assert (place, game.position().state) == (at(legal), before)
    game.apply(offered.place(at(legal)))
    assert next_turn(game).refusal(lift) == "None was placed there this turn."


def interdicted(sector, *placings):
    sector.allot(US, air=2, partisans=1), sector.link("road", 13, 25)
    game = sector.start()
    for asset, row in placings:
        game.apply(Place(country=US, asset=asset, at=at(row)))
    return end(game)


@rule("OPR-49")
def test_interdiction_slows_the_enemy_and_his_supply_on_roads_for_a_turn_and_does_not_add_up():
    sector = Sector(supplied=False)
    sector.paint("lake", *((col, 19) for col in range(10) if col != 4))
    sector.mark("supply_source", 25, burst=10, going="supply")
    game = interdicted(sector, ("air", 18), ("air", 19), ("partisans", 21))
    assert [penalty(game, row) for row in range(16, 24)] == [0, 4, 4, 4, 4, 2, 2, 0]
    assert (penalty(game, (5, 18)), min(supplied(game, DE)[0])) == (0, 21)
    assert (penalty(next_turn(game), 18), min(supplied(game, DE)[0])) == (0, 15)


@rule("OPR-50")
@pytest.mark.parametrize(
    ("asset", "ability", "expected"),
    [("air", "flak", [4, 2, 2]), ("air", "anti_partisan", [4] * 3), ("partisans", "anti_partisan", [2, 1, 1])],
)
def test_flak_and_police_reduce_their_own_kind_of_interdiction_within_range(asset, ability, expected):
    sector = Sector()
    sector.add(DE, 20, **SUPPORT, **{ability: 2})
    game = interdicted(sector, (asset, 18))
    assert [penalty(game, row) for row in (17, 18, 19)] == expected


@rule("OPR-51")
def test_an_objectives_flak_is_gone_for_good_once_it_has_been_captured():
    sector = Sector()
    sector.objective(13, flak=True)
    raider, guard = sector.add(US, 10, basic=20), sector.add(DE, 17)
    game = interdicted(sector, ("air", 15))
    assert [penalty(game, row) for row in (14, 15)] == [2, 4]
    end(game), march(game, raider, 13), march(game, raider, 9), end(game), march(game, guard, 13), end(game)
    game.apply(Place(country=US, asset="air", at=at(15)))
    assert (owner(end(game), 13), penalty(game, 14)) == ("Axis", 4)


@rule("OPR-52")
@pytest.mark.parametrize("value", [1, 3])
def test_mines_charge_only_the_enemy_whatever_their_value_and_cannot_be_attacked(value):
    sector = Sector()
    sector.mark("minefield", 11, side="axis", value=value), sector.mark("minefield", 9)
    id = sector.add(US, 8)
    game = sector.start()
    assert (march(game, id, 9), march(game, id, 10)) == (2, 2)
    assert "no enemy" in game.refusal(Attack(at=at(11), units=(id,)))
    assert (march(game, id, 11), mines(game, 9)) == (2 + 4, 3)


@rule("OPR-53", "OPR-52", "OPR-W11")
@pytest.mark.parametrize(
    ("row", "abilities", "guard", "values"),
    [
        (13, [], 14, [2, 1, 0]),
        (13, [], 20, [1, 0, 0]),
        (13, ["repair"], 20, [0, 0, 0]),
        (12, ["repair"], 20, [1, 0, 0]),
        (12, [], 13, [3, 3, 3]),
        (11, [], 20, [3, 3, 3]),
    ],
)
def test_mines_are_cleared_faster_by_engineers_and_slower_under_their_owners_eyes(row, abilities, guard, values):
    sector = Sector()
    sector.mark("minefield", 13, side="axis"), sector.add(US, row, abilities=abilities), sector.add(DE, guard)
    game = sector.start()
    assert [mines(next_turn(game)) for _ in values] == values


@rule("OPR-55", "OPR-56")
def test_a_detachment_hinders_the_enemy_for_two_turns_whatever_he_does():
    sector = Sector()
    sector.side("allies", detachment=5), sector.mark("minefield", 5)
    id, mined = (sector.add(US, row, abilities=["detachment"]) for row in (12, 5))
    unable, enemy = sector.add(US, 6), sector.add(DE, 16, basic=20)
    game = sector.start()
    assert [may(game, one, "detach") for one in (id, mined, unable)] == [True, False, False]
    act(game, id, "detach"), march(game, id, 9), end(game), march(game, enemy, 13)
    assert "no enemy" in game.refusal(Attack(at=at(12), units=(enemy,)))
    assert march(game, enemy, 12) == 2 + 2 + 5
    assert [penalty(next_turn(game), 12) for _ in range(2)] == [5, 0]


@rule("OPR-55")
@pytest.mark.parametrize("abilities", [["detachment"], []])
def test_a_unit_that_can_leave_a_detachment_leaves_one_when_it_is_destroyed(abilities):
    sector = Sector().always("D3")
    id, _ = sector.add(US, 12), sector.add(DE, 13, abilities=abilities)
    game = sector.start()
    attack(game, id)
    assert penalty(game, 13) == 2 + 2 + 3 * len(abilities)


@rule("OPR-57", "OPR-58")
@pytest.mark.parametrize(("strength", "defence"), [(3, 8), (5, 10)])
def test_a_strongpoint_takes_every_result_until_it_falls_and_defends_with_the_better_strength(strength, defence):
    sector = Sector().always("D3R")
    sector.mark("strongpoint", 13, steps=2, strength=strength, table="fort")
    enemy, first, second = sector.add(DE, 13), sector.add(US, 12), sector.add(US, 12)
    game = sector.start()
    combat = attack(game, first)
    assert (combat["defence"], combat["table"], fort_steps(game)) == (defence, "fort", 0)
    assert (unit(game, enemy).steps, where(game, enemy)) == (3, TARGET)
    assert (attack(game, second)["table"], where(game, enemy)) == ("clear", None)


@rule("OPR-59")
@pytest.mark.parametrize(
    ("delay", "result", "later"), [(None, "D1", [1, 1, 1, 1]), (2, "D1", [1, 2, 1, 2]), (2, "D2", [0, 0])]
)
def test_timed_strongpoint_losses_always_return_but_a_fallen_one_never_does(delay, result, later):
    sector = Sector().always(result)
    sector.mark("strongpoint", 13, steps=2, delay=delay)
    id = sector.add(US, 12)
    game = sector.start()
    attack(game, id)
    for expected in later:
        assert fort_steps(next_turn(game)) == expected
        if expected == 2:
            attack(game, id)


@rule("OPR-37")
@pytest.mark.parametrize(
    ("shifts", "support", "levels"), [(1, (), [0, 0, 0]), (1, ("sortie",), [1, 0, 0]), (3, ("barrage",), [4, 1, 2])]
)
def test_firepower_leaves_residue_which_fades_by_a_level_each_turn(shifts, support, levels):
    sector = Sector().always("-")
    sector.allot(US, sortie=1, barrage=1), sector.paint("town", *[13] * (shifts > 1))
    units = sector.add(US, 12), sector.add(US, 11, **GUNS, guns={"attack": shifts})
    sector.add(DE, 13, **SUPPORT)
    game = sector.start()
    attack(game, *units, support=support), end(game)
    assert [penalty(game, 13) - 4, penalty(game, 14), penalty(next_turn(game), 13) - 4] == levels
    assert penalty(next_turn(game), 13) == 4


@rule("OPR-67")
def test_artillery_bombards_a_strongpoint_on_its_number_or_interdicts_a_hex():
    sector = Sector()
    sector.mark("strongpoint", 13, steps=2)
    able, unable = (
        sector.add(US, 10, **GUNS, guns=guns) for guns in ({"bombard": 3, "interdicts": True}, {"bombard": None})
    )
    hits = 0
    for game in sector.trials(30):
        (facts,) = of_kind(game.apply(Shell(unit=able, at=TARGET)), "bombard")
        assert (fort_steps(game), unit(game, able).has_action) == (2 - (facts["rolls"][0] >= 3), False)
        hits += facts["kills"]
    assert 10 < hits < 30
    game = sector.start()
    assert all(game.refusal(Shell(unit=unable, at=TARGET, interdict=either)) for either in (False, True))
    assert "range" in game.refusal(Shell(unit=able, at=at(14), interdict=True))
    game.apply(Shell(unit=able, at=TARGET, interdict=True))
    assert (penalty(end(game), 13), penalty(next_turn(game), 13)) == (3, 0)


@rule("OPR-69")
def test_carpet_bombing_strikes_each_defender_and_ends_entrenchment_before_the_odds_are_taken():
    sector = Sector().always("-")
    sector.country(US, schedule=[{"carpet": 1}, {}])
    enemies, id = [sector.add(DE, 13, entrenched=True) for _ in range(2)], sector.add(US, 12, **steps(3, 20))
    order = Attack(at=TARGET, units=(id,), support=("carpet",))
    for game in sector.trials(12):
        events = game.apply(order)
        (bombing,), (combat,) = of_kind(events, "carpet"), of_kind(events, "combat")
        assert [unit(game, one).steps for one in enemies] == [3 - (roll >= 4) for roll in bombing["rolls"]]
        assert (combat["defence"], combat["shifts"]) == (16 - 2 * bombing["kills"], [["Tactical", 2]])
    assert "No carpet" in next_turn(sector.start()).refusal(order)


@pytest.mark.fault("W12")
@pytest.mark.parametrize(
    ("has_units", "switch", "gets"), [(False, False, False), (True, False, True), (False, True, True)]
)
def test_a_country_with_no_units_gets_no_partisans_unless_the_designer_says_so(has_units, switch, gets):
    sector = Sector(empty_countries_act=switch)
    sector.add(UK if has_units else US, 5)
    assert bool(own_view(sector.start()).assets(UK)) == gets


@rule("OPR-69")
def test_carpet_bombing_takes_a_step_from_a_strongpoint_on_the_same_roll():
    sector = Sector().always("-")
    sector.allot(US, carpet=1), sector.mark("strongpoint", 13, steps=2)
    order = Attack(at=TARGET, units=(sector.add(US, 12, **steps(3, 20)),), support=("carpet",))
    steps_by_roll = {}
    for game in sector.trials(25):
        (bombing,) = of_kind(game.apply(order), "carpet")
        steps_by_roll[bombing["rolls"][0]] = fort_steps(game)
    assert steps_by_roll == {1: 2, 2: 2, 3: 2, 4: 1, 5: 1, 6: 1}


def test_each_step_of_a_strongpoint_is_worth_its_share_of_the_points():
    sector = Sector().always("D1")
    sector.mark("strongpoint", 13, steps=2, points=50)
    attacker = sector.add(US, 12)
    game = sector.start()
    attack(game, attacker)
    assert true_state(game).now.value_lost == [0, 25]


@rule("OPR-59")
def test_two_steps_that_are_lost_together_return_in_different_turns():
    sector = Sector().always("D2")
    sector.mark("strongpoint", 13, steps=3, delay=2)
    attacker = sector.add(US, 12)
    game = sector.start()
    attack(game, attacker)
    assert [fort_steps(next_turn(game)) for _ in range(3)] == [1, 2, 3]
