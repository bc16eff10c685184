"""Supply nets and stockpiles, and the MPs and recovery that follow from them."""

import numpy as np

from engine.grid.regions import regions
from engine.model.words import half_up
from engine.rules.theater.strengths import competence
from engine.rules.theater.war import War


def trace(war: War) -> None:
    """A chain of friendly hexes may end in an empty hex next to the enemy, but not pass through one."""
    terrain = war.terrain
    for side in 0, 1:
        friendly = war.owners == side
        cut = sorted(
            {
                cell
                for one in war.forces(1 - side)
                for cell in terrain.beside(one.cell)
                if friendly[cell] and cell not in war.stacks
            }
        )
        sources = [cell for cell, own in war.sources.values() if own != 1 - side and friendly[cell]]
        friendly[cut] = False
        numbers = regions(war.grid, friendly.reshape(war.grid.shape)).reshape(-1)
        net = friendly & np.isin(numbers, numbers[sources])
        net[[cell for cell in cut if cell in sources or any(net[one] for one in terrain.beside(cell))]] = True
        war.nets[side] = net
        for one in war.forces(side):
            one.supplied = bool(net[one.cell])


def resupply(war: War) -> None:
    now, rules = war.now, war.settings.logistics
    trace(war)
    for side, alliance in enumerate(war.alliances):
        change = alliance.income - alliance.upkeep - rules.attack * now.attacks[side]
        now.stockpiles[side], now.attacks[side] = min(max(now.stockpiles[side] + change, 0), rules.most), 0
        skill, plenty = competence(war, side), 100 if now.stockpiles[side] else rules.short
        regained = {name: half_up(one.recovery * skill * plenty / 10_000) for name, one in war.postures.items()}
        for part in (part for one in war.forces(side) if one.supplied for part in one.living):
            part.tire(-regained[part.deployment])
        for wing in war.air_force(side):
            wing.tire(-half_up(war.settings.air.recovery * skill / 100))


def issue(war: War) -> None:
    """Give every unit its MPs for the turn, and note whether it could be static."""
    rules, ready = war.settings.movement, war.settings.combat.static_readiness
    for side in 0, 1:
        in_supply = rules.supplied if war.now.stockpiles[side] else rules.short
        for one in war.forces(side):
            one.mps, one.settled = in_supply if one.supplied else rules.unsupplied, one.readiness >= ready
