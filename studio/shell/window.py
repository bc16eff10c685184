"""The main window: a masthead of workspaces, the one in view, and a status bar."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedWidget, QToolButton, QWidget

from engine.edit.edits import EVERYTHING, Change
from engine.formats import packs
from engine.formats.library import Installed
from engine.formats.packs import Pack
from engine.model.problems import Problem, errors
from engine.model.words import counted
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.shell.commands import edit_commands, file_commands, help_commands, scenario_commands, view_commands
from studio.shell.menus import Menus
from studio.shell.pack_dialog import show_pack
from studio.shell.recovery import offer_lost_work
from studio.shell.scenario_dialogs import offer_assistants
from studio.shell.start_page import StartPage
from studio.widgets.commands import Command, Commands, usable_in_match
from studio.widgets.dialogs import preferences, reporting_errors
from studio.widgets.parts import button, column, configured, label, row, tight
from studio.widgets.theme import THEMES, apply_theme, icon
from studio.workspaces.balance.workspace import BalanceWorkspace
from studio.workspaces.deploy.workspace import DeployWorkspace
from studio.workspaces.forces.workspace import ForcesWorkspace
from studio.workspaces.map.workspace import MapWorkspace
from studio.workspaces.play.workspace import PlayWorkspace
from studio.workspaces.publish.workspace import PublishWorkspace
from studio.workspaces.shared.workspace import Workspace

_WORKSPACE_TYPES: tuple[type[Workspace], ...] = (
    MapWorkspace,
    ForcesWorkspace,
    DeployWorkspace,
    PlayWorkspace,
    BalanceWorkspace,
    PublishWorkspace,
)
_EDITORS = ("map", "forces", "deploy")
_FORM_COMMAND_OF_PART = {"about": "details", "settings": "settings", "seats": "seats", "survey": "survey"}
"""The command that opens the form in which each part of a scenario is mended."""
_REMARK_MS = 6000
_LARGEST_FIRST_SIZE = QSize(1600, 1000)
_FRAME = QSize(2, 30)
"""Room left on the screen for the title bar and borders."""
_SEPARATOR = "  ·  "


def _saved_theme() -> str:
    theme = str(preferences().value("theme"))
    return theme if theme in THEMES else "dark"


class MainWindow(QMainWindow):
    """Holds the open scenario, and shows either the start page or one of the workspaces."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.theme = _saved_theme()
        apply_theme(self.theme)
        self.document = Document()
        self.commands = Commands(self)
        self.file_actions = FileActions(self, self.document)
        self.file_actions.openers.register(Pack, self._show_pack)
        self._last_editor = "map"
        self._history_seen = self.document.history
        """Each scenario that is opened has a history of its own, which tells an opening from a change of rules."""
        self._default_layouts: dict[str, QByteArray] = {}
        """For each workspace that has been shown, the layout of its docks to reset to."""

        # The workspaces put some of the general commands on their toolbars.
        self._add_general_commands()
        self.workspaces = {kind.id: kind(self.document, self.commands, self.file_actions) for kind in _WORKSPACE_TYPES}
        self._play = cast(PlayWorkspace, self.workspaces["play"])
        self._balance = cast(BalanceWorkspace, self.workspaces["balance"])
        find_autosaves = self._play.starter.latest_autosaves
        self.start_page = StartPage(self.commands, self.open_path, self._play_path, self._show_pack, find_autosaves)
        self._add_status_bar()
        self._add_pages()
        self.setCentralWidget(column(self._make_masthead(), self._pages, spacing=0))
        self._menus = Menus(self.menuBar(), self.commands, self.workspaces, self.open_path)

        self.document.history_changed.connect(self._follow_file)
        self.document.changed.connect(self._follow_change)
        self.document.problem_requested.connect(self._show_problem)
        self._restore_size()
        self.go_to("start")
        self._follow_file()
        if self.document.tilesets.faults:
            # Reloading tells the designer what is wrong with them.
            QTimer.singleShot(0, self, partial(self.commands.run, "reload_tilesets"))

    def _add_general_commands(self) -> None:
        self.commands.add(
            *file_commands(self, self.document, self.file_actions),
            *edit_commands(self, self.document, self.commands),
            *view_commands(self.document),
            *scenario_commands(self, self.document),
            *self._window_commands(),
            *help_commands(self, self.commands, self.go_to),
        )

    def _window_commands(self) -> list[Command]:
        return usable_in_match(
            Command(
                "light_theme", "Light theme", self._switch_theme, menu="View/3", checked=lambda: self.theme == "light"
            ),
            Command(
                "edit_again",
                "Back to editing",
                self._edit_again,
                keys="Shift+F5",
                icon="pencil-outline",
                menu="Scenario/2",
                enabled=partial(self._is_in, "play"),
            ),
            Command("start_page", "Start page", partial(self.go_to, "start"), menu="Window/2"),
            Command("reset_layout", "Put the panels back", self._reset_layout, menu="Window/2"),
        )

    def _add_pages(self) -> None:
        """Stack the start page and the workspaces, and give each workspace a command that shows it."""
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        for number, (id, workspace) in enumerate(self.workspaces.items(), start=1):
            command = Command(
                f"go_{id}",
                workspace.title,
                partial(self.go_to, id),
                keys=f"Ctrl+{number}",
                icon=workspace.icon_name,
                menu="Window/1",
                checked=partial(self._is_in, id),
                in_match=id == "play",
            )
            self.commands.add(command)
            self._pages.addWidget(workspace)
            workspace.show_requested.connect(partial(self.go_to, id))
            workspace.hinted.connect(self._show_hint)
            workspace.pointed.connect(self._hex_label.setText)

    def _make_masthead(self) -> QWidget:
        beside = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        brand = configured(
            QToolButton(), text="HEXFRONT", objectName="brand", toolButtonStyle=beside, toolTip="Start page"
        )
        brand.setIcon(icon("hexagon", "accent"))
        brand.clicked.connect(lambda: self.go_to("start"))
        self.tabs: dict[str, QToolButton] = {}
        for id in self.workspaces:
            self.tabs[id] = configured(QToolButton(), objectName="tab", toolButtonStyle=beside, iconSize=QSize(20, 20))
            self.tabs[id].setDefaultAction(self.commands[f"go_{id}"])
        self._file_label = label(role="muted")
        self._file_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._file_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.playtest = button("Playtest", partial(self.commands.run, "playtest"), "play", primary=True)
        self.playtest.setToolTip(self.commands["playtest"].toolTip())
        self.commands["playtest"].enabledChanged.connect(self.playtest.setEnabled)
        self._to_campaign = button(
            "Back to the campaign", partial(self.commands.run, "campaign_editor"), "source-branch"
        )
        buttons = tight(row(self._to_campaign, self.playtest, margin=6))
        masthead = row(brand, *self.tabs.values(), self._file_label, buttons, spacing=2)
        masthead.setObjectName("masthead")
        masthead.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        masthead.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        return masthead

    def _add_status_bar(self) -> None:
        self.hint = label(role="muted")
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._hex_label = label(role="muted")
        self._map_size_label = label(role="muted")
        self._problems_label = label(role="muted")
        self._scenario_labels = self._hex_label, self._map_size_label, self._problems_label
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.addWidget(self.hint, 1)
        for part in self._scenario_labels:
            bar.addPermanentWidget(part)
        for part in self.hint, *self._scenario_labels:
            part.setContentsMargins(10, 1, 10, 2)
        self._remark_timer = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._remark_timer.timeout.connect(self._show_hint)
        self.document.said.connect(self._show_remark)
        self.document.checker.checked.connect(self._count_problems)

    def _restore_size(self) -> None:
        self.resize(_LARGEST_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        geometry = preferences().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)

    def greet(self, path: Path | None) -> None:
        """At the start, offer whatever a crash has left. Unless that is taken up, open the file asked for."""
        with reporting_errors(self):
            if offer_lost_work(self, self.document, self.file_actions):
                return
        if path:
            self.open_path(path)

    def open_path(self, path: Path, *others: Path) -> None:
        """Open a file of any kind, or say why it cannot be."""
        with reporting_errors(self):
            self.file_actions.open(path, *others)

    def _play_path(self, path: Path) -> None:
        with reporting_errors(self):
            self._play.starter.with_options(packs.load_playable(path))

    def _show_pack(self, pack: Pack | Installed) -> None:
        with reporting_errors(self):
            show_pack(self, pack)
            self.document.reload_templates()
            self.go_to("start")
            self.start_page.show_library(pack.manifest)

    def _is_in(self, id: str) -> bool:
        return self.commands.scope == id

    def go_to(self, id: str) -> None:
        """Show a workspace, or the start page. During a match the only workspace is Play."""
        if self.commands.match_under_way and id != "start":
            id = "play"
        self.file_actions.settle()
        self.commands.scope = id
        if id in _EDITORS:
            self._last_editor = id
        page = self.workspaces.get(id, self.start_page)
        self._pages.setCurrentWidget(page)
        if isinstance(page, Workspace) and id not in self._default_layouts:
            self._default_layouts[id] = page.lay_out_docks(preferences().value(f"docks/{id}"))
        page.setFocus()
        for part in self._scenario_labels:
            part.setVisible(id != "start")
        self._hex_label.clear()
        self._show_hint()
        self.commands.refresh()

    def _edit_again(self) -> None:
        """Go back to the editor or, if leaving a match takes its scenario away, to the start page."""
        scenario = self.document.scenario
        self._play.leave_match()
        self.go_to(self._last_editor if self.document.scenario is scenario else "start")

    def _reset_layout(self) -> None:
        for id, layout in self._default_layouts.items():
            self.workspaces[id].restoreState(layout)

    def _switch_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        preferences().setValue("theme", self.theme)
        apply_theme(self.theme)
        # The lists of problems take their colours as they are filled.
        self.document.checker.checked.emit()

    def _show_remark(self, remark: str) -> None:
        self.hint.setText(remark)
        self.hint.setStyleSheet("color: palette(link); font-weight: bold")
        self._remark_timer.start()

    def _show_hint(self) -> None:
        workspace = self.workspaces.get(self.commands.scope)
        self.hint.setText(workspace.hint if workspace else "")
        self.hint.setStyleSheet("")

    def _count_problems(self) -> None:
        problems = self.document.checker.problems
        error_count = len(errors(problems))
        counts = {"error": error_count, "warning": len(problems) - error_count}
        self._problems_label.setText(_SEPARATOR.join(counted(count, noun) for noun, count in counts.items() if count))

    def _follow_change(self, change: Change) -> None:
        document = self.document
        board = document.board
        size = f"{board.grid.columns} × {board.grid.rows} hexes of {board.survey.hex_metres:,} m"
        self._map_size_label.setText(f"{document.scenario.ruleset.capitalize()} rules{_SEPARATOR}{size}")
        if EVERYTHING in change.parts:
            offer_assistants(self, document, self.commands)
        if document.history is not self._history_seen:
            self._history_seen = document.history
            self.go_to("map")
        elif self._is_in("start"):
            self.go_to(self._last_editor)
        # Undo must work in mid-gesture, and refreshing every command at each move of the brush would be slow.
        self.commands["undo"].setEnabled(not self._is_in("play") or self.commands["take_back"].isEnabled())

    def _follow_file(self) -> None:
        """Show the scenario's name, and whether it is saved, in the masthead and the title bar."""
        document = self.document
        title = " ".join(document.scenario.about.title.split())
        name = document.path.name if document.path else title
        if document.container:
            name += f" – {' '.join(document.container.title.split())}"
        self._to_campaign.setVisible(document.container is not None)
        state = ""
        if document.modified:
            state = "not saved"
            name += " *"
        elif document.saved_at:
            state = f"saved {document.saved_at:%H:%M}"
        self._file_label.setText(_SEPARATOR.join(text for text in (title, state) if text))
        self.setWindowTitle(f"{name} – Hexfront")
        self.commands.refresh()

    def _show_problem(self, problem: Problem | None) -> None:
        """Go to wherever a problem is mended."""
        if problem is None:
            return
        for workspace in self.workspaces.values():
            if workspace.takes(problem):
                self.go_to(workspace.id)
                workspace.show_problem(problem)
                break
        if problem.at:
            self.document.camera.reveal(problem.at)
        if problem.table in _FORM_COMMAND_OF_PART:
            self.commands.run(_FORM_COMMAND_OF_PART[problem.table])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # They are opened once the drop has ended, so that the program that they came from is not kept waiting.
        if self._is_in("balance") and self._balance.takes_files(paths):
            QTimer.singleShot(0, self, partial(self._balance.add_playtests, paths))
        else:
            QTimer.singleShot(0, self, partial(self.open_path, *paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        with reporting_errors(self):
            for workspace in self.workspaces.values():
                workspace.confirm_leaving()
            self.file_actions.offer_to_save()
            event.accept()
            self._remember_layout()
            self.document.close()
            for workspace in self.workspaces.values():
                workspace.stop_background_work()

    def _remember_layout(self) -> None:
        saved = preferences()
        saved.setValue("geometry", self.saveGeometry())
        for id in self._default_layouts:
            saved.setValue(f"docks/{id}", self.workspaces[id].saveState())
