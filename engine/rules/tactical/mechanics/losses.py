"""Taking losses, with all that follows: points, fires and shaken morale."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.tactical.mechanics.hits import Hit
from engine.rules.tactical.schema.equipment import UnitType
from engine.rules.tactical.schema.options import Aspect
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.state.vehicles import Damage


class PendingLosses:
    """What a unit suffers from one attack. Nothing is taken from it until `settle`."""

    def __init__(self, state: TacticalState, unit: TacticalUnit) -> None:
        self._state = state
        self.unit = unit
        self.left = dict(unit.fighting)
        self.kills = self._wrecks = 0
        self._damage = list(unit.damage)
        self._hits: list[Data] = []

    def _draw(self, kit: UnitType) -> Damage:
        """One of the surviving pieces of a type, at random, taken off the list of the damaged if it is on it."""
        damaged = [vehicle for vehicle in self._damage if vehicle.kit == kit.id]
        if damaged and (place := self._state.dice.roll(self.left[kit])) <= len(damaged):
            self._damage.remove(damaged[place - 1])
            return damaged[place - 1]
        return Damage(kit.id)

    def _lose(self, kit: UnitType, burns: bool = True) -> None:
        self.left[kit] -= 1
        self.kills += 1
        self._wrecks += burns and "vehicle" in kit.traits

    def kill(self, kit: UnitType) -> None:
        if self._damage:
            self._draw(kit)
        self._lose(kit)

    def hit(self, kit: UnitType, aspect: Aspect, penetrates: bool = True) -> None:
        """A hit that penetrates kills, unless vehicle damage is in play."""
        state = self._state
        if state.settings.vehicle_damage and kit.has_sections:
            hit = Hit(state.settings.damage, state.dice, self._draw(kit))
            section = hit.strike(aspect, penetrates, self.unit.last_range)
            self._record(kit, hit, {"section": section})
        elif penetrates:
            self.kill(kit)

    def _record(self, kit: UnitType, hit: Hit, facts: Data) -> None:
        if hit.rolls:
            self._hits.append(facts | {"type": kit.id, "rolls": hit.rolls, "destroyed": hit.vehicle is None})
        if hit.vehicle is None:
            self._lose(kit)
        elif hit.vehicle != Damage(kit.id):
            self._damage.append(hit.vehicle)

    def pass_turn(self) -> None:
        """Let fires burn, engines heat and cool, and crews mend what they can."""
        state = self._state
        unit = self.unit
        for kit in self.left:
            for vehicle in unit.damaged(kit):
                self._damage.remove(vehicle)
                hit = Hit(state.settings.damage, state.dice, vehicle)
                hit.pass_turn(unit.moved, not unit.volleys and not unit.shot_at)
                self._record(kit, hit, {})

    def abandon_stranded(self) -> None:
        for vehicle in self.unit.stranded:
            self._damage.remove(vehicle)
            self._lose(self._state.kits[vehicle.kit], burns=False)

    def settle(self, cause: str = "fire") -> Iterator[Event]:
        """A mounted unit loses the same share of its passengers as of its transports."""
        state = self._state
        unit = self.unit
        before = self.unit.value
        unit.damage = tuple(self._damage)
        if self._hits:
            yield state.local("damage", {"hits": self._hits}, unit)
            unit.points = min(unit.points, unit.allowance)
        if not self.kills:
            return
        if unit.carrier in self.left:
            carriers = self.left[unit.carrier]
            if unit.mounted:
                unit.pieces -= half_up(unit.pieces * (unit.carriers - carriers) / unit.carriers)
                for aboard in unit.damaged(unit.kit)[unit.pieces :]:
                    self._damage.remove(aboard)
            unit.carriers, unit.damage = carriers, tuple(self._damage)
        if not unit.mounted:
            unit.pieces = self.left.get(unit.kit, unit.pieces)
        if unit.alive:
            unit.refit()
        state.charge(unit, before - unit.value * unit.alive)
        if not unit.alive:
            state.remove(unit)
            yield state.local("destroyed", {"cause": cause}, unit)
        if any(state.dice.chance(state.settings.smoke.fire / 100) for _ in range(self._wrecks)):
            state.fires[unit.cell] = state.settings.smoke.fire_turns
            state.field.smoke.add(unit.cell)
            yield state.public("smoke", {"at": state.coordinates(unit.cell), "cause": "fire"})
        yield from _shake(state, unit)


def _shake(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    chance = state.settings.command.shaken / 100
    roll = state.dice.share()
    if roll < chance and state.morale[unit.formation] > 1:
        state.morale[unit.formation] -= 1
        facts = {"formation": unit.formation, "morale": state.morale[unit.formation]}
        yield state.private("shaken", facts | {"chance": chance, "roll": round(roll, 4)}, to=state.audience(unit.side))


def destroy(state: TacticalState, unit: TacticalUnit, cause: str) -> list[Event]:
    state.charge(unit, unit.value)
    unit.pieces = unit.carriers = 0
    state.remove(unit)
    return [state.local("destroyed", {"cause": cause}, unit), *_shake(state, unit)]


def abandon(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    """A unit that leaves its hex loses the vehicles that cannot follow."""
    if not unit.damage or not unit.stranded:
        return []
    toll = PendingLosses(state, unit)
    toll.abandon_stranded()
    return [state.local("abandon", {"vehicles": toll.kills}, unit), *toll.settle("cut off")]
