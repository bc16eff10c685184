"""Supply nets and stockpiles, and the MPs and recovery that follow from them."""

import numpy as np

from engine.grid.hexes import Mask
from engine.grid.regions import regions
from engine.model.words import half_up
from engine.rules.theater.mechanics.strengths import competence
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES, enemy_of


def _supply_net(state: TheaterState, side: int) -> Mask:
    """The cells that a chain of friendly hexes joins to a source.

    The chain may end in an empty hex next to the enemy, but not pass through one. A hidden unit cuts nothing,
    since that would give it away.
    """
    terrain = state.terrain
    enemy = enemy_of(side)
    friendly = state.owners == side
    in_the_open = [division for division in state.forces(enemy) if not division.hidden]
    beside_enemy = {cell for division in in_the_open for cell in terrain.beside(division.cell)}
    dead_ends = [cell for cell in beside_enemy if friendly[cell] and cell not in state.stacks]
    sources = [source.cell for source in state.sources if source.side != enemy and friendly[source.cell]]
    passable = friendly.copy()
    passable[dead_ends] = False
    areas = regions(state.grid, passable.reshape(state.grid.shape)).reshape(-1)
    net: Mask = passable & np.isin(areas, areas[sources])
    reached = [cell for cell in dead_ends if cell in sources or any(net[other] for other in terrain.beside(cell))]
    net[reached] = True
    return net


def trace(state: TheaterState) -> None:
    """Work out both sides' supply nets, and which units are in them."""
    for side in SIDES:
        net = _supply_net(state, side)
        state.supply_nets[side] = net
        for division in state.forces(side):
            division.supplied = bool(net[division.cell])


def _update_stockpile(state: TheaterState, side: int) -> None:
    now = state.now
    rules = state.settings.logistics
    alliance = state.alliances[side]
    change = alliance.income - alliance.upkeep - state.going.upkeep - rules.attack * now.attacks[side]
    now.stockpiles[side] = min(max(now.stockpiles[side] + change, 0), rules.most)
    now.attacks[side] = 0


def _recover(state: TheaterState, side: int) -> None:
    """Raise the readiness of a side's aircraft, and of its units that are in supply."""
    skill = competence(state, side)
    supply = 100 if state.now.stockpiles[side] else state.settings.logistics.short
    share = skill * supply * state.going.recovery
    regained = {name: half_up(posture.recovery * share / 100**3) for name, posture in state.postures.items()}
    for division in state.forces(side):
        if division.supplied:
            for sub_unit in division.living:
                sub_unit.tire(-regained[sub_unit.deployment])
    for wing in state.air_force(side):
        wing.tire(-half_up(state.settings.air.recovery * skill / 100))


def resupply(state: TheaterState) -> None:
    """Play the supply step that ends a turn."""
    trace(state)
    for side in SIDES:
        _update_stockpile(state, side)
        _recover(state, side)


def issue_mps(state: TheaterState) -> None:
    """Give every unit its MPs for the turn, and note whether it could be static."""
    rules = state.settings.movement
    for side in SIDES:
        in_supply = rules.supplied if state.now.stockpiles[side] else rules.short
        for division in state.forces(side):
            division.mps = in_supply if division.supplied else rules.unsupplied
            division.settled = division.readiness >= state.settings.combat.static_readiness
