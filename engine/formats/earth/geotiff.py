"""Reading heights from GeoTIFF files."""

import errno
import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
import rasterio
from pyproj import CRS
from pyproj.exceptions import ProjError
from rasterio.enums import ColorInterp
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

from engine.formats.account import Account
from engine.formats.archives import DataFile
from engine.formats.earth.height_pictures import open_height_picture
from engine.formats.earth.rasters import UNPLACED, Raster, Transform, metres_in_unit, placed_raster, voided
from engine.grid.hexes import Floats
from engine.model.limits import BadInput

_PLAIN_STEM = "heights"
_SIDECARS = (".tfw", ".tif.aux.xml")
_UNIT_TAGS = ("units", "unit", "unittype", "unit_type", "z_units", "zunits", "vertical_units", "elevation_units")

Opener = Callable[..., IO[bytes]]


def _opener(file: DataFile) -> Opener:
    """A function through which GDAL opens the file under a plain name, so that the real name may have any letters."""
    contents = {_PLAIN_STEM + suffix: content for suffix, content in file.read_beside(_SIDECARS).items()}
    if file.path is None:
        contents[f"{_PLAIN_STEM}.tif"] = file.read()

    def open_part(name: str, mode: str = "rb") -> IO[bytes]:
        if name in contents:
            return io.BytesIO(contents[name])
        if name == f"{_PLAIN_STEM}.tif" and file.path:
            return file.path.open("rb")
        raise FileNotFoundError(errno.ENOENT, name)

    return open_part


@contextmanager
def _opened(opener: Opener) -> Iterator[DatasetReader]:
    settings = rasterio.Env(GDAL_CACHEMAX=64, GTIFF_REPORT_COMPD_CS="YES", GDAL_DISABLE_READDIR_ON_OPEN="TRUE")
    try:
        with (
            settings,
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
            rasterio.open(f"{_PLAIN_STEM}.tif", driver="GTiff", opener=opener) as tiff,
        ):
            yield tiff
    except (RasterioError, ProjError, ValueError):
        raise BadInput("It is not a GeoTIFF, or it is damaged.") from None


def _blocks(wanted: slice, most: int) -> tuple[int, int, int]:
    """The start, end and number of the blocks whose middles are wanted, since that is what a coarse read takes."""
    count = len(range(wanted.start, wanted.stop, wanted.step))
    start = max(wanted.start - wanted.step // 2, 0)
    return start, min(start + count * wanted.step, most), count


def _stated_unit(tiff: DatasetReader, account: Account) -> float | None:
    """The metres in a file's unit of height, by its band or its notes. None if they give no known unit."""
    tags = {key.lower(): value for key, value in (tiff.tags() | tiff.tags(1)).items()}
    names = [name for name in (tiff.units[0], *(tags.get(key) for key in _UNIT_TAGS)) if name]
    for name in names:
        if metres := metres_in_unit(name):
            return metres
    if names:
        account.doubt(f"Its heights are in “{names[0][:40]}”, a unit that Hexfront does not know.")
    return None


def open_tiff(file: DataFile, account: Account) -> Raster:
    """The heights in a TIFF. If it has no place and is of 8 or 16 bits, it is read as a picture."""
    opener = _opener(file)
    with _opened(opener) as tiff:
        is_unplaced = tiff.transform.is_identity
        if is_unplaced and tiff.dtypes[0] in ("uint8", "uint16"):
            return open_height_picture(file, account)
        if tiff.count > 2:
            raise BadInput(f"It has {tiff.count} bands, as a photograph has. Elevation is a single band of heights.")
        if tiff.colorinterp[0] == ColorInterp.palette:
            account.doubt("It has a table of colours, as a scanned map has. Its values may not be heights at all.")
        crs = CRS.from_wkt(tiff.crs.to_wkt()) if tiff.crs and not is_unplaced else None
        transform = UNPLACED if is_unplaced else Transform(*tiff.transform[:6])
        row_count, column_count = tiff.shape
        scale = tiff.scales[0]
        offset = tiff.offsets[0]
        unit = _stated_unit(tiff, account)

    def read(rows: slice, columns: slice) -> Floats:
        top, bottom, height = _blocks(rows, row_count)
        left, right, width = _blocks(columns, column_count)
        with _opened(opener) as tiff:
            values = tiff.read(1, window=((top, bottom), (left, right)), out_shape=(height, width), masked=True)
        heights: Floats = voided(values.astype(np.float64).filled(np.nan)) * scale + offset
        return heights

    return placed_raster(file.name, (row_count, column_count), read, transform, crs, unit)
