"""Sources, traces and bursts."""

import pytest

from engine.edit.edits import PaintIds, put
from engine.model.records import Entry
from engine.rules.operational.design.provisioning import provision
from engine.rules.registry import check
from tests.support.sector import (
    DE,
    GRID,
    TRUCK,
    UK,
    US,
    Sector,
    at,
    end,
    march,
    next_turn,
    own_view,
    supplied,
    unit,
    where,
)

rule = pytest.mark.rule


def highway(**source):
    """An allied road down column 4, between lakes, at an OP a hex for supply. It has a source on row 0."""
    sector = Sector(supplied=False)
    sector.paint("lake", *((col, row) for col in range(1, 9) if col != 4 for row in range(26)))
    sector.link("road", 0, 25)
    PaintIds("owner", GRID.cells(map(at, range(26))), "allies").apply(sector.scenario)
    sector.mark("supply_source", 0, **{"burst": 2} | source)
    return sector


def truck(sector, row, **data):
    """Its bursts reach 1, 2 or 3 hexes."""
    rules = {
        "maximum_under": 6,
        "reduced_under": 12,
        "allowances": [[5, 10, 15, 20], [4, 8, 12, 16]],
        "bursts": [[2, 4, 6]] * 4,
    }
    return sector.add(US, row, **TRUCK, truck=rules | data)


def burst(game, row):
    """How far south of a truck the supply goes."""
    return max([0, *(one - row for one in supplied(game)[0])])


@rule("OPR-85")
def test_each_hex_is_settled_for_each_country_as_the_turn_begins():
    sector = highway(country=US, burst=4)
    sector.mark("supply_source", 3, country=US, burst=4, replacements=False)
    id = truck(sector, 10, replacements=False)
    game = sector.start()
    assert (supplied(game), supplied(game, UK)) == (([0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12], [0, 1, 2]), ([], []))
    march(game, id, 14)
    assert burst(game, 0) == 12
    assert burst(next_turn(game), 0) == 16


@rule("OPR-86")
def test_a_source_works_between_its_turns_with_its_own_burst_and_may_refuse_trucks():
    sector = highway(first=2, last=3, burst=3, going="supply", feeds_trucks=False)
    truck(sector, 5, crates=0)
    game = sector.start()
    assert [supplied(game)[0], *(supplied(next_turn(game))[0] for _ in range(3))] == [
        [],
        [0, 1, 2, 3],
        [0, 1, 2, 3],
        [],
    ]


@rule("OPR-86")
@pytest.mark.parametrize(
    ("stopped", "working"),
    [
        ("while_taken", [True, False, True]),
        ("for_good_once_taken", [True, False, False]),
        ("while_enemy_is_adjacent", [False, False, True]),
    ],
)
def test_the_enemy_stops_a_source_as_the_designer_chose(stopped, working):
    sector = Sector(supplied=False)
    sector.mark("supply_source", 12, stopped=stopped)
    id, enemy = sector.add(US, 8), sector.add(DE, 13, basic=20)
    game = sector.start()
    seen = [bool(supplied(game)[0])]
    end(game), march(game, enemy, 12), march(game, enemy, 17), end(game)
    seen.append(bool(supplied(game)[0]))
    march(game, id, 12)
    assert [*seen, bool(supplied(next_turn(game))[0])] == working


@rule("OPR-87")
@pytest.mark.parametrize(
    ("row", "level", "weather", "expected"),
    [
        (5, 100, "clear", 3),
        (6, 100, "clear", 2),
        (12, 100, "clear", 1),
        (20, 100, "clear", 1),
        (21, 100, "clear", 0),
        (16, 100, "rain", 1),
        (17, 100, "rain", 0),
        (10, 50, "clear", 2),
        (11, 50, "clear", 0),
    ],
)
def test_a_trucks_burst_follows_the_cost_of_its_trace_within_the_turns_allowance(row, level, weather, expected):
    sector = highway()
    sector.allot(US, supply=level), sector.days({"weather": weather})
    truck(sector, row, crates=0)
    assert burst(sector.start(), row) == expected


@rule("OPR-W14")
@pytest.mark.parametrize(
    ("row", "toll", "reach", "crates"), [(8, 0, 3, 1), (15, 0, 2, 1), (25, 0, 1, 1), (25, 6, 1, 0)]
)
def test_a_trace_of_8_15_25_or_31_gives_the_maximum_reduced_minimum_or_a_crate(row, toll, reach, crates):
    sector = highway()
    sector.side("axis", minefield=toll), sector.mark("minefield", 3, side="axis")
    id = truck(sector, row, maximum_under=10, reduced_under=20, allowances=[[30] * 4] * 2)
    game = sector.start()
    assert (row - supplied(game)[0][2], unit(game, id).crates) == (reach, crates)


@rule("OPR-88")
def test_a_truck_takes_its_best_source_but_no_more_than_the_weather_lets_that_pass_on():
    sector = highway(burst=4, storm="minimum")
    sector.days({}, {"weather": "storm"})
    truck(sector, 5)
    assert burst(sector.start(), 5) == 3
    assert supplied(next_turn(sector.start()))[0] == [0, 1, 2, 4, 5, 6]
    sector.mark("supply_source", 15, burst=0)
    assert supplied(next_turn(sector.start()))[0] == [0, 1, 2, 3, 4, 5, 6, 7, 15]


@rule("OPR-89")
@pytest.mark.parametrize(("first", "second", "expected"), [(True, False, 2), (False, False, 0), (True, True, 0)])
def test_a_transfer_truck_feeds_ordinary_trucks_but_not_other_transfer_trucks(first, second, expected):
    sector = highway()
    truck(sector, 11, transfer=first), truck(sector, 21, transfer=second, crates=0)
    assert burst(sector.start(), 21) == expected


@rule("OPR-89", "OPR-91")
def test_replacements_are_traced_separately_and_spread_with_the_burst():
    sector = highway()
    sector.mark("supply_source", 16, burst=0, replacements=False)
    truck(sector, 18)
    assert supplied(sector.start())[1] == [0, 1, *range(15, 22)]
    sector.allot(US, supply=75)
    assert supplied(sector.start()) == ([0, 1, *range(15, 22)], [0, 1])


@rule("OPR-90")
def test_a_truck_that_cannot_trace_spends_a_crate_a_turn_and_a_trace_restores_them():
    sector = highway()
    id = truck(sector, 22, crates=2)
    game = sector.start()
    assert supplied(game) == ([0, 1, 21, 22, 23], [0, 1])
    assert [(burst(next_turn(game), 22), unit(game, id).crates) for _ in range(2)] == [(1, 0), (0, 0)]
    march(game, id, 20)
    assert unit(next_turn(game), id).crates == 2


@rule("OPR-91")
def test_weather_mud_and_zones_of_control_shorten_bursts_and_traces():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 0, burst=10)
    sector.days({}, {"ground": "bad"})
    assert (burst(sector.start(), 0), burst(next_turn(sector.start()), 0)) == (5, 3)
    sector = highway()
    sector.days({}, {"weather": "overcast"})
    truck(sector, 5, bursts=[[2, 4, 6], [2, 2, 2], [2, 4, 6], [2, 4, 6]])
    assert burst(next_turn(sector.start()), 5) == 1
    sector.paint("open", (5, 1)), sector.add(DE, (5, 1), steps=1)
    assert burst(sector.start(), 5) == 2


def test_supply_can_be_set_to_ignore_a_zone_of_control_where_a_friend_stands():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 8, burst=8)
    id, _ = sector.add(US, 12), sector.add(DE, 13)
    assert not unit(sector.start(), id).supplied
    assert any("1 unit out of supply at the start" in one.message for one in check(sector.scenario))
    sector.rules("logistics", through_friends=True)
    assert unit(sector.start(), id).supplied


@rule("OPR-92")
@pytest.mark.parametrize(
    ("last", "feeds", "bursts"), [(999, True, [3] * 4), (1, True, [3, 3, 3, 0]), (999, False, [0] * 4)]
)
def test_a_dump_traces_or_uses_up_its_stock_and_may_feed_trucks(last, feeds, bursts):
    sector = highway(last=last)
    sector.mark("supply_source", 20, kind="dump", stock=2, burst=0, feeds_trucks=feeds)
    truck(sector, 22, crates=0)
    game = sector.start()
    assert [burst(game, 22), *(burst(next_turn(game), 22) for _ in range(3))] == bursts


@rule("OPR-92")
def test_a_supplied_strongpoint_feeds_its_own_hex_and_no_truck():
    sector = highway(feeds_trucks=False)
    sector.mark("strongpoint", 10, supplied=True), sector.mark("strongpoint", 15), truck(sector, 11, crates=0)
    assert supplied(sector.start()) == ([0, 1, 10], [0, 1])


@rule("OPR-23")
def test_a_unit_turns_into_another_where_it_stands():
    sector = highway()
    id = truck(sector, 22, crates=0)
    better = TRUCK | {"truck": {"crates": 3, "bursts": [[4, 6, 6]] * 4}}
    put("definitions", Entry(id="better", data=better)).apply(sector.scenario)
    put("units", sector.scenario.units[id].with_data(evolution={"turn": 3, "into": "better"})).apply(sector.scenario)
    game = sector.start()
    assert [burst(next_turn(game), 22) for _ in range(2)] == [0, 3]
    assert (where(game, id), unit(game, id).crates) == (at(22), 3)


@rule("OPR-107")
def test_the_overlays_show_who_feeds_each_hex_and_what_a_truck_could_do():
    sector = highway()
    sector.mark("strongpoint", 20, supplied=True)
    id = truck(sector, 5, bursts=[[2, 4, 6]] * 3 + [[0, 2, 4]])
    game = sector.start()
    march(game, id, 8)
    view = own_view(game)

    def rows(overlay):
        return [
            (one.name, [row for row in range(26) if one.cells[GRID.cell(at(row))]])
            for one in view.shading(overlay, id, US).areas
        ]

    letters = {place.row: text for place, (text, _) in view.shading("supply", "", US).figures.items()}
    assert letters == dict.fromkeys(range(2, 9), "T") | {20: "S"}
    assert rows("truck") == [("Likely next turn: reduced burst", [6, 7, 8, 9, 10])]
    assert view.shading("truck", id, US).paths == (tuple(map(at, range(8, -1, -1))),)
    assert rows("bursts_storm") == [("Minimum burst", [8]), ("Reduced burst", [7, 9]), ("Maximum burst", [6, 10])]
    assert [own for _, own in rows("traces")] == [list(range(12, 21)), list(range(6, 12)), list(range(6))]
    assert dict(view.report(id))["Burst"] == "Maximum; 1 crate; traces 20 OPs"


def test_sources_are_added_for_those_on_land_though_a_unit_was_left_in_a_lake():
    sector = Sector(supplied=False)
    sector.across("lake", *range(8))
    sector.add(US, 2), sector.add(US, 10), sector.add(DE, 20)
    provision(sector.scenario, {}, 1).apply(sector.scenario)
    sources = sector.scenario.markers.values()
    assert sorted(one.data["country"] for one in sources) == sorted([US, DE])
    assert all(one.at.row >= 8 for one in sources)
