"""The Forces workspace: templates on the left, the two sides in the middle, and what is selected on the right."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from engine.edit.edits import EVERYTHING
from engine.model.fields import Data, references
from engine.model.problems import Problem
from engine.model.scenario import FORCE_TABLES
from engine.model.words import titled
from engine.templates.own import OWN_NATION
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.document.openers import SheetFile
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import reporting_errors, run_dialog
from studio.widgets.parts import button, column, literal, scrolling
from studio.workspaces.forces.chart import Chart
from studio.workspaces.forces.commands import editing_commands
from studio.workspaces.forces.inspector import Inspector
from studio.workspaces.forces.lists import ListDialog
from studio.workspaces.forces.operations import Operations
from studio.workspaces.forces.order_of_battle import OrderOfBattleCommands
from studio.workspaces.forces.sheets.commands import SheetCommands
from studio.workspaces.forces.side_pane import SidePane
from studio.workspaces.forces.templates import TemplateRef, Templates
from studio.workspaces.forces.unit_table import UnitTable
from studio.workspaces.shared.comparison import Comparison
from studio.workspaces.shared.notices import ProblemsPanel
from studio.workspaces.shared.refs import Ref, first_country_of_side, still_existing
from studio.workspaces.shared.stepping import stepping_commands
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT, Workspace

_SIDES = 2
_CONTEXT_MENU = ("cut_forces", "copy_forces", "paste_forces", "duplicate", "disband", "add_formation", "save_template")


class ForcesWorkspace(Workspace):
    """Where the order of battle is built. Its tree, table and chart share one selection."""

    id = "forces"
    title = "Forces"
    icon_name = "sitemap"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.hint = "Drag a template onto a side or a formation, or select one and double-click the template."
        self._operations = Operations(self, document, self.select)
        self.templates = Templates(document)
        self.inspector = Inspector(document)
        self.report = self.inspector.report
        self.panes = [SidePane(document) for _ in range(_SIDES + 1)]
        """One for each side, and one for the neutrals."""
        self.table = UnitTable(document)
        self.chart = Chart(document)
        self._templates_offered_for: tuple[list[Ref], str] | None = None
        """A selection and its nation. While these stay the same, the designer may browse other nations."""
        self._list_buttons: list[QAction] = []
        self._lay_out()
        self._declare_commands()
        self._add_buttons_and_menus()
        self._connect()

    @property
    def selection(self) -> list[Ref]:
        return self._operations.selection

    def _lay_out(self) -> None:
        splitter = QSplitter()
        for pane in self.panes:
            splitter.addWidget(pane)
        self._chart_page = scrolling(self.chart)
        self.views = QTabWidget()
        self.views.addTab(splitter, "Tree")
        self.views.addTab(self.table, "Table")
        self.views.addTab(self._chart_page, "Chart")
        self.setCentralWidget(self.views)
        inspector_page = scrolling(column(self.inspector, self.report, None, margin=10))
        self.dock("Templates", self.templates, LEFT, width=310, height=600)
        self.dock("Inspector", inspector_page, RIGHT, width=330, height=600)
        self.dock("Problems and history", ProblemsPanel(self.document), BOTTOM, width=0, height=126, caption=False)

    def _declare_commands(self) -> None:
        document = self.document
        self.declare(
            *editing_commands(self._operations, self._save_template),
            Command(
                "compare",
                "Compare…",
                self._compare,
                icon="chart-line",
                menu="Tools/1",
                help="Two types of equipment, side by side.",
                enabled=lambda: document.ruleset.compares,
            ),
            Command("reload_templates", "Reload templates", self._reload_templates, menu="Tools/1"),
            *stepping_commands(self.id, document, lambda: self.selection, self.select),
        )
        sheets = SheetCommands(self, document, self.file_actions)
        self.file_actions.openers.register(SheetFile, lambda sheet: sheets.import_from(sheet.path))
        self.commands.add(
            *OrderOfBattleCommands(self, document, self.file_actions, self.show_requested.emit).commands(),
            *sheets.commands(),
        )

    def _add_buttons_and_menus(self) -> None:
        self.add_buttons("add_formation", "add_unit", worded=True)
        self.add_buttons("duplicate", "disband", "save_template", "|")
        self.add_buttons("import_sheet", worded=True)
        self.add_buttons("export_sheet", "|")
        self.add_buttons("random_forces", "compare", "|", worded=True)
        trees = [pane.tree for pane in self.panes]
        for view in *trees, self.table, self.chart:
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions([self.commands[id] for id in _CONTEXT_MENU])

    def _connect(self) -> None:
        for pane in self.panes:
            pane.tree.setAcceptDrops(True)
            pane.tree.chosen.connect(partial(self._chosen_in_pane, pane))
            pane.tree.dropped.connect(self._dropped)
        self.table.chosen.connect(lambda refs: self.select(refs, source=self.table))
        self.chart.chosen.connect(self.select)
        self.views.currentChanged.connect(self._refill)
        self.templates.added.connect(self._add_template)
        self.templates.previewed.connect(self._preview_template)
        self.document.templates_reloaded.connect(self.templates.refill)
        self.watch([EVERYTHING], self._start_over)
        self.watch(None, self._refill)

    def _start_over(self) -> None:
        """Follow another scenario, which may have other rules."""
        self.templates.refill()
        self._templates_offered_for = None
        first_country = next(iter(self.document.scenario.countries), None)
        self._operations.selection = [] if first_country is None else [("countries", first_country)]
        self.inspector.forget()
        self._replace_list_buttons()

    def _replace_list_buttons(self) -> None:
        """Give the toolbar a button for each of the ruleset's lists."""
        for action in self._list_buttons:
            self.toolbar.removeAction(action)
        self._list_buttons = []
        for table in self.document.ruleset.schema.lists:
            opener = button(f"{titled(table)}…", partial(self._edit_list, table), "format-list-bulleted")
            self._list_buttons.append(self.toolbar.addWidget(opener))

    def _refill(self) -> None:
        scenario = self.document.scenario
        self._operations.selection = still_existing(scenario, self.selection)
        # The table and the chart are slow to fill, so each waits until it is in view.
        if self.views.currentWidget() is self.table:
            self.table.refill()
        elif self.views.currentWidget() is self._chart_page:
            self.chart.refill()
        sides: list[str | None] = [*list(scenario.sides)[:_SIDES], None]
        for pane, side in zip(self.panes, sides, strict=False):
            pane.show_side(side)
        for pane in self.panes[len(sides) :]:
            pane.hide()
        self.select(self.selection, scroll=False)

    def _chosen_in_pane(self, pane: SidePane) -> None:
        self.select(pane.tree.selection(), scroll=False, source=pane)

    def select(self, refs: list[Ref], scroll: bool = True, source: QWidget | None = None) -> None:
        """Select records in every view. `source` is the view, if any, in which they are selected already."""
        self._operations.selection = refs
        self.chart.select(refs)
        if source is not self.table:
            self.table.select(refs)
        for pane in self.panes:
            if pane is not source:
                pane.tree.select(refs, scroll)
        self._offer_templates()
        self.inspector.show_selection(refs)
        self.commands.refresh()

    def _offer_templates(self) -> None:
        """Turn the templates to the country that they would be added to."""
        country = self._operations.target_country
        if country is None:
            self._templates_offered_for = None
            self.templates.add.setText("Add")
            return
        if self._templates_offered_for != (self.selection, country.nation):
            self._templates_offered_for = self.selection, country.nation
            self.templates.offer_for_country(country.nation, self.document.pieces.side_colours.of(country.id))
        self.templates.add.setText(literal(f"Add to {country.title[:28]}"))

    def _preview_template(self) -> None:
        if template := self.templates.current:
            self.inspector.show_template(template)

    def _add_template(self) -> None:
        if template := self.templates.current:
            with reporting_errors(self):
                self._operations.add_template(template)
        else:
            self.document.said.emit("Choose a template first.")

    def _dropped(self, content: Data, target: Ref) -> None:
        """Add a template that has been dragged onto a tree, or move forces within the trees."""
        with reporting_errors(self):
            if content.get("template"):
                self._operations.add_template(TemplateRef(*content["template"]), target)
                return
            moving = [(table, id) for table, id in content.get("refs", []) if (table, id) != target]
            if moving:
                self._operations.move(moving, target)

    def _save_template(self) -> None:
        self._operations.save_template()
        self.templates.refill(OWN_NATION)

    def _reload_templates(self) -> None:
        self.document.ruleset.reload_templates()
        self.templates.refill()

    def _selected_equipment(self) -> str | None:
        """The id of what the first selected unit uses, of the list that can be compared."""
        ruleset = self.document.ruleset
        units = self._operations.selected_forces().units
        if units:
            for table, id in references(ruleset.schema.model("units"), units[0].data):
                if table == ruleset.compares:
                    return id
        return None

    def _compare(self) -> None:
        run_dialog(Comparison(self, self.document, self.document.ruleset.compares, self._selected_equipment()))

    def _edit_list(self, table: str) -> None:
        with reporting_errors(self):
            run_dialog(ListDialog(self, self.document, table))

    def takes(self, problem: Problem) -> bool:
        if problem.table == "sides" and problem.at:  # A side's only places are its minefields, which Deploy lays.
            return False
        return problem.table in (*FORCE_TABLES, *self.document.ruleset.schema.lists) and problem.table != "seats"

    def show_problem(self, problem: Problem) -> None:
        scenario = self.document.scenario
        if problem.table in scenario.lists:
            self._edit_list(problem.table)
        elif problem.table == "sides":
            self.select(first_country_of_side(scenario, problem.id))  # A side's form is shown under its countries'.
        elif problem.id in scenario.table(problem.table):
            self.select([(problem.table, problem.id)])
