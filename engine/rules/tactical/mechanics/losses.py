"""Taking losses, with all that follows: points, fires and shaken morale."""

from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.tactical.mechanics.hits import VehicleFate
from engine.rules.tactical.schema.equipment import UnitType
from engine.rules.tactical.schema.events import (
    AbandonFacts,
    DamageFacts,
    DestroyedFacts,
    LeaderFacts,
    ShakenFacts,
    SmokeFacts,
    VehicleHit,
)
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
        """How many pieces of each type still stand."""
        self.kills = 0
        self._wrecks = 0
        """How many of the kills could start a fire."""
        self._damage = list(unit.damage)
        self._hits: list[VehicleHit] = []

    def _pick_piece(self, unit_type: UnitType) -> Damage:
        """One of the surviving pieces of a type, at random, taken off the list of the damaged if it is on it."""
        damaged = [vehicle for vehicle in self._damage if vehicle.unit_type == unit_type.id]
        if damaged:
            place = self._state.dice.roll(self.left[unit_type]) - 1
            if place < len(damaged):
                self._damage.remove(damaged[place])
                return damaged[place]
        return Damage(unit_type.id)

    def _lose(self, unit_type: UnitType, burns: bool = True) -> None:
        self.left[unit_type] -= 1
        self.kills += 1
        if burns and "vehicle" in unit_type.traits:
            self._wrecks += 1

    def _keep(self, unit_type: UnitType, vehicle: Damage | None) -> None:
        """Note what has become of a vehicle that was rolled for."""
        if vehicle is None:
            self._lose(unit_type)
        elif vehicle != Damage(unit_type.id):
            self._damage.append(vehicle)

    def kill(self, unit_type: UnitType) -> None:
        """Destroy one piece of a type."""
        if self._damage:
            self._pick_piece(unit_type)
        self._lose(unit_type)

    def hit(self, unit_type: UnitType, aspect: Aspect, penetrates: bool = True) -> None:
        """Hit one piece of a type. A hit that penetrates kills, unless vehicle damage is in play."""
        state = self._state
        if state.settings.vehicle_damage and unit_type.has_sections:
            fate = VehicleFate(state.settings.damage, state.dice)
            before = self._pick_piece(unit_type)
            section = fate.roll_section(aspect, penetrates)
            after = fate.strike(before, section, self.unit.last_range)
            self._hits.append(VehicleHit(section=section, type=unit_type.id, rolls=fate.rolls, destroyed=after is None))
            self._keep(unit_type, after)
        elif penetrates:
            self.kill(unit_type)

    def pass_turn(self) -> None:
        """Let fires burn, engines heat and cool, and crews mend what they can."""
        state = self._state
        unit = self.unit
        quiet = not unit.volleys and not unit.shot_at
        for unit_type in self.left:
            for before in unit.damaged(unit_type):
                self._damage.remove(before)
                fate = VehicleFate(state.settings.damage, state.dice)
                after = fate.pass_turn(before, unit.moved, quiet)
                if fate.rolls:
                    self._hits.append(VehicleHit(type=unit_type.id, rolls=fate.rolls, destroyed=after is None))
                self._keep(unit_type, after)

    def abandon_stranded(self) -> None:
        """Lose the vehicles that cannot move."""
        for vehicle in self.unit.stranded:
            self._damage.remove(vehicle)
            self._lose(self._state.unit_types[vehicle.unit_type], burns=False)

    def settle(self, cause: str = "fire") -> list[Event]:
        """Take it all from the unit. `cause` is what its event gives if the unit is destroyed."""
        state = self._state
        unit = self.unit
        events = []
        unit.damage = tuple(self._damage)
        if self._hits:
            events.append(state.local("damage", DamageFacts(**state.unit_facts(unit), hits=self._hits), unit))
            unit.points = min(unit.points, unit.allowance)
        if not self.kills:
            return events
        value_before = unit.value
        self._remove_pieces()
        if unit.alive:
            state.refit(unit)
            state.count_loss(unit, value_before - unit.value)
        else:
            events += _remove_destroyed(state, unit, cause)
        rules = state.settings.smoke
        if any(state.dice.chance(rules.fire / 100) for _ in range(self._wrecks)):
            state.fires[unit.cell] = rules.fire_turns
            state.field.smoke.add(unit.cell)
            events.append(state.public("smoke", SmokeFacts(at=state.coordinates(unit.cell), cause="fire")))
        return events + _shake(state, unit)

    def _remove_pieces(self) -> None:
        """A mounted unit loses the same share of its passengers as of its transports."""
        unit = self.unit
        if unit.carrier in self.left:
            carriers_left = self.left[unit.carrier]
            if unit.mounted:
                unit.pieces -= half_up(unit.pieces * (unit.carriers - carriers_left) / unit.carriers)
                for lost_aboard in unit.damaged(unit.unit_type)[unit.pieces :]:
                    self._damage.remove(lost_aboard)
            unit.carriers = carriers_left
            unit.damage = tuple(self._damage)
        if not unit.mounted:
            unit.pieces = self.left.get(unit.unit_type, unit.pieces)


def _shake(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    """Roll for a unit's losses to cost its formation a point of morale."""
    formation = unit.formation
    chance = state.settings.command.shaken / 100
    roll = state.dice.share()
    if roll >= chance or state.morale[formation] <= 1:
        return []
    state.morale[formation] -= 1
    facts = ShakenFacts(formation=formation, morale=state.morale[formation], chance=chance, roll=round(roll, 4))
    return [state.secret("shaken", facts, unit.side)]


def _remove_destroyed(state: TacticalState, unit: TacticalUnit, cause: str) -> list[Event]:
    """Take off a unit that has just lost its last pieces. It has not been refitted, so its value is still theirs."""
    state.count_loss(unit, unit.value)
    state.remove(unit)
    events = [state.local("destroyed", DestroyedFacts(**state.unit_facts(unit), cause=cause), unit)]
    if leader := state.scenario.units[unit.id].leader:
        facts = LeaderFacts(**state.unit_facts(unit), name=leader.name, role=leader.role)
        events.append(state.secret("leader_lost", facts, unit.side))
    return events


def destroy(state: TacticalState, unit: TacticalUnit, cause: str) -> list[Event]:
    """Destroy a whole unit at once."""
    unit.pieces = 0
    unit.carriers = 0
    return [*_remove_destroyed(state, unit, cause), *_shake(state, unit)]


def abandon(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    """Take from a unit that leaves its hex the vehicles that cannot follow."""
    if not unit.damage or not unit.stranded:
        return []
    losses = PendingLosses(state, unit)
    losses.abandon_stranded()
    abandoned = state.local("abandon", AbandonFacts(**state.unit_facts(unit), vehicles=losses.kills), unit)
    return [abandoned, *losses.settle("cut off")]
