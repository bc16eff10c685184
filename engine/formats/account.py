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
"""A map keeps this many doubts from one file."""

_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were"}


def plural(noun: str) -> str:
    if noun.endswith(("x", "s", "sh", "ch")):
        return f"{noun}es"
    if noun.endswith("y") and noun[-2] not in "aeou":
        return f"{noun[:-1]}ies"
    return f"{noun}s"


def counted_noun(count: int, noun: str) -> str:
    """A count with its noun, such as “1 hex” or “3 hexes”."""
    return counted(count, noun, plural(noun))


def listed(places: Sequence[object], count: int | None = None, most: int = 8) -> str:
    """The first few places, and how many more there are. `count` is the total, if `places` are only some of it."""
    shown = places[:most]
    total = len(places) if count is None else count
    more = total - len(shown)
    words = ", ".join(map(str, shown))
    return f"{words} and {more:,} more" if words and more else words


def hex_place(at: Hex) -> str:
    """A hex as an account names it."""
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
            plural_verb = _PLURAL_VERBS.get(verb, verb.removesuffix("s"))
            reason = f"they {plural_verb} {rest}"
        return f"{counted_noun(self.count, self.noun)}: {reason}"


class ImportDoubt(NamedTuple):
    """Something that could not be interpreted."""

    message: str
    at: Hex | None = None


@dataclass
class Account:
    """What an importer did with one file, for the designer to check."""

    file: str = ""
    """The file's name. It is empty in the account of making one map from several files."""
    encoding: str = ""
    """The encoding that the file was read in, if it is text."""
    read: Counter[str] = field(default_factory=Counter)
    """How many things were read, by noun."""
    omissions: dict[tuple[str, str], Omission] = field(default_factory=dict)
    """What was left out, by noun and reason."""
    notes: list[str] = field(default_factory=list)
    """How the file was read, where that might surprise."""
    doubts: list[ImportDoubt] = field(default_factory=list)
    """What could not be interpreted. These stay in the document as Problems."""

    def copy(self) -> Self:
        omissions = {
            key: Omission(*key, omission.count, list(omission.places)) for key, omission in self.omissions.items()
        }
        return type(self)(self.file, self.encoding, Counter(self.read), omissions, list(self.notes), list(self.doubts))

    def leave_out(self, noun: str, reason: str, place: str = "", count: int = 1) -> None:
        """Record that some things were left out. Word the reason for one of them: “it has no name”."""
        if (noun, reason) not in self.omissions and len(self.omissions) >= MOST_REASONS:
            reason = "other reasons, too many to list"
        omission = self.omissions.get((noun, reason))
        if omission is None:
            omission = Omission(noun, reason)
            self.omissions[noun, reason] = omission
        omission.count += count
        if place and len(omission.places) < MOST_PLACES:
            omission.places.append(place)

    def leave_out_many(self, noun: str, reason: str, first_places: Sequence[str], total: int) -> None:
        """Record that `total` things were left out, of which only the first have their places given."""
        for place in first_places:
            self.leave_out(noun, reason, place)
        if total > len(first_places):
            self.leave_out(noun, reason, count=total - len(first_places))

    def note(self, message: str) -> None:
        """Point something out, once."""
        if message not in self.notes:
            self.notes.append(message)

    def doubt(self, message: str, at: Hex | None = None) -> None:
        """Record something that could not be interpreted, with its hex if it has one."""
        self.doubts.append(ImportDoubt(message, at))

    def used_encoding(self, encoding: str, chosen: bool) -> None:
        """Record a text file's encoding, and point it out if it was only detected and is not Unicode."""
        self.encoding = encoding
        if not (chosen or is_unicode(encoding)):
            self.note(
                f"It is not Unicode, and was read as {encoding}, {ENCODINGS.get(encoding, encoding)}. If names look "
                "wrong, choose another in the Encoding list, or with --encoding NAME."
            )

    def with_file_name(self, message: str) -> str:
        """A message with the file's name in front."""
        return f"{self.file}: {message}" if self.file else message

    @property
    def warnings(self) -> list[str]:
        """The notes and then the doubts, each with the file's name."""
        messages = self.notes + [doubt.message for doubt in self.doubts]
        return [self.with_file_name(message) for message in messages]

    @property
    def left_out(self) -> list[Omission]:
        """The omissions, the most numerous first."""
        return sorted(self.omissions.values(), key=lambda omission: -omission.count)

    @property
    def read_in_words(self) -> str:
        return ", ".join(counted_noun(count, noun) for noun, count in self.read.items() if count) or "nothing"

    def as_json(self) -> Data:
        return {
            "file": self.file or None,
            "encoding": self.encoding or None,
            "read": {plural(noun): count for noun, count in self.read.items() if count},
            "left_out": [
                {
                    "what": plural(omission.noun),
                    "count": omission.count,
                    "why": omission.reason,
                    "places": omission.places,
                }
                for omission in self.left_out
            ],
            "notes": self.notes,
            "problems": [{"message": doubt.message, "hex": doubt.at} for doubt in self.doubts],
        }


class ImportedMap(NamedTuple):
    """A map that was made from other programs' files, with the account of each."""

    board: Board
    accounts: list[Account]

    @property
    def warnings(self) -> list[str]:
        return [warning for account in self.accounts for warning in account.warnings]


def imported_map(board: Board, *accounts: Account) -> ImportedMap:
    """Finish an import: store the accounts' doubts in the map, and join the accents in its names to their letters."""
    for id, label in board.labels.items():
        board.labels[id] = label.but(name=unicodedata.normalize("NFC", label.name))
    ids = fresh_ids(board.doubts, "d")
    for account in accounts:
        doubts = account.doubts[:MOST_DOUBTS]
        more = len(account.doubts) - len(doubts)
        if more:
            doubts.append(
                ImportDoubt(f"{more:,} more things could not be interpreted. Import it again to see them all.")
            )
        for message, at in doubts:
            id = next(ids)
            board.doubts[id] = Doubt(id=id, message=account.with_file_name(message), at=at)
    return ImportedMap(board, list(accounts))
