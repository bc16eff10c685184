"""Whatever an edit allows can be saved and opened again, and its history fits in memory."""

import numpy as np
import pytest

from engine.edit.edits import SetHexes, put
from engine.edit.history import History
from engine.formats import files
from engine.grid.hexes import Hex
from engine.model.limits import BadInput
from engine.model.records import Formation, TerrainType, Zone
from tests.support.makers import AWKWARD_NAMES, awkward, blank, saved

fault = pytest.mark.fault


def whole_map(id):
    return Zone.model_construct(id=id, name="", hexes=(Hex(1999, 1999),) * 4_000_000)


@fault("L9")
def test_a_zone_that_would_keep_the_file_from_opening_is_refused_at_the_edit():
    history = History(scenario := blank())
    history.do("First", put("zones", whole_map("z1")))
    with pytest.raises(BadInput, match="too large to open again"):
        history.do("Second", put("zones", whole_map("z2")))
    assert (list(scenario.board.zones), len(history.done)) == (["z1"], 1)


@fault("L9")
def test_formations_too_deep_and_too_many_terrain_types_are_refused_however_they_are_made():
    history = History(scenario := blank())
    chain = [Formation(id=f"f{depth}", country="blue", parent=f"f{depth - 1}") for depth in range(33)]
    types = [TerrainType(id=f"t{number}", like="woods") for number in range(41)]
    for table, records in ("formations", chain), ("terrain_types", types):
        history.do("As many as may be", put(table, *records[:-1]))
        with pytest.raises(BadInput, match="at most"):
            history.do("One more", put(table, records[-1]))
    assert saved(files.from_bytes(saved(scenario))) == saved(scenario)


@fault("L9")
def test_what_could_not_be_opened_again_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.formats.text.JSON_PARTS", 20)
    with pytest.raises(BadInput, match=r"could not be saved: It has over 20 objects"):
        files.save(blank(), tmp_path / "a.scenario.json")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("ruleset", ["tactical", "skirmish", "operational", "theater"])
def test_a_record_is_never_larger_in_its_file_than_the_limits_reckon(ruleset):
    from engine.model.sizes import size_of

    scenario = awkward(ruleset)
    before = saved(scenario)
    unit = next(iter(scenario.units.values())).but(id="new", notes=" ".join(AWKWARD_NAMES) + "{[")
    scenario.units[unit.id] = unit
    after = saved(scenario)
    assert len(after) - len(before) <= size_of(unit).bytes
    assert sum(after.count(mark) - before.count(mark) for mark in b"{[") == size_of(unit).parts


def test_a_record_with_half_a_character_in_it_can_be_edited():
    history = History(scenario := blank())
    history.do("Odd", put("sides", scenario.sides["blue"].with_data(motto="\ud800")))
    assert saved(files.from_bytes(saved(scenario))) == saved(scenario)


@pytest.mark.slow
@fault("L11")
def test_the_oldest_steps_are_forgotten_once_the_history_is_too_large():
    history = History(scenario := blank(2000, 2000))
    cells = np.arange(scenario.board.grid.size)
    for level in range(1, 11):
        history.do(f"Level {level}", SetHexes("level", cells, level))
    assert [step.name for step in history.done] == [f"Level {level}" for level in range(4, 11)]
    while history.can_undo:
        history.undo()
    assert (scenario.board.level(Hex(0, 0)), history.state != History(scenario).state) == (3, True)
