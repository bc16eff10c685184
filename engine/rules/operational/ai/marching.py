"""Choosing where each unit ends its turn. They choose one after another, each knowing where the others will be."""

from collections import Counter
from collections.abc import Container

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.dice import Dice
from engine.rules.operational.ai.assessment import FAR, UNREACHABLE, Assessment
from engine.rules.operational.ai.attacking import STEP
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.mechanics import movement, supply
from engine.rules.operational.schema.definitions import Truck
from engine.rules.operational.schema.orders import Leg, March
from engine.rules.operational.schema.results import RESISTANCES
from engine.rules.operational.state.units import Regiment

_FACING = np.array([1.3, 1, 0.5], np.float32)
"""By distance, the share of a friend's defence that answers a threat."""
_POST = 5
"""The OPs within which a defender is at its post."""
_OPS_A_HEX = 2.7
_CLOSED = 1e6


def _between(values: Floats | Ints, most: int) -> Floats:
    """Held between 0 and a limit, several times as fast as by `clip`."""
    held: Floats = np.minimum(np.maximum(values, 0.0), most)
    return held


class MovePlanner:
    def __init__(self, outlook: Assessment, skill: Skill, dice: Dice) -> None:
        self._outlook = outlook
        self._skill = skill
        self._state = outlook.state
        state = outlook.state
        terrain = outlook.state.terrain
        size = outlook.state.grid.size
        self._dice = dice
        self._places = {regiment: regiment.cell for regiment in state.forces[outlook.side]}
        self._counts = Counter(self._places.values())
        self._faced, self._held = np.zeros((2, size), np.float32)
        for regiment in self._places:
            self._stand(regiment, regiment.cell, 1)
        self._ours = state.owners == outlook.side
        self._ours[list(state.contested)] = True
        self._shelter = np.array([RESISTANCES[row.table] for row in terrain.rows], np.float32)[terrain.codes]
        self._common = np.zeros(size, np.float32)
        if any(regiment.mode == "amphibious" for regiment in outlook.units):
            self._common[terrain.beach & state.lanes[outlook.side]] -= STEP / 2
        self._common[[cell for cell, count in self._counts.items() if count >= state.settings.movement.stacking]] -= (
            _CLOSED
        )
        self._unfed = {country: np.ones(size, np.float32) for country in outlook.countries}
        for country, unfed in self._unfed.items():
            unfed[list(state.supply[country])] = 0
        self._closing = np.zeros(size, np.float32)
        for cell in outlook.enemies:
            ring = list(terrain.beside(cell))
            if self._faced[cell] > outlook.enemies[cell] or any(one in self._counts for one in ring):
                self._closing[ring] = np.maximum(self._closing[ring], skill.envelop)

    def _stand(self, regiment: Regiment, cell: int, sign: int) -> None:
        if regiment.fights:
            cells, gaps = self._state.terrain.within(cell, 2)
            defence = sign * regiment.defence
            self._faced[cells] += _FACING[gaps] * defence
            self._held[cell] += defence

    def _progress(self, regiment: Regiment, cells: Ints) -> Floats:
        task = self._outlook.task(regiment)
        marches = np.minimum(self._outlook.marches(regiment, task.goal)[cells], UNREACHABLE)
        progress: Floats = -self._skill.push * (marches if task.attacking else np.maximum(marches, _POST) / 2)
        return progress

    def _fighting(self, regiment: Regiment, cells: Ints, reach: Container[int]) -> Floats:
        state = self._state
        outlook = self._outlook
        skill = self._skill
        worth = self._progress(regiment, cells)
        near = outlook.near[cells] < 4
        defence = max(regiment.defence, 1)
        if (threat := outlook.threat[cells]).any():
            faced = self._faced[cells]
            friends = self._held[cells]
            column = threat / (defence + friends + 0.3 * faced) - self._shelter[cells]
            column[0] -= regiment.entrenched
            worth -= _between(column + 1, 9) * (skill.caution * (1 + 1 / regiment.steps)) * near
            worth += _between((threat - faced) / (defence + 1), 1) * (self._ours[cells] * skill.line)
            worth += self._closing[cells] * (friends == 0)
        need = 0.3 + 0.7 * (outlook.gaps[regiment] < FAR) if regiment.supplied else 1 + 2 / (regiment.bullets + 0.5)
        worth -= self._unfed[regiment.country][cells] * (skill.hunger * need)
        comrades = [
            self._places[one] for one in state.members[regiment.division] if one is not regiment and one in self._places
        ]
        if regiment.division and comrades and skill.cohesion:
            spread = (
                state.terrain.gaps(cells, np.array(comrades)).max(axis=1) - state.divisions[regiment.division].radius
            )
            worth -= _between(spread, 2) * (skill.cohesion * (0.3 + 0.7 * near))
        worth[0] += skill.inertia * regiment.entrenched
        for cell, prize in outlook.prizes.items():
            if cell in reach and not self._held[cell] and (not self._ours[cell] or outlook.threat[cell]):
                worth[cells == cell] += skill.prize * prize * (0.4 if self._ours[cell] else 1)
        return worth

    def _danger(self, cells: Ints) -> Floats:
        """For a unit that cannot fight."""
        near = self._outlook.near[cells]
        alone = self._held[cells] == 0
        danger: Floats = STEP * (_between(3 - near, 2) * (0.25 + 0.75 * alone) + 0.7 * ~self._ours[cells])
        return danger

    def _wards(self, regiment: Regiment, rivals: list[Regiment]) -> list[Regiment]:
        """Its country's combat units that are nearer to it than to any rival, or else the nearest few."""
        own = [one for one in self._places if one.fights and one.country == regiment.country]
        if not own:
            return []
        gaps = self._state.terrain.gaps(
            np.array([self._places[one] for one in own]), np.array([self._places[one] for one in (regiment, *rivals)])
        )
        nearest = np.flatnonzero(gaps[:, 0] <= gaps.min(axis=1)).tolist()
        kin = [one for one in own if one.formation == regiment.formation]
        return kin or [own[place] for place in nearest or np.argsort(gaps[:, 0], kind="stable")[:3].tolist()]

    def _supplying(self, regiment: Regiment, truck: Truck, cells: Ints) -> Floats:
        """A truck keeps as near to its units as its trace allows."""
        state = self._state
        terrain = self._state.terrain
        wards = self._wards(
            regiment, [one for one in self._places if one.kind.truck and one is not regiment and not one.afloat]
        )
        sources = [
            depot.cell
            for depot in state.depots
            if regiment.country in depot.countries and state.turn <= depot.rules.last
        ]
        if not wards or not sources:
            return self._progress(regiment, cells) / 4
        traces = np.min([terrain.marches(truck.trace, cell, state.bridged)[cells] for cell in sources], axis=0) + 2
        bursts = np.array([0, *(supply.burst_ops(truck, state.now.coming, level) for level in (1, 2, 3))])
        most = supply.allowance(state, regiment.country, truck)
        levels = (traces <= most) * (1 + (traces < truck.reduced_under) + (traces < truck.maximum_under))
        places = [self._places[one] for one in wards]
        short = np.maximum(terrain.gaps(cells, np.array(places)) + 1 - (bursts[levels] / _OPS_A_HEX)[:, None], 0)
        worth: Floats = -3 * short.mean(axis=1) - _between(traces - most, 99) - STEP * (levels == 0)
        worth -= np.minimum(traces, 99) / 50
        return worth

    def _supporting(self, regiment: Regiment, cells: Ints) -> Floats:
        """Guns keep within range of the enemy, and engineers go to blown bridges."""
        outlook = self._outlook
        state = self._state
        guns = regiment.kind.guns
        near = outlook.near[cells]
        wards = [self._places[one] for one in self._wards(regiment, [])]
        worth = self._progress(regiment, cells) / 2 - self._unfed[regiment.country][cells] * self._skill.hunger
        if wards:
            worth = worth - 2 * np.maximum(state.terrain.gaps(cells, np.array(wards)).min(axis=1) - 1, 0)
        worth += 6 * (near <= min(guns.range, 4) if guns else near == 2)
        if "repair" in regiment.kind.abilities:
            broken = [cell for side, whole in state.bridges.items() if not whole for cell in side]
            worth += STEP * (
                np.isin(cells, broken)
                | (state.terrain.board.flat("blown_bridge")[cells] > 0)
                & ~np.isin(cells, [cell for side in state.bridges for cell in side])
            )
        return worth

    def _is_content(self, regiment: Regiment) -> bool:
        """Guns that are safe, supplied and in range stay where they are, as does a garrison that is left in peace."""
        outlook = self._outlook
        guns = regiment.kind.guns
        if not regiment.supplied:
            return False
        if regiment.fights:
            return regiment.entrenched and outlook.gaps[regiment] >= FAR and self._is_at_its_post(regiment)
        return guns is not None and 2 + (not self._held[regiment.cell]) <= outlook.gaps[regiment] <= guns.range

    def _is_at_its_post(self, regiment: Regiment) -> bool:
        task = self._outlook.task(regiment)
        return not task.attacking and self._outlook.marches(regiment, task.goal).item(regiment.cell) <= _POST

    def _choose(self, regiment: Regiment) -> int:
        reach = movement.reach(self._state, [regiment])
        cells = reach.cells
        truck = regiment.kind.truck
        if regiment.fights:
            worth = self._fighting(regiment, cells, reach.costs)
        else:
            worth = (
                self._supplying(regiment, truck, cells) if truck else self._supporting(regiment, cells)
            ) - self._danger(cells)
        worth += self._common[cells]
        if self._skill.blur:
            worth[1:] += self._skill.blur * ((cells[1:] * (0.618 + self._dice.share()) + self._dice.share()) % 1 - 0.8)
        worth[0] += self._skill.rest
        return int(cells[worth.argmax()])

    def _settle(self, regiment: Regiment, cell: int, sign: int) -> None:
        full = self._state.settings.movement.stacking
        was_full = self._counts[cell] >= full
        self._counts[cell] = self._counts[cell] + sign
        self._common[cell] += _CLOSED * (was_full - (self._counts[cell] >= full))
        self._stand(regiment, cell, sign)

    def march(self) -> March:
        """Combat units go first, the foremost leading, and trucks last."""
        outlook = self._outlook
        legs = []
        movers = [
            regiment
            for regiment in outlook.units
            if not (regiment.skipped or regiment.afloat) and regiment.ops and outlook.is_free(regiment)
        ]
        for regiment in sorted(
            movers, key=lambda regiment: (not regiment.fights, regiment.kind.truck is not None, outlook.gaps[regiment])
        ):
            if self._dice.chance(self._skill.lapse) or self._is_content(regiment):
                continue
            self._settle(regiment, regiment.cell, -1)
            self._places[regiment] = cell = self._choose(regiment)
            self._settle(regiment, cell, 1)
            legs += [Leg(unit=regiment.id, to=self._state.grid.hex(cell))] * (cell != regiment.cell)
        return March(legs=tuple(legs), rest=True, reason="Each unit is taking its place for the enemy's turn.")
