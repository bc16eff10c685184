"""Mines, abatis and digging in."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.losses import Toll
from engine.rules.tactical.troops import Troop

_OBSTACLES = ("mines", "abatis")


def _alter(battle: Battle, troop: Troop, works: str, built: bool, arithmetic: Data) -> Event:
    """The other side's map is corrected once it sees the hex."""
    present = battle.field.footing(troop.cell).works
    battle.field.works[troop.cell] = present | {works} if built else present - {works}
    battle.intelligence[troop.side].field.works[troop.cell] = battle.field.works[troop.cell]
    battle.intelligence[1 - troop.side].learn_works(battle.field.works)
    return battle.local("works", {"works": works, "built": built} | arithmetic, troop)


def _attempt(battle: Battle, troop: Troop, works: str, percent: int) -> Iterator[Event]:
    if (roll := battle.dice.share()) < percent / 100:
        yield _alter(battle, troop, works, works == "fort", {"chance": percent / 100, "roll": round(roll, 4)})


def meet_obstacles(battle: Battle, troop: Troop) -> Iterator[Event]:
    """As a ground unit enters a hex. Every piece rolls for mines before any loss rolls to remove them."""
    rules, dice, works = battle.settings.engineering, battle.dice, battle.field.footing(troop.cell).works
    if "mines" in works:
        battle.chronicle.engage((), [troop])
        toll, rolls = Toll(battle, troop), []
        for kit, count in troop.fighting:
            for _ in range(count):
                rolls.append(round(roll := dice.share(), 4))
                if roll < rules.mine_kill / 100:
                    toll.kill(kit)
        yield battle.local("mines", {"kills": toll.kills, "chance": rules.mine_kill / 100, "rolls": rolls}, troop)
        if any(dice.chance(rules.mine_spent / 100) for _ in range(toll.kills)):
            yield _alter(battle, troop, "mines", False, {})
        yield from toll.settle("mines")
    plate = max((kit.armour.front for kit, _ in troop.fighting if kit.armour), default=0)
    if "abatis" in works and plate and troop.alive:
        yield from _attempt(battle, troop, "abatis", min(rules.crushing * plate, rules.most_crushing))


def _trade(troop: Troop) -> str | None:
    """Only units on foot clear or dig."""
    return (
        None
        if troop.mounted
        else "engineers"
        if "engineer" in troop.traits
        else "infantry"
        if "infantry" in troop.traits
        else None
    )


def clear_obstacles(battle: Battle) -> Iterator[Event]:
    for troop in battle.troops.values():
        for works in _OBSTACLES if (trade := _trade(troop)) else ():
            if works in battle.field.footing(troop.cell).works:
                yield from _attempt(battle, troop, works, getattr(battle.settings.engineering, f"{trade}_clear"))


def dig_in(battle: Battle, idle: list[Troop]) -> Iterator[Event]:
    for troop in idle:
        footing = battle.field.footing(troop.cell)
        if (trade := _trade(troop)) and "fort" not in footing.works and not footing.afloat:
            yield from _attempt(battle, troop, "fort", getattr(battle.settings.engineering, f"{trade}_dig"))
