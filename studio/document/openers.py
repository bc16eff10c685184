"""Handing what a file holds to the part of the studio that can show it, when that is not the editor."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from engine.play.campaign.model import Campaign
from engine.play.game import GameRecord
from studio.document.journal import LostWork

Content = TypeVar("Content")

GAMES_TO_OPEN = "Games (*.game*.json);;All files (*)"
"""A file dialog's filter. A mail program may have numbered a game: `a.game (1).json`."""


@dataclass(frozen=True)
class GameFile:
    """A saved game to play on from."""

    record: GameRecord
    path: Path


@dataclass(frozen=True)
class CampaignFile:
    """A campaign to edit."""

    campaign: Campaign
    path: Path | None = None
    """Where to save it back to, if anywhere."""
    recovered: LostWork | None = None
    """The journal that it comes from, if a crash left it unsaved."""


@dataclass(frozen=True)
class SheetFile:
    """An order-of-battle sheet to import. Its opener reads it, since that may take questions."""

    path: Path


class Openers:
    """The function that opens each type of content.

    They are called directly rather than by signal, so that `BadInput` and `Cancelled` reach whoever asked.
    """

    def __init__(self) -> None:
        self._by_type: dict[type, Callable[[Any], None]] = {}

    def register(self, content_type: type[Content], opener: Callable[[Content], None]) -> None:
        self._by_type[content_type] = opener

    def open(self, content: object) -> None:
        opener = self._by_type[type(content)]
        opener(content)
