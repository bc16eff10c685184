"""Nothing is lost: to a crash, a failed save, another program, another window or a fault."""

import os
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QListWidget, QPlainTextEdit

from engine.disk.saving import backups_of
from engine.formats import files
from engine.play.campaign.model import Campaign
from studio.document.journal import lost_work
from studio.shell.faults import Faults
from tests.support.driver import LEFT, PLAIN, Driver, words_in
from tests.support.killing import kill, lost_by
from tests.support.makers import battle, blank, having, saved


@pytest.fixture
def mine(studio, tmp_path):
    """A file that is open, with one unsaved stroke."""
    files.save(blank(), path := tmp_path / "mine.scenario.json")
    studio.window.open_path(path)
    studio.document.camera.fit()
    studio.tile("woods")
    studio.drag((2, 2))
    return path


def journals(home):
    return list(home.glob("recovery/*.json"))


def orphan(studio, home):
    """Leave a copy of the journal as a crash would."""
    studio.wait(lambda: journals(home))
    (home / "recovery/dead.json").write_bytes(journals(home)[0].read_bytes())


@pytest.mark.parametrize("seed", [1, 3, 4, 6])
def test_after_a_kill_the_file_is_whole_and_the_next_start_offers_the_work(studio, tmp_path, home, seed):
    path, said, died = kill(seed, tmp_path)
    lost_by(path, said, died)
    if offered := [saved(work.content) for work in lost_work([])]:
        before = path and path.read_bytes()
        studio.answer("Recover it", str(path or "never saved"))
        studio.window.greet(None)
        assert ([saved(studio.document.scenario)], studio.document.path) == (offered, path)
        assert (studio.document.modified, path and path.read_bytes(), len(journals(home))) == (True, before, 1)
    assert offered or any(what == "saving" for what, _, _ in said)


def test_the_journal_follows_the_work_and_never_touches_the_designers_file(studio, mine, home):
    studio.wait(lambda: journals(home))
    assert (having(files.load(*journals(home)).board, "woods"), mine.read_bytes()) == ({(2, 2)}, saved(blank()))
    assert list(lost_work([])) == [], "a window that is alive keeps its own"
    for keys, kept in ("Ctrl+Z", False), ("Ctrl+Y", True), ("Ctrl+S", False):
        studio.keys(keys)
        studio.wait(lambda kept=kept: bool(journals(home)) == kept)
    studio.drag((3, 3))
    studio.wait(lambda: journals(home))
    studio.answer("Discard them")
    studio.window.close()
    assert list(home.glob("recovery/*")) == []


def test_lost_work_can_wait_or_be_discarded_and_a_damaged_journal_is_set_aside(studio, mine, home):
    orphan(studio, home)
    studio.answer("Later")
    studio.menu("File", "Recover unsaved work")
    (home / "recovery/torn.json").write_text("{")
    studio.answer("Discard it")
    studio.answer("OK", "torn.damaged")
    studio.menu("File", "Recover unsaved work")
    assert journals(home) == [studio.document.journal.file]


def test_recovered_work_still_notices_that_its_file_has_changed(studio, mine, home):
    orphan(studio, home)
    files.save(battle(), mine)
    studio.answer("Recover it")
    studio.answer("Discard them")
    studio.window.greet(None)
    studio.answer("Cancel", "has been changed by another program")
    studio.keys("Ctrl+S")
    assert mine.read_bytes() == saved(battle())


def test_a_campaign_that_was_never_saved_is_recovered(studio, home, tmp_path):
    def edit(dialog):
        studio.enter(dialog, "title", "East")
        orphan(studio, home)
        studio.answer("Discard them")
        studio.press("Close", dialog)

    def save(dialog):
        studio.answer("Save", "“East” has changes")
        studio.name_file(tmp_path / "east")
        studio.press("Close", dialog)

    studio.expect(edit)
    studio.window.commands.run("campaign_editor")
    studio.answer("Recover it", "“East” (never saved)")
    studio.expect(save)
    studio.window.greet(None)
    assert (files.load_as(Campaign, tmp_path / "east.campaign.json").about.title, journals(home)) == ("East", [])


def test_when_the_disk_is_full_the_save_says_so_and_the_journal_keeps_the_work(studio, mine, home, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    studio.wait(lambda: journals(home))
    monkeypatch.setattr(os, "fsync", full)
    studio.answer("OK", "No space left")
    studio.keys("Ctrl+S")
    studio.drag((4, 4))
    studio.wait(lambda: "not protected against a crash" in studio.window.hint.text())
    assert (studio.document.modified, mine.read_bytes()) == (True, saved(blank()))
    assert having(files.load(*journals(home)).board, "woods") == {(2, 2)}


def test_a_file_changed_on_disk_is_not_overwritten_unasked(studio, mine, tmp_path):
    mine.write_bytes(theirs := saved(battle()))
    studio.answer("Overwrite it", "has been changed by another program")
    studio.keys("Ctrl+S")
    assert (mine.read_bytes(), backups_of(mine)[0].read_bytes()) == (saved(studio.document.scenario), theirs)
    studio.keys("Ctrl+S")
    mine.write_bytes(theirs)
    studio.answer("Save under another name")
    studio.name_file(tmp_path / "other")
    studio.keys("Ctrl+S")
    assert (mine.read_bytes(), studio.document.path.name) == (theirs, "other.scenario.json")


def test_a_file_open_in_a_second_window_is_noticed(studio, mine, qtbot):
    studio._watch.stop()
    second = Driver(qtbot)
    try:
        second.answer("Open a copy", "already open in another window")
        second.window.open_path(mine)
        assert second.document.path is None
        second.answer("Open it anyway")
        second.window.open_path(mine)
        second.answer("Cancel", "is open in another window")
        second.keys("Ctrl+S")
    finally:
        second.close()
        studio._watch.start()
    studio.keys("Ctrl+S")
    assert not studio.document.modified


def test_a_backup_is_restored_from_the_file_menu_or_when_the_file_is_broken(studio, mine):
    for at in (3, 3), (4, 4):
        studio.keys("Ctrl+S")
        studio.drag(at)
    studio.keys("Ctrl+S")

    def choose(dialog):
        backups = dialog.findChild(QListWidget)
        assert (backups.count(), "12 × 10 hexes" in backups.item(0).text()) == (3, True)
        backups.setCurrentRow(1)
        studio.press("Restore", dialog)

    studio.expect(choose)
    studio.menu("File", "Restore a backup")
    assert (having(studio.board, "woods"), studio.document.modified, studio.document.path) == ({(2, 2)}, True, mine)
    assert len(having(files.load(mine).board, "woods")) == 3
    mine.write_text("{")
    studio.answer("Open the backup", "the file is cut short")
    studio.answer("Discard them")
    studio.window.open_path(mine)
    assert having(studio.board, "woods") == {(2, 2), (3, 3)}


@pytest.mark.qt_no_exception_capture
def test_a_fault_shows_its_log_once_and_the_document_survives(studio, mine, home, monkeypatch):
    def read(dialog):
        assert ("still open" in words_in(dialog), len(journals(home))) == (True, 1)
        studio.press("Copy the log", dialog)
        assert QApplication.clipboard().text() == dialog.findChild(QPlainTextEdit).toPlainText()
        studio.press("Carry on", dialog)

    def let_go(place):
        """Through the event loop. Called by QTest, PySide would hold the exception back and raise it elsewhere."""
        spot, up = QPointF(studio.point(place)), QEvent.Type.MouseButtonRelease
        QApplication.postEvent(studio.canvas, QMouseEvent(up, spot, spot, LEFT, Qt.MouseButton.NoButton, PLAIN))
        studio.wait(lambda: place in met and QApplication.clipboard().text())
        studio.up(place)

    def release(pointer):
        met.append(pointer.at)
        raise ZeroDivisionError(pointer.at)

    met = []
    QApplication.clipboard().clear()
    monkeypatch.setattr(sys, "excepthook", Faults(studio.window, studio.document).notice)
    with monkeypatch.context() as broken:
        broken.setattr(studio.canvas.tool, "release", release)
        studio.expect(read)
        for end in (7, 5), (9, 5):
            studio.down((5, 5)), studio.hover(end), let_go(end)
    assert "ZeroDivisionError" in QApplication.clipboard().text() in Path(home / "faults.log").read_text()
    studio.keys("Escape")
    studio.drag((8, 8))
    studio.keys("Ctrl+S")
    assert having(files.load(mine).board, "woods") == {(2, 2), (8, 8)}
