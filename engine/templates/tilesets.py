"""Tilesets: the colours, symbols and climate of a map."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from engine.disk.folders import bundled_folder, data_files
from engine.disk.reading import errors_from, read_toml
from engine.disk.versions import upgraded_by_hand
from engine.edit.edits import Edit, SetPart, put, together
from engine.model.board import Board
from engine.model.limits import BadInput, check_terrain_type_count
from engine.model.records import TerrainType
from engine.model.terrain import COVERS, GROUNDS, Climate


def _colour(text: str) -> str:
    if len(text) != 7 or text[0] != "#" or text[1:].strip("0123456789abcdefABCDEF"):
        raise ValueError("it should be a colour such as #a84a36")
    return text


def _built_in(entry: str) -> str:
    if entry not in GROUNDS + COVERS[1:]:
        raise ValueError(f"it should be one of {', '.join(GROUNDS + COVERS[1:])}")
    return entry


def _own(entry: str) -> str:
    if entry in GROUNDS + COVERS:
        raise ValueError("it is built in, so give your own type another key")
    return entry


Colour = Annotated[str, AfterValidator(_colour)]
Colours = Annotated[tuple[Colour, ...], Field(min_length=1)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Palette(_Strict):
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
    name: str
    like: Annotated[str, AfterValidator(_built_in)]
    colour: Colour | None = None


class Tileset(_Strict):
    name: str
    climate: Climate
    tree: Literal["round", "palm", "fir"]
    colours: Palette
    terrain: dict[Annotated[str, AfterValidator(_own)], OwnType] = Field(default_factory=dict)


@dataclass(frozen=True)
class Tilesets:
    """Every tileset found, by file name, and a message for each file that could not be read."""

    found: dict[str, Tileset]
    faults: tuple[str, ...]

    def of(self, board: Board) -> Tileset:
        """A map's tileset or, if that is not installed, the bundled one for its climate."""
        return self.found.get(board.survey.tileset) or self.found[board.survey.climate]


def _read(path: Path) -> Tileset:
    content = upgraded_by_hand("tileset", read_toml(path))
    if (base := content.pop("based_on", None)) is not None:
        bundled = {file.stem: file for file in bundled_folder("tilesets").glob("*.toml")}
        if not isinstance(base, str) or base not in bundled:
            raise BadInput(f"“based_on” is wrong: it should be one of {', '.join(sorted(bundled))}.")
        inherited = read_toml(bundled[base])
        colours = content.get("colours", {})
        colours = inherited["colours"] | colours if isinstance(colours, dict) else colours
        content = inherited | {"name": path.stem} | content | {"colours": colours}
    return Tileset.model_validate(content)


def find_tilesets() -> Tilesets:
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
    """Dress a map in a tileset. Its own terrain types are copied in, so that the map never needs the file."""
    own = [
        TerrainType(id=id, **kind.model_dump()) for id, kind in tileset.terrain.items() if id not in board.terrain_types
    ]
    check_terrain_type_count(len(board.terrain_types) + len(own))
    survey = board.survey.but(tileset=key, climate=tileset.climate)
    return together([SetPart("survey", survey), put("terrain_types", *own)])
