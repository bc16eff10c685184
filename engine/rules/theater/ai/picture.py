"""The game as the commander is told it. Worth is in points of victory level."""

from functools import lru_cache
from typing import Any

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.commander.ground import MapSurvey
from engine.play.commander.picture import KnownUnit, Picture, Role
from engine.rules.theater.ai import goals
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.skills import Skill, with_competence
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.state.terrain import Terrain
from engine.rules.theater.state.units import Division

_USUAL_PACE = 0.75
"""The share of its MPs that a unit makes good in a turn, with nights, rests and the enemy."""


class _Survey(MapSurvey):
    def __init__(self, terrain: Terrain, closed: bytes) -> None:
        super().__init__(terrain.grid, usual_kind="ground")
        self._terrain = terrain
        self._closed = closed

    def step_costs(self, kind: Any, cells: Ints) -> Ints:
        return self._terrain.network(self._closed).costs[cells]

    def cover(self, cells: Ints) -> Floats:
        return self._terrain.figures("survivability")[cells] / 100


_survey_of = lru_cache(maxsize=4)(_Survey)


def _own_unit(assessment: Assessment, division: Division, exit: int | None = None) -> KnownUnit:
    """A unit at its strength when rested, since a plan looks further ahead than its tiredness lasts."""
    knowledge = assessment.knowledge
    paper = division.paper_strength
    left = division.exact_value / (division.full_value or 1)
    role: Role = "service" if division.kind.supports else "line"
    return KnownUnit(
        division.id,
        division.cell,
        attack=left * paper.lethality,
        defence=left * (paper.light_survivability + paper.heavy_survivability),
        # A loss that costs no morale still weakens the side.
        value=max(knowledge.morale_cost(division), 100 * left / len(knowledge.army) / 2),
        pace=_USUAL_PACE * knowledge.settings.movement.supplied,
        formation=division.formation,
        role=role,
        exit=exit,
    )


def _enemy_units(assessment: Assessment, own: list[KnownUnit]) -> list[KnownUnit]:
    """The enemy in sight, each valued as the side's own units are for their strength."""
    knowledge = assessment.knowledge
    value_of_attack = sum(unit.value for unit in own) / (sum(unit.attack for unit in own) or 1)
    pace = _USUAL_PACE * knowledge.settings.movement.supplied
    units = []
    for sighting in knowledge.limited_sightings:
        paper = assessment.estimates.of(sighting.symbol, sighting.size)
        share = 1 if knowledge.supply_nets[knowledge.enemy_side, sighting.cell] else assessment.skill.starved
        attack = share * paper.lethality
        defence = share * (paper.light_survivability + paper.heavy_survivability)
        units.append(KnownUnit(sighting.id, sighting.cell, attack, defence, attack * value_of_attack, pace))
    return units


def picture(knowledge: TheaterKnowledge, skill: Skill) -> Picture | None:
    """The deciding seat's picture, unless it has no units on the map. It takes the enemy's army to equal its own."""
    if not knowledge.commanded_units:
        return None
    assessment = Assessment(knowledge, with_competence(knowledge, skill))
    exits = {division: departure.cell for division, departure in goals.departures(knowledge).items()}
    commanded = set(knowledge.commanded_units)
    units = [_own_unit(assessment, division, exits.get(division)) for division in knowledge.commanded_units]
    allies = [_own_unit(assessment, division) for division in knowledge.forces if division not in commanded]
    enemies = _enemy_units(assessment, units)
    unseen = sum(unit.attack for unit in units + allies) - sum(unit.attack for unit in enemies)
    enemy_ground = knowledge.supply_nets[knowledge.enemy_side] & (knowledge.owners == knowledge.enemy_side)
    return Picture(
        knowledge,
        _survey_of(knowledge.terrain, knowledge.closed_ground),
        assessment.skill.doctrine,
        units,
        enemies,
        goals.key_points(knowledge),
        lead=knowledge.lead,
        unseen=max(unseen, 0) / (sum(unit.attack for unit in units) or 1),
        allies=allies,
        enemy_ground=np.flatnonzero(enemy_ground).tolist(),
    )
