import zipfile

import numpy as np
import pytest
import rasterio
from PIL import Image
from pyproj import CRS, Geod, Transformer
from rasterio.transform import Affine

from engine.formats.earth.boxes import Box
from engine.formats.earth.sources import open_source, proposed_box
from engine.grid.hexes import Hex
from engine.model.globe import globe_of
from engine.model.limits import BadInput
from tests.support.ground import BOX, hex_at, made, write_tile


def slope(lon, lat):
    return 500 + (lon - 10.5) * 3000 + (lat - 50.5) * 5000


def assert_slopes(board):
    globe = globe_of(board)
    for at in map(board.grid.hex, range(0, board.grid.size, 7)):
        assert abs(board.metres(at) - slope(*globe.place_of(at)[::-1])) <= board.survey.level_metres / 2 + 3
    assert board.layers["level"].max() == 15


@pytest.fixture
def tile(tmp_path):
    return write_tile(tmp_path / "n50e010.HGT", lambda east, north: slope(10 + east, 50 + north))


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("latitude", [0.5, -45.5, 78.5])
def test_hexes_are_true_to_scale_at_any_latitude(tmp_path, latitude, orientation):
    path = write_tile(tmp_path / f"{'NS'[latitude < 0]}{abs(int(latitude // 1)):02}W072.hgt", lambda east, _: 9 + east)
    board, warnings = made(path, box=Box.about(latitude, -71.5, 8000, 6000), orientation=orientation)
    globe = globe_of(board)
    for at in Hex(1, 1), Hex(20, 15):
        for beside in board.grid.neighbours(at):
            metres = Geod(ellps="WGS84").inv(*globe.place_of(at)[::-1], *globe.place_of(beside)[::-1])[2]
            assert metres == pytest.approx(250, rel=1e-4)
            assert globe.hex_at(*globe.place_of(beside)) == beside
    assert board.grid.size * 250**2 * 0.866 == pytest.approx(8000 * 6000, rel=0.04)
    assert not warnings


def test_a_tile_gives_each_hex_its_height_whether_zipped_or_not(tile):
    with zipfile.ZipFile(zipped := tile.with_name("S01W001 renamed.zip"), "w") as archive:
        archive.write(tile, "tiles/N50E010.hgt")
        archive.writestr("__MACOSX/._N50E010.hgt", "")
    for path in tile, zipped:
        assert_slopes(made(path, levels=16)[0])
    assert proposed_box([open_source(zipped)]) == (10, 50, 11, 51)


def test_a_void_is_filled_from_around_it(tmp_path):
    hole = lambda east, north: np.where(np.hypot(east - 0.5, north - 0.5) < 0.01, -32768, 2000 + east * 900)  # noqa: E731
    board, _ = made(write_tile(tmp_path / "N50E010.hgt", hole))
    assert board.metres(hex_at(board, 3, 2.5)) == pytest.approx(2450, abs=12)
    assert board.terrain_counts() == {"open": board.grid.size}


def test_tiles_join_across_the_date_line_and_a_missing_one_is_named(tmp_path):
    west = write_tile(tmp_path / "S17E179.hgt", lambda east, _: 100 + 1000 * east)
    east = write_tile(tmp_path / "S17W180.hgt", lambda east, _: 1100 + 1000 * east)
    box = Box.checked(179.9, -16.6, -179.9, -16.5)
    board, warnings = made(west, east, box=box, hex_metres=1000, levels=16)
    assert [board.metres(Hex(col, 5)) for col in (0, 12, 24)] == pytest.approx([1002, 1100, 1198], abs=9)
    assert not warnings
    assert "1 more SRTM tile: S17W180" in made(west, box=box)[1][0]


def test_a_box_outside_the_data_is_refused_with_what_the_files_cover(tile):
    with pytest.raises(BadInput, match=r"outside the data: n50e010.HGT covers 50.000° N, 10.000° E to 51.000° N"):
        made(tile, box=Box(3, 3, 3.1, 3.1))


def test_a_flat_at_sea_level_is_sea_but_low_land_is_not(tmp_path):
    shore = lambda east, north: np.select([east < 0.48, east < 0.5, east < 0.52], [0, 9, -4], 30)  # noqa: E731
    path = write_tile(tmp_path / "N50E010.hgt", shore)
    for sea, expected in (
        ("by_the_coast", "sea open open"),
        ("all_below_sea_level", "sea open sea"),
        ("none", "open " * 3),
    ):
        board, _ = made(path, sea=sea)
        assert [board.entry("ground", hex_at(board, east, 2)) for east in (0.5, 2.3, 3.7)] == expected.split()


def test_steep_ground_becomes_hills_and_mountains(tmp_path):
    ridges = lambda east, north: 1000 + np.sin(north * 900) * np.select([east < 0.45, east < 0.55], [9, 110], 400)  # noqa: E731
    path, box = write_tile(tmp_path / "N50E010.hgt", ridges), Box(10.35, 50.4, 10.65, 50.6)
    board, _ = made(path, box=box, hex_metres=2000)
    assert [board.entry("ground", Hex(col, 5)) for col in (1, 6, 10)] == ["open", "hills", "mountain"]
    assert set(made(path, box=box, hex_metres=2000, steep=False)[0].terrain_counts()) == {"open"}


def projected(crs, cell, side):
    x, y = Transformer.from_crs(4326, crs, always_xy=True).transform(10.5, 50.5)
    place = Affine(cell, 0, x - cell * side / 2, 0, -cell, y + cell * side / 2)
    across, down = np.meshgrid(np.arange(side) + 0.5, np.arange(side) + 0.5)
    return place, slope(*Transformer.from_crs(crs, 4326, always_xy=True).transform(*place @ (across, down)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("crs", "cell", "side", "void", "declared"),
    [
        ("EPSG:32632", 100, 100, -3.4e38, True),
        ("EPSG:3857", 8, 1600, np.nan, False),
        ("EPSG:4326", 0.001, 150, -32768, False),
        ("+proj=lcc +lat_1=45 +lat_2=55 +lon_0=-20 +units=us-ft", 300, 130, 7, True),
    ],
)
def test_a_geotiff_is_read_in_any_projection(tmp_path, crs, cell, side, void, declared):
    place, heights = projected(crs, cell, side)
    heights[side // 2, side // 2] = void
    shape = {"width": side, "height": side, "count": 1, "dtype": "float32", "nodata": void if declared else None}
    with rasterio.open(path := tmp_path / "Höhe.TIF", "w", crs=crs, transform=place, **shape) as file:
        file.write(heights, 1)
    assert_slopes(made(path, levels=16)[0])


def write_grid(path, crs, cell, centred=False, encoding="utf-8", across=100):
    place, heights = projected(crs, cell, 100)
    heights[50, 50], corner, shift = -1, "center" if centred else "corner", cell / 2 * centred
    header = f"NCOLS 100\nnrows 100\nxll{corner} {place.c + shift}\nyll{corner} {place.f - 100 * cell + shift}\n"
    rows = "\n".join(" ".join(f"{one:.1f}" for one in row) for row in heights.reshape(-1, across))
    path.write_text(f"{header}cellsize {cell}\nNODATA_value -1\n{rows}\n\n", encoding, newline="\r\n")
    return path


@pytest.mark.parametrize(("centred", "encoding", "across"), [(False, "utf-8-sig", 100), (True, "utf-16", 16)])
def test_an_esri_grid_takes_its_projection_from_the_file_beside_it(tmp_path, centred, encoding, across):
    (tmp_path / "GRID.PRJ").write_text(CRS(32632).to_wkt("WKT1_ESRI"))
    board, warnings = made(write_grid(tmp_path / "grid.asc", 32632, 100, centred, encoding, across), levels=16)
    assert_slopes(board)
    assert not warnings


def test_an_esri_grid_with_no_projection_is_in_degrees_or_nowhere(tmp_path):
    board, warnings = made(write_grid(tmp_path / "a.asc", 4326, 0.001), levels=16)
    assert_slopes(board)
    assert "taken as longitude and latitude" in warnings[0]
    box = proposed_box([open_source(path := write_grid(tmp_path / "b.asc", 32632, 100))])
    assert box.metres == pytest.approx((10_000, 10_000))
    assert made(path, box=box)[0].survey.earth is None


@pytest.mark.parametrize("deep", [False, True])
def test_a_greyscale_picture_is_stretched_over_the_box(tmp_path, deep):
    shades = np.tile(np.linspace(0, 1, 300), (200, 1))
    Image.fromarray((shades * 65535).astype(np.uint16) if deep else (shades * 255).astype(np.uint8)).save(
        tmp_path / "a.png"
    )
    board, _ = made(tmp_path / "a.png", black=100, white=700, levels=16)
    assert [board.metres(hex_at(board, east, 2)) for east in (1, 3, 5)] == pytest.approx([200, 400, 600], abs=30)
    assert (board.survey.earth.latitude, board.survey.earth.longitude) == BOX.middle


GRID = b"ncols 2\nnrows 2\nxllcorner 10\nyllcorner 50\ncellsize 0.29\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("N50E010.hgt", b"\0" * 1000, "has 1,000. It may be cut short"),
        ("hills.hgt", b"", "not a name such as N42E001"),
        ("a.zip", b"PK", "not a zip file"),
        ("a.tif", b"II*\0junk", "not a GeoTIFF"),
        ("a.tif", b"<VRTDataset/>", "not a GeoTIFF"),
        ("a.png", b"junk", "not a picture"),
        ("a.asc", b"", "needs a figure for “ncols”"),
        ("a.asc", GRID + b"1 2\n3 x4\n", "Line 7: “x4” is not a number"),
        ("a.asc", GRID + b"1 2\n", "ends after row 1 of 2"),
        ("a.asc", GRID.replace(b"0.29", b"0"), "cells have no size"),
    ],
)
def test_a_broken_elevation_file_is_refused_by_name_and_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
        made(tmp_path / name)


def test_a_map_past_the_limit_is_refused_with_a_remedy(tile):
    with pytest.raises(BadInput, match=r"2,000 hexes a side.*larger hexes"):
        made(tile, box=Box(10, 50, 11, 51), hex_metres=10)
