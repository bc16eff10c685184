"""Files of real ground that are easy to misread, and others of their kinds."""

import gzip
import json
import os
import shutil
import tarfile
import tempfile
import zipfile

import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely
from PIL import Image
from pyproj import Transformer
from rasterio.transform import Affine

from engine.formats import files
from engine.formats.earth.boxes import Box
from engine.formats.earth.making import make_map
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.sources import open_source, proposed_box
from engine.model.globe import globe_of
from engine.model.limits import BadInput
from engine.model.terrain import EDGE_LAYERS
from engine.rules.registry import check_map
from tests.support.ground import BOX, Osm, hex_at, made, place, square, valley
from tests.support.makers import CASES

NEAR, FAR = Box(10, 50, 10.06, 50.04), Box(10, 50, 12, 51.4)
ISLAND = {(50.016, 10.03): "no sea", (50.003, 10.005): "sea", (50.037, 10.055): "sea"}
PARISH = {(50.029, 10.016): "woods", (50.029, 10.045): "lake", (50.008, 10.012): "village"}
HILL = {(50.02, 10.03): 600, (50.003, 10.005): 300}


def case(*names, box=NEAR, **options):
    sources = [open_source(CASES / "terrain" / name) for name in names]
    return make_map(
        sources, box or proposed_box(sources), EarthOptions(**({"hex_metres": 250} if box else {}) | options)
    )


def holds(board, at):
    lines = {layer for layer in EDGE_LAYERS if board.directions(layer, at)}
    return {board.entry("ground", at), board.entry("cover", at), *lines}


def left_out(imported):
    return {(one.noun, one.reason): one.places for account in imported.accounts for one in account.left_out}


def names(board):
    return {label.name for label in board.labels.values()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "right", "doubt"),
    [
        ("island-clockwise.osm", ISLAND, "backwards"),
        ("coast-one-way-reversed.osm", {(50.027, 10.045): "no sea", (50.008, 10.03): "sea"}, "backwards in 1 place"),
        ("lake-islet-as-coastline.osm", {(50.029, 10.015): "woods", (50.004, 10.01): "no sea"}, None),
        ("wood-missing-clearing.osm", {(50.02, 10.04): "woods"}, None),
        ("river-width-400.osm", {(50.02, 10.015): "river", (50.02, 10.045): "river", (50.01, 10.03): "no river"}, None),
        ("sea-as-nodata.tif", ISLAND, "void"),
        ("sea-floor-depths.tif", ISLAND, "sea floor"),
        ("polder.tif polder.osm", {(50.012, east): "field" for east in (10.005, 10.029, 10.031)}, None),
        ("polder.tif", {(50.012, east): "no sea" for east in (10.005, 10.029, 10.031)}, None),
        (
            "tunnels-under-strait.osm",
            {(50.02, 10.0165): "no road", (50.02, 10.0435): "no rail", (50.003, 10.0165): "road"},
            None,
        ),
        ("culvert-under-town.osm", {(50.02, 10.03): "no stream", (50.02, 10.005): "stream"}, None),
        ("overpass-out-geom.osm", PARISH, None),
        ("overpass.json", PARISH, None),
        ("extract.osm.xml", PARISH, None),
    ],
)
def test_the_ground_is_right_and_only_a_guess_is_a_problem(name, right, doubt):
    board = case(*name.split()).board
    for where, entry in right.items():
        found = holds(board, globe_of(board).hex_at(*where))
        assert (entry.removeprefix("no ") in found) != entry.startswith("no "), (where, found)
    stored = files.from_bytes(files.to_bytes(board))
    assert [doubt in problem.message for problem in check_map(stored)] == ([True] if doubt else [])


@pytest.mark.parametrize(
    ("name", "right", "doubt"),
    [
        ("heights-us-feet.tif", HILL, None),
        ("heights-decimetres.tif", {where: 2 * metres for where, metres in HILL.items()}, "too high to be metres"),
        ("terrain-rgb.png", {(50.02, 10.006): 120, (50.02, 10.054): 280}, None),
        ("N50E010.hgt.gz", {(50.02, 10.01): 200, (50.02, 10.05): 500}, None),
        ("heights.tar.gz", HILL, None),
        ("arcinfo-grid.asc", HILL, None),
    ],
)
def test_the_heights_are_right(name, right, doubt):
    board = case(name, levels=16).board
    found = [board.metres(globe_of(board).hex_at(*where)) for where in right]
    assert found == pytest.approx(list(right.values()), rel=0.07)
    assert [doubt in one.message for one in board.doubts.values()] == ([True] if doubt else [])


def test_the_designer_can_say_what_unit_the_heights_are_in():
    board = case("heights-decimetres.tif", height_unit="feet", levels=16).board
    assert board.metres(globe_of(board).hex_at(50.02, 10.03)) == pytest.approx(3658, rel=0.05)
    assert not board.doubts


def write_tiff(path, heights, crs="EPSG:4326", units=None, tags=None, nodata=None):
    """`heights` is given kilometres east and north, over the box and a margin."""
    east, north = np.meshgrid(np.linspace(-1, 7, 160), np.linspace(6, -1, 140))
    (west, top), (right, bottom) = place(-1, 6), place(7, -1)
    transform = Affine((right - west) / 160, 0, west, 0, (bottom - top) / 140, top)
    shape = {"width": 160, "height": 140, "count": 1, "dtype": "float32", "nodata": nodata}
    with rasterio.open(path, "w", driver="GTiff", crs=crs, transform=transform, **shape) as file:
        file.write(np.broadcast_to(heights(east, north), east.shape).astype("float32"), 1)
        file.units = [units or ""]
        file.update_tags(**tags or {})
    return path


@pytest.mark.parametrize(
    "stated",
    [{"units": "ft"}, {"units": "Feet"}, {"units": "ftUS"}, {"tags": {"UNITS": "foot"}}, {"crs": "EPSG:4326+6360"}],
)
def test_feet_are_feet_however_a_file_says_so(tmp_path, stated):
    board, warnings = made(write_tiff(tmp_path / "a.tif", lambda east, north: 1000, **stated))
    assert (board.metres(hex_at(board, 3, 2)), warnings) == (305, [])


@pytest.mark.parametrize(
    "heights",
    [
        lambda east, north: np.where(east < 2, -9999, 800 + 10 * east),
        lambda east, north: np.where(np.hypot(east - 3, north - 2.5) < 1.2, -80, 40),
    ],
    ids=["a void among hills", "a hollow inland"],
)
def test_not_every_void_or_hollow_is_sea(tmp_path, heights):
    assert "sea" not in made(write_tiff(tmp_path / "a.tif", heights, nodata=-9999))[0].terrain_counts()


def test_terrarium_colours_are_heights_and_other_colours_are_a_doubt(tmp_path):
    metres = np.tile(np.linspace(100, 700, 300), (200, 1)) + 32768
    Image.fromarray(np.dstack([metres // 256, metres % 256, metres * 0]).astype(np.uint8)).save(tmp_path / "a.png")
    board, _ = made(tmp_path / "a.png", levels=16)
    assert [board.metres(hex_at(board, east, 2)) for east in (1, 5)] == pytest.approx([200, 600], abs=30)
    Image.new("RGB", (50, 50), "#20c040").save(tmp_path / "b.png")
    assert "It is in colour" in made(tmp_path / "b.png")[0].doubts["d1"].message


def test_what_josm_deleted_is_left_out_and_accounted_for():
    imported = case("josm-deleted.osm")
    assert (names(imported.board), {"woods", "rail"} & imported.board.terrain_counts().keys()) == ({"Marrowick"}, set())
    assert len(left_out(imported)["way", "it is marked as deleted"]) == 2


@pytest.mark.parametrize("name", ["across-180.geojson", "two-bounds.osm"])
def test_the_box_proposed_holds_every_village(name):
    board = case(name, box=None).board
    assert names(board) >= {"Marrowick", "Tollenby"}
    assert board.grid.columns * board.survey.hex_metres < 40_000


def test_an_atlas_gives_places_by_their_size_and_roads_by_their_type():
    imported = case("natural-earth-places.geojson", "natural-earth-roads.geojson", box=FAR, hex_metres=10_000)
    board, at = imported.board, globe_of(imported.board).hex_at
    assert holds(board, at(50.5, 10.5)) >= {"city", "road"}
    assert (names(board), "road" in holds(board, at(51.1, 11))) == ({"Varnholt"}, False)
    assert left_out(imported)["place", "it is less than this map keeps"] == ["Tollenby (feature 2)"]


def test_a_name_that_cannot_be_drawn_gives_way_to_its_english_one():
    source = open_source(CASES / "terrain" / "name-in-thai.osm")
    assert names(make_map([source], NEAR, EarthOptions()).board) == {"หนองหมอกทอง"}
    assert names(make_map([source], NEAR, EarthOptions(), can_draw=str.isascii).board) == {"Nong Mok Thong"}


@pytest.mark.parametrize(
    ("tags", "right"),
    [
        ({"landuse": "forest", "natural": "scrub"}, {"rough", "woods"}),
        ({"natural": "wetland", "wetland": "swamp"}, {"marsh", "woods"}),
        ({"leisure": "park", "natural": " Wood"}, {"open", "woods"}),
        ({"landuse": "farmland", "natural": "wetland"}, {"marsh", "none"}),
        ({"landuse": "reservoir", "covered": "yes", "natural": "grassland"}, {"open", "none"}),
    ],
)
def test_an_area_gets_both_its_ground_and_its_cover(tmp_path, tags, right):
    osm = Osm()
    osm.way(square(1, 1, 4, 4), **tags)
    board, _ = made(osm.save(tmp_path))
    assert holds(board, hex_at(board, 2, 2)) == right


@pytest.mark.parametrize(
    ("width", "ground"), [("8", "open"), ("0,3 km", "river"), ("900 ft", "river"), ("90", "river")]
)
def test_a_river_too_wide_to_ford_fills_its_hexes(tmp_path, width, ground):
    osm = Osm()
    osm.way([(-1, 2.5), (7, 2.5)], waterway="river", width=width)
    board, _ = made(osm.save(tmp_path))
    assert board.entry("ground", hex_at(board, 3, 2.5)) == ground


def test_bridges_short_culverts_and_tunnels_under_land_stay(tmp_path):
    osm = Osm()
    osm.way(square(0, 0, 2, 5), natural="water")
    osm.way([(-1, 4), (3, 4)], highway="primary", bridge="yes")
    osm.way([(3, 4), (5.5, 4)], highway="primary", tunnel="yes")
    for start, end, tags in (2, 4, {}), (4, 4.1, {"tunnel": "culvert"}), (4.1, 7, {}):
        osm.way([(start, 1), (end, 1)], waterway="stream", **tags)
    board, _ = made(osm.save(tmp_path))
    assert holds(board, hex_at(board, 1, 4)) >= {"lake", "road"}
    assert "road" in holds(board, hex_at(board, 4.5, 4))
    assert len(board.directions("stream", hex_at(board, 4.05, 1))) == 2


def test_a_lagoon_stays_sea_and_a_bare_backward_islet_becomes_land(tmp_path):
    osm = Osm()
    osm.way([(3, 6), (3, -1)], natural="coastline")
    osm.way(square(4, 1, 5.5, 2.5)[::-1], natural="coastline")
    osm.way(square(0.5, 1, 2, 2.5)[::-1], natural="coastline")
    osm.node(5, 4, place="village")
    board, _ = made(osm.save(tmp_path))
    found = [board.entry("ground", hex_at(board, *where)) for where in ((4.7, 1.7), (1.2, 1.7), (1, 4), (4, 4))]
    assert found == ["sea", "open", "sea", "open"]


def write_layers(path, driver, crs="EPSG:4326", name="Großer Wald", **options):
    project = Transformer.from_crs(4326, crs, always_xy=True).transform
    wood = shapely.Polygon([project(*place(*point)) for point in square(1, 1, 4, 4)])
    columns = [np.array([name], object), np.array(["forest"], object)]
    shapes = np.array([wood.wkb], object)
    pyogrio.raw.write(
        path, shapes, columns, ["name", "fclass"], driver=driver, crs=crs, geometry_type="Polygon", **options
    )
    return path


def is_the_wood(path, name="Großer Wald", **choices):
    board = make_map([open_source(path, **choices)], BOX, EarthOptions(hex_metres=250)).board
    return (board.entry("cover", hex_at(board, 2, 2)), names(board), board.doubts) == ("woods", {name}, {})


@pytest.mark.parametrize(
    ("name", "driver", "crs"),
    [("a.shp", "ESRI Shapefile", "EPSG:32632"), ("a.gpkg", "GPKG", "EPSG:3857"), ("a.kml", "LIBKML", "EPSG:4326")],
)
def test_shapefiles_geopackages_and_kml_are_read_plain_or_zipped(tmp_path, name, driver, crs):
    (folder := tmp_path / "data").mkdir()
    assert is_the_wood(write_layers(folder / name, driver, crs))
    assert is_the_wood(tmp_path / shutil.make_archive(tmp_path / "all", "zip", tmp_path, "data"))


def test_a_shapefile_that_does_not_name_its_encoding_has_it_detected_or_chosen(tmp_path):
    path = write_layers(tmp_path / "a.shp", "ESRI Shapefile", name="Брянский лес", encoding="cp1251")
    path.with_suffix(".cpg").unlink()
    assert is_the_wood(path, "Брянский лес")
    assert "cp1251" in open_source(path).account.notes[0]
    assert is_the_wood(path, "Брянский лес".encode("cp1251").decode("koi8-r"), encoding="koi8-r")


def test_a_designers_kml_is_read_by_its_folders_and_its_links_are_not_followed(tmp_path):
    ring = " ".join("{},{},0".format(*place(*point)) for point in square(1, 1, 4, 4))
    shape = f"<Polygon><outerBoundaryIs><LinearRing><coordinates>{ring}</coordinates></LinearRing></outerBoundaryIs>"
    with zipfile.ZipFile(path := tmp_path / "a.kmz", "w") as archive:
        archive.writestr(
            "doc.kml",
            '<kml xmlns="http://earth.google.com/kml/2.1"><Document><Folder><name>Woods of 1944</name>'
            f"<Placemark><name>Großer Wald</name>{shape}</Polygon></Placemark></Folder>"
            "<NetworkLink><name>More</name><Link><href>more.kml</href></Link></NetworkLink></Document></kml>",
        )
    assert is_the_wood(path)
    assert [omission.places for omission in open_source(path).account.left_out] == [["More"]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.shp", b"junk", "a.shx is missing"),
        ("a.gpkg", b"<OGRVRTDataSource/>", "not a GeoPackage"),
        ("a.gpkg", b"SQLite format 3\0junk", "not a GeoPackage"),
        ("a.kml", b"<OGRVRTDataSource/>", "not KML"),
        (
            "a.json",
            b'{"elements": [{"type": "way", "id": 1, "nodes": [1, 2], "tags": {"highway": "primary"}}]}',
            "out geom",
        ),
        ("a.json", b'{"elements": [{"type": "node"}]}', "Element 1 is damaged"),
    ],
)
def test_a_broken_file_is_refused_by_name_and_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
        open_source(tmp_path / name)


def test_an_archive_may_hold_heights_and_features_and_says_what_else_it_held(tmp_path):
    (tmp_path / "README.txt").write_text("Credits")
    with tarfile.open(path := tmp_path / "all.tgz", "w:gz") as archive:
        for file in valley().save(tmp_path), write_tiff(tmp_path / "h.tif", lambda *_: 90), tmp_path / "README.txt":
            archive.add(file, f"data/{file.name}")
    imported = make_map([open_source(path)], BOX, EarthOptions())
    assert ("woods" in imported.board.terrain_counts(), imported.board.survey.base_metres) == (True, 90)
    assert left_out(imported)["file", "it holds neither heights nor features"] == ["data/README.txt"]


@pytest.mark.slow
@pytest.mark.parametrize("odd", ["a,b !#?%41 [1] Übung копия", os.fsdecode(b"caf\xe9")])
def test_any_path_works_and_nothing_is_left_in_the_temporary_folder(tmp_path, monkeypatch, odd):
    (clean := tmp_path / "clean").mkdir()
    write_tiff(clean / "h.tif", lambda *_: 90), write_layers(clean / "w.shp", "ESRI Shapefile")
    write_layers(clean / "w.gpkg", "GPKG")
    with pytest.importorskip("osmium").SimpleWriter(str(clean / "v.pbf")) as writer:
        for element in pytest.importorskip("osmium").FileProcessor(str(valley().save(clean))):
            writer.add(element)
    (clean / "g.osm.gz").write_bytes(gzip.compress((clean / "here.osm").read_bytes()))
    (folder := tmp_path / odd).mkdir(), (scratch := folder / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch)), monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr("engine.formats.earth.osm._MOST_BYTES_INDEXED_IN_MEMORY", 0)
    for file in clean.iterdir():
        shutil.copy(file, folder / f"{odd}{file.name}")
    for name in "h.tif", "w.shp", "w.gpkg", "v.pbf", "g.osm.gz", "here.osm":
        assert files.to_bytes(made(folder / f"{odd}{name}")[0]) == files.to_bytes(made(clean / name)[0])
    assert list(scratch.iterdir()) == []


def test_every_object_of_a_file_is_read_or_left_out_with_its_place(tmp_path):
    osm = valley()
    path = osm.way([(1, 1), (2, 1)], highway="footway")
    far = osm.way(square(40, 1, 41, 2), natural="wood")
    track = osm.way([(1, 3), (2, 3)], highway="track")
    imported = make_map([open_source(osm.save(tmp_path))], BOX, EarthOptions(roads="main_roads"))
    account = json.loads(json.dumps(imported.accounts[0].as_json()))
    assert sum(account["read"].values()) == 7 + 2
    assert {one["why"]: one["places"] for one in account["left_out"]} == {
        "a map does not show highway=footway": [f"way {path}"],
        "it lies outside the box": [f"way {far}"],
        "it is less than this map keeps": [f"way {track}"],
    }
