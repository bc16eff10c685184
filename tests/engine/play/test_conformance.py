"""What every ruleset must do. A new one joins by adding a `Case`."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pytest

import parley
from engine.edit.edits import SetPart, put, remove
from engine.formats import files
from engine.grid.hexes import Hex
from engine.grid.shapes import disc
from engine.model.fields import describe
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.model.records import Entry, Zone
from engine.model.terrain import works_bit
from engine.model.triggers import Trigger
from engine.play.game import Game, divergence
from engine.play.orders import IllegalOrder
from engine.play.ruleset import LEVELS
from engine.rules.registry import check, installed, ruleset_named
from tests.support.makers import LAYOUTS, battle, blank, saved


@dataclass(frozen=True)
class Case:
    scenario: Callable
    """Makes a small scenario from a seed."""
    disturb: Callable
    """Changes, in a snapshot, only what a seat does not know."""


def parley_scenario(seed):
    places = {"north": [(2, 1), (1, 1)], "east": [(3, 2)], "south": [(2, 3)], "west": [(1, 2), (2, 2)]}
    return parley.muster(blank(5, 5, LAYOUTS[seed % 4], "parley"), places)


def tactical_scenario(seed):
    """With an even seed it has a reinforcement, a set-up zone, air support, triggers and overtime.

    Seeds 2 and 3 add advanced command and vehicle damage, and seed 3 written orders and mines.
    """
    scenario = battle(seed, (20, 14), 14, LAYOUTS[seed % 4], turns=4)
    scenario.settings |= {"advanced_command": seed > 1, "vehicle_damage": seed > 1, "written_orders": seed == 3}
    scenario.board.layers["works"][::2, 9] |= works_bit("mines") * (seed == 3)
    if seed % 2 == 0:
        first, late = scenario.formations_of_side("blue")[0], scenario.formations_of_side("red")[-1]
        zone = Zone(id="z", hexes=disc(scenario.board.grid, scenario.units_under(first.id)[0].at, 1))
        release = {"when": [{"losses": {"side": "red", "share": 1}}], "then": [{"release": {"formation": late.id}}]}
        orders = {"orders": {"formation": first.id, "orders": {"stance": "hunt"}}}
        dusk = {"when": [{"chance": {"percent": 50}}], "then": [{"weather": {"to": {"lighting": "twilight"}}}, orders]}
        for edit in (
            put("zones", zone),
            put("formations", first.but(setup_zone="z"), late.but(arrival={"turn": 3, "entry": (19, 6)})),
            put(
                "countries",
                scenario.countries["blue"].with_data(
                    air_support="some", strike_types=["light_prop"], strike_control="full"
                ),
            ),
            put("triggers", Trigger(id="release", **release), Trigger(id="dusk", **dusk)),
            SetPart("about", scenario.about.but(overtime=1)),
        ):
            edit.apply(scenario)
    return scenario


def skirmish_scenario(seed):
    """Seeds 0 and 1 have four seats, seed 2 a lone country and every variant, and seed 3 a seat with two countries."""
    rules = ruleset_named("skirmish")
    scenario = battle(seed, (12, 10), 16, LAYOUTS[seed % 4], turns=5, ruleset="skirmish")
    if seed == 2:
        scenario.countries["brevia"] = scenario.countries["brevia"].but(side=None)
        scenario.formations = {
            id: one.but(country=one.country.replace("brevia", "aldria")) for id, one in scenario.formations.items()
        }
        scenario.painted["country"].legend = [
            id.replace("brevia", "aldria") for id in scenario.painted["country"].legend
        ]
        remove("markers", [id for id, one in scenario.markers.items() if one.name.startswith("Brevia")]).apply(scenario)
        scenario.settings |= dict.fromkeys(rules.optional_rules, True) | {"hq_occupation": 1}
    if seed == 3:
        rules.assistants["line_up"].edit(scenario, {"at_war": list(scenario.countries), "joint": ["pact"]}, 1).apply(
            scenario
        )
    return scenario


def operational_scenario(seed):
    """Seed 0 has a reinforcement. The others have hidden units, and seeds 2 and 3 every option and asset."""
    scenario = battle(seed, (16, 12), 16, LAYOUTS[seed % 4], turns=5, ruleset="operational")
    scenario.sides = {id: side.with_data(hidden=seed > 0) for id, side in scenario.sides.items()}
    if seed == 0:
        late = scenario.formations_of_side("axis")[-1]
        scenario.formations[late.id] = late.but(arrival={"turn": 2, "entry": scenario.units_under(late.id)[0].at})
    if seed > 1:
        scenario.settings |= dict.fromkeys(ruleset_named("operational").optional_rules, True)
        for id, country in scenario.countries.items():
            plenty = dict.fromkeys(country.data["schedule"][0], 1) | {"supply": 75}
            scenario.countries[id] = country.with_data(schedule=[plenty])
    return scenario


def theater_scenario(seed):
    """Seed 0 has a convoy and a campaign, seed 1 a reserve, seed 2 chemicals and seed 3 automatic chores."""
    scenario = battle(seed, (18, 12), 14, LAYOUTS[seed % 4], turns=4, ruleset="theater")
    scenario.settings |= {"special": scenario.settings["special"] | {"closing": 0}, "chemical": seed == 2}
    scenario.settings |= {"air_campaign": seed != 3, "deployments": seed != 3, "competence": "random"}
    if seed == 0:
        late = scenario.formations_of_side("blue")[-1]
        arrival = {"entry": scenario.units_under(late.id)[0].at}
        put("convoys", Entry(id="first", data={"side": "blue", "turn": 2})).apply(scenario)
        put("campaigns", Entry(id="north", data={"first": {"chance": 30, "by_forces": True}})).apply(scenario)
        put("formations", late.but(arrival=arrival).with_data(convoy="first")).apply(scenario)
    for side in scenario.sides if seed < 2 else ():
        put("units", scenario.units_of_side(side)[0].but(at=None).with_data(role="airborne")).apply(scenario)
    return scenario


def disturb_theater(game, state, seat, dice):
    """Who owns each hex is no secret, so an unseen unit stays on its own side's ground."""
    war, shown = game.view(seat).war, {one.id for one in game.view(seat).counters()}
    enemy = 1 - war.sides.index(seat)
    taken = {*war.stacks, *(cell for one in war.forces(1 - enemy) for cell in war.terrain.beside(one.cell))}
    taken |= {cell for cell, _ in war.now.ghosts[1 - enemy]}
    unseen = [cell for cell in np.flatnonzero(war.owners == enemy).tolist() if cell not in taken]
    for one in war.forces(enemy):
        own = state["divisions"][one.id]
        own.update(mps=dice.randrange(13), settled=dice.random() < 0.5, plot=[war.terrain.beside(one.cell)[0]])
        own["parts"] = [[[-(-n // 2) for n in counts], dice.randrange(101), "rest"] for counts, *_ in own["parts"]]
        if one.id not in shown and unseen:
            own["cell"] = unseen.pop(dice.randrange(len(unseen)))
    for wing in war.air_force(enemy):
        state["wings"][wing.id] = [wing.count + 1, dice.randrange(101), [1] + [0] * 7]
    now = state["now"]
    now["weather"][1:] = [["storms", "cold"]] * len(now["forecasts"])
    now["teams"][enemy] += 1
    now["special"][enemy], now["spotted"][enemy], now["ghosts"][enemy] = {"teams": [1]}, [], []


def disturb_operational(game, state, seat, dice):
    """Hidden guns keep their places, since the combat panel shows their shifts."""
    battle, shown = game.view(seat).battle, {one.id: one for one in game.view(seat).counters()}
    own = [battle.grid.cell(one.at) for one in shown.values() if one.side == seat]
    taken = {one["cell"] for one in state["regiments"].values()}
    unseen = [
        cell
        for cell in np.flatnonzero(battle.terrain.land).tolist()
        if cell not in taken and all(battle.terrain.distance(cell, at) > 5 for at in own)
    ]
    for id, one in state["regiments"].items():
        regiment = battle.regiments[id]
        if not one["proven"]:
            one.update(factor=dice.choice([80, 120]), shock_change=dice.choice([-1, 1]))
        if battle.sides[regiment.side] != seat and one["state"] == "active":
            one.update(reserve=dice.randrange(20), timed=dice.randrange(3), crates=dice.randrange(3))
            if id not in shown and not regiment.kind.guns and not regiment.division and unseen:
                one.update(cell=unseen.pop(dice.randrange(len(unseen))), steps=1, countdowns=[])
    for country in battle.countries[1 - battle.sides.index(seat)]:
        state["supply"][country] = [[], []]
        state["now"]["stocks"][country]["infantry"] += 1


def disturb_skirmish(game, state, seat, dice):
    scenario, units = game.scenario, state["vehicles"]
    for id, country in scenario.countries.items():
        if country.side not in (None, scenario.side_of(scenario.seats[seat])):
            state["morale"][id] = dice.randint(1, 9)
            own = [units[unit] for unit in units if scenario.country_of(scenario.units[unit]) == id]
            for kind in "car", "tank":
                concealed = [one for one in own if not one[3] and one[0].endswith(kind)]
                for one, type in zip(
                    concealed, dice.sample([one[0] for one in concealed], len(concealed)), strict=True
                ):
                    one[0] = type
    for one in units.values():
        one[4] += one[2] in ("repair", "rebuild") and one[4] > state["day"]


def disturb_parley(game, state, seat, dice):
    state["plots"] = {other: plot if other == seat else ["north0", [9, 9]] for other, plot in state["plots"].items()}


def disturb_tactical(game, state, seat, dice):
    side, seen = list(game.scenario.sides).index(seat), game.view(seat).in_sight()
    enemy = list(game.scenario.sides)[1 - side]
    free = sorted(set(np.flatnonzero(~seen).tolist()) - {troop["cell"] for troop in state["troops"]})
    for troop in state["troops"]:
        if troop["side"] != side:
            troop.update(points=dice.randrange(9), hold_fire=dice.random() < 0.5, volleys=dice.randrange(3))
            troop.update(ammunition=[dice.randrange(11)] * 4)
            if (troop["hidden"] or not seen[troop["cell"]]) and free:
                troop.update(cell=free.pop(dice.randrange(len(free))), facing=dice.randrange(6), pieces=1)
                state["stacks"] = [stack for stack in state["stacks"] if troop["id"] not in stack]
    state["intelligence"][1 - side].update(seen=[], spotted=[], airspace=[], remembered=[])
    state["morale"] |= {formation.id: dice.randint(1, 10) for formation in game.scenario.formations_of_side(enemy)}
    known = {cell for cell, _ in state["works"]}
    state["works"] += [[cell, ["fort"]] for cell in free[:3] if cell not in known]


CASES = {
    "parley": Case(parley_scenario, disturb_parley),
    "tactical": Case(tactical_scenario, disturb_tactical),
    "skirmish": Case(skirmish_scenario, disturb_skirmish),
    "operational": Case(operational_scenario, disturb_operational),
    "theater": Case(theater_scenario, disturb_theater),
}

TRIES = 150

every_ruleset = pytest.mark.parametrize("name", CASES)


def start(name, seed):
    return Game(ruleset_named(name), CASES[name].scenario(seed), seed)


def finish(game, level="random"):
    game.auto_play(dict.fromkeys(game.scenario.seats, level))
    return game


def positions(game, level="random"):
    """The game before each of its orders."""
    while game.decision:
        yield game
        game.apply(game.computer_order(level))


def any_value(field, scenario, dice):
    grid = scenario.board.grid
    if field.kind == "hex":
        return Hex(dice.randint(-1, grid.columns), dice.randint(-1, grid.rows))
    if field.kind == "reference":
        return dice.choice([*scenario.table(field.table), "nobody"])
    if field.kind == "group":
        return {part.name: any_value(part, scenario, dice) for part in field.fields}
    if field.kind in ("choice", "list"):
        return dice.choice(field.choices or [[any_value(field.item, scenario, dice)] * count for count in range(3)])
    return dice.random() < 0.5 if field.kind == "switch" else dice.randint(-1, 7)


def any_order(game, dice):
    """Ending the game early is left out, since nothing more would be tried."""
    form = dice.choice([form for form in game.ruleset.orders if form.kind != "end_game"])
    fields = [field for field in describe(form).fields if field.name != "reason"]
    return form(**{field.name: any_value(field, game.scenario, dice) for field in fields})


def all_that_is_known(game, seat, seed):
    view, dice = game.view(seat), random.Random(seed)
    units, grid, sight = list(game.scenario.units), game.scenario.board.grid, view.in_sight()
    known = [view.turn, view.scores, view.counters(), view.flags(), view.situation(), sight is None or sight.tolist()]
    known += [
        view.reports(),
        view.smoke(),
        view.sites(),
        view.works(),
        [view.formation_report(id) for id in game.scenario.formations],
    ]
    for unit in units:
        at = grid.hex(dice.randrange(grid.size))
        known += [view.report(unit), view.reach(unit), view.previews(unit, at), view.aim(unit, at), view.route(unit)]
        known += [view.actions(unit), view.hex_report(at), view.toggles(unit)]
    known += [(desk.note, desk.shares, desk.plans, desk.fields) for desk in view.desks()]
    for country in game.scenario.countries:
        known += [view.searches(country), view.advice(country), [one.left for one in view.assets(country)]]
        known += [view.engagement(one.at, country, frozenset(units)) for one in view.counters()[::3]]
    for overlay in game.ruleset.overlays:
        shading = view.shading(overlay, dice.choice(units), dice.choice(list(game.scenario.countries)))
        known += [[area.cells.tolist() for area in shading.areas], shading.figures, shading.paths, shading.sites]
        known += [shading.arrows]
    if game.decision.seat == seat:
        known += [game.decision, *(game.computer_order(level) for level in LEVELS)]
        known += [game.refusal(any_order(game, dice)) for _ in range(20)]
    return known


def leaves(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from leaves(value[key])


def test_every_installed_ruleset_has_a_case():
    assert set(installed()) == set(CASES)


@every_ruleset
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(4))
def test_computer_play_always_ends_in_an_outcome_that_can_be_told(name, level, seed):
    game = finish(start(name, seed), level)
    assert game.outcome.winner in (None, *game.scenario.sides)
    assert game.outcome.scores.keys() == game.outcome.losses.keys() == game.scenario.sides.keys()
    for event in game.events:
        assert json.loads(json.dumps(event.facts)) == event.facts
        for told in filter(None, (event.seen_by(seat) for seat in (None, *game.scenario.seats))):
            assert game.ruleset.narrate(told, game.scenario)
            assert all(heading and text for heading, text in game.ruleset.explain(told, game.scenario))
    assert game.refusal(game.moves[-1].order) == "The game is over."


@every_ruleset
def test_a_seed_decides_the_game_and_the_scenario_is_left_alone(name):
    scenario, rules = CASES[name].scenario(1), ruleset_named(name)
    before = saved(scenario)
    first, again, other = (finish(Game(rules, scenario, seed)).digest for seed in (1, 1, 2))
    assert first == again != other
    assert saved(scenario) == before


@every_ruleset
def test_an_illegal_order_gives_its_reason_and_changes_nothing(name):
    dice, refused = random.Random(1), 0
    for game in positions(start(name, 1)):
        before = game.position(), len(game.events), game.decision
        for order in (any_order(game, dice) for _ in range(4)):
            if reason := game.refusal(order):
                with pytest.raises(IllegalOrder) as refusal:
                    game.apply(order)
                assert str(refusal.value) == reason
                refused += 1
        assert (game.position(), len(game.events), game.decision) == before
    assert refused > 20
    assert game.digest == finish(start(name, 1)).digest


@every_ruleset
@pytest.mark.parametrize("seed", range(4))
def test_any_order_that_is_not_refused_can_be_carried_out(name, seed):
    game, dice = start(name, seed), random.Random(seed)
    while game.decision:
        orders = (any_order(game, dice) for _ in range(30))
        game.apply(next((order for order in orders if not game.refusal(order)), game.computer_order("random")))
    assert divergence(game.ruleset, game.record()) is None


@every_ruleset
@pytest.mark.parametrize(("level", "seed"), [("random", 2), ("strong", 0), ("moderate", 3)])
def test_saving_and_resuming_at_every_point_gives_the_same_ending(name, level, seed):
    straight, game = finish(start(name, seed), level), start(name, seed)
    while game.decision:
        game.apply(game.computer_order(level))
        game = Game.resume(game.ruleset, files.from_bytes(saved(game.record())))
    assert (game.digest, game.outcome) == (straight.digest, straight.outcome)


@every_ruleset
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_view_leaks_nothing_that_is_hidden(name, seed):
    dice, disturbed = random.Random(seed), 0
    for number, game in enumerate(positions(start(name, seed), "moderate")):
        for seat in game.scenario.seats if number % 3 == 0 else ():
            position = game.position()
            CASES[name].disturb(game, position.state, seat, dice)
            disturbed += position != game.position()
            other = Game(game.ruleset, game.scenario, game.seed, position)
            assert all_that_is_known(other, seat, number) == all_that_is_known(game, seat, number)
    assert disturbed > 4


@every_ruleset
def test_a_replay_names_the_first_order_that_differs_and_another_revision(name):
    game = finish(start(name, 1), "moderate")
    record = files.from_bytes(saved(game.record()))
    assert divergence(game.ruleset, record) is None
    number, move = next((number, move) for number, move in enumerate(record.moves, 1) if move.events > 3)
    events = list(record.events)
    events[move.events - 1] = replace(events[move.events - 1], turn=99)
    found = divergence(game.ruleset, replace(record, events=tuple(events), revision=0))
    assert found.startswith(f"Order {number} ")
    assert "revision 0" in found


@every_ruleset
def test_a_game_can_be_taken_back_to_any_move_and_played_on_to_the_same_end(name):
    whole = finish(start(name, 2), "moderate")
    whole = Game.resume(whole.ruleset, files.from_bytes(saved(whole.record())))
    for moves in range(0, len(whole.moves), 17):
        earlier = whole.as_it_stood(moves)
        assert len(earlier.moves) == moves
        assert finish(earlier, "moderate").record() == replace(whole.record(), scenario=earlier.scenario)


@every_ruleset
def test_a_game_from_other_rules_is_viewed_only_from_its_record(name):
    whole = finish(start(name, 1), "moderate")
    old = Game.resume(whole.ruleset, replace(whole.record(), revision=0))
    second_turn = whole.checkpoints[1]
    assert old.as_it_stood(second_turn.moves + 1).position() == second_turn.position
    assert old.record().revision == 0


@every_ruleset
def test_any_damaged_value_is_refused_or_reported_or_plays_but_never_crashes(name, tmp_path):
    dice, text, opened = random.Random(1), saved(CASES[name].scenario(0)), 0
    for _ in range(TRIES):
        content = json.loads(text)
        settings = list(leaves(content["settings"]))
        held = {id(holder) for holder, _ in settings}
        holder, key = dice.choice(
            settings if dice.random() < 0.2 else [leaf for leaf in leaves(content) if id(leaf[0]) not in held]
        )
        holder[key] = dice.choice([None, -1, 0, 1, 10**30, 0.5, "", "x", [], {}, [[]], [0, 0], [99, 99], True])
        (path := tmp_path / "a.scenario.json").write_text(json.dumps(content))
        try:
            scenario = files.load(path)
        except BadInput:
            continue
        opened += 1
        assert saved(files.from_bytes(saved(scenario))) == saved(scenario)
        if not errors(check(scenario)):
            list(islice(positions(Game(ruleset_named(name), scenario, 1), "moderate"), 12))
    assert TRIES / 5 < opened < TRIES


def test_the_test_ruleset_has_four_seats_secret_plots_and_decisions_out_of_turn():
    game = finish(start("parley", 0), "moderate")
    assert len({move.seat for move in game.moves}) == 4
    assert any(move.order.kind == "answer" for move in game.moves)
    plot = next(event for event in game.events if event.kind == "plot")
    assert ["plot" in plot.seen_by(seat).facts for seat in game.scenario.seats] == [True, False, False, False]
