"""How the computer sees the position: where the enemy is, how hard he presses, and what is at stake."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints, Mask
from engine.play.commander.plan import Plan
from engine.rules.operational.ai import worth
from engine.rules.operational.ai.missions import Missions
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.ai.threats import GUESSED_KIND, Threats
from engine.rules.operational.mechanics.advisor import GUESSED_STRENGTH
from engine.rules.operational.mechanics.entry_penalties import GUESSED_STEPS
from engine.rules.operational.mechanics.knowledge import KnownEnemy, OperationalKnowledge
from engine.rules.operational.state.travel_costs import UNREACHABLE, TravelCosts
from engine.rules.operational.state.units import Regiment

FAR = 6
"""From this many hexes away, an enemy is no threat."""
NEAR = 3
"""Within this many hexes, he is expected to attack."""
_NO_ENEMY = 99
"""The distance to the enemy when none is known."""
_PRESSURE = np.array([0, 1, 0.8, 0.5, 0.25, 0.1], np.float32)
"""By distance, the share of an enemy's strength that bears on a hex."""
_FARTHEST_MARCH = 20
"""No enemy is expected to come more hexes than this to attack."""
_SUPPORTING_RANGE = 6
"""Units within this many hexes of a fight could join it in their next turn."""
_GUN_MOVE = 2
"""How many hexes its guns can follow the combat units in a turn."""
_FORT_STEP = 8
"""What a step of a strongpoint is worth, beside its points."""
_TURNS_AHEAD = 3
_GOAL_WORTH = 150
"""What a goal of holding objectives is taken to be worth. It is shared among them, on top of their points."""


class Strengths(NamedTuple):
    """Those of all the enemy in a hex, as seen or guessed, before any bonus."""

    attack: int
    defence: int


class Assessment:
    """What the seat in turn makes of the position. Each part is worked out when it is first needed.

    One assessment serves for a run of orders in which units only act where they stand.
    """

    def __init__(self, knowledge: OperationalKnowledge, plan: Plan | None) -> None:
        self.knowledge = knowledge
        self.plan = plan
        self.countries = knowledge.commanded_countries()
        self.friends: Sequence[Regiment] = knowledge.friends()
        self.units = [regiment for regiment in self.friends if regiment.country in self.countries]
        """The friends that the seat commands."""
        self.turns_left = max(knowledge.last_turn - knowledge.turn, 0)
        self.missions = Missions(knowledge, plan, self.units)
        self._results: dict[tuple[str, int, int], tuple[str, ...]] = {}

    def around(self, cells: Ints, radius: int) -> "Assessment":
        """An assessment of only the units, of both sides, that could bear on a fight within a radius of some cells."""

        def is_near(others: list[int]) -> list[bool]:
            gaps = self.knowledge.terrain.gaps_to_nearest(np.array(others, np.int64), cells)
            near: list[bool] = (gaps <= radius + NEAR).tolist()
            return near

        part = Assessment(self.knowledge, self.plan)
        part.missions = self.missions
        part.friends = list(compress(self.friends, is_near([unit.cell for unit in self.friends])))
        part.units = [regiment for regiment in part.friends if regiment.country in self.countries]
        part.known_enemies = list(compress(self.known_enemies, is_near([unit.cell for unit in self.known_enemies])))
        part.targets = list(compress(self.targets, is_near(self.targets)))
        return part

    @cached_property
    def known_enemies(self) -> list[KnownEnemy]:
        return self.knowledge.enemies()

    @cached_property
    def targets(self) -> list[int]:
        """The cells on land that the enemy is known to hold."""
        return self.knowledge.targets()

    @cached_property
    def afloat(self) -> list[Regiment]:
        return [regiment for regiment in self.units if regiment.afloat]

    @cached_property
    def enemies(self) -> dict[int, Strengths]:
        """The enemy's strengths in each of the `targets`."""
        forts = self.knowledge.forts
        attacks = dict.fromkeys(self.targets, 0)
        defences = {cell: forts[cell].strength if cell in forts else 0 for cell in attacks}
        for enemy in self.known_enemies:
            if enemy.cell in attacks:
                attacks[enemy.cell] += enemy.details.attack if enemy.details else GUESSED_STRENGTH
                defences[enemy.cell] += enemy.details.defence if enemy.details else GUESSED_STRENGTH
        return {cell: Strengths(attacks[cell], defences[cell]) for cell in attacks}

    @cached_property
    def distance_to_enemy(self) -> dict[Regiment, int]:
        """How far each unit is from the nearest known enemy."""
        if not self.enemies or not self.units:
            return dict.fromkeys(self.units, _NO_ENEMY)
        cells = np.array([regiment.cell for regiment in self.units])
        distances = self.knowledge.terrain.gaps_to_nearest(cells, np.array(list(self.enemies)))
        return dict(zip(self.units, distances.tolist(), strict=True))

    @cached_property
    def threat(self) -> Floats:
        """The strength that could be brought against each cell."""
        threat = np.zeros(self.knowledge.grid.size, np.float32)
        for cell, strengths in self.enemies.items():
            cells, distances = self.knowledge.terrain.within(cell, FAR - 1)
            threat[cells] += _PRESSURE[distances] * strengths.attack
        return threat

    @cached_property
    def depth(self) -> Ints:
        """Each cell's distance from the enemy, up to `FAR`."""
        depth = np.full(self.knowledge.grid.size, FAR, np.int8)
        for cell in self.enemies:
            cells, distances = self.knowledge.terrain.within(cell, FAR - 1)
            depth[cells] = np.minimum(depth[cells], distances)
        return depth

    @cached_property
    def enemies_near(self) -> list[KnownEnemy]:
        """The known enemies who are near enough to any friend to matter in the next turn."""
        if not self.friends:
            return []
        cells = np.array([enemy.cell for enemy in self.known_enemies], np.int64)
        gaps = self.knowledge.terrain.gaps_to_nearest(cells, np.array([unit.cell for unit in self.friends]))
        return list(compress(self.known_enemies, (gaps <= _FARTHEST_MARCH).tolist()))

    @cached_property
    def threats(self) -> Threats:
        """Where the enemy could attack from, if no friend were in his way."""
        return Threats(self.knowledge, self.enemies_near)

    def _mask(self, cells: Iterable[int]) -> Mask:
        mask = np.zeros(self.knowledge.grid.size, bool)
        mask[list(cells)] = True
        return mask

    @cached_property
    def is_ours(self) -> Mask:
        """The cells that the side owns, or has moved through and will own when its turn ends."""
        is_ours: Mask = (self.knowledge.owners == self.knowledge.side) | self._mask(self.knowledge.contested)
        return is_ours

    @cached_property
    def is_supplied(self) -> dict[str, Mask]:
        """The cells that are supplied this turn, for each of the seat's countries."""
        return {country: self._mask(self.knowledge.supplied_cells(country)) for country in self.countries}

    @cached_property
    def has_replacements(self) -> dict[str, Mask]:
        """Likewise, the cells in which a unit can take replacements."""
        return {country: self._mask(self.knowledge.replacement_cells(country)) for country in self.countries}

    @cached_property
    def gun_cover(self) -> Ints:
        """For each cell, the defensive shifts of the best battery that is in range, or can follow the units there."""
        cover = np.zeros(self.knowledge.grid.size, np.int8)
        for unit in self.friends:
            if unit.kind.guns and not unit.afloat:
                cells, _ = self.knowledge.terrain.within(unit.cell, unit.kind.guns.range + _GUN_MOVE)
                cover[cells] = np.maximum(cover[cells], unit.kind.guns.defence)
        return cover

    def step_worths(self, regiment: Regiment) -> list[float]:
        """What each of a friend's steps is worth, in the order in which they would be lost."""
        return worth.step_worths(regiment.kind, regiment.steps, self.turns_left)

    def enemy_losses(self, cell: int) -> list[float]:
        """What it costs the enemy in a cell to lose 0, 1, 2… steps. A strongpoint takes all the losses."""
        if fort := self.knowledge.forts.get(cell):
            step = _FORT_STEP + fort.kind.points / fort.kind.steps
            return [step * lost for lost in range(fort.steps + 1)]
        return worth.stack_losses(
            worth.step_worths(enemy.details.kind, enemy.details.steps, self.turns_left)
            if enemy.details
            else worth.step_worths(GUESSED_KIND, GUESSED_STEPS, self.turns_left)
            for enemy in self._enemy_stacks.get(cell, ())
        )

    def results(self, table: str, column: int, modifier: int) -> tuple[str, ...]:
        """The result for each face of the die, on the table of some name."""
        key = table, column, modifier
        if key not in self._results:
            self._results[key] = self.knowledge.settings.table(table).column(column, modifier)
        return self._results[key]

    @cached_property
    def _enemy_stacks(self) -> dict[int, list[KnownEnemy]]:
        stacks: dict[int, list[KnownEnemy]] = {}
        for enemy in self.known_enemies:
            stacks.setdefault(enemy.cell, []).append(enemy)
        return stacks

    def _strength_near(self, attacks: Iterable[tuple[int, int]], radius: int) -> Ints:
        """For each cell, the attack strength within a radius. `attacks` gives each unit's cell and strength."""
        total = np.zeros(self.knowledge.grid.size, np.int32)
        for cell, attack in attacks:
            total[self.knowledge.terrain.within(cell, radius)[0]] += attack
        return total

    @cached_property
    def _own_strength(self) -> Ints:
        # Full strengths, since a replacement must leave the assessment as it was.
        attacks = [(unit.cell, unit.kind.attack[-1]) for unit in self.friends if unit.fights]
        return self._strength_near(attacks, _SUPPORTING_RANGE)

    @cached_property
    def _enemy_strength(self) -> Ints:
        attacks = [(unit.cell, round(unit.attack)) for unit in self.threats.attackers]
        return self._strength_near(attacks, _SUPPORTING_RANGE + 1)

    def enemy_share(self, cell: int) -> float:
        """The enemy's share of all the strength that is near a cell."""
        his: int = self._enemy_strength.item(cell)
        ours: int = self._own_strength.item(cell)
        return his / (his + ours) if his else 0

    def boldness(self, cell: int) -> float:
        """How freely the enemy can attack a cell, from 0 to 1. Where he is outnumbered, he pays for coming out."""
        if self.turns_left == 0 and self.knowledge.moves_last:
            return 0
        return min(2 * self.enemy_share(cell), 1)

    @cached_property
    def objective_values(self) -> dict[int, float]:
        """By cell, what having each objective, rather than the enemy, is worth over the next few turns."""
        knowledge = self.knowledge
        horizon = max(min(knowledge.turn + _TURNS_AHEAD, knowledge.last_turn), knowledge.turn)
        turns = range(knowledge.turn, horizon + 1)
        values = {}
        holds = [goal.aim.hold.objectives for goal in knowledge.open_goals if goal.aim.hold]
        for id, cell, holder, _ in knowledge.objectives():
            holding = sum(knowledge.points_for_holding(id, side, turn) for side in (0, 1) for turn in turns)
            capture = sum(knowledge.points_for_capture(id, side) for side in (0, 1) if side != holder)
            values[cell] = holding / 2 + capture + sum(_GOAL_WORTH / len(named) for named in holds if id in named)
        return values

    @cached_property
    def outwork_values(self) -> dict[int, float]:
        """For each hex beside one of the side's objectives, the value of that.

        Guns can drive any garrison out, but only an enemy who starts his turn beside it has the OPs to walk in.
        """
        values: dict[int, float] = {}
        for objective, value in self.objective_values.items():
            if self.is_ours[objective]:
                for cell, _ in self.knowledge.terrain.approaches(objective):
                    values[cell] = values.get(cell, 0) + value
        return values

    @cached_property
    def _is_content(self) -> bool:
        """Whether the side is winning on points. With goals, the commander attacks only for what they still lack."""
        knowledge = self.knowledge
        return not knowledge.goals and knowledge.projected_lead >= knowledge.settings.victory.marginal

    def urgency(self, regiment: Regiment) -> float:
        """From 0 to 1: the share of the game that has gone, for an attacker whose side is not yet winning."""
        if self.missions.of(regiment).is_offensive and not self._is_content:
            return 1 - self.turns_left / max(self.knowledge.last_turn, 1)
        return 0

    def wariness(self, regiment: Regiment, skill: Skill) -> float:
        """How much a combat unit's safety counts, with 1 as usual. An attacker dares more as his time runs out."""
        wariness = self.plan.caution if self.plan else 1
        return wariness * (1 - self.urgency(regiment) * (1 - skill.last_turn_caution))

    def is_withdrawing(self, regiment: Regiment) -> bool:
        """Whether a unit is falling back, or making for an exit that it need not fight its way to."""
        posture, place = self.missions.of(regiment)
        return posture == "withdraw" or (posture == "exit" and self.knowledge.owners[place] == self.knowledge.side)

    def is_tired(self, regiment: Regiment) -> bool:
        """Whether a combat unit has lost half its steps, and a spell out of the line would bring some back in time."""
        if not regiment.fights or 2 * regiment.steps > regiment.full_steps or not self.turns_left:
            return False
        pool = regiment.kind.replacements
        return bool(regiment.countdowns) or (pool != "none" and self.knowledge.stock(regiment.country, pool) > 0)

    def costs_to_goal(self, regiment: Regiment) -> TravelCosts:
        """Every cell's OPs to a unit's goal, as the unit would go or, if it cannot get there, on foot."""
        goal = self.missions.of(regiment).place
        costs = self.knowledge.travel_costs(regiment.kind.movement, goal)
        if costs.from_cell(regiment.cell) < UNREACHABLE:
            return costs
        return self.knowledge.terrain.travel_costs("leg", goal)
