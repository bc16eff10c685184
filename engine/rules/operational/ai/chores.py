"""What is done before a long march, and with the actions and assets that are left at the end of a turn."""

import numpy as np

from engine.grid.hexes import DIRECTIONS
from engine.play.orders import Order
from engine.rules.operational.ai.assessment import FAR, UNREACHABLE, Assessment
from engine.rules.operational.mechanics import assets, bridging, entry_penalties, unit_actions
from engine.rules.operational.schema.orders import Act, Bridge, Place, Shell, Work
from engine.rules.operational.state.routes import BARRED, Reach
from engine.rules.operational.state.units import Regiment

_LONG_WAY = 1.6
"""In turns of marching."""


def _gain_by_rail(outlook: Assessment, regiment: Regiment) -> float:
    """The OPs of marching that a train would save."""
    state = outlook.state
    marches = outlook.marches(regiment, outlook.task(regiment).goal)
    penalties = np.where(
        state.owners == 1 - outlook.side, BARRED, entry_penalties.tolls(state, outlook.side, as_known=True)
    )
    line = Reach(state.steps("rail"), penalties, {regiment.cell: 0}, 2 * state.powers[regiment.country].rail_ops)
    return float(marches[regiment.cell] - marches[line.cells].min())


def hasten(outlook: Assessment) -> Order | None:
    """A unit that is far from both the enemy and its goal takes a train or trucks, or extends its move."""
    state = outlook.state
    for regiment in outlook.units:
        if (
            outlook.gaps[regiment] >= FAR
            and regiment.action
            and regiment.supplied
            and not (regiment.moved or regiment.skipped or regiment.afloat or state.terrain.banks[regiment.cell])
            and "repair" not in regiment.kind.abilities
            and outlook.is_free(regiment)
        ):
            way = outlook.marches(regiment, outlook.task(regiment).goal).item(regiment.cell)
            if not _LONG_WAY * regiment.ops / 2 < way < UNREACHABLE:
                continue
            if (
                not unit_actions.refusal(state, regiment, "rail")
                and _gain_by_rail(outlook, regiment) > _LONG_WAY * regiment.ops / 2
            ):
                return Act(unit=regiment.id, deed="rail", reason="The railway goes its way.")
            if regiment.kind.movement in ("leg", "horse") and not unit_actions.refusal(state, regiment, "truck"):
                return Act(unit=regiment.id, deed="truck", reason="It has far to go.")
            if regiment.allowance(True) > regiment.allowance(False) + 6 and not unit_actions.refusal(
                state, regiment, "extend"
            ):
                return Act(unit=regiment.id, deed="extend", reason="It has far to go.")
    return None


def _bridge_work(outlook: Assessment, regiment: Regiment) -> Order | None:
    """A defender blows a bridge that the enemy is about to reach. Engineers open the way to their goal."""
    state = outlook.state
    terrain = outlook.state.terrain
    cell = regiment.cell
    for direction in (one for one in DIRECTIONS if terrain.river(cell, one) and terrain.around(cell)[one] >= 0):
        across = terrain.around(cell)[direction]
        task = outlook.task(regiment)
        works: list[Work] = ["repair"] if task.attacking else []
        if not task.attacking and outlook.near[across] < min(outlook.near[cell], 4):
            works = ["blow"]
        elif task.attacking and terrain.distance(across, task.goal) < terrain.distance(cell, task.goal):
            works += (
                []
                if any(terrain.bridge(cell, one, state.bridges) for one in DIRECTIONS if terrain.river(cell, one))
                else ["build"]
            )
        for work in (work for work in works if not bridging.refusal(state, regiment, direction, work)):
            reason = "The enemy would use the bridge." if work == "blow" else "The advance needs a bridge."
            return Bridge(unit=regiment.id, direction=direction, work=work, reason=reason)
    return None


def use_action(outlook: Assessment) -> Order | None:
    state = outlook.state
    idle = [regiment for regiment in outlook.units if regiment.action]
    for regiment in sorted(
        (regiment for regiment in idle if regiment.steps < regiment.full_steps),
        key=lambda regiment: (not regiment.fights, regiment.steps),
    ):
        if regiment.steps + len(regiment.countdowns) < regiment.full_steps and not unit_actions.refusal(
            state, regiment, "replace"
        ):
            return Act(unit=regiment.id, deed="replace", reason="It is below strength.")
    for regiment in (regiment for regiment in idle if regiment.supplied or regiment.bullets > 2):
        if not regiment.afloat and state.terrain.banks[regiment.cell] and (order := _bridge_work(outlook, regiment)):
            return order
        if regiment.fights and not regiment.entrenched and not unit_actions.refusal(state, regiment, "entrench"):
            if outlook.gaps[regiment] < 4:
                return Act(unit=regiment.id, deed="entrench", reason="The enemy is near.")
            if not regiment.moved and not outlook.task(regiment).attacking:
                return Act(unit=regiment.id, deed="entrench", reason="It is at its post.")
        if outlook.gaps[regiment] == 1 and regiment.bullets > 1 and not unit_actions.refusal(state, regiment, "detach"):
            return Act(unit=regiment.id, deed="detach", reason="It will slow the enemy if he takes the hex.")
        if regiment.kind.guns and regiment.kind.guns.interdicts and outlook.gaps[regiment] <= regiment.kind.guns.range:
            cell = min(outlook.enemies, key=lambda cell: state.terrain.distance(cell, regiment.cell))
            if [regiment.country, "shelling", cell] not in state.now.placed and not assets.shelling_refusal(
                state, regiment, cell, True
            ):
                return Shell(
                    unit=regiment.id, at=state.grid.hex(cell), interdict=True, reason="It will slow the enemy's supply."
                )
    return None


def place_asset(outlook: Assessment) -> Order | None:
    """Interdiction goes on the roads behind the enemy, and works where he presses hardest."""
    state = outlook.state
    terrain = outlook.state.terrain
    for country in outlook.countries:
        for asset in (one for one in assets.TITLES if state.now.stocks[country][one]):
            if asset in ("air", "partisans"):
                worth = (
                    terrain.road * (np.bitwise_count(terrain.board.flat("road")) + 4.0 - np.abs(outlook.near - 2))
                    + outlook.threat / 99
                )
                for cell in (cell for own, _, cell in state.now.placed if own in outlook.countries):
                    worth[terrain.within(cell, 2)[0]] = 0
            else:
                worth = outlook.threat * (1 + terrain.road)
                worth[[regiment.cell for regiment in state.forces[outlook.side]]] *= 2 * (asset == "strongpoint")
            if (worth := worth * assets.legal(state, country, asset)).max() > 0:
                return Place(
                    country=country,
                    asset=asset,
                    at=state.grid.hex(int(worth.argmax())),
                    reason="It will hamper the enemy most there.",
                )
    return None
