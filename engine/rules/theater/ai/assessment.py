"""What the side in turn makes of its own units, the enemy's and the ground. Worth is in hexes of open country."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.grid.regions import steps_from
from engine.rules.theater.ai.estimates import Estimates
from engine.rules.theater.ai.goals import key_points
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.state.units import Division, PaperStrength

_PRESSURE = np.array([0, 0.8, 0.5, 0.2, 0.05])
"""By distance, the share of an enemy's lethality that is expected to fall on a hex."""
_PRESSURE_IF_PINNED = np.array([0, 0.6, 0.1, 0, 0])
"""A garrison stays in its place, and one who is out of supply lacks the MPs both to travel and to attack."""
ALARM = len(_PRESSURE) - 1
"""The hexes within which an enemy is a worry."""
_SUSPICION = 0.1
"""How many unseen units it fears beyond each hex of the frontier."""
_OBJECTIVE_POINTS = 15
"""The points of victory level that an objective which a goal names is taken to be worth, on top of its own."""
_GARRISON_STRENGTH = 0.85
_SETTLED = 1.35
"""The share of his paper strength that a garrison has, and what being likely to be static adds to his survivability."""
_LEAST_SIZE = 0.35
_LEAST_PREY = 0.6
"""What even a headquarters counts for, if it is its own, or an enemy's whose loss would cost morale."""
_MOST_MOURNED = 12
"""The most points that a unit's loss is taken to cost. A tiny army would otherwise never dare to move."""
_NEARLY_LOST = 0.3
_GROUND_BESIDE_GOALS = 0.4
"""What a hex is worth if no goal asks for a lead. It still carries supply."""
_TURNS_TO_WEAR = 10
_LEAST_CONDITION = 0.6
"""However worn its own units are, it takes the enemy's to be no worse than if they had this share left."""
_DEEPEST = 7


class Fighter(NamedTuple):
    """One of the side's units: mobile, all forward and in the open."""

    lethality: float
    survivability: float
    light_share: float
    """How much of its survivability is that of light equipment."""
    readiness: float
    size: float
    """Its equipment, as a share of an average line unit's at the start."""
    stake: float
    """What its losses count for, likewise. It is more if they could soon cost morale."""


class EnemyStack(NamedTuple):
    """The estimated strength of all the enemy units in a hex, with its terrain."""

    lethality: float = 0
    survivability: float = 0
    size: float = 0
    units: int = 0


def _bulk(paper: PaperStrength) -> float:
    return paper.lethality + paper.light_survivability + paper.heavy_survivability


def _light_share(paper: PaperStrength) -> float:
    return paper.light_survivability / (paper.light_survivability + paper.heavy_survivability or 1)


class Assessment:
    """The computer's view of the game, for one order. It takes false units for real ones."""

    def __init__(self, knowledge: TheaterKnowledge, skill: Skill) -> None:
        self.knowledge = knowledge
        self.skill = skill
        self.estimates = Estimates(knowledge.army)
        line_units = [division for division in knowledge.army if not division.kind.supports] or knowledge.army
        papers = [division.paper_strength for division in line_units]
        self._usual_bulk = sum(map(_bulk, papers)) / (len(papers) or 1) or 1
        self.usual_lethality = sum(paper.lethality for paper in papers) / (len(papers) or 1) or 1
        """That of an average line unit, on paper."""
        self._shelter = knowledge.terrain.figures("survivability").data
        self._light_shelter = knowledge.terrain.figures("light").data

    def shelter(self, light_share: float, cell: int) -> float:
        """What a cell's terrain multiplies a unit's survivability by."""
        return self._shelter[cell] / 100 * (1 + light_share * (self._light_shelter[cell] / 100 - 1))

    def _size(self, paper: PaperStrength, share_left: float) -> float:
        return max(share_left * _bulk(paper) / self._usual_bulk, _LEAST_SIZE)

    @cached_property
    def fighters(self) -> dict[Division, Fighter]:
        """The figures of the side's units on the map."""
        fighters = {}
        for division in self.knowledge.forces:
            strength = self.knowledge.attack_strength(division)
            light_share = _light_share(division.paper_strength)
            in_open = max(strength.survivability / self.shelter(light_share, division.cell), 1)
            left = division.exact_value / (division.full_value or 1)
            size = self._size(division.paper_strength, left)
            points = min(self.knowledge.morale_cost(division), _MOST_MOURNED)
            stake = max(size, self.skill.mourning * points / max(left, _NEARLY_LOST))
            fighters[division] = Fighter(strength.lethality, in_open, light_share, division.readiness, size, stake)
        return fighters

    @cached_property
    def enemy_condition(self) -> float:
        """The share of his paper strength that an enemy in the field is taken to have, judging by its own units."""
        line_units = [division for division in self.fighters if not division.kind.supports]
        on_paper = sum(division.paper_strength.lethality for division in line_units)
        own = sum(self.fighters[division].lethality for division in line_units) / on_paper if on_paper else 1
        under_way = min((self.knowledge.turn - 1) / _TURNS_TO_WEAR, 1)
        return max(own, _LEAST_CONDITION) * (1 - self.skill.attrition * under_way)

    def is_starved(self, cell: int) -> bool:
        """Whether an enemy in a cell is out of supply."""
        return not self.knowledge.supply_nets.item(self.knowledge.enemy_side, cell)

    def is_pinned(self, cell: int) -> bool:
        """Whether an enemy in a cell must stay and take what comes, since he holds a key point or is out of supply."""
        return cell in self.key_cells or self.is_starved(cell)

    @cached_property
    def enemies(self) -> dict[int, EnemyStack]:
        """The enemy in each cell, judged from what he seems to be."""
        knowledge = self.knowledge
        stacks: dict[int, EnemyStack] = {}
        for sighting in knowledge.limited_sightings:
            cell = sighting.cell
            paper = self.estimates.of(sighting.symbol, sighting.size)
            survivability = paper.light_survivability + paper.heavy_survivability
            survivability *= self.shelter(_light_share(paper), cell)
            share = self.enemy_condition
            if cell in self.key_cells and knowledge.first_owners[cell] == knowledge.enemy_side:
                share = _GARRISON_STRENGTH
                survivability *= _SETTLED
            if self.is_starved(cell):
                share *= self.skill.starved
            size = _bulk(paper) / self._usual_bulk
            if not knowledge.is_immune(sighting.country):
                size = max(size, _LEAST_PREY)
            others = stacks.get(cell, EnemyStack())
            stacks[cell] = EnemyStack(
                others.lethality + paper.lethality * share,
                others.survivability + max(survivability * share, 1),
                others.size + size,
                others.units + 1,
            )
        return stacks

    @cached_property
    def threat(self) -> Floats:
        """The lethality that is expected to fall on each cell. Any ground near the enemy's may hide some more."""
        unseen = _SUSPICION * self.usual_lethality * self.enemy_condition
        threat: Floats = np.where(self.steps_from_enemy_ground <= 1, unseen, 0.0)
        for cell, enemy in self.enemies.items():
            cells, distances = self.knowledge.terrain.within(cell, ALARM)
            pressure = _PRESSURE_IF_PINNED if self.is_pinned(cell) else _PRESSURE
            threat[cells] += pressure[distances] * enemy.lethality
        return threat

    @cached_property
    def _steps_from_enemy(self) -> Ints:
        nearest = np.full(self.knowledge.grid.size, ALARM + 1)
        for cell in self.enemies:
            cells, distances = self.knowledge.terrain.within(cell, ALARM)
            nearest[cells] = np.minimum(nearest[cells], distances)
        return nearest

    def enemy_distance(self, cell: int) -> int:
        """How far a cell is from the nearest enemy, up to one more than `ALARM`."""
        distance: int = self._steps_from_enemy.item(cell)
        return distance

    @cached_property
    def steps_from_enemy_ground(self) -> Ints:
        """Up to one more than `ALARM`."""
        knowledge = self.knowledge
        return steps_from(knowledge.grid, knowledge.owners == knowledge.enemy_side, ALARM)

    @cached_property
    def steps_from_rear(self) -> Ints:
        """How far each cell is from the side's supplied ground that does not touch the enemy's."""
        knowledge = self.knowledge
        rear = knowledge.supply_nets[knowledge.side] & (self.steps_from_enemy_ground > 1)
        return steps_from(knowledge.grid, rear, _DEEPEST)

    @cached_property
    def key_cells(self) -> dict[int, float]:
        """The key cities and the objectives that matter, with their worth in points of victory level."""
        knowledge = self.knowledge
        points = {point.cell: point.worth for point in key_points(knowledge)}
        for cell in dict.fromkeys(knowledge.named_cells()):
            points[cell] += _OBJECTIVE_POINTS
        return {cell: worth for cell, worth in points.items() if worth > 0}

    @cached_property
    def hex_values(self) -> Floats:
        """What each hex is worth to whoever has it."""
        rules = self.knowledge.settings.politics
        values = np.ones(self.knowledge.grid.size)
        values[self.knowledge.terrain.urban] = rules.country_hexes / rules.urban_hexes
        goals = self.knowledge.goals
        if goals and not any(goal.aim.lead for goal in goals):
            values *= _GROUND_BESIDE_GOALS
        for cell, points in self.key_cells.items():
            # A hex changes the morale of both sides, and so the victory level twice over.
            values[cell] += points * rules.country_hexes / 2
        return values

    @cached_property
    def unseen_garrisons(self) -> list[int]:
        """The enemy's key cells that no friend is near enough to see into. Each is likely to have a garrison."""
        knowledge = self.knowledge
        watched = {cell for division in knowledge.forces for cell in knowledge.terrain.beside(division.cell)}
        hostile = [cell for cell in self.key_cells if knowledge.owners[cell] == knowledge.enemy_side]
        return [cell for cell in hostile if cell not in watched and cell not in self.enemies]
