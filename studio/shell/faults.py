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
from studio.widgets.dialogs import warn
from studio.widgets.parts import button, configured, label, row

_ADVICE = (
    "Hexfront met a fault of its own. Your scenario is still open, and is kept in case of a crash. Look over your last"
    " change, and save under a new name to be safe. If you report the fault, send this log with it."
)
_LONGEST_LOG = 200_000
_SHORTAGES = errno.ENOSPC, errno.EDQUOT, errno.ENOMEM


def _log_entry(kind: type[BaseException], failure: BaseException | None, trace: TracebackType | None) -> str:
    details = "".join(traceback.format_exception(kind, failure, trace))
    versions = f"Hexfront {version('hexfront')}, Python {platform.python_version()}, Qt {qVersion()}"
    return f"{datetime.now():%Y-%m-%d %H:%M:%S}  {versions}, {platform.platform()}\n{details}\n"


def _append_to_log_file(entry: str) -> None:
    """Add an entry, and drop the oldest text if the file grows too long."""
    with suppress(OSError):
        file = user_folder() / "faults.log"
        file.touch()
        log = file.read_bytes() + entry.encode(errors="replace")
        file.write_bytes(log[-_LONGEST_LOG:])


class Faults(QObject):
    """Reports uncaught exceptions. Each fault is shown once, however often it recurs."""

    # These carry the news from whichever thread failed to the window's.
    _fault_met = Signal(str)
    _ran_short = Signal(str)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._known_faults = set[str]()
        self._log_on_show: QPlainTextEdit | None = None
        self._is_telling_of_shortage = False
        self._fault_met.connect(self._show_log, Qt.ConnectionType.QueuedConnection)
        self._ran_short.connect(self._tell_of_shortage, Qt.ConnectionType.QueuedConnection)

    def notice(self, kind: type[BaseException], failure: BaseException | None, trace: TracebackType | None) -> None:
        """Log and report an exception. This serves as `sys.excepthook`, on any thread."""
        if isinstance(failure, MemoryError) or (isinstance(failure, OSError) and failure.errno in _SHORTAGES):
            # A full disk or a lack of memory is no fault of Hexfront's, so there is no log to send.
            self._ran_short.emit(failure_in_words(failure))
            return
        # A fault is known by its kind and place, since its message may name a different hex each time.
        fault = kind.__name__ + "".join(traceback.format_tb(trace))
        if fault not in self._known_faults:
            self._known_faults.add(fault)
            entry = _log_entry(kind, failure, trace)
            print(entry, file=sys.stderr)
            _append_to_log_file(entry)
            self._fault_met.emit(entry)
        elif self._log_on_show is None:
            self._document.said.emit("The same fault has happened again. It is in faults.log, in your user folder.")

    def _keep_work(self) -> None:
        # A second fault here must not stop the first from being shown.
        with suppress(Exception):
            self._document.interrupted.emit()
            self._document.finish("An interrupted edit")
            self._document.flush_journal()

    def _tell_of_shortage(self, message: str) -> None:
        if self._is_telling_of_shortage:
            return
        self._is_telling_of_shortage = True
        self._keep_work()
        warn(self._window, "Hexfront", f"{message}\nYour scenario is still open.")
        self._is_telling_of_shortage = False

    def _show_log(self, entry: str) -> None:
        """Show an entry in a dialog, or add it to the one that is open."""
        if self._log_on_show is not None:
            self._log_on_show.appendPlainText(entry)
            return
        self._keep_work()
        log = configured(QPlainTextEdit(entry), readOnly=True, accessibleName="Log")
        dialog = configured(QDialog(self._window), windowTitle="Something went wrong")
        copy = button("Copy the log", lambda: QApplication.clipboard().setText(log.toPlainText()), "content-copy")
        layout = QVBoxLayout(dialog)
        layout.addWidget(label(_ADVICE, wrap=True))
        layout.addWidget(log)
        layout.addWidget(row(copy, None, button("Carry on", dialog.accept, primary=True)))
        dialog.resize(720, 440)
        self._log_on_show = log
        dialog.exec()
        dialog.deleteLater()
        self._log_on_show = None
