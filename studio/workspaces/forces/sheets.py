"""The commands that bring order-of-battle sheets in and send them out."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.edit.forces import adopt_forces
from engine.formats.sheets.exporting import export_sheet
from engine.formats.sheets.joining import joined
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.reading import READABLE, SUFFIXES, read_sheet
from engine.model.words import counted
from studio.document.document import Document
from studio.document.filing import Filing
from studio.widgets.commands import Command
from studio.widgets.dialogs import ask, file_to_open, file_to_save, run_dialog, wait_for
from studio.workspaces.forces.sheets_dialog import SheetDialog


def sheet_commands(window: QWidget, document: Document, filing: Filing) -> list[Command]:
    bring_in, send_out = (partial(run, window, document, filing) for run in (_import, _export))
    return [
        Command("import_sheet", "Import a sheet…", bring_in, icon="table-arrow-left", menu="File/3"),
        Command("export_sheet", "Export a sheet…", send_out, icon="table-arrow-right", menu="File/3"),
    ]


def _import(window: QWidget, document: Document, filing: Filing) -> None:
    filing.settle()
    kinds = f"Sheets ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in READABLE)});;All files (*)"
    path = file_to_open(window, "Import a sheet", kinds)
    dialog = SheetDialog(
        window, document, wait_for(window, f"Reading {path.name}…", lambda _: read_sheet(path, Mapping()))
    )
    run_dialog(dialog)
    assert dialog.imported is not None
    forces, scenario, schema = dialog.imported.forces, document.scenario, document.ruleset.schema
    adding = dialog.adding
    edit = wait_for(
        window,
        "Raising forces…",
        lambda _: adopt_forces(scenario, joined(scenario, forces, schema) if adding else forces),
    )
    document.do("Import a sheet", edit)
    document.said.emit(f"Imported {counted(len(forces.units), 'unit')} from {path.name}.")


def _export(window: QWidget, document: Document, filing: Filing) -> None:
    filing.settle()
    kinds = {suffix[1:].upper(): suffix for suffix in SUFFIXES}
    question = "Which kind of sheet? XLSX is the safest to edit, since a spreadsheet may take 1/7 in a CSV for a date."
    kind = ask(window, "Export a sheet", question, *kinds)
    path = file_to_save(
        window, "Export a sheet", filing.suggested_name(), f"{kind} sheets (*{kinds[kind]})", kinds[kind], *SUFFIXES
    )
    scenario, schema = document.scenario, document.ruleset.schema
    wait_for(window, f"Saving {path.name}…", lambda _: export_sheet(scenario, schema, path), cancellable=False)
    document.said.emit(f"Saved {path.name}.")
