import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Discipline, EndTurn, Fire, Move
from tests.support.arena import NORTH, SOUTH, Arena, hand_to, kit, next_turn, of_kind, state, weapon

rule = pytest.mark.rule
TARGET = Hex(2, 6)


def fire(game, unit, at=TARGET, kind="fire", **choice):
    return of_kind(game.apply(Fire(unit=unit, at=at, **choice)), kind)[0]


def duel(gun=None, target=None, terrain=(), traits=(), **placing):
    arena = Arena()
    for entry in terrain:
        arena.paint(entry, TARGET.row)
    firer = arena.add("blue", 2, kit(gun or weapon(), traits=traits), pieces=20)
    return arena, firer, arena.add("red", TARGET.row, target, pieces=20, **placing)


def chance_per_hit(*arguments, **options):
    arena, firer, _ = duel(*arguments, **options)
    game = arena.start()
    if game.refusal(Fire(unit=firer, at=TARGET)):
        return 0
    (chance,) = {roll[1] for roll in fire(game, firer)["shots"][0]["rolls"] if roll[1:]}
    return chance


@rule("TAC-58", "TAC-59", "TAC-W04")
def test_a_moving_target_in_woods_is_hit_at_the_product_of_its_tests():
    arena = Arena()
    arena.paint("woods", 6)
    arena.formation("red", "red", control=10)
    firer, target = arena.add("blue", 2, kit(weapon(hit=80))), arena.add("red", 7)
    game = arena.start(seat="red")
    game.apply(Move(unit=target, to=TARGET))
    assert fire(hand_to(game, "blue"), firer)["shots"][0]["hit"] == 0.512


@rule("TAC-59", "TAC-W05")
@pytest.mark.parametrize(("traits", "hit"), [([], 0.567), (["stabilised"], 0.81)])
def test_a_firer_that_has_moved_aims_worse_unless_stabilised(traits, hit):
    arena, firer, _ = duel(weapon(hit=90), traits=traits)
    game = arena.start()
    game.apply(Move(unit=firer, to=Hex(2, 3)))
    assert fire(game, firer)["shots"][0]["hit"] == hit


@rule("TAC-59")
def test_a_target_counts_as_moving_until_it_has_had_its_next_go():
    arena = Arena()
    arena.formation("red", "red", control=1)
    firer, target = arena.add("blue", 2, kit(weapon(soft=1))), arena.add("red", 7, pieces=20)
    game = arena.start(seat="red")
    game.apply(Move(unit=target, to=TARGET))
    assert fire(next_turn(game), firer)["misses"] == {"target moving": 20}
    assert fire(next_turn(game), firer)["misses"] == {}


@pytest.mark.parametrize(
    ("terrain", "facing", "tests"),
    [
        (["town"], NORTH, 1),
        (["woods", "mountain"], NORTH, 1),
        (["berm"], NORTH, 1),
        (["berm"], SOUTH, 0),
        (["berm", "village"], NORTH, 2),
    ],
)
def test_cover_is_one_test_and_a_berm_another_from_the_front(terrain, facing, tests):
    arena, firer, _ = duel(terrain=terrain, facing=facing)
    assert fire(arena.start(), firer)["shots"][0]["hit"] == pytest.approx(0.8 * 0.9 * 0.8**tests)


@rule("TAC-61", "TAC-W06")
def test_a_hard_attack_kills_if_it_is_at_least_the_armour_less_a_die():
    chances = [chance_per_hit(weapon(hard=10), kit(armour=(armour, 1))) for armour in range(11, 17)]
    assert chances == [1, 0.8, 0.6, 0.4, 0.2, 0]


@rule("TAC-61", "TAC-10")
def test_front_armour_covers_everything_within_ninety_degrees():
    assert [chance_per_hit(weapon(hard=10), kit(armour=(15, 12)), facing=facing) for facing in range(6)] == [
        0.2,
        0.2,
        0.8,
        0.8,
        0.8,
        0.2,
    ]
    arena = Arena()
    firer, _ = arena.add("blue", 6, kit(weapon(hard=10)), col=4), arena.add("red", 6, kit(armour=(15, 12)))
    assert fire(arena.start(), firer)["front"]


@rule("TAC-62", "TAC-63", "TAC-64", "TAC-W07")
@pytest.mark.parametrize(
    ("gun", "target", "terrain", "chance"),
    [
        (weapon(soft=4), kit(), [], 0.4),
        (weapon(soft=4), kit(), ["fort"], 0.2),
        (weapon(soft=4), kit(armour=(2, 2)), ["fort"], 0.25),
        (weapon(soft=4), kit(traits=["fragile"]), [], 0.5),
        (weapon(soft=1, hard=1), kit(traits=["fragile"]), [], 1),
    ],
)
def test_soft_attack_against_each_kind_of_target(gun, target, terrain, chance):
    assert chance_per_hit(gun, target, terrain) == chance


@rule("TAC-58", "TAC-63")
def test_the_dice_bear_out_the_chance_that_is_previewed():
    arena = Arena()
    firer, _ = arena.add("blue", 2, kit(weapon(hit=50, soft=4)), pieces=2), arena.add("red", 6, pieces=5)
    assert "33% chance of a kill" in arena.start().view("blue").previews(firer, TARGET)[0].text
    assert sum(fire(game, firer)["kills"] > 0 for game in arena.trials(600)) / 600 == pytest.approx(0.3276, abs=0.05)


@rule("TAC-56")
def test_every_usable_weapon_of_every_piece_fires_at_the_top_or_chosen_unit():
    arena = Arena()
    firer = arena.add("blue", 2, kit(weapon(soft=1), weapon(soft=2)), pieces=3)
    short = arena.add("blue", 2, kit(weapon(soft=1), weapon(reach=3)), pieces=3)
    lower, upper = arena.add("red", 6, pieces=20), arena.add("red", 6, pieces=20)
    game = arena.start()
    first, second = fire(game, firer), fire(game, short, target=lower)
    assert (first["target"], [len(one["rolls"]) for one in first["shots"]]) == (upper, [3, 3])
    assert (second["target"], [len(one["rolls"]) for one in second["shots"]]) == (lower, [3])


@rule("TAC-56")
def test_vehicles_are_shot_at_before_dismounted_troops():
    arena = Arena()
    firer = arena.add("blue", 2, kit(weapon(hit=90, soft=10)), pieces=8)
    target = arena.add("red", 6, kit(speed=3), pieces=10, transport=kit(traits=["vehicle"]), transports=3)
    game = arena.start()
    kills = fire(game, firer)["kills"]
    assert (state(game, target)["carriers"], state(game, target)["pieces"]) == (0, 13 - kills)


@rule("TAC-57", "TAC-W03")
def test_a_shot_costs_speed_over_the_lowest_rate():
    arena = Arena()
    firer, _ = arena.add("blue", 2, kit(weapon(rate=3), weapon(rate=6))), arena.add("red", 6, pieces=20)
    game = arena.start()
    assert [fire(game, firer)["cost"] for _ in range(3)] == [4, 4, 4]
    assert "no movement points" in game.refusal(Fire(unit=firer, at=TARGET))


@rule("TAC-57")
def test_a_fraction_of_a_point_is_rounded_up_as_often_as_its_size():
    arena = Arena()
    firer, _ = arena.add("blue", 2, kit(weapon(rate=4), speed=13)), arena.add("red", 6, pieces=20)
    costs = [fire(game, firer)["cost"] for game in arena.trials()]
    assert set(costs) == {3, 4}
    assert sum(costs) / 300 == pytest.approx(3.25, abs=0.07)


def test_facing_critical_equipment_pays_a_shot_to_turn():
    arena = Arena()
    firer = arena.add("blue", 2, kit(weapon(), traits=["facing_critical"]), facing=NORTH)
    arena.add("red", 6, pieces=20)
    game = arena.start()
    assert [fire(game, firer)["cost"] for _ in range(2)] == [8, 4]


@rule("TAC-55")
def test_direct_fire_needs_the_firers_own_view_and_dry_ground():
    arena = Arena()
    arena.paint("woods", 1)
    arena.paint("lake", 3)
    blind, swimmer = arena.add("blue", 0, kit(weapon())), arena.add("blue", 3, kit(weapon(), traits=["amphibious"]))
    arena.add("red", 6)
    game = arena.start()
    assert game.refusal(Fire(unit=blind, at=TARGET)) == "The unit cannot see that hex."
    assert game.refusal(Fire(unit=swimmer, at=TARGET)) == "The unit cannot fire while it is swimming."
    assert game.refusal(Fire(unit=blind, at=Hex(2, 3))) == "Fire is never ordered at friends."


def ambush(gun, traits=(), facing=NORTH):
    arena = Arena()
    mover = arena.add("blue", 2, kit(weapon(soft=1, hit=10), speed=24), pieces=20)
    return arena, mover, arena.add("red", 6, kit(gun, traits=traits), hold_fire=False, facing=facing)


@rule("TAC-53")
@pytest.mark.parametrize(
    ("gun", "traits", "facing", "reacts"),
    [
        (weapon(hit=50, soft=5), [], SOUTH, True),
        (weapon(hit=40, soft=5), [], NORTH, False),
        (weapon(reach=2), [], NORTH, False),
        (weapon(), ["facing_critical"], NORTH, True),
        (weapon(), ["facing_critical"], SOUTH, False),
    ],
)
def test_auto_fire_answers_a_move_within_effective_range(gun, traits, facing, reacts):
    arena, mover, watcher = ambush(gun, traits, facing)
    volleys = of_kind(arena.start().apply(Move(unit=mover, to=Hex(2, 3))), "fire")
    assert [(volley["unit"], volley["auto"]) for volley in volleys] == [(watcher, True)] * reacts


@rule("TAC-53")
def test_auto_fire_answers_fire_and_spends_the_units_own_turn_unless_it_holds_fire():
    arena, mover, watcher = ambush(weapon(rate=1))
    game = arena.start()
    assert [volley["unit"] for volley in of_kind(game.apply(Fire(unit=mover, at=TARGET)), "fire")] == [mover, watcher]
    game.apply(EndTurn())
    assert "no movement points" in game.refusal(Move(unit=watcher, to=Hex(2, 7)))
    game.apply(Discipline(unit=watcher, hold_fire=True))
    assert not of_kind(next_turn(game).apply(Move(unit=mover, to=Hex(2, 3))), "fire")


def battery(target=None, terrain=(), control=6, guns=1):
    """Guns too short-ranged for direct fire, at a target four hexes off."""
    arena = Arena()
    arena.formation("blue", "blue", control=control)
    for entry in terrain:
        arena.paint(entry, TARGET.row)
    gun = arena.add("blue", 2, kit(weapon(reach=1, soft=8, indirect=10)), pieces=guns)
    arena.add("red", TARGET.row, target, pieces=10)
    return arena, gun


@rule("TAC-67", "TAC-68", "TAC-W08", "TAC-W09")
@pytest.mark.parametrize(
    ("target", "terrain", "chance"),
    [
        (kit(), [], 0.25),
        (kit(), ["woods"], 0.2),
        (kit(), ["town"], 0.125),
        (kit(), ["woods", "fort"], 0.1),
        (kit(armour=(20, 4)), ["town"], 0.0625),
    ],
)
def test_each_shell_is_tested_against_every_piece(target, terrain, chance):
    arena, gun = battery(target, terrain)
    on_target = [shelling for game in arena.trials(120) if (shelling := fire(game, gun, kind="bombard"))["victims"]]
    assert {shelling["victims"][0]["tests"][0]["chance"] for shelling in on_target} == {chance}
    assert sum(shelling["kills"] for shelling in on_target) / len(on_target) / 10 == pytest.approx(chance, abs=0.035)


@rule("TAC-65")
def test_unspotted_towns_and_crossroads_can_be_shelled_at_half_effect():
    arena, gun = battery(terrain=["town"], control=10)
    arena.across("woods", 3)
    arena.lay("road", 7, 9)
    arena.board.layers["track"][8, 2] = 2
    arena.board.mend_edges()
    game = arena.start()
    assert [game.refusal(Fire(unit=gun, at=Hex(2, row))) is None for row in (5, 6, 7, 8)] == [False, True, False, True]
    (event,) = [event for event in game.apply(Fire(unit=gun, at=TARGET)) if event.kind == "bombard"]
    assert event.facts["victims"][0]["tests"][0]["chance"] == 0.0625
    assert "kills" not in event.seen_by("blue").facts


@rule("TAC-65")
def test_indirect_fire_has_a_range():
    arena, gun = battery()
    arena.add("red", 12), arena.add("red", 13)
    game = arena.start()
    assert [game.refusal(Fire(unit=gun, at=Hex(2, row))) for row in (12, 13)] == [None, "The enemy is out of range."]


@pytest.mark.slow
@rule("TAC-66")
@pytest.mark.parametrize(("control", "scatter"), [(1, 0.21), (4, 0.12), (10, 0.05)])
def test_shells_scatter_to_an_adjacent_hex_and_harm_friends_there(control, scatter):
    arena, gun = battery(terrain=["town"], control=control, guns=10)
    friend = arena.add("blue", 5, pieces=20)
    shellings = [fire(game, gun, kind="bombard") for game in arena.trials()]
    astray = [shelling for shelling in shellings if shelling["at"] != list(TARGET)]
    assert {shelling["scatter"] for shelling in shellings} == {scatter}
    assert len(astray) / 300 == pytest.approx(scatter, abs=0.05)
    assert {arena.board.grid.distance(Hex(*shelling["at"]), TARGET) for shelling in astray} == {1}
    assert {victim["target"] for shelling in astray if shelling["kills"] for victim in shelling["victims"]} == {friend}


@rule("TAC-68")
@pytest.mark.parametrize(("side_armour", "chance"), [(0, 0.25), (1, 0.25), (2, 0.125)])
def test_against_shells_no_side_armour_counts_as_one(side_armour, chance):
    arena, gun = battery(kit(armour=(9, side_armour)), control=10)
    shellings = [fire(game, gun, kind="bombard") for game in arena.trials(4)]
    assert {victim["tests"][0]["chance"] for shelling in shellings for victim in shelling["victims"]} == {chance}
