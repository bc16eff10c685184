"""Importing real ground: `python -m tests.benchmarks.real_ground [ARGUMENTS OF hexfront import]`.

With no arguments, the same box is cut from generated files of two sizes.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import osmium
import rasterio

from tests.support.ground import BOX


def imported(folder, *arguments):
    started = time.perf_counter()
    start = "from studio.cli.main import main; main()"
    child = subprocess.Popen([sys.executable, "-c", start, "import", *arguments, "-o", folder / "a.map.json"])
    peak = os.wait4(child.pid, 0)[2].ru_maxrss // 1024
    print(f"{time.perf_counter() - started:.1f} s and {peak} MB")


def write_country(folder, side):
    """Heights and short roads, equally dense over a square of some degrees."""
    west, south, pixels = 10.5 - side / 2, 50.5 - side / 2, round(side * 3600)
    place = rasterio.Affine(1 / 3600, 0, west, 0, -1 / 3600, south + side)
    shape = {"width": pixels, "height": pixels, "count": 1, "dtype": "int16", "tiled": True}
    with rasterio.open(folder / "heights.tif", "w", crs="EPSG:4326", transform=place, **shape) as heights:
        for _, window in heights.block_windows():
            heights.write(np.full((window.height, window.width), 100 + window.col_off % 700), 1, window=window)
    starts = np.random.default_rng(1).random((round(50_000 * side**2), 2)) * side + (west, south)
    with osmium.SimpleWriter(folder / "roads.osm.pbf", overwrite=True) as roads:
        for id in range(len(starts) * 5):
            roads.add_node(osmium.osm.mutable.Node(id=id + 1, location=tuple(starts[id // 5] + id % 5 * 0.001)))
        for id in range(len(starts)):
            nodes = range(id * 5 + 1, id * 5 + 6)
            roads.add_way(osmium.osm.mutable.Way(id=id + 1, nodes=list(nodes), tags={"highway": "secondary"}))
    print(f"{pixels**2 / 1e6:.0f} million heights and {len(starts):,} roads")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        if sys.argv[1:]:
            imported(Path(name), *sys.argv[1:])
        for side in () if sys.argv[1:] else (1, 3.2):
            write_country(Path(name), side)
            files = Path(name, "heights.tif"), Path(name, "roads.osm.pbf")
            imported(Path(name), *files, "--bbox", ",".join(map(str, BOX)), "--hex-size", "100")
