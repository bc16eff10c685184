"""What the studio does about a fault of its own: keep the work, write a log, and say so."""

import errno
import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from engine.disk.folders import user_folder
from engine.model.limits import failure_in_words
from studio.document.document import Document
from studio.widgets.dialogs import tell
from studio.widgets.parts import button, configured, label, row

_ADVICE = (
    "Hexfront met a fault of its own. Your scenario is still open, and is kept in case of a crash. Look over your last"
    " change, and save under a new name to be safe. If you report the fault, send this log with it."
)
_LONGEST_LOG = 200_000
_SHORTAGES = errno.ENOSPC, errno.EDQUOT, errno.ENOMEM


class Faults(QObject):
    """Its `notice` serves as `sys.excepthook`, on any thread. Each fault is shown once, however often it recurs."""

    _met = Signal(str)
    _ran_short = Signal(str)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._seen = set[str]()
        self._log: QPlainTextEdit | None = None
        self._met.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._telling = False
        self._ran_short.connect(self._tell_of_shortage, Qt.ConnectionType.QueuedConnection)

    def notice(self, kind: type[BaseException], failure: BaseException | None, trace: TracebackType | None) -> None:
        """A fault is known by its kind and place, since its message may name a different hex each time."""
        if isinstance(failure, MemoryError) or (isinstance(failure, OSError) and failure.errno in _SHORTAGES):
            self._ran_short.emit(failure_in_words(failure))
        elif (fault := kind.__name__ + "".join(traceback.format_tb(trace))) not in self._seen:
            self._seen.add(fault)
            details = "".join(traceback.format_exception(kind, failure, trace))
            versions = f"Hexfront {version('hexfront')}, Python {platform.python_version()}, Qt {qVersion()}"
            entry = f"{datetime.now():%Y-%m-%d %H:%M:%S}  {versions}, {platform.platform()}\n{details}\n"
            print(entry, file=sys.stderr)
            with suppress(OSError):
                (file := user_folder() / "faults.log").touch()
                file.write_bytes((file.read_bytes() + entry.encode(errors="replace"))[-_LONGEST_LOG:])
            self._met.emit(entry)
        elif self._log is None:
            self._document.said.emit("The same fault has happened again. It is in faults.log, in your user folder.")

    def _keep_work(self) -> None:
        with suppress(Exception):
            self._document.interrupted.emit()
            self._document.finish("An interrupted edit")
            self._document.journal.flush()

    def _tell_of_shortage(self, message: str) -> None:
        """A full disk or a lack of memory is no fault of Hexfront's, so there is no log to send."""
        if not self._telling:
            self._telling = True
            self._keep_work()
            tell(self._window, "Hexfront", f"{message}\nYour scenario is still open.")
            self._telling = False

    def _show(self, entry: str) -> None:
        if self._log is not None:
            self._log.appendPlainText(entry)
            return
        self._keep_work()
        self._log = log = configured(QPlainTextEdit(entry), readOnly=True, accessibleName="Log")
        dialog = configured(QDialog(self._window), windowTitle="Something went wrong")
        copy = button("Copy the log", lambda: QApplication.clipboard().setText(log.toPlainText()), "content-copy")
        layout = QVBoxLayout(dialog)
        for part in label(_ADVICE, wrap=True), log, row(copy, None, button("Carry on", dialog.accept, primary=True)):
            layout.addWidget(part)
        dialog.resize(720, 440)
        dialog.exec()
        dialog.deleteLater()
        self._log = None
