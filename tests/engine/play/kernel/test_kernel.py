"""What the kernel does for any ruleset that is built on it."""

from dataclasses import dataclass, replace

import pytest

import picket
from engine.model.limits import BadInput
from engine.play.game import Game
from engine.play.kernel.referee import Handler, never_refused
from engine.play.kernel.saving import Saveable, Saved
from engine.play.kernel.stacks import Stacks
from engine.play.testing.case import finish
from tests.support.cases import PICKET, start


def resumed(game, change):
    position = game.position()
    change(position.state)
    return Game.resume(game.ruleset, replace(game.record(), position=position))


def test_an_order_without_a_handler_stops_the_ruleset_from_loading():
    handlers_of_one = {picket.EndTurn: Handler(never_refused, picket.end_turn)}
    with pytest.raises(TypeError, match="differ in: advance"):

        class Forgetful(picket.PicketReferee):
            handlers = handlers_of_one


def test_a_key_that_a_saved_game_lacks_keeps_what_a_new_game_starts_with():
    game = start("operational", 0)
    unit = next(iter(game.scenario.units))

    def as_if_older(state):
        del state["now"]["alerts"], state["marks"], state["regiments"][unit]["crates"]

    assert resumed(game, as_if_older).position() == game.position()


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("tactical", ["troops", 1, "pieces"], "many", "“troops.1.pieces”: input should be a valid integer"),
        ("tactical", ["troops", 0, "kit"], "a wheelbarrow", "“troops.0”: it does not fit the scenario"),
        ("tactical", ["intelligence"], [], "“intelligence”: it has 0 entries, and should have 2"),
        ("operational", ["now", "weather"], "frogs", "“now.weather”: input should be 'clear'"),
        ("operational", ["owners"], [[10**6], [1]], "“owners”: it does not fit the scenario"),
        ("theater", ["now", "turn"], None, "“now.turn”: input should be a valid integer"),
        ("skirmish", ["turn"], 3, "“turn”: it should be an object"),
    ],
)
def test_a_damaged_value_is_refused_by_its_place(name, path, value, message):
    def damage(state):
        for key in path[:-1]:
            state = state[key]
        state[path[-1]] = value

    with pytest.raises(BadInput) as refusal:
        resumed(start(name, 0), damage)
    assert f"The saved position is damaged at {message}" in str(refusal.value)


def test_a_renamed_attribute_keeps_its_stored_key_and_shares_nothing_with_a_snapshot():
    @dataclass
    class Depot(Saveable):
        SAVED = (Saved("supply.crates", attribute="stock"),)
        stock: list[int]

    depot, other = Depot([1, 2]), Depot([])
    snapshot = depot.snapshot()
    other.restore(snapshot)
    depot.stock.append(3), other.stock.append(4)
    assert (snapshot, other.stock) == ({"supply": {"crates": [1, 2]}}, [1, 2, 4])


@dataclass
class Unit:
    rank: int
    cell: int


def test_stacks_keep_the_order_of_arrival_or_of_their_key():
    units = [Unit(2, 7), Unit(1, 7), Unit(3, 8)]
    by_arrival, by_rank = Stacks(units), Stacks(units, lambda unit: unit.rank)
    assert [[unit.rank for unit in stacks.at(7)] for stacks in (by_arrival, by_rank)] == [[2, 1], [1, 2]]
    by_rank.remove(units[2])
    assert (8 in by_rank, by_rank.at(8)) == (False, ())


def test_a_private_event_is_kept_from_the_enemy_and_the_end_is_told_to_all():
    game = finish(PICKET.start(1), "moderate")
    move = next(event for event in game.events if event.kind == "move")
    assert (bool(move.seen_by("blue")), move.seen_by("red")) == (True, None)
    told = {game.ruleset.narrate(game.events[-1].seen_by(seat), game.scenario) for seat in ("blue", "red")}
    assert [words.startswith(game.outcome.cause) for words in told] == [True]
