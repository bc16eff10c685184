"""Raising forces from the rows of a sheet. Every row becomes a record, or has a warning that says why not."""

from collections import defaultdict
from dataclasses import dataclass, replace

from engine.disk.reading import errors_from
from engine.formats.account import Account, listed
from engine.formats.sheets.choices import Choice, Choices
from engine.formats.sheets.columns import COUNTER_HEADINGS, FIELD, RULES, Columns, heading_key
from engine.formats.sheets.counter_lists import counter_of
from engine.formats.sheets.guessing import column_roles
from engine.formats.sheets.hierarchy import inherit_owners, superiors
from engine.formats.sheets.lines import Line, read_lines
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.nations import assign_nations
from engine.formats.sheets.owners import Owners
from engine.formats.sheets.records import RecordBuilder
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.symbols import arm_named, symbol_code, type_of_code
from engine.formats.sheets.values import as_cell, find, uncited
from engine.formats.sheets.words import folded
from engine.model.fields import Data, references
from engine.model.limits import FORMATION_DEPTH, BadInput, check_unit_count
from engine.model.records import Formation, fresh_ids
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.counters import CounterFigures
from engine.play.ruleset import Ruleset

_FIELDED = ("", "formations", "units")


@dataclass
class TypeMet:
    """One type in one country's rows, and the template that it was taken for."""

    country: str
    text: str
    size: str
    nation: str
    choice: Choice | None
    rows: list[Line]

    @property
    def key(self) -> str:
        return f"{self.country}/{self.text}"


@dataclass(frozen=True)
class Imported:
    """The sheet's forces alone, and how they were arrived at."""

    forces: Scenario
    roles: list[str]
    types: list[TypeMet]
    sides: dict[str, str]
    countries: list[str]
    """Those whose nation was open to choice."""
    choices: Choices
    account: Account

    @property
    def warnings(self) -> list[str]:
        return [*self.account.notes, *(doubt.message for doubt in self.account.doubts)]


def _no_template(type_text: str) -> str:
    return f"No template is known for “{type_text}”" if type_text else "No type is given"


def ruleset_of(sheet: Sheet) -> str | None:
    """The rules that an exported sheet says it is for."""
    headings = list(map(folded, sheet.headings))
    if "record" not in headings or "id" not in headings:
        return None
    pairs = zip(sheet.column(headings.index("record")), sheet.column(headings.index("id")), strict=True)
    return next((id.lower() for word, id in pairs if folded(word) == RULES and id), None)


def import_sheet(sheet: Sheet, mapping: Mapping, ruleset: Ruleset, scenario: Scenario, adding: bool) -> Imported:
    """The scenario is left alone. It lends its sides, countries, seats and lists where the sheet has none."""
    with errors_from(sheet.path):
        if (named := ruleset_of(sheet)) not in (None, ruleset.id):
            raise BadInput(f"These forces are for the {named} rules, not the {ruleset.id} rules.")
        return _Import(sheet, mapping, ruleset, scenario).run(adding)


class _Import:
    def __init__(self, sheet: Sheet, mapping: Mapping, ruleset: Ruleset, scenario: Scenario) -> None:
        self._sheet = sheet
        self._mapping = mapping
        self._ruleset = ruleset
        self._scenario = scenario
        self._account = sheet.account.copy()
        columns = self._columns = Columns(ruleset.schema, ruleset.reads_counters)
        self._roles = column_roles(sheet, mapping, columns, ruleset.id)
        self._lines = read_lines(sheet, self._roles, columns)
        self._forces = replace(scenario, formations={}, units={}).copy()
        self._builder = RecordBuilder(self._forces, ruleset, columns, self._account)
        self._fielded = [line for line in self._lines if line.table in _FIELDED]
        self._reserved = {line["id"] for line in self._lines if line.table} | {*scenario.formations, *scenario.units}
        self._fresh = {table: fresh_ids(self._reserved, table[0]) for table in ("formations", "units")}
        self._claimed: set[tuple[str, str]] = set()
        self._implied: dict[tuple[str, str | None, str], str] = {}
        self._types: dict[tuple[str, str, str], TypeMet] = {}
        self._chosen = {folded(key): choice for key, choice in mapping.types.items()}

    def run(self, adding: bool) -> Imported:
        forces = self._forces
        stated = {line.table for line in self._lines}
        self._enter_stated(stated)
        self._choices = Choices(self._ruleset, forces)
        above = superiors(self._fielded)
        inherit_owners(self._fielded, above)
        settled = {formation.country for formation in self._scenario.formations.values()} if adding else set()
        settled = set(forces.countries) if "countries" in stated else settled
        owners = Owners(forces, self._ruleset, self._fielded, settled, self._account)
        owners.take_sides(self._mapping.sides)
        countries = {line: self._country(line, owners, above) for line in self._fielded}
        self._find_nations(countries, settled)
        self._enter_fielded(above, countries)
        self._draw_entries()
        check_unit_count(len(forces.units))
        if self._fielded and not owners.sides and not stated - {""}:
            self._account.doubt("No column gives a side or a country, so every unit is on the first side.")
        self._account_for_columns()
        self._keep_doubts_about_the_sheet()
        self._account_for_rows()
        types = list(self._types.values())
        return Imported(forces, self._roles, types, owners.sides, list(self._unsettled), self._choices, self._account)

    def _account_for_columns(self) -> None:
        counter_keys = {key for role in ("counter_attack", "counter_defence") for key in COUNTER_HEADINGS[role]}
        said = set(map(heading_key, self._mapping.columns))
        figures = []
        for index, (heading, role) in enumerate(zip(self._sheet.headings, self._roles, strict=True)):
            if role not in ("keep", "ignore") or not any(self._sheet.column(index)):
                continue
            reason = "it is only kept in the notes" if role == "keep" else "it is read as “Leave out”"
            self._account.leave_out("column", reason, heading)
            if heading_key(heading) in counter_keys - said:
                figures.append(f"“{heading}”")
        if figures and self._ruleset.reads_counters:
            self._account.doubt(f"The figures under {listed(figures)} could not be read, and are only in the notes.")
        elif figures:
            self._account.doubt(
                f"The {self._ruleset.id} rules work out a unit's strength themselves, so the figures under "
                f"{listed(figures)} are only in the notes. The operational rules can use them."
            )

    def _keep_doubts_about_the_sheet(self) -> None:
        """Those that belong to no row are kept with the first formation."""
        formations = self._forces.formations
        doubts = [self._account.signed(doubt.message) for doubt in self._account.doubts]
        if doubts and formations:
            first = next(iter(formations.values()))
            formations[first.id] = first.but(doubts=(*first.doubts, *doubts))

    def _account_for_rows(self) -> None:
        account = self._account
        captions = [line for line in self._lines if line.is_caption]
        account.read["row"] = len(self._lines) - len(captions)
        account.read["caption"] = len(captions)
        for met in self._types.values():
            if met.choice is None and self._choices.all:
                account.doubt(self._lacking(met))
        for line in self._lines:
            for doubt in line.doubts:
                account.doubt(f"{line.place}: {doubt}")

    def _lacking(self, met: TypeMet) -> str:
        if self._sheet.places or len(met.rows) == 1:
            rows = listed([line.place for line in met.rows])
        else:
            rows = f"Rows {listed([line.number for line in met.rows])}"
        return f"{rows}: {_no_template(met.text)}, so {met.country} has {counted(len(met.rows), 'unit')} to finish."

    def _id(self, table: str, line: Line) -> str:
        """Only a row that says what it is keeps its id. A copied row gets a new one."""
        exact = line.details.get("id")
        id = exact if isinstance(exact, str) and as_cell(exact) == line["id"] else line["id"] or None
        if not line.table or id is None or (table, id) in self._claimed:
            id = next(self._fresh.setdefault(table, fresh_ids(self._reserved, table[0])))
            if not line.table:
                line.kept.add("id")
        self._claimed.add((table, id))
        return id

    def _enter_stated(self, stated: set[str]) -> None:
        """Sides, countries, seats and list entries that have rows of their own."""
        forces = self._forces
        if RULES in stated:
            forces.lists = {}
        for table in ("sides", "countries", "seats", *self._ruleset.schema.lists):
            if table in stated and table not in self._ruleset.schema.lists:
                forces.table(table).clear()
            for line in (line for line in self._lines if line.table == table):
                content = self._builder.content(table, line, {}) | {"id": self._id(table, line)}
                if table == "countries" and line["side"]:
                    content["side"] = find(forces.sides.values(), line["side"]) or line["side"]
                self._builder.enter(table, line, content)

    def _country(self, line: Line, owners: Owners, above: dict[Line, Line]) -> str:
        if line.table == "formations" and isinstance(exact := line.details.get("country"), str):
            return exact
        if line.table and line["country"] and (found := find(self._forces.countries.values(), line["country"])):
            return found
        if line.table == "units" and (line in above or "formation" in line.details) and not line["country"]:
            return ""
        return owners.country(line["side"], line["country"])

    def _find_nations(self, countries: dict[Line, str], settled: set[str]) -> None:
        types = self._unsettled = defaultdict[str, set[str]](set)
        for line, id in countries.items():
            if id in self._forces.countries and id not in settled:
                types[id].add(line["type"])
        nations = self._ruleset.catalogue.nations
        for toss_up in assign_nations(self._forces, nations, self._choices, types, self._mapping.nations):
            self._account.note(toss_up)

    def _enter_fielded(self, above: dict[Line, Line], countries: dict[Line, str]) -> None:
        """A row that others are part of is a formation, and a unit in it too if its type has a template."""
        leaders = set(above.values())
        forces = self._forces
        ids = {
            line: self._id("formations", line)
            for line in self._fielded
            if line.table == "formations" or line in leaders
        }
        for line in (line for line in self._fielded if not line.is_caption):
            country = countries[line]
            parent = ids[above[line]] if line in above else self._implied_parent(line, country)
            if line in ids:
                content = self._builder.content("formations", line, self._standard(country))
                content |= {"id": ids[line], "country": country} | ({"parent": parent} if parent is not None else {})
                content["name"] = content.get("name", "" if line.table else line["id"])
                if not line.table and line["type"] and self._type(line, country).choice:
                    self._builder.enter("formations", Line(line.number, line.place), content)
                    line.kept = {"keep"}
                    self._enter_unit(line, ids[line], country)
                else:
                    line.kept = line.kept - {"id"} | {"type"}
                    self._builder.enter("formations", line, content)
            elif line.path and parent and not (line.table or line["name"] or line["type"] or self._has_fields(line)):
                content = self._builder.content("formations", line, forces.formations[parent].data)
                self._builder.enter("formations", line, dict(forces.formations[parent]) | content)
            else:
                if line in above and country and countries[above[line]] != country:
                    line.doubts.append(f"It takes the country of “{line['parent']}”, which it is part of.")
                    line.kept |= {"side", "country"}
                self._enter_unit(line, parent, countries[above[line]] if line in above else country)
        self._types = {key: met for key, met in self._types.items() if met.rows}
        for id, formation in forces.formations.items():
            if len(forces.chain_of_command(id)) > FORMATION_DEPTH:
                raise BadInput(f"The formation “{formation.title}” is nested more than {FORMATION_DEPTH} deep.")

    def _has_fields(self, line: Line) -> bool:
        """Whether the row says what a unit is made of."""
        return bool(self._choices.essential and line[FIELD + self._choices.essential.name])

    def _standard(self, country: str) -> Data:
        owner = self._forces.countries.get(country)
        nation = self._ruleset.catalogue.nations.get(owner.nation if owner else "")
        return nation.standard if nation else {}

    def _implied_parent(self, line: Line, country: str) -> str | None:
        """The lowest of the formations that a row names but that have no rows of their own."""
        parent = None
        for name in (*line.path, *([uncited(line["parent"])[0]] if line["parent"] else [])):
            parent = self._formation_named(name, country, parent)
        return parent

    def _formation_named(self, name: str, country: str, parent: str | None) -> str:
        key = country, parent, " ".join(name.casefold().split())
        if key not in self._implied:
            id = self._implied[key] = next(self._fresh["formations"])
            data = self._ruleset.schema.blank("formations") | self._standard(country)
            self._forces.formations[id] = Formation(id=id, name=name, country=country, parent=parent, data=data)
        return self._implied[key]

    def _type(self, line: Line, country: str) -> TypeMet:
        text = line["type"]
        key = country, folded(text), line.size
        if key not in self._types:
            owner = self._forces.countries.get(country)
            met = TypeMet(owner.title if owner else country, text, line.size, owner.nation if owner else "", None, [])
            chosen = self._chosen.get(folded(met.key), self._chosen.get(folded(text)))
            wanted = text if chosen is None else chosen
            met.choice = self._choices.meant_by(wanted, met.nation, met.size) if wanted else None
            if chosen and met.choice is None:
                raise BadInput(f"The mapping makes “{text}” a “{chosen}”, but there is no such template.")
            self._types[key] = met
        return self._types[key]

    def _symbol_and_size(self, line: Line) -> Data:
        """What a row's type and size say of its counter, under rules that let a designer choose those."""
        fields = self._columns.fields["units"]
        is_bare_arm = len(line["type"]) <= 4 or folded(line["type"]) == folded(arm_named(line["type"]) or "")
        wanted = {"symbol": arm_named(line["type"]) if is_bare_arm else None, "size": line.size}
        return {
            name: value
            for name, value in wanted.items()
            if FIELD + name in fields and value in fields[FIELD + name][0].choices
        }

    def _template(self, line: Line, country: str, has_figures: bool) -> tuple[Data, list[str]]:
        """A row's template, and a doubt if it has none.

        Where a unit cannot do without equipment or the like, the type stands in for that, and the checks miss it.
        """
        is_made_up = self._has_fields(line) or bool(line.details.get("data") and self._sheet.places)
        if not line["type"] and (line.table or is_made_up or has_figures):
            return {}, []
        if not line["type"] and (code := symbol_code(line["symbol_code"])):
            line.cells["type"] = type_of_code(code)
        met = self._type(line, country)
        if met.choice is None or folded(met.choice.name) != folded(line["type"]):
            line.kept.add("type")
        if met.choice:
            met.rows.append(line)
            return met.choice.data | self._symbol_and_size(line), []
        if is_made_up:
            return {}, []
        met.rows.append(line)
        if essential := self._choices.essential:
            return {essential.name: f"{line['type'] or 'unknown'}?"}, []
        doubt = f"{_no_template(line['type'])}, so it has these rules' plainest values. Give it its own."
        return self._symbol_and_size(line), [doubt] if self._choices.all else []

    def _enter_unit(self, line: Line, formation: str | None, country: str) -> None:
        name = line["type"] or line["id"] or line.place
        counter = counter_of(line, self._roles)
        template, doubts = self._template(line, country, counter is not None)
        content: Data = {} if line.table else {"name": name}
        content |= self._builder.content("units", line, template) | {"id": self._id("units", line)}
        if counter:
            self._apply_counter(line, content, counter)
        if formation is None and "formation" not in content:
            formation = self._formation_named(f"{self._forces.countries[country].title} forces", country, None)
        if formation is not None:
            content["formation"] = formation
        if (essential := self._choices.essential) and self._has_fields(line):
            id = str(content["data"].get(essential.name))
            table = essential.table
            if id not in self._forces.table(table) and id not in self._ruleset.catalogue.lists[table]:
                self._account.note(f"{line.place}: There is no “{id}” in the {table} list.")
        self._builder.enter("units", line, content, doubts)

    def _apply_counter(self, line: Line, content: Data, counter: CounterFigures) -> None:
        """A value that has a cell of its own is left as that cell has it."""
        changes = self._ruleset.from_counter(self._forces, content["data"], counter)
        content["data"] |= {name: value for name, value in changes.items() if not line[FIELD + name]}

    def _draw_entries(self) -> None:
        """Take from the catalogue the list entries that the new records need and the forces lack."""
        for table in "formations", "units":
            for record in self._forces.table(table).values():
                for name, id in references(self._ruleset.schema.model(table), record.data):
                    if entry := self._ruleset.catalogue.lists.get(name, {}).get(id):
                        self._forces.table(name).setdefault(id, entry)
