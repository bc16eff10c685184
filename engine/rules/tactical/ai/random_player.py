"""The level `random`: any legal order, short of fleeing or ending the game."""

from collections.abc import Callable

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.tactical.schema.orders import (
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
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.view import TacticalView


def random_order(view: TacticalView, decision: Decision, refusal: Callable[[Order], str | None], dice: Dice) -> Order:
    """Each unit gets a few orders before it rests, and the go ends when all do."""
    grid = view.field.grid
    forms = [option.form for option in decision.options]
    anywhere = grid.hex(dice.roll(grid.size) - 1)

    def for_unit(unit: TacticalUnit) -> list[Order]:
        written = Write(unit=unit.id, duty=dice.pick(["move", "attack", "support"]), hexes=(anywhere,))
        if not view.turn:
            return [written, *[Redeploy(unit=unit.id, to=dice.pick(view.zone(unit) or [anywhere]))] * 3]
        enemy = grid.hex(dice.pick(view.contacts).cell) if view.contacts else anywhere
        nearby = grid.hex(dice.pick(list(view.planner.reach(unit))))
        return [
            *[Fire(unit=unit.id, at=enemy)] * 3,
            *[Move(unit=unit.id, to=nearby, abandon=True)] * 3,
            Move(unit=unit.id, to=enemy),
            Face(unit=unit.id, direction=dice.roll(6) - 1),
            Mount(unit=unit.id, mounted=not unit.mounted),
            Discipline(unit=unit.id, hold_fire=dice.chance(0.25)),
            written,
            Rest(unit=unit.id),
        ]

    ready = [unit for unit in view.active if (unit.points and not unit.resting) or not view.turn]
    orders: list[Order] = [EndTurn(), *[Defer()] * dice.chance(0.3)]
    if decision.kind == "air":
        orders = [Strike(), Strike(at=anywhere), Loiter()]
    elif ready:
        orders = for_unit(dice.pick(ready)) + [EndTurn()] * (not view.turn)
    while type(order := dice.pick(orders)) not in forms or refusal(order):
        orders.remove(order)
    return order
