"""Goals, exits, constraints and the effects of triggers, under the operational rules."""

from engine.play.kernel.leaving import ONLY_BY_EXIT
from engine.play.special_rules.choices import Choose
from engine.play.testing.case import finish
from engine.rules.operational.schema.orders import Act, Bridge, Leave, Leg, Lift, March, Move, Place
from tests.support.sector import (
    DE,
    US,
    Sector,
    at,
    attack,
    end,
    march,
    next_turn,
    ops,
    own_view,
    penalty,
    reloaded,
    report,
    steps,
    told,
    unit,
    where,
)


def standing(game, goal, seat=None):
    return next(report for report in game.victory(seat).goals if report.id == goal)


def test_a_unit_leaves_by_its_goals_edge_once_its_turn_has_come_and_is_no_loss():
    sector = Sector()
    runner, _ = sector.add(US, 1, steps=2), sector.add(US, 5)
    goal = sector.goal("allies", withdraw={"share": 40, "edge": "north", "after_turn": 1})
    game = sector.start()
    assert game.refusal(Leave(unit=runner)) == "It can leave only by the north edge."
    march(game, runner, 0)
    assert game.refusal(Leave(unit=runner)) == "It may not leave until turn 2."
    next_turn(game)
    game.apply(own_view(game).actions(runner)[0].order)
    assert told(game, "axis")[-1].startswith("u0 leaves the map")
    assert (standing(game, goal).status, standing(game, goal).figures) == ("met", "40% has left")
    assert report(reloaded(game), "Orders of battle")["u0"][0] == "Has left the map"
    assert game.view(None).scores["axis"] == 0


def test_a_seat_knows_its_own_goals_and_those_of_the_enemy_that_are_not_secret():
    sector = Sector()
    secret, public = (sector.goal("allies", secret=secret, exit={"edge": "south"}) for secret in (True, False))
    game = sector.start()
    known = [[goal.id for goal in game.view(seat).knowledge.goals] for seat in ("allies", "axis")]
    assert known == [[secret, public], [public]]


def test_the_computer_holds_until_its_turn_and_then_withdraws():
    sector = Sector()
    sector.about(turns=9)
    sector.objective(18)
    sector.formation(DE, orders={"stance": "defend"})
    for row in 18, 18, 19, 19:
        sector.add(DE, row)
    sector.goal("axis", hold={"objectives": ["o0"], "when": "until_turn", "turn": 4})
    sector.goal("axis", withdraw={"share": 50, "edge": "south", "after_turn": 4})
    game = finish(sector.start(), "moderate")
    assert game.outcome.goals == {"g0": True, "g1": True}
    assert min(event.turn for event in game.events if event.kind == "exit") == 5


def test_the_computer_makes_for_an_objective_that_its_goal_names_though_it_is_worth_nothing():
    sector = Sector()
    sector.about(turns=6)
    sector.objective((1, 14), value=0)
    sector.objective((8, 19), value=0)
    sector.formation(US, orders={"stance": None})
    sector.add(US, 10)
    sector.goal("allies", hold={"objectives": ["o1"], "when": "by_turn", "turn": 5})
    assert finish(sector.start(), "strong").outcome.winner == "allies"


def test_an_objective_pays_each_side_its_own_value_from_its_turn():
    sector = Sector()
    sector.objective(5, value=10)
    sector.amend("objectives", "o0", worth=[{"side": "allies", "from_turn": 2, "points": 30}])
    sector.trigger(3, {"value": {"objective": "o0", "points": 1}})
    game = next_turn(sector.start(), 3)
    assert game.view(None).standings()["allies"] == [10, 40, 41]


def test_a_fixed_unit_fights_but_neither_moves_nor_boards():
    sector = Sector().always("-")
    sector.link("road", 3, 6)
    front, rear = sector.add(US, 12), sector.add(US, 5)
    sector.add(DE, 13)
    sector.amend("formations", US, name="The corps", fixed={"until_turn": 2})
    game = sector.start()
    orders = Move(unit=rear, to=at(6)), March(legs=(Leg(unit=rear, to=at(6)),)), Act(unit=rear, deed="truck")
    assert {game.refusal(order) for order in orders} == {"The corps is fixed until turn 2."}
    assert (own_view(game).reach(rear), own_view(game).searches(US)["Not yet moved"]) == ([], [])
    assert report(game, "Orders of battle", "allies")[rear][0] == "On the map, fixed"
    assert attack(game, front)["attackers"] == [front]
    assert march(next_turn(game), rear, 6) == 2


def test_a_reserve_that_is_bought_as_a_turn_begins_comes_in_that_turn():
    sector = Sector()
    sector.formation(US, "reserve", arrival={"turn": None, "entry": at(3)})
    reserve = sector.add(US, None, "reserve")
    sector.trigger(2, {"choice": {"side": "allies", "then": [{"release": {"formation": US + "reserve"}}]}})
    game = reloaded(next_turn(sector.start()))
    assert own_view(game).reach("u1") == []
    game.apply(Choose(option=1))
    assert (game.decision.seat, where(game, reserve), ops(game, reserve)) == ("allies", at(3), 14)


def test_an_alert_releases_a_reserve_that_has_a_choice_of_entries():
    sector = Sector()
    sector.objective(13, alert=25, alerted=DE)
    sector.formation(DE, "reserve", arrival={"turn": None, "entry": at(20), "other_entries": [at(22)]}, on_alert=True)
    reserve, raider = sector.add(DE, None, "reserve"), sector.add(US, 12)
    game = sector.start()
    march(game, raider, 13)
    next_turn(game).apply(Choose(option=1))
    assert where(end(game), reserve) == at(22)


def test_only_its_own_side_is_told_that_a_reinforcement_is_delayed():
    sector = Sector()
    sector.about(calendar={"start": "1944-06-06 06:00"})
    sector.formation(US, "late", arrival={"turn": 2, "entry": at(3), "delay_chance": 95})
    late = sector.add(US, None, "late")
    game = sector.start()
    assert report(game, "Orders of battle", "allies")[late][0] == "Arrives on turn 2 (7 June), unless delayed"
    next_turn(game)
    assert [report(game, "Orders of battle", seat)[late][0] for seat in ("allies", "axis")] == [
        "Delayed",
        "Not in sight",
    ]


def river_with_engineers():
    sector = Sector()
    sector.river(6, "major_river", bridge="bridge")
    sector.link("road", 2, 10)
    engineers = sector.add(US, 6, demolition=1, abilities=["repair", "build"])
    return sector, engineers, sector.goal("allies", line={"start": at(2), "end": at(10)})


def test_conditions_and_lines_follow_the_bridges_that_engineers_blow_and_mend():
    sector, engineers, line = river_with_engineers()
    blown = sector.trigger({"blown": {"at": at(7)}}, {"message": {"text": "Down"}})
    sector.scenario.triggers[blown] = sector.scenario.triggers[blown].but(repeats=True)
    game = sector.start()
    game.apply(Bridge(unit=engineers, direction=3, work="blow"))
    assert [standing(game, line, seat).figures for seat in (None, "allies")] == ["Cut", "Cut"]
    next_turn(game).apply(Bridge(unit=engineers, direction=3, work="repair"))
    assert standing(game, line, "allies").figures == "Open"
    assert [event.turn for event in next_turn(game).events if event.kind == "message"] == [1, 2]


def test_a_trigger_mends_what_engineers_blew_and_blows_what_they_mended():
    sector, engineers, line = river_with_engineers()
    sector.trigger(2, {"bridge": {"at": at(6), "to": "whole"}})
    sector.trigger(3, {"bridge": {"at": at(7), "to": "blown"}})
    game = sector.start()
    game.apply(Bridge(unit=engineers, direction=3, work="blow"))
    assert standing(next_turn(game), line).figures == "Open"
    assert standing(reloaded(next_turn(game)), line).figures == "Cut"
    game.apply(Bridge(unit=engineers, direction=3, work="repair"))
    assert standing(reloaded(game), line).figures == "Open"


def test_a_unit_gets_out_of_ground_that_has_become_impassable_or_is_lost():
    sector = Sector()
    sector.across("lake", *range(2, 11))
    sector.link("road", 1, 11)
    sector.paint("open", (0, 6))
    on_bridge, on_island = sector.add(US, 6), sector.add(US, (0, 6), movement="wheeled")
    sector.trigger(2, {"bridge": {"at": at(6)}}, {"terrain": {"at": (0, 6), "to": "marsh"}})
    sector.trigger({"blown": {"at": at(6)}}, {"message": {"text": "Down"}})
    game = next_turn(sector.start())
    assert (where(game, on_bridge), where(game, on_island)) == (at(5), None)
    assert at(7) not in own_view(reloaded(game)).reach(on_bridge)
    assert "Down" in told(game)


def test_a_trigger_lays_mines_and_builds_forts_for_whoever_owns_the_ground_and_clears_them():
    sector = Sector()
    sector.allot(US, minefield=1)
    mover = sector.add(US, 5)
    sector.trigger(1, {"terrain": {"at": at(20), "to": "mines"}}, {"terrain": {"at": at(22), "to": "fort"}})
    clear = [{"terrain": {"at": at(row), "to": "no_works"}} for row in (3, 20, 22)]
    sector.trigger({"enters": {"side": "allies", "at": at(6)}}, *clear)
    game = sector.start()
    assert (penalty(game, 20), penalty(game, 23)) == (6, 4)
    game.apply(Place(country=US, asset="minefield", at=at(3)))
    march(game, mover, 6)
    assert (penalty(game, 20), penalty(game, 23)) == (2, 2)
    assert game.refusal(Lift(country=US, asset="minefield", at=at(3)))


def test_a_change_of_supply_lasts_and_may_be_for_one_formation():
    sector = Sector()
    favoured, other = sector.add(US, 3, "favoured", reserve=0), sector.add(US, 5, reserve=0, most_reserve=0)
    sector.trigger(1, {"supply": {"side": "allies", "by": -50}})
    sector.trigger(1, {"supply": {"side": "allies", "formation": US + "favoured", "by": 25}})
    game = sector.start()
    assert (ops(game, favoured), ops(game, other)) == (10, 8)
    assert ops(next_turn(reloaded(game)), other) == 8
    assert "The supply level of Allies falls by 50%." in set(told(game, "allies")) - set(told(game, "axis"))


def test_a_cut_in_supply_does_not_take_back_the_ops_of_the_turn_in_hand():
    sector = Sector()
    mover = sector.add(US, 1, reserve=0)
    sector.trigger({"enters": {"side": "allies", "at": at(4)}}, {"supply": {"side": "allies", "by": -100}})
    game = sector.start()
    march(game, mover, 4)
    march(game, mover, 5)
    assert ops(game, mover) == 4


def test_morale_changes_strengths():
    sector = Sector().always("-")
    attacker = sector.add(US, 12, **steps(3, attack=10))
    sector.add(DE, 13, **steps(3, defence=10))
    sector.trigger(1, {"morale": {"side": "allies", "by": 20}}, {"morale": {"side": "axis", "by": -30}})
    combat = attack(reloaded(sector.start()), attacker)
    assert (combat["attack"], combat["defence"]) == (12, 7)


def test_a_unit_at_its_exit_may_leave_by_that_and_in_no_other_way():
    sector = Sector()
    runner = sector.add(US, 0)
    sector.goal("allies", exit={"edge": "north"})
    game = sector.start()
    assert game.refusal(Leave(unit=runner)) is None
    assert game.refusal(Leave(unit=runner, by_exit=False)) == ONLY_BY_EXIT


def test_a_goals_progress_counts_a_destroyed_enemy_but_no_loss_of_one_that_is_hidden():
    sector = Sector().always("D1")
    sector.side("axis", hidden=True)
    attacker = sector.add(US, 12, **steps(3, 30))
    sector.add(DE, 13, **steps(1), points=10), sector.add(DE, 22, **steps(2), points=30)
    sector.goal("allies", destroy={})
    game = sector.start()
    unit(game, "u2").steps = 1
    attack(game, attacker)
    assert game.victory("allies").goals[0].progress == 0.25
