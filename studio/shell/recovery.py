"""Getting work back: from the journal after a crash, or from a file's backups."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from engine.disk.saving import backups_of
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.words import counted
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.document.journal import LostWork, lost_work
from studio.document.openers import CampaignFile
from studio.widgets.dialogs import ask, dialog_around, run_dialog, wait_for, warn
from studio.widgets.parts import column, configured, label


def _when(time: datetime) -> str:
    return f"{time:%H:%M} on {time.day} {time:%B %Y}"


def offer_lost_work(window: QWidget, document: Document, file_actions: FileActions) -> bool:
    """Ask about each piece of work that a crash has left, until one is recovered. Returns whether one was.

    Raises `Cancelled`, and what has not been discarded is then kept for later.
    """
    faults: list[str] = []
    for work in lost_work(faults):
        question = (
            f"Hexfront did not close properly. It kept your work on “{work.content.about.title}”"
            f" ({work.path or 'never saved'}) up to {_when(work.time)}."
        )
        if ask(window, "Recover your work?", question, "Recover it", "Discard it", cancel="Later") == "Recover it":
            _recover(work, document, file_actions)
            return True
        work.discard()
    if faults:
        warn(window, "Some work could not be recovered", "\n".join(faults))
    return False


def _recover(work: LostWork, document: Document, file_actions: FileActions) -> None:
    if isinstance(work.content, Scenario):
        file_actions.offer_to_save()
        document.open(work.content, work.path, unsaved=True, fingerprint=work.fingerprint)
        document.journal.adopt(work)
    else:
        file_actions.openers.open(CampaignFile(work.content, work.path, work))


def _describe_backup(backup: Path) -> str:
    try:
        scenario = files.load_as(Scenario, backup)
    except BadInput:
        return f"{backup.name} cannot be read"
    grid = scenario.board.grid
    saved = _when(datetime.fromtimestamp(backup.stat().st_mtime))
    extent = f"{grid.columns} × {grid.rows} hexes, {counted(len(scenario.units), 'unit')}"
    return f"Saved at {saved}\n{scenario.about.title[:60]}: {extent}"


def choose_backup(window: QWidget, document: Document, file_actions: FileActions) -> None:
    """Ask which backup of the open file to restore, and restore it. Raises `Cancelled` or `BadInput`."""
    path = document.path
    backups = backups_of(path) if path else []
    if path is None or not backups:
        raise BadInput("There is no backup yet. One is kept each time that you save over a file.")
    descriptions = wait_for(window, "Reading the backups…", lambda _: [_describe_backup(file) for file in backups])
    choices = configured(QListWidget(), spacing=4, accessibleName="Backups")
    choices.addItems(descriptions)
    choices.setCurrentRow(0)
    note = label(f"{path.name} stays as it is until you save.", "muted", wrap=True)
    dialog = dialog_around(window, "Restore a backup", column(choices, note), "Restore")
    choices.itemDoubleClicked.connect(dialog.accept)
    dialog.resize(460, 280)
    run_dialog(dialog)
    file_actions.restore(path, backups[choices.currentRow()])
