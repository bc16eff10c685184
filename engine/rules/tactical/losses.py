"""Taking losses, with all that follows: points, fires and shaken morale."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.equipment import Kit
from engine.rules.tactical.hits import Hit
from engine.rules.tactical.options import Aspect
from engine.rules.tactical.troops import Troop
from engine.rules.tactical.vehicles import Damage


class Toll:
    """What a unit suffers from one attack. Nothing is taken from it until `settle`."""

    def __init__(self, battle: Battle, troop: Troop) -> None:
        self._battle, self.troop = battle, troop
        self.left = dict(troop.fighting)
        self.kills = self._wrecks = 0
        self._damage = list(troop.damage)
        self._hits: list[Data] = []

    def _draw(self, kit: Kit) -> Damage:
        """One of the surviving pieces of a type, at random, taken off the list of the damaged if it is on it."""
        damaged = [vehicle for vehicle in self._damage if vehicle.kit == kit.id]
        if damaged and (place := self._battle.dice.roll(self.left[kit])) <= len(damaged):
            self._damage.remove(damaged[place - 1])
            return damaged[place - 1]
        return Damage(kit.id)

    def _lose(self, kit: Kit, burns: bool = True) -> None:
        self.left[kit] -= 1
        self.kills += 1
        self._wrecks += burns and "vehicle" in kit.traits

    def kill(self, kit: Kit) -> None:
        if self._damage:
            self._draw(kit)
        self._lose(kit)

    def hit(self, kit: Kit, aspect: Aspect, penetrates: bool = True) -> None:
        """A hit that penetrates kills, unless vehicle damage is in play."""
        battle = self._battle
        if battle.settings.vehicle_damage and kit.has_sections:
            hit = Hit(battle.settings.damage, battle.dice, self._draw(kit))
            section = hit.strike(aspect, penetrates, self.troop.last_range)
            self._record(kit, hit, {"section": section})
        elif penetrates:
            self.kill(kit)

    def _record(self, kit: Kit, hit: Hit, facts: Data) -> None:
        if hit.rolls:
            self._hits.append(facts | {"type": kit.id, "rolls": hit.rolls, "destroyed": hit.vehicle is None})
        if hit.vehicle is None:
            self._lose(kit)
        elif hit.vehicle != Damage(kit.id):
            self._damage.append(hit.vehicle)

    def pass_turn(self) -> None:
        """Let fires burn, engines heat and cool, and crews mend what they can."""
        battle, troop = self._battle, self.troop
        for kit in self.left:
            for vehicle in troop.damaged(kit):
                self._damage.remove(vehicle)
                hit = Hit(battle.settings.damage, battle.dice, vehicle)
                hit.pass_turn(troop.moved, not troop.volleys and not troop.shot_at)
                self._record(kit, hit, {})

    def abandon_stranded(self) -> None:
        for vehicle in self.troop.stranded:
            self._damage.remove(vehicle)
            self._lose(self._battle.kits[vehicle.kit], burns=False)

    def settle(self, cause: str = "fire") -> Iterator[Event]:
        """A mounted unit loses the same share of its passengers as of its transports."""
        battle, troop, before = self._battle, self.troop, self.troop.value
        troop.damage = tuple(self._damage)
        if self._hits:
            yield battle.local("damage", {"hits": self._hits}, troop)
            troop.points = min(troop.points, troop.allowance)
        if not self.kills:
            return
        if troop.carrier in self.left:
            carriers = self.left[troop.carrier]
            if troop.mounted:
                troop.pieces -= half_up(troop.pieces * (troop.carriers - carriers) / troop.carriers)
                for aboard in troop.damaged(troop.kit)[troop.pieces :]:
                    self._damage.remove(aboard)
            troop.carriers, troop.damage = carriers, tuple(self._damage)
        if not troop.mounted:
            troop.pieces = self.left.get(troop.kit, troop.pieces)
        if troop.alive:
            troop.refit()
        battle.charge(troop, before - troop.value * troop.alive)
        if not troop.alive:
            battle.remove(troop)
            yield battle.local("destroyed", {"cause": cause}, troop)
        if any(battle.dice.chance(battle.settings.smoke.fire / 100) for _ in range(self._wrecks)):
            battle.fires[troop.cell] = battle.settings.smoke.fire_turns
            battle.field.smoke.add(troop.cell)
            yield battle.public("smoke", {"at": battle.coordinates(troop.cell), "cause": "fire"})
        yield from _shake(battle, troop)


def _shake(battle: Battle, troop: Troop) -> Iterator[Event]:
    chance, roll = battle.settings.command.shaken / 100, battle.dice.share()
    if roll < chance and battle.morale[troop.formation] > 1:
        battle.morale[troop.formation] -= 1
        facts = {"formation": troop.formation, "morale": battle.morale[troop.formation]}
        yield battle.private(
            "shaken", facts | {"chance": chance, "roll": round(roll, 4)}, to=battle.audience(troop.side)
        )


def destroy(battle: Battle, troop: Troop, cause: str) -> list[Event]:
    battle.charge(troop, troop.value)
    troop.pieces = troop.carriers = 0
    battle.remove(troop)
    return [battle.local("destroyed", {"cause": cause}, troop), *_shake(battle, troop)]


def abandon(battle: Battle, troop: Troop) -> list[Event]:
    """A unit that leaves its hex loses the vehicles that cannot follow."""
    if not troop.damage or not troop.stranded:
        return []
    toll = Toll(battle, troop)
    toll.abandon_stranded()
    return [battle.local("abandon", {"vehicles": toll.kills}, troop), *toll.settle("cut off")]
