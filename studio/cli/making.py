"""Commands that make files: new, import, export, pack and unpack."""

from pathlib import Path
from typing import Annotated

import typer

from engine.examples import locate
from engine.formats import files, packs
from engine.formats.scenarios import OrderOfBattle
from engine.formats.sheets.exporting import export_sheet
from engine.formats.sheets.reading import SUFFIXES
from engine.generate.maps import Landscape, random_board
from engine.generate.mirror import mirror_board
from engine.grid.hexes import Grid
from engine.model.board import Board, Survey
from engine.model.limits import BadInput, check_map_size, check_unit_count
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.meeting import meeting_engagement
from engine.rules.registry import DEFAULT_RULESET, ruleset_named
from studio.cli.common import AsJson, Output, Seed, answer, pair


def new(
    output: Output,
    ruleset: Annotated[str, typer.Option(help="The rules to play by.")] = DEFAULT_RULESET,
    size: Annotated[str | None, typer.Option(metavar="60x60", help="Columns by rows.")] = None,
    map_file: Annotated[str | None, typer.Option("--map", help="Use this map, or this scenario's.")] = None,
    random: Annotated[bool, typer.Option("--random", help="Generate whatever is not given.")] = False,
    mirror: Annotated[bool, typer.Option("--mirror", help="Make everything alike for both sides.")] = False,
    units: Annotated[int | None, typer.Option(help="Units on both sides together.")] = None,
    turns: Annotated[int | None, typer.Option(min=1, max=999)] = None,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Make a scenario: a blank one, or with --random a playable meeting engagement."""
    rules = ruleset_named(ruleset)
    if size and map_file:
        raise BadInput("Give --size or --map, not both.")
    if not random and (mirror or units is not None):
        raise BadInput("--mirror and --units shape what is generated, so they need --random.")
    check_unit_count(units or 0)
    if map_file:
        board = files.load_as(Board, locate(map_file))
        if mirror:
            mirror_board(board)
    else:
        grid = Grid(*pair(size, "--size", "60x40")) if size else Grid(*rules.usual_size)
        check_map_size(grid.columns, grid.rows)
        survey = Survey(hex_metres=rules.hex_metres)
        board = (
            random_board(grid, Landscape(seed=seed, symmetric=mirror), survey) if random else Board.blank(grid, survey)
        )
    scenario = meeting_engagement(rules, board, units, seed, mirror) if random else rules.new_scenario(board)
    scenario.about = scenario.about.but(turns=turns or scenario.about.turns)
    files.save(scenario, output)
    answer(as_json, {"files": [str(output)]}, [f"Wrote {output}."])


def export(
    source: Annotated[str, typer.Argument(metavar="FILE", help="A scenario, a map or an order of battle.")],
    output: Output,
    as_json: AsJson = False,
) -> None:
    """Draw a scenario or a map as a picture (.png or .jpg), or list forces as a sheet (.csv, .tsv or .xlsx)."""
    if output.suffix.lower() in SUFFIXES:
        forces = files.load_as(OrderOfBattle, locate(source)).forces
        export_sheet(forces, ruleset_named(forces.ruleset).schema, output)
        answer(as_json, {"files": [str(output)]}, [f"Wrote {output}: {counted(len(forces.units), 'unit')}."])
        return
    from studio.cli.qt import start_offscreen

    start_offscreen()
    from studio.publish.picture import PictureOptions, save_picture

    content = files.load(locate(source))
    if isinstance(content, Board):
        content = ruleset_named(DEFAULT_RULESET).new_scenario(content)
        content.about = content.about.but(title=files.stem(Path(source)))
    if not isinstance(content, Scenario):
        raise BadInput(f"{source}: Only a scenario or a map can be drawn.")
    if output.suffix.lower() in (".tmx", ".tmj"):
        from studio.publish.tiled import save_tiled

        written = [str(path) for path in save_tiled(content, output)]
        answer(as_json, {"files": written}, [f"Wrote {path}." for path in written])
        return
    width, height = save_picture(content, output, PictureOptions())
    answer(as_json, {"files": [str(output)]}, [f"Wrote {output}: {width:,} × {height:,} pixels."])


def pack(
    scenarios: Annotated[list[str], typer.Argument(metavar="SCENARIO...", help="Scenario files, or example:NAME.")],
    output: Output,
    as_json: AsJson = False,
) -> None:
    """Put scenarios into one .hexpack file, to share."""
    paths = [locate(name) for name in scenarios]
    names = packs.save_pack([(files.stem(path), files.load_as(Scenario, path)) for path in paths], output)
    answer(as_json, {"files": names}, [f"Wrote {output} with {counted(len(names), 'scenario')}."])


def unpack(
    source: Annotated[Path, typer.Argument(metavar="PACK")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder to unpack into.")],
    as_json: AsJson = False,
) -> None:
    """Take the scenarios out of a pack."""
    written = [str(path) for path in packs.unpack(source, output)]
    answer(as_json, {"files": written}, [f"Wrote {path}." for path in written])
