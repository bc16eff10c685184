"""The turn, the options, weather, reinforcements and victory."""

from collections import Counter
from itertools import pairwise

import pytest

from engine.model.records import Seat
from engine.rules.operational.schema.orders import Attack, Move
from tests.support.arena import about, of_kind
from tests.support.makers import true_state
from tests.support.sector import (
    DE,
    TARGET,
    UK,
    US,
    Sector,
    at,
    attack,
    end,
    march,
    next_turn,
    ops,
    own_view,
    report,
    where,
)

rule = pytest.mark.rule


def sides_in_turn(game):
    return [(event.turn, event.facts["side"]) for event in game.events if event.kind == "go"]


@rule("OPR-01")
@pytest.mark.parametrize("order", [["allies", "axis"], ["axis", "allies"]])
def test_the_sides_play_in_the_designers_order_until_the_last_turn(order):
    sector = Sector(second_side_first=order[0] == "axis")
    sector.scenario.about = sector.scenario.about.but(turns=2)
    id = sector.add(DE if order[0] == "allies" else US, 13)
    game = sector.start()
    assert "not one of your units" in game.refusal(Move(unit=id, to=at(14)))
    assert end(game, 3).outcome is None
    assert (sides_in_turn(game), end(game).outcome.turns) == ([(turn, side) for turn in (1, 2) for side in order], 2)


@rule("OPR-03", "OPR-04")
@pytest.mark.parametrize(
    ("options", "received", "replacements", "modifier"),
    [
        ({"handicap": "handicapped"}, 6, 0, -1),
        ({}, 8, 1, 0),
        ({"handicap": "plus"}, 10, 2, 1),
        ({"handicap": "double_plus"}, 12, 3, 2),
        ({"supply": 50, "replacements": 2, "dice": 1}, 12, 3, 1),
        ({"handicap": "plus", "supply": 25, "replacements": 1, "dice": 2}, 12, 3, 3),
    ],
)
def test_a_handicap_and_the_chosen_bonuses_add_to_supply_replacements_and_dice(
    options, received, replacements, modifier
):
    sector = Sector().always(*(f"D{row}" for row in range(1, 9)))
    sector.side("allies", **options, points=70)
    id, _ = sector.add(US, 12, reserve=0, basic=0, capacity=30), sector.add(DE, 13)
    game = sector.start()
    assert (ops(game, id), game.view(None).scores["allies"]) == (received, 70)
    assert report(game, "Losses and alerts", "axis")["Infantry replacements in the pool"] == ("0",)
    assert true_state(game).now.stocks[US]["infantry"] == replacements
    combat = attack(game, id)
    assert combat["results"] == [f"D{min(max(combat['rolls'][0] + modifier, 1), 8)}"]


@rule("OPR-10")
def test_historical_weather_follows_the_schedule_and_mud_raises_anti_shock():
    sector = Sector().always("-")
    sector.days({}, {"weather": "rain", "ground": "bad"}, {"weather": "overcast"})
    sector.allot(US, sortie=1)
    id, _ = sector.add(US, 12, shock=2), sector.add(DE, 13)
    game, seen = sector.start(), []
    for _ in range(4):
        flies = not game.refusal(Attack(at=TARGET, units=(id,), support=("sortie",)))
        seen.append((dict(own_view(game).situation())["Weather"].split(",")[0], flies, attack(game, id)["modifier"]))
        next_turn(game)
    assert seen == [("Clear", True, 2), ("Rain", False, 1), ("Overcast", True, 2), ("Overcast", True, 2)]


@rule("OPR-10")
def test_random_weather_keeps_to_the_designers_odds_and_the_ground_follows_it():
    sector = Sector(supplied=False, random_weather=True)
    sector.scenario.about = sector.scenario.about.but(turns=400)
    sector.days({}, {"clear": 0, "overcast": 0, "rain": 0}, {})
    turns = of_kind(next_turn(sector.start(), 399).events, "turn")
    assert (turns[1]["weather"], turns[2]["mud"]) == ("storm", True)
    counts = Counter(one["weather"] for one in turns)
    assert [counts[one] / 400 for one in ("clear", "overcast", "rain", "storm")] == [
        about(share, 400) for share in (0.45, 0.3, 0.2, 0.05)
    ]
    dry = [after["mud"] for before, after in pairwise(turns) if before["weather"] == "clear" and not before["mud"]]
    soaked = [after["mud"] for before, after in pairwise(turns) if before["weather"] == "rain" and not before["mud"]]
    assert (sum(dry), sum(soaked) / len(soaked)) == (0, about(0.5, len(soaked)))


@rule("OPR-11")
def test_the_forecast_shows_seven_turns_of_history_or_one_of_chance():
    sector = Sector()
    sector.days({"weather": "rain"}, {"ground": "bad"}, {"weather": "storm"})
    sector.country(DE, schedule=[{"trains": turn} for turn in range(1, 12)])
    forecast = report(sector.start(), "Forecast", "axis")
    assert (forecast["Trains"], forecast["Weather"][:3], forecast["Ground"][1]) == (
        tuple("12345678"),
        ("Rain", "Clear", "Storm"),
        "Mud",
    )
    sector.scenario.settings["random_weather"] = True
    game = sector.start()
    forecast = report(game, "Forecast", "axis")
    assert (forecast["Trains"], forecast["Ground"]) == (("1", "2"), ("Good ground", "50% chance of mud"))
    assert forecast["Weather"][1].lower() == of_kind(next_turn(game).events, "turn")[-1]["weather"]


@rule("OPR-93")
@pytest.mark.parametrize(("raids", "arrives"), [([], 14), ([14], (8, 14)), ([14, (8, 14)], None)])
def test_a_reinforcement_comes_to_its_hex_or_its_alternate_or_waits(raids, arrives):
    sector = Sector()
    sector.formation(DE, "late", arrival={"turn": 2, "entry": (4, 14)}, alternate=(8, 14))
    late, raider = sector.add(DE, None, "late"), sector.add(US, 12, basic=60)
    game = sector.start()
    for place in raids:
        march(game, raider, place)
    assert where(next_turn(game), late) is None
    assert where(end(game), late) == (arrives and at(arrives))


@rule("OPR-94")
def test_captures_alert_a_country_which_gets_steps_and_units_at_their_thresholds():
    sector = Sector()
    sector.allot(DE, infantry=0)
    for row in 13, 16:
        sector.objective(row, alert=18, alerted=DE)
    sector.formation(DE, "reserve", arrival={"turn": None, "entry": (4, 25)}, on_alert=True)
    reserves, id = [sector.add(DE, None, "reserve") for _ in range(2)], sector.add(US, 12)
    game = sector.start()
    march(game, id, 13), next_turn(game)
    assert [
        report(game, "Losses and alerts", "axis")[line]
        for line in ("Infantry replacements in the pool", "Alert points to the next unit")
    ] == [("1",), ("7",)]
    march(game, id, 16), end(game)
    assert (true_state(game).now.stocks[DE]["infantry"], where(game, reserves[0])) == (3, None)
    assert [where(next_turn(game), reserves[0]), where(game, reserves[1])] == [at(25), None]


@rule("OPR-95", "OPR-W15")
def test_an_objective_scores_in_its_active_turns_and_once_for_its_capture():
    sector = Sector()
    sector.objective(13, 7, prizes={"allies": {"per_turn": 5, "capture": 20, "turns": [{"first": 3, "last": 6}]}})
    id, enemy = sector.add(US, 10, basic=20), sector.add(DE, 20, basic=20)
    game = next_turn(sector.start())
    march(game, id, 13), march(game, id, 10)
    assert next_turn(game, 9).view(None).scores == {"allies": 40, "axis": 7}
    end(game), march(game, enemy, 13), march(game, enemy, 17), end(game), march(game, id, 13)
    assert next_turn(game).view(None).scores == {"allies": 40, "axis": 14}


@rule("OPR-96")
@pytest.mark.parametrize(
    ("handicap", "winner", "grade"),
    [
        (0, "allies", "Decisive"),
        (1, "allies", "Marginal"),
        (201, None, "Draw"),
        (400, "axis", "Marginal"),
        (900, "axis", "Overwhelming"),
    ],
)
def test_the_lead_in_kills_objectives_and_handicap_gives_the_level_of_victory(handicap, winner, grade):
    sector = Sector().always("D3")
    sector.scenario.about = sector.scenario.about.but(turns=1)
    sector.side("axis", points=handicap), sector.objective(5, 50), sector.mark("strongpoint", 13, points=50)
    sector.add(DE, 25)
    units, _ = [sector.add(US, 12), sector.add(US, 12)], sector.add(DE, 13, points=200)
    game = sector.start()
    attack(game, units[0]), attack(game, units[1])
    outcome = next_turn(game).outcome
    assert (outcome.scores, outcome.winner, outcome.grade.split()[0]) == (
        {"allies": 300, "axis": handicap},
        winner,
        grade,
    )


@rule("OPR-97")
def test_the_victory_report_projects_the_score_and_says_what_each_level_needs():
    sector = Sector()
    sector.objective(5, 12), sector.objective(20, 2)
    game = next_turn(sector.start(), 2)
    shown = report(game, "Victory", "allies")
    assert shown["Score now"] == ("24", "4", "Draw")
    assert shown["At the end, if nothing changes"] == ("360", "60", "Decisive victory for Allies")
    assert shown["Overwhelming victory needs"][:2] == ("660", "960")
    assert game.view("allies").standings() == {"allies": [12, 24], "axis": [2, 4]}


def test_each_seat_of_a_side_plays_in_turn():
    sector = Sector()
    sector.add(US, 5), sector.add(UK, 6)
    sector.amend("seats", "allies", countries=[US])
    sector.scenario.seats["british"] = Seat(id="british", countries=[UK])
    game = sector.start()
    assert [game.decision.seat] + [end(game).decision.seat for _ in range(3)] == ["allies", "british", "axis", "allies"]


def test_a_side_is_told_how_many_of_its_units_lack_supply():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 5, country=US, burst=0)
    sector.add(US, 5), sector.add(US, 9), sector.add(US, 10)
    game = next_turn(sector.start())
    assert of_kind(game.events, "supply")[-1] == {"side": "allies", "unsupplied": 2, "isolated": 0}
