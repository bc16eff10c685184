import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.edit.clips import Clip, cleared
from engine.edit.edits import PaintIds, SetHexes, SetPart, put, together
from engine.edit.forces import disband, lift
from engine.edit.heights import set_levels, smooth
from engine.edit.history import History
from engine.edit.lay import lay_hexsides, lay_link
from engine.edit.paint import erase, paint
from engine.edit.resize import Margins, resize
from engine.grid.areas import swept
from engine.grid.motions import Motion
from engine.grid.shapes import line
from engine.model.terrain import COVERS, GROUNDS, HEXSIDES, LINKS, WORKS
from engine.rules.registry import ruleset_named
from tests.support.makers import LAYOUTS, battle, blank, edges_agree, saved


def any_edit(scenario, dice):
    board, grid = scenario.board, scenario.board.grid
    one, other = (grid.hex(dice.randrange(grid.size)) for _ in range(2))
    cells, auto, units = swept(grid, [one], dice.randrange(3)), dice.random() < 0.5, list(scenario.units.values())
    margins = Margins(**{edge: dice.randint(-1, 2) for edge in ("west", "east", "north", "south")})
    makers = [
        lambda: paint(board, cells, dice.choice(GROUNDS + COVERS + WORKS)),
        lambda: set_levels(board, cells, dice.randrange(16), auto),
        lambda: smooth(board, cells),
        lambda: erase(board, cells),
        lambda: cleared(board, cells),
        lambda: lay_link(board, line(grid, one, other), dice.choice(LINKS), auto),
        lambda: lay_hexsides(board, [(one, side) for side in range(4)], dice.choice(HEXSIDES), auto),
        lambda: Clip.copied(board, cells).moved(Motion(dice.randrange(6), auto)).stamped(board, other),
        lambda: resize(scenario, ruleset_named("tactical").schema, margins).edit,
        lambda: PaintIds("owner", cells, dice.choice(["", "blue", "red"])),
        lambda: lift(dice.sample(units, min(2, len(units)))),
        lambda: disband(scenario, list(scenario.formations)[1:2], [unit.id for unit in units[:1]]),
        lambda: put("units", *(unit.but(at=one) for unit in units[-1:])),
        lambda: SetPart("about", scenario.about.but(turns=dice.randint(1, 30))),
    ]
    return dice.choice(makers)()


@pytest.mark.slow
@pytest.mark.rule("ED-13")
@settings(max_examples=25)
@given(st.integers(0, 10_000), st.sampled_from(LAYOUTS))
def test_any_edits_undo_to_the_same_bytes_and_redo_likewise(seed, layout):
    scenario, dice = battle(size=(14, 12), units=8, layout=layout), random.Random(seed)
    history, states = History(scenario), [saved(scenario)]
    for _ in range(20):
        if history.do("Edit", any_edit(scenario, dice)):
            states.append(saved(scenario))
            assert edges_agree(scenario.board)
    assert len(history.done) == len(states) - 1
    for state in reversed(states[:-1]):
        history.undo()
        assert saved(scenario) == state
    for state in states[1:]:
        history.redo()
        assert saved(scenario) == state


def test_a_gesture_is_one_step_and_a_cancelled_one_is_none():
    scenario = blank()
    history, before = History(scenario), saved(scenario)
    for ending in history.cancel, lambda: history.finish("Stroke"):
        for cell in range(3):
            history.extend(paint(scenario.board, np.array([cell]), "woods"))
        ending()
    assert [step.name for step in history.done] == ["Stroke"]
    history.undo()
    assert saved(scenario) == before


def test_an_edit_that_fails_half_way_changes_nothing():
    scenario = blank()
    before = saved(scenario)
    with pytest.raises(IndexError):
        together([SetHexes("cover", np.array([1]), 2), SetHexes("cover", np.array([10**6]), 2)]).apply(scenario)
    assert saved(scenario) == before
