"""Writing a plan as orders, and sketching it."""

from dataclasses import replace

import pytest

from engine.play.commander.plan import Assignment, Plan, Scheme
from engine.play.design.plan_orders import plans_as_orders
from engine.play.design.plan_sketch import sketch_plan
from engine.play.design.suggestions import starting_places
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena

TACTICAL = ruleset_named("tactical")


class Field:
    """Blue has three units in the north, and Red holds an objective in row 20. Places are rows of one column."""

    def __init__(self):
        self.arena = Arena(rows=24)
        self.scenario = self.arena.scenario
        self.grid = self.scenario.board.grid
        for row in 1, 2, 6:
            self.arena.add("blue", row)
        self.arena.add("red", 20)
        self.arena.objective(20)

    def cell(self, row):
        return self.grid.cell(self.scenario.units["u0"].at._replace(row=row))

    def part(self, units, job, goal=20, post=15, route=(), **more):
        cells = self.cell(goal), self.cell(post), tuple(map(self.cell, route))
        return Assignment("blue", tuple(units.split()), job, *cells, **{"task": "march"} | more)

    def plan(self, *parts, target=20, **more):
        scheme = Scheme("direct", (self.cell(target),)) if target is not None else Scheme("forward")
        return Plan(1, scheme, "A plan", "For a reason.", parts, **more)

    def orders(self, plan):
        plans_as_orders(TACTICAL, self.scenario, [plan]).apply(self.scenario)
        orders = self.scenario.formations["blue"].orders
        return orders.stance, [at.row for at in orders.waypoints], orders.hold_until

    def sketch(self, plan):
        return sketch_plan(plan, self.grid, "blue", starting_places(self.scenario))


@pytest.fixture
def field():
    return Field()


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ("attack", ("attack", [10, 15, 20], 1)),
        ("reserve", ("attack", [15, 20], 3)),
        ("support", ("support", [20], 1)),
        ("guard", ("defend", [10, 15], 1)),
    ],
)
def test_each_job_becomes_a_stance_with_its_waypoints(field, job, expected):
    assert field.orders(field.plan(field.part("u0 u1 u2", job, route=[10]))) == expected


def test_an_attack_that_waits_is_held(field):
    assert field.orders(field.plan(field.part("u0 u1 u2", "attack"), not_before=7)) == ("attack", [15, 20], 5)


def test_a_divided_formation_gets_the_task_of_most_of_its_units(field):
    plan = field.plan(field.part("u0", "guard", post=9), field.part("u1", "attack"), field.part("u2", "attack"))
    assert field.orders(plan) == ("attack", [15, 20], 1)


def test_scattered_garrisons_keep_their_places(field):
    plan = field.plan(field.part("u0 u1", "guard", 1, 1), field.part("u2", "guard", 6, 6), target=None)
    assert field.orders(plan) == ("defend", [], 1)


def test_orders_that_the_plan_obeyed_are_kept(field):
    field.arena.formation("blue", "blue", stance="stay")
    assert field.orders(field.plan(field.part("u0 u1 u2", "stay", orders="stay"))) == ("stay", [], 1)


def test_a_plan_neither_makes_an_exit_nor_loses_one(field):
    field.arena.objective(23)
    assert field.orders(field.plan(field.part("u0 u1 u2", "attack", goal=23), target=23)) == ("attack", [15], 1)
    field.arena.formation("blue", "blue", stance="attack", waypoints=[field.grid.hex(field.cell(23))])
    assert field.orders(field.plan(field.part("u0 u1 u2", "attack"))) == ("attack", [23], 1)


def test_a_plan_leaves_the_game_as_long_as_it_was(field):
    field.scenario.about = field.scenario.about.but(turns=None)
    for side in "blue", "red":
        field.arena.formation(side, side, stance="attack")
    length = TACTICAL.staff(field.scenario).length()
    field.orders(field.plan(field.part("u0 u1 u2", "guard"), target=None))
    assert TACTICAL.staff(field.scenario).length() == length


def test_units_on_one_way_share_an_arrow_and_the_main_effort_is_drawn_last(field):
    main = [field.part(unit, "attack", main=True) for unit in ("u0", "u1")]
    sketch = field.sketch(field.plan(*main, field.part("u2", "reserve", post=11)))
    drawn = [(axis.weight, [at.row for at in axis.hexes]) for axis in sketch.axes]
    assert drawn == [("move", [6, 11]), ("main", [1, 15, 20])]
    assert [at.row for at in sketch.reserves] == [11]


def test_nothing_is_drawn_for_units_that_have_been_lost(field):
    sketch = field.sketch(field.plan(field.part("gone", "attack"), field.part("lost", "reserve")))
    assert sketch.hexes == []


def test_a_front_is_joined_up_except_across_a_wide_gap(field):
    plan = replace(field.plan(), front=tuple(map(field.cell, (9, 3, 4, 10, 5))))
    links = {tuple(sorted(at.row for at in link)) for link in field.sketch(plan).front}
    assert links == {(3, 4), (4, 5), (9, 10)}


@pytest.mark.parametrize(("target", "weight"), [(20, "supporting"), (None, "main")])
def test_leaving_the_map_is_the_main_effort_only_if_nothing_is_attacked(field, target, weight):
    sketch = field.sketch(field.plan(field.part("u0", "exit", 23, 23), target=target))
    assert ([axis.weight for axis in sketch.axes], [at.row for at in sketch.exits]) == ([weight], [23])
