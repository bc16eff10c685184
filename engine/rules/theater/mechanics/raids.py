"""Special forces and missiles."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import air
from engine.rules.theater.schema.events import RaidsFacts
from engine.rules.theater.schema.orders import RAIDS, Raid, padded
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES, Division

_UNLIMITED = 9999


def salvos_left(state: TheaterState, side: int) -> int:
    return state.now.missiles[side] // state.settings.special.salvo


def _assigned(numbers: tuple[int, ...], raid: Raid) -> int:
    """How many of an order's teams, or of its salvos, go on one kind of raid."""
    return padded(numbers, len(RAIDS))[RAIDS.index(raid)]


def refusal(state: TheaterState, side: int, teams: tuple[int, ...], salvos: tuple[int, ...]) -> str | None:
    """Why a side may not send so many teams and salvos on each kind of raid."""
    if max(len(teams), len(salvos)) > len(RAIDS) or min(teams + salvos, default=0) < 0:
        return "Each mission takes a number of teams or salvos, or none."
    if sum(teams) > state.now.teams[side] or sum(salvos) > salvos_left(state, side):
        return f"There are only {state.now.teams[side]} teams and {salvos_left(state, side)} salvos."
    if _assigned(salvos, "intelligence"):
        return "Missiles cannot gather intelligence."
    if _assigned(teams, "intelligence") and not state.settings.limited_intelligence:
        return "Intelligence is not limited, so there is none to gather."
    return None


def launch(state: TheaterState, side: int, raid: Raid, targets: int = _UNLIMITED) -> int:
    """Use up the teams and then the salvos that were given a kind of raid, and return how many worked.

    Once every target has been hit, the rest are kept.
    """
    rules = state.settings.special
    order = state.special_order(side)
    worked = min(_assigned(order.teams, raid), targets)
    state.now.teams[side] -= worked
    for _ in range(_assigned(order.salvos, raid)):
        if worked >= targets:
            break
        state.now.missiles[side] -= rules.salvo
        if state.settings.chemical or state.dice.roll(100) <= rules.conventional:
            worked += 1
    return worked


def raid_rear(state: TheaterState) -> Iterator[Event]:
    """Carry out both sides' raids on airfields and rear areas."""
    for side in SIDES:
        on_airfields = launch(state, side, "airfields")
        on_rear_areas = launch(state, side, "rear_areas")
        aircraft = sum(air.strike_airbase(state, side) for _ in range(on_airfields))
        supplies = sum(air.strike_supply(state, side) for _ in range(on_rear_areas))
        raids = on_airfields + on_rear_areas
        if raids:
            facts = RaidsFacts(side=state.sides[side], raids=raids, aircraft=aircraft, supplies=supplies)
            yield state.public("raids", facts)


def raid_ports(state: TheaterState, side: int, arrivals: list[Division]) -> list[Division]:
    """Hit a different one of the enemy's arriving units with each of a side's port raids, and return those hit."""
    unhit = list(arrivals)
    hit = []
    for _ in range(launch(state, side, "ports", len(arrivals))):
        division = unhit.pop(state.dice.roll(len(unhit)) - 1)
        division.tire(state.settings.special.port_fatigue)
        hit.append(division)
    return hit
