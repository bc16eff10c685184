"""The air phase: superiority first, and then what the survivors do."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.mechanics import losses, weather
from engine.rules.theater.schema.events import AirFacts, StrikeFacts, UnitFacts
from engine.rules.theater.schema.orders import MISSIONS, Mission
from engine.rules.theater.schema.record_fields import REGIONS
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES, Wing, enemy_of

RATINGS: dict[Mission, str] = {
    "superiority": "superiority",
    "support": "support",
    "airbases": "strike",
    "supply_lines": "strike",
    "troops": "strike",
    "tactical": "recce",
    "deep": "recce",
    "strategic": "recce",
}
"""The field of `Aircraft` that each mission uses."""


class _Flown(NamedTuple):
    """What came of a side's missions against the enemy's guns and fighters."""

    points: dict[Mission, float]
    """Those of the survivors."""
    lost: int


def effectiveness(state: TheaterState, wing: Wing) -> int:
    """How effective a type is in this turn's flying conditions, and from its airfields, as a percentage."""
    conditions = weather.flying(state)
    percent = 100
    if conditions != "very_good":
        per_point: int = getattr(state.settings.air, conditions)
        percent = min(wing.kind.avionics * per_point, 100)
    return percent * state.going.air // 100


def is_grounded(state: TheaterState, wing: Wing) -> bool:
    """Whether it is a recce type in a game that has nothing to find out."""
    return bool(wing.kind.recce) and not state.settings.limited_intelligence


def allotment_refusal(state: TheaterState, wing: Wing, numbers: tuple[int, ...]) -> str | None:
    """Why so many of a type may not fly each mission."""
    if len(numbers) > len(MISSIONS) or min(numbers, default=0) < 0:
        return "Each mission takes a number of aircraft, or none."
    if sum(numbers) > wing.count:
        return f"There are only {wing.count}."
    if any(numbers) and is_grounded(state, wing):
        return "Recce types do not fly unless intelligence is limited."
    return None


def _points(state: TheaterState, wing: Wing, mission: Mission, aircraft: float) -> float:
    """What some aircraft of a type are worth on a mission."""
    rating: int = getattr(wing.kind, RATINGS[mission])
    return aircraft * rating * effectiveness(state, wing) * wing.readiness / 100**2


def strike_airbase(state: TheaterState, side: int) -> int:
    """Strike one of the types that a side's enemy has left, and return how many aircraft are destroyed."""
    targets = [wing for wing in state.air_force(enemy_of(side)) if wing.count]
    if not targets:
        return 0
    wing = state.dice.pick(targets)
    wing.tire(state.settings.air.airbase_fatigue)
    return wing.lose(state.dice.roll(state.settings.air.airbase_loss))


def strike_supply(state: TheaterState, side: int) -> int:
    """Strike the stockpile of a side's enemy, and return how many supplies are destroyed. A full one is always hit."""
    enemy = enemy_of(side)
    if state.dice.roll(state.settings.logistics.most) > state.now.stockpiles[enemy]:
        return 0
    state.now.stockpiles[enemy] -= 1
    return 1


def _strike_troops(state: TheaterState, side: int, strikes: int) -> Iterator[Event]:
    """Give each of a side's strikes its chance of hitting every enemy sub-unit that is not hidden."""
    if not strikes:
        return
    rules = state.settings.air
    for division in state.forces(enemy_of(side)):
        if division.hidden:
            continue
        hits = 0
        items = 0
        state.chronicle.engage((), [division])
        for sub_unit in division.living:
            for _ in range(state.dice.hits(strikes, rules.troop_chance / 100)):
                hits += 1
                items += losses.inflict_on_sub_unit(state, division, sub_unit, rules.troop_ratio)
                sub_unit.tire(state.dice.roll(rules.troop_fatigue))
        if hits:
            facts = StrikeFacts(unit=division.id, at=state.coordinates(division.cell), hits=hits, items=items)
            seen = UnitFacts(unit=division.id)
            yield state.private("strike", facts, to=state.audience(division.side), others_see=seen)
            yield from losses.remove_destroyed(state, [division])


def _superiority(state: TheaterState, side: int) -> float:
    """The points of a side's fighters, before any are lost."""
    place = MISSIONS.index("superiority")
    return sum(_points(state, wing, "superiority", wing.allotted[place]) for wing in state.air_force(side))


def _fly(state: TheaterState, side: int, enemy_superiority: float) -> _Flown:
    """Fly a side's missions through the enemy's guns and fighters."""
    rules = state.settings.air
    wings = [wing for wing in state.air_force(side) if any(wing.allotted)]
    all_flying = sum(sum(wing.allotted) for wing in wings)
    to_guns = state.alliances[enemy_of(side)].anti_aircraft
    points = dict.fromkeys(MISSIONS, 0.0)
    shot_down = 0
    for wing in wings:
        flying = sum(wing.allotted)
        to_fighters = enemy_superiority / all_flying * rules.interception / wing.kind.survivability
        percent_lost = min(to_guns + to_fighters, rules.worst_loss)
        whole, fraction = divmod(flying * percent_lost / 100, 1)
        lost = int(whole)
        if state.dice.chance(fraction):
            lost += 1
        for mission, number in zip(MISSIONS, wing.allotted, strict=True):
            if number:
                survivors = number * (flying - lost) / flying
                points[mission] += _points(state, wing, mission, survivors)
        wing.tire(half_up(rules.fatigue * flying / wing.count))
        shot_down += wing.lose(lost)
    return _Flown(points, shot_down)


def _claim(state: TheaterState, kills: int) -> int:
    """The kills that pilots report, which are more than they made."""
    rules = state.settings.air
    percent = rules.least_claim + (rules.most_claim - rules.least_claim) * state.dice.share()
    return half_up(kills * percent / 100)


def _carry_out_missions(state: TheaterState, side: int, flown: _Flown, kills: int) -> Iterator[Event]:
    rules = state.settings.air
    now = state.now
    now.support[side] = int(flown.points["support"] / rules.support_points)
    now.recce[side] = [flown.points[mission] for mission in MISSIONS if mission in REGIONS]
    on_airbases = int(flown.points["airbases"] / rules.strike_points)
    on_supply = int(flown.points["supply_lines"] / rules.strike_points)
    on_troops = int(flown.points["troops"] / rules.strike_points)
    claimed = _claim(state, kills)
    for _ in range(on_airbases):
        strike_airbase(state, side)
    for _ in range(on_supply):
        strike_supply(state, side)
    results = list(_strike_troops(state, side, on_troops))
    public = AirFacts(side=state.sides[side], claimed=claimed, support=now.support[side])
    facts = public.copy()
    facts["lost"] = flown.lost
    facts["strikes"] = [on_airbases, on_supply, on_troops]
    units_hit = [event.facts["unit"] for event in results if event.kind == "strike"]
    now.air_reports[side] = {**facts, "hit": units_hit}
    if state.wings:
        yield state.private("air", facts, to=state.audience(side), others_see=public)
    yield from results


def fight(state: TheaterState) -> Iterator[Event]:
    """Play the air phase. Both sides fly at once, so each one's fighters count before it loses any."""
    superiority = [_superiority(state, side) for side in SIDES]
    flown = [_fly(state, side, superiority[enemy_of(side)]) for side in SIDES]
    for side in SIDES:
        yield from _carry_out_missions(state, side, flown[side], kills=flown[enemy_of(side)].lost)
