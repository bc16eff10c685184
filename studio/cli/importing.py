"""The command that brings in other programs' files."""

from pathlib import Path
from typing import Annotated

import typer

from engine.disk.inputs import note_input
from engine.disk.reading import blaming, read_bytes
from engine.formats import files, text
from engine.formats.imports import SUFFIXES, TITLES, kind_of
from engine.formats.scenarios import OrderOfBattle
from engine.formats.sheets.importing import import_sheet, ruleset_of
from engine.formats.sheets.mapping import Mapping, read_mapping
from engine.formats.sheets.reading import READABLE, read_sheet
from engine.formats.wesnoth import import_wesnoth
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.model.words import counted
from engine.rules.registry import DEFAULT_RULESET, ruleset_for, ruleset_named
from studio.cli.common import AsJson, Output, answer, figures, pair, warn

_OPTIONS = {
    "sheet": ("mapping",),
    "tiled": ("mapping", "layer"),
    "wesnoth": (),
    "earth": ("bbox", "hex-size", "levels", "roads", "waters", "rivers", "shades"),
}


def _kind(source: Path) -> str:
    if kind := "sheet" if source.suffix.lower() in READABLE else kind_of(source):
        return kind
    if source.suffix.lower() == ".json":
        with blaming(source):
            text.from_bytes(read_bytes(source), "a Tiled map or GeoJSON")
    known = "; ".join(f"{TITLES[kind]} ({' '.join(suffixes)})" for kind, suffixes in SUFFIXES.items())
    raise BadInput(f"{source}: Hexfront cannot import this kind of file. It imports {known}; and sheets.")


def import_(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Elevation and feature files; or one Tiled map, Wesnoth map or sheet."),
    ],
    output: Output,
    bbox: Annotated[str | None, typer.Option(metavar="W,S,E,N", help="The ground to map, in degrees.")] = None,
    hex_size: Annotated[int | None, typer.Option(metavar="METRES", min=5, max=1_000_000, help="Flat to flat.")] = None,
    levels: Annotated[int | None, typer.Option(min=1, max=16, help="How many levels heights become.")] = None,
    roads: Annotated[str | None, typer.Option(help="The least to keep: none, motorways … streets, tracks.")] = None,
    waters: Annotated[str | None, typer.Option(help="The least to keep: none, great_rivers, rivers, streams.")] = None,
    rivers: Annotated[str | None, typer.Option(help="through_hexes, along_hexsides or as_hexes_of_water.")] = None,
    shades: Annotated[
        str | None, typer.Option(metavar="LOW,HIGH", help="Metres for a picture's black and white.")
    ] = None,
    layer: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Read only this layer of a Tiled map.")
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What tiles, or a sheet's columns, mean.")
    ] = None,
    ruleset: Annotated[str | None, typer.Option(help="The rules that the result is for.")] = None,
    as_json: AsJson = False,
) -> None:
    """Convert real ground or another program's map to a *.map.json or *.scenario.json, or a sheet to a *.oob.json."""
    for source in sources:
        note_input(source)
    kinds = [_kind(source) for source in sources]
    if len(sources) > 1 and set(kinds) != {"earth"}:
        raise BadInput("Import one file at a time. Only elevation and feature files go together.")
    wishes: Data = {"levels": levels, "roads": roads, "waters": waters, "rivers": rivers}
    given = wishes | {"bbox": bbox, "hex-size": hex_size, "shades": shades, "layer": layer, "mapping": mapping}
    for option in (option for option, value in given.items() if value and option not in _OPTIONS[kinds[0]]):
        raise BadInput(f"--{option} is not for a file such as {sources[0]}.")
    if kinds[0] == "sheet":
        _import_sheet(sources[0], output, read_mapping(mapping) if mapping else Mapping(), ruleset, as_json)
        return
    rules = ruleset_named(ruleset) if ruleset else None
    if kinds[0] == "earth":
        wishes |= dict(zip(("black", "white"), pair(shades, "--shades", "0,200"), strict=True)) if shades else {}
        board, warnings = _import_earth(sources, bbox, wishes | {"hex_metres": hex_size})
    elif kinds[0] == "tiled":
        board, warnings = _import_tiled(sources[0], mapping, layer)
    else:
        board, warnings = import_wesnoth(sources[0])
    for warning in warnings:
        warn(warning)
    as_scenario = output.name.lower().endswith(".scenario.json")
    files.save((rules or ruleset_for(board)).new_scenario(board) if as_scenario else board, output)
    size = f"{board.grid.columns} × {board.grid.rows} hexes"
    answer(as_json, {"files": [str(output)], "warnings": warnings}, [f"Wrote {output}: {size}."])


def _import_earth(paths: list[Path], bbox: str | None, chosen: Data) -> tuple[Board, list[str]]:
    from engine.formats.earth.boxes import Box
    from engine.formats.earth.making import grid_for, make_map
    from engine.formats.earth.sources import open_source, proposed_box
    from engine.formats.earth.wishes import Wishes

    with blaming("The options"):
        wishes = Wishes.model_validate({key: value for key, value in chosen.items() if value is not None})
    box = Box.checked(*figures(bbox, "--bbox", "1.41,42.43,1.79,42.66")) if bbox else None
    if box:
        grid_for(box, wishes)
    sources = [open_source(path) for path in paths]
    return make_map(sources, box or proposed_box(sources), wishes)


def _import_tiled(path: Path, mapping: Path | None, layers: list[str] | None) -> tuple[Board, list[str]]:
    from engine.formats.tiled.importing import import_tiled
    from engine.formats.tiled.mapping import TileMapping, read_tile_mapping
    from engine.formats.tiled.reading import read_tiled

    return import_tiled(read_tiled(path), read_tile_mapping(mapping) if mapping else TileMapping(), layers or None)


def _import_sheet(source: Path, output: Path, mapping: Mapping, ruleset: str | None, as_json: bool) -> None:
    if output.name.lower().endswith((".scenario.json", ".map.json", *READABLE)):
        raise BadInput(f"{output}: A sheet becomes an order of battle, so name the output *.oob.json.")
    sheet = read_sheet(source, mapping)
    rules = ruleset_named(ruleset or ruleset_of(sheet) or DEFAULT_RULESET)
    imported = import_sheet(sheet, mapping, rules, rules.new_scenario(Board.blank(Grid(1, 1))), adding=False)
    for warning in imported.warnings:
        warn(warning)
    forces = imported.forces
    files.save(OrderOfBattle(forces), output)
    size = f"{counted(len(forces.units), 'unit')} in {counted(len(forces.formations), 'formation')}"
    answer(as_json, {"files": [str(output)], "warnings": imported.warnings}, [f"Wrote {output}: {size}."])
