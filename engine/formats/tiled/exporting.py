"""Writing a map for Tiled, with a tileset in which every tile says what it is."""

import base64
import json
import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from engine.disk.saving import check_output, write_whole
from engine.disk.versions import heading
from engine.formats import text
from engine.formats.maps import write_map
from engine.formats.markup import element, xml_bytes
from engine.formats.tiled.tiles import OURS
from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Grid, Hex, Ints
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.terrain import TOP_LEVEL, WORKS, works_bit
from engine.model.words import titled

SUFFIXES = (".tmx", ".tmj")
SHEET_COLUMNS = 16

DrawSheet = Callable[[Sequence[str]], bytes]
"""Given the word for each tile, as in a mapping, it returns a PNG of them all, `SHEET_COLUMNS` to a row."""

_EDGES_BOTTOM_FIRST = ("stream", "minor_river", "major_river", "track", "rail", "road", "bridge", "blown_bridge")
_CREDIT_WIDTH = 900
_CREDIT_HEIGHT = 20
_NOT_LABELS = "not labels"
"""An object layer that has our property, whatever its value, is left out when the map is imported again."""


class _Layer(NamedTuple):
    """One of the map's layers as tiles."""

    name: str
    words: list[str]
    """What each of its tiles is, as a mapping would say."""
    tiles: Ints
    """Each hex's tile, counted from 1, or 0 for none."""


class _Point(NamedTuple):
    name: str
    type: str
    at: Hex | None


def _direction_digits(bits: int) -> str:
    return "".join(str(direction) for direction in DIRECTIONS if bits >> direction & 1)


def _layers(board: Board) -> Iterator[_Layer]:
    """The layers of tiles, from the bottom up."""
    yield _Layer("ground", list(board.legend("ground")), board.layers["ground"].astype(int) + 1)
    yield _Layer("level", [f"level:{level}" for level in range(1, TOP_LEVEL + 1)], board.layers["level"])
    yield _Layer("cover", list(board.legend("cover")[1:]), board.layers["cover"])
    for entry in WORKS:
        yield _Layer(entry, [entry], (board.layers["works"] & works_bit(entry)).clip(0, 1))
    for entry in _EDGES_BOTTOM_FIRST:
        words = [f"{entry}:{_direction_digits(bits)}" for bits in range(1, 1 << len(DIRECTIONS))]
        yield _Layer(entry, words, board.layers[entry])


def _properties(values: dict[str, str]) -> list[Data]:
    return [{"name": name, "type": "string", "value": value} for name, value in values.items() if value]


def _tile_layers(board: Board) -> tuple[list[Data], list[str]]:
    """The layers of tiles as Tiled holds them, and the word for each tile of the tileset that they share."""
    layers = []
    words: list[str] = []
    for layer in _layers(board):
        gids = np.where(layer.tiles, layer.tiles.astype(int) + len(words), 0).astype("<u4")
        layers.append(
            {
                "type": "tilelayer",
                "name": titled(layer.name),
                "width": board.grid.columns,
                "height": board.grid.rows,
                "encoding": "base64",
                "compression": "zlib",
                "data": base64.b64encode(zlib.compress(gids.tobytes())).decode(),
            }
        )
        words += layer.words
    return layers, words


def _object_layer(name: str, objects: list[Data], ours: str = "") -> Data:
    return {"type": "objectgroup", "name": name, "objects": objects, "properties": _properties({OURS: ours})}


def _point_objects(grid: Grid, points: Iterable[_Point], ids: Iterator[int]) -> list[Data]:
    """An object for each point that is on the map."""
    objects = []
    for name, type, at in points:
        if at:
            x, y = plane.centre(grid, at)
            objects.append(
                {"id": next(ids), "name": name, "type": type, "point": True, "visible": True, "x": x, "y": y}
            )
    return objects


def _credit_object(board: Board, id: int) -> Data:
    """The map's credit, as text in its bottom left corner."""
    _, map_height = plane.extent(board.grid)
    return {
        "id": id,
        "x": 4,
        "y": map_height - _CREDIT_HEIGHT,
        "width": _CREDIT_WIDTH,
        "height": _CREDIT_HEIGHT,
        "visible": True,
        "text": {"text": board.survey.credit},
    }


def _object_layers(scenario: Scenario, ids: Iterator[int]) -> list[Data]:
    board = scenario.board
    labels = [_Point(label.name, label.style, label.at) for label in board.labels.values()]
    objectives = [_Point(objective.title, "objective", objective.at) for objective in scenario.objectives.values()]
    units = []
    for id, side in scenario.sides.items():
        units += [_Point(unit.title, side.title, unit.at) for unit in scenario.units_of_side(id)]
    layers = [
        _object_layer("Labels", _point_objects(board.grid, labels, ids)),
        _object_layer("Objectives", _point_objects(board.grid, objectives, ids), _NOT_LABELS),
        _object_layer("Units", _point_objects(board.grid, units, ids), _NOT_LABELS),
    ]
    if board.survey.credit:
        layers.append(_object_layer("Credit", [_credit_object(board, next(ids))]))
    return layers


def _tileset(words: list[str], picture: str, tile_width: int, tile_height: int) -> Data:
    tiles = []
    for id, word in enumerate(words):
        entry, _, _ = word.partition(":")
        tiles.append({"id": id, "type": entry, "properties": _properties({OURS: word})})
    return {
        "firstgid": 1,
        "name": "Hexfront",
        "tilewidth": tile_width,
        "tileheight": tile_height,
        "margin": 0,
        "spacing": 0,
        "tilecount": len(words),
        "columns": SHEET_COLUMNS,
        "image": picture,
        "imagewidth": tile_width * SHEET_COLUMNS,
        "imageheight": tile_height * math.ceil(len(words) / SHEET_COLUMNS),
        "tiles": tiles,
    }


def _rest_of_map(board: Board) -> str:
    """A map file of all that Tiled has no place for, such as the scale and the zones, so that an import restores it."""
    no_layers = {name: layer[:0] for name, layer in board.layers.items()}
    rest = replace(board, layers=no_layers, labels={}, doubts={}, survey=board.survey.but(tracing=None))
    return json.dumps(heading("map") | write_map(rest))


def _map(scenario: Scenario, picture: str) -> tuple[Data, list[str]]:
    """The map in Tiled's JSON form, and the word for each of its tiles."""
    board = scenario.board
    grid = board.grid
    object_ids = count(1)
    tile_width, tile_height = (2 * plane.corners(grid).max(axis=0)).astype(int).tolist()
    layers, words = _tile_layers(board)
    layers += _object_layers(scenario, object_ids)
    content = {
        "type": "map",
        "version": "1.8",
        "orientation": "hexagonal",
        "renderorder": "right-down",
        "width": grid.columns,
        "height": grid.rows,
        "tilewidth": tile_width,
        "tileheight": tile_height,
        "infinite": False,
        "hexsidelength": plane.RADIUS,
        "staggeraxis": "x" if grid.orientation == "flat" else "y",
        "staggerindex": grid.shifted,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": next(object_ids),
        "properties": _properties({"credit": board.survey.credit, OURS: _rest_of_map(board)}),
        "tilesets": [_tileset(words, picture, tile_width, tile_height)],
        "layers": [{"id": id, "visible": True, "opacity": 1} | layer for id, layer in enumerate(layers, start=1)],
    }
    return content, words


def _attributes(tag: str, content: Data) -> Data:
    """The values of the JSON form that the XML form has as attributes. The others become elements of their own."""
    elsewhere = {"image", "imagewidth", "imageheight", "encoding", "compression", "data", "point"}
    if tag in ("map", "layer", "objectgroup"):
        elsewhere.add("type")  # The tag says it.
    attributes = {}
    for key, value in content.items():
        if key not in elsewhere and not isinstance(value, list | dict):
            attributes[key] = int(value) if isinstance(value, bool) else value
    return attributes


def _as_xml(parent: Element | None, tag: str, content: Data) -> Element:
    """A part of the JSON form, as the XML form has it."""
    node = element(parent, tag, **_attributes(tag, content))
    if content.get("properties"):
        properties = element(node, "properties")
        for entry in content["properties"]:
            element(properties, "property", name=entry["name"], value=entry["value"])
    if "image" in content:
        element(node, "image", source=content["image"], width=content["imagewidth"], height=content["imageheight"])
    if "data" in content:
        element(node, "data", content["data"], encoding=content["encoding"], compression=content["compression"])
    if "point" in content:
        element(node, "point")
    if "text" in content:
        element(node, "text", content["text"]["text"])
    for key, child_tag in ("tilesets", "tileset"), ("tiles", "tile"), ("objects", "object"), ("layers", "layer"):
        for child in content.get(key, ()):
            _as_xml(node, "objectgroup" if "objects" in child else child_tag, child)
    return node


def export_tiled(scenario: Scenario, path: Path, draw: DrawSheet) -> list[Path]:
    """Write the map and, beside it, the picture of its tiles. Returns both."""
    picture = path.with_name(f"{path.stem}.tiles.png")
    content, words = _map(scenario, picture.name)
    # If the map may not be written, its picture must not be replaced either.
    check_output(path, None)
    write_whole(picture, draw(words))
    if path.suffix.lower() == ".tmx":
        write_whole(path, xml_bytes(_as_xml(None, "map", content)))
    else:
        write_whole(path, text.to_bytes(content | {"layers": text.Lines(content["layers"])}))
    return [path, picture]
