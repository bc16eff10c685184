"""Opening and saving Hexfront's own files. A file is known by what it says it is, whatever its name."""

from pathlib import Path
from typing import TypeVar

from engine.disk.kinds import ZIP_SIGNATURE
from engine.disk.reading import check_file_size, errors_from, read_bytes
from engine.disk.saving import BACKUPS, write_whole
from engine.disk.versions import NOUNS, Kind, heading, upgraded
from engine.formats import text
from engine.formats.campaigns import embedded, read_campaign, write_campaign
from engine.formats.games import read_game, write_game
from engine.formats.maps import MapFile, read_map, write_map
from engine.formats.scenarios import OrderOfBattle, read_forces, read_scenario, write_forces, write_scenario
from engine.formats.sealing import SEALED, seal, unseal
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign
from engine.play.game import GameRecord

Content = Scenario | Board | OrderOfBattle | Campaign | GameRecord
C = TypeVar("C", bound=Content)

KINDS: dict[type, Kind] = {
    Scenario: "scenario",
    Board: "map",
    OrderOfBattle: "oob",
    Campaign: "campaign",
    GameRecord: "game",
}


def to_bytes(content: Content) -> bytes:
    """A document as its file holds it, unsealed. Equal content gives equal bytes."""
    match content:
        case Scenario():
            body = write_scenario(content)
        case Board():
            body = write_map(content)
        case OrderOfBattle():
            body = write_forces(content.forces)
        case Campaign():
            body = write_campaign(content)
        case GameRecord():
            body = write_game(content)
    return with_heading(KINDS[type(content)], body)


def with_heading(kind: Kind, body: Data) -> bytes:
    """The bytes of a file that starts with its format and version."""
    top = heading(kind)
    # The heading is merged twice: first to put its keys at the top, and again so that no unknown key overrides them.
    return text.to_bytes(top | body | top)


def from_bytes(raw: bytes) -> Content:
    """The document in some bytes, of whichever kind and version they say they are."""
    if raw.startswith(ZIP_SIGNATURE):
        raise BadInput("It is a pack or another zip file. Unpack it first.")
    kind, body = upgraded(text.from_bytes(raw))
    if kind == "game" and SEALED in body:
        body = embedded(text.from_bytes(unseal(body)), "game")
    match kind:
        case "scenario":
            return read_scenario(body)
        case "map":
            return read_map(MapFile.model_validate(body))
        case "oob":
            return read_forces(body)
        case "campaign":
            return read_campaign(body)
        case "game":
            return read_game(body)
        case "pack":
            raise BadInput("It is only a pack's list of contents.")


def load(path: Path) -> Content:
    with errors_from(path):
        return from_bytes(read_bytes(path))


def load_as(wanted: type[C], path: Path) -> C:
    """Open a file that must be of one kind. A scenario file will also give up its map or its order of battle."""
    content = load(path)
    parts: list[Content] = [content]
    if isinstance(content, Scenario):
        parts += [content.board, OrderOfBattle(content)]
    for part in parts:
        if isinstance(part, wanted):
            return part
    raise BadInput(f"{path}: It is {NOUNS[KINDS[type(content)]]}, but {NOUNS[KINDS[wanted]]} is needed.")


def save(content: Content, path: Path, backups: int = BACKUPS) -> None:
    """Write a file. It is opened from memory first, so that what could not be opened again is never saved.

    A turn file, and any match that is not over, is sealed.
    """
    raw = to_bytes(content)
    with errors_from(f"{path} could not be saved"):
        check_file_size(len(raw))
        from_bytes(raw)
    if isinstance(content, GameRecord) and (content.has_secrets or content.sitting.kind == "file"):
        raw = text.to_bytes(heading("game") | seal(raw))
    write_whole(path, raw, backups)


def stem(path: Path) -> str:
    """A file's name without `.scenario.json` or the like."""
    name = path.stem
    for kind in KINDS.values():
        suffix = f".{kind}"
        if name.lower().endswith(suffix):
            return name[: -len(suffix)]
    return name
