"""Air strikes, which come at the start of a turn, and the anti-aircraft fire that meets them."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from engine.play.events import Event
from engine.play.kernel.state import EventFacts
from engine.rules.tactical.mechanics.fire import note_fire
from engine.rules.tactical.mechanics.gunnery import is_swimming
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.missions import Mission
from engine.rules.tactical.mechanics.shelling import harm, shell
from engine.rules.tactical.schema.equipment import Weapon
from engine.rules.tactical.schema.events import (
    FlakFacts,
    FlakFelt,
    Harm,
    LoiterFacts,
    NoTargetFacts,
    ShotRolls,
    SmokeFacts,
    SortieFacts,
    StrikeFacts,
)
from engine.rules.tactical.state.game_state import Sortie, TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def call_sorties(state: TacticalState) -> None:
    """Roll for the turn's air strikes. Those that have loitered come first."""
    state.sorties = state.loitering
    state.loitering = []
    for country, air in state.air.items():
        if air.air_support != "none" and air.strike_types:
            most = getattr(state.settings.air, air.air_support)
            strikes = state.dice.roll(most + 1) - 1
            state.sorties += [Sortie(country, state.dice.pick(air.strike_types)) for _ in range(strikes)]


def strike_control(state: TacticalState, country: str) -> str:
    """How far a country's player directs its strikes. Under standard command he never does."""
    return state.air[country].strike_control if state.settings.advanced_command else "none"


def side_of_country(state: TacticalState, country: str) -> int:
    return state.seat_sides[state.seat_of_country[country]]


def loiter(state: TacticalState) -> Event:
    """Keep the next sortie, and the rest of its country's, for a later turn."""
    country = state.sorties[0].country
    kept = [sortie for sortie in state.sorties if sortie.country == country]
    state.sorties = [sortie for sortie in state.sorties if sortie.country != country]
    state.loitering += kept
    return state.secret("loiter", LoiterFacts(strikes=len(kept)), side_of_country(state, country))


def _choose_target(state: TacticalState, side: int, aimed: int | None) -> int | None:
    """The hex that a strike goes for, or None if the enemy has nothing on the ground.

    Left to itself, a strike is the likelier to choose a hex the more the enemy in it is worth, seen or not. One that
    is aimed turns aside for a much richer hex nearby or, if its own is empty, for the nearest of at least mean worth.
    """
    rules = state.settings.air
    distance = state.field.distance
    worths: dict[int, int] = {}
    for enemy in state.forces[1 - side].units:
        if not enemy.flying:
            worths[enemy.cell] = worths.get(enemy.cell, 0) + enemy.value
    if not worths:
        return None
    total = sum(worths.values())
    if aimed is None:
        roll = state.dice.roll(total)
        running_totals = zip(worths, accumulate(worths.values()), strict=True)
        return next(cell for cell, running_total in running_totals if running_total >= roll)
    if aimed in worths:
        nearby = [cell for cell in worths if distance(aimed, cell) <= rules.nearby]
        richest = max(nearby, key=lambda cell: worths[cell])
        return richest if worths[richest] >= rules.richer * worths[aimed] else aimed
    rich = [cell for cell, worth in worths.items() if worth * len(worths) >= total]
    return min(rich, key=lambda cell: distance(aimed, cell))


def _run_in(state: TacticalState, side: int, target: int) -> list[int]:
    """The hexes flown over, from the direction in which the side's first unit started."""
    friends = state.forces[side].units
    direction = state.field.bearing(target, state.starts[friends[0].id]) if friends else 0
    run = [target]
    for _ in range(state.settings.air.run_in):
        further_back = state.field.terrain.neighbour(run[-1], direction)
        if further_back < 0:
            break
        run.append(further_back)
    return run[::-1]


class _Flak(NamedTuple):
    """A volley at an air strike, as it passed over a cell."""

    cell: int
    distance: int
    result: str
    shots: list[ShotRolls]


def _fire_flak(state: TacticalState, gunner: TacticalUnit, run: list[int]) -> _Flak | None:
    """Fire one free volley at the closest approach, if the unit can. The ground screens nothing."""
    field = state.field
    rules = state.settings.direct_fire
    closest = min(run, key=lambda cell: field.distance(gunner.cell, cell))
    distance = max(field.distance(gunner.cell, closest), 1)
    guns = [
        mounting
        for mounting in gunner.armed()
        if "anti_aircraft" in mounting.unit_type.traits and distance <= len(mounting.weapon.hit)
    ]
    furthest = 1 if gunner.hidden else field.view_radius(gunner)
    if not guns or distance > furthest or is_swimming(field, gunner):
        return None
    result = "missed"
    shots = []
    for _, pieces, weapon, _ in guns:
        basic = weapon.hit[distance - 1] / 100
        hit = basic * (1 - rules.target_moving / 100)
        kill = min(1, weapon.soft / rules.soft_die)
        rolls: list[list[float]] = []
        while len(rolls) < pieces and result != "shot down":
            hit_roll = state.dice.share()
            if hit_roll < hit:
                kill_roll = state.dice.share()
                rolls.append([round(hit_roll, 4), kill, round(kill_roll, 4)])
                result = "shot down" if kill_roll < kill else "disrupted"
            else:
                rolls.append([round(hit_roll, 4)])
        shots.append(ShotRolls(weapon=weapon.name, basic=basic, hit=round(hit, 4), rolls=rolls))
    note_fire(state, gunner, [mounting.rack for mounting in guns], distance)
    return _Flak(closest, distance, result, shots)


def _flak_event(state: TacticalState, sortie: SortieFacts, gunner: TacticalUnit, flak: _Flak) -> Event:
    felt = FlakFelt(**sortie, result=flak.result)
    facts = FlakFacts(
        **felt,
        unit=gunner.id,
        origin=state.coordinates(gunner.cell),
        at=state.coordinates(flak.cell),
        range=flak.distance,
        misses={"target moving": state.settings.direct_fire.target_moving},
        shots=flak.shots,
    )
    return state.secret("flak", facts, gunner.side, enemy_sees=facts if state.is_seen(gunner) else felt)


def _bomb(state: TacticalState, sortie: SortieFacts, run: list[int], shots: int, mistaken: bool) -> Iterator[Event]:
    """Attack the last hex of a run. A side that sees no victim learns only that there was a strike."""
    rules = state.settings.air
    target = run[-1]
    bombs = Weapon(name=sortie["aircraft"], soft=getattr(rules, sortie["aircraft"]))
    visibility = min(1, state.field.unaided_radius / state.settings.seeing.daylight.stationary)
    mission = Mission(guns=[(bombs, shots)], scatter=0, effect=visibility)
    state.chronicle.engage((), state.stacks.at(target))
    shelled = shell(state, mission, target, rules.against_hidden / 100)

    def told(harm_known: Harm) -> StrikeFacts:
        at = state.coordinates(target)
        return StrikeFacts(**sortie, at=at, flight=state.coordinates(run[0]), mistaken=mistaken, **harm_known)

    learned: dict[str, EventFacts] = {}
    for seat, side in state.seat_sides.items():
        harm_seen = harm(state, shelled, side)
        learned[seat] = told(harm_seen) if harm_seen["victims"] else sortie
    yield state.by_seat("strike", told(harm(state, shelled)), learned)
    for victim in shelled:
        yield from victim.losses.settle()


def fly(state: TacticalState, aimed: int | None = None) -> Iterator[Event]:
    """Fly the next sortie. Poor light and weather weaken it, and may hide every target from it."""
    country, aircraft = state.sorties.pop(0)
    field = state.field
    rules = state.settings.air
    dice = state.dice
    side = side_of_country(state, country)
    sortie = SortieFacts(side=state.sides[side], aircraft=aircraft)

    view_lost = max(state.settings.seeing.daylight.stationary - field.unaided_radius, 0)
    chance_lost = view_lost * rules.lost_per_hex / 100
    roll = dice.share()
    target = None if roll < chance_lost else _choose_target(state, side, aimed)
    if target is None:
        yield state.secret(
            "no_target", NoTargetFacts(**sortie, chance=round(chance_lost, 4), roll=round(roll, 4)), side
        )
        return
    others = sorted(cell for cell in state.stacks if 0 < field.distance(target, cell) <= rules.nearby)
    mistaken = dice.chance(rules.mistake / 100) and bool(others)
    if mistaken:
        target = dice.pick(others)

    shots = rules.shots
    run = _run_in(state, side, target)
    for gunner in state.forces[1 - side].units:
        flak = _fire_flak(state, gunner, run) if "anti_aircraft" in gunner.traits else None
        if flak is None:
            continue
        yield from reveal(state, state.stacks[gunner.cell])
        yield _flak_event(state, sortie, gunner, flak)
        if flak.result == "shot down":
            if dice.chance(rules.wreck_smoke / 100):
                field.smoke.add(flak.cell)
                yield state.public("smoke", SmokeFacts(at=state.coordinates(flak.cell), cause="fire"))
            return
        if flak.result == "disrupted":
            shots = (rules.shots + 1) // 2
    yield from _bomb(state, sortie, run, shots, mistaken)
