"""Small VASSAL modules, as other designers make them."""

import io
import zipfile

from PIL import Image

PICKER = "VASSAL.build.module.map.boardPicker"


def _element(name, attributes, inside=""):
    written = " ".join(
        f'{key}="{str(value).lower() if isinstance(value, bool) else value}"' for key, value in attributes.items()
    )
    return f"<{PICKER}.{name} {written}>{inside}</{PICKER}.{name}>"


def write_module(path, size, grid, numbers, zone=None):
    """It has a board called Field, with the grid if one is given, and a Chart with none."""
    hexes = _element("board.HexGrid", grid, _element("board.mapgrid.HexGridNumbering", numbers)) if grid else ""
    if zone:
        hexes = _element("board.ZonedGrid", {}, _element("board.mapgrid.Zone", {"path": zone}, hexes))
    boards = _element("Board", {"name": "Chart", "image": "field.png"})
    boards += _element("Board", {"name": "Field", "image": "field.png"}, hexes)
    Image.new("RGB", size, "#c8d8a0").save(picture := io.BytesIO(), "PNG")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("buildFile.xml", f"<VASSAL.build.GameModule>{boards}</VASSAL.build.GameModule>")
        archive.writestr("images/field.png", picture.getvalue())
    return path
