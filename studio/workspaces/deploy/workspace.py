"""The Deploy workspace."""

import random
from collections.abc import Mapping
from functools import cached_property, partial

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QTabWidget, QWidget

from engine.edit.edits import EVERYTHING, WHOLE_BOARD, SetPart, remove, together
from engine.edit.forces import lift
from engine.model.fields import describe
from engine.model.limits import BadInput
from engine.model.problems import Problem
from engine.model.records import Formation, Unit
from engine.model.words import titled
from studio.document.document import Document
from studio.document.filing import Filing
from studio.render.ink import pen
from studio.render.patch import Box
from studio.render.pieces import SELECTED, Arrow, hex_outline, order_arrows, paint_arrow, paint_markers
from studio.render.regions import Regions
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import ask, wait_for
from studio.widgets.forms.nested import Group
from studio.widgets.parts import FactSheet, Slot, column, label, scrolling
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.tools import MarkerTool, ObjectiveTool, UnitTool, WaypointTool
from studio.workspaces.shared.force_tree import Column, ForceTree, Ref
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.notices import Notices
from studio.workspaces.shared.records import RecordForm, form_context
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT

_MOST_ARROWS = 40
_HELP = (
    "Select a unit or a whole formation in the list, then click the map to place it.\n\n"
    "Give each formation orders and waypoints, which the computer follows when it plays that side."
)


def _status(formation: Formation | None, units: list[Unit]) -> str:
    waiting = sum(unit.at is None for unit in units)
    return f"{waiting} to place" if waiting else titled(formation.orders.stance or "") if formation else ""


class DeployWorkspace(MapView):
    id, title, icon_name = "deploy", "Deploy", "flag-outline"

    def __init__(self, document: Document, commands: Commands, filing: Filing) -> None:
        super().__init__(document, commands, filing)
        self.selection = selection = Selection(document)
        self.add_map(document.backdrop, document.camera, lambda: document.pieces)
        self._marker_tool = MarkerTool(document, selection)
        self.tools = {
            "place": UnitTool(document, selection),
            "waypoint": WaypointTool(document, selection),
            "objective": ObjectiveTool(document, selection),
            "marker": self._marker_tool,
        }
        state = Column("State", 78, lambda unit: document.board.number(unit.at) if unit.at else "off map", _status)
        self.tree, self.inspector, self.report, self.environment = (
            ForceTree(document, [state]),
            Slot(),
            FactSheet(),
            Slot(),
        )
        self._inspected: list[Ref] | None = None
        self._regions, self.tabs = Regions(), QTabWidget()
        self.tabs.addTab(scrolling(column(self.inspector, self.report, None, margin=10)), "Selected")
        self.tabs.addTab(scrolling(column(self.environment, None, margin=10)), "Environment")
        self.dock("Order of battle", self.tree, LEFT, 320, 600)
        self.dock("Inspector", self.tabs, RIGHT, 300, 640, caption=False)
        self.dock("Problems and history", Notices(document), BOTTOM, 0, 126, caption=False)
        self._declare_commands()
        self.canvas.overlays.append(self._paint_over)
        self.tree.chosen.connect(self._chosen_in_tree)
        self.tree.doubleClicked.connect(self._reveal)
        selection.changed.connect(self._follow_selection)
        document.changed.connect(self._regions.notice)
        self.watch([EVERYTHING], self._start_over)
        self.watch(None, self._refill)
        self.watch([WHOLE_BOARD, "survey"], self._refill)
        self.use(self.tools["place"])

    def _declare_commands(self) -> None:
        def has_markers() -> bool:
            return bool(self.document.ruleset.schema.markers)

        tools = [
            ("place", "Units", "U", "cursor-default-outline"),
            ("waypoint", "Waypoints", "W", "arrow-top-right-thick"),
            ("objective", "Objectives", "O", "flag-outline"),
            ("marker", "Markers", "M", "map-marker-outline"),
        ]
        for id, title, key, icon in tools:
            tool = self.tools[id]
            enabled = has_markers if id == "marker" else lambda: True
            self.declare(
                Command(
                    id,
                    title,
                    partial(self.use, tool),
                    key,
                    icon,
                    "Tools/1",
                    tool.hint,
                    enabled,
                    partial(self._is_in_hand, id),
                )
            )
        self.declare(
            Command(
                "lift",
                "Take off the map",
                self._lift,
                "Del",
                "tray-arrow-up",
                "Edit/5",
                enabled=lambda: self.selection.refs,
            ),
            Command("lift_all", "Take every unit off the map", self._lift_all, menu="Edit/5"),
        )
        help = "Place every unit, give every formation orders, and add objectives if there are none."
        self.commands.add(
            Command(
                "random_deployment", "Deploy everything", self._deploy_all, "", "dice-5-outline", "Generate/1", help
            )
        )
        self.add_buttons("place", "waypoint", "objective", "marker", worded=True)
        self.marker_kinds = QComboBox()
        self.marker_kinds.currentIndexChanged.connect(
            lambda: setattr(self._marker_tool, "kind", self.marker_kinds.currentData())
        )
        self._marker_kinds_action = self.toolbar.addWidget(self.marker_kinds)
        self.add_buttons("|", "lift", "random_deployment", worded=True)
        self.add_view_buttons(self.toolbar)

    def _is_in_hand(self, id: str) -> bool:
        return self.canvas.tool is self.tools[id]

    def _start_over(self) -> None:
        schema = self.document.ruleset.schema
        self.marker_kinds.clear()
        for kind in schema.markers:
            self.marker_kinds.addItem(titled(kind), kind)
        self._marker_kinds_action.setVisible(bool(schema.markers))
        self.commands["marker"].setVisible(bool(schema.markers))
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
        self.tree.fill(list(self.document.scenario.countries.values()))
        self._weather.set_value(self.document.scenario.environment)
        self.minimap.refresh_pieces()
        self._follow_selection()

    def _chosen_in_tree(self) -> None:
        self.selection.set(self.tree.selection())
        if any(unit.at is None for unit in self.selection.units) or not self._is_in_hand("waypoint"):
            self.use(self.tools["place"])

    def _reveal(self) -> None:
        if at := next((unit.at for unit in self.selection.units if unit.at), None):
            self.document.camera.reveal(at)

    def _follow_selection(self) -> None:
        refs, units = self.selection.refs, self.selection.ids("units")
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
        document, selection = self.document, self.selection
        if ids := selection.ids("objectives"):
            return [
                label("Objective", "title"),
                RecordForm(document, "objectives", ids, ("name", "value", "owner", "neutral", "at")),
            ]
        if ids := selection.ids("markers"):
            return [label("Marker", "title"), RecordForm(document, "markers", ids, ("name", "at"))]
        parts: list[QWidget] = []
        if ids := selection.ids("units"):
            title = document.scenario.units[ids[0]].title if len(ids) == 1 else f"{len(ids)} units"
            parts += [
                label(title, "title", wrap=True),
                RecordForm(document, "units", ids, ["facing"] * document.ruleset.schema.facing),
            ]
        if formations := selection.formations:
            title = formations[0].title if len(formations) == 1 else f"{len(formations)} formations"
            orders = RecordForm(
                document, "formations", [formation.id for formation in formations], ["orders"], declared=False
            )
            parts += [label(title, "title", wrap=True), orders]
        return parts or [label(_HELP, "muted", wrap=True)]

    def _paint_over(self, painter: QPainter, view: Box) -> None:
        document, scenario, zoom = self.document, self.document.scenario, self.document.camera.zoom
        self._regions.paint_zones(painter, view, scenario, zoom)
        for id, arrow in self._arrows.items():
            if id in self._ordered or len(self._arrows) <= _MOST_ARROWS:
                paint_arrow(painter, scenario.board.grid, arrow, document.pieces.livery, bold=id in self._ordered)
        document.pieces.paint_counters(painter, view, zoom, self.selection.unit_ids)
        document.pieces.paint_flags(painter, view, zoom)
        paint_markers(painter, scenario)
        for table in "objectives", "markers":
            for id in self.selection.ids(table):
                painter.strokePath(hex_outline(scenario.board.grid, scenario.table(table)[id].at), pen(SELECTED, 3))

    def _lift(self) -> None:
        removals = [remove(table, self.selection.ids(table)) for table in ("objectives", "markers")]
        self.document.do("Take off the map", together([lift(self.selection.units), *removals]))

    def _lift_all(self) -> None:
        self.document.do("Take every unit off the map", lift(self.document.scenario.units.values()))

    def _deploy_all(self) -> None:
        document, seed = self.document, random.randrange(1_000_000)
        if not document.scenario.units:
            raise BadInput("There are no units to deploy. Build the forces first.")
        if any(unit.at for unit in document.scenario.units.values()):
            ask(
                self,
                "Deploy everything?",
                "Every unit will be placed afresh, with new orders. Undo takes it back.",
                "Deploy",
            )
        document.do(
            "Deploy everything",
            wait_for(self, "Deploying…", lambda _: document.ruleset.random_deployment(document.scenario, seed)),
        )
        self.summoned.emit()

    def takes(self, problem: Problem) -> bool:
        return problem.table in ("deployment", "objectives", "markers", "environment")

    def show_problem(self, problem: Problem) -> None:
        """A problem of deployment names a unit if it has a place, and otherwise a formation."""
        table = problem.table if problem.table != "deployment" else "units" if problem.at else "formations"
        self.selection.set([(table, problem.id)] if problem.id else [])
        self.use(self.tools["objective" if table == "objectives" else "place"])
        self.tabs.setCurrentIndex(table == "environment")
