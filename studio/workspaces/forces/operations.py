"""Adding, moving, copying and deleting forces."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QWidget

from engine.edit.edits import Edit, together
from engine.edit.forces import disband
from engine.edit.names import renumbered, unnumbered
from engine.edit.transfers import Detachment, copy_forces, transfer
from engine.formats import files
from engine.formats.scenarios import OrderOfBattle
from engine.generate.forces import assign_nation
from engine.model.fields import describe
from engine.model.limits import BadInput
from engine.model.records import Country, Formation
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.templates.catalogue import UnitTemplate
from engine.templates.muster import ForceBuilder
from engine.templates.own import save_as_template
from studio.document.document import Document
from studio.widgets.dialogs import ask
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.forces.order_of_battle import forces_for
from studio.workspaces.forces.templates import TemplateRef
from studio.workspaces.shared.deleting import agree_to_loose_ends
from studio.workspaces.shared.records import form_context
from studio.workspaces.shared.refs import Ref, country_of, formation_of, ids_in

_FORCES_MIME_TYPE = "application/x-hexfront-forces"


def _id_of(formation: Formation | None) -> str | None:
    return formation.id if formation else None


class Operations:
    """Each operation acts on, or adds beside, whatever is selected. `select` is told what to select afterwards."""

    def __init__(self, window: QWidget, document: Document, select: Callable[[list[Ref]], None]) -> None:
        self._window = window
        self._document = document
        self._select = select
        self.selection: list[Ref] = []

    @property
    def _scenario(self) -> Scenario:
        return self._document.scenario

    def has_forces_selected(self) -> bool:
        return any(table in ("formations", "units") for table, _ in self.selection)

    def has_one_formation_selected(self) -> bool:
        return [table for table, _ in self.selection] == ["formations"]

    @property
    def _target(self) -> Ref:
        """Where something new would go: at the record last selected, or else in the first country."""
        if self.selection:
            return self.selection[-1]
        return "countries", next(iter(self._scenario.countries), "")

    @property
    def target_country(self) -> Country | None:
        """The country that something new would join."""
        return country_of(self._scenario, self._target)

    def _destination(self, ref: Ref) -> tuple[Country, Formation | None]:
        """The country and formation that something put at a record would join. Raises `BadInput` if there is none."""
        country = country_of(self._scenario, ref)
        if country is None:
            raise BadInput("Select a country or a formation first.")
        return country, formation_of(self._scenario, ref)

    def _detachment(self, refs: list[Ref]) -> Detachment:
        return Detachment.of(self._scenario, ids_in(refs, "formations"), set(ids_in(refs, "units")))

    def selected_forces(self) -> Detachment:
        """The selected units, and the selected formations with all that is under them."""
        return self._detachment(self.selection)

    def _outfitting_muster(self) -> ForceBuilder:
        """A muster whose units come as the rules outfit them, rather than exactly as their templates have them."""
        ruleset = self._document.ruleset
        return ForceBuilder(self._scenario, ruleset.schema, ruleset.catalogue, by_the_book=False)

    def add_template(self, template: TemplateRef, dropped_on: Ref | None = None) -> None:
        """Add a unit or a whole formation. A country that has no nation takes the template's."""
        country, formation = self._destination(dropped_on or self._target)
        muster = self._outfitting_muster()
        catalogue = self._document.ruleset.catalogue
        nation = catalogue.nations[template.nation]
        edits: list[Edit] = []
        if nation.opponents and not country.nation:
            edits.append(assign_nation(self._scenario, country, template.nation, catalogue))
        if template.table == "units":
            formation = formation or muster.named_after_units(country.id, nation)
            title = muster.unit(formation, nation.units[template.key]).title
        else:
            parent = _id_of(formation) if dropped_on else self._parent_for_formation_at(formation)
            formation = muster.whole_formation(country.id, nation, template.key, parent)
            title = formation.title
        self._document.do(f"Add {title}", together([*edits, muster.edit()]))
        self._select([("formations", formation.id)])

    def _parent_for_formation_at(self, selected: Formation | None) -> str | None:
        """The parent for a new formation: it goes beside a selected one that has units, and inside any other."""
        if selected is None:
            return None
        has_units = any(unit.formation == selected.id for unit in self._scenario.units.values())
        return selected.parent if has_units else selected.id

    def add_formation(self) -> None:
        country, parent = self._destination(self._target)
        muster = self._outfitting_muster()
        nation = self._document.ruleset.catalogue.nations.get(country.nation)
        formation = muster.named_after_units(country.id, nation, _id_of(parent))
        self._document.do("New formation", muster.edit())
        self._select([("formations", formation.id)])

    def add_blank_unit(self) -> None:
        country, formation = self._destination(self._target)
        ruleset = self._document.ruleset
        muster = ForceBuilder(self._scenario, ruleset.schema, ruleset.catalogue)
        formation = formation or muster.named_after_units(country.id, None)
        unit = muster.unit(formation, UnitTemplate(name="Unit"))
        self._document.do("New unit", muster.edit())
        self._select([("units", unit.id)])

    def delete(self) -> None:
        """Delete the selected forces, and select the formation or country that they were in."""
        deleted = self.selected_forces()
        country = self.target_country
        formation = formation_of(self._scenario, self._target)
        formation_ids = [head.id for head in deleted.heads()]
        unit_ids = [unit.id for unit in deleted.units]
        refs = [("formations", part.id) for part in deleted.formations] + [("units", id) for id in unit_ids]
        tidying = agree_to_loose_ends(self._window, self._document, refs)
        self._document.do("Delete forces", together([tidying, disband(self._scenario, formation_ids, unit_ids)]))
        if formation and formation.id in self._scenario.formations:
            self._select([("formations", formation.id)])
        elif country:
            self._select([("countries", country.id)])
        else:
            self._select([])

    def move(self, refs: list[Ref], dropped_on: Ref) -> None:
        """Put forces under another formation or country, after asking if that takes any off the map."""
        country, formation = self._destination(dropped_on)
        moving = self._detachment(refs)
        edit = transfer(self._scenario, moving, country.id, _id_of(formation))
        leaving_map = [unit for unit in moving.units if unit.at and self._scenario.country_of(unit) != country.id]
        if leaving_map:
            question = f"{counted(len(leaving_map), 'unit')} will be taken off the map on joining {country.title}."
            ask(self._window, "Move them to another country?", question, "Move them")
        self._document.do("Move forces", edit)

    def _add_copies(self, step_name: str, source: Scenario, country: Country, parent: str | None) -> None:
        """Add copies of all the forces in `source`, and select them."""
        edit, copies = copy_forces(self._scenario, self._document.ruleset.schema, source, country.id, parent)
        self._document.do(step_name, together([edit, renumbered(self._scenario, copies, country.id)]))
        formations = [("formations", formation.id) for formation in copies.heads()]
        units = [("units", unit.id) for unit in copies.strays()]
        self._select(formations + units)

    def _selection_as_scenario(self) -> Scenario:
        return self.selected_forces().alone(self._scenario, self._document.ruleset.schema)

    def duplicate(self) -> None:
        """Copy the selection beside itself. If it has loose units, everything goes into the first one's formation."""
        originals = self.selected_forces()
        if loose_units := originals.strays():
            country, formation = self._destination(("units", loose_units[0].id))
            parent = _id_of(formation)
        else:
            country, formation = self._destination(self._target)
            parent = originals.heads()[-1].parent if formation else None
        self._add_copies("Duplicate", self._selection_as_scenario(), country, parent)

    def copy(self) -> None:
        content = QMimeData()
        content.setData(_FORCES_MIME_TYPE, files.to_bytes(OrderOfBattle(self._selection_as_scenario())))
        QApplication.clipboard().setMimeData(content)
        self._document.said.emit("Copied. Paste it into this scenario or any other.")

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if not content or not content.hasFormat(_FORCES_MIME_TYPE):
            raise BadInput("No forces have been copied.")
        country, formation = self._destination(self._target)
        copied = files.from_bytes(bytes(content.data(_FORCES_MIME_TYPE).data()))
        self._add_copies("Paste", forces_for(self._scenario, copied), country, _id_of(formation))

    def save_template(self) -> None:
        """Ask for a name, and keep the selected formation among the designer's own templates."""
        formation = self.selected_forces().heads()[0]
        ruleset = self._document.ruleset
        spec = describe(Formation).only("name")
        suggested = {"name": unnumbered(formation.title)}
        answers = edit_in_dialog(
            self._window, "Save as a template", spec, suggested, form_context(self._document), "Save"
        )
        name = answers["name"] or formation.title
        save_as_template(self._scenario, ruleset.schema, ruleset.catalogue, formation, name)
        ruleset.reload_templates()
