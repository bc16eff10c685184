"""The templates that a type in a sheet can stand for, and finding the one that it means."""

from collections import defaultdict
from dataclasses import dataclass

from engine.formats.sheets.symbols import NEXT_BEST, arm_named
from engine.formats.sheets.words import folded
from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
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


def _squeezed(text: str) -> str:
    return folded(text).replace(" ", "")


class Choices:
    def __init__(self, ruleset: Ruleset, forces: Scenario) -> None:
        self._ruleset = ruleset
        self._forces = forces
        self._arms: dict[str, list[tuple[Choice, Symbol]]] = {}
        """By nation, as they are needed."""
        schema = ruleset.schema
        catalogue = ruleset.catalogue
        own = forces.lists
        needed = [spec for spec in describe(schema.model("units")).fields if spec.table in schema.lists]
        self.essential: Spec | None = next(
            (spec for spec in needed if spec.kind == "reference" and not spec.unset), None
        )
        """The list entry that a unit cannot do without, such as its equipment."""
        table, field = (self.essential.table, self.essential.name) if self.essential else ("", "")
        entries = catalogue.lists.get(table, {}) | own.get(table, {})
        sorts = [spec.name for spec in describe(schema.model(table)).fields if spec.kind == "choice"]
        self.all: dict[str, Choice] = {}
        self._named = defaultdict[str, list[Choice]](list)
        self._described = defaultdict[str, list[tuple[Choice, set[str], set[str]]]](list)
        for key, nation in catalogue.nations.items():
            for name, unit in nation.units.items():
                choice = Choice(f"{key}/{name}", unit.name, nation.title, key, unit.data)
                entry = entries.get(unit.data.get(field, ""))
                names = [unit.name, *([entry.id, entry.title] if entry else [])]
                self._add(choice, names)
                kinds = {folded(str(entry.data.get(sort))) for sort in sorts} if entry else set()
                self._described[key].append((choice, set(folded(" ".join([name, *names])).split()), kinds))
        for entry in entries.values():
            choice = Choice(f"{table}/{entry.id}", entry.title, table.capitalize(), "", {field: entry.id})
            self._add(choice, [entry.id, entry.title])

    def _add(self, choice: Choice, names: list[str]) -> None:
        self.all[choice.key] = choice
        for name in dict.fromkeys(map(_squeezed, [choice.key, *names])):
            self._named[name].append(choice)

    def _with_arms(self, nation: str) -> list[tuple[Choice, Symbol]]:
        """A nation's templates, each with the symbol on its counter."""
        if nation not in self._arms:
            self._arms[nation] = []
            for choice, _, _ in self._described.get(nation, []):
                staff, unit = self._ruleset.specimen(self._forces, UnitTemplate(name=choice.name, data=choice.data))
                self._arms[nation].append((choice, staff.face(unit).symbol))
        return self._arms[nation]

    def _of_arm(self, arm: Symbol, nation: str, size: str) -> Choice | None:
        """Where a unit needs no equipment of its own nation's, another nation's template will do."""
        nations = [nation] if self.essential else [nation, *self._described]
        for wanted in arm, *NEXT_BEST.get(arm, ()):
            for key in nations:
                alike = [choice for choice, symbol in self._with_arms(key) if symbol == wanted]
                if alike:
                    return next((choice for choice in alike if choice.data.get("size") == size), alike[0])
        return None

    def meant_by(self, text: str, nation: str, size: str = "") -> Choice | None:
        """A whole name is looked for in the nation and then everywhere; a sort or part of a name, only in the nation.

        Between those, “infantry” is the nation's first infantry template rather than another nation's of that name.
        An arm, such as ARM, is the nation's first template with that symbol, and of that size if there is one.
        """
        named = self._named.get(_squeezed(text), [])
        words = set(folded(text).split())
        described = self._described.get(nation, [])
        found = [choice for choice in named if nation and choice.nation == nation]
        found += [choice for choice, _, kinds in described if folded(text) in kinds]
        found += [choice for choice in named if not choice.nation]
        partly = [choice for choice, known, _ in described if len(text) > 2 and words <= known]
        arm = arm_named(text)
        if arm and not found:
            is_the_arm_itself = folded(arm) == folded(text)
            if not partly or (is_the_arm_itself and size):
                found += filter(None, [self._of_arm(arm, nation, size)])
        partly.sort(key=lambda choice: choice.data.get("size") != size)
        return self.all.get(text) or next(iter(found + partly + named), None)

    def nations_knowing(self, text: str) -> set[str]:
        """Those with a template or equipment of this very name."""
        return {choice.nation for choice in self._named.get(_squeezed(text), [])}
