import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import Face, Fire, Move, Write
from tests.support.arena import Arena, altered, is_likely, kit, next_turn, of_kind, state, weapon, where

rule = pytest.mark.rule
TANK = kit(weapon(hit=80, hard=1, rate=4), weapon(hit=60, soft=1, rate=4), armour=(20, 20), traits=["vehicle"])
SHOT = Fire(unit="u0", at=Hex(2, 6))
NO_HARM = "None of its weapons can harm that enemy."


def shooting(section=None, hard=60, pieces=1, facing=0, target=TANK, gun=None, firers=1):
    """Blue's u0 has Red's u1 in its sights. With a `section`, every hit strikes it."""
    arena = Arena()
    arena.rules(vehicle_damage=True, simple_ammunition=True)
    arena.rules("smoke", fire=0)
    if section:
        arena.rules("damage", **{view: [section] for view in ("front", "side", "outside")})
    (
        arena.add("blue", 2, kit(gun or weapon(hit=90, hard=hard)), pieces=firers),
        arena.add("red", 6, target, pieces=pieces, facing=facing),
    )
    arena.add("red", 23)
    return arena


def struck(arena, count=400):
    """The games in which the shot hit, each with the record of the hit."""
    for game in arena.trials(count):
        for damage in of_kind(game.apply(SHOT), "damage"):
            yield game, damage["hits"][0]


def vehicle(game, unit="u1"):
    return next(iter((state(game, unit) or {"damage": []})["damage"]), None)


def limping(*damage, pieces=1, written=False, count=None):
    """Blue's u0 is a tank unit with damage already done, facing an enemy that it cannot hurt."""
    arena = Arena(rows=60)
    arena.rules(vehicle_damage=True, simple_ammunition=True, written_orders=written)
    arena.rules("smoke", fire=0), arena.rules("command", shaken=0), arena.rules("damage", outside=["no_effect"])
    arena.scenario.about = arena.scenario.about.but(turns=99)
    arena.add("blue", 2, TANK, pieces=pieces), arena.add("red", 6, kit(armour=(60, 60), traits=["vehicle"]), pieces=20)
    arena.add("blue", 59, col=0)
    listed = [{"kit": "e0"} | faults for faults in damage]
    return (
        [altered(game, "u0", damage=listed) for game in arena.trials(count)]
        if count
        else altered(arena.start(), "u0", damage=listed)
    )


def rolls_of(game):
    return [roll for damage in of_kind(game.events, "damage") for hit in damage["hits"] for roll in hit["rolls"]]


@rule("OPT-10")
@pytest.mark.parametrize(
    ("facing", "gun", "view", "section", "chance"),
    [
        (0, None, "front", "transmission", 0.2),
        (2, None, "side", "ammunition", 0.2),
        (4, None, "side", "wheel", 0.1),
        (3, None, "rear", "engine", 0.4),
        (0, weapon(reach=1, soft=10, indirect=9), "top", "engine", 0.2),
    ],
)
def test_a_penetration_picks_a_section_from_the_view_that_was_hit(facing, gun, view, section, chance):
    arena = shooting(facing=facing, gun=gun, pieces=20, firers=10, target=kit(armour=(2, 2), traits=["vehicle"]))
    hits = [
        hit for game in arena.trials(50) for damage in of_kind(game.apply(SHOT), "damage") for hit in damage["hits"]
    ]
    assert {hit["rolls"][0][0] for hit in hits} == {f"{view} section"}
    assert is_likely((hit["section"] == section for hit in hits), chance)


@rule("OPT-10")
@pytest.mark.parametrize("target", [kit(traits=["vehicle"]), kit(traits=["vehicle", "fragile"])])
def test_unarmoured_and_fragile_equipment_is_simply_killed(target):
    events = shooting(target=target, firers=20).start().apply(SHOT)
    assert (of_kind(events, "damage"), of_kind(events, "fire")[0]["kills"]) == ([], 1)


@rule("OPT-11")
@pytest.mark.parametrize(("section", "lost"), [("ammunition", True), ("fuel", True), ("main_gun", False)])
def test_a_penetration_destroys_the_section_and_perhaps_the_vehicle(section, lost):
    game, _ = next(struck(shooting(section)))
    assert (state(game, "u1") is None, game.view(None).scores["blue"] > 0) == (lost, lost)
    if not lost:
        reply = of_kind(next_turn(game, "red").apply(Fire(unit="u1", at=Hex(2, 2))), "fire")[0]
        assert [shots["basic"] for shots in reply["shots"]] == [0.6]


@pytest.mark.slow
@rule("OPT-12")
@pytest.mark.parametrize(("facing", "harmless"), [(0, 0.5), (2, 0.4)])
def test_a_hit_that_fails_to_penetrate_may_damage_the_outside(facing, harmless):
    hits = [hit for _, hit in struck(shooting(hard=1, facing=facing), 700)]
    assert {hit["section"] for hit in hits} == {
        "track",
        "wheel",
        "elevation_jam",
        "optics",
        "aerial",
        "no_effect",
        *["radiator"] * bool(facing),
    }
    assert is_likely((hit["section"] == "no_effect" for hit in hits), harmless)
    assert not any(hit["destroyed"] for hit in hits)


@rule("OPT-12")
def test_broken_optics_halve_one_vehicles_aim_and_a_lost_aerial_or_operator_hinders_orders():
    volley = of_kind(limping({"optics": True}, pieces=3).apply(SHOT), "fire")[0]
    assert [(shots["basic"], len(shots["rolls"])) for shots in volley["shots"]] == [
        (0.8, 2),
        (0.4, 1),
        (0.6, 2),
        (0.3, 1),
    ]
    game = next_turn(limping({"aerial": True, "dead": ["radio_operator"]}, written=True))
    assert of_kind(game.apply(Write(unit="u0")), "dispatch")[0]["modifiers"] == {
        "engine off": 3,
        "aerial": -1,
        "no radio operator": -1,
    }


@pytest.mark.slow
@rule("OPT-13", "OPT-W04")
def test_an_engine_hit_burns_immobilises_or_reaches_the_fuel():
    after = [vehicle(game) for game, _ in struck(shooting("engine"), 700)]
    assert is_likely((one is None for one in after), 1 / 6)
    assert is_likely((one and one["fire_rolls"] == 0 for one in after), 1 / 6)
    assert is_likely((one and one["fire_rolls"] is None for one in after), 2 / 3)
    assert all(one["wrecked_drive"] for one in after if one)


@pytest.mark.slow
@rule("OPT-14", "OPT-W05", "OPT-W06")
@pytest.mark.parametrize(
    ("burned", "burns_on", "increases"), [(0, 2 / 3, 1 / 6), (2, 1 / 3, 1 / 2), (4, 0, 5 / 6), (9, 0, 5 / 6)]
)
def test_a_fire_goes_out_on_a_one_and_grows_more_surely_each_turn(burned, burns_on, increases):
    games = limping(*[{"fire_rolls": burned}] * 20, pieces=20, count=40)
    after = [one for game in games for one in state(next_turn(game), "u0")["damage"]]
    after += [None] * (800 - len(after))
    assert is_likely((one is None for one in after), 1 / 6)
    assert is_likely((one and not one["fire_increases"] for one in after), burns_on)
    assert is_likely((one and one["fire_increases"] for one in after), increases)
    assert {one["fire_rolls"] for one in after if one} == {burned + 1}


@pytest.mark.slow
@rule("OPT-15", "OPT-W07", "OPT-W08")
def test_the_third_increase_of_a_fire_destroys_the_vehicle():
    early, late = [], []
    for game in limping(*[{"fire_rolls": 0}] * 20, pieces=20, count=150):
        left = [state(next_turn(game), "u0")["pieces"] for _ in range(8)]
        assert left[1] == 20
        early += [piece >= left[2] for piece in range(20)]
        late += [piece >= left[-1] for piece in range(20)]
    assert is_likely(early, 1 / 36)
    assert is_likely(late, 529 / 1296)


@rule("OPT-16")
def test_an_overheating_engine_is_rolled_for_after_moving_and_seizes_at_three_strikes():
    assert vehicle(next(struck(shooting("radiator", hard=1, facing=2)))[0])["heat_rolls"] == 0
    after = []
    for game in limping(*[{"heat_rolls": 2, "strikes": 2}] * 20, pieces=20, count=30):
        game.apply(Move(unit="u0", to=Hex(2, 3)))
        after += state(next_turn(game), "u0")["damage"]
    assert is_likely([one["wrecked_drive"] for one in after] + [False] * (600 - len(after)), 1 / 2)
    assert is_likely((place >= len(after) for place in range(600)), 1 / 6)


@rule("OPT-17", "OPT-W11")
def test_an_engine_cools_by_halting_a_turn_for_each_strike_unless_it_has_seized():
    game = limping({"heat_rolls": 5, "strikes": 2})
    assert [one and one["strikes"] for one in (vehicle(next_turn(game), "u0") for _ in range(2))] == [1, None]
    assert rolls_of(game) == []
    game = limping({"strikes": 3, "wrecked_drive": True})
    assert {next_turn(game).refusal(Move(unit="u0", to=Hex(2, 3))) for _ in range(4)} == {
        "None of its vehicles can move."
    }


@rule("OPT-18")
@pytest.mark.parametrize(("has_fired", "jammed_at"), [(True, 4), (False, 2)])
def test_a_jammed_gun_fires_only_at_the_range_of_its_last_shot(has_fired, jammed_at):
    arena = shooting("elevation_jam", hard=1, firers=20)
    game = arena.start(seat="red")
    if has_fired:
        game.apply(Fire(unit="u1", at=Hex(2, 2)))
        game = altered(game, "u0", pieces=20)
    next_turn(game).apply(SHOT)
    assert vehicle(game)["jammed_at"] == jammed_at
    reply = (
        of_kind(next_turn(game, "red").apply(Fire(unit="u1", at=Hex(2, 2))), "fire")[0]
        if not vehicle(game)["gun_out"]
        else None
    )
    assert [shots["basic"] for shots in reply["shots"]] == [0.8] * has_fired + [0.6]


@pytest.mark.slow
@rule("OPT-19", "OPT-20", "OPT-W09")
@pytest.mark.parametrize(
    ("section", "results"),
    [
        (
            "wheel",
            {"jammed": (1 / 6, "wheels_lost"), "blown off": (2 / 3, "wheels_lost"), "derailed": (1 / 6, "derailed")},
        ),
        ("track", {"derailed": (1 / 3, "derailed"), "shattered": (2 / 3, "wrecked_drive")}),
    ],
)
def test_wheel_and_track_hits(section, results):
    after = [(hit["rolls"][1][2], vehicle(game)) for game, hit in struck(shooting(section), 600)]
    assert all(one[results[result][1]] for result, one in after)
    for name, (chance, _) in results.items():
        assert is_likely((result == name for result, _ in after), chance)


@rule("OPT-19", "OPT-W10")
@pytest.mark.parametrize(("wheels", "speed"), [(1, 6), (2, 3), (3, 1), (5, 1)])
def test_each_lost_wheel_halves_the_speed_of_the_whole_unit_but_not_the_cost_of_a_shot(wheels, speed):
    game = next_turn(limping({"wheels_lost": wheels}, pieces=3))
    assert state(game, "u0")["points"] == speed
    assert of_kind(game.apply(SHOT), "fire")[0]["cost"] == 3


@rule("OPT-20")
def test_a_vehicle_with_no_track_turns_and_fires_and_only_a_derailed_one_is_refitted():
    game = limping({"wrecked_drive": True})
    assert game.refusal(Move(unit="u0", to=Hex(2, 3))) == "None of its vehicles can move."
    assert (game.refusal(Face(unit="u0", direction=0)), game.refusal(SHOT)) == (None, None)
    games = limping(*[{"derailed": True}] * 20, pieces=20, count=31)
    games[0].apply(SHOT)
    left = [len(state(next_turn(game), "u0")["damage"]) for game in games]
    assert left[0] == 20
    assert is_likely((piece >= count for count in left[1:] for piece in range(20)), 1 / 6)


def test_a_unit_leaves_its_immobile_vehicles_as_losses_only_when_told_to():
    game = limping({"wrecked_drive": True}, pieces=3)
    assert game.refusal(Move(unit="u0", to=Hex(2, 3))) == "It would have to abandon 1 vehicle."
    preview = game.view("blue").previews("u0", Hex(2, 3))[0]
    assert "abandon 1 vehicle" in preview.warning
    game.apply(preview.order)
    assert (where(game, "u0"), state(game, "u0")["pieces"], vehicle(game, "u0")) == ((2, 3), 2, None)
    assert game.position().state["lost"] == [10, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("section", "saves", "survivors"),
    [
        pytest.param("transmission", [5, 5, 2, 2, 2], 19 / 6, marks=rule("OPT-21", "OPT-W12")),
        pytest.param("driver", [4, 3, 3, 3], 5 / 2, marks=rule("OPT-22", "OPT-23", "OPT-W13")),
        pytest.param("gunner", [3, 3, 5, 5], 2, marks=rule("OPT-22")),
    ],
)
def test_the_crew_save_by_what_lies_between_them_and_the_hit(section, saves, survivors):
    counts = []
    for game, hit in struck(shooting(section), 700):
        assert [int(roll[0][-1]) for roll in hit["rolls"][1:]] == saves
        counts.append(sum(roll[2] == "saved" for roll in hit["rolls"]))
        assert (5 - len(vehicle(game)["dead"]) if vehicle(game) else None) == (counts[-1] if counts[-1] >= 2 else None)
        assert not vehicle(game) or vehicle(game)["wrecked_drive"] == (section == "transmission")
    assert sum(counts) / len(counts) == pytest.approx(survivors, abs=0.15)


@rule("OPT-22")
def test_each_lost_crewman_has_his_effect():
    def main_guns(game):
        return sum(len(one["rolls"]) for one in of_kind(game.apply(SHOT), "fire")[0]["shots"] if one["basic"] == 0.8)

    game = limping({"dead": ["driver", "gunner"], "no_driver": 2, "no_gunner": 2})
    assert [(bool(next_turn(game).view("blue").reach("u0")), main_guns(game)) for _ in range(2)] == [
        (False, 0),
        (True, 1),
    ]
    game = limping({"dead": ["loader"]}, pieces=2)
    assert [main_guns(game) for _ in range(4)] == [2, 1, 2, 1]
    game = limping({"dead": ["commander"]})
    assert max(game.view("blue").field_of_view("u0")) // 6 == 2 + 8


@pytest.mark.parametrize(
    ("section", "needs_power", "turns"), [("engine", True, False), ("track", True, True), ("engine", False, True)]
)
def test_a_vehicle_without_power_cannot_turn_if_the_setting_says_so(section, needs_power, turns):
    arena = Arena()
    arena.rules(vehicle_damage=True)
    arena.rules("damage", turning_needs_power=needs_power, front=[section], engine_blast=7, engine_fire=0)
    gun = arena.add("blue", 2, kit(weapon(hit=90, hard=20)), pieces=8)
    tank = arena.add("red", 5, kit(weapon(), armour=(5, 5), traits=["vehicle"]))
    game = arena.start()
    game.apply(Fire(unit=gun, at=Hex(2, 5)))
    game = altered(next_turn(game, "red"))
    assert (game.refusal(Face(unit=tank, direction=1)) is None) is turns
    game.apply(Face(unit=tank, direction=1) if turns else Fire(unit=tank, at=Hex(2, 2)))
    assert state(game, tank)["facing"] == int(turns)


@rule("OPT-12")
@pytest.mark.parametrize(
    ("hard", "armour", "refusal"), [(1, (20, 20), None), (0, (20, 20), NO_HARM), (1, None, NO_HARM)]
)
def test_a_gun_that_cannot_kill_may_fire_only_to_damage_the_outside_of_armour(hard, armour, refusal):
    arena = shooting(gun=weapon(soft=0, hard=hard), target=kit(armour=armour, traits=["vehicle"]))
    assert arena.start().refusal(SHOT) == refusal
    arena.rules(vehicle_damage=False)
    assert arena.start().refusal(SHOT) == NO_HARM


@rule("OPT-16")
def test_an_overheating_engine_cools_on_a_one_and_else_counts_one_more_roll():
    for game in limping({"heat_rolls": 1, "strikes": 1}, count=20):
        game.apply(Move(unit="u0", to=Hex(2, 3)))
        ((_, roll, _),) = rolls_of(next_turn(game))
        after = vehicle(game, "u0")
        expected = {1: None, 5: (2, 2), 6: (2, 2)}.get(roll, (2, 1))
        assert (after and (after["heat_rolls"], after["strikes"])) == expected


@rule("OPT-12")
@pytest.mark.parametrize("section", ["optics", "aerial"])
def test_a_hit_on_the_optics_or_the_aerial_breaks_them(section):
    game, _ = next(struck(shooting(section, hard=1)))
    assert vehicle(game)[section]


@rule("OPT-20")
def test_a_track_hit_is_rolled_on_one_die_of_six():
    results = {tuple(hit["rolls"][1][1:]) for _, hit in struck(shooting("track"), 50)}
    assert results == {(1, "derailed"), (2, "derailed"), *((roll, "shattered") for roll in range(3, 7))}
