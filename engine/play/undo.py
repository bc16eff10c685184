"""How far a player may take back his orders."""

from collections.abc import Sequence

from engine.play.game import Game, Move
from engine.play.orders import Decision
from engine.play.special_rules.choices import CHOICE


def is_same_go(earlier: Decision | None, later: Decision | None) -> bool:
    """Whether a seat still has the same decision before it, but for any question that the scenario has put to it."""
    if earlier and later and CHOICE in (earlier.kind, later.kind):
        return earlier.seat == later.seat
    return earlier == later


def undo_refusal(game: Game, moves: int, strict: bool) -> str | None:
    """Why the deciding seat may not go back to an earlier number of moves.

    Nobody goes back past a hand-over. In a `strict` game, nobody goes back past a roll or a sighting either,
    nor past a question or an answer that has shown him something.
    """
    earlier = game.rewound_to(moves)
    seat = game.decision.seat if game.decision else None
    same_turn = earlier.view(None).turn == game.view(None).turn
    if (
        len(earlier.moves) != moves
        or not same_turn
        or not is_same_go(earlier.decision, game.decision)
        or any(move.seat != seat for move in game.moves[moves:])
    ):
        return "Undo cannot go back past a hand-over."
    if not strict:
        return None
    if earlier.draws != game.draws:
        return "In a match, undo cannot go back past a roll of the dice."
    if refusal := _choice_refusal(earlier, game):
        return refusal
    for event in game.events[len(earlier.events) :]:
        if event.facts.get("irrevocable"):
            return f"In a match, this cannot be undone. {game.ruleset.narrate(event, game.scenario)}"
    if seat and _has_learned(earlier, game.moves[moves:], seat):
        return "In a match, undo cannot go back past a sighting, even of empty ground."
    return None


def _choice_refusal(earlier: Game, game: Game) -> str | None:
    """Why a match may not go back past a question, or past its answer. Only a bare choice of entry shows nothing."""
    if game.decision and game.decision.kind == CHOICE:
        return "In a match, undo cannot go back past a question that you have seen."
    if earlier.decision is None or earlier.decision.kind != CHOICE:
        return None
    # Even a yes or a no after which nothing seems to happen has told the player that much.
    seen = [event.kind for event in game.events[len(earlier.events) :] if event.seen_by(earlier.decision.seat)]
    if seen != ["entry"]:
        return "In a match, an answer stands once you have seen what comes of it."
    return None


def _has_learned(earlier: Game, moves: Sequence[Move], seat: str) -> bool:
    """Whether any of some moves, given again to an earlier game, shows a seat an enemy or ground that is new."""
    view = earlier.view(seat)
    scouted = view.scouted()
    known = {counter.id for counter in view.counters()}
    for move in moves:
        earlier.apply(move.order)
        view = earlier.view(seat)
        if any(counter.id not in known for counter in view.counters()):
            return True
        scouted_now = view.scouted()
        if scouted is not None and scouted_now is not None and (scouted_now > scouted).any():
            return True
    return False
