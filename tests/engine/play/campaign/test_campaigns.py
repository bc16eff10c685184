"""Random battles, random campaigns and designed ones."""

from dataclasses import replace
from statistics import mean

import pytest

from engine.formats import files
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid, Hex
from engine.model.limits import BadInput
from engine.play.campaign.checks import campaign_problems
from engine.play.campaign.model import Battle, Campaign, Chapter, Progress
from engine.play.campaign.progression import first_scenario, next_scenario, random_chain
from engine.play.design.random_scenarios import FORCE_SIZES, chosen_battle
from engine.play.game import Game
from engine.play.sitting import Sitting
from engine.rules.registry import ruleset_named
from engine.rules.tactical.schema.orders import EndGame, Move
from tests.support.arena import Arena, altered, is_likely, kit, next_turn
from tests.support.makers import battle, saved

rule = pytest.mark.rule
RULES = ruleset_named("tactical")


def middle(scenario, side, axis):
    return mean(unit.at[axis] for unit in scenario.units_of_side(side))


@rule("TAC-05")
@pytest.mark.parametrize(
    ("nations", "axis", "sign"),
    [
        (["mid_war_germany", "mid_war_soviet_union"], 0, 1),
        (["mid_war_soviet_union", "mid_war_germany"], 0, -1),
        (["late_war_germany", "late_war_britain"], 0, -1),
        (["korea_north_korea", "korea_united_states"], 1, 1),
    ],
)
def test_a_random_battle_has_the_chosen_forces_and_each_comes_from_its_own_edge(nations, axis, sign):
    board = random_board(Grid(30, 26), Landscape(seed=2))
    scenario = chosen_battle(RULES, board, nations, [FORCE_SIZES["medium"], FORCE_SIZES["small"]], 0, 1)
    assert [(one.nation, len(scenario.units_of_side(one.side))) for one in scenario.countries.values()] == list(
        zip(nations, (25, 10), strict=True)
    )
    assert (middle(scenario, "red", axis) - middle(scenario, "blue", axis)) * sign > 6
    assert {one.orders.stance for one in scenario.formations_of_side("red")} <= {"defend", "support"}
    assert {objective.owner for objective in scenario.objectives.values()} == {"red"}


@rule("TAC-05")
def test_every_pair_of_opponents_comes_from_opposite_edges():
    nations, opposite = RULES.catalogue.nations, [{"north", "south"}, {"east", "west"}]
    assert all(
        {edge, nations[enemy].opponents[key]} in opposite
        for key, one in nations.items()
        for enemy, edge in one.opponents.items()
    )


def halted(scenario, winner, seed=1, **losses):
    """A game that is stopped at once, with every objective held by the winner."""
    game = Game(RULES, scenario, seed)
    for unit, pieces in losses.items():
        game = altered(game, unit, pieces=pieces)
    game = altered(
        game, holders=dict.fromkeys(scenario.objectives, None if winner is None else list(scenario.sides).index(winner))
    )
    game.apply(EndGame())
    return game


@rule("TAC-93", "TAC-94")
@pytest.mark.parametrize("winner", ["blue", "red"])
def test_the_winner_attacks_on_a_new_map_with_his_own_force_against_a_new_one(winner):
    first, loser = battle(4, units=20), {"blue": "red", "red": "blue"}[winner]
    following, progress = next_scenario(halted(first, winner), random_chain(RULES, first))
    assert saved(following.board) != saved(first.board)
    assert [unit.title for unit in following.units_of_side(winner)] == [
        unit.title for unit in first.units_of_side(winner)
    ]
    assert [unit.data for unit in following.units_of_side(loser)] != [unit.data for unit in first.units_of_side(loser)]
    before, after = (sum(map(RULES.staff(one).value, one.units_of_side(loser))) for one in (first, following))
    assert after == pytest.approx(before, rel=0.1)
    assert "attack" in {one.orders.stance for one in following.formations_of_side(winner)} - {
        one.orders.stance for one in following.formations_of_side(loser)
    }
    assert [one.title for one in progress.battles] == [first.about.title]


@rule("TAC-93")
def test_a_random_campaign_is_played_to_its_end():
    scenario = battle(2, (18, 14), 10, turns=6)
    progress = random_chain(RULES, scenario)
    while True:
        game = Game(RULES, scenario, 1)
        game.auto_play({"blue": "strong", "red": "moderate"})
        record = files.from_bytes(saved(replace(game.record(), campaign=progress)))
        if (ending := record.campaign.after(scenario, game.outcome)).verdict:
            break
        scenario, progress = next_scenario(Game.resume(RULES, record), record.campaign)
    assert 2 <= len(ending.battles) <= 8


def test_after_a_draw_both_forces_go_on():
    first = battle(4)
    following, _ = next_scenario(halted(first, None), random_chain(RULES, first))
    assert following.units.keys() == first.units.keys()


@pytest.mark.slow
@rule("TAC-94")
def test_seven_in_ten_losses_are_replaced_and_three_in_ten_formations_gain_morale():
    arena = Arena()
    arena.formation("blue", "blue", morale=6)
    arena.add("blue", 2, pieces=20), arena.add("red", 20)
    results = [halted(arena.scenario, None, seed, u0=10).veterans() for seed in range(200)]
    assert is_likely((piece < units[0].data["pieces"] for _, units in results for piece in range(10, 20)), 0.7)
    assert is_likely((formations[0].data["morale"] == 7 for formations, _ in results), 0.3)
    assert {formations[1].data["morale"] for formations, _ in results} == {10}


def test_a_piece_that_has_joined_another_unit_is_not_replaced_as_well():
    arena = Arena()
    arena.rules("carry_over", replacement=100)
    remnant, _ = arena.add("blue", 2), arena.add("blue", 3, pieces=2)
    game = arena.start()
    game.apply(Move(unit=remnant, to=Hex(2, 3)))
    next_turn(game).apply(EndGame())
    assert [unit.data["pieces"] for unit in game.veterans()[1] if unit.formation == "blue"] == [3]


@rule("TAC-95")
@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([(99, 0)], None),
        ([(100, 0)], "first"),
        ([(60, 50), (60, 70)], None),
        ([(20, 10), (20, 10), (0, 90)], "second"),
        ([(2, 1)] * 7, None),
        ([(2, 1)] * 8, "first"),
    ],
)
def test_a_campaign_ends_when_a_leader_reaches_the_target_or_after_eight_battles(scores, verdict):
    battles = tuple(
        Battle(title="", result="first" if one[0] > one[1] else "second", grade="", scores=one) for one in scores
    )
    assert Progress(100, battles=battles).verdict == verdict


@rule("TAC-95")
def test_the_target_is_both_first_forces_and_stays_fixed():
    first = battle(4)
    progress = random_chain(RULES, first)
    assert progress.target == sum(map(RULES.staff(first).value, first.units.values()))
    assert next_scenario(halted(first, "blue"), progress)[1].target == progress.target


def designed():
    """Blue's Guards have a namesake in the pursuit, but none in the last stand."""
    chapters = {}
    for name in "opening", "pursuit", "stand":
        arena = Arena()
        arena.rules("carry_over", replacement=0)
        arena.scenario.about = arena.scenario.about.but(title=name)
        arena.add("blue", 1, kit(value=len(name))), arena.add("red", 20)
        if name != "stand":
            arena.formation("guards", "blue", stance="hunt" if name == "pursuit" else "attack")
            arena.amend("guards", name="Guards")
            arena.add(
                "guards", len(name) + 3 * (name == "pursuit"), kit(value=50 if name == "opening" else 1), pieces=9
            )
        arena.objective(12)
        chapters[name] = Chapter(arena.scenario)
    first = replace(chapters["opening"], following={"first": "pursuit", "second": "stand"}, carried=("guards",))
    return Campaign(chapters=chapters | {"opening": first})


@pytest.mark.parametrize(("winner", "title", "stance"), [("blue", "pursuit", "hunt"), ("red", "stand", "attack")])
def test_a_designed_campaign_branches_and_carries_over_only_the_chosen_formations(winner, title, stance):
    scenario, progress = first_scenario(files.from_bytes(saved(designed())))
    scenario.settings = scenario.settings | {"vehicle_damage": True}
    following, progress = next_scenario(halted(scenario, winner, u2=4), progress)
    (guards,) = (one for one in following.formations.values() if one.name == "Guards")
    (unit,) = following.units_under(guards.id)
    assert (following.about.title, guards.orders.stance, following.settings["vehicle_damage"]) == (title, stance, True)
    assert (unit.data["pieces"], RULES.staff(following).value(unit), len(following.units)) == (4, 200, 3)
    assert unit.at == (2, 10) or title == "stand"
    ending = halted(following, "red")
    assert progress.after(following, ending.outcome).verdict == "second"
    assert saved(progress.plan) == saved(designed())


def test_a_campaign_that_cannot_be_played_says_why_and_a_broken_file_names_its_chapter():
    plan = designed()
    assert list(campaign_problems(plan, ruleset_named)) == []
    assert plan.without("pursuit").chapters["opening"].following == {"second": "stand"}
    plan.chapters["stand"].scenario.units.clear()
    assert "“stand” cannot be played yet" in next(campaign_problems(plan, ruleset_named))
    with pytest.raises(BadInput, match="Chapter “opening”"):
        files.from_bytes(saved(plan).replace(b'"hexfront.scenario"', b'"hexfront.map"'))


def test_a_password_is_stored_only_as_a_salted_hash():
    sitting = Sitting().with_password("blue", "Grüße").with_password("red", "Grüße")
    assert "Grüße" not in sitting.model_dump_json()
    assert sitting.passwords["blue"] != sitting.passwords["red"]
    assert (sitting.admits("blue", "Grüße"), sitting.admits("blue", "")) == (True, False)
