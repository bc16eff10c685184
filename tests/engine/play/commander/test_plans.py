"""The commander's plans, as real tactical games bring them about."""

from dataclasses import replace

import pytest

from engine.grid.hexes import Hex
from engine.model.records import Objective
from engine.play.commander.doctrine import Doctrine
from engine.play.commander.plan import Scheme
from engine.rules.tactical.ai.skills import SKILLS
from engine.rules.tactical.schema.orders import EndTurn
from tests.support.arena import Arena, hand_to, kit, weapon, where
from tests.support.makers import blank


class Field(Arena):
    """Twenty-one columns of open ground. Blue starts in the north."""

    def __init__(self, turns=14):
        super().__init__()
        wide = blank(21, 24)
        wide.formations = self.scenario.formations
        self.scenario = wide
        self.board = wide.board
        self.set_about(turns=turns)

    def troops(self, formation, row, columns, pieces=4, speed=12):
        rifles = kit(weapon(reach=3), speed=speed)
        return [self.add(formation, row, rifles, pieces, col=column, hold_fire=False) for column in columns]

    def place(self, name, column, row, owner="red", value=300):
        self.scenario.objectives[name] = Objective(id=name, name=name, at=Hex(column, row), value=value, owner=owner)
        return self.board.grid.cell(Hex(column, row))


@pytest.fixture(autouse=True)
def usual_doctrine(monkeypatch):
    """The kernel's own, so that these tests do not follow the tuning of the tactical weights."""
    monkeypatch.setitem(SKILLS, "strong", replace(SKILLS["strong"], doctrine=Doctrine()))


def plan_turn(game, seat="blue", level="strong", scheme=None):
    """Let the computer play a seat's next turn while the other passes, and return its plan."""
    hand_to(game, seat)
    turn = game.view(None).turn
    while game.decision and game.view(None).turn == turn:
        is_own = game.decision.seat == seat
        game.apply(game.computer_order(level, scheme=scheme) if is_own else EndTurn())
    return game.plan(seat)


def tasks(plan, job=None):
    return {part.task for part in plan.assignments if job in (None, part.job)}


@pytest.fixture
def attack():
    """Eight platoons against three in a village."""
    field = Field()
    field.village = field.place("Aue", 10, 18)
    field.troops("blue", 2, range(6, 14))
    field.troops("red", 18, [10, 10, 11], pieces=6)
    return field


def test_an_attacker_weighs_plans_that_differ_and_each_has_its_reasons(attack):
    plans = [weighed.plan for weighed in attack.start().weighed_plans()]
    assert {"direct", "left_flank", "right_flank"} <= {plan.scheme.manner for plan in plans}
    assert len({plan.name for plan in plans}) == len(plans)
    assert all("Aue" in plan.reason and any(part.main for part in plan.assignments) for plan in plans)


def test_an_attack_waits_for_its_slow_part_and_then_goes_in_together():
    field = Field(turns=20)
    village = field.place("Aue", 10, 18)
    field.formation("fast", "blue")
    fast = field.troops("fast", 4, [9, 11], speed=28)
    slow = field.troops("blue", 2, [8, 9, 10])
    field.troops("red", 18, [10, 10, 11], pieces=8)
    game = field.start()
    plans = [plan_turn(game, scheme=Scheme("direct", (village,))) for _ in range(7)]
    assert "form_up" in {plan.of(fast[0]).task for plan in plans}
    first_in = [
        next(turn for turn, plan in enumerate(plans) if plan.of(unit).task == "assault") for unit in (fast[0], slow[0])
    ]
    assert first_in[0] == first_in[1] > 1


def test_a_flank_attack_pins_with_some_and_sends_the_rest_round(attack):
    plan = plan_turn(attack.start(), scheme=Scheme("left_flank", (attack.village,)))
    columns = {part.job: attack.board.grid.hex(part.post).col for part in plan.assignments}
    assert (plan.name, abs(columns["pin"] - 10) < columns["attack"] - 10) == ("Turn Aue from the east", True)


def test_he_attacks_what_his_goal_names_and_not_what_is_worth_most():
    field = Field()
    field.place("Rich", 3, 12, value=900)
    named = field.place("Poor", 17, 12, value=10)
    field.troops("blue", 2, range(8, 12))
    field.troops("red", 20, [10])
    assert plan_turn(field.start()).scheme.targets[0] != named
    field.add_goal("blue", "hold", objectives=["Poor"])
    assert plan_turn(field.start()).scheme.targets[0] == named


def test_the_designers_orders_are_obeyed_and_the_other_formations_are_the_commanders(attack):
    attack.formation("garrison", "blue", stance="stay")
    attack.formation("picket", "blue", stance="defend", waypoints=[(2, 6)])
    (garrison,) = attack.troops("garrison", 1, [18])
    (picket,) = attack.troops("picket", 1, [2])
    game = attack.start()
    for _ in range(4):
        plan = plan_turn(game)
    assert (where(game, garrison), plan.of(picket).task) == (Hex(18, 1), "hold")
    assert attack.board.grid.distance(where(game, picket), Hex(2, 6)) <= 2
    assert max(where(game, unit.id).row for unit in attack.scenario.units_under("blue")) > 8


def test_a_side_that_is_winning_defends_and_keeps_a_reserve():
    field = Field()
    places = field.place("West", 5, 18), field.place("East", 15, 18)
    field.troops("red", 19, range(3, 18))
    field.troops("blue", 1, range(4, 16))
    plan = plan_turn(field.start(), "red")
    assert (plan.scheme.targets, tasks(plan, "reserve")) == ((), {"reserve"})
    assert {part.goal for part in plan.assignments if part.job in ("guard", "screen")} == set(places)


def test_a_place_that_is_lost_is_counterattacked():
    field = Field()
    lost = field.place("West", 5, 14)
    field.place("East", 15, 14)
    field.add_goal("red", "hold", objectives=["West", "East"])
    field.troops("red", 22, range(12, 18))
    (raider,) = field.troops("blue", 11, [5], pieces=1)
    game = field.start(seat=None)
    plan_turn(game, "red")
    hand_to(game, "blue").apply(game.view("blue").previews(raider, Hex(5, 14))[0].order)
    plans = [plan_turn(game, "red") for _ in range(3)]
    assert {part.goal for plan in plans for part in plan.assignments if part.task == "counterattack"} == {lost}


def test_a_defender_falls_back_off_the_map_once_his_goals_reward_it():
    field = Field(turns=10)
    field.place("Aue", 10, 18)
    field.troops("red", 18, [9, 10, 11])
    field.troops("blue", 0, [10])
    field.add_goal("red", "hold", objectives=["Aue"], when="until_turn", turn=3)
    field.add_goal("red", "withdraw", edge="south", after_turn=3)
    game = field.start()
    assert "exit" not in tasks(plan_turn(game, "red"))
    while game.decision:
        plan_turn(game, "red")
    assert game.outcome.winner == "red"


def test_a_plan_is_kept_while_nothing_happens(attack):
    game = attack.start()
    first, second = plan_turn(game), plan_turn(game)
    assert (second.turn, second.made, second.scheme) == (2, 1, first.scheme)


@pytest.mark.parametrize("level", ["weak", "moderate", "strong"])
def test_no_level_leaves_a_unit_without_a_task(attack, level):
    plan = plan_turn(attack.start(), level=level)
    assert all(plan.of(unit.id) for unit in attack.scenario.units_of_side("blue"))


def test_a_formation_that_is_ordered_to_defend_does_not_go_hunting():
    field = Field()
    field.formation("blue", "blue", stance="defend")
    field.troops("blue", 8, [9, 10, 11])
    field.troops("red", 12, [10], pieces=1)
    assert tasks(plan_turn(field.start())) == {"hold"}
