"""Smoke: how it is laid by mortars, and how it drifts and clears."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.troops import Troop


def pop_smoke(battle: Battle, troop: Troop) -> Iterator[Event]:
    """A unit with smoke mortars screens itself after being fired on, once a turn."""
    if troop.alive and "smoke_mortars" in troop.traits and not troop.screened:
        troop.screened = True
        battle.field.smoke.add(troop.cell)
        yield battle.public("smoke", {"at": battle.coordinates(troop.cell), "cause": "mortars"})


def drift(battle: Battle) -> None:
    """At the start of a turn. A fire that is still burning smokes its hex afresh."""
    rules, weather, smoke = battle.settings.smoke, battle.field.environment, battle.field.smoke
    lasting = [cell for cell in sorted(smoke) if not battle.dice.chance(rules.clearing / 100)]
    smoke.clear()
    for cell in lasting:
        blown = battle.dice.chance(getattr(rules, weather.wind) / 100)
        smoke.add(int(battle.field.terrain.neighbours[cell, weather.wind_direction]) if blown else cell)
    smoke.discard(-1)
    battle.fires = {cell: turns - 1 for cell, turns in battle.fires.items() if turns > 1}
    smoke.update(battle.fires)
