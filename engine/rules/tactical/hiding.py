"""Which units are hidden, and what gives them away."""

from collections.abc import Iterable

from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.troops import Troop


def conceal(battle: Battle) -> None:
    """As the first turn begins. Nobody hides under simple spotting, or next to the enemy."""
    for troop in () if battle.settings.simple_spotting else battle.troops.values():
        suited = "concealable" in troop.kit.traits and "vehicle" not in troop.kit.traits and not troop.carriers
        troop.hidden = suited and battle.field.footing(troop.cell).conceals
    for troop in battle.troops.values():
        flush_out(battle, troop, own_hex=False)


def reveal(battle: Battle, troops: Iterable[Troop]) -> list[Event]:
    events = []
    for troop in troops:
        if troop.hidden:
            troop.hidden = False
            events.append(battle.local("revealed", {}, troop))
    return events


def flush_out(battle: Battle, mover: Troop, own_hex: bool = True) -> list[Event]:
    """A unit that enters a hex uncovers whoever is in it, and every enemy next to it."""
    found, stacks = list(battle.stacks[mover.cell]) if own_hex else [], battle.stacks
    for cell in battle.field.terrain.beside(mover.cell):
        if cell in stacks and stacks[cell][0].side != mover.side:
            found += stacks[cell]
    return reveal(battle, found)
