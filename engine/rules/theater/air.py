"""The air phase: superiority first, and then what the survivors do."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater import losses, weather
from engine.rules.theater.declared import REGIONS
from engine.rules.theater.divisions import Wing
from engine.rules.theater.orders import MISSIONS, Mission
from engine.rules.theater.war import War

RATINGS: dict[Mission, str] = dict(
    zip(MISSIONS, ("superiority", "support", "strike", "strike", "strike", "recce", "recce", "recce"), strict=True)
)


def effectiveness(war: War, wing: Wing) -> int:
    """As a percentage."""
    conditions = weather.flying(war)
    return (
        100 if conditions == "very_good" else min(wing.kind.avionics * int(getattr(war.settings.air, conditions)), 100)
    )


def is_grounded(war: War, wing: Wing) -> bool:
    return bool(wing.kind.recce) and not war.settings.limited_intelligence


def allotment_refusal(war: War, wing: Wing, numbers: tuple[int, ...]) -> str | None:
    if len(numbers) > len(MISSIONS) or min(numbers, default=0) < 0:
        return "Each mission takes a number of aircraft, or none."
    if sum(numbers) > wing.count:
        return f"There are only {wing.count}."
    return "Recce types do not fly unless intelligence is limited." if any(numbers) and is_grounded(war, wing) else None


def _points(war: War, wing: Wing, mission: Mission, aircraft: float) -> float:
    rating: int = getattr(wing.kind, RATINGS[mission])
    return aircraft * rating * effectiveness(war, wing) * wing.readiness / 10_000


def strike_airbase(war: War, side: int) -> int:
    """On one of the enemy's types. It gives the number destroyed."""
    if not (wings := [one for one in war.air_force(1 - side) if one.count]):
        return 0
    wing = war.dice.pick(wings)
    wing.tire(war.settings.air.airbase_fatigue)
    return wing.lose(war.dice.roll(war.settings.air.airbase_loss))


def strike_supply(war: War, side: int) -> int:
    hit = war.dice.roll(war.settings.logistics.most) <= war.now.stockpiles[1 - side]
    war.now.stockpiles[1 - side] -= hit
    return int(hit)


def _strike_troops(war: War, side: int, strikes: int) -> Iterator[Event]:
    rules = war.settings.air
    for division in war.forces(1 - side) if strikes else ():
        hits, items = 0, 0
        war.chronicle.engage((), [division])
        for part in division.living:
            for _ in range(war.dice.hits(strikes, rules.troop_chance / 100)):
                hits, items = hits + 1, items + losses.batter_part(war, division, part, rules.troop_ratio)
                part.tire(war.dice.roll(rules.troop_fatigue))
        if hits:
            facts = {"unit": division.id, "at": war.coordinates(division.cell), "hits": hits, "items": items}
            yield war.private("strike", facts, to=war.audience(1 - side), others_see={"unit": division.id})
            yield from losses.bury(war, [division])


def _contest(war: War, side: int, fighters: float) -> tuple[dict[Mission, float], int]:
    """Fly a side's missions against the enemy's superiority points. It gives its survivors' points, and its losses."""
    rules, wings = war.settings.air, [one for one in war.air_force(side) if any(one.allotted)]
    aloft, points, shot_down = sum(sum(one.allotted) for one in wings), dict.fromkeys(MISSIONS, 0.0), 0
    for wing in wings:
        flying = sum(wing.allotted)
        ratio = war.alliances[1 - side].anti_aircraft + fighters / aloft * rules.interception / wing.kind.survivability
        whole, fraction = divmod(flying * min(ratio, rules.worst_loss) / 100, 1)
        lost = int(whole) + war.dice.chance(fraction)
        for mission, number in zip(MISSIONS, wing.allotted, strict=True):
            points[mission] += _points(war, wing, mission, number * (flying - lost) / flying) if number else 0
        wing.tire(half_up(rules.fatigue * flying / wing.count))
        shot_down += wing.lose(lost)
    return points, shot_down


def fight(war: War) -> Iterator[Event]:
    rules, now = war.settings.air, war.now
    fighters = [
        sum(_points(war, one, "superiority", one.allotted[0]) for one in war.air_force(side)) for side in (0, 1)
    ]
    flown = [_contest(war, side, fighters[1 - side]) for side in (0, 1)]
    for side, (points, lost) in enumerate(flown):
        now.support[side], kills = int(points["support"] / rules.support_points), flown[1 - side][1]
        now.recce[side] = [points[mission] for mission in MISSIONS if mission in REGIONS]
        airbases, supply, troops = (int(points[mission] / rules.strike_points) for mission in MISSIONS[2:5])
        boast = rules.least_claim + (rules.most_claim - rules.least_claim) * war.dice.share()
        claimed = half_up(kills * boast / 100)
        for _ in range(airbases):
            strike_airbase(war, side)
        for _ in range(supply):
            strike_supply(war, side)
        hits = list(_strike_troops(war, side, troops))
        public: Data = {"side": war.sides[side], "claimed": claimed, "support": now.support[side]}
        own = public | {"lost": lost, "strikes": [airbases, supply, troops]}
        now.air_reports[side] = own | {"hit": [one.facts["unit"] for one in hits if one.kind == "strike"]}
        if war.wings:
            yield war.private("air", own, to=war.audience(side), others_see=public)
        yield from hits
