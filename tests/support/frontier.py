"""A small skirmish, set up by hand and fought through real orders."""

import numpy as np

from engine.edit.edits import PaintIds
from engine.edit.paint import paint
from engine.grid.hexes import Hex
from engine.model.records import Formation, Marker, Objective, Orders, Unit
from engine.model.triggers import Trigger
from engine.model.victory import Goal
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.skirmish.schema.orders import Announce, Capture, EndTurn, Fire, Move, RequestMoves, Return
from engine.rules.skirmish.schema.settings import TYPES
from tests.support.arena import of_kind
from tests.support.makers import blank

RULES = ruleset_named("skirmish")
COUNTRIES = ("aldria", "brevia", "corvany", "dravik")
INSTALLATIONS = {
    "aldria": [(10, 2), (12, 0), (12, 6)],
    "brevia": [(1, 2), (0, 5), (0, 7)],
    "corvany": [(10, 23), (12, 19), (12, 25)],
    "dravik": [(1, 23), (0, 18), (0, 20)],
}
YARDS = {"league": (6, 0), "pact": (7, 25)}


class Frontier:
    """Column 4 runs due north and south, so that a difference of rows is a range. Types are numbered 1 to 5.

    The land under a unit becomes its own, and no land is demilitarised. Every order is for `moves`, unless None.
    """

    def __init__(self, *at_war, moves=7, weather="fine", **variants):
        self.scenario = scenario = blank(14, 26, ruleset="skirmish")
        self.board, at_war = scenario.board, at_war or ("aldria", "corvany")
        cols, rows = self.board.grid.split(np.arange(self.board.grid.size))
        for id, (headquarters, *depots) in INSTALLATIONS.items():
            quarter = ((cols > 6) == (headquarters[0] > 6)) & ((rows > 12) == (headquarters[1] > 12))
            PaintIds("country", np.flatnonzero(quarter), id).apply(scenario)
            self.mark(f"{id}_hq", "headquarters", headquarters, country=id)
            for number, at in enumerate(depots, start=1):
                self.mark(f"{id}_{number}", "repair_depot", at, country=id)
            if id not in at_war:
                country = scenario.countries[id]
                scenario.countries[id] = country.but(side=None).with_data(alliance=country.side)
                del scenario.seats[id]
        for side, at in YARDS.items():
            self.mark(side, "rebuilding_yard", at, side=side)
        scenario.settings |= variants
        self.rules("borders", dmz_depth=0)
        if weather:
            scenario.environment = {"fine": 0, "overcast": 0, "foul": 0, weather: 1}
        if moves is not None:
            self.rules("moves", base=moves - 1, die=1, fine=0, foul=0, low=0, high=0)

    def mark(self, id, kind, at, **data):
        self.scenario.markers[id] = Marker(id=id, kind=kind, at=at, data=data)

    def rules(self, section, **values):
        self.scenario.settings[section] = self.scenario.settings[section] | values

    def house_rule(self, table, row, **values):
        self.rules(table, **{row: self.scenario.settings[table][row] | values})

    def sure(self, result, both=False):
        """The stronger unit in a duel always hits, or else `both` do, and always with one result."""
        destroy = 100 * (result == "destroyed")
        self.rules("duels", hit=[100 * both], hit_per_firepower=100 * (not both), aggressor=0, low=0, high=0)
        self.rules("duels", least_hit=0, most_hit=100, least_destroy=destroy, most_destroy=destroy)
        return self

    def paint(self, entry, *rows, col=4):
        paint(self.board, self.board.grid.cells(Hex(col, row) for row in rows), entry).apply(self.scenario)

    def across(self, entry, *rows):
        for col in range(self.board.grid.columns):
            self.paint(entry, *rows, col=col)

    def add(self, country, row, type=3, col=4, division="", **orders):
        scenario, id, formation = self.scenario, f"u{len(self.scenario.units)}", country + division
        ordered = Orders(**{"stance": "attack"} | orders)
        scenario.formations.setdefault(formation, Formation(id=formation, country=country, orders=ordered))
        scenario.units[id] = Unit(id=id, formation=formation, at=(col, row), data={"type": TYPES[type - 1]})
        PaintIds("country", self.board.grid.cells([Hex(col, row)]), country).apply(scenario)
        return id

    def amend(self, formation, **changes):
        self.scenario.formations[formation] = self.scenario.formations[formation].but(**changes)

    def lead(self, unit, role, rating):
        leader = {"name": "Orlov", "role": role, "rating": rating}
        self.scenario.units[unit] = self.scenario.units[unit].but(leader=leader)

    def mine(self, side, *hexes):
        self.scenario.sides[side] = self.scenario.sides[side].but(minefields=hexes)

    def objective(self, id, at, **more):
        self.scenario.objectives[id] = Objective(id=id, at=at, **more)

    def goal(self, side, secret=False, **aim):
        id = f"g{len(self.scenario.goals)}"
        self.scenario.goals[id] = Goal(id=id, side=side, aim=aim, secret=secret)

    def trigger(self, when, *then):
        id = f"t{len(self.scenario.triggers)}"
        self.scenario.triggers[id] = Trigger(id=id, when=[when] if when else [], then=then)

    def about(self, **changes):
        self.scenario.about = self.scenario.about.but(**changes)

    def start(self, seed=1, country="aldria"):
        """A country at war with no units gets one out of the way."""
        manned = {one.country for one in self.scenario.formations.values()}
        for id, (headquarters, *_) in INSTALLATIONS.items():
            if self.scenario.countries[id].side and id not in manned:
                self.add(id, 0 if headquarters[1] < 12 else 25, col=headquarters[0] - 1, stance="stay")
        game = Game(RULES, self.scenario, seed)
        return turn_of(game, country) if country else game

    def trials(self, count=300, country="aldria"):
        first = self.start(country=None)
        return (turn_of(first.again(seed), country) if country else first.again(seed) for seed in range(count))


def in_turn(game):
    return next(event.facts["country"] for event in reversed(game.events) if event.kind == "go")


def pass_turn(game):
    while game.decision.kind == "return":
        game.apply(Return(to=game.decision.hexes[0]))
    return game.apply(EndTurn())


def play_turn(game, level="strong"):
    """The computer plays the rest of a country's turn."""
    goes = len(of_kind(game.events, "go"))
    while game.decision and len(of_kind(game.events, "go")) == goes:
        game.apply(game.computer_order(level))
    return game


def turn_of(game, country):
    while game.decision and in_turn(game) != country:
        pass_turn(game)
    return game


def next_turn(game, country="aldria"):
    pass_turn(game)
    return turn_of(game, country)


def moving(game):
    if game.decision.kind == "orders":
        game.apply(RequestMoves())
    return game


def drive(game, unit, row, col=4):
    """The moves that it took."""
    return moving(game).apply(Move(unit=unit, to=(col, row)))[0].facts["moves"]


def announced(game, *units):
    moving(game).apply(Announce(units=units))
    return game


def duel(game, unit, target):
    return (game if game.decision.kind == "fire" else announced(game, unit)).apply(Fire(unit=unit, target=target))


def storm(game, unit, country):
    col, row = INSTALLATIONS[country][0]
    drive(game, unit, row, col)
    return announced(game, unit).apply(Capture(unit=unit))


def status(game, unit):
    return game.position().state["vehicles"][unit][2]


def morale(game, country):
    return game.position().state["morale"][country]


def with_morale(game, **countries):
    position = game.position()
    position.state["morale"] |= countries
    altered = Game(RULES, game.scenario, game.seed, position)
    altered.events = list(game.events)
    return altered


def editions(game):
    return [event for event in game.events if event.kind == "news"]
