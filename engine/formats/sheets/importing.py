"""Raising forces from the rows of a sheet. Every row becomes a record, or has a warning that says why not."""

from collections import defaultdict
from dataclasses import dataclass, replace

from engine.disk.reading import errors_from
from engine.formats.account import Account, listed
from engine.formats.sheets.choices import Choice, Choices
from engine.formats.sheets.columns import FIELD, RULES, Columns
from engine.formats.sheets.counter_lists import counter_of
from engine.formats.sheets.guessing import column_roles
from engine.formats.sheets.hierarchy import inherit_owners, superiors
from engine.formats.sheets.ids import RecordIds
from engine.formats.sheets.implied import ImpliedFormations, national_standard
from engine.formats.sheets.left_out import account_for_columns
from engine.formats.sheets.lines import Line, read_lines
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.nations import assign_nations
from engine.formats.sheets.owners import Owners
from engine.formats.sheets.records import RecordBuilder
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.symbols import arm_named, symbol_code, type_of_code
from engine.formats.sheets.values import find
from engine.formats.sheets.words import folded
from engine.model.fields import Data, references
from engine.model.limits import FORMATION_DEPTH, BadInput, check_unit_count
from engine.model.records import Formation
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.counters import CounterFigures
from engine.play.ruleset import Ruleset

_FORCE_ROW_TABLES = ("", "formations", "units")
"""A row that does not say what it is becomes a formation or a unit too."""
_LONGEST_ABBREVIATION = 4


@dataclass
class SheetType:
    """One type in one country's rows, and the template that it was taken for."""

    country: str
    text: str
    size: str
    nation: str
    choice: Choice | None
    rows: list[Line]

    @property
    def key(self) -> str:
        """How a mapping names this type in this country."""
        return f"{self.country}/{self.text}"


@dataclass(frozen=True)
class ImportedForces:
    """The sheet's forces alone, and how they were arrived at."""

    forces: Scenario
    roles: list[str]
    types: list[SheetType]
    sides: dict[str, str]
    """The side, or "" for neutral, of each value in the side or country column."""
    countries: list[str]
    """The ids of the countries whose nation was open to choice."""
    choices: Choices
    account: Account

    @property
    def warnings(self) -> list[str]:
        return [*self.account.notes, *(doubt.message for doubt in self.account.doubts)]


def _no_template(type_text: str) -> str:
    return f"No template is known for “{type_text}”" if type_text else "No type is given"


def ruleset_of(sheet: Sheet) -> str | None:
    """The id of the rules that an exported sheet says it is for, or None if it does not say."""
    headings = list(map(folded, sheet.headings))
    if "record" not in headings or "id" not in headings:
        return None
    pairs = zip(sheet.column(headings.index("record")), sheet.column(headings.index("id")), strict=True)
    return next((id.lower() for word, id in pairs if folded(word) == RULES and id), None)


def import_sheet(sheet: Sheet, mapping: Mapping, ruleset: Ruleset, scenario: Scenario, adding: bool) -> ImportedForces:
    """The forces in a sheet, to add to a scenario's or to replace them.

    The scenario is left alone. It lends its sides, countries, seats and lists where the sheet has none.
    """
    with errors_from(sheet.path):
        named = ruleset_of(sheet)
        if named not in (None, ruleset.id):
            raise BadInput(f"These forces are for the {named} rules, not the {ruleset.id} rules.")
        return _SheetImport(sheet, mapping, ruleset, scenario).run(adding)


class _SheetImport:
    """Turns a sheet's rows into sides, countries, formations and units, and keeps the account of doing so."""

    _choices: Choices
    """Known only once the sheet's own list entries are in the forces."""

    def __init__(self, sheet: Sheet, mapping: Mapping, ruleset: Ruleset, scenario: Scenario) -> None:
        self._sheet = sheet
        self._mapping = mapping
        self._ruleset = ruleset
        self._scenario = scenario
        self._account = sheet.account.copy()
        self._columns = Columns(ruleset.schema, ruleset.reads_counters)
        self._roles = column_roles(sheet, mapping, self._columns, ruleset.id)
        self._lines = read_lines(sheet, self._roles, self._columns)
        self._force_lines = [line for line in self._lines if line.table in _FORCE_ROW_TABLES]
        self._forces = replace(scenario, formations={}, units={}).copy()
        self._builder = RecordBuilder(self._forces, ruleset, self._columns, self._account)
        self._ids = RecordIds(self._lines, scenario)
        self._implied = ImpliedFormations(self._forces, ruleset, self._ids)
        self._types: dict[tuple[str, str, str], SheetType] = {}
        """The types that have been met, by country, folded text and size."""
        self._mapped_types = {folded(key): choice for key, choice in mapping.types.items()}

    def run(self, adding: bool) -> ImportedForces:
        forces = self._forces
        stated_tables = {line.table for line in self._lines if line.table}
        self._enter_owners_and_lists(stated_tables)
        self._choices = Choices(self._ruleset, forces)
        above = superiors(self._force_lines)
        inherit_owners(self._force_lines, above)

        settled = self._settled_countries(stated_tables, adding)
        owners = Owners(forces, self._ruleset, self._force_lines, settled, self._account)
        owners.assign_sides(self._mapping.sides)
        countries = {line: self._country_of(line, owners, above) for line in self._force_lines}
        unsettled = self._assign_nations(countries, settled)

        self._enter_formations_and_units(above, countries)
        self._check_depth()
        self._add_catalogue_entries()
        check_unit_count(len(forces.units))

        types = [type_met for type_met in self._types.values() if type_met.rows]
        if self._force_lines and not owners.sides and not stated_tables:
            self._account.doubt("No column gives a side or a country, so every unit is on the first side.")
        account_for_columns(self._account, self._sheet, self._roles, self._mapping, self._ruleset)
        self._keep_doubts_about_the_sheet()
        self._account_for_rows(types)
        return ImportedForces(forces, self._roles, types, owners.sides, unsettled, self._choices, self._account)

    def _enter_owners_and_lists(self, stated_tables: set[str]) -> None:
        """Enter the sides, countries, seats and list entries that have rows of their own."""
        forces = self._forces
        if RULES in stated_tables:
            forces.lists = {}
        for table in "sides", "countries", "seats":
            if table in stated_tables:
                forces.table(table).clear()
        for table in ("sides", "countries", "seats", *self._ruleset.schema.lists):
            for line in self._lines:
                if line.table != table:
                    continue
                content = self._builder.content(table, line, {})
                content["id"] = self._ids.for_line(table, line)
                if table == "countries" and line["side"]:
                    content["side"] = find(forces.sides.values(), line["side"]) or line["side"]
                self._builder.enter(table, line, content)

    def _settled_countries(self, stated_tables: set[str], adding: bool) -> set[str]:
        """The countries that must keep their names and nations: those with rows, or with formations already."""
        if "countries" in stated_tables:
            return set(self._forces.countries)
        if adding:
            return {formation.country for formation in self._scenario.formations.values()}
        return set()

    def _country_of(self, line: Line, owners: Owners, above: dict[Line, Line]) -> str:
        """The id of a row's country, or "" for an exported unit that has only that of its formation."""
        exact = line.details.get("country")
        if line.table == "formations" and isinstance(exact, str):
            return exact
        if line.table and line["country"]:
            found = find(self._forces.countries.values(), line["country"])
            if found:
                return found
        has_formation = line in above or "formation" in line.details
        if line.table == "units" and has_formation and not line["country"]:
            return ""
        return owners.country(line["side"], line["country"])

    def _assign_nations(self, countries: dict[Line, str], settled: set[str]) -> list[str]:
        """Give nations to the sheet's countries that are not settled, and return the ids of those."""
        types = defaultdict[str, set[str]](set)
        for line, id in countries.items():
            if id in self._forces.countries and id not in settled:
                types[id].add(line["type"])
        nations = self._ruleset.catalogue.nations
        for note in assign_nations(self._forces, nations, self._choices, types, self._mapping.nations):
            self._account.note(note)
        return list(types)

    def _enter_formations_and_units(self, above: dict[Line, Line], countries: dict[Line, str]) -> None:
        leaders = set(above.values())
        formation_ids = {
            line: self._ids.for_line("formations", line)
            for line in self._force_lines
            if line.table == "formations" or line in leaders
        }
        for line in self._force_lines:
            if line.is_caption:
                continue
            country = countries[line]
            superior = above.get(line)
            parent = formation_ids[superior] if superior else self._implied.lowest_of(line, country)
            if line in formation_ids:
                self._enter_formation(line, formation_ids[line], parent, country)
            elif parent in self._forces.formations and self._names_only_echelons(line):
                self._add_to_formation(line, self._forces.formations[parent])
            elif superior:
                if country and countries[superior] != country:
                    line.doubts.append(f"It takes the country of “{line['parent']}”, which it is part of.")
                    line.kept |= {"side", "country"}
                self._enter_unit(line, parent, countries[superior])
            else:
                self._enter_unit(line, parent, country)

    def _enter_formation(self, line: Line, id: str, parent: str | None, country: str) -> None:
        """Enter a row as a formation, and as a unit within that too if its type has a template."""
        content = self._builder.content("formations", line, national_standard(self._forces, self._ruleset, country))
        content["id"] = id
        content["country"] = country
        if parent is not None:
            content["parent"] = parent
        content.setdefault("name", "" if line.table else line["id"])
        if not line.table and line["type"] and self._type_of(line, country).choice:
            # The row's notes and doubts go to the unit, and not to the formation as well.
            self._builder.enter("formations", Line(line.number, line.place), content)
            line.kept = {"keep"}
            self._enter_unit(line, id, country)
        else:
            line.kept.discard("id")
            line.kept.add("type")
            self._builder.enter("formations", line, content)

    def _names_only_echelons(self, line: Line) -> bool:
        """Whether a row is about the formation that its echelons name, and not about a unit within that."""
        return bool(line.path) and not (line.table or line["name"] or line["type"] or self._has_equipment(line))

    def _add_to_formation(self, line: Line, formation: Formation) -> None:
        content = self._builder.content("formations", line, formation.data)
        self._builder.enter("formations", line, dict(formation) | content)

    def _has_equipment(self, line: Line) -> bool:
        """Whether a row names the list entry that a unit cannot do without."""
        essential = self._choices.essential
        return essential is not None and bool(line[FIELD + essential.name])

    def _type_of(self, line: Line, country: str) -> SheetType:
        """A row's type, with its template: the mapping's, or else a guess."""
        text = line["type"]
        key = country, folded(text), line.size
        if key in self._types:
            return self._types[key]
        owner = self._forces.countries.get(country)
        title = owner.title if owner else country
        nation = owner.nation if owner else ""
        type_met = SheetType(title, text, line.size, nation, choice=None, rows=[])
        mapped = self._mapped_types.get(folded(type_met.key), self._mapped_types.get(folded(text)))
        wanted = text if mapped is None else mapped
        if wanted:
            type_met.choice = self._choices.meant_by(wanted, nation, line.size)
        if mapped and type_met.choice is None:
            raise BadInput(f"The mapping makes “{text}” a “{mapped}”, but there is no such template.")
        self._types[key] = type_met
        return type_met

    def _symbol_and_size(self, line: Line) -> Data:
        """What a row's type and size say of its counter, under rules that let a designer choose those."""
        arm = arm_named(line["type"])
        # A word such as “Cavalry” or “Panzer” leaves the symbol to its template.
        is_bare_arm = len(line["type"]) <= _LONGEST_ABBREVIATION or folded(line["type"]) == folded(arm or "")
        wanted = {"symbol": arm if is_bare_arm else None, "size": line.size}
        values = {}
        for name, value in wanted.items():
            field = self._columns.fields["units"].get(FIELD + name)
            if field and value in field.spec.choices:
                values[name] = value
        return values

    def _template(self, line: Line, country: str, has_figures: bool) -> tuple[Data, list[str]]:
        """The values that a row's type gives its unit, and a doubt if the type has no template."""
        has_own_values = self._has_equipment(line) or bool(self._sheet.is_orbat and line.details.get("data"))
        if not line["type"]:
            if line.table or has_own_values or has_figures:
                return {}, []
            if code := symbol_code(line["symbol_code"]):
                line.cells["type"] = type_of_code(code)
        type_met = self._type_of(line, country)
        choice = type_met.choice
        if choice is None or folded(choice.name) != folded(line["type"]):
            line.kept.add("type")
        if choice is None and has_own_values:
            return {}, []
        type_met.rows.append(line)
        if choice:
            return choice.data | self._symbol_and_size(line), []
        if essential := self._choices.essential:
            # The type stands in for the equipment. No list has it, so the checks report the unit.
            return {essential.name: f"{line['type'] or 'unknown'}?"}, []
        doubts = []
        if self._choices.all:
            doubts.append(f"{_no_template(line['type'])}, so it has these rules' plainest values. Give it its own.")
        return self._symbol_and_size(line), doubts

    def _enter_unit(self, line: Line, formation: str | None, country: str) -> None:
        """Enter a row as a unit. One that is part of nothing joins a formation that is named after its country."""
        content: Data = {}
        if not line.table:
            content["name"] = line["type"] or line["id"] or line.place
        counter = counter_of(line, self._roles)
        template, doubts = self._template(line, country, has_figures=counter is not None)
        content |= self._builder.content("units", line, template)
        content["id"] = self._ids.for_line("units", line)
        if counter:
            self._apply_counter(line, content, counter)
        if formation is not None:
            content["formation"] = formation
        elif "formation" not in content:
            name = f"{self._forces.countries[country].title} forces"
            content["formation"] = self._implied.named(name, country, parent=None)
        self._note_unknown_equipment(line, content["data"])
        self._builder.enter("units", line, content, doubts)

    def _apply_counter(self, line: Line, content: Data, counter: CounterFigures) -> None:
        """Give a unit the values that match a counter's figures, but for any that has a cell of its own."""
        changes = self._ruleset.from_counter(self._forces, content["data"], counter)
        content["data"] |= {name: value for name, value in changes.items() if not line[FIELD + name]}

    def _note_unknown_equipment(self, line: Line, data: Data) -> None:
        essential = self._choices.essential
        if essential is None or not self._has_equipment(line):
            return
        id = str(data.get(essential.name))
        table = essential.table
        if id not in self._forces.table(table) and id not in self._ruleset.catalogue.lists[table]:
            self._account.note(f"{line.place}: There is no “{id}” in the {table} list.")

    def _check_depth(self) -> None:
        for id, formation in self._forces.formations.items():
            if len(self._forces.chain_of_command(id)) > FORMATION_DEPTH:
                raise BadInput(f"The formation “{formation.title}” is nested more than {FORMATION_DEPTH} deep.")

    def _add_catalogue_entries(self) -> None:
        """Take from the catalogue the list entries that the new records need and the forces lack."""
        for table in "formations", "units":
            for record in self._forces.table(table).values():
                for name, id in references(self._ruleset.schema.model(table), record.data):
                    if entry := self._ruleset.catalogue.lists.get(name, {}).get(id):
                        self._forces.table(name).setdefault(id, entry)

    def _keep_doubts_about_the_sheet(self) -> None:
        """Store the doubts that belong to no row with the first formation."""
        formations = self._forces.formations
        doubts = [self._account.with_file_name(doubt.message) for doubt in self._account.doubts]
        if doubts and formations:
            first = next(iter(formations.values()))
            formations[first.id] = first.but(doubts=(*first.doubts, *doubts))

    def _account_for_rows(self, types: list[SheetType]) -> None:
        account = self._account
        captions = [line for line in self._lines if line.is_caption]
        account.read["row"] = len(self._lines) - len(captions)
        account.read["caption"] = len(captions)
        for type_met in types:
            if type_met.choice is None and self._choices.all:
                account.doubt(self._doubt_about(type_met))
        for line in self._lines:
            for doubt in line.doubts:
                account.doubt(f"{line.place}: {doubt}")

    def _doubt_about(self, type_met: SheetType) -> str:
        """What to say of a type that has no template."""
        if self._sheet.is_orbat or len(type_met.rows) == 1:
            rows = listed([line.place for line in type_met.rows])
        else:
            rows = f"Rows {listed([line.number for line in type_met.rows])}"
        units = counted(len(type_met.rows), "unit")
        return f"{rows}: {_no_template(type_met.text)}, so {type_met.country} has {units} to finish."
