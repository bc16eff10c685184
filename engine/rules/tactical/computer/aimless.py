"""The level `random`: any legal order, short of fleeing or ending the game."""

from collections.abc import Callable

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.tactical.orders import (
    Defer,
    Discipline,
    EndTurn,
    Face,
    Fire,
    Loiter,
    Mount,
    Move,
    Redeploy,
    Rest,
    Strike,
    Write,
)
from engine.rules.tactical.troops import Troop
from engine.rules.tactical.view import TacticalView


def random_order(view: TacticalView, decision: Decision, refusal: Callable[[Order], str | None], dice: Dice) -> Order:
    """Each unit gets a few orders before it rests, and the go ends when all do."""
    grid, forms = view.field.grid, [option.form for option in decision.options]
    anywhere = grid.hex(dice.roll(grid.size) - 1)

    def for_unit(troop: Troop) -> list[Order]:
        written = Write(unit=troop.id, duty=dice.pick(["move", "attack", "support"]), hexes=(anywhere,))
        if not view.turn:
            return [written, *[Redeploy(unit=troop.id, to=dice.pick(view.zone(troop) or [anywhere]))] * 3]
        enemy = grid.hex(dice.pick(view.contacts).cell) if view.contacts else anywhere
        nearby = grid.hex(dice.pick(list(view.planner.reach(troop))))
        return [
            *[Fire(unit=troop.id, at=enemy)] * 3,
            *[Move(unit=troop.id, to=nearby, abandon=True)] * 3,
            Move(unit=troop.id, to=enemy),
            Face(unit=troop.id, direction=dice.roll(6) - 1),
            Mount(unit=troop.id, mounted=not troop.mounted),
            Discipline(unit=troop.id, hold_fire=dice.chance(0.25)),
            written,
            Rest(unit=troop.id),
        ]

    ready = [troop for troop in view.active if (troop.points and not troop.resting) or not view.turn]
    orders: list[Order] = [EndTurn(), *[Defer()] * dice.chance(0.3)]
    if decision.kind == "air":
        orders = [Strike(), Strike(at=anywhere), Loiter()]
    elif ready:
        orders = for_unit(dice.pick(ready)) + [EndTurn()] * (not view.turn)
    while type(order := dice.pick(orders)) not in forms or refusal(order):
        orders.remove(order)
    return order
