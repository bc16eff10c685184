"""Telling, asking and waiting."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QProgressDialog, QVBoxLayout, QWidget

from engine.disk.folders import user_folder
from engine.model.limits import BadInput, failure_in_words
from studio.widgets.background import Cancelled, in_background
from studio.widgets.parts import label

T = TypeVar("T")

_PATIENCE = 0.08


def preferences() -> QSettings:
    return QSettings(str(user_folder() / "studio.ini"), QSettings.Format.IniFormat)


def run_dialog(dialog: QDialog) -> None:
    """Raises `Cancelled` unless the dialog is accepted. It is deleted once control returns to the event loop."""
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        raise Cancelled


def ask(parent: QWidget, title: str, text: str, *answers: str, cancel: str = "Cancel") -> str:
    """The answer chosen; the first is the default. Raises `Cancelled`."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.button(QMessageBox.StandardButton.Cancel).setText(cancel)
    buttons = {answer: box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers}
    box.setDefaultButton(buttons[answers[0]])
    box.exec()
    box.deleteLater()
    for answer, button in buttons.items():
        if button is box.clickedButton():
            return answer
    raise Cancelled


def tell(parent: QWidget, title: str, text: str, details: str = "") -> None:
    lines = text.split("\n")
    box = QMessageBox(QMessageBox.Icon.Warning, title, "\n".join(lines[:12]), QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(text if len(lines) > 12 else details)
    box.exec()
    box.deleteLater()


def inform(parent: QWidget, title: str, text: str) -> None:
    """Text to read or copy."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()
    box.deleteLater()


@contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    """Show what is refused, for bad input or for want of disk or memory, and pass over what is cancelled."""
    try:
        yield
    except Cancelled:
        pass
    except (BadInput, OSError, MemoryError) as failure:
        tell(parent, "Hexfront", failure_in_words(failure))


def framed(parent: QWidget, title: str, content: QWidget, verb: str = "OK") -> QDialog:
    """A dialog around some content, with a button to go ahead and one to cancel."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    go = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
    go.setObjectName("primary")
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(content, 1)
    layout.addWidget(buttons)
    go.setDefault(True)
    return dialog


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, str(preferences().value("folder", Path.home())), kinds)
    return _remembered(chosen)


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    chosen, _ = QFileDialog.getOpenFileNames(parent, title, str(preferences().value("folder", Path.home())), kinds)
    return [_remembered(one) for one in chosen or [""]]


def folder_to_use(parent: QWidget, title: str) -> Path:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, str(preferences().value("folder", Path.home()))))


def file_to_save(parent: QWidget, title: str, name: str, kinds: str, *suffixes: str) -> Path:
    """A name typed without one of the suffixes gets the first."""
    start = Path(str(preferences().value("folder", Path.home()))) / f"{name}{suffixes[0]}"
    path = _remembered(QFileDialog.getSaveFileName(parent, title, str(start), kinds)[0])
    if not path.name.lower().endswith(suffixes):
        path = path.with_name(path.name.removesuffix(".json") + suffixes[0])
        if path.exists():
            ask(parent, title, f"{path.name} already exists.", "Replace it")
    return path


def _remembered(chosen: str) -> Path:
    if not chosen:
        raise Cancelled
    preferences().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)


def wait_for(parent: QWidget, doing: str, work: Callable[[Callable[[float], None]], T], cancellable: bool = True) -> T:
    """Do slow work on another thread while the window stays alive. It is given a function to report progress to.

    On Cancel this raises `Cancelled` at once. The work stops at its next report, and its result is never used.
    """
    done = [0.0]
    stop = threading.Event()
    finished = threading.Event()

    def report(share: float) -> None:
        done[0] = share
        if stop.is_set():
            raise Cancelled

    future = in_background(lambda: work(report))
    future.add_done_callback(lambda _: finished.set())
    if not finished.wait(_PATIENCE):
        dialog = QProgressDialog(parent)
        loop = QEventLoop()
        dialog.setWindowTitle("Hexfront")
        dialog.setLabel(label(doing))
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setMinimumWidth(320)
        dialog.setRange(0, 0)
        if cancellable:
            dialog.canceled.connect(stop.set)
        else:
            dialog.setCancelButton(None)

        def tick() -> None:
            if future.done() or stop.is_set():
                loop.quit()
            elif done[0]:
                dialog.setMaximum(101)
                dialog.setValue(int(done[0] * 100))

        timer = QTimer(dialog, interval=15)
        timer.timeout.connect(tick)
        timer.start()
        dialog.show()
        loop.exec()
        timer.stop()
        dialog.hide()
        dialog.deleteLater()
    if stop.is_set():
        raise Cancelled
    return future.result()
