"""What the enemy is told of a hidden unit's moves, retreats and withdrawal."""

import pytest

from engine.model.triggers import Trigger
from engine.rules.operational.schema.orders import Attack, EndTurn, Move
from tests.support.sector import DE, RULES, SUPPORT, UK, US, Sector, at, end, where

pytestmark = pytest.mark.rule("OPR-12")

WATCHER_ROW = 13


def watched_sector(hidden=True, exposure=None, **watcher):
    """The allies hide, and are watched by one unit in column 4. The axis never hides."""
    sector = Sector()
    sector.side("allies", hidden=hidden)
    sector.side("axis", exposure=exposure or {})
    sector.add(DE, WATCHER_ROW, **watcher)
    return sector


def move(sector, start, goal, **data):
    """A British unit's id, and the event of its move along column 4."""
    id = sector.add(UK, start, basic=60, **data)
    (event,) = sector.start().apply(Move(unit=id, to=at(goal)))
    return id, event


def path(*rows):
    return [list(at(row)) for row in rows]


@pytest.mark.parametrize(
    ("mover", "start", "goal", "rows_seen", "fully"),
    [
        ({}, 6, 10, [10], False),
        ({}, 6, 11, [10, 11], False),
        ({}, 6, 12, [10, 11, 12], True),
        ({}, 12, 6, [12, 11, 10], True),
        ({}, 11, 6, [11, 10], False),
        (SUPPORT, 6, 11, [11], False),
        (SUPPORT, 6, 12, [11, 12], True),
    ],
)
def test_the_enemy_sees_only_the_hexes_in_range_and_which_unit_it_is_only_if_one_was_close(
    mover, start, goal, rows_seen, fully
):
    id, event = move(watched_sector(), start, goal, **mover)
    expected = {"unit": id, "path": path(*rows_seen)}
    if not fully:
        expected["guise"] = UK
    assert event.seen_by("axis").facts == expected


@pytest.mark.parametrize(("mover", "goal"), [({}, 9), (SUPPORT, 10)])
def test_a_move_that_stays_out_of_range_is_told_only_to_its_own_side_and_in_full(mover, goal):
    id, event = move(watched_sector(), 6, goal, **mover)
    assert event.seen_by("axis") is None
    assert event.seen_by("allies").facts == {"unit": id, "path": path(*range(6, goal + 1)), "ops": 2 * (goal - 6)}


def test_a_side_that_does_not_hide_shows_its_whole_path_even_to_a_hidden_enemy_but_not_its_cost():
    sector = watched_sector(hidden=False)
    sector.side("axis", hidden=True)
    id, event = move(sector, 2, 5)
    assert event.seen_by("axis").facts == {"unit": id, "path": path(2, 3, 4, 5)}


@pytest.mark.parametrize(
    ("watcher", "exposure", "weather", "first_row_seen"),
    [
        ({"abilities": ["recon"]}, {}, "clear", 8),
        ({}, {"combat_seen": 6}, "clear", 7),
        ({}, {}, "storm", 11),
    ],
)
def test_how_much_of_a_move_shows_depends_on_the_watcher_and_the_weather(watcher, exposure, weather, first_row_seen):
    sector = watched_sector(exposure=exposure, **watcher)
    sector.days({"weather": weather})
    _, event = move(sector, 5, 11)
    assert event.seen_by("axis").facts["path"] == path(*range(first_row_seen, 12))


def test_the_second_side_is_watched_in_the_same_way():
    sector = Sector()
    sector.side("axis", hidden=True)
    sector.add(US, 12)
    id = sector.add(DE, 18)
    (event,) = end(sector.start()).apply(Move(unit=id, to=at(14)))
    assert event.seen_by("allies").facts == {"unit": id, "path": path(15, 14), "guise": DE}
    assert event.seen_by("axis").facts["path"] == path(18, 17, 16, 15, 14)


def test_the_enemys_log_names_only_the_country_and_the_last_hex_seen():
    sector = watched_sector()
    _, event = move(sector, 11, 6)
    last_seen = sector.board.number(at(10))
    assert RULES.narrate(event.seen_by("axis"), sector.scenario) == f"A unit of Britain moves to {last_seen}."


@pytest.mark.parametrize(("seen_at", "hexes_seen"), [(1, 1), (2, 2)])
def test_the_attacker_sees_where_a_hidden_unit_retreats_to_only_if_that_is_in_range(seen_at, hexes_seen):
    sector = Sector().always("R")
    sector.side("axis", hidden=True)
    sector.side("allies", exposure={"combat_seen": seen_at})
    attacker = sector.add(US, 12)
    defender = sector.add(DE, 13)
    game = sector.start()
    (event,) = (event for event in game.apply(Attack(at=at(13), units=(attacker,))) if event.kind == "retreat")
    whole_path = [list(at(13)), list(where(game, defender))]
    assert event.seen_by("axis").facts == {"unit": defender, "path": whole_path}
    assert event.seen_by("allies").facts == {"unit": defender, "path": whole_path[:hexes_seen]}


@pytest.mark.parametrize(("row", "is_told"), [(12, True), (11, False)])
def test_the_enemy_learns_of_a_withdrawal_only_if_he_sees_the_unit_fully(row, is_told):
    sector = watched_sector()
    sector.add(US, 0)
    id = sector.add(UK, row)
    recall = Trigger(id="recall", when=[{"turn": {"turn": 2}}], then=[{"withdraw": {"formation": UK}}])
    sector.scenario.triggers[recall.id] = recall
    (event,) = (event for event in end(sector.start()).apply(EndTurn()) if event.kind == "withdraw")
    assert event.seen_by("allies").facts == {"unit": id}
    assert (event.seen_by("axis") is not None) == is_told
