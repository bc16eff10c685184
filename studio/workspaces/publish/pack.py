"""Making a pack of the open scenario and any others."""

from collections.abc import Callable
from pathlib import Path

from pydantic import Field
from PySide6.QtWidgets import QListWidget, QWidget

from engine.disk.names import file_name
from engine.edit.edits import SetPart
from engine.formats import files, packs
from engine.model.fields import Declared, describe
from engine.model.records import About
from engine.model.scenario import Scenario
from studio.document.document import Document
from studio.publish.drawing import Progress
from studio.publish.packing import Named, cover_for, faults, gather
from studio.widgets.dialogs import ask, files_to_open, preferences, reporting, wait_for
from studio.widgets.forms.base import NO_SCENARIO
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, configured, label, row
from studio.workspaces.publish.products import Product, Proof

_DETAILS = "title", "author", "edition", "licence", "briefing", "credits"


class _Naming(Declared):
    name: str = Field(default="", title="Pack's title", description="Left empty, it is the scenario's.")


class PackProduct(Product):
    """Its title and the other files are remembered for each scenario file."""

    id = "pack"
    title = "Pack"
    verb = "Export a pack…"
    icon_name = "package-variant-closed"
    keys = "Ctrl+E"
    about = "One file with all that is needed to play. Anyone with Hexfront can install it."
    kind = "Packs"
    suffixes = (packs.SUFFIX,)
    choices = _Naming

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(document, window)
        self.details = Group(describe(About).only(*_DETAILS), NO_SCENARIO)
        self.form = Group(describe(_Naming), NO_SCENARIO)
        self.others = configured(QListWidget(), maximumHeight=72, accessibleName="Also in this pack")
        self._paths = list[Path]()
        self._scenario = list[Scenario]()
        self._remove_button = button("Remove", self._remove, "close")
        buttons = row(button("Add scenarios or campaigns…", self._add, "plus"), self._remove_button)
        self.hold(column(self.details, label("Also in this pack", "section"), self.others, buttons, self.form))
        self.details.edited.connect(
            lambda: document.do("Edit the details", SetPart("about", About(**self.details.value)))
        )
        self.form.edited.connect(self._keep)

    @property
    def _memory(self) -> str:
        return f"packs/{bytes(self.document.path or Path()).hex()}"

    def follow(self) -> None:
        self.details.set_value(self.document.scenario.about.model_dump(mode="json"))
        if self._scenario != [self.document.scenario]:
            kept = preferences().value(self._memory, [], list) if self.document.path else []
            title, *names = kept if isinstance(kept, list) and kept else [""]
            self._scenario = [self.document.scenario]
            self._paths = list(map(Path, names))
            self.form.set_value({"name": title})
            self._list()

    def _list(self) -> None:
        self.others.clear()
        self.others.addItems([path.name for path in self._paths])
        self.others.setCurrentRow(len(self._paths) - 1)
        for part in self.others, self._remove_button:
            part.setVisible(bool(self._paths))

    def _keep(self) -> None:
        if self.document.path:
            preferences().setValue(self._memory, [self.form.value["name"], *map(str, self._paths)])
        self._list()
        self.changed.emit()

    def _add(self) -> None:
        with reporting(self):
            for path in files_to_open(self, "Add to the pack", "Scenarios and campaigns (*.json)"):
                wait_for(self, f"Opening {path.name}…", lambda _, path=path: packs.load_playable(path))  # type: ignore[misc]
                self._paths += [path] * (path not in (*self._paths, self.document.path))
        self._keep()

    def _remove(self) -> None:
        del self._paths[self.others.currentRow()]
        self._keep()

    def _contents(self, scenario: Scenario) -> Callable[[], list[Named]]:
        paths = list(self._paths)
        own = self.document.path
        name = files.stem(own) if own else file_name(scenario.about.title)
        return lambda: [(name, scenario), *((files.stem(path), packs.load_playable(path)) for path in paths)]

    def _gathering(self, scenario: Scenario) -> Callable[[Progress], packs.Pack]:
        reading = self._contents(scenario)
        title = self.form.value["name"].strip()
        return lambda progress: gather(contents := reading(), cover_for(contents, title=title), progress)

    def confirm(self) -> None:
        reading = self._contents(self.document.scenario.copy())
        if found := wait_for(self.owner, "Checking…", lambda _: list(faults(reading()))):
            ask(self.owner, "Export it unfinished?", f"It cannot be played yet. {found[0]}", "Export it anyway")
        self._keep()

    def proof(self, scenario: Scenario, page: int) -> Callable[[Progress], Proof]:
        gathering = self._gathering(scenario)
        return lambda progress: Proof(note="This is what players will see.", pack=gathering(progress))

    def export(self, scenario: Scenario, path: Path) -> Callable[[Progress], str]:
        gathering = self._gathering(scenario)

        def work(progress: Progress) -> str:
            packs.save_pack(gathering(progress), path)
            return ""

        return work
