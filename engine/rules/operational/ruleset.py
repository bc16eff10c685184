"""The operational rules as a plug-in."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from engine.edit.edits import Edit, put, remove, together
from engine.model.board import Board
from engine.model.fields import Data, read_or_default
from engine.model.records import Country, Seat, Side
from engine.model.scenario import Scenario
from engine.play.assistants import Assistant
from engine.play.counters import CounterFigures
from engine.play.dice import Dice
from engine.play.endings import LITERAL_SCORING
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.ruleset import Level, PlayStyle, Ruleset
from engine.play.views import Facts, View
from engine.rules.operational.ai.player import choose_order
from engine.rules.operational.ai.skills import SKILLS
from engine.rules.operational.design.checks import SOURCES
from engine.rules.operational.design.counters import counter_values
from engine.rules.operational.design.levers import LEVERS
from engine.rules.operational.design.provisioning import provision
from engine.rules.operational.design.staff import OperationalStaff
from engine.rules.operational.referee import OperationalReferee
from engine.rules.operational.schema.orders import ORDERS
from engine.rules.operational.schema.record_fields import SCHEMA
from engine.rules.operational.schema.schedules import Allotment
from engine.rules.operational.schema.settings import Settings
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.view import narration
from engine.rules.operational.view.overlays import OVERLAYS
from engine.rules.operational.view.view import OperationalView

_SIDES: dict[tuple[str, str, str], dict[str, tuple[str, str | None]]] = {
    ("allies", "Allies", "#9fb27c"): {"united_states": ("United States", None), "britain": ("Britain", "#cdb17e")},
    ("axis", "Axis", "#93a3b4"): {"germany": ("Germany", None)},
}
_ALLIES = (
    "United States", "Britain", "Soviet Union", "France", "Canada", "Australia", "New Zealand", "South Africa", "India",
    "Poland", "Belgium", "Netherlands", "Norway", "Greece", "Yugoslavia", "Czechoslovakia", "China", "Brazil", "Allied",
)  # fmt: skip
_AXIS = ("Germany", "Italy", "Japan", "Romania", "Hungary", "Finland", "Bulgaria", "Slovakia")


class Operational(Ruleset):
    id = "operational"
    title = "Operational: regiments, 4 km a hex"
    revision = 1
    schema = SCHEMA
    orders = ORDERS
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
    usual_sides = dict.fromkeys(_ALLIES, "allies") | dict.fromkeys(_AXIS, "axis")

    def from_counter(self, scenario: Scenario, data: Data, figures: CounterFigures) -> Data:
        return counter_values(data, figures, read_or_default(Settings, scenario.settings))

    def referee(self, scenario: Scenario, dice: Dice) -> OperationalReferee:
        return OperationalReferee(OperationalState(scenario, dice))

    def computer_order(self, view: View, decision: Decision, level: Level, dice: Dice) -> Order:
        assert isinstance(view, OperationalView)
        return choose_order(view.state, SKILLS[level], dice)

    def narrate(self, event: Event, scenario: Scenario) -> str:
        return narration.narrate(event, scenario)

    def explain(self, event: Event, scenario: Scenario) -> Facts:
        return narration.explain(event, scenario)

    def staff(self, scenario: Scenario) -> OperationalStaff:
        return OperationalStaff(scenario)

    @property
    def assistants(self) -> Mapping[str, Assistant]:
        return {
            SOURCES: Assistant(
                "Add supply sources", "Adds sources until every unit on land starts in supply.", provision
            )
        }

    def new_scenario(self, board: Board) -> Scenario:
        """Two allied countries against one. Only the allies have partisans."""
        scenario = super().new_scenario(board)
        scenario.sides = {}
        scenario.countries = {}
        scenario.seats = {}
        for (side, title, colour), members in _SIDES.items():
            scenario.sides[side] = Side(id=side, name=title, colour=colour, data=SCHEMA.blank("sides"))
            scenario.seats[side] = Seat(id=side, name=title, countries=tuple(members))
            for id, (name, own_colour) in members.items():
                schedule = [Allotment(partisans=int(id == "britain")).model_dump()]
                data = SCHEMA.blank("countries") | {"schedule": schedule}
                scenario.countries[id] = Country(id=id, name=name, side=side, colour=own_colour, nation=id, data=data)
        return scenario

    def random_forces(self, scenario: Scenario, units: int | Sequence[int], seed: int, mirror: bool = False) -> Edit:
        """An empty scenario keeps one country a side. Mirrored sides get plain names, since both have one nation."""
        draft = scenario.copy()
        at_war = [country for country in scenario.countries.values() if country.side in scenario.sides]
        if not isinstance(units, int):
            units = [
                sum(count for count, country in zip(units, at_war, strict=True) if country.side == side)
                for side in scenario.sides
            ]
        leaders = {country.side: country.id for country in reversed(at_war)}
        spare = [] if scenario.units else [country.id for country in at_war if leaders[country.side] != country.id]
        seats = (
            seat.but(countries=[id for id in seat.countries if id not in spare]) for seat in scenario.seats.values()
        )
        edits: list[Edit] = [remove("countries", spare), put("seats", *seats)]
        together(edits).apply(draft)
        edits.append(raised := super().random_forces(draft, units, seed, mirror))
        raised.apply(draft)
        for side, name in zip(draft.sides, ("Blue", "Red"), strict=False) if mirror else ():
            named = {
                "sides": draft.sides[side],
                "countries": draft.countries[leaders[side]],
                "seats": draft.seats.get(side),
            }
            edits += [put(table, record.but(name=name)) for table, record in named.items() if record]
        return together(edits)

    def random_deployment(
        self, scenario: Scenario, seed: int, mirror: bool = False, defender: str | None = None
    ) -> Edit:
        draft = scenario.copy()
        deployed = super().random_deployment(scenario, seed, mirror, defender)
        deployed.apply(draft)
        return together([deployed, provision(draft, {}, seed, mirror)])

    def usual_units(self, board: Board, countries: int) -> int:
        return 2 * max(2, min(board.grid.size // 50, 30))
