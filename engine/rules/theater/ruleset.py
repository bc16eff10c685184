"""The theater rules as a plug-in."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from engine.edit.edits import Edit, put, together
from engine.model.board import Board
from engine.model.records import About
from engine.model.scenario import Scenario
from engine.play.assistants import Assistant
from engine.play.dice import Dice
from engine.play.endings import LITERAL_SCORING
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.ruleset import Level, PlayStyle, Ruleset
from engine.play.views import Facts, View
from engine.rules.theater.ai.player import choose_order
from engine.rules.theater.ai.skills import SKILLS
from engine.rules.theater.design import layout
from engine.rules.theater.design.checks import AIR, FRONT
from engine.rules.theater.design.levers import LEVERS
from engine.rules.theater.design.staff import TheaterStaff
from engine.rules.theater.referee import TheaterReferee
from engine.rules.theater.schema.orders import ORDERS
from engine.rules.theater.schema.record_fields import CITY, SCHEMA, towards
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.view import narration
from engine.rules.theater.view.overlays import OVERLAYS
from engine.rules.theater.view.view import TheaterView

_AGGRESSOR = {"competence": True, "teams": 40, "missiles": 360, "fewest_ghosts": 1, "most_ghosts": 10}

_PACT = (
    "Warsaw Pact", "Pact", "WP", "Soviet Union", "East Germany", "Poland", "Czechoslovakia", "Hungary", "Romania",
    "Bulgaria",
)  # fmt: skip
_NATO = (
    "NATO", "United States", "Britain", "West Germany", "Germany", "France", "Belgium", "Netherlands", "Denmark",
    "Canada", "Italy", "Norway", "Greece", "Turkey", "Spain", "Portugal", "Austria",
)  # fmt: skip


class Theater(Ruleset):
    id = "theater"
    title = "Theater: divisions, 25 km a hex"
    revision = 1
    schema = SCHEMA
    orders = ORDERS
    levers = LEVERS
    overlays = OVERLAYS
    style = PlayStyle(secret_orders=True)
    hex_metres = 25_000
    usual_size = 36, 28
    usual_budget = 4000
    optional_rules: ClassVar[dict[str, str]] = {
        "long_game": "A long game",
        "season": "Season",
        "competence": "Competence",
        "chemical": "Chemical weapons",
        "special_operations": "Special operations",
        "air_campaign": "Air campaign",
        "deployments": "Sub-unit deployments",
        "limited_intelligence": "Limited intelligence",
        "literal_scoring": LITERAL_SCORING,
    }
    usual_sides = dict.fromkeys(_PACT, "red") | dict.fromkeys(_NATO, "blue")

    def referee(self, scenario: Scenario, dice: Dice) -> TheaterReferee:
        return TheaterReferee(TheaterState(scenario, dice))

    def computer_order(self, view: View, decision: Decision, level: Level, dice: Dice) -> Order:
        assert isinstance(view, TheaterView)
        return choose_order(view.state, SKILLS[level], dice)

    def narrate(self, event: Event, scenario: Scenario) -> str:
        return narration.narrate(event, scenario)

    def explain(self, event: Event, scenario: Scenario) -> Facts:
        return narration.explain(event, scenario)

    def staff(self, scenario: Scenario) -> TheaterStaff:
        return TheaterStaff(scenario)

    @property
    def assistants(self) -> Mapping[str, Assistant]:
        front = "Divides the map if no country is painted, and gives each side its home edge, sources and key cities."
        air = "Gives each side that has no aircraft the types that its nations fly."
        return {
            FRONT: Assistant("Lay out the front", front, layout.lay_out),
            AIR: Assistant("Raise air forces", air, partial(layout.air_forces, lambda: self.catalogue)),
        }

    def new_scenario(self, board: Board) -> Scenario:
        """The aggressor is the first side. It comes from the east, with missiles and false units."""
        scenario = super().new_scenario(board)
        for table in map(scenario.table, ("sides", "countries", "seats")):
            id = next(iter(table))
            table[id] = table.pop(id)
        first = next(iter(scenario.sides.values()))
        scenario.sides[first.id] = first.with_data(home="east", retreats=list(towards("east")), **_AGGRESSOR)
        return scenario

    def random_forces(self, scenario: Scenario, units: int | Sequence[int], seed: int, mirror: bool = False) -> Edit:
        """With air forces. Mirrored sides keep their own names, and have the second's special forces."""
        draft = scenario.copy()
        edits = [super().random_forces(scenario, units, seed, mirror)]
        edits[0].apply(draft)
        if mirror:
            first, second = scenario.sides.values()
            edits.append(put("sides", first.with_data(**{name: second.data[name] for name in _AGGRESSOR})))
            edits.append(
                put(
                    "countries",
                    *(country.but(name=scenario.countries[id].name) for id, country in draft.countries.items()),
                )
            )
        return together([*edits, self.assistants[AIR].edit(draft, {}, seed)])

    def random_deployment(
        self, scenario: Scenario, seed: int, mirror: bool = False, defender: str | None = None
    ) -> Edit:
        return layout.deployment(
            scenario, seed, mirror, defender, None if mirror else self.catalogue.home_edge(scenario)
        )

    def usual_units(self, board: Board, countries: int) -> int:
        return countries * max(2, min(max(board.grid.shape) * 4 // 3, 120) // countries)

    def name_battle(self, scenario: Scenario, attack: bool) -> About:
        names = {label.name for label in scenario.board.labels.values()}
        city = next(
            (
                marker.name
                for marker in reversed(scenario.markers.values())
                if marker.kind == CITY and marker.name in names
            ),
            None,
        )
        return scenario.about.but(title=f"The road to {city}" if city else "A border war")
