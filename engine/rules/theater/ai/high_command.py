"""What is decided for a whole side: invasions, aircraft, special forces and the theater reserve."""

import math

from engine.play.commander.plan import Plan
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.landing_zones import LandingZones
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics.campaigns import AGGRESSOR
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.schema.orders import MISSIONS, RAIDS, Allot, Invade, Raid, Sortie, Special
from engine.rules.theater.state.units import Wing

_BEST_AT = 2.5
"""A type flies against troops, which harms the enemy most, unless it is this many times better at something else."""
_MOST_SENT = 2
"""The units that it sends to one campaign."""
_TEAMS_PER_PORT_RAID = 3
_SPENDING_TURNS = 8
"""The turns over which it spreads the teams and missiles that it has left."""


def invasion(knowledge: TheaterKnowledge, plan: Plan | None) -> Invade | None:
    """The order to invade a neutral, if the plan leads an attack into one."""
    if plan is None:
        return None
    for country, land in knowledge.invadable().items():
        for assignment in plan.assignments:
            if assignment.job in ("march", "attack", "pin") and land[assignment.goal]:
                return Invade(country=country, reason="Its orders lead through the country.")
    return None


def _missions(knowledge: TheaterKnowledge, wing: Wing) -> tuple[int, ...]:
    """The staff's numbers for a type, but all against troops if it can strike well enough."""
    numbers = knowledge.suggested_allotment(wing)
    kind = wing.kind
    if kind.recce or _BEST_AT * kind.strike < max(kind.superiority, kind.support):
        return numbers
    return tuple(sum(numbers) if mission == "troops" else 0 for mission in MISSIONS)


def allotment(knowledge: TheaterKnowledge, skill: Skill) -> Allot:
    """This turn's missions for its aircraft."""
    sorties = []
    for wing in knowledge.air_force:
        numbers = _missions(knowledge, wing) if skill.deploys else knowledge.suggested_allotment(wing)
        sorties.append(Sortie(aircraft=wing.id, numbers=numbers))
    return Allot(sorties=tuple(sorties), reason="Each type flies where it does most harm, and the tired ones rest.")


def _campaign_to_join(knowledge: TheaterKnowledge) -> str | None:
    """The first campaign in which another of its units would count."""
    for campaign in knowledge.open_campaigns():
        would_fight = campaign.contested or knowledge.side == AGGRESSOR
        if would_fight and campaign.forces_matter and campaign.units_sent < _MOST_SENT:
            return campaign.id
    return None


def _use_reserve(knowledge: TheaterKnowledge, skill: Skill, plan: Plan | None) -> Special:
    """An order that only sends a reserve unit, if any: to a campaign every other turn, and otherwise to land."""
    reserve = knowledge.reserve
    if not reserve:
        return Special()
    campaign = _campaign_to_join(knowledge)
    is_odd_turn = knowledge.turn % 2 == 1
    if campaign is not None and (is_odd_turn or not knowledge.may_land):
        return Special(reserve=reserve[-1].id, campaign=campaign)
    if knowledge.may_land and plan:
        zones = LandingZones(Assessment(knowledge, skill), plan)
        for division in reserve:
            cell = zones.best_for(division)
            if cell is not None:
                return Special(reserve=division.id, at=knowledge.grid.hex(cell))
    return Special()


def special_operations(knowledge: TheaterKnowledge, skill: Skill, plan: Plan | None) -> Special:
    """This turn's raids, and the use of its reserve."""
    turns = max(min(knowledge.last_turn - knowledge.turn, _SPENDING_TURNS), 1)
    teams = math.ceil(knowledge.teams / turns)
    salvos = math.ceil(knowledge.salvos / turns)
    # It does not know when the enemy's units are due, but teams that find none in the ports are not used up.
    in_ports = teams // _TEAMS_PER_PORT_RAID
    scouting = min(teams - in_ports, 1) if knowledge.settings.limited_intelligence else 0
    main_target: Raid = "airfields" if knowledge.enemy_has_aircraft else "rear_areas"
    teams_by_raid = {"ports": in_ports, "intelligence": scouting, main_target: teams - in_ports - scouting}
    sending = _use_reserve(knowledge, skill, plan)
    return Special(
        teams=tuple(teams_by_raid.get(raid, 0) for raid in RAIDS),
        salvos=tuple(salvos if raid == main_target else 0 for raid in RAIDS if raid != "intelligence"),
        reserve=sending.reserve,
        campaign=sending.campaign,
        at=sending.at,
        reason="It lands where its troops can soon link up."
        if sending.at
        else "It spends its teams and missiles early.",
    )
