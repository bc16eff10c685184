import pytest
from PySide6.QtGui import QColor, QImage

from engine.formats import files
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from studio.render import terrain_cache
from studio.render.terrain import Drawing
from studio.widgets.preview import MapPreview
from tests.support.driver import CONTROL, LEFT, MIDDLE, RIGHT, words_in
from tests.support.makers import battle, blank, having, saved
from tests.support.pictures import difference

rule = pytest.mark.rule


@rule("ED-03", "ED-06", "ED-W01")
def test_a_new_map_is_open_ground_of_the_size_and_shape_asked_for(studio):
    studio.answer("Create")
    studio.keys("Ctrl+N")
    assert (studio.board.terrain_counts(), studio.board.layers["level"].max()) == ({"open": 3600}, 0)
    assert 60 * studio.board.survey.hex_metres == 15_000
    studio.answer("Create", columns=7, rows=90, layout="Pointy tops, first", tileset="Arid")
    studio.keys("Ctrl+N")
    assert (studio.board.grid, studio.board.survey.climate) == (Grid(7, 90, "pointy", "even"), "arid")


@rule("ED-06")
def test_clearing_the_map_leaves_open_ground_and_can_be_undone(studio):
    studio.open(battle())
    studio.menu("Map", "Clear the map")
    assert (studio.board.terrain_counts(), studio.board.layers["level"].max(), studio.board.labels) == (
        {"open": 320},
        0,
        {},
    )
    studio.keys("Ctrl+Z")
    assert saved(studio.document.scenario) == saved(battle())


@rule("ED-03")
def test_cropping_warns_first_and_a_cancelled_dialog_leaves_no_step(studio):
    studio.open(battle())
    studio.answer("Resize", west=-10)
    studio.answer("Cancel", saying="will be taken off the map")
    studio.menu("Map", "Resize")
    assert studio.steps == []
    studio.answer("Resize", west=3, north=1)
    studio.menu("Map", "Resize")
    assert studio.board.grid == Grid(23, 17, "flat", "even")
    assert studio.problems() == []


def test_the_inspector_leaves_a_hex_that_is_no_longer_on_the_map(painter):
    painter.answer("Resize", east=3)
    painter.menu("Map", "Resize")
    painter.tile("woods")
    painter.drag((painter.board.grid.columns - 1, 3))
    painter.keys("Ctrl+Z", "Ctrl+Z")
    painter.click(painter.map.inspector.works["fort"])
    assert "fort" in painter.board.works(Hex(0, 0))


@rule("ED-05")
def test_the_tileset_changes_the_look_and_the_rules_and_changes_back(studio):
    studio.open(battle())
    pictures = [studio.picture()]
    for name in "Frozen", "Arid", "Temperate":
        studio.choose(studio.map.tileset, name)
        pictures.append(studio.picture())
    assert [picture == pictures[0] for picture in pictures] == [True, False, False, True]
    assert saved(studio.document.scenario) == saved(battle())


def test_a_designers_tileset_is_offered_and_a_broken_one_is_named(painter, home):
    (home / "tilesets").mkdir()
    (home / "tilesets/mine.toml").write_text('based_on = "arid"\nterrain.salt = { name = "Salt <pan>", like = "sand" }')
    (home / "tilesets/bad.toml").write_text('based_on = "arid"\ncolours.water = 7')
    painter.answer("OK", saying="bad.toml: “colours.water” is wrong")
    painter.menu("Map", "Reload tilesets")
    painter.choose(painter.map.tileset, "mine")
    painter.tile("Salt <pan>")
    painter.drag((3, 3))
    assert having(painter.board, "salt") == {(3, 3)}
    painter.keys("Ctrl+Z", "Ctrl+Z")
    painter.drag((3, 3))
    assert having(painter.board, "woods") == {(3, 3)}


@rule("ED-07")
def test_the_palette_parts_ground_from_overlays_and_tiles_and_hexes_are_described(painter):
    assert {"Ground", "Cover, over the ground", "Works, over anything"} <= set(words_in(painter.map.tiles).split("\n"))
    painter.type_in(painter.map.tiles.search, "wood")
    shown = {tile.entry: button for tile, button in painter.map.tiles.buttons.items() if button.isVisible()}
    assert list(shown) == ["light_woods", "woods"]
    painter.wait(lambda: "Move cost: 4" in shown["woods"].toolTip())
    painter.drag((3, 3))
    painter.wait(lambda: ("Cover", "20% of shots miss") in painter.map.inspector.effects.facts)
    assert "Hex 0404" in words_in(painter.map.inspector)
    painter.enter(painter.map.inspector, "cover", "Town")
    painter.enter(painter.map.inspector, "name", "Ville")
    assert having(painter.board, "town") == {label.at for label in painter.board.labels.values()} == {(3, 3)}


@rule("ED-14")
def test_a_generated_landscape_is_previewed_and_can_then_be_edited(painter):
    def choose(dialog):
        preview = dialog.findChild(MapPreview)
        painter.wait(lambda: not preview.image.isNull())
        first = preview.image
        painter.enter(dialog, "coast", "West")
        painter.wait(lambda: preview.image != first)
        painter.press("Use it", dialog)

    painter.expect(choose)
    painter.keys("Ctrl+L")
    sea = min(having(painter.board, "sea"))
    painter.tile("open")
    painter.drag(sea)
    assert painter.board.entry("ground", sea) == "open"
    assert painter.steps == ["Generate a landscape", "Paint open"]


def test_a_label_is_written_moved_and_removed(painter):
    painter.keys("T")
    painter.answer("OK", name="<b>& 5-я", style="Town")
    painter.drag((3, 3))
    painter.drag((3, 3), (8, 6))
    (label,) = painter.board.labels.values()
    assert (label.name, label.style, label.at) == ("<b>& 5-я", "town", (8, 6))
    painter.drag((8, 6), button=RIGHT)
    assert (painter.board.labels, len(painter.steps)) == ({}, 3)


def test_a_zone_starts_from_the_selection_and_is_painted_like_a_tile(painter):
    painter.keys("R")
    painter.drag((2, 2), (2, 3))
    painter.answer("OK", name="Landing ground")
    painter.menu("Map", "New zone")
    painter.tile("Landing ground")
    painter.drag((5, 5))
    painter.drag((2, 2), keys=CONTROL)
    assert painter.board.zones["z1"].hexes == ((2, 3), (5, 5))
    painter.answer("OK", name="Beach")
    painter.menu("Map", "Rename the zone")
    assert painter.map.box.tile.title == "Beach"
    painter.menu("Map", "Delete the zone")
    assert painter.board.zones == {}


def test_the_ruler_measures_and_the_probe_tests_a_line_by_the_rules(painter):
    painter.drag((2, 4))
    for key, to, words in ("M", (2, 8), "6 hexes  ·  1.5 km"), ("V", (2, 8), "blocked"), ("V", (8, 2), "In sight"):
        painter.keys(key)
        painter.drag((2, 2))
        painter.hover(to)
        assert words in painter.canvas.tool.caption(painter.canvas.pointer)


def test_a_tracing_image_is_aligned_by_two_points(painter, tmp_path):
    image = QImage(200, 100, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    for x, y, colour in (40, 30, "red"), (160, 60, "blue"):
        for spot in ((x + dx, y + dy) for dx in range(-5, 6) for dy in range(-5, 6)):
            image.setPixelColor(*spot, QColor(colour))
    image.save(str(tmp_path / "scan.png"))
    painter.name_file(tmp_path / "scan.png")
    painter.menu("Map", "Choose a tracing image")
    painter.answer("OK", opacity=100)
    painter.menu("Map", "Tracing image's opacity")
    painter.menu("Map", "Align the tracing image")
    scale, first = painter.board.survey.tracing.scale, plane.centre(painter.board.grid, Hex(2, 2))
    for place in (40 * scale, 30 * scale), (2, 2), (first[0] + 120 * scale, first[1] + 30 * scale), (5, 8):
        painter.drag(place)
    painter.hover((12, 1))
    assert [painter.picture().pixelColor(painter.point(at)).name() for at in ((2, 2), (5, 8))] == ["#ff0000", "#0000ff"]
    assert painter.steps[-1] == "Align the tracing image"
    assert files.from_bytes(saved(painter.document.scenario)).board.survey.tracing == painter.board.survey.tracing


def test_the_numbering_scheme_is_a_setting_of_the_map(painter):
    painter.answer("OK", style="A1, then AB1", first_row=0)
    painter.menu("Map", "Scale and hex numbers")
    painter.hover((2, 4))
    assert "Hex C4" in words_in(painter.window.statusBar())


def test_the_history_list_goes_to_any_step(painter):
    for entry in "woods", "marsh", "mines":
        painter.tile(entry)
        painter.drag((3, 3))
    notices = painter.map.notices
    painter.click(notices.tabBar(), notices.tabBar().tabRect(1).center())
    painter.row(notices.history, "Paint woods")
    assert painter.board.terrain_counts() == {"open": 140, "woods": 1}
    painter.row(notices.history, "Paint mines")
    assert len(painter.steps) == 3


def test_the_view_pans_zooms_at_the_pointer_and_follows_the_minimap(studio):
    studio.open(blank(60, 60))
    camera, spot = studio.document.camera, studio.point((20, 25))
    studio.wheel((20, 25), 5, CONTROL)
    assert camera.zoom > 0.4
    assert (studio.point((20, 25)) - spot).manhattanLength() <= 1
    for held in False, True:
        x = camera.x
        if held:
            studio.qtbot.keyPress(studio.canvas, " ")
        start = studio.canvas.pointer_at(studio.canvas.rect().center().toPointF())
        studio.down((start.x, start.y), LEFT if held else MIDDLE)
        studio.hover((start.x - 200, start.y))
        studio.up((start.x, start.y), LEFT if held else MIDDLE)
        assert camera.x == pytest.approx(x + 200, abs=3)
    assert studio.steps == []
    studio.click(studio.map.minimap)
    assert camera.x == pytest.approx(plane.extent(studio.board.grid)[0] / 2, rel=0.03)
    before = studio.picture()
    studio.keys("Ctrl+G")
    assert studio.picture() != before


def test_after_many_strokes_the_screen_is_the_same_as_a_fresh_drawing(studio):
    scenario = battle(size=(16, 12))
    scenario.units, scenario.objectives, scenario.board.labels = {}, {}, {}
    studio.open(scenario)
    studio.picture()
    for entry, stroke in (
        ("lake", [(3, 3), (5, 4)]),
        ("road", [(1, 9), (9, 2)]),
        ("raise", [(10, 7)]),
        ("town", [(8, 3)]),
    ):
        studio.tile(entry)
        studio.drag(*stroke)
    studio.keys("Ctrl+Z")
    studio.canvas.pointer = None
    shown, camera = studio.picture(), studio.document.camera
    corner, view = studio.point((0.0, 0.0)), shown.rect()
    view.setRect(0, 0, *(int(side * camera.zoom) - 60 for side in plane.extent(studio.board.grid)))
    fresh = Drawing(studio.board, studio.document.terrain_cache.style, view, camera.zoom).draw()
    assert difference(shown.copy(view.translated(corner)), fresh) < 0.001


def test_the_drawing_done_follows_what_is_on_screen_and_not_the_maps_size(studio, monkeypatch):
    drawn, draw = [], terrain_cache.draw_soon
    monkeypatch.setattr(
        terrain_cache, "draw_soon", lambda drawing: drawn.append(drawing._patch.real.size) or draw(drawing)
    )

    def hexes_drawn(side, zoom):
        studio.open(blank(side, side))
        studio.document.camera.zoom_to(zoom)
        drawn.clear()
        studio.picture()
        return sum(drawn)

    assert 0 < hexes_drawn(900, 1) < 1.5 * hexes_drawn(90, 1)
    assert hexes_drawn(900, 0.02) == 0, "from afar, a map is one ready-made image"
