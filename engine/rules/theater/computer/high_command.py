"""What is decided for a whole side: invasions, aircraft, special forces and the theater reserve."""

import numpy as np

from engine.model.fields import Data
from engine.play.dice import Dice
from engine.rules.theater import air_staff, campaigns, landings, politics, raids
from engine.rules.theater.computer.outlook import Outlook
from engine.rules.theater.computer.skills import Skill
from engine.rules.theater.divisions import Division
from engine.rules.theater.orders import Allot, Invade, Sortie, Special

_WORTH_A_DROP = 4
_SHARE_FOR_PORTS = 3
_SPREE = 8
"""The turns over which it spends its teams and missiles."""


def invasion(outlook: Outlook) -> Invade | None:
    """Only where the designer's orders lead into the country."""
    war = outlook.war
    for country in politics.invadable(war, outlook.side):
        soil = set(war.soil(country))
        if any(
            outlook.is_free(one) and (task := outlook.task(one)).attacking and task.goal in soil
            for one in outlook.units
        ):
            return Invade(country=country, reason="Its orders lead through the country.")
    return None


def allotment(outlook: Outlook, skill: Skill, dice: Dice) -> Allot:
    war = outlook.war
    sorties = (
        Sortie(aircraft=one.id, numbers=() if dice.chance(skill.lapse) else air_staff.suggest(war, one))
        for one in war.air_force(outlook.side)
    )
    return Allot(sorties=tuple(sorties), reason="Each type does what it is best at, and the tired ones rest.")


def _landing_hex(outlook: Outlook, division: Division) -> int | None:
    """An enemy town with no known enemy beside it, or a key city of its own that is open and threatened.

    An enemy's key city is taken to have a garrison, unless a friend is beside it to see.
    """
    war, side = outlook.war, outlook.side
    open_ground = (war.terrain.coast if division.kind.role == "marine" else war.terrain.land) & (war.owners >= 0)
    open_ground[[*outlook.enemies, *(one.cell for one in outlook.forces)]] = False
    watched = {cell for one in outlook.forces for cell in war.terrain.beside(one.cell)}
    open_ground[[one.cell for one in war.cities if war.owners[one.cell] != side and one.cell not in watched]] = False
    danger = outlook.threat / max(war.paper_strengths[division.id][0], 1)
    worth = (
        np.where(war.owners == side, (outlook.prizes - 10) * (danger > 0), outlook.prizes - 2 * danger) * open_ground
    )
    if len(cells := np.flatnonzero(worth >= _WORTH_A_DROP)) and outlook.forces:
        gaps = war.terrain.gaps(cells, np.array([one.cell for one in outlook.forces])).min(axis=1)
        return int(cells[(worth[cells] / (1 + gaps / 3)).argmax()])
    return None


def _commitment(outlook: Outlook) -> Data:
    """Every other turn a unit goes off the map, if it would tell there. Otherwise it looks for a landing."""
    war, side = outlook.war, outlook.side
    reserve = [one for one in war.divisions.values() if (one.side, one.state) == (side, "reserve")]
    telling = [
        id
        for id, rules in war.campaigns.items()
        if not campaigns.refusal(war, side, id)
        and (rules.first.by_forces or rules.second.by_forces)
        and (side == 0 or war.now.campaigns[id] == "contested")
        and sum(one.campaign == id and one.side == side for one in war.divisions.values()) < 2
    ]
    if reserve and telling and (war.turn % 2 or landings.is_too_late(war)):
        return {"reserve": reserve[-1].id, "campaign": telling[0]}
    for one in [] if landings.is_too_late(war) else reserve:
        if (cell := _landing_hex(outlook, one)) is not None:
            return {"reserve": one.id, "at": war.grid.hex(cell)}
    return {}


def special_operations(outlook: Outlook) -> Special:
    war, side, now = outlook.war, outlook.side, outlook.war.now
    turns = max(min(war.last_turn - war.turn, _SPREE), 1)
    teams, salvos = -(-now.teams[side] // turns), -(-raids.salvos(war, side) // turns)
    # It does not know when the enemy's units are due, but teams that find none in the ports are not used up.
    ports = teams // _SHARE_FOR_PORTS
    scouts = min(teams - ports, int(war.settings.limited_intelligence))
    flying = int(any(one.side != side for one in war.wings.values()))
    rest = teams - ports - scouts
    missions = {
        "teams": (rest * flying, ports, rest * (1 - flying), scouts),
        "salvos": (salvos * flying, 0, salvos * (1 - flying)),
    }
    return Special.model_validate(
        missions | _commitment(outlook) | {"reason": "It spends its teams and reserves early."}
    )
