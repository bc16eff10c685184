"""Finding a command by its name, and changing its key."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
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
_NAME_COLUMN = 0
_WHERE_COLUMN = 1
_KEY_COLUMN = 2


class CommandFinder(QDialog):
    """A list of every command, to choose one from by typing part of its name and pressing Enter."""

    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent)
        self._commands = commands
        self.setWindowTitle("Find a command")
        self.search = search_box("Type part of a command's name", lambda _: self.refill())
        self.tree = configured(named(QTreeWidget(), "Commands"), rootIsDecorated=False)
        self.tree.setHeaderLabels(["Command", "Where", "Key"])
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(_NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(_KEY_COLUMN, 150)
        self.tree.itemActivated.connect(self.activate)
        self.search.installEventFilter(self)
        self._layout = QVBoxLayout(self)
        self._layout.addWidget(self.search)
        self._layout.addWidget(self.tree)
        self.resize(600, 460)
        self.refill()

    @property
    def chosen(self) -> str | None:
        """The id of the selected command, if there is one."""
        item = self.tree.currentItem()
        return str(item.data(0, _ID)) if item else None

    def activate(self) -> None:
        """Act on the selected command, after Enter or a double click."""
        self.accept()

    def refill(self) -> None:
        """List the commands that match the search, first those whose own names do."""
        commands = self._commands
        query = self.search.text()
        self.tree.clear()
        for command in sorted(commands.declared.values(), key=lambda command: not matches(query, command.title)):
            menu, _, _ = command.menu.partition("/")
            where = commands.scopes[command.id].capitalize() or menu
            if matches(query, f"{command.title} {where} {command.help}"):
                item = QTreeWidgetItem(self.tree, [command.title, where, commands.keys(command.id)])
                item.setData(0, _ID, command.id)
                item.setForeground(_NAME_COLUMN, COLOURS["text" if command.enabled() else "faint"])
                item.setForeground(_WHERE_COLUMN, COLOURS["muted"])
        if first := self.tree.topLevelItem(0):
            self.tree.setCurrentItem(first)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Let the arrows and Enter work on the list while the search box has the focus."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                return QApplication.sendEvent(self.tree, event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.activate()
                return True
        return False


class KeyBindings(CommandFinder):
    """The same list, with a box in which to press a new key for the selected command."""

    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent, commands)
        self.setWindowTitle("Keyboard shortcuts")
        self.keys = named(QKeySequenceEdit(maximumSequenceLength=1), "New key")
        self.notice = label(role="muted", wrap=True)
        self.keys.keySequenceChanged.connect(self._take_key)
        buttons = (
            button("No key", lambda: self._bind("")),
            button("Restore all", self._restore),
            button("Close", self.accept),
        )
        self._layout.addWidget(row(label("New key"), self.keys, *buttons))
        self._layout.addWidget(self.notice)

    def activate(self) -> None:
        self.keys.setFocus()

    def _take_key(self) -> None:
        keys = self.keys.keySequence().toString()
        if not keys:
            return
        # The box would report the same key again on losing the focus.
        with QSignalBlocker(self.keys):
            self.search.setFocus()
            self.keys.clear()
        self._bind(keys)

    def _bind(self, keys: str) -> None:
        if id := self.chosen:
            former_owners = self._commands.rebind(id, keys)
            self.notice.setText(f"{keys} was taken from: {', '.join(former_owners)}." if former_owners else "")
            self._show_keys()

    def _restore(self) -> None:
        self._commands.restore_keys()
        self._show_keys()

    def _show_keys(self) -> None:
        for place in range(self.tree.topLevelItemCount()):
            if item := self.tree.topLevelItem(place):
                item.setText(_KEY_COLUMN, self._commands.keys(item.data(0, _ID)))
