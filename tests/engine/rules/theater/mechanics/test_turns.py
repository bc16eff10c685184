"""The order of play, the calendar, the weather, the reports and the bundled wars."""

from collections import Counter

import pytest

from engine.examples import examples
from engine.formats import files
from engine.model.triggers import Trigger
from engine.play.game import Game
from engine.rules.theater.schema.orders import Deploy, EndTurn, Special
from engine.rules.theater.schema.settings import STANDARD_SEASONS
from tests.support.front import (
    BLUE,
    RED,
    RULES,
    Front,
    at,
    flying,
    going,
    part,
    plotting,
    seen,
    share,
    travel,
    turn,
    turns,
    where,
)
from tests.support.makers import true_state
from tests.support.sector import report


@pytest.mark.rule("THR-01")
@pytest.mark.parametrize(
    ("pm", "long", "count", "last"),
    [
        (False, False, 20, "Day 10 PM"),
        (True, False, 20, "Day 11 AM"),
        (False, True, 60, "Day 30 PM"),
        (True, True, 60, "Day 31 AM"),
    ],
)
def test_turns_are_half_days_and_a_game_is_short_or_long(pm, long, count, last):
    (front := Front(long_game=long)), pm and front.night()
    game = turns(front.start(), count - 1)
    assert (game.outcome, dict(game.view(RED).situation())["Time"]) == (None, last)
    assert turns(game, 1).outcome.turns == count


@pytest.mark.rule("THR-02")
def test_the_second_side_gives_its_orders_after_the_firsts_travel_and_before_its_plots():
    (front := Front()).add(BLUE, 13)
    id, game = front.add(RED, 11), front.start()
    travel(game, id, 12), game.apply(plotting(id, 11)), game.apply(EndTurn())
    assert (game.decision.seat, seen(game, BLUE)) == (BLUE, [at(12)])
    game.apply(EndTurn())
    assert (game.decision.seat, where(game, id)) == (RED, at(11))
    front.scenario.settings["second_side_first"] = True
    game = front.start()
    assert [game.decision.seat, game.apply(EndTurn()) and game.decision.seat] == [BLUE, RED]


@pytest.mark.rule("THR-02", "THR-03")
def test_a_turn_resolves_air_ground_campaigns_arrivals_supply_spotting_morale_and_then_the_score():
    (front := Front()).aircraft("jet", RED), front.entry("campaigns", "north", first={"chance": 100})
    front.entry("convoys", "first", side=BLUE, turn=1), front.formation(BLUE, "late", {"entry": at(20)}, convoy="first")
    front.country("green", BLUE, morale=5, peace=100), front.side(RED, fair=100), front.add(BLUE, 13, part(bunker=999))
    red, late, game = front.add(RED, 12), front.add(BLUE, None, part(50), corps="late"), front.start()
    kinds = [event.kind for event in turn(game, [plotting(red, 13)])]
    assert kinds == ["go", "air", "air", "combat", "campaign", "convoy", "arrive", "peace", "score", "turn"]
    assert (dict(game.view(BLUE).report(late))["State"], at(20) in seen(game, RED)) == ("Mobile, readiness 53", True)


@pytest.mark.rule("THR-04")
def test_a_saved_game_resumes_with_the_options_that_it_was_set_up_with():
    options = {"long_game": True, "season": "winter", "competence": "random", "chemical": True, "literal_scoring": True}
    options |= dict.fromkeys(("special_operations", "air_campaign", "deployments", "limited_intelligence"), False)
    assert set(RULES.optional_rules) == set(options)
    game = turns(Front(**options).start(), 1)
    resumed = Game.resume(RULES, files.from_bytes(files.to_bytes(game.record())))
    assert {name: getattr(true_state(resumed).settings, name) for name in options} == options
    assert (true_state(resumed).now.competence, resumed.view(RED).last_turn) == (true_state(game).now.competence, 60)


def skies(season, **options):
    front = Front(season=season, **options)
    front.rules("seasons", summer=STANDARD_SEASONS["summer"].model_dump())
    return [true_state(game).now for game in front.trials(400)]


@pytest.mark.slow
@pytest.mark.rule("THR-79")
@pytest.mark.parametrize(
    ("season", "odds"),
    [
        ("winter", (60, 40, 0, 30, 60, 10)),
        ("spring", (30, 60, 10, 40, 50, 10)),
        ("summer", (0, 60, 40, 50, 40, 10)),
        ("autumn", (20, 60, 20, 30, 60, 10)),
    ],
)
def test_each_season_has_its_temperatures_and_skies(season, odds):
    drawn = Counter(kind for now in skies(season, forecasts=[100] * 9) for pair in now.weather for kind in pair)
    assert [drawn[kind] / 40 for kind in ("cold", "mild", "warm", "fair", "cloudy", "storms")] == pytest.approx(
        odds, abs=2.5
    )


@pytest.mark.slow
@pytest.mark.rule("THR-80")
def test_forecasts_grow_less_sure_and_foretell_the_weather_that_comes():
    games = skies("spring")
    right = [share(now.forecasts[ahead] == now.weather[1 + ahead] for now in games) for ahead in range(3)]
    assert right == pytest.approx([0.9, 0.8, 0.7], abs=0.045)
    game = Front(season="spring", forecasts=[100] * 3).start()
    foretold = [cells[0].partition(";")[0] for name, cells in report(game, "Weather").items() if name.startswith("Day")]
    assert foretold == [report(turns(game, 1), "Weather")["Now"][0] for _ in range(3)]


@pytest.mark.rule("THR-84")
def test_reports_give_a_hexs_modifiers_and_a_friendly_units_sub_units_and_strengths():
    (front := Front()).paint("woods", 12)
    id, enemy, game = front.add(RED, 12, part(plain=100, gun=20), part(50)), front.add(BLUE, 13), front.start()
    assert dict(game.view(RED).hex_report(at(12)))["Survivability"] == "×1.5, or ×3 if light"
    shown = dict(game.view(RED).report(id))
    assert [shown[name] for name in ("Mobile", "Static", "Artillery", "Sub-unit 1")] == [
        "60 lethality, 102 survivability",
        "75 lethality, 153 survivability",
        "20",
        "100 × Plain, 20 × Gun",
    ]
    game.apply(game.view(RED).toggles(id)[1].choices["Rest"])
    assert dict(game.view(RED).report(id))["Mobile"] == "46 lethality, 81 survivability"
    assert game.view(RED).toggles(id)[1][:2] == ("Sub-unit 2, readiness 50", "Rest")
    assert (game.view(RED).report(enemy), game.view(RED).toggles(enemy)) == (
        [("State", "Its strength is not known")],
        [],
    )
    assert game.refusal(Deploy(unit=id, deployments=("rest",))) == "Each sub-unit needs a deployment."


@pytest.mark.rule("THR-85")
def test_the_strategic_and_political_reports():
    (front := Front()).entry("campaigns", "north", first={"chance": 100}), front.country("green")
    id, game = front.add(RED, 12), front.start()
    turn(game, [going(id, 13, 14)])
    strategic, political = report(game, "Strategic", BLUE), report(game, "Political", BLUE)
    assert [strategic[name] for name in ("Hexes held", "Stockpile", "North")] == [
        ("158 (+2)", "154 (-2)"),
        ("300", "300"),
        ("Won by Red",),
    ]
    assert "Day 1 AM: North: the campaign is won by Red." in strategic
    assert [political[name][:2] for name in ("Red", "Blue", "Green")] == [
        ("Red", "100"),
        ("Blue", "95"),
        ("Neutral", "100"),
    ]


@pytest.mark.rule("THR-86")
def test_the_weather_air_and_reserve_reports_and_the_supply_map():
    (
        (front := Front(chemical=True)).weather("cloudy", "warm"),
        front.aircraft("jet", RED, avionics=3),
        front.aircraft("hog", BLUE),
    )
    front.entry("campaigns", "north", first={"chance": 0}, second={"chance": 0})
    kept, sent = (front.add(RED, None, role="marine") for _ in range(2))
    game = front.start()
    assert [cells[0] for cells in report(game, "Weather", RED).values()][:7] == [
        "Cloudy and warm",
        "Good",
        "Firm",
        "Open",
        "×1.3",
        "At least 9",
        "Cloudy and warm; the forecast is right 90% of the time",
    ]
    game.apply(flying("jet", troops=7))
    assert report(game, "Air", RED) == {
        "Jet": ("100", "100", "60%", "7", "Superiority 5, strike 5, support 5, avionics 3, survivability 5")
    }
    turn(game, [Special(reserve=sent, campaign="north")])
    reserves = report(game, "Reserves", RED)
    assert (reserves[kept][:3], reserves[sent][0]) == (("In the theater reserve", "40", "40"), "Sent to North")
    assert kept not in report(game, "Reserves", BLUE)
    assert [int(area.cells.sum()) for area in game.view(RED).shading("supply", "", "").areas] == [156, 156, 0]


def test_triggers_release_and_withdraw_formations_and_award_points():
    (front := Front()).formation(BLUE, "late", {"turn": None, "entry": at(25)})
    red, late, leaving = front.add(RED, 12), front.add(BLUE, None, corps="late"), front.add(BLUE, 20, corps="old")
    effects = [
        {"release": {"formation": "bluelate"}},
        {"withdraw": {"formation": "blueold"}},
        {"points": {"side": RED, "points": 7}},
    ]
    front.scenario.triggers["t"] = Trigger(id="t", when=[{"enters": {"side": RED, "at": at(13)}}], then=effects)
    game = turns(front.start(), 2)
    assert (where(game, late), where(game, leaving)) == (None, at(20))
    turn(game, [going(red, 13, 14)])
    assert (where(game, late), where(game, leaving), game.view(None).scores[RED]) == (at(25), None, 107)


@pytest.mark.rule("THR-21", "THR-66", "THR-75", "THR-82")
@pytest.mark.parametrize(
    ("start", "bounds", "congestion", "days"),
    [
        ("surprise", [20, 30, 20, 50], 6, [8, 15, 22, 29]),
        ("partial", [12, 22, 15, 45], 5, [4, 11, 18, 25]),
        ("mobilised", [4, 14, 10, 40], 0, [3, 10, 17, 24]),
    ],
)
def test_the_central_front_has_the_rulebooks_figures(start, bounds, congestion, days):
    europe = true_state(Game(RULES, files.load(examples()[f"central-front-{start}"]), 1))
    victory = europe.settings.victory
    assert [victory.lower, victory.upper, victory.long_lower, victory.long_upper] == bounds
    assert [one.congestion for one in europe.alliances] == [0, congestion]
    assert [europe.time(one.turn)[:2] for one in europe.convoys.values()] == [(day, False) for day in days]
    assert {one.country: europe.grid.hex(one.cell) for one in europe.cities} == {
        "austria": (43, 46), "belgium": (0, 30), "czechoslovakia": (36, 37), "denmark": (29, 10),
        "france": (12, 44), "east_germany": (33, 26), "west_germany": (10, 33), "poland": (53, 29),
    }  # fmt: skip
    assert len(europe.divisions) >= 120
