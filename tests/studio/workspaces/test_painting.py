import pytest

from engine.grid import plane
from engine.grid.areas import block, block_outline
from engine.grid.hexes import Hex
from engine.grid.shapes import disc, line, ring
from tests.support.driver import CONTROL, RIGHT, SHIFT
from tests.support.makers import LAYOUTS, blank, breadth_first, having, saved, steepest_step

rule = pytest.mark.rule
MIDDLE = Hex(6, 5)


def cells(painter, found):
    return set(map(painter.board.grid.hex, found))


@rule("ED-08")
def test_a_click_paints_one_hex_and_a_larger_brush_seven_or_nineteen(painter):
    for radius, entry in enumerate(["marsh", "woods", "mines"]):
        painter.tile(entry)
        painter.drag(MIDDLE)
        assert having(painter.board, entry) == set(disc(painter.board.grid, MIDDLE, radius))
        painter.keys("]")


@rule("ED-13")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_fast_stroke_paints_every_hex_it_crosses_and_is_one_step(studio, layout):
    studio.open(blank(14, 11, layout))
    studio.drag((0, 10), (6, 4), (13, 4))
    grid = studio.board.grid
    assert having(studio.board, "woods") == {*line(grid, Hex(0, 10), Hex(6, 4)), *line(grid, Hex(6, 4), Hex(13, 4))}
    studio.keys("Ctrl+Z")
    assert not having(studio.board, "woods")
    studio.keys("Ctrl+Y")
    assert studio.steps == ["Paint woods"]


@rule("ED-09", "ED-W09")
@pytest.mark.parametrize("way", ["shift", "drag", "two clicks"])
def test_a_line_runs_from_the_last_hex_to_the_new_one(painter, way):
    painter.keys("B" if way == "shift" else "L")
    if way == "drag":
        painter.drag((2, 2), (5, 7), (9, 4))
    else:
        painter.drag((2, 2))
        painter.drag((9, 4), keys=SHIFT)
    assert having(painter.board, "woods") == set(line(painter.board.grid, Hex(2, 2), Hex(9, 4)))
    assert len(having(painter.board, "woods")) == 8


@rule("ED-10", "ED-W10")
def test_a_ring_holds_a_fill_unless_the_fill_ignores_cover_or_goes_everywhere(painter):
    painter.keys("C")
    painter.press("Filled")
    painter.drag(MIDDLE, (6, 2))
    assert having(painter.board, "woods") == set(ring(painter.board.grid, MIDDLE, 3))
    painter.tile("marsh")
    painter.keys("F")
    for options, filled in ([], 19), (["Connected only"], 122), (["Connected only", "Cover"], 140):
        for option in options:
            painter.press(option)
        painter.drag(MIDDLE)
        assert len(having(painter.board, "marsh")) == filled
        painter.keys("Ctrl+Z")


def test_a_rectangle_and_a_polygon_are_filled_or_outlined(painter):
    grid = painter.board.grid
    painter.keys("P")
    painter.drag((1, 1), (5, 4))
    assert having(painter.board, "woods") == cells(painter, block(grid, Hex(1, 1), Hex(5, 4)))
    painter.tile("sand")
    painter.keys("G")
    for corner in [*ring(grid, MIDDLE, 3)[::3], (6, 2)]:
        painter.drag(corner)
    assert having(painter.board, "sand") == set(disc(grid, MIDDLE, 3))
    painter.tile("rail")
    painter.keys("P")
    painter.drag((8, 1), (12, 6))
    assert having(painter.board, "rail") == set(block_outline(Hex(8, 1), Hex(12, 6)))
    assert len(painter.steps) == 3


@rule("ED-12")
def test_the_eraser_clears_overlays_and_leaves_the_ground(painter):
    for entry in "marsh", "woods", "mines", "road":
        painter.tile(entry)
        painter.drag((6, 4), MIDDLE)
    painter.keys("E")
    painter.choose(painter.option("erase_all"), "Only the tile")
    painter.drag(MIDDLE)
    assert painter.board.terrain_counts() == {"open": 138, "marsh": 2, "woods": 2, "mines": 2}
    painter.choose(painter.option("erase_all"), "All")
    painter.drag((6, 1), (6, 8))
    assert painter.board.terrain_counts() == {"open": 138, "marsh": 2}


def test_ctrl_takes_the_tile_off_and_a_right_click_or_the_eyedropper_picks_one_up(painter):
    painter.drag((2, 2), (2, 4))
    painter.drag((2, 3), keys=CONTROL)
    assert having(painter.board, "woods") == {(2, 2), (2, 4)}
    painter.drag((9, 9), button=RIGHT)
    assert painter.map.box.tile.entry == "open"
    painter.keys("I")
    painter.drag((2, 2))
    assert (painter.map.box.tile.entry, painter.map.tool_id) == ("woods", "brush")


@rule("ED-11")
@pytest.mark.parametrize("auto", [True, False])
def test_auto_contour_terraces_a_hill_joins_roads_and_bridges_rivers(painter, auto):
    if not auto:
        painter.press("Auto-contour")
    painter.tile("level")
    painter.drag((11, 7))
    painter.tile("major_river")
    painter.drag(painter.corner((3, 4), 4), painter.corner((3, 4), 3))
    painter.tile("road")
    painter.drag((3, 1), (3, 4))
    painter.drag((3, 8), (3, 5))
    assert steepest_step(painter.board) == (1 if auto else 2)
    assert painter.board.directions("road", Hex(3, 4)) == ([0, 3] if auto else [0])
    assert painter.board.directions("bridge", Hex(3, 4)) == ([3] if auto else [])


def test_joins_and_bridges_can_be_mended_by_hand(painter):
    painter.tile("minor_river")
    for side in 3, 2:
        painter.drag(painter.hexside(MIDDLE, side))
    painter.tile("blown_bridge")
    painter.drag(painter.hexside(MIDDLE, 2))
    painter.drag(painter.hexside(MIDDLE, 0))
    assert "has a river" in painter.window.hint.text()
    painter.tile("road")
    painter.drag((6, 2), (6, 8))
    painter.drag((6, 3), (6, 4), keys=CONTROL)
    painter.keys("Q")
    painter.drag(MIDDLE)
    painter.wait(lambda: painter.map.inspector.edges["road", 0].isChecked())
    for chip in ("bridge", 3), ("track", 5):
        painter.click(painter.map.inspector.edges[chip])
    found = {
        layer: painter.board.directions(layer, MIDDLE) for layer in ("minor_river", "bridge", "blown_bridge", "track")
    }
    assert found == {"minor_river": [2, 3], "bridge": [], "blown_bridge": [2], "track": [5]}
    assert painter.board.directions("road", Hex(6, 3)) == [0]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_river_dragged_across_the_map_parts_it_in_two(studio, layout):
    studio.open(blank(8, 7, layout))
    studio.document.camera.zoom_to(0.7)
    (width, height), board = plane.extent(studio.board.grid), studio.board
    studio.tile("major_river")
    studio.drag((width / 3, -25.0), (width / 2, height / 2), (width / 2, height + 25.0))
    reached, queue = {Hex(0, 3)}, [Hex(0, 3)]
    while queue:
        at = queue.pop()
        onward = {
            board.grid.neighbour(at, side) for side in range(6) if side not in board.directions("major_river", at)
        }
        queue += [one for one in onward - reached if one in board.grid]
        reached |= onward
    assert Hex(7, 3) not in reached
    assert len(studio.steps) == 1


def test_a_two_click_road_goes_round_a_lake(painter):
    painter.tile("lake")
    painter.keys("]", "]")
    painter.drag(MIDDLE)
    painter.keys("O")
    painter.drag((1, 5))
    painter.drag((12, 5))
    road = having(painter.board, "road")
    assert Hex(12, 5) in breadth_first(painter.board.grid, Hex(1, 5), road.__contains__)
    assert not road & having(painter.board, "lake")


def test_each_height_tile_shapes_the_land_in_its_own_way(painter):
    def levels():
        return [painter.board.level(Hex(6, row)) for row in range(3, 8)]

    painter.press("Auto-contour")
    painter.tile("raise")
    for _ in range(3):
        painter.drag((6, 4), (6, 6), (6, 4))
    assert levels() == [0, 3, 3, 3, 0]
    painter.tile("lower")
    painter.drag(MIDDLE)
    assert levels() == [0, 3, 2, 3, 0]
    painter.tile("flatten")
    painter.drag(MIDDLE, (6, 3))
    assert levels() == [2, 2, 2, 3, 0]
    painter.tile("smooth")
    painter.drag((6, 6))
    assert levels() == [2, 2, 2, 1, 0]
    painter.tile("flood")
    painter.drag((0, 0))
    assert (painter.board.layers["level"] == 2).all()
    painter.tile("flood_lake")
    painter.type_in(painter.option("level"), 3)
    painter.drag((0, 0))
    assert painter.board.terrain_counts() == {"lake": 140}


def test_heights_are_filled_in_from_a_sketch(painter):
    painter.press("Auto-contour")
    painter.tile("level")
    painter.type_in(painter.option("level"), 5)
    painter.drag(MIDDLE)
    painter.type_in(painter.option("level"), 1)
    painter.menu("Tools", "Ring")
    painter.press("Filled")
    painter.drag(MIDDLE, (6, 1))
    painter.menu("Map", "Fill in heights")
    assert [painter.board.level(Hex(6, row)) for row in (5, 3, 1)] == [5, 3, 1]


@pytest.mark.parametrize(
    ("symmetry", "size", "twins"),
    [
        ("Left and right", 13, {(10, 2), (10, 3)}),
        ("Top and bottom", 13, {(2, 8), (2, 7)}),
        ("Half turn", 14, {(11, 6), (11, 7)}),
    ],
)
def test_symmetric_painting_paints_both_halves(studio, symmetry, size, twins):
    studio.open(blank(size, 10))
    studio.choose(studio.option("symmetry"), symmetry)
    for entry in "woods", "road":
        studio.tile(entry)
        studio.drag((2, 2), (2, 3))
        assert having(studio.board, entry) == {(2, 2), (2, 3), *twins}
    assert len(studio.steps) == 2


@pytest.mark.parametrize("way", ["locks", "eyes"])
def test_a_locked_or_hidden_layer_is_never_changed(painter, way):
    painter.drag(MIDDLE)
    painter.click(getattr(painter.map.layers, way)["cover"])
    painter.drag((2, 2))
    assert "locked or hidden" in painter.window.hint.text()
    painter.tile("lake")
    painter.drag(MIDDLE)
    painter.keys("E")
    painter.drag(MIDDLE)
    painter.keys("Ctrl+A", "Del")
    assert having(painter.board, "woods") == {MIDDLE}


def test_every_tool_shows_a_preview_and_changes_nothing_until_it_is_used(painter):
    painter.drag((0, 0))
    for id in painter.map.tools.keys() - {"stamp", "align"}:
        painter.map.choose_tool(id)
        painter.hover((0, 0))
        before = painter.picture()
        painter.hover(MIDDLE)
        assert painter.picture() != before, id
    assert len(painter.steps) == 1


@pytest.mark.parametrize("interruption", ["escape", "undo", "workspace", "open", "resize"])
def test_every_tool_survives_an_interruption_in_mid_gesture(painter, interruption):
    for id in painter.map.tools:
        painter.open(blank(14, 10))
        painter.tile("marsh")
        painter.keys("B")
        painter.drag((1, 1))
        painter.keys("Ctrl+A", "Ctrl+C", "Ctrl+Shift+A")
        painter.map.choose_tool(id)
        before = saved(painter.document.scenario)
        painter.down((12, 8))
        painter.hover((13, 9))
        if interruption == "open":
            painter.open(blank(6, 5))
            before = saved(painter.document.scenario)
        elif interruption == "resize":
            painter.answer("Resize", east=-8, south=-5)
            painter.map.commands.run("resize")
        else:
            painter.keys(*{"escape": ["Esc"], "undo": ["Ctrl+Z"], "workspace": ["Ctrl+3", "Ctrl+1"]}[interruption])
        painter.hover((4, 4))
        painter.up((4, 4))
        painter.hover((3, 3))
        painter.document.go_to_step(1)
        assert saved(painter.document.scenario) == before, id
        assert not having(painter.board, "marsh") & {(4, 4), (3, 3)}, id
