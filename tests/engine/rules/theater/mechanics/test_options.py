"""Rules that are off unless the designer asks for them."""

import pytest

from engine.rules.theater.mechanics.travel import NOT_ASKED
from engine.rules.theater.schema.orders import EndTurn, Invade, Special
from tests.support.arena import of_kind
from tests.support.front import BLUE, RED, RULES, Front, at, going, plotting, seen, turn


def test_allies_may_not_enter_an_invaded_country_until_it_asks_for_help():
    front = Front()
    front.country("amber", invader=RED, appeal=30), front.own("amber", [13, 14])
    native, ally = front.add("amber", (8, 13)), front.add(BLUE, 15)
    waited = 0
    for game in front.trials(4):
        (invasion,) = game.apply(Invade(country="amber"))
        is_alone = "fights alone" in RULES.narrate(invasion, game.scenario)
        while is_alone:
            game.apply(EndTurn())
            assert game.refusal(going(ally, 14)) == game.refusal(plotting(ally, 14)) == NOT_ASKED
            assert at(14) not in game.view(BLUE).reach(ally)
            assert game.refusal(going(native, (8, 14))) is None
            is_alone = not of_kind(game.apply(EndTurn()), "appeal")
            waited += 1
        game.apply(EndTurn())
        assert game.refusal(going(ally, 14)) is None
    assert waited


@pytest.mark.parametrize("electronic", [0, 100])
def test_electronic_recce_works_in_a_storm(electronic):
    front = Front()
    front.weather("storms", "mild"), front.side(RED, electronic=electronic), front.add(BLUE, 20)
    assert seen(front.start(), RED) == ([at(20)] if electronic else [])


@pytest.mark.parametrize("is_open", [False, True])
def test_the_enemy_may_be_told_who_is_sent_beyond_the_map(is_open):
    front = Front()
    front.rules("special", open_campaigns=is_open), front.entry("campaigns", "north")
    paras = front.add(RED, None, role="airborne")
    game = front.start()
    (sent,) = [event for event in turn(game, [Special(reserve=paras, campaign="north")]) if event.kind == "sent"]
    (reserves,) = [report for report in game.view(BLUE).reports() if report.title == "Reserves"]
    assert bool(sent.seen_by(BLUE)) == is_open
    assert ((f"Red: {paras}", "Sent to North") in [line.cells for line in reserves.lines]) == is_open
