"""What a scenario's special rules do, under each of the four rulesets."""

import pytest

from engine.formats import files
from engine.grid.hexes import Hex
from engine.model.calendar import date_in_words, light_of, season_of
from engine.model.records import Objective
from engine.model.triggers import Trigger, Variant
from engine.model.victory import Goal
from engine.model.wording import special_rules
from engine.play.design.random_scenarios import chosen_battle
from engine.play.design.victory_presets import home_edge
from engine.play.game import Game
from engine.play.special_rules.choices import Choose
from engine.play.testing.case import finish
from engine.play.verification import divergence
from engine.rules.registry import check, ruleset_named
from tests.support.arena import about, of_kind
from tests.support.makers import battle, blank, saved

RULESETS = "tactical", "skirmish", "operational", "theater"
each_ruleset = pytest.mark.parametrize("name", RULESETS)


class Design:
    """A small generated battle of five turns, to which special rules are added."""

    def __init__(self, name):
        self.rules = ruleset_named(name)
        self.scenario = battle(1, (16, 12), 16, turns=5, ruleset=name)
        self.first, self.second = self.scenario.sides
        unit = self.scenario.units_of_side(self.first)[-1]
        self.formation = self.scenario.chain_of_command(unit.formation)[-1].id
        self.units = {unit.id for unit in self.scenario.units_under(self.formation)}

    def trigger(self, when, *then, id=None, **more):
        id = id or f"t{len(self.scenario.triggers)}"
        self.scenario.triggers[id] = Trigger(id=id, when=when, then=then or [{"message": {"text": id}}], **more)

    def amend(self, **changes):
        self.scenario.formations[self.formation] = self.scenario.formations[self.formation].but(**changes)

    def start(self, seed=1):
        return Game(self.rules, self.scenario, seed)

    def play(self, seed=1, level="moderate"):
        """A whole game, which must also survive being saved and played again."""
        game = finish(self.start(seed), level)
        assert divergence(self.rules, files.from_bytes(saved(game.record()))) is None
        return game


def firings(game):
    return {event.facts["trigger"]: event.turn for event in game.events if event.kind == "trigger"}


def on_turn(turn):
    return [{"turn": {"turn": turn}}]


def turns_of_moves(game, units):
    """The turns in which some units went anywhere of their own will."""
    moves = [event for event in game.events if "path" in event.facts and event.kind not in ("retreat", "return")]
    return {event.turn for event in moves if event.facts.get("unit") in units}


@pytest.mark.slow
@each_ruleset
def test_conditions_of_time_counters_and_logic(name):
    design = Design(name)
    design.trigger([{"before": {"turn": 3}}], {"count": {"name": "Alarm"}}, id="early", repeats=True)
    design.trigger([{"counter": {"name": " alarm", "at_least": 2}}], id="twice")
    design.trigger([{"counter": {"name": "Alarm", "at_least": 3}}], id="thrice")
    design.trigger([{"after": {"trigger": "twice", "turns": 1}}], id="later")
    design.trigger([{"any_of": [{"fired": {"trigger": "thrice"}}, {"turn": {"turn": 2}}]}], id="either")
    design.trigger([*on_turn(3), {"unless": {"fired": {"trigger": "thrice"}}}], id="without")
    design.trigger([*on_turn(3), {"unless": {"fired": {"trigger": "twice"}}}], id="never")
    assert firings(design.play(level="random")) == {"early": 2, "twice": 2, "either": 2, "later": 3, "without": 3}


@pytest.mark.slow
@each_ruleset
def test_conditions_on_units(name):
    design = Design(name)
    force = {"formation": design.formation}
    post = design.scenario.units_under(design.formation)[0].at
    design.trigger([{"near": force | {"at": post, "within": 0}}], id="near")
    design.trigger([{"exited": force}], id="gone")
    design.trigger([{"destroyed": force}], id="destroyed")
    design.trigger(on_turn(2), {"withdraw": force}, id="recall")
    assert firings(design.play(level="random")) == {"near": 1, "recall": 2, "gone": 2}


@pytest.mark.slow
@each_ruleset
def test_a_unit_is_spotted_before_it_is_destroyed(name):
    design = Design(name)
    design.scenario.about = design.scenario.about.but(turns=14)
    for id in design.scenario.units:
        design.trigger([{"spotted": {"unit": id}}], id=f"{id} spotted")
        design.trigger([{"destroyed": {"unit": id}}], id=f"{id} destroyed")
    game = design.play(level="strong")
    fired = firings(game)
    dead = {facts["unit"] for facts in of_kind(game.events, "destroyed")}
    assert dead == {id.split()[0] for id in fired if "destroyed" in id}
    assert any("spotted" in id for id in fired)


@pytest.mark.slow
@each_ruleset
@pytest.mark.parametrize(("turns", "played"), [(1, 4), (-9, 2)])
def test_a_trigger_changes_the_length_of_the_game(name, turns, played):
    design = Design(name)
    design.scenario.about = design.scenario.about.but(turns=3)
    design.trigger(on_turn(2), {"length": {"turns": turns}})
    game = design.play(level="random")
    assert (game.outcome.turns, game.view(None).last_turn) == (played, played)


@pytest.mark.slow
@each_ruleset
def test_changed_ground_lasts_through_saving_and_leaves_the_scenario_alone(name):
    design = Design(name)
    at = design.scenario.units_under(design.formation)[0].at
    was = design.scenario.board.entry("cover", at)
    design.trigger(on_turn(2), {"terrain": {"at": at, "to": "village" if was == "woods" else "woods"}})
    game = design.start()
    while game.view(None).turn < 3:
        game.apply(game.computer_order("moderate"))
    resumed = Game.resume(design.rules, files.from_bytes(saved(game.record())))
    assert resumed.board.entry("cover", at) == game.board.entry("cover", at) != was
    assert game.scenario.board.entry("cover", at) == game.again(2).board.entry("cover", at) == was
    assert finish(resumed, "moderate").digest == finish(game, "moderate").digest


@pytest.mark.slow
@each_ruleset
def test_a_fixed_formation_stays_until_its_turn_or_its_trigger(name):
    design = Design(name)
    assert 1 in turns_of_moves(design.play(), design.units)
    design.amend(fixed={"until_turn": 3})
    for level in "random", "strong":
        assert min(turns_of_moves(design.play(level=level), design.units), default=3) >= 3
    design.amend(fixed={"until_turn": None})
    design.trigger(on_turn(2), {"release": {"formation": design.formation}})
    game = design.play()
    assert min(turns_of_moves(game, design.units)) == 2
    (freed,) = [event for event in game.events if event.kind == "freed"]
    told = {design.scenario.side_of(seat) for id, seat in design.scenario.seats.items() if freed.seen_by(id)}
    assert told == {design.first}


@each_ruleset
def test_either_side_can_be_made_to_move_first(name):
    design = Design(name)
    for side in design.scenario.sides:
        design.scenario.about = design.scenario.about.but(first=side)
        firsts = {design.start(seed).decision.seat for seed in range(4)}
        assert {design.scenario.side_of(design.scenario.seats[seat]) for seat in firsts} == {side}


@pytest.mark.slow
@each_ruleset
@pytest.mark.parametrize("option", [0, 1])
def test_a_choice_interrupts_the_game_and_a_yes_has_its_price(name, option):
    design = Design(name)
    answers = {"then": [{"message": {"text": "Yes"}}], "otherwise": [{"message": {"text": "No"}}]}
    design.trigger([], {"choice": {"side": design.second, "question": "Commit the reserve?", "price": 50} | answers})
    game = Game.resume(design.rules, files.from_bytes(saved(design.start().record())))
    before = game.view(None).scores[design.second]
    assert game.decision.prompt == "Commit the reserve?"
    assert design.scenario.side_of(design.scenario.seats[game.decision.seat]) == design.second
    assert [option.label for option in game.decision.options] == ["No", "Yes, for 50 points"]
    assert game.refusal(Choose(option=2))
    events = game.apply(Choose(option=option))
    assert [facts["text"] for facts in of_kind(events, "message")] == [["No", "Yes"][option]]
    assert (before - game.view(None).scores[design.second], game.decision.kind != "choice") == (50 * option, True)


@each_ruleset
@pytest.mark.parametrize(("price", "takes_it"), [(0, True), (9999, False)])
def test_the_computer_weighs_a_price(name, price, takes_it):
    design = Design(name)
    design.amend(fixed={"until_turn": None})
    offer = {"side": design.first, "price": price, "then": [{"release": {"formation": design.formation}}]}
    design.trigger([], {"choice": offer})
    assert design.start().computer_order("strong").option == takes_it


@pytest.mark.slow
def test_one_variant_of_each_group_is_drawn_by_its_weight_and_told_only_to_its_side():
    design = Design("operational")
    design.scenario.variants = {
        "late": Variant(id="late", weight=3, known_to=design.first, then=[{"count": {}}]),
        "prompt": Variant(id="prompt", known_to=design.first),
        "rain": Variant(id="rain", group="Weather"),
        "sun": Variant(id="sun", group="weather"),
    }
    design.trigger([{"variant": {"variant": "late"}}, {"counter": {}}], id="noticed")
    first = design.start()
    games = [first.again(seed) for seed in range(120)]
    drawn = [[facts["variant"] for facts in of_kind(game.events, "variant")] for game in games]
    assert {len(variants) for variants in drawn} == {2}
    assert ["late" in variants for variants in drawn] == ["noticed" in firings(game) for game in games]
    assert sum("late" in variants for variants in drawn) / 120 == about(0.75, 120)
    secret, public = (event for event in first.events if event.kind == "variant")
    assert [bool(event.seen_by(design.second)) for event in (secret, public)] == [False, True]


def reinforced(name, **arrival):
    design = Design(name)
    near, far = (design.scenario.units_under(design.formation)[place].at for place in (0, -1))
    others = [far] if arrival.pop("two_entries", False) else []
    design.amend(arrival={"turn": 2, "entry": near, "other_entries": others} | arrival)
    return design, near, far


def arrivals(game, units):
    return [event for event in game.events if event.kind == "arrive" and event.facts["unit"] in units]


@pytest.mark.slow
@each_ruleset
def test_a_reinforcement_inside_the_map_is_delayed_turn_by_turn(name):
    design, *_ = reinforced(name, delay_chance=50)
    prompt = arrivals(reinforced(name)[0].play(level="random"), design.units)[0].turn
    delays = set()
    for seed in range(6):
        game = finish(design.start(seed))
        late = len(of_kind(game.events, "delayed"))
        if came := arrivals(game, design.units):
            assert came[0].turn == prompt + late
            delays.add(late)
    assert len(delays) > 1


def released_by_an_answer(name, delay_chance, seed):
    """The turn in which a reinforcement comes that an answer has called for, and how often it was delayed."""
    design, *_ = reinforced(name, turn=None, delay_chance=delay_chance)
    design.trigger([], {"choice": {"side": design.first, "then": [{"release": {"formation": design.formation}}]}})
    game = design.start(seed)
    game.apply(Choose(option=1))
    game = Game.resume(design.rules, files.from_bytes(saved(game.record())))
    while game.decision and not arrivals(game, design.units):
        game.apply(game.computer_order("random"))
    return arrivals(game, design.units)[0].turn, len(of_kind(game.events, "delayed"))


@pytest.mark.slow
@each_ruleset
def test_a_reinforcement_released_in_mid_turn_is_late_only_by_the_delays_that_are_rolled(name):
    prompt, _ = released_by_an_answer(name, 0, 1)
    results = [released_by_an_answer(name, 30, seed) for seed in range(5)]
    assert {turn - late for turn, late in results} == {prompt}
    assert (prompt, 0) in results


@pytest.mark.slow
@each_ruleset
@pytest.mark.parametrize("option", [0, 1])
def test_a_player_chooses_where_a_reinforcement_comes_in(name, option):
    design, *entries = reinforced(name, two_entries=True)
    game = design.start()
    assert game.decision.hexes == tuple(entries)
    game.apply(Choose(option=option))
    assert Hex(*arrivals(finish(game), design.units)[0].facts["at"]) == entries[option]


@pytest.mark.slow
@each_ruleset
def test_goals_decide_the_game_and_an_objective_is_taken_by_entering_it(name):
    design = Design(name)
    design.scenario.about = design.scenario.about.but(turns=1)
    for side in design.scenario.sides:
        at = design.scenario.units_of_side(side)[0].at
        design.scenario.objectives["camp"] = Objective(id="camp", at=at, data=design.rules.schema.blank("objectives"))
        design.scenario.goals["camp"] = Goal(id="camp", side=design.first, aim={"hold": {"objectives": ["camp"]}})
        game = design.play(level="random")
        assert (game.outcome.winner, game.outcome.grade) == (side, "Victory")


@pytest.mark.slow
@each_ruleset
def test_the_computer_takes_a_force_off_the_map_when_its_goal_says_so(name):
    design = Design(name)
    design.scenario.about = design.scenario.about.but(turns=8)
    edge = home_edge(design.scenario, design.first)
    aim = {"withdraw": {"share": 25, "edge": edge, "after_turn": 2}}
    design.scenario.goals["home"] = Goal(id="home", side=design.first, aim=aim)
    game = design.play(level="strong")
    assert game.outcome.goals == {"home": True}
    assert min(event.turn for event in game.events if event.kind == "exit") > 2


@each_ruleset
def test_a_generated_attack_is_won_by_taking_ground(name):
    rules = ruleset_named(name)
    nation = next(iter(rules.catalogue.nations))
    scenario = chosen_battle(rules, battle(1, (20, 16)).board, [nation, nation], [12, 8], 0, 1)
    attacker, defender = scenario.sides
    assert [problem for problem in check(scenario) if problem.table in ("goals", "grades")] == []
    for grade in scenario.grades.values():
        assert grade.side == defender or scenario.goals[grade.goals[0]].aim.hold
    assert Game(rules, scenario, 1).victory(None).prospect.endswith(scenario.sides[defender].title)
    assert {grade.side for grade in scenario.grades.values()} == {attacker, defender}


@pytest.mark.parametrize(
    ("start", "latitude", "light", "season"),
    [
        ("1944-06-06 06:30", 49, "daylight", "summer"),
        ("1944-06-06 01:00", 49, "night", "summer"),
        ("1944-12-16 05:30", 50, "night", "winter"),
        ("1944-12-16 07:45", 50, "twilight", "winter"),
        ("1982-06-12 17:30", -52, "night", "winter"),
        ("1944-06-22 00:00", 70, "daylight", "summer"),
        ("1942-01-10 12:00", 3, "daylight", "summer"),
    ],
)
def test_light_and_season_follow_the_date_and_the_place(start, latitude, light, season):
    scenario, schema = blank(), ruleset_named("tactical").schema
    scenario.board.survey = scenario.board.survey.but(earth={"latitude": latitude})
    scenario.about = scenario.about.but(calendar={"start": start})
    assert (light_of(scenario, schema, 1), season_of(scenario, schema, 1)) == (light, season)
    scenario.about = scenario.about.but(calendar={"start": start, "sets_light": False, "sets_season": False})
    assert (light_of(scenario, schema, 1), season_of(scenario, schema, 1)) == (None, None)


@pytest.mark.parametrize(
    ("name", "third_turn"),
    [
        ("tactical", "6 June 1944, 06:10"),
        ("skirmish", "8 June 1944"),
        ("operational", "8 June 1944"),
        ("theater", "7 June 1944, 06:00"),
    ],
)
def test_each_turn_has_its_date(name, third_turn):
    scenario = blank(ruleset=name)
    assert date_in_words(scenario, ruleset_named(name).schema, 3) == ""
    scenario.about = scenario.about.but(calendar={"start": "1944-06-06 06:00"})
    assert date_in_words(scenario, ruleset_named(name).schema, 3) == third_turn


def test_a_side_is_not_told_what_its_answer_secretly_does_for_the_enemy():
    design = Design("tactical")
    offer = {"side": design.second, "then": [{"release": {"formation": design.formation}}, {"length": {}}]}
    design.trigger([], {"choice": offer}, name="The trap")
    (rule,) = special_rules(design.scenario, design.second)
    assert "lengthen the game" in str(rule)
    assert design.scenario.formations[design.formation].title not in str(rule)
    assert "The trap" not in str(rule)


@pytest.mark.slow
@each_ruleset
def test_a_game_that_a_trigger_ends_as_it_stands_goes_to_the_side_that_leads(name):
    for leader in Design(name).scenario.sides:
        design = Design(name)
        design.trigger([], {"end": {}}, {"points": {"side": leader, "points": 9999}})
        assert design.start().outcome.winner == leader
