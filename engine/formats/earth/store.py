"""The features of some files, kept on disk so that memory follows the box and not the files."""

import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.formats.earth.boxes import Box
from engine.formats.earth.tags import FeatureKind
from engine.model.limits import BadInput

Shapes = NDArray[Any]
"""An array of shapely geometries."""

_BATCH = 4000
_LONGEST_NAME = 120
_WITHIN = " or ".join(["east >= ? and north >= ? and west <= ? and south <= ?"] * 3)


class Identity(NamedTuple):
    """What a feature is called, and where its file has it."""

    name: str = ""
    english: str = ""
    origin: str = ""
    """Such as “way 123”."""

    def __str__(self) -> str:
        return f"{self.name} ({self.origin})" if self.name else self.origin


class Gap(NamedTuple):
    """Something that a map would show, but that its file holds only a part of."""

    message: str
    box: Box | None
    """Around whatever the file has of it."""


class KeptWay(NamedTuple):
    """A way that a multipolygon needs."""

    kind: str
    """That of the area which it makes alone, if any."""
    name: str
    feature: int
    """That area's number in the store, or 0."""
    shape: bytes


@dataclass(frozen=True)
class Features:
    """Parallel arrays."""

    shapes: Shapes
    kinds: NDArray[np.str_]
    ranks: NDArray[np.float64]
    widths: NDArray[np.float64]
    names: NDArray[np.object_]
    english: NDArray[np.object_]
    origins: NDArray[np.object_]

    @staticmethod
    def all_of(kind: str, shapes: Shapes) -> "Features":
        zeros = np.zeros(len(shapes))
        blanks = np.full(len(shapes), "", object)
        return Features(shapes, np.full(len(shapes), kind), zeros, zeros, blanks, blanks, blanks)

    @staticmethod
    def joined(parts: Sequence["Features"]) -> "Features":
        parts = [Features.all_of("", np.empty(0, object)), *parts]
        return Features(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, which: Any) -> "Features":
        return Features(*(array[which] for array in vars(self).values()))

    def __len__(self) -> int:
        return len(self.shapes)

    def of(self, *kinds: str) -> "Features":
        return self[np.isin(self.kinds, kinds)]

    def identity(self, index: int) -> Identity:
        return Identity(self.names[index], self.english[index], self.origins[index])


def _tidy(name: str) -> str:
    return " ".join(name.encode(errors="replace").decode().split())[:_LONGEST_NAME]


def _three_turns(box: Box) -> list[float]:
    """The sides of a box, and of the same box a turn of the Earth to either side."""
    return [side for turn in (0, -360, 360) for side in (box.west + turn, box.south, box.east + turn, box.north)]


class Store:
    """Shapes are in longitude and latitude. The database is a nameless temporary file, which cannot be left behind."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "create table features (kind, rank, width, name, english, origin, west, south, east, north, shape);"
            "create table ways (id integer primary key, kind, name, feature, shape)"
        )
        self._waiting: list[tuple[FeatureKind, Identity, bytes]] = []
        self._added = 0
        self.counts = Counter[str]()
        """How many features there are of each kind."""
        self.gaps: list[Gap] = []

    def _write_waiting(self) -> None:
        waiting = self._waiting
        self._waiting = []
        bounds = shapely.bounds(shapely.from_wkb([shape for _, _, shape in waiting])).tolist()
        rows = ((*sort, *identity, *box, shape) for (sort, identity, shape), box in zip(waiting, bounds, strict=True))
        self._database.executemany(f"insert into features values ({', '.join('?' * 11)})", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if self._waiting:
                    self._write_waiting()
                yield self._database
        except sqlite3.OperationalError as failure:
            raise BadInput(f"Its features could not be kept in the temporary folder: {failure}.") from None

    def add(self, sort: FeatureKind, identity: Identity, shape: bytes) -> int:
        """Keep a shape, given as well-known binary, and return its number."""
        self._waiting.append((sort, Identity(*map(_tidy, identity)), shape))
        self._added += 1
        self.counts[sort.kind] += 1
        if len(self._waiting) >= _BATCH:
            with self._open():
                pass
        return self._added

    def drop(self, number: int, kind: str) -> None:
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
        """Those of some kinds, down to a rank, that may reach into a box."""
        condition = f"kind in ({', '.join('?' * len(kinds))}) and rank <= ? and ({_WITHIN})"
        return self._features(condition, [*kinds, worst, *_three_turns(box)])

    def census(self, condition: str, values: Sequence[object], most: int) -> tuple[int, list[Identity]]:
        """How many features meet a condition, and the first of them."""
        where = f"from features where kind != '' and {condition}"
        with self._open() as database:
            (count,) = database.execute(f"select count(*) {where}", values).fetchone()
            rows = database.execute(f"select name, english, origin {where} limit ?", [*values, most]).fetchall()
        return count, [Identity(*row) for row in rows]

    def outside(self, box: Box, most: int) -> tuple[int, list[Identity]]:
        return self.census(f"not ({_WITHIN})", _three_turns(box), most)

    def lesser(self, box: Box, kinds: Sequence[str], worst: float, most: int) -> tuple[int, list[Identity]]:
        """Those of some kinds within a box that rank below `worst`."""
        condition = f"kind in ({', '.join('?' * len(kinds))}) and rank > ? and ({_WITHIN})"
        return self.census(condition, [*kinds, worst, *_three_turns(box)], most)

    def sketch(self, most: int) -> Features:
        """The lines that say most about where things are."""
        chosen = "select rowid from features where kind in ('coast', 'water', 'road', 'land', 'lake')"
        return self._features(f"rowid in ({chosen} order by rank, west - east + south - north limit ?)", [most])

    def thickest(self) -> tuple[float, float]:
        """The latitude and longitude of the middle of the ten-degree square that has most features."""
        query = "select avg(south), avg(west) from features group by round(south / 10), round(west / 10)"
        with self._open() as database:
            latitude, longitude = database.execute(f"{query} order by count(*) desc limit 1").fetchone()
        return latitude, longitude

    def _extreme(self, side: str, order: str, skipped: int) -> float:
        with self._open() as database:
            query = f"select {side} from features order by 1 {order} limit 1 offset ?"
            return float(database.execute(query, [skipped]).fetchone()[0])

    def box(self, strays: float = 0) -> Box | None:
        """Around the features, less a share of them on each side. It crosses the date line if that is narrower."""
        if not self._added:
            return None
        skipped = int(self._added * strays)
        south = self._extreme("south", "asc", skipped)
        north = self._extreme("north", "desc", skipped)
        box = Box(self._extreme("west", "asc", skipped), south, self._extreme("east", "desc", skipped), north)
        if box.east - box.west > 180:
            west = self._extreme("west + 360 * (west < 0)", "asc", skipped)
            east = self._extreme("east + 360 * (west < 0)", "desc", skipped)
            if east - west < 180:
                return Box(west, south, east, north)
        return box
