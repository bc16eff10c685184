"""How much of a move the enemy sees, and where travel stops."""

import pytest

from engine.rules.theater.schema.orders import Course, Directive, EndTurn
from tests.support.front import BLUE, RED, Front, at, going, plotting, seen, turn, unit, where
from tests.support.makers import true_state

WATCHER = (5, 7)
"""It is next to rows 7 and 8 of column 4."""


def road(**options):
    """A red unit in row 4 of a road that runs past a blue one. Each hex costs 1 MP."""
    front = Front(**options)
    front.link("road", 2, 12)
    front.rules("movement", disengaging=0)
    front.add(BLUE, WATCHER)
    return front, front.add(RED, 4)


def rows_seen(event, seat):
    """The rows of the path that a seat is shown, or None if it learns nothing of the move."""
    told = event.seen_by(seat)
    return told and [row for _, row in told.facts["path"]]


@pytest.mark.rule("THR-69")
def test_the_enemy_learns_nothing_of_travel_that_never_comes_next_to_him():
    front, id = road()
    (event,) = front.start().apply(going(id, 5, 6))
    assert rows_seen(event, RED) == [4, 5, 6]
    assert rows_seen(event, BLUE) is None


@pytest.mark.rule("THR-69")
def test_the_enemy_sees_travel_from_the_hex_in_which_he_first_spots_it_to_its_end():
    front, id = road()
    front.side(RED, fair=100)  # Red knows of the watcher already, and so drives on past him.
    (event,) = front.start().apply(going(id, 5, 6, 7, 8, 9, 10))
    assert rows_seen(event, RED) == [4, 5, 6, 7, 8, 9, 10]
    assert event.seen_by(BLUE).facts == {"unit": id, "guise": RED, "path": [[4, 7], [4, 8], [4, 9], [4, 10]]}


@pytest.mark.rule("THR-69")
def test_the_enemy_sees_all_the_travel_of_a_unit_that_he_had_spotted_before():
    front, id = road()
    front.side(BLUE, fair=100)
    (event,) = front.start().apply(going(id, 5, 6, 7))
    assert rows_seen(event, BLUE) == [4, 5, 6, 7]


@pytest.mark.rule("THR-16", "THR-69")
def test_travel_stops_at_a_new_enemy_and_is_seen_whole_once_it_is_resumed():
    front, id = road()
    game = front.start()
    (first,) = game.apply(going(id, 5, 6, 7, 8, 9))
    assert (rows_seen(first, RED), rows_seen(first, BLUE)) == ([4, 5, 6, 7], [7])
    (second,) = game.apply(going(id, 8, 9))
    assert rows_seen(second, BLUE) == [7, 8, 9]


@pytest.mark.rule("THR-69")
def test_with_intelligence_unlimited_all_travel_is_seen_and_no_enemy_stops_it():
    front, id = road(limited_intelligence=False)
    (event,) = front.start().apply(going(id, 5, 6, 7, 8, 9))
    assert rows_seen(event, RED) == rows_seen(event, BLUE) == [4, 5, 6, 7, 8, 9]


@pytest.mark.rule("THR-72")
def test_travel_stops_where_a_false_unit_vanishes():
    front = Front()
    front.side(RED, fewest_ghosts=99, most_ghosts=99)
    front.add(RED, 8)
    front.link("road", 9, 16)
    id = front.add(BLUE, 15)
    game = front.start()
    game.apply(EndTurn())
    assert at(12) in seen(game, BLUE)
    game.apply(going(id, 14, 13, 12))
    assert where(game, id) == at(13)


@pytest.mark.rule("THR-69")
@pytest.mark.parametrize(("recce", "shown"), [(0, [None, [7]]), (100, [[5, 6], [6, 7]])])
def test_the_enemy_sees_a_maneuver_only_from_where_he_spots_it(recce, shown):
    front = Front()
    front.side(BLUE, fair=recce)
    front.add(BLUE, WATCHER)
    id = front.add(RED, 5)
    events = turn(front.start(), [plotting(id, 6, 7)])
    assert [rows_seen(event, BLUE) for event in events if event.kind == "maneuver"] == shown


@pytest.mark.rule("THR-16", "THR-22")
def test_travel_ends_at_its_first_illegal_step_and_pays_only_for_those_before():
    front, id = road()
    front.rules("movement", fatigue=3)
    game = front.start()
    (event,) = game.apply(going(id, 5, 6, 2, 7))
    assert (where(game, id), event.facts["mps"]) == (at(6), 2)
    assert (unit(game, id).mps, unit(game, id).readiness) == (10, 94)


@pytest.mark.rule("THR-25")
def test_travel_in_a_directive_that_cannot_begin_leaves_the_plot_standing():
    front, id = road()
    game = front.start()
    game.apply(plotting(id, 3))
    assert game.apply(Directive(travels=(Course(unit=id, path=(at(9),)),))) == []
    turn(game)
    assert where(game, id) == at(3)


def test_travel_past_a_waypoint_reaches_it_for_the_formation():
    front = Front()
    front.link("road", 2, 12)
    front.formation(RED, orders={"stance": "attack", "waypoints": [at(6), at(20)]})
    id = front.add(RED, 4)
    game = front.start()
    game.apply(going(id, 5, 6, 7, 8, 9))
    assert true_state(game).standing.legs == {RED: 1}
