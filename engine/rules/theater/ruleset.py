"""The theater rules as a plug-in."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from engine.edit.edits import Edit, put, together
from engine.model.board import Board
from engine.model.records import About
from engine.model.scenario import Scenario
from engine.play.assistants import Assistant
from engine.play.commander.picture import Picture
from engine.play.dice import Dice
from engine.play.endings import LITERAL_SCORING
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.ruleset import Level, PlayStyle, Ruleset
from engine.play.views import Facts, View
from engine.rules.theater.ai.picture import picture
from engine.rules.theater.ai.player import choose_order
from engine.rules.theater.ai.random_player import random_order
from engine.rules.theater.ai.skills import SKILLS
from engine.rules.theater.design import air_forces, deployment, layout, objectives
from engine.rules.theater.design.checks import AIR, FRONT
from engine.rules.theater.design.levers import LEVERS
from engine.rules.theater.design.staff import TheaterStaff
from engine.rules.theater.referee import TheaterReferee
from engine.rules.theater.schema.events import EVENT_FACTS
from engine.rules.theater.schema.orders import ORDERS
from engine.rules.theater.schema.record_fields import CITY, SCHEMA, towards
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.view import narration
from engine.rules.theater.view.overlays import OVERLAYS
from engine.rules.theater.view.view import TheaterView

_AGGRESSOR = {"competence": True, "teams": 40, "missiles": 360, "fewest_ghosts": 1, "most_ghosts": 10}
"""How the first side of a new scenario differs from the second."""
_MOST_USUAL_UNITS = 120

_PACT = (
    "Warsaw Pact", "Pact", "WP", "Soviet Union", "East Germany", "Poland", "Czechoslovakia", "Hungary", "Romania",
    "Bulgaria",
)  # fmt: skip
_NATO = (
    "NATO", "United States", "Britain", "West Germany", "Germany", "France", "Belgium", "Netherlands", "Denmark",
    "Canada", "Italy", "Norway", "Greece", "Turkey", "Spain", "Portugal", "Austria",
)  # fmt: skip


class Theater(Ruleset):
    """Divisions on 25 km hexes, with attacks plotted in secret and resolved together."""

    id = "theater"
    title = "Theater: divisions, 25 km a hex"
    revision = 1
    schema = SCHEMA
    orders = ORDERS
    event_facts = EVENT_FACTS
    levers = LEVERS
    overlays = OVERLAYS
    style = PlayStyle(secret_orders=True)
    hex_metres = 25_000
    usual_size = 36, 28
    usual_budget = 4000
    campaigns = True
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
        return random_order(view.knowledge, dice) if level == "random" else choose_order(view, SKILLS[level])

    def picture(self, view: View, decision: Decision, level: Level) -> Picture | None:
        assert isinstance(view, TheaterView)
        return None if level == "random" else picture(view.knowledge, SKILLS[level])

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
            AIR: Assistant("Raise air forces", air, partial(air_forces.raise_air_forces, lambda: self.catalogue)),
        }

    def new_scenario(self, board: Board) -> Scenario:
        """Two empty sides. The first is the red aggressor, who comes from the east with missiles and false units."""
        scenario = super().new_scenario(board)
        for table in scenario.table("sides"), scenario.table("countries"), scenario.table("seats"):
            # Putting blue back moves it to the end.
            table["blue"] = table.pop("blue")
        first = next(iter(scenario.sides.values()))
        scenario.sides[first.id] = first.with_data(home="east", retreats=list(towards("east")), **_AGGRESSOR)
        return scenario

    def random_forces(self, scenario: Scenario, units: int | Sequence[int], seed: int, mirror: bool = False) -> Edit:
        """Both sides' units and air forces. Mirrored sides keep their names, and have the second's special forces."""
        forces = super().random_forces(scenario, units, seed, mirror)
        draft = scenario.copy()
        forces.apply(draft)
        edits = [forces]
        if mirror:
            first, second = scenario.sides.values()
            edits.append(put("sides", first.with_data(**{name: second.data[name] for name in _AGGRESSOR})))
            countries = [country.but(name=scenario.countries[id].name) for id, country in draft.countries.items()]
            edits.append(put("countries", *countries))
        edits.append(self.assistants[AIR].edit(draft, {}, seed))
        return together(edits)

    def random_deployment(
        self, scenario: Scenario, seed: int, mirror: bool = False, defender: str | None = None
    ) -> Edit:
        """Both sides along a front. An attack also gets objectives, unless the scenario has its own."""
        home = None if mirror else self.catalogue.home_edge(scenario)
        deploying = deployment.deploy(scenario, seed, mirror, defender, home)
        if defender is None or scenario.objectives:
            return deploying
        draft = scenario.copy()
        deploying.apply(draft)
        return together([deploying, objectives.attack_objectives(draft, defender)])

    def usual_units(self, board: Board, countries: int) -> int:
        """Four units for every three hexes of the map's longer edge, evenly divided among the countries."""
        wanted = min(max(board.grid.shape) * 4 // 3, _MOST_USUAL_UNITS)
        return countries * max(2, wanted // countries)

    def name_battle(self, scenario: Scenario, attack: bool) -> About:
        """The scenario's details, with a title after the last key city that is a named place on the map."""
        places = {label.name for label in scenario.board.labels.values()}
        for marker in reversed(scenario.markers.values()):
            if marker.kind == CITY and marker.name and marker.name in places:
                return scenario.about.but(title=f"The road to {marker.name}")
        return scenario.about.but(title="A border war")
