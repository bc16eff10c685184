"""The preview of a sheet, where the designer corrects how it is read before importing it."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QRadioButton, QSpinBox, QSplitter, QTabWidget, QVBoxLayout, QWidget

from engine.formats.sheets.columns import SHARED_ROLES, Columns
from engine.formats.sheets.delimited import SEPARATORS
from engine.formats.sheets.importing import ImportedForces, import_sheet
from engine.formats.sheets.left_out import unused_figures
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.reading import read_sheet
from engine.formats.sheets.sheet import Sheet
from engine.model.limits import BadInput
from engine.model.words import counted
from engine.play.ruleset import Ruleset
from engine.rules.registry import installed, ruleset_named
from studio.document.document import Document
from studio.widgets.account_view import AccountView, encoding_box, show_encoding
from studio.widgets.dialogs import wait_for
from studio.widgets.parts import button, column, configured, label, named, row, scrolling
from studio.workspaces.forces.sheets.columns_panel import ColumnsPanel
from studio.workspaces.forces.sheets.drop_down import DropDown
from studio.workspaces.forces.sheets.forces_panel import ForcesPanel
from studio.workspaces.forces.sheets.sides_panel import SidesPanel
from studio.workspaces.forces.sheets.types_panel import TypesPanel


def _rules_for_counters() -> Ruleset:
    """The first of the installed rules that can give units the figures of a board game's counters."""
    return next(ruleset for ruleset in map(ruleset_named, installed()) if ruleset.reads_counters)


class SheetDialog(QDialog):
    """Imports the sheet afresh after every choice, and shows the result without touching the scenario."""

    def __init__(self, parent: QWidget, document: Document, sheet: Sheet, encoding: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {sheet.path.name}")
        self._document = document
        self._sheet = sheet
        self._mapping = Mapping(encoding=encoding)
        self._must_reread = False
        self.imported: ImportedForces | None = None
        """What the choices give, or None while they cannot be met."""
        self.wanted_rules: Ruleset | None = None
        """The rules that the designer has asked for, under which the sheet is to be previewed again."""
        self._refresh_timer = QTimer(self, singleShot=True, interval=0)
        self._refresh_timer.timeout.connect(self._refresh)
        layout = QVBoxLayout(self)
        layout.addWidget(self._make_file_choices())
        layout.addWidget(self._make_rules_offer())
        layout.addWidget(self._make_panels(), 1)
        layout.addWidget(self._make_foot())
        self.resize(1180, 740)
        self.columns.show_sheet(sheet)
        self._refresh()

    @property
    def adding(self) -> bool:
        """Whether the sheet is to be added to the forces, rather than replace them."""
        return self._add_button.isChecked()

    def _make_file_choices(self) -> QWidget:
        """The choices of how the file is read. Only those that suit its kind are shown."""
        sheet = self._sheet
        self.encoding = encoding_box()
        show_encoding(self.encoding, sheet.account, self._mapping.encoding)
        self.separator = DropDown("Separator", [("", "Automatic"), *SEPARATORS.items()])
        self.worksheet = DropDown("Worksheet", [(name, name) for name in sheet.worksheets], sheet.worksheet)
        self.heading_row = named(QSpinBox(), "Row of headings")
        configured(self.heading_row, maximum=999_999, value=sheet.heading_row, specialValueText="None")
        self.heading_row.setKeyboardTracking(False)
        self.heading_row.valueChanged.connect(lambda number: self._change_reading(heading_row=number))
        has_own_rows = not sheet.places
        parts = []
        if sheet.worksheets:
            parts.append(self._file_choice("worksheet", self.worksheet))
        else:
            parts.append(self._file_choice("encoding", self.encoding))
            if has_own_rows:
                parts.append(self._file_choice("separator", self.separator))
        if has_own_rows:
            parts.append(row(label("Row of headings", "muted"), self.heading_row))
        return row(*parts, None, spacing=18)

    def _file_choice(self, field: str, box: QComboBox) -> QWidget:
        """A box that sets a field of the mapping, beside its name. The row of headings is then looked for afresh."""
        box.activated.connect(lambda _: self._change_reading(**{field: box.currentData()}, heading_row=None))
        return row(label(box.accessibleName(), "muted"), box)

    def _make_rules_offer(self) -> QWidget:
        """What is shown when the sheet is a counter list, and the scenario's rules have no use for its figures."""
        rules = _rules_for_counters()
        words = (
            f"This looks like a board game's counters. The {self._document.ruleset.id} rules cannot use their figures,"
            f" but the {rules.id} rules can."
        )
        change = button(f"Use the {rules.id} rules", partial(self._ask_for_rules, rules))
        self._rules_offer = row(label(words, "banner"), change, None)
        self._rules_offer.hide()
        return self._rules_offer

    def _ask_for_rules(self, rules: Ruleset) -> None:
        self.wanted_rules = rules
        self.accept()

    def _make_panels(self) -> QWidget:
        ruleset = self._document.ruleset
        self.columns = ColumnsPanel(Columns(ruleset.schema, ruleset.reads_counters).roles)
        self.types = TypesPanel()
        self.sides = SidesPanel(ruleset.catalogue.nations)
        self.forces = ForcesPanel()
        self.account = AccountView()
        self.columns.chosen.connect(self._set_role)
        self.types.chosen.connect(self._set_template)
        self.sides.side_chosen.connect(self._set_side)
        self.sides.nation_chosen.connect(self._set_nation)
        self.choices = QTabWidget()
        self.choices.addTab(self.types, "Types")
        self.choices.addTab(scrolling(self.sides), "Sides and nations")
        self.results = QTabWidget()
        self.results.addTab(self.forces, "Forces")
        self.results.addTab(self.account, "What was read")
        lower_half = QSplitter(childrenCollapsible=False)
        lower_half.addWidget(column(self.choices, margin=4))
        lower_half.addWidget(column(self.results, margin=4))
        lower_half.setSizes([830, 330])
        panels = QSplitter(Qt.Orientation.Vertical)
        panels.addWidget(self.columns)
        panels.addWidget(lower_half)
        panels.setSizes([290, 350])
        return panels

    def _make_foot(self) -> QWidget:
        self._add_button = QRadioButton("Add to the forces")
        replace_button = QRadioButton("Replace the forces")
        if self._document.scenario.formations:
            self._add_button.setChecked(True)
        else:
            replace_button.setChecked(True)
        self._add_button.toggled.connect(lambda _: self._refresh_soon())
        self._summary = label(role="muted")
        self._error = label(role="error", wrap=True)
        self._import_button = button("Import", self._import, primary=True)
        cancel_button = button("Cancel", self.reject)
        foot = row(
            self._add_button, replace_button, None, self._summary, cancel_button, self._import_button, spacing=12
        )
        return column(self._error, foot)

    def _change_mapping(self, **changes: Any) -> None:
        self._mapping = self._mapping.model_copy(update=changes)
        self._refresh_soon()

    def _change_reading(self, **changes: Any) -> None:
        """Change how the file itself is read. Its columns may then differ, so their roles are forgotten."""
        self._must_reread = True
        self._change_mapping(**changes, columns={})

    def _set_role(self, column_index: int, new_role: str) -> None:
        """Give a column a role. Unless that can be shared, the column that had it goes into the notes."""
        roles = [box.currentData() for box in self.columns.boxes]
        if new_role not in SHARED_ROLES:
            roles = ["keep" if role == new_role else role for role in roles]
        roles[column_index] = new_role
        self._change_mapping(columns=dict(zip(self._sheet.headings, roles, strict=True)))

    def _set_template(self, type_keys: list[str], template_key: str) -> None:
        self._change_mapping(types=self._mapping.types | dict.fromkeys(type_keys, template_key))

    def _set_side(self, value: str, side: str) -> None:
        self._change_mapping(sides=self._mapping.sides | {value: side})

    def _set_nation(self, country: str, nation: str) -> None:
        self._change_mapping(nations=self._mapping.nations | {country: nation})

    def _import(self) -> None:
        if self._refresh_timer.isActive():
            self._refresh()
        if self.imported:
            self.accept()

    def _refresh_soon(self) -> None:
        """Refresh once the click that asked for it is over, since that may delete the control that was clicked."""
        self._refresh_timer.start()

    def _refresh(self) -> None:
        self._refresh_timer.stop()
        try:
            if self._must_reread:
                self._reread()
            self.imported = self._import_rows()
        except BadInput as failure:
            self.imported = None
            self._error.setText(str(failure).removeprefix(f"{self._sheet.path}: "))
            self._summary.clear()
        else:
            self._show(self.imported)
        self._error.setVisible(self.imported is None)
        for part in self._import_button, self.choices, self.results:
            part.setEnabled(self.imported is not None)

    def _reread(self) -> None:
        path = self._sheet.path
        mapping = self._mapping
        self._sheet = wait_for(self, f"Reading {path.name}…", lambda _: read_sheet(path, mapping), cancellable=False)
        self._must_reread = False
        self.columns.show_sheet(self._sheet)
        with QSignalBlocker(self.heading_row):
            self.heading_row.setValue(self._sheet.heading_row)

    def _import_rows(self) -> ImportedForces:
        document = self._document
        work = partial(import_sheet, self._sheet, self._mapping, document.ruleset, document.scenario, self.adding)
        return wait_for(self, "Reading the rows…", lambda _: work(), cancellable=False)

    def _show(self, imported: ImportedForces) -> None:
        self.columns.show_roles(imported.roles)
        loses_figures = bool(unused_figures(self._sheet, imported.roles, self._mapping))
        self._rules_offer.setVisible(loses_figures and not self._document.ruleset.reads_counters)
        self.types.show_types(imported)
        self.choices.setTabVisible(self.choices.indexOf(self.types), bool(imported.choices.all and imported.types))
        self.sides.show_sides(imported)
        self.forces.show_forces(imported.forces, imported.choices.essential)
        self.account.show_accounts([imported.account])
        account_title = "What was read"
        if imported.warnings:
            account_title += f": {counted(len(imported.warnings), 'warning')}"
        self.results.setTabText(self.results.indexOf(self.account), account_title)
        self._summary.setText(self._summary_of(imported))

    def _summary_of(self, imported: ImportedForces) -> str:
        rows = counted(len(self._sheet.rows), "row")
        units = counted(len(imported.forces.units), "unit")
        formations = counted(len(imported.forces.formations), "formation")
        summary = f"{rows}: {units} in {formations}"
        without_template = sum(len(sheet_type.rows) for sheet_type in imported.types if sheet_type.choice is None)
        if without_template and imported.choices.all:
            summary += f", {without_template:,} with no template"
        return summary
