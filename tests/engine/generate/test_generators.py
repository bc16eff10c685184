import numpy as np
import pytest

from engine import check
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.grid.symmetry import twin, twin_cells
from engine.model.limits import BadInput
from engine.model.terrain import BUILT_UP, HEX_LAYERS, RIVERS, WATER, WAYS
from engine.play.design.random_scenarios import meeting_engagement
from engine.rules.registry import ruleset_named
from tests.support.makers import LAYOUTS, battle, blank, edges_agree, every_hex, having, saved, steepest_step


def landscape(seed=1, layout=("flat", "odd"), size=(48, 40), **choices):
    return random_board(Grid(*size, *layout), Landscape(seed=seed, **choices))


def linked(board, start, layers):
    """Every hex, on the map or just off it, that some links lead to."""
    reached, queue = {start}, [start]
    while queue:
        at = queue.pop()
        onward = {board.grid.neighbour(at, side) for layer in layers for side in board.directions(layer, at)} - reached
        reached |= onward
        queue += [one for one in onward if one in board.grid]
    return reached


@pytest.mark.rule("ED-14")
def test_the_same_seed_gives_the_same_battle_and_another_gives_another():
    assert saved(battle(seed=4)) == saved(battle(seed=4))
    assert saved(landscape(4)) != saved(landscape(5))


@pytest.mark.rule("ED-14")
@pytest.mark.parametrize(("seed", "layout"), list(enumerate(LAYOUTS * 2)))
def test_a_landscape_is_believable(seed, layout):
    board = landscape(seed, layout)
    grid, terrain_counts = board.grid, board.terrain_counts()
    assert 0.15 < (terrain_counts["woods"] + terrain_counts.get("light_woods", 0)) / grid.size < 0.25
    assert edges_agree(board)
    assert steepest_step(board) == 1
    places = [label for label in board.labels.values() if label.style in ("town", "village")]
    assert len({label.name for label in places}) == len(places) > 5
    assert all(board.entry("cover", label.at) in BUILT_UP for label in places)
    network = linked(board, places[0].at, ["road", "track"])
    assert all(label.at in network for label in places)
    assert {0, grid.columns - 1} <= {at.col for at in network}
    rivers, ways = (np.bitwise_or.reduce([board.layers[name] for name in names]) for names in (RIVERS, WAYS))
    assert ((rivers & ways) == board.layers["bridge"]).all()


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "layout"), list(enumerate(LAYOUTS)))
def test_streams_merge_and_run_downhill_to_an_outlet(seed, layout):
    board = landscape(seed, layout, relief=8)
    grid, left = board.grid, having(board, "stream")
    assert any(len(board.directions("stream", at)) > 2 for at in left)

    def is_outlet(at):
        banks = [
            beside for beside in (at, *grid.neighbours(at)) if any(board.directions(river, beside) for river in RIVERS)
        ]
        return grid.on_edge(at) or board.entry("ground", at) in WATER or banks

    for start in left:
        if not is_outlet(start):
            reached, queue = {start}, [start]
            while queue and not any(map(is_outlet, reached)):
                at = queue.pop()
                onward = {grid.neighbour(at, side) for side in board.directions("stream", at)} - reached
                queue += [one for one in onward if board.level(one) <= board.level(at)]
                reached |= set(queue)
            assert any(map(is_outlet, reached)), f"the stream at {start} runs uphill or nowhere"


@pytest.mark.slow
def test_each_control_does_what_it_says():
    assert not landscape(relief=0).layers["level"].any()
    assert landscape(relief=9).layers["level"].max() > landscape(relief=3).layers["level"].max()
    assert not {"stream", "lake", "marsh"} & landscape(water=0).terrain_counts().keys()
    assert landscape(water=9).terrain_counts()["stream"] > landscape(water=2).terrain_counts()["stream"]
    assert "woods" not in landscape(woods=0).terrain_counts()
    assert landscape(woods=60).terrain_counts()["woods"] > 2 * landscape(woods=20).terrain_counts()["woods"]
    assert not {"town", "village"} & landscape(settlement=0).terrain_counts().keys()
    assert landscape(settlement=9).terrain_counts()["village"] > landscape(settlement=3).terrain_counts()["village"]
    assert max(at.col for at in having(landscape(coast="west"), "sea")) < 24
    island = landscape(coast="island")
    assert (
        np.mean([island.entry("ground", at) == "sea" for at in every_hex(island.grid) if island.grid.on_edge(at)]) > 0.9
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [(24, 18), (21, 19)])
def test_a_mirrored_battle_is_alike_for_both_sides(layout, size):
    scenario = battle(3, size, 16, layout, mirror=True)
    board, grid = scenario.board, scenario.board.grid
    assert all((board.flat(name) == board.flat(name)[twin_cells(grid)]).all() for name in HEX_LAYERS)
    assert all(having(board, name) == {twin(grid, at) for at in having(board, name)} for name in WAYS + RIVERS)
    blue, red = (scenario.units_of_side(side) for side in scenario.sides)
    assert [(twin(grid, unit.at), unit.data) for unit in blue] == [(unit.at, unit.data) for unit in red]
    goals = {objective.at for objective in scenario.objectives.values()}
    assert goals == {twin(grid, at) for at in goals}
    assert check(scenario) == []


@pytest.mark.parametrize("size", [(1, 1), (1, 9), (2, 2), (40, 3)])
@pytest.mark.parametrize(
    "choices", [{}, {"coast": "island"}, {"symmetric": True}, {"water": 10, "settlement": 10, "relief": 15}]
)
def test_the_smallest_and_thinnest_maps_can_be_generated(size, choices):
    assert edges_agree(landscape(size=size, **choices))


@pytest.mark.parametrize("units", [2, 7, 41])
def test_a_battle_has_exactly_the_units_asked_for(units):
    scenario = battle(units=units)
    assert [len(scenario.units_of_side(side)) for side in scenario.sides] == [(units + 1) // 2, units // 2]
    assert check(scenario) == []


def test_a_map_with_no_room_says_so():
    with pytest.raises(BadInput, match="no room"):
        meeting_engagement(ruleset_named("tactical"), blank(3, 2).board, 60, 1)
