"""The Deploy workspace, which puts its tools, commands and docks together."""

from functools import partial

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QTabWidget

from engine.edit.edits import EVERYTHING, WHOLE_BOARD
from engine.model.fields import Data
from engine.model.problems import Problem
from engine.model.words import titled
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.render.plans import PlanOverlay
from studio.widgets.canvas import Pointer, Tool
from studio.widgets.commands import Command, Commands
from studio.widgets.parts import column, named, scrolling
from studio.workspaces.deploy.commands import DeployCommands
from studio.workspaces.deploy.inspector import EnvironmentForm, Inspector
from studio.workspaces.deploy.overlays import NO_OVERLAY, Overlays, overlays_offered
from studio.workspaces.deploy.plans import PlansPage
from studio.workspaces.deploy.room import Room
from studio.workspaces.deploy.scene import Scene
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.timeline import Timeline
from studio.workspaces.deploy.tools.minefields import MinefieldTool
from studio.workspaces.deploy.tools.objectives import MarkerTool, ObjectiveTool
from studio.workspaces.deploy.tools.placing import LiftTool, LineTool, UnitTool
from studio.workspaces.deploy.tools.reinforcing import ReinforceTool
from studio.workspaces.deploy.tools.waypoints import WaypointTool
from studio.workspaces.deploy.triggers import TriggersPage
from studio.workspaces.deploy.unit_list import UnitList
from studio.workspaces.deploy.victory.marks import GoalMarks
from studio.workspaces.deploy.victory.page import VictoryPage
from studio.workspaces.shared.map_tool import ToolButton
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.notices import ProblemsPanel
from studio.workspaces.shared.stepping import stepping_commands
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT

_TOOL_BUTTONS = (
    ToolButton("place", "Units", "U", "cursor-default-outline"),
    ToolButton("line_up", "Line up", "L", "vector-line"),
    ToolButton("get", "Lift", "G", "tray-arrow-up"),
    ToolButton("reinforce", "Reinforce", "R", "clock-plus-outline"),
    ToolButton("waypoint", "Waypoints", "W", "arrow-top-right-thick"),
    ToolButton("objective", "Objectives", "O", "flag-outline"),
    ToolButton("marker", "Markers", "M", "map-marker-outline"),
    ToolButton("minefield", "Hidden mines", "H", "mine"),
)
_CARD_TABLES = ("goals", "grades", "triggers", "variants")
_VICTORY_HINT = "Select a goal or a grade to see it on the map  ·  double-click it to change it"


class DeployWorkspace(MapView):
    """Where units are placed and given orders, and objectives, goals, reinforcements and triggers are set."""

    id = "deploy"
    title = "Deploy"
    icon_name = "flag-outline"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.selection = Selection(document)
        self.add_map(document.terrain_cache, document.camera, lambda: document.pieces)
        self.overlays = Overlays(document, self.selection)
        self._scene = Scene(document, self.selection, self.overlays)
        self._make_tools()
        self._unit_list = UnitList(document, partial(commands.run, "suggest_orders"))
        self.tree = self._unit_list.tree
        self.plans = PlansPage(document)
        self.victory = VictoryPage(document)
        self._triggers_page = TriggersPage(document)
        self.triggers = self._triggers_page.triggers
        self.variants = self._triggers_page.variants
        self.timeline = Timeline(document)
        self.notices = ProblemsPanel(document)
        self.inspector = Inspector(document, self.selection)
        self.report = self.inspector.report
        self._environment = EnvironmentForm(document)
        self._add_docks()
        self._declare_commands()
        self._fill_toolbar()
        self._connect()
        self.use(self._unit_tool)

    def _make_tools(self) -> None:
        document = self.document
        selection = self.selection
        self._unit_tool = UnitTool(document, selection)
        self._line_tool = LineTool(document, selection)
        self._marker_tool = MarkerTool(document, selection, self)
        self._minefield_tool = MinefieldTool(document, selection)
        self._looking_tool = Tool()
        """In hand on the Victory page, where the map is only looked at."""
        self._looking_tool.hint = _VICTORY_HINT
        self.tools: dict[str, Tool] = {
            "place": self._unit_tool,
            "line_up": self._line_tool,
            "get": LiftTool(document, selection),
            "reinforce": ReinforceTool(document, selection),
            "waypoint": WaypointTool(document, selection),
            "objective": ObjectiveTool(document, selection, self),
            "marker": self._marker_tool,
            "minefield": self._minefield_tool,
        }

    def _add_docks(self) -> None:
        self.list_tabs = QTabWidget()
        self.list_tabs.addTab(self._unit_list, "Units")
        self.list_tabs.addTab(self.victory, "Victory")
        self.list_tabs.addTab(self._triggers_page, "Triggers")
        self.list_tabs.addTab(self.plans, "Plans")
        # Otherwise the dock could never be narrower than the Victory page.
        self.victory.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._selected_page = scrolling(column(self.inspector, self.report, None, margin=10))
        self._environment_page = scrolling(column(self._environment, None, margin=10))
        self.tabs = QTabWidget()
        self.tabs.addTab(self._selected_page, "Selected")
        self.tabs.addTab(self._environment_page, "Environment")
        self.notices.addTab(self.timeline, "Timeline")
        self._lists_dock = self.dock("Units and triggers", self.list_tabs, LEFT, width=320, height=600, caption=False)
        self.dock("Inspector", self.tabs, RIGHT, width=300, height=640, caption=False)
        notices_dock = self.dock("Problems and history", self.notices, BOTTOM, width=0, height=126, caption=False)
        self._room = Room(self, self.document.camera, self._lists_dock, notices_dock)

    def _declare_commands(self) -> None:
        for button in _TOOL_BUTTONS:
            tool = self.tools[button.id]
            choose = Command(
                button.id,
                button.title,
                partial(self._take_up, tool),
                button.key,
                icon=button.icon,
                menu="Tools/1",
                help=tool.hint,
                enabled=partial(self._rules_have_tool, button.id),
                checked=partial(self._is_in_hand, button.id),
            )
            self.declare(choose)
        deploying = DeployCommands(self, self.document, self.selection, self.show_requested.emit)
        self.declare(
            *deploying.in_workspace(),
            *stepping_commands(self.id, self.document, lambda: self.selection.refs, self.selection.set),
        )
        victory = Command(
            "victory",
            "Victory…",
            self._summon_victory,
            icon="flag-checkered",
            menu="Scenario/1",
            help="Each side's goals, and the grades of victory that they earn.",
        )
        suggest = Command(
            "suggest_orders",
            "Suggest orders…",
            self._summon_plans,
            icon="strategy",
            menu="Generate/1",
            help="See the computer's best plans for a side, and take one as its orders.",
        )
        self.commands.add(*deploying.anywhere(), victory, suggest)

    def _fill_toolbar(self) -> None:
        self.marker_kinds = named(QComboBox(), "Kind of marker")
        self.minefield_sides = named(QComboBox(), "Whose mines")
        self.minefield_sides.setMaximumWidth(130)
        self.overlay = named(QComboBox(), "Overlay")
        self.add_buttons("place", worded=True)
        self.add_buttons("line_up", "get", "reinforce")
        self.add_buttons("|", "waypoint", "objective", "marker", worded=True)
        self._marker_kinds_action = self.toolbar.addWidget(self.marker_kinds)
        self.add_buttons("minefield")
        self._minefield_sides_action = self.toolbar.addWidget(self.minefield_sides)
        self.add_buttons("|", "deploy_selected", "deploy_in_zone", "random_deployment", "|")
        self.toolbar.addWidget(self.overlay)
        self.add_view_buttons(self.toolbar)

    def _connect(self) -> None:
        self.canvas.overlays.append(self._scene.paint)
        self.canvas.setAcceptDrops(True)
        self.canvas.carried.connect(self._dragged_onto_map)
        self.overlays.ready.connect(self.canvas.update)
        self.overlay.currentIndexChanged.connect(self._choose_overlay)
        self.marker_kinds.currentIndexChanged.connect(self._choose_marker_kind)
        self._unit_list.only_unplaced.toggled.connect(self._refill)
        self.minefield_sides.currentIndexChanged.connect(self._choose_minefield_side)
        self.timeline.chosen.connect(self._go_to)
        self.notices.currentChanged.connect(self._make_room_for_timeline)
        self.timeline.grown.connect(self._make_room_for_timeline)
        self.list_tabs.currentChanged.connect(self._follow_tab)
        self.victory.selected.connect(self._reveal_goals)
        self.plans.selected.connect(self._draw_suggestion)
        self.plans.taken.connect(partial(self.list_tabs.setCurrentWidget, self._unit_list))
        self.document.checker.checked.connect(self._refill_cards)
        self.tree.chosen.connect(self._chosen_in_tree)
        self.tree.doubleClicked.connect(self.selection.reveal)
        self.selection.changed.connect(self._follow_selection)
        self.watch([EVERYTHING], self._start_over)
        self.watch(["sides"], self._offer_minefield_sides)
        self.watch(None, self._refill)
        self.watch([WHOLE_BOARD, "survey", "zones"], self._refill)

    def _rules_have_tool(self, id: str) -> bool:
        schema = self.document.ruleset.schema
        optional_tools = {
            "marker": bool(schema.markers),
            "reinforce": schema.reinforcements,
            "objective": schema.objectives,
            "minefield": schema.hidden_minefields,
        }
        return optional_tools.get(id, True)

    def _is_in_hand(self, id: str) -> bool:
        return self.canvas.tool is self.tools[id]

    def use(self, tool: Tool) -> None:
        super().use(tool)
        self._minefield_sides_action.setVisible(tool is self._minefield_tool)

    def _take_up(self, tool: Tool) -> None:
        """Take a tool in hand. That leaves the Victory page, since tools need the Inspector."""
        if self._shows_victory():
            self.list_tabs.setCurrentWidget(self._unit_list)
        self.use(tool)

    def _shows_victory(self) -> bool:
        return self.list_tabs.currentWidget() is self.victory

    def _summon_victory(self) -> None:
        self.show_requested.emit()
        self.list_tabs.setCurrentWidget(self.victory)

    def _summon_plans(self) -> None:
        """Open the Plans page, for the side of whatever is selected."""
        for formation in self.selection.formations[:1]:
            self.plans.choose_side(self.document.scenario.side_of(formation))
        self.show_requested.emit()
        self._lists_dock.show()
        self.list_tabs.setCurrentWidget(self.plans)

    def _draw_suggestion(self) -> None:
        document = self.document
        suggestion = self.plans.suggestion if self.list_tabs.currentWidget() is self.plans else None
        self._scene.plan_overlay = None
        if suggestion:
            self._scene.plan_overlay = PlanOverlay(
                document.board.grid, document.pieces.side_colours, suggestion.sketches
            )
            document.camera.reveal_all([at for sketch in suggestion.sketches for at in sketch.hexes])
        self.canvas.update()

    def stop_background_work(self) -> None:
        self.plans.stop()

    def _follow_tab(self) -> None:
        """Give the Victory page the room of the docks on the right, for as long as it is shown."""
        if self._shows_victory():
            self._room.give_to_victory()
            self.selection.set([])
            self.use(self._looking_tool)
        elif self.canvas.tool is self._looking_tool:
            self._room.take_back()
            self.use(self._unit_tool)
        self._refill_cards()
        self._draw_suggestion()

    def saveState(self, /, version: int | None = 0) -> QByteArray:
        """The layout to remember, which is never the Victory page's."""
        return self._room.usual_layout or super().saveState(version or 0)

    def _make_room_for_timeline(self) -> None:
        if self.notices.currentWidget() is self.timeline:
            self._room.give_to_timeline(self.notices.tabBar().height() + self.timeline.full_height())

    def _mark_goals(self) -> None:
        goals = self.victory.selected_goals()
        self._scene.goal_marks = GoalMarks(self.document.scenario, goals) if self._shows_victory() else None
        self.canvas.update()

    def _reveal_goals(self) -> None:
        self._mark_goals()
        if self._scene.goal_marks:
            self._scene.goal_marks.reveal(self.document.camera)

    def _refill_cards(self) -> None:
        """Refill whichever of the Victory and Triggers pages is in view."""
        if not self.isVisible():
            return
        if self._shows_victory():
            self.victory.refill()
        elif self.list_tabs.currentWidget() is self._triggers_page:
            self._triggers_page.refill()
        self._mark_goals()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refill_cards()

    def _offer_minefield_sides(self) -> None:
        chosen = self._minefield_tool.side
        self.minefield_sides.clear()
        for id, side in self.document.scenario.sides.items():
            self.minefield_sides.addItem(side.title, id)
        self.minefield_sides.setCurrentIndex(max(self.minefield_sides.findData(chosen), 0))

    def _choose_minefield_side(self) -> None:
        self._minefield_tool.side = self.minefield_sides.currentData() or ""

    def _choose_overlay(self) -> None:
        self.overlays.choose(self.overlay.currentData() or NO_OVERLAY)
        self.canvas.update()

    def _choose_marker_kind(self) -> None:
        self._marker_tool.kind = self.marker_kinds.currentData()

    def _dragged_onto_map(self, content: Data, dropped_at: Pointer | None) -> None:
        """Preview units as they are dragged in from the list, and put them down where they are dropped."""
        self.selection.set([(table, id) for table, id in content.get("refs", [])])
        # If all are on the map already, only the line tool will place them afresh.
        tool = self._unit_tool if self._unit_tool.units_to_place() else self._line_tool
        self.use(tool)
        if dropped_at:
            tool.put_down(dropped_at.at)
            self.use(self._unit_tool)

    def _start_over(self) -> None:
        """Follow another scenario, which may have other rules."""
        schema = self.document.ruleset.schema
        self.overlay.clear()
        for id, title in overlays_offered(self.document.ruleset).items():
            self.overlay.addItem(title, id)
        self.marker_kinds.clear()
        for kind in schema.markers:
            self.marker_kinds.addItem(titled(kind), kind)
        self._marker_kinds_action.setVisible(bool(schema.markers))
        for id in self.tools:
            self.commands[id].setVisible(self._rules_have_tool(id))
        self._environment.rebuild()
        self.inspector.forget()
        self.selection.set([])
        self._take_up(self._unit_tool)

    def _refill(self) -> None:
        self._scene.forget_orders()
        self._unit_list.refill()
        self._refill_cards()
        self.timeline.refill()
        self._environment.refresh()
        self.minimap.refresh_pieces()
        self._follow_selection()

    def _chosen_in_tree(self) -> None:
        """Select what was clicked, and take up the unit tool unless the one in hand can use the selection."""
        self.selection.set(self.tree.selection())
        suitable_tools = ["line_up", "reinforce"]
        if not self._unit_tool.units_to_place():
            suitable_tools.append("waypoint")
        if not any(self._is_in_hand(id) for id in suitable_tools):
            self.use(self._unit_tool)

    def _follow_selection(self) -> None:
        refs = self.selection.refs
        if refs != self.tree.selection():
            self.tree.select(refs)
        is_new_selection = not self.inspector.shows_selection()
        self.inspector.refresh()
        if is_new_selection:
            self.tabs.setCurrentWidget(self._selected_page)
        self._scene.follow_selection()
        self.commands.refresh()
        self.canvas.update()

    def takes(self, problem: Problem) -> bool:
        if problem.table == "sides":  # A side's only places are its minefields.
            return problem.at is not None
        return problem.table in ("deployment", "objectives", "markers", "environment", *_CARD_TABLES)

    def _table_at_fault(self, problem: Problem) -> str:
        """The table that a problem's id is in. One of deployment names a formation or, if it has a place, a unit."""
        if problem.table != "deployment":
            return problem.table
        is_unit = problem.at and problem.id in self.document.scenario.units
        return "units" if is_unit else "formations"

    def show_problem(self, problem: Problem) -> None:
        self._go_to(self._table_at_fault(problem), problem.id)
        if problem.table == "triggers":
            self.triggers.edit()

    def _go_to(self, table: str, id: str) -> None:
        """Show a record, or the environment, wherever it is edited."""
        if table in ("goals", "grades"):
            self.list_tabs.setCurrentWidget(self.victory)
            self.victory.select(table, id)
        elif table in ("triggers", "variants"):
            self.list_tabs.setCurrentWidget(self._triggers_page)
            self.triggers.list.select(id if table == "triggers" else None)
            self.variants.list.select(id if table == "variants" else None)
        elif table == "sides":
            self.minefield_sides.setCurrentIndex(self.minefield_sides.findData(id))
            self._take_up(self._minefield_tool)
        else:
            self.list_tabs.setCurrentWidget(self._unit_list)
            self.selection.set([(table, id)] if id else [])
            self.use(self.tools["objective" if table == "objectives" else "place"])
            self.tabs.setCurrentWidget(self._environment_page if table == "environment" else self._selected_page)
