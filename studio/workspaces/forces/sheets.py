"""The commands that bring order-of-battle sheets in and send them out."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.edit.forces import adopt_forces
from engine.formats.imports import SUFFIXES as READABLE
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
from studio.workspaces.forces.sheets_dialog import SheetDialog

_ORBAT_MAPPER = "For ORBAT Mapper"


def sheet_commands(window: QWidget, document: Document, file_actions: FileActions) -> list[Command]:
    file_actions.openers.register(SheetFile, lambda sheet: _import(window, document, file_actions, sheet.path))
    choose = partial(_choose_and_import, window, file_actions)
    send_out = partial(_export, window, document, file_actions)
    return [
        Command(
            "import_sheet",
            "Import a sheet…",
            choose,
            icon="table-arrow-left",
            menu="File/3",
            help="Forces from a spreadsheet, a counter list or ORBAT Mapper.",
        ),
        Command("export_sheet", "Export a sheet…", send_out, icon="table-arrow-right", menu="File/3"),
    ]


def _choose_and_import(window: QWidget, file_actions: FileActions) -> None:
    suffixes = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in READABLE["sheet"])
    path = file_to_open(window, "Import a sheet", f"{TITLES['sheet']} ({suffixes});;All files (*)")
    file_actions.openers.open(SheetFile(path))


def _import(window: QWidget, document: Document, file_actions: FileActions, path: Path) -> None:
    def read(encoding: str) -> Sheet:
        return wait_for(window, f"Reading {path.name}…", lambda _: read_sheet(path, Mapping(encoding=encoding)))

    file_actions.settle()
    dialog = SheetDialog(window, document, *asking_for_encoding(window, read))
    run_dialog(dialog)
    assert dialog.imported is not None
    forces = dialog.imported.forces
    scenario = document.scenario
    schema = document.ruleset.schema
    adding = dialog.adding
    edit = wait_for(
        window,
        "Raising forces…",
        lambda _: adopt_forces(scenario, joined(scenario, forces, schema) if adding else forces),
    )
    document.do("Import a sheet", edit)
    document.said.emit(f"Imported {counted(len(forces.units), 'unit')} from {path.name}.")


def _export(window: QWidget, document: Document, file_actions: FileActions) -> None:
    file_actions.settle()
    kinds = {suffix[1:].upper(): suffix for suffix in SUFFIXES}
    question = "Which kind of sheet? XLSX is the safest to edit, since a spreadsheet may take 1/7 in a CSV for a date."
    kind = ask(window, "Export a sheet", question, *kinds, _ORBAT_MAPPER)
    name = file_actions.suggested_name()
    scenario = document.scenario
    ruleset = document.ruleset
    if kind == _ORBAT_MAPPER:
        path = file_to_save(window, "Export for ORBAT Mapper", name, "ORBAT Mapper scenarios (*.json)", ORBAT_SUFFIX)
        export = partial(export_orbat, scenario, ruleset, path)
    else:
        path = file_to_save(window, "Export a sheet", name, f"{kind} sheets (*{kinds[kind]})", kinds[kind], *SUFFIXES)
        export = partial(export_sheet, scenario, ruleset.schema, path)
    wait_for(window, f"Saving {path.name}…", lambda _: export(), cancellable=False)
    document.said.emit(f"Saved {path.name}.")
