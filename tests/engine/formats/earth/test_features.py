import bz2
import gzip
import json
import random
from itertools import pairwise

import networkx
import numpy as np
import osmium
import pytest
from pyproj import Transformer

from engine.formats import files
from engine.formats.earth.boxes import Box
from engine.formats.earth.making import make_map
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.sources import open_source, proposed_box
from engine.grid.hexes import DIRECTIONS
from engine.grid.shapes import disc
from engine.model.limits import BadInput
from tests.support.ground import BOX, Osm, hex_at, made, place, square, valley
from tests.support.makers import edges_agree


def network(board, *links):
    grid = board.grid
    steps = ((cell, grid.beside(cell, way)) for link in links for cell, way in zip(*board.edges(link), strict=True))
    return networkx.Graph((grid.hex(start), grid.hex(end)) for start, end in steps if end >= 0)


def banks(board):
    """The areas that river hexsides keep apart."""
    grid, rivers = board.grid, board.flat("minor_river") | board.flat("major_river")
    table = grid.neighbour_table()
    steps = [(cell, table[cell, way]) for cell in range(grid.size) for way in DIRECTIONS if not rivers[cell] >> way & 1]
    return list(networkx.connected_components(networkx.Graph(step for step in steps if step[1] >= 0)))


def seen(board, layer, *places):
    return [board.entry(layer, hex_at(board, *one)) for one in places]


def test_land_use_and_places_become_ground_cover_and_labels(tmp_path):
    board, warnings = made(valley().save(tmp_path))
    assert seen(board, "cover", (1, 4), (1.5, 2.1), (4, 1.5)) == ["woods", "town", "none"]
    assert board.terrain_counts()["woods"] == pytest.approx(2 * 1.6 / (0.25**2 * 0.866), rel=0.1)
    assert seen(board, "ground", (4.8, 3.9), (1, 4)) == ["lake", "open"]
    names = {label.name: (label.style, label.at) for label in board.labels.values()}
    assert names["<b>& 5-я"] == ("town", hex_at(board, 1.5, 2.1))
    assert [names[name][0] for name in ("Kopf", "Aue", "Großer Wald")] == ["heights", "water", "woods"]
    assert (board.survey.credit, warnings) == ("© OpenStreetMap contributors", [])
    assert edges_agree(board)


def test_every_form_of_an_openstreetmap_file_gives_the_same_map(tmp_path):
    plain = valley().save(tmp_path)
    with osmium.SimpleWriter(str(tmp_path / "a.osm.pbf")) as writer:
        for one in osmium.FileProcessor(str(plain)):
            writer.add(one)
    forms = {
        "Übung 1.OSM.GZ": gzip.compress(plain.read_bytes()),
        "a.osm.bz2": bz2.compress(plain.read_bytes()),
        "marked.osm": b"\xef\xbb\xbf" + plain.read_bytes().replace(b"\n", b"\r\n"),
        "ways first.osm": valley().text(ways_first=True).encode(),
        "drawn by hand.osm": valley(-1).text().encode(),
    }
    for name, content in forms.items():
        (tmp_path / name).write_bytes(content)
    assert len({files.to_bytes(made(tmp_path / name)[0]) for name in (*forms, "a.osm.pbf", plain.name)}) == 1


def test_a_large_file_is_indexed_on_disk_with_the_same_result(tmp_path, monkeypatch):
    expected = files.to_bytes(made(path := valley().save(tmp_path))[0])
    monkeypatch.setattr("engine.formats.earth.osm._MOST_BYTES_INDEXED_IN_MEMORY", 0)
    assert files.to_bytes(made(path)[0]) == expected


def test_only_what_reaches_the_box_is_taken_from_the_store(tmp_path):
    osm = valley()
    for east in range(20, 120):
        osm.way(square(east, 1, east + 0.5, 2), natural="wood")
    store = open_source(osm.save(tmp_path)).store
    assert (store.counts["woods"], len(store.within(BOX, ["woods"], 9))) == (101, 1)


@pytest.mark.parametrize("old_style", [False, True])
def test_a_multipolygon_keeps_its_hole_and_a_broken_one_is_counted(tmp_path, old_style):
    osm, wood = Osm(), {"landuse": "forest"}
    if old_style:
        osm.multipolygon([osm.way(square(0.5, 0.5, 4, 4), **wood)], [osm.way(square(1.5, 1.5, 3, 3))])
    else:
        halves = [osm.way([(0.5, 0.5), corner, (4, 4)]) for corner in ((4, 0.5), (0.5, 4))]
        osm.multipolygon(halves, [osm.way(square(1.5, 1.5, 3, 3))], **wood)
    osm.multipolygon([osm.way([(5, 1), (5.8, 1), (5.8, 4)]), 123_456], **wood)
    osm.multipolygon([osm.way([(5, 4), (5, 1), (5.8, 1)])], **wood)
    board, warnings = made(osm.save(tmp_path))
    assert seen(board, "cover", (1, 1), (2.2, 2.2), (5.5, 2)) == ["woods", "none", "none"]
    assert len(warnings) == 2
    assert all("was left out: it is an area (woods) whose outline is not whole" in warning for warning in warnings)
    assert all(doubt.at.col > hex_at(board, 4.5, 2).col for doubt in board.doubts.values())


def test_a_roundabout_is_no_area_and_a_cut_road_keeps_its_pieces(tmp_path):
    osm = Osm()
    osm.way(square(1, 1, 3, 3), highway="primary")
    osm.way([(4, 0.5), (4, 2), None, (5, 3), (5, 4.5)], highway="primary")
    board, warnings = made(osm.save(tmp_path))
    assert networkx.number_connected_components(network(board, "road")) == 3
    assert set(board.terrain_counts()) == {"open", "road"}
    assert warnings == ["here.osm: way 10 has a stretch missing from the file."]


@pytest.mark.parametrize(("shore", "warned"), [([(2, 6), (2.2, 2), (2, -1)], 0), ([(2, 4.5), (2.2, 2), (2, 0.6)], 1)])
def test_the_sea_is_on_the_right_of_its_coastline_even_one_that_stops_short(tmp_path, shore, warned):
    osm = Osm()
    for stretch in pairwise(shore):
        osm.way(stretch, natural="coastline")
    osm.way(square(0.5, 2, 1.3, 3), natural="coastline")
    board, warnings = made(osm.save(tmp_path))
    assert seen(board, "ground", (1, 4.8), (1, 0.2), (0.9, 2.5), (3, 4.8)) == ["sea", "sea", "open", "open"]
    assert len([one for one in warnings if "stops short in 2 places" in one]) == warned


@pytest.mark.parametrize(("direction", "ground"), [(1, "open"), (-1, "sea")])
def test_a_box_beside_the_coast_is_all_land_or_all_sea(tmp_path, direction, ground):
    osm = Osm()
    osm.way([(-1, 9), (-1, -3)][::direction], natural="coastline")
    osm.way([(2, 3), (3, 3)], highway="track")
    assert set(made(osm.save(tmp_path), roads="none")[0].terrain_counts()) == {ground}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_tangle_of_roads_is_thinned_but_stays_connected(tmp_path, seed):
    dice, osm, points = random.Random(seed), Osm(), [(3, 2.5)]
    for _ in range(150):
        start, spread = dice.choice(points), dice.choice([0.1, 0.3, 1])
        points.append(tuple(np.add(start, (dice.gauss(0, spread), dice.gauss(0, spread))).clip(0.4, 4.6).tolist()))
        kind = dice.choice(["primary", "tertiary", "residential", "track"])
        osm.way([start, points[-1], *dice.sample(points, dice.random() < 0.2)], highway=kind)
    board, _ = made(osm.save(tmp_path), orientation=("flat", "pointy")[seed % 2])
    roads = network(board, "road", "track")
    assert networkx.is_connected(roads)
    assert not any(networkx.triangles(roads).values())
    assert all(any(near in roads for near in disc(board.grid, hex_at(board, *point), 1)) for point in points)


def test_the_designer_chooses_which_roads_and_waters_to_keep(tmp_path):
    osm = valley()
    osm.way([(0.5, 1.2), (2.5, 1.4)], highway="track")
    osm.way([(5.5, 2.9), (2.9, 3)], waterway="stream")
    path = osm.save(tmp_path)
    full, spare = (
        made(path)[0].terrain_counts(),
        made(path, roads="main_roads", waters="rivers", railways=False)[0].terrain_counts(),
    )
    assert ({"track", "rail"} & full.keys(), {"track", "rail"} & spare.keys()) == ({"track", "rail"}, set())
    assert (full["road"], full["stream"] > spare["stream"] + 7) == (spare["road"], True)
    assert networkx.is_connected(network(made(path)[0], "stream"))
    assert not {"road", "stream"} & made(path, roads="none", waters="none")[0].terrain_counts().keys()


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_a_river_along_hexsides_parts_the_map_and_has_a_bridge_at_each_crossing(tmp_path, orientation):
    osm = valley()
    osm.way([(3.13, 5.5), (2.93, 3), (3.02, 2.6)], highway="secondary")
    board, _ = made(osm.save(tmp_path), rivers="along_hexsides", orientation=orientation)
    west, east = sorted(banks(board), key=min)
    assert (board.grid.cell(hex_at(board, 2.6, 3)) in west, board.grid.cell(hex_at(board, 3.3, 3)) in east) == (
        True,
        True,
    )
    assert len(board.edges("bridge")[0]) == 2 * 2, "the road along the bank needs none"
    assert not (board.flat("minor_river") & (board.flat("road") | board.flat("rail")) & ~board.flat("bridge")).any()
    assert ("stream" in board.terrain_counts(), edges_agree(board)) == (False, True)


def test_a_river_of_water_hexes_is_unbroken(tmp_path):
    board, _ = made(valley().save(tmp_path), rivers="as_hexes_of_water")
    wet = [board.grid.hex(cell) for cell in np.flatnonzero(board.where("ground", ["river"]))]
    assert networkx.is_connected(
        networkx.Graph((at, by) for at in wet for by in board.grid.neighbours(at) if by in wet)
    )
    assert {0, board.grid.rows - 1} <= {at.row for at in wet}


def test_close_streets_and_houses_make_a_town(tmp_path):
    osm = Osm()
    for step in np.arange(0, 1, 0.08).tolist():
        osm.way([(1 + step, 1), (1 + step, 2)], highway="residential")
        osm.way([(1, 1 + step), (2, 1 + step)], highway="residential")
        for north in np.arange(3, 4, 0.08).tolist():
            osm.way(square(4 + step, north, 4.03 + step, north + 0.03), building="yes")
    assert seen(made(osm.save(tmp_path))[0], "cover", (1.5, 1.5), (4.5, 3.5), (3, 3)) == ["town", "village", "none"]


def test_the_box_proposed_leaves_out_a_stray_long_way(tmp_path):
    osm, dice = valley(), random.Random(1)
    for _ in range(300):
        osm.node(dice.uniform(0, 6), dice.uniform(0, 5), natural="peak")
    osm.way([(3, 3), (90, -80)], highway="primary")
    assert proposed_box([open_source(osm.save(tmp_path))]) == pytest.approx(BOX, abs=0.008)


def feature(kind, coordinates, **properties):
    return {"type": "Feature", "properties": properties or None, "geometry": {"type": kind, "coordinates": coordinates}}


def write_geojson(path, *features, **more):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features} | more), "utf-8-sig")
    return path


@pytest.mark.parametrize("crs", [None, "urn:ogc:def:crs:EPSG::3857"])
def test_geojson_is_read_by_its_tags_or_its_words(tmp_path, crs):
    project = Transformer.from_crs(4326, crs or 4326, always_xy=True).transform

    def line(points):
        return [[*project(*place(*point)), 12.5] for point in points]

    path = write_geojson(
        tmp_path / "a.json",
        feature("MultiPolygon", [[line(square(0, 3, 2, 5)[::-1])], [line(square(4, 3, 5, 4))]], Type="Pine Forest"),
        feature("MultiLineString", [line([(3, 0), (3, 2)]), line([(3, 2), (3, 5)])], featurecla="River"),
        feature("LineString", line([(0, 1), (6, 1)]), tags={"highway": "primary"}),
        feature("Point", line([(5, 2)])[0], NAME="Mill"),
        feature("Polygon", [line(square(0.5, 1.5, 2, 2.5))]),
        {"type": "Feature", "geometry": None, "properties": {}},
        **{"crs": {"type": "name", "properties": {"name": crs}}} if crs else {},
    )
    board, warnings = made(path)
    assert seen(board, "cover", (1, 4), (4.5, 3.5)) == ["woods", "woods"]
    assert {"stream", "road"} <= board.terrain_counts().keys()
    assert ([label.name for label in board.labels.values()], board.survey.credit) == (["Mill"], "")
    assert warnings == [
        "a.json: Left out 1 area of no known kind: feature 5.",
        "a.json: feature 6 was left out: it has no shape, or a broken one.",
    ]
    assert seen(made(path, other_areas="marsh")[0], "ground", (1, 2)) == ["marsh"]


def test_all_that_is_not_land_is_sea_on_both_sides_of_the_date_line(tmp_path):
    isles = [feature("Polygon", [square(west, -17, west + 0.2, -16.8)]) for west in (179.7, -179.9)]
    board, _ = made(
        write_geojson(tmp_path / "land.geojson", *isles), box=Box(179.5, -17.2, 180.5, -16.6), hex_metres=2000
    )
    row = [board.entry("ground", board.grid.hex(16 * board.grid.columns + col)) for col in range(6, 61, 12)]
    assert row == ["sea", "open", "sea", "open", "sea"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.osm", b"", "empty"),
        ("a.osm", valley().text().encode()[:700], r"Line \d+, column \d+ is not valid XML"),
        ("a.osm", b'<osm version="0.6"><node id="1" lat="x" lon="2"/></osm>', "damaged"),
        ("a.osm", b'<osm version="0.6"/>', "holds no woods"),
        ("a.osm.gz", gzip.compress(valley().text().encode())[:200], "damaged"),
        ("a.pbf", b"\0\0\0\x0dOSMHeader junk", "damaged"),
        ("a.geojson", b"[1]", "not GeoJSON"),
        ("a.geojson", b'{"features": [', "cut short"),
        ("a.geojson", b'{"type": "Point", "coordinates": [500000, 5e6]}', "Feature 1 is not in longitude"),
        ("a.geojson", b'{"features": [], "crs": {"properties": {"name": "x"}}}', "projection"),
    ],
)
def test_a_broken_file_of_features_is_refused_by_name_and_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
        made(tmp_path / name)


def test_making_a_map_reports_progress_and_can_be_stopped(tmp_path):
    sources, shares = [open_source(valley().save(tmp_path))], []
    make_map(sources, BOX, EarthOptions(), shares.append)
    assert (shares == sorted(shares), shares[-1]) == (True, 0.9)
    with pytest.raises(ZeroDivisionError):
        make_map(sources, BOX, EarthOptions(), lambda done: 1 / 0)
