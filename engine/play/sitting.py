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

_ROUNDS = 100_000


def _hashed(password: str, salt: str) -> str:
    return f"{salt}${hashlib.pbkdf2_hmac('sha256', password.encode(), salt.encode(), _ROUNDS).hex()}"


class Sitting(Stored):
    kind: Kind = "test"
    players: dict[str, Level | Literal["human"]] = Field(default_factory=dict)
    undo: bool = True
    passwords: dict[str, str] = Field(default_factory=dict)
    """Salted hashes, by seat. An empty one means that its player wants none."""
    watched: dict[str, int] = Field(default_factory=dict)
    """How many moves the game had when each seat last left the screen."""

    def level(self, seat: str) -> Level | None:
        """None for a human."""
        player = self.players.get(seat, DEFAULT_LEVEL)
        return None if player == "human" else player

    def with_password(self, seat: str, password: str) -> Self:
        return self.but(passwords=self.passwords | {seat: password and _hashed(password, secrets.token_hex(8))})

    def admits(self, seat: str, password: str) -> bool:
        kept = self.passwords.get(seat)
        return not kept or hmac.compare_digest(kept.encode(), _hashed(password, kept.partition("$")[0]).encode())
