"""A saved game as a file holds it."""

from dataclasses import asdict

from pydantic import BaseModel

from engine.disk.reading import blaming
from engine.formats.scenarios import read_scenario, write_scenario
from engine.formats.text import Lines
from engine.formats.versions import heading, upgraded
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.play.events import Event
from engine.play.game import GameRecord, Move, Position
from engine.play.referee import Outcome
from engine.rules.registry import ruleset_named

_MOST_DRAWS = 50_000_000


class StoredMove(BaseModel):
    seat: str
    kind: str
    order: Data
    events: int


class GameFile(BaseModel):
    revision: int
    seed: int
    outcome: Outcome | None
    scenario: Data
    """A whole scenario file."""
    moves: tuple[StoredMove, ...]
    events: tuple[Event, ...]
    position: Position


def write_game(record: GameRecord) -> Data:
    moves = (
        {"seat": move.seat, "kind": move.order.kind, "order": move.order.model_dump(mode="json"), "events": move.events}
        for move in record.moves
    )
    return {
        "revision": record.revision,
        "seed": record.seed,
        "outcome": asdict(record.outcome) if record.outcome else None,
        "scenario": heading("scenario") | write_scenario(record.scenario),
        "moves": Lines(moves),
        "events": Lines(
            {"kind": one.kind, "turn": one.turn, "facts": one.facts, "veiled": one.veiled} for one in record.events
        ),
        "position": asdict(record.position),
    }


def read_game(content: Data) -> GameRecord:
    file = GameFile.model_validate(content)
    if not 0 <= file.position.draws <= _MOST_DRAWS:
        raise BadInput(f"“position.draws” should be 0 to {_MOST_DRAWS:,}.")
    with blaming("Its scenario"):
        scenario = read_scenario(upgraded(file.scenario)[1])
    forms = {form.kind: form for form in ruleset_named(scenario.ruleset).orders}
    moves = []
    for number, move in enumerate(file.moves, start=1):
        with blaming(f"Order {number}"):
            if move.kind not in forms:
                raise BadInput(f"These rules have no order “{move.kind}”.")
            moves.append(Move(move.seat, forms[move.kind].model_validate(move.order), move.events))
    return GameRecord(scenario, file.seed, file.revision, tuple(moves), file.events, file.position, file.outcome)
