"""Operation points, penalties, ownership and transport."""

import pytest

from engine.rules.operational.schema.orders import Act, Move
from tests.support.sector import (
    DE,
    GUNS,
    SUPPORT,
    TARGET,
    TRUCK,
    US,
    Sector,
    act,
    at,
    attack,
    end,
    march,
    may,
    next_turn,
    ops,
    own_view,
    owner,
    penalty,
    steps,
    unit,
    where,
)

rule = pytest.mark.rule


def cost(sector, movement_type, start, goal):
    id = sector.add(US, start, movement=movement_type, basic=40)
    game = sector.start()
    return None if game.refusal(Move(unit=id, to=at(goal))) else march(game, id, goal)


@rule("OPR-24", "OPR-W01")
def test_a_step_costs_the_average_of_its_hexes_and_then_the_penalty():
    sector = Sector()
    sector.across("woods", 13)
    sector.rules("terrain", woods=sector.scenario.settings["terrain"]["woods"] | {"enemy_hex": 3})
    assert cost(sector, "tracked", 12, 13) == 7


@rule("OPR-24", "OPR-25", "OPR-10")
@pytest.mark.parametrize(
    ("entry", "ground", "costs"),
    [
        ("open", "good", [2, 3, 2, 2, 2]),
        ("open", "bad", [4, 6, 3, 4, 3]),
        ("bocage", "good", [4, 6, 3, 4, 3]),
        ("marsh", "good", [8, None, 4, 6, 4]),
        ("marsh", "bad", [None, None, 6, 8, 6]),
        ("road", "good", [1, 1, 2, 2, 1]),
        ("minor_river", "good", [6, 9, 4, 5, 4]),
        ("major_river", "good", [None, None, 8, None, 8]),
        ("major_river", "bad", [None, None, 12, None, 12]),
    ],
)
def test_each_movement_type_has_its_costs_for_each_ground(entry, ground, costs):
    sector, movement_types = Sector(), ("tracked", "wheeled", "leg", "horse", "motorised_leg")
    sector.days({"ground": ground})
    sector.rules("movement", stacking=5)
    if "river" in entry:
        sector.river(5, entry)
    elif entry == "road":
        sector.link("road", 5, 6)
    else:
        sector.across(entry, *range(2, 10)), sector.link("track", 4, 5)
    units = [sector.add(US, 5, movement=movement_type) for movement_type in movement_types]
    game = sector.start()
    assert [march(game, id, 6) if at(6) in own_view(game).reach(id) else None for id in units] == costs
    assert own_view(game).map_changes().mud == (ground == "bad")


@rule("OPR-25")
def test_motorised_infantry_drives_or_walks_at_each_step_whichever_is_cheaper():
    sector = Sector()
    sector.across("woods", *range(2, 10)), sector.link("road", 3, 5)
    assert cost(sector, "motorised_leg", 3, 6) == 1 + 1 + 3


@rule("OPR-14")
def test_a_hex_holds_four_units_and_a_strongpoint_and_never_both_sides():
    sector = Sector()
    for _ in range(4):
        sector.add(US, 10)
    sector.mark("strongpoint", 10)
    fifth = sector.add(US, 9)
    sector.add(DE, 13), sector.mark("strongpoint", (6, 13))
    game = sector.start()
    assert "more than 4" in game.refusal(Move(unit=fifth, to=at(10)))
    assert march(game, fifth, 11) == 4
    assert all("no way" in game.refusal(Move(unit=fifth, to=to)) for to in (TARGET, (6, 13)))


@rule("OPR-26")
def test_a_unit_moves_in_instalments_around_its_attack_which_costs_nothing_and_gains_no_ground():
    sector = Sector().always("-")
    first, second, enemy = sector.add(US, 10), sector.add(US, (5, 12)), sector.add(DE, 13, steps=1)
    game = sector.start()
    march(game, first, 11), attack(game, second), march(game, first, 12), attack(game, first)
    assert (ops(game, first), ops(game, second), where(game, enemy)) == (14 - 2 - 4, 14, TARGET)
    assert march(game, first, 11) == 2
    sector.always("D1")
    game = sector.start()
    attack(game, second)
    assert (where(game, enemy), where(game, second)) == (None, (5, 12))


@rule("OPR-27")
def test_units_that_move_together_each_pay_the_highest_cost_of_each_step():
    sector = Sector()
    sector.link("road", 3, 4)
    foot, lorries, left, apart = (
        sector.add(US, row, movement=movement_type)
        for row, movement_type in ((3, "leg"), (3, "wheeled"), (3, "leg"), (2, "leg"))
    )
    game = sector.start()
    assert "one stack" in game.refusal(Move(unit=foot, to=at(5), company=(apart,)))
    assert march(game, foot, 5, lorries) == 2 + 3
    assert [(where(game, id).row, ops(game, id)) for id in (foot, lorries, left)] == [(5, 9), (5, 9), (3, 14)]


@rule("OPR-28")
def test_basic_ops_come_every_turn_are_spent_first_and_are_never_banked():
    sector = Sector(supplied=False)
    truck, guns, foot = sector.add(US, 2, **TRUCK), sector.add(US, 3, basic=0, reserve=0), sector.add(US, 4, reserve=6)
    game = sector.start()
    assert [ops(game, id) for id in (truck, guns, foot)] == [20, 0, 10]
    march(game, foot, 6)
    next_turn(game, 2)
    assert [ops(game, id) for id in (truck, guns, foot)] == [20, 0, 10]


@rule("OPR-29", "OPR-32", "OPR-W08")
@pytest.mark.parametrize(("level", "received", "refit"), [(25, 3, 6), (50, 6, 12), (75, 9, 18), (100, 12, 24)])
def test_regular_ops_and_the_refit_follow_the_supply_level(level, received, refit):
    sector = Sector()
    sector.allot(US, supply=level)
    id = sector.add(US, 4, basic=0, resupply=12, capacity=99, reserve=0, most_reserve=99)
    game = sector.start()
    assert ops(game, id) == received
    assert unit(next_turn(game), id).reserve / 2 == received + refit


@rule("OPR-30")
def test_unspent_ops_fill_the_reserve_which_makes_up_the_units_capacity():
    sector = Sector()
    sector.country(US, refit=0)
    id = sector.add(US, 0, resupply=6, reserve=0, most_reserve=7)
    game = sector.start()
    assert (ops(game, id), march(game, id, 3)) == (4 + 6, 6)
    assert (unit(next_turn(game), id).reserve / 2, ops(game, id)) == (4, 4 + 10)
    assert unit(next_turn(game), id).reserve / 2 == 7
    march(game, id, 10)
    assert unit(next_turn(game), id).reserve / 2 == 7 + 6 - 10


@rule("OPR-31")
def test_extended_movement_draws_on_the_reserve_and_needs_one():
    sector = Sector()
    full, empty, slow = sector.add(US, 0), sector.add(US, 1, reserve=0), sector.add(US, 2, extended=10)
    game = sector.start()
    assert not may(game, empty, "extend")
    assert not may(game, slow, "extend")
    act(game, full, "extend")
    assert (ops(game, full), march(game, full, 10), unit(game, full).has_action) == (20, 20, False)
    assert unit(end(game), full).reserve / 2 == 20 + 8 - 16


@rule("OPR-32")
@pytest.mark.parametrize("spoiler", ["", "moved", "acted", "attacked", "adjacent", "unsupplied"])
def test_only_a_rested_unit_in_supply_and_out_of_touch_refits(spoiler):
    sector = Sector(supplied=spoiler != "unsupplied").always("-")
    id, enemy = sector.add(US, 12, reserve=0, most_reserve=99, basic=9), sector.add(DE, 14, basic=40)
    game = sector.start()
    if spoiler == "moved":
        march(game, id, 11)
    elif spoiler == "acted":
        act(game, id, "entrench")
    end(game)
    if spoiler in ("attacked", "adjacent"):
        march(game, enemy, 13)
    if spoiler == "attacked":
        attack(game, enemy, on=12), march(game, enemy, 15)
    assert unit(end(game), id).reserve / 2 == {"": 8 + 16, "unsupplied": 0}.get(spoiler, 8)


@rule("OPR-33")
def test_hexes_entered_and_those_beside_them_change_hands_when_the_turn_ends():
    sector = Sector()
    id = sector.add(US, 12)
    sector.add(DE, 16)
    game = sector.start()
    march(game, id, 14)
    assert [owner(game, row) for row in (13, 14, 15)] == ["Axis, contested", "Axis, contested", "Axis"]
    assert penalty(game, 13) == 2
    end(game)
    assert [owner(game, place) for place in (13, 14, (5, 14), 15, (6, 14))] == ["Allies"] * 3 + ["Axis"] * 2


@rule("OPR-34")
@pytest.mark.parametrize(("entry", "total"), [("open", 2 + 2), ("hills", 2.5 + 3), ("city", 2 + 4)])
def test_an_empty_enemy_hex_has_its_terrains_penalty(entry, total):
    sector = Sector()
    sector.across(entry, 13)
    assert cost(sector, "leg", 12, 13) == total


@rule("OPR-35", "OPR-W07")
@pytest.mark.parametrize(
    ("units", "fort", "expected"),
    [([{}], False, 4), ([], True, 2), ([steps(4), steps(4)], True, 9), ([GUNS, SUPPORT, TRUCK], False, 0)],
)
def test_a_zone_of_control_costs_one_more_than_its_steps_up_to_nine(units, fort, expected):
    sector = Sector()
    id, _ = sector.add(US, 5), sector.add(US, 6)
    for place, data in zip([(5, 6), (3, 6), 7], units, strict=False):
        sector.add(DE, place, **data)
    if fort:
        sector.mark("strongpoint", 7, side="axis")
    assert march(sector.start(), id, 6) == 2 + expected


@rule("OPR-36")
def test_a_destroyed_unit_leaves_a_remnant_until_the_turn_ends():
    sector = Sector().always("D3")
    sector.side("axis", remnant=5), sector.add(DE, 25)
    id, _ = sector.add(US, 12), sector.add(DE, 13)
    game = sector.start()
    attack(game, id)
    assert march(game, id, 13) == 2 + 2 + 5
    assert penalty(next_turn(game), 13) == 0


def transported(line, **data):
    sector = Sector()
    sector.allot(US, trucks=1, trains=1)
    sector.link(line, 0, 25)
    units = [sector.add(US, place, **data) for place in (0, 1, 12, (2, 2))]
    return sector.start(), *units


@rule("OPR-38")
@pytest.mark.parametrize(("action", "line", "lift"), [("truck", "road", 30), ("rail", "rail", 60)])
def test_transport_takes_the_action_and_gives_its_own_ops_for_a_turn(action, line, lift):
    game, first, second, at_the_front, astray = transported(line)
    assert [may(game, id, action) for id in (first, second, at_the_front, astray)] == [True, True, False, False]
    march(game, second, 2)
    assert not may(game, second, action)
    act(game, first, action)
    assert (march(game, first, 11), ops(game, first), unit(game, first).has_action) == (11, lift - 11, False)
    next_turn(game)
    assert (ops(game, first), may(game, first, action)) == (14, True)
    act(game, first, action)
    assert "are left" in game.refusal(Act(unit=second, deed=action))
    assert not may(*transported(line, abilities=[])[:2], action)


@rule("OPR-39")
@pytest.mark.parametrize(("mode", "line"), [("truck", "road"), ("rail", "rail")])
def test_a_unit_may_arrive_on_transport_which_enters_no_enemy_hex(mode, line):
    sector = Sector()
    sector.link(line, 0, 25)
    sector.formation(US, "late", arrival={"turn": 2, "entry": (4, 0)})
    id = sector.add(US, None, "late", mode=mode)
    game = next_turn(sector.start())
    assert max(place.row for place in own_view(game).reach(id)) == 12
    assert march(game, id, 12) == 12


@rule("OPR-102")
def test_a_preview_gives_the_path_and_tells_a_full_a_distant_and_an_impossible_hex_apart():
    sector = Sector()
    id = sector.add(US, 0)
    sector.paint("lake", (7, 2))
    for _ in range(4):
        sector.add(US, (2, 1))
    game = sector.start()
    view = own_view(game)
    (near,), (far,) = view.previews(id, at(2)), view.previews(id, at(10))
    assert (near.path, near.text) == ((at(0), at(1), at(2)), "Move here, for 4 OPs, leaving 10")
    assert (far.path[-1], far.beyond[-1], far.text[:7]) == (at(7), at(10), "Too far")
    assert ("more than 4" in view.aim(id, at((2, 1))), "no way" in view.aim(id, at((7, 2)))) == (True, True)
    assert {at(7), at(8), at((2, 1))} & set(view.reach(id)) == {at(7)}
    game.apply(far.order)
    assert where(game, id) == at(7)
