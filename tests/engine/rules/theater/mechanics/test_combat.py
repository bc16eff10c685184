"""Strengths, and the three steps of a combat."""

from collections import Counter

import pytest

from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.schema.orders import Deploy, EndTurn, Special
from tests.support.arena import of_kind
from tests.support.front import (
    BLUE,
    GRID,
    RED,
    Front,
    at,
    attack,
    flying,
    going,
    items,
    part,
    plotting,
    share,
    travel,
    turn,
    unit,
    where,
)
from tests.support.makers import true_state

RING = [GRID.neighbour(at(13), way) for way in range(6)]
"""N, NE, SE, S, SW and NW."""


def tireless(static=False, **options):
    """Attackers arrive fresh, and nobody recovers."""
    front = Front(**options)
    front.rules("movement", fatigue=0), front.rules("combat", static_readiness=75 if static else 101)
    front.rules(
        "postures", **{name: row | {"recovery": 0} for name, row in front.scenario.settings["postures"].items()}
    )
    return front


def rated(game, id, static=False):
    return tuple(strength(true_state(game), unit(game, id), static))


@pytest.mark.rule("THR-11", "THR-12", "THR-13")
def test_strengths_come_from_each_sub_units_equipment_readiness_and_deployment():
    front = Front()
    id = front.add(RED, 4, part(50, plain=100, gun=10), part(100, "reserve"), part(100, "rest", light=100), corps="I")
    game = front.start()
    assert rated(game, id) == pytest.approx((20 + 24 + 12, 22 + 24 + 6, 5))
    game.apply(Deploy(unit=id, deployments=("rest", "forward", "forward")))
    assert rated(game, id) == pytest.approx((6 + 40 + 40, 6.6 + 40 + 20, 1.5))
    assert [(one.country, one.formation) for one in game.view(RED).counters()] == [(RED, "redI")]


@pytest.mark.rule("THR-14")
@pytest.mark.parametrize(
    ("readiness", "order", "static"), [(75, None, True), (74, None, False), (100, going, False), (100, plotting, False)]
)
def test_a_ready_unit_that_has_not_stirred_is_static(readiness, order, static):
    front = Front()
    red = front.add(RED, 12, part(gun=100))
    blue, game = front.add(BLUE, 14 if order is going else 13, part(readiness)), front.start()
    orders = [order(blue, 13 if order is going else 14)] if order else []
    combat = of_kind(turn(game, [plotting(red, 13)], orders), "combat")[0]
    strong = 0.4 * (readiness - 3 * (order is going))
    assert (combat["assault"], combat["lethality"][1]) == (
        static,
        pytest.approx(strong * (1.25 if static else 1), abs=0.1),
    )
    assert combat["artillery_ratios"][1] == round(940 / strong / (1.5 if static else 1))


@pytest.mark.rule("THR-39", "THR-40", "THR-W06")
@pytest.mark.parametrize(
    ("entry", "heavy", "light"),
    [("open", 1, 1), ("river", 1, 1), ("marsh", 1, 2), ("woods", 1.5, 3), ("rough", 1.5, 3), ("city", 2, 6)],
)
def test_terrain_multiplies_survivability_and_that_of_light_equipment_again(entry, heavy, light):
    (front := tireless()).entry("equipment", "carrier", lethality=4, survivability=3)
    front.paint(entry, 13, 20)
    red, blue, other = (
        front.add(RED, 12, part(plain=300)),
        front.add(BLUE, 13, part(light=200)),
        front.add(BLUE, 20, part(carrier=100)),
    )
    game = front.start()
    assert (rated(game, other), rated(game, blue)) == ((40, 30 * heavy, 0), (80, 40 * light, 0))
    assert attack(game, red)["ratios"][1] == 60 / light


@pytest.mark.rule("THR-05", "THR-41", "THR-W07")
def test_a_river_weakens_only_an_attackers_lethality():
    (front := tireless(competence="hideous")).paint("river", 12, 13)
    id, _ = front.add(RED, 12, part(plain=100, gun=10)), front.add(BLUE, 13)
    combat = attack(front.start(), id)
    assert (combat["lethality"], combat["artillery"]) == ([36, 40], [12, 0])


@pytest.mark.rule("THR-05")
@pytest.mark.parametrize(
    ("level", "factor", "regained"),
    [
        ("pushover", 0.8, (12, 4)),
        ("moderate", 0.9, (14, 5)),
        ("challenging", 1, (15, 5)),
        ("hairy", 1.1, (17, 6)),
        ("hideous", 1.2, (18, 6)),
    ],
)
def test_competence_scales_one_sides_strengths_and_recovery(level, factor, regained):
    (front := Front(competence=level)).aircraft("jet", RED, readiness=50)
    red, blue = (front.add(side, row, part(50, "rest")) for side, row in ((RED, 2), (BLUE, 20)))
    game = front.start()
    assert (rated(game, red)[:2], rated(game, blue)[:2]) == (pytest.approx((6 * factor,) * 2), (6, 6))
    turn(game)
    assert (
        unit(game, red).readiness - 50,
        true_state(game).wings["jet"].readiness - 50,
        unit(game, blue).readiness,
    ) == (
        *regained,
        65,
    )


@pytest.mark.rule("THR-05")
def test_a_random_competence_is_any_of_the_five():
    front = Front(competence="random")
    id = front.add(RED, 2)
    assert {round(rated(game, id)[0]) for game in front.trials(40)} == {32, 36, 40, 44, 48}


@pytest.mark.rule("THR-44", "THR-47")
@pytest.mark.parametrize(
    ("plain", "mobile", "static", "urban"),
    [(300, 10, 7, 3), (600, 20, 13, 7), (1200, 40, 27, 13), (1800, 60, 40, 20), (3000, 100, 67, 33), (6, 2, 2, 2)],
)
def test_the_ground_ratio_follows_the_odds(plain, mobile, static, urban):
    ratios = []
    for dug_in, entry in (False, "open"), (True, "open"), (True, "city"):
        (front := tireless(dug_in)).paint(entry, 13), front.add(BLUE, 13, part(plain=600))
        id = front.add(RED, 12, part(plain=plain))
        ratios.append(attack(front.start(), id)["ratios"][1])
    assert ratios == [mobile, static, urban]


@pytest.mark.rule("THR-44")
def test_both_sides_fire_at_once_and_tested_equipment_dies_by_its_survivability():
    front = tireless(bloody=True)
    red, blue = front.add(RED, 12, part(plain=9000)), front.add(BLUE, 13, part(light=6000))
    combat = attack(game := front.start(), red)
    assert combat["ratios"] == [13, 60]
    assert combat["items"] == [9000 - items(game, red), 6000 - items(game, blue)]
    assert combat["items"] == pytest.approx([9000 * 0.13 * 2 / 8, 6000 * 0.6 * 2 / 6], rel=0.12)
    assert (unit(game, red).readiness, unit(game, blue).readiness) == (100 - 5 - 2, 100 - 5 - 12)


@pytest.mark.rule("THR-44", "THR-47")
def test_the_ground_step_comes_after_the_artillerys_losses_and_has_no_support():
    (front := tireless(bloody=True)).aircraft("jet", RED), front.add(BLUE, 13, part(plain=1000))
    id, _ = front.add(RED, 12, part(plain=100, gun=4000)), front.add(RED, 11, part(gun=100), role="artillery")
    combat = of_kind(turn(front.start(), [plotting(id, 13), flying("jet", support=100)]), "combat")[0]
    assert (combat["artillery_ratios"], combat["lethality"]) == ([0, 100], [40, pytest.approx(300, abs=15)])


@pytest.mark.rule("THR-42", "THR-43")
@pytest.mark.parametrize(
    ("weather", "artillery", "fatigue"),
    [
        ("fair warm", 110, 4),
        ("fair mild", 120, 2),
        ("fair cold", 120, 2),
        ("cloudy warm", 130, 4),
        ("cloudy mild", 130, 2),
        ("cloudy cold", 100, 2),
        ("storms warm", 100, 0),
        ("storms cold", 100, 0),
    ],
)
def test_chemical_weapons_strengthen_flagged_artillery_and_tire_both_sides(weather, artillery, fatigue):
    for chemical in True, False:
        (front := tireless(chemical=chemical)).weather(*weather.split()), front.country(RED, chemical=True)
        red, blue = front.add(RED, 12, part(gun=100)), front.add(BLUE, 13, part(gun=100))
        assert attack(game := front.start(), red)["artillery"] == [artillery if chemical else 100, 100]
        assert unit(game, red).readiness == unit(game, blue).readiness == 95 - fatigue * chemical


@pytest.mark.rule("THR-45", "THR-46", "THR-W08")
@pytest.mark.parametrize(
    ("row", "corps", "role", "value"),
    [
        (15, "", "headquarters", 104),
        (15, "", "artillery", 104),
        (16, "", "headquarters", 65),
        (15, "II", "headquarters", 65),
        (15, "", "line", 65),
    ],
)
def test_a_corps_own_headquarters_and_guns_lend_half_their_strength_within_two_hexes(row, corps, role, value):
    (front := tireless(True, chemical=True)).weather("cloudy", "mild"), front.country(BLUE, chemical=True)
    id, _ = front.add(RED, 12, part(gun=0, bunker=10)), front.add(BLUE, 13, part(gun=50))
    front.add(BLUE, row, part(gun=40, plain=50), corps=corps, role=role)
    assert attack(game := front.start(), id)["artillery"][1] == value
    assert unit(game, id).readiness == 100 - 5 - 2


@pytest.mark.rule("THR-46")
def test_guns_that_attack_bring_all_their_artillery_to_their_own_combat_and_none_to_another():
    (front := tireless()).add(BLUE, 13), front.add(BLUE, (6, 13))
    line, guns = front.add(RED, 12), front.add(RED, (6, 12), part(gun=40), role="artillery")
    combats = of_kind(turn(front.start(), [plotting(line, 13), plotting(guns, (6, 13))]), "combat")
    assert {one["attackers"][0]: one["artillery"][0] for one in combats} == {line: 0, guns: 40}
    assert attack(front.start(), line)["artillery"][0] == 20


@pytest.mark.rule("THR-48")
def test_a_sub_unit_below_a_tenth_is_lost_and_a_unit_with_none_leaves_the_map():
    (
        (front := tireless(bloody=True)).rules("combat", frailty=92, toughness=1),
        front.entry("equipment", "hard", survivability=99),
    )
    red, blue = (
        front.add(RED, 12, part(plain=9000), part(deployment="reserve")),
        front.add(BLUE, 13, part(plain=95, hard=5)),
    )
    front.add(BLUE, 20)
    events = turn(game := front.start(), [plotting(red, 13)])
    assert (of_kind(events, "destroyed"), where(game, blue), seen_at(game, 13)) == ([{"unit": blue}], None, [red])


def seen_at(game, row):
    return [one.id for one in game.view(None).counters() if one.at == at(row)]


@pytest.mark.slow
@pytest.mark.rule("THR-49")
@pytest.mark.parametrize(("plain", "chance"), [(1, 0.02), (200, 0.4), (900, 1)])
def test_a_defender_retreats_with_the_chance_of_the_ratio_against_it(plain, chance):
    front = tireless()
    red, blue = front.add(RED, 12, part(plain=plain)), front.add(BLUE, 13)
    fled = share(attack(game, red) and where(game, blue) != at(13) for game in front.trials())
    assert fled == pytest.approx(chance, abs=0.09 * (chance < 1))


@pytest.mark.rule("THR-50", "THR-26")
def test_a_retreat_goes_to_any_friendly_hex_with_room_in_its_sides_directions():
    (front := tireless()).occupy(BLUE, *RING[1:]), front.add(BLUE, RING[3]), front.add(BLUE, RING[3])
    red, blue = front.add(RED, 12, part(plain=900)), front.add(BLUE, 13)
    assert {attack(game, red) and where(game, blue) for game in front.trials(25)} == {RING[4], RING[5]}
    front.side(BLUE, retreats=["NE", "S"])
    assert {attack(game, red) and where(game, blue) for game in front.trials(10)} == {RING[1]}


@pytest.mark.rule("THR-51")
def test_a_unit_that_cannot_retreat_stays_and_loses_more():
    (front := tireless()).occupy(RED, *RING[3:])
    red, blue = front.add(RED, 12, part(plain=900)), front.add(BLUE, 13)
    attack(game := front.start(), red)
    assert (where(game, blue), items(game, blue), unit(game, blue).readiness) == (at(13), 95, 100 - 25 - 5)


@pytest.mark.slow
@pytest.mark.rule("THR-52", "THR-13", "THR-W13")
@pytest.mark.parametrize(("deployment", "chance"), [("reserve", 0.7), ("forward", 0), ("rest", 0)])
def test_only_an_attacker_with_a_reserve_advances_and_by_its_readiness(deployment, chance):
    (front := tireless()).rules("combat", fatigue=0), front.add(BLUE, 13, part(plain=1))
    id = front.add(RED, 12, part(80), part(60), part(70, deployment))
    advanced = share(attack(game, id) and where(game, id) == at(13) for game in front.trials(150 if chance else 20))
    assert advanced == pytest.approx(chance, abs=0.09 * bool(chance))


def test_a_unit_that_retreats_or_fails_to_advance_loses_the_rest_of_its_plot():
    front = tireless()
    red, blue = front.add(RED, 12, part(plain=900)), front.add(BLUE, 13)
    events = turn(game := front.start(), [plotting(red, 13, 14)], [plotting(blue, 14, 15)])
    assert (where(game, red), of_kind(events, "maneuver"), GRID.distance(where(game, blue), at(13))) == (at(12), [], 1)


@pytest.mark.rule("THR-38")
def test_whole_corps_move_in_a_random_order_with_the_sides_taking_turns():
    front, orders = Front(), Counter()
    red = [front.add(RED, (col, 2), corps=corps) for col, corps in ((2, "a"), (4, "b"), (6, "a"))]
    blue, paras = front.add(BLUE, 20), front.add(RED, None, role="airborne")
    for game in front.trials(40):
        plots = [plotting(id, (where(game, id).col, 3)) for id in red]
        events = turn(game, [*plots, Special(reserve=paras, at=at(8))], [plotting(blue, 21)])
        orders["".join(event.facts["unit"][1] for event in events if event.kind in ("maneuver", "landing"))] += 1
    assert set(orders) == {"02314", "02341", "13024", "13402", "43021", "43102"}


@pytest.mark.rule("THR-38")
def test_a_corps_attacks_together_and_two_corps_separately():
    (front := tireless()).add(BLUE, 13, part(bunker=9000))
    units = [front.add(RED, place, corps=corps) for place, corps in ((RING[0], "a"), (RING[1], "a"), (RING[5], "b"))]
    combats = of_kind(turn(front.start(), [plotting(id, 13) for id in units]), "combat")
    assert sorted(one["attackers"] for one in combats) == [units[:2], units[2:]]


@pytest.mark.rule("THR-53")
def test_both_sides_are_told_the_percentages_tested_and_the_outcome():
    front = tireless()
    id, _, game = front.add(RED, 12, part(plain=500)), front.add(BLUE, 13), front.start()
    combat = next(event for event in turn(game, [plotting(id, 13)]) if event.kind == "combat")
    for seat in RED, BLUE:
        told = game.ruleset.narrate(combat.seen_by(seat), game.scenario)
        assert told.endswith("Attackers test 4%, and defenders 100%. The defence gives way.")


@pytest.mark.rule("THR-09")
def test_with_deployments_off_the_computer_sets_them_just_before_combat():
    (front := Front(deployments=False, limited_intelligence=False)).add(BLUE, 13, part(bunker=999))
    places = 12, RING[1], 10, 9
    units, game = [front.add(RED, place, part(), part(90), part(80)) for place in places], front.start()
    assert (
        game.refusal(Deploy(unit=units[0], deployments=("rest",) * 3)) == "The computer sets deployments in this game."
    )
    game.apply(plotting(units[0], 13)), game.apply(EndTurn())
    assert {one.deployment for id in units for one in unit(game, id).sub_units} == {"forward"}
    game.apply(EndTurn())
    shown = [[(one.current, one.settable) for one in game.view(RED).toggles(id)] for id in units]
    expected = [*[("Forward", "Forward", "Reserve")] * 2, ("Reserve",) * 3, ("Rest",) * 3]
    assert shown == [[(one, False) for one in row] for row in expected]


def test_one_step_of_travel_is_enough_to_lose_static_strength():
    front = Front()
    id, game = front.add(RED, 4), front.start()
    before = dict(game.view(RED).report(id))["State"]
    travel(game, id, 5)
    assert (before, dict(game.view(RED).report(id))["State"]) == ("Static, readiness 100", "Mobile, readiness 97")
