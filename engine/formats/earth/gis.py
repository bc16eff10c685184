"""Reading shapefiles, GeoPackage and KML, through GDAL. It is given their bytes, and so opens no file or address."""

import io
import math
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from engine.disk.encodings import detect_encoding, encoding_named
from engine.formats.account import Account
from engine.formats.archives import DataFile
from engine.formats.earth.features import FeatureReader
from engine.formats.markup import declared_encoding, read_xml, xml_bytes
from engine.model.fields import Data
from engine.model.limits import BadInput

SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")
_KML_NAMESPACE = "http://www.opengis.net/kml/2.2"
_KML_NOT_READ = {
    "NetworkLink": ("link", "Hexfront does not follow links to other files"),
    "GroundOverlay": ("overlay", "it is a picture"),
    "ScreenOverlay": ("overlay", "it is a picture"),
    "PhotoOverlay": ("overlay", "it is a picture"),
}
"""For each element of KML that is left out: what the account calls it, and the reason."""
_DBF_HEADER_LENGTH = slice(8, 10)
_DBF_LANGUAGE = slice(29, 30)
_DBF_END = b"\x1a"
_UNTELLING_LANGUAGES = (b"\0", b"\x57")
"""The codes that give no encoding: none, and “ANSI”, which is whatever the writer's machine had."""

Progress = Callable[[float], None]


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    """Turn GDAL's errors into a refusal. `kind` is what the file should be, such as “a shapefile”."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DataSourceError, DataLayerError, NotImplementedError, ValueError, IndexError) as failure:
        # A message that names GDAL's own file in memory would only puzzle a designer.
        cause = "" if "/vsimem/" in str(failure) else f" ({failure})"
        raise BadInput(f"It is not {kind}, or it is damaged{cause}.") from None


def _properties(names: list[str], values: tuple[Any, ...]) -> Data:
    """A row of a table as properties. GDAL gives NaN for an empty number, and floats for the rest of its column."""
    properties = {}
    for name, value in zip(names, values, strict=True):
        if not isinstance(value, float):
            properties[name] = value
        elif math.isfinite(value):
            properties[name] = int(value) if value.is_integer() else value
    return properties


def _read_layers(
    content: bytes, kind: str, title: str, reader: FeatureReader, account: Account, progress: Progress, **options: str
) -> None:
    with _reading(kind):
        layers = pyogrio.list_layers(content).tolist()
    for index, (name, shape) in enumerate(layers):
        if shape is None:
            account.leave_out("layer", "it is a table with no shapes", name)
            continue
        with _reading(kind):
            about, _, geometries, columns = pyogrio.raw.read(
                content, layer=index, force_2d=True, datetime_as_string=True, **options
            )
        # A lone shapefile's layer has only the name that it was given in memory.
        is_named = len(layers) > 1 or kind != "a shapefile"
        reader.start_layer(about["crs"], [name, title] if is_named else [title])
        shapes = shapely.from_wkb(geometries, on_invalid="ignore")
        rows = zip(shapes, *(column.tolist() for column in columns), strict=True)
        for number, (geometry, *values) in enumerate(rows, 1):
            progress((index + number / len(geometries)) / len(layers))
            origin = f"feature {number} of “{name}”" if len(layers) > 1 else f"feature {number}"
            reader.add(geometry, _properties(list(about["fields"]), tuple(values)), origin)


def _table_encoding(parts: dict[str, bytes], chosen: str, account: Account) -> str | None:
    """The encoding of a shapefile's table, or None if the shapefile says."""
    table = parts.get(".dbf", b"")
    if chosen:
        account.encoding = encoding_named(chosen)
        return account.encoding
    if ".cpg" in parts or table[_DBF_LANGUAGE] not in _UNTELLING_LANGUAGES:
        return None
    header_bytes = int.from_bytes(table[_DBF_HEADER_LENGTH], "little")
    words = table[header_bytes:].strip(_DBF_END).replace(b"\0", b"").split()
    account.used_encoding(detect_encoding(b" ".join(words)), chosen=False)
    return account.encoding


def read_shapefile(file: DataFile, encoding: str, reader: FeatureReader, account: Account, progress: Progress) -> None:
    """Read a shapefile with the parts that lie beside it. GDAL gets them all as one zip file in memory."""
    parts = file.read_beside(SHAPEFILE_PARTS)
    if ".shx" not in parts:
        raise BadInput(f"A shapefile needs its other parts beside it, and {file.stem}.shx is missing.")
    if ".dbf" not in parts:
        account.doubt(f"{file.stem}.dbf is missing, so its shapes have no names or properties.")
    if ".prj" not in parts:
        account.note("It has no .prj file, so its coordinates are taken as longitude and latitude.")
    table_encoding = _table_encoding(parts, encoding, account)
    parts[".shp"] = file.read()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for suffix, content in parts.items():
            archive.writestr(f"shapes{suffix}", content)
    options = {"encoding": table_encoding} if table_encoding else {}
    _read_layers(buffer.getvalue(), "a shapefile", file.stem, reader, account, progress, **options)


def read_geopackage(file: DataFile, reader: FeatureReader, account: Account, progress: Progress) -> None:
    content = file.read()
    if not content.startswith(b"SQLite format 3\0"):
        raise BadInput("It is not a GeoPackage, or it is damaged.")
    _read_layers(content, "a GeoPackage", file.stem, reader, account, progress)


def read_kml(file: DataFile, encoding: str, reader: FeatureReader, account: Account, progress: Progress) -> None:
    """Read KML's placemarks. GDAL gets only those and their folders, in UTF-8, so that it follows no link."""
    content = file.read()
    root = read_xml(content, encoding)
    account.encoding = encoding_named(encoding) if encoding else declared_encoding(content)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    # GDAL would take a file with elements of its own for one of another format, which can name other files.
    if root.tag != "kml" or any(element.tag.startswith("OGR") for element in root.iter()):
        raise BadInput("It is XML, but not KML.")
    for parent in list(root.iter()):
        for child in list(parent):
            if child.tag in _KML_NOT_READ:
                noun, reason = _KML_NOT_READ[child.tag]
                account.leave_out(noun, reason, child.findtext("name") or child.tag)
                parent.remove(child)
    root.attrib = {"xmlns": _KML_NAMESPACE}
    _read_layers(xml_bytes(root), "KML", file.stem, reader, account, progress)
