"""The Play workspace. A game runs on its own copy of the scenario, so nothing here can alter the design."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QVBoxLayout

from engine.edit.edits import EVERYTHING, Change
from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.problems import Problem
from engine.play.campaign.model import Campaign
from engine.play.endings import UNILATERAL
from engine.play.game import Game
from engine.play.group_orders import spread
from engine.play.orders import IllegalOrder, Order
from engine.play.views import Counter
from studio.document.document import MAP_PARTS, Document, blank_scenario
from studio.document.file_actions import FileActions
from studio.document.journal import LostWork
from studio.document.openers import CampaignFile, GameFile
from studio.widgets.commands import Command, Commands, usable_in_match
from studio.widgets.dialogs import ask, reporting, run_dialog, tell
from studio.widgets.line_chart import LineChart
from studio.widgets.minimap import Minimap
from studio.widgets.parts import column, configured, label, named, row, scrolling, tight
from studio.workspaces.play import roll_call
from studio.workspaces.play.campaign_editor import CampaignEditor
from studio.workspaces.play.combat_panel import CombatPanel
from studio.workspaces.play.commands import game_commands, offer_overlays, opening_commands, view_commands
from studio.workspaces.play.decisions import Decisions
from studio.workspaces.play.ending import ask_how_to_end
from studio.workspaces.play.game_panel import GamePanel
from studio.workspaces.play.game_saver import GameSaver
from studio.workspaces.play.handover import Handover
from studio.workspaces.play.log import Log
from studio.workspaces.play.newspaper_viewer import NewspaperViewer
from studio.workspaces.play.order_tool import OrderTool
from studio.workspaces.play.reports import Reports
from studio.workspaces.play.result import ResultCard, chart_points
from studio.workspaces.play.scene import GLANCES, Scene
from studio.workspaces.play.staff_panel import StaffPanel
from studio.workspaces.play.starting import Starter
from studio.workspaces.play.table import PACES, Table
from studio.workspaces.play.timeline import Timeline
from studio.workspaces.play.unit_panel import UnitPanel
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.records import hex_picker
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT


class PlayWorkspace(MapView):
    id = "play"
    title = "Play"
    icon_name = "play-outline"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.table = table = Table()
        self.scene = Scene(document, table)
        self.saver = GameSaver(self, table, file_actions)
        self._played_state: int | None = None
        self._prompted: tuple[object, ...] = ()
        self.add_map(
            self.scene.terrain_cache,
            document.camera,
            lambda: self.scene.pieces if "small_units" in self.scene.switches else None,
        )
        self.minimap.paint_more = self.scene.paint_small_front
        self.ordering = OrderTool(self, table, self.scene, self._follow_selection, self.give)
        picker = hex_picker(self.scene.terrain_cache, document.camera, lambda: self.scene.pieces or document.pieces)
        self.staff = StaffPanel(table, self.ordering, self.give, self._centre, picker)
        self.combat = CombatPanel(table, self.ordering, self._centre)
        self.panel = GamePanel(table, Decisions(table, picker, self.give, for_units=False), self.staff, commands.run)
        self.starter = Starter(self, document, file_actions, table, self.saver, self.panel.seed.value, self._started)
        commands.add(*opening_commands(self))
        self.declare(*game_commands(self), *view_commands(self))
        orders = Decisions(table, picker, self.give, for_units=True)
        self.unit_panel = UnitPanel(document, table, self.scene, self.ordering, orders, commands, self.give, self._act)
        self.log = Log(table, document.camera.reveal)
        self.timeline = Timeline(table)
        self.handover = Handover(table, self.saver)
        self.result = ResultCard(commands.run)
        self.newspaper_viewer = NewspaperViewer(table, self.scene, self._follow_game)
        self._lay_out()
        self.canvas.overlays += [self.scene.paint_ground, self.ordering.paint_reach, self.scene.paint_pieces]
        self.use(self.ordering)
        table.moved.connect(self._keep_secrets)
        table.moved.connect(self._follow_game)
        self.saver.saved.connect(self._notice_autosave)
        table.animation.restaged.connect(self._restage)
        table.animation.frame.connect(self.canvas.update)
        table.failed.connect(lambda message: tell(self, "Hexfront", message))
        self.saver.failed.connect(document.said)
        document.changed.connect(self._notice_opening)
        document.shown.connect(self.starter.watch)
        document.terrain_cache.recoloured.connect(self.scene.match_style)
        file_actions.openers.register(GameFile, lambda file: self.starter.resume(file.record, file.path))
        file_actions.openers.register(
            CampaignFile, lambda file: self.edit_campaign(file.campaign, file.path, file.recovered)
        )
        document.played = self._open_to_view
        self.watch(None, self._preview)
        self.watch(MAP_PARTS, self._preview)

    def declare(self, *commands: Command) -> None:
        """Play's own commands show only what the seat knows."""
        super().declare(*usable_in_match(*commands))

    def _lay_out(self) -> None:
        self.pace = configured(named(QComboBox(), "Speed"), objectName="pace")
        self.pace.addItems(list(PACES))
        self.pace.setCurrentText("Normal")
        self.pace.currentTextChanged.connect(lambda name: setattr(self.table, "pace", PACES[name]))
        self.toolbar.clear()
        self.add_buttons("edit_again", "|", worded=True)
        self.add_buttons("new_game", "open_game", "save_game", "take_back", "|")
        self.add_buttons("pause", "step", "skip", worded=True)
        self.toolbar.addWidget(tight(row(label("Speed", "muted"), self.pace, margin=3)))
        self.add_buttons("|", "next_unit", "game_reports", "newspaper", worded=True)
        self.add_buttons("|", *(f"glance_{glance}" for glance in GLANCES))
        self.overlay_place = self.toolbar.addSeparator()
        self.add_view_buttons(self.toolbar)
        over_the_map = QVBoxLayout(self.canvas)
        over_the_map.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        over_the_map.addWidget(self.result, 0, Qt.AlignmentFlag.AlignCenter)
        self.takeCentralWidget()
        self._pages = QStackedWidget()
        self.canvas.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._pages.addWidget(column(self.canvas, self.timeline, spacing=0))
        self._pages.addWidget(self.handover)
        self._pages.addWidget(self.newspaper_viewer)
        self.setCentralWidget(self._pages)
        self.dock("Game", scrolling(self.panel), LEFT, 290, 600)
        self._unit_pages = QStackedWidget()
        for page in self.unit_panel, self.combat:
            self._unit_pages.addWidget(scrolling(page))
        self.dock("Unit", self._unit_pages, RIGHT, 320, 640)
        self.dock("Log", self.log, BOTTOM, 0, 150, caption=False)

    def _started(self) -> None:
        assert self.table.game is not None
        self._played_state = self.document.history.state
        self.scene.show_map()
        self.panel.seats.refill(self.table.game.scenario)
        self.unit_panel.scopes.setCurrentIndex(0)
        self.summoned.emit()
        self.ordering.select(None)
        self._follow_game()

    def _keep_secrets(self) -> None:
        """Close the editor to the players while a match is under way."""
        if self.commands.match_under_way != self.table.has_secrets:
            self.commands.match_under_way = self.table.has_secrets
            back = self.commands["edit_again"]
            back.setText("Leave the match" if self.table.has_secrets else self.commands.declared["edit_again"].title)
            self.commands.refresh()

    def _notice_autosave(self) -> None:
        self.starter.list_autosaves()
        self.commands.refresh()

    def leave_match(self) -> None:
        """Put away any match that is under way, and its scenario unless that was open before. Raises `Cancelled`."""
        if not self.table.has_secrets:
            return
        if not self.table.sitting.autosave and self.table.sitting.kind != "file":
            ask(self, "Leave the match?", "It will be lost unless you save it.", "Leave it")
        self.table.start(None)
        if self.document.scenario is self.starter.opened_for_play:
            self.document.open(blank_scenario())
        self._preview()

    def _open_to_view(self) -> Game | None:
        game = self.table.game
        return game if game and game.moves and (self.table.is_test or game.outcome) else None

    def edit_campaign(self, campaign: Campaign, path: Path | None, recovered: LostWork | None = None) -> None:
        self.leave_match()
        run_dialog(editor := CampaignEditor(self.window(), self.document, self.file_actions, campaign, path, recovered))
        self.starter.with_options(editor.campaign)

    def _notice_opening(self, change: Change) -> None:
        """A game is put away when another scenario is opened, or when the map changes shape under its camera."""
        game = self.table.game
        if game and (EVERYTHING in change.parts or game.scenario.board.grid != self.document.board.grid):
            self.table.start(None)
            self._preview()

    def _preview(self) -> None:
        if self.table.game is None:
            self.scene.show_map()
            self.panel.seats.refill(self.document.scenario)
        self._follow_game()

    def _restage(self) -> None:
        if self.isVisible():
            self.scene.follow()
            self.panel.dispatch_strip.follow()
            self.minimap.refresh_pieces()
            self.canvas.update()
            facts = self.table.animation.beats[0].event.facts if self.table.animation.beats else {}
            if "centring" in self.scene.switches and (at := facts.get("at") or facts.get("path", [None])[-1]):
                self.document.camera.reveal(Hex(*at))

    def _follow_game(self) -> None:
        table = self.table
        game = self.table.shown
        if not self.isVisible():
            return
        offer_overlays(self, game.ruleset if game else self.document.ruleset)
        self.newspaper_viewer.follow()
        self._pages.setCurrentIndex(2 if self.newspaper_viewer.paper else table.awaited is not None)
        self.commands["newspaper"].setVisible((game.ruleset if game else self.document.ruleset).has_newspaper)
        self.panel.dispatch_strip.follow()
        self.handover.follow()
        self.scene.follow()
        self.minimap.refresh_pieces()
        self.log.follow()
        if table.paused and game:
            self.log.open_combat(len(game.moves) - 1)
        self.timeline.follow()
        if self._prompted != (
            prompted := (game, game and game.decision, table.viewing_seat, table.awaited, table.human_to_act)
        ):
            self._prompted = prompted
            self.show_result()
            if table.human_to_act and game and game.decision and game.decision.formation:
                self.go_to(roll_call.next_ready(table, None))
            if table.human_to_act and game and game.decision and game.decision.hexes:
                self.document.camera.reveal(game.decision.hexes[0])
        self._follow_selection()

    def _follow_selection(self) -> None:
        counter = self.unit_panel.counter
        if not self.table.animation.beats:
            self.scene.shade()
        self.unit_panel.follow()
        self.staff.follow()
        self.combat.follow()
        self._unit_pages.setCurrentIndex(self.combat.engagement is not None)
        self.panel.follow(counter.formation if counter else None, self._played_state != self.document.history.state)
        last = self.table.game.moves[-1].order if self.table.game and self.table.can_undo else None
        self.commands["take_back"].setText(f"Undo: {last.name}" if last else "Undo the last order")
        self.commands["take_back"].setToolTip(self.commands["take_back"].text())
        self.commands.refresh()
        self.canvas.update()

    def refresh(self) -> None:
        """After a switch of what is shown."""
        self.scene.match_style()
        self._follow_game()

    def _centre(self, at: Hex) -> None:
        self.document.camera.look_at(*plane.centre(self.document.camera.grid, at))
        self.canvas.update()

    def show_reports(self) -> None:
        """With the whole map, and the points so far."""
        game = self.table.shown
        view = self.table.view
        camera = self.document.camera
        if game and view:
            whole = Minimap(self.scene.terrain_cache, camera, lambda: self.scene.pieces)
            chart = LineChart("", "{:,.0f}".format)
            whole.paint_more = self.scene.paint_small_front
            whole.setMinimumWidth(560)
            chart.setMinimumWidth(360)
            chart_points(chart, game.scenario, view.standings())
            overview = row(whole, chart)
            reports = Reports(self, self.document, self.table, overview, camera.reveal)
            run_dialog(reports)

    def show_result(self) -> None:
        game = self.table.shown
        if game and game.outcome and self.table.view:
            self.result.tell(game.scenario, game.outcome, self.table.campaign)
        else:
            self.result.hide()

    def give(self, order: Order, warning: str = "", at: Hex | None = None, company: Sequence[str] = ()) -> None:
        game = self.table.game
        if game is None or not self.table.human_to_act:
            return
        with reporting(self):
            if order.kind == UNILATERAL and game.may_end_early and not self.table.is_test:
                self.end_game()
                return
            if warning:
                ask(self, "Are you sure?", warning, "Go ahead")
            self._give_all(spread(game, order, self.unit_panel.scope, at, company))

    def _act(self, order: Order, warning: str) -> None:
        self.give(order, warning, None, sorted(self.scene.company))

    def end_game(self) -> None:
        self._give_all(ask_how_to_end(self, self.table))

    def _give_all(self, orders: Iterable[Order]) -> None:
        try:
            if (game := self.table.game) and self.table.human_to_act:
                self.scene.glance = ""
                moves = len(game.moves)
                self.table.give(orders)
                self.log.open_combat(moves)
        except IllegalOrder as refusal:
            tell(self, "The order is refused", str(refusal))

    def take_back(self) -> None:
        try:
            self.table.undo()
        except IllegalOrder as refusal:
            self.document.said.emit(str(refusal))

    def go_to(self, counter: Counter | None) -> None:
        if counter is None:
            self.document.said.emit("Every unit has finished for this turn.")
            return
        self.ordering.select(counter.id)
        if "centring" in self.scene.switches:
            self.document.camera.reveal(counter.at)

    def show_in_editor(self) -> None:
        """A unit is shown in Deploy, where it starts, and a hex in Map."""
        unit = self.document.scenario.units.get(self.ordering.unit or "")
        if unit and unit.at:
            place = Problem("warning", "", "", "deployment", unit.id, unit.at)
        else:
            place = Problem(
                "warning", "", "", "units" if unit else "painted", unit.id if unit else "", self.ordering.at
            )
        self.document.sought.emit(place)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.scene.match_style()
        self._follow_game()

    def hideEvent(self, event: QHideEvent) -> None:
        """A game waits while the designer edits."""
        if self.table.game and not event.spontaneous():
            self.table.pause(True)

    def confirm_leaving(self) -> None:
        game = self.table.game
        if game and game.decision and game.ruleset.style.secret_orders and not self.table.is_test:
            saving = "will be saved as it stands" if self.table.sitting.autosave else "will be lost unless you save it"
            ask(self, "Quit?", f"A match is under way. It {saving}.", "Quit")

    def shut(self) -> None:
        self.table.shut()
        self.saver.flush()
