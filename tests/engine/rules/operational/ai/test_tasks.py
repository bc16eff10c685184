"""Set pieces: how the computer carries out its commander's tasks."""

import pytest

from engine.play.commander.plan import AdoptPlan, Assignment, Plan, Scheme
from engine.rules.operational.ai import sectors
from tests.support.arena import of_kind
from tests.support.sector import DE, GRID, GUNS, RING, TRUCK, US, Sector, at, end, march, owner, steps, unit, where

ARMOUR = {"movement": "tracked", "attack": [6, 10, 14], "defence": [3, 5, 7], "capacity": 18, "resupply": 14}


def play_turn(game):
    """Let the computer play the seat in turn."""
    seat = game.decision.seat
    while game.decision and game.decision.seat == seat:
        game.apply(game.computer_order("strong"))
    return game


def carry_out(game, task, place, *units):
    """Play a turn in which some units have one task, and the rest have none."""
    cell = GRID.cell(at(place))
    assignment = Assignment("", units, "guard", cell, cell, task=task, place=cell)
    game.apply(AdoptPlan(plan=Plan(game.view(None).turn, Scheme("direct"), "", "", (assignment,))))
    return play_turn(game)


def defenders_turn(sector):
    return play_turn(end(sector.start()))


def defending(**settings):
    sector = Sector(**settings)
    sector.formation(DE, orders={"stance": "defend"})
    return sector


def gap(game, id, place):
    return GRID.distance(where(game, id), at(place))


@pytest.mark.parametrize("task", ["march", "form_up", "assault", "screen", "hold", "reserve", "withdraw", "hunt"])
def test_a_unit_goes_to_the_place_of_its_task_and_one_with_no_task_stands_still(task):
    sector = Sector()
    sent, other = sector.add(US, 2), sector.add(US, 2)
    game = carry_out(sector.start(), task, 8, sent)
    assert gap(game, sent, 8) <= 2
    assert where(game, other) == at(2)


@pytest.mark.parametrize(("task", "attacks"), [("assault", True), ("counterattack", True), ("withdraw", False)])
def test_a_unit_turns_aside_for_an_easy_attack_unless_it_is_falling_back(task, attacks):
    sector = Sector()
    tanks = sector.add(US, 10, **ARMOUR)
    sector.add(DE, 13, **steps(1, 1, 1))
    assert bool(of_kind(carry_out(sector.start(), task, 4, tanks).events, "combat")) == attacks


def test_a_unit_that_is_to_stay_attacks_from_where_it_is_and_does_not_even_take_its_exit():
    sector = Sector()
    sector.goal("allies", exit={"edge": "north"})
    tanks, runner = sector.add(US, 12, **ARMOUR), sector.add(US, 1)
    sector.add(DE, 13, **steps(1, 1, 1))
    game = carry_out(sector.start(), "stay", 12, tanks, runner)
    assert of_kind(game.events, "combat")
    assert (where(game, tanks), where(game, runner)) == (at(12), at(1))


def test_an_objective_is_entered_in_the_turn_in_which_its_garrison_is_driven_out():
    sector = Sector().always("D1R")
    sector.objective(13)
    sector.add(US, 12), sector.add(US, 11, **ARMOUR)
    sector.add(DE, 13)
    game = play_turn(sector.start())
    assert owner(game, 13) == "Allies"


def test_a_battery_that_is_out_of_range_moves_up_to_support_an_attack():
    sector = Sector()
    sector.add(US, 12), sector.add(US, (3, 12))
    sector.add(US, 8, **GUNS, guns={})
    sector.add(DE, 13)
    first = of_kind(play_turn(sector.start()).events, "combat")[0]
    assert dict(first["shifts"])["Artillery"] == 2


def zones(game, units):
    """The hexes that some units stand in or beside."""
    places = [where(game, id) for id in units]
    return {*places, *(GRID.neighbour(place, direction) for place in places for direction in range(6))}


def test_a_division_spreads_out_until_no_column_of_the_front_is_open():
    sector = defending()
    sector.objective(18)
    units = [sector.add(DE, 15) for _ in range(4)]
    for col in 1, 4, 8:
        sector.add(US, (col, 10), **steps(3, 2, 30))
    game = play_turn(end(defenders_turn(sector)))
    assert {place.col for place in zones(game, units)} >= set(range(GRID.columns))


def test_a_division_seals_a_gap_in_its_front():
    sector = defending()
    sector.objective(18)
    sector.formation(DE, "wings", orders={"stance": "stay"})
    wings = [sector.add(DE, (col, 14), "wings") for col in (1, 7, 9)]
    spare = [sector.add(DE, (4, 17))]
    sector.add(US, 11, **steps(3, 2, 30))
    game = defenders_turn(sector)
    covered = zones(game, wings + spare)
    assert {place.col for place in covered if place.row <= 15} >= set(range(GRID.columns))


def division_with_armour():
    sector = defending()
    sector.objective(20)
    sector.add(DE, (1, 14)), sector.add(DE, (8, 14))
    return sector, sector.add(DE, 14, **ARMOUR)


def test_a_defending_division_keeps_its_armour_back_in_reserve():
    sector, tanks = division_with_armour()
    sector.add(US, 12, **steps(4, 2, 90))
    assert gap(defenders_turn(sector), tanks, 12) >= 3


def test_the_reserve_meets_a_breakthrough():
    sector, tanks = division_with_armour()
    raider = sector.add(US, 12, **steps(2, 2, 3), basic=40)
    game = sector.start()
    march(game, raider, (6, 18))
    assert tanks in of_kind(play_turn(end(game)).events, "combat")[0]["attackers"]


def test_the_commander_keeps_a_reserve_in_a_defence_of_his_own():
    sector = Sector()
    sector.objective(17)
    for number in range(4):
        sector.formation(DE, str(number), orders={"stance": None})
        sector.add(DE, (2 * number + 1, 16), str(number)), sector.add(DE, (2 * number + 1, 17), str(number))
        sector.add(US, (2 * number + 1, 8))
    tasks = {assignment.task for assignment in defenders_turn(sector).plan("axis").assignments}
    assert {"hold", "reserve"} <= tasks


def test_the_commanders_reserve_counterattacks_an_enemy_who_is_behind_the_front():
    sector = Sector()
    sector.objective(20)
    for number in range(5):
        sector.formation(DE, str(number), orders={"stance": None})
        sector.add(DE, (2 * number, 16), str(number), **ARMOUR), sector.add(DE, (2 * number, 17), str(number), **ARMOUR)
    sector.add(US, (6, 20), **steps(1, 1, 1))
    (reserve,) = (part for part in defenders_turn(sector).plan("axis").assignments if part.job == "reserve")
    assert (reserve.task, reserve.place) == ("counterattack", GRID.cell(at((6, 20))))


def test_attackers_close_a_pocket_and_the_enemy_in_it_is_out_of_supply():
    sector = Sector(supplied=False).always("-")
    sector.mark("supply_source", 8, burst=40), sector.mark("supply_source", 20, burst=20)
    sector.objective(13)
    attackers = [sector.add(US, 11, **ARMOUR) for _ in range(3)]
    garrison = sector.add(DE, 13, attack=[1, 1, 1])
    game = sector.start()
    assert unit(game, garrison).supplied
    game = play_turn(end(play_turn(game)))
    assert zones(game, attackers) >= set(RING)
    assert not unit(game, garrison).supplied


def test_a_unit_that_is_cut_off_breaks_out_towards_its_supply():
    sector = defending(supplied=False)
    sector.mark("supply_source", 16, burst=6)
    trapped = sector.add(DE, 9)
    sector.add(US, 6)
    game = end(defenders_turn(sector))
    game = end(play_turn(end(play_turn(game))))
    assert unit(game, trapped).supplied


def test_a_source_of_supply_that_the_enemy_could_reach_is_covered():
    def covers_source(enemy_row):
        sector = defending(supplied=False)
        sector.mark("supply_source", (7, 19), burst=30)
        guard = sector.add(DE, (4, 19))
        sector.add(DE, (4, 21), **TRUCK, truck={})
        sector.add(US, (9, enemy_row), **steps(3, 2, 30), basic=24)
        return gap(defenders_turn(sector), guard, (7, 19)) <= 1

    assert (covers_source(12), covers_source(0)) == (True, False)


def river_line(friends_across):
    sector = defending()
    sector.river(14, "major_river", "bridge")
    sector.add(DE, 17, demolition=1)
    sector.add(US, 10)
    if friends_across:
        sector.formation(DE, "bridgehead", orders={"stance": "stay"})
        sector.add(DE, 13, "bridgehead")
    return sector


@pytest.mark.parametrize(("friends_across", "works"), [(False, ["blow"]), (True, [])])
def test_a_defender_goes_to_blow_the_bridge_that_the_enemy_is_nearing_unless_friends_need_it(friends_across, works):
    game = defenders_turn(river_line(friends_across))
    assert [facts["work"] for facts in of_kind(game.events, "bridge")] == works


def test_a_tired_unit_leaves_the_line_for_replacements_and_a_fresh_one_holds_it():
    sector = defending()
    sector.objective(14)
    tired, fresh = sector.add(DE, 14, steps=1), sector.add(DE, 16)
    sector.add(US, 13, **steps(3, 2, 30))
    game = defenders_turn(sector)
    assert (where(game, fresh), gap(game, tired, 13) >= 3, unit(game, tired).steps) == (at(14), True, 2)


def test_an_army_that_is_divided_into_sectors_attacks_in_all_of_them(monkeypatch):
    monkeypatch.setattr(sectors, "_LARGEST_WHOLE", 1)
    monkeypatch.setattr(sectors, "_WIDTH", 4)
    sector = Sector().always("D1")
    enemies = []
    for row in 2, 12, 22:
        sector.add(US, row, **ARMOUR)
        enemies.append(sector.add(DE, (5, row), **steps(1, 1, 1)))
    game = play_turn(sector.start())
    assert [where(game, id) for id in enemies] == [None] * 3
