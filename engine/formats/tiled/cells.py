"""The tiles of a layer, from any of Tiled's encodings."""

import base64
import binascii
import sys
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.formats.tiled.document import Chunk, Layer
from engine.model.limits import BadInput, check_map_size

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Gids = NDArray[np.uint32]

TILE = 0x0FFFFFFF
"""The bits of a GID that name the tile. The other four mirror and turn it."""
FLIP_SHIFT = 28
"""How far to shift a GID to the right, to leave those four bits."""
LEFT_RIGHT = 8
TOP_BOTTOM = 4
TURN_60 = 2
TURN_120 = 1

GID_BYTES = 4
_GID_LIMIT = 1 << 32
_MOST_GID_DIGITS = 10
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
"""This asks zlib to tell the two apart by their headers."""


def _unpacked(packed: bytes, compression: str, size: int) -> bytes:
    """A layer's bytes, but never more than a cell beyond the size that is expected."""
    try:
        if compression == "zstd":
            return zstd.ZstdDecompressor().decompress(packed, size + GID_BYTES)
        if compression in ("zlib", "gzip"):
            return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, size + GID_BYTES)
    except (zlib.error, zstd.ZstdError) as failure:
        raise BadInput(f"Its {compression} data is damaged ({failure}).") from None
    if compression:
        raise BadInput(f"Its compression, “{compression}”, is not one of zlib, gzip and zstd.")
    return packed


def _is_gid(cell: Any) -> bool:
    """Whether a number, or the text of one, can be a GID."""
    if type(cell) in (int, float):
        return bool(cell % 1 == 0 and 0 <= cell < _GID_LIMIT)
    digits = str(cell).strip()
    return digits.isascii() and digits.isdigit() and len(digits) <= _MOST_GID_DIGITS and int(digits) < _GID_LIMIT


def _from_list(cells: Any, width: int) -> Gids:
    if not isinstance(cells, list):
        raise BadInput("It has no list of tiles.")
    for place, cell in enumerate(cells):
        if not _is_gid(cell):
            row, column = divmod(place, max(width, 1))
            raise BadInput(f"Column {column}, row {row}: “{str(cell).strip()[:30]}” is not the number of a tile.")
    return np.array([int(cell) for cell in cells], np.uint32)


def _from_csv(text: str, width: int) -> Gids:
    text = text.strip()
    cells = text.rstrip(",").split(",") if text else []
    return _from_list(cells, width)


def _from_base64(text: str, compression: str, count: int) -> Gids:
    try:
        packed = base64.b64decode("".join(text.split()), validate=True)
    except (binascii.Error, ValueError):
        raise BadInput("Its tiles are not valid base64.") from None
    content = _unpacked(packed, compression, count * GID_BYTES)
    return np.frombuffer(content, "<u4", len(content) // GID_BYTES)


def read_cells(layer: Layer, chunk: Chunk) -> Gids:
    """The GID in each cell of one chunk of a layer."""
    check_map_size(chunk.width or 1, chunk.height or 1)
    count = chunk.width * chunk.height
    if not isinstance(chunk.data, str):
        cells = _from_list(chunk.data, chunk.width)
    elif layer.encoding == "csv":
        cells = _from_csv(chunk.data, chunk.width)
    else:
        cells = _from_base64(chunk.data, layer.compression, count)
    if len(cells) != count:
        held = "more" if len(cells) > count else f"{len(cells):,}"
        raise BadInput(f"It should have {count:,} tiles, {chunk.width} by {chunk.height}, but it has {held}.")
    return cells.reshape(chunk.height, chunk.width)
