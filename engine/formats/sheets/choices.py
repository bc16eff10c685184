"""The templates that a type in a sheet can stand for, and finding the one that it means."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from engine.formats.sheets.symbols import NEXT_BEST, arm_named
from engine.formats.sheets.words import folded, squeezed
from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.play.ruleset import Ruleset
from engine.play.views import Symbol
from engine.templates.catalogue import UnitTemplate


@dataclass(frozen=True)
class Choice:
    """A nation's unit template, or a plain unit of one list entry."""

    key: str
    name: str
    source: str
    nation: str
    data: Data


class _Described(NamedTuple):
    """A template, with the words that a sheet might use for it short of its whole name."""

    choice: Choice
    words: set[str]
    """The words of its names."""
    classes: set[str]
    """What its equipment is classed as, such as “tank”."""


_SHORTEST_PART_OF_A_NAME = 3


def _essential_field(schema: Schema) -> Spec | None:
    for spec in describe(schema.model("units")).fields:
        if spec.kind == "reference" and spec.table in schema.lists and not spec.unset:
            return spec
    return None


class Choices:
    """Every template that a sheet's units can be given under some rules, filed by what it might be called."""

    def __init__(self, ruleset: Ruleset, forces: Scenario) -> None:
        self._ruleset = ruleset
        self._forces = forces
        self.essential = _essential_field(ruleset.schema)
        """The field for the list entry that a unit cannot do without, such as its equipment."""
        self.all: dict[str, Choice] = {}
        """Every choice, by its key."""
        self._by_name = defaultdict[str, list[Choice]](list)
        self._by_nation = defaultdict[str, list[_Described]](list)
        self._symbols: dict[str, list[tuple[Choice, Symbol]]] = {}
        """Each nation's templates with their symbols, worked out as they are needed."""
        self._add_all()

    def _add_all(self) -> None:
        catalogue = self._ruleset.catalogue
        table = self.essential.table if self.essential else ""
        field = self.essential.name if self.essential else ""
        entries = catalogue.lists.get(table, {}) | self._forces.lists.get(table, {})
        entry_fields = describe(self._ruleset.schema.model(table)).fields
        class_fields = [spec.name for spec in entry_fields if spec.kind == "choice"]
        for nation_key, nation in catalogue.nations.items():
            for unit_key, unit in nation.units.items():
                choice = Choice(f"{nation_key}/{unit_key}", unit.name, nation.title, nation_key, unit.data)
                names = [unit.name]
                classes = set()
                if entry := entries.get(unit.data.get(field, "")):
                    names += [entry.id, entry.title]
                    classes = {folded(str(entry.data.get(name))) for name in class_fields}
                self._add(choice, names)
                words = set(folded(" ".join([unit_key, *names])).split())
                self._by_nation[nation_key].append(_Described(choice, words, classes))
        for entry in entries.values():
            choice = Choice(f"{table}/{entry.id}", entry.title, table.capitalize(), "", {field: entry.id})
            self._add(choice, [entry.id, entry.title])

    def _add(self, choice: Choice, names: list[str]) -> None:
        self.all[choice.key] = choice
        for name in dict.fromkeys(map(squeezed, [choice.key, *names])):
            self._by_name[name].append(choice)

    def _with_symbols(self, nation: str) -> list[tuple[Choice, Symbol]]:
        """A nation's templates, each with the symbol on its counter."""
        if nation not in self._symbols:
            self._symbols[nation] = []
            for choice, _, _ in self._by_nation.get(nation, []):
                staff, unit = self._ruleset.specimen(self._forces, UnitTemplate(name=choice.name, data=choice.data))
                self._symbols[nation].append((choice, staff.face(unit).symbol))
        return self._symbols[nation]

    def _of_arm(self, arm: Symbol, nation: str, size: str) -> Choice | None:
        """A nation's first template of an arm or of the next best, and of that size if there is one."""
        # Where a unit needs no equipment of its own nation's, another nation's template will do.
        nations = [nation] if self.essential else [nation, *self._by_nation]
        for wanted in arm, *NEXT_BEST.get(arm, ()):
            for key in nations:
                alike = [choice for choice, symbol in self._with_symbols(key) if symbol == wanted]
                if alike:
                    return _best_for_size(alike, size)
        return None

    def _by_whole_name_or_class(self, text: str, nation: str) -> Choice | None:
        """The nation's own template of a name, else its first of a class, else a plain list entry of that name."""
        named = self._by_name.get(squeezed(text), [])
        for choice in named:
            if nation and choice.nation == nation:
                return choice
        for described in self._by_nation.get(nation, []):
            if folded(text) in described.classes:
                return described.choice
        return next((choice for choice in named if not choice.nation), None)

    def _by_part_of_name(self, text: str, nation: str) -> list[Choice]:
        if len(text) < _SHORTEST_PART_OF_A_NAME:
            return []
        words = set(folded(text).split())
        return [described.choice for described in self._by_nation.get(nation, []) if words <= described.words]

    def meant_by(self, text: str, nation: str, size: str = "") -> Choice | None:
        """The template that a type stands for in a nation's rows, or None if there is none.

        The nation's own come first, so “infantry” is its first infantry template rather than another nation's of that
        name. An arm, such as ARM, is its first template with that symbol.
        """
        if choice := self.all.get(text) or self._by_whole_name_or_class(text, nation):
            return choice
        partly_named = self._by_part_of_name(text, nation)
        if arm := arm_named(text):
            is_sized_arm = bool(size) and folded(arm) == folded(text)
            if is_sized_arm or not partly_named:
                choice = self._of_arm(arm, nation, size)
                if choice:
                    return choice
        if partly_named:
            return _best_for_size(partly_named, size)
        of_other_nations = self._by_name.get(squeezed(text), [])
        return of_other_nations[0] if of_other_nations else None

    def nations_knowing(self, text: str) -> set[str]:
        """The nations that have a template or equipment of this very name."""
        return {choice.nation for choice in self._by_name.get(squeezed(text), [])}


def _best_for_size(choices: list[Choice], size: str) -> Choice:
    """The first choice of a size, or else the first of all."""
    return next((choice for choice in choices if choice.data.get("size") == size), choices[0])
