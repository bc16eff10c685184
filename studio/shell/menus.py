"""The commands that belong to no one workspace, and the menus that are made from all commands."""

from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QMessageBox

from studio.document.file_actions import recent_files
from studio.shell import scenario_dialogs
from studio.shell.command_dialogs import CommandFinder, KeyBindings
from studio.shell.manual import show_manual
from studio.shell.recovery import choose_backup, offer_lost_work
from studio.shell.report import report_dialog
from studio.widgets.commands import Command
from studio.widgets.dialogs import run_dialog
from studio.widgets.parts import literal

if TYPE_CHECKING:
    from studio.shell.window import MainWindow

MENUS = ("&File", "&Edit", "&View", "&Tools", "&Map", "Gene&rate", "&Scenario", "&Game", "&Window", "&Help")

_IN_MATCH = {
    "new", "open", "new_real", "random_scenario", "recover", "quit", "undo", "key_bindings", "grid", "numbers",
    "zoom_in", "zoom_out", "zoom_normal", "zoom_fit", "light_theme", "start_page", "reset_layout", "edit_again",
    "manual", "first_steps", "shortcuts", "find_command", "about",
}  # fmt: skip
"""The commands here that show nothing of the open scenario's forces."""


def general_commands(window: "MainWindow") -> list[Command]:
    document = window.document
    file_actions = window.file_actions
    camera = window.document.camera

    def editing() -> bool:
        return window.commands.scope != "play"

    def switch(name: str, title: str, keys: str, icon: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(document.terrain_cache.style, name))

        return Command(
            name, title, lambda: document.restyle(**{name: not is_on()}), keys, icon, "View/1", checked=is_on
        )

    def find_command() -> None:
        run_dialog(finder := CommandFinder(window, window.commands))
        if (id := finder.chosen) and window.commands.declared[id].enabled():
            window.go_to(window.commands.scopes[id] or window.commands.scope)
            window.commands.run(id)

    def recover() -> None:
        if not offer_lost_work(window, document, file_actions):
            document.said.emit("There is no more work to recover.")

    def about() -> None:
        QMessageBox.about(
            window, "About Hexfront", f"Hexfront {version('hexfront')}\nA studio for designing hex wargames."
        )

    commands = [
        Command("new", "New…", partial(window.new_scenario, "blank"), "Ctrl+N", "file-outline", "File/1"),
        Command("open", "Open or import…", file_actions.choose_and_open, "Ctrl+O", "folder-open-outline", "File/1"),
        Command("new_real", "New from a real place…", file_actions.start_from_real_ground, icon="earth", menu="File/1"),
        Command("save", "Save", file_actions.save, "Ctrl+S", "content-save-outline", "File/2"),
        Command("save_as", "Save as…", file_actions.save_as, "Ctrl+Shift+S", menu="File/2"),
        Command(
            "restore",
            "Restore a backup…",
            partial(choose_backup, window, document, file_actions),
            icon="backup-restore",
            menu="File/2",
            enabled=lambda: document.path,
        ),
        Command(
            "recover", "Recover unsaved work…", recover, menu="File/2", help="What was open when Hexfront last crashed."
        ),
        Command("quit", "Quit", window.close, "Ctrl+Q", menu="File/9"),
        Command(
            "undo",
            "Undo",
            lambda: document.undo() if editing() else window.commands.run("take_back"),
            "Ctrl+Z",
            "undo",
            "Edit/1",
            enabled=lambda: document.history.can_undo if editing() else window.commands.declared["take_back"].enabled(),
        ),
        Command(
            "redo",
            "Redo",
            document.redo,
            "Ctrl+Y; Ctrl+Shift+Z",
            "redo",
            "Edit/1",
            enabled=lambda: editing() and document.history.undone,
        ),
        Command(
            "key_bindings",
            "Keyboard shortcuts…",
            lambda: run_dialog(KeyBindings(window, window.commands)),
            menu="Edit/9",
        ),
        switch("grid", "Hex grid", "Ctrl+G", "hexagon-multiple-outline"),
        switch("numbers", "Hex numbers", "Ctrl+Shift+G", "numeric"),
        Command("zoom_in", "Zoom in", partial(camera.step, True), "Ctrl+=; Ctrl++", "magnify-plus-outline", "View/2"),
        Command("zoom_out", "Zoom out", partial(camera.step, False), "Ctrl+-", "magnify-minus-outline", "View/2"),
        Command("zoom_normal", "Actual size", partial(camera.zoom_to, 1), "Ctrl+0", menu="View/2"),
        Command("zoom_fit", "Show the whole map", camera.fit, "Ctrl+/", "fit-to-screen-outline", "View/2"),
        Command(
            "light_theme", "Light theme", window.switch_theme, menu="View/3", checked=lambda: window.theme == "light"
        ),
        Command("random_scenario", "A whole battle…", partial(window.new_scenario, "battle"), menu="Generate/2"),
        Command(
            "details",
            "Title, length and briefing…",
            partial(scenario_dialogs.edit_details, window, document),
            menu="Scenario/1",
        ),
        Command(
            "environment",
            "Environment…",
            partial(scenario_dialogs.edit_environment, window, document),
            menu="Scenario/1",
            enabled=lambda: document.ruleset.schema.environment.model_fields,
        ),
        Command(
            "settings", "Rule settings…", partial(scenario_dialogs.edit_settings, window, document), menu="Scenario/1"
        ),
        Command(
            "ruleset",
            "Change the rules…",
            partial(scenario_dialogs.choose_ruleset, window, document),
            menu="Scenario/1",
        ),
        Command(
            "report",
            "Report…",
            lambda: run_dialog(report_dialog(window, document)),
            "Ctrl+R",
            "text-box-outline",
            "Scenario/1",
            "Forces, equipment, air support and what is left to do.",
        ),
        Command("seats", "Seats…", partial(scenario_dialogs.edit_seats, window, document), menu="Scenario/1"),
        Command(
            "edit_again",
            "Back to editing",
            window.edit_again,
            "Shift+F5",
            "pencil-outline",
            "Scenario/2",
            enabled=lambda: not editing(),
        ),
        Command("start_page", "Start page", partial(window.go_to, "start"), menu="Window/2"),
        Command("reset_layout", "Put the panels back", window.reset_layout, menu="Window/2"),
        Command(
            "manual",
            "Manual",
            lambda: show_manual(window, window.commands, window.commands.scope),
            "F1",
            "book-open-variant",
            "Help/1",
        ),
        Command(
            "first_steps",
            "Your first scenario",
            partial(show_manual, window, window.commands, "tutorial"),
            menu="Help/1",
        ),
        Command(
            "shortcuts", "List of shortcuts", partial(show_manual, window, window.commands, "shortcuts"), menu="Help/1"
        ),
        Command("find_command", "Find a command…", find_command, "Ctrl+Shift+P", "magnify", "Help/1"),
        Command("about", "About Hexfront", about, menu="Help/2"),
    ]
    return [replace(command, in_match=command.id in _IN_MATCH) for command in commands]


def add_menus(window: "MainWindow") -> None:
    """A menu is filled as it opens, with the commands of the workspace in view."""
    for title in MENUS:
        menu = window.menuBar().addMenu(title)
        name = title.replace("&", "")
        menu.aboutToShow.connect(partial(_fill, window, menu, name))
        _fill(window, menu, name)


def _fill(window: "MainWindow", menu: QMenu, name: str) -> None:
    commands = window.commands
    menu.clear()
    commands.refresh()
    ids = [
        id
        for id, command in commands.declared.items()
        if command.menu.startswith(f"{name}/") and commands.scopes[id] in ("", commands.scope)
    ]
    for group in sorted({commands.declared[id].menu for id in ids}):
        menu.addSeparator()
        menu.addActions([commands[id] for id in ids if commands.declared[id].menu == group])
        if group == "File/1" and (paths := recent_files()):
            recent = menu.addMenu("Recent files")
            for path in paths:
                recent.addAction(literal(path.name)).triggered.connect(
                    lambda _=False, path=path: window.open_path(path)
                )
    if name == "Window" and (workspace := window.workspaces.get(commands.scope)):
        menu.addSeparator()
        menu.addActions([dock.toggleViewAction() for dock in workspace.docks])
    if menu.isEmpty():
        menu.addAction("No tools in this workspace").setEnabled(False)
