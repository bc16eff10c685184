"""Air strikes, which come at the start of a turn, and the anti-aircraft fire that meets them."""

from collections.abc import Iterator
from itertools import accumulate

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.mechanics.fire import harm, note_fire, shell
from engine.rules.tactical.mechanics.gunnery import is_swimming
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.missions import Mission
from engine.rules.tactical.schema.equipment import Weapon
from engine.rules.tactical.state.game_state import Sortie, TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def call_sorties(state: TacticalState) -> None:
    """Those that have loitered come first."""
    state.sorties = state.loitering
    state.loitering = []
    for country, air in state.air.items():
        if air.air_support != "none" and air.strike_types:
            strikes = state.dice.roll(getattr(state.settings.air, air.air_support) + 1) - 1
            state.sorties += [Sortie(country, state.dice.pick(air.strike_types)) for _ in range(strikes)]


def control(state: TacticalState, country: str) -> str:
    return state.air[country].strike_control if state.settings.advanced_command else "none"


def loiter(state: TacticalState) -> Event:
    country = state.sorties[0].country
    saved = [sortie for sortie in state.sorties if sortie.country == country]
    state.sorties = [sortie for sortie in state.sorties if sortie.country != country]
    state.loitering += saved
    return state.private(
        "loiter", {"strikes": len(saved)}, to=state.audience(state.seat_sides[state.seat_of_country[country]])
    )


def _target(state: TacticalState, side: int, aimed: int | None) -> int | None:
    """Left to itself, a strike is the likelier to choose a hex the more the enemy in it is worth, seen or not."""
    rules = state.settings.air
    distance = state.field.distance
    worths = dict[int, int]()
    for enemy in state.forces[1 - side]:
        if not enemy.flying:
            worths[enemy.cell] = worths.get(enemy.cell, 0) + enemy.value
    if not worths:
        return None
    if aimed is None:
        mark = state.dice.roll(sum(worths.values()))
        return next(cell for cell, worth in zip(worths, accumulate(worths.values()), strict=True) if worth >= mark)
    if aimed in worths:
        richest = max((cell for cell in worths if distance(aimed, cell) <= rules.nearby), key=lambda cell: worths[cell])
        return richest if worths[richest] >= rules.richer * worths[aimed] else aimed
    rich = (cell for cell, worth in worths.items() if worth * len(worths) >= sum(worths.values()))
    return min(rich, key=lambda cell: distance(aimed, cell))


def _run_in(state: TacticalState, side: int, cell: int) -> list[int]:
    """The hexes flown over, from the direction in which the side's first unit lies."""
    friends = state.forces[side]
    run = [cell]
    direction = state.field.bearing(cell, state.starts[friends[0].id]) if friends else 0
    while (
        len(run) <= state.settings.air.run_in and (back := int(state.field.terrain.neighbours[run[-1], direction])) >= 0
    ):
        run.append(back)
    return run[::-1]


def _flak(state: TacticalState, gunner: TacticalUnit, run: list[int]) -> tuple[int, str, Data] | None:
    """One free volley at the closest approach: its hex, its result and its arithmetic. The ground screens nothing."""
    field = state.field
    rules = state.settings.direct_fire
    dice = state.dice
    cell = min(run, key=lambda cell: field.distance(gunner.cell, cell))
    distance = max(field.distance(gunner.cell, cell), 1)
    guns = [one for one in gunner.armed() if "anti_aircraft" in one[0].traits and distance <= len(one[2].hit)]
    if not guns or distance > (1 if gunner.hidden else field.view_radius(gunner)) or is_swimming(field, gunner):
        return None
    result = "missed"
    shots = []
    for _, pieces, weapon, _ in guns:
        basic = weapon.hit[distance - 1] / 100
        kill = min(1, weapon.soft / rules.soft_die)
        hit = basic * (1 - rules.target_moving / 100)
        rolls = list[list[float]]()
        while len(rolls) < pieces and result != "shot down":
            rolls.append([round(aim := dice.share(), 4)])
            if aim < hit:
                rolls[-1] += [kill, round(luck := dice.share(), 4)]
                result = "shot down" if luck < kill else "disrupted"
        shots.append({"weapon": weapon.name, "basic": basic, "hit": round(hit, 4), "rolls": rolls})
    note_fire(state, gunner, (one[3] for one in guns), distance)
    return cell, result, {"range": distance, "misses": {"target moving": rules.target_moving}, "shots": shots}


def fly(state: TacticalState, aimed: int | None = None) -> Iterator[Event]:
    """Fly the next sortie. Poor light and weather weaken it, and may hide every target from it."""
    country, aircraft = state.sorties.pop(0)
    field = state.field
    rules = state.settings.air
    dice = state.dice
    side = state.seat_sides[state.seat_of_country[country]]
    daylight = state.settings.seeing.daylight.stationary
    facts: Data = {"side": state.sides[side], "aircraft": aircraft}
    lost = max(daylight - field.unaided_radius, 0) * rules.lost_per_hex / 100
    roll = dice.share()
    if roll < lost or (cell := _target(state, side, aimed)) is None:
        yield state.private(
            "no_target", facts | {"chance": round(lost, 4), "roll": round(roll, 4)}, to=state.audience(side)
        )
        return
    others = [other for other in sorted(state.stacks) if 0 < field.distance(cell, other) <= rules.nearby]
    mistaken = dice.chance(rules.mistake / 100) and bool(others)
    cell = dice.pick(others) if mistaken else cell
    shots = rules.shots
    run = _run_in(state, side, cell)
    for gunner in state.forces[1 - side]:
        if "anti_aircraft" in gunner.traits and (fired := _flak(state, gunner, run)):
            yield from reveal(state, state.stacks[gunner.cell])
            over, result, arithmetic = fired
            felt = facts | {"result": result}
            whole = (
                felt
                | {"unit": gunner.id, "origin": state.coordinates(gunner.cell), "at": state.coordinates(over)}
                | arithmetic
            )
            yield state.private(
                "flak", whole, to=state.audience(1 - side), others_see=whole if state.is_seen(gunner) else felt
            )
            if result == "shot down":
                if dice.chance(rules.wreck_smoke / 100):
                    field.smoke.add(over)
                    yield state.public("smoke", {"at": state.coordinates(over), "cause": "fire"})
                return
            shots = (rules.shots + 1) // 2 if result == "disrupted" else shots
    bombs = Weapon(name=aircraft, soft=getattr(rules, aircraft))
    mission = Mission([(bombs, shots)], 0, min(1, field.unaided_radius / daylight))
    state.chronicle.engage((), state.stacks.get(cell, ()))
    results = shell(state, mission, cell, rules.against_hidden / 100)
    fall = facts | {"at": state.coordinates(cell), "flight": state.coordinates(run[0]), "mistaken": mistaken}
    veils: dict[str, Data | None] = {}
    for seat, its in state.seat_sides.items():
        known = harm(state, results, its)
        veils[seat] = fall | known if known["victims"] else facts
    yield state.by_seat("strike", fall | harm(state, results), veils)
    for toll, _ in results:
        yield from toll.settle()
