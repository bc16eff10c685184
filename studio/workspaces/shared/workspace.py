"""A page of the studio, with its own toolbar and docks."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolBar, QWidget

from engine.edit.edits import Change
from engine.model.problems import Problem
from studio.document.document import MAP_PARTS, Document
from studio.document.file_actions import FileActions
from studio.widgets.commands import Command, Commands
from studio.widgets.parts import configured, label

LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea


class DockSize(NamedTuple):
    """A dock's size before the designer has changed it."""

    width: int
    height: int
    """Its share of its side of the window or, at the bottom, its pixels."""


@dataclass
class _Watcher:
    """Something to refresh, and the parts of the scenario that it shows. None stands for all but the map."""

    parts: Collection[str] | None
    refresh: Callable[[], object]

    def is_affected_by(self, change: Change) -> bool:
        if self.parts is None:
            return not change.parts <= MAP_PARTS
        return change.touches(*self.parts)


class Workspace(QMainWindow):
    """What every workspace has: its commands, toolbar and docks, and views that follow the document."""

    id: ClassVar[str]
    title: ClassVar[str]
    icon_name: ClassVar[str]

    hinted = Signal(str)
    """What the status bar should say about the tool in hand."""
    pointed = Signal(str)
    """What the status bar should say about the hex under the pointer."""
    show_requested = Signal()
    """The workspace asks to be shown."""

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__()
        self.document = document
        self.commands = commands
        self.file_actions = file_actions
        self.hint = ""
        self.docks: dict[QDockWidget, DockSize] = {}
        self._watchers: list[_Watcher] = []
        self._overdue: set[Callable[[], object]] = set()
        """The watchers' refreshes that are waiting to be done."""
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setCorner(Qt.Corner.BottomLeftCorner, LEFT)
        self.setCorner(Qt.Corner.BottomRightCorner, RIGHT)
        self.toolbar = self.add_toolbar("toolbar")
        self.add_buttons("new", "open", "save", "|", "undo", "redo", "|")
        document.changed.connect(self._tell_watchers)

    def add_toolbar(self, name: str) -> QToolBar:
        toolbar = configured(QToolBar(name), movable=False, iconSize=QSize(20, 20), objectName=name)
        toolbar.toggleViewAction().setVisible(False)
        self.addToolBar(toolbar)
        return toolbar

    def declare(self, *commands: Command) -> None:
        """Add commands that work only in this workspace."""
        self.commands.add(*commands, scope=self.id)

    def add_buttons(self, *ids: str, worded: bool = False) -> None:
        """Add commands to the toolbar, with their titles if `worded`. `|` stands for a separator."""
        for id in ids:
            if id == "|":
                self.toolbar.addSeparator()
                continue
            self.toolbar.addAction(self.commands[id])
            if worded:
                button = self.toolbar.widgetForAction(self.commands[id])
                button.setProperty("toolButtonStyle", Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def dock(
        self, title: str, content: QWidget, area: Qt.DockWidgetArea, width: int, height: int, caption: bool = True
    ) -> QDockWidget:
        """Add a dock. Its title is its key in the remembered layout, and is shown only with `caption`."""
        dock = configured(QDockWidget(title, self), objectName=title)
        dock.setTitleBarWidget(label(title.upper(), "caption") if caption else QWidget())
        dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetMovable | QDockWidget.DockWidgetFeature.DockWidgetClosable
        )
        dock.setWidget(content)
        self.addDockWidget(area, dock)
        self.docks[dock] = DockSize(width, height)
        return dock

    def lay_out_docks(self, remembered: object) -> QByteArray:
        """When first shown, take up the layout that was remembered, if any. Returns the layout to reset to."""
        side_docks = [dock for dock in self.docks if self.dockWidgetArea(dock) != BOTTOM]
        self.resizeDocks(side_docks, [self.docks[dock].width for dock in side_docks], Qt.Orientation.Horizontal)
        self.resizeDocks(list(self.docks), [size.height for size in self.docks.values()], Qt.Orientation.Vertical)
        if layout := self.layout():
            layout.activate()
        default_layout = self.saveState()
        if isinstance(remembered, QByteArray):
            self.restoreState(remembered)
        return default_layout

    def set_hint(self, hint: str) -> None:
        self.hint = hint
        self.hinted.emit(hint)

    def watch(self, parts: Collection[str] | None, refresh: Callable[[], object]) -> None:
        """Refresh something after a change to some parts or, for None, to anything but the map.

        While the workspace is hidden, the work waits until it is shown.
        """
        self._watchers.append(_Watcher(parts, refresh))
        self._overdue.add(refresh)

    def _tell_watchers(self, change: Change) -> None:
        for watcher in self._watchers:
            if watcher.is_affected_by(change):
                self._overdue.add(watcher.refresh)
        if self.isVisible():
            self.catch_up()

    def catch_up(self) -> None:
        """Do every refresh that is waiting, in the order in which they began to watch."""
        # A refresh may itself change the scenario, and so make an earlier one overdue again.
        while self._overdue:
            refresh = next(watcher.refresh for watcher in self._watchers if watcher.refresh in self._overdue)
            self._overdue.remove(refresh)
            refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    def takes(self, problem: Problem) -> bool:
        """Whether a problem is mended here."""
        return False

    def show_problem(self, problem: Problem) -> None:
        """Select whatever is at fault."""

    def confirm_leaving(self) -> None:
        """Ask about anything that closing the window would lose. It may raise `Cancelled`."""

    def stop_background_work(self) -> None:
        """Stop any work in the background, since the window is closing."""
