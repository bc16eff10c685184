"""A page of the studio, with its own toolbar and docks."""

from collections.abc import Callable, Collection
from typing import ClassVar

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


class Workspace(QMainWindow):
    id: ClassVar[str]
    title: ClassVar[str]
    icon_name: ClassVar[str]

    hinted = Signal(str)
    """What the status bar should say about the tool in hand."""
    pointed = Signal(str)
    """What the status bar should say about the hex under the pointer."""
    summoned = Signal()
    """It asks to be shown."""

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__()
        self.document = document
        self.commands = commands
        self.file_actions = file_actions
        self.hint = ""
        self.docks: dict[QDockWidget, tuple[int, int]] = {}
        self._watchers: list[tuple[Collection[str] | None, Callable[[], object]]] = []
        self._overdue: dict[Callable[[], object], None] = {}
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setCorner(Qt.Corner.BottomLeftCorner, LEFT)
        self.setCorner(Qt.Corner.BottomRightCorner, RIGHT)
        self.toolbar = self.add_toolbar("toolbar")
        self.add_buttons("new", "open", "save", "|", "undo", "redo", "|")
        document.changed.connect(self._notice)

    def add_toolbar(self, name: str) -> QToolBar:
        toolbar = configured(QToolBar(name), movable=False, iconSize=QSize(20, 20), objectName=name)
        toolbar.toggleViewAction().setVisible(False)
        self.addToolBar(toolbar)
        return toolbar

    def declare(self, *commands: Command) -> None:
        """Add commands that work only in this workspace."""
        self.commands.add(*commands, scope=self.id)

    def add_buttons(self, *ids: str, worded: bool = False) -> None:
        """`|` stands for a separator."""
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
        """`height` is the dock's share of its side, or its pixels at the bottom."""
        dock = configured(QDockWidget(title, self), objectName=title)
        dock.setTitleBarWidget(label(title.upper(), "caption") if caption else QWidget())
        dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetMovable | QDockWidget.DockWidgetFeature.DockWidgetClosable
        )
        dock.setWidget(content)
        self.addDockWidget(area, dock)
        self.docks[dock] = width, height
        return dock

    def lay_out_docks(self, remembered: object) -> QByteArray:
        """When first shown, take up the layout that was remembered, if any. Returns the layout to reset to."""
        sides = [dock for dock in self.docks if self.dockWidgetArea(dock) != BOTTOM]
        self.resizeDocks(sides, [self.docks[dock][0] for dock in sides], Qt.Orientation.Horizontal)
        self.resizeDocks(list(self.docks), [height for _, height in self.docks.values()], Qt.Orientation.Vertical)
        if layout := self.layout():
            layout.activate()
        first = self.saveState()
        if isinstance(remembered, QByteArray):
            self.restoreState(remembered)
        return first

    def set_hint(self, hint: str) -> None:
        self.hint = hint
        self.hinted.emit(hint)

    def watch(self, parts: Collection[str] | None, refresh: Callable[[], object]) -> None:
        """Refresh something after a change to some parts or, for None, to anything but the map.

        While the workspace is hidden, the work waits until it is shown.
        """
        self._watchers.append((parts, refresh))
        self._overdue[refresh] = None

    def _notice(self, change: Change) -> None:
        for parts, refresh in self._watchers:
            if not change.parts <= MAP_PARTS if parts is None else change.touches(*parts):
                self._overdue[refresh] = None
        if self.isVisible():
            self._catch_up()

    def _catch_up(self) -> None:
        """In the order in which they began to watch, whichever fell due first."""
        while self._overdue:
            refresh = next(one for _, one in self._watchers if one in self._overdue)
            del self._overdue[refresh]
            refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def takes(self, problem: Problem) -> bool:
        """Whether a problem is mended here."""
        return False

    def show_problem(self, problem: Problem) -> None:
        """Select whatever is at fault."""

    def confirm_leaving(self) -> None:
        """Before the window closes. It may raise `Cancelled`."""

    def shut(self) -> None:
        """The window is closing: stop any work in the background."""
