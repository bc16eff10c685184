from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import parley
from engine.edit.clips import Clip
from engine.edit.edits import PaintIds, put
from engine.edit.lay import lay_link
from engine.edit.paint import paint
from engine.edit.resize import Margins, resize
from engine.grid import plane
from engine.grid.areas import swept
from engine.grid.hexes import Grid, Hex
from engine.grid.motions import Motion, mirror
from engine.grid.shapes import line
from engine.model.board import Board, EarthPosition, Tracing
from engine.model.globe import globe_of
from engine.model.limits import BadInput
from engine.model.records import Label, Marker, Objective, TerrainType, Zone
from engine.model.scenario import Scenario
from engine.model.terrain import LAYERS
from engine.model.triggers import Trigger
from engine.rules.registry import ruleset_named
from tests.support.makers import (
    LAYOUTS,
    battle,
    blank,
    breadth_first,
    edges_agree,
    every_hex,
    having,
    jumbled_board,
    saved,
)

layouts = st.sampled_from(LAYOUTS)


def stamped(clip, grid, at):
    scenario = Scenario("", Board.blank(grid))
    clip.stamped(scenario.board, at).apply(scenario)
    return scenario.board


@pytest.mark.slow
@given(layouts, st.integers(0, 99), st.sampled_from(["turn", "left_right", "top_bottom"]))
def test_six_turns_or_two_flips_restore_a_stamp_links_and_hexsides_included(layout, seed, way):
    grid = Grid(13, 13, *layout)
    clip = moved = Clip.copied(jumbled_board(grid, seed), swept(grid, [Hex(5, 5), Hex(7, 6)], 2))
    motion, times = (Motion(1), 6) if way == "turn" else (mirror(grid, way), 2)
    results = []
    for _ in range(times):
        moved = moved.moved(motion)
        results.append(saved(stamped(moved, grid, Hex(6, 6))))
    assert results.index(saved(stamped(clip, grid, Hex(6, 6)))) == times - 1


@given(layouts, layouts, st.integers(0, 5), st.booleans(), st.integers(8, 11), st.integers(8, 11))
def test_a_road_stays_whole_however_it_is_turned_and_wherever_it_lands(source, target, turns, reflected, col, row):
    scenario = blank(layout=source)
    road = line(scenario.board.grid, Hex(2, 2), Hex(7, 6))
    lay_link(scenario.board, road, "road", False).apply(scenario)
    clip = Clip.copied(scenario.board, scenario.board.grid.cells(road)).moved(Motion(turns, reflected))
    board = stamped(clip, Grid(20, 20, *target), Hex(col, row))
    paved = having(board, "road")
    assert len(paved) == len(road) == len(breadth_first(board.grid, min(paved), paved.__contains__))
    assert len(board.edges("road")[0]) == 2 * (len(road) - 1)


def test_a_stamp_brings_its_labels_and_own_terrain_to_another_map():
    source = blank()
    put("terrain_types", TerrainType(id="vines", like="field")).apply(source)
    put("labels", Label(id="l1", name="Clos", at=Hex(3, 3))).apply(source)
    paint(source.board, cells := source.board.grid.cells([Hex(3, 3)]), "vines").apply(source)
    kept, _ = Clip.copied(source.board, cells).as_map(source.board.grid)
    board = stamped(Clip.of_map(kept), Grid(9, 9), Hex(6, 1))
    assert having(board, "vines") == {label.at for label in board.labels.values()} == {Hex(6, 1)}


def furnished(layout):
    """A scenario with a hex in every kind of place where one can be."""
    scenario = parley.muster(blank(10, 9, layout, "parley"), {"north": [Hex(4, 4)], "east": [Hex(0, 0)]})
    scenario.board = jumbled_board(scenario.board.grid, 5)
    north = scenario.formations["north"]
    for edit in (
        put("units", scenario.units["north0"].with_data(camp=[5, 4])),
        put("formations", north.but(orders=north.orders.but(waypoints=[(0, 1), (4, 5)]))),
        put("objectives", Objective(id="kept", at=Hex(5, 5)), Objective(id="edge", at=Hex(0, 2))),
        put("markers", Marker(id="well", kind="well", at=Hex(3, 4))),
        put("triggers", Trigger(id="taken", when=[{"holds": {"side": "north", "at": (5, 4)}}])),
        put("labels", Label(id="name", at=Hex(4, 3))),
        put("zones", Zone(id="zone", hexes=[(0, 3), (3, 3)])),
        PaintIds("homeland", scenario.board.grid.cells([Hex(5, 3)]), "north"),
    ):
        edit.apply(scenario)
    scenario.settings = scenario.settings | {"shrines": [[0, 4], [6, 4]]}
    return scenario


@pytest.mark.rule("ED-03")
@settings(max_examples=40)
@given(layouts, st.lists(st.integers(-2, 5), min_size=4, max_size=4))
def test_growing_or_cropping_any_edge_keeps_every_distance_and_every_hex(layout, figures):
    scenario, (west, east, north, south) = furnished(layout), figures
    old = scenario.board.copy()
    resize(scenario, parley.Parley.schema, Margins(west=west, east=east, north=north, south=south)).edit.apply(scenario)
    new = scenario.board
    moved = {at: to for at in every_hex(old.grid) if (to := Hex(at.col + west, at.row + north)) in new.grid}
    assert new.grid.shape == (9 + north + south, 10 + west + east)
    assert all(new.grid.distance(moved[a], moved[b]) == old.grid.distance(a, b) for a, b in combinations(moved, 2))
    assert all(new.layers[name][to[::-1]] == old.layers[name][at[::-1]] for name in LAYERS for at, to in moved.items())
    assert edges_agree(new)
    places = [
        scenario.units["north0"].at,
        scenario.units["north0"].data["camp"],
        scenario.formations["north"].orders.waypoints[-1],
        scenario.objectives["kept"].at,
        scenario.markers["well"].at,
        scenario.triggers["taken"].when[0].holds.at,
        new.labels["name"].at,
        new.zones["zone"].hexes[-1],
        scenario.settings["shrines"][-1],
        new.grid.hex(scenario.painted["homeland"].codes.argmax()),
    ]
    were = [(4, 4), (5, 4), (4, 5), (5, 5), (3, 4), (5, 4), (4, 3), (3, 3), (6, 4), (5, 3)]
    assert [Hex(*at) for at in places] == [moved[at] for at in were]


def test_cropping_lifts_units_and_drops_what_falls_outside_and_says_so():
    scenario = furnished(("flat", "odd"))
    resized = resize(scenario, parley.Parley.schema, Margins(west=-1))
    resized.edit.apply(scenario)
    assert scenario.units["east0"].at is None
    assert list(scenario.objectives) == ["kept"]
    assert scenario.formations["north"].orders.waypoints == (Hex(3, 5),)
    assert scenario.settings["shrines"] == [[5, 4]]
    assert resized.losses == [
        "1 zone will be cut short",
        "1 formation will lose waypoints",
        "1 unit will be taken off the map",
        "1 objective will be removed",
        "The settings will lose some of their “Shrines”",
    ]


@pytest.mark.fault("W8")
def test_cropping_names_the_very_thing_that_each_record_loses():
    scenario = battle(ruleset="operational")
    first, second, *_ = scenario.formations.values()
    scenario.formations = {id: one.but(orders={}) for id, one in scenario.formations.items()}
    scenario.formations[first.id] = first.but(orders={}, arrival={"entry": (0, 3)})
    scenario.formations[second.id] = second.but(orders={}).with_data(alternate=[0, 4])
    PaintIds("owner", np.array([0]), "allies").apply(scenario)
    losses = resize(scenario, ruleset_named("operational").schema, Margins(west=-1)).losses
    assert [line for line in losses if "formation" in line or "layer" in line] == [
        "1 painted layer will be cut short",
        "1 formation will lose its “Entry hex”",
        "1 formation will lose its “Alternate entry hex”",
    ]


def test_the_tracing_image_and_the_place_on_earth_stay_with_the_ground():
    scenario = blank()
    x, y = plane.centre(scenario.board.grid, Hex(3, 3))
    earth, tracing = EarthPosition(latitude=60, longitude=10), Tracing(file="a.png", x=x, y=y)
    scenario.board.survey = scenario.board.survey.but(tracing=tracing, earth=earth)
    place = globe_of(scenario.board).place_of(Hex(3, 3))
    resize(scenario, parley.Parley.schema, Margins(west=3, north=2)).edit.apply(scenario)
    survey = scenario.board.survey
    assert (survey.tracing.x, survey.tracing.y) == plane.centre(scenario.board.grid, Hex(6, 5))
    assert globe_of(scenario.board).place_of(Hex(6, 5)) == pytest.approx(place, abs=1e-6)


@pytest.mark.parametrize("east", [-12, 1989])
def test_a_size_beyond_the_limits_is_refused(east):
    with pytest.raises(BadInput, match="1 to 2,000 hexes a side"):
        resize(blank(), parley.Parley.schema, Margins(east=east))
