"""The features of some files, kept on disk so that memory follows the box and not the files."""

import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.formats.earth.boxes import TURNS, Box
from engine.formats.earth.tags import FeatureKind
from engine.model.limits import BadInput

Shapes = NDArray[Any]
"""An array of shapely geometries."""

_BATCH = 4000
_LONGEST_NAME = 120
_WITHIN = " or ".join(["east >= ? and north >= ? and west <= ? and south <= ?"] * len(TURNS))
"""The condition that a feature reaches into a box. `_within_values` gives its values."""


class Identity(NamedTuple):
    """What a feature is called, and where its file has it."""

    name: str = ""
    english: str = ""
    origin: str = ""
    """Where it is in its file, such as “way 123”."""

    def __str__(self) -> str:
        return f"{self.name} ({self.origin})" if self.name else self.origin


class Gap(NamedTuple):
    """Something that a map would show, but that its file holds only a part of."""

    message: str
    box: Box | None
    """The box around whatever the file has of it, if it has any."""


class KeptWay(NamedTuple):
    """A way that a multipolygon needs."""

    kind: str
    """The kind of the area that it makes alone, if it makes one."""
    name: str
    feature: int
    """That area's number in the store, or 0."""
    shape: bytes


class Census(NamedTuple):
    """How many features meet some condition, and the first of them."""

    total: int
    first: list[Identity]


@dataclass(frozen=True)
class Features:
    """Some features, as arrays with an item for each. Indexing selects from all the arrays at once."""

    shapes: Shapes
    kinds: NDArray[np.str_]
    ranks: NDArray[np.float64]
    widths: NDArray[np.float64]
    names: NDArray[np.object_]
    english: NDArray[np.object_]
    origins: NDArray[np.object_]

    @staticmethod
    def all_of(kind: str, shapes: Shapes) -> "Features":
        """Nameless features of one kind."""
        zeros = np.zeros(len(shapes))
        blanks = np.full(len(shapes), "", object)
        return Features(shapes, np.full(len(shapes), kind), zeros, zeros, blanks, blanks, blanks)

    @staticmethod
    def joined(parts: Sequence["Features"]) -> "Features":
        """Several sets of features as one."""
        # An empty set comes first, so that joining no sets still gives arrays of the right types.
        parts = [Features.all_of("", np.empty(0, object)), *parts]
        arrays = {field.name: [getattr(part, field.name) for part in parts] for field in fields(Features)}
        return Features(**{name: np.concatenate(pieces) for name, pieces in arrays.items()})

    def __getitem__(self, which: Any) -> "Features":
        return Features(*(array[which] for array in vars(self).values()))

    def __len__(self) -> int:
        return len(self.shapes)

    def of(self, *kinds: str) -> "Features":
        """The features of some kinds."""
        return self[np.isin(self.kinds, kinds)]

    def identity(self, index: int) -> Identity:
        return Identity(self.names[index], self.english[index], self.origins[index])


def _tidy(name: str) -> str:
    """A name on one line, of limited length, and with nothing that the database could not hold."""
    encodable = name.encode(errors="replace").decode()
    return " ".join(encodable.split())[:_LONGEST_NAME]


def _placeholders(count: int) -> str:
    return ", ".join("?" * count)


def _within_values(box: Box) -> list[float]:
    """The sides of a box, and of the same box a turn of the Earth to either side."""
    return [side for turn in TURNS for side in box.moved_east(turn)]


class Store:
    """A database of features, in longitude and latitude.

    It is a nameless temporary file, which cannot be left behind.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "create table features (kind, rank, width, name, english, origin, west, south, east, north, shape);"
            "create table ways (id integer primary key, kind, name, feature, shape)"
        )
        self._waiting: list[tuple[FeatureKind, Identity, bytes]] = []
        """Features are written in batches, which is much quicker."""
        self._added = 0
        self.counts = Counter[str]()
        """How many features there are of each kind."""
        self.gaps: list[Gap] = []

    def _write_waiting(self) -> None:
        waiting = self._waiting
        self._waiting = []
        bounds = shapely.bounds(shapely.from_wkb([shape for _, _, shape in waiting])).tolist()
        rows = ((*kind, *identity, *box, shape) for (kind, identity, shape), box in zip(waiting, bounds, strict=True))
        self._database.executemany("insert into features values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep other threads out, and turn a failure of the disk into a refusal."""
        try:
            with self._lock:
                yield
        except sqlite3.OperationalError as failure:
            raise BadInput(f"Its features could not be kept in the temporary folder: {failure}.") from None

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """The database, with every feature that has been added."""
        with self._locked():
            if self._waiting:
                self._write_waiting()
            yield self._database

    def add(self, kind: FeatureKind, identity: Identity, shape: bytes) -> int:
        """Keep a shape, given as well-known binary, and return its number."""
        self._waiting.append((kind, Identity(*map(_tidy, identity)), shape))
        self._added += 1
        self.counts[kind.name] += 1
        if len(self._waiting) >= _BATCH:
            with self._locked():
                self._write_waiting()
        return self._added

    def drop(self, number: int, kind: str) -> None:
        """Take back the feature that has some number. Its row stays, with no kind, so that no number changes."""
        with self._open() as database:
            change = database.execute("update features set kind = '' where rowid = ? and kind != ''", [number])
        self.counts[kind] -= change.rowcount

    def keep_way(self, id: int, way: KeptWay) -> None:
        with self._open() as database:
            database.execute("insert or replace into ways values (?, ?, ?, ?, ?)", (id, *way))

    def way(self, id: int) -> KeptWay | None:
        with self._open() as database:
            found = database.execute("select kind, name, feature, shape from ways where id = ?", [id]).fetchone()
        return KeptWay(*found) if found else None

    def _features(self, condition: str, values: Sequence[object]) -> Features:
        query = f"select shape, kind, rank, width, name, english, origin from features where {condition}"
        with self._open() as database:
            rows = database.execute(query, values).fetchall()
        shapes, kinds, ranks, widths, *identities = np.array(rows, object).reshape(-1, 7).T
        shapes = np.asarray(shapely.from_wkb(shapes))
        return Features(shapes, kinds.astype(str), ranks.astype(float), widths.astype(float), *identities)

    def within(self, box: Box, kinds: Sequence[str], worst: float) -> Features:
        """The features of some kinds, down to a rank, that may reach into a box."""
        condition = f"kind in ({_placeholders(len(kinds))}) and rank <= ? and ({_WITHIN})"
        return self._features(condition, [*kinds, worst, *_within_values(box)])

    def _census(self, condition: str, values: Sequence[object], most: int) -> Census:
        where = f"from features where kind != '' and {condition}"
        with self._open() as database:
            (count,) = database.execute(f"select count(*) {where}", values).fetchone()
            rows = database.execute(f"select name, english, origin {where} limit ?", [*values, most]).fetchall()
        return Census(count, [Identity(*row) for row in rows])

    def outside(self, box: Box, most: int) -> Census:
        """Count the features that lie outside a box, and name the first `most`."""
        return self._census(f"not ({_WITHIN})", _within_values(box), most)

    def lesser(self, box: Box, kinds: Sequence[str], worst: float, most: int) -> Census:
        """Count the features of some kinds within a box that rank below `worst`, and name the first `most`."""
        condition = f"kind in ({_placeholders(len(kinds))}) and rank > ? and ({_WITHIN})"
        return self._census(condition, [*kinds, worst, *_within_values(box)], most)

    def sketch(self, most: int) -> Features:
        """The lines that say most about where things are: the greatest first, and then the longest."""
        chosen = "select rowid from features where kind in ('coast', 'water', 'road', 'land', 'lake')"
        return self._features(f"rowid in ({chosen} order by rank, west - east + south - north limit ?)", [most])

    def thickest(self) -> tuple[float, float]:
        """The latitude and longitude of the middle of the ten-degree square that has most features."""
        query = "select avg(south), avg(west) from features group by round(south / 10), round(west / 10)"
        with self._open() as database:
            latitude, longitude = database.execute(f"{query} order by count(*) desc limit 1").fetchone()
        return latitude, longitude

    def _extreme(self, side: str, order: str, skipped: int) -> float:
        """The least or greatest of one side of the features' boxes, once some have been skipped."""
        with self._open() as database:
            query = f"select {side} from features order by 1 {order} limit 1 offset ?"
            return float(database.execute(query, [skipped]).fetchone()[0])

    def box(self, strays: float = 0) -> Box | None:
        """The box around the features, less a share of them on each side.

        It crosses the date line if that is narrower.
        """
        if not self._added:
            return None
        skipped = int(self._added * strays)
        west = self._extreme("west", "asc", skipped)
        south = self._extreme("south", "asc", skipped)
        east = self._extreme("east", "desc", skipped)
        north = self._extreme("north", "desc", skipped)
        if east - west > 180:
            # Try again with the longitudes counted from 0 to 360.
            turn = "case when west < 0 then 360 else 0 end"
            turned_west = self._extreme(f"west + {turn}", "asc", skipped)
            turned_east = self._extreme(f"east + {turn}", "desc", skipped)
            if turned_east - turned_west < 180:
                return Box(turned_west, south, turned_east, north)
        return Box(west, south, east, north)
