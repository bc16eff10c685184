"""What triggers do to tactical ground, supply and morale."""

import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Move
from tests.support.arena import Arena, altered, kit, known, next_turn, of_kind, state, weapon, where

ON_TURN_2 = [{"turn": {"turn": 2}}]


def test_a_blown_bridge_closes_its_hexside_in_this_game_only():
    arena = Arena()
    arena.lay("road", 0, 8), arena.hexside("major_river", 4), arena.hexside("bridge", 4)
    unit = arena.add("blue", 4, kit(speed=1))
    arena.trigger(ON_TURN_2, {"bridge": {"at": (2, 4)}})
    game = next_turn(arena.start())
    assert [Hex(2, 5) in same.view("blue").reach(unit) for same in (game, altered(game))] == [False, False]
    assert Hex(2, 5) in arena.start().view("blue").reach(unit)


@pytest.mark.parametrize(("width", "ends_at"), [(1, 3), (3, None)])
def test_a_unit_on_a_bridge_that_is_blown_gets_to_the_safer_bank_or_is_lost(width, ends_at):
    arena = Arena()
    for row in range(4 - width // 2, 5 + width // 2):
        arena.across("river", row)
    arena.lay("road", 0, 10)
    unit, *_ = arena.add("blue", 4), arena.add("blue", 0), arena.add("red", 9)
    for row in range(4 - width // 2, 5 + width // 2):
        if row != 4:
            arena.trigger(ON_TURN_2, {"bridge": {"at": (2, row)}})
    arena.trigger(ON_TURN_2, {"bridge": {"at": (2, 4)}})
    game = next_turn(arena.start())
    at = where(game, unit)
    assert (at and at.row) == ends_at
    assert [facts["cause"] for facts in of_kind(game.events, "destroyed")] == ([] if ends_at else ["drowned"])


def test_felling_woods_at_once_uncovers_those_who_hid_there_and_whatever_lay_behind():
    arena = Arena()
    arena.across("woods", 5)
    scout = arena.add("blue", 1)
    lurker, behind = arena.add("red", 5, kit(traits=["concealable"])), arena.add("red", 8)
    arena.trigger([{"enters": {"side": "blue", "at": (2, 2)}}], {"terrain": {"at": (2, 5), "to": "none"}})
    game = arena.start()
    assert known(game, "blue") == {scout}
    game.apply(Move(unit=scout, to=Hex(2, 2)))
    assert known(game, "blue") == {scout, lurker, behind}


@pytest.mark.parametrize(("to", "works"), [("mines", {"fort", "mines"}), ("no_works", set())])
def test_a_change_of_works_holds_where_a_unit_has_dug_in(to, works):
    arena = Arena()
    arena.rules("engineering", infantry_dig=100, infantry_clear=0)
    unit = arena.add("blue", 3, kit(traits=["infantry"]))
    arena.trigger([{"enters": {"side": "blue", "at": (2, 2)}}], {"terrain": {"at": (2, 3), "to": to}})
    game = next_turn(arena.start())
    game.apply(Move(unit=unit, to=Hex(2, 2)))
    assert game.view("blue").map_changes().works == {Hex(2, 3): works}


def test_clearing_works_clears_hidden_mines_too():
    arena = Arena()
    arena.hide_mines("red", 3)
    unit = arena.add("blue", 2)
    arena.trigger([], {"terrain": {"at": (2, 3), "to": "no_works"}})
    assert not of_kind(altered(arena.start()).apply(Move(unit=unit, to=Hex(2, 3))), "mines")


@pytest.mark.parametrize(("by", "rating", "load"), [(20, "9", 9), (-1, "6", 6), (-100, "1", 0)])
def test_supply_shifts_a_formations_rating_and_ammunition_in_secret(by, rating, load):
    arena = Arena()
    arena.formation("other", "blue")
    unit, other = arena.add("blue", 1, kit(weapon())), arena.add("other", 2, kit(weapon()))
    arena.trigger([], {"supply": {"side": "blue", "formation": "blue", "by": by}})
    game = arena.start()
    assert [state(game, id)["ammunition"][2] for id in (unit, other)] == [load, 7]
    assert dict(altered(game).view("blue").formation_report("blue"))["Supply"] == rating
    assert [event.seen_by("red") for event in game.events if event.kind == "supply"] == [None]


def test_morale_shifts_for_a_whole_side():
    arena = Arena()
    arena.trigger([], {"morale": {"side": "blue", "by": -30}})
    game = arena.start()
    assert game.position().state["morale"] == {"blue": 7, "red": 10}
    (event,) = [event for event in game.events if event.kind == "morale"]
    assert game.ruleset.narrate(event, game.scenario) == "The morale of Blue falls by 3."
