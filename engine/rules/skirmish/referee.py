"""Runs a skirmish."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.referee import Outcome, Referee
from engine.rules.skirmish import capture, decisions, duels, movement, turns, workshops
from engine.rules.skirmish.computer.aimless import aimless_order
from engine.rules.skirmish.orders import (
    Announce,
    AnnounceAll,
    Capture,
    Consent,
    Fire,
    Move,
    Place,
    Ready,
    Rebuild,
    Repair,
    RequestMoves,
    Return,
    Scrap,
)
from engine.rules.skirmish.refusals import refusal
from engine.rules.skirmish.stage import SkirmishStage
from engine.rules.skirmish.view import SkirmishView
from engine.rules.skirmish.war import War


class SkirmishReferee(Referee):
    ends_early = True

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self._war = War(scenario, dice)

    @property
    def chronicle(self) -> Chronicle:
        return self._war.chronicle

    def begin(self) -> Iterator[Event]:
        yield from turns.begin(self._war)
        if self._war.ending:
            yield from turns.finish(self._war)

    def snapshot(self) -> Data:
        return self._war.snapshot()

    def restore(self, snapshot: Data) -> None:
        self._war.restore(snapshot)

    def decision(self) -> Decision | None:
        return None if self._war.ending else decisions.pending(self._war)

    def refusal(self, order: Order) -> str | None:
        return refusal(self._war, order)

    def apply(self, order: Order) -> Iterator[Event]:
        """The war is not decided, and no trigger fires, until a duel's reports are settled."""
        war = self._war
        yield from self._carry_out(order)
        if war.day and not war.casualties and not war.ending:
            capture.decide(war)
            yield from war.triggers.fire(SkirmishStage(war))
        war.entered.clear()
        if war.ending:
            yield from turns.finish(war)

    def _carry_out(self, order: Order) -> Iterator[Event]:
        war = self._war
        match order:
            case Move():
                yield from movement.move(war, war.vehicles[order.unit], order.to)
            case RequestMoves():
                yield from movement.request_moves(war)
            case Announce() | AnnounceAll():
                named = [one for one in war.acting() if isinstance(order, Announce) and one.id in order.units]
                named = named or [one for one in war.acting() if decisions.can_fire(war, one)]
                war.turn.phase, war.turn.announced = "fire", [one.id for one in named]
                yield war.event("announce", {"country": war.country, "hexes": [war.place(one.cell) for one in named]})
            case Fire():
                yield from duels.fight(war, war.vehicles[order.unit], war.vehicles[order.target])
                yield from workshops.report(war)
            case Capture():
                yield from capture.capture(war, war.vehicles[order.unit])
            case Repair():
                yield from workshops.admit(war, war.realm.posts[order.depot])
            case Rebuild():
                yield from workshops.ask_for_yard(war)
            case Consent():
                yield from workshops.consent(war, order.agree)
            case Scrap():
                yield from workshops.scrap(war)
            case Return() | Place():
                vehicle = war.vehicles[order.unit] if isinstance(order, Place) else workshops.finished(war)
                assert vehicle is not None
                path = [war.place(vehicle.cell), list(order.to)]
                war.put(vehicle, war.grid.cell(order.to))
                yield war.about(order.kind, vehicle, {"path": path})
                yield from turns.call_back(war) if isinstance(order, Return) else ()
            case Ready():
                yield from turns.confirm_setup(war)
            case _:
                yield from turns.end_turn(war)

    def end_early(self, cause: str, winner: str | None) -> Iterator[Event]:
        self._war.ending = cause
        self._war.victor = winner or ""
        yield from turns.finish(self._war)

    def random_order(self, dice: Dice) -> Order:
        decision = decisions.pending(self._war)
        return aimless_order(self.view(decision.seat), decision, dice)

    def view(self, seat: str | None) -> SkirmishView:
        return SkirmishView(self._war, seat)

    def outcome(self) -> Outcome | None:
        return capture.outcome(self._war) if self._war.ending else None
