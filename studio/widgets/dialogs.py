"""Telling, asking and waiting."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QSettings, QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QProgressDialog,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.disk.folders import user_folder
from engine.model.limits import BadInput, failure_in_words
from studio.widgets.background import Cancelled, in_background
from studio.widgets.parts import label

T = TypeVar("T")

_PATIENCE_SECONDS = 0.08
"""Work that is done within this time gets no progress dialog."""
_PROGRESS_MS = 15
_MOST_LINES_SHOWN = 12


def preferences() -> QSettings:
    """The user's own settings for the studio."""
    return QSettings(str(user_folder() / "studio.ini"), QSettings.Format.IniFormat)


def run_dialog(dialog: QDialog) -> None:
    """Show a dialog, and raise `Cancelled` unless it is accepted. It is deleted once the event loop next runs."""
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        raise Cancelled
    if focused := dialog.focusWidget():
        focused.clearFocus()  # What was being typed is taken when its editor loses the focus.


def ask(parent: QWidget, title: str, text: str, *answers: str, cancel: str = "Cancel") -> str:
    """Ask a question, and return the answer chosen. The first is the default. Raises `Cancelled`."""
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


def warn(parent: QWidget, title: str, text: str, details: str = "") -> None:
    """Show a warning. One of many lines is cut short, and its whole text takes the place of the details."""
    lines = text.split("\n")
    if len(lines) > _MOST_LINES_SHOWN:
        details = text
        text = "\n".join(lines[:_MOST_LINES_SHOWN])
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    box.exec()
    box.deleteLater()


def inform(parent: QWidget, title: str, text: str) -> None:
    """Show some text to read or copy."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()
    box.deleteLater()


@contextmanager
def reporting_errors(parent: QWidget) -> Iterator[None]:
    """Show what is refused, for bad input or for want of disk or memory, and pass over what is cancelled."""
    try:
        yield
    except Cancelled:
        pass
    except (BadInput, OSError, MemoryError) as failure:
        warn(parent, "Hexfront", failure_in_words(failure))


def dialog_around(parent: QWidget, title: str, content: QWidget, verb: str = "OK") -> QDialog:
    """A dialog around some content, with a button to go ahead and one to cancel."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    go_ahead = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
    go_ahead.setObjectName("primary")
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(content, 1)
    layout.addWidget(buttons)
    go_ahead.setDefault(True)
    return dialog


def enable_going_ahead(dialog: QWidget, enabled: bool) -> None:
    """Enable or disable the button that accepts a `dialog_around` dialog."""
    if go_ahead := dialog.findChild(QPushButton, "primary"):
        go_ahead.setEnabled(enabled)


def resize_within_screen(dialog: QDialog, size: QSize, parent: QWidget) -> None:
    """Give a dialog a size, or as much of it as its parent's screen has room for, with the window's frame."""
    dialog.resize(size.boundedTo(parent.screen().availableSize() - QSize(20, 50)))


def _last_folder() -> str:
    return str(preferences().value("folder", Path.home()))


def _remembered(chosen: str) -> Path:
    """The path that a file dialog gave, whose folder the next one starts in. Raises `Cancelled` if there is none."""
    if not chosen:
        raise Cancelled
    preferences().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path:
    """Ask for a file. Raises `Cancelled`."""
    chosen, _ = QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)
    return _remembered(chosen)


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    """Ask for one or more files. Raises `Cancelled`."""
    chosen, _ = QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)
    if not chosen:
        raise Cancelled
    return [_remembered(name) for name in chosen]


def folder_to_use(parent: QWidget, title: str) -> Path:
    """Ask for a folder, which the next file dialog starts in. Raises `Cancelled`."""
    chosen = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    if not chosen:
        raise Cancelled
    preferences().setValue("folder", chosen)
    return Path(chosen)


def file_to_save(parent: QWidget, title: str, name: str, kinds: str, *suffixes: str) -> Path:
    """Ask where to save a file. A name typed without one of the suffixes gets the first. Raises `Cancelled`."""
    suggestion = Path(_last_folder()) / f"{name}{suffixes[0]}"
    chosen, _ = QFileDialog.getSaveFileName(parent, title, str(suggestion), kinds)
    path = _remembered(chosen)
    if not path.name.lower().endswith(suffixes):
        path = path.with_name(path.name.removesuffix(".json") + suffixes[0])
        if path.exists():  # The file dialog asked only about the name as it was typed.
            ask(parent, title, f"{path.name} already exists.", "Replace it")
    return path


class _SharedProgress:
    """What the window and a worker's thread tell each other."""

    def __init__(self) -> None:
        self.done = 0.0
        self.is_cancelled = False

    def report(self, done: float) -> None:
        self.done = done
        if self.is_cancelled:
            raise Cancelled

    def cancel(self) -> None:
        self.is_cancelled = True


def _show_progress(
    parent: QWidget, doing: str, future: "Future[T]", progress: _SharedProgress, cancellable: bool
) -> None:
    """Show a progress dialog until some work is done or cancelled."""
    dialog = QProgressDialog(parent)
    dialog.setWindowTitle("Hexfront")
    dialog.setLabel(label(doing))
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setMinimumWidth(320)
    dialog.setRange(0, 0)  # The bar shows only that it is busy, until the work reports a share.
    if cancellable:
        dialog.canceled.connect(progress.cancel)
    else:
        dialog.setCancelButton(None)
    loop = QEventLoop()

    def follow() -> None:
        if future.done() or progress.is_cancelled:
            loop.quit()
        elif progress.done:
            dialog.setMaximum(101)  # At its maximum, the dialog would close itself.
            dialog.setValue(int(progress.done * 100))

    timer = QTimer(dialog, interval=_PROGRESS_MS)
    timer.timeout.connect(follow)
    timer.start()
    dialog.show()
    loop.exec()
    timer.stop()
    dialog.hide()
    dialog.deleteLater()


def wait_for(parent: QWidget, doing: str, work: Callable[[Callable[[float], None]], T], cancellable: bool = True) -> T:
    """Do slow work on another thread while the window stays alive. It is given a function to report progress to.

    On Cancel this raises `Cancelled` at once. The work stops at its next report, and its result is never used.
    """
    progress = _SharedProgress()
    future = in_background(lambda: work(progress.report))
    wait([future], _PATIENCE_SECONDS)
    if not future.done():
        _show_progress(parent, doing, future, progress, cancellable)
    if progress.is_cancelled:
        raise Cancelled
    return future.result()
