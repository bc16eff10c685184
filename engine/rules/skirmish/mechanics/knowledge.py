"""What a seat may know: everything but the enemy's concealed types and morale, and the days that repairs will take."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.model.records import Orders
from engine.play.kernel.knowledge import SeatKnowledge
from engine.rules.skirmish.mechanics import capture, decisions, duels, movement
from engine.rules.skirmish.schema.settings import Band, UnitType
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.routes import Way
from engine.rules.skirmish.state.territories import Installation
from engine.rules.skirmish.state.vehicles import Vehicle


class Contact(NamedTuple):
    """What is known of an enemy unit in the field."""

    id: str
    country: str
    cell: int
    types: tuple[str, ...]
    """The types that it may be. Until it has fought a duel, they are all the cars or all the tanks."""
    car: bool
    spaces: int
    """Its true speed. That tells something of its type if house rules make the cars, or the tanks, differ in it."""
    sheltered: bool
    """Whether it stands on a headquarters where no duel can be fought."""


class SkirmishKnowledge(SeatKnowledge[SkirmishState, Vehicle]):
    """What one seat knows of a skirmish, until the next order. With no seat, it is the umpire's.

    Its own side's units come as they are, and the enemy's only as `Contact`s. What it gives must not be changed.
    """

    def __init__(self, state: SkirmishState, seat: str | None) -> None:
        super().__init__(state, seat)
        self.side = None if self.own_side is None else state.sides[self.own_side]
        """The id of the seat's side, if it has one."""
        self.turn = state.turn
        self.day_limit = state.scenario.about.turns
        self.weather = state.weather
        self.settings = state.settings
        self.types: Mapping[str, UnitType] = state.types
        self.longest_range = state.longest_range
        self.ground = state.ground
        self.installation_at: Mapping[int, Installation] = state.territories.installation_at

    # The seat and the countries

    @property
    def is_deciding(self) -> bool:
        """Whether the game is waiting for this seat."""
        return not self._state.ending and decisions.deciding_seat(self._state) == self.seat

    @property
    def country(self) -> str:
        """The country whose turn it is."""
        return self._state.country

    def knows_secrets_of(self, side: str) -> bool:
        """As `is_friend`, for a side that is given by its id."""
        return self.is_umpire or side == self.side

    def morale(self, country: str) -> Band:
        """A country's morale. The enemy's is secret, and is taken to be steady."""
        if self.knows_secrets_of(self._state.territories.at_war[country]):
            return self._state.band(country)
        return "steady"

    def _standing_headquarters(self, own: bool) -> dict[str, int]:
        state = self._state
        return {
            country: state.territories.headquarters[country].cell
            for country, side in state.territories.at_war.items()
            if (side == self.side) == own and country not in state.captured
        }

    @cached_property
    def own_headquarters(self) -> dict[str, int]:
        """By country, the cells of its side's headquarters that still stand."""
        return self._standing_headquarters(own=True)

    @cached_property
    def enemy_headquarters(self) -> dict[str, int]:
        """The same for the enemy's."""
        return self._standing_headquarters(own=False)

    def deserted_headquarters(self) -> int | None:
        """The cell of a captured headquarters that the side in turn has left empty, and must fill."""
        return movement.deserted_headquarters(self._state)

    def countries_with_free_depot(self) -> frozenset[str]:
        """The countries that could repair a unit now."""
        state = self._state
        return frozenset(
            country
            for country, depots in state.depots.items()
            if country not in state.captured and any(depot.cell not in state.occupants for depot in depots)
        )

    # Units of either side

    @property
    def occupied_cells(self) -> Collection[int]:
        """The cells of all the units, including those in depots and yards."""
        return self._state.occupants.keys()

    def unit_counts(self) -> tuple[int, int]:
        """How many units its side has left, and how many the enemy has."""
        occupants = self._state.occupants
        own = len([vehicle for vehicle in occupants.values() if vehicle.side == self.side])
        return own, len(occupants) - own

    def knows_type(self, vehicle: Vehicle) -> bool:
        return vehicle.revealed or self.knows_secrets_of(vehicle.side)

    @cached_property
    def _types_by_class(self) -> dict[bool, tuple[str, ...]]:
        """The ids of the tanks' types, and of the cars'."""
        return {car: tuple(id for id, unit_type in self.types.items() if unit_type.car == car) for car in (False, True)}

    def possible_types(self, vehicle: Vehicle) -> tuple[str, ...]:
        """The ids of the types that a unit may be, as far as the seat can tell."""
        if self.knows_type(vehicle):
            return (vehicle.type,)
        return self._types_by_class[self.types[vehicle.type].car]

    # Its own units

    def friend(self, unit: str) -> Vehicle | None:
        vehicle = self._state.vehicles.get(unit)
        if vehicle and vehicle.status == "active" and self.knows_secrets_of(vehicle.side):
            return vehicle
        return None

    def commanded(self, unit: str) -> Vehicle | None:
        vehicle = self.friend(unit)
        if vehicle and self._is_in_turn and vehicle.division in self._state.slot.divisions:
            return vehicle
        return None

    @property
    def _is_in_turn(self) -> bool:
        return self.is_deciding and self._state.country_seats[self.country] == self.seat

    @cached_property
    def commanded_units(self) -> list[Vehicle]:
        """The units in the field that it can give orders to now."""
        return self._state.acting() if self._is_in_turn else []

    @property
    def announced_units(self) -> list[Vehicle]:
        """Those of them that have been announced, and have yet to fire."""
        return [self._state.vehicles[id] for id in self._state.now.announced] if self._is_in_turn else []

    def standing_orders(self, vehicle: Vehicle) -> Orders | None:
        """The designer's orders to one of its units, as they now stand, or None if it has none."""
        commander, _ = self._state.standing.of(vehicle.formation)
        return commander.orders if commander else None

    def waypoints_reached(self, vehicle: Vehicle) -> int:
        """How many of the waypoints in those orders its formation has reached."""
        _, reached = self._state.standing.of(vehicle.formation)
        return reached

    # The enemy's units

    def _contact(self, vehicle: Vehicle) -> Contact:
        unit_type = self.types[vehicle.type]
        types = self.possible_types(vehicle)
        sheltered = duels.is_sheltered(self._state, vehicle)
        return Contact(vehicle.id, vehicle.country, vehicle.cell, types, unit_type.car, unit_type.spaces, sheltered)

    @cached_property
    def enemies(self) -> dict[int, Contact]:
        """The enemy's units in the field, by cell."""
        return {
            vehicle.cell: self._contact(vehicle)
            for vehicle in self._state.vehicles.values()
            if vehicle.side != self.side and vehicle.status == "active"
        }

    # Moving

    @property
    def moves_granted(self) -> Collection[int]:
        """The moves that each division in turn was given."""
        return self._state.now.granted.values()

    def moves_left(self, vehicle: Vehicle) -> int:
        """The moves that a unit's division has left this turn."""
        return self._state.moves_left(vehicle)

    def ways(self, vehicle: Vehicle, moves: int) -> dict[int, Way]:
        """The way to each cell that one of its units can get to in some moves, whether or not it may stop there."""
        return movement.ways(self._state, vehicle, moves)

    def way_to(self, vehicle: Vehicle, cell: int) -> Way | None:
        """The way to one cell, if its division has the moves left."""
        return movement.way_to(self._state, vehicle, cell)

    def destinations(self, vehicle: Vehicle, moves: int) -> list[int]:
        """The cells to which one of its units could be ordered, for at most some moves."""
        ways = self.ways(vehicle, moves)
        return [cell for cell, way in ways.items() if not movement.end_refusal(self._state, vehicle, cell, way.moves)]

    def can_move(self, vehicle: Vehicle, to: Hex) -> bool:
        return movement.refusal(self._state, vehicle, to) is None

    # Firing

    def targets(self, vehicle: Vehicle) -> list[Contact]:
        """The enemies that one of its units could fire on from where it stands."""
        return [self._contact(enemy) for enemy in duels.targets(self._state, vehicle)]

    def can_capture(self, vehicle: Vehicle) -> bool:
        """Whether one of its units could capture the headquarters that it stands on."""
        return capture.refusal(self._state, vehicle) is None

    def can_fire(self, vehicle: Vehicle) -> bool:
        """Whether one of its units has an enemy to fire on, or a headquarters to capture."""
        return decisions.can_fire(self._state, vehicle)
