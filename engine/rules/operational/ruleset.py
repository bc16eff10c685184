"""The operational rules as a plug-in."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from engine.edit.edits import Edit, put, remove, together
from engine.model.board import Board
from engine.model.fields import Data, read_or_default
from engine.model.scenario import Scenario
from engine.play.assistants import Assistant
from engine.play.commander.picture import Picture
from engine.play.counters import CounterFigures
from engine.play.dice import Dice
from engine.play.endings import LITERAL_SCORING
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.ruleset import Level, PlayStyle, Ruleset
from engine.play.views import Facts, View
from engine.rules.operational.ai.picture import picture
from engine.rules.operational.ai.player import choose_order
from engine.rules.operational.ai.skills import SKILLS
from engine.rules.operational.design import new_scenarios
from engine.rules.operational.design.checks import ADD_SOURCES
from engine.rules.operational.design.counters import counter_values
from engine.rules.operational.design.levers import LEVERS
from engine.rules.operational.design.provisioning import provision
from engine.rules.operational.design.staff import OperationalStaff
from engine.rules.operational.referee import OperationalReferee
from engine.rules.operational.schema.events import EVENT_FACTS
from engine.rules.operational.schema.orders import ORDERS
from engine.rules.operational.schema.record_fields import SCHEMA
from engine.rules.operational.schema.settings import Settings
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.view import narration
from engine.rules.operational.view.overlays import OVERLAYS
from engine.rules.operational.view.view import OperationalView

_HEXES_PER_UNIT = 50
"""For each unit of a side, in a generated scenario."""
_FEWEST_UNITS = 2
_MOST_UNITS = 30


class Operational(Ruleset):
    """Regiments that move and fight in alternating turns, by odds and supply."""

    id = "operational"
    title = "Operational: regiments, 4 km a hex"
    revision = 1
    schema = SCHEMA
    orders = ORDERS
    event_facts = EVENT_FACTS
    levers = LEVERS
    overlays = OVERLAYS
    style = PlayStyle(moves_stacks=True, formal=True)
    hex_metres = 4000
    usual_size = 40, 30
    usual_budget = 600
    side_options = "handicap", "supply", "replacements", "dice", "points", "hidden"
    optional_rules: ClassVar[dict[str, str]] = {
        "random_weather": "Random weather",
        "unknown_units": "Unknown units",
        "advisor": "Combat advisor",
        "literal_scoring": LITERAL_SCORING,
    }
    reads_counters = True
    campaigns = True
    usual_sides = new_scenarios.SIDES_BY_NATION

    def from_counter(self, scenario: Scenario, data: Data, figures: CounterFigures) -> Data:
        return counter_values(data, figures, read_or_default(Settings, scenario.settings))

    def referee(self, scenario: Scenario, dice: Dice) -> OperationalReferee:
        return OperationalReferee(OperationalState(scenario, dice))

    def computer_order(self, view: View, decision: Decision, level: Level, dice: Dice) -> Order:
        assert isinstance(view, OperationalView)
        return choose_order(view, SKILLS[level])

    def picture(self, view: View, decision: Decision, level: Level) -> Picture:
        assert isinstance(view, OperationalView)
        return picture(view.knowledge, SKILLS[level].doctrine)

    def narrate(self, event: Event, scenario: Scenario) -> str:
        return narration.narrate(event, scenario)

    def explain(self, event: Event, scenario: Scenario) -> Facts:
        return narration.explain(event, scenario)

    def staff(self, scenario: Scenario) -> OperationalStaff:
        return OperationalStaff(scenario)

    @property
    def assistants(self) -> Mapping[str, Assistant]:
        help = "Adds sources until every unit on land starts in supply."
        return {ADD_SOURCES: Assistant("Add supply sources", help, provision)}

    def new_scenario(self, board: Board) -> Scenario:
        """An empty scenario of two allied countries against one."""
        scenario = super().new_scenario(board)
        new_scenarios.set_usual_sides(scenario)
        return scenario

    def random_forces(self, scenario: Scenario, units: int | Sequence[int], seed: int, mirror: bool = False) -> Edit:
        """Raise forces for both sides. An empty scenario keeps one country a side."""
        if not isinstance(units, int):
            units = new_scenarios.units_by_side(scenario, units)
        draft = scenario.copy()
        fewer_countries = new_scenarios.drop_spare_countries(draft)
        fewer_countries.apply(draft)
        forces = super().random_forces(draft, units, seed, mirror)
        if not mirror:
            return together([fewer_countries, forces])
        # Mirrored sides have the same nation's units, so their usual names would mislead.
        forces.apply(draft)
        return together([fewer_countries, forces, new_scenarios.name_sides_by_colour(draft)])

    def random_deployment(
        self, scenario: Scenario, seed: int, mirror: bool = False, defender: str | None = None
    ) -> Edit:
        """Deploy both sides, and add the supply sources that they then need. With no sea, ships stay off the map."""
        staff = self.staff(scenario)
        ships = [unit.but(at=None) for unit in scenario.units.values() if staff.waits_off_map(unit)]
        draft = scenario.copy()
        remove("units", [ship.id for ship in ships]).apply(draft)
        deployed = super().random_deployment(draft, seed, mirror, defender)
        deployed.apply(draft)
        return together([deployed, put("units", *ships), provision(draft, {}, seed, mirror)])

    def usual_units(self, board: Board, countries: int) -> int:
        each_side = min(max(board.grid.size // _HEXES_PER_UNIT, _FEWEST_UNITS), _MOST_UNITS)
        return 2 * each_side
