"""What is decided for a whole side: invasions, aircraft, special forces and the theater reserve."""

import numpy as np

from engine.model.fields import Data
from engine.play.dice import Dice
from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.skills import Skill
from engine.rules.theater.mechanics import air_staff, campaigns, landings, politics, raids
from engine.rules.theater.schema.orders import Allot, Invade, Sortie, Special
from engine.rules.theater.state.units import Division

_WORTH_A_DROP = 4
_SHARE_FOR_PORTS = 3
_SPREE = 8
"""The turns over which it spends its teams and missiles."""


def invasion(outlook: Assessment) -> Invade | None:
    """Only where the designer's orders lead into the country."""
    state = outlook.state
    for country in politics.invadable(state, outlook.side):
        soil = set(state.soil(country))
        if any(
            outlook.is_free(division) and (task := outlook.task(division)).attacking and task.goal in soil
            for division in outlook.units
        ):
            return Invade(country=country, reason="Its orders lead through the country.")
    return None


def allotment(outlook: Assessment, skill: Skill, dice: Dice) -> Allot:
    state = outlook.state
    sorties = (
        Sortie(aircraft=wing.id, numbers=() if dice.chance(skill.lapse) else air_staff.suggest(state, wing))
        for wing in state.air_force(outlook.side)
    )
    return Allot(sorties=tuple(sorties), reason="Each type does what it is best at, and the tired ones rest.")


def _landing_hex(outlook: Assessment, division: Division) -> int | None:
    """An enemy town with no known enemy beside it, or a key city of its own that is open and threatened.

    An enemy's key city is taken to have a garrison, unless a friend is beside it to see.
    """
    state = outlook.state
    side = outlook.side
    open_ground = (state.terrain.coast if division.kind.role == "marine" else state.terrain.land) & (state.owners >= 0)
    open_ground[[*outlook.enemies, *(one.cell for one in outlook.forces)]] = False
    watched = {cell for one in outlook.forces for cell in state.terrain.beside(one.cell)}
    open_ground[
        [city.cell for city in state.cities if state.owners[city.cell] != side and city.cell not in watched]
    ] = False
    danger = outlook.threat / max(state.paper_strengths[division.id][0], 1)
    worth = (
        np.where(state.owners == side, (outlook.prizes - 10) * (danger > 0), outlook.prizes - 2 * danger) * open_ground
    )
    if len(cells := np.flatnonzero(worth >= _WORTH_A_DROP)) and outlook.forces:
        gaps = state.terrain.gaps(cells, np.array([one.cell for one in outlook.forces])).min(axis=1)
        return int(cells[(worth[cells] / (1 + gaps / 3)).argmax()])
    return None


def _commitment(outlook: Assessment) -> Data:
    """Every other turn a unit goes off the map, if it would tell there. Otherwise it looks for a landing."""
    state = outlook.state
    side = outlook.side
    reserve = [
        division for division in state.divisions.values() if (division.side, division.state) == (side, "reserve")
    ]
    telling = [
        id
        for id, rules in state.campaigns.items()
        if not campaigns.refusal(state, side, id)
        and (rules.first.by_forces or rules.second.by_forces)
        and (side == 0 or state.now.campaigns[id] == "contested")
        and sum(division.campaign == id and division.side == side for division in state.divisions.values()) < 2
    ]
    if reserve and telling and (state.turn % 2 or landings.is_too_late(state)):
        return {"reserve": reserve[-1].id, "campaign": telling[0]}
    for division in [] if landings.is_too_late(state) else reserve:
        if (cell := _landing_hex(outlook, division)) is not None:
            return {"reserve": division.id, "at": state.grid.hex(cell)}
    return {}


def special_operations(outlook: Assessment) -> Special:
    state = outlook.state
    side = outlook.side
    now = outlook.state.now
    turns = max(min(state.last_turn - state.turn, _SPREE), 1)
    teams = -(-now.teams[side] // turns)
    salvos = -(-raids.salvos(state, side) // turns)
    # It does not know when the enemy's units are due, but teams that find none in the ports are not used up.
    ports = teams // _SHARE_FOR_PORTS
    scouts = min(teams - ports, int(state.settings.limited_intelligence))
    flying = int(any(wing.side != side for wing in state.wings.values()))
    rest = teams - ports - scouts
    missions = {
        "teams": (rest * flying, ports, rest * (1 - flying), scouts),
        "salvos": (salvos * flying, 0, salvos * (1 - flying)),
    }
    return Special.model_validate(
        missions | _commitment(outlook) | {"reason": "It spends its teams and reserves early."}
    )
