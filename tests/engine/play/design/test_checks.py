import pytest

import engine
from engine import check
from engine.edit.objectives import objectives_from_orders
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.model.possession import possession
from engine.model.records import Objective
from engine.play.design.conversion import change_ruleset
from engine.play.design.fixes import FIXES, fix_for
from engine.rules.registry import ruleset_named
from engine.rules.tactical.design import travel_times
from tests.support.arena import Arena, kit
from tests.support.makers import battle, every_hex, saved

rule = pytest.mark.rule
TACTICAL = ruleset_named("tactical")


@pytest.fixture
def arena():
    """A sound scenario of ten turns."""
    arena = Arena()
    for side, row in ("blue", 2), ("red", 12):
        arena.formation(side, side, stance="attack", waypoints=[(2, 8)])
        arena.add(side, row, kit(speed=3))
    arena.objective(8)
    assert check(arena.scenario) == []
    return arena


def unplace(arena):
    arena.scenario.units["u0"] = arena.scenario.units["u0"].but(at=None)


FAULTS = {
    "1 unit off the map": unplace,
    "It cannot enter lake": lambda arena: arena.paint("lake", 2),
    "at most 3 units": lambda arena: [arena.add("blue", 2) for _ in range(3)],
    "has waypoints but no task": lambda arena: arena.formation("red", "red", waypoints=[(2, 3)]),
    "There are no objectives": lambda arena: arena.scenario.objectives.clear(),
    "Blue needs 20 turns to reach o22, and has 10": lambda arena: arena.objective(22),
    "A road ends in the water": lambda arena: [arena.paint("lake", 17, 18, 19), arena.lay("road", 15, 18)],
    "arrives on turn 14, but the scenario ends on turn 10": lambda arena: [
        arena.formation("late", "red"),
        arena.amend("late", arrival={"turn": 14, "entry": (0, 9)}),
    ],
    "no entry hex": lambda arena: arena.amend("red", arrival={"turn": 2}),
    "can never fire: it waits for turn 11": lambda arena: arena.trigger([{"turn": {"turn": 11}}]),
    "can never fire: its chance is 0%": lambda arena: arena.trigger([{"chance": {"percent": 0}}]),
    "can never fire: it names no hex": lambda arena: arena.trigger([{"holds": {"side": "red", "zone": arena.zone()}}]),
    "waits for a trigger that never fires": lambda arena: arena.trigger([{"fired": {"trigger": "t0"}}]),
}


@rule("ED-41")
@pytest.mark.parametrize("words", FAULTS)
def test_each_fault_is_found_and_its_remedy_mends_it(arena, words):
    FAULTS[words](arena)
    (problem,) = check(arena.scenario)
    assert words in problem.message
    FIXES[problem.code][1](problem, arena.scenario, TACTICAL).apply(arena.scenario)
    assert check(arena.scenario) == []


@pytest.mark.parametrize("searched", [True, False])
def test_an_objective_that_cannot_be_reached_at_all_is_found(arena, monkeypatch, searched):
    monkeypatch.setattr(travel_times, "LARGEST_SEARCHED", 10**6 * searched)
    arena.across("lake", 5)
    assert [(problem.message, problem.at) for problem in check(arena.scenario)] == [("Blue has no way to o8.", (2, 8))]
    arena.lay("road", 4, 6)
    assert check(arena.scenario) == []


def test_a_reinforcement_that_nothing_releases_and_a_zone_over_the_enemy_are_found(arena):
    arena.amend("blue", setup_zone=arena.zone(2, 12))
    arena.formation("late", "red")
    arena.amend("late", arrival={"turn": None, "entry": (0, 9)})
    zone, late = check(arena.scenario)
    assert (zone.severity, late.severity) == ("error", "warning")
    assert "holds enemy units" in zone.message
    assert "no trigger releases it" in late.message


def forces_worth(blue, red):
    arena = Arena()
    arena.add("blue", 1, kit(value=blue)), arena.add("red", 20, kit(value=red))
    return arena


@rule("ED-40", "ED-W05", "ED-W07", "ED-39")
@pytest.mark.parametrize(("blue", "red", "calculated"), [(1200, 800, 200), (1234, 1001, 224)])
def test_a_calculated_objective_is_worth_a_tenth_of_both_forces_and_a_fixed_one_what_was_set(blue, red, calculated):
    arena = forces_worth(blue, red)
    arena.amend("red", arrival={"turn": 2, "entry": (0, 9)})
    arena.objective(5, None), arena.objective(6, 0), arena.objective(7, 9999)
    assert [flag.value for flag in arena.start().view(None).flags()] == [calculated, 0, 9999]


@rule("ED-40", "ED-32", "ED-W06")
def test_objectives_follow_the_ends_of_attacks_and_defences_alone():
    arena, (a, b, c, d) = forces_worth(1200, 800), [(2, row) for row in (5, 9, 13, 3)]
    with pytest.raises(BadInput, match="nowhere to put an objective"):
        objectives_from_orders(arena.scenario, TACTICAL.schema)
    for number, (stance, waypoints) in enumerate(
        [("attack", [d, a]), ("attack", [a]), ("defend", [b]), ("support", [c]), ("hunt", [c])]
    ):
        arena.formation(f"f{number}", "blue", stance=stance, waypoints=waypoints)
    for _ in range(2):
        objectives_from_orders(arena.scenario, TACTICAL.schema).apply(arena.scenario)
    assert [(flag.at, flag.value) for flag in TACTICAL.staff(arena.scenario).flags()] == [(a, 200), (b, 200)]


@rule("ED-35")
@pytest.mark.parametrize("red_enters", [False, True])
def test_a_hex_belongs_to_the_side_with_the_nearest_unit_or_entry_hex(arena, red_enters):
    red, grid = Hex(0, 12) if red_enters else Hex(2, 12), arena.board.grid
    arena.amend("red", arrival={"entry": red} if red_enters else None)
    leads = [grid.distance(at, red) - grid.distance(at, Hex(2, 2)) for at in every_hex(grid)]
    assert possession(arena.scenario).tolist() == [0 if lead > 0 else 1 if lead < 0 else -1 for lead in leads]
    owners = [arena.scenario.first_owner(Objective(id="o", at=at)) for at in every_hex(grid)]
    assert owners == ["blue" if lead > 0 else "red" if lead < 0 else None for lead in leads]


def test_changing_the_rules_keeps_the_map_lists_the_losses_and_can_be_undone():
    scenario = battle()
    scenario.settings["simple_spotting"] = True
    before, board = saved(scenario), saved(scenario.board)
    conversion = change_ruleset(scenario, TACTICAL, ruleset_named("parley"))
    undo, _ = conversion.edit.apply(scenario)
    assert (scenario.ruleset, saved(scenario.board), len(scenario.seats), len(scenario.objectives)) == (
        "parley",
        board,
        2,
        3,
    )
    assert {"12 units", "Your changes to the rule settings"} <= set(conversion.losses)
    assert {problem.table for problem in check(scenario)} == {"sides"}
    undo.apply(scenario)
    assert saved(scenario) == before


@pytest.mark.fault("W5")
def test_a_transport_that_is_not_made_to_carry_troops_is_a_problem():
    scenario = engine.load("example:forest-road")
    roles = {id: row.data["role"] for id, row in scenario.lists["equipment"].items()}
    unit = next(unit for unit in scenario.units.values() if roles[unit.data["equipment"]] == "infantry")
    tank = next(id for id, role in roles.items() if role == "tank")
    assert check(scenario) == []
    scenario.units[unit.id] = unit.with_data(transport=tank, transports=1)
    assert [(problem.id, "not made to carry" in problem.message) for problem in check(scenario)] == [(unit.id, True)]


def test_every_bundled_transport_is_made_to_carry_troops():
    catalogue = TACTICAL.catalogue
    used = {unit.data.get("transport") for nation in catalogue.nations.values() for unit in nation.units.values()}
    assert [id for id in used - {None} if "transport" not in catalogue.lists["equipment"][id].data["traits"]] == []


@pytest.mark.fault("W13")
@pytest.mark.parametrize(("side", "stance"), [("red", "defend"), ("blue", "attack")])
def test_suitable_orders_defend_what_a_side_already_holds(side, stance):
    scenario = engine.load("example:sorelle-crossing")
    staff = TACTICAL.staff(scenario)
    manned = (one for one in scenario.formations_of_side(side) if one.parent is None and scenario.units_under(one.id))
    formation = next(one for one in manned if staff.natural_stance(scenario.units_under(one.id)) != "support")
    scenario.formations[formation.id] = formation.but(orders={"waypoints": [(5, 5)]})
    problem = next(problem for problem in check(scenario) if problem.code == "unordered")
    fix_for(problem, TACTICAL)[1](problem, scenario, TACTICAL).apply(scenario)
    assert scenario.formations[problem.id].orders.stance == stance
