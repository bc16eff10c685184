"""How a division shares its moves and its targets, and carries out its commander's tasks."""

from engine.grid.hexes import Hex
from engine.play.ruleset import LEVELS
from tests.support.arena import of_kind, where
from tests.support.frontier import Frontier, play_turn, turn_of


def duels(game):
    return {(shot["unit"], shot["target"]) for shot in of_kind(game.events, "fire")}


def play_days(game, days):
    for _ in range(days):
        turn_of(play_turn(game), "aldria")
    return game


def spaces(game, unit, at):
    return game.scenario.board.grid.distance(where(game, unit), Hex(*at))


def test_the_moves_are_shared_so_that_two_tanks_get_a_duel():
    frontier = Frontier(moves=6)
    first = frontier.add("aldria", 8, 5, col=1)
    second = frontier.add("aldria", 8, 5, col=12)
    cars = [frontier.add("corvany", 15, 1, col=col) for col in (1, 12)]
    assert duels(play_turn(frontier.start())) == {(first, cars[0]), (second, cars[1])}


def test_a_tank_leaves_to_another_the_only_target_that_the_other_has():
    frontier = Frontier()
    both = frontier.add("aldria", 12, 5, stance="stay")
    one = frontier.add("aldria", 6, 5)
    near = frontier.add("corvany", 10, 3)
    far = frontier.add("corvany", 16, 3)
    assert duels(play_turn(frontier.start())) == {(both, far), (one, near)}


def test_a_second_division_takes_a_target_that_the_first_has_left():
    frontier = Frontier(moves=3)
    first = frontier.add("aldria", 12, 5, division="first", stance="stay")
    second = frontier.add("aldria", 10, 5, col=6, division="second")
    taken = frontier.add("corvany", 13, 1)
    left = frontier.add("corvany", 14, 1, col=9)
    assert duels(play_turn(frontier.start())) == {(first, taken), (second, left)}


def test_a_tank_fires_on_a_car_rather_than_on_a_tank():
    frontier = Frontier()
    tank = frontier.add("aldria", 21, 4, stance="stay")
    frontier.add("corvany", 19, 5)
    car = frontier.add("corvany", 23, 1)
    assert duels(play_turn(frontier.start())) == {(tank, car)}


def test_a_unit_that_is_to_stay_fires_but_never_moves():
    for level in LEVELS[1:]:
        frontier = Frontier()
        tank = frontier.add("aldria", 12, 5, stance="stay")
        car = frontier.add("corvany", 16, 1)
        game = play_turn(frontier.start(), level)
        assert (duels(game), of_kind(game.events, "move")) == ({(tank, car)}, [])


def test_a_formation_with_no_orders_is_the_commanders_to_attack_with():
    frontier = Frontier()
    frontier.add("aldria", 8, 4, stance=None)
    assert play_days(frontier.start(), 4).outcome.winner == "league"


def test_the_weakest_unit_that_can_get_there_takes_a_headquarters():
    frontier = Frontier("aldria", "corvany", "dravik")
    frontier.add("aldria", 21, 5, col=10)
    car = frontier.add("aldria", 16, 1, col=10)
    game = play_turn(frontier.start())
    assert [capture["unit"] for capture in of_kind(game.events, "capture")] == [car]


def test_a_way_that_the_enemy_blocks_is_planned_again():
    frontier = Frontier(moves=4)
    frontier.rules("duels", least_hit=0, most_hit=0)
    frontier.across("lake", 12)
    frontier.paint("open", 12)
    tank = frontier.add("aldria", 10, 5)
    frontier.add("corvany", 12, 5, stance="stay")
    assert where(play_turn(frontier.start()), tank) == (4, 11)


def test_a_defender_strikes_at_a_raider_and_goes_back_to_its_post():
    frontier = Frontier().sure("destroyed")
    tank = frontier.add("aldria", 4, 5, stance="defend")
    car = frontier.add("corvany", 13, 1)
    frontier.add("corvany", 25, col=0)
    game = play_days(frontier.start(), 1)
    assert duels(game) == {(tank, car)}
    assert spaces(game, tank, (4, 4)) >= 5
    assert spaces(play_days(game, 2), tank, (4, 4)) <= 2


def test_a_defender_retakes_an_objective_near_its_post():
    frontier = Frontier()
    frontier.about(turns=3)
    frontier.add("aldria", 4, 4, stance="defend")
    frontier.objective("ford", (4, 9), owner="pact")
    frontier.goal("league", hold={"objectives": ["ford"]})
    assert play_days(frontier.start(), 3).outcome.winner == "league"


def test_a_hidden_defender_lies_in_wait():
    frontier = Frontier()
    frontier.add("aldria", 6, 4, stance="defend", waypoints=[(4, 8)])
    frontier.amend("aldria", hidden=True)
    assert not of_kind(play_days(frontier.start(), 2).events, "move")


def test_a_repaired_tank_goes_back_to_the_attack():
    frontier = Frontier().sure("damaged", both=True)
    tank = frontier.add("aldria", 12, 5)
    frontier.add("corvany", 13, 1)
    game = play_days(frontier.start(), 12)
    assert [repair["unit"] for repair in of_kind(game.events, "repair")][:1] == [tank]
    assert game.outcome.winner == "league"


def test_no_plan_is_made_for_a_decision_that_falls_in_the_enemys_turn():
    frontier = Frontier().sure("damaged")
    frontier.add("aldria", 12, 5)
    frontier.add("corvany", 13, 1)
    game = play_turn(frontier.start())
    assert [move.order.kind for move in game.moves if move.seat == "corvany" and move.order.kind != "end_turn"] == [
        "repair"
    ]


def test_a_turn_of_many_divisions_is_played_by_rules_of_thumb():
    frontier = Frontier(moves=4)
    tanks = [frontier.add("aldria", 8, 5, col=col, division=str(col)) for col in (1, 3, 5, 7, 9)]
    for col in 1, 3, 5, 7, 9:
        frontier.add("corvany", 14, 1, col=col)
    fought = duels(play_turn(frontier.start()))
    assert {tank for tank, _ in fought} == set(tanks)
