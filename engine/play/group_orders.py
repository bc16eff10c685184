"""Giving one order to a whole stack or formation."""

from collections.abc import Iterator, Sequence
from typing import Literal

from engine.grid.hexes import Hex
from engine.model.fields import describe
from engine.play.game import Game
from engine.play.orders import Order

Scope = Literal["unit", "stack", "formation"]


def subject(form: type[Order]) -> str | None:
    """The field that names the unit to which a kind of order is given."""
    return next((field.name for field in describe(form).fields if field.table == "units"), None)


def in_scope(game: Game, unit: str, scope: Scope) -> list[str]:
    """A unit of the deciding seat's, and then the others of its stack or formation."""
    counters = game.view(game.decision.seat).counters() if game.decision else []
    first = next((counter for counter in counters if counter.id == unit and counter.formation), None)
    if first is None or scope == "unit":
        return [unit]
    alike = (
        counter
        for counter in counters
        if (counter.at == first.at if scope == "stack" else counter.formation == first.formation)
    )
    return [unit, *(counter.id for counter in alike if counter is not first)]


def spread(
    game: Game, order: Order, scope: Scope, at: Hex | None = None, company: Sequence[str] = ()
) -> Iterator[Order]:
    """The order for each unit in scope, or in `company`, that can obey it. Give each before asking for the next.

    An order that came from pointing `at` a hex becomes whichever of its kind each unit could be given there.
    """
    field = subject(type(order))
    decision = game.decision
    units = [*in_scope(game, getattr(order, field), scope), *company] if field else []
    others = list(dict.fromkeys(units))[1:]
    yield order
    for unit in others:
        if game.decision is None or game.decision != decision or field is None:
            return
        same = order.model_copy(update={field: unit})
        offered = (
            [preview.order for preview in game.view(game.decision.seat).previews(unit, at) if not preview.warning]
            if at
            else []
        )
        facing = at is not None and any(part.kind == "direction" for part in describe(type(order)).fields)
        choices = [*[same] * (not facing), *(one for one in offered if type(one) is type(order))]
        yield from [one for one in choices if game.refusal(one) is None][:1]
