"""What lies on the ground for a while: mines, detachments and the traces of fighting."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.play.kernel.saving import Converted, Saveable, Saved

NO_RESIDUE = 0
LIGHT_RESIDUE = 1
HEAVY_RESIDUE = 2


class Mines(NamedTuple):
    side: int
    value: int


class DetachmentMark(NamedTuple):
    side: int
    removal_turn: int


class Residue(NamedTuple):
    """The craters of an attack that had much firepower."""

    side: int
    """The side that attacked."""
    level: int


class Remnant(NamedTuple):
    """What is left of a unit that was destroyed in this player's turn."""

    side: int


class Congestion(NamedTuple):
    """The traffic at one end of a new or repaired bridge."""

    penalty: int
    last_turn: int


def _rows(mark_type: Any) -> Converted:
    """Stores marks by cell as rows: the cell, and then the mark's figures."""
    return Converted(
        list[list[int]],
        lambda marks: [[cell, *mark] for cell, mark in marks.items()],
        lambda rows, _: {cell: mark_type(**dict(zip(mark_type._fields, row, strict=True))) for cell, *row in rows},
    )


@dataclass(slots=True)
class Marks(Saveable):
    """Each kind of mark, by cell."""

    SAVED = (
        Saved("mines", _rows(Mines)),
        Saved("detachments", _rows(DetachmentMark)),
        Saved("residue", _rows(Residue)),
        Saved("remnants", _rows(Remnant)),
        Saved("congestion", _rows(Congestion)),
    )

    mines: dict[int, Mines] = field(default_factory=dict)
    detachments: dict[int, DetachmentMark] = field(default_factory=dict)
    residue: dict[int, Residue] = field(default_factory=dict)
    remnants: dict[int, Remnant] = field(default_factory=dict)
    congestion: dict[int, Congestion] = field(default_factory=dict)

    def has_enemy_mines(self, cell: int, side: int) -> bool:
        return cell in self.mines and self.mines[cell].side != side

    def has_enemy_detachment(self, cell: int, side: int) -> bool:
        return cell in self.detachments and self.detachments[cell].side != side
