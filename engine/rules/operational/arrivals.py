"""Reinforcements, and the alert points that release some of them."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational import exposure
from engine.rules.operational.battle import Battle
from engine.rules.operational.regiments import Regiment


def entries(battle: Battle, regiment: Regiment) -> list[int]:
    """Its entry hex, and then any alternate."""
    formation = battle.scenario.arriving_with(regiment.formation)
    hexes = (
        [formation.arrival.entry, battle.divisions[formation.id].alternate] if formation and formation.arrival else []
    )
    return [battle.grid.cell(at) for at in hexes if at is not None and at in battle.grid]


def _is_taken(battle: Battle, cell: int, side: int) -> bool:
    """A hex that the enemy has owned from the start, such as a drop zone, is lost only while he stands in it."""
    return battle.holder(cell) == 1 - side or battle.owners[cell] == 1 - side != battle.ownership.initial[cell]


def arrive(battle: Battle, side: int) -> Iterator[Regiment]:
    """A unit whose hex is full, or whose hexes are both lost, waits."""
    for one in battle.regiments.values():
        if one.state == "waiting" and one.side == side and 0 < one.due <= battle.turn:
            cell = next((cell for cell in entries(battle, one) if not _is_taken(battle, cell, side)), None)
            if cell is not None and len(battle.stacks.get(cell, ())) < battle.settings.movement.stacking:
                battle.put(one, cell)
                if not one.afloat:
                    battle.owners[cell] = side
                battle.changed()
                exposure.prove(battle, one, [cell])
                yield one


def on_alert(battle: Battle, country: str) -> list[Regiment]:
    """The units that a country's alert points have yet to release, in order."""
    waiting = (
        one for one in battle.regiments.values() if one.country == country and one.state == "waiting" and not one.due
    )
    return [
        one
        for one in waiting
        if any(battle.divisions[above.id].on_alert for above in battle.scenario.chain_of_command(one.formation))
    ]


def alert(battle: Battle, country: str, points: int) -> Iterator[Event]:
    power, before = battle.powers[country], battle.now.alerts.get(country, 0)
    total = battle.now.alerts[country] = before + points
    steps, units = (total // each - before // each for each in (power.alert_step, power.alert_unit))
    battle.now.stocks[country]["infantry"] += steps
    released = on_alert(battle, country)[:units]
    for one in released:
        one.due = battle.turn + 1
    yield battle.public("alert", {"country": country, "points": points, "steps": steps, "units": len(released)})
