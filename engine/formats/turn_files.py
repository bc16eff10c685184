"""A match by file: what its files are called, and whether one that has arrived can be trusted."""

from itertools import pairwise

from engine.disk.names import file_name
from engine.formats import files
from engine.model.limits import BadInput
from engine.play.endings import UNILATERAL
from engine.play.game import Game, GameRecord
from engine.play.verification import divergence
from engine.rules.registry import ruleset_named, shareable

_TERMS = "kind", "players", "undo", "replay", "secure"
"""The parts of a sitting that neither player may change."""


def turn_file_name(record: GameRecord, seat: str) -> str:
    """The name of a file for a seat. It counts hand-overs, since the number of orders is a secret."""
    sitting = record.sitting
    handovers = 1 + sum(move.seat != following.seat for move, following in pairwise(record.moves))
    part = "bid" if sitting.bid else f"turn {record.turn}.{handovers} for {record.scenario.seats[seat].title}"
    # The title is cut short, so that a long one cannot crowd out what tells the files apart.
    title = (sitting.stem or record.scenario.about.title)[:60]
    stem = file_name(f"{title} {sitting.match[:4]} {part}")
    return f"{stem}.game.json"


def check_turn_file(received: GameRecord, kept: GameRecord | None) -> str | None:
    """The seat that a turn file is for. Raises `BadInput` if the file has been altered.

    Its orders must give just what it records. `kept` is its match as this computer last had it, if it has: the file
    must be an earlier moment of that, or a later one in which only other seats have given orders.
    """
    ruleset = ruleset_named(received.scenario.ruleset)
    if fault := divergence(ruleset, received):
        raise BadInput(f"It has been altered, so it cannot be played. {fault}")
    if not received.begun_in_version_1 and any(move.order.kind == UNILATERAL for move in received.moves):
        raise BadInput("It has been altered, so it cannot be played. One player has ended the game without asking.")
    seat = _recipient(received, Game.resume(ruleset, received))
    if kept:
        fault = _changed_terms(received, kept) or _changed_orders(received, kept, seat)
        if fault:
            raise BadInput(f"It does not continue the file that you last sent. {fault}")
    return seat


def _recipient(record: GameRecord, game: Game) -> str | None:
    """The human who must decide or, if none must, the one who has seen least."""
    if game.decision and game.decision.seat in record.humans:
        return game.decision.seat
    return min(record.humans, key=lambda seat: record.sitting.watched.get(seat, 0), default=None)


def _changed_terms(received: GameRecord, kept: GameRecord) -> str | None:
    """A sentence on what has been changed that neither player may change, or None if nothing has."""
    if files.to_bytes(shareable(received.scenario)) != files.to_bytes(shareable(kept.scenario)):
        return "Its scenario has been changed."
    if received.seed != kept.seed:
        return "Its dice have been changed."
    same_rules = received.revision == kept.revision and received.begun_in_version_1 == kept.begun_in_version_1
    same_terms = all(getattr(received.sitting, term) == getattr(kept.sitting, term) for term in _TERMS)
    if not (same_rules and same_terms):
        return "The options of the match have been changed."
    if _comparable_campaign(received) != _comparable_campaign(kept):
        return "Its campaign has been changed."
    is_later = len(received.moves) > len(kept.moves)
    keeps_passwords = kept.sitting.passwords.items() <= received.sitting.passwords.items()
    if is_later and not keeps_passwords:
        return "A password has been changed."
    return None


def _comparable_campaign(record: GameRecord) -> tuple[object, ...]:
    """All that a record says of its campaign, in a form that can be compared."""
    campaign = record.campaign
    if campaign is None:
        return ()
    plan = files.to_bytes(campaign.plan.with_scenarios(shareable)) if campaign.plan else None
    return campaign.target, campaign.chapter, campaign.battles, campaign.carried, plan


def _changed_orders(received: GameRecord, kept: GameRecord, seat: str | None) -> str | None:
    """A sentence on how the orders fail to follow on from those that were kept, or None if they follow."""
    for number, (theirs, ours) in enumerate(zip(received.moves, kept.moves, strict=False), start=1):
        if theirs != ours:
            return f"Order {number} is not the one that was given."
    if any(move.seat == seat for move in received.moves[len(kept.moves) :]):
        return (
            "It has orders for your side that were not given on this computer. If you gave them on another, remove"
            " this match from the start page and open the file again."
        )
    return None
