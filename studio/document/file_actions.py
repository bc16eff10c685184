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
from engine.play.campaign.model import Campaign
from engine.play.game import GameRecord
from engine.rules.registry import ruleset_for, ruleset_named
from studio.document.document import Document
from studio.document.file_lock import FileLock, fingerprint
from studio.document.openers import CampaignFile, GameFile, Openers, SheetFile
from studio.importers.choosing import bring_in, patterns
from studio.widgets.background import Cancelled
from studio.widgets.dialogs import ask, file_to_open, file_to_save, preferences, wait_for

_MOST_RECENT = 10


def recent_files() -> list[Path]:
    names = preferences().value("recent", [], list)
    return [Path(name) for name in (names if isinstance(names, list) else []) if Path(name).is_file()]


def is_read_only(path: Path) -> bool:
    """Whether it is an example or part of an installed pack, and so is never saved back to."""
    return path in (*examples().values(), *campaigns().values()) or library.holds(path)


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    preferences().setValue("recent", [str(one) for one in paths][:_MOST_RECENT])


class FileActions:
    """Each method raises `Cancelled` or `BadInput` if it does not finish, and the open scenario is then untouched."""

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window = window
        self._document = document
        self.openers = Openers()

    def settle(self) -> None:
        """End any gesture, and take in whatever is half typed."""
        self._document.interrupted.emit()
        if focused := QApplication.focusWidget():
            focused.clearFocus()
            focused.setFocus()

    def keep_work(self) -> None:
        """Offer to save, before the open scenario is put away."""
        self.settle()
        if self._document.modified:
            question = f"“{self._document.scenario.about.title}” has changes that are not saved."
            if ask(self._window, "Save your work?", question, "Save", "Discard them") == "Save":
                self.save()

    def suggested_name(self) -> str:
        document = self._document
        return files.stem(document.path) if document.path else file_name(document.scenario.about.title)

    def save(self) -> None:
        self._save_to(self._document.path)

    def save_as(self) -> None:
        self._save_to(None)

    def save_claimed(self, parent: QWidget, content: packs.Playable, claim: FileLock, path: Path | None) -> Path:
        """Asks where, if there is no path, and before overwriting what another program or window has made."""
        kind = files.KINDS[type(content)]
        name = files.stem(claim.path) if claim.path else file_name(content.about.title)
        while path is None or self._backs_off(parent, claim, path):
            path = file_to_save(
                parent, f"Save the {kind}", name, f"{kind.capitalize()}s (*.{kind}.json)", f".{kind}.json"
            )

        def work(_: object) -> str:
            files.save(content, path)
            return fingerprint(path)

        claim.take(path, wait_for(parent, f"Saving {path.name}…", work, cancellable=False))
        self._document.said.emit(f"Saved {path.name}.")
        return path

    def _backs_off(self, parent: QWidget, claim: FileLock, path: Path) -> bool:
        if wait_for(parent, "Checking…", lambda _: claim.has_changed(path), cancellable=False):
            danger = "has been changed by another program or window since you opened or saved it"
        elif claim.is_open_elsewhere(path):
            danger = "is open in another window"
        else:
            return False
        question = f"{path.name} {danger}. If you overwrite it, what it holds now is kept as a backup."
        return ask(parent, "Overwrite it?", question, "Save under another name…", "Overwrite it") != "Overwrite it"

    def _save_to(self, path: Path | None) -> None:
        self.settle()
        path = self.save_claimed(self._window, self._document.scenario, self._document.claim, path)
        self._document.mark_saved()
        _remember(path)
        document = self._document
        if unfinished := wait_for(
            self._window, "Checking…", lambda _: document.ruleset.problems(document.scenario, False), False
        ):
            others = f" (and {len(unfinished) - 1} more in Problems)" * (len(unfinished) > 1)
            document.said.emit(f"Saved {path.name}, but it is unfinished: {unfinished[0].message}{others}")

    def write(self, content: files.Content, path: Path) -> None:
        wait_for(self._window, f"Saving {path.name}…", lambda _: files.save(content, path), cancellable=False)
        self._document.said.emit(f"Saved {path.name}.")

    def choose_and_open(self) -> None:
        kinds = f"Scenarios, maps, sheets, games and packs (*.hexpack {patterns(*SUFFIXES)});;All files (*)"
        self.open(file_to_open(self._window, "Open", kinds))

    def read(self, path: Path, *others: Path) -> files.Content:
        """What a file of any kind holds. The others count only if they are all files of real ground."""
        suffix = path.suffix.lower()
        doing = f"Opening {path.name}…"
        if suffix == packs.SUFFIX:
            return self._one_of(self._pack(path))
        if kind := wait_for(self._window, doing, lambda _: kind_of(path)):
            return bring_in(self._window, self._document.tilesets, kind, [path, *others])
        return wait_for(self._window, doing, lambda _: files.load(path))

    def open(self, path: Path, *others: Path) -> None:
        """Only a scenario file of the designer's own is saved back to. Anything else becomes a new scenario."""
        if path.suffix.lower() == packs.SUFFIX:
            self.openers.open(self._pack(path))
            return
        if wait_for(self._window, f"Opening {path.name}…", lambda _: kind_of(path)) == "sheet":
            self.openers.open(SheetFile(path))
            return
        seen = fingerprint(path) if path.suffix.lower() == ".json" else ""
        try:
            content = self.read(path, *others)
        except BadInput as failure:
            if not (backups := backups_of(path)):
                raise
            ask(self._window, "Open a backup?", f"{failure}\nIt has a backup.", "Open the backup")
            self.restore(path, backups[0])
            return
        if isinstance(content, Campaign):
            self.openers.open(CampaignFile(content, None if is_read_only(path) else path))
            return
        own = isinstance(content, Scenario) and not is_read_only(path)
        saved_before = self._document.saved_at
        if own and self._document.claim.is_open_elsewhere(path):
            question = f"{path.name} is already open in another window."
            own = ask(self._window, "Open it twice?", question, "Open a copy", "Open it anyway") != "Open a copy"
        self.keep_work()
        if isinstance(content, GameRecord):
            self.openers.open(GameFile(content, path))
            return
        if self._document.saved_at != saved_before and self._document.path and self._document.path.samefile(path):
            content = files.load_as(Scenario, path)
            seen = fingerprint(path)
        own &= not re.fullmatch(r"\.bak\d", path.suffix)
        imported = isinstance(content, Board) and not path.name.lower().endswith(".map.json")
        self._document.open(self._as_scenario(content, files.stem(path)), path if own else None, imported, seen)
        if not is_read_only(path):
            _remember(path)

    def restore(self, path: Path, backup: Path) -> None:
        """Open a backup as unsaved changes to its file, which is not touched until they are saved."""
        content = wait_for(self._window, f"Opening {backup.name}…", lambda _: files.load(backup))
        if not isinstance(content, Scenario):
            self.open(backup)
            return
        self.keep_work()
        self._document.open(content, path, unsaved=True, seen=fingerprint(path))
        self._document.said.emit(f"Restored {backup.name}. Save to keep it.")

    def start_from_real_ground(self) -> None:
        board = bring_in(self._window, self._document.tilesets, "earth", [])
        self.keep_work()
        name = next((label.name for label in board.labels.values()), "Real ground")
        self._document.open(self._as_scenario(board, name), unsaved=True)

    def _pack(self, path: Path) -> packs.Pack:
        return wait_for(self._window, f"Opening {path.name}…", lambda _: packs.load_pack(path))

    def _one_of(self, pack: packs.Pack) -> packs.Playable:
        names = [offering.file for offering in pack.manifest.offerings]
        name = names[0]
        chosen = True
        if len(names) > 1:
            name, chosen = QInputDialog.getItem(self._window, "Open", "Which scenario?", names, editable=False)
        if not chosen:
            raise Cancelled
        return pack.playable(name)

    def _as_scenario(self, content: Scenario | Board | OrderOfBattle, name: str) -> Scenario:
        if isinstance(content, Scenario):
            return content
        if isinstance(content, OrderOfBattle):
            scenario = content.forces
            fresh = ruleset_named(scenario.ruleset).new_scenario(Board.blank(self._document.board.grid))
            scenario.board = fresh.board
            scenario.settings = fresh.settings
            scenario.environment = fresh.environment
        else:
            scenario = ruleset_for(content).new_scenario(content)
        scenario.about = scenario.about.but(title=name)
        return scenario
