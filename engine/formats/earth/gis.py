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
_DBF_LANGUAGE_BYTE = 29
_UNTELLING_LANGUAGES = (b"\0", b"\x57")
"""None, and “ANSI”, which is whichever code page the writer's machine had."""

Progress = Callable[[float], None]


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DataSourceError, DataLayerError, NotImplementedError, ValueError, IndexError) as failure:
        cause = "" if "/vsimem/" in str(failure) else f" ({failure})"
        raise BadInput(f"It is not {kind}, or it is damaged{cause}.") from None


def _properties(names: list[str], values: tuple[Any, ...]) -> Data:
    """An empty number is NaN, and a whole number in a column with any such is a float."""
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
        is_named = len(layers) > 1 or kind != "a shapefile"
        reader.start_layer(about["crs"], [name, title] if is_named else [title])
        rows = zip(shapely.from_wkb(geometries, on_invalid="ignore"), *(part.tolist() for part in columns), strict=True)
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
    if ".cpg" in parts or table[_DBF_LANGUAGE_BYTE : _DBF_LANGUAGE_BYTE + 1] not in _UNTELLING_LANGUAGES:
        return None
    header_bytes = int.from_bytes(table[8:10], "little")
    words = table[header_bytes:].strip(b"\x1a").replace(b"\0", b"").split()
    account.used_encoding(detect_encoding(b" ".join(words)), chosen=False)
    return account.encoding


def read_shapefile(file: DataFile, encoding: str, reader: FeatureReader, account: Account, progress: Progress) -> None:
    parts = {suffix: part.read() for suffix in SHAPEFILE_PARTS if (part := file.beside(suffix))}
    if ".shx" not in parts:
        raise BadInput(f"A shapefile needs its other parts beside it, and {file.stem}.shx is missing.")
    if ".dbf" not in parts:
        account.doubt(f"{file.stem}.dbf is missing, so its shapes have no names or properties.")
    if ".prj" not in parts:
        account.note("It has no .prj file, so its coordinates are taken as longitude and latitude.")
    found = _table_encoding(parts, encoding, account)
    parts[".shp"] = file.read()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for suffix, content in parts.items():
            archive.writestr(f"shapes{suffix}", content)
    options = {"encoding": found} if found else {}
    _read_layers(buffer.getvalue(), "a shapefile", file.stem, reader, account, progress, **options)


def read_geopackage(file: DataFile, reader: FeatureReader, account: Account, progress: Progress) -> None:
    content = file.read()
    if not content.startswith(b"SQLite format 3\0"):
        raise BadInput("It is not a GeoPackage, or it is damaged.")
    _read_layers(content, "a GeoPackage", file.stem, reader, account, progress)


def read_kml(file: DataFile, encoding: str, reader: FeatureReader, account: Account, progress: Progress) -> None:
    """GDAL gets only the placemarks and their folders, in UTF-8."""
    content = file.read()
    root = read_xml(content, encoding)
    account.encoding = encoding_named(encoding) if encoding else declared_encoding(content)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != "kml" or any(element.tag.startswith("OGR") for element in root.iter()):
        raise BadInput("It is XML, but not KML.")
    for parent in list(root.iter()):
        for child in [child for child in parent if child.tag in _KML_NOT_READ]:
            account.leave_out(*_KML_NOT_READ[child.tag], child.findtext("name") or child.tag)
            parent.remove(child)
    root.attrib = {"xmlns": _KML_NAMESPACE}
    _read_layers(xml_bytes(root), "KML", file.stem, reader, account, progress)
