"""Commands that make files for other people: export, pack and unpack."""

from pathlib import Path
from typing import Annotated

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
from studio.cli.common import AsJson, Output, answer, warn
from studio.cli.qt import start_offscreen

_PICTURE = ("size", "units", "objectives", "orders", "grid", "numbers", "frame")
_OPTIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".svg"), _PICTURE),
    ".pdf": ("hex_mm", "paper", "one_sheet", "overlap"),
    ".gif": ("pixels", "seconds"),
    **dict.fromkeys((".vmod", ".tmx", ".tmj", *SHEETS, ORBAT_SUFFIX), ()),
}


def _scenario(source: str) -> Scenario:
    content = files.load(locate(source))
    if isinstance(content, Board):
        content = ruleset_for(content).new_scenario(content)
        content.about = content.about.but(title=files.stem(Path(source)))
    if not isinstance(content, Scenario):
        raise BadInput(f"{source}: Only a scenario or a map can be exported as that.")
    return content


def _animate(source: str, output: Path, chosen: Data) -> str:
    from studio.publish.animation import AnimationOptions, Film

    record = files.load_as(GameRecord, locate(source))
    with errors_from(source):
        if record.has_secrets:
            raise BadInput("The match is not over, and its animation would show what each side has hidden.")
        game = Game.resume(ruleset_named(record.scenario.ruleset), record)
    with errors_from("The options"):
        options = AnimationOptions.model_validate(chosen)
    (film := Film(game, options)).save(output)
    return counted(len(film.moments), "frame")


def _draw(scenario: Scenario, output: Path, chosen: Data) -> str:
    from studio.publish.picture import PictureOptions, save_picture

    with errors_from("The options"):
        options = PictureOptions.model_validate(chosen)
    size = save_picture(scenario, output, options)
    return f"{size.width():,} × {size.height():,} pixels"


def _print(scenario: Scenario, output: Path, chosen: Data) -> str:
    from studio.publish.printing.booklet import Booklet
    from studio.publish.printing.pages import PrintOptions

    with errors_from("The options"):
        options = PrintOptions.model_validate(chosen)
    (booklet := Booklet(scenario, options)).save(output)
    return booklet.summary.rstrip(".")


def _export(source: str, output: Path, chosen: Data) -> tuple[list[Path], str]:
    """The files written, and a few words about them."""
    suffix = output.suffix.lower()
    if suffix in (*SHEETS, ORBAT_SUFFIX):
        forces = files.load_as(OrderOfBattle, locate(source)).forces
        if suffix == ORBAT_SUFFIX:
            export_orbat(forces, ruleset_named(forces.ruleset), output)
        else:
            export_sheet(forces, ruleset_named(forces.ruleset).schema, output)
        return [output], counted(len(forces.units), "unit")
    start_offscreen()
    if suffix == ".gif":
        return [output], _animate(source, output, chosen)
    if suffix in (".tmx", ".tmj"):
        from studio.publish.tiled import save_tiled

        return save_tiled(_scenario(source), output), "keep them together"
    if suffix == ".vmod":
        from studio.publish.vassal import save_module

        for warning in save_module(scenario := _scenario(source), output):
            warn(warning)
        return [output], counted(len(scenario.units), "unit")
    return [output], (_print if suffix == ".pdf" else _draw)(_scenario(source), output, chosen)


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
    if (allowed := _OPTIONS.get(output.suffix.lower())) is None:
        raise BadInput(f"{output}: Hexfront cannot export this kind of file. It exports {' '.join(_OPTIONS)}.")
    given: Data = dict(zip(_PICTURE, (size, units, objectives, orders, grid, numbers, frame), strict=True))
    given |= {"hex_mm": hex_mm, "paper": paper and paper.capitalize(), "one_sheet": one_sheet, "overlap": overlap}
    chosen = {
        key: value for key, value in (given | {"pixels": pixels, "seconds": seconds}).items() if value is not None
    }
    for option in (option for option in chosen if option not in allowed):
        warn(f"--{option.replace('_', '-')} does nothing to a {output.suffix} file.")
    written, remark = _export(source, output, chosen)
    names = list(map(str, written))
    answer(as_json, {"files": names}, [f"Wrote {' and '.join(names)}: {remark}."])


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
    from studio.publish.packing import cover_for, faults, gather

    if (found := list(faults(contents))) and not force:
        warn("\n".join([*found[:20], "Nothing was packed. Mend these errors, or insist with --force."]))
        answer(as_json, {"files": [], "errors": found}, [])
        raise typer.Exit(1)
    cover = cover_for(contents, title=title, author=author, edition=edition, licence=licence, credits=credits)
    packs.save_pack(made := gather(contents, cover), output)
    offered = "; ".join(offering.title for offering in made.manifest.offerings)
    answer(as_json, {"files": [listed.name for listed in made.manifest.files]}, [f"Wrote {output}: {offered}."])


def unpack(
    source: Annotated[Path, typer.Argument(metavar="PACK")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder to unpack into.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files that are in the way.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take everything out of a pack. Nothing is written unless the whole pack is sound."""
    written = [str(path) for path in packs.unpack(packs.load_pack(source), output, overwrite)]
    answer(as_json, {"files": written}, [f"Wrote {path}." for path in written])
