"""Commands as declarations. One entry supplies the menu item, the button, the shortcut and the enabled state."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from engine.model.limits import BadInput
from studio.widgets.dialogs import preferences, reporting_errors
from studio.widgets.parts import tip
from studio.widgets.theme import icon


@dataclass(frozen=True)
class Command:
    """Something that the user can ask for."""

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
    """Some commands, marked as safe to use during a match."""
    return [replace(command, in_match=True) for command in commands]


class Commands:
    """A window's commands, each with its action.

    A command with a scope works only in the workspace of that name, so two workspaces may use one key.
    """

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
            self._actions[command.id] = self._make_action(command)
            self._bind(command.id, str(saved.value(f"keys/{command.id}", command.keys)))

    def _make_action(self, command: Command) -> QAction:
        action = QAction(command.title, self._window)
        action.setObjectName(command.id)
        action.setCheckable(command.checked is not None)
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(command.checked is None)  # An icon would hide the tick.
        action.triggered.connect(lambda: self.run(command.id))
        self._window.addAction(action)
        return action

    def is_barred(self, id: str) -> bool:
        """Whether a match keeps a command from being used."""
        return self.match_under_way and not self.declared[id].in_match

    def run(self, id: str) -> None:
        """Run a command, and tell the user if it is refused."""
        with reporting_errors(self._window):
            if self.is_barred(id):
                raise BadInput("That would show what the players have hidden. Leave the match first.")
            self.declared[id].run()
        self.refresh()

    def refresh(self) -> None:
        """Bring every action's enabled and checked state up to date."""
        for id, command in self.declared.items():
            in_scope = self.scopes[id] in ("", self.scope)
            self._actions[id].setEnabled(in_scope and not self.is_barred(id) and bool(command.enabled()))
            if command.checked:
                self._actions[id].setChecked(command.checked())

    def keys(self, id: str) -> str:
        """A command's shortcuts, as this system writes them."""
        return QKeySequence.listToString(self._actions[id].shortcuts(), QKeySequence.SequenceFormat.NativeText)

    def _bind(self, id: str, keys: str) -> None:
        command = self.declared[id]
        action = self._actions[id]
        action.setShortcuts([QKeySequence(key.strip()) for key in keys.split(";") if key.strip()])
        heading = command.title.rstrip("…")
        if keys:
            heading += f"  ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        action.setToolTip(tip(f"{heading}\n{command.help}".strip()))

    def _work_together(self, id: str, other: str) -> bool:
        """Whether two commands can both be in scope at once."""
        scope = self.scopes[id]
        other_scope = self.scopes[other]
        return not scope or not other_scope or scope == other_scope

    def rebind(self, id: str, keys: str) -> list[str]:
        """Give a command a shortcut, or none. Returns the titles of the commands that it was taken from."""
        shortcut = QKeySequence(keys)
        taken_from = []
        for other, action in self._actions.items():
            if keys and other != id and self._work_together(id, other) and shortcut in action.shortcuts():
                remaining = [key.toString() for key in action.shortcuts() if key != shortcut]
                self._store(other, "; ".join(remaining))
                taken_from.append(self.declared[other].title)
        self._store(id, keys)
        return taken_from

    def _store(self, id: str, keys: str) -> None:
        preferences().setValue(f"keys/{id}", keys)
        self._bind(id, keys)

    def restore_keys(self) -> None:
        """Give every command its declared shortcuts again."""
        preferences().remove("keys")
        for id, command in self.declared.items():
            self._bind(id, command.keys)
