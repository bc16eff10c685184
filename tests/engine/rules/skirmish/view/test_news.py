"""The newspaper, morale, the weather and the status display."""

import pytest

from engine.examples import examples
from engine.formats import files
from engine.model.records import Label
from engine.play.game import Game
from engine.rules.skirmish.schema.orders import Repair
from engine.rules.skirmish.view import phrases
from tests.support.arena import is_likely, of_kind
from tests.support.frontier import (
    COUNTRIES,
    RULES,
    Frontier,
    announced,
    drive,
    duel,
    editions,
    in_turn,
    morale,
    next_turn,
    pass_turn,
    with_morale,
)
from tests.support.makers import AWKWARD_NAMES

rule = pytest.mark.rule


def page(game, number=-1):
    return RULES.newspaper(editions(game)[number].seen_by("aldria"), game.scenario)


def words(section):
    return " ".join(f"{story.headline}. {story.text}" for story in section.stories)


def bloody_days(count):
    """Games after a first day on which Corvany lost three tanks, and Aldria nothing."""
    frontier = Frontier().sure("destroyed")
    frontier.board.labels["l"] = Label(id="l", name="Sedge", at=(5, 13))
    pairs = [(frontier.add("aldria", 10, 5, col), frontier.add("corvany", 11, 3, col)) for col in (3, 4, 5)]
    frontier.add("corvany", 20, 2)
    for game in frontier.trials(count):
        announced(game, *(own for own, _ in pairs))
        for pair in pairs:
            duel(game, *pair)
        yield next_turn(game)


@rule("SKI-37")
def test_an_edition_opens_the_war_and_ends_each_day_with_four_sections():
    game = next_turn(next_turn(Frontier().start()))
    assert [event.kind for event in game.events if event.kind in ("news", "turn")] == ["news", "turn"] * 3
    for number in range(3):
        titles = [section.title for section in page(game, number).sections]
        assert titles == ["World news", "Battle reports", "Political news", "Weather"]
        assert page(game, number).dateline[0] == f"No. {number + 1}"


@rule("SKI-38", "SKI-39")
def test_world_news_may_be_unlabelled_propaganda_but_battle_reports_are_true():
    claims = []
    for game in bloody_days(150):
        seen, paper = editions(game)[-1].seen_by("aldria").facts, page(game)
        claims.append(seen["losses"]["pact"])
        assert not {"flattered", "true_losses", "true_moods"} & seen.keys()
        assert f"{claims[-1]} unit" in words(paper.sections[0])
        assert any(
            hint.format(country=name) in words(paper.sections[0])
            for name in ("Aldria", "Corvany")
            for hints in phrases.HINTS.values()
            for hint in hints
        )
        battles = paper.sections[1]
        assert words(battles).startswith("Battle near Sedge. A main battle tank of Aldria")
        assert words(battles).count("light tank of Corvany") == 3
        assert "Azure League has 3 units in the field, and Crimson Pact 1 unit." in words(battles)
        assert [line.cells for line in battles.table.lines] == [("Aldria", "3", "0", "0"), ("Corvany", "1", "0", "3")]
        assert "car" not in words(battles)
    assert set(claims) == {1, 3, 6}
    assert is_likely((claim != 3 for claim in claims), 0.3)


@pytest.mark.slow
@rule("SKI-40")
def test_morale_follows_the_days_fighting_and_political_news_misreports_it_by_a_band():
    (game,) = bloody_days(1)
    assert (morale(game, "aldria"), morale(game, "corvany")) == (6, 4)
    assert morale(next_turn(game), "aldria") == 6
    printed = []
    for game in Frontier().trials(150):
        game = next_turn(with_morale(game, aldria=9))
        story = page(game).sections[2].stories[0]
        printed += [band for band in ("low", "steady", "high") if story.text in phrases.POLITICS[band]]
        assert story.headline == "Aldria"
        assert printed[-1] in story.text
    assert set(printed) == {"steady", "high"}
    assert is_likely((band != "high" for band in printed), 0.3)


@rule("SKI-41")
def test_the_forecast_is_always_right():
    game = Frontier(weather=None).start()
    for _ in range(600):
        pass_turn(game)
    days = [facts["weather"] for facts in of_kind(game.events, "turn")]
    assert [event.facts["forecast"] for event in editions(game)] == days
    assert all(days[day] in page(game, day).sections[3].stories[0].headline for day in range(20))
    for weather, chance in ("fine", 0.4), ("overcast", 0.4), ("foul", 0.2):
        assert is_likely((day == weather for day in days), chance)


@pytest.mark.slow
def test_the_stories_of_a_war_vary_and_take_any_names():
    scenario = files.load(examples()["maren-war"])
    for table in scenario.sides, scenario.countries:
        table |= {
            id: one.but(name=name + " {x}") for (id, one), name in zip(table.items(), AWKWARD_NAMES, strict=False)
        }
    game = Game(RULES, scenario, 1)
    game.auto_play(dict.fromkeys(scenario.seats, "weak"))
    papers = [page(game, number) for number in range(len(editions(game)))]
    assert len({words(paper.sections[0]) for paper in papers}) >= 0.9 * len(papers) > 8
    assert papers[-1].dateline[1] == "Final edition"


@rule("SKI-34")
def test_the_status_shows_the_country_its_forces_its_moves_and_who_is_next():
    frontier = Frontier(*COUNTRIES).sure("damaged")
    own, enemy, _ = frontier.add("aldria", 9, 1), frontier.add("corvany", 12, 5), frontier.add("aldria", 1)
    game = frontier.start()
    drive(game, own, 11), duel(game, own, enemy), game.apply(Repair(depot="aldria_2"))
    shown = dict(game.view("aldria").situation())
    expected = {"To move": "Aldria", "Moves": "6 left of 7", "Units": "1 active, 1 in depots", "Yard": "Free"}
    assert (expected | {"Headquarters": "Secure", "Morale": "Steady"}).items() <= shown.items()
    assert "Morale" not in dict(game.view("corvany").situation())
    for _ in range(4):
        following, day = dict(game.view("aldria").situation())["Next"], game.view(None).turn
        pass_turn(game)
        assert following == (in_turn(game).title() if game.view(None).turn == day else "The newspaper")


@rule("SKI-46")
def test_every_player_is_shown_the_variants_and_house_rules_in_force():
    frontier = Frontier(moves=None, hq_occupation=2, concentrated_fire=True)
    frontier.house_rule("terrain", "town", fire_range=2)
    game = frontier.start(country=None)
    frontier.scenario.settings = frontier.scenario.settings | {"fire_from_cover": True}
    for seat in game.scenario.seats:
        shown = dict(game.view(seat).situation())["Variants"]
        assert shown == "2 days to occupy a headquarters; Concentrated fire; House rules for town"
