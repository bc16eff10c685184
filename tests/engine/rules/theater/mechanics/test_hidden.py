"""Units and minefields that start hidden."""

import pytest

from tests.support.arena import of_kind
from tests.support.front import (
    BLUE,
    RED,
    RULES,
    Front,
    at,
    attack,
    flying,
    going,
    items,
    part,
    plotting,
    seen,
    travel,
    turn,
    turns,
    unit,
    where,
)

either_intelligence = pytest.mark.parametrize("limited", [True, False])


def ambush(place=14, **settings):
    front = Front(**settings)
    red, blue = front.add(RED, 10), front.add(BLUE, place)
    front.amend("formations", BLUE, hidden=True)
    front.side(RED, fair=100)
    return front, red, blue


@either_intelligence
def test_a_hidden_unit_escapes_recce_until_the_enemy_meets_it(limited):
    front, red, _ = ambush(limited_intelligence=limited)
    front.link("road", 10, 13)
    assert RULES.staff(front.scenario).is_setup_secret(BLUE)
    game = turns(front.start(), 2)
    assert seen(game, RED) == []
    game.apply(going(red, 11, 12, 13, 12))
    assert (where(game, red), seen(game, RED)) == (at(13), [at(14)])


@either_intelligence
def test_a_hidden_unit_that_moves_is_spotted_like_any_other(limited):
    front, _, blue = ambush(20, limited_intelligence=limited)
    game = front.start()
    (moved,) = [event for event in turn(game, blue=[going(blue, 21)]) if event.kind == "travel"]
    assert seen(game, RED) == [at(21)]
    assert moved.seen_by(RED) is None if limited else moved.seen_by(RED).facts["path"] == [[4, 21]]


def test_hidden_guns_are_given_away_by_firing():
    front = Front(limited_intelligence=False)
    red = front.add(RED, 12)
    front.add(BLUE, 13), front.add(BLUE, 15, part(gun=50), role="artillery"), front.add(BLUE, 20)
    front.amend("formations", BLUE, hidden=True)
    game = front.start()
    assert seen(game, RED) == [at(13)]
    attack(game, red)
    assert at(15) in seen(game, RED)
    assert at(20) not in seen(game, RED)


def test_a_hidden_unit_draws_no_air_strikes_and_casts_no_false_units():
    front, *_ = ambush()
    front.aircraft("bomber", RED, count=5000), front.rules("air", troop_chance=100)
    front.side(BLUE, fewest_ghosts=3, most_ghosts=3)
    game = front.start()
    assert not of_kind(turn(game, [flying("bomber", troops=5000)]), "strike")
    assert seen(game, RED) == []


def test_a_unit_cannot_hide_on_enemy_ground():
    front, *_ = ambush(5)
    assert seen(front.start(), RED) == [at(5)]
    assert any("cannot start hidden" in problem.message for problem in RULES.problems(front.scenario))


def mines(game, seat):
    return [site.at for site in game.view(seat).sites() if site.kind == "Minefield"]


def test_hidden_mines_stop_and_hurt_the_first_enemy_and_then_only_slow_the_rest():
    front = Front()
    first, second = front.add(RED, 8), front.add(RED, 8)
    front.amend("sides", BLUE, minefields=[at(9), at(20)])
    game = front.start()
    assert (mines(game, RED), mines(game, BLUE)) == ([], [at(9), at(20)])
    assert "for 3 MPs" in game.view(RED).previews(first, at(9))[0].text
    _, met = game.apply(going(first, 9, 10))
    assert (where(game, first), items(game, first), unit(game, first).readiness) == (at(9), 97, 87)
    assert (unit(game, first).mps, mines(game, RED), met.seen_by(BLUE).facts) == (0, [at(9)], {"at": [4, 9]})
    assert "for 7 MPs" in game.view(RED).previews(second, at(9))[0].text
    assert (travel(game, second, 9), items(game, second)) == (7, 100)


def test_mines_end_a_plot_come_before_an_attack_and_spare_their_own_side():
    front = Front()
    marcher, attacker = front.add(RED, (8, 8)), front.add(RED, 12)
    front.add(BLUE, 13)
    friend = front.add(BLUE, 19)
    front.amend("sides", BLUE, minefields=[at((8, 9)), at(13), at(20)])
    game = front.start()
    events = turn(game, [plotting(marcher, (8, 9), (8, 10)), plotting(attacker, 13)], [going(friend, 20)])
    assert [event.kind for event in events if event.kind in ("mines", "combat")] == ["mines", "mines", "combat"]
    assert (where(game, marcher), [items(game, id) for id in (marcher, attacker, friend)]) == (
        at((8, 9)),
        [97, 97, 100],
    )
