"""Keeping what has been worked out from a map, for the next game on it."""

import hashlib
from collections.abc import Callable
from typing import Generic, TypeVar

from engine.model.board import Board

T = TypeVar("T")
_MOST_KEPT = 2


class Shelf(Generic[T]):
    """Games on the same ground share one result, which is what makes a batch of them fast."""

    def __init__(self) -> None:
        self._kept: dict[bytes, T] = {}

    def get(self, board: Board, rules: object, make: Callable[[], T]) -> T:
        """What `make` gave for this ground and these rules, made now if it is not kept.

        The `repr` of `rules` must tell apart all else that the result depends on.
        """
        about = board.grid, board.survey.climate, board.terrain_types, board.legend("ground"), board.legend("cover")
        fingerprint = hashlib.sha256(repr((about, rules)).encode())
        for layer in board.layers.values():
            fingerprint.update(layer.tobytes())
        key = fingerprint.digest()
        # Putting it back at the end keeps the dictionary in order of use.
        result = self._kept.pop(key, None) or make()
        self._kept[key] = result
        for stale in list(self._kept)[:-_MOST_KEPT]:
            self._kept.pop(stale, None)
        return result
