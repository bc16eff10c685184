"""How a game may be ended early, and who can never win it."""

import pytest

from engine.formats import files
from engine.play.campaign.model import Progress
from engine.play.endings import AnswerProposal, ProposeEnd, Resign
from engine.play.game import Game
from engine.play.verification import divergence
from tests.support.cases import start
from tests.support.makers import saved
from tests.support.sector import DE, US, Sector, attack

bundled = pytest.mark.parametrize("name", ["tactical", "skirmish", "operational", "theater"])


def side_to_move(game):
    return game.scenario.side_of(game.scenario.seats[game.decision.seat])


def reopened(game):
    record = files.from_bytes(saved(game.record()))
    assert divergence(game.ruleset, record) is None
    return Game.resume(game.ruleset, record)


@bundled
def test_whoever_resigns_loses_and_gains_nothing_in_a_campaign(name):
    game = start(name, 1)
    loser = side_to_move(game)
    game.apply(Resign())
    outcome = reopened(game).outcome
    assert (outcome.winner not in (None, loser), "has resigned" in outcome.cause, game.decision) == (True, True, None)
    totals = dict(zip(game.scenario.sides, Progress().after(game.scenario, outcome).totals, strict=True))
    assert totals[loser] <= totals[outcome.winner]


@pytest.mark.slow
@bundled
def test_a_game_ends_as_it_stands_once_every_opposing_seat_agrees(name):
    game = start(name, 1)
    proposer, scores, asked = side_to_move(game), game.view(None).scores, []
    game.apply(ProposeEnd())
    while (game := reopened(game)).decision:
        asked.append(side_to_move(game))
        assert game.refusal(Resign()) is not None
        game.apply(AnswerProposal(agree=True))
    assert (proposer not in asked, len(asked)) == (True, len(game.scenario.seats) // 2)
    assert (game.outcome.scores, "agreed" in game.outcome.cause) == (scores, True)


@bundled
def test_the_computer_plays_on_and_the_game_is_as_it_was(name):
    game = start(name, 1)
    before = game.decision, game.position().state
    assert game.refusal(AnswerProposal(agree=True)) is not None
    game.apply(ProposeEnd())
    game.apply(game.computer_order("strong"))
    assert (game.decision, game.position().state) == before
    assert [game.ruleset.narrate(event, game.scenario).split()[-2:] for event in game.events[-1:]] == [["play", "on."]]


def test_an_opponent_with_nothing_left_is_not_asked():
    sector = Sector(literal_scoring=True).always("D3")
    attacker, _ = sector.add(US, 12), sector.add(DE, 13)
    game = sector.start()
    attack(game, attacker)
    game.apply(ProposeEnd())
    assert "has nothing left" in game.outcome.cause


def test_rules_with_no_way_to_end_early_refuse_to():
    assert start("parley", 1).refusal(Resign()) is not None
