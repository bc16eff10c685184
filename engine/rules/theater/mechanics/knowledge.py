"""What a seat may know. With no seat, or once the game is over, that is everything."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.play.kernel.knowledge import SeatKnowledge
from engine.play.kernel.leaving import exit_refusal
from engine.rules.theater.mechanics import (
    air_staff,
    campaigns,
    landings,
    politics,
    raids,
    spotting,
    strengths,
    travel,
    victory,
)
from engine.rules.theater.mechanics.pathfinding import Pathfinder
from engine.rules.theater.mechanics.spotting import Sighting
from engine.rules.theater.mechanics.strengths import Strength
from engine.rules.theater.schema.record_fields import COUNTRY
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.setup import City, Objective
from engine.rules.theater.state.terrain import Crossing, packed
from engine.rules.theater.state.turn_state import Minefield
from engine.rules.theater.state.units import NEUTRAL, Division, Wing, enemy_of


class OpenCampaign(NamedTuple):
    """What a side knows of a campaign that it could send a reserve unit to."""

    id: str
    contested: bool
    forces_matter: bool
    """Whether the units that are sent there change either side's chance."""
    units_sent: int
    """By the side itself."""


class TheaterKnowledge(SeatKnowledge[TheaterState, Division]):
    """What one seat knows of a theater game, until the next order.

    Its own side's units come as they are, and the enemy's only as `Sighting`s. What it gives must not be changed.
    """

    def __init__(self, state: TheaterState, seat: str | None, umpires_side: int | None = None) -> None:
        """The umpire takes the point of view of `umpires_side`, or else of the side that is giving orders."""
        super().__init__(state, seat)
        if state.ending:
            self.is_umpire = True
        if umpires_side is None:
            umpires_side = state.now.side
        self.side = umpires_side if self.own_side is None else self.own_side
        """The side whose point of view it takes."""
        self.enemy_side = enemy_of(self.side)
        self.settings = state.settings
        self.competence = state.now.competence
        self.postures = state.postures
        self.terrain = state.terrain
        self.rivers = state.rivers
        self.going = state.going
        self.owners = state.owners
        self.first_owners = state.ownership.initial
        self.supply_nets = state.supply_nets
        self.cities = state.cities
        self.sources = state.sources
        self.crossings = state.crossings
        self.objectives = list(state.objectives.values())
        self.alignments: Mapping[str, int] = state.now.alignments
        """The side of each country."""

    @property
    def _secret_side(self) -> int:
        """`side`, for looking up one of its secrets."""
        if not self.is_friend(self.side):
            raise ValueError("A neutral seat knows neither side's secrets.")
        return self.side

    # The seat

    @property
    def is_deciding(self) -> bool:
        """Whether the game is waiting for this seat's orders."""
        return not self._state.ending and self.seat == self._state.seat

    @property
    def known_sides(self) -> list[int]:
        """The sides whose secrets it knows, its own first."""
        return [side for side in (self.side, self.enemy_side) if self.is_friend(side)]

    @property
    def orders_given(self) -> Sequence[str]:
        """The kinds of order that it has given this turn, but for those to a single unit."""
        return self._state.now.orders_given if self.is_deciding else ()

    @property
    def moves_last(self) -> bool:
        """Whether the enemy has already travelled and plotted in this turn."""
        return self.side != self._state.opening_side

    @property
    def lead(self) -> float:
        """By how much the victory level is past the bound at which its side wins. It is negative short of that."""
        lower, upper = victory.draw_bounds(self._state)
        level = victory.level(self._state)
        return (level - upper if self.side == 0 else lower - level) - 0.5

    # Its own units

    @property
    def army(self) -> Sequence[Division]:
        """All of its side's units, whatever their status."""
        return self._state.army(self._secret_side)

    @cached_property
    def forces(self) -> list[Division]:
        """Its side's units on the map."""
        return self._state.forces(self._secret_side)

    @cached_property
    def commanded_units(self) -> list[Division]:
        """Those of its side's units on the map that it can give orders to now."""
        if not self.is_deciding:
            return []
        countries = {country for country in self.members(self.side) if self._state.commands(country)}
        return [division for division in self.forces if division.country in countries]

    @cached_property
    def known_units(self) -> list[Division]:
        """All the units on the map that it knows in full. A neutral country's have no secrets."""
        return [division for side in (*self.known_sides, NEUTRAL) for division in self._state.forces(side)]

    def friend(self, unit: str) -> Division | None:
        division = self._state.divisions.get(unit)
        if division is None or division.status != "active":
            return None
        return division if self.is_friend(division.side) or division.side == NEUTRAL else None

    def commanded(self, unit: str) -> Division | None:
        division = self.friend(unit)
        if division and self.is_deciding and self._state.commands(division.country):
            return division
        return None

    def attack_strength(self, division: Division) -> Strength:
        """The strengths of one of its units, if that were mobile and all forward."""
        return strengths.attack_strength(self._state, division)

    def is_fixed(self, division: Division) -> bool:
        """Whether the scenario does not yet let one of its units move."""
        return self._state.is_fixed(division)

    def has_moved(self, division: Division) -> bool:
        """Whether one of its units has travelled in this turn."""
        rules = self.settings.movement
        in_supply = rules.supplied if self._state.now.stockpiles[self._secret_side] else rules.short
        return division.mps < (in_supply if division.supplied else rules.unsupplied)

    def morale_cost(self, division: Division) -> float:
        """The points that its side's score would fall by, if one of its units were lost."""
        state = self._state
        if self.is_immune(division.country):
            return 0
        return 100 * len(division.living) / (state.starting_sub_units[division.country] or 1) / self._allies

    @cached_property
    def _allies(self) -> int:
        return len(self.members(self.side)) or 1

    # The enemy's units

    @cached_property
    def sightings(self) -> list[Sighting]:
        """The enemy units that a player is shown. The umpire has none, since he knows them all in full."""
        if self.is_umpire or self.own_side is None:
            return []
        return spotting.sightings(self._state, self.side, self.settings.limited_intelligence)

    @cached_property
    def limited_sightings(self) -> list[Sighting]:
        """Those that its side has spotted, and false ones, even if players see all. The computer goes by these."""
        return spotting.sightings(self._state, self._secret_side, limited=True)

    # Moving

    def pathfinder(self, enemy_cells: Collection[int]) -> Pathfinder:
        """A new finder of ways for its side's units, around the cells that it takes the enemy to be in."""
        return Pathfinder(self._state, self._secret_side, enemy_cells)

    def mps_to(self, goal: int) -> Ints:
        """Roughly every cell's MPs to a goal, unopposed, or `FAR`."""
        return self._state.mps_to(goal)

    def barred_cells(self, division: Division) -> list[int]:
        """The cells of the invaded countries that have not yet asked one of its units in."""
        state = self._state
        lands = [np.flatnonzero(state.scenario.painted_with(COUNTRY, id)).tolist() for id in state.now.unaided]
        return [cell for land in lands if land and state.is_barred(division, land[0]) for cell in land]

    @property
    def closed_ground(self) -> bytes:
        """The neutral cells, packed."""
        return packed(self._state.neutral_ground)

    def retreats_from(self, cell: int, side: int) -> list[int]:
        """A side's cells that lie in its directions of retreat from one, whether or not they have room."""
        directions = self._state.alliances[side].retreats
        around = zip(self.grid.compass, self.terrain.around(cell), strict=True)
        return [near for point, near in around if point in directions and near >= 0 and self.owners[near] == side]

    def minefields(self) -> list[Minefield]:
        """The hidden minefields that it knows of: its side's own, and any that have been found."""
        state = self._state
        own = [Minefield(side, cell) for side in self.known_sides for cell in state.minefields[side]]
        return sorted({*own, *state.now.mines_found})

    def crossing(self, start: int, entry: int) -> Crossing | None:
        """The route, if any, that a step from one cell towards another would take."""
        return travel.crossing(self._state, start, entry)

    def usable_crossings(self, division: Division) -> list[Crossing]:
        """The routes that one of its units could take now."""
        return travel.usable_crossings(self._state, division)

    # Goals

    def starting_value(self, units: Collection[str]) -> int:
        """What some of its units were worth at the start, in twentieths of a point."""
        return sum(division.full_value for division in self.army if division.id in units)

    def may_leave(self, division: Division) -> bool:
        """Whether one of its units could leave the map now."""
        return exit_refusal(self._state, division) is None

    def objective_name(self, objective: Objective) -> str:
        return self._state.scenario.objectives[objective.id].title

    def city_name(self, city: City) -> str:
        return self._state.scenario.markers[city.marker].name or "the key city"

    def holder(self, objective: Objective) -> int:
        """The side that holds an objective, or `NEUTRAL`."""
        return self._state.holder(objective)

    def worth(self, objective: Objective, side: int) -> int:
        return self._state.worth(objective, side)

    # Countries

    def members(self, side: int) -> list[str]:
        """A side's countries, with any that have made peace."""
        return self._state.members(side)

    def is_immune(self, country: str) -> bool:
        """Whether a country's losses cost it no morale."""
        return self._state.nations[country].immune

    def competence_applies(self, side: int) -> bool:
        return self._state.alliances[side].competence

    def invadable(self) -> dict[str, Mask]:
        """The neutral countries that its side may invade, each with its land."""
        return {country: self._state.neutral_land(country) for country in politics.invadable(self._state, self.side)}

    # Aircraft and special operations

    @property
    def air_force(self) -> list[Wing]:
        return self._state.air_force(self._secret_side)

    @property
    def enemy_has_aircraft(self) -> bool:
        """Whether the enemy began with any. How many he has is his secret."""
        return bool(self._state.air_force(self.enemy_side))

    def suggested_allotment(self, wing: Wing) -> tuple[int, ...]:
        """How many of one of its types the staff would send on each mission."""
        return air_staff.suggest(self._state, wing)

    @property
    def teams(self) -> int:
        """How many special forces teams its side has left."""
        return self._state.now.teams[self._secret_side]

    @property
    def salvos(self) -> int:
        """How many salvos of missiles its side has left."""
        return raids.salvos_left(self._state, self._secret_side)

    @property
    def reserve(self) -> list[Division]:
        """The units in its side's theater reserve that are free to be sent."""
        return [division for division in self._state.reserve(self._secret_side) if not self.is_fixed(division)]

    @property
    def may_land(self) -> bool:
        """Whether it is still early enough for a landing on the map."""
        return not landings.is_too_late(self._state)

    def open_campaigns(self) -> list[OpenCampaign]:
        """The campaigns that a reserve unit could be sent to."""
        state = self._state
        return [
            OpenCampaign(
                id,
                contested=state.now.campaigns[id] == "contested",
                forces_matter=campaign.first.by_forces or campaign.second.by_forces,
                units_sent=len(campaigns.units_sent(state, id, self._secret_side)),
            )
            for id, campaign in state.campaigns.items()
            if not campaigns.refusal(state, id)
        ]
