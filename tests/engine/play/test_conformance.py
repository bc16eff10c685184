"""What every ruleset must do."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pytest

import picket
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.play.game import Game
from engine.play.orders import IllegalOrder
from engine.play.testing import CHECKS, playing, secrecy
from engine.play.testing.case import any_order, finish, positions
from engine.play.verification import divergence
from engine.rules.registry import check, installed, ruleset_named
from tests.support.cases import CASES, PICKET, every_ruleset, start
from tests.support.makers import saved

TRIES = 150


def leaves(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from leaves(value[key])


def test_every_installed_ruleset_has_a_case():
    assert set(installed()) == set(CASES)


@pytest.mark.slow
@pytest.mark.fault("K8", "K9", "K11", "K12")
@pytest.mark.parametrize("case", [*CASES.values(), PICKET], ids=lambda case: case.ruleset.id)
@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_every_ruleset_conforms(check, case):
    check(case)


def test_the_suite_names_a_leak(monkeypatch):
    def situation(view):
        return [("Steps", str([unit.steps for unit in view._state.pickets.values()]))]

    monkeypatch.setattr(picket.PicketView, "situation", situation)
    with pytest.raises(AssertionError, match=r"learns a secret from: \['situation'\]"):
        secrecy.changing_what_is_hidden_changes_nothing_that_is_shown(PICKET)


def test_the_suite_notices_what_a_snapshot_forgets():
    class Forgetful(picket.PicketState):
        SAVED = picket.PicketState.SAVED[:-1]

    class Rules(picket.Pickets):
        def referee(self, scenario, dice):
            return picket.PicketReferee(Forgetful(scenario, dice))

    with pytest.raises(AssertionError, match="Once resumed"):
        playing.saving_and_resuming_at_every_point_gives_the_same_ending(replace(PICKET, ruleset=Rules()))


@every_ruleset
def test_a_refused_order_raises_its_reason_and_so_does_any_order_after_the_end(name):
    game, dice = start(name, 1), random.Random(1)
    order = next(order for order in iter(lambda: any_order(game, dice), None) if game.refusal(order))
    before = game.position(), len(game.events)
    with pytest.raises(IllegalOrder) as refusal:
        game.apply(order)
    assert (str(refusal.value), game.position(), len(game.events)) == (game.refusal(order), *before)
    assert finish(game).refusal(game.moves[-1].order) == "The game is over."


@pytest.mark.slow
@every_ruleset
def test_a_game_resumed_from_its_file_again_and_again_has_the_same_ending(name):
    straight, game = finish(start(name, 3), "moderate"), start(name, 3)
    while game.decision:
        game.apply(game.computer_order("moderate"))
        if len(game.moves) % 5 == 0:
            game = Game.resume(game.ruleset, files.from_bytes(saved(game.record())))
    assert (game.digest, game.outcome) == (straight.digest, straight.outcome)


@pytest.mark.slow
@every_ruleset
def test_a_replay_names_the_first_order_that_differs_and_another_revision(name):
    game = finish(start(name, 1), "moderate")
    record = files.from_bytes(saved(game.record()))
    assert divergence(game.ruleset, record) is None
    numbered = enumerate(record.moves, 1)
    number, move = next((number, move) for number, move in numbered if move.events > 3 and not move.is_plan)
    events = list(record.events)
    events[move.events - 1] = replace(events[move.events - 1], turn=99)
    found = divergence(game.ruleset, replace(record, events=tuple(events), revision=0))
    assert found.startswith(f"Order {number} ")
    assert "revision 0" in found


@pytest.mark.slow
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


@pytest.mark.slow
@every_ruleset
def test_a_game_from_other_rules_is_viewed_only_from_its_record(name):
    whole = finish(start(name, 1), "moderate")
    old = Game.resume(whole.ruleset, replace(whole.record(), revision=0))
    second_turn = whole.checkpoints[1]
    assert old.rewound_to(second_turn.moves + 1).position() == second_turn.position
    assert old.record().revision == 0


@pytest.mark.slow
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
