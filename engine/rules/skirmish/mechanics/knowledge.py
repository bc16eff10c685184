"""What a seat may know.

That is everything but the days that repairs will take, and the enemy's concealed types, hidden units and mines,
reinforcements, morale and secret goals.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.play.kernel.knowledge import SeatKnowledge
from engine.play.victory.exits import Way as ExitWay
from engine.rules.skirmish.mechanics import capture, decisions, duels, movement, reinforcements
from engine.rules.skirmish.mechanics.repairs import has_lost_yard
from engine.rules.skirmish.schema.record_fields import YARD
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
    """The speed of the fastest of those types."""
    sheltered: bool
    """Whether it stands on a headquarters where no duel can be fought."""


class Workshops(NamedTuple):
    """Whether a country has a depot, and a yard, that would take a unit now."""

    depot: bool
    yard: bool


class Moves(NamedTuple):
    """A division's moves in this turn."""

    left: int
    granted: int


class SkirmishKnowledge(SeatKnowledge[SkirmishState, Vehicle]):
    """What one seat knows of a skirmish, until the next order. With no seat, it is the umpire's.

    Its own side's units come as they are, and the enemy's only as `Contact`s. What it gives must not be changed.
    """

    def __init__(self, state: SkirmishState, seat: str | None) -> None:
        super().__init__(state, seat)
        self.side = None if self.own_side is None else state.sides[self.own_side]
        """The id of the seat's side, if it has one."""
        self.day_limit = state.day_limit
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

    def country_name(self, country: str) -> str:
        return self._state.scenario.countries[country].title

    @property
    def next_country(self) -> str:
        """The country that has the next turn."""
        slots = self._state.slots
        return slots[(self._state.now.slot + 1) % len(slots)].country

    @property
    def turns_a_day(self) -> int:
        return len(self._state.slots)

    @property
    def turns_left_today(self) -> int:
        """How many turns follow the present one."""
        return self.turns_a_day - self._state.now.slot - 1

    def turns_to_wait(self, country: str) -> int:
        """How many turns from now a country's next one is. One that has no turn is given a whole day."""
        state = self._state
        coming = state.slots[state.now.slot + 1 :] + state.slots
        return next((wait for wait, slot in enumerate(coming, start=1) if slot.country == country), self.turns_a_day)

    @cached_property
    def own_countries(self) -> list[str]:
        """The countries of its side that are at war."""
        return [country for country, side in self._state.territories.at_war.items() if side == self.side]

    @cached_property
    def enemy_countries(self) -> list[str]:
        return [country for country in self._state.territories.at_war if country not in self.own_countries]

    @property
    def balances(self) -> Mapping[str, int]:
        """For each country, the units that it has put out of action today less those that it has lost."""
        return self._state.balances

    def knows_secrets_of(self, side: str) -> bool:
        """As `is_friend`, for a side that is given by its id."""
        return self.is_umpire or side == self.side

    def morale(self, country: str) -> Band:
        """A country's morale. The enemy's is secret, and is taken to be steady."""
        if self.knows_secrets_of(self._state.territories.at_war[country]):
            return self._state.band(country)
        return "steady"

    def mood(self, country: str) -> float:
        """A country's morale, from -1 for the least to 1 for the most. The enemy's is taken to be 0."""
        most = self.settings.morale.most
        if most == 1 or not self.knows_secrets_of(self._state.territories.at_war[country]):
            return 0
        return 2 * (self._state.morale[country] - 1) / (most - 1) - 1

    def headquarters_of(self, country: str) -> int:
        """The cell of a country's headquarters, whether or not it still stands."""
        return self._state.territories.headquarters[country].cell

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

    @property
    def has_captured(self) -> bool:
        """Whether its side has captured a headquarters."""
        state = self._state
        return any(state.territories.at_war[captor] == self.side for captor in state.captured.values())

    def deserted_headquarters(self) -> int | None:
        """The cell of a captured headquarters that the side in turn has left empty, and must fill."""
        return movement.deserted_headquarters(self._state)

    def _is_any_free(self, installations: Iterable[Installation]) -> bool:
        return any(installation.cell not in self._state.occupants for installation in installations)

    @cached_property
    def free_workshops(self) -> dict[str, Workshops]:
        """By country, where a unit that was hit could go."""
        state = self._state
        found = dict.fromkeys(state.captured, Workshops(depot=False, yard=False))
        for country, side in state.territories.at_war.items():
            has_yard = not has_lost_yard(state, side) and self._is_any_free(state.territories.of_kind(YARD, side))
            found.setdefault(country, Workshops(self._is_any_free(state.depots[country]), has_yard))
        return found

    def free_depots(self, country: str) -> int:
        """How many damaged units a country could take in now."""
        state = self._state
        if country in state.captured:
            return 0
        return len([depot for depot in state.depots[country] if depot.cell not in state.occupants])

    def in_workshops(self, status: str) -> list[Contact]:
        """Either side's units whose status is "repair", or else "rebuild"."""
        occupants = filter(None, map(self.occupant, self.installation_at))
        return [self.as_contact(vehicle) for vehicle in occupants if vehicle.status == status]

    # Units of either side

    @property
    def occupied_cells(self) -> Collection[int]:
        """The cells of all the units that it knows of, including those in depots and yards."""
        state = self._state
        if not state.concealment.units:
            return state.occupants.keys()
        return {cell for cell, vehicle in state.occupants.items() if self.sees(vehicle)}

    def taken_among(self, cells: Iterable[int]) -> set[int]:
        """Those of some cells that hold a unit that it knows of, a headquarters, a depot or a yard."""
        occupants = self._state.occupants
        taken = occupants.keys() & cells
        if self._state.concealment.units:
            taken = {cell for cell in taken if self.sees(occupants[cell])}
        return taken.union(self.installation_at)

    def sees(self, vehicle: Vehicle) -> bool:
        """Whether a unit is on the map, and the seat knows where."""
        return vehicle.is_on_map and (self.knows_secrets_of(vehicle.side) or not self._state.is_hidden(vehicle))

    def occupant(self, cell: int) -> Vehicle | None:
        """The unit that it knows to be in a cell. This is for its view, which must still ask `knows_type`."""
        vehicle = self._state.occupants.get(cell)
        return vehicle if vehicle and self.sees(vehicle) else None

    def mines_of(self, side: str) -> frozenset[int]:
        """The cells that it knows a side to have mined."""
        concealment = self._state.concealment
        return concealment.mines[side] if self.knows_secrets_of(side) else concealment.known_mines(side)

    @property
    def enemy_mines(self) -> frozenset[int]:
        return self.mines_of(self._state.enemy_of(self.side or ""))

    def hidden_enemies(self) -> int:
        """How many of the enemy's units in the field it has yet to find. The newspaper counts them with the rest."""
        hidden = [self._state.vehicles.get(id) for id in self._state.concealment.units]
        return len([vehicle for vehicle in hidden if vehicle and vehicle.side != self.side and vehicle.is_on_map])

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

    def has_friend_at(self, cell: int) -> bool:
        vehicle = self._state.occupants.get(cell)
        return vehicle is not None and vehicle.side == self.side

    @property
    def friends(self) -> list[Vehicle]:
        """Its side's units in the field."""
        return [vehicle for vehicle in self._state.armies[self.side or ""] if vehicle.status == "active"]

    @property
    def friendly_cells(self) -> frozenset[int]:
        """The cells of those of the `friends` that are not hidden, which are quicker to come by."""
        return self._state.sighted_cells(self.side or "")

    def is_seats(self, vehicle: Vehicle) -> bool:
        """Whether a unit is the seat's own, rather than an ally's."""
        return self._state.country_seats[vehicle.country] == self.seat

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

    @property
    def divisions_in_turn(self) -> tuple[str, ...]:
        return self._state.slot.divisions if self._is_in_turn else ()

    def units_of(self, division: str) -> list[Vehicle]:
        """The units in the field of one of the `divisions_in_turn`."""
        return [vehicle for vehicle in self._state.divisions[division] if vehicle.status == "active"]

    def is_fixed(self, vehicle: Vehicle) -> bool:
        """Whether the scenario forbids one of its units to move."""
        return self._state.special.fixed.is_fixed(vehicle.formation)

    def is_hidden(self, vehicle: Vehicle) -> bool:
        """Whether the enemy has yet to find one of its units."""
        return self._state.is_hidden(vehicle)

    # Goals

    def objective_name(self, id: str) -> str:
        return self._state.scenario.objectives[id].title

    def objective_holders(self, ids: Iterable[str] | None = None) -> dict[int, str | None]:
        """The side that holds each of some objectives, or of them all, by cell."""
        state = self._state
        objectives = state.scenario.objectives
        return {self.grid.cell(objectives[id].at): state.holders[id] for id in (objectives if ids is None else ids)}

    def firepower_to_exit(self, way: ExitWay) -> float:
        """How much more must leave by one of its side's ways to meet the goal."""
        state = self._state
        whole = sum(state.type_of(vehicle).firepower for vehicle in state.armies[way.side] if vehicle.id in way.units)
        return self.value_to_exit(way, whole)

    def can_leave(self, vehicle: Vehicle) -> bool:
        """Whether one of its units could leave the map from where it stands."""
        return reinforcements.leave_refusal(self._state, vehicle) is None

    # The enemy's units

    def as_contact(self, vehicle: Vehicle) -> Contact:
        """What it knows of a unit that it sees."""
        types = self.possible_types(vehicle)
        spaces = max(self.types[id].spaces for id in types)
        sheltered = duels.is_sheltered(self._state, vehicle)
        return Contact(
            vehicle.id, vehicle.country, vehicle.cell, types, self.types[vehicle.type].car, spaces, sheltered
        )

    @cached_property
    def enemies(self) -> dict[int, Contact]:
        """The enemy's units in the field that it knows of, by cell."""
        return {
            vehicle.cell: self.as_contact(vehicle)
            for vehicle in self._state.vehicles.values()
            if vehicle.side != self.side and vehicle.status == "active" and self.sees(vehicle)
        }

    @property
    def enemy_cells(self) -> frozenset[int]:
        """The cells of the `enemies`, which are quicker to come by."""
        return self._state.sighted_cells(self._state.enemy_of(self.side or ""))

    def contact_at(self, cell: int) -> Contact:
        """The enemy in one of the `enemy_cells`."""
        assert cell in self.enemy_cells
        return self.as_contact(self._state.occupants[cell])

    # Moving

    def moves_of(self, division: str) -> Moves:
        now = self._state.now
        return Moves(now.moves.get(division, 0), now.granted.get(division, 0))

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
        return [self.as_contact(enemy) for enemy in duels.targets(self._state, vehicle)]

    def is_engaged(self, enemy: Contact) -> bool:
        """Whether an enemy has been fired on this turn, and so may not be again."""
        return duels.is_engaged(self._state, self._state.vehicles[enemy.id])

    def can_capture(self, vehicle: Vehicle) -> bool:
        """Whether one of its units could capture the headquarters that it stands on."""
        return capture.refusal(self._state, vehicle) is None

    def can_fire(self, vehicle: Vehicle) -> bool:
        """Whether one of its units has an enemy to fire on, or a headquarters to capture."""
        return decisions.can_fire(self._state, vehicle)
