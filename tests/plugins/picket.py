"""A small whole ruleset on the kernel. Each unit moves or attacks once a turn, and sees only two hexes."""

from dataclasses import dataclass

from engine.grid.hexes import Hex
from engine.model.fields import Declared, UnitId, number
from engine.model.schema import Schema
from engine.play.kernel.knowledge import SeatKnowledge
from engine.play.kernel.narrator import Narrator
from engine.play.kernel.referee import Handler, StandardReferee, never_refused
from engine.play.kernel.saving import Each, Part, Saveable, Saved
from engine.play.kernel.state import GameState
from engine.play.orders import Decision, Option, Order
from engine.play.ruleset import Ruleset
from engine.play.views import Counter, CounterFace, View

SIGHT = 2


class Strength(Declared):
    steps: int = number(2, "Steps", 1, 4)


class Advance(Order):
    """Go to the next hex or, if an enemy is there, attack him."""

    kind = "advance"
    unit: UnitId
    to: Hex


class EndTurn(Order):
    kind = "end_turn"


@dataclass
class Picket(Saveable):
    SAVED = ("at", "steps", "acted")

    id: str
    side: int
    at: Hex
    steps: int
    acted: bool = False


class PicketState(GameState):
    SAVED = (*GameState.SAVED, Saved("side", int), Saved("lost", list[int]), Saved("pickets", Each(Part())))

    def __init__(self, scenario, dice):
        super().__init__(scenario, dice)
        self.last_turn = scenario.about.turns or 6
        self.side = 0
        self.lost = [0, 0]
        self.pickets = {
            unit.id: Picket(unit.id, self.sides.index(side), unit.at, Strength(**unit.data).steps)
            for side in self.sides
            for unit in scenario.units_of_side(side)
        }

    def force(self, side):
        return [picket for picket in self.pickets.values() if picket.side == side and picket.steps]

    def has_units(self, side, to_come=True):
        return bool(self.force(side))

    def sees(self, side, at):
        return any(self.grid.distance(picket.at, at) <= SIGHT for picket in self.force(side))


class PicketView(SeatKnowledge, View):
    def __init__(self, state, seat):
        super().__init__(state, seat)
        self.turn = state.turn
        self.last_turn = state.last_turn
        self.scores = dict(zip(state.sides, reversed(state.lost), strict=True))

    def friend(self, unit):
        picket = self._state.pickets.get(unit)
        return picket if picket and picket.steps and self.is_friend(picket.side) else None

    def commanded(self, unit):
        picket = self.friend(unit)
        return picket if picket and picket.side == self._state.side and not picket.acted else None

    def counters(self):
        state = self._state
        return [
            Counter(
                picket.id, state.sides[picket.side], None, picket.at, CounterFace("infantry", strength=picket.steps)
            )
            for picket in state.force(0) + state.force(1)
            if self.is_friend(picket.side) or state.sees(self.own_side, picket.at)
        ]

    def reach(self, unit):
        picket = self.commanded(unit)
        friends = [counter.at for counter in self.counters() if self.friend(counter.id)]
        return [at for at in self.grid.neighbours(picket.at) if at not in friends] if picket else []


def advance_refusal(state, order):
    view = PicketView(state, state.side_seats[state.side][0])
    return None if order.to in view.reach(order.unit) else "Each of your units may go one hex, but not onto a friend."


def advance(state, order):
    picket = state.pickets[order.unit]
    picket.acted = True
    enemy = next((other for other in state.force(1 - picket.side) if other.at == order.to), None)
    if enemy:
        loser = enemy if state.dice.roll(6) + picket.steps > enemy.steps + 3 else picket
        loser.steps -= 1
        state.lost[loser.side] += 1
        yield state.public("clash", {"unit": picket.id, "loser": loser.id, "at": list(order.to), "kills": 1})
        return
    facts = {"unit": picket.id, "path": [list(picket.at), list(order.to)]}
    picket.at = order.to
    # A step may show an enemy or be seen by one, so it is never taken back in a match.
    yield state.private("move", facts | {"irrevocable": True}, to=state.audience(picket.side))


def end_turn(state, order):
    for picket in state.pickets.values():
        picket.acted = False
    state.side = 1 - state.side
    if state.side == 1:
        return
    if state.gets_another_turn():
        state.turn += 1
        yield state.public("turn", {})
    else:
        state.end("Night has fallen.")


HANDLERS = {Advance: Handler(advance_refusal, advance), EndTurn: Handler(never_refused, end_turn)}


class PicketReferee(StandardReferee):
    orders = (Advance, EndTurn)
    handlers = HANDLERS

    def open_game(self):
        yield self.state.public("turn", {})

    def pending(self):
        seat = self.state.side_seats[self.state.side][0]
        return Decision(seat, "turn", "Move or attack.", (Option("Advance", Advance), Option("End the turn", EndTurn)))

    def after_order(self, order):
        self.state.end_if_destroyed()
        return ()

    def result(self):
        state = self.state
        kills = state.lost[::-1]
        winner = state.winner(None if kills[0] == kills[1] else state.sides[kills.index(max(kills))])
        return state.outcome(winner, "Victory" if winner else "Draw", state.lost, [{"Kills": own} for own in kills])

    def view(self, seat):
        return PicketView(self.state, seat)

    def random_order(self, dice):
        return choose_order(self.view(self.pending().seat), dice, hunts=False)


def choose_order(view, dice, hunts):
    """Each unit in turn attacks if it `hunts` and can, and otherwise wanders."""
    enemies = [counter.at for counter in view.counters() if not view.friend(counter.id)]
    for counter in view.counters():
        if reach := view.reach(counter.id):
            targets = [at for at in reach if hunts and at in enemies]
            return Advance(unit=counter.id, to=dice.pick(targets or reach))
    return EndTurn()


SENTENCES = {"turn": "Turn {turn}.", "move": "{unit} moves to {to}.", "clash": "{loser} loses a step at {at}."}


class Pickets(Ruleset):
    id = "picket"
    title = "Picket"
    revision = 1
    orders = PicketReferee.orders
    schema = Schema(tables={"units": Strength}, objectives=False)
    narrate = Narrator(SENTENCES, {"unit": "units", "loser": "units"}).narrate

    def referee(self, scenario, dice):
        return PicketReferee(PicketState(scenario, dice))

    def computer_order(self, view, decision, level, dice):
        return choose_order(view, dice, hunts=True)
