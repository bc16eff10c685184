"""Choosing where each unit ends its turn. They choose one after another, each knowing where the others will be.

Every cell in a unit's reach gets a worth, in an array whose first entry is for staying where it is. The enemy's
attacks are then weighed for the best of them.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.rules.operational.ai import pockets
from engine.rules.operational.ai.assessment import FAR, NEAR, Assessment
from engine.rules.operational.ai.covering import Cover
from engine.rules.operational.ai.layout import Layout
from engine.rules.operational.ai.missions import Posture
from engine.rules.operational.ai.sectors import sector_of_each
from engine.rules.operational.ai.skills import STEP_WORTH, Skill
from engine.rules.operational.ai.supporting import SupportPlanner, clamp
from engine.rules.operational.schema.orders import Leg, March
from engine.rules.operational.state.routes import Reach
from engine.rules.operational.state.units import Regiment

_STAY = 0
"""The place of a unit's own cell in its reach."""
_AT_POST = 5
"""The OPs within which a defender is at its post."""
_HASTE = 4
"""What an OP's march towards its exit is worth to a unit that must leave the map."""
_BREAK_OUT = 4
"""What each hex nearer to supply is worth to a unit that is cut off."""
_GARRISON_PER_THREAT = 0.3
"""A garrison with this share of the strength that threatens it earns half the worth of guarding."""
_MOST_RELIEF = 6
"""How much worse than the best so far a cell may be, and still be weighed for the help that it gives to others."""
_FINALISTS = 5
"""For how many cells that help is worked out."""
_DOINGS: dict[Posture, str] = {
    "attack": "advancing",
    "form_up": "forming up",
    "march": "marching",
    "hold": "holding",
    "reserve": "in reserve",
    "withdraw": "falling back",
    "exit": "making for the way out",
}
_BREAKING_OUT = "breaking out"
_RESTING = "resting"


class MovePlanner:
    """Plans the march with which the seat's units take their places for the enemy's turn."""

    def __init__(self, assessment: Assessment, skill: Skill) -> None:
        self._assessment = assessment
        self._skill = skill
        self._knowledge = assessment.knowledge
        self._terrain = assessment.knowledge.terrain
        self._layout = Layout(assessment, skill)
        self._missions = assessment.missions
        self._cover = Cover(assessment, skill, self._layout)
        self._support = SupportPlanner(assessment, skill, self._layout)
        self._errands: dict[Regiment, str] = {}
        """What those are doing who have put their missions aside."""
        self._is_landing = any(regiment.mode == "amphibious" for regiment in assessment.afloat)

    def _progress(self, regiment: Regiment, cells: Ints) -> Floats:
        """The worth of being near its goal. A unit that has a post need not be on the very hex."""
        ops_to_go = self._assessment.costs_to_goal(regiment).at(cells)
        posture = self._missions.of(regiment).posture
        if posture in ("hold", "reserve", "form_up"):
            ops_to_go = np.maximum(ops_to_go, _AT_POST)
        pull = self._skill.progress * (1 + self._skill.impatience * self._assessment.urgency(regiment))
        progress: Floats = -pull * ops_to_go
        return progress

    def _purpose(self, regiment: Regiment, cells: Ints) -> Floats:
        """What some cells are worth for what a combat unit is about: breaking out, resting, or else its mission."""
        assessment = self._assessment
        way_out = pockets.way_out(assessment, regiment)
        if way_out is not None:
            self._errands[regiment] = _BREAKING_OUT
            hexes_to_go: Floats = self._terrain.gaps(cells, np.array([way_out]))[:, 0].astype(float)
            return -_BREAK_OUT * hexes_to_go
        worth = self._progress(regiment, cells)
        nearness = clamp(NEAR - assessment.depth[cells], 2)
        if assessment.is_tired(regiment):
            self._errands[regiment] = _RESTING
            worth = worth / 4 - self._skill.refit * nearness / 2
            worth[assessment.has_replacements[regiment.country][cells]] += self._skill.refit
            return worth
        if self._missions.of(regiment).posture == "reserve":
            return worth - self._skill.reserve * nearness
        return worth + self._cover.worth(regiment, cells.tolist())

    def _supply_need(self, regiment: Regiment) -> float:
        """How much it matters that a combat unit is in supply: little in the rear, and most as its bullets run out."""
        if not regiment.supplied:
            return 1 + 2 / (regiment.bullets + 0.5)
        return 1 if self._assessment.distance_to_enemy[regiment] < FAR else 0.3

    def _weigh_cohesion(self, regiment: Regiment, cells: Ints, worth: Floats) -> None:
        """Take off the cost of being too far from its division, which matters most near the enemy."""
        mates = self._knowledge.division_mates(regiment)
        if not mates or not self._skill.cohesion:
            return
        positions = self._layout.positions
        farthest_mate = self._terrain.gaps(cells, np.array([positions.get(mate, mate.cell) for mate in mates])).max(
            axis=1
        )
        too_far = clamp(farthest_mate - self._knowledge.integrity_radius(regiment), 2)
        importance = np.where(self._assessment.depth[cells] <= NEAR, 1, 0.3)
        worth -= too_far * (self._skill.cohesion * importance)

    def _garrison_worth(self, regiment: Regiment, objective: int) -> float:
        """The share of an objective's value that a unit earns by standing in it."""
        assessment = self._assessment
        garrison = sum(unit.defence for unit in self._layout.stacks.get(objective, ()) if unit.fights)
        if not assessment.is_ours[objective]:
            return 0 if garrison else self._skill.objectives
        if not assessment.threat[objective] and objective not in assessment.threats.exposed:
            return 0
        # The stronger the enemy near it, the more a second and a third unit add.
        enough = _GARRISON_PER_THREAT * assessment.threat.item(objective) + 1
        with_it = garrison + regiment.defence
        return self._skill.held_objective * (with_it / (with_it + enough) - garrison / (garrison + enough))

    def _weigh_outworks(self, objective: int, value: float, reach: Reach, worth: Floats) -> None:
        """Add the worth of filling the hexes between one of the side's objectives and an enemy who is near."""
        depth = self._assessment.depth
        if self._assessment.is_ours[objective] and depth[objective] <= NEAR + 1:
            for cell in self._terrain.beside(objective):
                if depth[cell] <= depth[objective] and not self._layout.steps[cell]:
                    worth[reach.cells == cell] += self._skill.outworks * value

    def _weigh_footholds(self, regiment: Regiment, reach: Reach, worth: Floats) -> None:
        """Add the worth of standing beside an objective that it attacks, with all its OPs for the next assault."""
        assessment = self._assessment
        posture, objective = self._missions.of(regiment)
        if posture != "attack" or not assessment.turns_left or assessment.is_ours[objective]:
            return
        beside = self._terrain.beside(objective)
        value = self._skill.footholds * assessment.objective_values.get(objective, 0)
        taken = sum(bool(self._layout.steps[cell]) for cell in beside)
        for cell in beside:
            if cell in reach.costs:
                worth[reach.cells == cell] += value / (1 + taken)

    def _weigh_objectives(self, regiment: Regiment, reach: Reach, worth: Floats) -> None:
        """Add the worth of taking an objective, or of guarding one that is threatened."""
        is_tired = self._assessment.is_tired(regiment)
        for cell, value in self._assessment.objective_values.items():
            # A tired unit stays for an objective only if nobody has relieved it.
            if cell in reach.costs and not (is_tired and self._layout.steps[cell]):
                worth[reach.cells == cell] += value * self._garrison_worth(regiment, cell)
                self._weigh_outworks(cell, value, reach, worth)

    def _combat_worth(self, regiment: Regiment, reach: Reach) -> Floats:
        cells = reach.cells
        worth = self._purpose(regiment, cells)
        unsupplied = ~self._assessment.is_supplied[regiment.country][cells]
        worth[unsupplied] -= self._skill.out_of_supply * self._supply_need(regiment)
        self._weigh_cohesion(regiment, cells, worth)
        self._weigh_objectives(regiment, reach, worth)
        self._weigh_footholds(regiment, reach, worth)
        return worth

    def _is_at_its_post(self, regiment: Regiment) -> bool:
        if self._missions.of(regiment).posture not in ("hold", "reserve"):
            return False
        return self._assessment.costs_to_goal(regiment).from_cell(regiment.cell) <= _AT_POST

    def _is_well_placed(self, regiment: Regiment) -> bool:
        """Whether a unit need not weigh a move, being dug in at its post and left in peace."""
        distance = self._assessment.distance_to_enemy[regiment]
        return regiment.supplied and regiment.entrenched and distance >= FAR and self._is_at_its_post(regiment)

    def _staying_worth(self, regiment: Regiment) -> float:
        """The worth of not moving, which is nothing to a combat unit that has somewhere to go and a clear road."""
        is_on_its_way = regiment.fights and self._missions.of(regiment).posture in ("attack", "march", "withdraw")
        if is_on_its_way and self._assessment.distance_to_enemy[regiment] >= FAR:
            return 0
        return self._skill.rest + (self._skill.stay_entrenched if regiment.entrenched else 0)

    def _worth(self, regiment: Regiment, reach: Reach) -> Floats:
        """What each cell in reach is worth to a unit, leaving aside the enemy's attacks."""
        cells = reach.cells
        if self._missions.of(regiment).posture == "exit":
            worth = -_HASTE * self._assessment.costs_to_goal(regiment).at(cells)
        elif regiment.fights:
            worth = self._combat_worth(regiment, reach)
        else:
            worth = self._support.worth(regiment, cells, self._progress(regiment, cells))
        if self._is_landing:
            # The beaches are kept clear for those who have yet to land.
            worth[self._terrain.beach[cells] & self._knowledge.sea_lanes[self._knowledge.side][cells]] -= STEP_WORTH / 2
        worth[_STAY] += self._staying_worth(regiment)
        return worth

    def _added_risk(self, regiment: Regiment, cell: int, affected: list[int]) -> float:
        """How much more some stacks would risk, with a unit in a cell."""
        layout = self._layout
        before = sum(map(layout.risk, affected))
        layout.put(regiment, cell)
        after = sum(map(layout.risk, affected))
        layout.lift(regiment)
        return after - before

    def _best_cell(self, regiment: Regiment, caution: float) -> int:
        """The best cell for a unit that has been lifted from the layout."""
        layout = self._layout
        reach = self._knowledge.reach(regiment)
        worths = self._worth(regiment, reach)
        order = np.argsort(-worths, kind="stable")
        weighed: dict[int, float] = {}
        best = -np.inf
        for cell, worth in zip(reach.cells[order].tolist(), worths[order].tolist(), strict=True):
            if worth < best - _MOST_RELIEF:
                break
            if not layout.has_room(cell):
                continue
            if caution and cell in layout.threats.exposed:
                worth -= caution * self._added_risk(regiment, cell, [cell])
            weighed[cell] = worth
            best = max(best, worth)
        finalists = sorted(weighed, key=weighed.__getitem__, reverse=True)[:_FINALISTS]
        if caution and regiment.fights:
            for cell in finalists:
                if cell in layout.threats.exposed:
                    weighed[cell] -= caution * self._added_risk(regiment, cell, layout.neighbouring_stacks(cell))
        return max(finalists, key=weighed.__getitem__, default=regiment.cell)

    def _place(self, regiment: Regiment, caution: float) -> None:
        """Put a combat unit that has been lifted in its best cell."""
        wariness = self._assessment.wariness(regiment, self._skill)
        self._layout.put(regiment, self._best_cell(regiment, caution * wariness))

    def _legs(self, movers: list[Regiment]) -> list[Leg]:
        """The moves that bring about the layout. One into a hex that is full waits until another has left it."""
        positions = self._layout.positions
        stacking = self._knowledge.settings.movement.stacking
        stack_sizes = Counter(regiment.cell for regiment in self._knowledge.friends())
        waiting = [regiment for regiment in movers if positions[regiment] != regiment.cell]
        legs = []
        while regiment := next((unit for unit in waiting if stack_sizes[positions[unit]] < stacking), None):
            waiting.remove(regiment)
            stack_sizes[regiment.cell] -= 1
            stack_sizes[positions[regiment]] += 1
            legs.append(Leg(unit=regiment.id, to=self._knowledge.grid.hex(positions[regiment])))
        return legs

    def _movers(self, units: Sequence[Regiment]) -> list[Regiment]:
        """Those of some units that weigh a move. Combat units go first, the foremost leading, and trucks last."""
        distances = self._assessment.distance_to_enemy

        sectors = sector_of_each(self._assessment)

        # Neighbours ask about the same ground, so going along a long front in order finds it still cached.
        def place_in_column(regiment: Regiment) -> tuple[bool, bool, int, int]:
            return not regiment.fights, regiment.kind.truck is not None, sectors[regiment], distances[regiment]

        movers = [
            regiment
            for regiment in units
            if not regiment.skipped and not regiment.afloat and regiment.ops and self._missions.may_move(regiment)
            if not self._is_well_placed(regiment)
        ]
        return sorted(movers, key=place_in_column)

    def _reason(self, fighters: list[Regiment]) -> str:
        """What the combat units of a march are doing, the most usual first."""
        doings = Counter(self._errands.get(unit) or _DOINGS[self._missions.of(unit).posture] for unit in fighters)
        counts = ", ".join(f"{count} {doing}" for doing, count in doings.most_common())
        return f"The units take their places: {counts}." if counts else "The units are where they should be."

    def march(self, units: Sequence[Regiment]) -> March:
        """The order that moves some of the seat's units, with the rest taken to stay where they are."""
        movers = self._movers(units)
        fighters = [regiment for regiment in movers if regiment.fights]
        followers = [regiment for regiment in movers if not regiment.fights]
        tired = [regiment for regiment in fighters if self._assessment.is_tired(regiment)]
        fresh = [regiment for regiment in fighters if regiment not in tired]
        # The fresh units choose as if the tired ones had gone, and so relieve them.
        for regiment in tired + followers:
            self._layout.lift(regiment)
        # The first round is bold, or no unit would be the first to go where several together are safe.
        for share in self._skill.rounds:
            for regiment in fresh:
                self._layout.lift(regiment)
                self._place(regiment, share * self._skill.caution)
        for regiment in tired:
            self._place(regiment, self._skill.caution)
        self._layout.screen()
        for regiment in followers:
            self._layout.put(regiment, self._best_cell(regiment, self._skill.support_caution))
        is_last = len(units) == len(self._assessment.units)
        return March(legs=tuple(self._legs(movers)), rest=is_last, reason=self._reason(fighters))
