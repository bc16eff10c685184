"""Set pieces: how the computer holds a front, minds its supply, rests, attacks and lands."""

import pytest

from engine.rules.theater.schema.orders import EndTurn
from tests.support.arena import of_kind
from tests.support.front import BLUE, GRID, RED, Front, at, items, part, play_on, plotting, pocket, unit, where
from tests.support.makers import true_state

DIVISION = part(), part(), part()


def watchful(**settings):
    """Both sides see every unit."""
    front = Front(**settings)
    front.side(RED, fair=100), front.side(BLUE, fair=100)
    return front


def test_units_with_no_orders_spread_into_a_front_that_has_no_gap():
    front = watchful()
    front.formation(BLUE, orders={"stance": None})
    front.objective("bridge", (6, 24), owner=BLUE), front.goal(BLUE, hold={"objectives": ["bridge"]})
    units = [front.add(BLUE, (5 + number % 3, 18 + number // 3)) for number in range(7)]
    game = play_on(front.start(), turns=8, seat=BLUE)
    columns = {where(game, id).col for id in units}
    assert all(min(abs(column - held) for held in columns) <= 2 for column in range(GRID.columns))


def test_a_defender_keeps_to_its_position_though_there_is_ground_for_the_taking():
    front = watchful()
    front.formation(BLUE, orders={"stance": "defend", "waypoints": [at(14)]})
    id = front.add(BLUE, 14)
    assert GRID.distance(where(play_on(front.start(), turns=20, seat=BLUE), id), at(14)) <= 3


@pytest.mark.parametrize("side", [RED, BLUE])
def test_it_cuts_the_corridor_behind_an_enemy_who_is_too_strong_to_attack(side):
    front, enemy = pocket(side)
    game = play_on(front.start(), seat=side)
    assert not unit(game, enemy).supplied
    assert not of_kind(game.events, "combat")


def test_it_closes_in_on_an_enemy_in_a_pocket():
    front = watchful(bloody=True)
    front.formation(RED, orders={"stance": "defend"})
    front.occupy(BLUE, 6)
    enemy = front.add(BLUE, 6, part(plain=40))
    for place in (3, 4), (5, 4), (4, 9):
        front.add(RED, place, *DIVISION)
    assert items(play_on(front.start(), turns=8), enemy) < 15


def test_a_unit_that_is_cut_off_makes_its_way_back_into_supply():
    front = watchful()
    front.mark("key_city", 24), front.occupy(RED, 17)
    id = front.add(RED, 17, part(50))
    game = front.start()
    assert not unit(game, id).supplied
    assert unit(play_on(game, turns=5), id).supplied


def test_it_opens_the_supply_of_a_friend_who_cannot_move():
    front = watchful()
    front.formation(RED, orders={"stance": "defend"}), front.formation(RED, "fort", orders={"stance": "stay"})
    front.occupy(RED, (8, 15))
    cut_off = front.add(RED, (8, 15), corps="fort")
    front.add(RED, (7, 12))
    assert unit(play_on(front.start()), cut_off).supplied


def test_a_worn_out_garrison_is_relieved_before_it_leaves():
    front = watchful()
    front.formation(BLUE, orders={"stance": "defend"})
    front.mark("key_city", 15, country=BLUE), front.paint("city", 15), front.add(RED, 12)
    front.add(BLUE, 15, part(5))
    fresh = front.add(BLUE, 18)
    game = front.start()
    for turn in 1, 2, 3:
        assert true_state(play_on(game, turns=turn, seat=BLUE)).occupier(GRID.cell(at(15))) == 1
    assert where(game, fresh) == at(15)


def test_a_tired_unit_leaves_the_line_to_rest_while_a_fresh_one_stands_to():
    front = watchful()
    front.formation(RED, orders={"stance": "defend"})
    tired = front.add(RED, 12, part(25), part(25))
    fresh = front.add(RED, (5, 12), part(), part())
    front.add(BLUE, 13, part(), part())
    game = play_on(front.start(), turns=2)
    assert GRID.distance(where(game, tired), at(13)) > 1
    assert unit(game, tired).deployments == ("rest", "rest")
    assert unit(game, tired).readiness > 25
    assert "forward" in unit(game, fresh).deployments


def test_the_side_that_moves_last_steps_away_from_a_blow_that_it_could_not_stand():
    front = watchful()
    front.formation(BLUE, orders={"stance": "defend"})
    front.add(BLUE, 13, size="brigade")
    attacker = front.add(RED, 12, *DIVISION)
    game = front.start()
    game.apply(plotting(attacker, 13)), game.apply(EndTurn())
    assert not of_kind(play_on(game, seat=BLUE).events, "combat")


def test_a_reserve_behind_the_line_meets_a_breakthrough():
    front = watchful()
    front.formation(BLUE, orders={"stance": "defend"})
    front.mark("key_city", 19, country=BLUE), front.occupy(RED, *range(13, 20))
    front.add(RED, 19)
    for place in (8, 21), (9, 21):
        front.add(BLUE, place, *DIVISION)
    game = play_on(front.start(), turns=8, seat=BLUE)
    assert true_state(game).owners[GRID.cell(at(19))] == 1


@pytest.mark.slow
def test_a_corps_storms_a_city_together_and_then_garrisons_it():
    front = watchful()
    front.mark("key_city", 16), front.paint("city", 16), front.add(BLUE, 16, *DIVISION)
    units = [front.add(RED, place, *DIVISION) for place in ((4, 11), (3, 9), (5, 9), (4, 7), (6, 7))]
    games = [play_on(game, turns=20) for game in front.trials(4)]
    assert all(len(of_kind(game.events, "combat")[0]["attackers"]) >= 3 for game in games)
    assert sum(at(16) in [where(game, id) for id in units] for game in games) >= 3


def test_headquarters_keep_out_of_the_enemys_reach():
    front = watchful()
    front.formation(RED, orders={"stance": "defend"})
    headquarters = front.add(RED, 11, role="headquarters")
    front.add(RED, 12), front.add(BLUE, 13)
    assert GRID.distance(where(play_on(front.start(), turns=2), headquarters), at(13)) >= 4


@pytest.mark.parametrize(("stance", "lands"), [("attack", True), ("defend", False)])
def test_it_lands_only_ahead_of_an_attack_that_can_relieve_it(stance, lands):
    front = watchful()
    front.formation(RED, orders={"stance": stance})
    front.mark("key_city", 24), front.paint("town", 17, (10, 22))
    marcher = front.add(RED, 11)
    airborne = front.add(RED, None, role="airborne")
    game = play_on(front.start())
    assert unit(game, airborne).status == ("active" if lands else "reserve")
    if lands:
        assert GRID.distance(where(game, airborne), where(game, marcher)) <= 3
        assert unit(play_on(game, turns=3), airborne).supplied


def test_a_defender_with_a_sector_takes_the_ground_that_the_enemy_leaves_unguarded():
    front = watchful()
    front.formation(BLUE, orders={"stance": "defend"})
    front.add(BLUE, 13, *DIVISION), front.add(RED, (0, 0))
    state = true_state(play_on(front.start(), turns=5, seat=BLUE))
    assert sum(state.territory(1)) - sum(state.now.homeland[1]) >= 8


def test_an_attack_takes_the_city_on_its_waypoint_before_it_goes_on():
    front = watchful()
    front.formation(RED, orders={"stance": "attack", "waypoints": [at(14), at(25)]})
    front.mark("key_city", 14), front.paint("city", 14), front.add(BLUE, 14, part(plain=2000))
    units = [front.add(RED, place, *DIVISION) for place in (12, (5, 11))]
    game = play_on(front.start(), turns=4)
    assert {game.plan(RED).of(id).goal for id in units} == {GRID.cell(at(14))}


def test_the_commander_does_not_aim_at_a_city_that_lies_behind_another():
    front = watchful()
    front.formation(RED, orders={"stance": None})
    front.mark("key_city", 15), front.mark("key_city", 24, morale=40)
    for column in range(2, 8):
        front.add(RED, (column, 11), *DIVISION)
    targets = {cell for weighed in front.start().weighed_plans() for cell in weighed.plan.scheme.targets}
    assert targets == {GRID.cell(at(15))}


def test_an_attacks_reserve_follows_it_and_goes_in_once_it_is_at_its_target():
    front = watchful()
    front.formation(RED, orders={"stance": None})
    front.mark("key_city", 20), front.paint("city", 20), front.add(BLUE, 20, part(plain=5000))
    for column in range(9):
        front.add(RED, (column, 11), *DIVISION)
    game = play_on(front.start(), turns=2)
    (reserve,) = (part.units[0] for part in game.plan(RED).assignments if part.job == "reserve")
    assert play_on(game, turns=7).plan(RED).of(reserve).task == "assault"
