"""Goals and grades, played through real orders on a small tactical field."""

import pytest

from engine import check
from engine.grid.hexes import Hex
from engine.model.victory import Goal, Grade
from engine.model.victory_wording import goal_in_words, grade_terms, how_to_win
from engine.play.design.victory_presets import PRESETS, preset_victory
from engine.rules.tactical.schema.orders import Fire, Leave, Move
from tests.support.arena import Arena, hand_to, kit, next_turn, of_kind, play_out, weapon

DEADLY = kit(weapon(hit=90, soft=10, reach=12))


class Field(Arena):
    """Six turns, with a neutral objective in row 3."""

    def __init__(self):
        super().__init__(rows=12)
        self.scenario.about = self.scenario.about.but(turns=6)
        self.objective(3, neutral=True, name="the bridge")

    def goal(self, side, kind, secret=False, **terms):
        id = f"g{len(self.scenario.goals)}"
        if kind == "hold":
            terms.setdefault("objectives", ["o3"])
        self.scenario.goals[id] = Goal(id=id, side=side, aim={kind: terms}, secret=secret)
        return id

    def grade(self, side, rank, *goals, **more):
        id = f"v{len(self.scenario.grades)}"
        self.scenario.grades[id] = Grade(id=id, side=side, rank=rank, goals=goals, **more)


def until(game, turn, seat="blue"):
    while game.view(None).turn < turn:
        next_turn(game, seat)
    return hand_to(game, seat)


def move(game, unit, row):
    game.apply(Move(unit=unit, to=Hex(2, row)))


def shoot(game, firer, row, target):
    while any(counter.id == target for counter in game.view(None).counters()):
        game.apply(Fire(unit=firer, at=Hex(2, row)))


def standing(game, seat, goal):
    report = next(report for report in game.victory(seat).goals if report.id == goal)
    return report.status, report.figures


@pytest.mark.parametrize(
    ("terms", "met"),
    [
        ({"when": "at_the_end"}, False),
        ({"when": "ever"}, True),
        ({"when": "at_turn", "turn": 1}, False),
        ({"when": "at_turn", "turn": 3}, True),
        ({"when": "at_turn", "turn": 4}, False),
        ({"when": "by_turn", "turn": 1}, False),
        ({"when": "by_turn", "turn": 5}, True),
        ({"when": "for_turns", "turn": 2}, True),
        ({"when": "for_turns", "turn": 3}, False),
        ({"when": "until_turn", "turn": 3}, False),
    ],
)
def test_an_objective_that_is_held_as_turns_2_and_3_end(terms, met):
    field = Field()
    blue, red = field.add("blue", 1), field.add("red", 6)
    goal = field.goal("blue", "hold", **terms)
    game = until(field.start(), 2)
    move(game, blue, 3), move(game, blue, 1)
    move(until(game, 4, "red"), red, 3)
    outcome = play_out(game)
    assert (outcome.goals[goal], outcome.winner, outcome.grade) == (met, "blue" if met else "red", "Victory")


@pytest.mark.parametrize(("lost_in", "met"), [(3, False), (4, True)])
def test_holding_until_a_turn_is_settled_as_that_turn_ends_and_both_sides_are_told(lost_in, met):
    field = Field()
    field.objective(3, owner="blue", name="the bridge")
    _, red = field.add("blue", 0), field.add("red", 6)
    goal = field.goal("blue", "hold", when="until_turn", turn=3)
    game = field.start()
    assert standing(game, "red", goal) == ("on_course", "Held")
    move(until(game, lost_in, "red"), red, 3)
    assert play_out(game).goals[goal] is met
    (told,) = [event for event in game.events if event.kind == "goal"]
    words = f"A goal is {'met' if met else 'missed'} by Blue: Hold the bridge until the end of turn 3."
    assert (told.turn, game.ruleset.narrate(told.seen_by("red"), game.scenario)) == (3, words)


def test_a_force_may_withdraw_only_by_its_edge_and_after_its_turn():
    field = Field()
    leaver, stayer = field.add("blue", 0), field.add("blue", 2)
    goal = field.goal("blue", "withdraw", share=50, edge="north", after_turn=2)
    game = until(field.start(), 2)
    assert game.refusal(Leave(unit=leaver, by_exit=True)) == "It may not leave until turn 3."
    until(game, 3)
    assert game.refusal(Leave(unit=stayer, by_exit=True))
    assert standing(game, "blue", goal) == ("behind", "0% has left")
    game.apply(Leave(unit=leaver, by_exit=True))
    assert standing(game, "blue", goal) == ("met", "50% has left")
    assert play_out(game).winner == "blue"


def test_a_side_that_has_left_the_field_is_not_wiped_out():
    field = Field()
    unit = field.add("blue", 0)
    field.goal("blue", "exit", share=100, edge="north")
    game = field.start()
    game.apply(Leave(unit=unit, by_exit=True))
    assert (game.outcome.winner, game.outcome.cause) == ("blue", "No units of Blue are left on the map.")


def test_one_kill_is_a_destroyed_target_a_unit_not_preserved_and_a_third_lost():
    field = Field()
    gun = field.add("blue", 1, DEADLY, pieces=20)
    victim, *_ = (field.add("red", row) for row in (3, 8, 9))
    goals = [
        field.goal("blue", "destroy", unit=victim),
        field.goal("blue", "destroy", share=34),
        field.goal("red", "preserve", unit=victim, share=1),
        field.goal("red", "preserve", formation="red", share=66),
        field.goal("red", "losses", share=33),
        field.goal("red", "losses", share=32),
    ]
    game = field.start()
    shoot(game, gun, 3, victim)
    assert [standing(game, "blue", goal)[0] for goal in goals] == ["met", *["unknown"] * 5]
    assert standing(game, "blue", goals[1])[1] == "33% seen destroyed"
    assert standing(game, "red", goals[4]) == ("on_course", "33% lost")
    assert list(play_out(game).goals.values()) == [True, False, False, True, True, False]


@pytest.mark.parametrize(("enemy_col", "guard", "is_open"), [(5, False, True), (3, False, False), (3, True, True)])
def test_an_enemy_beside_a_road_cuts_it_unless_a_friend_stands_there(enemy_col, guard, is_open):
    field = Field()
    field.lay("road", 0, 11)
    field.add("blue", 0), field.add("red", 6, col=enemy_col)
    for row in (6, 7) if guard else ():
        field.add("blue", row)
    goal = field.goal("blue", "line", start=(2, 0), end=(2, 11))
    assert play_out(field.start()).goals[goal] is is_open


def test_a_lead_needs_its_margin():
    field = Field()
    field.add("blue", 1)
    field.trigger([])
    goals = [field.goal("blue", "lead", margin=margin) for margin in (7, 8)] + [field.goal("red", "lead", margin=-7)]
    assert [play_out(field.start()).goals[goal] for goal in goals] == [True, False, True]


@pytest.mark.parametrize(
    ("needs", "count", "met"), [("all", 2, False), ("any", 2, True), ("so_many", 2, True), ("so_many", 3, False)]
)
def test_goals_combine_and_an_enemys_counts_when_he_fails_in_it(needs, count, met):
    field = Field()
    parts = [field.goal("blue", "losses"), field.goal("blue", "hold"), field.goal("red", "hold")]
    both = field.goal("blue", "combination", goals=parts, needs=needs, count=count)
    assert play_out(field.start()).goals[both] is met


@pytest.mark.parametrize(
    ("blue", "red", "result"),
    [
        ("clear", "marginal", ("blue", "Clear victory")),
        ("clear", "decisive", ("red", "Decisive victory")),
        ("clear", "clear", (None, "Draw")),
        ("draw", None, (None, "Draw")),
        (None, None, ("red", "They shall not pass")),
    ],
)
def test_the_greatest_grade_that_is_earned_decides(blue, red, result):
    field = Field()
    for side, rank in ("blue", blue), ("red", red):
        field.grade(side, rank or "decisive", field.goal(side, "losses" if rank else "hold"))
    field.grade("red", "marginal", name="They shall not pass")
    game = field.start()
    outcome = play_out(game)
    assert (outcome.winner, outcome.grade) == result
    assert of_kind(game.events, "end")[0]["grade"] == outcome.grade


def test_sudden_death_comes_as_a_turn_ends_and_never_for_what_a_side_may_yet_do():
    field = Field()
    blue = field.add("blue", 1)
    takes = field.goal("blue", "hold", when="by_turn", turn=4)
    field.grade("blue", "decisive", takes, sudden_death=True)
    field.grade("red", "clear", takes, sudden_death=True)
    idle = play_out(field.start())
    game = until(field.start(), 2)
    move(game, blue, 3)
    assert game.outcome is None
    quick = play_out(game)
    assert [(outcome.winner, outcome.turns) for outcome in (idle, quick)] == [("red", 4), ("blue", 2)]


def test_a_side_that_is_wiped_out_loses_whatever_its_goals():
    field = Field()
    victim, gun = field.add("blue", 3), field.add("red", 6, DEADLY, pieces=20)
    field.goal("blue", "hold", when="ever")
    game = until(field.start(), 2, "red")
    shoot(game, gun, 3, victim)
    assert (list(game.outcome.goals.values()), game.outcome.winner) == ([True], "red")


def test_a_secret_goal_is_kept_from_the_enemy_until_the_game_is_over():
    field = Field()
    field.add("blue", 3)
    goal = field.goal("blue", "hold", secret=True, when="at_turn", turn=1)
    field.grade("blue", "clear", goal), field.grade("red", "clear", goal)
    game = until(field.start(), 2)
    assert [(report.text, report.status) for report in game.victory("red").goals] == [("A secret goal.", "unknown")]
    assert (game.victory("red").prospect, game.victory("blue").prospect) == ("", "Clear victory for Blue")
    assert [event for event in game.events if event.kind == "goal" and event.seen_by("red")] == []
    assert "bridge" not in " ".join(how_to_win(game.scenario, "blue", "red") + how_to_win(game.scenario, "red", "red"))
    play_out(game)
    assert game.victory("red").goals[0].text == "Hold the bridge at the end of turn 1."


def test_an_objective_is_worth_what_the_latest_value_for_its_holder_says():
    def score(side, *worth):
        field = Field()
        field.objective(3, value=100, owner=side, worth=worth)
        return play_out(field.start()).scores[side]

    worth = {"side": "red", "points": 30}, {"from_turn": 7, "points": 1}
    assert [score("blue", *worth), score("red", *worth), score("red", *worth, {"from_turn": 6, "points": 5})] == [
        100,
        30,
        5,
    ]


def test_goals_read_as_orders():
    field = Field()
    takes = field.goal("blue", "hold", when="by_turn", turn=12)
    field.grade("blue", "clear", takes, field.goal("blue", "losses", share=33))
    field.grade("red", "clear", takes)
    scenario = field.scenario
    assert [grade_terms(scenario, grade) for grade in scenario.grades.values()] == [
        "Take the bridge by turn 12, and lose no more than a third of the force.",
        "Do not let Blue take the bridge by turn 12.",
    ]
    leaves = field.goal("red", "withdraw", edge="south", after_turn=8)
    assert (
        goal_in_words(scenario, scenario.goals[leaves]) == "Withdraw half of the force by the south edge after turn 8."
    )


@pytest.mark.parametrize(
    ("kind", "terms", "severity", "saying"),
    [
        ("hold", {"objectives": []}, "error", "names no objective"),
        ("hold", {"count": 2}, "warning", "it needs 2 of only 1 objective"),
        ("hold", {"when": "at_turn", "turn": 7}, "warning", "the scenario has only 6 turns"),
        ("hold", {"when": "by_turn", "turn": 2}, "warning", "cannot get to the bridge by turn 2"),
        ("exit", {}, "error", "has no edge or zone to leave by"),
        ("exit", {"edge": "north"}, "warning", "no unit can get to the north edge by turn 6"),
        ("withdraw", {"edge": "south", "after_turn": 6}, "warning", "no unit may leave until turn 7"),
        ("destroy", {"formation": "blue"}, "error", "names units that are not the enemy's"),
        ("line", {"start": (2, 0), "end": (2, 9)}, "warning", "no road joins its two ends"),
        ("supplied", {}, "error", "needs supply lines"),
        ("combination", {"goals": ["g0"]}, "error", "is part of itself"),
    ],
)
def test_a_goal_that_cannot_be_met_is_a_problem(kind, terms, severity, saying):
    field = Field()
    field.add("blue", 11, kit(speed=1)), field.add("red", 0, col=5)
    field.goal("blue", kind, **terms)
    assert [problem.severity for problem in check(field.scenario) if saying in problem.message] == [severity]


def assault():
    field = Field()
    field.objective(9, owner="red"), field.scenario.objectives.pop("o3")
    field.formation("blue", "blue", stance="attack"), field.formation("red", "red", stance="defend")
    field.add("blue", 1), field.add("red", 9)
    return field


@pytest.mark.parametrize("gift", ["points", "goal", None])
def test_an_attacker_who_has_already_won_is_a_problem(gift):
    field = assault()
    if gift == "points":
        field.trigger([], {"points": {"side": "blue", "points": 2600}})
    elif gift:
        field.goal("blue", "losses")
    said = [problem.message for problem in check(field.scenario)]
    assert said == ["The attacking side, Blue, has already won as the game starts."] * bool(gift)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_no_problems_and_gives_nothing_to_an_attacker_who_stays_at_home(preset):
    field = assault()
    preset_victory(field.scenario, preset, "blue", 6).apply(field.scenario)
    assert check(field.scenario) == []
    # In a withdrawal it is the defender who has to move.
    assert play_out(field.start()).winner == ("blue" if preset == "withdrawal" else "red")
