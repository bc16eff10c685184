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
from studio.shell.menus import add_menus, general_commands
from studio.shell.new_scenario import Start, ask_for_scenario
from studio.shell.pack_dialog import show_pack
from studio.shell.recovery import offer_lost_work
from studio.shell.scenario_dialogs import offer_assistants
from studio.shell.start_page import StartPage
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import preferences, reporting
from studio.widgets.parts import button, column, configured, label, row, tight
from studio.widgets.theme import THEMES, apply_theme, icon
from studio.workspaces.balance.workspace import BalanceWorkspace
from studio.workspaces.deploy.workspace import DeployWorkspace
from studio.workspaces.forces.workspace import ForcesWorkspace
from studio.workspaces.map.workspace import MapWorkspace
from studio.workspaces.play.workspace import PlayWorkspace
from studio.workspaces.publish.workspace import PublishWorkspace
from studio.workspaces.shared.workspace import Workspace

_KINDS: tuple[type[Workspace], ...] = (
    MapWorkspace,
    ForcesWorkspace,
    DeployWorkspace,
    PlayWorkspace,
    BalanceWorkspace,
    PublishWorkspace,
)
_SETTINGS_OF = {"about": "details", "settings": "settings", "seats": "seats", "survey": "survey"}
"""The command that opens the form in which each part of a scenario is mended."""
_REMARK_MS = 6000
_FRAME = QSize(2, 30)
"""Room left on the screen for the title bar and borders."""


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        configured(self, acceptDrops=True)
        self.theme = theme if (theme := str(preferences().value("theme"))) in THEMES else "dark"
        apply_theme(self.theme)
        self.document = document = Document()
        self.commands = Commands(self)
        self.file_actions = FileActions(self, document)
        self.commands.add(*general_commands(self))
        self.workspaces = {kind.id: kind(document, self.commands, self.file_actions) for kind in _KINDS}
        self._play = cast(PlayWorkspace, self.workspaces["play"])
        self.start_page = StartPage(
            self.commands, self.open_path, self._play_path, self._show_pack, self._play.starter.latest_autosaves
        )
        self._pages = QStackedWidget()
        self.file_actions.openers.register(Pack, self._show_pack)
        self._pages.addWidget(self.start_page)
        self._first_layouts: dict[str, QByteArray] = {}
        self._edited_in = "map"
        self._add_status_bar()
        self.setCentralWidget(column(self._masthead(), self._pages, spacing=0))
        add_menus(self)
        document.stepped.connect(self._follow_file)
        document.changed.connect(self._follow_change)
        document.sought.connect(self._show_problem)
        self.resize(QSize(1600, 1000).boundedTo(self.screen().availableSize() - _FRAME))
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.go_to("start")
        self._follow_file()
        if document.tilesets.faults:
            QTimer.singleShot(0, self, partial(self.commands.run, "reload_tilesets"))

    def greet(self, path: Path | None) -> None:
        """At the start, offer whatever a crash has left. Unless that is taken up, open the file asked for."""
        with reporting(self):
            if offer_lost_work(self, self.document, self.file_actions):
                return
        if path:
            self.open_path(path)

    def _play_path(self, path: Path) -> None:
        with reporting(self):
            self._play.starter.with_options(packs.load_playable(path))

    def _show_pack(self, pack: Pack | Installed) -> None:
        with reporting(self):
            show_pack(self, pack)
            self.document.restock()
            self.go_to("start")
            self.start_page.show_library(pack.manifest)

    def _masthead(self) -> QWidget:
        beside = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        brand = configured(
            QToolButton(), text="HEXFRONT", objectName="brand", toolButtonStyle=beside, toolTip="Start page"
        )
        brand.setIcon(icon("hexagon", "accent"))
        brand.clicked.connect(lambda: self.go_to("start"))
        self.tabs: dict[str, QToolButton] = {}
        for number, (id, workspace) in enumerate(self.workspaces.items(), start=1):
            go = partial(self.go_to, id)
            there = partial(self._is_in, id)
            self.commands.add(
                Command(
                    f"go_{id}",
                    workspace.title,
                    go,
                    f"Ctrl+{number}",
                    workspace.icon_name,
                    "Window/1",
                    checked=there,
                    in_match=id == "play",
                )
            )
            self.tabs[id] = configured(QToolButton(), objectName="tab", toolButtonStyle=beside, iconSize=QSize(20, 20))
            self.tabs[id].setDefaultAction(self.commands[f"go_{id}"])
            self._pages.addWidget(workspace)
            workspace.summoned.connect(go)
            workspace.hinted.connect(self._show_hint)
            workspace.pointed.connect(self._pointed.setText)
        self._file = label(role="muted")
        self._file.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._file.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.playtest = button("Playtest", partial(self.commands.run, "playtest"), "play", primary=True)
        self.playtest.setToolTip(self.commands["playtest"].toolTip())
        self.commands["playtest"].enabledChanged.connect(self.playtest.setEnabled)
        masthead = row(brand, *self.tabs.values(), self._file, tight(row(self.playtest, margin=6)), spacing=2)
        masthead.setObjectName("masthead")
        masthead.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        masthead.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        return masthead

    def _add_status_bar(self) -> None:
        self.hint, self._pointed, self._extent, self.tally = (label(role="muted") for _ in range(4))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.addWidget(self.hint, 1)
        for part in self.hint, self._pointed, self._extent, self.tally:
            part.setContentsMargins(10, 1, 10, 2)
            if part is not self.hint:
                bar.addPermanentWidget(part)
        self._remark = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._remark.timeout.connect(self._show_hint)
        self.document.said.connect(self._say)
        self.document.checker.checked.connect(self._count_problems)

    def _say(self, remark: str) -> None:
        self.hint.setText(remark)
        self.hint.setStyleSheet("color: palette(link); font-weight: bold")
        self._remark.start()

    def _show_hint(self) -> None:
        workspace = self.workspaces.get(self.commands.scope)
        self.hint.setText(workspace.hint if workspace else "")
        self.hint.setStyleSheet("")

    def _count_problems(self) -> None:
        problems = self.document.checker.problems
        counts = (len(errors(problems)), "error"), (len(problems) - len(errors(problems)), "warning")
        self.tally.setText("  ·  ".join(counted(count, noun) for count, noun in counts if count))

    def _is_in(self, id: str) -> bool:
        return self.commands.scope == id

    def go_to(self, id: str) -> None:
        """Show a workspace, or the start page. During a match the only workspace is Play."""
        if self.commands.match_under_way and id != "start":
            id = "play"
        self.file_actions.settle()
        self.commands.scope = id
        self._edited_in = id if id in ("map", "forces", "deploy") else self._edited_in
        page = self.workspaces.get(id, self.start_page)
        self._pages.setCurrentWidget(page)
        if isinstance(page, Workspace) and id not in self._first_layouts:
            self._first_layouts[id] = page.lay_out_docks(preferences().value(f"docks/{id}"))
        page.setFocus()
        for part in self._pointed, self._extent, self.tally, self._file:
            part.setVisible(id != "start" or part is self._file)
        self._pointed.clear()
        self._show_hint()
        self.commands.refresh()

    def edit_again(self) -> None:
        """Go back to the editor. After leaving a match that was not begun there, it has nothing to show."""
        scenario = self.document.scenario
        self._play.leave_match()
        self.go_to(self._edited_in if self.document.scenario is scenario else "start")

    def reset_layout(self) -> None:
        for id, layout in self._first_layouts.items():
            self.workspaces[id].restoreState(layout)

    def switch_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        preferences().setValue("theme", self.theme)
        apply_theme(self.theme)
        self.document.checker.checked.emit()

    def new_scenario(self, start: Start) -> None:
        self.file_actions.keep_work()
        self.document.open(ask_for_scenario(self, self.document, start))

    def open_path(self, path: Path, *others: Path) -> None:
        with reporting(self):
            self.file_actions.open(path, *others)

    def _follow_change(self, change: Change) -> None:
        board = self.document.board
        self._extent.setText(f"{board.grid.columns} × {board.grid.rows} hexes of {board.survey.hex_metres:,} m")
        if EVERYTHING in change.parts:
            offer_assistants(self, self.document, self.commands)
            self.go_to("map")
        elif self.commands.scope == "start":
            self.go_to(self._edited_in)
        self.commands["undo"].setEnabled(self.commands.scope != "play" or self.commands["take_back"].isEnabled())

    def _follow_file(self) -> None:
        document = self.document
        title = " ".join(document.scenario.about.title.split())
        saved_at = document.saved_at
        state = "not saved" if document.modified else f"saved {saved_at:%H:%M}" if saved_at else ""
        self._file.setText("  ·  ".join(filter(None, [title, state])))
        self.setWindowTitle(f"{document.path.name if document.path else title}{' *' * document.modified} – Hexfront")
        self.commands.refresh()

    def _show_problem(self, problem: Problem | None) -> None:
        if problem is None:
            return
        if workspace := next((one for one in self.workspaces.values() if one.takes(problem)), None):
            self.go_to(workspace.id)
            workspace.show_problem(problem)
        if problem.at:
            self.document.camera.reveal(problem.at)
        if problem.table in _SETTINGS_OF:
            self.commands.run(_SETTINGS_OF[problem.table])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """The file is opened once the drop has ended, so that the program it came from is not kept waiting."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, self, partial(self.open_path, *paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        with reporting(self):
            for workspace in self.workspaces.values():
                workspace.confirm_leaving()
            self.file_actions.keep_work()
            event.accept()
            saved = preferences()
            saved.setValue("geometry", self.saveGeometry())
            for id in self._first_layouts:
                saved.setValue(f"docks/{id}", self.workspaces[id].saveState())
            self.document.close()
            for workspace in self.workspaces.values():
                workspace.shut()
