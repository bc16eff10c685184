"""A small scenario of each ruleset, for the tests that every ruleset must pass. A new one adds a `Case`."""

import pytest

import parley
import picket
from engine.edit.edits import SetPart, put, remove
from engine.grid.hexes import Grid
from engine.grid.shapes import disc
from engine.model.board import Board
from engine.model.records import Entry, Objective, Zone
from engine.model.terrain import works_bit
from engine.model.triggers import Trigger
from engine.model.victory import Goal
from engine.play.design.victory_presets import home_edge
from engine.play.testing import Case
from engine.rules.registry import ruleset_named
from tests.support.disturbances import operational, skirmish, tactical, theater
from tests.support.disturbances.parley import disturb as disturb_parley
from tests.support.makers import LAYOUTS, battle, blank


def parley_scenario(seed):
    places = {"north": [(2, 1), (1, 1)], "east": [(3, 2)], "south": [(2, 3)], "west": [(1, 2), (2, 2)]}
    return parley.muster(blank(5, 5, LAYOUTS[seed % 4], "parley"), places)


def tactical_scenario(seed):
    """With an even seed it has a reinforcement, a set-up zone, air support, triggers and overtime.

    Seeds 2 and 3 add advanced command and vehicle damage, and seed 3 written orders and mines. All but seed 0 have
    hidden units and mines, leaders, goals, a date and more triggers.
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
    if seed:
        _add_tactical_history(scenario, seed)
    return scenario


def _add_tactical_history(scenario, seed):
    grid = scenario.board.grid
    calendar = {"start": "1944-10-16 17:00", "minutes": 15}
    scenario.about = scenario.about.but(calendar=calendar, first="red" if seed == 2 else None)
    for side, column in ("blue", 10), ("red", 11):
        posts = {unit.at for unit in scenario.units.values()}
        mined = [(column, row) for row in range(0, grid.rows, 2) if (column, row) not in posts]
        scenario.sides[side] = scenario.sides[side].but(minefields=mined)
        first, second, *_ = scenario.units_of_side(side)
        scenario.units[first.id] = first.but(leader={"name": "Keller", "role": "ace", "rating": 2})
        scenario.units[second.id] = second.but(leader={"name": "Moreau", "rating": 3})
    lurking = scenario.formations[scenario.units_of_side("red")[0].formation]
    scenario.formations[lurking.id] = lurking.but(hidden=True, fixed={"until_turn": 3, "sighting": 4})
    objective = next(iter(scenario.objectives.values()))
    hold = {"hold": {"objectives": [objective.id], "when": "by_turn", "turn": 3}}
    withdraw = {"withdraw": {"share": 25, "edge": home_edge(scenario, "blue"), "after_turn": 2}}
    scenario.goals["take"] = Goal(id="take", side="red", aim=hold, secret=seed == 3)
    scenario.goals["home"] = Goal(id="home", side="blue", aim=withdraw)
    offer = {"side": "blue", "price": 10, "then": [{"supply": {"side": "blue", "by": 30}}]}
    effects = [
        {"terrain": {"at": objective.at, "to": "woods"}},
        {"morale": {"side": "red", "by": -10}},
        {"value": {"objective": objective.id, "side": "red", "points": 40}},
        {"choice": offer},
    ]
    scenario.triggers["turning"] = Trigger(id="turning", when=[{"turn": {"turn": 2}}], then=effects)


def _add_skirmish_goals(scenario):
    """Objectives, a secret exit, a reinforcement that may be late, a choice, and triggers that change much."""
    grid = scenario.board.grid
    post, entry = (scenario.units_of_side("pact")[place].at for place in (0, -1))
    scenario.objectives["post"] = Objective(id="post", at=post, value=5)
    scenario.goals["post"] = Goal(id="post", side="league", aim={"hold": {"objectives": ["post"]}})
    leave = {"withdraw": {"share": 25, "edge": home_edge(scenario, "pact"), "after_turn": 1}}
    scenario.goals["away"] = Goal(id="away", side="pact", aim=leave, secret=True)
    late = scenario.formations_of_side("pact")[-1]
    scenario.formations[late.id] = late.but(arrival={"turn": 2, "entry": entry, "delay_chance": 30})
    recall = {"withdraw": {"formation": scenario.formations_of_side("league")[0].id}}
    effects = {
        2: [{"supply": {"side": "pact", "by": -20}}, {"weather": {"to": {"foul": 100}}}],
        3: [{"terrain": {"at": grid.hex(grid.size // 2), "to": "mines"}}, {"morale": {"side": "league"}}],
        4: [{"choice": {"side": "league", "price": 2, "otherwise": [recall]}}],
    }
    for turn, then in effects.items():
        scenario.triggers[f"t{turn}"] = Trigger(id=f"t{turn}", when=[{"turn": {"turn": turn}}], then=then)


def _add_skirmish_secrets(scenario):
    """For each side: a hidden division, a leader, an ace, and mines around its first units."""
    grid = scenario.board.grid
    starts = set(scenario.stacks())
    for id, side in scenario.sides.items():
        hidden = scenario.formations_of_side(id)[0]
        scenario.formations[hidden.id] = hidden.but(hidden=True)
        units = scenario.units_of_side(id)
        scenario.units[units[0].id] = units[0].but(leader={"name": "Orlov", "rating": 2})
        scenario.units[units[-1].id] = units[-1].but(leader={"name": "Brandt", "role": "ace"})
        mined = {at for unit in units[:3] for at in grid.neighbours(unit.at)} - starts
        scenario.sides[id] = side.but(minefields=sorted(mined))


def skirmish_scenario(seed):
    """Seeds 0 and 1 have four seats, seed 2 a lone country and every variant, and seed 3 a seat with two countries.

    Seed 0 has goals and triggers, seeds 1 and 3 hidden units, mines and leaders, and seed 2 a date and fixed units.
    """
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
    if seed == 0:
        _add_skirmish_goals(scenario)
    elif seed == 2:
        fixed = scenario.formations_of_side("pact")[0]
        scenario.formations[fixed.id] = fixed.but(fixed={"until_turn": 3, "sighting": 2})
        scenario.about = scenario.about.but(first="pact", calendar={"start": "1944-12-16 06:00", "minutes": 480})
        scenario.settings |= {"surrender": True, "yard_falls": True}
    else:
        _add_skirmish_secrets(scenario)
    return scenario


def operational_scenario(seed):
    """Seed 0 has a reinforcement, and its sides are in the open. Seeds 2 and 3 have every option and asset.

    Seeds 0 and 1 have a hidden formation and leaders. Seed 1 adds goals and constraints, seed 2 hidden mines and winter
    nights, and seed 3 triggers, sources that grow and a unit that changes.
    """
    scenario = battle(seed, (16, 12), 16, LAYOUTS[seed % 4], turns=5, ruleset="operational")
    allies, axis = scenario.sides.values()
    first, late = scenario.formations_of_side("allies")[0], scenario.formations_of_side("axis")[-1]
    entries = [unit.at for unit in scenario.units_under(late.id)]
    mines = [(column, row) for column in (7, 8) for row in range(3, 9)] if seed == 2 else []
    mines = [at for at in mines if at not in scenario.start_hexes()["allies"]]
    edits = [put("sides", allies.with_data(hidden=seed > 0), axis.with_data(hidden=seed > 1).but(minefields=mines))]
    if seed < 2:
        edits.append(put("formations", scenario.formations_of_side("axis")[0].but(hidden=True)))
        for side in scenario.sides:
            led, ace, *_ = scenario.units_of_side(side)
            edits.append(put("units", led.but(leader={"name": "Roe", "rating": 3}), ace.but(leader={"role": "ace"})))
    if seed == 0:
        edits.append(put("formations", late.but(arrival={"turn": 2, "entry": entries[0]})))
    if seed == 1:
        arrival = {"turn": 2, "entry": entries[0], "other_entries": entries[-1:], "delay_chance": 40}
        leave = {"withdraw": {"share": 25, "edge": home_edge(scenario, "axis"), "after_turn": 2}}
        edits += [
            put("formations", first.but(fixed={"until_turn": 2}), late.but(arrival=arrival)),
            put("goals", Goal(id="take", side="allies", aim={"hold": {"objectives": list(scenario.objectives)}})),
            put("goals", Goal(id="hurt", side="allies", aim={"destroy": {"share": 20}})),
            put("goals", Goal(id="leave", side="axis", aim=leave, secret=True)),
            SetPart("about", scenario.about.but(first="axis")),
        ]
    if seed == 2:
        edits.append(SetPart("about", scenario.about.but(calendar={"start": "1944-12-16 06:00", "minutes": 720})))
    if seed == 3:
        unit = scenario.units_of_side("allies")[0]
        offer = {"side": "axis", "price": 0, "then": [{"morale": {"side": "axis"}}, {"supply": {"side": "allies"}}]}
        snow = {"weather": {"to": {"days": [{"weather": "storm", "ground": "bad", "cold": "freezing"}]}}}
        marsh = {"terrain": {"at": entries[0], "to": "marsh"}}
        growing = {"repairs": 1, "stages": [{"after": 2, "supply": 25}]}
        edits += [
            put("triggers", Trigger(id="offer", when=[{"turn": {"turn": 2}}], then=[{"choice": offer}, marsh])),
            put("triggers", Trigger(id="snow", when=[{"spotted": {"unit": unit.id}}], then=[snow])),
            put("markers", *(marker.with_data(**growing) for marker in scenario.markers.values())),
            put("definitions", Entry(id="guards", data={"quality": "elite"})),
            put("units", unit.with_data(evolution={"into": "guards", "trigger": "offer"})),
        ]
    for edit in edits:
        edit.apply(scenario)
    if seed > 1:
        scenario.settings |= dict.fromkeys(ruleset_named("operational").optional_rules, True)
        for id, country in scenario.countries.items():
            plenty = dict.fromkeys(country.data["schedule"][0], 1) | {"supply": 75}
            scenario.countries[id] = country.with_data(schedule=[plenty])
    return scenario


def _add_theater_goals(scenario):
    """An objective in the defender's ground, a way out for him, and a secret one for the attacker."""
    guard = scenario.units_of_side("blue")[-1]
    edge = home_edge(scenario, "blue")
    put("objectives", Objective(id="town", at=guard.at, value=5, worth=[{"side": "red", "from_turn": 3}])).apply(
        scenario
    )
    put(
        "goals",
        Goal(id="take", side="red", aim={"hold": {"objectives": ["town"]}}),
        Goal(id="pass", side="red", aim={"exit": {"edge": edge, "share": 10}}, secret=True),
        Goal(id="home", side="blue", aim={"withdraw": {"edge": edge, "share": 20, "after_turn": 1}}),
    ).apply(scenario)


def _add_theater_constraints(scenario):
    """A winter date, a hidden and fixed corps, minefields, leaders, and a choice that changes much."""
    scenario.about = scenario.about.but(calendar={"start": "1986-01-10 06:00"}, first="blue")
    hidden = scenario.formations_of_side("blue")[0]
    first, second, *_ = scenario.units_of_side("red")
    posts = [unit.at for unit in scenario.units_of_side("blue") if unit.at]
    changes = [
        {"weather": {"to": {"ground": "snow", "sky": "cloudy"}}},
        {"terrain": {"at": posts[0], "to": "fort"}},
        {"supply": {"side": "blue", "by": -20}},
        {"morale": {"side": "red", "by": 5}},
    ]
    choice = {"choice": {"side": "blue", "price": 1, "then": changes, "computer": "accepts"}}
    for edit in (
        put("formations", hidden.but(hidden=True, fixed={"until_turn": 3})),
        put("sides", scenario.sides["blue"].but(minefields=posts)),
        put("units", first.but(leader={"name": "Orlov", "rating": 2}), second.but(leader={"role": "ace"})),
        put("triggers", Trigger(id="winter", when=[{"turn": {"turn": 2}}], then=[choice])),
    ):
        edit.apply(scenario)


def theater_scenario(seed):
    """Seed 0 has a convoy and a campaign, seed 1 a reserve, seed 2 chemicals and seed 3 automatic chores.

    Seeds 1 and 2 have goals, and seeds 2 and 3 a scenario's constraints.
    """
    scenario = battle(seed, (18, 12), 14, LAYOUTS[seed % 4], turns=4, ruleset="theater")
    scenario.settings |= {"special": scenario.settings["special"] | {"closing": 0}, "chemical": seed == 2}
    scenario.settings |= {"air_campaign": seed != 3, "deployments": seed != 3, "competence": "random"}
    if seed == 0:
        late = scenario.formations_of_side("blue")[-1]
        arrival = {"entry": scenario.units_under(late.id)[0].at, "delay_chance": 30}
        put("convoys", Entry(id="first", data={"side": "blue", "turn": 2})).apply(scenario)
        put("campaigns", Entry(id="north", data={"first": {"chance": 30, "by_forces": True}})).apply(scenario)
        put("formations", late.but(arrival=arrival).with_data(convoy="first")).apply(scenario)
    for side in scenario.sides if seed < 2 else ():
        put("units", scenario.units_of_side(side)[0].but(at=None).with_data(role="airborne")).apply(scenario)
    if seed in (1, 2):
        _add_theater_goals(scenario)
    if seed > 1:
        _add_theater_constraints(scenario)
    return scenario


def picket_scenario(seed):
    scenario = picket.Pickets().new_scenario(Board.blank(Grid(6, 6, *LAYOUTS[seed % 4])))
    return parley.muster(scenario, {"blue": [(1, 1), (1, 3), (0, 5)], "red": [(4, 1), (3, 3), (5, 5)]})


def disturb_picket(game, snapshot, scenario, seat, dice):
    shown = {counter.id for counter in game.view(seat).counters()}
    for id, unit in snapshot["pickets"].items():
        if id not in shown and unit["steps"]:
            unit["steps"] = dice.randint(1, 4)


CASES = {
    "parley": Case(ruleset_named("parley"), parley_scenario, disturb_parley),
    "tactical": Case(ruleset_named("tactical"), tactical_scenario, tactical.disturb),
    "skirmish": Case(ruleset_named("skirmish"), skirmish_scenario, skirmish.disturb),
    "operational": Case(ruleset_named("operational"), operational_scenario, operational.disturb),
    "theater": Case(ruleset_named("theater"), theater_scenario, theater.disturb),
}
"""Those that are installed."""

PICKET = Case(picket.Pickets(), picket_scenario, disturb_picket)

every_ruleset = pytest.mark.parametrize("name", CASES)


def start(name, seed):
    return CASES[name].start(seed)
