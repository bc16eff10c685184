"""Supply, recovery and reinforcements."""

import pytest

from tests.support.front import BLUE, GRID, RED, Front, at, attack, owner, part, turn, turns, unit, where
from tests.support.makers import true_state


@pytest.mark.rule("THR-68", "THR-15", "THR-13")
@pytest.mark.parametrize(
    ("stockpile", "cut_off", "mps", "regained"),
    [(300, False, 12, [3, 8, 15]), (0, False, 10, [2, 4, 8]), (300, True, 6, [0, 0, 0])],
)
def test_supply_sets_mps_and_recovery(stockpile, cut_off, mps, regained):
    (front := Front()).side(RED, stockpile=stockpile)
    id = front.add(RED, 20 if cut_off else 4, *(part(50, one) for one in ("forward", "reserve", "rest")))
    game = turns(front.start(), 1)
    assert (unit(game, id).mps, [one.readiness - 50 for one in unit(game, id).sub_units]) == (mps, regained)


@pytest.mark.rule("THR-68")
@pytest.mark.parametrize(("guarded", "rows"), [(False, [13, 14]), (True, [13, 14, 15, 16, 17, 18])])
def test_a_chain_of_supply_ends_beside_the_enemy_unless_a_friend_stands_there(guarded, rows):
    (front := Front()).occupy(RED, *range(13, 19)), front.add(BLUE, (5, 14))
    _ = guarded and (front.add(RED, 14), front.add(RED, 15))
    game = front.start()
    assert [row for row in range(13, 26) if owner(game, row) == "Red"] == rows
    red, blue, _ = game.view(BLUE).shading("supply", "", "").areas
    assert (red.cells[GRID.cell(at(13))], blue.cells[GRID.cell(at(20))]) == (True, True)


@pytest.mark.rule("THR-68")
def test_a_stockpile_gains_its_income_and_pays_for_upkeep_and_each_attack():
    (front := Front()).side(RED, income=9), front.side(BLUE, stockpile=999, income=50), front.add(BLUE, 13)
    id, game = front.add(RED, 12), front.start()
    attack(game, id)
    assert true_state(game).now.stockpiles == [300 + 9 - 5 - 1, 1000]


@pytest.mark.rule("THR-67", "THR-26")
def test_reinforcements_come_at_the_end_of_their_turn_and_overflow_to_the_nearest_hex():
    (front := Front()).formation(BLUE, "late", {"turn": 2, "entry": at(20)})
    units = [front.add(BLUE, None, corps="late") for _ in range(3)]
    game = turns(front.start(), 1)
    assert {where(game, id) for id in units} == {None}
    turn(game)
    assert [GRID.distance(where(game, id), at(20)) for id in units] == [0, 0, 1]


@pytest.mark.rule("THR-67")
@pytest.mark.parametrize(("row", "arrives"), [(10, at(13)), (8, None)])
def test_a_reinforcement_is_diverted_from_enemy_ground_by_up_to_three_hexes(row, arrives):
    (front := Front()).formation(BLUE, "late", {"turn": 2, "entry": at(row)})
    id = front.add(BLUE, None, corps="late")
    game = turns(front.start(), 3)
    assert (where(game, id) and GRID.distance(where(game, id), at(row))) == (arrives and 3)
    assert unit(game, id).status == ("active" if arrives else "waiting")


@pytest.mark.rule("THR-66", "THR-67", "THR-W14")
def test_a_convoy_on_the_morning_of_day_eight_comes_on_turn_fifteen():
    (front := Front()).entry("convoys", "first", side=BLUE, turn=15)
    front.formation(BLUE, "late", {"turn": 2, "entry": at(25)}, convoy="first")
    id = front.add(BLUE, None, corps="late")
    game = turns(front.start(), 14)
    assert (dict(game.view(BLUE).situation())["Time"], where(game, id)) == ("Day 8 AM", None)
    turn(game)
    assert (where(game, id), true_state(game).now.stockpiles[1]) == (at(25), 400)
