"""Small Tiled maps."""

import base64
import gzip
import zlib

import numpy as np
from PIL import Image

from engine.formats.tiled.cells import zstd

_PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
COLOURS = ("#6cbf4c", "#14532d", "#1d3fbf", "#f0dca0", "#77777c")
"""Tiles 1 to 5: open, woods, sea, sand and mountain."""
TILESET = (
    '<tileset firstgid="1" name="plain" tilewidth="32" tileheight="32" margin="1" spacing="2">'
    '<image source="sheet.png"/>{}</tileset>'
)


def packed(gids, compression=""):
    return base64.b64encode(_PACKERS[compression](np.array(gids, "<u4").tobytes())).decode()


def csv(gids):
    return ",\n".join(",".join(map(str, row)) for row in gids)


def layer(gids, name="Ground", form="csv", more=""):
    if form == "xml":
        data = "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for row in gids for gid in row)
    elif form == "csv":
        data = f'<data encoding="csv">\n{csv(gids)}\n'
    else:
        data = f'<data encoding="base64" compression="{form}">\n  {packed(gids, form)}\n'
    return f'<layer name="{name}" width="{len(gids[0])}" height="{len(gids)}" {more}>{data}</data></layer>'


def write_sheet(folder):
    sheet = Image.new("RGB", (34 * len(COLOURS), 34), "magenta")
    for place, colour in enumerate(COLOURS):
        sheet.paste(colour, (1 + 34 * place, 1, 33 + 34 * place, 33))
    sheet.save(folder / "sheet.png")


def write_tmx(folder, *layers, tileset=None, tiles="", **attributes):
    write_sheet(folder)
    given = {"orientation": "hexagonal", "width": 3, "height": 2, "tilewidth": 32, "tileheight": 32}
    given |= {"hexsidelength": 16, "staggeraxis": "x", "staggerindex": "odd"} | attributes
    head = " ".join(f'{key}="{value}"' for key, value in given.items() if value is not None)
    (folder / "a.tmx").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE map SYSTEM "map.dtd">\n'
        f"<map {head}>{tileset or TILESET.format(tiles)}{''.join(layers)}</map>",
        encoding="utf-8",
    )
    return folder / "a.tmx"
