"""What is decided for a whole side: invasions, aircraft, special forces and the theater reserve."""

import math

import numpy as np

from engine.grid.hexes import Mask
from engine.play.dice import Dice
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics.campaigns import AGGRESSOR
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.schema.orders import RAIDS, Allot, Invade, Raid, Sortie, Special
from engine.rules.theater.state.units import NEUTRAL, Division

_WORTH_A_LANDING = 4
_OWN_HEX_DISCOUNT = 10
"""What is taken off the value of a hex that it has already, so that only a key city is worth a garrison."""
_DANGER_COST = 2
"""What it costs to land under a threat that equals the unit's own lethality."""
_HALVING_DISTANCE = 3
"""The distance from its nearest friend at which a landing is worth half."""
_MOST_SENT = 2
"""The units that it sends to one campaign."""
_TEAMS_PER_PORT_RAID = 3
_SPENDING_TURNS = 8
"""The turns over which it spreads the teams and missiles that it has left."""


def invasion(assessment: Assessment) -> Invade | None:
    """The order to invade a neutral, if the designer's orders lead an attack into one."""
    knowledge = assessment.knowledge
    for country, land in knowledge.invadable().items():
        for division in knowledge.commanded_units:
            if not assessment.is_free(division):
                continue
            task = assessment.task(division)
            if task.attacking and land[task.goal]:
                return Invade(country=country, reason="Its orders lead through the country.")
    return None


def allotment(knowledge: TheaterKnowledge, skill: Skill, dice: Dice) -> Allot:
    """The staff's plan for its aircraft, but for any type that it forgets."""
    sorties = []
    for wing in knowledge.air_force:
        numbers = () if dice.chance(skill.lapse) else knowledge.suggested_allotment(wing)
        sorties.append(Sortie(aircraft=wing.id, numbers=numbers))
    return Allot(sorties=tuple(sorties), reason="Each type does what it is best at, and the tired ones rest.")


def _empty_ground(assessment: Assessment) -> Mask:
    """The cells of either side that it believes to be empty.

    An enemy's key city is taken to have a garrison, unless a friend is beside it to see.
    """
    knowledge = assessment.knowledge
    own_cells = [division.cell for division in knowledge.forces]
    watched = {cell for own_cell in own_cells for cell in knowledge.terrain.beside(own_cell)}
    hostile_cities = [city.cell for city in knowledge.cities if knowledge.owners[city.cell] != knowledge.side]
    garrisoned = [cell for cell in hostile_cities if cell not in watched]
    empty: Mask = knowledge.terrain.land & (knowledge.owners != NEUTRAL)
    empty[[*assessment.enemies, *own_cells, *garrisoned]] = False
    return empty


def _landing_cell(assessment: Assessment, division: Division, empty: Mask) -> int | None:
    """Where a unit would best land, if anywhere: an enemy town in little danger, or its own threatened key city."""
    knowledge = assessment.knowledge
    allowed = empty & knowledge.terrain.coast if division.kind.role == "marine" else empty
    cells = np.flatnonzero(allowed & (assessment.hex_values >= _WORTH_A_LANDING))
    values = assessment.hex_values[cells]
    danger = assessment.threat[cells] / max(division.paper_strength.lethality, 1)
    to_defend = np.where(danger > 0, values - _OWN_HEX_DISCOUNT, 0)
    to_capture = values - _DANGER_COST * danger
    worth = np.where(knowledge.owners[cells] == knowledge.side, to_defend, to_capture)
    good = worth >= _WORTH_A_LANDING
    if not good.any() or not knowledge.forces:
        return None
    own_cells = np.array([friend.cell for friend in knowledge.forces])
    from_friends = knowledge.terrain.gaps(cells[good], own_cells).min(axis=1)
    best = (worth[good] / (1 + from_friends / _HALVING_DISTANCE)).argmax()
    return int(cells[good][best])


def _campaign_to_join(knowledge: TheaterKnowledge) -> str | None:
    """The first campaign in which another of its units would count."""
    for campaign in knowledge.open_campaigns():
        would_fight = campaign.contested or knowledge.side == AGGRESSOR
        if would_fight and campaign.forces_matter and campaign.units_sent < _MOST_SENT:
            return campaign.id
    return None


def _use_reserve(assessment: Assessment) -> Special:
    """An order that only sends a reserve unit, if any: to a campaign every other turn, and otherwise to land."""
    knowledge = assessment.knowledge
    reserve = knowledge.reserve
    if not reserve:
        return Special()
    campaign = _campaign_to_join(knowledge)
    is_odd_turn = knowledge.turn % 2 == 1
    if campaign is not None and (is_odd_turn or not knowledge.may_land):
        return Special(reserve=reserve[-1].id, campaign=campaign)
    if knowledge.may_land:
        empty = _empty_ground(assessment)
        for division in reserve:
            cell = _landing_cell(assessment, division, empty)
            if cell is not None:
                return Special(reserve=division.id, at=knowledge.grid.hex(cell))
    return Special()


def special_operations(assessment: Assessment) -> Special:
    """This turn's raids, and the use of its reserve."""
    knowledge = assessment.knowledge
    turns = max(min(knowledge.last_turn - knowledge.turn, _SPENDING_TURNS), 1)
    teams = math.ceil(knowledge.teams / turns)
    salvos = math.ceil(knowledge.salvos / turns)
    # It does not know when the enemy's units are due, but teams that find none in the ports are not used up.
    in_ports = teams // _TEAMS_PER_PORT_RAID
    scouting = min(teams - in_ports, 1) if knowledge.settings.limited_intelligence else 0
    main_target: Raid = "airfields" if knowledge.enemy_has_aircraft else "rear_areas"
    teams_by_raid = {"ports": in_ports, "intelligence": scouting, main_target: teams - in_ports - scouting}
    sending = _use_reserve(assessment)
    return Special(
        teams=tuple(teams_by_raid.get(raid, 0) for raid in RAIDS),
        salvos=tuple(salvos if raid == main_target else 0 for raid in RAIDS if raid != "intelligence"),
        reserve=sending.reserve,
        campaign=sending.campaign,
        at=sending.at,
        reason="It spends its teams and reserves early.",
    )
