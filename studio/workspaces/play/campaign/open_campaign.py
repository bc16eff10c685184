"""The campaign that is being edited, with its file, its journal, and whichever scenario of it is in the studio."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.formats import files
from engine.play.campaign.model import Campaign
from engine.rules.registry import ruleset_named
from studio.document.document import Document, blank_scenario
from studio.document.file_actions import FileActions, is_read_only
from studio.document.file_lock import FileLock, fingerprint
from studio.document.journal import Journal
from studio.document.openers import CampaignFile
from studio.widgets.dialogs import ask, file_to_open, wait_for


class OpenCampaign(QObject):
    """It stays open while the campaign editor shows it, or the studio has one of its scenarios.

    It is then the document's `Container`, so that saving, and the question before anything is put away, cover it all.
    Any method that asks something may raise `Cancelled` or `BadInput`, and has then changed nothing.
    """

    def __init__(self, document: Document, file_actions: FileActions, file: CampaignFile) -> None:
        super().__init__(document)
        self._document = document
        self._file_actions = file_actions
        self.campaign = file.campaign
        """Edits in the studio are in it once `take_edits` has been called."""
        self._saved = None if file.recovered else file.campaign
        """The campaign as it was last opened or saved."""
        self.chapter_in_studio: str | None = None
        self._state_taken = 0
        """The state of the studio's history when its scenario was last the same as the chapter's."""
        self._is_in_editor = False
        self._file_lock = FileLock()
        self.journal = Journal(self, self._file_lock, self._unsaved_work)
        self.journal.failed.connect(document.said)
        document.history_changed.connect(self.journal.write_soon)
        if file.recovered:
            self._file_lock.take(file.path, file.recovered.fingerprint)
            self.journal.adopt(file.recovered)
        elif file.path:
            self._file_lock.take(file.path, fingerprint(file.path))

    @property
    def title(self) -> str:
        return self.campaign.about.title

    @property
    def modified(self) -> bool:
        return self._has_edits_to_take or self.campaign != self._saved

    def is_from(self, file: CampaignFile) -> bool:
        """Whether a file that is being opened is its own."""
        path = self._file_lock.path
        return bool(path and file.path and not file.recovered and path.resolve() == file.path.resolve())

    def change(self, campaign: Campaign) -> None:
        """Take a change from the campaign editor. The studio puts its scenario away if that has been replaced."""
        id = self.chapter_in_studio
        before = self.campaign
        self.campaign = campaign
        if id and (id not in campaign.chapters or campaign.chapters[id].scenario is not before.chapters[id].scenario):
            self._document.open(blank_scenario())
        # The window says whether the campaign is saved, and the journal listens too.
        self._document.history_changed.emit()

    @property
    def _has_edits_to_take(self) -> bool:
        return self.chapter_in_studio is not None and self._document.history.state != self._state_taken

    def _with_edits(self) -> Campaign:
        id = self.chapter_in_studio
        if id is None or not self._has_edits_to_take:
            return self.campaign
        return self.campaign.with_chapter(id, self.campaign.chapters[id].with_scenario(self._document.scenario.copy()))

    def _unsaved_work(self) -> Campaign | None:
        return self._with_edits() if self.modified else None

    def take_edits(self) -> None:
        """Bring into the campaign whatever has been done to its scenario in the studio."""
        self._file_actions.settle()
        self.campaign = self._with_edits()
        self._state_taken = self._document.history.state

    def open_chapter(self, id: str) -> None:
        """Open a chapter's scenario in the studio, having offered to save any other work that is there."""
        if id == self.chapter_in_studio:
            return
        ruleset_named(self.campaign.chapters[id].scenario.ruleset)
        if self.chapter_in_studio is None:
            self._file_actions.offer_to_save()
        self.take_edits()
        self.chapter_in_studio = None
        self._document.open(self.campaign.chapters[id].scenario.copy(), container=self)
        self.chapter_in_studio = id
        self._state_taken = self._document.history.state

    def save(self, parent: QWidget) -> None:
        self._save_to(parent, self._file_lock.path)

    def save_as(self, parent: QWidget) -> None:
        self._save_to(parent, None)

    def _save_to(self, parent: QWidget, path: Path | None) -> None:
        self.take_edits()
        self._file_actions.save_locked(parent, self.campaign, self._file_lock, path)
        self._saved = self.campaign
        self.journal.write_soon()
        if self.chapter_in_studio:
            self._document.mark_saved()

    def offer_to_save(self, parent: QWidget) -> None:
        """Offer to save any changes."""
        self.take_edits()
        question = f"“{self.title}” has changes that are not saved."
        if self.modified and ask(parent, "Save your work?", question, "Save", "Discard them") == "Save":
            self.save(parent)

    def open_another(self, parent: QWidget) -> None:
        """Ask for a campaign file, and go on with that instead."""
        self.offer_to_save(parent)
        path = file_to_open(parent, "Open a campaign", "Campaigns (*.campaign.json)")
        fingerprint_as_read = fingerprint(path)
        self._saved = wait_for(parent, f"Opening {path.name}…", lambda _: files.load_as(Campaign, path))
        self._file_lock.take(None if is_read_only(path) else path, fingerprint_as_read)
        self.change(self._saved)

    def enter_editor(self) -> None:
        self.take_edits()
        self._is_in_editor = True

    def leave_editor(self) -> None:
        self._is_in_editor = False
        self._close_if_unused()

    def let_go(self) -> None:
        """The studio is putting its scenario away."""
        self.chapter_in_studio = None
        self._close_if_unused()

    def _close_if_unused(self) -> None:
        if not self._is_in_editor and self.chapter_in_studio is None:
            self._document.history_changed.disconnect(self.journal.write_soon)
            self.journal.close()
            self._file_lock.release()
            self.deleteLater()
