"""A small tactical battlefield, set up by hand and fought through real orders."""

import math

import pytest

from engine.edit.edits import put
from engine.edit.lay import lay_hexsides, lay_link
from engine.edit.paint import paint
from engine.grid.hexes import Hex
from engine.grid.shapes import line
from engine.model.records import Entry, Formation, Objective, Orders, Unit, Zone
from engine.model.triggers import Trigger
from engine.model.victory import Goal
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from engine.rules.tactical.schema.orders import EndTurn
from tests.support.makers import blank

NORTH, SOUTH = 0, 3


def weapon(hit=80, reach=8, soft=4, hard=0, rate=3, indirect=0):
    return {
        "name": "Gun",
        "hit": [hit] * reach,
        "hard": [hard] * reach,
        "soft": soft,
        "rate": rate,
        "indirect": indirect,
    }


def kit(*weapons, speed=12, armour=None, traits=(), value=10):
    """The data of a type of equipment. `armour` is its front and side."""
    plate = dict(zip(("front", "side"), armour, strict=True)) if armour else None
    return {"weapons": list(weapons), "speed": speed, "armour": plate, "traits": list(traits), "value": value}


class Arena:
    """Column 2 runs due north and south, so that a difference of rows is a range. Units hold their fire unless told."""

    def __init__(self, rows=24, **environment):
        self.scenario = blank(6, rows)
        self.board = self.scenario.board
        self.scenario.environment |= environment
        for side in "blue", "red":
            self.formation(side, side)

    def formation(self, id, side, morale=10, control=6, **orders):
        data = {"morale": morale, "control": control}
        self.scenario.formations[id] = Formation(id=id, country=side, data=data, orders=Orders(**orders))

    def rules(self, section=None, **values):
        """Change some settings, in a section or at the top."""
        settings = self.scenario.settings
        if section:
            settings[section] = settings[section] | values
        else:
            settings.update(values)

    def air(self, country, aircraft="heavy_jet", support="many", control="none"):
        countries = self.scenario.countries
        countries[country] = countries[country].with_data(
            air_support=support, strike_types=[aircraft], strike_control=control
        )

    def amend(self, formation, **changes):
        self.scenario.formations[formation] = self.scenario.formations[formation].but(**changes)

    def zone(self, *rows):
        self.board.zones["z"] = Zone(id="z", hexes=[Hex(2, row) for row in rows])
        return "z"

    def trigger(self, when, *then, id=None, **more):
        id = id or f"t{len(self.scenario.triggers)}"
        self.scenario.triggers[id] = Trigger(
            id=id, when=when, then=then or [{"points": {"side": "blue", "points": 7}}], **more
        )

    def paint(self, entry, *rows, col=2):
        paint(self.board, self.board.grid.cells(Hex(col, row) for row in rows), entry).apply(self.scenario)

    def across(self, entry, row):
        for col in range(6):
            self.paint(entry, row, col=col)

    def lay(self, link, start, end):
        lay_link(self.board, line(self.board.grid, Hex(2, start), Hex(2, end)), link, False).apply(self.scenario)

    def hexside(self, entry, row):
        """Lay a river or a bridge on the south side of a hex."""
        lay_hexsides(self.board, [(Hex(2, row), SOUTH)], entry, False).apply(self.scenario)

    def level(self, level, *rows):
        self.board.layers["level"][list(rows), :] = level

    def _entry(self, data):
        """The id of the equipment that has some data, which is added if it is new."""
        entries = self.scenario.table("equipment")
        id = next((id for id, entry in entries.items() if entry.data == data), f"e{len(entries)}")
        put("equipment", Entry(id=id, data=data)).apply(self.scenario)
        return id

    def add(self, formation, row, equipment=None, pieces=1, facing=None, col=2, transport=None, **data):
        id = f"u{len(self.scenario.units)}"
        data = {"equipment": self._entry(equipment or kit()), "pieces": pieces, "hold_fire": True} | data
        if transport:
            data["transport"] = self._entry(transport | {"traits": [*transport["traits"], "transport"]})
        if facing is None:
            facing = SOUTH if self.scenario.formations[formation].country == "blue" else NORTH
        self.scenario.units[id] = Unit(id=id, formation=formation, at=Hex(col, row), facing=facing, data=data)
        return id

    def lead(self, unit, role="leader", rating=1, name="Keller"):
        self.scenario.units[unit] = self.scenario.units[unit].but(leader={"name": name, "role": role, "rating": rating})
        return unit

    def hide_mines(self, side, *rows):
        self.scenario.sides[side] = self.scenario.sides[side].but(minefields=[Hex(2, row) for row in rows])

    def set_about(self, **changes):
        self.scenario.about = self.scenario.about.but(**changes)

    def add_goal(self, side, kind, **terms):
        id = f"g{len(self.scenario.goals)}"
        self.scenario.goals[id] = Goal(id=id, side=side, aim={kind: terms})
        return id

    def objective(self, row, value=100, **owner):
        self.scenario.objectives[f"o{row}"] = Objective(id=f"o{row}", at=Hex(2, row), value=value, **owner)

    def start(self, seed=1, seat="blue"):
        """Start a game, and pass until a seat is to act. A side with no units gets a harmless one in a far corner."""
        for side in "blue", "red":
            if not self.scenario.units_of_side(side):
                self.add(side, self.board.grid.rows - 1, col=5 if side == "red" else 0)
        game = Game(ruleset_named("tactical"), self.scenario, seed)
        return hand_to(game, seat) if seat else game

    def trials(self, count=300, seat="blue"):
        """Fresh games with different dice."""
        first = self.start(seat=None)
        games = (first.again(seed) for seed in range(count))
        return (hand_to(game, seat) for game in games) if seat else games


def hand_to(game, seat):
    """Pass until a seat is to act."""
    while game.decision and game.decision.seat != seat:
        game.apply(EndTurn())
    return game


def next_turn(game, seat="blue"):
    """Pass until a seat is to act in the next turn."""
    turn = game.view(None).turn
    while game.view(None).turn == turn:
        game.apply(EndTurn())
    return hand_to(game, seat)


def play_out(game):
    """Pass until the game is over, and return its outcome."""
    while game.decision:
        game.apply(EndTurn())
    return game.outcome


def _saved_unit(position, id):
    return next((unit for unit in position.state["troops"] if unit["id"] == id), None)


def state(game, unit):
    """A unit as the saved position has it, or None if it is gone."""
    return _saved_unit(game.position(), unit)


def where(game, unit):
    return next((counter.at for counter in game.view(None).counters() if counter.id == unit), None)


def of_kind(events, kind):
    return [event.facts for event in events if event.kind == kind]


def altered(game, unit=None, **changes):
    """The same game, with something changed in a unit or, for None, in the state itself."""
    position = game.position()
    saved = _saved_unit(position, unit) if unit else position.state
    saved.update(changes)
    return Game(game.ruleset, game.scenario, game.seed, position)


def known(game, seat):
    """The ids of the units that a seat is shown."""
    return {counter.id for counter in game.view(seat).counters()}


def about(expected, count):
    """A share of some trials, within three and a half standard errors."""
    return pytest.approx(expected, abs=3.5 * math.sqrt(expected * (1 - expected) / count) + 1e-9)


def is_likely(outcomes, expected):
    """Assert that about the expected share of some outcomes are true."""
    outcomes = list(outcomes)
    assert len(outcomes) >= 50
    assert sum(map(bool, outcomes)) / len(outcomes) == about(expected, len(outcomes))
    return True
