"""What named leaders and aces add to a combat. Strengths are in hundredths, as in the odds."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from engine.model.records import Leader
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


class Bonus(NamedTuple):
    """The strength that one person adds."""

    name: str
    strength: int


def name_of(leader: Leader) -> str:
    return leader.name.strip() or f"The {leader.role}"


def bonuses(
    state: OperationalState,
    side: int,
    cell: int,
    strengths: Mapping[Regiment, int],
    counted: Collection[Regiment] | None = None,
) -> tuple[Bonus, ...]:
    """What a side's aces and its best leader add to some units' strengths, in a combat for a cell.

    A leader whose unit is not in the combat goes unnamed, since the enemy is told too. If only some of those are to be
    `counted`, say which.
    """
    rules = state.settings.leaders
    found = []
    best = Bonus("", 0)
    for regiment in state.led_units[side]:
        leader = regiment.leader
        assert leader, "Only units with leaders are listed."
        takes_part = regiment in strengths
        if leader.role == "ace":
            if takes_part:
                found.append(Bonus(name_of(leader), strengths[regiment] * leader.rating * rules.ace // 100))
        elif takes_part or (_is_near(state, regiment, cell) and (counted is None or regiment in counted)):
            strength = sum(strengths.values()) * leader.rating * rules.leader // 100
            if strength > best.strength:
                best = Bonus(name_of(leader) if takes_part else "A leader nearby", strength)
    return tuple(bonus for bonus in (*found, best) if bonus.strength)


def _is_near(state: OperationalState, regiment: Regiment, cell: int) -> bool:
    if regiment.status != "active" or regiment.mode == "amphibious":
        return False
    return state.terrain.distance(regiment.cell, cell) <= state.settings.leaders.range
