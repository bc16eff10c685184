"""Starting the studio."""

import gc
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from studio.shell.faults import Faults
from studio.shell.window import MainWindow
from studio.widgets.theme import icon


def prepare_threads() -> None:
    """Have a busy thread hand Python's lock back promptly, and keep the collector from rescanning a large scenario."""
    sys.setswitchinterval(0.0005)
    gc.set_threshold(50_000, 20, 100)


def run_studio(path: Path | None) -> int:
    """Show the window, with any file open in it, until it is closed. Returns the exit status."""
    prepare_threads()
    application = QApplication(["Hexfront"])
    application.setApplicationName("Hexfront")
    application.setWindowIcon(icon("hexagon", "#e3b04b"))
    window = MainWindow()
    faults = Faults(window, window.document)
    sys.excepthook = faults.notice
    threading.excepthook = lambda fault: faults.notice(fault.exc_type, fault.exc_value, fault.exc_traceback)
    window.show()
    QTimer.singleShot(0, lambda: window.greet(path))
    return application.exec()
