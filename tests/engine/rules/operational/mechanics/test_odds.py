"""Strengths, shifts and dice."""

import pytest

from engine.play.orders import IllegalOrder
from engine.rules.operational.schema.orders import Attack
from engine.rules.operational.schema.results import STANDARD_TABLES, read
from tests.support.arena import about
from tests.support.sector import (
    DE,
    GUNS,
    RING,
    RULES,
    SUPPORT,
    TARGET,
    UK,
    US,
    Sector,
    act,
    attack,
    end,
    march,
    may,
    next_turn,
    own_view,
    steps,
    unit,
    where,
)

rule = pytest.mark.rule


def facing(defence=8, **defender):
    sector = Sector().always("-")
    sector.add(DE, 13, **steps(3, defence=defence) | defender)
    return sector


def shifts(sector, *units, **more):
    return attack(sector.start(), *units, **more)["shifts"]


@rule("OPR-60")
@pytest.mark.parametrize(
    ("strength", "raw", "column"), [(29, 2, 4), (10, 1, 3), (9, 0, 2), (4, -1, 1), (2, -3, None), (99, 9, 10)]
)
def test_odds_round_for_the_defender_and_are_shifted_before_they_are_limited(strength, raw, column):
    sector = facing(6)
    sector.add(DE, 13, **steps(1, defence=4))
    id, far = sector.add(US, 12, **steps(3, strength)), sector.add(US, 11)
    game = sector.start()
    assert "not next to" in game.refusal(Attack(at=TARGET, units=(id, far)))
    if column is None:
        assert "needs 1:2" in game.refusal(Attack(at=TARGET, units=(id,)))
    else:
        combat = attack(game, id)
        assert (combat["defence"], combat["raw"], combat["column"]) == (10, raw, column)


@rule("OPR-60", "OPR-62", "OPR-64", "OPR-65", "OPR-W03")
def test_every_shift_counts_towards_the_final_column():
    sector = facing(7, quality="elite", entrenched=True)
    sector.add(DE, 16, **GUNS, guns={})
    units = [sector.add(US, place, **steps(3, 12)) for place in RING[:2]] + [sector.add(US, 10, **GUNS, guns={})]
    combat = attack(sector.start(), *units, support=("leader",))
    assert (combat["attack"], combat["defence"], combat["raw"], combat["column"]) == (24, 8, 3, 7)


@rule("OPR-61", "OPR-63", "OPR-W04")
@pytest.mark.parametrize(
    ("river", "ground", "strength"),
    [("minor_river", "bad", 20), ("major_river", "good", 20), ("major_river", "bad", 17.28)],
)
def test_an_attack_across_a_river_is_halved_and_earns_no_shift_even_by_a_bridge(river, ground, strength):
    sector = facing(10)
    sector.days({"ground": ground})
    sector.hexside(13, 1, river, "bridge")
    units = [sector.add(US, place, **steps(3, own)) for place, own in zip(RING, (12, 16), strict=False)]
    combat = attack(sector.start(), *units)
    assert (combat["attack"], combat["shifts"], combat["column"]) == (strength, {"Tactical": 2}, strength // 10 + 2)


@rule("OPR-62", "OPR-W02")
def test_the_first_two_hexes_give_two_shifts_each_and_the_others_one():
    sector = facing()
    units = [sector.add(US, place) for place in RING]
    game = sector.start()
    assert [attack(game.again(1), *units[:count])["shifts"]["Tactical"] for count in range(1, 7)] == [2, 4, 5, 6, 7, 8]


@rule("OPR-63")
@pytest.mark.parametrize(("hindrance", "shift"), [("minefield", 0), ("detachment", 0), (3, 0), (2, 2)])
def test_a_hex_in_mines_or_held_by_as_many_enemy_steps_gives_no_shift(hindrance, shift):
    sector = facing(2)
    id = sector.add(US, 12)
    if isinstance(hindrance, str):
        sector.mark(hindrance, 12, side="axis")
    else:
        sector.add(DE, 11, steps=hindrance)
    assert shifts(sector, id).get("Tactical", 0) == shift


@rule("OPR-15")
def test_each_side_gets_at_most_one_shift_for_elite_units_and_substandard_ones_earn_none():
    sector = facing(2, quality="elite")
    sector.add(DE, 13, quality="elite", steps=1)
    elite = [sector.add(US, 12, quality="elite") for _ in range(2)]
    poor, guns = (
        sector.add(US, RING[1], quality="substandard"),
        sector.add(US, 11, **GUNS, guns={}, quality="substandard"),
    )
    assert shifts(sector, *elite, poor, guns) == {"Tactical": 2, "Elite attacker": 1, "Elite defender": -1}


@rule("OPR-64")
def test_a_leader_a_sortie_and_a_barrage_each_give_one_shift_from_the_turns_stock():
    sector = facing()
    sector.allot(US, leader=2, sortie=1, barrage=1)
    first, second = sector.add(US, 12), sector.add(US, 12)
    game = sector.start()
    assert "only once" in game.refusal(Attack(at=TARGET, units=(first,), support=("leader", "leader")))
    combat = attack(game, first, support=("leader", "sortie", "barrage"))
    assert combat["shifts"] == {"Tactical": 2, "Leader": 1, "Air support": 1, "Barrage": 1}
    again = [Attack(at=TARGET, units=(second,), support=(asset,)) for asset in ("leader", "sortie")]
    assert [game.refusal(order) for order in again] == [None, "No sortie is left this turn."]
    assert not next_turn(game).refusal(again[1])


@rule("OPR-65", "OPR-74")
def test_four_batteries_in_range_support_an_attack_and_spend_their_actions_even_in_an_overrun():
    sector = facing()
    sector.side("allies", artillery=1)
    id = sector.add(US, 12)
    *guns, fifth, far = (
        sector.add(US, row, **GUNS, guns={"attack": shift})
        for row, shift in ((10, 1), (10, 2), (10, 3), (10, 1), (11, 1), (9, 1))
    )
    game = sector.start()
    assert "At most 4" in game.refusal(Attack(at=TARGET, units=(id, *guns, fifth)))
    assert "range is 3" in game.refusal(Attack(at=TARGET, units=(id, far)))
    combat = attack(game, id, *guns)
    assert (combat["shifts"], combat["overrun"]) == ({"Tactical": 2, "Artillery": 7, "Artillery doctrine": 1}, True)
    assert [unit(game, one).has_action for one in (id, *guns)] == [True] + [False] * 4


@rule("OPR-66")
@pytest.mark.parametrize(("defending_steps", "shift"), [(1, -3), (2, -5)])
def test_the_best_battery_defends_every_time_and_the_best_two_if_two_dice_are_possible(defending_steps, shift):
    sector = facing(1)
    sector.scenario.settings["second_side_first"] = True
    sector.add(DE, 13, **steps(defending_steps, defence=1))
    guns = [sector.add(DE, row, **GUNS, guns={"defence": own}) for row, own in ((16, 3), (16, 2), (16, 1), (17, 3))]
    units = [sector.add(US, 12, **steps(3, 20)) for _ in range(2)]
    game = sector.start()
    act(game, guns[0], "entrench"), end(game)
    assert [attack(game, id)["shifts"]["Defending artillery"] for id in units] == [shift, shift]


@rule("OPR-54")
def test_a_defender_in_the_attackers_mines_gives_a_shift_and_one_in_his_own_does_not():
    for side, expected in ("allies", 1), ("axis", None):
        sector = facing()
        sector.mark("minefield", 13, side=side)
        assert shifts(sector, sector.add(US, 12)).get("Defender in mines") == expected


@rule("OPR-22")
def test_digging_in_takes_the_action_and_adds_defence_and_a_shift_until_the_unit_moves():
    sector = Sector(second_side_first=True).always("-")
    digger, unable, raider = sector.add(DE, 13), sector.add(DE, 20, abilities=[]), sector.add(DE, (8, 13))
    id = sector.add(US, 12)
    game = sector.start()
    march(game, raider, (8, 12)), act(game, digger, "entrench")
    assert (may(game, unable, "entrench"), may(game, raider, "entrench"), unit(game, digger).has_action) == (False,) * 3
    combat = attack(end(game), id)
    assert (combat["defence"], combat["shifts"]["Entrenched"]) == (10, -1)
    end(game), march(game, digger, 14), march(game, digger, 13)
    combat = attack(end(game), id)
    assert (combat["defence"], combat["shifts"]) == (8, {"Tactical": 2})


@rule("OPR-20", "OPR-21")
def test_a_division_within_its_radius_adds_its_percentage_to_each_member_at_once():
    sector = Sector().always("D1")
    sector.formation(US, "1st", integrity=50, radius=2)
    sector.scenario.formations["late"] = sector.scenario.formations[US + "1st"].but(
        id="late", parent=US + "1st", data={"integrity": 0}, arrival={"turn": 9, "entry": (0, 0)}
    )
    worn, mover, unborn = sector.add(US, 12, "1st", steps=2), sector.add(US, 10, "1st", steps=1), sector.add(US, None)
    sector.scenario.units[unborn] = sector.scenario.units[unborn].but(formation="late")
    enemy = sector.add(DE, (7, 9), **steps(3, 20))
    game = sector.start()

    def strength():
        return dict(game.view(None).report(worn))["Strength"]

    assert strength() == "6 attack, 9 defence, with 50% for integrity"
    march(game, mover, 9)
    assert strength() == "4 attack, 6 defence"
    end(game), march(game, enemy, (5, 9)), attack(game, enemy, on=9)
    assert (where(game, mover), strength()[:8]) == (None, "6 attack")
    march(game, enemy, (5, 10)), end(game, 2), march(game, enemy, (5, 11))
    assert attack(game, enemy, on=12)["defence"] == 9


@pytest.mark.slow
@rule("OPR-70")
@pytest.mark.parametrize(
    ("entry", "defender", "table", "results"),
    [
        ("open", {}, "clear", "A1,A1,A1 D1,A1 D1>,D1>,D1R"),
        ("city", {}, "city", "A2,A2,A1,A1,A1,A1 D1"),
        ("city", SUPPORT | {"defence": [8]}, "non_combat", "A1 D1>,D1>,D1R,D1R,D1R,D2R"),
    ],
)
def test_the_defenders_terrain_picks_the_table_and_the_die_its_row(entry, defender, table, results):
    sector = Sector()
    sector.paint(entry, 13), sector.add(DE, 13, **defender)
    id = sector.add(US, 12, **steps(3, 8))
    combats = [attack(game, id) for game in sector.trials(40)]
    assert {(one["table"], one["column"]) for one in combats} == {(table, 3)}
    rolled = {one["rolls"][0]: one["results"][0] for one in combats}
    assert ",".join(rolled[face] for face in range(1, 7)) == results


@rule("OPR-70")
@pytest.mark.parametrize(
    ("column", "means"),
    [(0, (8, 1, 0)), (1, (7, 2, 0)), (3, (4, 4, 1)), (5, (2, 6, 3)), (7, (0, 8, 5)), (10, (0, 12, 6))],
)
def test_the_clear_table_has_its_published_sums_over_the_six_faces(column, means):
    results = [read(written) for written in STANDARD_TABLES["clear"].column(column, 0)]
    assert tuple(map(sum, zip(*results, strict=True))) == means


@rule("OPR-72", "OPR-W05")
@pytest.mark.parametrize(
    ("shocks", "anti_shock", "entry", "modifier"),
    [([1, 1, 1], 0, "open", 1), ([4], 1, "town", 2), ([4], 0, "open", 2), ([3], 1, "town", 1), ([1], 2, "town", 0)],
)
def test_the_highest_shock_less_the_anti_shock_adds_up_to_two_to_the_die(shocks, anti_shock, entry, modifier):
    sector = facing(anti_shock=anti_shock).always(*(f"D{row}" for row in range(1, 9)))
    sector.paint(entry, 13)
    units = [sector.add(US, 12, shock=shock) for shock in shocks]
    combat = attack(sector.start(), *units)
    assert combat["results"] == [f"D{combat['rolls'][0] + modifier}"]


@pytest.mark.slow
@rule("OPR-73", "OPR-W06")
@pytest.mark.parametrize(("count", "share"), [(8, 1), (7, 0.75), (6, 0.5), (5, 0.25), (4, 0)])
def test_many_defending_steps_bring_a_second_die_which_adds_losses_but_no_retreat(count, share):
    sector = Sector().always("D1", "D1", "D1", "D1R")
    for own in filter(None, (4, count - 4)):
        sector.add(DE, 13, **steps(own, defence=3))
    id = sector.add(US, 12)
    combats = [attack(game, id) for game in sector.trials(200 if 0 < share < 1 else 20)]
    assert sum(len(one["rolls"]) == 2 for one in combats) / len(combats) == about(share, len(combats))
    assert all((one["kills"], one["retreat"]) == (len(one["rolls"]), one["rolls"][0] > 3) for one in combats)


@rule("OPR-74", "OPR-71")
@pytest.mark.parametrize(
    ("entry", "strength", "overrun"), [("open", 40, True), ("open", 39, False), ("town", 55, False), ("town", 56, True)]
)
def test_an_overrun_leaves_the_attackers_their_actions_and_turns_an_arrow_into_a_retreat(entry, strength, overrun):
    sector = facing().always(">")
    sector.paint(entry, 13)
    id = sector.add(US, 12, **steps(3, strength))
    game = sector.start()
    attack(game, id)
    assert (unit(game, id).has_action, where(game, "u0") != TARGET) == (overrun, overrun)


@rule("OPR-02")
def test_countries_keep_their_own_stocks_and_supply_and_never_attack_together():
    sector = Sector(supplied=False).always("-")
    sector.mark("supply_source", 10, country=US)
    sector.add(DE, 13, steps=1)
    american, other, briton = sector.add(US, 12), sector.add(US, 12), sector.add(UK, 12)
    game = sector.start()
    assert [one.side for one in game.scenario.countries.values()] == ["allies", "allies", "axis"]
    assert (unit(game, american).supplied, unit(game, briton).supplied) == (True, False)
    assert "Two countries" in game.refusal(Attack(at=TARGET, units=(american, briton)))
    attack(game, american, support=("leader",))
    with pytest.raises(IllegalOrder, match="No leader"):
        attack(game, other, support=("leader",))
    assert attack(game, briton, support=("leader",))["shifts"]["Leader"] == 1


@rule("OPR-100")
def test_the_preview_of_an_attack_is_what_is_rolled_on_and_explains_each_direction():
    sector = Sector()
    sector.add(DE, 13, anti_shock=1), sector.add(DE, (2, 14), steps=2)
    sector.hexside(13, 1, "minor_river"), sector.mark("minefield", RING[2], side="axis")
    units = sector.add(US, 12, shock=3), sector.add(US, 11, **GUNS, guns={})
    sector.add(US, RING[5], **steps(3, 30))
    game = sector.start()
    shown = own_view(game).engagement(TARGET, US, frozenset(units))
    assert (shown.strengths, shown.raw_odds, shown.odds) == (("6", "8"), "1:2", "4:1")
    assert dict(shown.notes) == {
        "Table": "Clear",
        "Shock": "3 against anti-shock 1; die +2",
        "Overrun": "Possible, at 7:1",
        "Two dice": "0%",
        "Residue": "Light",
    }
    assert [tuple(one) for one in shown.approaches] == [
        ("gives", "Gives a shift"), ("never", "River: 50% strength"), ("not_now", "Holds mines"),
        ("would_give", "Would give a shift"), ("not_now", "Needs 3 steps"), ("would_give", "Would give a shift"),
    ]  # fmt: skip
    event = next(one for one in game.apply(shown.order) if one.kind == "combat")
    assert event.facts["results"] == [shown.results[event.facts["rolls"][0] - 1]]
    assert [tuple(shift) for shift in event.facts["shifts"]] == list(shown.shifts)
    assert dict(RULES.explain(event, game.scenario))["u0"].startswith("Loses")


@rule("OPR-99")
def test_the_advisor_grades_the_best_odds_on_each_hex_and_its_advice_gets_them():
    sector = Sector()
    for col, defence in (0, 2), (3, 7), (6, 11), (9, 25):
        sector.add(DE, (col, 13), **steps(1, defence=defence))
        sector.add(US, (col, 11), **steps(3, 12), basic=4, capacity=0)
    sector.add(US, (3, 10), **GUNS, guns={"attack": 1}), sector.add(UK, (9, 12), **steps(3, 99))
    game = sector.start()
    advice = sorted(own_view(game).advice(US), key=lambda one: one.at)
    assert [(one.odds, one.grade) for one in advice] == [
        ("9:1", "Overrun"),
        ("5:1", "Good"),
        ("4:1", "Reasonable"),
        ("2:1", "Poor"),
    ]
    assert (advice[1].units, advice[1].paths) == (("u3", "u8", "+leader"), (((3, 11), (3, 12)),))
    game.apply(advice[1].approach)
    assert own_view(game).engagement(advice[1].at, US, frozenset(advice[1].units)).odds == "5:1"
    sector.scenario.settings["advisor"] = False
    assert own_view(sector.start()).advice(US) == []


@pytest.mark.parametrize(("strength", "is_allowed"), [(5, True), (4, False)])
def test_an_attack_needs_odds_of_one_to_two(strength, is_allowed):
    sector = Sector()
    attacker = sector.add(US, 12, **steps(3, attack=strength), quality="substandard")  # It earns no shift.
    sector.add(DE, 13, **steps(3, defence=10))
    game = sector.start()
    assert (game.refusal(Attack(at=TARGET, units=(attacker,))) is None) == is_allowed


@rule("OPR-63")
@pytest.mark.parametrize(("fort_steps", "shift"), [(1, 2), (2, 0)])
def test_a_strongpoint_beside_the_attacker_counts_among_the_enemy_steps_for_either_side(fort_steps, shift):
    sector = Sector().always("-")
    attacker = sector.add(DE, 13)
    sector.add(US, 12), sector.add(US, 14, steps=1)
    sector.mark("strongpoint", 14, side="allies", steps=fort_steps)
    assert attack(end(sector.start()), attacker, on=12)["shifts"].get("Tactical", 0) == shift
