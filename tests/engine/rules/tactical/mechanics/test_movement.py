import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Face, Fire, Mount, Move
from tests.support.arena import NORTH, SOUTH, Arena, kit, known, next_turn, of_kind, state, weapon, where

rule = pytest.mark.rule
START, NEXT = Hex(2, 2), Hex(2, 3)


def step_cost(arena, *traits):
    """What it costs to step south from row 2, with no way round. None if it cannot be done."""
    arena.board.layers["ground"][:5, [0, 1, 3, 4, 5]] = 11
    unit = arena.add("blue", 2, kit(speed=24, traits=traits))
    game = arena.start()
    if game.refusal(Move(unit=unit, to=NEXT)):
        return None
    game.apply(Move(unit=unit, to=NEXT))
    assert where(game, unit) == NEXT
    return 24 - state(game, unit)["points"]


def arena_with(*entries, **environment):
    arena = Arena(**environment)
    for entry in entries:
        if entry in ("road", "track", "rail"):
            arena.lay(entry, 2, 3)
        elif entry == "stream":
            arena.lay(entry, 3, 4)
        elif entry.endswith(("_river", "bridge")):
            arena.hexside(entry, 2)
        elif entry in ("arid", "frozen"):
            arena.board.survey = arena.board.survey.but(climate=entry)
        else:
            arena.paint(entry, 3)
    return arena


@rule("TAC-28")
@pytest.mark.parametrize(
    ("entry", "firm", "soft"),
    [("open", 3, 4), ("village", 3, 4), ("light_woods", 3, 4), ("berm", 3, 4), ("town", 2, 2)],
)
def test_the_basic_cost_follows_the_ground(entry, firm, soft):
    assert (step_cost(arena_with(entry)), step_cost(arena_with(entry, ground="soft"))) == (firm, soft)


@rule("TAC-29", "TAC-W11")
@pytest.mark.parametrize(
    ("entries", "traits", "cost"),
    [
        (["marsh"], [], 5),
        *(([entry], [], 4) for entry in ("field", "woods", "mines", "abatis", "fort")),
        (["stream", "arid"], [], 4),
        (["field", "woods", "fort"], [], 6),
        (["marsh"], ["road_bound"], 7),
    ],
)
def test_additions_are_summed(entries, traits, cost):
    assert step_cost(arena_with(*entries), *traits) == cost


@rule("TAC-30")
@pytest.mark.parametrize(
    ("entry", "costs"),
    [
        ("lake", [None, None, 4]),
        ("river", [None, None, 4]),
        ("stream", [None, 5, 5]),
        ("minor_river", [None, 5, 5]),
        ("major_river", [None, None, 7]),
    ],
)
def test_water_is_crossed_only_by_those_who_can(entry, costs):
    assert [step_cost(arena_with(entry), *traits) for traits in ([], ["fording"], ["amphibious"])] == costs


@rule("TAC-31", "TAC-W12")
@pytest.mark.parametrize(
    ("entries", "cost"),
    [
        (["road", "marsh", "woods"], 1),
        (["track"], 2),
        (["road", "mines"], 7),
        (["road", "abatis"], 7),
        (["lake", "road"], 1),
        (["stream", "road"], 1),
        (["road", "major_river", "bridge"], 1),
        (["road", "major_river"], None),
        (["road", "major_river", "blown_bridge"], None),
        (["lake", "rail"], 4),
    ],
)
def test_a_road_costs_one_whatever_the_terrain(entries, cost):
    assert step_cost(arena_with(*entries, ground="soft"), "road_bound") == cost


@rule("TAC-32", "TAC-W11")
@pytest.mark.parametrize(("entry", "row", "level", "cost"), [("woods", 3, 1, 8), ("open", 2, 2, 6), ("road", 3, 2, 2)])
def test_any_change_of_level_doubles_the_cost_once(entry, row, level, cost):
    arena = arena_with(entry)
    arena.level(level, row)
    assert step_cost(arena) == cost


@rule("TAC-33")
@pytest.mark.parametrize(
    ("cliff", "high", "entries", "cost"), [(3, 3, [], None), (2, 2, [], None), (3, 2, [], 6), (3, 3, ["road"], 2)]
)
def test_an_escarpment_parts_itself_from_lower_ground_but_for_roads(cliff, high, entries, cost):
    arena = arena_with(*entries)
    arena.paint("escarpment", cliff)
    arena.level(1, high)
    assert step_cost(arena) == cost


@rule("TAC-35", "ED-05")
@pytest.mark.parametrize(
    ("entry", "cost"), [("lake", 3), ("river", 3), ("stream", 4), ("major_river", 3), ("sea", None)]
)
def test_frozen_water_bears_anyone(entry, cost):
    assert step_cost(arena_with(entry, "frozen")) == cost


@rule("TAC-27")
def test_a_unit_takes_the_cheapest_route_as_far_as_its_points_allow():
    arena = Arena()
    arena.paint("marsh", 3, 4, 5)
    unit = arena.add("blue", 2)
    game = arena.start()
    (move,) = of_kind(game.apply(Move(unit=unit, to=Hex(2, 12))), "move")
    assert len(move["path"]) == 5
    assert all(col != 2 for col, _ in move["path"][1:])
    assert game.refusal(Move(unit=unit, to=Hex(2, 12))) == "The unit has no movement points left."


@rule("TAC-27")
def test_a_unit_that_has_spent_nothing_can_always_take_one_step():
    arena = arena_with("marsh")
    unit = arena.add("blue", 2, kit(speed=1))
    game = arena.start()
    assert len(game.view("blue").reach(unit)) == 6
    game.apply(Move(unit=unit, to=NEXT))
    assert (where(game, unit), state(game, unit)["points"]) == (NEXT, 0)


@rule("TAC-36")
def test_a_fourth_unit_neither_enters_a_hex_nor_passes_through_it():
    arena = Arena()
    for _ in range(3):
        arena.add("blue", 3, pieces=2)
    unit = arena.add("blue", 2)
    game = arena.start()
    assert game.refusal(Move(unit=unit, to=NEXT)) == "That hex is full."
    assert list(NEXT) not in of_kind(game.apply(Move(unit=unit, to=Hex(2, 4))), "move")[0]["path"]


@rule("TAC-37")
@pytest.mark.parametrize("lighting", ["daylight", "night"])
def test_a_move_at_a_distant_enemy_seen_or_not_stops_next_to_him(lighting):
    arena = Arena(lighting=lighting)
    arena.lay("road", 2, 12)
    unit, _ = arena.add("blue", 2), arena.add("red", 9)
    game = arena.start()
    assert not of_kind(game.apply(Move(unit=unit, to=Hex(2, 9))), "melee")
    assert where(game, unit) == (2, 8)
    assert of_kind(game.apply(Move(unit=unit, to=Hex(2, 9))), "melee")


@rule("TAC-38")
def test_a_unit_stops_on_taking_losses_and_can_be_ordered_on():
    arena = Arena()
    unit = arena.add("blue", 2, kit(speed=24), pieces=20)
    arena.add("red", 9, kit(weapon(hit=90, reach=5, soft=10)), pieces=8, hold_fire=False)
    game = arena.start()
    game.apply(Move(unit=unit, to=Hex(2, 7)))
    assert where(game, unit) == (2, 4)
    game.apply(Move(unit=unit, to=Hex(2, 3)))
    assert where(game, unit) == (2, 3)


@rule("TAC-38")
@pytest.mark.parametrize(("hold_fire", "row", "volleys"), [(False, 4, 1), (True, 7, 0)])
def test_a_unit_on_auto_fire_halts_to_shoot_at_an_enemy_coming_into_range(hold_fire, row, volleys):
    arena = Arena()
    unit = arena.add("blue", 2, kit(weapon(reach=5), speed=24), pieces=5, hold_fire=hold_fire)
    arena.add("red", 9, pieces=20)
    game = arena.start()
    assert len(of_kind(game.apply(Move(unit=unit, to=Hex(2, 7))), "fire")) == volleys
    assert where(game, unit) == (2, row)


def closing_in(start, end, mover_fires):
    """The events of a move down a road towards row 12, where one side has a gun of range 5 on auto-fire."""
    arena = Arena()
    arena.lay("road", 0, 11)
    gun = kit(weapon(reach=5))
    unit = arena.add("blue", start, gun if mover_fires else None, pieces=5, hold_fire=not mover_fires)
    arena.add("red", 12, None if mover_fires else gun, pieces=20, hold_fire=mover_fires)
    arena.formation("blue", "blue", control=10)
    return arena.start().apply(Move(unit=unit, to=Hex(2, end)))


@pytest.mark.parametrize(
    "mover_fires", [pytest.param(True, marks=rule("TAC-38")), pytest.param(False, marks=rule("TAC-53"))]
)
@pytest.mark.parametrize(("start", "end", "ranges"), [(3, 7, [5]), (6, 7, [5]), (3, 6, [])])
def test_auto_fire_opens_on_a_last_step_to_exactly_the_greatest_range_and_no_sooner(start, end, ranges, mover_fires):
    assert [volley["range"] for volley in of_kind(closing_in(start, end, mover_fires), "fire")] == ranges


@rule("TAC-38")
def test_a_unit_does_not_halt_for_an_enemy_who_was_already_at_the_edge_of_its_range():
    events = closing_in(7, 9, mover_fires=True)
    assert not of_kind(events, "fire")
    assert of_kind(events, "move")[0]["path"] == [[2, 7], [2, 8], [2, 9]]


@rule("TAC-97")
@pytest.mark.parametrize(("row", "reached"), [(4, False), (5, True)])
def test_a_waypoint_is_reached_from_the_next_hex_and_no_further(row, reached):
    arena = Arena()
    arena.formation("blue", "blue", stance="attack", waypoints=[(2, 6), (2, 20)])
    unit = arena.add("blue", 3)
    game = arena.start()
    game.apply(Move(unit=unit, to=Hex(2, row)))
    place = next_turn(game).computer_order("strong").plan.of(unit).place
    assert arena.board.grid.hex(place) == (2, 20 if reached else 6)


def test_helicopters_that_mount_a_faster_transport_do_not_land():
    arena = Arena()
    unit = arena.add("blue", 2, kit(speed=6, traits=["helicopter"]), transport=kit(speed=12), transports=2)
    arena.add("red", 5)
    game = arena.start()
    assert of_kind(game.apply(Mount(unit=unit)), "mount")[0]["landing"] is False
    assert state(game, unit)["carriers"] == 2
    assert unit in known(game, "red")


@rule("TAC-10")
def test_a_unit_faces_its_travel_its_target_or_its_order():
    arena = Arena()
    unit, _ = arena.add("blue", 4, kit(weapon())), arena.add("red", 8, pieces=9)
    game = arena.start()
    orders = [Move(unit=unit, to=Hex(2, 3)), Fire(unit=unit, at=Hex(2, 8)), Face(unit=unit, direction=5)]
    for order, facing in zip(orders, [NORTH, SOUTH, 5], strict=True):
        game.apply(order)
        assert state(game, unit)["facing"] == facing


def riders(arena, side="blue", row=2, **data):
    """The faster type is given as the equipment, to show that speed decides which is the transport."""
    carrier, squad = kit(weapon(soft=1), speed=18, traits=["vehicle"], value=5), kit(weapon(soft=7), speed=3, value=20)
    return arena.add(side, row, carrier, pieces=4, transport=squad, transports=8, **data)


@rule("TAC-11", "TAC-12")
@pytest.mark.parametrize(("mounted", "speed", "shots"), [(True, 18, [4]), (False, 3, [4, 8])])
def test_passengers_neither_walk_nor_shoot_until_they_dismount(mounted, speed, shots):
    arena = Arena()
    unit, _ = riders(arena, mounted=mounted), arena.add("red", 5, pieces=20)
    game = arena.start()
    assert state(game, unit)["points"] == speed
    (fire,) = of_kind(game.apply(Fire(unit=unit, at=Hex(2, 5))), "fire")
    assert [len(one["rolls"]) for one in fire["shots"]] == shots


@rule("TAC-11")
def test_passengers_are_lost_with_their_transports():
    arena = Arena()
    firer, target = arena.add("blue", 2, kit(weapon(hit=90, soft=10)), pieces=2), riders(arena, "red", 4, mounted=True)
    game = arena.start()
    kills = of_kind(game.apply(Fire(unit=firer, at=Hex(2, 4))), "fire")[0]["kills"]
    assert kills > 0
    assert (state(game, target)["carriers"], state(game, target)["pieces"]) == (4 - kills, 8 - 2 * kills)
    assert game.position().state["lost"][1] == kills * 45


@rule("TAC-13")
def test_a_unit_mounts_or_dismounts_only_once_and_before_it_acts():
    arena = Arena()
    unit = riders(arena, mounted=True)
    game = arena.start()
    game.apply(Move(unit=unit, to=NEXT))
    assert "before it moves or fires" in game.refusal(Mount(unit=unit, mounted=False))
    next_turn(game).apply(Mount(unit=unit, mounted=False))
    assert state(game, unit)["points"] == 3
    assert "once a turn" in game.refusal(Mount(unit=unit, mounted=True))
