"""The commands that import and export sheets."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.edit.edits import Edit, together
from engine.edit.forces import adopt_forces, forces_lost
from engine.formats.imports import SUFFIXES as READABLE_SUFFIXES
from engine.formats.imports import TITLES
from engine.formats.sheets.exporting import ORBAT_SUFFIX, SUFFIXES, export_orbat, export_sheet
from engine.formats.sheets.joining import joined
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.reading import read_sheet
from engine.formats.sheets.sheet import Sheet
from engine.model.words import counted
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.document.openers import SheetFile
from studio.widgets.account_view import asking_for_encoding
from studio.widgets.commands import Command
from studio.widgets.dialogs import ask, file_to_open, file_to_save, run_dialog, wait_for
from studio.workspaces.forces.sheets.dialog import SheetDialog
from studio.workspaces.shared.changing_rules import change_rules
from studio.workspaces.shared.deleting import agree_to_loose_ends

_ORBAT_MAPPER = "For ORBAT Mapper"
_WHICH_KIND = "Which kind of sheet? XLSX is the safest to edit, since a spreadsheet may take 1/7 in a CSV for a date."


class SheetCommands:
    """These work from any workspace."""

    def __init__(self, window: QWidget, document: Document, file_actions: FileActions) -> None:
        self._window = window
        self._document = document
        self._file_actions = file_actions

    def commands(self) -> list[Command]:
        return [
            Command(
                "import_sheet",
                "Import a sheet…",
                self._choose_and_import,
                icon="table-arrow-left",
                menu="File/3",
                help="Forces from a spreadsheet, a counter list or ORBAT Mapper.",
            ),
            Command("export_sheet", "Export a sheet…", self._export, icon="table-arrow-right", menu="File/3"),
        ]

    def _choose_and_import(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in READABLE_SUFFIXES["sheet"])
        path = file_to_open(self._window, "Import a sheet", f"{TITLES['sheet']} ({patterns});;All files (*)")
        self._file_actions.openers.open(SheetFile(path))

    def import_from(self, path: Path) -> None:
        """Preview a sheet, and then bring its forces in as one undo step. Raises `Cancelled` or `BadInput`."""
        window = self._window
        document = self._document

        def read(encoding: str) -> Sheet:
            return wait_for(window, f"Reading {path.name}…", lambda _: read_sheet(path, Mapping(encoding=encoding)))

        self._file_actions.settle()
        sheet, encoding = asking_for_encoding(window, read)
        dialog = SheetDialog(window, document, sheet, encoding)
        run_dialog(dialog)
        if dialog.wanted_rules:
            change_rules(window, document, dialog.wanted_rules)
            self.import_from(path)
            return
        assert dialog.imported is not None
        forces = dialog.imported.forces
        adding = dialog.adding
        scenario = document.scenario
        schema = document.ruleset.schema

        def make_edit(progress: object) -> Edit:
            return adopt_forces(scenario, joined(scenario, forces, schema) if adding else forces)

        lost = [] if adding else forces_lost(scenario, forces, by_name=False)
        tidying = agree_to_loose_ends(window, document, lost, "Replace")
        document.do("Import a sheet", together([tidying, wait_for(window, "Raising forces…", make_edit)]))
        document.said.emit(f"Imported {counted(len(forces.units), 'unit')} from {path.name}.")

    def _export(self) -> None:
        window = self._window
        scenario = self._document.scenario
        ruleset = self._document.ruleset
        self._file_actions.settle()
        suffixes = {suffix.removeprefix(".").upper(): suffix for suffix in SUFFIXES}
        kind = ask(window, "Export a sheet", _WHICH_KIND, *suffixes, _ORBAT_MAPPER)
        name = self._file_actions.suggested_name()
        if kind == _ORBAT_MAPPER:
            kinds = "ORBAT Mapper scenarios (*.json)"
            path = file_to_save(window, "Export for ORBAT Mapper", name, kinds, ORBAT_SUFFIX)
            export = partial(export_orbat, scenario, ruleset, path)
        else:
            suffix = suffixes[kind]
            path = file_to_save(window, "Export a sheet", name, f"{kind} sheets (*{suffix})", suffix, *SUFFIXES)
            export = partial(export_sheet, scenario, ruleset.schema, path)
        wait_for(window, f"Saving {path.name}…", lambda _: export(), cancellable=False)
        self._document.said.emit(f"Saved {path.name}.")
