"""Commands that make files for other people: export, pack and unpack."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from engine.disk.reading import errors_from
from engine.examples import locate
from engine.formats import files, packs
from engine.formats.scenarios import OrderOfBattle
from engine.formats.sheets.exporting import ORBAT_SUFFIX, export_orbat, export_sheet
from engine.formats.sheets.exporting import SUFFIXES as SHEETS
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.game import Game, GameRecord
from engine.rules.registry import ruleset_for, ruleset_named
from studio.cli.common import AsJson, Output, answer, only_given, read_options, warn
from studio.cli.qt import start_offscreen

_PICTURE_OPTIONS = ("size", "units", "objectives", "orders", "grid", "numbers", "frame")
_OPTIONS_BY_SUFFIX: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".svg"), _PICTURE_OPTIONS),
    ".pdf": ("hex_mm", "paper", "one_sheet", "overlap"),
    ".gif": ("pixels", "seconds"),
    **dict.fromkeys((".vmod", ".tmx", ".tmj", *SHEETS, ORBAT_SUFFIX), ()),
}
"""Every kind of file that can be exported, with the options that affect it."""
_MOST_ERRORS_PRINTED = 20


class _Exported(NamedTuple):
    files: list[Path]
    remark: str
    """A few words about them."""


def _load_scenario(source: str) -> Scenario:
    """A scenario, or a map made into a blank one."""
    content = files.load(locate(source))
    if isinstance(content, Scenario):
        return content
    if not isinstance(content, Board):
        raise BadInput(f"{source}: Only a scenario or a map can be exported as that.")
    scenario = ruleset_for(content).new_scenario(content)
    scenario.about = scenario.about.but(title=files.stem(Path(source)))
    return scenario


def _export_forces(source: str, output: Path) -> _Exported:
    forces = files.load_as(OrderOfBattle, locate(source)).forces
    ruleset = ruleset_named(forces.ruleset)
    if output.suffix.lower() == ORBAT_SUFFIX:
        export_orbat(forces, ruleset, output)
    else:
        export_sheet(forces, ruleset.schema, output)
    return _Exported([output], counted(len(forces.units), "unit"))


def _export_animation(source: str, output: Path, options: Data) -> _Exported:
    from studio.publish.animation import AnimationOptions, GameAnimation

    record = files.load_as(GameRecord, locate(source))
    with errors_from(source):
        if record.has_secrets:
            raise BadInput("The match is not over, and its animation would show what each side has hidden.")
        game = Game.resume(ruleset_named(record.scenario.ruleset), record)
    film = GameAnimation(game, read_options(AnimationOptions, options))
    film.save(output)
    return _Exported([output], counted(len(film.moments), "frame"))


def _export_picture(scenario: Scenario, output: Path, options: Data) -> _Exported:
    from studio.publish.picture import PictureOptions, save_picture

    size = save_picture(scenario, output, read_options(PictureOptions, options))
    return _Exported([output], f"{size.width():,} × {size.height():,} pixels")


def _export_booklet(scenario: Scenario, output: Path, options: Data) -> _Exported:
    from studio.publish.printing.booklet import Booklet
    from studio.publish.printing.pages import PrintOptions

    booklet = Booklet(scenario, read_options(PrintOptions, options))
    booklet.save(output)
    return _Exported([output], booklet.summary.rstrip("."))


def _export_tiled(scenario: Scenario, output: Path) -> _Exported:
    from studio.publish.tiled import save_tiled

    return _Exported(save_tiled(scenario, output), "keep them together")


def _export_module(scenario: Scenario, output: Path) -> _Exported:
    from studio.publish.vassal import save_module

    warnings = save_module(scenario, output)
    for warning in warnings:
        warn(warning)
    return _Exported([output], counted(len(scenario.units), "unit"))


def _export(source: str, output: Path, options: Data) -> _Exported:
    """Write whatever kind of file the output's suffix calls for."""
    suffix = output.suffix.lower()
    if suffix in (*SHEETS, ORBAT_SUFFIX):
        return _export_forces(source, output)
    # All the rest are drawn by Qt. They import it only now, so that other commands start quickly and without it.
    start_offscreen()
    if suffix == ".gif":
        return _export_animation(source, output, options)
    scenario = _load_scenario(source)
    if suffix in (".tmx", ".tmj"):
        return _export_tiled(scenario, output)
    if suffix == ".vmod":
        return _export_module(scenario, output)
    if suffix == ".pdf":
        return _export_booklet(scenario, output, options)
    return _export_picture(scenario, output, options)


def export(
    source: Annotated[str, typer.Argument(metavar="FILE", help="A scenario, map, order of battle or game.")],
    output: Output,
    size: Annotated[int | None, typer.Option(metavar="PERCENT", help="At 100, a hex is 72 pixels wide.")] = None,
    units: Annotated[bool | None, typer.Option(help="Draw the counters.")] = None,
    objectives: Annotated[bool | None, typer.Option(help="Draw objectives, borders and markers.")] = None,
    orders: Annotated[bool | None, typer.Option(help="Draw the arrows of orders.")] = None,
    grid: Annotated[bool | None, typer.Option(help="Draw the hex grid.")] = None,
    numbers: Annotated[bool | None, typer.Option(help="Draw hex numbers.")] = None,
    frame: Annotated[bool | None, typer.Option(help="Draw the title, key and scale.")] = None,
    hex_mm: Annotated[float | None, typer.Option(help="A printed hex, flat to flat. The default is 19.")] = None,
    paper: Annotated[str | None, typer.Option(help="A4, A3, Letter or Tabloid.")] = None,
    one_sheet: Annotated[bool | None, typer.Option("--one-sheet", help="Print the map on one large sheet.")] = None,
    overlap: Annotated[int | None, typer.Option(metavar="MM", help="Between the sheets of the map.")] = None,
    pixels: Annotated[int | None, typer.Option(help="The longer side of an animation.")] = None,
    seconds: Annotated[int | None, typer.Option(help="How long each turn of an animation lasts.")] = None,
    as_json: AsJson = False,
) -> None:
    """Export a picture (.png, .jpg, .svg), print-and-play pages (.pdf), a VASSAL module (.vmod), a Tiled map (.tmx,
    .tmj), forces as a sheet (.csv, .tsv, .xlsx) or for ORBAT Mapper (.json), or a game as an animation (.gif)."""
    suffix = output.suffix.lower()
    if suffix not in _OPTIONS_BY_SUFFIX:
        known = " ".join(_OPTIONS_BY_SUFFIX)
        raise BadInput(f"{output}: Hexfront cannot export this kind of file. It exports {known}.")
    options: Data = {
        "size": size,
        "units": units,
        "objectives": objectives,
        "orders": orders,
        "grid": grid,
        "numbers": numbers,
        "frame": frame,
        "hex_mm": hex_mm,
        "paper": None if paper is None else paper.capitalize(),
        "one_sheet": one_sheet,
        "overlap": overlap,
        "pixels": pixels,
        "seconds": seconds,
    }
    for option in only_given(options):
        if option not in _OPTIONS_BY_SUFFIX[suffix]:
            warn(f"--{option.replace('_', '-')} does nothing to a {output.suffix} file.")
    exported = _export(source, output, options)
    names = [str(path) for path in exported.files]
    answer(as_json, {"files": names}, [f"Wrote {' and '.join(names)}: {exported.remark}."])


def pack(
    sources: Annotated[
        list[str], typer.Argument(metavar="SCENARIO...", help="Scenario or campaign files, or example:NAME.")
    ],
    output: Output,
    title: Annotated[str | None, typer.Option(help="The default is the first scenario's.")] = None,
    author: Annotated[str | None, typer.Option(help="The default is the scenarios' own.")] = None,
    edition: Annotated[str | None, typer.Option(help="Your own version, such as 1.2.")] = None,
    licence: Annotated[str | None, typer.Option(help="The default is the scenarios' own.")] = None,
    credits: Annotated[str | None, typer.Option(help="They are added to the scenarios' own.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Pack even what has errors.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put scenarios and campaigns into one .hexpack file. The exit status is 1 if errors stop it."""
    contents = [(files.stem(path), packs.load_playable(path)) for path in map(locate, sources)]
    start_offscreen()
    from studio.publish.packing import build_pack, cover_for, faults

    errors = list(faults(contents))
    if errors and not force:
        for error in errors[:_MOST_ERRORS_PRINTED]:
            warn(error)
        warn("Nothing was packed. Mend these errors, or insist with --force.")
        answer(as_json, {"files": [], "errors": errors}, [])
        raise typer.Exit(1)
    cover = cover_for(contents, title=title, author=author, edition=edition, licence=licence, credits=credits)
    new_pack = build_pack(contents, cover)
    packs.save_pack(new_pack, output)
    manifest = new_pack.manifest
    titles = "; ".join(offering.title for offering in manifest.offerings)
    answer(as_json, {"files": [file.name for file in manifest.files]}, [f"Wrote {output}: {titles}."])


def unpack(
    source: Annotated[Path, typer.Argument(metavar="PACK")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder to unpack into.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files that are in the way.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take everything out of a pack. Nothing is written unless the whole pack is sound."""
    written = packs.unpack(packs.load_pack(source), output, overwrite)
    answer(as_json, {"files": [str(path) for path in written]}, [f"Wrote {path}." for path in written])
