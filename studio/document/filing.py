"""Opening, importing and saving, with the questions that go with them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QInputDialog, QWidget

from engine.disk.names import file_name
from engine.examples import campaigns, examples
from engine.formats import files, library, packs
from engine.formats.imports import SUFFIXES, kind_of
from engine.formats.scenarios import OrderOfBattle
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.play.campaign import Campaign
from engine.play.game import GameRecord
from engine.rules.registry import ruleset_for, ruleset_named
from studio.document.document import Document
from studio.importers.choosing import bring_in, patterns
from studio.widgets.dialogs import Cancelled, ask, file_to_open, file_to_save, preferences, tell, wait_for

_MOST_RECENT = 10


def recent_files() -> list[Path]:
    names = preferences().value("recent", [], list)
    return [Path(name) for name in (names if isinstance(names, list) else []) if Path(name).is_file()]


def is_lent(path: Path) -> bool:
    """Whether it is an example or part of an installed pack, and so is never saved back to."""
    return path in (*examples().values(), *campaigns().values()) or library.holds(path)


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    preferences().setValue("recent", [str(one) for one in paths][:_MOST_RECENT])


class Filing:
    """Each method raises `Cancelled` or `BadInput` if it does not finish, and the open scenario is then untouched."""

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window, self._document = window, document
        self.play: Callable[[GameRecord | Campaign | Scenario, Path | None], None] = lambda content, path: None
        """What takes up a saved game or a campaign that is opened or, with no path, begins a game of something."""
        self.show_pack: Callable[[packs.Pack], None] = lambda pack: None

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
        self._save_to(self._document.path) if self._document.path else self.save_as()

    def save_as(self) -> None:
        self.settle()
        kinds = "Scenarios (*.scenario.json)"
        self._save_to(file_to_save(self._window, "Save the scenario", self.suggested_name(), kinds, ".scenario.json"))

    def _save_to(self, path: Path) -> None:
        self.settle()
        self.write(self._document.scenario, path)
        self._document.mark_saved(path)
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
        kinds = f"Scenarios, maps, games and packs (*.hexpack {patterns(*SUFFIXES)});;All files (*)"
        self.open(file_to_open(self._window, "Open", kinds))

    def read(self, path: Path, *others: Path) -> tuple[files.Content, list[str]]:
        """What a file of any kind holds, and warnings of whatever was lost in importing it.

        The others count only if they are all files of real ground.
        """
        suffix, doing = path.suffix.lower(), f"Opening {path.name}…"
        if suffix == packs.SUFFIX:
            return self._one_of(self._pack(path)), []
        if kind := wait_for(self._window, doing, lambda _: kind_of(path)):
            return bring_in(self._window, self._document.tilesets, kind, [path, *others])
        return wait_for(self._window, doing, lambda _: files.load(path)), []

    def open(self, path: Path, *others: Path) -> None:
        """Only a scenario file of the designer's own is saved back to. Anything else becomes a new scenario."""
        if path.suffix.lower() == packs.SUFFIX:
            self.show_pack(self._pack(path))
            return
        content, warnings = self.read(path, *others)
        saved_before = self._document.saved_at
        if not isinstance(content, Campaign):
            self.keep_work()
        if isinstance(content, GameRecord | Campaign):
            self.play(content, path)
            return
        if self._document.saved_at != saved_before and self._document.path and self._document.path.samefile(path):
            content = files.load_as(Scenario, path)
        own = isinstance(content, Scenario) and not is_lent(path)
        self._document.open(self._as_scenario(content, files.stem(path)), path if own else None)
        if not is_lent(path):
            _remember(path)
        if warnings:
            tell(self._window, "Imported, with gaps", "\n".join(warnings))

    def start_from_real_ground(self) -> None:
        board, _ = bring_in(self._window, self._document.tilesets, "earth", [])
        self.keep_work()
        self._document.open(self._as_scenario(board, next((one.name for one in board.labels.values()), "Real ground")))

    def _pack(self, path: Path) -> packs.Pack:
        return wait_for(self._window, f"Opening {path.name}…", lambda _: packs.load_pack(path))

    def _one_of(self, pack: packs.Pack) -> packs.Playable:
        names = [one.file for one in pack.manifest.offerings]
        name, chosen = names[0], True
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
            scenario.board, scenario.settings, scenario.environment = fresh.board, fresh.settings, fresh.environment
        else:
            scenario = ruleset_for(content).new_scenario(content)
        scenario.about = scenario.about.but(title=name)
        return scenario
