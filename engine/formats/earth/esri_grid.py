"""Reading heights from an ESRI grid in text, with the projection that lies beside it."""

import io
import math
import re
from collections.abc import Iterator

import numpy as np
from pyproj import CRS
from pyproj.exceptions import ProjError

from engine.disk.encodings import decode, detect_encoding
from engine.formats.archives import DataFile
from engine.formats.earth.rasters import Raster, metres_in_unit, placed_raster, voided
from engine.grid.hexes import Floats
from engine.model.limits import BadInput

_LONGEST_LINE = 1 << 26
_ONE_CELL = b"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n"


def _numbered_lines(file: DataFile) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that has any. The file is streamed, so its encoding is known by its start."""
    encoding = detect_encoding(file.head(4096))
    with file.open() as stream:
        lines = io.TextIOWrapper(stream, encoding, errors="replace")
        for number, line in enumerate(iter(lambda: lines.readline(_LONGEST_LINE), ""), start=1):
            if words := line.replace(",", ".").split():
                yield number, words


def _figures(number: int, words: list[str]) -> Floats:
    try:
        return np.array(words, float)
    except ValueError:
        wrong = next((word for word in words if not re.fullmatch(r"[-+]?\d*\.?\d+", word)), words[0])
        raise BadInput(f"Line {number}: “{wrong[:30]}” is not a number.") from None


def _arcinfo_projection(text: str) -> CRS | None:
    """GDAL reads ArcInfo's keywords only from beside a grid, so it is given a grid of one cell."""
    from rasterio.io import MemoryFile

    with MemoryFile(_ONE_CELL, filename="grid.asc") as grid:
        folder = grid.name.split("/")[2]
        with MemoryFile(text.encode(), dirname=folder, filename="grid.prj"), grid.open(driver="AAIGrid") as opened:
            crs = CRS.from_wkt(opened.crs.to_wkt()) if opened.crs else None
    return crs if crs and (crs.is_geographic or crs.is_projected) else None


def _projection(file: DataFile) -> tuple[CRS | None, float | None]:
    """The projection beside a grid, and the metres in its unit of height if ArcInfo's keywords give one."""
    beside = file.beside(".prj")
    if beside is None:
        return None, None
    text = decode(beside.read()).text.strip()
    if not text.lower().startswith("projection"):
        try:
            return CRS.from_user_input(text), None
        except ProjError:
            raise BadInput(f"{beside.name}, beside it, does not describe a projection.") from None
    crs = _arcinfo_projection(text)
    if crs is None:
        raise BadInput(f"{beside.name}, beside it, is in ArcInfo's old form and cannot be read. Save it as WKT.")
    unit = re.search(r"^\s*zunits\s+(\S+)", text, re.IGNORECASE | re.MULTILINE)
    return crs, metres_in_unit(unit[1]) if unit else None


def _header(file: DataFile) -> tuple[dict[str, float], float]:
    """Its figures by key, and the number of the first line of heights."""
    header: dict[str, float] = {}
    for number, words in _numbered_lines(file):
        key = words[0].lower()
        if len(words) != 2 or key == "nan" or not re.fullmatch(r"[a-z_]{2,}", key):
            return header, number
        header[key] = float(_figures(number, words[1:])[0])
    return header, math.inf


def open_grid(file: DataFile) -> Raster:
    header, first_line = _header(file)
    width = header.get("dx", header.get("cellsize", math.nan))
    height = header.get("dy", header.get("cellsize", math.nan))
    west = header.get("xllcorner", header.get("xllcenter", math.nan) - width / 2)
    south = header.get("yllcorner", header.get("yllcenter", math.nan) - height / 2)
    given = {key: 1 <= header.get(key, 0) < 1e7 for key in ("ncols", "nrows")}
    given |= {"cellsize": math.isfinite(width * height)}
    given |= {"xllcorner": math.isfinite(west), "yllcorner": math.isfinite(south)}
    for key, is_given in given.items():
        if not is_given:
            raise BadInput(f"It is not an ESRI grid: its header needs a figure for “{key}”.")
    shape = int(header["nrows"]), int(header["ncols"])

    def read(rows: slice, columns: slice) -> Floats:
        """A row may run over several lines."""
        kept = []
        pending: list[Floats] = []
        row = 0
        for number, words in _numbered_lines(file):
            if number >= first_line:
                pending.append(_figures(number, words))
            while sum(map(len, pending)) >= shape[1]:
                values, *pending = np.split(np.concatenate(pending), [shape[1]])
                if row in range(rows.start, rows.stop, rows.step):
                    kept.append(voided(values[columns], header.get("nodata_value")))
                row += 1
            if row >= rows.stop:
                return np.array(kept)
        raise BadInput(f"It is cut short: it ends after row {row:,} of {shape[0]:,}.")

    transform = width, 0, west, 0, -height, south + shape[0] * height
    return placed_raster(file.name, shape, read, transform, *_projection(file))
