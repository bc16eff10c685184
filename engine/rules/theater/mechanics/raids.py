"""Special forces and missiles."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import air
from engine.rules.theater.schema.orders import RAIDS, Raid
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division


def salvos(state: TheaterState, side: int) -> int:
    return state.now.missiles[side] // state.settings.special.salvo


def refusal(state: TheaterState, side: int, teams: tuple[int, ...], fired: tuple[int, ...]) -> str | None:
    if max(len(teams), len(fired)) > len(RAIDS) or min((*teams, *fired, 0)) < 0:
        return "Each mission takes a number of teams or salvos, or none."
    if sum(teams) > state.now.teams[side] or sum(fired) > salvos(state, side):
        return f"There are only {state.now.teams[side]} teams and {salvos(state, side)} salvos."
    if any(fired[RAIDS.index("intelligence") :]):
        return "Missiles cannot gather intelligence."
    needless = any(teams[RAIDS.index("intelligence") :]) and not state.settings.limited_intelligence
    return "Intelligence is not limited, so there is none to gather." if needless else None


def launch(state: TheaterState, side: int, raid: Raid, most: int = 9999) -> int:
    """Use up the teams and then the salvos given a mission, until enough have worked. It gives how many did."""
    now = state.now
    rules = state.settings.special
    place = RAIDS.index(raid)
    teams, fired = ([*now.special[side].get(kind, ()), *[0] * len(RAIDS)][place] for kind in ("teams", "salvos"))
    worked = min(teams, most)
    now.teams[side] -= worked
    for _ in range(fired):
        if worked < most:
            now.missiles[side] -= rules.salvo
            worked += state.settings.chemical or state.dice.roll(100) <= rules.conventional
    return worked


def harass(state: TheaterState) -> Iterator[Event]:
    for side in 0, 1:
        airfields = launch(state, side, "airfields")
        rear = launch(state, side, "rear_areas")
        aircraft = sum(air.strike_airbase(state, side) for _ in range(airfields))
        supplies = sum(air.strike_supply(state, side) for _ in range(rear))
        if airfields or rear:
            facts = {"side": state.sides[side], "raids": airfields + rear, "aircraft": aircraft, "supplies": supplies}
            yield state.public("raids", facts)


def ambush(state: TheaterState, side: int, arrivals: list[Division]) -> list[Division]:
    """Each of a side's port raids hits a different unit of the enemy's as it enters. It gives those that were hit."""
    waiting = list(arrivals)
    hit = [waiting.pop(state.dice.roll(len(waiting)) - 1) for _ in range(launch(state, side, "ports", len(arrivals)))]
    for division in hit:
        division.tire(state.settings.special.port_fatigue)
    return hit
