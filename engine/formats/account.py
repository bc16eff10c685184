"""An importer's account of a file: what it read, what it left out and why, and what it could not interpret."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from engine.disk.encodings import ENCODINGS, is_unicode
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.records import Doubt, fresh_ids
from engine.model.words import counted

MOST_PLACES = 200
"""An account gives the places of this many things left out for one reason, and counts the rest."""
MOST_REASONS = 300
MOST_DOUBTS = 100
"""A map keeps this many from one file."""

_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were"}


def plural(noun: str) -> str:
    if noun.endswith(("x", "s", "sh", "ch")):
        return f"{noun}es"
    if noun.endswith("y") and noun[-2] not in "aeou":
        return f"{noun[:-1]}ies"
    return f"{noun}s"


def several(count: int, noun: str) -> str:
    return counted(count, noun, plural(noun))


def listed(places: Sequence[object], count: int | None = None, most: int = 8) -> str:
    """The first few places, and how many more there are."""
    more = (len(places) if count is None else count) - len(places[:most])
    first = ", ".join(map(str, places[:most]))
    return f"{first} and {more:,} more" if first and more else first


def hex_place(at: Hex) -> str:
    return f"hex {at.col},{at.row}"


@dataclass
class Omission:
    """Things of one kind that were left out for one reason."""

    noun: str
    reason: str
    count: int = 0
    places: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        reason = self.reason
        if self.count > 1 and reason.startswith("it "):
            _, verb, rest = reason.split(" ", 2)
            reason = f"they {_PLURAL_VERBS.get(verb, verb.removesuffix('s'))} {rest}"
        return f"{several(self.count, self.noun)}: {reason}"


class Query(NamedTuple):
    """Something that could not be interpreted."""

    message: str
    at: Hex | None = None


@dataclass
class Account:
    file: str = ""
    """Its name. It is empty in the account of making one map from several files."""
    encoding: str = ""
    """Empty unless the file is text."""
    read: Counter[str] = field(default_factory=Counter)
    """By noun."""
    omissions: dict[tuple[str, str], Omission] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """How it was read, where that might surprise."""
    doubts: list[Query] = field(default_factory=list)
    """These stay in the document as Problems."""

    def copy(self) -> Self:
        omissions = {
            key: Omission(*key, omission.count, list(omission.places)) for key, omission in self.omissions.items()
        }
        return type(self)(self.file, self.encoding, Counter(self.read), omissions, list(self.notes), list(self.doubts))

    def leave_out(self, noun: str, reason: str, place: str = "", count: int = 1) -> None:
        if (noun, reason) not in self.omissions and len(self.omissions) >= MOST_REASONS:
            reason = "other reasons, too many to list"
        omission = self.omissions.get((noun, reason))
        if omission is None:
            omission = self.omissions[noun, reason] = Omission(noun, reason)
        omission.count += count
        if place and len(omission.places) < MOST_PLACES:
            omission.places.append(place)

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def doubt(self, message: str, at: Hex | None = None) -> None:
        self.doubts.append(Query(message, at))

    def used_encoding(self, encoding: str, chosen: bool) -> None:
        """Record a text file's encoding, and point it out if it was only detected and is not Unicode."""
        self.encoding = encoding
        if not (chosen or is_unicode(encoding)):
            self.note(
                f"It is not Unicode, and was read as {encoding}, {ENCODINGS.get(encoding, encoding)}. If names look "
                "wrong, choose another in the Encoding list, or with --encoding NAME."
            )

    def signed(self, message: str) -> str:
        return f"{self.file}: {message}" if self.file else message

    @property
    def warnings(self) -> list[str]:
        return [self.signed(message) for message in (*self.notes, *(doubt.message for doubt in self.doubts))]

    @property
    def left_out(self) -> list[Omission]:
        """The most numerous first."""
        return sorted(self.omissions.values(), key=lambda omission: -omission.count)

    @property
    def read_in_words(self) -> str:
        return ", ".join(several(count, noun) for noun, count in self.read.items() if count) or "nothing"

    def as_json(self) -> Data:
        return {
            "file": self.file or None,
            "encoding": self.encoding or None,
            "read": {plural(noun): count for noun, count in self.read.items() if count},
            "left_out": [
                {"what": plural(omission.noun), "count": omission.count, "why": omission.reason}
                | {"places": omission.places}
                for omission in self.left_out
            ],
            "notes": self.notes,
            "problems": [{"message": doubt.message, "hex": doubt.at} for doubt in self.doubts],
        }


class ImportedMap(NamedTuple):
    board: Board
    accounts: list[Account]

    @property
    def warnings(self) -> list[str]:
        return [warning for account in self.accounts for warning in account.warnings]


def imported_map(board: Board, *accounts: Account) -> ImportedMap:
    """A map that now holds the doubts of its import. In its names, each accent is one with its letter."""
    for id, label in board.labels.items():
        board.labels[id] = label.but(name=unicodedata.normalize("NFC", label.name))
    ids = fresh_ids(board.doubts, "d")
    for account in accounts:
        doubts = account.doubts[:MOST_DOUBTS]
        if more := len(account.doubts) - len(doubts):
            doubts.append(Query(f"{more:,} more things could not be interpreted. Import it again to see them all."))
        for message, at in doubts:
            id = next(ids)
            board.doubts[id] = Doubt(id=id, message=account.signed(message), at=at)
    return ImportedMap(board, list(accounts))
