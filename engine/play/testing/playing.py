"""Checks that a ruleset's games end, repeat, refuse bad orders and survive being saved."""

import json
from copy import deepcopy
from dataclasses import replace
from itertools import islice, product
from random import Random
from typing import Any

from engine.model.problems import errors
from engine.model.scenario import SCENARIO_TABLES, Scenario
from engine.play.event_facts import facts_fault
from engine.play.events import Event
from engine.play.game import Game
from engine.play.ruleset import LEVELS, Level
from engine.play.testing.case import SEEDS, Case, any_order, finish, positions
from engine.play.verification import divergence

_ODD_VALUES: tuple[Any, ...] = None, -1, 0, 1, 10**30, 0.5, "", "x", [], {}, [[]], [0, 0], [99, 99], True
_DAMAGED_SCENARIOS = 40


def _check_telling(game: Game, event: Event) -> None:
    ruleset = game.ruleset
    assert json.loads(json.dumps(event.facts)) == event.facts, f"The facts of “{event.kind}” are not plain JSON."
    fault = facts_fault(ruleset, event)
    assert fault is None, fault
    for seat in None, *game.scenario.seats:
        if told := event.seen_by(seat):
            assert ruleset.narrate(told, game.scenario), f"“{event.kind}” has no words."
            lines = ruleset.explain(told, game.scenario)
            assert all(heading and text for heading, text in lines), f"“{event.kind}” is explained by a blank."
            ruleset.depict(told)


def computer_play_ends_in_an_outcome_that_can_be_told(case: Case) -> None:
    for level, seed in product(LEVELS, SEEDS):
        game = finish(case.start(seed), level)
        sides = game.scenario.sides.keys()
        outcome = game.outcome
        assert outcome is not None, "The game waits for nobody, but has no outcome."
        assert outcome.winner in (None, *sides), "The winner is no side."
        assert outcome.scores.keys() == outcome.losses.keys() == sides, "Each side needs a score and its losses."
        for event in game.events:
            _check_telling(game, event)


def _records(scenario: Scenario) -> object:
    """All of a scenario that a game could change by mistake, in a form that can be compared."""
    layers = {name: layer.tobytes() for name, layer in scenario.board.layers.items()}
    tables = [scenario.table(name) for name in SCENARIO_TABLES]
    tables += [rows for rows in scenario.lists.values() if rows]
    return deepcopy([layers, scenario.settings, scenario.environment, tables])


def a_seed_decides_the_game_and_the_scenario_is_left_alone(case: Case) -> None:
    scenario = case.scenario(1)
    before = _records(scenario)
    first, again, other = (finish(Game(case.ruleset, scenario, seed)).digest for seed in (1, 1, 2))
    assert first == again, "The same seed gave two games."
    assert first != other, "Two seeds gave the same game."
    assert _records(scenario) == before, "Playing changed the scenario."


def an_illegal_order_gives_its_reason_and_changes_nothing(case: Case) -> None:
    dice = Random(1)
    refused = 0
    game = case.start(1)
    for _ in positions(game):
        before = game.position(), game.decision
        for _attempt in range(4):
            order = any_order(game, dice)
            if game.refusal(order):
                refused += 1
            assert game.refusal(order) != "", f"{order!r} is refused without a reason."
        assert (game.position(), game.decision) == before, "Asking whether an order is legal changed the game."
    assert refused, "No order was ever refused."
    assert game.digest == finish(case.start(1)).digest, "Refused orders changed what happened later."


def any_order_that_is_not_refused_can_be_carried_out(case: Case) -> None:
    for seed in SEEDS:
        game = case.start(seed)
        dice = Random(seed)
        while game.decision:
            tried = (any_order(game, dice) for _ in range(30))
            legal = next((order for order in tried if not game.refusal(order)), None)
            game.apply(legal or game.computer_order("random"))
        found = divergence(case.ruleset, game.record())
        assert found is None, found


def saving_and_resuming_at_every_point_gives_the_same_ending(case: Case) -> None:
    games: list[tuple[Level, int]] = [("random", 2), ("strong", 0), ("moderate", 3)]
    for level, seed in games:
        straight = finish(case.start(seed), level)
        game = case.start(seed)
        for number, move in enumerate(straight.moves, start=1):
            assert game.computer_order(level) == move.order, f"Once resumed, the computer gives another order {number}."
            events = game.apply(move.order)
            expected = straight.events[move.events - len(events) : move.events]
            assert events == expected, f"Once resumed, order {number} has another result."
            position = game.position()
            stored = json.loads(json.dumps(position.state))
            assert stored == position.state, "The snapshot is not plain JSON."
            game = Game(case.ruleset, game.scenario, seed, replace(position, state=stored))
        assert game.outcome == straight.outcome, "Once resumed, the game has another outcome."


def a_game_can_be_taken_back_to_any_move(case: Case) -> None:
    whole = finish(case.start(2), "moderate")
    for moves in range(0, len(whole.moves), 17):
        earlier = whole.rewound_to(moves)
        assert len(earlier.moves) == moves, f"The game cannot go back to move {moves}."
        again = finish(earlier, "moderate").record()
        assert again == replace(whole.record(), scenario=again.scenario), f"From move {moves}, it ends differently."


def _damage(scenario: Scenario, dice: Random) -> None:
    """Give an odd value to one setting, or to one field of a record."""
    tables = [name for name in (*scenario.lists, "sides", "countries", "formations", "units") if scenario.table(name)]
    records = scenario.table(dice.choice(tables))
    record = dice.choice(list(records.values()))
    value = dice.choice(_ODD_VALUES)
    if record.data:
        records[record.id] = record.with_data(**{dice.choice(list(record.data)): value})
    elif scenario.settings:
        scenario.settings = scenario.settings | {dice.choice(list(scenario.settings)): value}


def illegal_data_is_reported_or_plays_but_never_crashes(case: Case) -> None:
    dice = Random(1)
    sound = case.scenario(0)
    for _ in range(_DAMAGED_SCENARIOS):
        scenario = sound.copy()
        _damage(scenario, dice)
        staff = case.ruleset.staff(scenario)
        for unit in scenario.units.values():
            assert staff.face(unit), f"{unit.title} has no counter."
        if not errors(case.ruleset.problems(scenario)):
            list(islice(positions(Game(case.ruleset, scenario, 1), "moderate"), 12))
