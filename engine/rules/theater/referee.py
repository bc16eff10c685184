"""Runs a theater game."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.orders import Decision, Option, Order
from engine.play.referee import Outcome, Referee
from engine.rules.theater import politics, postures, travel, turns
from engine.rules.theater.computer.player import choose_order
from engine.rules.theater.computer.skills import SKILLS
from engine.rules.theater.orders import (
    MISSIONS,
    Allot,
    Deploy,
    Directive,
    EndGame,
    EndTurn,
    Invade,
    Plot,
    Special,
    Travel,
)
from engine.rules.theater.refusals import refusal
from engine.rules.theater.stage import TheaterStage
from engine.rules.theater.view import TheaterView
from engine.rules.theater.war import War

_UNLISTED = tuple(Option(form.kind, form, listed=False) for form in (Travel, Plot, Deploy, Directive, Allot, Special))
_ENDINGS = (
    Option("End the game", EndGame, warning="The game will end now, with the victory level as it stands."),
    Option("End your orders", EndTurn),
)


class TheaterReferee(Referee):
    ends_early = True

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self._war = War(scenario, dice)

    @property
    def chronicle(self) -> Chronicle:
        return self._war.chronicle

    def begin(self) -> Iterator[Event]:
        yield from turns.begin(self._war)
        yield from self._wind_up()

    def snapshot(self) -> Data:
        return self._war.snapshot()

    def restore(self, snapshot: Data) -> None:
        self._war.restore(snapshot)

    def decision(self) -> Decision | None:
        war = self._war
        if war.now.ending:
            return None
        neutrals = {id: war.scenario.countries[id].title for id in politics.invadable(war, war.now.side)}
        invasions = (
            Option(f"Invade {name}", Invade, {"country": id}, warning=f"{name} will join the enemy at once.")
            for id, name in neutrals.items()
        )
        return Decision(war.seat, "orders", "Travel now, and plot your attacks.", (*_UNLISTED, *invasions, *_ENDINGS))

    def refusal(self, order: Order) -> str | None:
        return refusal(self._war, order)

    def apply(self, order: Order) -> Iterator[Event]:
        war = self._war
        if not isinstance(order, Travel | Plot | Deploy):
            war.now.given = [*war.now.given[-9:], order.kind]
        yield from self._carry_out(order)
        yield from war.triggers.fire(TheaterStage(war))
        politics.end_if_destroyed(war)
        yield from self._wind_up()

    def end_early(self, cause: str, winner: str | None) -> Iterator[Event]:
        self._war.now.ending = cause
        self._war.now.victor = winner
        yield from self._wind_up()

    def has_units(self, side: str) -> bool:
        return self._war.has_units(self._war.sides.index(side))

    def _wind_up(self) -> Iterator[Event]:
        self._war.entered = [set(), set()]
        if result := self.outcome():
            yield self._war.event("end", {"winner": result.winner, "cause": result.cause})

    def _carry_out(self, order: Order) -> Iterator[Event]:
        war = self._war
        match order:
            case Travel() | Plot() | Deploy():
                field = {Travel.kind: "travels", Plot.kind: "plots", Deploy.kind: "stances"}[order.kind]
                yield from self._direct(Directive.model_validate({field: [order]}))
            case Directive():
                yield from self._direct(order)
            case Allot():
                for sortie in order.sorties:
                    war.wings[sortie.aircraft].allotted = [*sortie.numbers, *[0] * len(MISSIONS)][: len(MISSIONS)]
            case Special():
                unused = {"campaign", "at"} if order.reserve is None else {"at"} if order.campaign else set()
                war.now.special[war.now.side] = order.model_dump(mode="json", exclude={"reason", *unused})
            case Invade():
                yield from politics.invade(war, war.now.side, order.country)
            case EndGame():
                war.now.ending = "The game was ended early."
            case _:
                yield from turns.end_orders(war)

    def _direct(self, order: Directive) -> Iterator[Event]:
        war = self._war
        for course in order.travels:
            yield from travel.travel(war, war.divisions[course.unit], list(map(war.grid.cell, course.path)))
        for course in order.plots:
            division, cells = war.divisions[course.unit], tuple(map(war.grid.cell, course.path))
            division.plot = division.plot if travel.plot_refusal(war, division, cells) else cells
        for stance in order.stances:
            postures.deploy(war.divisions[stance.unit], stance.deployments)

    def random_order(self, dice: Dice) -> Order:
        return choose_order(self._war, SKILLS["random"], dice)

    def view(self, seat: str | None) -> TheaterView:
        return TheaterView(self._war, seat)

    def outcome(self) -> Outcome | None:
        return politics.outcome(self._war) if self._war.now.ending else None
