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
LEFT_RIGHT = 8
TOP_BOTTOM = 4
TURN_60 = 2
TURN_120 = 1


def _unpacked(packed: bytes, compression: str, size: int) -> bytes:
    """Never more than a cell beyond the size that is expected."""
    try:
        if compression == "zstd":
            return zstd.ZstdDecompressor().decompress(packed, size + 4)
        if compression in ("zlib", "gzip"):
            return zlib.decompressobj(47).decompress(packed, size + 4)
    except (zlib.error, zstd.ZstdError) as failure:
        raise BadInput(f"Its {compression} data is damaged ({failure}).") from None
    if compression:
        raise BadInput(f"Its compression, “{compression}”, is not one of zlib, gzip and zstd.")
    return packed


def _listed(cells: Any, width: int) -> Gids:
    if not isinstance(cells, list):
        raise BadInput("It has no list of tiles.")
    for place, cell in enumerate(cells):
        if not (cell % 1 == 0 and 0 <= cell < 1 << 32 if type(cell) in (int, float) else _is_gid(str(cell).strip())):
            row, column = divmod(place, max(width, 1))
            raise BadInput(f"Column {column}, row {row}: “{str(cell).strip()[:30]}” is not the number of a tile.")
    return np.array([int(cell) for cell in cells], np.uint32)


def _is_gid(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 11 and int(word) < 1 << 32


def read_cells(layer: Layer, chunk: Chunk) -> Gids:
    check_map_size(chunk.width or 1, chunk.height or 1)
    count = chunk.width * chunk.height
    if isinstance(chunk.data, str) and layer.encoding == "csv":
        cells = _listed(chunk.data.strip().rstrip(",").split(",") if chunk.data.strip() else [], chunk.width)
    elif isinstance(chunk.data, str):
        try:
            packed = base64.b64decode("".join(chunk.data.split()), validate=True)
        except (binascii.Error, ValueError):
            raise BadInput("Its tiles are not valid base64.") from None
        content = _unpacked(packed, layer.compression, count * 4)
        cells = np.frombuffer(content, "<u4", len(content) // 4)
    else:
        cells = _listed(chunk.data, chunk.width)
    if len(cells) != count:
        held = "more" if len(cells) > count else f"{len(cells):,}"
        raise BadInput(f"It should have {count:,} tiles, {chunk.width} by {chunk.height}, but it has {held}.")
    return cells.reshape(chunk.height, chunk.width)
