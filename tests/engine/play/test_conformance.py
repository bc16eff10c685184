"""What every ruleset must do."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pytest

from engine.formats import files
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.play.event_facts import facts_fault
from engine.play.game import Game
from engine.play.orders import IllegalOrder
from engine.play.ruleset import LEVELS
from engine.play.verification import divergence
from engine.rules.registry import check, installed, ruleset_named
from tests.support.cases import CASES, any_order, every_ruleset, finish, positions, start
from tests.support.makers import saved

TRIES = 150


def leaves(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from leaves(value[key])


def test_every_installed_ruleset_has_a_case():
    assert set(installed()) == set(CASES)


@every_ruleset
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(4))
def test_computer_play_always_ends_in_an_outcome_that_can_be_told(name, level, seed):
    game = finish(start(name, seed), level)
    assert game.outcome.winner in (None, *game.scenario.sides)
    assert game.outcome.scores.keys() == game.outcome.losses.keys() == game.scenario.sides.keys()
    for event in game.events:
        assert json.loads(json.dumps(event.facts)) == event.facts
        assert facts_fault(game.ruleset, event) is None
        for told in filter(None, (event.seen_by(seat) for seat in (None, *game.scenario.seats))):
            assert game.ruleset.narrate(told, game.scenario)
            assert all(heading and text for heading, text in game.ruleset.explain(told, game.scenario))
    assert game.refusal(game.moves[-1].order) == "The game is over."


@every_ruleset
def test_a_seed_decides_the_game_and_the_scenario_is_left_alone(name):
    scenario, rules = CASES[name].scenario(1), ruleset_named(name)
    before = saved(scenario)
    first, again, other = (finish(Game(rules, scenario, seed)).digest for seed in (1, 1, 2))
    assert first == again != other
    assert saved(scenario) == before


@every_ruleset
def test_an_illegal_order_gives_its_reason_and_changes_nothing(name):
    dice, refused = random.Random(1), 0
    for game in positions(start(name, 1)):
        before = game.position(), len(game.events), game.decision
        for order in (any_order(game, dice) for _ in range(4)):
            if reason := game.refusal(order):
                with pytest.raises(IllegalOrder) as refusal:
                    game.apply(order)
                assert str(refusal.value) == reason
                refused += 1
        assert (game.position(), len(game.events), game.decision) == before
    assert refused > 20
    assert game.digest == finish(start(name, 1)).digest


@every_ruleset
@pytest.mark.parametrize("seed", range(4))
def test_any_order_that_is_not_refused_can_be_carried_out(name, seed):
    game, dice = start(name, seed), random.Random(seed)
    while game.decision:
        orders = (any_order(game, dice) for _ in range(30))
        game.apply(next((order for order in orders if not game.refusal(order)), game.computer_order("random")))
    assert divergence(game.ruleset, game.record()) is None


@every_ruleset
@pytest.mark.parametrize(("level", "seed"), [("random", 2), ("strong", 0), ("moderate", 3)])
def test_saving_and_resuming_at_every_point_gives_the_same_ending(name, level, seed):
    straight, game = finish(start(name, seed), level), start(name, seed)
    while game.decision:
        game.apply(game.computer_order(level))
        game = Game.resume(game.ruleset, files.from_bytes(saved(game.record())))
    assert (game.digest, game.outcome) == (straight.digest, straight.outcome)


@every_ruleset
def test_a_replay_names_the_first_order_that_differs_and_another_revision(name):
    game = finish(start(name, 1), "moderate")
    record = files.from_bytes(saved(game.record()))
    assert divergence(game.ruleset, record) is None
    number, move = next((number, move) for number, move in enumerate(record.moves, 1) if move.events > 3)
    events = list(record.events)
    events[move.events - 1] = replace(events[move.events - 1], turn=99)
    found = divergence(game.ruleset, replace(record, events=tuple(events), revision=0))
    assert found.startswith(f"Order {number} ")
    assert "revision 0" in found


@pytest.mark.fault("W1")
@every_ruleset
def test_a_replay_notices_a_change_to_any_number_in_any_part_of_a_record(name):
    game, dice = finish(start(name, 1), "weak"), random.Random(1)
    content = json.loads(saved(game.record()))
    for part in "checkpoints", "position", "events", "outcome":
        numbers = [(holder, key) for holder, key in leaves(content[part]) if type(holder[key]) is int]
        for holder, key in dice.sample(numbers, 4):
            holder[key] += 1
            with suppress(BadInput):
                assert divergence(game.ruleset, files.from_bytes(json.dumps(content).encode())), (part, key)
            holder[key] -= 1
    record = game.record()
    first, second, *later = record.checkpoints
    for checkpoints in (first, *later), (second, first, *later):
        assert "position" in divergence(game.ruleset, replace(record, checkpoints=checkpoints))


@every_ruleset
def test_a_game_can_be_taken_back_to_any_move_and_played_on_to_the_same_end(name):
    whole = finish(start(name, 2), "moderate")
    whole = Game.resume(whole.ruleset, files.from_bytes(saved(whole.record())))
    for moves in range(0, len(whole.moves), 17):
        earlier = whole.rewound_to(moves)
        assert len(earlier.moves) == moves
        assert finish(earlier, "moderate").record() == replace(whole.record(), scenario=earlier.scenario)


@every_ruleset
def test_a_game_from_other_rules_is_viewed_only_from_its_record(name):
    whole = finish(start(name, 1), "moderate")
    old = Game.resume(whole.ruleset, replace(whole.record(), revision=0))
    second_turn = whole.checkpoints[1]
    assert old.rewound_to(second_turn.moves + 1).position() == second_turn.position
    assert old.record().revision == 0


@every_ruleset
def test_any_damaged_value_is_refused_or_reported_or_plays_but_never_crashes(name, tmp_path):
    dice, text, opened = random.Random(1), saved(CASES[name].scenario(0)), 0
    for _ in range(TRIES):
        content = json.loads(text)
        settings = list(leaves(content["settings"]))
        held = {id(holder) for holder, _ in settings}
        holder, key = dice.choice(
            settings if dice.random() < 0.2 else [leaf for leaf in leaves(content) if id(leaf[0]) not in held]
        )
        holder[key] = dice.choice([None, -1, 0, 1, 10**30, 0.5, "", "x", [], {}, [[]], [0, 0], [99, 99], True])
        (path := tmp_path / "a.scenario.json").write_text(json.dumps(content))
        try:
            scenario = files.load(path)
        except BadInput:
            continue
        opened += 1
        assert saved(files.from_bytes(saved(scenario))) == saved(scenario)
        if not errors(check(scenario)):
            list(islice(positions(Game(ruleset_named(name), scenario, 1), "moderate"), 12))
    assert TRIES / 5 < opened < TRIES


def test_the_test_ruleset_has_four_seats_secret_plots_and_decisions_out_of_turn():
    game = finish(start("parley", 0), "moderate")
    assert len({move.seat for move in game.moves}) == 4
    assert any(move.order.kind == "answer" for move in game.moves)
    plot = next(event for event in game.events if event.kind == "plot")
    assert ["plot" in plot.seen_by(seat).facts for seat in game.scenario.seats] == [True, False, False, False]
