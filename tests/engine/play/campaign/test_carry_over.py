"""Veterans in the next scenario: their replacements, their account, and the goals and triggers that name them."""

from dataclasses import replace

import pytest

from engine.formats import files
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.model.records import Calendar, Fixed, Leader
from engine.model.triggers import Variant
from engine.model.victory import Goal, Grade
from engine.play.campaign.model import RESULTS, Campaign, Chapter, Progress
from engine.play.campaign.progression import first_scenario, next_scenario, random_chain
from engine.play.endings import Resign
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.tactical.schema.orders import EndGame, Fire
from tests.support.arena import Arena, altered, hand_to, kit, next_turn, of_kind, play_out, weapon, where
from tests.support.makers import battle, saved

RULES = ruleset_named("tactical")


def field(*guards, turns=3):
    """Blue has a post and the Guards, whose units are named. Red has one gun, which kills what it fires at."""
    arena = Arena()
    arena.scenario.about = arena.scenario.about.but(turns=turns)
    arena.formation("guards", "blue", morale=6)
    arena.add("blue", 0)
    arena.add("red", 14, kit(weapon(hit=90, soft=10, reach=12)), pieces=10)
    for row, name in enumerate(guards, start=8):
        id = arena.add("guards", row)
        arena.scenario.units[id] = arena.scenario.units[id].but(name=name)
    arena.objective(0, owner="blue")
    return arena


def named(scenario, name):
    return next(unit for unit in scenario.units.values() if unit.name == name)


def fought(scenario, *victims):
    """A game that is stopped once Red has destroyed some units."""
    game = hand_to(Game(RULES, scenario, 1), "red")
    for name in victims:
        target = named(scenario, name)
        shot = Fire(unit="u1", at=target.at)
        while where(game, target.id):
            if game.refusal(shot):
                next_turn(game, "red")
            game.apply(shot)
    game.apply(EndGame())
    return game


def linked(first, second, carried=("guards",), replacements=0):
    chapter = Chapter(first, dict.fromkeys(RESULTS, "b"), carried, replacements=replacements)
    return files.from_bytes(saved(Campaign(chapters={"a": chapter, "b": Chapter(second)})))


def after(second, *victims, first=None, **terms):
    """The second scenario and the progress, once some of the Guards have died in the first."""
    first = first or field("Anna", "Bert", turns=20)
    scenario, progress = first_scenario(linked(first.scenario, second.scenario, **terms))
    following, progress = next_scenario(fought(scenario, *victims), progress)
    assert errors(RULES.problems(following)) == []
    return following, progress


def goal(arena, id, side, **aim):
    arena.scenario.goals[id] = Goal(id=id, side=side, aim=aim)


def grade(arena, id, side, *goals, **terms):
    arena.scenario.grades[id] = Grade(id=id, name=id, side=side, goals=goals, **terms)


@pytest.mark.parametrize(
    ("replacements", "rules_own", "pieces"), [(0, 100, 4), (100, 0, 9), (None, 100, 9), (None, 0, 4)]
)
def test_a_chapter_sets_the_replacements_and_the_account_shows_them(replacements, rules_own, pieces):
    first = field("Anna")
    first.rules("carry_over", replacement=rules_own, seasoning=100)
    first.scenario.units["u2"] = first.scenario.units["u2"].with_data(pieces=9)
    scenario, progress = first_scenario(linked(first.scenario, field("Anna").scenario, replacements=replacements))
    game = altered(Game(RULES, scenario, 1), "u2", pieces=4)
    game.apply(EndGame())
    following, progress = next_scenario(game, progress)
    assert named(following, "Anna").data["pieces"] == pieces
    record = replace(Game(RULES, following, 1).record(), campaign=progress)
    (guards,) = files.from_bytes(saved(record)).campaign.carried
    (anna,) = guards.units
    assert (guards.side, guards.experience) == (0, "Morale 6 → 7")
    assert (anna.began, anna.lost, anna.replaced, anna.goes_on) == (90, 50, 10 * pieces - 40, 10 * pieces)


def test_replacements_beyond_all_losses_are_refused(tmp_path):
    raw = saved(linked(field().scenario, field().scenario, replacements=55))
    (tmp_path / "a.campaign.json").write_bytes(raw.replace(b'"replacements": 55', b'"replacements": 155'))
    with pytest.raises(BadInput, match="replacements"):
        files.load(tmp_path / "a.campaign.json")


def test_goals_and_triggers_follow_a_veteran_to_his_new_id():
    second = field("Bert", "Anna")
    goal(second, "kill", "red", destroy={"unit": "u2"})
    second.trigger([{"any_of": [{"destroyed": {"unit": "u2"}}]}], {"message": {"text": "Bert has fallen."}})
    following, _ = after(second)
    assert named(following, "Bert").id != "u2"
    assert fought(following, "Anna").outcome.goals == {"kill": False}
    game = fought(following, "Bert")
    assert (game.outcome.winner, of_kind(game.events, "message")) == ("red", [{"text": "Bert has fallen."}])


def test_a_goal_about_a_dead_unit_lapses_and_the_rest_decide():
    second = field("Anna", "Bert")
    goal(second, "save", "blue", preserve={"unit": "u2"})
    goal(second, "post", "blue", hold={"objectives": ["o0"]})
    goal(second, "both", "blue", combination={"goals": ["save", "post"], "needs": "so_many", "count": 2})
    goal(second, "kill", "red", destroy={"unit": "u2"})
    goal(second, "rout", "red", destroy={"formation": "guards"})
    grade(second, "Held", "blue", "both")
    grade(second, "Beheaded", "red", "kill", rank="decisive", sudden_death=True)
    grade(second, "Routed", "red", "rout", rank="clear")
    following, _ = after(second, "Anna")
    assert (list(following.goals), list(following.grades)) == (["post", "both", "rout"], ["Held", "Routed"])
    outcome = play_out(Game(RULES, following, 1))
    assert (outcome.grade, outcome.turns) == ("Held", 3)
    assert fought(following, "Bert").outcome.grade == "Routed"


def test_a_veteran_who_fills_a_dead_comrades_hex_does_not_take_his_goal():
    second = field("Anna")
    goal(second, "save", "blue", preserve={"unit": "u2"})
    following, _ = after(second, "Anna")
    assert (named(following, "Bert").at, following.goals) == (Hex(2, 8), {})


def test_if_a_side_is_left_nothing_to_win_points_decide():
    second = field("Anna")
    goal(second, "escape", "blue", exit={"formation": "guards", "edge": "north"})
    goal(second, "post", "red", hold={"objectives": ["o0"]})
    grade(second, "Away", "blue", "escape")
    grade(second, "Taken", "red", "post")
    second.trigger([{"goal": {"goal": "post"}}])
    following, _ = after(second, "Anna", "Bert")
    assert (following.goals, following.grades, following.triggers) == ({}, {}, {})
    assert play_out(Game(RULES, following, 1)).winner == "blue"


def test_an_earlier_death_sets_off_a_trigger_but_cannot_decide_the_game():
    second = field("Anna", "Bert")
    anna = {"unit": "u2"}
    red_wins = {"end": {"winner": "red"}}
    second.amend("red", fixed=Fixed(until_turn=None))
    second.trigger([{"destroyed": anna}], {"release": {"formation": "red"}}, red_wins, id="fallen")
    second.trigger([{"after": {"trigger": "fallen", "turns": 1}}], red_wins)
    second.trigger([{"turn": {"turn": 2}}, {"unless": {"exited": anna}}], red_wins)
    second.trigger([{"spotted": anna}], id="seen")
    second.trigger([{"fired": {"trigger": "seen"}}], id="then")
    second.trigger([{"destroyed": anna}, {"destroyed": {"unit": "u3"}}], red_wins, id="both")
    following, _ = after(second, "Anna")
    assert following.triggers.keys().isdisjoint({"seen", "then"})
    game = Game(RULES, following, 1)
    assert (play_out(game).turns, game.outcome.winner, len(of_kind(game.events, "freed"))) == (3, "blue", 1)


def test_a_variant_may_still_act_on_a_formation_that_was_wiped_out():
    second = field("Anna")
    second.scenario.variants["v"] = Variant(id="v", then=[{"withdraw": {"formation": "guards"}}])
    following, _ = after(second, "Anna", "Bert")
    assert play_out(Game(RULES, following, 1)).turns == 3


def test_a_side_whose_only_formation_was_wiped_out_fights_with_the_designers_units():
    second = field("Anna")
    del second.scenario.units["u0"]
    following, progress = after(second, "Anna", "Bert")
    assert (following.units, progress.carried[0].relieved) == (second.scenario.units, True)


def test_formations_that_join_keep_their_chain_of_command_and_lose_their_constraints():
    first, second = field("Anna"), field()
    first.formation("corps", "blue")
    first.amend("guards", name="Guards", parent="corps", fixed=Fixed(until_turn=None))
    following, _ = after(second, first=first, carried=("corps",))
    chain = following.chain_of_command(named(following, "Anna").formation)
    assert [(formation.name, formation.fixed) for formation in chain] == [("Guards", None), ("", None)]


def test_two_formations_of_one_name_each_take_their_own_place():
    def two_companies(*names):
        arena = field()
        for row, (battalion, name) in enumerate(names, start=3):
            arena.formation(battalion, "blue"), arena.formation(f"{battalion}_a", "blue")
            arena.amend(f"{battalion}_a", name="A Company", parent=battalion)
            id = arena.add(f"{battalion}_a", row)
            arena.scenario.units[id] = arena.scenario.units[id].but(name=name)
        return arena

    first = two_companies(("1st", "Anna"), ("2nd", "Bert"))
    following, _ = after(two_companies(("2nd", "X"), ("1st", "Y")), first=first, carried=("1st", "2nd"))
    assert [named(following, name).formation for name in ("Anna", "Bert")] == ["1st_a", "2nd_a"]


def test_a_leader_lives_and_dies_with_his_unit_and_a_new_one_may_join():
    first, second = field("Anna", "Bert", "Carl", turns=20), field("Anna", "Bert", "Carl")
    for arena, leaders in (first, {"u2": "Ney", "u3": "Foy"}), (second, {"u2": "Ney", "u4": "Soult"}):
        for id, name in leaders.items():
            arena.scenario.units[id] = arena.scenario.units[id].but(leader=Leader(name=name))
    following, _ = after(second, "Anna", first=first, replacements=100)
    leaders = [named(following, name).leader for name in ("Anna", "Bert", "Carl")]
    assert [leader and leader.name for leader in leaders] == [None, "Foy", "Soult"]


def test_a_side_that_loses_on_goals_gains_nothing_by_its_points():
    arena = field()
    goal(arena, "live", "red", losses={"share": 50})
    game = Game(RULES, arena.scenario, 1)
    outcome = play_out(game)
    assert (outcome.winner, outcome.scores["blue"] > outcome.scores["red"]) == ("red", True)
    blue, red = Progress().after(game.scenario, outcome).totals
    assert blue < red


def test_a_random_sequel_drops_what_belonged_to_the_last_battle_and_its_date_follows_on():
    first = battle(4)
    first.about = first.about.but(calendar=Calendar(start="1943-12-31 07:30", minutes=10), first="red")
    first.goals["old"] = Goal(id="old", side="red", aim={"preserve": {"unit": next(reversed(first.units))}})
    first.grades["old"] = Grade(id="old", side="red", goals=["old"])
    first.variants["old"] = Variant(id="old")
    first.formations = {id: one.but(fixed=Fixed(), hidden=True) for id, one in first.formations.items()}
    free = next(at for at in map(first.board.grid.hex, range(99)) if at not in first.stacks())
    first.sides = {id: side.but(minefields=(free,)) for id, side in first.sides.items()}
    game = hand_to(Game(RULES, first, 1), "red")
    game.apply(Resign())
    following, progress = next_scenario(game, random_chain(RULES, first))
    assert (following.about.calendar.start, following.about.calendar.minutes) == ("1944-01-01 07:30", 10)
    assert ("old" in following.goals | following.grades, following.variants, following.about.first) == (False, {}, None)
    assert not any(formation.fixed or formation.hidden for formation in following.formations.values())
    assert not any(side.minefields for side in following.sides.values())
    assert {formation.side for formation in progress.carried} == {0}
    assert any(goal.side == "blue" and goal.aim.hold for goal in following.goals.values())
    assert play_out(Game(RULES, following, 1)).winner == "red"
