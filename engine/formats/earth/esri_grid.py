"""Reading heights from an ESRI grid in text, with the projection that lies beside it."""

import io
import math
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import numpy as np
from pyproj import CRS
from pyproj.exceptions import ProjError

from engine.disk.encodings import decode, detect_encoding
from engine.formats.archives import DataFile
from engine.formats.earth.rasters import Raster, Transform, metres_in_unit, placed_raster, voided
from engine.grid.hexes import Floats
from engine.model.limits import BadInput

_LONGEST_LINE = 1 << 26
_LONGEST_SIDE = 10_000_000
_ENCODING_BYTES = 4096
_ONE_CELL = b"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n"


def _numbered_lines(file: DataFile) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that has any. The file is streamed, so its encoding is known by its start."""
    encoding = detect_encoding(file.head(_ENCODING_BYTES))
    with file.open() as stream:
        lines = io.TextIOWrapper(stream, encoding, errors="replace")
        number = 0
        while line := lines.readline(_LONGEST_LINE):
            number += 1
            # Some programs write decimal commas.
            if words := line.replace(",", ".").split():
                yield number, words


def _figures(line_number: int, words: list[str]) -> Floats:
    try:
        return np.array(words, float)
    except ValueError:
        wrong = next((word for word in words if not re.fullmatch(r"[-+]?\d*\.?\d+", word)), words[0])
        raise BadInput(f"Line {line_number}: “{wrong[:30]}” is not a number.") from None


def _arcinfo_projection(text: str) -> CRS | None:
    """The projection that ArcInfo's old keywords describe, or None if they cannot be read.

    GDAL reads those keywords only from beside a grid, so it is given a grid of one cell.
    """
    from rasterio.io import MemoryFile

    with MemoryFile(_ONE_CELL, filename="grid.asc") as grid:
        folder = PurePosixPath(grid.name).parent.name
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
    """The figures of a grid's header by key, and the number of its first line of heights."""
    header: dict[str, float] = {}
    for number, words in _numbered_lines(file):
        key = words[0].lower()
        if len(words) != 2 or key == "nan" or not re.fullmatch(r"[a-z_]{2,}", key):
            return header, number
        header[key] = float(_figures(number, words[1:])[0])
    return header, math.inf


def _check_header(header: dict[str, float], cell_area: float, west: float, south: float) -> None:
    usable = {
        "ncols": 1 <= header.get("ncols", 0) < _LONGEST_SIDE,
        "nrows": 1 <= header.get("nrows", 0) < _LONGEST_SIDE,
        "cellsize": math.isfinite(cell_area),
        "xllcorner": math.isfinite(west),
        "yllcorner": math.isfinite(south),
    }
    for key, is_usable in usable.items():
        if not is_usable:
            raise BadInput(f"It is not an ESRI grid: its header needs a figure for “{key}”.")


def open_grid(file: DataFile) -> Raster:
    """An ESRI grid. Only its header is read now."""
    header, first_line = _header(file)
    cell_width = header.get("dx", header.get("cellsize", math.nan))
    cell_height = header.get("dy", header.get("cellsize", math.nan))
    west = header.get("xllcorner", header.get("xllcenter", math.nan) - cell_width / 2)
    south = header.get("yllcorner", header.get("yllcenter", math.nan) - cell_height / 2)
    _check_header(header, cell_width * cell_height, west, south)
    row_count = int(header["nrows"])
    column_count = int(header["ncols"])

    def read(rows: slice, columns: slice) -> Floats:
        kept = []
        # A row may run over several lines, and a line may hold several rows.
        pending: list[Floats] = []
        row = 0
        for number, words in _numbered_lines(file):
            if number >= first_line:
                pending.append(_figures(number, words))
            while sum(map(len, pending)) >= column_count:
                figures = np.concatenate(pending)
                values = figures[:column_count]
                pending = [figures[column_count:]]
                if row in range(rows.start, rows.stop, rows.step):
                    kept.append(voided(values[columns], header.get("nodata_value")))
                row += 1
            if row >= rows.stop:
                return np.array(kept)
        raise BadInput(f"It is cut short: it ends after row {row:,} of {row_count:,}.")

    transform = Transform.north_up(west, south + row_count * cell_height, cell_width, cell_height)
    crs, unit = _projection(file)
    return placed_raster(file.name, (row_count, column_count), read, transform, crs, unit)
