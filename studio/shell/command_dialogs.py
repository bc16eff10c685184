"""Finding a command by its name, and changing its key."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QKeySequenceEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from studio.widgets.commands import Commands
from studio.widgets.parts import button, configured, label, matches, named, row, search_box
from studio.widgets.theme import COLOURS

_ID = Qt.ItemDataRole.UserRole


class CommandFinder(QDialog):
    """Type part of a name, and press Enter."""

    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent)
        self._commands = commands
        self.setWindowTitle("Find a command")
        self.search = search_box("Type part of a command's name", lambda _: self.refill())
        self.tree = configured(named(QTreeWidget(), "Commands"), rootIsDecorated=False)
        self.tree.setHeaderLabels(["Command", "Where", "Key"])
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(2, 150)
        self.tree.itemActivated.connect(self.activate)
        self.search.installEventFilter(self)
        self.column = QVBoxLayout(self)
        self.column.addWidget(self.search)
        self.column.addWidget(self.tree)
        self.resize(600, 460)
        self.refill()

    @property
    def chosen(self) -> str | None:
        item = self.tree.currentItem()
        return str(item.data(0, _ID)) if item else None

    def activate(self) -> None:
        self.accept()

    def refill(self) -> None:
        """Commands whose own names match come before those that match only in their help."""
        commands = self._commands
        query = self.search.text()
        self.tree.clear()
        for id, command in sorted(commands.declared.items(), key=lambda pair: not matches(query, pair[1].title)):
            where = commands.scopes[id].capitalize() or command.menu.partition("/")[0]
            if matches(query, f"{command.title} {where} {command.help}"):
                item = QTreeWidgetItem(self.tree, [command.title, where, commands.keys(id)])
                item.setData(0, _ID, id)
                item.setForeground(0, COLOURS["text" if command.enabled() else "faint"])
                item.setForeground(1, COLOURS["muted"])
        if first := self.tree.topLevelItem(0):
            self.tree.setCurrentItem(first)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                return QApplication.sendEvent(self.tree, event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.activate()
                return True
        return False


class KeyBindings(CommandFinder):
    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent, commands)
        self.setWindowTitle("Keyboard shortcuts")
        self.keys = named(QKeySequenceEdit(maximumSequenceLength=1), "New key")
        self.notice = label(role="muted", wrap=True)
        self.keys.keySequenceChanged.connect(self._pressed)
        others = (
            button("No key", lambda: self._bind("")),
            button("Restore all", self._restore),
            button("Close", self.accept),
        )
        self.column.addWidget(row(label("New key"), self.keys, *others))
        self.column.addWidget(self.notice)

    def activate(self) -> None:
        self.keys.setFocus()

    def _pressed(self) -> None:
        if keys := self.keys.keySequence().toString():
            self.keys.blockSignals(True)  # it would report the same key again on losing the focus
            self.search.setFocus()
            self.keys.clear()
            self.keys.blockSignals(False)
            self._bind(keys)

    def _bind(self, keys: str) -> None:
        if id := self.chosen:
            robbed = self._commands.rebind(id, keys)
            self.notice.setText(f"{keys} was taken from: {', '.join(robbed)}." if robbed else "")
            self._show_keys()

    def _restore(self) -> None:
        self._commands.restore_keys()
        self._show_keys()

    def _show_keys(self) -> None:
        for item in filter(None, map(self.tree.topLevelItem, range(self.tree.topLevelItemCount()))):
            item.setText(2, self._commands.keys(item.data(0, _ID)))
