"""The Deploy workspace."""

import random
from collections.abc import Mapping
from functools import cached_property, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QComboBox, QTabWidget, QWidget

from engine.edit.edits import EVERYTHING, WHOLE_BOARD, SetPart, remove, together
from engine.edit.forces import lift
from engine.edit.objectives import objectives_from_orders
from engine.generate.deployment import deploy_units
from engine.model.fields import Data, Spec, describe
from engine.model.limits import BadInput
from engine.model.problems import Problem
from engine.model.records import Formation, Unit, Zone
from engine.model.words import titled
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.render.arrows import Arrow, order_arrows, paint_arrow
from studio.render.ink import pen
from studio.render.patch import Box
from studio.render.pieces import SELECTED, hex_outline, paint_entries
from studio.render.regions import Regions
from studio.widgets.canvas import Pointer, Tool
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import wait_for
from studio.widgets.forms.dialog import fill_in
from studio.widgets.forms.nested import Group
from studio.widgets.parts import FactSheet, WidgetHolder, column, label, named, row, scrolling
from studio.workspaces.deploy.overlays import OVERLAYS, Overlays
from studio.workspaces.deploy.placing import LiftTool, LineTool, ReinforceTool, UnitTool
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.timeline import Timeline
from studio.workspaces.deploy.tools import MarkerTool, ObjectiveTool, WaypointTool
from studio.workspaces.deploy.triggers import TriggerList
from studio.workspaces.shared.force_tree import Column, ForceTree, Ref
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.notices import Notices
from studio.workspaces.shared.records import RecordForm, form_context
from studio.workspaces.shared.stepping import stepping_commands
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT

_TOOLS = (
    ("place", "Units", "U", "cursor-default-outline"),
    ("line_up", "Line up", "L", "vector-line"),
    ("get", "Lift", "G", "tray-arrow-up"),
    ("reinforce", "Reinforce", "R", "clock-plus-outline"),
    ("waypoint", "Waypoints", "W", "arrow-top-right-thick"),
    ("objective", "Objectives", "O", "flag-outline"),
    ("marker", "Markers", "M", "map-marker-outline"),
)
_MOST_ARROWS = 40
_HELP = (
    "Select a unit or a whole formation in the list, then click the map to place it.\n\n"
    "Give each formation orders and waypoints, which the computer follows when it plays that side."
)


class DeployWorkspace(MapView):
    id = "deploy"
    title = "Deploy"
    icon_name = "flag-outline"
    _shaded = Signal()

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.selection = selection = Selection(document)
        self.add_map(document.terrain_cache, document.camera, lambda: document.pieces)
        self._marker_tool = MarkerTool(document, selection)
        self._placing = UnitTool(document, selection)
        self.overlays = Overlays(document, selection, self._shaded.emit)
        self.triggers = TriggerList(document)
        self.timeline = Timeline(document)
        self.notices = Notices(document)
        self.shelves = QTabWidget()
        self.tray = QCheckBox("Only those not yet placed")
        self.tools: dict[str, Tool] = {
            "place": self._placing,
            "line_up": LineTool(document, selection),
            "get": LiftTool(document, selection),
            "reinforce": ReinforceTool(document, selection),
            "waypoint": WaypointTool(document, selection),
            "objective": ObjectiveTool(document, selection),
            "marker": self._marker_tool,
        }
        state = Column("State", 78, self._unit_state, self._group_state)
        self.tree = ForceTree(document, [state])
        self.inspector = WidgetHolder()
        self.report = FactSheet()
        self.environment = WidgetHolder()
        self._inspected: list[Ref] | None = None
        self._regions = Regions()
        self.tabs = QTabWidget()
        self.tabs.addTab(scrolling(column(self.inspector, self.report, None, margin=10)), "Selected")
        self.tabs.addTab(scrolling(column(self.environment, None, margin=10)), "Environment")
        self.shelves.addTab(column(row(self.tray, margin=6), self.tree, spacing=0), "Units")
        self.shelves.addTab(self.triggers, "Triggers")
        self.notices.addTab(self.timeline, "Reinforcements")
        self.dock("Units and triggers", self.shelves, LEFT, 320, 600, caption=False)
        self.dock("Inspector", self.tabs, RIGHT, 300, 640, caption=False)
        self.dock("Problems and history", self.notices, BOTTOM, 0, 126, caption=False)
        self._declare_commands()
        self.canvas.overlays.append(self._paint_over)
        self.canvas.setAcceptDrops(True)
        self.canvas.carried.connect(self._carried)
        self._shaded.connect(self.canvas.update, Qt.ConnectionType.QueuedConnection)
        self.tray.toggled.connect(self._refill)
        self.timeline.chosen.connect(lambda id: selection.set([("formations", id)]))
        self.tree.chosen.connect(self._chosen_in_tree)
        self.tree.doubleClicked.connect(self._reveal)
        selection.changed.connect(self._follow_selection)
        document.changed.connect(self._regions.notice)
        self.watch([EVERYTHING], self._start_over)
        self.watch(None, self._refill)
        self.watch([WHOLE_BOARD, "survey", "zones"], self._refill)
        self.use(self.tools["place"])

    def _declare_commands(self) -> None:
        document = self.document
        selection = self.selection

        def is_offered(id: str) -> bool:
            schema = document.ruleset.schema
            return {
                "marker": bool(schema.markers),
                "reinforce": schema.reinforcements,
                "objective": schema.objectives,
            }.get(id, True)

        def from_orders() -> None:
            document.do("Objectives from orders", objectives_from_orders(document.scenario, document.ruleset.schema))

        for id, title, key, icon in _TOOLS:
            tool = self.tools[id]
            offered = partial(is_offered, id)
            in_hand = partial(self._is_in_hand, id)
            self.declare(Command(id, title, partial(self.use, tool), key, icon, "Tools/1", tool.hint, offered, in_hand))
        self.declare(
            Command(
                "deploy_selected",
                "Place the selected units for me",
                self._deploy_selected,
                "A",
                "auto-fix",
                "Edit/5",
                enabled=lambda: selection.unit_ids,
            ),
            Command(
                "deploy_in_zone",
                "Place them in a zone…",
                self._deploy_in_zone,
                "Z",
                "texture-box",
                "Edit/5",
                enabled=lambda: selection.unit_ids and document.board.zones,
            ),
            Command(
                "lift",
                "Take the selection off the map",
                self._lift,
                "Del",
                menu="Edit/5",
                enabled=lambda: selection.refs,
            ),
            Command("lift_all", "Take every unit off the map", self._lift_all, menu="Edit/5"),
            Command(
                "from_orders",
                "Add objectives where orders end",
                from_orders,
                menu="Edit/6",
                enabled=partial(is_offered, "objective"),
            ),
            *stepping_commands(self.id, document, lambda: selection.refs, selection.set),
        )
        help = "Place every unit, give every formation orders, and add whatever else the rules need on the map."
        self.commands.add(
            Command(
                "random_deployment", "Deploy everything…", self._deploy_all, "", "dice-5-outline", "Generate/1", help
            )
        )
        self.add_buttons("place", worded=True)
        self.add_buttons("line_up", "get", "reinforce")
        self.add_buttons("|", "waypoint", "objective", "marker", worded=True)
        self.marker_kinds = named(QComboBox(), "Kind of marker")
        self.overlay = named(QComboBox(), "Overlay")
        self.marker_kinds.currentIndexChanged.connect(
            lambda: setattr(self._marker_tool, "kind", self.marker_kinds.currentData())
        )
        self._marker_kinds_action = self.toolbar.addWidget(self.marker_kinds)
        self.add_buttons("|", "deploy_selected", "deploy_in_zone", "random_deployment", "|")
        self.overlay.currentIndexChanged.connect(self._choose_overlay)
        self.toolbar.addWidget(self.overlay)
        self.add_view_buttons(self.toolbar)

    def _choose_overlay(self, index: int) -> None:
        self.overlays.choose(self.overlay.itemData(index) or "none")
        self.canvas.update()

    def _unit_state(self, unit: Unit) -> str:
        later = self.document.scenario.arriving_with(unit.formation)
        waiting = "off map" if self._is_waiting(unit) else "reserve"
        return "later" if later else self.document.board.number(unit.at) if unit.at else waiting

    def _is_waiting(self, unit: Unit) -> bool:
        elsewhere = unit.at is not None or self.document.scenario.arriving_with(unit.formation)
        return not (elsewhere or self.document.staff.waits_off_map(unit))

    def _group_state(self, formation: Formation | None, units: list[Unit]) -> str:
        if formation and formation.arrival:
            return f"Turn {formation.arrival.turn}" if formation.arrival.turn else "On call"
        waiting = sum(map(self._is_waiting, units))
        return f"{waiting} to place" if waiting else titled(formation.orders.stance or "") if formation else ""

    def _carried(self, content: Data, dropped_at: Pointer | None) -> None:
        """Units dragged from the list are previewed as they come, and put down where they are dropped."""
        self.selection.set([(table, id) for table, id in content.get("refs", [])])
        tool = self._placing if self._placing.waiting() else self.tools["line_up"]
        self.use(tool)
        if dropped_at and isinstance(tool, UnitTool):
            tool.put(dropped_at.at)
            self.use(self._placing)

    def _deploy_selected(self, zone: Zone | None = None) -> None:
        document = self.document
        units = [unit for unit in self.selection.units if not document.scenario.arriving_with(unit.formation)]
        edit = wait_for(
            self,
            "Deploying…",
            lambda _: deploy_units(document.scenario, document.ruleset.staff(document.scenario), units, zone),
        )
        document.do("Deploy the selection", edit)
        self._reveal()

    def _deploy_in_zone(self) -> None:
        zones = self.document.board.zones
        spec = Spec("group", fields=(Spec("reference", "zone", "Zone", table="zones"),))
        chosen = fill_in(
            self, "Place in a zone", spec, {"zone": next(iter(zones))}, form_context(self.document), "Place"
        )
        self._deploy_selected(zones[chosen["zone"]])

    def _is_in_hand(self, id: str) -> bool:
        return self.canvas.tool is self.tools[id]

    def _start_over(self) -> None:
        schema = self.document.ruleset.schema
        self.overlay.clear()
        own = {id: overlay.title for id, overlay in self.document.ruleset.overlays.items() if overlay.in_deploy}
        for id, title in (OVERLAYS | own).items():
            if schema.sight or not id.endswith("sight"):
                self.overlay.addItem(title, id)
        self.marker_kinds.clear()
        for kind in schema.markers:
            self.marker_kinds.addItem(titled(kind), kind)
        self._marker_kinds_action.setVisible(bool(schema.markers))
        for id in "marker", "reinforce", "objective":
            self.commands[id].setVisible(bool(self.commands.declared[id].enabled()))
        self.notices.setTabVisible(self.notices.indexOf(self.timeline), schema.reinforcements)
        self._weather = form = Group(describe(schema.environment), form_context(self.document))
        form.edited.connect(lambda: self.document.do("Change the environment", SetPart("environment", form.value)))
        self.environment.hold(form if form.editors else label("These rules have no weather.", "muted"))
        self._inspected = None
        self.selection.set([])
        self.use(self.tools["place"])

    @cached_property
    def _arrows(self) -> Mapping[str, Arrow]:
        return order_arrows(self.document.scenario)

    def _refill(self) -> None:
        self.__dict__.pop("_arrows", None)
        self.tree.fill(
            list(self.document.scenario.countries.values()), self._is_waiting if self.tray.isChecked() else None
        )
        self.triggers.refill()
        self.timeline.refill()
        self._weather.set_value(self.document.scenario.environment)
        self.minimap.refresh_pieces()
        self._follow_selection()

    def _chosen_in_tree(self) -> None:
        self.selection.set(self.tree.selection())
        if not any(
            map(
                self._is_in_hand,
                ("line_up", "reinforce") if self._placing.waiting() else ("line_up", "reinforce", "waypoint"),
            )
        ):
            self.use(self.tools["place"])

    def _reveal(self) -> None:
        if at := next((unit.at for unit in self.selection.units if unit.at), None):
            self.document.camera.reveal(at)

    def _follow_selection(self) -> None:
        refs = self.selection.refs
        units = self.selection.ids("units")
        if refs != self.tree.selection():
            self.tree.select(refs)
        if refs != self._inspected:
            self._inspected = refs
            self.inspector.hold(column(*self._forms()))
            self.tabs.setCurrentIndex(0)
        self.report.show_facts(
            self.document.staff.report(self.document.scenario.units[units[0]]) if len(units) == 1 else []
        )
        self._ordered = {formation.id for formation in self.selection.formations}
        self.commands.refresh()
        self.canvas.update()

    def _forms(self) -> list[QWidget]:
        document = self.document
        selection = self.selection
        if ids := selection.ids("objectives"):
            return [
                label("Objective", "title"),
                RecordForm(document, "objectives", ids, ("name", "value", "owner", "neutral", "at")),
            ]
        if ids := selection.ids("markers"):
            return [
                label(titled(document.scenario.markers[ids[0]].kind), "title"),
                RecordForm(document, "markers", ids, ("name", "at")),
            ]
        parts: list[QWidget] = []
        if ids := selection.ids("units"):
            title = document.scenario.units[ids[0]].title if len(ids) == 1 else f"{len(ids)} units"
            parts += [
                label(title, "title", wrap=True),
                RecordForm(document, "units", ids, ["facing"] * document.ruleset.schema.facing),
            ]
        if formations := selection.formations:
            title = formations[0].title if len(formations) == 1 else f"{len(formations)} formations"
            schema = document.ruleset.schema
            fields = ["orders"] + ["arrival"] * schema.reinforcements + ["setup_zone"] * schema.setup_zones
            orders = RecordForm(
                document, "formations", [formation.id for formation in formations], fields, declared=False
            )
            ratings = RecordForm(document, "formations", [formation.id for formation in formations], [])
            parts += [label(title, "title", wrap=True), orders, ratings]
        return parts or [label(_HELP, "muted", wrap=True)]

    def _paint_over(self, painter: QPainter, view: Box) -> None:
        document = self.document
        scenario = self.document.scenario
        zoom = self.document.camera.zoom
        self.overlays.paint(painter, view)
        document.territory.paint(painter, view, zoom)
        paint_entries(painter, scenario, document.pieces.side_colours)
        self._regions.paint_zones(painter, view, scenario, zoom)
        for id, arrow in self._arrows.items():
            if id in self._ordered or len(self._arrows) <= _MOST_ARROWS:
                paint_arrow(painter, scenario.board.grid, arrow, document.pieces.side_colours, bold=id in self._ordered)
        document.pieces.paint_counters(painter, view, zoom, self.selection.unit_ids)
        document.pieces.paint_flags(painter, view, zoom)
        document.territory.paint_small_sites(painter, view, zoom)
        self.overlays.paint_over(painter, view)
        for table in "objectives", "markers":
            for id in self.selection.ids(table):
                painter.strokePath(hex_outline(scenario.board.grid, scenario.table(table)[id].at), pen(SELECTED, 3))

    def _lift(self) -> None:
        removals = [remove(table, self.selection.ids(table)) for table in ("objectives", "markers")]
        self.document.do("Take off the map", together([lift(self.selection.units), *removals]))

    def _lift_all(self) -> None:
        self.document.do("Take every unit off the map", lift(self.document.scenario.units.values()))

    def _deploy_all(self) -> None:
        document = self.document
        seed = random.randrange(1_000_000)
        if not document.scenario.units:
            raise BadInput("There are no units to deploy. Build the forces first.")
        spec = Spec(
            "group",
            fields=(Spec("reference", "defender", "Defending side", unset="Neither: both advance", table="sides"),),
        )
        note = "Every unit is placed afresh and given new orders. A defender holds what it has."
        defender = fill_in(self, "Deploy everything", spec, {"defender": None}, form_context(document), "Deploy", note)[
            "defender"
        ]
        edit = wait_for(
            self, "Deploying…", lambda _: document.ruleset.random_deployment(document.scenario, seed, False, defender)
        )
        document.do("Deploy everything", edit)
        self.summoned.emit()

    def takes(self, problem: Problem) -> bool:
        return problem.table in ("deployment", "objectives", "markers", "environment", "triggers")

    def show_problem(self, problem: Problem) -> None:
        """A problem of deployment names a formation or, if it has a place, perhaps a unit."""
        self.shelves.setCurrentIndex(problem.table == "triggers")
        if problem.table == "triggers":
            self.triggers.edit(problem.id)
            return
        is_unit = problem.at and problem.id in self.document.scenario.units
        table = problem.table if problem.table != "deployment" else "units" if is_unit else "formations"
        self.selection.set([(table, problem.id)] if problem.id else [])
        self.use(self.tools["objective" if table == "objectives" else "place"])
        self.tabs.setCurrentIndex(table == "environment")
