"""The commands that belong to no one workspace. Those marked `in_match` show nothing of the open scenario's forces."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from PySide6.QtWidgets import QMessageBox, QWidget

from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.shell import scenario_dialogs
from studio.shell.command_dialogs import CommandFinder, KeyBindings
from studio.shell.manual import show_manual
from studio.shell.new_scenario import Start, ask_for_scenario
from studio.shell.recovery import choose_backup, offer_lost_work
from studio.shell.report import report_dialog
from studio.widgets.commands import Command, Commands, usable_in_match
from studio.widgets.dialogs import run_dialog


def file_commands(window: QWidget, document: Document, file_actions: FileActions) -> list[Command]:
    """Making, opening, saving and recovering scenarios, and quitting."""

    def new_scenario(start: Start) -> None:
        file_actions.offer_to_save()
        document.open(ask_for_scenario(window, document, start))

    def recover() -> None:
        if not offer_lost_work(window, document, file_actions):
            document.said.emit("There is no more work to recover.")

    return [
        Command(
            "new",
            "New…",
            partial(new_scenario, "blank"),
            keys="Ctrl+N",
            icon="file-outline",
            menu="File/1",
            in_match=True,
        ),
        Command(
            "open",
            "Open or import…",
            file_actions.choose_and_open,
            keys="Ctrl+O",
            icon="folder-open-outline",
            menu="File/1",
            in_match=True,
        ),
        Command(
            "new_real",
            "New from a real place…",
            file_actions.start_from_real_ground,
            icon="earth",
            menu="File/1",
            in_match=True,
        ),
        Command("save", "Save", file_actions.save, keys="Ctrl+S", icon="content-save-outline", menu="File/2"),
        Command("save_as", "Save as…", file_actions.save_as, keys="Ctrl+Shift+S", menu="File/2"),
        Command(
            "restore",
            "Restore a backup…",
            partial(choose_backup, window, document, file_actions),
            icon="backup-restore",
            menu="File/2",
            enabled=lambda: document.path,
        ),
        Command(
            "recover",
            "Recover unsaved work…",
            recover,
            menu="File/2",
            help="What was open when Hexfront last crashed.",
            in_match=True,
        ),
        Command("quit", "Quit", window.close, keys="Ctrl+Q", menu="File/9", in_match=True),
        Command(
            "random_scenario", "A whole battle…", partial(new_scenario, "battle"), menu="Generate/2", in_match=True
        ),
    ]


def edit_commands(window: QWidget, document: Document, commands: Commands) -> list[Command]:
    """Undo, which in Play takes back an order; redo; and changing keys."""

    def is_playing() -> bool:
        return commands.scope == "play"

    def undo() -> None:
        if is_playing():
            commands.run("take_back")
        else:
            document.undo()

    def may_undo() -> bool:
        if is_playing():
            return bool(commands.declared["take_back"].enabled())
        return document.history.can_undo

    def may_redo() -> bool:
        return not is_playing() and bool(document.history.undone)

    def change_keys() -> None:
        run_dialog(KeyBindings(window, commands))

    return [
        Command("undo", "Undo", undo, keys="Ctrl+Z", icon="undo", menu="Edit/1", enabled=may_undo, in_match=True),
        Command(
            "redo", "Redo", document.redo, keys="Ctrl+Y; Ctrl+Shift+Z", icon="redo", menu="Edit/1", enabled=may_redo
        ),
        Command("key_bindings", "Keyboard shortcuts…", change_keys, menu="Edit/9", in_match=True),
    ]


def view_commands(document: Document) -> list[Command]:
    """The grid, the hex numbers and the zoom."""
    camera = document.camera

    def style_switch(field: str, title: str, keys: str, icon: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(document.terrain_cache.style, field))

        def toggle() -> None:
            document.restyle(**{field: not is_on()})

        return Command(field, title, toggle, keys=keys, icon=icon, menu="View/1", checked=is_on)

    return usable_in_match(
        style_switch("grid", "Hex grid", "Ctrl+G", "hexagon-multiple-outline"),
        style_switch("numbers", "Hex numbers", "Ctrl+Shift+G", "numeric"),
        Command(
            "zoom_in",
            "Zoom in",
            partial(camera.step, True),
            keys="Ctrl+=; Ctrl++",
            icon="magnify-plus-outline",
            menu="View/2",
        ),
        Command(
            "zoom_out",
            "Zoom out",
            partial(camera.step, False),
            keys="Ctrl+-",
            icon="magnify-minus-outline",
            menu="View/2",
        ),
        Command("zoom_normal", "Actual size", partial(camera.zoom_to, 1), keys="Ctrl+0", menu="View/2"),
        Command(
            "zoom_fit", "Show the whole map", camera.fit, keys="Ctrl+/", icon="fit-to-screen-outline", menu="View/2"
        ),
    )


def scenario_commands(window: QWidget, document: Document) -> list[Command]:
    """The dialogs of the Scenario menu."""

    def opening(dialog: Callable[[QWidget, Document], None]) -> Callable[[], None]:
        return partial(dialog, window, document)

    return [
        Command("details", "Title, length and briefing…", opening(scenario_dialogs.edit_details), menu="Scenario/1"),
        Command(
            "environment",
            "Environment…",
            opening(scenario_dialogs.edit_environment),
            menu="Scenario/1",
            enabled=lambda: document.ruleset.schema.environment.model_fields,
        ),
        Command("settings", "Rule settings…", opening(scenario_dialogs.edit_settings), menu="Scenario/1"),
        Command("ruleset", "Change the rules…", opening(scenario_dialogs.choose_ruleset), menu="Scenario/1"),
        Command(
            "report",
            "Report…",
            lambda: run_dialog(report_dialog(window, document)),
            keys="Ctrl+R",
            icon="text-box-outline",
            menu="Scenario/1",
            help="Forces, equipment, air support and what is left to do.",
        ),
        Command("seats", "Seats…", opening(scenario_dialogs.edit_seats), menu="Scenario/1"),
    ]


def help_commands(window: QWidget, commands: Commands, go_to: Callable[[str], None]) -> list[Command]:
    """The Help menu. `go_to` shows a workspace, for a command that works only there."""
    show_page = partial(show_manual, window, commands)

    def find_command() -> None:
        finder = CommandFinder(window, commands)
        run_dialog(finder)
        id = finder.chosen
        if id and commands.declared[id].enabled():
            go_to(commands.scopes[id] or commands.scope)
            commands.run(id)

    def about() -> None:
        text = f"Hexfront {version('hexfront')}\nA studio for designing hex wargames."
        QMessageBox.about(window, "About Hexfront", text)

    return usable_in_match(
        Command(
            "manual", "Manual", lambda: show_page(commands.scope), keys="F1", icon="book-open-variant", menu="Help/1"
        ),
        Command("first_steps", "Your first scenario", partial(show_page, "tutorial"), menu="Help/1"),
        Command("shortcuts", "List of shortcuts", partial(show_page, "shortcuts"), menu="Help/1"),
        Command("find_command", "Find a command…", find_command, keys="Ctrl+Shift+P", icon="magnify", menu="Help/1"),
        Command("about", "About Hexfront", about, menu="Help/2"),
    )
