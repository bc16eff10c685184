"""The skirmish rules as a plug-in."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from engine.edit.edits import Edit
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.records import About, Country, Seat, Side
from engine.model.scenario import Scenario
from engine.play.assistants import Assistant
from engine.play.commander.picture import Picture
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.newspaper import Newspaper
from engine.play.orders import Decision, Order
from engine.play.ruleset import Level, Ruleset
from engine.play.views import Facts, View
from engine.rules.skirmish.ai.picture import picture
from engine.rules.skirmish.ai.player import choose_order
from engine.rules.skirmish.ai.skills import SKILLS
from engine.rules.skirmish.design import line_ups
from engine.rules.skirmish.design.checks import LAY_OUT, LINE_UP
from engine.rules.skirmish.design.country_setup import LayOut, lay_out
from engine.rules.skirmish.design.deploying import deploy
from engine.rules.skirmish.design.levers import LEVERS
from engine.rules.skirmish.design.staff import SkirmishStaff
from engine.rules.skirmish.referee import SkirmishReferee
from engine.rules.skirmish.schema.events import EVENT_FACTS
from engine.rules.skirmish.schema.orders import ORDERS
from engine.rules.skirmish.schema.record_fields import SCHEMA
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.view import narration
from engine.rules.skirmish.view.stories import front_page
from engine.rules.skirmish.view.view import SkirmishView

_ALLIANCES = {
    ("league", "Azure League", "#7fa3c8"): {"Aldria": "#7fa3c8", "Brevia": "#86b596"},
    ("pact", "Crimson Pact", "#cf7563"): {"Corvany": "#cf7563", "Dravik": "#dba656"},
}
"""For each side's id, name and colour, the colours of its countries by name."""
_UNITS_A_DIVISION = 12
_HEXES_A_UNIT = 8


def _usual_days(scenario: Scenario) -> int:
    """A day limit that leaves time to cross the map and fight every unit.

    It is 30, with 10 more for each 16 units and for each 40 hexes of the map's length, up to 200.
    """
    tens = 3 + len(scenario.units) // 16 + max(scenario.board.grid.shape) // 40
    return 10 * min(tens, 20)


class Skirmish(Ruleset):
    """Four countries in two alliances, fire duels and a daily newspaper."""

    id = "skirmish"
    title = "Skirmish: four countries, a quick game"
    revision = 1
    schema = SCHEMA
    orders = ORDERS
    event_facts = EVENT_FACTS
    levers = LEVERS
    has_newspaper = True
    campaigns = True
    turn_name = "Day"
    usual_size = 24, 20
    usual_budget = 37
    optional_rules: ClassVar[dict[str, str]] = {
        "hq_occupation": "Days to occupy a headquarters",
        "concentrated_fire": "Concentrated fire",
        "fire_from_cover": "Fire from cover",
        "free_setup": "Players set up their own units",
    }

    def referee(self, scenario: Scenario, dice: Dice) -> SkirmishReferee:
        return SkirmishReferee(SkirmishState(scenario, dice))

    def computer_order(self, view: View, decision: Decision, level: Level, dice: Dice) -> Order:
        assert isinstance(view, SkirmishView)
        return choose_order(view, decision, SKILLS[level], dice)

    def picture(self, view: View, decision: Decision, level: Level) -> Picture | None:
        assert isinstance(view, SkirmishView)
        return picture(view, decision, SKILLS[level])

    def narrate(self, event: Event, scenario: Scenario) -> str:
        return narration.narrate(event, scenario)

    def explain(self, event: Event, scenario: Scenario) -> Facts:
        return narration.explain(event, scenario)

    def newspaper(self, event: Event, scenario: Scenario) -> Newspaper:
        return front_page(event.facts, scenario)

    def staff(self, scenario: Scenario) -> SkirmishStaff:
        return SkirmishStaff(scenario)

    @property
    def assistants(self) -> Mapping[str, Assistant]:
        return {
            LAY_OUT: Assistant(
                "Lay out the countries",
                "Draws borders, and sites each headquarters, depot and yard. You can change any of it afterwards.",
                lay_out,
                LayOut,
            ),
            LINE_UP: Assistant(
                "Choose the line-up",
                "Choose who is at war. Divisions are raised or disbanded to suit, and each player gets a seat.",
                partial(line_ups.line_up, self.catalogue),
                line_ups.LineUp,
                line_ups.current,
                before_play=True,
            ),
        }

    def new_scenario(self, board: Board) -> Scenario:
        """Four countries at war, each with its own seat."""
        scenario = super().new_scenario(board)
        scenario.sides = {}
        scenario.countries = {}
        scenario.seats = {}
        for (side, title, side_colour), members in _ALLIANCES.items():
            scenario.sides[side] = Side(id=side, name=title, colour=side_colour)
            for name, colour in members.items():
                id = name.lower()
                data = {"alliance": side}
                scenario.countries[id] = Country(
                    id=id, name=name, side=side, colour=colour, nation=line_ups.CORPS, data=data
                )
                scenario.seats[id] = Seat(id=id, name=name, countries=(id,))
        return scenario

    def usual_units(self, board: Board, countries: int) -> int:
        """A division for each country, if there is room."""
        room_for = board.grid.size // _HEXES_A_UNIT // countries
        return countries * min(max(room_for, 1), _UNITS_A_DIVISION)

    def name_battle(self, scenario: Scenario, attack: bool) -> About:
        """The scenario's details, with a title after the place nearest the middle of the map, and a day limit."""
        grid = scenario.board.grid
        middle = Hex(grid.columns // 2, grid.rows // 2)
        places = [label for label in scenario.board.labels.values() if label.style in ("town", "village")]
        title = "A frontier war"
        if places:
            nearest = min(places, key=lambda label: grid.distance(label.at, middle))
            title = f"The {nearest.name} war"
        return scenario.about.but(title=title, turns=scenario.about.turns or _usual_days(scenario))

    def random_deployment(
        self, scenario: Scenario, seed: int, mirror: bool = False, defender: str | None = None
    ) -> Edit:
        return deploy(scenario, seed, mirror, defender)
