"""The air phase: superiority first, and then what the survivors do."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.mechanics import losses, weather
from engine.rules.theater.schema.orders import MISSIONS, Mission
from engine.rules.theater.schema.record_fields import REGIONS
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Wing

RATINGS: dict[Mission, str] = dict(
    zip(MISSIONS, ("superiority", "support", "strike", "strike", "strike", "recce", "recce", "recce"), strict=True)
)


def effectiveness(state: TheaterState, wing: Wing) -> int:
    """As a percentage."""
    conditions = weather.flying(state)
    return (
        100
        if conditions == "very_good"
        else min(wing.kind.avionics * int(getattr(state.settings.air, conditions)), 100)
    )


def is_grounded(state: TheaterState, wing: Wing) -> bool:
    return bool(wing.kind.recce) and not state.settings.limited_intelligence


def allotment_refusal(state: TheaterState, wing: Wing, numbers: tuple[int, ...]) -> str | None:
    if len(numbers) > len(MISSIONS) or min(numbers, default=0) < 0:
        return "Each mission takes a number of aircraft, or none."
    if sum(numbers) > wing.count:
        return f"There are only {wing.count}."
    return (
        "Recce types do not fly unless intelligence is limited." if any(numbers) and is_grounded(state, wing) else None
    )


def _points(state: TheaterState, wing: Wing, mission: Mission, aircraft: float) -> float:
    rating: int = getattr(wing.kind, RATINGS[mission])
    return aircraft * rating * effectiveness(state, wing) * wing.readiness / 10_000


def strike_airbase(state: TheaterState, side: int) -> int:
    """On one of the enemy's types. It gives the number destroyed."""
    if not (wings := [one for one in state.air_force(1 - side) if one.count]):
        return 0
    wing = state.dice.pick(wings)
    wing.tire(state.settings.air.airbase_fatigue)
    return wing.lose(state.dice.roll(state.settings.air.airbase_loss))


def strike_supply(state: TheaterState, side: int) -> int:
    hit = state.dice.roll(state.settings.logistics.most) <= state.now.stockpiles[1 - side]
    state.now.stockpiles[1 - side] -= hit
    return int(hit)


def _strike_troops(state: TheaterState, side: int, strikes: int) -> Iterator[Event]:
    rules = state.settings.air
    for division in state.forces(1 - side) if strikes else ():
        hits = 0
        items = 0
        state.chronicle.engage((), [division])
        for part in division.living:
            for _ in range(state.dice.hits(strikes, rules.troop_chance / 100)):
                hits = hits + 1
                items = items + losses.batter_part(state, division, part, rules.troop_ratio)
                part.tire(state.dice.roll(rules.troop_fatigue))
        if hits:
            facts = {"unit": division.id, "at": state.coordinates(division.cell), "hits": hits, "items": items}
            yield state.private("strike", facts, to=state.audience(1 - side), others_see={"unit": division.id})
            yield from losses.remove_destroyed(state, [division])


def _contest(state: TheaterState, side: int, fighters: float) -> tuple[dict[Mission, float], int]:
    """Fly a side's missions against the enemy's superiority points. It gives its survivors' points, and its losses."""
    rules = state.settings.air
    wings = [one for one in state.air_force(side) if any(one.allotted)]
    aloft = sum(sum(one.allotted) for one in wings)
    points = dict.fromkeys(MISSIONS, 0.0)
    shot_down = 0
    for wing in wings:
        flying = sum(wing.allotted)
        ratio = (
            state.alliances[1 - side].anti_aircraft + fighters / aloft * rules.interception / wing.kind.survivability
        )
        whole, fraction = divmod(flying * min(ratio, rules.worst_loss) / 100, 1)
        lost = int(whole) + state.dice.chance(fraction)
        for mission, number in zip(MISSIONS, wing.allotted, strict=True):
            points[mission] += _points(state, wing, mission, number * (flying - lost) / flying) if number else 0
        wing.tire(half_up(rules.fatigue * flying / wing.count))
        shot_down += wing.lose(lost)
    return points, shot_down


def fight(state: TheaterState) -> Iterator[Event]:
    rules = state.settings.air
    now = state.now
    fighters = [
        sum(_points(state, wing, "superiority", wing.allotted[0]) for wing in state.air_force(side)) for side in (0, 1)
    ]
    flown = [_contest(state, side, fighters[1 - side]) for side in (0, 1)]
    for side, (points, lost) in enumerate(flown):
        now.support[side] = int(points["support"] / rules.support_points)
        kills = flown[1 - side][1]
        now.recce[side] = [points[mission] for mission in MISSIONS if mission in REGIONS]
        airbases, supply, troops = (int(points[mission] / rules.strike_points) for mission in MISSIONS[2:5])
        boast = rules.least_claim + (rules.most_claim - rules.least_claim) * state.dice.share()
        claimed = half_up(kills * boast / 100)
        for _ in range(airbases):
            strike_airbase(state, side)
        for _ in range(supply):
            strike_supply(state, side)
        hits = list(_strike_troops(state, side, troops))
        public: Data = {"side": state.sides[side], "claimed": claimed, "support": now.support[side]}
        own = public | {"lost": lost, "strikes": [airbases, supply, troops]}
        now.air_reports[side] = own | {"hit": [event.facts["unit"] for event in hits if event.kind == "strike"]}
        if state.wings:
            yield state.private("air", own, to=state.audience(side), others_see=public)
        yield from hits
