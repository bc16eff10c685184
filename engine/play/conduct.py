"""What a human player may do besides giving one order: give it to many units, and take it back."""

from collections.abc import Iterator, Sequence
from typing import Literal

from engine.grid.hexes import Hex
from engine.model.fields import describe
from engine.play.game import Game, Move
from engine.play.orders import Order

Scope = Literal["unit", "stack", "formation"]


def subject(form: type[Order]) -> str | None:
    """The field that names the unit to which a kind of order is given."""
    return next((field.name for field in describe(form).fields if field.table == "units"), None)


def in_scope(game: Game, unit: str, scope: Scope) -> list[str]:
    """A unit of the deciding seat's, and then the others of its stack or formation."""
    counters = game.view(game.decision.seat).counters() if game.decision else []
    first = next((one for one in counters if one.id == unit and one.formation), None)
    if first is None or scope == "unit":
        return [unit]
    alike = (one for one in counters if (one.at == first.at if scope == "stack" else one.formation == first.formation))
    return [unit, *(one.id for one in alike if one is not first)]


def spread(
    game: Game, order: Order, scope: Scope, at: Hex | None = None, company: Sequence[str] = ()
) -> Iterator[Order]:
    """The order for each unit in scope, or in `company`, that can obey it. Give each before asking for the next.

    An order that came from pointing `at` a hex becomes whichever of its kind each unit could be given there.
    """
    field, decision = subject(type(order)), game.decision
    units = [*in_scope(game, getattr(order, field), scope), *company] if field else []
    others = list(dict.fromkeys(units))[1:]
    yield order
    for unit in others:
        if game.decision is None or game.decision != decision or field is None:
            return
        same = order.model_copy(update={field: unit})
        offered = (
            [one.order for one in game.view(game.decision.seat).previews(unit, at) if not one.warning] if at else []
        )
        facing = at is not None and any(part.kind == "direction" for part in describe(type(order)).fields)
        choices = [*[same] * (not facing), *(one for one in offered if type(one) is type(order))]
        yield from [one for one in choices if game.refusal(one) is None][:1]


def undo_refusal(game: Game, moves: int, strict: bool) -> str | None:
    """Why the deciding seat may not go back to an earlier number of moves.

    Nobody goes back past a hand-over. In a `strict` game, nobody goes back past a roll or a sighting either.
    """
    earlier, seat = game.as_it_stood(moves), game.decision.seat if game.decision else None
    same_turn = earlier.view(None).turn == game.view(None).turn
    if (
        len(earlier.moves) != moves
        or not same_turn
        or earlier.decision != game.decision
        or any(move.seat != seat for move in game.moves[moves:])
    ):
        return "Undo cannot go back past a hand-over."
    if strict and earlier.draws != game.draws:
        return "In a match, undo cannot go back past a roll of the dice."
    if strict and (final := [one for one in game.events[len(earlier.events) :] if one.facts.get("irrevocable")]):
        return f"In a match, this cannot be undone. {game.ruleset.narrate(final[0], game.scenario)}"
    if strict and seat and _has_learned(earlier, game.moves[moves:], seat):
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
        if scouted is not None and (now := view.scouted()) is not None and (now > scouted).any():
            return True
    return False
