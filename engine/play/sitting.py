"""How a game is being played, as opposed to what has happened in it."""

import hashlib
import hmac
import secrets
from typing import Literal, Self

from pydantic import Field

from engine.model.records import Stored
from engine.play.ruleset import DEFAULT_LEVEL, Level

Kind = Literal["test", "match", "file"]
"""A test game allows rewinding, changing seats and the umpire's view. A match does not, at one screen or by file."""

KIND_TITLES: dict[Kind, str] = {"test": "A test game", "match": "A match", "file": "A match by file"}
LONGEST_NAME = 45
_ROUNDS = 100_000


def _hashed(password: str, salt: str) -> str:
    return f"{salt}${hashlib.pbkdf2_hmac('sha256', password.encode(), salt.encode(), _ROUNDS).hex()}"


class Correspondent(Stored):
    name: str = Field(default="", max_length=LONGEST_NAME)
    address: str = Field(default="", max_length=LONGEST_NAME, title="Email address")


class Sitting(Stored):
    kind: Kind = "test"
    players: dict[str, Level | Literal["human"]] = Field(default_factory=dict)
    undo: bool = True
    replay: bool = True
    autosave: bool = True
    stem: str = ""
    """What the files of a match by file are named after."""
    match: str = Field(default="", pattern=r"^[0-9a-f]{0,32}$")
    """What tells one match by file from another."""
    secure: bool = True
    people: dict[str, Correspondent] = Field(default_factory=dict)
    bid: tuple[Correspondent, Correspondent] | None = None
    """Who has proposed the options, and who has yet to choose a side."""
    passwords: dict[str, str] = Field(default_factory=dict)
    """Salted hashes, by seat. An empty one means that its player wants none."""
    watched: dict[str, int] = Field(default_factory=dict)
    """How many moves the game had when each seat last left the screen."""

    def level(self, seat: str) -> Level | None:
        """The level of the computer that plays a seat, or None for a human."""
        player = self.players.get(seat, DEFAULT_LEVEL)
        return None if player == "human" else player

    def for_new_game(self) -> Self:
        """The same players and options, for a game of which nobody has seen anything."""
        return self.but(watched={}, match=secrets.token_hex(8) if self.kind == "file" else "")

    def with_sides_chosen(self, chosen: str, other: str) -> Self:
        """Settle a bid: the opponent takes the `chosen` seat, and the proposer the other."""
        proposer, opponent = self.bid or (Correspondent(), Correspondent())
        return self.but(bid=None, people={chosen: opponent, other: proposer})

    def asks_password(self, seat: str) -> bool:
        return self.kind == "file" and self.secure and not self.bid and self.passwords.get(seat) != ""

    def with_password(self, seat: str, password: str) -> Self:
        """Keep a seat's password as a salted hash. An empty one means that its player wants none."""
        kept = _hashed(password, secrets.token_hex(8)) if password else ""
        return self.but(passwords=self.passwords | {seat: kept})

    def admits(self, seat: str, password: str) -> bool:
        """Whether a password opens a seat."""
        kept = self.passwords.get(seat)
        if not kept:
            return True
        salt, _, _ = kept.partition("$")
        return hmac.compare_digest(kept.encode(), _hashed(password, salt).encode())
