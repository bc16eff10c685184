"""Special forces and missiles."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater import air
from engine.rules.theater.divisions import Division
from engine.rules.theater.orders import RAIDS, Raid
from engine.rules.theater.war import War


def salvos(war: War, side: int) -> int:
    return war.now.missiles[side] // war.settings.special.salvo


def refusal(war: War, side: int, teams: tuple[int, ...], fired: tuple[int, ...]) -> str | None:
    if max(len(teams), len(fired)) > len(RAIDS) or min((*teams, *fired, 0)) < 0:
        return "Each mission takes a number of teams or salvos, or none."
    if sum(teams) > war.now.teams[side] or sum(fired) > salvos(war, side):
        return f"There are only {war.now.teams[side]} teams and {salvos(war, side)} salvos."
    if any(fired[RAIDS.index("intelligence") :]):
        return "Missiles cannot gather intelligence."
    needless = any(teams[RAIDS.index("intelligence") :]) and not war.settings.limited_intelligence
    return "Intelligence is not limited, so there is none to gather." if needless else None


def launch(war: War, side: int, raid: Raid, most: int = 9999) -> int:
    """Use up the teams and then the salvos given a mission, until enough have worked. It gives how many did."""
    now, rules, place = war.now, war.settings.special, RAIDS.index(raid)
    teams, fired = ([*now.special[side].get(kind, ()), *[0] * len(RAIDS)][place] for kind in ("teams", "salvos"))
    worked = min(teams, most)
    now.teams[side] -= worked
    for _ in range(fired):
        if worked < most:
            now.missiles[side] -= rules.salvo
            worked += war.settings.chemical or war.dice.roll(100) <= rules.conventional
    return worked


def harass(war: War) -> Iterator[Event]:
    for side in 0, 1:
        airfields, rear = launch(war, side, "airfields"), launch(war, side, "rear_areas")
        aircraft = sum(air.strike_airbase(war, side) for _ in range(airfields))
        supplies = sum(air.strike_supply(war, side) for _ in range(rear))
        if airfields or rear:
            facts = {"side": war.sides[side], "raids": airfields + rear, "aircraft": aircraft, "supplies": supplies}
            yield war.public("raids", facts)


def ambush(war: War, side: int, arrivals: list[Division]) -> list[Division]:
    """Each of a side's port raids hits a different unit of the enemy's as it enters. It gives those that were hit."""
    waiting = list(arrivals)
    hit = [waiting.pop(war.dice.roll(len(waiting)) - 1) for _ in range(launch(war, side, "ports", len(arrivals)))]
    for one in hit:
        one.tire(war.settings.special.port_fatigue)
    return hit
