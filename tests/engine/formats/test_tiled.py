import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw

from engine.formats import files
from engine.formats.imports import kind_of
from engine.formats.tiled.cells import TILE
from engine.formats.tiled.exporting import export_tiled
from engine.formats.tiled.importing import import_tiled
from engine.formats.tiled.mapping import TileMapping, read_tile_mapping, save_tile_mapping
from engine.formats.tiled.reading import read_tiled
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board, EarthPosition, Survey
from engine.model.limits import BadInput
from engine.model.records import Label, TerrainType, Zone
from engine.model.scenario import Scenario
from engine.model.terrain import EDGE_LAYERS
from tests.support.makers import SAMPLES
from tests.support.tiled import TILESET, csv, layer, packed, write_sheet, write_tmx

GIDS = [[1, 2, 3], [4, 0x80000005, 0]]
EXPECTED = ["open", "open", "sea", "sand", "mountain", "void"]
LAYOUTS = list(product("xy", ("odd", "even")))


def imported(path, only=None, **mapping):
    made = import_tiled(read_tiled(path), TileMapping(**mapping), only)
    return made.board, made.warnings


def entries(board, of="ground"):
    return [board.entry(of, board.grid.hex(cell)) for cell in range(board.grid.size)]


@pytest.mark.parametrize("form", ["csv", "xml", "", "zlib", "gzip", "zstd"])
def test_every_encoding_gives_the_same_terrain_guessed_by_colour(tmp_path, form):
    board, warnings = imported(write_tmx(tmp_path, layer(GIDS, form=form)))
    assert (entries(board), entries(board, "cover")[1]) == (EXPECTED, "woods")
    tiles = ", ".join(f"plain/{id}" for id in range(5))
    assert warnings == [f"a.tmx: With no name to go by, the terrain of 5 tiles is a guess: {tiles}."]


@pytest.mark.parametrize(
    "data", [{"data": [*GIDS[0], *GIDS[1]]}, {"data": packed(GIDS, "zlib"), "compression": "zlib"}]
)
def test_a_json_map_finds_an_xml_tileset_in_another_folder(tmp_path, data):
    for folder in "maps", "my tiles":
        (tmp_path / folder).mkdir()
    write_sheet(tmp_path / "my tiles")
    (tmp_path / "my tiles/Plain.TSX").write_text(TILESET.format(""))
    content = {
        "orientation": "hexagonal",
        "width": 3,
        "height": 2,
        "tilewidth": 32,
        "tileheight": 32,
        "staggeraxis": "y",
    }
    content |= {
        "tilesets": [{"firstgid": 1, "source": "..\\my tiles\\plain.tsx"}],
        "layers": [{"type": "tilelayer"} | data],
    }
    (path := tmp_path / "maps/old.JSON").write_text(json.dumps(content), "utf-16")
    assert (kind_of(path), entries(imported(path)[0])) == ("tiled", EXPECTED)


def centre(axis, index, col, row):
    """In Tiled's pixels, for squashed tiles of 60 by 40 with sides of 20."""
    shifted = (col if axis == "x" else row) % 2 == (index == "odd")
    return (
        (col * 40 + 30, row * 40 + 20 + 20 * shifted) if axis == "x" else (col * 60 + 30 + 30 * shifted, row * 30 + 20)
    )


@pytest.mark.parametrize(("axis", "index"), LAYOUTS)
@pytest.mark.parametrize(("west", "north"), [(0, 0), (-3, -4), (-18, 5)])
def test_an_infinite_map_keeps_its_neighbours_and_its_objects_their_hexes(tmp_path, axis, index, west, north):
    chunks = "".join(
        f'<chunk x="{west - 1}" y="{north + row}" width="4" height="1">{csv([[0, 1, 1, 1]])}</chunk>'
        for row in range(3)
    )
    cells = list(product(range(3), range(3)))
    points = [centre(axis, index, west + col, north + row) for col, row in cells]
    objects = "".join(f'<object name="o" x="{x + 5 - 100}" y="{y - 4}"><point/></object>' for x, y in points)
    path = write_tmx(
        tmp_path, f'<layer><data encoding="csv">{chunks}</data></layer>',
        f'<group offsetx="100"><objectgroup>{objects}</objectgroup></group>',
        infinite=1, width=900_000, staggeraxis=axis, staggerindex=index, tilewidth=60, tileheight=40, hexsidelength=20,
    )  # fmt: skip
    board, _ = imported(path)
    tiled = Grid(1, 1, "flat" if axis == "x" else "pointy", index)
    assert (board.grid.shape, [label.at for label in board.labels.values()]) == ((3, 3), cells)
    for start, end in product(cells, cells):
        assert board.grid.distance(start, end) == tiled.distance(
            *((west + one[0], north + one[1]) for one in (start, end))
        )


def test_objects_of_any_shape_are_named_at_their_middles(tmp_path):
    (tmp_path / "camp.tx").write_text('<template><object name="Camp" width="8" height="8"/></template>')
    objects = (
        '<object name="Box &amp; &lt;b&gt;" x="20" y="10" width="40" height="40"/><object x="1" y="1"/>'
        '<object name="Tile" type="town" gid="2147483650" x="48" y="64" width="32" height="32"/>'
        '<object name="Shape" x="60" y="10"><polygon points="-50,30 -40,50 -42,34"/></object>'
        '<object template="camp.tx" x="10" y="10"/><object name="Far" x="900" y="0"/>'
    )
    board, warnings = imported(write_tmx(tmp_path, layer(GIDS), f"<objectgroup>{objects}</objectgroup>"))
    found = {label.name: (*label.at, label.style) for label in board.labels.values()}
    assert found == {
        "Box & <b>": (1, 0, "village"),
        "Tile": (2, 1, "town"),
        "Shape": (0, 1, "village"),
        "Camp": (0, 0, "village"),
    }
    assert "“Far” lies off the map" in warnings[0]


def test_a_name_or_class_outweighs_a_colour(tmp_path):
    tiles = (
        '<tile id="0" type="WoodedHills_forest"/><tile id="1" class="moutains"/>'
        '<tile id="2"><properties><property name="swamp" type="bool" value="true"/></properties></tile>'
    )
    board, _ = imported(write_tmx(tmp_path, layer(GIDS), tiles=tiles))
    assert (entries(board)[:3], entries(board, "cover")[0]) == (["hills", "mountain", "marsh"], "woods")


def test_hidden_layers_are_read_under_visible_ones_or_alone(tmp_path):
    hidden = f'<group visible="0">{layer([[3, 3, 3], [3, 3, 3]], "Draft")}</group>'
    path = write_tmx(tmp_path, layer([[4, 0, 0], [0, 0, 0]]), hidden)
    assert entries(imported(path)[0])[:2] == ["sand", "sea"]
    assert entries(imported(path, ["Draft"])[0])[:2] == ["sea", "sea"]
    with pytest.raises(BadInput, match=r"no tile layer “Roads”\. Its tile layers are Ground, Draft"):
        imported(path, ["Roads"])


@pytest.mark.parametrize(("flags", "sides"), [(0, [1]), (8, [5]), (4, [2]), (2, [2]), (1, [3]), (3, [4]), (10, [0])])
def test_a_river_drawn_on_a_hexside_is_mirrored_and_turned_with_its_tile(tmp_path, flags, sides):
    ImageDraw.Draw(picture := Image.new("RGBA", (32, 32))).line([(23, 1), (30, 16)], "blue", 3)
    picture.save(tmp_path / "river ne.png")
    tileset = (
        TILESET.format("")
        + '<tileset firstgid="9" name="r"><tile id="4"><image source="river ne.png"/></tile></tileset>'
    )
    path = write_tmx(tmp_path, layer([[0, 13 | flags << 28, 0], [0, 0, 0]]), tileset=tileset)
    assert imported(path)[0].directions("minor_river", Hex(1, 0)) == sides


def test_a_saved_mapping_overrules_the_guesses_and_roads_join_up(tmp_path):
    mapping = TileMapping(tiles={"plain/0": ("field", "road", "level:3"), "plain/2": ("lake",), "plain/3": ()})
    save_tile_mapping(mapping, tmp_path / "m.json")
    assert read_tile_mapping(tmp_path / "m.json") == mapping
    board, _ = import_tiled(read_tiled(path := write_tmx(tmp_path, layer([[1, 1, 1], [3, 4, 3]]))), mapping)
    assert entries(board) == ["field"] * 3 + ["lake", "void", "lake"]
    assert (board.directions("road", Hex(1, 0)), board.level(Hex(0, 0))) == ([1, 5], 3)
    with pytest.raises(BadInput, match="plain/0 is mapped to “lava”"):
        imported(path, tiles={"plain/0": ["lava"]})


def test_an_old_map_is_pointy_until_the_designer_says_otherwise(tmp_path):
    path = write_tmx(tmp_path, layer(GIDS), staggeraxis=None, staggerindex=None, hexsidelength=None)
    (pointy, warned), (flat, unwarned) = imported(path), imported(path, orientation="flat")
    assert (pointy.grid.orientation, flat.grid.orientation) == ("pointy", "flat")
    assert ("too old" in warned[0], "too old" in unwarned[0]) == (True, False)


def test_a_missing_tileset_or_picture_is_only_a_warning(tmp_path):
    tilesets = '<tileset firstgid="1" source="gone.tsx"/>' + TILESET.format("").replace('"1" name', '"3" name')
    board, warnings = imported(write_tmx(tmp_path, layer(GIDS), tileset=tilesets.replace("sheet", "lost")))
    assert ("“gone.tsx” was not found" in warnings[0], "“lost.png”: It was not found" in warnings[1]) == (True, True)
    assert board.terrain_counts() == {"open": 5, "void": 1}


@pytest.mark.parametrize(
    ("layers", "attributes", "cause"),
    [
        (layer(GIDS), {"orientation": "orthogonal"}, "is square"),
        (layer(GIDS), {"orientation": "isometric"}, "is isometric"),
        (layer(GIDS), {"orientation": "staggered"}, "is isometric"),
        (layer(GIDS), {"width": 900_000}, "2,000 hexes a side"),
        (layer(GIDS), {"tilewidth": "wide"}, "“tilewidth” is wrong"),
        (layer(GIDS) * 70, {"width": 2000, "height": 2000}, "limit of 1 GB"),
        (layer([[1, "x", 1], [1, 1, 1]]), {}, "Layer “Ground”: Column 1, row 0: “x”"),
        (layer([[1, 1, 1], [1]]), {}, "should have 6 tiles, 3 by 2, but it has 4"),
        (layer(GIDS, form="zlib").replace(packed(GIDS, "zlib"), packed([0] * 10**6, "zlib")), {}, "it has more"),
        (layer(GIDS, form="zstd").replace(packed(GIDS, "zstd"), "AAAAAAAA"), {}, "zstd data is damaged"),
        (layer(GIDS, form="").replace(packed(GIDS), "é!"), {}, "not valid base64"),
        ("<layer>", {}, "Line 3, column .* mismatched tag"),
        ("", {}, "no layer of tiles"),
        ("<group>" * 3000 + "</group>" * 3000, {}, "nested too deeply"),
    ],
    ids=range(14),
)
def test_an_unusable_map_is_refused_with_its_place_and_cause(tmp_path, layers, attributes, cause):
    with pytest.raises(BadInput, match=f"a.tmx: .*{cause}"):
        imported(write_tmx(tmp_path, layers, **attributes))


def test_xml_entities_are_not_expanded(tmp_path):
    (path := tmp_path / "a.tmx").write_text('<!DOCTYPE map [<!ENTITY a "aaaa">]><map orientation="&a;"/>')
    with pytest.raises(BadInput, match="entities"):
        read_tiled(path)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".tmx", ".TMJ"])
@pytest.mark.parametrize(("axis", "index"), LAYOUTS)
def test_an_exported_map_comes_back_whole(tmp_path, axis, index, suffix):
    survey = Survey(hex_metres=90, credit="© <b>&", earth=EarthPosition(latitude=4, longitude=5), tileset="arid")
    board, dice = Board.blank(Grid(9, 7, "flat" if axis == "x" else "pointy", index), survey), np.random.default_rng(1)
    board.terrain_types = {"level:1 x": TerrainType(id="level:1 x", name="Lava", like="rough")}
    for name, most in ({"ground": 13, "cover": 8, "level": 16, "works": 32} | dict.fromkeys(EDGE_LAYERS, 64)).items():
        board.layers[name][:] = dice.integers(0, most, (7, 9)) * (dice.random((7, 9)) < 0.6)
    board.mend_edges()
    board.zones = {"z1": Zone(id="z1", name="West", hexes=(Hex(0, 1),))}
    names = ["Großdeutschland", "5-я гв. ТА", "1/7 Foot", "<b>&", "=A1"]
    board.labels = {
        f"l{n}": Label(id=f"l{n}", name=name, at=Hex(n, n), style="water") for n, name in enumerate(names, 1)
    }
    path, _ = export_tiled(Scenario("tactical", board), tmp_path / f"5-я & co{suffix}", lambda words: b"")
    back, warnings = imported(path)
    assert all("The picture" in warning for warning in warnings), "which this test leaves empty"
    assert files.to_bytes(replace(back, doubts={})) == files.to_bytes(board)


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not here")
@pytest.mark.parametrize(
    ("name", "grid", "layers", "cells", "flagged", "probe"),
    [
        ("**/derived-infinite_flat_top_odd.tmj", "19 14 flat even", 2, 180, 0, (1, 6, -4, 6)),
        ("**/finite_flat_top_even.tmx", "20 22 flat even", 1, 64, 0, (1, 5, 10, 7)),
        ("**/finite_pointy_top_odd.tmx", "20 20 pointy odd", 2, 194, 0, (1, 4, 10, 4)),
        ("**/infinite_flat_top_odd.tmx", "19 14 flat even", 2, 180, 0, (1, 6, -4, 6)),
        ("**/infinite_pointy_top_even.tmx", "16 14 pointy even", 2, 188, 0, (1, -7, 1, 8)),
        ("**/hexa-test.tmx", "5 5 pointy odd", 1, 25, 0, (1, 2, 2, 6)),
        ("**/flat_hex_odd.tmx", "5 5 flat odd", 1, 25, 3, (1, 2, 2, 7)),
        ("**/north_africa_1941/map.tmx", "56 17 pointy odd", 8, 7616, 0, (5, 0, 0, 16)),
        ("**/hexagonal/map.json", "10 10 pointy odd", 1, 100, 0, (1, 0, 5, 12)),
        ("**/hexagonal/map.tmx", "10 10 pointy odd", 1, 100, 0, (1, 0, 5, 12)),
        ("**/derived-mini-zlib.tmj", "20 20 pointy odd", 1, 400, 0, (1, 0, 10, 14)),
        ("**/derived-mini-zstd.tmx", "20 20 pointy odd", 1, 400, 0, (1, 0, 10, 14)),
        ("**/hexagonal-mini.tmx", "20 20 pointy odd", 1, 400, 0, (1, 0, 10, 14)),
        ("**/test_hexagonal_tile_60x60x30.tmx", "20 20 flat odd", 1, 14, 12, (1, 0, 3, 1)),
        ("**/02.tmx", "40 40 pointy odd", 1, 1600, 0, (1, 0, 20, 3)),
    ],
)
def test_real_maps(name, grid, layers, cells, flagged, probe):
    tiled = read_tiled(next(SAMPLES.glob(name)))
    gids, (number, col, row, gid) = np.array([one.gids for one in tiled.layers]), probe
    assert " ".join(map(str, vars(import_tiled(tiled, TileMapping())[0].grid).values())) == grid
    assert (len(gids), np.count_nonzero(gids), np.count_nonzero(gids >> 28)) == (layers, cells, flagged)
    assert gids[number - 1, row - tiled.origin.row, col - tiled.origin.col] & TILE == gid
    assert all(tile.picture for tile in tiled.tiles.values())


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not here")
@pytest.mark.parametrize("names", ["*mini*.tm?", "*infinite_flat_top_odd.tm?", "hexagonal/map.*"])
def test_each_form_of_a_real_map_imports_alike(names):
    paths = list(SAMPLES.rglob(names))
    assert (len(paths) > 1, len({files.to_bytes(replace(imported(path)[0], doubts={})) for path in paths})) == (True, 1)
