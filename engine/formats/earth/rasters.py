"""Elevation files. Each is read only where it is needed, and only as finely."""

import io
import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from engine.disk.reading import decode, encoding_of, read_bytes
from engine.formats.earth.boxes import Box
from engine.formats.pictures import open_picture
from engine.grid.hexes import Floats
from engine.model.limits import BadInput

if TYPE_CHECKING:
    from rasterio.io import DatasetReader

_DEGREES = CRS.from_epsg(4326)
_TILE_NAME = re.compile(r"([NS])(\d\d)([EW])(\d{3})", re.IGNORECASE)
_TILE_SIDES = {2 * side * side: side for side in (1201, 3601)}
_USUAL_PIXEL = 30
"""The metres that a pixel is taken to be, where the file does not say."""


@dataclass(frozen=True)
class Raster:
    path: Path
    shape: tuple[int, int]
    read: Callable[[slice, slice], Floats]
    """The values in some rows and columns, with NaN where there is none."""
    transform: tuple[float, ...]
    """From a column and row, counted from the top left corner, to the file's own coordinates: a 2 × 3 matrix."""
    crs: CRS | None
    """None if the file does not say where it is."""
    shades: bool = False
    """Whether the values run from 0 for black to 1 for white. Otherwise they are metres."""
    tile: str = ""
    """Its name, if it is an SRTM tile."""
    guessed: bool = False
    """Whether its coordinates were only taken to be degrees."""

    @property
    def box(self) -> Box | None:
        """All that it covers."""
        return self._box(np.min, np.max)

    @property
    def full_box(self) -> Box | None:
        """What it covers with no gap in the corners, however its projection turns it."""
        return self._box(np.max, np.min)

    def _box(self, low: Callable[[Floats], float], high: Callable[[Floats], float]) -> Box | None:
        if self.crs is None:
            return None
        inset, (rows, columns) = 0.5 * bool(self.tile), self.shape
        pixels = np.meshgrid(np.linspace(inset, columns - inset, 17), np.linspace(inset, rows - inset, 17))
        own = np.reshape(self.transform, (2, 3)) @ np.stack([*pixels, np.ones((17, 17))]).reshape(3, -1)
        lon, lat = np.reshape(Transformer.from_crs(self.crs, _DEGREES, always_xy=True).transform(*own), (2, 17, 17))
        if not (np.isfinite(lon).all() and np.abs(lat).max() < 91):
            return Box(-180, -90, 180, 90)
        lon = np.unwrap(lon, period=360)
        (west, east), (south, north) = (
            sorted(sides, key=np.mean) for sides in ((lon[:, 0], lon[:, -1]), (lat[0], lat[-1]))
        )
        return Box(*(round(float(side), 9) for side in (low(west), low(south), high(east), high(north))))

    @property
    def metres(self) -> tuple[float, float]:
        """The width and height of one that does not say where it is."""
        return self.shape[1] * abs(self.transform[0]), self.shape[0] * abs(self.transform[4])

    def pixels(self, places: Floats, box: Box) -> Floats:
        """The columns and rows at longitudes and latitudes. One with no place of its own is stretched over the box."""
        lon, lat = (self.box or box).unwrapped(places[..., 0]), places[..., 1]
        if self.crs is None:
            shares = (lon - box.west) / (box.east - box.west), (box.north - lat) / (box.north - box.south)
            stretched: Floats = np.stack(shares, axis=-1).clip(1e-9, 1 - 1e-9) * self.shape[::-1]
            return stretched
        own = np.stack(Transformer.from_crs(_DEGREES, self.crs, always_xy=True).transform(lon, lat), axis=-1)
        matrix = np.reshape(self.transform, (2, 3))
        found: Floats = (own.clip(-1e12, 1e12) - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T
        return found


def _voided(values: Floats, nodata: float | None = None) -> Floats:
    """No ground is as high or as low as the figures that files use, declared or not, for a void."""
    with np.errstate(over="ignore", invalid="ignore"):
        sound = (values > -9999) & (values < 9000) & (values != nodata)
        return np.where(sound, values, np.nan).astype(np.float32)


def tile_name(south: int, west: int) -> str:
    return f"{'NS'[south < 0]}{abs(south):02}{'EW'[west < 0]}{abs(west):03}"


def _tile(path: Path, name: str, size: int, content: Callable[[], bytes]) -> Raster:
    if not (found := _TILE_NAME.search(name)):
        raise BadInput(f"Only its name says where an SRTM tile is, and “{name}” is not a name such as N42E001.hgt.")
    if size not in _TILE_SIDES:
        sizes = " or ".join(f"{one:,}" for one in _TILE_SIDES)
        raise BadInput(f"An SRTM tile has {sizes} bytes, but “{name}” has {size:,}. It may be cut short.")
    south = int(found[2]) * (-1 if found[1] in "Ss" else 1)
    west = int(found[4]) * (-1 if found[3] in "Ww" else 1)
    if not (-90 <= south < 90 and -180 <= west < 180):
        raise BadInput(f"“{name}” names a place that is not on Earth.")
    side = _TILE_SIDES[size]
    step = 1 / (side - 1)

    def read(rows: slice, columns: slice) -> Floats:
        return _voided(np.frombuffer(content(), ">i2").reshape(side, side)[rows, columns].astype(np.float32))

    transform = step, 0, west - step / 2, 0, -step, south + 1 + step / 2
    return Raster(path, (side, side), read, transform, _DEGREES, tile=tile_name(south, west))


def open_hgt(path: Path) -> list[Raster]:
    return [_tile(path, path.name, path.stat().st_size, path.read_bytes)]


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as failure:
        raise BadInput(f"It is not a zip file, or it is damaged ({failure}).") from None


def open_zipped_hgt(path: Path) -> list[Raster]:
    """The names inside are trusted, since people rename the archive."""

    def tile(member: zipfile.ZipInfo) -> Raster:
        def content() -> bytes:
            with _archive(path) as archive:
                return archive.read(member)

        return _tile(path, member.filename.rpartition("/")[2], member.file_size, content)

    with _archive(path) as archive:
        members = [one for one in archive.infolist() if re.search(r"(^|/)[^./][^/]*\.hgt$", one.filename.lower())]
    if not members:
        raise BadInput("This zip file holds no SRTM tile (.hgt). Unpack it, and choose the files inside.")
    return [tile(member) for member in members]


@contextmanager
def _tiff(path: Path) -> Iterator["DatasetReader"]:
    import rasterio
    from rasterio.errors import NotGeoreferencedWarning, RasterioError

    try:
        with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
            file = rasterio.open(path.resolve(), driver="GTiff")
        with rasterio.Env(GDAL_CACHEMAX=64), file:
            yield file
    except (RasterioError, ProjError, ValueError) as failure:
        raise BadInput(f"It is not a GeoTIFF, or it is damaged ({failure.__cause__ or failure}).") from None


def _blocks(wanted: slice, most: int) -> tuple[int, int, int]:
    """The start, end and number of the blocks whose middles are wanted, since that is what a coarse read takes."""
    count, start = len(range(wanted.start, wanted.stop, wanted.step)), max(wanted.start - wanted.step // 2, 0)
    return start, min(start + count * wanted.step, most), count


def open_tiff(path: Path) -> list[Raster]:
    path.stat()
    with _tiff(path) as file:
        crs = CRS.from_wkt(file.crs.to_wkt()) if file.crs else None
        shape, transform, unplaced = file.shape, tuple(file.transform)[:6], file.transform.is_identity
        if unplaced and file.dtypes[0] in ("uint8", "uint16"):
            return open_shades(path)
        if file.count > 2:
            raise BadInput(f"It has {file.count} bands, as a photograph has. Elevation is a single band of heights.")
        scale, offset = file.scales[0] * (0.3048 if file.units[0] in ("ft", "foot") else 1), file.offsets[0]

    def read(rows: slice, columns: slice) -> Floats:
        (top, bottom, height), (left, right, width) = map(_blocks, (rows, columns), shape)
        with _tiff(path) as file:
            values = file.read(1, window=((top, bottom), (left, right)), out_shape=(height, width), masked=True)
        return _voided(values.astype(np.float64).filled(np.nan) * scale + offset)

    if unplaced:
        transform, crs = (_USUAL_PIXEL, 0, 0, 0, -_USUAL_PIXEL, 0), None
    return [_placed(path, shape, read, transform, crs)]


def _placed(
    path: Path,
    shape: tuple[int, int],
    read: Callable[[slice, slice], Floats],
    transform: tuple[float, ...],
    crs: CRS | None,
) -> Raster:
    """With no projection given, coordinates that could be degrees are taken to be."""
    if not (np.isfinite(transform).all() and transform[0] * transform[4] != transform[1] * transform[3]):
        raise BadInput("Its cells have no size.")
    crs = crs if crs and (crs.is_geographic or crs.is_projected) else None
    guessed = crs is None and abs(transform[0]) < 0.3 and abs(transform[2]) <= 360 and abs(transform[5]) <= 91
    return Raster(path, shape, read, transform, _DEGREES if guessed else crs, guessed=guessed)


def _numbered_lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    with path.open("rb") as file:
        lines = io.TextIOWrapper(file, encoding_of(file.peek(4)[:4]), errors="replace")
        for number, line in enumerate(iter(lambda: lines.readline(1 << 26), ""), start=1):
            if words := line.replace(",", ".").split():
                yield number, words


def _figures(number: int, words: list[str]) -> Floats:
    try:
        return np.array(words, float)
    except ValueError:
        wrong = next((word for word in words if not re.fullmatch(r"[-+]?\d*\.?\d+", word)), words[0])
        raise BadInput(f"Line {number}: “{wrong[:30]}” is not a number.") from None


def _projection_beside(path: Path) -> CRS | None:
    for beside in path.parent.iterdir():
        if beside.name.lower() == f"{path.stem}.prj".lower():
            try:
                return CRS.from_wkt(decode(read_bytes(beside)).strip())
            except ProjError:
                raise BadInput(f"{beside.name}, beside it, does not describe a projection.") from None
    return None


def open_asc(path: Path) -> list[Raster]:
    header, first = {}, 0
    for first, words in _numbered_lines(path):
        if not re.fullmatch(r"[a-z_]{2,}", words[0].lower()) or len(words) != 2 or words[0].lower() == "nan":
            break
        header[words[0].lower()] = float(_figures(first, words[1:])[0])
    else:
        first += 1
    width, height = (header.get(key, header.get("cellsize", math.nan)) for key in ("dx", "dy"))
    west = header.get("xllcorner", header.get("xllcenter", math.nan) - width / 2)
    south = header.get("yllcorner", header.get("yllcenter", math.nan) - height / 2)
    needed = {"ncols": header.get("ncols"), "nrows": header.get("nrows"), "cellsize": width * height}
    for key, value in (needed | {"xllcorner": west, "yllcorner": south}).items():
        if value is None or not math.isfinite(value) or (key[0] == "n" and not 1 <= value < 1e7):
            raise BadInput(f"It is not an ESRI grid: its header needs a figure for “{key}”.")
    shape = int(header["nrows"]), int(header["ncols"])

    def read(rows: slice, columns: slice) -> Floats:
        """A row may run over several lines."""
        kept, pending, row = [], list[Floats](), 0
        for number, words in _numbered_lines(path):
            pending += [_figures(number, words)] if number >= first else []
            while sum(map(len, pending)) >= shape[1]:
                values, *pending = np.split(np.concatenate(pending), [shape[1]])
                if row in range(rows.start, rows.stop, rows.step):
                    kept.append(_voided(values[columns], header.get("nodata_value")))
                row += 1
            if row >= rows.stop:
                return np.array(kept)
        raise BadInput(f"It is cut short: it ends after row {row:,} of {shape[0]:,}.")

    transform = width, 0, west, 0, -height, south + shape[0] * height
    return [_placed(path, shape, read, transform, _projection_beside(path))]


def open_shades(path: Path) -> list[Raster]:
    picture = open_picture(path)
    deep = picture.mode.startswith("I")
    values = np.asarray(picture if deep else picture.convert("L"))

    def read(rows: slice, columns: slice) -> Floats:
        return values[rows, columns].astype(np.float32) / (65535 if deep else 255)

    shape = picture.height, picture.width
    return [Raster(path, shape, read, (_USUAL_PIXEL, 0, 0, 0, -_USUAL_PIXEL, 0), None, shades=True)]
