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
from studio.document.journal import lost_work
from studio.document.openers import CampaignFile
from studio.widgets.dialogs import ask, framed, run_dialog, tell, wait_for
from studio.widgets.parts import column, configured, label


def _when(time: datetime) -> str:
    return f"{time:%H:%M} on {time.day} {time:%B %Y}"


def offer_lost_work(window: QWidget, document: Document, file_actions: FileActions) -> bool:
    """Whether any was recovered. Raises `Cancelled`, and what has not been discarded is then kept for later."""
    faults: list[str] = []
    for work in lost_work(faults):
        whose = f"{work.path}" if work.path else "never saved"
        question = (
            f"Hexfront did not close properly. It kept your work on “{work.content.about.title}” ({whose}) up to"
            f" {_when(work.time)}."
        )
        if ask(window, "Recover your work?", question, "Recover it", "Discard it", cancel="Later") == "Discard it":
            work.discard()
        elif isinstance(work.content, Scenario):
            file_actions.keep_work()
            document.open(work.content, work.path, unsaved=True, seen=work.seen)
            document.journal.adopt(work)
            return True
        else:
            file_actions.openers.open(CampaignFile(work.content, work.path, work))
            return True
    if faults:
        tell(window, "Some work could not be recovered", "\n".join(faults))
    return False


def _described(backup: Path) -> str:
    try:
        scenario = files.load_as(Scenario, backup)
    except BadInput:
        return f"{backup.name} cannot be read"
    grid = scenario.board.grid
    saved = _when(datetime.fromtimestamp(backup.stat().st_mtime))
    extent = f"{grid.columns} × {grid.rows} hexes, {counted(len(scenario.units), 'unit')}"
    return f"Saved at {saved}\n{scenario.about.title[:60]}: {extent}"


def choose_backup(window: QWidget, document: Document, file_actions: FileActions) -> None:
    if not document.path or not (backups := backups_of(document.path)):
        raise BadInput("There is no backup yet. One is kept each time that you save over a file.")
    listed = configured(QListWidget(), spacing=4, accessibleName="Backups")
    listed.addItems(wait_for(window, "Reading the backups…", lambda _: list(map(_described, backups))))
    listed.setCurrentRow(0)
    note = label(f"{document.path.name} stays as it is until you save.", "muted", wrap=True)
    dialog = framed(window, "Restore a backup", column(listed, note), "Restore")
    listed.itemDoubleClicked.connect(dialog.accept)
    dialog.resize(460, 280)
    run_dialog(dialog)
    file_actions.restore(document.path, backups[listed.currentRow()])
