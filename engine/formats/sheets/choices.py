"""The templates that a type in a sheet can stand for, and finding the one that it means."""

from collections import defaultdict
from dataclasses import dataclass

from engine.formats.sheets.values import folded
from engine.model.fields import Data, Spec, describe
from engine.model.records import Entry
from engine.model.schema import Schema
from engine.templates.catalogue import Catalogue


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
    def __init__(self, schema: Schema, catalogue: Catalogue, own: dict[str, dict[str, Entry]]) -> None:
        needed = [spec for spec in describe(schema.model("units")).fields if spec.table in schema.lists]
        self.essential: Spec | None = next((one for one in needed if one.kind == "reference" and not one.unset), None)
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

    def meant_by(self, text: str, nation: str) -> Choice | None:
        """A whole name is looked for in the nation and then everywhere; a sort or part of a name, only in the nation.

        Between those, “infantry” is the nation's first infantry template rather than another nation's of that name.
        """
        named, words = self._named.get(_squeezed(text), []), set(folded(text).split())
        described = self._described.get(nation, [])
        found = [choice for choice in named if nation and choice.nation == nation]
        found += [choice for choice, _, kinds in described if folded(text) in kinds]
        found += [choice for choice in named if not choice.nation]
        found += [choice for choice, known, _ in described if len(text) > 2 and words <= known]
        return self.all.get(text) or next(iter(found + named), None)

    def nations_knowing(self, text: str) -> set[str]:
        """Those with a template or equipment of this very name."""
        return {choice.nation for choice in self._named.get(_squeezed(text), [])}
