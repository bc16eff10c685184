"""Commands as declarations. One entry supplies the menu item, the button, the shortcut and the enabled state."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from engine.model.limits import BadInput
from studio.widgets.dialogs import preferences, reporting
from studio.widgets.parts import tip
from studio.widgets.theme import icon


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    run: Callable[[], object]
    keys: str = ""
    """Shortcuts, parted by semicolons."""
    icon: str = ""
    menu: str = ""
    """A menu's name and, after a slash, the number of the group within it."""
    help: str = ""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    in_match: bool = False
    """Whether it cannot show the open scenario's forces, and so may be used during a match."""


def usable_in_match(*commands: Command) -> list[Command]:
    return [replace(command, in_match=True) for command in commands]


class Commands:
    """A command with a scope works only in the workspace of that name, so two workspaces may use one key."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.declared: dict[str, Command] = {}
        self.scopes: dict[str, str] = {}
        self._actions: dict[str, QAction] = {}
        self.scope = ""
        self.match_under_way = False
        """While it is, the open scenario is a secret, and only the commands that are marked `in_match` work."""

    def __getitem__(self, id: str) -> QAction:
        return self._actions[id]

    def add(self, *commands: Command, scope: str = "") -> None:
        saved = preferences()
        for command in commands:
            self.declared[command.id] = command
            self.scopes[command.id] = scope
            self._actions[command.id] = action = QAction(command.title, self._window)
            action.setObjectName(command.id)
            action.setCheckable(command.checked is not None)
            if command.icon:
                action.setIcon(icon(command.icon))
                action.setIconVisibleInMenu(command.checked is None)
            action.triggered.connect(lambda _=False, id=command.id: self.run(id))
            self._window.addAction(action)
            self._bind(command.id, str(saved.value(f"keys/{command.id}", command.keys)))

    def is_barred(self, id: str) -> bool:
        """Whether a match keeps a command from being used."""
        return self.match_under_way and not self.declared[id].in_match

    def run(self, id: str) -> None:
        with reporting(self._window):
            if self.is_barred(id):
                raise BadInput("That would show what the players have hidden. Leave the match first.")
            self.declared[id].run()
        self.refresh()

    def refresh(self) -> None:
        for id, command in self.declared.items():
            in_scope = self.scopes[id] in ("", self.scope)
            self._actions[id].setEnabled(in_scope and not self.is_barred(id) and bool(command.enabled()))
            if command.checked:
                self._actions[id].setChecked(command.checked())

    def keys(self, id: str) -> str:
        return QKeySequence.listToString(self._actions[id].shortcuts(), QKeySequence.SequenceFormat.NativeText)

    def _bind(self, id: str, keys: str) -> None:
        command = self.declared[id]
        action = self._actions[id]
        action.setShortcuts([QKeySequence(key.strip()) for key in keys.split(";") if key.strip()])
        shortcut = f"  ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})" if keys else ""
        action.setToolTip(tip(f"{command.title.rstrip('…')}{shortcut}\n{command.help}".strip()))

    def rebind(self, id: str, keys: str) -> list[str]:
        """Give a command a shortcut, or none. Returns the titles of the commands that it was taken from."""
        robbed = []
        for other, action in self._actions.items():
            together = "" in (self.scopes[id], self.scopes[other]) or self.scopes[id] == self.scopes[other]
            if keys and other != id and together and QKeySequence(keys) in action.shortcuts():
                self._store(other, "; ".join(key.toString() for key in action.shortcuts() if key != QKeySequence(keys)))
                robbed.append(self.declared[other].title)
        self._store(id, keys)
        return robbed

    def _store(self, id: str, keys: str) -> None:
        preferences().setValue(f"keys/{id}", keys)
        self._bind(id, keys)

    def restore_keys(self) -> None:
        preferences().remove("keys")
        for id, command in self.declared.items():
            self._bind(id, command.keys)
