"""Fire duels, and what each side learns."""

from collections import Counter

import pytest

from engine.grid.hexes import Hex
from engine.rules.skirmish.schema.orders import Fire, Repair, Scrap
from tests.support.arena import about, of_kind
from tests.support.frontier import COUNTRIES, RULES, Frontier, announced, duel, moving, next_turn, status, with_morale

rule = pytest.mark.rule


def refusal(frontier, firer, target):
    return announced(frontier.start(), firer).refusal(Fire(unit=firer, target=target))


def facing(distance, own=3, enemy=3, **variants):
    frontier = Frontier(**variants)
    return frontier, frontier.add("aldria", 10, own), frontier.add("corvany", 10 + distance, enemy)


@rule("SKI-07")
def test_the_enemy_sees_only_car_or_tank_until_a_duel_and_allies_see_all():
    frontier = Frontier(*COUNTRIES)
    frontier.rules("duels", least_hit=0, most_hit=0)
    own, enemy, _ = frontier.add("aldria", 10, 2), frontier.add("corvany", 12, 5), frontier.add("corvany", 20, 4)
    frontier.scenario.units[enemy] = frontier.scenario.units[enemy].but(name="1st Main Battle Tank")
    game = frontier.start()

    def labels(seat):
        return [one.face.label for one in game.view(seat).counters()[:3]]

    assert labels("aldria") == labels("brevia") == ["Med car", "Tank ?", "Tank ?"]
    assert labels("corvany") == ["Car ?", "MBT", "Med tank"]
    view = announced(game, own).view("aldria")
    assert "Main" not in str([view.counters(), view.report(enemy), view.reports()[1], view.previews(own, Hex(4, 12))])
    duel(game, own, enemy)
    next_turn(game)
    assert (labels("brevia"), labels("dravik")) == (["Med car", "MBT", "Tank ?"], ["Med car", "MBT", "Med tank"])


@rule("SKI-07")
def test_the_log_names_no_concealed_unit():
    frontier, _, enemy = facing(9)
    frontier.scenario.units[enemy] = frontier.scenario.units[enemy].but(name="1st Light Tank")
    game = moving(frontier.start(country="corvany"))
    (moved,) = game.apply(game.view("corvany").previews(enemy, Hex(4, 18))[0].order)
    told = [RULES.narrate(moved.seen_by(seat), game.scenario) for seat in ("aldria", "corvany")]
    assert told == ["A tank of Corvany moves to 0519.", "1st Light Tank (Corvany) moves to 0519."]


@rule("SKI-19", "SKI-43", "SKI-W06")
@pytest.mark.parametrize(("concentrated", "duels"), [(False, 2), (True, 5)])
def test_each_unit_fires_once_and_each_enemy_is_fired_on_once_unless_fire_is_concentrated(concentrated, duels):
    frontier = Frontier(concentrated_fire=concentrated)
    frontier.rules("duels", least_hit=0, most_hit=0)
    firers = [frontier.add("aldria", 10, col=col) for col in range(2, 7)]
    enemies = frontier.add("corvany", 12), frontier.add("corvany", 11)
    game = announced(frontier.start(), *firers)
    for order in [Fire(unit=unit, target=target) for unit in firers for target in enemies] * 2:
        if not game.refusal(order):
            game.apply(order)
    assert len(of_kind(game.events, "fire")) == duels
    assert announced(next_turn(game), *firers).refusal(Fire(unit=firers[0], target=enemies[0])) is None


@rule("SKI-20", "SKI-W05")
def test_range_counts_the_targets_space_and_is_at_most_four():
    for distance in 1, 4:
        frontier, own, enemy = facing(distance)
        assert duel(frontier.start(), own, enemy)[0].facts["range"] == distance
    assert refusal(*facing(5)) == "The range is 5, and it fires only to 4."
    assert len(frontier.start().view("aldria").field_of_view(own)) - 1 == 60


@rule("SKI-21")
@pytest.mark.parametrize(
    ("between", "blocks"),
    [
        *((entry, True) for entry in ("building", "mountain", "repair_depot", "rebuilding_yard", "woods", "town")),
        *((entry, False) for entry in ("river", "lake", "hills", "unit", "headquarters")),
    ],
)
def test_what_blocks_a_line_of_fire(between, blocks):
    frontier, own, enemy = facing(3)
    if between in RULES.schema.markers:
        frontier.mark("brevia_hq", between, (4, 11))
    elif between == "unit":
        frontier.add("corvany", 11)
    else:
        frontier.paint(between, 11)
    assert refusal(frontier, own, enemy) == ("The line of fire is blocked." if blocks else None)


@rule("SKI-21")
def test_a_line_along_a_hexside_is_blocked_only_if_both_spaces_block():
    frontier = Frontier()
    own, enemy = frontier.add("aldria", 10), frontier.add("corvany", 10, col=6)
    frontier.paint("mountain", 9, col=5)
    assert refusal(frontier, own, enemy) is None
    frontier.paint("building", 10, col=5)
    assert refusal(frontier, own, enemy)


@rule("SKI-22")
def test_a_unit_in_a_depot_can_neither_fire_nor_be_fired_on():
    frontier = Frontier().sure("damaged")
    own, enemy = frontier.add("aldria", 7, 1, col=12), frontier.add("corvany", 8, 5, col=12)
    other = frontier.add("aldria", 1)
    duel(game := frontier.start(), own, enemy)
    game.apply(Repair(depot="aldria_2"))
    announced(next_turn(game, "corvany"), enemy)
    assert game.refusal(Fire(unit=enemy, target=own)) == "A unit in a depot or yard can neither fire nor be fired on."
    assert announced(next_turn(game), other).refusal(Fire(unit=own, target=enemy)) == "That unit is not in the field."


@rule("SKI-23")
@pytest.mark.parametrize("cover", ["woods", "town", "village"])
@pytest.mark.parametrize("sheltered", [0, 1])
def test_a_duel_with_either_unit_in_cover_needs_range_one(cover, sheltered):
    for distance in 1, 2:
        frontier, own, enemy = facing(distance)
        frontier.paint(cover, 10 + distance * sheltered)
        assert bool(refusal(frontier, own, enemy)) == (distance > 1)


@rule("SKI-44")
def test_with_fire_from_cover_a_unit_at_the_edge_fires_out_and_gets_no_reply():
    frontier, own, enemy = facing(4, fire_from_cover=True)
    frontier.paint("woods", 10)
    game = announced(frontier.start(), own)
    assert "it cannot fire back" in game.view("aldria").previews(own, Hex(4, 14))[0].text
    assert of_kind(duel(game, own, enemy), "return_fire") == []
    assert announced(frontier.start(country="corvany"), enemy).refusal(Fire(unit=enemy, target=own))
    frontier.paint("woods", 11)
    assert refusal(frontier, own, enemy) == "The line of fire is blocked."


@rule("SKI-45")
def test_house_rules_change_firing_limits_by_terrain_and_by_type():
    frontier, own, enemy = facing(2)
    frontier.paint("town", 10, 11, 12)
    frontier.house_rule("terrain", "town", fire_range=2)
    assert refusal(frontier, own, enemy) is None
    frontier, own, enemy = facing(6, own=5)
    frontier.house_rule("types", "main_battle_tank", range=6)
    events = duel(frontier.start(), own, enemy)
    assert (events[0].facts["parts"]["range"], of_kind(events, "return_fire")) == (30, [])


@pytest.mark.slow
@rule("SKI-24", "SKI-W11")
def test_both_units_shoot_at_once_with_the_worked_chances():
    frontier, own, enemy = facing(2, own=5)
    results, games = Counter(), 1200
    for game in frontier.trials(games):
        shot, reply = (event.facts for event in duel(game, own, enemy)[:2])
        assert (shot["hit"], shot["destroy"], reply["hit"], reply["destroy"]) == (70, 60, 40, 20)
        results.update([f"defender {shot['result']}", f"attacker {reply['result']}", (shot["kills"], reply["kills"])])
    expected = {"defender destroyed": 0.42, "defender damaged": 0.28, "attacker destroyed": 0.08}
    for result, chance in (expected | {"attacker damaged": 0.32, (0, 0): 0.18, (1, 1): 0.28}).items():
        assert results[result] / games == about(chance, games)


@rule("SKI-24", "SKI-40")
@pytest.mark.parametrize(
    ("distance", "types", "weather", "morale", "figures"),
    [
        (1, (3, 3), "fine", 5, (70, 40, 60, 40)),
        (3, (3, 3), "overcast", 7, (55, 40, 35, 40)),
        (4, (1, 5), "foul", 3, (5, 10, 35, 80)),
        (1, (5, 1), "fine", 9, (95, 80, 40, 10)),
    ],
)
def test_chances_follow_range_firepower_weather_and_morale_within_limits(distance, types, weather, morale, figures):
    frontier, own, enemy = facing(distance, *types, weather=weather)
    shot, reply = (event.facts for event in duel(with_morale(frontier.start(), aldria=morale), own, enemy)[:2])
    assert (shot["hit"], shot["destroy"], reply["hit"], reply["destroy"]) == figures


@rule("SKI-25")
def test_a_fire_order_names_both_units_the_country_and_the_range_and_reveals_nothing_until_given():
    frontier, own, _ = facing(2, own=5)
    game = announced(frontier.start(), own)
    (preview,) = game.view("aldria").previews(own, Hex(4, 12))
    assert preview.warning.startswith(f"{own} will fire on Tank of Corvany, at range 2.\nWe hit 60–70%")
    assert game.view("aldria").counters()[1].alias
    shot = game.apply(preview.order)[0]
    assert shot.facts["hit"] == 70
    assert "hit" not in shot.seen_by("corvany").facts
    assert ("To hit", f"70%; rolled {shot.facts['rolls'][0]}") in RULES.explain(shot, game.scenario)


@rule("SKI-26")
def test_each_commander_gets_a_report_attacker_first_and_must_answer_it():
    frontier, own, enemy = facing(2)
    frontier.add("aldria", 1), frontier.add("corvany", 24)
    game = frontier.sure("damaged", both=True).start()
    events = duel(game, own, enemy)
    assert [event.kind for event in events] == ["fire", "return_fire", "report"]
    assert events[-1].facts == {"unit": own, "result": "damaged", "addressed": "aldria"}
    assert events[-1].seen_by("corvany") is None
    assert (game.decision.seat, {option.form for option in game.decision.options}) == ("aldria", {Repair, Scrap})
    assert game.apply(Scrap())[-1].facts == {"unit": enemy, "result": "damaged", "addressed": "corvany"}
    assert game.decision.seat == "corvany"
    game.apply(Repair(depot="corvany_1"))
    assert (game.decision.seat, status(game, own), status(game, enemy)) == ("aldria", "lost", "repair")


@rule("SKI-36")
def test_the_enemy_sees_which_types_are_all_recovering_or_all_lost():
    frontier = Frontier().sure("damaged")
    firers = [frontier.add("aldria", 10, 5, col=col) for col in (3, 4, 5)]
    victims = [frontier.add("corvany", 12, type, col=col) for type, col in ((1, 3), (2, 4), (3, 5))]
    frontier.add("corvany", 20, 3)
    game = announced(frontier.start(), *firers)
    for firer, victim, answer in zip(firers, victims, (Repair(depot="corvany_1"), Scrap(), Scrap()), strict=True):
        duel(game, firer, victim)
        game.apply(answer)
    assert [game.view(seat).reports()[0].lines[1].cells[3:6] for seat in ("aldria", "corvany")] == [
        ("R (recovering)", "X (none left)", "?"),
        ("R (recovering)", "X (none left)", "1"),
    ]
