"""Losses, retreats, isolation and replacements."""

import pytest

from engine.rules.operational.schema.orders import Act, Attack, Bridge
from tests.support.arena import about, of_kind
from tests.support.makers import true_state
from tests.support.sector import (
    DE,
    GUNS,
    RING,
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
    steps,
    unit,
    where,
)

rule = pytest.mark.rule


def strengths(game, *units):
    return [unit(game, id).steps for id in units]


def driven_back(sector, *defenders):
    id = sector.add(US, 12, **steps(3, 40))
    game = sector.always("R").start()
    attack(game, id)
    return [where(game, one) for one in defenders]


@rule("OPR-13")
def test_strength_follows_the_steps_and_only_combat_units_attack():
    sector = Sector().always("A1 D1")
    id, guns = sector.add(US, 12, attack=[1, 5, 9, 20], defence=[1] * 4), sector.add(US, 12, **GUNS, guns={})
    enemy, _ = sector.add(DE, 13, defence=[2, 5, 7]), sector.add(DE, 25)
    game, seen = sector.start(), []
    assert "needs a combat unit" in game.refusal(Attack(at=TARGET, units=(guns,)))
    for _ in range(3):
        combat = attack(game, id)
        seen.append((combat["attack"], combat["defence"]))
        next_turn(game)
    assert (seen, where(game, enemy)) == ([(20, 7), (9, 5), (5, 2)], None)


@rule("OPR-71")
@pytest.mark.parametrize(
    ("result", "left", "row"), [("A2", [1, 3], 13), ("A1 D2", [2, 1], 13), ("A1 D1R", [2, 2], 14), ("D1>", [3, 2], 13)]
)
def test_a_result_takes_steps_from_each_side_and_only_the_defender_retreats(result, left, row):
    sector = Sector().always(result)
    sector.paint("town", 20)
    id, enemy = sector.add(US, 12), sector.add(DE, 13)
    game = sector.start()
    attack(game, id)
    assert (strengths(game, id, enemy), where(game, id), where(game, enemy)) == (left, at(12), at(row))


@rule("OPR-75", "OPR-W09")
@pytest.mark.parametrize(("lost", "left"), [(1, [3, 3, 3]), (2, [3, 3, 2]), (3, [3, 2, 2]), (5, [2, 2, 1])])
@pytest.mark.parametrize("side", "AD")
def test_losses_go_round_by_most_steps_and_then_to_the_weakest(side, lost, left):
    sector = Sector().always(f"{side}{lost}")
    sector.rules("terrain", open=sector.scenario.settings["terrain"]["open"] | {"two_dice": 99})
    if side == "A":
        sharers = attackers = [
            sector.add(US, 12, **steps(count, own, 10 - own)) for count, own in ((4, 9), (3, 8), (3, 5))
        ]
        sector.add(DE, 13)
    else:
        sharers = [sector.add(DE, 13, **steps(count, 10 - own, own)) for count, own in ((4, 9), (3, 8), (3, 5))]
        attackers = [sector.add(US, 12, **steps(3, 20))]
    game = sector.start()
    attack(game, *attackers)
    assert strengths(game, *sharers) == left


@rule("OPR-76")
def test_units_retreat_one_hex_each_the_largest_first_and_then_the_slowest():
    for kinds in (
        [steps(4) | {"movement": "tracked"}, {}],
        [{}, {"movement": "horse"}, {"movement": "wheeled"}, {"movement": "tracked"}],
        [steps(1) | {"movement": "tracked"}, TRUCK],
    ):
        sector = Sector().always("R")
        units = [sector.add(DE, 13, **kind) for kind in reversed(kinds)]
        id = sector.add(US, 12, **steps(3, 40))
        retreats = of_kind(sector.start().apply(Attack(at=TARGET, units=(id,))), "retreat")
        assert [one["unit"] for one in retreats] == units[::-1]
        assert all(one["path"][0] == [4, 13] and tuple(one["path"][1]) in RING for one in retreats)


@rule("OPR-77")
@pytest.mark.parametrize(
    ("friends", "rivers", "town", "expected"),
    [
        ([], [], None, 2),
        ([], [], (0, 14), 4),
        ([], [2, 4], (0, 14), 3),
        ([2, 4], [3], None, 3),
        ([2, 3, 4], [2, 3], None, 4),
        ([2, 3, 4], [2, 3, 4], None, 2),
    ],
)
def test_a_retreat_avoids_zones_then_friends_then_rivers_and_makes_for_a_town(friends, rivers, town, expected):
    sector = Sector()
    enemy = sector.add(DE, 13)
    for direction in friends:
        sector.add(DE, RING[direction])
    for direction in rivers:
        sector.hexside(13, direction, "minor_river")
    sector.paint("town", (9, 12), *[town] * bool(town))
    assert driven_back(sector, enemy) == [RING[expected]]


@pytest.mark.slow
@rule("OPR-78", "OPR-79")
@pytest.mark.parametrize(("quality", "share"), [("elite", 0.3), ("standard", 0.5), ("substandard", 1)])
@pytest.mark.parametrize("trapped", [True, False])
def test_a_unit_that_is_trapped_or_retreats_alone_beside_the_enemy_may_lose_a_step(quality, share, trapped):
    sector = Sector().always("R")
    enemy, id = sector.add(DE, 13, quality=quality), sector.add(US, 12)
    sector.paint("lake", *RING[1 if trapped else 2 :])
    games = [game for game in sector.trials(300 if share < 1 else 10) if attack(game, id)]
    assert {where(game, enemy) for game in games} == {TARGET if trapped else RING[1]}
    assert sum(3 - unit(game, enemy).steps for game in games) / len(games) == about(share, len(games))


@rule("OPR-79")
def test_a_friend_next_to_its_new_hex_spares_a_retreating_unit():
    sector = Sector().always("R")
    enemy, id = sector.add(DE, 13, quality="substandard"), sector.add(US, 12)
    sector.paint("lake", *RING[2:]), sector.add(DE, (6, 13), **SUPPORT)
    game = sector.start()
    attack(game, id)
    assert (where(game, enemy), strengths(game, enemy)) == (RING[1], [3])


@rule("OPR-16")
@pytest.mark.parametrize(
    "first", ["attack", "entrench", "extend", "replace", "detach", "truck", "blow", "repair", "build", "support"]
)
def test_a_unit_has_one_action_a_turn(first):
    sector = Sector().always("-")
    (
        sector.link("road", 9, 11),
        sector.hexside(10, 1, "minor_river", "bridge"),
        sector.hexside(10, 2, "minor_river", "blown_bridge"),
    )
    sector.add(DE, 13)
    abilities = ["entrench", "detachment", "truck", "repair", "build"]
    id = sector.add(
        US, 10, steps=2, abilities=abilities, **{"role": "artillery", "guns": {}} if first == "support" else {}
    )
    other = sector.add(US, 12)
    orders = {action: Act(unit=id, deed=action) for action in ("entrench", "extend", "replace", "detach", "truck")}
    orders |= {work: Bridge(unit=id, direction=1 + (work != "blow"), work=work) for work in ("blow", "repair", "build")}
    orders |= dict.fromkeys(("attack", "support"), Attack(at=TARGET, units=(other, id)))
    game = sector.start()
    if first == "attack":
        march(game, id, 12)
    game.apply(orders[first])
    assert all(game.refusal(order) for order in orders.values())
    assert may(next_turn(game), id, "extend")


@rule("OPR-17", "OPR-18")
def test_bullets_go_one_for_an_action_and_one_for_a_turn_under_attack_until_supply_returns():
    sector = Sector(supplied=False).always("-")
    sector.mark("supply_source", 8, burst=2)
    id, enemies = sector.add(US, 12, bullets=4), [sector.add(DE, 13), sector.add(DE, 13)]
    game = sector.start()
    act(game, id, "entrench")
    assert unit(game, id).bullets == 3
    end(game)
    assert [attack(game, one, on=12)["defence"] for one in enemies] == [10, 10]
    assert (unit(end(game), id).bullets, unit(game, id).supplied) == (2, False)
    march(game, id, 10)
    assert unit(game, id).bullets == 2
    march(game, id, 9)
    assert (unit(game, id).bullets, unit(game, id).supplied, unit(game, id).received / 2) == (4, True, 8)


def isolated(result, *more):
    """The enemy has spent his one bullet, and has no supply."""
    sector = Sector(supplied=False, second_side_first=True).always(result)
    enemy = sector.add(DE, 13, **steps(4, defence=10), bullets=1, quality="elite", abilities=["detachment"])
    id = sector.add(US, 12)
    for data in more:
        sector.add(DE, 13, **data)
    sector.rules("terrain", open=sector.scenario.settings["terrain"]["open"] | {"two_dice": 99})
    game = sector.start()
    act(game, enemy, "detach")
    return end(game), id, enemy


@rule("OPR-19", "OPR-80", "OPR-W10")
@pytest.mark.parametrize(("result", "left"), [("-", 4), ("R", 3), ("D1", 2), ("D2R", 1)])
def test_an_isolated_stack_defends_at_half_and_its_results_are_worse(result, left):
    game, id, enemy = isolated(result)
    combat = attack(game, id)
    assert (combat["defence"], combat["shifts"], combat["retreat"]) == (5, {"Tactical": 2}, True)
    assert strengths(game, enemy) == [left]


@rule("OPR-19", "OPR-80")
def test_an_isolated_unit_cannot_attack_and_one_comrade_with_bullets_spares_the_stack():
    game, id, enemy = isolated("D1", {})
    combat = attack(game, id)
    assert (combat["defence"], combat["kills"], combat["retreat"]) == (5 + 8, 1, False)
    assert "isolated" in end(game).refusal(Attack(at=at(12), units=(enemy,)))


@rule("OPR-81")
def test_replacements_accumulate_by_kind_and_a_unit_takes_one_a_turn_where_they_reach():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 0, burst=4), sector.mark("supply_source", 10, burst=4, replacements=False)
    sector.country(US, schedule=[{"infantry": 1}, {"infantry": 1}, {"infantry": 0, "mechanised": 1}])
    foot, tanks, never, far = (
        sector.add(US, row, steps=1, replacements=kind)
        for row, kind in ((0, "infantry"), (1, "mechanised"), (1, "none"), (10, "infantry"))
    )
    game = next_turn(sector.start())
    assert [may(game, id, "replace") for id in (foot, tanks, never, far)] == [True, False, False, False]
    act(game, foot, "replace")
    assert (strengths(game, foot), may(game, foot, "replace")) == ([2], False)
    next_turn(game), act(game, foot, "replace"), act(game, tanks, "replace")
    assert strengths(game, foot, tanks) == [3, 2]
    assert true_state(game).now.stocks[US]["infantry"] == 0


def mauled(result, **data):
    """An allied unit at the start of turn 2, just after losing steps and falling back."""
    sector = Sector().always(result)
    sector.allot(US, infantry=5)
    id, enemy = sector.add(US, 12, **steps(4), **data), sector.add(DE, 13)
    game = end(sector.start())
    attack(game, enemy, on=12)
    return end(game), id


@rule("OPR-82", "OPR-83")
def test_timed_losses_return_by_themselves_a_turn_apart_until_they_run_out():
    game, id = mauled("D3", timed=2, delay=3)
    history = [(unit(game, id).steps, unit(game, id).has_action)]
    history += [(unit(next_turn(game), id).steps, unit(game, id).has_action) for _ in range(5)]
    assert history == [(count, True) for count in (1, 1, 2, 3, 3, 3)]


@rule("OPR-83", "OPR-W12")
def test_a_refit_takes_two_turns_off_a_countdown():
    game, id = mauled("D1R", timed=1, delay=6)
    assert unit(game, id).countdowns == [5]
    assert [list(unit(next_turn(game), id).countdowns) for _ in range(2)] == [[3], [1]]
    march(game, id, 9)
    assert strengths(next_turn(game), id) == [4]


@rule("OPR-84")
def test_a_replacement_fills_a_regular_loss_first_and_otherwise_saves_a_timed_one():
    game, id = mauled("D2", timed=1, delay=9)
    act(game, id, "replace")
    assert (unit(game, id).steps, unit(game, id).countdowns, unit(game, id).timed_replacements) == (3, [8], 0)
    act(next_turn(game), id, "replace")
    assert (unit(game, id).steps, unit(game, id).countdowns, unit(game, id).timed_replacements) == (4, [], 1)


def test_morale_lessens_the_chance_of_a_loss_in_a_harried_retreat():
    chances = []
    for morale in 0, 10:
        sector = Sector().always("R")
        attacker = sector.add(US, 12, **steps(3, 30))
        sector.add(DE, 13)
        for place in RING[1:]:
            sector.add(US, place)
        if morale:
            sector.trigger(1, {"morale": {"side": "axis", "by": morale}})
        events = sector.start().apply(Attack(at=TARGET, units=(attacker,)))
        chances.append(of_kind(events, "harried")[0]["chance"])
    assert chances[1] == chances[0] - 10
