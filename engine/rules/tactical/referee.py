"""A running tactical game: whose go it is, and what each order sets in motion."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.orders import Decision, IllegalOrder, Option, Order
from engine.play.referee import Outcome, Referee
from engine.rules.tactical import turns
from engine.rules.tactical.assault import Melee
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.fire import bombard, fire_volley, reactions
from engine.rules.tactical.gunnery import Mission
from engine.rules.tactical.movement import march
from engine.rules.tactical.orders import Discipline, EndTurn, Face, Fire, Leave, Mount, Move, Redeploy, Rest, UnitOrder
from engine.rules.tactical.troops import Troop
from engine.rules.tactical.victory import outcome
from engine.rules.tactical.view import TacticalView

_OPTIONS = (
    Option("Move", Move),
    Option("Fire", Fire),
    Option("Face", Face),
    Option("Mount", Mount, {"mounted": True}),
    Option("Dismount", Mount, {"mounted": False}),
    Option("Hold fire", Discipline, {"hold_fire": True}),
    Option("Auto-fire", Discipline, {"hold_fire": False}),
    Option("Exit", Leave, {"by_exit": True}),
    Option("Flee", Leave, {"by_exit": False}),
    Option("Done", Rest),
    Option("End turn", EndTurn),
)
_SETUP = (Option("Place", Redeploy), *_OPTIONS[2:5], Option("Ready", EndTurn))


class TacticalReferee(Referee):
    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self._battle, self._dice = Battle(scenario, dice), dice
        self._views: dict[str | None, TacticalView] = {}

    def begin(self) -> Iterator[Event]:
        battle = self._battle
        choosing = {
            battle.seat_of[one.formation] for one in battle.troops.values() if battle.scenario.setup_zone(one.formation)
        }
        battle.waiting = [seat for seat in battle.seats if seat in choosing]
        yield from turns.next_go(self._battle, self._dice)

    def snapshot(self) -> Data:
        return self._battle.snapshot()

    def restore(self, snapshot: Data) -> None:
        self._battle.restore(snapshot)

    def decision(self) -> Decision | None:
        if self._battle.ending:
            return None
        if not self._battle.turn:
            return Decision(self._battle.waiting[0], "setup", "Arrange your units within their set-up zones.", _SETUP)
        return Decision(self._battle.waiting[0], "orders", "Move and fire your units, then end the turn.", _OPTIONS)

    def view(self, seat: str | None) -> TacticalView:
        if seat not in self._views:
            self._views[seat] = TacticalView(self._battle, seat)
        return self._views[seat]

    def outcome(self) -> Outcome | None:
        return outcome(self._battle) if self._battle.ending else None

    @property
    def _acting(self) -> TacticalView:
        return self.view(self._battle.waiting[0])

    def refusal(self, order: Order) -> str | None:
        if not isinstance(order, UnitOrder):
            return None
        troop, planner = self._acting.own(order.unit), self._acting.planner
        if troop is None:
            return "You command no such unit."
        try:
            match order:
                case Face() | Mount() if not self._battle.turn and not self._acting.zone(troop):
                    return "The unit has no set-up zone, so it starts as the designer left it."
                case Leave():
                    planner.leave(troop, order.by_exit)
                case Redeploy():
                    planner.redeploy(troop, order.to)
                case Move():
                    planner.move(troop, order.to)
                case Fire():
                    planner.fire(troop, order.at, order.target)
                case Mount():
                    planner.mount(troop, order.mounted)
                case Face() if order.direction not in range(6):
                    return "There are six directions, numbered 0 to 5."
                case Discipline() if order.hold_fire == troop.hold_fire:
                    return "The unit already has that order."
                case Rest() if troop.resting:
                    return "The unit is already done for the turn."
        except IllegalOrder as refusal:
            return str(refusal)
        return None

    def apply(self, order: Order) -> Iterator[Event]:
        battle = self._battle
        if isinstance(order, UnitOrder):
            yield from self._carry_out(order, battle.troops[order.unit])
            yield from turns.settle(battle) if battle.turn else ()
        else:
            battle.waiting.pop(0)
            yield from turns.next_go(battle, self._dice)
        self._views.clear()

    def _carry_out(self, order: UnitOrder, troop: Troop) -> Iterator[Event]:
        battle, dice, planner = self._battle, self._dice, self._acting.planner
        match order:
            case Move():
                route = planner.move(troop, order.to)
                if route.assault:
                    yield from Melee(battle, dice, troop, route.steps[0][0]).fight()
                else:
                    yield from march(battle, dice, troop, route.steps)
            case Fire():
                planned = planner.fire(troop, order.at, order.target)
                if isinstance(planned, Mission):
                    yield from bombard(battle, dice, troop, battle.field.grid.cell(order.at), planned)
                else:
                    yield from fire_volley(battle, dice, troop, battle.troops[planned[0].id], planned[1], auto=False)
                yield from reactions(battle, dice, troop)
            case Face():
                troop.facing = order.direction
            case Leave():
                battle.exited[troop.side] += troop.value * order.by_exit
                battle.remove(troop)
                facts: Data = {"unit": troop.id, "at": battle.where(troop.cell)}
                yield battle.event("exit", facts) if order.by_exit else battle.local("flee", facts, troop)
            case Redeploy():
                battle.place(troop, battle.field.grid.cell(order.to))
                battle.starts[troop.id] = troop.cell
            case Mount() if not battle.turn:
                troop.mounted = order.mounted
            case Mount():
                troop.mounted, troop.remounted = order.mounted, True
                troop.points = troop.mover.speed
                battle.look(troop)
                facts = {"unit": troop.id, "mounted": order.mounted, "at": battle.where(troop.cell)}
                yield battle.local("mount", facts, troop)
            case Discipline():
                troop.hold_fire = order.hold_fire
            case Rest():
                troop.resting = True

    def random_order(self, dice: Dice) -> Order:
        """Each unit gets a few orders before it rests, and the turn ends when all do."""
        view, grid = self._acting, self._battle.field.grid
        if not view.turn:
            moves = [Redeploy(unit=troop.id, to=at) for troop in view.commanded for at in view.reach(troop.id)]
            return dice.pick(moves) if moves and dice.chance(0.8) else EndTurn()
        ready = [troop for troop in view.commanded if troop.points and not troop.resting]
        if not ready:
            return EndTurn()
        troop = dice.pick(ready)
        enemy = grid.hex(dice.pick(view.contacts).cell if view.contacts else dice.roll(grid.size) - 1)
        nearby = grid.hex(dice.pick(list(view.planner.reach(troop))))
        orders: list[Order] = [
            *[Fire(unit=troop.id, at=enemy)] * 3,
            *[Move(unit=troop.id, to=nearby)] * 3,
            Move(unit=troop.id, to=enemy),
            Face(unit=troop.id, direction=dice.roll(6) - 1),
            Mount(unit=troop.id, mounted=not troop.mounted),
            Discipline(unit=troop.id, hold_fire=dice.chance(0.25)),
            Rest(unit=troop.id),
        ]
        while self.refusal(order := dice.pick(orders)):
            orders.remove(order)
        return order
