"""The preview of a sheet, where the designer corrects how it is read before importing it."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QRadioButton,
    QSpinBox,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from engine.formats.sheets.columns import SHARED_ROLES, Columns
from engine.formats.sheets.delimited import SEPARATORS
from engine.formats.sheets.importing import Imported, import_sheet
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.reading import read_sheet
from engine.formats.sheets.sheet import Sheet
from engine.model.limits import BadInput
from engine.model.words import counted
from studio.document.document import Document
from studio.widgets.account_view import AccountView, encoding_box, show_encoding
from studio.widgets.dialogs import wait_for
from studio.widgets.parts import button, column, configured, label, named, row, scrolling
from studio.workspaces.forces.sheets_panels import ColumnsPanel, ForcesPanel, SidesPanel, TypesPanel, drop_down


class SheetDialog(QDialog):
    """`imported` follows every choice, and is None while the choices cannot be met."""

    def __init__(self, parent: QWidget, document: Document, sheet: Sheet, encoding: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {sheet.path.name}")
        self._document = document
        self._sheet = sheet
        self._mapping = Mapping(encoding=encoding)
        self._stale = False
        self.imported: Imported | None = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        layout = QVBoxLayout(self)
        layout.addWidget(self._file_choices())
        layout.addWidget(self._panels(), 1)
        layout.addWidget(self._foot())
        self.resize(1180, 740)
        self.columns.show_sheet(sheet)
        self._refresh()

    @property
    def adding(self) -> bool:
        return self._add.isChecked()

    def _file_choices(self) -> QWidget:
        sheet = self._sheet
        self.encoding = encoding_box()
        show_encoding(self.encoding, sheet.account, self._mapping.encoding)
        self.separator = drop_down("Separator", [("", "Automatic"), *SEPARATORS.items()])
        self.worksheet = drop_down("Worksheet", [(name, name) for name in sheet.worksheets], sheet.worksheet)
        self.heading_row = configured(
            named(QSpinBox(), "Row of headings"), maximum=999_999, value=sheet.heading_row, specialValueText="None"
        )
        self.heading_row.setKeyboardTracking(False)
        self.heading_row.valueChanged.connect(lambda number: self._reread(heading_row=number))
        parts: list[QWidget] = []
        for key, box in ("worksheet", self.worksheet), ("encoding", self.encoding), ("separator", self.separator):
            if (key == "worksheet") == bool(sheet.worksheets) and not (key == "separator" and sheet.places):
                box.activated.connect(
                    lambda _, key=key, box=box: self._reread(**{key: box.currentData()}, heading_row=None)
                )
                parts.append(row(label(box.accessibleName(), "muted"), box))
        if not sheet.places:
            parts.append(row(label("Row of headings", "muted"), self.heading_row))
        return row(*parts, None, spacing=18)

    def _panels(self) -> QWidget:
        self.columns = ColumnsPanel(Columns(self._document.ruleset.schema, self._document.ruleset.reads_counters).roles)
        self.types = TypesPanel()
        self.forces = ForcesPanel()
        self.sides = SidesPanel(self._document.ruleset.catalogue.nations)
        self.account = AccountView()
        self.columns.chosen.connect(self._set_role)
        self.types.chosen.connect(
            lambda keys, choice: self._change(types=self._mapping.types | dict.fromkeys(keys, choice))
        )
        self.sides.chosen.connect(lambda value, side: self._change(sides=self._mapping.sides | {value: side}))
        self.sides.nation_chosen.connect(lambda name, key: self._change(nations=self._mapping.nations | {name: key}))
        self.choices = QTabWidget()
        self.results = QTabWidget()
        self.choices.addTab(self.types, "Types")
        self.choices.addTab(scrolling(self.sides), "Sides and nations")
        self.results.addTab(self.forces, "Forces")
        self.results.addTab(self.account, "What was read")
        below = QSplitter(childrenCollapsible=False)
        both = QSplitter(Qt.Orientation.Vertical)
        below.addWidget(column(self.choices, margin=4))
        below.addWidget(column(self.results, margin=4))
        below.setSizes([830, 330])
        both.addWidget(self.columns)
        both.addWidget(below)
        both.setSizes([290, 350])
        return both

    def _foot(self) -> QWidget:
        self._add = QRadioButton("Add to the forces")
        replace = QRadioButton("Replace the forces")
        fielded = bool(self._document.scenario.formations)
        (self._add if fielded else replace).setChecked(True)
        self._add.toggled.connect(lambda _: self._change())
        self._summary = label(role="muted")
        self._error = label(role="error", wrap=True)
        self._go = button("Import", self._import, primary=True)
        foot = row(self._add, replace, None, self._summary, button("Cancel", self.reject), self._go, spacing=12)
        return column(self._error, foot)

    def _change(self, **changes: Any) -> None:
        """The panels are refilled once the click that asked for it is over."""
        self._mapping = self._mapping.model_copy(update=changes)
        self._soon.start()

    def _reread(self, **changes: Any) -> None:
        self._stale = True
        self._change(**changes, columns={})

    def _set_role(self, index: int, role: str) -> None:
        """No other column changes, but for the one that had the role."""
        shown = [box.currentData() for box in self.columns.boxes]
        roles = ["keep" if one == role and role not in SHARED_ROLES else one for one in shown]
        roles[index] = role
        self._change(columns=dict(zip(self._sheet.headings, roles, strict=True)))

    def _import(self) -> None:
        if self._soon.isActive():
            self._refresh()
        if self.imported:
            self.accept()

    def _refresh(self) -> None:
        self._soon.stop()
        document = self._document
        mapping = self._mapping
        adding = self.adding
        path = self._sheet.path
        try:
            if self._stale:
                self._sheet = wait_for(self, f"Reading {path.name}…", lambda _: read_sheet(path, mapping), False)
                self._stale = False
                self.columns.show_sheet(self._sheet)
                with QSignalBlocker(self.heading_row):
                    self.heading_row.setValue(self._sheet.heading_row)
            self.imported = wait_for(
                self,
                "Reading the rows…",
                lambda _: import_sheet(self._sheet, mapping, document.ruleset, document.scenario, adding),
                cancellable=False,
            )
        except BadInput as failure:
            self.imported = None
            self._error.setText(str(failure).removeprefix(f"{path}: "))
            self._summary.clear()
        else:
            self._show(self.imported)
        self._error.setVisible(self.imported is None)
        for part in self._go, self.choices, self.results:
            part.setEnabled(self.imported is not None)

    def _show(self, imported: Imported) -> None:
        forces = imported.forces
        lacking = sum(len(met.rows) for met in imported.types if met.choice is None)
        self.columns.show_roles(imported.roles)
        self.types.show_types(imported)
        self.choices.setTabVisible(0, bool(imported.choices.all and imported.types))
        self.sides.show_sides(imported)
        self.forces.show_forces(forces, imported.choices.essential)
        self.account.show_accounts([imported.account])
        warnings = len(imported.warnings)
        self.results.setTabText(1, f"What was read: {counted(warnings, 'warning')}" if warnings else "What was read")
        self._summary.setText(
            f"{counted(len(self._sheet.rows), 'row')}: {counted(len(forces.units), 'unit')} in "
            f"{counted(len(forces.formations), 'formation')}"
            + (f", {lacking:,} with no template" if lacking and imported.choices.all else "")
        )
