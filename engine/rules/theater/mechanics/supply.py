"""Supply nets and stockpiles, and the MPs and recovery that follow from them."""

import numpy as np

from engine.grid.regions import regions
from engine.model.words import half_up
from engine.rules.theater.mechanics.strengths import competence
from engine.rules.theater.state.game_state import TheaterState


def trace(state: TheaterState) -> None:
    """A chain of friendly hexes may end in an empty hex next to the enemy, but not pass through one."""
    terrain = state.terrain
    for side in 0, 1:
        friendly = state.owners == side
        cut = sorted(
            {
                cell
                for division in state.forces(1 - side)
                for cell in terrain.beside(division.cell)
                if friendly[cell] and cell not in state.stacks
            }
        )
        sources = [cell for cell, own in state.sources.values() if own != 1 - side and friendly[cell]]
        friendly[cut] = False
        numbers = regions(state.grid, friendly.reshape(state.grid.shape)).reshape(-1)
        net = friendly & np.isin(numbers, numbers[sources])
        net[[cell for cell in cut if cell in sources or any(net[one] for one in terrain.beside(cell))]] = True
        state.nets[side] = net
        for division in state.forces(side):
            division.supplied = bool(net[division.cell])


def resupply(state: TheaterState) -> None:
    now = state.now
    rules = state.settings.logistics
    trace(state)
    for side, alliance in enumerate(state.alliances):
        change = alliance.income - alliance.upkeep - rules.attack * now.attacks[side]
        now.stockpiles[side] = min(max(now.stockpiles[side] + change, 0), rules.most)
        now.attacks[side] = 0
        skill = competence(state, side)
        plenty = 100 if now.stockpiles[side] else rules.short
        regained = {
            name: half_up(posture.recovery * skill * plenty / 10_000) for name, posture in state.postures.items()
        }
        for part in (part for division in state.forces(side) if division.supplied for part in division.living):
            part.tire(-regained[part.deployment])
        for wing in state.air_force(side):
            wing.tire(-half_up(state.settings.air.recovery * skill / 100))


def issue(state: TheaterState) -> None:
    """Give every unit its MPs for the turn, and note whether it could be static."""
    rules = state.settings.movement
    ready = state.settings.combat.static_readiness
    for side in 0, 1:
        in_supply = rules.supplied if state.now.stockpiles[side] else rules.short
        for division in state.forces(side):
            division.mps, division.settled = (
                in_supply if division.supplied else rules.unsupplied,
                division.readiness >= ready,
            )
