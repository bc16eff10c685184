"""A running tactical game: which orders are allowed, and what each sets in motion."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.orders import Decision, IllegalOrder, Order
from engine.play.referee import Outcome, Referee
from engine.rules.tactical import air, command, dispatches, turns
from engine.rules.tactical.assault import Melee
from engine.rules.tactical.battle import Battle, Go
from engine.rules.tactical.computer.aimless import random_order
from engine.rules.tactical.decisions import pending
from engine.rules.tactical.fire import bombard, fire_volley, lay_smoke, reactions
from engine.rules.tactical.losses import abandon
from engine.rules.tactical.missions import Mission, Screen
from engine.rules.tactical.movement import march, occupy
from engine.rules.tactical.orders import (
    Defer,
    Discipline,
    EndGame,
    Face,
    Fire,
    Leave,
    Loiter,
    Mount,
    Move,
    Redeploy,
    Rest,
    Strike,
    UnitOrder,
    Write,
)
from engine.rules.tactical.troops import Troop
from engine.rules.tactical.veterans import veterans
from engine.rules.tactical.victory import end_early, outcome
from engine.rules.tactical.view import TacticalView


class TacticalReferee(Referee):
    ends_early = True

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self._battle = Battle(scenario, dice)
        self._views: dict[str | None, TacticalView] = {}
        self._decision: Decision | None = None

    @property
    def chronicle(self) -> Chronicle:
        return self._battle.chronicle

    def begin(self) -> Iterator[Event]:
        battle = self._battle
        choosing = {
            battle.seat_of[id]
            for id in battle.formations()
            if battle.settings.written_orders or battle.scenario.setup_zone(id)
        }
        battle.waiting = [Go(seat) for seat in battle.seats if seat in choosing]
        yield from turns.next_go(battle)
        self._decision = pending(battle)

    def snapshot(self) -> Data:
        return self._battle.snapshot()

    def restore(self, snapshot: Data) -> None:
        self._battle.restore(snapshot)
        self._decision = pending(self._battle)

    def decision(self) -> Decision | None:
        return self._decision

    def view(self, seat: str | None) -> TacticalView:
        if seat not in self._views:
            self._views[seat] = TacticalView(self._battle, seat)
        return self._views[seat]

    def outcome(self) -> Outcome | None:
        return outcome(self._battle) if self._battle.ending else None

    def end_early(self, cause: str, winner: str | None) -> Iterator[Event]:
        yield from end_early(self._battle, cause, winner)
        self._decision = None
        self._drop_views()

    def has_units(self, side: str) -> bool:
        return self._battle.has_units(self._battle.sides.index(side))

    def veterans(self, dice: Dice) -> tuple[list[Formation], list[Unit]]:
        return veterans(self._battle, dice)

    @property
    def _acting(self) -> TacticalView:
        assert self._decision is not None
        return self.view(self._decision.seat)

    def refusal(self, order: Order) -> str | None:
        view = self._acting
        try:
            if isinstance(order, UnitOrder):
                return self._unit_refusal(order, view)
            if isinstance(order, Strike) and order.at and (stack := view.stack(view.planner.cell(order.at))):
                return "A strike is never ordered at friends." if stack[0].side == view.side else None
        except IllegalOrder as refusal:
            return str(refusal)
        if isinstance(order, Defer) and (len(self._battle.waiting) == 1 or not view.active):
            return "The last formation of a turn cannot defer." if view.active else "The formation has no units left."
        return None

    def _unit_refusal(self, order: UnitOrder, view: TacticalView) -> str | None:
        troop, planner = view.own(order.unit), view.planner
        if troop is None:
            return "You command no such unit."
        if not view.is_active(troop):
            reorganising = troop.formation in self._battle.reorganising
            return "Its formation is reorganising this turn." if reorganising else "It is not in the active formation."
        match order:
            case Move():
                planner.move(troop, order.to, order.abandon)
            case Fire():
                planner.fire(troop, order.at, order.target, order.smoke)
            case Rest() if troop.resting:
                return "The unit is already done for the turn."
            case Face() | Mount() if not view.turn and not view.zone(troop):
                return "The unit has no set-up zone, so it starts as the designer left it."
            case Leave():
                planner.leave(troop, order.by_exit)
            case Redeploy():
                planner.redeploy(troop, order.to)
            case Mount():
                planner.mount(troop, order.mounted)
            case Write():
                planner.write(troop, order)
            case Face() if order.direction not in range(6):
                return "There are six directions, numbered 0 to 5."
            case Discipline() if order.hold_fire == troop.hold_fire:
                return "The unit already has that order."
        return None

    def apply(self, order: Order) -> Iterator[Event]:
        battle = self._battle
        if isinstance(order, Rest):  # Nothing follows from it, and the views still hold.
            command.rest(battle, battle.troops[order.unit])
            return
        if isinstance(order, UnitOrder):
            yield from self._carry_out(order, battle.troops[order.unit])
            yield from turns.settle(battle) if battle.turn else ()
            self._decision = None if battle.ending else self._decision
        else:
            yield from self._pass_on(order)
            yield from turns.next_go(battle)
            self._decision = pending(battle)
        self._drop_views()

    def _drop_views(self) -> None:
        while self._views:
            self._views.popitem()[1].lapse()

    def _pass_on(self, order: Order) -> Iterator[Event]:
        battle = self._battle
        match order:
            case Strike():
                yield from air.fly(battle, None if order.at is None else battle.grid.cell(order.at))
                yield from turns.settle(battle)
            case Loiter():
                yield air.loiter(battle)
            case Defer():
                yield command.defer(battle)
            case EndGame():
                caller = battle.scenario.seats[battle.waiting[0].seat].title
                yield from end_early(battle, f"A halt has been called by {caller}.", None)
            case _:
                battle.waiting.pop(0)

    def _carry_out(self, order: UnitOrder, troop: Troop) -> Iterator[Event]:
        battle, planner = self._battle, self._acting.planner
        match order:
            case Move():
                route = planner.move(troop, order.to)
                if route.assault:
                    yield from Melee(battle, troop, route.steps[0][0]).fight()
                else:
                    yield from march(battle, troop, route.steps)
            case Fire():
                planned = planner.fire(troop, order.at, order.target, order.smoke)
                if isinstance(planned, Mission):
                    yield from bombard(battle, troop, battle.grid.cell(order.at), planned)
                elif isinstance(planned, Screen):
                    yield from lay_smoke(battle, troop, battle.grid.cell(order.at), planned)
                else:
                    yield from fire_volley(battle, troop, battle.troops[planned[0].id], planned[1], auto=False)
                yield from reactions(battle, troop)
            case Face():
                troop.facing = order.direction
            case Leave():
                yield from abandon(battle, troop)
                if troop.alive:
                    battle.exited[troop.side] += troop.value * order.by_exit
                    battle.depart(troop)
                    facts: Data = {"unit": troop.id, "at": battle.where(troop.cell)}
                    yield battle.event("exit", facts) if order.by_exit else battle.local("flee", facts, troop)
            case Redeploy():
                battle.place(troop, battle.grid.cell(order.to))
                battle.starts[troop.id] = troop.cell
            case Mount():
                yield from self._mount(troop, order.mounted)
            case Discipline():
                troop.hold_fire = order.hold_fire
            case Write():
                yield from dispatches.send(battle, troop, planner.write(troop, order))

    def _mount(self, troop: Troop, mounted: bool) -> Iterator[Event]:
        """Helicopters that have landed their passengers leave the game, and are no loss."""
        battle, landing = self._battle, troop.flying
        troop.mounted = mounted
        if landing:
            battle.departed[troop.id], troop.carrier, troop.carriers = [0, troop.carriers], None, 0
        troop.refit()
        if battle.turn:
            troop.remounted, troop.points = True, troop.allowance
            battle.look(troop)
            yield battle.local("mount", {"mounted": mounted, "landing": landing}, troop)
            yield from occupy(battle, troop)

    def random_order(self, dice: Dice) -> Order:
        assert self._decision is not None
        return random_order(self._acting, self._decision, self.refusal, dice)
