"""Starting the studio."""

import gc
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from studio.shell.window import MainWindow
from studio.widgets.dialogs import tell
from studio.widgets.theme import icon


def prepare_threads() -> None:
    """Have a busy thread hand Python's lock back promptly, and keep the collector from rescanning a large scenario."""
    sys.setswitchinterval(0.0005)
    gc.set_threshold(50_000, 20, 100)


def run_studio(path: Path | None) -> int:
    prepare_threads()
    application = QApplication(["Hexfront"])
    application.setApplicationName("Hexfront")
    application.setWindowIcon(icon("hexagon", "#e3b04b"))
    window, showing = MainWindow(), list[bool]()

    def report(kind: type[BaseException], failure: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, failure, trace))
        print(details, file=sys.stderr)
        if not showing:
            showing.append(True)
            advice = (
                "Hexfront met a fault of its own. Your scenario is still open: save it under a new name to be safe."
            )
            tell(window, "Something went wrong", advice, details)
            showing.clear()

    sys.excepthook = report
    window.show()
    if path:
        QTimer.singleShot(0, lambda: window.open_path(path))
    return application.exec()
