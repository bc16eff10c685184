"""The games that Hexfront saves by itself: a file for each, with a summary beside it for the start page."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from engine.disk.folders import user_folder
from engine.disk.reading import errors_from
from engine.disk.saving import backups_of, write_whole
from engine.formats import files
from engine.model.calendar import date_in_words
from engine.model.limits import BadInput
from engine.play.game import GameRecord
from engine.play.sitting import Kind
from engine.rules.registry import ruleset_named

_SUFFIX = ".game.json"
_FINISHED_KEPT = 3
"""How many finished games of each kind are kept. Unfinished ones are never removed unasked."""

State = Literal["playing", "next_battle", "finished"]


class Summary(BaseModel):
    """What is known of an automatic save without opening it. It never leaves this computer."""

    title: str
    kind: Kind
    state: State
    moment: str
    """How far the game has got, such as "Turn 3"."""
    moves: int
    match: str = ""
    folder: Path | None = None
    """Where the player last sent a turn file."""
    sent: Path | None = None
    """The turn file that was written of this very position, if one was."""

    @classmethod
    def of(cls, record: GameRecord, folder: Path | None = None, sent: Path | None = None) -> "Summary":
        return cls(
            title=record.scenario.about.title,
            kind=record.sitting.kind,
            state=_state(record),
            moment=_moment(record),
            moves=len(record.moves),
            match=record.sitting.match,
            folder=folder,
            sent=sent,
        )


def _moment(record: GameRecord) -> str:
    if not record.turn:
        return "Setting up"
    ruleset = ruleset_named(record.scenario.ruleset)
    turn = f"{ruleset.turn_name} {record.turn}"
    date = date_in_words(record.scenario, ruleset.schema, record.turn)
    return f"{turn} ({date})" if date else turn


def _state(record: GameRecord) -> State:
    if record.outcome is None:
        return "playing"
    campaign = record.campaign
    if not campaign:
        return "finished"
    # Any tactical test could go on as a random campaign, but few are meant to.
    has_begun = record.sitting.kind != "test" or campaign.plan or campaign.battles
    if has_begun and not campaign.after(record.scenario, record.outcome).verdict:
        return "next_battle"
    return "finished"


@dataclass(frozen=True)
class Autosave:
    """A game that Hexfront has saved by itself."""

    path: Path
    summary: Summary
    saved_at: datetime

    def remove(self) -> None:
        """Delete the save, with its backups and its summary."""
        with errors_from(self.path):
            for path in self.path, *backups_of(self.path), _summary_path(self.path):
                path.unlink(missing_ok=True)

    def mark_finished(self) -> None:
        """Note that its campaign has gone on to the next battle, which has a save of its own."""
        _write_summary(self.path, self.summary.model_copy(update={"state": "finished"}))


def _folder() -> Path:
    return user_folder() / "autosaves"


def _summary_path(game: Path) -> Path:
    return game.with_name(game.name.removesuffix(_SUFFIX) + ".summary.json")


def _write_summary(game: Path, summary: Summary) -> None:
    write_whole(_summary_path(game), summary.model_dump_json().encode(), backups=0)


def _summary(game: Path) -> Summary:
    """The summary beside a save. Version 1 wrote none, and one can be lost: it is then made from the game."""
    with suppress(OSError, ValidationError):
        return Summary.model_validate_json(_summary_path(game).read_bytes())
    summary = Summary.of(files.load_as(GameRecord, game))
    with suppress(BadInput):
        _write_summary(game, summary)
    return summary


def autosaves() -> list[Autosave]:
    """Every automatic save that can be read, the latest first."""
    found = []
    for path in _folder().glob(f"*{_SUFFIX}"):
        with suppress(OSError, BadInput):
            found.append(Autosave(path, _summary(path), datetime.fromtimestamp(path.stat().st_mtime)))
    return sorted(found, key=lambda autosave: autosave.saved_at, reverse=True)


def autosave_at(path: Path) -> Autosave | None:
    """The automatic save in a file, or None if that file is not one."""
    return next((autosave for autosave in autosaves() if autosave.path.resolve() == path.resolve()), None)


def autosave_of_match(match: str) -> Autosave | None:
    """The automatic save that has got furthest with a match by file, if there is any."""
    found = [autosave for autosave in autosaves() if match and autosave.summary.match == match]
    return max(found, key=lambda autosave: autosave.summary.moves, default=None)


class AutosaveWriter:
    """Writes one game, again and again, to a file that no other game uses."""

    def __init__(self, path: Path | None = None) -> None:
        """Go on writing to `path`, or with no path to a new file."""
        self.path = path or self._new_path()
        self._last_modified = self._modified_now()

    @staticmethod
    def _new_path() -> Path:
        return _folder() / f"{secrets.token_hex(6)}{_SUFFIX}"

    def _modified_now(self) -> int | None:
        """When the file was last written, or None if there is no such file."""
        with suppress(OSError):
            return self.path.stat().st_mtime_ns
        return None

    def write(self, record: GameRecord, summary: Summary) -> None:
        if self._modified_now() not in (None, self._last_modified):
            # Another window has played on from the same save, and its game is not this one's to replace.
            self.path = self._new_path()
        with errors_from(self.path):
            _folder().mkdir(parents=True, exist_ok=True)
        files.save(record, self.path, backups=1)
        self._last_modified = self._modified_now()
        _write_summary(self.path, summary)
        if summary.state == "finished":
            _remove_oldest_finished(summary.kind)


def _remove_oldest_finished(kind: Kind) -> None:
    finished = [save for save in autosaves() if save.summary.state == "finished" and save.summary.kind == kind]
    for save in finished[_FINISHED_KEPT:]:
        save.remove()
