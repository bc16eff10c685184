"""Neutrals, morale, separate peace and victory."""

import pytest

from engine.rules.theater.schema.orders import EndGame, EndTurn, Invade
from tests.support.arena import of_kind
from tests.support.front import (
    BLUE,
    RED,
    Front,
    at,
    attack,
    going,
    morale,
    owner,
    part,
    plotting,
    seen,
    share,
    travel,
    turn,
    turns,
    unit,
    where,
)
from tests.support.makers import true_state
from tests.support.sector import report


def neutral_strip(invader=RED):
    (front := Front()).country("green", invader=invader), front.own("green", [12, 13])
    return front, front.add(RED, 11), front.add(BLUE, 14), front.add("green", (8, 12))


@pytest.mark.rule("THR-10")
def test_nobody_enters_a_neutral_until_its_invasion_brings_it_over_to_the_other_side():
    front, red, blue, green = neutral_strip()
    game = front.start()
    assert (owner(game, 12), game.refusal(going(red, 12)), game.refusal(plotting(red, 12))) == (
        "Neutral",
        *["That hex is neutral."] * 2,
    )
    game.apply(EndTurn())
    assert game.refusal(going(blue, 13)) == "That hex is neutral."
    assert game.refusal(Invade(country="green"))
    game.apply(EndTurn())
    turn(game, [Invade(country="green"), going(red, 12)], [going(green, (8, 13))])
    assert (where(game, red), where(game, green), owner(game, (0, 13))) == (at(12), (8, 13), "Blue")
    assert (report(game, "Political")["Green"][0], morale(game)[BLUE]) == ("Blue", 100)


@pytest.mark.rule("THR-10")
def test_a_neutral_that_the_designer_has_not_opened_cannot_be_invaded():
    assert neutral_strip(None)[0].start().refusal(Invade(country="green"))


def slaughter(front, country, doomed, others):
    """Red destroys some of a country's sub-units."""
    front.rules("combat", frailty=99, toughness=1)
    front.add(country, 13, *[part(plain=1)] * doomed), front.add(country, 24, *[part()] * others)
    return front.add(RED, 12, part(plain=900, bunker=9000))


@pytest.mark.rule("THR-73")
@pytest.mark.parametrize(("immune", "left"), [(False, 75), (True, 100)])
def test_each_sub_unit_lost_costs_its_share_of_the_countrys_morale(immune, left):
    (front := Front()).country(BLUE, immune=immune), front.country("green", BLUE)
    id, _ = slaughter(front, BLUE, 2, 5), front.add(BLUE, None, role="airborne")
    attack(game := front.start(), id)
    assert (morale(game)[BLUE], morale(game)["green"]) == (left, 100)


def sweep(front, hexes, towns):
    """The orders with which Red takes so many hexes, from the top of each column down."""
    places = [(col, row) for row in range(14, 24) for col in range(12)][: hexes + towns]
    front.paint("town", *places[:towns]), front.rules("movement", supplied=99), front.own(RED, [13])
    front.scenario.settings["limited_intelligence"] = False
    columns = [[one for one in places if one[0] == col] for col in range(12)]
    return [going(front.add(RED, (one[0][0], 13)), *one) for one in columns if one]


@pytest.mark.rule("THR-74")
@pytest.mark.parametrize(("hexes", "towns", "change"), [(29, 5, 0), (30, 0, 1), (0, 6, 1), (65, 13, 4)])
def test_territory_moves_the_morale_of_every_member_of_both_sides(hexes, towns, change):
    (front := Front()).country("green", BLUE)
    orders = sweep(front, hexes, towns)
    turn(game := front.start(), orders)
    assert morale(game) == {RED: 100 + change, BLUE: 100 - change, "green": 100 - change}


@pytest.mark.rule("THR-75")
def test_a_key_city_costs_its_own_country_twenty_until_it_is_retaken():
    (front := Front()).country("green", BLUE), front.mark("key_city", 13, country="green")
    red, blue, game = front.add(RED, 12), front.add(BLUE, 15), front.start()
    turn(game, [going(red, 13, 12, 11)])
    assert morale(game) == {RED: 100, BLUE: 100, "green": 80}
    turn(game, blue=[going(blue, 14, 13)])
    assert morale(game)["green"] == 100


@pytest.mark.rule("THR-W11")
def test_losses_territory_and_a_key_city_add_up():
    (front := Front()).rules("combat", frailty=99, toughness=1), front.mark("key_city", 15)
    orders = sweep(front, 60, 12)
    front.add(BLUE, 20, *[part(plain=1)] * 3), front.add(BLUE, 24, *[part()] * 17)
    turn(game := front.start(), [*orders, plotting(orders[4].unit, 20)])
    assert morale(game)[BLUE] == 61


@pytest.mark.slow
@pytest.mark.rule("THR-77", "THR-76", "THR-78", "THR-W15")
def test_a_broken_country_may_make_peace_and_takes_its_units_and_aircraft_with_it():
    (front := Front()).aircraft("mig", RED, count=400), front.country("amber", RED)
    front.country("green", RED, morale=0, withdrawals=[{"aircraft": "mig", "share": 30}])
    front.formation("green", "late", {"turn": 3, "entry": at(0)}), front.add(RED, 2)
    id, late = front.add("green", 4), front.add("green", None, corps="late")
    games = [turns(game, 1) for game in front.trials()]
    assert share(where(game, id) is None for game in games) == pytest.approx(0.5, abs=0.1)
    game = turns(next(game for game in games if where(game, id) is None), 3)
    assert (morale(game), true_state(game).wings["mig"].count) == ({RED: 95, BLUE: 100, "amber": 95, "green": 0}, 280)
    assert (where(game, late), game.outcome, game.view(None).scores[RED]) == (None, None, 63)


@pytest.mark.rule("THR-77", "THR-81")
@pytest.mark.parametrize(("broken", "winner"), [([BLUE], RED), ([RED], BLUE), ([RED, BLUE], BLUE)])
def test_an_essential_countrys_peace_loses_the_game_at_once_whatever_the_level(broken, winner):
    (front := Front(literal_scoring=True)).rules("victory", lower=500, upper=500)
    for id in broken:
        front.country(id, morale=0, essential=True, peace=100)
    outcome = turns(front.start(), 1).outcome
    assert (outcome.winner, outcome.turns) == (winner, 1)


@pytest.mark.rule("THR-81", "THR-82", "THR-W12")
@pytest.mark.parametrize(
    ("long", "level", "winner"),
    [(False, 19, BLUE), (False, 20, None), (False, 30, None), (False, 31, RED), (True, 50, None), (True, 51, RED)],
)
def test_the_difference_in_average_morale_is_set_against_the_bounds(long, level, winner):
    (front := Front(long_game=long)).rules("victory", lower=20, upper=30, long_lower=20, long_upper=50, long_turns=1)
    front.scenario.about = front.scenario.about.but(turns=1)
    front.country("green", BLUE, morale=90 - level), front.country(BLUE, morale=110 - level)
    outcome = turns(front.start(), 1).outcome
    assert (outcome.winner, outcome.scores) == (winner, {RED: 100, BLUE: 100 - level})


@pytest.mark.rule("THR-88")
def test_a_player_may_end_the_game_as_it_stands_and_then_see_everything():
    (front := Front()).country(BLUE, morale=90), front.add(BLUE, 20)
    id, game = front.add(RED, 4), front.start()
    travel(game, id, 5), game.apply(plotting(id, 6))
    assert (seen(game, RED), of_kind(game.apply(EndGame()), "end")[0]["winner"]) == ([], RED)
    assert ("victory level is 10" in game.outcome.cause, where(game, id), unit(game, id).readiness) == (True, at(5), 97)
    assert (seen(game, RED), seen(game, BLUE)) == ([at(20)], [at(5)])
