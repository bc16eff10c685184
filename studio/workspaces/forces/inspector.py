"""The Forces workspace's Inspector: forms for whatever is selected, or a look at a template."""

from collections import Counter

from PySide6.QtWidgets import QWidget

from studio.document.document import Document
from studio.widgets.parts import FactSheet, WidgetHolder, column, label
from studio.workspaces.forces.templates import TemplateRef
from studio.workspaces.shared.record_form import RecordForm
from studio.workspaces.shared.refs import Ref, ids_in

_FIELDS = {
    "sides": ("name", "colour", "briefing", "minefields"),
    "countries": ("name", "nation", "side", "colour"),
    "formations": ("name", "auto_name", "parent"),
    "units": ("name", "formation", "notes", "leader"),
}
"""The fields that are shown above those that the ruleset declares."""
_NOUNS = {"countries": "Country", "formations": "Formation", "units": "Unit"}


class Inspector(WidgetHolder):
    """Holds the forms, and fills `report`, which the workspace puts below them."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.report = FactSheet()
        self._shown: list[Ref] | None = None
        """The selection that the forms are for. They follow its records by themselves."""

    def forget(self) -> None:
        """Make the forms again at the next selection, even if it is the same."""
        self._shown = None

    def show_selection(self, refs: list[Ref]) -> None:
        if refs != self._shown:
            self._shown = refs
            self.hold(self._forms(refs))
        unit_ids = ids_in(refs, "units")
        if len(unit_ids) == 1:
            self.report.show_facts(self._document.staff.report(self._document.scenario.units[unit_ids[0]]))
        else:
            self.report.show_facts([])

    def _forms(self, refs: list[Ref]) -> QWidget:
        """The form for the selected records that are of the same kind as the last. A country brings its side's."""
        if not refs:
            return label("Select a country, a formation or some units to change them.", "muted", wrap=True)
        document = self._document
        table, _ = refs[-1]
        ids = ids_in(refs, table)
        if len(ids) == 1:
            title = _NOUNS[table]
            fields = list(_FIELDS[table])
        else:
            title = f"{len(ids)} {table}"
            fields = [field for field in _FIELDS[table] if field != "name"]
        parts: list[QWidget] = [label(title, "title"), RecordForm(document, table, ids, fields)]
        if table == "countries":
            side = document.scenario.countries[ids[0]].side
            if side in document.scenario.sides:
                parts += [label("Its side", "title"), RecordForm(document, "sides", [side], _FIELDS["sides"])]
        return column(*parts)

    def show_template(self, template: TemplateRef) -> None:
        """Show a unit template's report, or what a formation template holds."""
        ruleset = self._document.ruleset
        nation = ruleset.catalogue.nations[template.nation]
        if template.table == "units":
            title = nation.units[template.key].name
            staff, unit = ruleset.specimen(self._document.scenario, nation.units[template.key])
            facts = staff.report(unit)
        else:
            title = nation.formations[template.key].name
            counts = Counter(member.name for member in nation.roster(template.key))
            facts = [(f"{count} ×", name) for name, count in counts.items()]
        self.forget()
        self.hold(column(label(title, "title", wrap=True), label(nation.title, "muted")))
        self.report.show_facts(facts)
