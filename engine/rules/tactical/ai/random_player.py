"""The level `random`: any legal order, short of fleeing or ending the game."""

from engine.grid.hexes import DIRECTIONS, Hex
from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.mechanics.planning import Planner
from engine.rules.tactical.mechanics.refusals import refusal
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

_FAVOURED = 3
"""How many times likelier than others are the orders that make something happen."""
_DEFERRING = 0.3
_HOLDING_FIRE = 0.25


def _orders_for(knowledge: TacticalKnowledge, unit: TacticalUnit, anywhere: Hex, dice: Dice) -> list[Order]:
    """Orders that a unit might be given, some of which may not be legal. A likelier one is listed more often."""
    grid = knowledge.grid
    written = Write(unit=unit.id, duty=dice.pick(["move", "attack", "support"]), hexes=(anywhere,))
    if not knowledge.turn:
        place = dice.pick(knowledge.setup_zone(unit) or [anywhere])
        return [written, *[Redeploy(unit=unit.id, to=place)] * _FAVOURED, EndTurn()]
    enemy = grid.hex(dice.pick(knowledge.enemies).cell) if knowledge.enemies else anywhere
    nearby = grid.hex(dice.pick(list(knowledge.reach(unit))))
    return [
        *[Fire(unit=unit.id, at=enemy)] * _FAVOURED,
        *[Move(unit=unit.id, to=nearby, abandon=True)] * _FAVOURED,
        Move(unit=unit.id, to=enemy),
        Face(unit=unit.id, direction=dice.pick(DIRECTIONS)),
        Mount(unit=unit.id, mounted=not unit.mounted),
        Discipline(unit=unit.id, hold_fire=dice.chance(_HOLDING_FIRE)),
        written,
        Rest(unit=unit.id),
    ]


def _candidates(knowledge: TacticalKnowledge, decision: Decision, dice: Dice) -> list[Order]:
    # Both are rolled whether or not they are needed, and recorded games depend on that.
    anywhere = knowledge.grid.hex(dice.roll(knowledge.grid.size) - 1)
    may_defer = dice.chance(_DEFERRING)
    if decision.kind == "air":
        return [Strike(), Strike(at=anywhere), Loiter()]
    ready = knowledge.active_units()
    if knowledge.turn:
        ready = [unit for unit in ready if unit.points and not unit.resting]
    if ready:
        return _orders_for(knowledge, dice.pick(ready), anywhere, dice)
    return [EndTurn(), Defer()] if may_defer else [EndTurn()]


def random_order(planner: Planner, decision: Decision, dice: Dice) -> Order:
    """Any legal order. Each unit gets a few before it rests, and the activation ends when all have."""
    forms = [option.form for option in decision.options]
    candidates = _candidates(planner.knowledge, decision, dice)
    while True:
        order = dice.pick(candidates)
        if type(order) in forms and not refusal(planner, order):
            return order
        candidates.remove(order)
