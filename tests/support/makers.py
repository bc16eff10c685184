"""Grids, boards and scenarios for tests."""

from collections import deque
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from engine.formats import files
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board
from engine.model.terrain import EDGE_LAYERS, LAYERS
from engine.play.design.random_scenarios import meeting_engagement
from engine.rules.registry import ruleset_named

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT.parent / "shared" / "samples"
CASES = ROOT / "tests" / "cases"
"""Small made-up files of the kinds that are easy to misread."""
RELEASED = ROOT / "tests" / "released"
LAYOUTS = [(orientation, shifted) for orientation in ("flat", "pointy") for shifted in ("odd", "even")]
AWKWARD_NAMES = ["Großdeutschland", "5-я гв. ТА", "1/7 Foot", "<b>&", "=A1", 'a "quoted"\\ name']


@st.composite
def grids(draw, least=2, most=16):
    return Grid(draw(st.integers(least, most)), draw(st.integers(least, most)), *draw(st.sampled_from(LAYOUTS)))


def hexes(grid):
    return st.builds(Hex, st.integers(0, grid.columns - 1), st.integers(0, grid.rows - 1))


def every_hex(grid):
    return [grid.hex(cell) for cell in range(grid.size)]


def blank(columns=12, rows=10, layout=("flat", "odd"), ruleset="tactical"):
    return ruleset_named(ruleset).new_scenario(Board.blank(Grid(columns, rows, *layout)))


def jumbled_board(grid, seed):
    """Anything at all in every layer."""
    dice, board = np.random.default_rng(seed), Board.blank(grid)
    for name, values in zip(LAYERS, (11, 8, 16, 32), strict=False):
        board.layers[name][:] = dice.integers(0, values, grid.shape)
    for name in EDGE_LAYERS:
        board.layers[name][:] = dice.integers(0, 64, grid.shape) * (dice.random(grid.shape) < 0.15)
    board.mend_edges()
    return board


def battle(seed=1, size=(20, 16), units=12, layout=("flat", "odd"), mirror=False, turns=6, ruleset="tactical"):
    board = random_board(Grid(*size, *layout), Landscape(seed=seed, symmetric=mirror))
    scenario = meeting_engagement(ruleset_named(ruleset), board, units, seed, mirror)
    scenario.about = scenario.about.but(turns=turns)
    return scenario


def saved(scenario):
    return files.to_bytes(scenario)


def breadth_first(grid, start, allowed):
    """The plainest possible flood: each hex reached, with its number of steps."""
    steps, queue = {start: 0}, deque([start])
    while queue:
        at = queue.popleft()
        for beside in grid.neighbours(at):
            if beside not in steps and allowed(beside):
                steps[beside] = steps[at] + 1
                queue.append(beside)
    return steps


def having(board, entry):
    """The hexes that hold an entry of any layer."""
    if entry in EDGE_LAYERS:
        return {at for at in every_hex(board.grid) if board.directions(entry, at)}
    return {
        at
        for at in every_hex(board.grid)
        if entry in (board.entry("ground", at), board.entry("cover", at), *board.works(at))
    }


def edges_agree(board):
    mended = board.copy()
    mended.mend_edges()
    return all((mended.layers[name] == board.layers[name]).all() for name in EDGE_LAYERS)


def steepest_step(board):
    levels = np.append(board.flat("level").astype(int), -1)
    table = board.grid.neighbour_table()
    return int((np.abs(levels[table] - levels[:-1, None]) * (table >= 0)).max())


def awkward(ruleset="tactical"):
    """A battle with the awkward names wherever a name can go, on a map that must be credited."""
    scenario, all_of_them = battle(size=(16, 12), ruleset=ruleset), " ".join(AWKWARD_NAMES)
    scenario.about = scenario.about.but(title=all_of_them, author=all_of_them, briefing=all_of_them)
    scenario.board.survey = scenario.board.survey.but(credit="© OpenStreetMap contributors")
    for table in "sides", "formations", "units", "objectives", "labels":
        records = scenario.table(table)
        records |= {id: one.but(name=name) for (id, one), name in zip(records.items(), AWKWARD_NAMES, strict=False)}
    return scenario


def true_state(game):
    """What only the referee has, for tests that look behind the views."""
    return game._referee.state
