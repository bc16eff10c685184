"""Objectives and exits."""

from engine.play.design.random_scenarios import chosen_battle
from engine.play.testing.case import finish
from engine.rules.theater.schema.orders import Leave, Special
from tests.support.arena import of_kind
from tests.support.front import BLUE, RED, RULES, Front, at, going, plotting, turn, turns, where
from tests.support.makers import battle


def flags(game, seat):
    return [(flag.holder, flag.value) for flag in game.view(seat).flags()]


def test_an_objective_goes_to_the_last_side_to_enter_and_adds_to_its_score():
    front = Front()
    red, blue = front.add(RED, 12), front.add(BLUE, 17)
    front.objective("ford", 13, value=7, owner=BLUE, worth=[{"side": RED, "from_turn": 2, "points": 20}])
    front.objective("hill", 20, neutral=True)
    game = front.start()
    assert (flags(game, RED), game.view(None).scores) == ([(BLUE, 7), (None, 0)], {RED: 100, BLUE: 107})
    game.apply(going(red, 13, 12))
    assert (flags(game, RED)[0], game.view(None).scores) == ((RED, 7), {RED: 107, BLUE: 100})
    turn(game, blue=[going(blue, 16)])
    assert (flags(game, RED)[0], flags(game, BLUE)[0], game.view(None).scores[RED]) == ((RED, 20), (RED, 7), 120)
    assert finish(game, "random").outcome.sources[RED].keys() == {"Average morale", "Awards", "Objectives"}


def test_a_trigger_that_ends_the_game_leaves_the_result_to_the_goals():
    front = Front()
    front.objective("ford", 20, owner=BLUE)
    front.goal(BLUE, hold={"objectives": ["ford"]})
    front.on_turn(2, {"points": {"side": RED, "points": 50}}, {"end": {}})
    assert turns(front.start(), 1).outcome.winner == BLUE


def test_a_unit_leaves_only_where_and_when_its_goal_allows_and_is_no_loss():
    front = Front()
    near, far = front.add(RED, 0), front.add(RED, 5)
    front.goal(RED, withdraw={"edge": "north", "share": 50, "after_turn": 1})
    game = front.start()
    assert game.refusal(Leave(unit=near)) == "It may not leave until turn 2."
    turn(game)
    assert "only by the north edge" in game.refusal(Leave(unit=far))
    assert game.refusal(Leave(unit=near, by_exit=False))
    (action,) = [action for action in game.view(RED).actions(near) if action.text == "Leave the map"]
    (event,) = game.apply(action.order)
    assert (event.kind, event.seen_by(BLUE).facts, where(game, near)) == ("exit", {"unit": near, "at": [4, 0]}, None)
    assert [goal.status for goal in game.victory(RED).goals] == ["met"]
    assert game.view(None).scores[RED] == 100


def test_a_fixed_unit_cannot_move_or_be_sent_but_attacks_without_advancing():
    front = Front()
    attacker = front.add(RED, 12, {"deployment": "reserve", "equipment": [{"type": "plain", "count": 5000}]})
    paras = front.add(RED, None, role="airborne")
    front.add(BLUE, 13)
    front.amend("formations", RED, fixed={"until_turn": 2})
    game = front.start()
    view = game.view(RED)
    assert (view.reach(attacker), view.previews(attacker, at(11))) == ([], [])
    assert game.refusal(going(attacker, 11)) == game.refusal(plotting(attacker, 11)) == "red is fixed until turn 2."
    assert (
        game.refusal(plotting(attacker, 13, 14)) == view.aim(attacker, at(11)) == dict(view.report(attacker))["Fixed"]
    )
    assert game.refusal(Special(reserve=paras, at=at(20))) == "red is fixed until turn 2."
    assert of_kind(turn(game, [plotting(attacker, 13)]), "retreat")
    assert (where(game, attacker), game.refusal(going(attacker, 11))) == (at(12), None)


def test_a_convoys_units_are_delayed_from_the_convoys_turn_and_reports_say_so():
    front = Front()
    front.date("1986-06-01 06:00")
    front.entry("convoys", "first", side=RED, turn=2)
    front.formation(RED, "late", arrival={"turn": None, "entry": at(3), "delay_chance": 50}, convoy="first")
    late = front.add(RED, None, corps="late")

    def status(game):
        (forces,) = [report for report in game.view(RED).reports() if report.title == "Forces"]
        return next(line.cells[1] for corps in forces.lines for line in corps.parts if line.cells[0] == late)

    seen = set()
    for game in front.trials(8):
        assert status(game) == "Arrives after turn 2 (1 June, 18:00), unless delayed"
        turn(game)
        is_delayed = status(game) == "Delayed"
        seen.add(is_delayed)
        assert where(turns(game, 1), late) == (None if is_delayed else at(3))
    assert seen == {True, False}


def test_a_generated_attack_has_objectives_on_the_defenders_ground_and_a_meeting_has_none():
    meeting = battle(1, (24, 20), ruleset="theater")
    nation = next(iter(RULES.catalogue.nations))
    scenario = chosen_battle(RULES, meeting.board, [nation, nation], [12, 8], 0, 1)
    state = RULES.staff(scenario).state
    cells = {objective.cell for objective in state.objectives.values()}
    assert (meeting.objectives, len(cells), set(state.owners[list(cells)])) == ({}, 3, {1})
    assert cells > {city.cell for city in state.cities if state.owners[city.cell] == 1}
