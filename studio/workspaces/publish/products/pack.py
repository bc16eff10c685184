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
from studio.publish.packing import NamedContent, build_pack, cover_for, faults
from studio.widgets.dialogs import ask, files_to_open, preferences, reporting_errors, wait_for
from studio.widgets.forms.base import NO_SCENARIO
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, configured, label, row
from studio.workspaces.publish.products.base import Product, Proof, Work

_DETAIL_FIELDS = "title", "author", "edition", "licence", "briefing", "credits"


class _PackChoices(Declared):
    name: str = Field(default="", title="Pack's title", description="Left empty, it is the scenario's.")


def _preference_key(scenario_path: Path) -> str:
    """Where a scenario's pack is remembered. The path is in hexadecimal, since a key may not hold slashes."""
    return f"packs/{bytes(scenario_path).hex()}"


class PackProduct(Product):
    """A pack for other players. Its title and the other files in it are remembered for each scenario file."""

    id = "pack"
    title = "Pack"
    verb = "Export a pack…"
    icon_name = "package-variant-closed"
    keys = "Ctrl+E"
    about = "One file with all that is needed to play. Anyone with Hexfront can install it."
    kind = "Packs"
    suffixes = (packs.SUFFIX,)
    choices = _PackChoices

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(document, window)
        self.details = Group(describe(About).only(*_DETAIL_FIELDS), NO_SCENARIO)
        self.form = Group(describe(_PackChoices), NO_SCENARIO)
        self.others = configured(QListWidget(), maximumHeight=72, accessibleName="Also in this pack")
        self._other_paths: list[Path] = []
        self._recalled_for: Scenario | None = None
        """The scenario whose remembered title and files are on show."""
        self._remove_button = button("Remove", self._remove, "close")
        buttons = row(button("Add scenarios or campaigns…", self._add, "plus"), self._remove_button)
        self.hold(column(self.details, label("Also in this pack", "section"), self.others, buttons, self.form))
        self.details.edited.connect(self._write_details)
        self.form.edited.connect(self._remember)

    def _write_details(self) -> None:
        self.document.do("Edit the details", SetPart("about", About(**self.details.value)))

    def follow_scenario(self) -> None:
        scenario = self.document.scenario
        self.details.set_value(scenario.about.model_dump(mode="json"))
        if scenario is not self._recalled_for:
            self._recalled_for = scenario
            self._recall()

    def _recall(self) -> None:
        """Show the title and the other files that were last used with this scenario's file."""
        path = self.document.path
        remembered = preferences().value(_preference_key(path), [], list) if path else []
        if not isinstance(remembered, list) or not remembered:
            remembered = [""]
        title, *other_files = remembered
        self._other_paths = [Path(file) for file in other_files]
        self.form.set_value({"name": title})
        self._list_others()

    def _remember(self) -> None:
        if path := self.document.path:
            preferences().setValue(_preference_key(path), [self.form.value["name"], *map(str, self._other_paths)])
        self._list_others()
        self.changed.emit()

    def _list_others(self) -> None:
        self.others.clear()
        self.others.addItems([path.name for path in self._other_paths])
        self.others.setCurrentRow(len(self._other_paths) - 1)
        for part in self.others, self._remove_button:
            part.setVisible(bool(self._other_paths))

    def _add(self) -> None:
        with reporting_errors(self):
            for path in files_to_open(self, "Add to the pack", "Scenarios and campaigns (*.json)"):
                self._add_file(path)
        self._remember()

    def _add_file(self, path: Path) -> None:
        # It is opened now only so that one that cannot be is refused at once.
        wait_for(self, f"Opening {path.name}…", lambda _: packs.load_playable(path))
        if path != self.document.path and path not in self._other_paths:
            self._other_paths.append(path)

    def _remove(self) -> None:
        del self._other_paths[self.others.currentRow()]
        self._remember()

    def _reading(self, scenario: Scenario) -> Callable[[], list[NamedContent]]:
        """A function, for any thread, that reads all that goes into the pack."""
        other_paths = list(self._other_paths)
        own_path = self.document.path
        own_name = files.stem(own_path) if own_path else file_name(scenario.about.title)

        def read() -> list[NamedContent]:
            others = [(files.stem(path), packs.load_playable(path)) for path in other_paths]
            return [(own_name, scenario), *others]

        return read

    def _packing(self, scenario: Scenario) -> Work[packs.Pack]:
        read_contents = self._reading(scenario)
        title = self.form.value["name"].strip()

        def work(progress: Progress) -> packs.Pack:
            contents = read_contents()
            return build_pack(contents, cover_for(contents, title=title), progress)

        return work

    def confirm(self) -> None:
        read_contents = self._reading(self.document.scenario.copy())
        found = wait_for(self.dialog_parent, "Checking…", lambda _: list(faults(read_contents())))
        if found:
            ask(self.dialog_parent, "Export it unfinished?", f"It cannot be played yet. {found[0]}", "Export it anyway")
        self._remember()

    def proof(self, scenario: Scenario, page: int) -> Work[Proof]:
        make_pack = self._packing(scenario)
        return lambda progress: Proof(note="This is what players will see.", pack=make_pack(progress))

    def export(self, scenario: Scenario, path: Path) -> Work[str]:
        make_pack = self._packing(scenario)

        def work(progress: Progress) -> str:
            packs.save_pack(make_pack(progress), path)
            return ""

        return work
