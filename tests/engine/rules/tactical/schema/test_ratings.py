import pytest

from engine import check
from engine.model.problems import errors
from engine.rules.tactical.schema.ratings import EquipmentFigures
from tests.support.arena import Arena

MACHINE_GUN = {"name": "MG", "kind": "machine_gun", "direct_m": 750}


def gun(calibre, penetration, rounds, metres, accuracy, **more):
    figures = {"calibre_mm": calibre, "penetration_mm": penetration, "rounds_a_minute": rounds, "direct_m": metres}
    return {"name": "Gun", "accuracy": accuracy, **figures, **more}


def tank(kmh, front, side, main, *traits):
    return {
        "road_kmh": kmh,
        "armour_mm": {"front": front, "side": side},
        "weapons": [main, MACHINE_GUN],
        "traits": traits,
    }


CALIBRATION = {
    "Sherman": (
        tank(39, 91, 38, gun(75, 75, 10, 2000, "medium_velocity"), "fording", "smoke_shells"),
        (13, (16, 9), 4, 3, 8, 0, [12, 11, 11, 9], [80, 71, 54, 20], 51),
    ),
    "Tiger": (
        tank(38, 100, 80, gun(88, 130, 8, 2500, "high_velocity"), "fording"),
        (13, (17, 15), 4, 3, 10, 0, [17, 17, 16, 14], [90, 83, 70, 43], 64),
    ),
    "T-34": (
        tank(53, 90, 52, gun(76, 70, 5, 1500, "medium_velocity"), "fording"),
        (18, (16, 11), 4, 2, 6, 0, [11, 11, 10], [80, 68, 44], 41),
    ),
    "Rifle squad": (
        {
            "weapons": [{"name": "Rifles", "kind": "rifle", "direct_m": 500}],
            "traits": ["infantry", "fording", "concealable"],
        },
        (3, None, 2, 3, 2, 0, [0, 0], [70, 30], 3),
    ),
    "Howitzer": (
        {
            "weapons": [gun(105, 100, 3, 1500, "low_velocity", shot="shaped_charge", indirect_m=11200)],
            "traits": ["smoke_shells", "facing_critical"],
        },
        (1, None, 5, 1, 6, 45, [14, 14, 14], [70, 58, 34], 20),
    ),
    "M1A1": (
        tank(
            67,
            600,
            150,
            gun(120, 600, 8, 4000, "laser", shot="sabot"),
            "fording",
            "stabilised",
            "thermal",
            "smoke_mortars",
        ),
        (22, (46, 21), 6, 3, 16, 0, [43, 43, 42, 41], [90, 88, 84, 76], 203),
    ),
}


@pytest.mark.rule("TAC-06", "TAC-07")
@pytest.mark.parametrize("name", CALIBRATION)
def test_real_figures_give_the_calibrated_ratings(name):
    figures, expected = CALIBRATION[name]
    rated = EquipmentFigures(role="tank", **figures).rated()
    main, armour = rated.weapons[0], rated.armour and (rated.armour.front, rated.armour.side)
    ranges = [distance for distance in (1, 2, 4, 8) if distance <= len(main.hit)]
    by_range = [main.hard_at(distance) for distance in ranges], [main.hit[distance - 1] for distance in ranges]
    assert (
        rated.speed,
        armour,
        main.soft,
        main.rate,
        len(main.hit),
        main.indirect,
        *by_range,
        rated.worth(),
    ) == expected


@pytest.mark.rule("TAC-07")
def test_direct_fire_never_reaches_beyond_sixteen_hexes():
    assert len(EquipmentFigures(role="tank", weapons=[gun(120, 600, 8, 9000, "laser")]).rated().weapons[0].hit) == 16


def test_a_unit_that_names_no_equipment_is_an_error():
    arena = Arena()
    unit = arena.add("blue", 1)
    arena.scenario.units[unit] = arena.scenario.units[unit].but(data={})
    assert f"{unit} has no equipment." in [problem.message for problem in errors(check(arena.scenario))]
