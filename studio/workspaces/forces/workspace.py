"""The Forces workspace: templates on the left, the two sides in the middle, and what is selected on the right."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from engine.edit.edits import EVERYTHING
from engine.model.fields import Data, references
from engine.model.problems import Problem
from engine.model.scenario import FORCE_TABLES
from engine.model.words import counted, titled
from engine.templates.own import OWN_NATION
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import reporting, run_dialog
from studio.widgets.parts import FactSheet, WidgetHolder, button, column, label, literal, row, scrolling
from studio.workspaces.forces.chart import Chart
from studio.workspaces.forces.lists import ListDialog
from studio.workspaces.forces.operations import Operations
from studio.workspaces.forces.sheets import sheet_commands
from studio.workspaces.forces.templates import Templates
from studio.workspaces.forces.unit_table import UnitTable
from studio.workspaces.shared.comparison import Comparison
from studio.workspaces.shared.force_tree import Column, ForceTree, Ref
from studio.workspaces.shared.notices import Notices
from studio.workspaces.shared.records import RecordForm
from studio.workspaces.shared.stepping import stepping_commands
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT, Workspace

_FIELDS = {
    "sides": ("name", "colour", "briefing"),
    "countries": ("name", "nation", "side", "colour"),
    "formations": ("name", "auto_name", "parent"),
    "units": ("name", "formation", "notes"),
}
_CONTEXT_MENU = ("cut_forces", "copy_forces", "paste_forces", "duplicate", "disband", "add_formation", "save_template")


class SidePane(QWidget):
    """One side's order of battle under its totals. The side None is the neutral countries."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.side: str | None = None
        points = Column(
            "Points",
            64,
            lambda unit: f"{document.staff.value(unit):,}",
            lambda _, units: f"{sum(map(document.staff.value, units)):,}",
        )
        self.tree = ForceTree(document, [points])
        self.name = label(role="title")
        self.totals = label(role="muted", wrap=True)
        self._swatch = label()
        self._swatch.setFixedSize(6, 42)
        layout = QVBoxLayout(self)
        layout.addWidget(row(self._swatch, column(self.name, self.totals, spacing=0), spacing=10))
        layout.addWidget(self.tree, 1)

    def show_side(self, side: str | None) -> None:
        scenario = self._document.scenario
        self.side = side
        countries = [
            country
            for country in scenario.countries.values()
            if (country.side if country.side in scenario.sides else None) == side
        ]
        self.tree.fill(countries)
        self.setVisible(side is not None or bool(countries))
        formations = [formation for formation in scenario.formations.values() if scenario.side_of(formation) == side]
        units = [unit for unit in scenario.units.values() if scenario.side_of(unit) == side]
        value = sum(map(self._document.staff.value, units))
        self.name.setText(scenario.sides[side].title[:40] if side else "Neutral")
        self.totals.setText(
            f"{counted(len(formations), 'formation')}  ·  {counted(len(units), 'unit')}  ·  {counted(value, 'point')}"
        )
        self._swatch.setStyleSheet(f"background: {self._document.pieces.side_colours.side(side)}; border-radius: 3px")


class ForcesWorkspace(Workspace):
    id = "forces"
    title = "Forces"
    icon_name = "sitemap"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.hint = "Drag a template onto a side or a formation, or select one and double-click the template."
        self.operations = Operations(self, document, file_actions, self.select)
        self.templates = Templates(document)
        self.inspector = WidgetHolder()
        self.report = FactSheet()
        self.panes = [SidePane(document) for _ in range(3)]
        self.table = UnitTable(document)
        self.chart = Chart(document)
        self._inspected: list[Ref] | None = None
        self._served: tuple[list[Ref], str] | None = None
        self._list_actions: list[QAction] = []
        splitter = QSplitter()
        self.views = QTabWidget()
        for pane in self.panes:
            splitter.addWidget(pane)
            pane.tree.setAcceptDrops(True)
            pane.tree.chosen.connect(partial(self._chosen, pane))
            pane.tree.dropped.connect(self._dropped)
        for title, view in ("Tree", splitter), ("Table", self.table), ("Chart", scrolling(self.chart)):
            self.views.addTab(view, title)
        self.views.currentChanged.connect(self._refill)
        document.restocked.connect(self.templates.refill)
        self.table.chosen.connect(lambda refs: self.select(refs, source=self.table))
        self.chart.chosen.connect(self.select)
        self.setCentralWidget(self.views)
        self.dock("Templates", self.templates, LEFT, 310, 600)
        self.dock("Inspector", scrolling(column(self.inspector, self.report, None, margin=10)), RIGHT, 330, 600)
        self.dock("Problems and history", Notices(document), BOTTOM, 0, 126, caption=False)
        self.templates.added.connect(self._add_template)
        self.templates.previewed.connect(self._preview)
        self._declare_commands()
        self.watch([EVERYTHING], self._start_over)
        self.watch(None, self._refill)

    @property
    def selection(self) -> list[Ref]:
        return self.operations.selection

    def _declare_commands(self) -> None:
        does = self.operations

        def has_forces() -> bool:
            return any(table in ("formations", "units") for table, _ in self.selection)

        def has_formation() -> bool:
            return [table for table, _ in self.selection] == ["formations"]

        def shown(run: Callable[[], None]) -> None:
            run()
            self.summoned.emit()

        self.declare(
            Command("cut_forces", "Cut", does.cut, "Ctrl+X", "content-cut", "Edit/2", enabled=has_forces),
            Command("copy_forces", "Copy", does.copy, "Ctrl+C", "content-copy", "Edit/2", enabled=has_forces),
            Command("paste_forces", "Paste", does.paste, "Ctrl+V", "content-paste", "Edit/2"),
            Command(
                "duplicate", "Duplicate", does.duplicate, "Ctrl+D", "content-duplicate", "Edit/2", enabled=has_forces
            ),
            Command("disband", "Delete", does.delete, "Del", "delete-outline", "Edit/2", enabled=has_forces),
            Command(
                "add_formation",
                "New formation",
                does.add_formation,
                "Ins",
                "folder-plus-outline",
                "Edit/5",
                "An empty one, inside whatever is selected.",
            ),
            Command("add_unit", "Blank unit", does.add_blank_unit, "", "card-plus-outline", "Edit/5"),
            Command(
                "save_template",
                "Save as a template…",
                self._save_template,
                "",
                "bookmark-plus-outline",
                "Edit/5",
                enabled=has_formation,
            ),
            Command(
                "compare",
                "Compare…",
                self._compare,
                "",
                "chart-line",
                "Tools/1",
                "Two types of equipment, side by side.",
                lambda: self.document.ruleset.compares,
            ),
            Command("reload_templates", "Reload templates", self._reload, menu="Tools/1"),
            *stepping_commands(self.id, self.document, lambda: self.selection, self.select),
        )
        self.commands.add(
            Command(
                "random_forces",
                "Random forces…",
                partial(shown, does.random_forces),
                icon="dice-5-outline",
                menu="Generate/1",
            ),
            Command("load_forces", "Use another order of battle…", partial(shown, does.load), menu="File/3"),
            Command("save_forces", "Save the order of battle alone…", does.save, menu="File/3"),
            *sheet_commands(self, self.document, self.file_actions),
        )
        self.add_buttons("add_formation", "add_unit", worded=True)
        self.add_buttons("duplicate", "disband", "save_template", "|", "import_sheet", "export_sheet", "|")
        self.add_buttons("random_forces", "compare", "|", worded=True)
        for view in *(pane.tree for pane in self.panes), self.table, self.chart:
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions([self.commands[id] for id in _CONTEXT_MENU])

    def _start_over(self) -> None:
        self.templates.refill()
        self._served = None
        self.operations.selection = [("countries", id) for id in list(self.document.scenario.countries)[:1]]
        self._inspected = None
        for action in self._list_actions:
            self.toolbar.removeAction(action)
        self._list_actions = []
        for table in self.document.ruleset.schema.lists:
            self._list_actions.append(
                self.toolbar.addWidget(
                    button(f"{titled(table)}…", partial(self._edit_list, table), "format-list-bulleted")
                )
            )

    def _refill(self) -> None:
        scenario = self.document.scenario
        sides: list[str | None] = [*list(scenario.sides)[:2], None]
        self.operations.selection = [(table, id) for table, id in self.selection if id in scenario.table(table)]
        if view := (None, self.table, self.chart)[self.views.currentIndex()]:
            view.refill()
        for pane, side in zip(self.panes, sides, strict=False):
            pane.show_side(side)
        for pane in self.panes[len(sides) :]:
            pane.hide()
        self.select(self.selection, scroll=False)

    def _chosen(self, pane: SidePane) -> None:
        self.select(pane.tree.selection(), scroll=False, source=pane)

    def select(self, refs: list[Ref], scroll: bool = True, source: QWidget | None = None) -> None:
        self.operations.selection = refs
        self.chart.select(refs)
        if source is not self.table:
            self.table.select(refs)
        for pane in self.panes:
            if pane is not source:
                pane.tree.select(refs, scroll)
        country, _ = self.operations.target()
        served = (refs, country.nation) if country else None
        if country and served != self._served:
            self.templates.serve(country.nation, self.document.pieces.side_colours.of(country.id))
        self._served = served
        if refs != self._inspected:
            self._inspect(refs)
        units = [self.document.scenario.units[id] for table, id in refs if table == "units"]
        self.report.show_facts(self.document.staff.report(units[0]) if len(units) == 1 else [])
        self.templates.add.setText(literal(f"Add to {country.title[:28]}" if country else "Add"))
        self.commands.refresh()

    def _inspect(self, refs: list[Ref]) -> None:
        self._inspected = refs
        scenario = self.document.scenario
        if not refs:
            self.inspector.hold(
                label("Select a country, a formation or some units to change them.", "muted", wrap=True)
            )
            return
        table = refs[-1][0]
        ids = [id for other, id in refs if other == table]
        fields = _FIELDS[table] if len(ids) == 1 else tuple(name for name in _FIELDS[table] if name != "name")
        noun = {"countries": "Country", "formations": "Formation", "units": "Unit"}[table]
        parts: list[QWidget] = [
            label(noun if len(ids) == 1 else f"{len(ids)} {table}", "title"),
            RecordForm(self.document, table, ids, fields),
        ]
        if table == "countries" and (side := scenario.countries[ids[0]].side) in scenario.sides:
            parts += [label("Its side", "title"), RecordForm(self.document, "sides", [side], _FIELDS["sides"])]
        self.inspector.hold(column(*parts))

    def _preview(self) -> None:
        if choice := self.templates.choice:
            key, kind, name = choice
            nation = self.document.ruleset.catalogue.nations[key]
            self._inspected = None
            if kind == "units":
                staff, unit = self.document.ruleset.specimen(self.document.scenario, nation.units[name])
                facts = staff.report(unit)
            else:
                facts = [
                    (f"{count} ×", title) for title, count in Counter(one.name for one in nation.roster(name)).items()
                ]
            self.inspector.hold(
                column(label(getattr(nation, kind)[name].name, "title", wrap=True), label(nation.title, "muted"))
            )
            self.report.show_facts(facts)

    def _add_template(self) -> None:
        if choice := self.templates.choice:
            with reporting(self):
                self.operations.add_template(choice)
        else:
            self.document.said.emit("Choose a template first.")

    def _dropped(self, content: Data, onto: Ref) -> None:
        with reporting(self):
            if content.get("template"):
                self.operations.add_template(tuple(content["template"]), onto)
            elif refs := [(table, id) for table, id in content.get("refs", []) if (table, id) != onto]:
                self.operations.move(refs, onto)

    def _save_template(self) -> None:
        self.operations.save_template()
        self.templates.refill(OWN_NATION)

    def _reload(self) -> None:
        self.document.ruleset.reload_templates()
        self.templates.refill()

    def _compare(self) -> None:
        """It starts with the equipment of the selected unit."""
        schema = self.document.ruleset.schema
        units = self.operations.detachment().units
        used = [
            pair
            for unit in units[:1]
            for pair in references(schema.model("units"), unit.data)
            if pair[0] == self.document.ruleset.compares
        ]
        table, first = used[0] if used else (self.document.ruleset.compares, None)
        run_dialog(Comparison(self, self.document, table, first))

    def _edit_list(self, table: str) -> None:
        with reporting(self):
            run_dialog(ListDialog(self, self.document, table))

    def takes(self, problem: Problem) -> bool:
        return problem.table in (*FORCE_TABLES, *self.document.ruleset.schema.lists) and problem.table != "seats"

    def show_problem(self, problem: Problem) -> None:
        scenario = self.document.scenario
        if problem.table in scenario.lists:
            self._edit_list(problem.table)
        elif problem.table == "sides":
            self.select(
                [("countries", country.id) for country in scenario.countries.values() if country.side == problem.id][:1]
            )
        elif problem.id in scenario.table(problem.table):
            self.select([(problem.table, problem.id)])
