"""A map as a file holds it, alone or inside a scenario."""

import numpy as np
from pydantic import Field

from engine.formats.tables import LAYER_VALUES, read_rows, read_table, write_rows, write_stored, write_table
from engine.formats.text import in_order
from engine.grid.hexes import Grid, Orientation, Shifted
from engine.model.board import Board, Layer, Survey
from engine.model.fields import Data
from engine.model.limits import OWN_TERRAIN_TYPES, BadInput, check_map_size
from engine.model.records import Doubt, Label, Stored, TerrainType, Zone
from engine.model.scenario import BOARD_TABLES
from engine.model.terrain import COVERS, GROUNDS, LAYERS, TOP_LEVEL, WORKS

Rows = tuple[str, ...]

_LAYERS_WITH_LEGENDS = ("ground", "cover")
_VALUE_COUNTS = {"level": TOP_LEVEL + 1, "works": 1 << len(WORKS)}
"""How many values each of these layers may hold. Links and hexsides, with a bit for each direction, use them all."""


class MapFile(Stored):
    """Each layer is a list of rows with one character for each hex. A layer that is left out is all zeros."""

    columns: int
    rows: int
    orientation: Orientation = "flat"
    shifted: Shifted = "odd"
    survey: Survey = Survey()
    terrain_types: tuple[TerrainType, ...] = Field(default=(), max_length=OWN_TERRAIN_TYPES)
    labels: tuple[Label, ...] = ()
    zones: tuple[Zone, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    ground_legend: tuple[str, ...] = Field(default=GROUNDS, min_length=1, max_length=LAYER_VALUES)
    cover_legend: tuple[str, ...] = Field(default=COVERS, min_length=1, max_length=LAYER_VALUES)
    ground: Rows = ()
    cover: Rows = ()
    level: Rows = ()
    works: Rows = ()
    road: Rows = ()
    track: Rows = ()
    rail: Rows = ()
    stream: Rows = ()
    minor_river: Rows = ()
    major_river: Rows = ()
    bridge: Rows = ()
    blown_bridge: Rows = ()


def write_map(board: Board) -> Data:
    grid = board.grid
    content: Data = {
        "columns": grid.columns,
        "rows": grid.rows,
        "orientation": grid.orientation,
        "shifted": grid.shifted,
        "survey": write_stored(board.survey),
    }
    for name in BOARD_TABLES:
        if records := getattr(board, name):
            content[name] = write_table(records.values())
    for name in _LAYERS_WITH_LEGENDS:
        content[f"{name}_legend"] = board.legend(name)
    for name in LAYERS:
        if board.layers[name].any():
            content[name] = write_rows(board.layers[name])
    return {**content, **in_order(board.unknown)}


def read_map(file: MapFile) -> Board:
    check_map_size(file.columns, file.rows)
    grid = Grid(file.columns, file.rows, file.orientation, file.shifted)
    board = Board(grid, {}, file.survey, unknown=dict(file.model_extra or {}))
    for name in BOARD_TABLES:
        setattr(board, name, read_table(name, getattr(file, name)))
    for terrain_type in board.terrain_types.values():
        _check_terrain_type(terrain_type)
    for name in LAYERS:
        board.layers[name] = _read_layer(file, name, board)
    board.mend_edges()
    return board


def _check_terrain_type(terrain_type: TerrainType) -> None:
    has_built_in_id = terrain_type.id in GROUNDS + COVERS
    is_like_built_in = terrain_type.like in GROUNDS + COVERS and terrain_type.like != "none"
    if has_built_in_id or not is_like_built_in:
        raise BadInput(
            f"The terrain type “{terrain_type.id}” needs an id of its own, and “like” must name a built-in type."
        )


def _read_layer(file: MapFile, name: str, board: Board) -> Layer:
    rows = getattr(file, name)
    if name not in _LAYERS_WITH_LEGENDS:
        return read_rows(name, rows, board.grid, _VALUE_COUNTS.get(name, LAYER_VALUES))
    legend = getattr(file, f"{name}_legend")
    codes = read_rows(name, rows, board.grid, len(legend))
    return _todays_codes(board, name, legend)[codes]


def _todays_codes(board: Board, layer: str, legend: tuple[str, ...]) -> Layer:
    """Today's code for each code in the file."""
    known = board.legend(layer)
    for entry in legend:
        if entry not in known:
            raise BadInput(f"“{layer}_legend” names “{entry}”, which is neither built in nor among “terrain_types”.")
    return np.array([known.index(entry) for entry in legend], np.uint8)
