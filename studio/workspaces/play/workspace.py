"""The Play workspace. A game runs on its own copy of the scenario, so nothing here can alter the design."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QVBoxLayout

from engine.edit.edits import EVERYTHING, Change
from engine.grid.hexes import Hex
from engine.play.endings import UNILATERAL
from engine.play.group_orders import spread
from engine.play.orders import IllegalOrder, Order
from studio.document.document import MAP_PARTS, Document, blank_scenario
from studio.document.file_actions import FileActions
from studio.document.openers import CampaignFile, GameFile
from studio.widgets.commands import Command, Commands, usable_in_match
from studio.widgets.dialogs import ask, reporting_errors, run_dialog, warn
from studio.widgets.parts import column, configured, label, named, row, scrolling, tight
from studio.workspaces.play import commands as play_commands
from studio.workspaces.play import view_commands
from studio.workspaces.play.animation import place_of
from studio.workspaces.play.briefing_card import BriefingCard
from studio.workspaces.play.campaign.editor import edit_campaign
from studio.workspaces.play.campaign.veterans_card import VeteransCard
from studio.workspaces.play.choice_bar import ChoiceBar
from studio.workspaces.play.combat_panel import CombatPanel
from studio.workspaces.play.controller import PlayController
from studio.workspaces.play.decisions import DecisionButtons
from studio.workspaces.play.dispatch_strip import DispatchStrip
from studio.workspaces.play.ending import ask_how_to_end
from studio.workspaces.play.game_panel import GamePanel
from studio.workspaces.play.game_saver import GameSaver
from studio.workspaces.play.goals_panel import GoalsPanel
from studio.workspaces.play.handover import Handover
from studio.workspaces.play.log import Log
from studio.workspaces.play.newspaper_viewer import NewspaperViewer
from studio.workspaces.play.order_tool import OrderTool
from studio.workspaces.play.plan_panel import PlanPanel
from studio.workspaces.play.playback import PACES
from studio.workspaces.play.reports import Reports
from studio.workspaces.play.result import ResultCard
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.staff_panel import StaffPanel
from studio.workspaces.play.starting import GameStarter
from studio.workspaces.play.timeline import Timeline
from studio.workspaces.play.unit_navigator import UnitNavigator
from studio.workspaces.play.unit_panel import UnitPanel
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.records import hex_picker
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT


class PlayWorkspace(MapView):
    """Puts Play's panels around the map, and has them follow the game."""

    id = "play"
    title = "Play"
    icon_name = "play-outline"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.controller = PlayController()
        self.history = self.controller.history
        self.seating = self.controller.seating
        self.news = self.controller.news
        self.briefing = self.controller.briefing
        self.playback = self.controller.playback
        self.animation = self.playback.animation
        self.saver = GameSaver(self, self.controller, file_actions)
        self._edit_state_at_start: int | None = None
        """The state of the editor's history when the game began."""
        self._last_prompt: tuple[object, ...] = ()
        self._set_up_map()
        self._make_panels()
        self.starter = GameStarter(
            self, document, file_actions, self.controller, self.saver, self.panel.seed.value, self._started
        )
        self._declare_commands()
        self._fill_toolbar()
        self._lay_out()
        self._connect()

    def _set_up_map(self) -> None:
        self.scene = scene = Scene(self.document, self.history, self.seating, self.animation)
        self.order_tool = OrderTool(
            self, self.history, self.seating, self.animation, scene, self._follow_selection, self.give
        )
        self.navigator = UnitNavigator(self.document, self.seating, scene, self.order_tool)
        self.add_map(scene.terrain_cache, self.document.camera, scene.overview_pieces)
        self.minimap.extra_layer = scene
        self.canvas.overlays += [scene.paint_ground, self.order_tool.paint_reach, scene.paint_pieces]

    def _make_panels(self) -> None:
        document = self.document
        history = self.history
        seating = self.seating
        scene = self.scene
        pick_hex = hex_picker(scene.terrain_cache, document.camera, lambda: scene.pieces or document.pieces)
        decisions = DecisionButtons(history, seating, pick_hex, self.give, for_units=False)
        unit_orders = DecisionButtons(history, seating, pick_hex, self.give, for_units=True)
        dispatch_strip = DispatchStrip(history, seating, self.animation)
        self.staff = StaffPanel(history, seating, self.order_tool, self.give, self._centre_on, pick_hex)
        goals = GoalsPanel(seating, scene.goals, self.navigator.show_hex, self.briefing.toggle)
        self.plan_panel = PlanPanel(seating, scene.plans, self._follow_game)
        self.panel = GamePanel(
            history,
            seating,
            self.news,
            self.playback,
            decisions,
            dispatch_strip,
            self.plan_panel,
            goals,
            self.staff,
            self.commands.run,
        )
        self.combat = CombatPanel(self.order_tool, self._centre_on)
        self.unit_panel = UnitPanel(document, seating, scene, self.order_tool, unit_orders, self.give)
        self.log = Log(history, seating, self.animation, document.camera.reveal)
        self.timeline = Timeline(history, seating, self.playback)
        self.handover = Handover(history, seating, self.saver, partial(self.commands.run, "open_game"))
        self.choice_bar = ChoiceBar(self.give)
        self.briefing_card = BriefingCard(history, seating, self.briefing)
        self.result = ResultCard(self.commands.run)
        self.veterans = VeteransCard(self.controller)
        self.newspaper_viewer = NewspaperViewer(history, seating, self.news, self.animation, scene, self._follow_game)

    def declare(self, *commands: Command) -> None:
        """Add commands that work only here. They show only what the seat knows, so a match does not bar them."""
        super().declare(*usable_in_match(*commands))

    def _declare_commands(self) -> None:
        history = self.history
        seating = self.seating
        self.commands.add(*play_commands.starting_commands(self.starter, self._edit_campaign))
        self.declare(
            *play_commands.game_commands(
                history, seating, save=self.saver.save_as, end=self._end_game, undo=self._undo
            ),
            *play_commands.playback_commands(history, seating, self.playback),
            *play_commands.report_commands(
                history,
                seating,
                self.newspaper_viewer,
                self.briefing,
                show_reports=self._show_reports,
                show_result=self._open_result,
            ),
            *play_commands.answer_commands(seating, self.panel.decisions, self.choice_bar),
            *play_commands.unit_commands(history, seating, self.scene, self.order_tool, self.navigator, self.give),
            *view_commands.glance_commands(self.scene, self.canvas),
            view_commands.plan_command(self.scene.plans, self._follow_game),
            *view_commands.switch_commands(self.scene, self._follow_switches),
        )
        self.unit_panel.add_tool_buttons(self.commands)

    def _fill_toolbar(self) -> None:
        self.pace = configured(named(QComboBox(), "Speed"), objectName="pace")
        self.pace.addItems(list(PACES))
        self.pace.setCurrentText("Normal")
        self.pace.currentTextChanged.connect(self._set_pace)
        self.toolbar.clear()
        self.add_buttons("edit_again", "|", worded=True)
        self.add_buttons("new_game", "open_game", "save_game", "take_back", "|")
        self.add_buttons("pause", "step", "skip", worded=True)
        self.toolbar.addWidget(tight(row(label("Speed", "muted"), self.pace, margin=3)))
        self.add_buttons("|", "next_unit", "game_reports", "newspaper", worded=True)
        self.add_buttons("|", *(f"glance_{name}" for name in view_commands.GLANCES), "show_plan")
        self._after_overlay_buttons = self.toolbar.addSeparator()
        self.add_view_buttons(self.toolbar)

    def _lay_out(self) -> None:
        over_the_map = QVBoxLayout(self.canvas)
        over_the_map.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        for card in self.briefing_card, self.result, self.veterans:
            over_the_map.addWidget(card, 0, Qt.AlignmentFlag.AlignCenter)
        self.takeCentralWidget()
        self.canvas.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._map_page = column(self.choice_bar, self.canvas, self.timeline, spacing=0)
        self._pages = QStackedWidget()
        for page in self._map_page, self.handover, self.newspaper_viewer:
            self._pages.addWidget(page)
        self.setCentralWidget(self._pages)
        self._unit_page = scrolling(self.unit_panel)
        self._combat_page = scrolling(self.combat)
        self._unit_pages = QStackedWidget()
        self._unit_pages.addWidget(self._unit_page)
        self._unit_pages.addWidget(self._combat_page)
        self.dock("Game", scrolling(self.panel), LEFT, 290, 600)
        self.dock("Unit", self._unit_pages, RIGHT, 320, 640)
        self.dock("Log", self.log, BOTTOM, 0, 150, caption=False)
        self.use(self.order_tool)

    def _connect(self) -> None:
        document = self.document
        # The saver has connected itself already, so a turn file is written before the hand-over screen names it.
        self.controller.changed.connect(self.order_tool.drop_what_is_stale)
        self.controller.changed.connect(self._keep_secrets)
        self.controller.changed.connect(self._follow_game)
        self.controller.failed.connect(partial(warn, self, "Hexfront"))
        self.animation.step_changed.connect(self._follow_animation)
        self.animation.frame_due.connect(self.canvas.update)
        self.saver.autosaved.connect(self._notice_autosave)
        self.saver.sent_by_hand.connect(self._follow_game)
        self.saver.failed.connect(document.said)
        document.changed.connect(self._notice_opening)
        document.shown.connect(self.starter.watch)
        document.terrain_cache.recoloured.connect(self.scene.match_style)
        document.game_source = self.controller
        self.file_actions.openers.register(GameFile, self.starter.resume)
        self.file_actions.openers.register(CampaignFile, self._edit_campaign)
        self.watch(None, self._follow_editor)
        self.watch(MAP_PARTS, self._follow_editor)

    def _started(self) -> None:
        self._edit_state_at_start = self.document.history.state
        self.scene.show_map()
        self.panel.seats.refill(self.scene.scenario, is_in_play=True)
        self.unit_panel.reset_scope()
        self.show_requested.emit()
        self.order_tool.select(None)
        self._follow_game()

    def leave_match(self) -> None:
        """Put away any match that is under way, and its scenario unless that was open before. Raises `Cancelled`."""
        if not self.seating.has_secrets:
            return
        if not self.saver.saves_automatically:
            ask(self, "Leave the match?", "It will be lost unless you save it.", "Leave it")
        self.controller.put_away()
        if self.document.scenario is self.starter.opened_for_play:
            self.document.open(blank_scenario())
        self._follow_editor()

    def _edit_campaign(self, file: CampaignFile | None = None) -> None:
        """Open the campaign editor, and play the campaign if asked."""
        self.leave_match()
        edit_campaign(self.window(), self.document, self.file_actions, file, self.starter.with_options)

    def _notice_opening(self, change: Change) -> None:
        """Put the game away when another scenario is opened, or when the map changes shape under its camera."""
        game = self.history.game
        if game and (EVERYTHING in change.parts or game.scenario.board.grid != self.document.board.grid):
            self.controller.put_away()
            self._follow_editor()

    def _notice_autosave(self) -> None:
        self.starter.list_autosaves()
        self.commands.refresh()

    def _keep_secrets(self) -> None:
        """Close the editor to the players while a match is under way."""
        has_secrets = self.seating.has_secrets
        if self.commands.match_under_way != has_secrets:
            self.commands.match_under_way = has_secrets
            usual_title = self.commands.declared["edit_again"].title
            self.commands["edit_again"].setText("Leave the match" if has_secrets else usual_title)
            self.commands.refresh()

    def _follow_editor(self) -> None:
        """Until a game starts, show the scenario as it stands."""
        if self.history.game is None:
            self.scene.show_map()
            self.panel.seats.refill(self.document.scenario, is_in_play=False)
        self._follow_game()

    def _follow_switches(self) -> None:
        self.canvas.scroll_at_edges("edges" in self.scene.switches)
        self.scene.match_style()
        self._follow_game()

    def _follow_animation(self) -> None:
        if not self.isVisible():
            return
        self.scene.follow()
        self.panel.dispatch_strip.follow()
        self.minimap.refresh_pieces()
        self.canvas.update()
        step = self.animation.step
        if step and "centring" in self.scene.switches and (at := place_of(step.depiction)):
            self.document.camera.reveal(at)

    def _follow_game(self) -> None:
        if not self.isVisible():
            return
        self._offer_overlays()
        self.commands["newspaper"].setVisible(self.scene.ruleset.has_newspaper)
        self.newspaper_viewer.follow()
        self._turn_to_page()
        self.panel.dispatch_strip.follow()
        self.handover.follow()
        self.veterans.follow()
        self.scene.follow()
        self.minimap.refresh_pieces()
        self.log.follow()
        shown = self.history.shown
        if shown and self.playback.paused:
            self.log.open_combat(after_moves=len(shown.moves) - 1)
        self.timeline.follow()
        self.commands["show_plan"].setVisible(not self.seating.has_secrets)
        self.plan_panel.follow(self.scene.scenario)
        self.panel.goals.follow(self.scene.scenario, is_over=bool(shown and shown.outcome))
        self.choice_bar.follow(self.scene.scenario, None if self.briefing.is_open else self.seating.question)
        self.briefing_card.follow()
        self._prompt()
        if self.briefing.is_open:
            self.result.hide()
        self._follow_selection()

    def _turn_to_page(self) -> None:
        if self.newspaper_viewer.paper:
            self._pages.setCurrentWidget(self.newspaper_viewer)
        elif self.seating.awaited:
            self._pages.setCurrentWidget(self.handover)
        else:
            self._pages.setCurrentWidget(self._map_page)

    def _offer_overlays(self) -> None:
        """Give the overlays of the rules in play their commands, and hide those of any other rules."""
        for command in view_commands.overlay_commands(self.scene, self.scene.ruleset, self._follow_switches):
            if command.id not in self.commands.declared:
                self.declare(command)
                if command.icon:
                    self.toolbar.insertAction(self._after_overlay_buttons, self.commands[command.id])
        for command in self.commands.declared.values():
            if command.id.startswith(view_commands.OVERLAY_PREFIX):
                self.commands[command.id].setVisible(bool(command.enabled()))

    def _prompt(self) -> None:
        """Show the result, or what a decision is about. It is done once for each, so the player can look elsewhere."""
        game = self.history.shown
        decision = game.decision if game else None
        human_to_act = self.seating.human_to_act
        prompt = (game, decision, self.seating.viewing_seat, self.seating.awaited, self.seating.waits_for_human)
        if prompt == self._last_prompt:
            return
        self._last_prompt = prompt
        self._show_result()
        if (question := self.seating.question) and question.hexes:
            self.navigator.show_all(question.hexes)
        if human_to_act and decision:
            if decision.formation:
                self.navigator.go_to_next_ready(after=None)
            if decision.hexes:
                self.document.camera.reveal(decision.hexes[0])

    def _follow_selection(self) -> None:
        if not self.animation.is_running:
            self.scene.refresh_overlays()
        self.unit_panel.follow()
        self.staff.follow()
        self.combat.follow(self.scene.grid)
        self._unit_pages.setCurrentWidget(self._combat_page if self.combat.engagement else self._unit_page)
        counter = self.scene.selected_counter()
        is_edited = self._edit_state_at_start != self.document.history.state
        self.panel.follow(counter.formation if counter else None, is_edited)
        self._name_undo()
        self.commands.refresh()
        self.canvas.update()

    def _name_undo(self) -> None:
        game = self.history.game
        title = play_commands.UNDO_TITLE
        if game and self.seating.may_undo:
            title = f"Undo: {game.moves[-1].order.name}"
        self.commands["take_back"].setText(title)
        self.commands["take_back"].setToolTip(title)

    def _set_pace(self, name: str) -> None:
        self.playback.pace = PACES[name]

    def _centre_on(self, at: Hex) -> None:
        self.navigator.centre_on(at)
        self.canvas.update()

    def _show_reports(self) -> None:
        game = self.history.shown
        if game and self.seating.view:
            run_dialog(Reports(self, self.document, game, self.seating, self.controller.campaign, self.scene))

    def _open_result(self) -> None:
        self.briefing.close()
        self._show_result()

    def _show_result(self) -> None:
        game = self.history.shown
        if game and game.outcome and self.seating.view:
            self.result.show_outcome(game, game.outcome, self.controller.campaign)
        else:
            self.result.hide()

    def give(self, order: Order, warning: str = "", at: Hex | None = None, companions: Sequence[str] = ()) -> None:
        """Give a human's order to all the units that it is meant for. This is the panels' `GiveOrder`."""
        game = self.history.game
        if game is None or not self.seating.waits_for_human:
            return
        with reporting_errors(self):
            if order.kind == UNILATERAL and game.may_end_early and not self.seating.is_test:
                self._end_game()
                return
            if warning:
                ask(self, "Are you sure?", warning, "Go ahead")
            self._give_all(spread(game, order, self.unit_panel.scope, at, companions))

    def _end_game(self) -> None:
        game = self.history.game
        assert game is not None
        self._give_all(ask_how_to_end(self, game, self.seating))

    def _give_all(self, orders: Iterable[Order]) -> None:
        game = self.history.game
        if game is None or not self.seating.waits_for_human:
            return
        self.scene.glance = ""
        moves_before = len(game.moves)
        try:
            self.controller.give(orders)
        except IllegalOrder as refusal:
            warn(self, "The order is refused", str(refusal))
        else:
            self.log.open_combat(after_moves=moves_before)

    def _undo(self) -> None:
        try:
            self.history.undo(strict=not self.seating.is_test)
        except IllegalOrder as refusal:
            self.document.said.emit(str(refusal))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.scene.match_style()
        self._follow_game()

    def hideEvent(self, event: QHideEvent) -> None:
        """Pause the game while the designer edits, but not when the window is only minimised."""
        if self.history.game and not event.spontaneous():
            self.playback.pause(True)

    def confirm_leaving(self) -> None:
        if self.seating.has_secrets and self.scene.ruleset.style.secret_orders:
            is_saved = self.seating.sitting.autosave
            fate = "will be saved as it stands" if is_saved else "will be lost unless you save it"
            ask(self, "Quit?", f"A match is under way. It {fate}.", "Quit")

    def stop_background_work(self) -> None:
        self.controller.stop_background_work()
        self.saver.flush()
