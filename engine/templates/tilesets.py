"""Tilesets: the colours, symbols and climate of a map."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from engine.disk.folders import bundled_folder, data_files
from engine.disk.reading import errors_from, read_toml
from engine.disk.versions import upgraded_by_hand
from engine.edit.edits import Edit, SetPart, put, together
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import BadInput, check_terrain_type_count
from engine.model.records import TerrainType
from engine.model.terrain import COVERS, GROUNDS, Climate


def _checked_colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise ValueError("it should be a colour such as #a84a36")
    return text


def _checked_built_in(entry: str) -> str:
    allowed = [known for known in GROUNDS + COVERS if known != "none"]
    if entry not in allowed:
        raise ValueError(f"it should be one of {', '.join(allowed)}")
    return entry


def _checked_own_key(key: str) -> str:
    if key in GROUNDS + COVERS:
        raise ValueError("it is built in, so give your own type another key")
    return key


Colour = Annotated[str, AfterValidator(_checked_colour)]
Colours = Annotated[tuple[Colour, ...], Field(min_length=1)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Palette(_Strict):
    """The colours that a map is drawn in."""

    levels: Colours
    """From the lowest ground to the highest. They are spread over as many levels as the map has."""
    contour: Colour
    shadow: Colour
    light: Colour
    fields: Colours
    hedge: Colour
    rough: Colour
    sand: Colour
    rock: Colour
    woods: Colour
    woods_edge: Colour
    trees: Colours
    tree_shadow: Colour
    marsh: Colour
    reed: Colour
    water: Colour
    shallows: Colour
    bank: Colour
    town: Colour
    roofs: Colours
    road: Colour
    casing: Colour
    track: Colour
    earthworks: Colour
    ink: Colour
    water_ink: Colour
    halo: Colour
    grid: Colour
    void: Colour


class OwnType(_Strict):
    """A ground or cover that a tileset adds, and the built-in one that it is like."""

    name: str
    like: Annotated[str, AfterValidator(_checked_built_in)]
    colour: Colour | None = None


class Tileset(_Strict):
    """The look of a map, as one file gives it."""

    name: str
    climate: Climate
    tree: Literal["round", "palm", "fir"]
    colours: Palette
    terrain: dict[Annotated[str, AfterValidator(_checked_own_key)], OwnType] = Field(default_factory=dict)


@dataclass(frozen=True)
class Tilesets:
    """Every tileset found, by file name, and a message for each file that could not be read."""

    found: dict[str, Tileset]
    faults: tuple[str, ...]

    def of(self, board: Board) -> Tileset:
        """A map's tileset or, if that is not installed, the bundled one for its climate."""
        return self.found.get(board.survey.tileset) or self.found[board.survey.climate]


def _with_base(content: Data, base: object, default_name: str) -> Data:
    """A tileset's content, with whatever it leaves out taken from the bundled tileset that it is based on."""
    bundled = {file.stem: file for file in bundled_folder("tilesets").glob("*.toml")}
    if not isinstance(base, str) or base not in bundled:
        raise BadInput(f"“based_on” is wrong: it should be one of {', '.join(sorted(bundled))}.")
    inherited = read_toml(bundled[base])
    colours = content.get("colours", {})
    # Anything but a table is left as it is, for pydantic to refuse.
    if isinstance(colours, dict):
        colours = inherited["colours"] | colours
    return {**inherited, "name": default_name, **content, "colours": colours}


def _read(path: Path) -> Tileset:
    content = upgraded_by_hand("tileset", read_toml(path))
    base = content.pop("based_on", None)
    if base is not None:
        content = _with_base(content, base, path.stem)
    return Tileset.model_validate(content)


def find_tilesets() -> Tilesets:
    """Read every tileset that is installed."""
    found = {}
    faults = []
    for path in data_files("tilesets"):
        try:
            with errors_from(path):
                found[path.stem] = _read(path)
        except BadInput as fault:
            faults.append(str(fault))
    return Tilesets(found, tuple(faults))


def change_tileset(board: Board, key: str, tileset: Tileset) -> Edit:
    """Give a map a tileset. Its own terrain types are copied in, so that the map never needs the file."""
    own = [
        TerrainType(id=id, **terrain.model_dump())
        for id, terrain in tileset.terrain.items()
        if id not in board.terrain_types
    ]
    check_terrain_type_count(len(board.terrain_types) + len(own))
    survey = board.survey.but(tileset=key, climate=tileset.climate)
    return together([SetPart("survey", survey), put("terrain_types", *own)])
