"""The command that makes a scenario."""

from typing import Annotated

import typer

from engine.examples import locate
from engine.formats import files
from engine.generate.maps import Landscape, random_board
from engine.generate.mirror import mirror_board
from engine.grid.hexes import Grid
from engine.model.board import Board, Survey
from engine.model.limits import BadInput, check_map_size, check_unit_count
from engine.play.design.random_scenarios import meeting_engagement
from engine.rules.registry import DEFAULT_RULESET, ruleset_named
from studio.cli.common import AsJson, Output, Seed, answer, parse_pair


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
        columns, rows = parse_pair(size, "--size", "60x40") if size else rules.usual_size
        check_map_size(columns, rows)
        grid = Grid(columns, rows)
        survey = Survey(hex_metres=rules.hex_metres)
        if random:
            board = random_board(grid, Landscape(seed=seed, symmetric=mirror), survey)
        else:
            board = Board.blank(grid, survey)
    scenario = meeting_engagement(rules, board, units, seed, mirror) if random else rules.new_scenario(board)
    if turns:
        scenario.about = scenario.about.but(turns=turns)
    files.save(scenario, output)
    answer(as_json, {"files": [str(output)]}, [f"Wrote {output}."])
