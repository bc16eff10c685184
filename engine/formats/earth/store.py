"""The features of some files, kept on disk so that memory follows the box and not the files."""

import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.formats.earth.boxes import Box
from engine.formats.earth.tags import Sort
from engine.model.limits import BadInput

Shapes = NDArray[Any]
"""An array of shapely geometries."""

_BATCH = 4000
_WITHIN = "east >= ? and north >= ? and west <= ? and south <= ?"


@dataclass(frozen=True)
class Features:
    """Parallel arrays."""

    shapes: Shapes
    kinds: NDArray[np.str_]
    ranks: NDArray[np.float64]
    names: NDArray[np.object_]

    @staticmethod
    def all_of(kind: str, shapes: Shapes) -> "Features":
        return Features(shapes, np.full(len(shapes), kind), np.zeros(len(shapes)), np.full(len(shapes), "", object))

    @staticmethod
    def joined(parts: Sequence["Features"]) -> "Features":
        parts = [Features.all_of("", np.empty(0, object)), *parts]
        return Features(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, which: Any) -> "Features":
        return Features(self.shapes[which], self.kinds[which], self.ranks[which], self.names[which])

    def __len__(self) -> int:
        return len(self.shapes)

    def of(self, *kinds: str) -> "Features":
        return self[np.isin(self.kinds, kinds)]


class Store:
    """Shapes are in longitude and latitude. The database is a temporary file that goes when this does."""

    def __init__(self) -> None:
        self._lock, self._database = threading.RLock(), sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "create table features (kind, rank, name, west, south, east, north, shape);"
            "create table ways (id integer primary key, kind, name, feature, shape)"
        )
        self._waiting: list[tuple[Sort, str, bytes]] = []
        self.counts = Counter[str]()
        """How many features there are of each kind."""

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                waiting, self._waiting = self._waiting, []
                bounds = (
                    shapely.bounds(shapely.from_wkb([shape for _, _, shape in waiting])).tolist() if waiting else []
                )
                self._database.executemany(
                    "insert into features values (?, ?, ?, ?, ?, ?, ?, ?)",
                    ((*sort, name, *box, shape) for (sort, name, shape), box in zip(waiting, bounds, strict=True)),
                )
                yield self._database
        except sqlite3.OperationalError as failure:
            raise BadInput(f"Its features could not be kept in the temporary folder: {failure}.") from None

    def add(self, sort: Sort, name: str, shape: bytes) -> int:
        """Keep a shape, given as well-known binary, and return its number."""
        self._waiting.append((sort, " ".join(name.encode(errors="replace").decode().split())[:120], shape))
        self.counts[sort.kind] += 1
        if len(self._waiting) >= _BATCH:
            with self._open():
                pass
        return self.counts.total()

    def drop(self, number: int) -> None:
        with self._open() as database:
            database.execute("update features set kind = '' where rowid = ?", [number])

    def keep_way(self, id: int, kind: str, name: str, feature: int, shape: bytes) -> None:
        """A way that a multipolygon needs, with the kind and number of the area that it makes alone, if any."""
        with self._open() as database:
            database.execute("insert or replace into ways values (?, ?, ?, ?, ?)", (id, kind, name, feature, shape))

    def way(self, id: int) -> tuple[str, str, int, bytes] | None:
        with self._open() as database:
            found = database.execute("select kind, name, feature, shape from ways where id = ?", [id]).fetchone()
        return tuple(found) if found else None

    def _features(self, condition: str, values: Sequence[object]) -> Features:
        with self._open() as database:
            rows = database.execute(
                f"select shape, kind, rank, name from features where {condition}", values
            ).fetchall()
        shapes, kinds, ranks, names = np.array(rows, object).reshape(-1, 4).T
        return Features(np.asarray(shapely.from_wkb(shapes)), kinds.astype(str), ranks.astype(float), names)

    def within(self, box: Box, kinds: Sequence[str], worst: float) -> Features:
        """Those of some kinds, down to a rank, that may reach into a box."""
        turns = [side for turn in (0, -360, 360) for side in (box.west + turn, box.south, box.east + turn, box.north)]
        condition = f"kind in ({', '.join('?' * len(kinds))}) and rank <= ? and ({' or '.join([_WITHIN] * 3)})"
        return self._features(condition, [*kinds, worst, *turns])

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

    def box(self, strays: float = 0) -> Box | None:
        """Around the features, less a share of them on each side."""
        if not self.counts:
            return None
        query = "select {0} from features order by {0} {1} limit 1 offset ?"
        sides = zip(Box._fields, ("asc", "asc", "desc", "desc"), strict=True)
        with self._open() as database:
            found = [database.execute(query.format(*side), [int(self.counts.total() * strays)]) for side in sides]
            return Box(*(one.fetchone()[0] for one in found))
