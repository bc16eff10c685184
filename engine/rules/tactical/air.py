"""Air strikes, which come at the start of a turn, and the anti-aircraft fire that meets them."""

from collections.abc import Iterator
from itertools import accumulate

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.battle import Battle, Sortie
from engine.rules.tactical.equipment import Weapon
from engine.rules.tactical.fire import harm, note_fire, shell
from engine.rules.tactical.gunnery import is_swimming
from engine.rules.tactical.hiding import reveal
from engine.rules.tactical.missions import Mission
from engine.rules.tactical.troops import Troop


def call_sorties(battle: Battle) -> None:
    """Those that have loitered come first."""
    battle.sorties, battle.loitering = battle.loitering, []
    for country, air in battle.air.items():
        if air.air_support != "none" and air.strike_types:
            strikes = battle.dice.roll(getattr(battle.settings.air, air.air_support) + 1) - 1
            battle.sorties += [Sortie(country, battle.dice.pick(air.strike_types)) for _ in range(strikes)]


def control(battle: Battle, country: str) -> str:
    return battle.air[country].strike_control if battle.settings.advanced_command else "none"


def loiter(battle: Battle) -> Event:
    country = battle.sorties[0].country
    saved = [sortie for sortie in battle.sorties if sortie.country == country]
    battle.sorties = [sortie for sortie in battle.sorties if sortie.country != country]
    battle.loitering += saved
    return battle.private(
        "loiter", {"strikes": len(saved)}, to=battle.audience(battle.seat_sides[battle.seat_of_country[country]])
    )


def _target(battle: Battle, side: int, aimed: int | None) -> int | None:
    """Left to itself, a strike is the likelier to choose a hex the more the enemy in it is worth, seen or not."""
    rules, distance, worths = battle.settings.air, battle.field.distance, dict[int, int]()
    for enemy in battle.forces[1 - side]:
        if not enemy.flying:
            worths[enemy.cell] = worths.get(enemy.cell, 0) + enemy.value
    if not worths:
        return None
    if aimed is None:
        mark = battle.dice.roll(sum(worths.values()))
        return next(cell for cell, worth in zip(worths, accumulate(worths.values()), strict=True) if worth >= mark)
    if aimed in worths:
        richest = max((cell for cell in worths if distance(aimed, cell) <= rules.nearby), key=lambda cell: worths[cell])
        return richest if worths[richest] >= rules.richer * worths[aimed] else aimed
    rich = (cell for cell, worth in worths.items() if worth * len(worths) >= sum(worths.values()))
    return min(rich, key=lambda cell: distance(aimed, cell))


def _run_in(battle: Battle, side: int, cell: int) -> list[int]:
    """The hexes flown over, from the direction in which the side's first unit lies."""
    friends, run = battle.forces[side], [cell]
    direction = battle.field.bearing(cell, battle.starts[friends[0].id]) if friends else 0
    while (
        len(run) <= battle.settings.air.run_in
        and (back := int(battle.field.terrain.neighbours[run[-1], direction])) >= 0
    ):
        run.append(back)
    return run[::-1]


def _flak(battle: Battle, gunner: Troop, run: list[int]) -> tuple[int, str, Data] | None:
    """One free volley at the closest approach: its hex, its result and its arithmetic. The ground screens nothing."""
    field, rules, dice = battle.field, battle.settings.direct_fire, battle.dice
    cell = min(run, key=lambda cell: field.distance(gunner.cell, cell))
    distance = max(field.distance(gunner.cell, cell), 1)
    guns = [one for one in gunner.armed() if "anti_aircraft" in one[0].traits and distance <= len(one[2].hit)]
    if not guns or distance > (1 if gunner.hidden else field.view_radius(gunner)) or is_swimming(field, gunner):
        return None
    result, shots = "missed", []
    for _, pieces, weapon, _ in guns:
        basic, kill = weapon.hit[distance - 1] / 100, min(1, weapon.soft / rules.soft_die)
        hit, rolls = basic * (1 - rules.target_moving / 100), list[list[float]]()
        while len(rolls) < pieces and result != "shot down":
            rolls.append([round(aim := dice.share(), 4)])
            if aim < hit:
                rolls[-1] += [kill, round(luck := dice.share(), 4)]
                result = "shot down" if luck < kill else "disrupted"
        shots.append({"weapon": weapon.name, "basic": basic, "hit": round(hit, 4), "rolls": rolls})
    note_fire(battle, gunner, (one[3] for one in guns), distance)
    return cell, result, {"range": distance, "misses": {"target moving": rules.target_moving}, "shots": shots}


def fly(battle: Battle, aimed: int | None = None) -> Iterator[Event]:
    """Fly the next sortie. Poor light and weather weaken it, and may hide every target from it."""
    (country, aircraft), field, rules, dice = battle.sorties.pop(0), battle.field, battle.settings.air, battle.dice
    side, daylight = battle.seat_sides[battle.seat_of_country[country]], battle.settings.seeing.daylight.stationary
    facts: Data = {"side": battle.sides[side], "aircraft": aircraft}
    lost, roll = max(daylight - field.unaided_radius, 0) * rules.lost_per_hex / 100, dice.share()
    if roll < lost or (cell := _target(battle, side, aimed)) is None:
        yield battle.private(
            "no_target", facts | {"chance": round(lost, 4), "roll": round(roll, 4)}, to=battle.audience(side)
        )
        return
    others = [other for other in sorted(battle.stacks) if 0 < field.distance(cell, other) <= rules.nearby]
    mistaken = dice.chance(rules.mistake / 100) and bool(others)
    cell, shots = dice.pick(others) if mistaken else cell, rules.shots
    run = _run_in(battle, side, cell)
    for gunner in battle.forces[1 - side]:
        if "anti_aircraft" in gunner.traits and (fired := _flak(battle, gunner, run)):
            yield from reveal(battle, battle.stacks[gunner.cell])
            over, result, arithmetic = fired
            felt = facts | {"result": result}
            whole = (
                felt
                | {"unit": gunner.id, "origin": battle.coordinates(gunner.cell), "at": battle.coordinates(over)}
                | arithmetic
            )
            yield battle.private(
                "flak", whole, to=battle.audience(1 - side), others_see=whole if battle.is_seen(gunner) else felt
            )
            if result == "shot down":
                if dice.chance(rules.wreck_smoke / 100):
                    field.smoke.add(over)
                    yield battle.public("smoke", {"at": battle.coordinates(over), "cause": "fire"})
                return
            shots = (rules.shots + 1) // 2 if result == "disrupted" else shots
    bombs = Weapon(name=aircraft, soft=getattr(rules, aircraft))
    mission = Mission([(bombs, shots)], 0, min(1, field.unaided_radius / daylight))
    battle.chronicle.engage((), battle.stacks.get(cell, ()))
    results = shell(battle, mission, cell, rules.against_hidden / 100)
    fall = facts | {"at": battle.coordinates(cell), "flight": battle.coordinates(run[0]), "mistaken": mistaken}
    veils: dict[str, Data | None] = {}
    for seat, its in battle.seat_sides.items():
        known = harm(battle, results, its)
        veils[seat] = fall | known if known["victims"] else facts
    yield battle.by_seat("strike", fall | harm(battle, results), veils)
    for toll, _ in results:
        yield from toll.settle()
