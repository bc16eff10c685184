"""The Forces workspace: templates on the left, the two sides in the middle, and what is selected on the right."""

import random
from collections import Counter
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from engine.edit.edits import EVERYTHING, Edit, together
from engine.edit.forces import adopt_forces, disband
from engine.formats import files
from engine.formats.scenarios import OrderOfBattle
from engine.generate.forces import assign_nation
from engine.model.fields import Declared, describe, number
from engine.model.limits import UNITS, BadInput
from engine.model.problems import Problem
from engine.model.records import Country, Formation
from engine.model.scenario import FORCE_TABLES
from engine.model.words import counted, titled
from engine.templates.catalogue import UnitTemplate
from engine.templates.muster import Muster
from studio.document.document import Document
from studio.document.filing import Filing
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import ask, file_to_open, file_to_save, reporting, run_dialog, wait_for
from studio.widgets.forms.dialog import fill_in
from studio.widgets.parts import FactSheet, Slot, button, column, label, literal, row, scrolling
from studio.workspaces.forces.lists import ListDialog
from studio.workspaces.forces.templates import Templates
from studio.workspaces.shared.force_tree import Column, ForceTree, Ref
from studio.workspaces.shared.notices import Notices
from studio.workspaces.shared.records import RecordForm, form_context
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT, Workspace

_FIELDS = {
    "sides": ("name", "colour", "briefing"),
    "countries": ("name", "nation", "side"),
    "formations": ("name", "parent"),
    "units": ("name", "formation", "notes"),
}


class RandomForces(Declared):
    units: int = number(24, "Units in all", 2, UNITS, "They are shared evenly, in forces of nearly equal value.")
    seed: int = number(1, "Seed", 0, 999_999_999, "The same seed gives the same forces.")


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
        self.tree, self.name, self.totals = (
            ForceTree(document, [points]),
            label(role="title"),
            label(role="muted", wrap=True),
        )
        self._swatch = label()
        self._swatch.setFixedSize(6, 42)
        layout = QVBoxLayout(self)
        layout.addWidget(row(self._swatch, column(self.name, self.totals, spacing=0), spacing=10))
        layout.addWidget(self.tree, 1)

    def show_side(self, side: str | None) -> None:
        scenario, self.side = self._document.scenario, side
        countries = [
            one for one in scenario.countries.values() if (one.side if one.side in scenario.sides else None) == side
        ]
        self.tree.fill(countries)
        self.setVisible(side is not None or bool(countries))
        formations = [one for one in scenario.formations.values() if scenario.side_of(one) == side]
        units = [unit for unit in scenario.units.values() if scenario.side_of(unit) == side]
        value = sum(map(self._document.staff.value, units))
        self.name.setText(scenario.sides[side].title[:40] if side else "Neutral")
        self.totals.setText(
            f"{counted(len(formations), 'formation')}  ·  {counted(len(units), 'unit')}  ·  {counted(value, 'point')}"
        )
        self._swatch.setStyleSheet(f"background: {self._document.pieces.livery.side(side)}; border-radius: 3px")


class ForcesWorkspace(Workspace):
    id, title, icon_name = "forces", "Forces", "sitemap"

    def __init__(self, document: Document, commands: Commands, filing: Filing) -> None:
        super().__init__(document, commands, filing)
        self.hint = "Select a side or a formation, then double-click a template to add it there."
        self.templates, self.inspector, self.report = Templates(document), Slot(), FactSheet()
        self.panes = [SidePane(document) for _ in range(3)]
        self.selection: list[Ref] = []
        self._inspected: list[Ref] | None = None
        splitter = QSplitter()
        for pane in self.panes:
            splitter.addWidget(pane)
            pane.tree.chosen.connect(partial(self._chosen, pane))
        self.setCentralWidget(splitter)
        self.dock("Templates", self.templates, LEFT, 310, 600)
        self.dock("Inspector", scrolling(column(self.inspector, self.report, None, margin=10)), RIGHT, 330, 600)
        self.dock("Problems and history", Notices(document), BOTTOM, 0, 126, caption=False)
        self.templates.added.connect(self._add_template)
        self.templates.previewed.connect(self._preview)
        self._declare_commands()
        self.watch([EVERYTHING], self._start_over)
        self.watch(None, self._refill)

    def _declare_commands(self) -> None:
        def removable() -> bool:
            return any(table in ("formations", "units") for table, _ in self.selection)

        self.declare(
            Command(
                "add_formation",
                "New formation",
                self._add_formation,
                "Ins",
                "folder-plus-outline",
                "Edit/5",
                "An empty one, inside whatever is selected.",
            ),
            Command("add_unit", "Blank unit", self._add_blank_unit, "", "card-plus-outline", "Edit/5"),
            Command("disband", "Delete", self._disband, "Del", "delete-outline", "Edit/5", enabled=removable),
        )
        self.commands.add(
            Command("random_forces", "Random forces…", self._random_forces, icon="dice-5-outline", menu="Generate/1"),
            Command("load_forces", "Use another order of battle…", self._load, menu="File/3"),
            Command("save_forces", "Save the order of battle alone…", self._save, menu="File/3"),
        )
        self.add_buttons("add_formation", "add_unit", "disband", "|", "random_forces", "|", worded=True)
        self._list_actions: list[QAction] = []

    def _start_over(self) -> None:
        self.templates.refill()
        self.selection, self._inspected = [("countries", id) for id in list(self.document.scenario.countries)[:1]], None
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
        for pane, side in zip(self.panes, sides, strict=False):
            pane.show_side(side)
        for pane in self.panes[len(sides) :]:
            pane.hide()
        self.select([(table, id) for table, id in self.selection if id in scenario.table(table)], scroll=False)

    def _chosen(self, pane: SidePane) -> None:
        self.select(pane.tree.selection(), scroll=False, source=pane)

    def select(self, refs: list[Ref], scroll: bool = True, source: SidePane | None = None) -> None:
        self.selection = refs
        for pane in self.panes:
            if pane is not source:
                pane.tree.select(refs, scroll)
        country, _ = self._target()
        if refs != self._inspected:
            self._inspect(refs)
            if country:
                self.templates.serve(country.nation, self.document.pieces.livery.side(country.side))
        units = [self.document.scenario.units[id] for table, id in refs if table == "units"]
        self.report.show_facts(self.document.staff.report(units[0]) if len(units) == 1 else [])
        self.templates.add.setText(literal(f"Add to {country.title[:28]}" if country else "Add"))
        self.commands.refresh()

    def _inspect(self, refs: list[Ref]) -> None:
        self._inspected, scenario = refs, self.document.scenario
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
            nation, self._inspected = self.document.ruleset.catalogue.nations[key], None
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

    def _target(self) -> tuple[Country | None, Formation | None]:
        """Where something new would go."""
        scenario = self.document.scenario
        table, id = self.selection[-1] if self.selection else ("countries", next(iter(scenario.countries), ""))
        formation = (
            scenario.formations.get(scenario.units[id].formation if table == "units" else id)
            if table != "countries"
            else None
        )
        return scenario.countries.get(formation.country if formation else id), formation

    def _muster(self) -> tuple[Muster, Country, Formation | None]:
        (country, formation), ruleset = self._target(), self.document.ruleset
        if country is None:
            raise BadInput("Select a country or a formation first.")
        return Muster(self.document.scenario, ruleset.schema, ruleset.catalogue), country, formation

    def _add_template(self) -> None:
        """A formation goes beside the selected one if that holds units, and otherwise inside it."""
        if not (choice := self.templates.choice):
            self.document.said.emit("Choose a template first.")
            return
        with reporting(self):
            (key, kind, name), (muster, country, formation) = choice, self._muster()
            scenario, catalogue = self.document.scenario, self.document.ruleset.catalogue
            nation = catalogue.nations[key]
            edits: list[Edit] = [] if country.nation else [assign_nation(scenario, country, key, catalogue)]
            if kind == "units":
                formation = formation or muster.formation(country.id, "Company", nation)
                title = muster.unit(formation, nation.units[name]).title
            else:
                manned = formation and any(unit.formation == formation.id for unit in scenario.units.values())
                parent = None if formation is None else formation.parent if manned else formation.id
                formation = muster.whole_formation(country.id, nation, name, parent)
                title = formation.title
            self.document.do(f"Add {title}", together([*edits, muster.edit()]))
            self.select([("formations", formation.id)])

    def _add_formation(self) -> None:
        muster, country, parent = self._muster()
        nation = self.document.ruleset.catalogue.nations.get(country.nation)
        formation = muster.formation(country.id, "Formation", nation, parent.id if parent else None)
        self.document.do("New formation", muster.edit())
        self.select([("formations", formation.id)])

    def _add_blank_unit(self) -> None:
        muster, country, formation = self._muster()
        unit = muster.unit(formation or muster.formation(country.id, "Formation", None), UnitTemplate(name="Unit"))
        self.document.do("New unit", muster.edit())
        self.select([("units", unit.id)])

    def _disband(self) -> None:
        formations, units = (
            [id for table, id in self.selection if table == wanted] for wanted in ("formations", "units")
        )
        country, formation = self._target()
        self.document.do("Delete forces", disband(self.document.scenario, formations, units))
        left = formation and formation.id in self.document.scenario.formations
        self.select(
            [("formations", formation.id)] if formation and left else [("countries", country.id)] if country else []
        )

    def _random_forces(self) -> None:
        document, start = self.document, {"units": 24, "seed": random.randrange(1, 10_000)}
        note = "Both sides get a force from their nation's templates. It is added to any that they have."
        wanted = RandomForces(
            **fill_in(self, "Random forces", describe(RandomForces), start, form_context(document), "Raise them", note)
        )
        edit = wait_for(
            self,
            "Raising forces…",
            lambda _: document.ruleset.random_forces(document.scenario, wanted.units, wanted.seed),
        )
        document.do("Random forces", edit)
        self.summoned.emit()

    def _edit_list(self, table: str) -> None:
        with reporting(self):
            run_dialog(ListDialog(self, self.document, table))

    def _load(self) -> None:
        path = file_to_open(self, "Use another order of battle", "Orders of battle and scenarios (*.json)")
        forces, scenario = (
            wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(OrderOfBattle, path)).forces,
            self.document.scenario,
        )
        if forces.ruleset != scenario.ruleset:
            raise BadInput(
                f"{path}: These forces are for the {forces.ruleset} rules, and this scenario is {scenario.ruleset}."
            )
        if scenario.units:
            ask(self, "Replace the forces?", "Both sides' forces will be replaced. Undo brings them back.", "Replace")
        self.document.do("Use another order of battle", adopt_forces(scenario, forces))
        self.summoned.emit()

    def _save(self) -> None:
        path = file_to_save(
            self, "Save the order of battle", self.filing.suggested_name(), "Orders of battle (*.oob.json)", ".oob.json"
        )
        self.filing.write(OrderOfBattle(self.document.scenario), path)

    def takes(self, problem: Problem) -> bool:
        return problem.table in (*FORCE_TABLES, *self.document.ruleset.schema.lists) and problem.table != "seats"

    def show_problem(self, problem: Problem) -> None:
        scenario = self.document.scenario
        if problem.table in scenario.lists:
            self._edit_list(problem.table)
        elif problem.table == "sides":
            self.select([("countries", one.id) for one in scenario.countries.values() if one.side == problem.id][:1])
        elif problem.id in scenario.table(problem.table):
            self.select([(problem.table, problem.id)])
