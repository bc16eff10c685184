"""A small operational battle, set up by hand and fought through real orders."""

import numpy as np

from engine.edit.edits import PaintIds
from engine.edit.lay import lay_hexsides, lay_link
from engine.edit.paint import paint
from engine.grid.hexes import Grid, Hex
from engine.model.records import Formation, Marker, Objective, Orders, Unit
from engine.model.triggers import Trigger
from engine.model.victory import Goal
from engine.play.event_facts import facts_fault
from engine.play.game import Game
from engine.rules.operational.schema.orders import Act, Attack, EndTurn, Move
from engine.rules.registry import ruleset_named
from tests.support.makers import blank, true_state

RULES = ruleset_named("operational")
US, UK, DE = "united_states", "britain", "germany"
GRID = Grid(10, 26)
TARGET = Hex(4, 13)
RING = [GRID.neighbour(TARGET, direction) for direction in range(6)]
"""Clockwise from (4, 12)."""
GUNS = {"role": "artillery", "attack": [], "defence": [2]}
SUPPORT = {"role": "support", "attack": [], "defence": [2]}
TRUCK = {"role": "supply", "attack": [], "defence": [1], "movement": "wheeled", "capacity": 0, "basic": 20}


def at(place):
    """A bare number is a row of column 4, which runs due north and south."""
    return Hex(4, place) if isinstance(place, int) else Hex(*place)


def steps(count, attack=6, defence=8):
    """A unit whose strengths do not change with its losses."""
    return {"attack": [attack] * count, "defence": [defence] * count}


class CheckedGame(Game):
    """A game that checks each event's facts. The rules' tests cause kinds of event that whole games seldom do."""

    def apply(self, order):
        events = super().apply(order)
        for event in events:
            assert facts_fault(RULES, event) is None
        return events


class Sector:
    """Open ground. The allies own the rows above 13, and any hex that a unit of theirs starts in.

    If `supplied`, each side has a source whose burst covers the map. Formations have no integrity, and no side is
    hidden, unless a test says so.
    """

    def __init__(self, supplied=True, **settings):
        self.scenario = scenario = blank(GRID.columns, GRID.rows, ruleset="operational")
        self.board = scenario.board
        scenario.settings |= settings
        scenario.about = scenario.about.but(turns=30)
        self.side("allies", hidden=False)
        self.side("axis", hidden=False)
        self.own("allies", range(13))
        self.own("axis", range(13, GRID.rows))
        if supplied:
            self.mark("supply_source", (9, 0), burst=999)
            self.mark("supply_source", (9, 25), burst=999)

    def own(self, side, rows, layer="owner"):
        PaintIds(layer, np.flatnonzero(np.isin(np.arange(GRID.size) // GRID.columns, rows)), side).apply(self.scenario)

    def rules(self, section, **values):
        self.scenario.settings[section] = self.scenario.settings[section] | values

    def side(self, id, **data):
        self.scenario.sides[id] = self.scenario.sides[id].with_data(**data)

    def country(self, id, **data):
        self.scenario.countries[id] = self.scenario.countries[id].with_data(**data)

    def allot(self, country, **every_turn):
        self.country(country, schedule=[every_turn])

    def days(self, *days):
        self.scenario.environment = {"days": list(days)}

    def always(self, *results):
        """Every table gives these results by row, and then the last, at any odds."""
        rows = [[results[min(row, len(results) - 1)]] * 11 for row in range(8)]
        for name, table in self.scenario.settings["tables"].items():
            self.rules("tables", **{name: table | {"cells": rows}})
        return self

    def paint(self, entry, *places):
        paint(self.board, GRID.cells(map(at, places)), entry).apply(self.scenario)

    def across(self, entry, *rows):
        self.paint(entry, *((col, row) for col in range(GRID.columns) for row in rows))

    def link(self, entry, first, last):
        lay_link(self.board, [at(row) for row in range(first, last + 1)], entry, False).apply(self.scenario)

    def hexside(self, place, direction, *entries):
        for entry in entries:
            lay_hexsides(self.board, [(at(place), direction)], entry, False).apply(self.scenario)

    def river(self, row, entry="minor_river", bridge=None):
        """From edge to edge, south of a row, with any bridge in column 4."""
        for above in (Hex(col, row) for col in range(GRID.columns)):
            for direction in range(6):
                if GRID.neighbour(above, direction).row > row:
                    self.hexside(above, direction, entry)
        if bridge:
            self.hexside(row, 3, bridge)

    def mark(self, marker, place, **data):
        id = f"m{len(self.scenario.markers)}"
        self.scenario.markers[id] = Marker(id=id, kind=marker, at=at(place), data=data)

    def objective(self, place, value=10, **data):
        id = f"o{len(self.scenario.objectives)}"
        self.scenario.objectives[id] = Objective(id=id, at=at(place), value=value, data=data)

    def trigger(self, when, *then):
        """`when` is a turn, or a condition."""
        id = f"t{len(self.scenario.triggers)}"
        condition = {"turn": {"turn": when}} if isinstance(when, int) else when
        self.scenario.triggers[id] = Trigger(id=id, when=[condition], then=then)
        return id

    def goal(self, side, secret=False, **aim):
        id = f"g{len(self.scenario.goals)}"
        self.scenario.goals[id] = Goal(id=id, side=side, aim=aim, secret=secret)
        return id

    def amend(self, table, id, **changes):
        records = self.scenario.table(table)
        records[id] = records[id].but(**changes)

    def about(self, **changes):
        self.scenario.about = self.scenario.about.but(**changes)

    def formation(self, country, name="", arrival=None, orders=None, **data):
        id = country + name
        ordered = Orders(**orders or {"stance": "attack"})
        made = Formation(id=id, country=country, arrival=arrival, orders=ordered, data={"integrity": 0} | data)
        return self.scenario.formations.setdefault(id, made).id

    def add(self, country, place, formation="", **data):
        """By default: infantry of 3 steps, attack 2, 4, 6 and defence 4, 6, 8, with 14 OPs."""
        id = f"u{len(self.scenario.units)}"
        where = None if place is None else at(place)
        self.scenario.units[id] = Unit(id=id, formation=self.formation(country, formation), at=where, data=data)
        return id

    def start(self, seed=1):
        """A side with nobody on the map gets a unit out of the way."""
        manned = {self.scenario.side_of(unit) for unit in self.scenario.units.values() if unit.at}
        for side, country, corner in ("allies", US, (0, 0)), ("axis", DE, (0, 25)):
            if side not in manned:
                self.formation(country, "spare", orders={"stance": "stay"})
                self.add(country, corner, "spare")
        return CheckedGame(RULES, self.scenario, seed)

    def trials(self, count=150):
        first = self.start()
        return (first.again(seed) for seed in range(count))


def unit(game, id):
    return true_state(game).regiments[id]


def where(game, id):
    return GRID.hex(unit(game, id).cell) if unit(game, id).status == "active" else None


def ops(game, id):
    return unit(game, id).ops / 2


def own_view(game):
    return game.view(game.decision.seat)


def owner(game, place):
    return dict(game.view(None).hex_report(at(place)))["Owner"]


def penalty(game, place):
    """For the side in turn."""
    return int(game.view(None).shading("penalties", "", "").figures.get(at(place), "0")[0])


def supplied(game, country=US):
    """The rows of column 4 that are supplied, and those of them that have replacements."""
    rich, plain, _ = game.view(None).shading("supply", "", country).areas
    rows = range(GRID.rows)
    return tuple([row for row in rows if cells[GRID.cell(at(row))]] for cells in (rich.cells | plain.cells, rich.cells))


def march(game, id, place, *company):
    """The OPs that it took."""
    return game.apply(Move(unit=id, to=at(place), company=company))[0].facts["ops"]


def act(game, id, action):
    return game.apply(Act(unit=id, deed=action))


def may(game, id, action):
    return game.refusal(Act(unit=id, deed=action)) is None


def attack(game, *units, on=TARGET, support=()):
    """The facts of the combat, with its shifts by name."""
    events = game.apply(Attack(at=at(on), units=units, support=support))
    facts = next(event.facts for event in events if event.kind == "combat")
    return facts | {"shifts": dict(facts["shifts"])}


def end(game, player_turns=1):
    for _ in range(player_turns):
        game.apply(EndTurn())
    return game


def next_turn(game, turns=1):
    return end(game, 2 * turns)


def report(game, title, seat=None):
    """Each line's cells, by its first, at any depth."""

    def flat(lines):
        return [cells for line in lines for cells in (line.cells, *flat(line.parts))]

    found = next(table for table in game.view(seat).reports() if table.title == title)
    return {cells[0]: cells[1:] for cells in flat(found.lines)}


def told(game, seat=None):
    """Every event that a seat has learned of, in words."""
    return [RULES.narrate(seen, game.scenario) for event in game.events if (seen := event.seen_by(seat))]


def reloaded(game):
    """The same position, saved and taken up again."""
    return CheckedGame(RULES, game.scenario, game.seed, game.position())
