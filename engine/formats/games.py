"""A saved game as a file holds it."""

from dataclasses import asdict, replace

from pydantic import BaseModel

from engine.disk.reading import errors_from
from engine.disk.versions import heading
from engine.formats.campaigns import StoredProgress, embedded, read_progress, write_progress
from engine.formats.scenarios import read_scenario, write_scenario
from engine.formats.text import Lines
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.play.events import Event
from engine.play.game import SHARED_ORDERS, Checkpoint, GameRecord, Move, Position
from engine.play.referee import Outcome
from engine.play.sitting import Sitting
from engine.rules.registry import ruleset_named, shareable

_MOST_DRAWS = 50_000_000
"""Resuming a game draws its dice again, so a file that claimed more draws than this would take too long."""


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
    checkpoints: tuple[Checkpoint, ...] = ()
    sitting: Sitting = Sitting()
    campaign: StoredProgress | None = None
    begun_in_version_1: bool = False


def _shareable_record(record: GameRecord) -> GameRecord:
    """The record without what is its designer's alone, since a game is passed to other people."""
    campaign = record.campaign
    if campaign and campaign.plan:
        campaign = replace(campaign, plan=campaign.plan.with_scenarios(shareable))
    return replace(record, scenario=shareable(record.scenario), campaign=campaign)


def write_game(record: GameRecord) -> Data:
    record = _shareable_record(record)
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
            {"kind": event.kind, "turn": event.turn, "facts": event.facts, "veiled": event.veiled}
            for event in record.events
        ),
        "position": vars(record.position),
        "checkpoints": Lines(
            vars(checkpoint) | {"position": vars(checkpoint.position)} for checkpoint in record.checkpoints
        ),
        "sitting": record.sitting.model_dump(mode="json"),
        "campaign": write_progress(record.campaign) if record.campaign else None,
        "begun_in_version_1": record.begun_in_version_1,
    }


def _check_positions(file: GameFile) -> None:
    positions = [file.position, *(checkpoint.position for checkpoint in file.checkpoints)]
    for position in positions:
        if not 0 <= position.draws <= _MOST_DRAWS:
            raise BadInput(f"“position.draws” should be 0 to {_MOST_DRAWS:,}.")
    for checkpoint in file.checkpoints:
        if not (0 <= checkpoint.moves <= len(file.moves) and 0 <= checkpoint.events <= len(file.events)):
            raise BadInput("One of “checkpoints” lies outside the game.")


def _read_moves(file: GameFile, ruleset: str) -> list[Move]:
    order_types = {order_type.kind: order_type for order_type in (*SHARED_ORDERS, *ruleset_named(ruleset).orders)}
    moves = []
    for number, move in enumerate(file.moves, start=1):
        with errors_from(f"Order {number}"):
            if move.kind not in order_types:
                raise BadInput(f"These rules have no order “{move.kind}”.")
            order = order_types[move.kind].model_validate(move.order)
        moves.append(Move(move.seat, order, move.events))
    return moves


def read_game(content: Data) -> GameRecord:
    file = GameFile.model_validate(content)
    _check_positions(file)
    with errors_from("Its scenario"):
        scenario = read_scenario(embedded(file.scenario, "scenario"))
    moves = _read_moves(file, scenario.ruleset)
    campaign = read_progress(file.campaign) if file.campaign else None
    return GameRecord(
        scenario,
        file.seed,
        file.revision,
        tuple(moves),
        file.events,
        file.position,
        file.outcome,
        file.checkpoints,
        file.sitting,
        campaign,
        file.begun_in_version_1,
    )
