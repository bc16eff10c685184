"""A ruleset's force templates: nations with their units and formations, and the lists that those draw on."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from engine.disk.folders import bundled_folder, pack_folders, toml_files, user_folder
from engine.disk.reading import errors_from, read_toml
from engine.disk.versions import upgraded_by_hand
from engine.edit.transfers import with_new_ids
from engine.model.fields import Data, describe, references
from engine.model.limits import BadInput
from engine.model.records import Entry, Formation, Unit
from engine.model.scenario import Scenario
from engine.model.schema import Schema

Edge = Literal["north", "east", "south", "west"]
"""An edge of the map."""

Rate = Callable[[str, Data], Data]
"""Given a list's name and one of its rows as a template file has it, makes the data that a scenario stores."""

_AFTER_ANY_YEAR = 9999


def chronological(period: str) -> tuple[int, str]:
    """A key that sorts periods by the first year that each names. Those that name none come last."""
    year = re.search(r"\d{4}", period)
    return int(year.group()) if year else _AFTER_ANY_YEAR, period


def content_mark(raw: bytes) -> str:
    """Eight characters of a hash, which tell apart things that have the same name and different content."""
    return hashlib.sha256(raw).hexdigest()[:8]


class _Template(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
    name: str


class UnitTemplate(_Template):
    """A kind of unit that a nation can raise."""

    data: Data = Field(default_factory=dict)


class FormationTemplate(_Template):
    """A kind of formation, which names its units and subordinates by their keys in the same file."""

    units: tuple[str, ...] = ()
    formations: tuple[str, ...] = ()
    """Subordinates, which must come earlier in the file."""
    data: Data = Field(default_factory=dict)
    """What it carries, where that differs from its nation's standard."""
    draw: int = Field(default=0, ge=0)
    """How likely random forces are to pick it, beside the nation's other formations."""
    supports: bool = False
    """Whether it stays behind the line."""


class Nation(_Template):
    """One nation in one period."""

    period: str
    generic: bool = False
    """Whether it serves any country, and so lends none its name."""
    opponents: dict[str, Edge] = Field(default_factory=dict)
    """The nations that it really faced, each with the edge of the map from which this one comes against it."""
    standard: Data = Field(default_factory=dict)
    """What its formations carry at first."""
    country: Data = Field(default_factory=dict)
    """What a country takes on when it is given this nation."""
    units: dict[str, UnitTemplate]
    formations: dict[str, FormationTemplate] = Field(default_factory=dict)
    lists: dict[str, dict[str, UnitTemplate]] = Field(default_factory=dict)
    """Rows of the ruleset's lists that only this file uses, as a scenario stores them."""

    @property
    def title(self) -> str:
        return f"{self.name} · {self.period}"

    def roster(self, formation: str) -> list[UnitTemplate]:
        """Every unit of a formation template, at any depth."""
        template = self.formations[formation]
        units = [self.units[key] for key in template.units]
        for subordinate in template.formations:
            units += self.roster(subordinate)
        return units


def read_nation(content: Data) -> Nation:
    """A nation from the content of its file, which may be of an earlier version."""
    return Nation.model_validate(upgraded_by_hand("nation", content))


@dataclass
class Catalogue:
    """All the templates that are installed for one ruleset."""

    nations: dict[str, Nation] = field(default_factory=dict)
    lists: dict[str, dict[str, Entry]] = field(default_factory=dict)
    bundled_nations: set[str] = field(default_factory=set)
    bundled_rows: set[tuple[str, str]] = field(default_factory=set)
    """By list and id. Every player has these rows and nations, so no pack need carry them."""
    faults: list[str] = field(default_factory=list)
    """A message for each file that could not be read."""
    outfit: Callable[[Scenario, Formation, Unit], Unit] = lambda scenario, formation, unit: unit
    """What the rules make of a unit that a designer raises into a formation."""

    def home_edge(self, scenario: Scenario) -> Edge | None:
        """Where the first side comes from, if its nation really faced the second's."""
        nations_by_side = [
            [country.nation for country in scenario.countries.values() if country.side == side]
            for side in scenario.sides
        ]
        if not nations_by_side:
            return None
        for key in nations_by_side[0]:
            opponents = self.nations[key].opponents if key in self.nations else {}
            for enemy in nations_by_side[-1]:
                if enemy in opponents:
                    return opponents[enemy]
        return None

    @contextmanager
    def reading(self, path: Path) -> Iterator[None]:
        """Note any failure to read a file among the `faults`, and go on without it."""
        try:
            with errors_from(path):
                yield
        except BadInput as fault:
            self.faults.append(str(fault))


@dataclass
class _Source:
    """What one folder of templates holds: a pack's, the bundled one or the designer's own."""

    rows: dict[tuple[str, str], Entry] = field(default_factory=dict)
    """By list and id."""
    nations: dict[Path, Nation] = field(default_factory=dict)


def read_catalogue(ruleset: str, schema: Schema, rate: Rate) -> Catalogue:
    """Read `oob_templates/RULESET/` from every pack, from Hexfront's own folder and from the designer's.

    The designer's own templates replace bundled ones of the same name. A pack's replace nothing.
    """
    catalogue = Catalogue(lists={name: {} for name in schema.lists})
    packs = [_read_source(pack / "oob_templates" / ruleset, schema, rate, catalogue) for pack in pack_folders()]
    bundled = _read_source(bundled_folder("oob_templates") / ruleset, schema, rate, catalogue)
    own = _read_source(user_folder() / "oob_templates" / ruleset, schema, rate, catalogue)
    as_read = [*packs, bundled, own]
    packs = [_kept_apart(pack, as_read, schema) for pack in packs]
    # All the rows come first, since a nation may use another folder's.
    for source in *packs, bundled, own:
        for (name, id), entry in source.rows.items():
            catalogue.lists.setdefault(name, {})[id] = entry
    for pack in packs:
        _add_nations(catalogue, pack, schema, replacing=False)
    _add_nations(catalogue, bundled, schema, replacing=True)
    _add_nations(catalogue, own, schema, replacing=True)
    catalogue.bundled_rows = bundled.rows.keys() - own.rows.keys()
    catalogue.bundled_nations = {path.stem for path in bundled.nations} - {path.stem for path in own.nations}
    return catalogue


def _add_nations(catalogue: Catalogue, source: _Source, schema: Schema, replacing: bool) -> None:
    """Add a source's sound nations. Unless `replacing`, one whose key is taken by another gets a key of its own."""
    for path, nation in source.nations.items():
        with catalogue.reading(path):
            _check_nation(nation, schema, catalogue)
            key = path.stem
            if not replacing and key in catalogue.nations and catalogue.nations[key] != nation:
                key = _marked(key, nation)
            catalogue.nations[key] = nation


def _read_source(folder: Path, schema: Schema, rate: Rate, catalogue: Catalogue) -> _Source:
    """Read one folder of templates. A file that cannot be read goes among the catalogue's faults."""
    source = _Source()
    for name in schema.lists:
        for path in toml_files(folder / name):
            with catalogue.reading(path):
                _read_list_file(source, path, name, schema, rate)
    for path in toml_files(folder / "nations"):
        with catalogue.reading(path):
            _read_nation_file(source, path, schema)
    return source


def _read_list_file(source: _Source, path: Path, name: str, schema: Schema, rate: Rate) -> None:
    for id, row in upgraded_by_hand("list", read_toml(path)).items():
        with errors_from(f"[{id}]"):
            # Pydantic is given even a row that is no table, so that it words the error.
            as_written = Entry.model_validate({"id": id, **row} if isinstance(row, dict) else row)
            rated = rate(name, as_written.model_extra or {})
            data = schema.lists[name].model_validate(rated).model_dump(mode="json")
        source.rows[name, id] = Entry(id=id, name=as_written.name, data=data)


def _read_nation_file(source: _Source, path: Path, schema: Schema) -> None:
    nation = read_nation(read_toml(path))
    for name, rows in nation.lists.items():
        for id, template in rows.items():
            with errors_from(f"[lists.{name}.{id}]"):
                data = schema.model(name).model_validate(template.data).model_dump(mode="json")
            source.rows[name, id] = Entry(id=id, name=template.name, data=data)
    source.nations[path] = nation


def _marked(key: str, content: BaseModel) -> str:
    """A key that only this content can have."""
    return f"{key}-{content_mark(content.model_dump_json().encode())}"


def _kept_apart(pack: _Source, sources: list[_Source], schema: Schema) -> _Source:
    """A pack whose templates use an id of their own for each row that another source defines differently."""
    new_ids: dict[str, dict[str, str]] = {}
    for (name, id), entry in pack.rows.items():
        if any(other.rows.get((name, id), entry) != entry for other in sources):
            new_ids.setdefault(name, {})[id] = _marked(id, entry)

    def redirected(table: str, data: Data) -> Any:
        return with_new_ids(describe(schema.model(table)), data, new_ids)

    # The first id stays in use too, since the designer's own templates may refer to it.
    apart = _Source(dict(pack.rows))
    for (name, id), entry in pack.rows.items():
        new_id = new_ids.get(name, {}).get(id, id)
        apart.rows[name, new_id] = entry.but(id=new_id, data=redirected(name, entry.data))
    for path, nation in pack.nations.items():
        units = {
            key: unit.model_copy(update={"data": redirected("units", unit.data)}) for key, unit in nation.units.items()
        }
        apart.nations[path] = nation.model_copy(update={"units": units})
    return apart


def _check_nation(nation: Nation, schema: Schema, catalogue: Catalogue) -> None:
    """Raise `BadInput` if a nation has data that its ruleset refuses, or refers to something that is missing."""
    with errors_from("[country]"):
        schema.model("countries").model_validate(nation.country)
    with errors_from("[standard]"):
        schema.model("formations").model_validate(nation.standard)
    for key, unit in nation.units.items():
        with errors_from(f"[units.{key}]"):
            schema.model("units").model_validate(unit.data)
            for table, id in references(schema.model("units"), unit.data):
                if table in catalogue.lists and id not in catalogue.lists[table]:
                    raise BadInput(f"There is no “{id}” in the {table} list.")
    earlier: set[str] = set()
    for key, formation in nation.formations.items():
        missing = [unit for unit in formation.units if unit not in nation.units]
        missing += [part for part in formation.formations if part not in earlier]
        if missing:
            raise BadInput(f"[formations.{key}]: “{missing[0]}” is not defined above it.")
        earlier.add(key)
