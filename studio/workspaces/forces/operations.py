"""What can be done to the forces. Each operation acts on, or adds beside, whatever is selected."""

import random
from collections.abc import Callable

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QWidget

from engine.edit.edits import Edit, together
from engine.edit.forces import adopt_forces, disband
from engine.edit.names import renumbered, unnumbered
from engine.edit.transfers import Detachment, graft, transfer
from engine.formats import files
from engine.formats.scenarios import OrderOfBattle
from engine.generate.forces import assign_nation
from engine.model.fields import Spec, describe
from engine.model.limits import BadInput
from engine.model.records import Country, Formation
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.templates.catalogue import UnitTemplate
from engine.templates.muster import Muster
from engine.templates.own import save_as_template
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.widgets.dialogs import ask, file_to_open, file_to_save, wait_for
from studio.widgets.forms.dialog import fill_in
from studio.workspaces.forces.templates import Choice
from studio.workspaces.shared.force_tree import Ref
from studio.workspaces.shared.records import form_context

_FORCES = "application/x-hexfront-forces"


class Operations:
    def __init__(
        self, window: QWidget, document: Document, file_actions: FileActions, select: Callable[[list[Ref]], None]
    ) -> None:
        self._window = window
        self._document = document
        self._file_actions = file_actions
        self._select = select
        self.selection: list[Ref] = []

    @property
    def _scenario(self) -> Scenario:
        return self._document.scenario

    def target(self, ref: Ref | None = None) -> tuple[Country | None, Formation | None]:
        """Where something new would go: at a given record, or at the last one selected."""
        scenario = self._scenario
        table, id = ref or (self.selection[-1] if self.selection else ("countries", next(iter(scenario.countries), "")))
        formation = (
            None
            if table == "countries"
            else scenario.formations.get(scenario.units[id].formation if table == "units" else id)
        )
        return scenario.countries.get(formation.country if formation else id), formation

    def _place(self, ref: Ref | None = None) -> tuple[Country, Formation | None]:
        country, formation = self.target(ref)
        if country is None:
            raise BadInput("Select a country or a formation first.")
        return country, formation

    def _muster(self) -> Muster:
        return Muster(
            self._scenario, self._document.ruleset.schema, self._document.ruleset.catalogue, by_the_book=False
        )

    def detachment(self, refs: list[Ref] | None = None) -> Detachment:
        formations, units = (
            {id for table, id in refs or self.selection if table == wanted} for wanted in ("formations", "units")
        )
        return Detachment.of(self._scenario, formations, units)

    def add_template(self, choice: Choice, onto: Ref | None = None) -> None:
        """A formation that is dropped on another goes inside it. Otherwise it goes beside one that has units."""
        key, kind, name = choice
        country, formation = self._place(onto)
        muster = self._muster()
        catalogue = self._document.ruleset.catalogue
        nation = catalogue.nations[key]
        edits: list[Edit] = (
            [] if country.nation or not nation.opponents else [assign_nation(self._scenario, country, key, catalogue)]
        )
        if kind == "units":
            formation = formation or muster.named_after_units(country.id, nation)
            title = muster.unit(formation, nation.units[name]).title
        else:
            beside = (
                formation and not onto and any(unit.formation == formation.id for unit in self._scenario.units.values())
            )
            parent = None if formation is None else formation.parent if beside else formation.id
            formation = muster.whole_formation(country.id, nation, name, parent)
            title = formation.title
        self._document.do(f"Add {title}", together([*edits, muster.edit()]))
        self._select([("formations", formation.id)])

    def add_formation(self) -> None:
        country, parent = self._place()
        muster = self._muster()
        nation = self._document.ruleset.catalogue.nations.get(country.nation)
        formation = muster.named_after_units(country.id, nation, parent.id if parent else None)
        self._document.do("New formation", muster.edit())
        self._select([("formations", formation.id)])

    def add_blank_unit(self) -> None:
        country, formation = self._place()
        ruleset = self._document.ruleset
        muster = Muster(self._scenario, ruleset.schema, ruleset.catalogue)
        unit = muster.unit(formation or muster.named_after_units(country.id, None), UnitTemplate(name="Unit"))
        self._document.do("New unit", muster.edit())
        self._select([("units", unit.id)])

    def delete(self) -> None:
        going = self.detachment()
        country, formation = self.target()
        self._document.do(
            "Delete forces",
            disband(self._scenario, [one.id for one in going.heads()], [unit.id for unit in going.units]),
        )
        left = formation and formation.id in self._scenario.formations
        self._select(
            [("formations", formation.id)] if formation and left else [("countries", country.id)] if country else []
        )

    def move(self, refs: list[Ref], onto: Ref) -> None:
        country, formation = self._place(onto)
        moving = self.detachment(refs)
        edit = transfer(self._scenario, moving, country.id, formation.id if formation else None)
        leaving = [unit for unit in moving.units if unit.at and self._scenario.country_of(unit) != country.id]
        if leaving:
            question = f"{counted(len(leaving), 'unit')} will be taken off the map on joining {country.title}."
            ask(self._window, "Move them to another country?", question, "Move them")
        self._document.do("Move forces", edit)

    def _graft(self, name: str, source: Scenario, country: Country, parent: str | None) -> None:
        edit, copies = graft(self._scenario, self._document.ruleset.schema, source, country.id, parent)
        self._document.do(name, together([edit, renumbered(self._scenario, copies, country.id)]))
        self._select(
            [
                *(("formations", formation.id) for formation in copies.heads()),
                *(("units", unit.id) for unit in copies.strays()),
            ]
        )

    def _selected_forces(self) -> Scenario:
        return self.detachment().alone(self._scenario, self._document.ruleset.schema)

    def duplicate(self) -> None:
        chosen = self.detachment()
        country, formation = self._place(("units", chosen.strays()[0].id) if chosen.strays() else None)
        parent = None if formation is None else formation.id if chosen.strays() else chosen.heads()[-1].parent
        self._graft("Duplicate", self._selected_forces(), country, parent)

    def copy(self) -> None:
        content = QMimeData()
        content.setData(_FORCES, files.to_bytes(OrderOfBattle(self._selected_forces())))
        QApplication.clipboard().setMimeData(content)
        self._document.said.emit("Copied. Paste it into this scenario or any other.")

    def cut(self) -> None:
        self.copy()
        self.delete()

    def _suitable(self, content: files.Content) -> Scenario:
        if not isinstance(content, OrderOfBattle) or content.forces.ruleset != self._scenario.ruleset:
            raise BadInput(f"Those forces are not for the {self._scenario.ruleset} rules, which this scenario uses.")
        return content.forces

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if not content or not content.hasFormat(_FORCES):
            raise BadInput("No forces have been copied.")
        country, formation = self._place()
        self._graft(
            "Paste",
            self._suitable(files.from_bytes(bytes(content.data(_FORCES).data()))),
            country,
            formation.id if formation else None,
        )

    def save_template(self) -> None:
        formation = self.detachment().heads()[0]
        ruleset = self._document.ruleset
        spec = describe(Formation).only("name")
        start = {"name": unnumbered(formation.title)}
        name = fill_in(self._window, "Save as a template", spec, start, form_context(self._document), "Save")["name"]
        save_as_template(self._scenario, ruleset.schema, ruleset.catalogue, formation, name or formation.title)
        ruleset.reload_templates()

    def random_forces(self) -> None:
        scenario = self._scenario
        ruleset = self._document.ruleset
        countries = {f"budget{place}": country for place, country in enumerate(scenario.countries.values())}
        fields = [
            Spec("whole", key, f"Points for {country.title[:30]}", low=0, high=10_000_000)
            for key, country in countries.items()
        ]
        spec = Spec("group", fields=(*fields, Spec("whole", "seed", "Seed", low=0, high=999_999_999)))
        start = dict.fromkeys(countries, ruleset.usual_budget) | {"seed": random.randrange(1, 10_000)}
        note = (
            "Each country's force is drawn from its nation's templates, and added to any that it has. 0 adds nothing."
        )
        wanted = fill_in(self._window, "Random forces", spec, start, form_context(self._document), "Raise them", note)
        budgets = {country.id: wanted[key] for key, country in countries.items()}
        edit = wait_for(
            self._window, "Raising forces…", lambda _: ruleset.forces_to_budget(scenario, budgets, wanted["seed"])
        )
        self._document.do("Random forces", edit)

    def load(self) -> None:
        path = file_to_open(self._window, "Use another order of battle", "Orders of battle and scenarios (*.json)")
        forces = self._suitable(
            wait_for(self._window, f"Opening {path.name}…", lambda _: files.load_as(OrderOfBattle, path))
        )
        if self._scenario.units:
            ask(
                self._window,
                "Replace the forces?",
                "Both sides' forces will be replaced, with their places, orders and equipment, and so will the sides,"
                " their briefings, the countries and the seats. Undo brings them back.",
                "Replace",
            )
        unplaced = files.from_bytes(files.to_bytes(OrderOfBattle(forces)))
        self._document.do("Use another order of battle", adopt_forces(self._scenario, self._suitable(unplaced)))

    def save(self) -> None:
        name = self._file_actions.suggested_name()
        kinds = "Orders of battle (*.oob.json)"
        self._file_actions.write(
            OrderOfBattle(self._scenario),
            file_to_save(self._window, "Save the order of battle", name, kinds, ".oob.json"),
        )
