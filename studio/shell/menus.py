"""The menus, which are made from all the commands."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QMenuBar

from studio.document.recent_files import recent_files
from studio.widgets.commands import Commands
from studio.widgets.parts import literal
from studio.workspaces.shared.workspace import Workspace

_TITLES = ("&File", "&Edit", "&View", "&Tools", "&Map", "Gene&rate", "&Scenario", "&Game", "&Window", "&Help")
_GROUP_WITH_RECENT_FILES = "File/1"


class Menus:
    """Fills each menu as it opens, with the commands of the workspace in view."""

    def __init__(
        self, bar: QMenuBar, commands: Commands, workspaces: Mapping[str, Workspace], open_path: Callable[[Path], None]
    ) -> None:
        self._commands = commands
        self._workspaces = workspaces
        self._open_path = open_path
        for title in _TITLES:
            menu = bar.addMenu(title)
            name = title.replace("&", "")
            menu.aboutToShow.connect(partial(self._fill, menu, name))
            self._fill(menu, name)

    def _groups(self, name: str) -> dict[str, list[str]]:
        """The ids of the commands in each group of a menu."""
        commands = self._commands
        groups: dict[str, list[str]] = {}
        for id, command in commands.declared.items():
            if command.menu.startswith(f"{name}/") and commands.scopes[id] in ("", commands.scope):
                groups.setdefault(command.menu, []).append(id)
        return groups

    def _fill(self, menu: QMenu, name: str) -> None:
        commands = self._commands
        menu.clear()
        commands.refresh()
        for group, ids in sorted(self._groups(name).items()):
            menu.addSeparator()
            menu.addActions([commands[id] for id in ids])
            if group == _GROUP_WITH_RECENT_FILES:
                self._add_recent_files(menu)
        workspace = self._workspaces.get(commands.scope)
        if name == "Window" and workspace:
            menu.addSeparator()
            menu.addActions([dock.toggleViewAction() for dock in workspace.docks])
        if menu.isEmpty():
            menu.addAction("No tools in this workspace").setEnabled(False)

    def _add_recent_files(self, menu: QMenu) -> None:
        if paths := recent_files():
            submenu = menu.addMenu("Recent files")
            for path in paths:
                submenu.addAction(literal(path.name), partial(self._open_path, path))
