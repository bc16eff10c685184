"""A seat, human or computer, is shown nothing that it does not know, under every ruleset."""

import random

import pytest

import engine
from engine.play.game import Game
from engine.play.ruleset import LEVELS
from engine.play.undo import undo_refusal
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena
from tests.support.cases import CASES, any_order, every_ruleset, positions, start
from tests.support.disturbances.shared import redesign
from tests.support.makers import battle

fault = pytest.mark.fault


def listed(cells):
    return None if cells is None else cells.tolist()


def all_that_is_shown(game, seat, seed):
    """By what it is, so that a failure names the leak."""
    view, dice, scenario = game.view(seat), random.Random(seed), game.scenario
    units, grid, counters = list(scenario.units), scenario.board.grid, view.counters()
    whole_game = "counters flags stakes situation reports map_changes sites standings"
    shown = {name: getattr(view, name)() for name in whole_game.split()}
    shown |= {"turn": view.turn, "scores": view.scores, "in sight": listed(view.in_sight())}
    shown |= {("formation", id): view.formation_report(id) for id in scenario.formations}
    enemy_hexes = [counter.at for counter in counters if counter.formation is None]
    for unit in units:
        shown["unit", unit] = [view.report(unit), view.reach(unit), view.route(unit), listed(view.field_of_view(unit))]
        shown["actions", unit] = [view.actions(unit), view.toggles(unit)]
        for at in grid.hex(dice.randrange(grid.size)), *dice.sample(enemy_hexes, min(len(enemy_hexes), 2)):
            shown["pointing", unit, at] = [view.previews(unit, at), view.aim(unit, at)]
            shown["hex", at] = view.hex_report(at)
    shown["desks"] = [(desk.note, desk.shares, desk.plans, desk.fields, desk.choices) for desk in view.desks()]
    for country in scenario.countries:
        shown["aids", country] = [view.searches(country), view.advice(country)]
        shown["assets", country] = [(asset.left, listed(asset.legal())) for asset in view.assets(country)]
        shown |= {("attack", country, at): view.engagement(at, country, frozenset(units)) for at in enemy_hexes}
    for overlay in game.ruleset.overlays:
        shading = view.shading(overlay, dice.choice(units), dice.choice(list(scenario.countries)))
        areas = [area.cells.tolist() for area in shading.areas]
        shown["overlay", overlay] = [areas, shading.figures, shading.paths, shading.sites, shading.arrows]
    if game.decision and game.decision.seat == seat:
        shown["decision"] = game.decision
        shown |= {("computer", level): game.computer_order(level) for level in LEVELS}
        shown["refusals"] = [game.refusal(any_order(game, dice)) for _ in range(20)]
    return shown


def seen_by(seat, events):
    return [seen for event in events if (seen := event.seen_by(seat))]


def disturbed(name, game, seat, dice):
    """The same game as far as a seat can tell."""
    position, scenario = game.position(), game.scenario.copy()
    redesign(scenario, seat, dice)
    CASES[name].disturb(game, position.state, scenario, seat, dice)
    return Game(game.ruleset, scenario, game.seed, position)


@fault("K9", "K11", "K12")
@every_ruleset
@pytest.mark.parametrize("seed", range(4))
def test_changing_what_is_hidden_changes_nothing_that_is_shown_nor_the_computers_next_order(name, seed):
    dice, changed = random.Random(seed), 0
    for number, game in enumerate(positions(start(name, seed), "moderate")):
        for seat in game.scenario.seats if number % 4 == seed else ():
            other = disturbed(name, game, seat, dice)
            changed += other.position() != game.position()
            assert all_that_is_shown(other, seat, number) == all_that_is_shown(game, seat, number)
    assert changed > 3


@fault("K8")
@every_ruleset
@pytest.mark.parametrize("seed", [1, 2])
def test_an_order_that_a_match_lets_a_player_undo_has_told_him_nothing(name, seed):
    game, dice = start(name, seed), random.Random(seed)
    while game.decision:
        seat, order = game.decision.seat, game.computer_order(dice.choice(["random", "moderate"]))
        other = disturbed(name, game, seat, dice)
        events = game.apply(order)
        if game.decision and dice.random() < 0.5 and not undo_refusal(game, len(game.moves) - 1, strict=True):
            other_events = other.apply(order)
            assert seen_by(seat, events) == seen_by(seat, other_events), order
            assert game.view(seat).counters() == other.view(seat).counters(), order


def test_a_trigger_is_named_only_to_those_who_learn_all_that_it_does():
    (arena := Arena()).trigger([], {"message": {"text": "Now!", "side": "red"}}, id="ambush")
    arena.trigger([], {"message": {"text": "Dawn"}}, id="dawn")
    fired = [event for event in arena.start().events if event.kind == "trigger"]
    assert [[event.facts["trigger"] for event in fired if event.seen_by(seat)] for seat in ("blue", "red")] == [
        ["dawn"],
        ["ambush", "dawn"],
    ]


@fault("K13")
@pytest.mark.parametrize("name", ["normandy", "aller-crossing", "ister-line", "orfeld", "operational", "theater"])
def test_examples_and_new_scenarios_hide_units_from_the_enemy(name):
    new = name in CASES
    scenario = battle(size=(30, 24), ruleset=name) if new else engine.load(f"example:{name}")
    game = Game(ruleset_named(scenario.ruleset), scenario, 1)
    for seat in scenario.seats:
        present = {counter.id for counter in game.view(None).counters() if counter.side != seat}
        shown = {counter.id for counter in game.view(seat).counters()}
        assert present - shown
