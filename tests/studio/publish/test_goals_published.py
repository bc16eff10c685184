"""How to win, dates and history's constraints, on paper, in VASSAL and in an animation."""

import pypdfium2
import pytest

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.triggers import Variant
from engine.model.victory import Goal
from studio.publish import side_sheet
from studio.publish.animation import AnimationOptions, GameAnimation
from studio.publish.drawing import MapDrawing, MapOptions, zoom_within
from studio.publish.printing.booklet import Booklet
from studio.publish.printing.pages import PrintOptions
from studio.publish.vassal import save_module
from tests.support.arena import play_out
from tests.support.goals import SECRET, rearguard
from tests.support.vassal import Module, traits

pytestmark = pytest.mark.usefixtures("qapp")

PUBLIC = (
    "A clean break: Hold the bridge until the end of turn 1",
    "Clear victory: Meet a secret goal, and lose",
    "The bridge is worth 100 points; 250 to Red; 40 to both sides from turn 3.",
    "A further goal for Blue: Lead on points at the end.",
    "Fog. With a chance of 1 in 1",
    "6 June 1944, 01:00",
)
REDS_ALONE = SECRET, "Ambushers starts hidden", "Ambushers is fixed", "hidden mines in 0508", "Voss", "Backdoor is 0314"


def constrained():
    arena = rearguard()
    scenario = arena.scenario
    arena.rules(simple_spotting=True)
    arena.amend("red", name="Ambushers", hidden=True, fixed={"until_turn": 2})
    scenario.sides["red"] = scenario.sides["red"].but(minefields=[(4, 7)])
    scenario.units["u1"] = scenario.units["u1"].but(leader={"name": "Voss"})
    worth = [{"from_turn": 3, "points": 40}, {"side": "red", "points": 250}]
    scenario.objectives["o4"] = scenario.objectives["o4"].but(worth=worth)
    scenario.variants["fog"] = Variant(id="fog", name="Fog", then=[{"length": {"turns": 1}}])
    zone = arena.zone(13)
    arena.board.zones[zone] = arena.board.zones[zone].but(name="Backdoor")
    scenario.goals["away"] = Goal(id="away", side="red", aim={"exit": {"zone": zone}}, secret=True)
    scenario.goals["lead"] = Goal(id="lead", side="blue", aim={"lead": {}})
    return scenario


def test_the_printout_says_how_to_win_and_keeps_each_secret_on_its_sides_pages(tmp_path):
    Booklet(constrained(), PrintOptions()).save(tmp_path / "a.pdf")
    pdf = pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes())
    pages = [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]
    common = " ".join(page for page in pages if "Red only" not in page and "Blue only" not in page)
    reds = " ".join(page for page in pages if "Red only" in page)
    others = " ".join(page for page in pages if "Red only" not in page)
    assert [words for words in (*PUBLIC, "6 June, 01:20, night") if words not in common] == []
    assert [words for words in REDS_ALONE if words not in reds or words in others] == []


def test_a_vassal_module_says_how_to_win_and_keeps_each_secret_on_its_sides_sheet(tmp_path, monkeypatch):
    written = []
    add = side_sheet._Sheet.add
    monkeypatch.setattr(
        side_sheet._Sheet, "add", lambda sheet, text, *more: written.append(text) or add(sheet, text, *more)
    )
    save_module(constrained(), tmp_path / "a.vmod")
    module = Module(tmp_path / "a.vmod")
    help = module.files["briefing.html"].decode()
    blues = " ".join(written[: written.index("Red")])
    reds = " ".join(written[written.index("Red") :])
    assert [words for words in PUBLIC if words not in help] == []
    assert [words for words in REDS_ALONE if words not in reds or words in help + blues] == []
    slots = module.all("PieceSlot", module.all("Map")[0])
    assert [state for slot in slots for fields, state in traits(slot.text) if fields[0] == "hide"] == ["null", "Red"]


def test_a_picture_leaves_out_hidden_units_unless_they_are_asked_for():
    scenario = constrained()
    for showing, hexes in (MapOptions(), [(2, 2)]), (MapOptions(hidden_units=True), [(2, 2), (5, 13)]):
        assert sorted(MapDrawing(scenario, showing, 0.3).pieces.stacks) == hexes


def test_an_animation_draws_the_ground_and_the_date_of_each_frame():
    arena = rearguard()
    arena.trigger([{"turn": {"turn": 2}}], {"terrain": {"at": (4, 6), "to": "woods"}})
    game = arena.start()
    play_out(game)
    film = GameAnimation(game, AnimationOptions(pixels=500))
    zoom = zoom_within(arena.board, 500)
    x, y = plane.centre(arena.board.grid, Hex(4, 6))
    first, last, again = (film.frame(place) for place in (0, len(film.moments) - 1, 0))
    assert first.pixelColor(int(x * zoom), int(y * zoom)) != last.pixelColor(int(x * zoom), int(y * zoom))
    assert first.pixelColor(int(x * zoom), int(y * zoom)) == again.pixelColor(int(x * zoom), int(y * zoom))
    game.scenario.about = game.scenario.about.but(calendar=None)
    caption = 0, first.height() - 28, first.width(), 28
    assert film.frame(0).copy(*caption) != first.copy(*caption)
