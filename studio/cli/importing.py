"""The command that brings in other programs' files."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from engine.disk.encodings import encoding_named
from engine.disk.inputs import note_input
from engine.disk.reading import errors_from, read_bytes
from engine.disk.saving import write_whole
from engine.formats import files, text
from engine.formats.account import Account, ImportedMap, listed
from engine.formats.imports import SUFFIXES, TITLES, Kind, kind_of
from engine.formats.scenarios import OrderOfBattle
from engine.formats.sheets.importing import import_sheet, ruleset_of
from engine.formats.sheets.mapping import Mapping, read_mapping
from engine.formats.sheets.reading import read_sheet
from engine.formats.wesnoth.importing import import_wesnoth
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.ruleset import Ruleset
from engine.rules.registry import DEFAULT_RULESET, installed, ruleset_for, ruleset_named
from studio.cli.common import AsJson, Output, answer, parse_decimals, parse_pair, read_options, warn
from studio.cli.qt import start_offscreen
from studio.render.legibility import font_problems, is_drawable

_OPTIONS_BY_KIND: dict[Kind, tuple[str, ...]] = {
    "sheet": ("mapping", "encoding"),
    "tiled": ("mapping", "layer", "encoding"),
    "wesnoth": ("encoding",),
    "vassal": ("board",),
    "earth": ("bbox", "hex-size", "levels", "roads", "waters", "rivers", "shades", "sea", "height-unit", "encoding"),
}
_MOST_REASONS_PRINTED = 12
_NOT_FOR_FORCES = (".scenario.json", ".map.json", ".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".tab")
"""Endings that would pass an order of battle off as another kind of file."""


def _kind(source: Path) -> Kind:
    """What kind of file a source is. Raises `BadInput` if it is none that can be imported."""
    if kind := kind_of(source):
        return kind
    if source.suffix.lower() == ".json":
        # If it is broken JSON, reading it gives a better message than the one below.
        with errors_from(source):
            text.from_bytes(read_bytes(source), "a Tiled map or GeoJSON")
    known = "; ".join(f"{TITLES[kind]} ({' '.join(suffixes)})" for kind, suffixes in SUFFIXES.items())
    raise BadInput(
        f"{source}: Hexfront cannot import this kind of file, or does not know its content. It imports {known}."
    )


def _shared_kind(sources: list[Path]) -> Kind:
    """What kind of file all the sources are. Only files of real ground may be more than one."""
    kinds = [_kind(source) for source in sources]
    if len(sources) > 1 and set(kinds) != {"earth"}:
        raise BadInput("Import one file at a time. Only elevation and feature files go together.")
    return kinds[0]


def _account_lines(account: Account) -> Iterator[str]:
    """What an importer read, and the first few of its reasons for leaving things out."""
    if account.file:
        yield f"{account.file}: read {account.read_in_words}."
    else:
        yield f"Made {account.read_in_words}."
    for omission in account.left_out[:_MOST_REASONS_PRINTED]:
        places = listed(omission.places, omission.count, most=3)
        yield f"  Left out {omission} ({places})." if places else f"  Left out {omission}."
    unprinted = len(account.left_out) - _MOST_REASONS_PRINTED
    if unprinted > 0:
        yield f"  --json gives {counted(unprinted, 'more reason')}."


def _report(written: list[Path], summary: str, accounts: list[Account], warnings: list[str], as_json: bool) -> None:
    for warning in warnings:
        warn(warning)
    names = [str(path) for path in written]
    facts = {"files": names, "warnings": warnings, "account": [account.as_json() for account in accounts]}
    lines = [line for account in accounts for line in _account_lines(account)]
    lines.append(f"Wrote {' and '.join(names)}: {summary}.")
    answer(as_json, facts, lines)


def _font_warnings(scenario: Scenario) -> list[str]:
    return [str(problem) for problem in font_problems(scenario, start_offscreen)]


def import_(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Files of real ground; or one map, VASSAL module or sheet."),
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
    sea: Annotated[str | None, typer.Option(help="by_the_coast, all_below_sea_level or none.")] = None,
    height_unit: Annotated[str | None, typer.Option(help="metres, feet, decimetres or centimetres.")] = None,
    board: Annotated[str | None, typer.Option(metavar="NAME", help="Which board of a VASSAL module.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Of a text file, such as cp1251.")] = None,
    as_json: AsJson = False,
) -> None:
    """Convert real ground or another program's map to a *.map.json or *.scenario.json, or a sheet to a *.oob.json."""
    for source in sources:
        note_input(source)
    kind = _shared_kind(sources)
    source = sources[0]
    options: Data = {
        "levels": levels,
        "roads": roads,
        "waters": waters,
        "rivers": rivers,
        "sea": sea,
        "bbox": bbox,
        "hex-size": hex_size,
        "shades": shades,
        "height-unit": height_unit,
        "layer": layer,
        "mapping": mapping,
        "board": board,
        "encoding": encoding,
    }
    for option, value in options.items():
        if value and option not in _OPTIONS_BY_KIND[kind]:
            raise BadInput(f"--{option} is not for a file such as {source}.")
    encoding = encoding_named(encoding) if encoding else ""
    if kind == "sheet":
        _import_sheet(source, output, mapping, encoding, ruleset, as_json)
        return
    rules = ruleset_named(ruleset) if ruleset else None
    written = [output]
    if kind == "earth":
        imported = _import_earth(sources, options, encoding)
    elif kind == "tiled":
        imported = _import_tiled(source, mapping, layer, encoding)
    elif kind == "vassal":
        imported, picture = _import_board(source, board or "", output)
        written.append(picture)
    else:
        imported = import_wesnoth(source, encoding)
    _save_map(imported.board, output, rules)
    grid = imported.board.grid
    warnings = imported.warnings + _font_warnings(Scenario("", imported.board))
    _report(written, f"{grid.columns} × {grid.rows} hexes", imported.accounts, warnings, as_json)


def _save_map(board: Board, output: Path, rules: Ruleset | None) -> None:
    """Save a map alone or, if the output is named as a scenario, in a blank one."""
    if output.name.lower().endswith(".scenario.json"):
        rules = rules or ruleset_for(board)
        files.save(rules.new_scenario(board), output)
    else:
        files.save(board, output)


def _import_earth(paths: list[Path], options: Data, encoding: str) -> ImportedMap:
    """A map of real ground. The options go by their names on the command line."""
    from engine.formats.earth.boxes import Box
    from engine.formats.earth.making import grid_for, make_map
    from engine.formats.earth.options import EarthOptions
    from engine.formats.earth.sources import open_source, proposed_box

    fields = {name: options[name] for name in ("levels", "roads", "waters", "rivers", "sea")}
    fields["hex_metres"] = options["hex-size"]
    fields["height_unit"] = options["height-unit"]
    if options["shades"]:
        fields["black"], fields["white"] = parse_pair(options["shades"], "--shades", "0,200")
    earth_options = read_options(EarthOptions, fields)
    box = None
    if options["bbox"]:
        box = Box.checked(*parse_decimals(options["bbox"], "--bbox", "1.41,42.43,1.79,42.66"))
        # A map that would be too large is refused before any file is read.
        grid_for(box, earth_options)
    sources = [open_source(path, encoding=encoding) for path in paths]
    can_draw = partial(is_drawable, start_qt=start_offscreen)
    return make_map(sources, box or proposed_box(sources), earth_options, can_draw=can_draw)


def _import_tiled(path: Path, mapping_file: Path | None, layers: list[str] | None, encoding: str) -> ImportedMap:
    from engine.formats.tiled.importing import import_tiled
    from engine.formats.tiled.mapping import TileMapping, read_tile_mapping
    from engine.formats.tiled.reading import read_tiled

    tiled = read_tiled(path, encoding)
    mapping = read_tile_mapping(mapping_file) if mapping_file else TileMapping()
    return import_tiled(tiled, mapping, layers or None)


def _import_board(path: Path, name: str, output: Path) -> tuple[ImportedMap, Path]:
    """The map, and the picture of its board, which is saved beside the output."""
    from engine.formats.vassal.boards import import_board, read_module

    module = read_module(path)
    board = module.board_named(name)
    picture = output.with_name(f"{files.stem(output)}.board{board.picture.suffix}")
    imported = import_board(module, board, picture)
    write_whole(picture, board.picture.read())
    return imported, picture


def _import_sheet(
    source: Path, output: Path, mapping_file: Path | None, encoding: str, ruleset: str | None, as_json: bool
) -> None:
    if output.name.lower().endswith(_NOT_FOR_FORCES):
        raise BadInput(f"{output}: A sheet becomes an order of battle, so name the output *.oob.json.")
    mapping = read_mapping(mapping_file) if mapping_file else Mapping()
    if encoding:
        mapping = mapping.model_copy(update={"encoding": encoding})
    sheet = read_sheet(source, mapping)
    hinted = sheet.ruleset if sheet.ruleset in installed() else None
    rules = ruleset_named(ruleset or ruleset_of(sheet) or hinted or DEFAULT_RULESET)
    # An order of battle has no map, but a scenario needs one.
    blank = rules.new_scenario(Board.blank(Grid(1, 1)))
    imported = import_sheet(sheet, mapping, rules, blank, adding=False)
    forces = imported.forces
    files.save(OrderOfBattle(forces), output)
    size = f"{counted(len(forces.units), 'unit')} in {counted(len(forces.formations), 'formation')}"
    _report([output], size, [imported.account], imported.warnings + _font_warnings(forces), as_json)
