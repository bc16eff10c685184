"""The air campaign."""

import pytest

from engine.rules.theater.schema.orders import EndTurn
from tests.support.arena import of_kind
from tests.support.front import BLUE, RED, Front, flying, items, part, plotting, share, turn, unit
from tests.support.makers import true_state
from tests.support.sector import report


def clear_skies(**options):
    """Nothing is shot down, nobody recovers, and a hundred aircraft of strike 5 make one strike."""
    front = Front(**options)
    front.side(RED, anti_aircraft=0), front.side(BLUE, anti_aircraft=0), front.rules("air", recovery=0)
    return front


def wing(game, id):
    return true_state(game).wings[id]


def support(front, **numbers):
    return of_kind(turn(front.start(), [flying("jet", **numbers)]), "air")[0]["support"]


@pytest.mark.rule("THR-27", "THR-34")
@pytest.mark.parametrize(("rating", "readiness", "points"), [(5, 100, 10), (10, 100, 20), (10, 49, 9), (0, 100, 0)])
def test_close_support_follows_numbers_rating_and_readiness(rating, readiness, points):
    (front := clear_skies()).aircraft("jet", RED, support=rating, readiness=readiness)
    assert support(front, support=100) == points


@pytest.mark.rule("THR-34", "THR-45")
def test_close_support_adds_to_the_artillery_of_attackers_and_defenders():
    (front := clear_skies(chemical=True)).aircraft("jet", RED), front.aircraft("hog", BLUE, support=10)
    front.country(RED, chemical=True)
    id, _ = front.add(RED, 12), front.add(BLUE, 13, part(gun=7))
    events = turn(front.start(), [plotting(id, 13), flying("jet", support=100)], [flying("hog", support=100)])
    assert of_kind(events, "combat")[0]["artillery"] == [10, 27]


@pytest.mark.rule("THR-29", "THR-30", "THR-W01")
@pytest.mark.parametrize(
    ("sky", "pm", "conditions", "worth"),
    [
        ("fair", False, "Very good", 100),
        ("fair", True, "Good", 80),
        ("cloudy", False, "Good", 80),
        ("cloudy", True, "Poor", 60),
        ("storms", False, "Poor", 60),
        ("storms", True, "Very poor", 40),
    ],
)
def test_flying_conditions_and_avionics_set_what_aircraft_are_worth(sky, pm, conditions, worth):
    (
        (front := clear_skies()).aircraft("jet", RED, avionics=4),
        front.weather(sky, "mild"),
        front.rules("air", support_points=5),
    )
    _ = pm and front.night()
    assert (report(front.start(), "Weather")["Flying conditions"], support(front, support=100)) == (
        (conditions,),
        worth,
    )


@pytest.mark.rule("THR-28")
def test_a_type_is_divided_among_missions_and_can_be_rested_whole():
    (front := Front()).aircraft("jet", RED), front.aircraft("spy", RED, recce=5), front.aircraft("hog", BLUE)
    game = front.start()
    assert game.refusal(flying("jet", superiority=60, troops=41)) == "Jet: There are only 100."
    assert game.refusal(flying("hog")) == "Those are not your aircraft."
    game.apply(flying("jet", superiority=60, troops=30)), game.apply(flying("spy", deep=10))
    assert [report(game, "Air", RED)[name][3] for name in ("Jet", "Spy")] == ["90", "10"]
    game.apply(flying("jet"))
    assert [report(game, "Air", RED)[name][3] for name in ("Jet", "Spy")] == ["0", "10"]
    front.scenario.settings["limited_intelligence"] = False
    assert "Recce types do not fly" in front.start().refusal(flying("spy", deep=10))


@pytest.mark.rule("THR-31", "THR-W02")
@pytest.mark.parametrize(("flown", "recovery", "readiness"), [(65, 0, 75), (120, 0, 70), (60, 5, 80), (0, 5, 85)])
def test_flying_tires_a_type_by_the_share_that_flew(flown, recovery, readiness):
    (front := Front()).aircraft("jet", RED, count=120, readiness=80)
    front.rules("air", **{} if recovery else {"recovery": 0})
    turn(game := front.start(), [flying("jet", support=flown)])
    assert wing(game, "jet").readiness == readiness


@pytest.mark.rule("THR-32", "THR-30")
@pytest.mark.parametrize(
    ("fighters", "survivability", "lost"),
    [(0, 5, 25), (200, 5, 35), (500, 5, 50), (1000, 5, 75), (1000, 10, 50), (9000, 1, 250)],
)
def test_fighters_and_guns_shoot_down_a_share_of_all_that_fly(fighters, survivability, lost):
    (front := Front()).aircraft("jet", RED, count=1500, survivability=survivability, avionics=1)
    front.aircraft("hawk", BLUE, count=9000), front.night()
    turn(game := front.start(), [flying("jet", support=1000)], [flying("hawk", superiority=fighters)])
    assert wing(game, "jet").count == 1500 - lost


@pytest.mark.rule("THR-32")
def test_only_the_survivors_carry_out_their_missions():
    (front := Front()).aircraft("jet", RED, count=1000), front.side(BLUE, anti_aircraft=20)
    assert support(front, support=1000) == 80


@pytest.mark.rule("THR-33")
def test_the_air_report_overclaims_and_names_the_units_hit():
    (front := clear_skies()).aircraft("jet", RED, count=200), front.aircraft("hog", BLUE, count=1000)
    front.side(RED, anti_aircraft=10), front.rules("air", troop_chance=100)
    id, claims = front.add(BLUE, 20), []
    for game in front.trials(60):
        events = turn(game, [flying("jet", troops=100, support=100)], [flying("hog", support=1000)])
        claims.append(of_kind(events, "air")[0]["claimed"])
    assert (120 <= min(claims) < 130, 190 < max(claims) <= 200) == (True, True)
    lines = report(game, "Air", RED)
    assert {f"Strikes hit {id}", f"{claims[-1]} kills claimed, 0 aircraft lost, 10 points of close support"} < set(
        lines
    )


@pytest.mark.rule("THR-35")
def test_an_airbase_strike_destroys_up_to_ten_of_any_one_type_and_tires_it():
    (
        (front := clear_skies()).aircraft("jet", RED),
        front.aircraft("hog", BLUE, survivability=10),
        front.aircraft("kite", BLUE),
    )
    results = set()
    for game in front.trials():
        turn(game, [flying("jet", airbases=100)])
        (hit,) = [one for one in true_state(game).air_force(1) if (one.count, one.readiness) != (100, 100)]
        results.add((hit.id, 100 - hit.count, hit.readiness))
    assert results == {(id, lost, 95) for id in ("hog", "kite") for lost in range(1, 11)}


@pytest.mark.slow
@pytest.mark.rule("THR-36", "THR-W09")
def test_a_supply_line_strike_takes_one_with_a_chance_of_the_stockpile_in_a_thousand():
    (front := clear_skies()).aircraft("jet", RED), front.side(BLUE, stockpile=250)
    left = [
        turn(game, [flying("jet", supply_lines=100)]) and true_state(game).now.stockpiles[1]
        for game in front.trials(250)
    ]
    assert (set(left), share(one == 249 for one in left)) == ({249, 250}, pytest.approx(0.25, abs=0.07))


@pytest.mark.rule("THR-37")
def test_a_troop_strike_hits_one_sub_unit_in_a_hundred_and_tests_all_of_it():
    (
        (front := clear_skies(bloody=True)).aircraft("jet", RED, count=500),
        front.rules("postures", forward={"recovery": 0}),
    )
    id, hits, tired, lost = front.add(BLUE, 20, *[part()] * 20), [], set(), []
    for game in front.trials():
        hits.append(sum(one["hits"] for one in of_kind(turn(game, [flying("jet", troops=500)]), "strike")))
        if hits[-1] == 1:
            tired.add(100 - min(one.readiness for one in unit(game, id).sub_units)), lost.append(2000 - items(game, id))
    assert (share(hits), share(lost)) == pytest.approx((5 * 20 / 100, 25), rel=0.2)
    assert (min(tired) >= 1, 17 <= max(tired) <= 20) == (True, True)


@pytest.mark.rule("THR-08")
def test_with_the_air_campaign_off_the_computer_allots_for_both_sides():
    (front := Front(air_campaign=False)).aircraft("jet", RED, support=9), front.aircraft("hog", BLUE, support=9)
    game = front.start()
    assert game.refusal(flying("jet")) == "The computer allots aircraft in this game."
    assert "Air operations" not in [one.title for one in game.view(RED).desks()]
    flown = []
    for _ in range(8):
        game.apply(EndTurn())
        flown.append([one["support"] for one in of_kind(game.apply(EndTurn()), "air")])
    assert all(map(all, flown))
    assert min(one.readiness for one in true_state(game).wings.values()) >= 80
