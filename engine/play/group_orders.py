"""Giving one order to a whole stack or formation."""

from collections.abc import Iterator, Sequence
from typing import Literal

from engine.grid.hexes import Hex
from engine.model.fields import describe
from engine.play.game import Game
from engine.play.orders import Order
from engine.play.views import View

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
    if scope == "stack":
        alike = [counter for counter in counters if counter.at == first.at]
    else:
        alike = [counter for counter in counters if counter.formation == first.formation]
    return [unit, *(counter.id for counter in alike if counter is not first)]


def spread(
    game: Game, order: Order, scope: Scope, at: Hex | None = None, company: Sequence[str] = ()
) -> Iterator[Order]:
    """The order for each unit in scope, or in `company`, that can obey it. Give each before asking for the next.

    An order that came from pointing `at` a hex becomes whichever of its kind each unit could be given there.
    """
    field = subject(type(order))
    if field is None:
        yield order
        return
    decision = game.decision
    _, *others = dict.fromkeys([*in_scope(game, getattr(order, field), scope), *company])
    yield order
    for unit in others:
        if decision is None or game.decision != decision:
            return
        for candidate in _like_orders(game.view(decision.seat), order.model_copy(update={field: unit}), unit, at):
            if game.refusal(candidate) is None:
                yield candidate
                break


def _like_orders(view: View, same: Order, unit: str, at: Hex | None) -> list[Order]:
    """What another unit might be given in place of an order, best first. `same` is that order, addressed to it."""
    if at is None:
        return [same]
    offered = [
        preview.order
        for preview in view.previews(unit, at)
        if type(preview.order) is type(same) and not preview.warning
    ]
    # To face the same hex, a unit that stands elsewhere needs another direction.
    if any(field.kind == "direction" for field in describe(type(same)).fields):
        return offered
    return [same, *offered]
