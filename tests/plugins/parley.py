"""A tiny ruleset for tests, installed as any plug-in would be, and as unlike `tactical` as it can be.

Four seats each plot one move in secret. The plots are then carried out together. A band that is marched upon
decides, out of turn, whether to stand or to yield.
"""

from copy import deepcopy
from dataclasses import dataclass
from typing import Annotated, Literal

from engine.edit.edits import put
from engine.grid.hexes import Hex
from engine.model.fields import PER_TURN, Declared, RefersTo, UnitId, number
from engine.model.records import Country, Formation, Orders, Seat, Unit
from engine.model.schema import PaintedLayer, Schema
from engine.play.events import Event
from engine.play.orders import Decision, Option, Order
from engine.play.referee import Outcome, Referee
from engine.play.ruleset import Ruleset
from engine.play.triggers import Triggers
from engine.play.views import Counter, CounterFace, View

COUNTRIES = {"north": "blue", "east": "red", "south": "blue", "west": "red"}


class Band(Declared):
    spears: int = number(2, "Spears", 1, 6)
    banner: Annotated[str | None, RefersTo("banners")] = None
    camp: Hex | None = None


class Banner(Declared):
    beast: Literal["boar", "raven"] = "boar"


class Well(Declared):
    depth: int = number(3, "Depth", 1, 9)


class Settings(Declared):
    die: int = number(6, "Die", 2, 20)
    tribute: Annotated[tuple[int, ...], PER_TURN] = (1, 1)
    shrines: tuple[Hex, ...] = ()


class Plot(Order):
    kind = "plot"
    unit: UnitId
    to: Hex


class Wait(Order):
    kind = "wait"


class Answer(Order):
    kind = "answer"
    stand: bool


@dataclass
class ParleyView(View):
    turn: int
    last_turn: int
    scores: dict
    bands: list
    own: list
    plots: dict
    grid: object

    def counters(self):
        return self.bands

    def situation(self):
        return [("Plot", f"{seat}: {plot}") for seat, plot in self.plots.items()]


class ParleyReferee(Referee):
    def __init__(self, scenario, dice):
        self.scenario, self.dice, self.grid = scenario, dice, scenario.board.grid
        self.last_turn, self.settings = scenario.about.turns or 4, Settings(**scenario.settings)
        places = {unit.id: list(unit.at) for unit in scenario.units.values()}
        self.state = {"turn": 1, "places": places, "plots": {}, "marches": [], "lost": dict.fromkeys(scenario.sides, 0)}

        self.state["ended"], self.triggers = [], Triggers(scenario, dice)

    @property
    def turn(self):
        return self.state["turn"]

    @property
    def over(self):
        return bool(self.state["ended"]) or self.turn > self.last_turn

    def share_lost(self, side):
        bands = self.scenario.units_of_side(side)
        return sum(band.id not in self.state["places"] for band in bands) / len(bands)

    def enact(self, effect):
        self.state["ended"] = [effect.end.winner]
        yield Event("peace", self.turn, {})

    def begin(self):
        yield Event("turn", 1, {})
        yield from self.triggers.fire(self)

    def snapshot(self):
        return deepcopy(self.state) | {"triggers": self.triggers.snapshot()}

    def restore(self, snapshot):
        self.state = deepcopy(snapshot)
        self.triggers.restore(self.state.pop("triggers"))

    def side(self, unit):
        return self.scenario.side_of(self.scenario.units[unit])

    def seat(self, unit):
        country = self.scenario.formations[self.scenario.units[unit].formation].country
        return next(seat.id for seat in self.scenario.seats.values() if country in seat.countries)

    def bands(self, seat):
        return [unit for unit in sorted(self.state["places"]) if self.seat(unit) == seat]

    def defender(self):
        unit, to = self.state["marches"][0]
        places = sorted(self.state["places"].items())
        return next((other for other, at in places if at == to and self.side(other) != self.side(unit)), None)

    def decision(self):
        if self.over:
            return None
        if self.state["marches"]:
            options = Option("Yield", Answer, {"stand": False}), Option("Stand", Answer, {"stand": True})
            return Decision(self.seat(self.defender()), "challenge", "You are marched upon.", options)
        seat = next(seat for seat in self.scenario.seats if seat not in self.state["plots"])
        options = Option("Plot a march", Plot, choices={"unit": tuple(self.bands(seat))}), Option("Wait", Wait)
        return Decision(seat, "plot", "Plot in secret.", options)

    def refusal(self, order):
        if isinstance(order, Plot):
            if order.unit not in self.bands(self.decision().seat):
                return "That is not your band."
            if order.to not in self.grid.neighbours(Hex(*self.state["places"][order.unit])):
                return "A band marches one hex."
        return None

    def apply(self, order):
        yield from self.carry_out(order)
        yield from self.triggers.fire(self)

    def carry_out(self, order):
        state, turn = self.state, self.state["turn"]
        if isinstance(order, Answer):
            defender, (unit, _) = self.defender(), state["marches"].pop(0)
            spears = [Band(**self.scenario.units[one].data).spears for one in (unit, defender)]
            rolls = [count + self.dice.roll(self.settings.die) for count in spears] if order.stand else [1, 0]
            loser = defender if rolls[0] > rolls[1] else unit
            state["lost"][self.side(loser)] += 1 + order.stand
            yield Event("clash", turn, {"loser": loser, "rolls": rolls, "at": state["places"].pop(loser), "kills": 1})
        else:
            seat = self.decision().seat
            state["plots"][seat] = plot = [order.unit, list(order.to)] if isinstance(order, Plot) else None
            others = {other: {"seat": seat} for other in self.scenario.seats if other != seat}
            yield Event("plot", turn, {"seat": seat, "plot": plot}, others)
            if len(state["plots"]) < len(self.scenario.seats):
                return
            state["marches"] = [state["plots"][seat] for seat in self.scenario.seats if state["plots"][seat]]
            state["plots"] = {}
        while state["marches"] and not (state["marches"][0][0] in state["places"] and self.defender()):
            unit, to = state["marches"].pop(0)
            if unit in state["places"]:
                yield Event("march", turn, {"unit": unit, "path": [state["places"][unit], to]})
                state["places"][unit] = to
        state["turn"] += not state["marches"]

    def random_order(self, dice):
        decision = self.decision()
        if decision.kind == "challenge":
            return Answer(stand=dice.chance(0.5))
        if not self.bands(decision.seat) or dice.chance(0.2):
            return Wait()
        unit = dice.pick(self.bands(decision.seat))
        return Plot(unit=unit, to=dice.pick(self.grid.neighbours(Hex(*self.state["places"][unit]))))

    def scores(self):
        lost = self.state["lost"]
        return {side: sum(lost.values()) - lost[side] + self.triggers.awards[side] for side in self.scenario.sides}

    def view(self, seat):
        units = self.scenario.units
        bands = [
            Counter(unit, self.side(unit), units[unit].formation, Hex(*at), CounterFace("infantry", units[unit].title))
            for unit, at in sorted(self.state["places"].items())
        ]
        plots = {other: plot for other, plot in self.state["plots"].items() if seat in (None, other)}
        turn = min(self.state["turn"], self.last_turn)
        return ParleyView(turn, self.last_turn, self.scores(), bands, self.bands(seat), plots, self.grid)

    def outcome(self):
        if self.decision():
            return None
        scores = self.scores()
        winner = max(scores, key=scores.get) if len(set(scores.values())) > 1 else None
        winner = next(filter(None, self.state["ended"]), winner)
        return Outcome(winner, "Victory", "Winter has come.", self.last_turn, scores, dict(self.state["lost"]))


class Parley(Ruleset):
    id, title, revision = "parley", "Parley", 1
    orders = (Plot, Wait, Answer)
    schema = Schema(
        settings=Settings,
        tables={"units": Band},
        lists={"banners": Banner},
        markers={"well": Well},
        layers={"homeland": PaintedLayer("Homeland", "countries")},
        conditions=("turn", "losses", "chance", "fired"),
        effects=("points", "message", "end"),
    )

    def referee(self, scenario, dice):
        return ParleyReferee(scenario, dice)

    def computer_order(self, view, decision, level, dice):
        if decision.kind == "challenge":
            return Answer(stand=True)
        own = next((band for band in view.bands if band.id in view.own), None)
        enemies = [band.at for band in view.bands if own and band.side != own.side]
        if not enemies:
            return Wait()
        steps = view.grid.neighbours(own.at)
        return Plot(unit=own.id, to=min(steps, key=lambda at: min(view.grid.distance(at, one) for one in enemies)))

    def narrate(self, event, scenario):
        return f"{event.kind.capitalize()}: {event.facts}"

    def new_scenario(self, board):
        scenario = super().new_scenario(board)
        scenario.countries = {id: Country(id=id, name=id.title(), side=side) for id, side in COUNTRIES.items()}
        scenario.seats = {id: Seat(id=id, name=id.title(), countries=(id,)) for id in COUNTRIES}
        return scenario


def muster(scenario, places):
    """Give each country a band at each of its places."""
    for country, hexes in places.items():
        put("formations", Formation(id=country, country=country, orders=Orders(stance="attack"))).apply(scenario)
        bands = [Unit(id=f"{country}{number}", formation=country, at=at) for number, at in enumerate(hexes)]
        put("units", *bands).apply(scenario)
    return scenario
