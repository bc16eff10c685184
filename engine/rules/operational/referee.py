"""Runs an operational game."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.orders import Decision, Option, Order
from engine.play.referee import Outcome, Referee
from engine.rules.operational import assets, bridging, combat, deeds, movement, turns, victory
from engine.rules.operational.battle import Battle
from engine.rules.operational.computer.player import choose_order
from engine.rules.operational.computer.skills import SKILLS
from engine.rules.operational.orders import ORDERS, Act, Attack, Bridge, EndTurn, Lift, March, Move, Place, Shell
from engine.rules.operational.refusals import refusal
from engine.rules.operational.stage import OperationalStage
from engine.rules.operational.view import OperationalView

_OPTIONS = (
    *(Option(form.kind, form, listed=False) for form in ORDERS if form is not EndTurn),
    Option("End the turn", EndTurn),
)


class OperationalReferee(Referee):
    ends_early = True

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self._battle = Battle(scenario, dice)

    @property
    def chronicle(self) -> Chronicle:
        return self._battle.chronicle

    def begin(self) -> Iterator[Event]:
        yield from turns.begin(self._battle)
        yield from self._ending()

    def snapshot(self) -> Data:
        return self._battle.snapshot()

    def restore(self, snapshot: Data) -> None:
        self._battle.restore(snapshot)

    def decision(self) -> Decision | None:
        prompt = "Move, attack and place your assets, in any order."
        return None if self._battle.now.ending else Decision(self._battle.seat, "turn", prompt, _OPTIONS)

    def refusal(self, order: Order) -> str | None:
        return refusal(self._battle, order)

    def apply(self, order: Order) -> Iterator[Event]:
        battle = self._battle
        battle.now.aim = -1
        yield from self._carry_out(order)
        yield from battle.triggers.fire(OperationalStage(battle))
        battle.entered.clear()
        victory.end_if_destroyed(battle)
        yield from self._ending()

    def end_early(self, cause: str, winner: str | None) -> Iterator[Event]:
        self._battle.now.ending = cause
        self._battle.now.victor = winner
        yield from self._ending()

    def has_units(self, side: str) -> bool:
        return self._battle.has_units(self._battle.sides.index(side))

    def _ending(self) -> Iterator[Event]:
        if result := self.outcome():
            yield self._battle.event("end", {"winner": result.winner, "grade": result.grade, "cause": result.cause})

    def _carry_out(self, order: Order) -> Iterator[Event]:
        battle, regiments, cell = self._battle, self._battle.regiments, self._battle.grid.cell
        match order:
            case Move():
                yield from movement.move(battle, [regiments[id] for id in (order.unit, *order.company)], cell(order.to))
            case March():
                yield from self._march(order)
            case Attack():
                yield from combat.attack(battle, cell(order.at), [regiments[id] for id in order.units], order.support)
            case Act():
                yield from deeds.perform(battle, regiments[order.unit], order.deed)
            case Bridge():
                yield from bridging.carry_out(battle, regiments[order.unit], order.direction, order.work)
            case Shell():
                yield from assets.shell(battle, regiments[order.unit], cell(order.at), order.interdict)
            case Place():
                yield (assets.lift if isinstance(order, Lift) else assets.place)(
                    battle, order.country, order.asset, cell(order.at)
                )
            case _:
                yield from turns.end_turn(battle)

    def _march(self, order: March) -> Iterator[Event]:
        """A unit that cannot make its move gets the skip mark."""
        battle = self._battle
        for leg in order.legs:
            regiment, goal = battle.regiments[leg.unit], battle.grid.cell(leg.to)
            yield from movement.move(battle, [regiment], goal)
            regiment.skipped |= regiment.cell != goal or regiment.afloat
        battle.now.aim = battle.grid.cell(order.aim) if order.aim else -1
        for one in battle.forces[battle.now.side] if order.rest else ():
            one.skipped |= battle.commands(one.country)

    def random_order(self, dice: Dice) -> Order:
        return choose_order(self._battle, SKILLS["random"], dice)

    def view(self, seat: str | None) -> OperationalView:
        return OperationalView(self._battle, seat)

    def outcome(self) -> Outcome | None:
        return victory.outcome(self._battle) if self._battle.now.ending else None
