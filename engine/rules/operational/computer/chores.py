"""What is done before a long march, and with the actions and assets that are left at the end of a turn."""

import numpy as np

from engine.grid.hexes import DIRECTIONS
from engine.play.orders import Order
from engine.rules.operational import assets, bridging, deeds, tolls
from engine.rules.operational.computer.outlook import FAR, UNREACHABLE, Outlook
from engine.rules.operational.orders import Act, Bridge, Place, Shell, Work
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.routes import BARRED, Reach

_LONG_WAY = 1.6
"""In turns of marching."""


def _gain_by_rail(outlook: Outlook, regiment: Regiment) -> float:
    """The OPs of marching that a train would save."""
    battle, marches = outlook.battle, outlook.marches(regiment, outlook.task(regiment).goal)
    penalties = np.where(battle.owners == 1 - outlook.side, BARRED, tolls.tolls(battle, outlook.side, as_known=True))
    line = Reach(battle.steps("rail"), penalties, {regiment.cell: 0}, 2 * battle.powers[regiment.country].rail_ops)
    return float(marches[regiment.cell] - marches[line.cells].min())


def hasten(outlook: Outlook) -> Order | None:
    """A unit that is far from both the enemy and its goal takes a train or trucks, or extends its move."""
    battle = outlook.battle
    for one in outlook.units:
        if (
            outlook.gaps[one] >= FAR
            and one.action
            and one.supplied
            and not (one.moved or one.skipped or one.afloat or battle.terrain.banks[one.cell])
            and "repair" not in one.kind.abilities
            and outlook.is_free(one)
        ):
            way = outlook.marches(one, outlook.task(one).goal).item(one.cell)
            if not _LONG_WAY * one.ops / 2 < way < UNREACHABLE:
                continue
            if not deeds.refusal(battle, one, "rail") and _gain_by_rail(outlook, one) > _LONG_WAY * one.ops / 2:
                return Act(unit=one.id, deed="rail", reason="The railway goes its way.")
            if one.kind.movement in ("leg", "horse") and not deeds.refusal(battle, one, "truck"):
                return Act(unit=one.id, deed="truck", reason="It has far to go.")
            if one.allowance(True) > one.allowance(False) + 6 and not deeds.refusal(battle, one, "extend"):
                return Act(unit=one.id, deed="extend", reason="It has far to go.")
    return None


def _bridge_work(outlook: Outlook, regiment: Regiment) -> Order | None:
    """A defender blows a bridge that the enemy is about to reach. Engineers open the way to their goal."""
    battle, terrain, cell = outlook.battle, outlook.battle.terrain, regiment.cell
    for direction in (one for one in DIRECTIONS if terrain.river(cell, one) and terrain.around(cell)[one] >= 0):
        across, task = terrain.around(cell)[direction], outlook.task(regiment)
        works: list[Work] = ["repair"] if task.attacking else []
        if not task.attacking and outlook.near[across] < min(outlook.near[cell], 4):
            works = ["blow"]
        elif task.attacking and terrain.distance(across, task.goal) < terrain.distance(cell, task.goal):
            works += (
                []
                if any(terrain.bridge(cell, one, battle.bridges) for one in DIRECTIONS if terrain.river(cell, one))
                else ["build"]
            )
        for work in (work for work in works if not bridging.refusal(battle, regiment, direction, work)):
            reason = "The enemy would use the bridge." if work == "blow" else "The advance needs a bridge."
            return Bridge(unit=regiment.id, direction=direction, work=work, reason=reason)
    return None


def use_action(outlook: Outlook) -> Order | None:
    battle, idle = outlook.battle, [one for one in outlook.units if one.action]
    for one in sorted((one for one in idle if one.steps < one.full_steps), key=lambda one: (not one.fights, one.steps)):
        if one.steps + len(one.countdowns) < one.full_steps and not deeds.refusal(battle, one, "replace"):
            return Act(unit=one.id, deed="replace", reason="It is below strength.")
    for one in (one for one in idle if one.supplied or one.bullets > 2):
        if not one.afloat and battle.terrain.banks[one.cell] and (order := _bridge_work(outlook, one)):
            return order
        if one.fights and not one.entrenched and not deeds.refusal(battle, one, "entrench"):
            if outlook.gaps[one] < 4:
                return Act(unit=one.id, deed="entrench", reason="The enemy is near.")
            if not one.moved and not outlook.task(one).attacking:
                return Act(unit=one.id, deed="entrench", reason="It is at its post.")
        if outlook.gaps[one] == 1 and one.bullets > 1 and not deeds.refusal(battle, one, "detach"):
            return Act(unit=one.id, deed="detach", reason="It will slow the enemy if he takes the hex.")
        if one.kind.guns and one.kind.guns.interdicts and outlook.gaps[one] <= one.kind.guns.range:
            cell = min(outlook.enemies, key=lambda cell: battle.terrain.distance(cell, one.cell))
            if [one.country, "shelling", cell] not in battle.now.placed and not assets.shelling_refusal(
                battle, one, cell, True
            ):
                return Shell(
                    unit=one.id, at=battle.grid.hex(cell), interdict=True, reason="It will slow the enemy's supply."
                )
    return None


def place_asset(outlook: Outlook) -> Order | None:
    """Interdiction goes on the roads behind the enemy, and works where he presses hardest."""
    battle, terrain = outlook.battle, outlook.battle.terrain
    for country in outlook.countries:
        for asset in (one for one in assets.TITLES if battle.now.stocks[country][one]):
            if asset in ("air", "partisans"):
                worth = (
                    terrain.road * (np.bitwise_count(terrain.board.flat("road")) + 4.0 - np.abs(outlook.near - 2))
                    + outlook.threat / 99
                )
                for cell in (cell for own, _, cell in battle.now.placed if own in outlook.countries):
                    worth[terrain.within(cell, 2)[0]] = 0
            else:
                worth = outlook.threat * (1 + terrain.road)
                worth[[one.cell for one in battle.forces[outlook.side]]] *= 2 * (asset == "strongpoint")
            if (worth := worth * assets.legal(battle, country, asset)).max() > 0:
                return Place(
                    country=country,
                    asset=asset,
                    at=battle.grid.hex(int(worth.argmax())),
                    reason="It will hamper the enemy most there.",
                )
    return None
