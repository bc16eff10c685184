"""How far a player may take back his orders."""

from collections.abc import Sequence

from engine.play.game import Game, Move


def undo_refusal(game: Game, moves: int, strict: bool) -> str | None:
    """Why the deciding seat may not go back to an earlier number of moves.

    Nobody goes back past a hand-over. In a `strict` game, nobody goes back past a roll or a sighting either.
    """
    earlier = game.rewound_to(moves)
    seat = game.decision.seat if game.decision else None
    same_turn = earlier.view(None).turn == game.view(None).turn
    if (
        len(earlier.moves) != moves
        or not same_turn
        or earlier.decision != game.decision
        or any(move.seat != seat for move in game.moves[moves:])
    ):
        return "Undo cannot go back past a hand-over."
    if not strict:
        return None
    if earlier.draws != game.draws:
        return "In a match, undo cannot go back past a roll of the dice."
    for event in game.events[len(earlier.events) :]:
        if event.facts.get("irrevocable"):
            return f"In a match, this cannot be undone. {game.ruleset.narrate(event, game.scenario)}"
    if seat and _has_learned(earlier, game.moves[moves:], seat):
        return "In a match, undo cannot go back past a sighting, even of empty ground."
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
