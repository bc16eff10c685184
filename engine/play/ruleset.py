"""The protocol that a rule system implements to become a plug-in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar, Literal, get_args

from engine.edit.edits import Edit, together
from engine.generate.deployment import random_deployment
from engine.generate.forces import forces_to_budget, random_forces
from engine.model.board import Board
from engine.model.checks import data_problems, doubt_problems, setup_problems
from engine.model.fields import Data, references
from engine.model.problems import Problem, errors
from engine.model.records import About, Country, Formation, Seat, Side, Unit
from engine.model.scenario import Scenario
from engine.model.schema import Schema, defaults
from engine.model.words import titled
from engine.play.assistants import Assistant
from engine.play.commander.picture import Picture
from engine.play.counters import CounterFigures
from engine.play.depiction import Depiction, standard_depiction
from engine.play.design import checks
from engine.play.design.constraint_checks import constraint_problems
from engine.play.design.trigger_checks import trigger_problems
from engine.play.design.victory_checks import foregone_problems, victory_problems
from engine.play.design.victory_presets import preset_victory
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.levers import LENGTH, Lever
from engine.play.newspaper import Newspaper
from engine.play.orders import Decision, Order
from engine.play.overlays import Overlay
from engine.play.referee import Referee
from engine.play.staff import Staff
from engine.play.views import Facts, View
from engine.templates.catalogue import Catalogue, UnitTemplate, read_catalogue

Level = Literal["random", "weak", "moderate", "strong"]
LEVELS: tuple[Level, ...] = get_args(Level)
DEFAULT_LEVEL: Level = "strong"
LEVELS_IN_WORDS = (
    "Random gives any legal order. Weak takes the first sound plan and keeps it. Moderate weighs a few plans. Strong"
    " weighs them all, plans again as things change, and coordinates its fire."
)
_HEXES_PER_UNIT = 30
_MOST_USUAL_UNITS = 60


@dataclass(frozen=True)
class PlayStyle:
    """How a ruleset's games are handled at the table."""

    moves_stacks: bool = False
    """Whether some units of a stack can be selected to move as one."""
    formal: bool = False
    """Whether a match hands over before every player's turn, even against the computer, and undoes just one order."""
    secret_orders: bool = False
    """Whether players write orders that the other must not see, so that quitting a match is confirmed first."""


class Ruleset(ABC):
    """A rule system. Register a subclass under the entry point `hexfront.rulesets`."""

    id: ClassVar[str]
    title: ClassVar[str]
    revision: ClassVar[int]
    """Raised whenever the same scenario, seed and orders would give other events."""
    schema: ClassVar[Schema]
    orders: ClassVar[tuple[type[Order], ...]]
    event_facts: ClassVar[Mapping[str, type]] = {}
    """For each of its own kinds of event, the `TypedDict` of its facts. The conformance suite checks them."""
    optional_rules: ClassVar[Mapping[str, str]] = {}
    """The settings that players choose as they start a game, and that `--rule` sets, each with its title."""
    side_options: ClassVar[tuple[str, ...]] = ()
    """The fields of a side's data that players choose likewise."""
    overlays: ClassVar[Mapping[str, Overlay]] = {}
    levers: ClassVar[Mapping[str, Lever]] = {"length": LENGTH}
    """What the tuner may change."""
    compares: ClassVar[str] = ""
    """The list, if any, for whose rows its staff gives kill chances."""
    style: ClassVar[PlayStyle] = PlayStyle()
    hex_metres: ClassVar[int] = 250
    """The scale of a new map."""
    turn_name: ClassVar[str] = "Turn"
    usual_size: ClassVar[tuple[int, int]] = 60, 60
    """The columns and rows that suit a new map."""
    usual_budget: ClassVar[int] = 1500
    """The points that suit one country's force."""
    has_newspaper: ClassVar[bool] = False
    campaigns: ClassVar[bool] = False
    """Whether any scenario can go on as a chain of random ones. Its referee must then supply veterans."""
    usual_sides: ClassVar[Mapping[str, str]] = {}
    """For a sheet that names no sides: the side of a new scenario that each country or alliance is on, by its name."""
    reads_counters: ClassVar[bool] = False
    """Whether a unit can be made from a counter's figures, by `from_counter`."""

    @abstractmethod
    def referee(self, scenario: Scenario, dice: Dice) -> Referee:
        """A game of a scenario that has no errors."""

    @abstractmethod
    def computer_order(self, view: View, decision: Decision, level: Level, dice: Dice) -> Order:
        """A legal order for any level above `random`. It depends on nothing but its arguments."""

    def picture(self, view: View, decision: Decision, level: Level) -> Picture | None:
        """The game as the commander is to see it, or None if he makes no plan at this decision.

        Rules that give one find his plan in `view.plan` when they are asked for a `computer_order`.
        """
        return None

    @abstractmethod
    def narrate(self, event: Event, scenario: Scenario) -> str:
        """An event in a sentence. Its facts may be veiled."""

    def explain(self, event: Event, scenario: Scenario) -> Facts:
        """The arithmetic behind an event. Its facts may be veiled."""
        return [(titled(key), str(fact)) for key, fact in event.facts.items() if isinstance(fact, int | float)]

    def depict(self, event: Event) -> Depiction:
        """How an event is acted out on the map. Its facts may be veiled."""
        return standard_depiction(event)

    def newspaper(self, event: Event, scenario: Scenario) -> Newspaper:
        """The page for an event of the kind `news`, if `has_newspaper`."""
        raise NotImplementedError

    @property
    def assistants(self) -> Mapping[str, Assistant]:
        """The jobs that it offers to do for the designer, by id."""
        return {}

    def usual_units(self, board: Board, countries: int) -> int:
        """A number of units that suits the map and divides evenly among the countries."""
        units = min(board.grid.size // _HEXES_PER_UNIT, _MOST_USUAL_UNITS)
        return max(2, units // countries) * countries

    def name_battle(self, scenario: Scenario, attack: bool) -> About:
        """The details of a scenario that has just been generated."""
        names = {label.name for label in scenario.board.labels.values()}
        place = next((objective.name for objective in scenario.objectives.values() if objective.name in names), None)
        named, nameless = ("Attack on", "A set-piece attack") if attack else ("Meeting at", "Meeting engagement")
        return scenario.about.but(title=f"{named} {place}" if place else nameless)

    def attack_goals(self, scenario: Scenario, attacker: str) -> Edit:
        """An edit that makes a generated attack be won by taking ground, if the rules take goals."""
        if not self.schema.special_rules or not scenario.objectives:
            return together([])
        return preset_victory(scenario, "assault", attacker, self.staff(scenario).length())

    def staff(self, scenario: Scenario) -> Staff:
        """What answers questions about a scenario as it stands."""
        return Staff(scenario)

    def rate(self, list_name: str, row: Data) -> Data:
        """What a scenario stores for a row of a template list."""
        return row

    def new_scenario(self, board: Board) -> Scenario:
        """Two empty sides, each with one country and one seat."""
        schema = self.schema
        scenario = Scenario(
            self.id, board, environment=defaults(schema.environment), settings=defaults(schema.settings)
        )
        for id, name, colour in ("blue", "Blue", "#7fa3c8"), ("red", "Red", "#cf7563"):
            scenario.sides[id] = Side(id=id, name=name, colour=colour, data=schema.blank("sides"))
            scenario.countries[id] = Country(id=id, name=name, side=id, data=schema.blank("countries"))
            scenario.seats[id] = Seat(id=id, name=name, countries=(id,))
        return scenario

    def problems(self, scenario: Scenario, thorough: bool = True) -> list[Problem]:
        """Everything wrong or unfinished, errors first. Unless `thorough`, slow checks that only warn are left out."""
        schema = self.schema
        staff = self.staff(scenario)
        found = [*data_problems(scenario, schema), *staff.problems(), *setup_problems(scenario, staff.waits_off_map)]
        found += [*checks.arrival_problems(scenario, schema, staff), *checks.setup_zone_problems(scenario)]
        found += trigger_problems(scenario, schema, staff)
        found += constraint_problems(scenario, schema)
        found += victory_problems(scenario, schema, staff, thorough)
        found += doubt_problems(scenario)
        if thorough:
            found += checks.road_problems(scenario)
        if thorough and schema.objectives:
            found += checks.objective_problems(scenario, staff)
        if thorough and schema.special_rules and not errors(found):
            found += foregone_problems(scenario, partial(self.referee, scenario))
        return sorted(found, key=lambda problem: problem.severity != "error")

    def outfit(self, scenario: Scenario, formation: Formation, unit: Unit) -> Unit:
        """A unit as a designer raises it from a template into a formation."""
        return unit

    def from_counter(self, scenario: Scenario, data: Data, figures: CounterFigures) -> Data:
        """The values to change in a unit's data, so that it has a counter's figures. It needs `reads_counters`."""
        raise NotImplementedError

    @cached_property
    def catalogue(self) -> Catalogue:
        """Its force templates: the bundled ones, the designer's own and those of installed packs."""
        return replace(read_catalogue(self.id, self.schema, self.rate), outfit=self.outfit)

    def reload_templates(self) -> None:
        """Read the templates afresh when they are next needed."""
        self.__dict__.pop("catalogue", None)

    def specimen(self, scenario: Scenario, template: UnitTemplate) -> tuple[Staff, Unit]:
        """A unit made from a template, outside any force, and a staff that can report on it."""
        unit = Unit(id="", name=template.name, formation="", data=self.schema.blank("units") | template.data)
        bench = Scenario(self.id, scenario.board, settings=scenario.settings)
        for table, id in references(self.schema.model("units"), unit.data):
            if entry := scenario.lists.get(table, {}).get(id) or self.catalogue.lists.get(table, {}).get(id):
                bench.table(table)[id] = entry
        return self.staff(bench), unit

    def _value(self, scenario: Scenario, template: UnitTemplate) -> int:
        staff, unit = self.specimen(scenario, template)
        return staff.value(unit)

    def random_forces(self, scenario: Scenario, units: int | Sequence[int], seed: int, mirror: bool = False) -> Edit:
        """An edit that gives each side random forces: so many `units` in all, or for each side."""
        return random_forces(scenario, self.schema, self.catalogue, partial(self._value, scenario), units, seed, mirror)

    def forces_to_budget(self, scenario: Scenario, budgets: Mapping[str, int], seed: int) -> Edit:
        """An edit that gives each country a random force worth its points in `budgets`."""
        return forces_to_budget(scenario, self.schema, self.catalogue, partial(self._value, scenario), budgets, seed)

    def random_deployment(
        self, scenario: Scenario, seed: int, mirror: bool = False, defender: str | None = None
    ) -> Edit:
        """An edit that places every unit and some objectives, for a meeting or for an attack on a `defender`."""
        return random_deployment(
            scenario,
            self.schema,
            self.staff(scenario),
            seed,
            mirror,
            defender,
            None if mirror else self.catalogue.home_edge(scenario),
        )
