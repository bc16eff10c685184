"""A small theater war, set up by hand and fought through real orders."""

import numpy as np

from engine.edit.edits import PaintIds, put
from engine.edit.lay import lay_link
from engine.edit.paint import paint
from engine.grid.hexes import Grid, Hex
from engine.model.records import Country, Entry, Formation, Marker, Objective, Orders, Unit
from engine.model.triggers import Trigger
from engine.model.victory import Goal
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.theater.schema.orders import MISSIONS, Allot, EndTurn, Plot, Sortie, Travel
from engine.rules.theater.schema.settings import SKIES, TEMPERATURES
from tests.support.arena import of_kind
from tests.support.makers import blank, true_state

RULES = ruleset_named("theater")
RED, BLUE = "red", "blue"
GRID = Grid(12, 26)
EQUIPMENT = {"plain": (4, 0, 4), "light": (4, 0, 2), "gun": (0, 10, 4), "bunker": (0, 0, 99)}
"""Lethality, artillery and survivability. A hundred plain items have a lethality and survivability of 40."""


def at(place):
    """A bare number is a row of column 4, which runs due north and south."""
    return Hex(4, place) if isinstance(place, int) else Hex(*place)


def part(readiness=100, deployment="forward", **equipment):
    held = [{"type": type, "count": count} for type, count in (equipment or {"plain": 100}).items()]
    return {"readiness": readiness, "deployment": deployment, "equipment": held}


class Front:
    """Open ground in fair, mild weather. Red, the first side, owns the rows above 13, and each has a source.

    Nobody has false units or orbital recce. Unless it is `bloody`, tested equipment always survives.
    """

    def __init__(self, bloody=False, **settings):
        self.scenario = scenario = blank(GRID.columns, GRID.rows, ruleset="theater")
        self.board = scenario.board
        scenario.settings |= settings
        for id, figures in EQUIPMENT.items():
            self.entry("equipment", id, **dict(zip(("lethality", "artillery", "survivability"), figures, strict=True)))
        self.own(RED, range(13)), self.own(BLUE, range(13, GRID.rows))
        self.mark("supply_source", (11, 0)), self.mark("supply_source", (11, 25))
        for side in RED, BLUE:
            self.side(side, fair=0, cloudy=0, fewest_ghosts=0, most_ghosts=0)
        self.weather("fair", "mild")
        self.rules("combat", **{} if bloody else {"frailty": 0})

    def own(self, country, rows):
        cells = np.flatnonzero(np.isin(np.arange(GRID.size) // GRID.columns, rows))
        PaintIds("country", cells, country).apply(self.scenario)

    def occupy(self, side, *places):
        PaintIds("owner", GRID.cells(map(at, places)), side).apply(self.scenario)

    def rules(self, section, **values):
        self.scenario.settings[section] = self.scenario.settings[section] | values

    def weather(self, *kinds):
        self.rules("seasons", summer={one: 100 * (one in kinds) for one in SKIES + TEMPERATURES})

    def night(self):
        self.scenario.environment = self.scenario.environment | {"half": "PM"}

    def conditions(self, **fields):
        self.scenario.environment = self.scenario.environment | fields

    def date(self, start, **calendar):
        self.scenario.about = self.scenario.about.but(calendar={"start": start} | calendar)

    def objective(self, id, place, **fields):
        self.scenario.objectives[id] = Objective(id=id, name=id.title(), at=at(place), **fields)

    def goal(self, side, secret=False, **aim):
        id = f"g{len(self.scenario.goals)}"
        self.scenario.goals[id] = Goal(id=id, side=side, aim=aim, secret=secret)

    def on_turn(self, turn, *effects):
        id = f"t{len(self.scenario.triggers)}"
        self.scenario.triggers[id] = Trigger(id=id, when=[{"turn": {"turn": turn}}], then=effects)

    def amend(self, table, id, **fields):
        records = self.scenario.table(table)
        records[id] = records[id].but(**fields)

    def side(self, id, **data):
        self.scenario.sides[id] = self.scenario.sides[id].with_data(**data)

    def country(self, id, side=None, **data):
        """A new one is commanded by its side's seat."""
        countries, seats = self.scenario.countries, self.scenario.seats
        if id not in countries and side:
            seats[side] = seats[side].but(countries=(*seats[side].countries, id))
        countries[id] = countries.get(id, Country(id=id, name=id.title(), side=side)).with_data(**data)

    def entry(self, table, id, **data):
        put(table, Entry(id=id, name=id.title(), data=data)).apply(self.scenario)

    def aircraft(self, id, side, **data):
        """By default 100, with every rating but recce 5."""
        self.entry("aircraft", id, side=side, **{"avionics": 5} | data)

    def paint(self, entry, *places):
        paint(self.board, GRID.cells(map(at, places)), entry).apply(self.scenario)

    def link(self, entry, first, last):
        lay_link(self.board, [at(row) for row in range(first, last + 1)], entry, False).apply(self.scenario)

    def mark(self, marker, place, **data):
        id = f"m{len(self.scenario.markers)}"
        self.scenario.markers[id] = Marker(id=id, kind=marker, at=at(place), data=data)

    def formation(self, country, name="", arrival=None, orders=None, **data):
        id, ordered = country + name, Orders(**orders or {"stance": "attack"})
        made = Formation(id=id, name=id, country=country, arrival=arrival, orders=ordered, data=data)
        return self.scenario.formations.setdefault(id, made).id

    def add(self, country, place, *parts, corps="", **data):
        id, where = f"u{len(self.scenario.units)}", None if place is None else at(place)
        data = data | {"sub_units": list(parts or [part()])}
        self.scenario.units[id] = Unit(id=id, name=id, formation=self.formation(country, corps), at=where, data=data)
        return id

    def start(self, seed=1):
        """A side with nobody on the map gets a unit out of the way."""
        manned = {self.scenario.side_of(one) for one in self.scenario.units.values() if one.at}
        for side, corner in (RED, (0, 0)), (BLUE, (0, 25)):
            if side not in manned:
                self.formation(side, "spare", orders={"stance": "stay"})
                self.add(side, corner, corps="spare")
        return Game(RULES, self.scenario, seed)

    def trials(self, count=150):
        first = self.start()
        return (first.again(seed) for seed in range(count))


def pocket(side, **settings):
    """A corps of the enemy's at the end of a corridor into a side's ground, and a defender who could cut that."""
    front = Front(**settings)
    enemy = BLUE if side == RED else RED

    def place(column, depth):
        return column, 12 - depth if side == RED else 13 + depth

    front.occupy(enemy, *(place(4, depth) for depth in range(7)))
    front.side(side, fair=100)
    front.formation(side, orders={"stance": "defend", "waypoints": [place(8, 3)]})
    front.add(side, place(8, 3))
    return front, front.add(enemy, place(4, 6), size="corps")


def unit(game, id):
    return true_state(game).divisions[id]


def where(game, id):
    return GRID.hex(unit(game, id).cell) if unit(game, id).status == "active" else None


def items(game, id):
    return sum(sum(one.counts) for one in unit(game, id).sub_units)


def owner(game, place):
    return dict(game.view(None).hex_report(at(place)))["Owner"]


def seen(game, seat):
    """The hexes at which a seat is shown enemy units."""
    return sorted(one.at for one in game.view(seat).counters() if one.side not in (seat, None))


def going(id, *places):
    return Travel(unit=id, path=tuple(map(at, places)))


def plotting(id, *places):
    return Plot(unit=id, path=tuple(map(at, places)))


def flying(id, **numbers):
    return Allot(sorties=(Sortie(aircraft=id, numbers=tuple(numbers.get(one, 0) for one in MISSIONS)),))


def travel(game, id, *places):
    """The MPs that it took."""
    return game.apply(going(id, *places))[0].facts["mps"]


def turn(game, red=(), blue=()):
    """Each side gives these orders, and no others. Any aircraft rest unless they are given a mission."""
    events = []
    for orders in red, blue:
        wings = true_state(game).air_force(true_state(game).now.side) * true_state(game).settings.air_campaign
        for order in *(flying(one.id) for one in wings), *orders, EndTurn():
            events += game.apply(order)
    return events


def turns(game, count):
    for _ in range(count):
        turn(game)
    return game


def play_on(game, level="strong", turns=1, seat=RED):
    """The computer plays one seat to the end of a turn, and the other side does nothing."""
    while game.decision and game.view(None).turn <= turns:
        game.apply(game.computer_order(level) if game.decision.seat == seat else EndTurn())
    return game


def attack(game, *units, on=13):
    """The facts of the turn's first combat."""
    return of_kind(turn(game, [plotting(id, on) for id in units]), "combat")[0]


def morale(game):
    return true_state(game).now.morale


def share(results):
    results = list(results)
    return sum(results) / len(results)
