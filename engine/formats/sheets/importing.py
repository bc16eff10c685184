"""Raising forces from the rows of a sheet. Every row becomes a record, or has a warning that says why not."""

from collections import defaultdict
from dataclasses import dataclass, replace

from engine.disk.reading import blaming
from engine.formats.sheets.choices import Choice, Choices
from engine.formats.sheets.columns import FIELD, RULES, Columns
from engine.formats.sheets.guessing import column_roles
from engine.formats.sheets.hierarchy import inherit_owners, superiors
from engine.formats.sheets.lines import Line, read_lines
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.nations import assign_nations
from engine.formats.sheets.owners import Owners
from engine.formats.sheets.reading import Sheet
from engine.formats.sheets.records import Clerk
from engine.formats.sheets.values import as_cell, find, folded, uncited
from engine.model.fields import Data, references
from engine.model.limits import FORMATION_DEPTH, BadInput, check_unit_count
from engine.model.records import Formation, fresh_ids
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.ruleset import Ruleset

_FIELDED = ("", "formations", "units")


@dataclass
class TypeMet:
    """One type in one country's rows, and the template that it was taken for."""

    country: str
    text: str
    nation: str
    choice: Choice | None
    rows: list[int]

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
    warnings: list[str]


def ruleset_of(sheet: Sheet) -> str | None:
    """The rules that an exported sheet says it is for."""
    headings = list(map(folded, sheet.headings))
    if "record" not in headings or "id" not in headings:
        return None
    pairs = zip(sheet.column(headings.index("record")), sheet.column(headings.index("id")), strict=True)
    return next((id.lower() for word, id in pairs if folded(word) == RULES and id), None)


def import_sheet(sheet: Sheet, mapping: Mapping, ruleset: Ruleset, scenario: Scenario, adding: bool) -> Imported:
    """The scenario is left alone. It lends its sides, countries, seats and lists where the sheet has none."""
    with blaming(sheet.path):
        if (named := ruleset_of(sheet)) not in (None, ruleset.id):
            raise BadInput(f"These forces are for the {named} rules, not the {ruleset.id} rules.")
        return _Import(sheet, mapping, ruleset, scenario).run(adding)


class _Import:
    def __init__(self, sheet: Sheet, mapping: Mapping, ruleset: Ruleset, scenario: Scenario) -> None:
        self._sheet, self._mapping, self._ruleset, self._scenario = sheet, mapping, ruleset, scenario
        columns = Columns(ruleset.schema)
        self._roles = column_roles(sheet, mapping, columns)
        self._lines = read_lines(sheet, self._roles, columns)
        self._forces = replace(scenario, formations={}, units={}).copy()
        self._clerk = Clerk(self._forces, ruleset, columns)
        self._fielded = [line for line in self._lines if line.table in _FIELDED]
        self._reserved = {line["id"] for line in self._lines if line.table} | {*scenario.formations, *scenario.units}
        self._fresh = {table: fresh_ids(self._reserved, table[0]) for table in ("formations", "units")}
        self._claimed: set[tuple[str, str]] = set()
        self._implied: dict[tuple[str, str | None, str], str] = {}
        self._types: dict[tuple[str, str], TypeMet] = {}
        self._chosen = {folded(key): choice for key, choice in mapping.types.items()}

    def run(self, adding: bool) -> Imported:
        forces, stated = self._forces, {line.table for line in self._lines}
        self._enter_stated(stated)
        self._choices = Choices(self._ruleset.schema, self._ruleset.catalogue, forces.lists)
        above = superiors(self._fielded)
        inherit_owners(self._fielded, above)
        settled = {one.country for one in self._scenario.formations.values()} if adding else set()
        settled = set(forces.countries) if "countries" in stated else settled
        owners = Owners(forces, self._ruleset.schema, self._fielded, settled)
        owners.take_sides(self._mapping.sides)
        countries = {line: self._country(line, owners, above) for line in self._fielded}
        doubts = self._find_nations(countries, settled)
        self._enter_fielded(above, countries)
        self._draw_entries()
        check_unit_count(len(forces.units))
        types = list(self._types.values())
        warnings = [*self._sheet.warnings, *owners.warnings, *doubts]
        if self._fielded and not owners.sides and not stated - {""}:
            warnings.append("No column gives a side or a country, so every unit is on the first side.")
        warnings += [self._lacking(met) for met in types if met.choice is None and self._choices.all]
        warnings += [f"Row {line.number}: {warning}" for line in self._lines for warning in line.warnings]
        return Imported(forces, self._roles, types, owners.sides, list(self._unsettled), self._choices, warnings)

    @staticmethod
    def _lacking(met: TypeMet) -> str:
        rows = ", ".join(map(str, met.rows[:8])) + (f" and {len(met.rows) - 8:,} more" if len(met.rows) > 8 else "")
        cause = f"No template is known for “{met.text}”" if met.text else "No type is given"
        left = f"{met.country} has {counted(len(met.rows), 'unit')} to finish"
        return f"{'Rows' if len(met.rows) > 1 else 'Row'} {rows}: {cause}, so {left}."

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
                content = self._clerk.content(table, line, {}) | {"id": self._id(table, line)}
                if table == "countries" and line["side"]:
                    content["side"] = find(forces.sides.values(), line["side"]) or line["side"]
                self._clerk.enter(table, line, content)

    def _country(self, line: Line, owners: Owners, above: dict[Line, Line]) -> str:
        if line.table == "formations" and isinstance(exact := line.details.get("country"), str):
            return exact
        if line.table and line["country"] and (found := find(self._forces.countries.values(), line["country"])):
            return found
        if line.table == "units" and (line in above or "formation" in line.details) and not line["country"]:
            return ""
        return owners.country(line["side"], line["country"])

    def _find_nations(self, countries: dict[Line, str], settled: set[str]) -> list[str]:
        types = self._unsettled = defaultdict[str, set[str]](set)
        for line, id in countries.items():
            if id in self._forces.countries and id not in settled:
                types[id].add(line["type"])
        nations = self._ruleset.catalogue.nations
        return list(assign_nations(self._forces, nations, self._choices, types, self._mapping.nations))

    def _enter_fielded(self, above: dict[Line, Line], countries: dict[Line, str]) -> None:
        """A row that others are part of is a formation, and a unit in it too if its type has a template."""
        leaders, forces = set(above.values()), self._forces
        ids = {
            line: self._id("formations", line)
            for line in self._fielded
            if line.table == "formations" or line in leaders
        }
        for line in (line for line in self._fielded if not line.is_caption):
            country = countries[line]
            parent = ids[above[line]] if line in above else self._implied_parent(line, country)
            if line in ids:
                content = self._clerk.content("formations", line, self._standard(country))
                content |= {"id": ids[line], "country": country} | ({"parent": parent} if parent is not None else {})
                content["name"] = content.get("name", "" if line.table else line["id"])
                if not line.table and line["type"] and self._type(line, country).choice:
                    self._clerk.enter("formations", Line(line.number), content)
                    line.kept = {"keep"}
                    self._enter_unit(line, ids[line], country)
                else:
                    line.kept = line.kept - {"id"} | {"type"}
                    self._clerk.enter("formations", line, content)
            elif line.path and parent and not (line.table or line["name"] or line["type"] or self._has_fields(line)):
                content = self._clerk.content("formations", line, forces.formations[parent].data)
                self._clerk.enter("formations", line, dict(forces.formations[parent]) | content)
            else:
                if line in above and country and countries[above[line]] != country:
                    line.warnings.append(f"It takes the country of “{line['parent']}”, which it is part of.")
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
        if (country, folded(text)) not in self._types:
            owner = self._forces.countries.get(country)
            met = TypeMet(owner.title if owner else country, text, owner.nation if owner else "", None, [])
            chosen = self._chosen.get(folded(met.key), self._chosen.get(folded(text)))
            wanted = text if chosen is None else chosen
            met.choice = self._choices.meant_by(wanted, met.nation) if wanted else None
            if chosen and met.choice is None:
                raise BadInput(f"The mapping makes “{text}” a “{chosen}”, but there is no such template.")
            self._types[country, folded(text)] = met
        return self._types[country, folded(text)]

    def _enter_unit(self, line: Line, formation: str | None, country: str) -> None:
        """With no template, the type stands in for the unit's equipment or the like, which the checks then miss."""
        template: Data = {}
        name, essential = line["type"] or line["id"] or f"Row {line.number}", self._choices.essential
        if line["type"] or not (line.table or self._has_fields(line)):
            met = self._type(line, country)
            if met.choice or not self._has_fields(line):
                met.rows.append(line.number)
            if met.choice:
                template = met.choice.data
            elif essential:
                template = {essential.name: f"{line['type'] or 'unknown'}?"}
            if met.choice is None or folded(met.choice.name) != folded(line["type"]):
                line.kept.add("type")
        id = self._id("units", line)
        content = ({} if line.table else {"name": name}) | self._clerk.content("units", line, template) | {"id": id}
        if formation is None and "formation" not in content:
            formation = self._formation_named(f"{self._forces.countries[country].title} forces", country, None)
        unit = self._clerk.enter("units", line, content | ({} if formation is None else {"formation": formation}))
        if essential and self._has_fields(line):
            id, table = unit.data.get(essential.name), essential.table
            if str(id) not in self._forces.table(table) and str(id) not in self._ruleset.catalogue.lists[table]:
                line.warnings.append(f"There is no “{id}” in the {table} list.")

    def _draw_entries(self) -> None:
        """Take from the catalogue the list entries that the new records need and the forces lack."""
        for table in "formations", "units":
            for record in self._forces.table(table).values():
                for name, id in references(self._ruleset.schema.model(table), record.data):
                    if entry := self._ruleset.catalogue.lists.get(name, {}).get(id):
                        self._forces.table(name).setdefault(id, entry)
