"""Opening, importing and saving, with the questions that go with them."""

import re
from pathlib import Path

from PySide6.QtWidgets import QApplication, QInputDialog, QWidget

from engine.disk.names import file_name
from engine.disk.saving import backups_of
from engine.examples import campaigns, examples
from engine.formats import files, library, packs
from engine.formats.imports import SUFFIXES, kind_of
from engine.formats.scenarios import OrderOfBattle
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.campaign.model import Campaign
from engine.play.game import GameRecord
from engine.rules.registry import ruleset_for, ruleset_named
from studio.document.document import Document
from studio.document.file_lock import FileLock, fingerprint
from studio.document.openers import CampaignFile, GameFile, Openers, SheetFile
from studio.document.recent_files import remember_file
from studio.importers.choosing import import_map, patterns
from studio.widgets.background import Cancelled
from studio.widgets.dialogs import ask, file_to_open, file_to_save, wait_for


def is_read_only(path: Path) -> bool:
    """Whether a file is an example or part of an installed pack, and so is never saved back to."""
    return path in (*examples().values(), *campaigns().values()) or library.holds(path)


def _is_backup(path: Path) -> bool:
    return re.fullmatch(r"\.bak\d", path.suffix) is not None


def _is_pack(path: Path) -> bool:
    return path.suffix.lower() == packs.SUFFIX


class FileActions:
    """What the File menu does.

    Each method raises `Cancelled` or `BadInput` if it does not finish, and the open scenario is then untouched.
    """

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window = window
        self._document = document
        self.openers = Openers()
        """Other parts of the studio register here to open games, campaigns, packs and sheets."""

    def settle(self) -> None:
        """End any gesture, and take in whatever is half typed."""
        self._document.interrupted.emit()
        if focused := QApplication.focusWidget():
            # A field reports its text as it loses the focus.
            focused.clearFocus()
            focused.setFocus()

    def offer_to_save(self) -> None:
        """Offer to save, before the open scenario is put away."""
        self.settle()
        document = self._document
        if document.modified:
            title = document.container.title if document.container else document.scenario.about.title
            question = f"“{title}” has changes that are not saved."
            if ask(self._window, "Save your work?", question, "Save", "Discard them") == "Save":
                self.save()

    def suggested_name(self) -> str:
        """A name, with no suffix, for a file that is made from the open scenario."""
        document = self._document
        return files.stem(document.path) if document.path else file_name(document.scenario.about.title)

    def save(self) -> None:
        """Save the open scenario or, if it is part of a campaign, the campaign."""
        if container := self._document.container:
            container.save(self._window)
        else:
            self._save_to(self._document.path)

    def save_as(self) -> None:
        """Save the open scenario under another name. One that is part of a campaign stays so, and a copy is saved."""
        if self._document.container:
            self.settle()
            self.save_copy(self._window, self._document.scenario)
        else:
            self._save_to(None)

    def save_copy(self, parent: QWidget, scenario: Scenario) -> None:
        """Ask where to save a scenario, as a file that is not then kept open."""
        lock = FileLock()
        self.save_locked(parent, scenario, lock, None)
        lock.release()

    def _save_to(self, path: Path | None) -> None:
        self.settle()
        document = self._document
        path = self.save_locked(self._window, document.scenario, document.file_lock, path)
        document.mark_saved()
        remember_file(path)
        self._mention_problems(path)

    def _mention_problems(self, path: Path) -> None:
        scenario = self._document.scenario
        ruleset = self._document.ruleset
        problems = wait_for(self._window, "Checking…", lambda _: ruleset.problems(scenario, False), cancellable=False)
        unfinished = [problem for problem in problems if problem.code != "doubt"]
        if unfinished:
            remark = f"Saved {path.name}, but it is unfinished: {unfinished[0].message}"
            if len(problems) > 1:
                remark += f" (and {len(problems) - 1} more in Problems)"
        elif problems:
            remark = f"Saved {path.name}. Problems has {counted(len(problems), 'thing')} to check from its import."
        else:
            return
        self._document.said.emit(remark)

    def save_locked(self, parent: QWidget, content: packs.Playable, lock: FileLock, path: Path | None) -> Path:
        """Save a scenario or a campaign, and move its lock to the file, which is returned.

        It asks where if there is no path, and before overwriting what another program or window has made.
        """
        kind = files.KINDS[type(content)]
        suffix = f".{kind}.json"
        name = files.stem(lock.path) if lock.path else file_name(content.about.title)
        while path is None or not self._may_overwrite(parent, lock, path):
            path = file_to_save(parent, f"Save the {kind}", name, f"{kind.capitalize()}s (*{suffix})", suffix)

        def save_and_fingerprint(_: object) -> str:
            files.save(content, path)
            return fingerprint(path)

        lock.take(path, wait_for(parent, f"Saving {path.name}…", save_and_fingerprint, cancellable=False))
        self._document.said.emit(f"Saved {path.name}.")
        return path

    def _may_overwrite(self, parent: QWidget, lock: FileLock, path: Path) -> bool:
        """Whether a path is safe to save to, or the designer wants it overwritten all the same."""
        if wait_for(parent, "Checking…", lambda _: lock.has_changed(path), cancellable=False):
            danger = "has been changed by another program or window since you opened or saved it"
        elif lock.is_open_elsewhere(path):
            danger = "is open in another window"
        else:
            return True
        question = f"{path.name} {danger}. If you overwrite it, what it holds now is kept as a backup."
        return ask(parent, "Overwrite it?", question, "Save under another name…", "Overwrite it") == "Overwrite it"

    def write(self, content: files.Content, path: Path) -> None:
        """Save something that is not open for editing, such as a map or a game."""
        wait_for(self._window, f"Saving {path.name}…", lambda _: files.save(content, path), cancellable=False)
        self._document.said.emit(f"Saved {path.name}.")

    def choose_and_open(self) -> None:
        kinds = f"Scenarios, maps, sheets, games and packs (*.hexpack {patterns(*SUFFIXES)});;All files (*)"
        self.open(file_to_open(self._window, "Open", kinds))

    def read(self, path: Path, *others: Path) -> files.Content:
        """What a file of any kind holds. The others count only if they are all files of real ground."""
        if _is_pack(path):
            return self._choose_from(self._load_pack(path))
        opening = f"Opening {path.name}…"
        if foreign_kind := wait_for(self._window, opening, lambda _: kind_of(path)):
            return import_map(self._window, self._document.tilesets, foreign_kind, [path, *others])
        return wait_for(self._window, opening, lambda _: files.load(path))

    def open(self, path: Path, *others: Path) -> None:
        """Open a file of any kind, in whichever part of the studio suits it."""
        if _is_pack(path):
            self.openers.open(self._load_pack(path))
            return
        if wait_for(self._window, f"Opening {path.name}…", lambda _: kind_of(path)) == "sheet":
            self.openers.open(SheetFile(path))
            return
        # It is taken first, so that a change made during the reading is noticed too.
        fingerprint_as_read = fingerprint(path) if path.suffix.lower() == ".json" else ""
        try:
            content = self.read(path, *others)
        except BadInput as failure:
            backups = backups_of(path)
            if not backups:
                raise
            ask(self._window, "Open a backup?", f"{failure}\nIt has a backup.", "Open the backup")
            self.restore(path, backups[0])
            return
        if isinstance(content, Campaign):
            self.openers.open(CampaignFile(content, None if is_read_only(path) else path))
        elif isinstance(content, GameRecord):
            self.offer_to_save()
            self.openers.open(GameFile(content, path))
        else:
            self._open_in_editor(content, path, fingerprint_as_read)

    def _open_in_editor(self, content: Scenario | Board | OrderOfBattle, path: Path, fingerprint_as_read: str) -> None:
        """Only a scenario file of the designer's own is saved back to. Anything else becomes a new scenario."""
        document = self._document
        saves_back = isinstance(content, Scenario) and not is_read_only(path) and not _is_backup(path)
        if saves_back and document.file_lock.is_open_elsewhere(path):
            question = f"{path.name} is already open in another window."
            answer = ask(self._window, "Open it twice?", question, "Open a copy", "Open it anyway")
            saves_back = answer == "Open it anyway"
        last_saved_at = document.saved_at
        self.offer_to_save()
        if document.saved_at != last_saved_at and document.path and document.path.samefile(path):
            # The open scenario has just been saved over the very file that was read.
            content = files.load_as(Scenario, path)
            fingerprint_as_read = fingerprint(path)
        is_imported = isinstance(content, Board) and not path.name.lower().endswith(".map.json")
        scenario = self._as_scenario(content, files.stem(path))
        document.open(scenario, path if saves_back else None, unsaved=is_imported, fingerprint=fingerprint_as_read)
        if not is_read_only(path):
            remember_file(path)

    def restore(self, path: Path, backup: Path) -> None:
        """Open a backup as unsaved changes to its file, which is not touched until they are saved."""
        content = wait_for(self._window, f"Opening {backup.name}…", lambda _: files.load(backup))
        if not isinstance(content, Scenario):
            self.open(backup)
            return
        self.offer_to_save()
        self._document.open(content, path, unsaved=True, fingerprint=fingerprint(path))
        self._document.said.emit(f"Restored {backup.name}. Save to keep it.")

    def start_from_real_ground(self) -> None:
        """Open a new scenario on a map of a real place."""
        board = import_map(self._window, self._document.tilesets, "earth", [])
        self.offer_to_save()
        name = next((label.name for label in board.labels.values()), "Real ground")
        self._document.open(self._as_scenario(board, name), unsaved=True)

    def _load_pack(self, path: Path) -> packs.Pack:
        return wait_for(self._window, f"Opening {path.name}…", lambda _: packs.load_pack(path))

    def _choose_from(self, pack: packs.Pack) -> packs.Playable:
        """One of a pack's scenarios or campaigns. It asks which only if there are several."""
        names = [offering.file for offering in pack.manifest.offerings]
        if len(names) == 1:
            return pack.playable(names[0])
        name, is_chosen = QInputDialog.getItem(self._window, "Open", "Which scenario?", names, editable=False)
        if not is_chosen:
            raise Cancelled
        return pack.playable(name)

    def _as_scenario(self, content: Scenario | Board | OrderOfBattle, title: str) -> Scenario:
        """A scenario as it is, or else a new one around a map or some forces."""
        if isinstance(content, Scenario):
            return content
        if isinstance(content, OrderOfBattle):
            scenario = content.forces
            blank = ruleset_named(scenario.ruleset).new_scenario(Board.blank(self._document.board.grid))
            scenario.board = blank.board
            scenario.settings = blank.settings
            scenario.environment = blank.environment
        else:
            scenario = ruleset_for(content).new_scenario(content)
        scenario.about = scenario.about.but(title=title)
        return scenario
