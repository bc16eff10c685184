"""Travel, plots, routes and stacking."""

import pytest

from engine.rules.theater.schema.orders import EndTurn, Special
from tests.support.arena import of_kind
from tests.support.front import (
    BLUE,
    GRID,
    RED,
    Front,
    at,
    attack,
    going,
    owner,
    part,
    plotting,
    seen,
    travel,
    turn,
    unit,
    where,
)


def cost(front, start, end):
    id = front.add(RED, start)
    return travel(front.start(), id, end)


@pytest.mark.rule("THR-17")
@pytest.mark.parametrize(("entry", "mps"), [("open", 3), ("woods", 3), ("city", 2), ("marsh", 4), ("rough", 4)])
def test_each_terrain_has_its_cost(entry, mps):
    (front := Front()).paint(entry, 5)
    assert cost(front, 4, 5) == mps


@pytest.mark.rule("THR-17")
@pytest.mark.parametrize("entry", ["mountain", "sea", "lake"])
def test_mountains_and_water_are_closed_to_travel_and_plots_even_by_road(entry):
    (front := Front()).paint(entry, 5), front.link("road", 4, 6)
    id, game = front.add(RED, 4), front.start()
    assert game.refusal(going(id, 5)) == game.refusal(plotting(id, 5)) == "That hex is impassable."


@pytest.mark.rule("THR-18")
@pytest.mark.parametrize(("entry", "mps"), [("open", 1), ("city", 1), ("marsh", 1), ("rough", 2)])
def test_a_road_hex_is_cheap_even_from_a_hex_with_no_road(entry, mps):
    (front := Front()).paint(entry, 5), front.link("road", 5, 7)
    assert cost(front, 4, 5) == mps


@pytest.mark.rule("THR-19")
def test_company_hostile_ground_and_night_each_cost_one_more():
    crowded, dark = Front(), Front()
    crowded.add(RED, 5), dark.night()
    assert (cost(crowded, 4, 5), cost(Front(), 12, 13), cost(dark, 4, 5)) == (4, 4, 4)


@pytest.mark.rule("THR-22", "THR-W03")
def test_each_mp_spent_costs_every_sub_unit_a_point_of_readiness():
    (front := Front()).paint("woods", 13), front.night()
    id, game = front.add(RED, 12, part(), part(50)), front.start()
    assert (travel(game, id, 13), [one.readiness for one in unit(game, id).sub_units]) == (5, [95, 45])


@pytest.mark.rule("THR-20", "THR-W04")
@pytest.mark.parametrize(
    ("enemy", "goal", "road", "mps"),
    [(True, 13, False, 12), (False, 13, False, 8), (False, 13, True, 3), (True, 11, False, 8)],
)
def test_leaving_the_enemy_costs_four_and_fording_into_hostile_roadless_ground_three(enemy, goal, road, mps):
    (front := Front()).paint("river", 12), front.paint("rough", 11, 13)
    _ = enemy and front.add(BLUE, (5, 12)), road and front.link("road", 13, 14)
    assert cost(front, 12, goal) == mps


@pytest.mark.rule("THR-21")
@pytest.mark.parametrize(
    ("weather", "entry", "mps"),
    [
        (("storms", "cold"), "open", 2),
        (("storms", "cold"), "rough", 2),
        (("storms", "mild"), "open", 1),
        (("fair", "cold"), "open", 1),
    ],
)
def test_a_cold_storm_jams_roads_outside_rough_ground(weather, entry, mps):
    (front := Front()).link("road", 4, 5), front.paint(entry, 5), front.weather(*weather)
    assert cost(front, 4, 5) == mps


@pytest.mark.rule("THR-21")
def test_one_sides_roads_are_congested_for_its_first_turns():
    (front := Front()).link("road", 0, 25), front.side(BLUE, congestion=2), front.rules("movement", night=0)
    red, blue, game = front.add(RED, 1), front.add(BLUE, 20), front.start()
    paid = [
        [one["mps"] for one in of_kind(turn(game, [going(red, 2 + n)], [going(blue, 21 + n)]), "travel")]
        for n in range(3)
    ]
    assert paid == [[1, 2], [1, 2], [1, 1]]


@pytest.mark.rule("THR-15", "THR-16")
def test_travel_happens_at_once_takes_hexes_can_be_resumed_and_stops_when_the_mps_run_out():
    front = Front()
    id, game = front.add(RED, 11), front.start()
    assert (unit(game, id).mps, travel(game, id, 12, 13), owner(game, 13)[:3]) == (12, 7, "Red")
    assert game.events[-1].facts["irrevocable"]
    assert game.refusal(going(id, 15)) == "Each hex must be next to the one before."
    assert (travel(game, id, 14, 15), where(game, id), owner(game, 15)) == (4, at(14), "Blue")
    assert game.refusal(going(id, 15)) == "It needs 4 MPs, and has 1."


@pytest.mark.rule("THR-16")
def test_travel_never_enters_the_enemys_hex():
    front = Front()
    id, _ = front.add(RED, 12), front.add(BLUE, 13)
    assert "Only a maneuver" in front.start().refusal(going(id, 13))


def test_the_reach_shown_costs_what_travel_does():
    (front := Front()).paint("river", 12), front.paint("rough", 13, (3, 11)), front.link("road", 8, 11), front.night()
    id, _, _ = front.add(RED, 11), front.add(RED, 10), front.add(BLUE, (6, 12))
    front.scenario.settings["limited_intelligence"] = False
    game = front.start()
    reach = game.view(RED).reach(id)
    assert len(reach) > 20
    for goal in reach:
        preview, trial = (
            next(one for one in game.view(RED).previews(id, goal) if one.order.kind == "travel"),
            game.again(1),
        )
        assert (f"for {trial.apply(preview.order)[0].facts['mps']} MP" in preview.text, where(trial, id)) == (
            True,
            goal,
        )


def ferry():
    (front := Front()).paint("sea", 5, 6)
    front.mark("route", 4, end=at(7))
    return front, front.add(RED, 4)


@pytest.mark.rule("THR-23")
def test_a_route_carries_a_unit_either_way_for_all_its_mps():
    front, id = ferry()
    game = front.start()
    assert (travel(game, id, 5), where(game, id), unit(game, id).mps) == (12, at(7), 0)
    turn(game)
    assert (travel(game, id, 6), where(game, id)) == (12, at(4))


@pytest.mark.rule("THR-23")
def test_a_route_needs_ten_mps_and_a_far_end_that_is_friendly_and_empty():
    (taken, id), (full, _), (slow, _) = ferry(), ferry(), ferry()
    taken.occupy(BLUE, 7), full.add(RED, 7), slow.rules("movement", supplied=9)
    assert [one.start().refusal(going(id, 5)) for one in (taken, full, slow)] == [
        *["The far end of the route must be friendly and empty."] * 2,
        "The route needs 10 MPs.",
    ]


@pytest.mark.rule("THR-24", "THR-W05")
def test_a_plot_of_two_hexes_takes_twelve_mps_now_and_twelve_readiness_when_it_is_carried_out():
    (front := Front()).rules("postures", forward={"strength": 100, "recovery": 0})
    id, game = front.add(RED, 12), front.start()
    assert game.refusal(plotting(id, 13, 14, 15)) == "A plot has at most 2 hexes."
    game.apply(plotting(id, 13, 14))
    assert (dict(game.view(RED).report(id))["MPs"], unit(game, id).readiness, where(game, id)) == (
        "0 left",
        100,
        at(12),
    )
    turn(game)
    assert (unit(game, id).readiness, where(game, id), owner(game, 13)) == (88, at(14), "Red")
    front.side(RED, stockpile=0)
    game = front.start()
    assert [game.refusal(plotting(id, *path)) for path in ([13, 14], [13])] == ["It needs 12 MPs, and has 10.", None]


@pytest.mark.rule("THR-25")
def test_a_plot_is_secret_is_refunded_and_is_cancelled_by_travel():
    front = Front()
    id, _, game = front.add(RED, 10), front.add(BLUE, 13), front.start()
    assert (game.apply(plotting(id, 11, 12)), seen(game, RED)) == ([], [])
    assert [len(game.view(seat).shading("plots", "", "").arrows) for seat in (RED, BLUE)] == [1, 0]
    game.apply(plotting(id))
    assert dict(game.view(RED).report(id))["MPs"] == "12 left"
    travel(game, id, 9), game.apply(plotting(id, 10))
    assert game.refusal(plotting(id, 10, 11)) == "It needs 12 MPs, and has 9."
    travel(game, id, 8), turn(game)
    assert where(game, id) == at(8)


@pytest.mark.rule("THR-26")
def test_no_third_unit_travels_maneuvers_or_lands_in_a_hex():
    (front := Front()).add(RED, 5), front.add(RED, 5)
    id, paras, game = front.add(RED, 4), front.add(RED, None, role="airborne"), front.start()
    assert game.refusal(going(id, 5)) == "A hex holds at most 2 units."
    turn(game, [plotting(id, 5, 6), Special(reserve=paras, at=at(5))])
    assert (where(game, id), where(game, paras)) == (at(4), None)


@pytest.mark.rule("THR-26")
def test_only_two_of_three_attackers_advance():
    (
        (front := Front()).add(BLUE, 13, part(plain=1)),
        front.rules("combat", fatigue=0),
        front.rules("movement", fatigue=0),
    )
    units = [front.add(RED, GRID.neighbour(at(13), way), part(), part(deployment="reserve")) for way in (5, 0, 1)]
    attack(game := front.start(), *units)
    assert [where(game, id) for id in units].count(at(13)) == 2


def test_a_seat_cannot_order_the_enemys_units():
    front = Front()
    id, game = front.add(RED, 4), front.start()
    game.apply(EndTurn())
    assert game.refusal(going(id, 5)) == "That is not one of your units on the map."
