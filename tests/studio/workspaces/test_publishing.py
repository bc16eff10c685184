import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from engine.examples import campaigns
from engine.formats import files, library, packs
from studio.publish.packing import build_pack, cover_for
from tests.support.driver import LEFT, PLAIN, words_in
from tests.support.lab import assess_from_memory, walkover
from tests.support.makers import awkward, battle, blank, saved
from tests.support.vassal import Module


def proof(studio, tab=""):
    if tab:
        bar = studio.publish.tabs
        studio.click(bar, bar.tabRect([bar.tabText(place) for place in range(bar.count())].index(tab)).center())
    studio.wait(lambda: studio.publish.proof)
    return studio.publish.proof


def problems(studio):
    proof(studio)
    listed = studio.publish.notices.problems
    return " ".join(listed.topLevelItem(place).text(0) for place in range(listed.topLevelItemCount()))


def write_pack(path, edition):
    contents = [("a", awkward()), ("road", files.load(*campaigns().values()))]
    packs.save_pack(build_pack(contents, cover_for(contents, title="Mine", edition=edition)), path)
    return path


def test_the_pre_flight_list_empties_as_a_pack_is_made_ready(studio, tmp_path):
    files.save(battle(2), tmp_path / "other.scenario.json")
    studio.open(walkover())
    studio.press("Publish")
    assert all(words in problems(studio) for words in ("no author", "no licence", "not been measured"))
    for name, value in {"author": "<b>&", "licence": "CC0", "edition": "2", "name": "Two battles"}.items():
        studio.enter(studio.publish, name, value)
    studio.name_file(tmp_path / "other.scenario.json")
    studio.press("Add scenarios or campaigns")
    studio.row(studio.publish.notices.problems, "not been measured")
    assert studio.workspace is studio.balance
    assess_from_memory(studio)
    studio.press("Publish")
    assert not any(words in problems(studio) for words in ("no author", "no licence", "not been measured"))
    assert all(words in words_in(studio.publish.proof_view.pack_view) for words in ("Two battles", "<b>&", "Balance: "))
    studio.name_file(tmp_path / "a")
    studio.press("Export a pack")
    assert packs.load_pack(tmp_path / "a.hexpack") == proof(studio).pack
    assert len(proof(studio).pack.manifest.offerings) == 2


def test_a_scenario_with_errors_is_packed_only_if_its_designer_insists(painter, tmp_path):
    painter.answer("Cancel", "cannot be played yet")
    painter.keys("Ctrl+E")
    painter.answer("Export it anyway")
    painter.name_file(tmp_path / "a.hexpack")
    painter.keys("Ctrl+E")
    assert packs.load_pack(tmp_path / "a.hexpack").files["Untitled scenario.scenario.json"] == saved(blank(14, 10))


def test_each_product_is_previewed_and_exported(studio, tmp_path):
    studio.open(battle(size=(10, 8), units=6))
    studio.press("Publish")
    proof(studio, "Picture")
    studio.enter(studio.publish, "frame", False)
    studio.enter(studio.publish, "size", 50)
    assert proof(studio).note == "279 × 264 pixels."
    studio.document.camera.zoom_to(3)
    studio.name_file(tmp_path / "a.jpg")
    studio.press("Export a picture")
    assert QImage(str(tmp_path / "a.jpg")).size().toTuple() == (279, 264)
    cover = proof(studio, "Print and play").image
    studio.enter(studio.publish, "paper", "Letter")
    proof(studio)
    studio.click(studio.publish.proof_view.back)
    assert (proof(studio).image != cover, studio.publish.proof_view.pages.currentText().endswith("Red only")) == (
        True,
        True,
    )
    studio.name_file(tmp_path / "a.pdf")
    studio.press("Export a PDF")
    pdf = pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes())
    assert (len(pdf), pdf[0].get_size()) == (len(proof(studio).pages), pytest.approx((612, 792), abs=1))
    assert "6 counters on the board" in proof(studio, "VASSAL").note
    studio.name_file(tmp_path / "a.vmod")
    studio.press("Export a VASSAL module")
    assert len(Module(tmp_path / "a.vmod").all("PieceSlot")) == 8
    assert "the computer's game" in proof(studio, "Animation").note


def test_a_picture_too_large_is_refused_in_the_preview(studio):
    studio.open(blank(60, 60))
    studio.press("Publish")
    studio.publish.tabs.setCurrentIndex(1)
    studio.enter(studio.publish, "size", 800)
    assert "largest size that fits is 228%" in proof(studio).note == studio.publish.proof_view.picture.words


def test_a_finished_game_is_saved_as_a_gif_from_its_result(studio, tmp_path):
    game = studio.playtest(battle(size=(10, 8), units=6))
    studio.wait(lambda: game.outcome and studio.play.result.isVisible())
    studio.name_file(tmp_path / "a.gif")
    studio.press("Save as a GIF")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames > 3
    studio.press("Publish")
    assert "the game in Play" in proof(studio, "Animation").note


def test_a_pack_is_dropped_installed_played_updated_and_removed(studio, tmp_path):
    page, load = studio.window.start_page, QMimeData()
    load.setUrls([QUrl.fromLocalFile(str(write_pack(tmp_path / "1.HEXPACK", "1")))])
    studio.answer("Install", "© OpenStreetMap contributors")
    for kind in QDragEnterEvent, QDropEvent:
        QApplication.sendEvent(studio.window, kind(QPointF(9, 9), Qt.DropAction.CopyAction, load, LEFT, PLAIN))
    studio.wait(lambda: page.pack.isVisible())
    (tmp_path / "1.HEXPACK").unlink()
    studio.row(page.examples, "Großdeutschland")
    studio.answer("Start", kind="A test game")
    studio.press("Play", page)
    assert (saved(studio.game.scenario), studio.document.path) == (saved(awkward()), None)

    def update(dialog):
        studio.answer("Remove them, and install", "(version 1)")
        studio.press("Update the other", dialog)

    studio.expect(update)
    studio.window.open_path(write_pack(tmp_path / "2.hexpack", "2"))
    assert [one.manifest.about.edition for one in library.installed()] == ["2"]
    studio.press("Edit", page)
    assert (studio.workspace, studio.document.path) == (studio.map, None)
    studio.menu("Window", "Start page")

    def remove(dialog):
        studio.answer("Remove it")
        studio.press("Remove from the library", dialog)

    studio.expect(remove)
    studio.press("Its pack", page)
    assert (library.installed(), "drop a pack to install" in words_in(page)) == ([], True)


def test_unpacking_asks_before_it_overwrites_and_a_damaged_pack_is_refused(studio, tmp_path, home):
    pack, mine = write_pack(tmp_path / "a.hexpack", "1"), tmp_path / "out" / "a.scenario.json"
    mine.parent.mkdir()
    mine.write_text("my work")

    def unpack(dialog):
        for answer, content in ("Cancel", b"my work"), ("Replace them", saved(awkward())):
            studio.name_file(mine.parent)
            studio.answer(answer, "a.scenario.json")
            studio.press("Unpack to a folder", dialog)
            assert mine.read_bytes() == content
        studio.press("Close", dialog)

    studio.expect(unpack)
    studio.window.open_path(pack)
    pack.write_bytes(pack.read_bytes()[:900])
    studio.answer("OK", "a.hexpack: It is not a pack, or it is damaged")
    studio.window.open_path(pack)
    assert not (home / "library").exists()
