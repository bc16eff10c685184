"""What a seat's knowledge gives a computer player."""

from itertools import islice

import pytest

from engine.play.testing.case import positions
from engine.rules.skirmish.ai.exchanges import exchanges
from engine.rules.skirmish.ai.survey import survey_of
from tests.support.cases import start
from tests.support.frontier import Frontier, duel


@pytest.mark.rule("SKI-07")
def test_an_enemy_may_be_any_type_of_its_class_until_it_fights_a_duel():
    frontier = Frontier()
    frontier.rules("duels", least_hit=0, most_hit=0)
    own = frontier.add("aldria", 11)
    enemy = frontier.add("corvany", 14, type=4)
    game = frontier.start()
    knowledge = game.view("aldria").knowledge
    (contact,) = knowledge.enemies.values()
    assert (contact.id, contact.types) == (enemy, ("light_tank", "medium_tank", "main_battle_tank"))
    assert knowledge.friend(enemy) is None
    duel(game, own, enemy)
    (contact,) = game.view("aldria").knowledge.enemies.values()
    assert contact.types == ("medium_tank",)


def test_a_seat_that_is_not_in_turn_is_given_none_of_the_units_that_are():
    frontier = Frontier()
    own = frontier.add("aldria", 11)
    game = frontier.start()
    assert [vehicle.id for vehicle in game.view("aldria").knowledge.commanded_units] == [own]
    waiting = game.view("corvany").knowledge
    assert (waiting.commanded_units, waiting.commanded(own)) == ([], None)


def test_what_the_computer_keeps_between_orders_changes_none_of_them():
    for game in islice(positions(start("skirmish", 2), "strong"), 0, None, 5):
        remembering = game.computer_order("strong")
        exchanges.cache_clear()
        survey_of.cache_clear()
        assert game.computer_order("strong") == remembering


@pytest.mark.rule("SKI-07")
def test_a_concealed_enemy_is_taken_to_be_as_fast_as_the_fastest_type_that_it_could_be():
    frontier = Frontier()
    frontier.rules("duels", least_hit=0, most_hit=0)
    frontier.house_rule("types", "light_car", spaces=3)
    own = frontier.add("aldria", 11)
    enemy = frontier.add("corvany", 14, type=2)
    game = frontier.start()
    assert [contact.spaces for contact in game.view("aldria").knowledge.enemies.values()] == [3]
    duel(game, own, enemy)
    assert [contact.spaces for contact in game.view("aldria").knowledge.enemies.values()] == [2]
