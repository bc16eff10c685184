"""Writing a map for Tiled, with a tileset in which every tile says what it is."""

import base64
import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from engine.disk.saving import check_output, write_whole
from engine.disk.versions import heading
from engine.formats import text
from engine.formats.maps import write_map
from engine.formats.markup import element, xml_bytes
from engine.formats.tiled.tiles import OURS
from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Hex, Ints
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.terrain import TOP_LEVEL, WORKS, works_bit
from engine.model.words import titled

SUFFIXES = (".tmx", ".tmj")
SHEET_COLUMNS = 16

DrawSheet = Callable[[Sequence[str]], bytes]
"""Given the word for each tile, as in a mapping, it returns a PNG of them all, `SHEET_COLUMNS` to a row."""

_ORDER = ("stream", "minor_river", "major_river", "track", "rail", "road", "bridge", "blown_bridge")


def _layers(board: Board) -> dict[str, tuple[list[str], Ints]]:
    """For each of Tiled's layers, the words of its tiles, and each hex's tile from 1, or 0 for none."""
    layers: dict[str, tuple[list[str], Ints]] = {
        "ground": (list(board.legend("ground")), board.layers["ground"].astype(int) + 1),
        "level": ([f"level:{level}" for level in range(1, TOP_LEVEL + 1)], board.layers["level"]),
        "cover": (list(board.legend("cover")[1:]), board.layers["cover"]),
    }
    layers |= {entry: ([entry], (board.layers["works"] & works_bit(entry)).clip(0, 1)) for entry in WORKS}
    sides = ["".join(str(direction) for direction in DIRECTIONS if bits >> direction & 1) for bits in range(1, 64)]
    return layers | {entry: ([f"{entry}:{some}" for some in sides], board.layers[entry]) for entry in _ORDER}


def _properties(**values: str) -> list[Data]:
    return [{"name": name, "type": "string", "value": value} for name, value in values.items() if value]


def _map(scenario: Scenario, picture: str) -> tuple[Data, list[str]]:
    board = scenario.board
    grid = scenario.board.grid
    ids = count(1)
    width, height = (2 * plane.corners(grid).max(axis=0)).astype(int).tolist()
    words = list[str]()
    layers = list[Data]()
    for name, (tiles, codes) in _layers(board).items():
        gids = np.where(codes, codes.astype(int) + len(words), 0).astype("<u4")
        layers.append(
            {"type": "tilelayer", "name": titled(name), "width": grid.columns, "height": grid.rows}
            | {"encoding": "base64", "compression": "zlib", "data": base64.b64encode(zlib.compress(gids)).decode()}  # type: ignore[arg-type]
        )
        words += tiles

    def points(name: str, things: Iterable[tuple[str, str, Hex | None]], ours: str = "") -> Data:
        objects = [
            {"id": next(ids), "name": title, "type": kind, "point": True, "visible": True}
            | dict(zip("xy", plane.centre(grid, at), strict=True))
            for title, kind, at in things
            if at
        ]
        return {"type": "objectgroup", "name": name, "objects": objects, "properties": _properties(**{OURS: ours})}

    sides = {id: side.title for id, side in scenario.sides.items()}
    units = ((unit.title, title, unit.at) for id, title in sides.items() for unit in scenario.units_of_side(id))
    layers += [
        points("Labels", ((label.name, label.style, label.at) for label in board.labels.values())),
        points(
            "Objectives",
            ((objective.title, "objective", objective.at) for objective in scenario.objectives.values()),
            "not labels",
        ),
        points("Units", units, "not labels"),
    ]
    if credit := board.survey.credit:
        written = {
            "id": next(ids),
            "x": 4,
            "y": plane.extent(grid)[1] - 20,
            "width": 900,
            "height": 20,
            "visible": True,
        }
        layers.append(points("Credit", []) | {"objects": [written | {"text": {"text": credit}}]})
    tileset = {
        "firstgid": 1, "name": "Hexfront", "tilewidth": width, "tileheight": height, "margin": 0, "spacing": 0,
        "tilecount": len(words), "columns": SHEET_COLUMNS, "image": picture, "imagewidth": width * SHEET_COLUMNS,
        "imageheight": height * -(-len(words) // SHEET_COLUMNS),
        "tiles": [
            {"id": id, "type": word.partition(":")[0], "properties": _properties(**{OURS: word})}
            for id, word in enumerate(words)
        ],
    }  # fmt: skip
    bare = {name: layer[:0] for name, layer in board.layers.items()}
    rest = write_map(replace(board, layers=bare, labels={}, doubts={}, survey=board.survey.but(tracing=None)))
    return {
        "type": "map", "version": "1.8", "orientation": "hexagonal", "renderorder": "right-down",
        "width": grid.columns, "height": grid.rows, "tilewidth": width, "tileheight": height, "infinite": False,
        "hexsidelength": plane.RADIUS, "staggeraxis": "x" if grid.orientation == "flat" else "y",
        "staggerindex": grid.shifted, "nextlayerid": len(layers) + 1, "nextobjectid": next(ids),
        "properties": _properties(credit=credit, **{OURS: json.dumps(heading("map") | rest)}),
        "tilesets": [tileset],
        "layers": [{"id": id, "visible": True, "opacity": 1} | layer for id, layer in enumerate(layers, start=1)],
    }, words  # fmt: skip


def _as_xml(parent: Element | None, tag: str, content: Data) -> Element:
    inner = {"image", "imagewidth", "imageheight", "encoding", "compression", "data", "point"}
    inner |= {"type"} if tag in ("map", "layer", "objectgroup") else set()
    plain = {key: value for key, value in content.items() if key not in inner and not isinstance(value, list | dict)}
    node = element(
        parent, tag, **{key: int(value) if isinstance(value, bool) else value for key, value in plain.items()}
    )
    if content.get("properties"):
        listed = element(node, "properties")
        for one in content["properties"]:
            element(listed, "property", name=one["name"], value=one["value"])
    if "image" in content:
        element(node, "image", source=content["image"], width=content["imagewidth"], height=content["imageheight"])
    if "data" in content:
        element(node, "data", content["data"], encoding=content["encoding"], compression=content["compression"])
    if "point" in content:
        element(node, "point")
    if "text" in content:
        element(node, "text", content["text"]["text"])
    for key, name in ("tilesets", "tileset"), ("tiles", "tile"), ("objects", "object"), ("layers", "layer"):
        for child in content.get(key, ()):
            _as_xml(node, "objectgroup" if "objects" in child else name, child)
    return node


def export_tiled(scenario: Scenario, path: Path, draw: DrawSheet) -> list[Path]:
    """Write the map and, beside it, the picture of its tiles. Returns both."""
    picture = path.with_name(f"{path.stem}.tiles.png")
    content, words = _map(scenario, picture.name)
    check_output(path, None)  # before its picture is replaced
    write_whole(picture, draw(words))
    if path.suffix.lower() == ".tmx":
        write_whole(path, xml_bytes(_as_xml(None, "map", content)))
    else:
        write_whole(path, text.to_bytes(content | {"layers": text.Lines(content["layers"])}))
    return [path, picture]
