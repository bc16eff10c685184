import random

import pytest

from engine.grid.hexes import Hex
from engine.grid.shapes import ray
from engine.rules.tactical.ruleset import Tactical
from engine.rules.tactical.schema.orders import Fire, Move
from tests.support.arena import Arena, altered, hand_to, is_likely, kit, known, next_turn, of_kind, state, weapon
from tests.support.makers import LAYOUTS, battle, every_hex

rule = pytest.mark.rule
SQUAD = kit(weapon(soft=10), speed=3, traits=["infantry", "concealable"])


def smoked(game, *rows):
    """Views are taken afresh, as the next turn starts."""
    game.scenario.settings["smoke"] = game.scenario.settings["smoke"] | {"clearing": 0}
    return next_turn(altered(game, smoke=[game.scenario.board.grid.cell(Hex(2, row)) for row in rows]))


def smoke_gun(soft=4, **more):
    return kit(weapon(soft=soft, **more), traits=["smoke_shells"])


@rule("TAC-45")
@pytest.mark.parametrize(
    ("traits", "row", "sees"), [([], 4, False), (["thermal"], 4, True), ([], 2, True), ([], 8, True)]
)
def test_smoke_between_blocks_sight_at_any_height_except_for_thermal_sights(traits, row, sees):
    arena = Arena()
    arena.level(5, 2, 8)
    firer, target = arena.add("blue", 2, kit(weapon(), traits=traits)), arena.add("red", 8)
    game = smoked(arena.start(), row)
    assert (target in known(game, "blue")) == sees
    assert (game.refusal(Fire(unit=firer, at=Hex(2, 8))) is None) == sees


@rule("TAC-45")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_sight_through_smoke_is_what_walking_each_line_gives(layout):
    field, dice = Tactical().staff(battle(3, (16, 14), layout=layout)).field, random.Random(1)
    grid, lines = field.grid, field.lines
    for _ in range(12):
        start, smoke = grid.hex(dice.randrange(grid.size)), set(dice.sample(range(grid.size), 25))

        def blocks(hand, end, start=start, smoke=smoke):
            at = grid.moved(start, *hand)
            return (at in grid and grid.cell(at) in smoke) or lines.sight.rises_above(at, start, end)

        near = [end for end in every_hex(grid) if grid.distance(start, end) <= 12]
        clear = {
            grid.cell(end)
            for end in near
            if not any(all(blocks(hand, end) for hand in pair) for pair in ray(*grid.between(start, end)))
        }
        assert set(lines.in_view(grid.cell(start), 12, False, False, smoke).tolist()) == clear
        origin = grid.cell(start)
        aimed = {
            end
            for end in map(grid.cell, near)
            if lines.clear_range(origin, end, False, False) and not lines.is_smoked(origin, end, False, False, smoke)
        }
        assert aimed == clear - {grid.cell(start)}


@pytest.mark.slow
@rule("TAC-60")
@pytest.mark.parametrize(
    ("terrain", "smoke", "facing", "passes"),
    [
        ("woods", False, 0, 0.8),
        ("village", False, 0, 0.8),
        ("town", True, 0, 0.64),
        ("open", True, 0, 0.8),
        ("berm", False, 0, 0.8),
        ("berm", False, 3, 1),
    ],
)
def test_cover_smoke_and_a_berm_in_front_each_turn_aside_a_fifth(terrain, smoke, facing, passes):
    arena = Arena()
    arena.paint(terrain, 6)
    arena.rules("direct_fire", target_static=0)
    firer = arena.add("blue", 2, kit(weapon(soft=1), traits=["thermal"]), pieces=20)
    arena.add("red", 6, pieces=20, facing=facing)
    games = (altered(game, smoke=[38] * smoke) for game in arena.trials(40))
    volleys = [of_kind(game.apply(Fire(unit=firer, at=Hex(2, 6))), "fire")[0]["shots"][0] for game in games]
    assert volleys[0]["hit"] == pytest.approx(0.8 * passes)
    assert is_likely((len(rolls) > 1 for volley in volleys for rolls in volley["rolls"]), 0.8 * passes)


@pytest.mark.slow
@rule("TAC-69", "TAC-W10")
@pytest.mark.parametrize(("soft", "pieces", "chance"), [(1, 1, 0), (4, 4, 0.6), (5, 5, 0.96), (2, 13, 1)])
def test_smoke_is_laid_if_the_soft_attack_beats_the_die_and_uses_no_ammunition(soft, pieces, chance):
    arena = Arena()
    order = Fire(unit=arena.add("blue", 2, smoke_gun(soft), pieces=pieces), at=Hex(2, 6))
    laid = []
    for game in arena.trials(400):
        assert f"{chance:.0%} chance" in game.view("blue").previews(order.unit, order.at)[-1].text
        game.apply(order)
        laid.append(game.view("red").map_changes().smoke == [order.at])
        assert state(game, order.unit)["ammunition"] == [7] * 4
    assert is_likely(laid, chance)


@rule("TAC-54")
def test_a_fire_order_is_direct_else_indirect_else_smoke_else_nothing_and_never_at_friends():
    arena = Arena()
    guns, rifles = arena.add("blue", 2, smoke_gun(reach=4, indirect=20, rate=6)), arena.add("blue", 1, kit(weapon()))
    arena.add("red", 5, kit(armour=(50, 50)), pieces=20), arena.add("red", 12, pieces=20)
    game = arena.start()
    assert [game.apply(Fire(unit=guns, at=Hex(2, row)))[0].kind for row in (5, 12, 14)] == ["fire", "bombard", "smoke"]
    assert game.refusal(Fire(unit=rifles, at=Hex(2, 4))) == "No enemy is known to be there."
    assert game.refusal(Fire(unit=guns, at=Hex(2, 1))) == "Fire is never ordered at friends."
    assert "no enemy" in game.refusal(Fire(unit=guns, at=Hex(2, 5), smoke=True))


@pytest.mark.slow
@rule("TAC-70")
@pytest.mark.parametrize(("traits", "chance"), [(["vehicle"], 0.25), ([], 0)])
def test_a_vehicle_kill_may_start_a_fire_that_smokes_its_hex_for_three_turns(traits, chance):
    arena = Arena()
    arena.rules("smoke", clearing=100)
    firer, _ = arena.add("blue", 2, kit(weapon(soft=10))), arena.add("red", 5, kit(traits=traits), pieces=2)
    games = [
        game for game in arena.trials(400) if of_kind(game.apply(Fire(unit=firer, at=Hex(2, 5))), "fire")[0]["kills"]
    ]
    assert is_likely((game.view("blue").map_changes().fires for game in games), chance)
    for game in [game for game in games if game.view("blue").map_changes().fires][:3]:
        assert [next_turn(game).view("blue").map_changes().smoke for _ in range(3)] == [[(2, 5)], [(2, 5)], []]


@pytest.mark.slow
@rule("TAC-70")
@pytest.mark.parametrize(("wind", "drifts"), [("calm", 0), ("light", 0.25), ("strong", 0.75)])
def test_smoke_clears_half_the_time_and_otherwise_may_drift_downwind(wind, drifts):
    arena = Arena(wind=wind, wind_direction=3)
    order, after = Fire(unit=arena.add("blue", 2, smoke_gun(10), pieces=3), at=Hex(2, 6)), []
    for game in arena.trials(400):
        game.apply(order)
        after.append(tuple(next_turn(game).view("blue").map_changes().smoke))
    assert set(after) <= {(), ((2, 6),), ((2, 7),)}
    assert is_likely(after, 0.5)
    assert is_likely((smoke == ((2, 7),) for smoke in after if smoke), drifts)


@rule("TAC-71")
def test_smoke_mortars_screen_their_hex_after_the_first_volley_and_once_a_turn():
    arena = Arena()
    order = Fire(unit=arena.add("blue", 2, kit(weapon(hit=1))), at=Hex(2, 5))
    arena.add("red", 5, kit(traits=["smoke_mortars"]), pieces=20)
    game = arena.start()
    first, second = game.apply(order), game.apply(order)
    assert ["smoke" in of_kind(events, "fire")[0]["misses"] for events in (first, second)] == [False, True]
    assert [len(of_kind(events, "smoke")) for events in (first, second)] == [1, 0]


@rule("TAC-49")
@pytest.mark.parametrize(
    ("terrain", "unit", "hidden"),
    [
        ("woods", {"equipment": SQUAD}, True),
        ("light_woods", {"equipment": SQUAD}, True),
        ("town", {"equipment": SQUAD}, True),
        ("village", {"equipment": SQUAD}, False),
        ("woods", {"equipment": kit(traits=["infantry"])}, False),
        ("woods", {"equipment": kit(traits=["concealable", "vehicle"])}, False),
        ("woods", {"equipment": SQUAD, "transport": kit(), "transports": 1}, False),
    ],
)
def test_a_wholly_concealable_unit_starts_hidden_in_woods_or_a_town(terrain, unit, hidden):
    arena = Arena()
    arena.paint(terrain, 6)
    arena.add("blue", 2)
    assert (arena.add("red", 6, **unit) not in known(arena.start(), "blue")) == hidden


def ambush():
    arena = Arena()
    arena.paint("woods", 6)
    return arena, arena.add("blue", 2, pieces=20), arena.add("red", 6, SQUAD, pieces=3, hold_fire=False)


@rule("TAC-50", "TAC-51")
def test_a_hidden_unit_holds_its_fire_and_stays_unseen_until_the_enemy_is_next_to_it():
    arena, walker, lurker = ambush()
    game = arena.start()
    assert not of_kind(game.apply(Move(unit=walker, to=Hex(2, 4))), "fire")
    assert lurker not in known(game, "blue")
    assert of_kind(game.apply(Move(unit=walker, to=Hex(2, 5))), "fire")[0]["unit"] == lurker
    assert lurker in known(game, "blue")


@rule("TAC-51")
@pytest.mark.parametrize("cause", ["moves", "fires", "friend enters", "friend fires"])
def test_a_unit_is_given_away_by_moving_or_by_anything_that_happens_in_its_hex(cause):
    arena, _, lurker = ambush()
    friend = arena.add("red", 6 if cause == "friend fires" else 7, kit(weapon(hit=1)))
    game = hand_to(arena.start(), "red")
    assert state(game, lurker)["hidden"]
    game.apply(
        {
            "moves": Move(unit=lurker, to=Hex(2, 5)),
            "fires": Fire(unit=lurker, at=Hex(2, 2)),
            "friend enters": Move(unit=friend, to=Hex(2, 6)),
            "friend fires": Fire(unit=friend, at=Hex(2, 2)),
        }[cause]
    )
    assert lurker in known(next_turn(game), "blue")


def test_shelling_a_town_tells_nothing_of_who_is_hidden_in_it():
    arena = Arena()
    arena.paint("town", 6)
    arena.rules("indirect_fire", least_scatter=0, scatter=0)
    arena.formation("blue", "blue", control=3)
    guns, _ = arena.add("blue", 2, kit(weapon(indirect=9, soft=10)), pieces=9), arena.add("red", 6, SQUAD, pieces=20)
    shelling = arena.start().apply(Fire(unit=guns, at=Hex(2, 6)))[0]
    assert shelling.facts["kills"] > 0
    assert (shelling.seen_by("blue").facts["kills"], shelling.seen_by("blue").facts["victims"]) == (0, [])


@rule("TAC-04")
def test_simple_spotting_shows_everyone_but_woods_still_block_fire_and_simple_ammunition_lasts():
    arena, _, lurker = ambush()
    arena.rules(simple_spotting=True, simple_ammunition=True)
    firer, behind = (
        arena.add("blue", 1, kit(weapon(hit=1, soft=1, reach=16, rate=6), armour=(60, 60)), pieces=9),
        arena.add("red", 9),
    )
    game = arena.start()
    assert {lurker, behind} <= known(game, "blue")
    assert game.refusal(Fire(unit=firer, at=Hex(2, 9))) == "The unit cannot see that hex."
    for _ in range(6):
        game.apply(Fire(unit=firer, at=Hex(2, 6)))
    assert state(game, firer)["ammunition"] == [7] * 4


@rule("TAC-69")
def test_a_gun_with_no_indirect_fire_lays_smoke_only_where_it_can_see():
    arena = Arena()
    gun = arena.add("blue", 2, smoke_gun())
    arena.across("woods", 5)
    game = arena.start()
    assert [game.refusal(Fire(unit=gun, at=Hex(2, row), smoke=True)) is None for row in (4, 7)] == [True, False]


def test_smoke_lasts_in_the_first_hex_of_the_map_as_in_any_other():
    arena = Arena(wind="calm")
    arena.rules("smoke", clearing=0)
    game = next_turn(altered(arena.start(), smoke=[0]))
    assert game.view(None).map_changes().smoke == [Hex(0, 0)]
