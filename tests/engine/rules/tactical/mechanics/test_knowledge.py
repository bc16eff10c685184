"""A seat's knowledge is kept up to date change by change, and must be what working it out afresh would give."""

import pytest

from engine.grid import paths
from engine.play.event_facts import facts_fault
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.tactical.state import battlefield, sectors
from tests.support.makers import battle, true_state

OPTIONS = {"standard": {}, "optional": {"advanced_command": True, "vehicle_damage": True, "written_orders": True}}


def busy_game(seed, options):
    """A battle with air strikes and much digging, on a map where the armies soon meet."""
    scenario = battle(seed, (26, 22), 24, turns=5)
    scenario.settings |= OPTIONS[options]
    scenario.settings["engineering"] |= {"infantry_dig": 80}
    scenario.settings["movement"] |= {"stacking": 2}
    for id, country in scenario.countries.items():
        scenario.countries[id] = country.with_data(air_support="some", strike_control="full")
    return Game(ruleset_named("tactical"), scenario, seed)


def looks(unit):
    return unit.id, unit.cell, unit.facing, unit.fighting, unit.static, unit.moving


@pytest.mark.slow
@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("levels", [("random", "strong"), ("moderate", "random")])
def test_after_every_order_a_seat_knows_just_the_enemies_that_it_has_seen(levels, options):
    game = busy_game(2, options)
    state = true_state(game)
    level_of = dict(zip(game.scenario.seats, levels, strict=True))
    contacts_met = 0
    while game.decision:
        game.apply(game.computer_order(level_of[game.decision.seat]))
        for seat, side in state.seat_sides.items():
            knowledge = game.view(seat).knowledge
            seen = [unit for unit in state.units.values() if unit.side != side and state.is_seen(unit)]
            full = {cell for cell, stack in state.stacks.items() if stack[0].side == side and len(stack) == 2}
            assert list(map(looks, knowledge.enemies)) == list(map(looks, seen))
            assert not any(contact.formation or contact in seen for contact in knowledge.enemies)
            assert knowledge.barred == full | {unit.cell for unit in seen}
            assert bool(knowledge.spotted) == any(knowledge.is_spotted(unit.cell) for unit in seen)
            contacts_met += len(seen)
    assert contacts_met
    assert not any(facts_fault(game.ruleset, event) for event in game.events)


@pytest.mark.slow
@pytest.mark.parametrize("options", OPTIONS)
def test_a_game_plays_the_same_by_the_methods_for_big_armies_and_large_maps(options, monkeypatch):
    def played():
        game = busy_game(3, options)
        game.auto_play(dict.fromkeys(game.scenario.seats, "strong"))
        return game.digest, game.position().state

    usual = played()
    monkeypatch.setattr(sectors, "FEW", 0)
    monkeypatch.setattr(sectors, "_SECTOR_SIDE", 2)
    monkeypatch.setattr(paths, "LARGEST_SMALL_MAP", 100)
    monkeypatch.setattr(paths, "_LARGEST_TABLE", 100)
    monkeypatch.setattr(battlefield, "_shelf", battlefield.Shelf())
    assert played() == usual
