"""The designer's say in what a Tiled map's tiles are. Whatever is left unsaid is guessed."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from engine.disk.reading import errors_from
from engine.disk.saving import write_whole
from engine.disk.versions import upgraded_by_hand
from engine.formats import text
from engine.grid.hexes import Orientation


class TileMapping(BaseModel):
    """The choices for reading a Tiled map, as the dialog holds them and as a mapping file gives them."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    tiles: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The entries for each `TILESET/ID`. `level:3` is a level, and `road:03` a road in directions 0 and 3."""
    orientation: Orientation | None = None
    """Which way the hexes lie, for a map too old to say."""


def read_tile_mapping(path: Path) -> TileMapping:
    with errors_from(path):
        return TileMapping.model_validate(upgraded_by_hand("tile_mapping", text.read_settings(path)))


def save_tile_mapping(mapping: TileMapping, path: Path) -> None:
    """Write a mapping as JSON with a line for each tile, so that it is easy to edit."""
    lines = ",\n".join(f"    {text.compact(key)}: {text.compact(entries)}" for key, entries in mapping.tiles.items())
    orientation = text.compact(mapping.orientation)
    content = f'{{\n  "orientation": {orientation},\n  "tiles": {{\n{lines}\n  }}\n}}\n'
    write_whole(path, content.encode(errors="replace"))
