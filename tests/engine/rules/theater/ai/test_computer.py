"""What the computer does with its orders phase."""

from statistics import fmean

import pytest

from engine.examples import examples
from engine.formats import files
from engine.play.game import Game
from tests.support.arena import of_kind
from tests.support.front import BLUE, GRID, RED, RULES, Front, at, part, play_on, pocket, unit, where
from tests.support.makers import true_state

competent = pytest.mark.parametrize("level", ["moderate", "strong"])


@competent
def test_a_corps_concentrates_on_one_enemy_and_declines_a_hopeless_attack(level):
    (front := Front()).add(BLUE, 13, part(plain=150)), front.mark("key_city", 16), front.side(RED, fair=100)
    for col in 3, 4, 5:
        front.add(RED, (col, 11), part(), part(), part())
    combats = of_kind(play_on(front.start(), level, 2).events, "combat")
    assert max(len(one["attackers"]) for one in combats) >= 2
    (front := Front()).add(RED, 12, size="brigade"), front.side(RED, fair=100)
    for _ in range(2):
        front.add(BLUE, 13, size="corps")
    assert not of_kind(play_on(front.start(), level, 3).events, "combat")


@competent
def test_a_corps_keeps_together_with_its_headquarters_on_the_march(level):
    (front := Front()).formation(RED, orders={"stance": "attack", "waypoints": [at(20)]})
    units = [front.add(RED, (col, 2)) for col in (1, 4, 8)] + [front.add(RED, 1, role="headquarters")]
    places = [where(game, id) for game in [play_on(front.start(), level, 9)] for id in units]
    assert min(one.row for one in places) > 12
    assert max(GRID.distance(one, other) for one in places for other in places) <= 6


@competent
def test_a_tired_unit_rests_before_it_goes_on(level):
    (front := Front()).mark("key_city", 20)
    id = front.add(RED, 2, part(10), part(10))
    game = play_on(front.start(), level)
    assert (where(game, id), unit(game, id).readiness) == (at(2), 25)
    assert where(play_on(game, level, 6), id).row > 2


@competent
def test_it_garrisons_a_threatened_key_city_and_retakes_a_lost_one(level):
    for lost in False, True:
        (front := Front()).mark("key_city", 15, country=BLUE), front.formation(BLUE, orders={"stance": "defend"})
        _ = lost and front.occupy(RED, 13, 14, 15)
        id = front.add(BLUE, (7, 19))
        assert where(play_on(front.start(), level, 4, BLUE), id) == at(15)


@competent
def test_a_defender_prefers_good_ground(level):
    (
        (front := Front()).paint("city", (5, 13)),
        front.formation(BLUE, orders={"stance": "defend", "waypoints": [at(14)]}),
        front.side(BLUE, fair=100),
    )
    id, _ = front.add(BLUE, 14, part(light=100)), front.add(RED, 12, part(plain=400), size="corps")
    assert where(play_on(front.start(), level, 3, BLUE), id) == (5, 13)


@competent
def test_it_flies_its_aircraft_and_uses_its_teams_missiles_and_reserves(level):
    (front := Front()).aircraft("jet", RED, support=9, strike=1), front.aircraft("hawk", BLUE), front.paint("town", 18)
    front.mark("key_city", 22), front.add(RED, 10)
    front.entry("campaigns", "north", first={"chance": 1, "by_forces": True}, second={"force": 900, "chance": 0})
    units = [front.add(RED, None, role="airborne") for _ in range(2)]
    game = play_on(front.start(), level, 4)
    assert {unit(game, id).status for id in units} == {"sent", "active"}
    assert 13 < of_kind(game.events, "landing")[0]["at"][1] < 22
    assert (
        true_state(game).now.teams[0] < 40,
        true_state(game).now.missiles[0] < 360,
        true_state(game).now.support[0] > 0,
    ) == (True,) * 3


@pytest.mark.parametrize(
    ("orders", "moves"),
    [
        ({"stance": "attack", "hold_until": 3}, False),
        ({"stance": "defend"}, False),
        ({"stance": "attack"}, True),
        ({"stance": "stay"}, False),
        ({"stance": None}, True),
    ],
)
def test_it_obeys_the_designers_orders(orders, moves):
    (front := Front()).mark("key_city", 20), front.formation(RED, orders=orders)
    id = front.add(RED, 2)
    assert (where(play_on(front.start(), "strong", 2), id).row > 4) == moves


def weakest_to_attack(competence, seat):
    """The fewest items with which the computer risks attacking an enemy whom it takes to have 100."""
    own, enemy = (12, 13) if seat == RED else (13, 12)
    for count in range(100, 400, 10):
        (front := Front(competence=competence)).rules("combat", competences=[98, 99, 100, 101, 102])
        front.rules("movement", crowded=99, disengaging=99)
        front.formation(seat, orders={"stance": "defend", "waypoints": [at(own)]})
        front.formation(seat, "far", orders={"stance": "stay"})
        front.add(seat, own, part(plain=count))
        front.add(seat, (0, 0 if seat == RED else 25), symbol="armour", corps="far")
        front.add(BLUE if seat == RED else RED, enemy, symbol="armour")
        if of_kind(play_on(front.start(), "moderate", 1, seat).events, "combat"):
            return count
    return 400


@pytest.mark.slow
@pytest.mark.rule("THR-06")
@pytest.mark.parametrize("seat", [RED, BLUE])
def test_competence_emboldens_its_own_side_and_the_lack_of_it_makes_the_other_careful(seat):
    assert weakest_to_attack("hideous", seat) < weakest_to_attack("pushover", seat)


@pytest.mark.rule("THR-06")
@pytest.mark.parametrize(("seat", "sharp", "dull"), [(RED, "hideous", "pushover"), (BLUE, "pushover", "hideous")])
def test_competence_makes_its_own_side_see_a_pocket_and_its_lack_the_other(seat, sharp, dull):
    def closes_the_pocket(competence):
        front, enemy = pocket(seat, competence=competence)
        return not unit(play_on(front.start(), "moderate", 1, seat), enemy).supplied

    assert (closes_the_pocket(sharp), closes_the_pocket(dull)) == (True, False)


@pytest.mark.rule("THR-06")
def test_the_computer_does_not_see_what_unlimited_intelligence_shows_a_human():
    orders = set()
    for place in 15, 24:
        (front := Front(limited_intelligence=False)).add(RED, 11), front.mark("key_city", 20)
        front.add(BLUE, place, part(plain=5000))
        orders.add(front.start().computer_order("strong"))
    assert len(orders) == 1


@pytest.mark.slow
def test_the_attacker_gains_more_from_surprise_than_from_the_mobilised_start():
    def gains(start):
        first = Game(RULES, files.load(examples()[f"central-front-{start}"]), 1)
        games = [first.again(seed) for seed in range(2)]
        for game in games:
            # Surprise tells only until the defenders have come up.
            while game.view(None).turn <= 5:
                game.apply(game.computer_order("moderate"))
        return fmean(sum(true_state(game).territory(0)) - sum(true_state(game).now.homeland[0]) for game in games)

    assert gains("surprise") > 1.3 * gains("mobilised") > 0


@competent
@pytest.mark.parametrize("stance", ["attack", None])
def test_it_takes_the_objective_that_its_goal_names_rather_than_a_nearer_city(level, stance):
    front = Front()
    front.formation(RED, orders={"stance": stance}), front.add(RED, 10)
    front.mark("key_city", (0, 14)), front.objective("ford", (9, 17), owner=BLUE)
    front.goal(RED, hold={"objectives": ["ford"]})
    assert play_on(front.start(), level, 8).view(None).flags()[0].holder == RED


@competent
@pytest.mark.parametrize(("secret", "guarded"), [(False, True), (True, False)])
def test_it_guards_what_the_enemy_is_known_to_want(level, secret, guarded):
    front = Front()
    front.formation(RED, orders={"stance": "defend"})
    id = front.add(RED, 8)
    front.objective("ford", (6, 10), owner=RED), front.goal(BLUE, secret, hold={"objectives": ["ford"]})
    assert (where(play_on(front.start(), level, 3), id) == at((6, 10))) == guarded


@competent
def test_it_holds_on_as_long_as_it_must_and_then_gets_enough_away(level):
    front = Front()
    front.formation(RED, orders={"stance": "defend"})
    for row in 4, 5, 6, 7:
        front.add(RED, row)
    front.objective("ford", 7, owner=RED)
    front.goal(RED, hold={"objectives": ["ford"], "when": "until_turn", "turn": 6})
    front.goal(RED, withdraw={"edge": "north", "share": 30, "after_turn": 2})
    game = play_on(front.start(), level, 20)
    exits = [event.turn for event in game.events if event.kind == "exit"]
    assert (game.outcome.goals, len(exits)) == ({"g0": True, "g1": True}, 2)
    assert min(exits) > 6


@competent
def test_it_breaks_through_to_the_far_edge(level):
    front = Front()
    front.add(RED, 11), front.add(RED, 12), front.add(BLUE, 15, part(plain=20))
    front.goal(RED, exit={"edge": "south", "share": 50})
    assert play_on(front.start(), level, 20).outcome.winner == RED
