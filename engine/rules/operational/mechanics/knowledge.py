"""What one seat knows of an operational game, for its view and for the computer that plays it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine.grid.hexes import Ints, Mask
from engine.grid.paths import Steps
from engine.play.kernel.knowledge import SeatKnowledge
from engine.play.kernel.leaving import exit_refusal
from engine.rules.operational.mechanics import (
    advisor,
    assets,
    bridging,
    movement,
    odds,
    sea_transport,
    shelling,
    sources,
    supply,
    unit_actions,
    victory,
)
from engine.rules.operational.mechanics.advisor import Candidates
from engine.rules.operational.mechanics.odds import Defence, Flank, Odds, Wing
from engine.rules.operational.schema.definitions import Definition, Truck
from engine.rules.operational.schema.orders import AssetKind, BridgeWork, UnitAction
from engine.rules.operational.state.dispositions import Depot
from engine.rules.operational.state.game_state import SIDES, OperationalState
from engine.rules.operational.state.routes import Reach
from engine.rules.operational.state.sightings import FULL, HIDDEN
from engine.rules.operational.state.travel_costs import TravelCosts
from engine.rules.operational.state.turn_state import NO_AIM, Placement
from engine.rules.operational.state.units import Regiment

T = TypeVar("T")
_LONGEST_LANE = 200 * movement.SEA_STEP


class EnemyDetails(NamedTuple):
    """What shows of an enemy unit that is fully exposed. Its strengths are before any bonus."""

    kind: Definition
    steps: int
    attack: int
    defence: int
    entrenched: bool


class KnownEnemy(NamedTuple):
    """An enemy unit that shows on the map."""

    id: str
    country: str
    cell: int
    details: EnemyDetails | None
    """None if only its nationality shows."""


class KnownObjective(NamedTuple):
    id: str
    cell: int
    holder: int
    """A side, or `NOBODY`."""
    first_holder: int


class OperationalKnowledge(SeatKnowledge[OperationalState, Regiment]):
    """All that a seat may know. With no seat, it is the umpire's knowledge.

    Friendly units come as themselves, and enemies only as records of what shows. Nothing that it gives may be changed.
    It holds good until the next order. Asking for another side's secrets raises `ValueError`.
    """

    def __init__(self, state: OperationalState, seat: str | None, viewpoint: int | None = None) -> None:
        super().__init__(state, seat)
        if self.own_side is not None:
            viewpoint = self.own_side
        self.side = state.now.side if viewpoint is None else viewpoint
        """The seat's side. Without one, it is the `viewpoint` asked for, or else the side in turn."""
        self.is_neutral = not self.is_umpire and self.own_side is None

        # Both sides know all of these.
        self.next_weather = state.now.next_weather
        self.settings = state.settings
        self.terrain = state.terrain
        self.sea_lanes = state.sea_lanes
        self.owners = state.owners
        self.forts = state.forts
        self.depots = state.depots
        self.bridges = state.bridges

    def _require_friend(self, side: int) -> None:
        if not self.is_friend(side):
            raise ValueError("A seat may not know the other side's secrets.")

    def _require_own_country(self, country: str) -> None:
        if not any(self.is_friend(side) and country in self._state.countries[side] for side in SIDES):
            raise ValueError("A seat may not know the secrets of another side's country.")

    def _require_turn(self) -> None:
        """For whatever the rules work out for the side in turn."""
        self._require_friend(self._state.now.side)

    @property
    def contested(self) -> Collection[int]:
        """The cells that the side in turn has moved through. They would show the enemy where hidden units have gone."""
        mover = self._state.now.side
        return self._state.contested if self.is_friend(mover) or not self._state.is_hidden(mover) else ()

    def hidden_mines(self) -> list[tuple[int, int]]:
        """The side and the cell of each hidden minefield that the seat knows of, which are only its own side's."""
        state = self._state
        return [(side, cell) for side in SIDES if self.is_friend(side) for cell in sorted(state.hidden_mines[side])]

    # The seat and its units

    @property
    def is_deciding(self) -> bool:
        state = self._state
        return not state.ending and not state.special.questions and self.seat == state.seat

    @property
    def moves_last(self) -> bool:
        """Whether its side plays second in each turn."""
        return self.side != self._state.first_side

    def commanded_countries(self) -> list[str]:
        """The countries that the seat can give orders for now."""
        state = self._state
        if not self.is_deciding:
            return []
        return [country for country in state.countries[self.side] if state.commands(country)]

    def friendly_countries(self) -> list[str]:
        """The countries whose affairs the seat knows, with those of its own side first."""
        sides = [side for side in (self.side, 1 - self.side) if self.is_friend(side)]
        return [country for side in sides for country in self._state.countries[side]]

    def friend(self, unit: str) -> Regiment | None:
        regiment = self._state.regiments.get(unit)
        return regiment if regiment and regiment.status == "active" and self.is_friend(regiment.side) else None

    def commanded(self, unit: str) -> Regiment | None:
        regiment = self.friend(unit)
        return regiment if regiment and self.is_deciding and self._state.commands(regiment.country) else None

    def friends(self) -> Sequence[Regiment]:
        """The units of the seat's side that are on the map, in the order of battle."""
        return self._state.forces[self.side] if self.is_friend(self.side) else ()

    def friends_at(self, cell: int) -> Sequence[Regiment]:
        """Those of them that are in a cell."""
        stack = self._state.stacks.at(cell)
        return stack if stack and stack[0].side == self.side and self.is_friend(self.side) else ()

    def division_mates(self, regiment: Regiment) -> list[Regiment]:
        """The other units of a friend's division that are on the map."""
        self._require_friend(regiment.side)
        members = self._state.division_members.get(regiment.division, ())
        return [member for member in members if member is not regiment and member.status == "active"]

    def integrity_radius(self, regiment: Regiment) -> int:
        """How close together the units of a friend's division must stay, for their bonus."""
        self._require_friend(regiment.side)
        return self._state.divisions[regiment.division].radius

    # Goals

    def starting_value(self, units: Collection[str]) -> float:
        """The points that some friends were worth at the start."""
        regiments = self._state.regiments.values()
        return sum(
            regiment.starting_value for regiment in regiments if regiment.id in units and self.is_friend(regiment.side)
        )

    def may_leave(self, regiment: Regiment) -> bool:
        """Whether a friend could leave the map now."""
        self._require_friend(regiment.side)
        return exit_refusal(self._state, regiment) is None

    # The enemy and the objectives

    def exposure(self, regiment: Regiment) -> int:
        """How much the seat sees of any unit: `HIDDEN`, `NATIONALITY` or `FULL`."""
        state = self._state
        if regiment.status != "active":
            return HIDDEN
        if self.is_friend(regiment.side):
            return FULL
        if not state.is_hidden(regiment.side):
            return HIDDEN if regiment.concealed else FULL
        return HIDDEN if self.is_neutral else state.sightings(self.side).exposed.get(regiment, HIDDEN)

    def sees_fully(self, regiment: Regiment) -> bool:
        return self.exposure(regiment) == FULL

    @property
    def is_enemy_hidden(self) -> bool:
        """Whether the enemy's units show only to those who are near them."""
        return self._state.is_hidden(1 - self.side)

    def enemies(self) -> list[KnownEnemy]:
        """The enemy units that the seat's side sees, in the order of battle."""
        self._require_friend(self.side)
        known = []
        for enemy, level in self._state.sightings(self.side).exposed.items():
            details = None
            if level == FULL:
                details = EnemyDetails(enemy.kind, enemy.steps, enemy.attack, enemy.defence, enemy.entrenched)
            known.append(KnownEnemy(enemy.id, enemy.country, enemy.cell, details))
        return known

    def objectives(self) -> list[KnownObjective]:
        state = self._state
        return [
            KnownObjective(id, cell, int(state.owners[cell]), int(state.ownership.initial[cell]))
            for id, (cell, _) in state.objectives.items()
        ]

    def objective_title(self, objective: str) -> str:
        return self._state.scenario.objectives[objective].title

    @property
    def projected_lead(self) -> int:
        """By how many points the side would be ahead at the end, if nothing changed."""
        scores = victory.projected(self._state)
        return scores[self.side] - scores[1 - self.side]

    def points_for_holding(self, objective: str, side: int, turn: int | None = None) -> int:
        """What an objective earns a side in a turn or, with none, what it would now if it were active."""
        return victory.per_turn(self._state, objective, side, turn)

    def points_for_capture(self, objective: str, side: int) -> int:
        """What a side would get at once for taking an objective."""
        return victory.capture_points(self._state, objective, side)

    # Movement

    def reach(self, regiment: Regiment) -> Reach:
        """Where a friend expects to be able to go now. It includes hexes that are too full to stop in."""
        self._require_friend(regiment.side)
        return movement.reach(self._state, [regiment])

    def reach_by_rail(self, regiment: Regiment) -> Reach:
        """Where a friend could go now, if it were on a train."""
        self._require_friend(regiment.side)
        state = self._state
        penalties = movement.transport_penalties(state, regiment.side, as_known=True)
        budget = 2 * state.country_rules[regiment.country].rail_ops
        return Reach(state.steps("rail"), penalties, {regiment.cell: 0}, budget)

    def reach_by_sea(self, regiment: Regiment) -> Reach:
        """Where a friend that is afloat could go in time, if no enemy were in the way."""
        self._require_friend(regiment.side)
        no_penalties = np.zeros(self.grid.size, np.int8)
        return Reach(movement.sea_steps(self._state, regiment), no_penalties, {regiment.cell: 0}, _LONGEST_LANE)

    def travel_costs(self, movement_type: str, *goals: int) -> TravelCosts:
        """The OPs from every cell to the nearest of some goals, unopposed and with the bridges as they are now."""
        return self.terrain.travel_costs(movement_type, *goals, bridges=self._state.bridge_changes)

    def steps(self, movement_type: str) -> Steps:
        """The steps open to a movement type, as the ground and the bridges are now."""
        return self._state.steps(movement_type)

    def ground_against_enemy(self) -> Ints:
        """The OPs that each cell will cost the enemy after this turn, for being friendly and for any mines."""
        state = self._state
        is_friendly = self.owners == self.side
        is_friendly[list(self.contested)] = True
        penalties: Ints = np.where(is_friendly, self.terrain.enemy_hex_penalties, 0)
        mined = [cell for cell, mines in state.marks.mines.items() if mines.side == self.side]
        penalties[mined] += state.side_rules[self.side].minefield
        return penalties

    # Supply and stocks

    def supplied_cells(self, country: str) -> Collection[int]:
        self._require_own_country(country)
        return self._state.supply[country].keys()

    def replacement_cells(self, country: str) -> list[int]:
        """Those of the `supplied_cells` in which a unit can take replacements."""
        self._require_own_country(country)
        return [cell for cell, flags in self._state.supply[country].items() if flags & supply.REPLACEMENTS]

    def supply_lines(self) -> list[list[int]]:
        """The routes by which the side's trucks traced this turn."""
        traces = self._state.now.traces
        return [traces[regiment.id] for regiment in self.friends() if regiment.id in traces]

    def trace_allowance(self, regiment: Regiment, truck: Truck) -> float:
        """The OPs that a friendly truck's trace may cost this turn."""
        self._require_friend(regiment.side)
        return supply.trace_allowance(self._state, regiment, truck)

    def is_shut(self, depot: Depot) -> bool:
        """Whether repairs or a trigger keep one of its side's sources from working."""
        self._require_friend(depot.side)
        return sources.is_shut(self._state, depot)

    def stock(self, country: str, name: str) -> int:
        """How many a country has left of one of the things in its allotment."""
        self._require_own_country(country)
        return self._state.now.stocks[country][name]

    def placements(self) -> Sequence[Placement]:
        """The assets and the shelling that are on the map, of both sides."""
        return self._state.now.placed

    def cells_for_asset(self, country: str, asset: AssetKind) -> Mask:
        """Where a country of the side in turn may place an asset."""
        self._require_turn()
        self._require_own_country(country)
        return assets.legal_cells(self._state, country, asset)

    # Actions

    def can_act(self, regiment: Regiment, action: UnitAction) -> bool:
        self._require_friend(regiment.side)
        return unit_actions.refusal(self._state, regiment, action) is None

    def ports_to_sail_to(self, regiment: Regiment) -> list[int]:
        """The cells to which a friend may go by sea transport now."""
        self._require_friend(regiment.side)
        return list(sea_transport.voyages(self._state, regiment))

    def can_work_on_bridge(self, regiment: Regiment, direction: int, work: BridgeWork) -> bool:
        self._require_friend(regiment.side)
        return bridging.refusal(self._state, regiment, direction, work) is None

    def can_shell(self, regiment: Regiment, cell: int, interdict: bool) -> bool:
        """Whether a friend can interdict a hex or, if not `interdict`, bombard it."""
        self._require_friend(regiment.side)
        return shelling.refusal(self._state, regiment, cell, interdict) is None

    # Attacks, for the side in turn

    def targets(self) -> list[int]:
        """The cells on land that are known to hold enemy units or strongpoints."""
        self._require_turn()
        return advisor.targets(self._state)

    def aim(self) -> int | None:
        """The cell that the last order closed on, if that was a march with an aim."""
        self._require_turn()
        aim = self._state.now.aim
        return None if aim == NO_AIM else aim

    def attackers(
        self, targets: Iterable[int], mobile: Sequence[Regiment], static: Sequence[Regiment]
    ) -> dict[int, Candidates]:
        """By target, which of some friends could attack it, and from where. The `static` ones may not move first."""
        self._require_turn()
        return advisor.candidates(self._state, targets, mobile, static)

    def fire_support(self, country: str, among: Sequence[Regiment] | None = None) -> tuple[list[Regiment], list[str]]:
        """The artillery, strongest first, and the assets that a country could add to an attack.

        With `among`, only those friends are asked.
        """
        self._require_turn()
        self._require_own_country(country)
        units = self.friends() if among is None else among
        return advisor.batteries(units, country), advisor.supports(self._state, country)

    def defence_of(self, target: int) -> Defence:
        """The defence of a hex, as far as the side can tell."""
        self._require_turn()
        return advisor.known_defence(self._state, target)

    def flank(self, cell: int, target: int) -> Flank:
        """What attacking a target from a cell beside it would mean, counting the enemies who show fully."""
        self._require_turn()
        state = self._state
        return odds.flank(state, self.side, cell, target, state.sightings(self.side).fully_exposed)

    def steps_for_shift(self, flank: Flank) -> int:
        """How many steps must attack from a hex for it to give a tactical shift."""
        return odds.steps_for_shift(self._state, flank)

    def odds_of(
        self, defence: Defence, wings: Sequence[Wing], guns: Sequence[Regiment] = (), support: Collection[str] = ()
    ) -> Odds:
        """The odds of an attack by some friends."""
        self._require_turn()
        return odds.attack_odds(self._state, defence, wings, guns, support)

    def remembered(self, name: str, work_out: Callable[[], T]) -> T:
        """Something that the seat works out from the position, kept so that it need not be done for every order.

        It lasts while units only act where they stand without hurting the enemy, or get the skip mark. It is never
        saved, so what a player does must not depend on whether it was kept.
        """
        notes: dict[tuple[str | None, str], Any] = self._state.cached(unit_actions.PLANNING_NOTES, dict)
        if (self.seat, name) not in notes:
            notes[self.seat, name] = work_out()
        note: T = notes[self.seat, name]
        return note
