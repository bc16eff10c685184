"""Real files, where they are at hand."""

import numpy as np
import pytest

from engine.formats.earth.boxes import Box
from engine.formats.earth.sources import open_source, proposed_box
from engine.grid.shapes import disc
from engine.model.globe import globe_of
from tests.support.ground import made
from tests.support.makers import SAMPLES

pytestmark = pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not here")
TERRAIN = SAMPLES / "terrain"


@pytest.mark.parametrize(
    ("name", "shape", "low", "high", "voids", "heights"),
    [
        (
            "andorra/N42E001.hgt.zip", (1201, 1201), 349, 3100, 7652,
            {(42.50694, 1.52125): 1031, (42.57314, 1.61809): 1571, (42.5918, 1.44367): 2911,
             (42.64531, 1.48672): np.nan},
        ),
        ("monaco/N43E007.hgt.zip", (1201, 1201), -11, 2064, 1595, {(43.73125, 7.41974): 60, (43.727, 7.434): 0}),
        ("extra/S29W072.hgt.zip", (1201, 1201), -5, 1899, 21, {(-28.83167, -71.03833): 1899}),
        ("extra/elev_vinschgau.tif", (194, 252), 388, 3863, 445, {(46.5078, 10.5429): 3863}),
    ],
)  # fmt: skip
def test_real_elevation(name, shape, low, high, voids, heights):
    (raster,) = open_source(TERRAIN / name).rasters
    values = raster.read(slice(0, shape[0], 1), slice(0, shape[1], 1))
    assert (raster.shape, np.isnan(values).sum()) == (shape, voids)
    assert (np.nanmin(values), np.nanmax(values)) == pytest.approx((low, high), abs=1)
    places = np.array(list(heights))[:, ::-1] - 1e-7  # a place midway between two samples has the south-western one
    columns, rows = raster.pixels(places, raster.box).astype(int).T
    assert values[rows, columns].tolist() == pytest.approx(list(heights.values()), abs=1, nan_ok=True)


@pytest.mark.slow
def test_andorra():
    source = open_source(TERRAIN / "andorra/andorra.osm.pbf")
    assert [source.store.counts[kind] for kind in ("peak", "town", "village", "hamlet")] == [106, 7, 32, 20]
    assert proposed_box([source]) == pytest.approx((1.422104, 42.43509, 1.780386, 42.65717), abs=1e-5)
    board, warnings = made(*(TERRAIN / "andorra").iterdir(), box=Box(1.41, 42.43, 1.79, 42.66), levels=16)
    at, names = globe_of(board).hex_at, {label.name: label.at for label in board.labels.values()}
    assert [warning.split()[1:3] for warning in warnings] == [["way", "8166678"], ["way", "22932948"]]
    assert (names["Andorra la Vella"], names["Pic de Comapedrosa"]) == (at(42.50694, 1.52125), at(42.5918, 1.44367))
    for place, metres in {(42.50694, 1.52125): 1031, (42.5918, 1.44367): 2911, (42.52038, 1.51239): 1709}.items():
        assert board.metres(at(*place)) == pytest.approx(metres, abs=140)
    assert (board.entry("cover", at(42.52038, 1.51239)), board.entry("ground", at(42.6104, 1.71686))) == (
        "woods",
        "lake",
    )
    assert any(board.directions("stream", near) for near in disc(board.grid, at(42.57314, 1.61809), 1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("box", "short"), [((7.405, 43.72, 7.438, 43.748), False), ((7.4, 43.72, 7.445, 43.755), True)]
)
def test_monaco(box, short):
    board, warnings = made(*(TERRAIN / "monaco").iterdir(), box=Box(*box), hex_metres=100)
    at, names = globe_of(board).hex_at, {label.name: label.at for label in board.labels.values()}
    assert (names["Monaco"], names["Monte-Carlo"]) == (at(43.73125, 7.41974), at(43.73894, 7.42524))
    assert [board.entry("ground", at(*one)) for one in ((43.727, 7.434), (43.72662, 7.41884))] == ["sea", "open"]
    assert {board.entry("ground", near) for near in disc(board.grid, at(43.73917, 7.43019), 1)} == {"sea", "open"}
    assert ["stops short" in warning for warning in warnings] == [True] * short


def test_the_rivers_of_the_world():
    board, warnings = made(
        TERRAIN / "extra/ne_50m_rivers_lake_centerlines.json", box=Box(2, 44, 20, 55), hex_metres=25_000
    )
    assert {"Elbe", "Danube", "Po"} <= {label.name for label in board.labels.values()}
    assert board.directions("major_river", globe_of(board).hex_at(48.2, 16.4))
    assert "Loire (feature 461) was left out" in warnings[0]
