"""Working out the best attack on a hex, moves included. The combat advisor and the computer both use it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.rules.operational import combat, exposure, movement, odds
from engine.rules.operational.battle import Battle
from engine.rules.operational.odds import Defence, Flank, Odds
from engine.rules.operational.orders import Leg, March
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.results import LAST_COLUMN
from engine.rules.operational.tolls import GUESSED_STEPS

GUESSED_STRENGTH = 7
Candidates = dict[Regiment, list[int]]
"""Each unit that could join an attack, with the cells that it could attack from."""


class Plan(NamedTuple):
    worth: float
    odds: Odds
    places: dict[Regiment, int]
    guns: Sequence[Regiment]
    support: Sequence[str]

    def approach(self, battle: Battle, reason: str = "") -> March | None:
        hex = battle.grid.hex
        legs = tuple(Leg(unit=one.id, to=hex(cell)) for one, cell in self.places.items() if cell != one.cell)
        return March(legs=legs, aim=hex(self.odds.defence.cell), reason=reason) if legs else None


Judge = Callable[[Odds, dict[Regiment, int], int], float]
"""What an attack is worth, given its odds, its units' places and how many guns and assets it uses."""


def known_defence(battle: Battle, cell: int) -> Defence:
    """As the side in turn can tell. Where it cannot see all that may be in the hex, this is a guess."""
    side = battle.now.side
    if (
        not battle.armies[1 - side].hidden
        or exposure.levels(battle, side, [cell, cell], [False, True]) == [exposure.FULL] * 2
    ):
        return odds.defence(battle, cell, as_known=True)
    count, fort, row = (
        sum(one.cell == cell for one in exposure.exposed(battle, side)),
        battle.forts.get(cell),
        battle.terrain.row(cell),
    )
    strength = 100 * max(GUESSED_STRENGTH * count, fort.strength if fort else 0)
    steps, table = (fort.steps, fort.kind.table) if fort else (GUESSED_STEPS * count, row.table)
    return Defence(cell, strength, steps, table, row.anti_shock, 0, [], False)


def targets(battle: Battle) -> list[int]:
    side = battle.now.side
    cells = [
        *(one.cell for one in exposure.exposed(battle, side)),
        *(cell for cell, fort in battle.forts.items() if fort.side != side),
    ]
    return [cell for cell in dict.fromkeys(cells) if battle.terrain.land[cell]]


def candidates(
    battle: Battle, cells: Sequence[int], mobile: Sequence[Regiment], still: Sequence[Regiment]
) -> dict[int, Candidates]:
    """By target, who could attack it. The `still` units may do so only from where they are."""
    rings: dict[int, list[int]] = {}
    for cell in cells:
        for beside in battle.terrain.beside(cell):
            rings.setdefault(beside, []).append(cell)
    found: dict[int, Candidates] = {}
    for one in *mobile, *still:
        for place in sorted(
            rings.keys() & (movement.reach(battle, [one]).costs.keys() if one in mobile else {one.cell})
        ):
            for cell in rings[place]:
                found.setdefault(cell, {}).setdefault(one, []).append(place)
    return found


def batteries(battle: Battle, country: str) -> list[Regiment]:
    """Those that could support an attack, strongest first."""
    ready = (
        one
        for one in battle.forces[battle.now.side]
        if one.country == country and one.kind.guns and one.kind.role != "combat"
    )
    usable = (
        one for one in ready if one.action and not one.isolated and one.mode != "amphibious" and odds.gun_shifts(one)
    )
    return sorted(usable, key=lambda one: -odds.gun_shifts(one))


def in_range(battle: Battle, guns: Sequence[Regiment], cell: int) -> list[Regiment]:
    near = [one for one in guns if one.kind.guns and battle.terrain.distance(one.cell, cell) <= one.kind.guns.range]
    return near[: battle.settings.combat.most_artillery]


def supports(battle: Battle, country: str) -> list[str]:
    return [one for one in odds.SUPPORTS if battle.now.stocks[country][one]]


def _growing(
    battle: Battle, target: Defence, able: Candidates
) -> Iterator[tuple[dict[Regiment, int], list[tuple[Flank, list[Regiment]]]]]:
    """Ever larger attacks. Each adds the unit, and hex, that does most for the odds."""
    side, shifts = battle.now.side, (*battle.settings.combat.hex_shifts, *[0] * 6)
    counted = exposure.fully_exposed(battle, side) if battle.armies[1 - side].hidden else None
    flanks = {
        cell: odds.flank(battle, side, cell, target.cell, counted)
        for cell in {cell for cells in able.values() for cell in cells}
    }
    friends = {cell: [one for one in battle.stacks.get(cell, ()) if one.side == side] for cell in flanks}
    room = {cell: battle.settings.movement.stacking - len(friends[cell]) for cell in flanks}
    waiting = {one: battle.attack(one) / max(target.strength, 1) for one in able}
    places, wings, giving = dict[Regiment, int](), dict[int, list[Regiment]](), set[int]()
    lacking = {
        cell: 99 if one.river or one.fouled else one.enemy_steps + 1 - battle.settings.combat.equal_steps
        for cell, one in flanks.items()
    }
    while True:
        best: tuple[float, Regiment, int] | None = None
        for one, strength in waiting.items():
            for cell in able[one]:
                if cell == one.cell or room[cell] > 0:
                    gain = strength * flanks[cell].strength + 0.1 * (cell == one.cell)
                    if cell not in giving and one.kind.quality != "substandard":
                        gain += shifts[len(giving)] * (1 if one.steps >= lacking[cell] else 0.3 * (lacking[cell] < 7))
                    best = (gain, one, cell) if best is None or gain > best[0] else best
        if best is None:
            return
        _, one, cell = best
        del waiting[one]
        places[one], room[cell], lacking[cell] = cell, room[cell] - (cell != one.cell), lacking[cell] - one.steps
        wings.setdefault(cell, []).append(one)
        giving.update([cell] * odds.gives_shift(battle, flanks[cell], wings[cell]))
        yield places, [(flanks[cell], units) for cell, units in wings.items()]


def assemble(
    battle: Battle, target: Defence, able: Candidates, guns: Sequence[Regiment], support: Sequence[str], judge: Judge
) -> Plan | None:
    """The attack that a judge likes best, of those that reach the table; with no gun or asset that he would spare."""
    best, kept = None, list[tuple[Flank, list[Regiment]]]()
    for places, wings in _growing(battle, target, able):
        reckoned = odds.reckon(battle, target, wings, guns, support)
        worth = judge(reckoned, places, len(guns) + len(support)) if reckoned.column >= 0 else None
        if worth is not None and (best is None or worth > best.worth):
            best, kept = (
                Plan(worth, reckoned, dict(places), guns, support),
                [(one, list(units)) for one, units in wings],
            )
        if reckoned.column == LAST_COLUMN:
            break
    while best and (best.guns or best.support) and best.odds.column == LAST_COLUMN:
        guns, support = (best.guns, best.support[:-1]) if best.support else (best.guns[:-1], best.support)
        reckoned = odds.reckon(battle, target, kept, guns, support)
        if reckoned.column < 0 or (leaner := judge(reckoned, best.places, len(guns) + len(support))) <= best.worth:
            break
        best = Plan(leaner, reckoned, best.places, guns, support)
    return best


def best_odds(battle: Battle, country: str) -> list[Plan]:
    """For each hex that a country could attack, the best odds that it could get with the fewest units."""
    able = [one for one in battle.forces[battle.now.side] if one.country == country and combat.can_attack(one)]
    guns, support = batteries(battle, country), supports(battle, country)

    def judge(reckoned: Odds, places: dict[Regiment, int], extras: int) -> float:
        return reckoned.column - (len(places) + extras) / 100

    plans = (
        assemble(battle, known_defence(battle, cell), units, in_range(battle, guns, cell), support, judge)
        for cell, units in candidates(battle, targets(battle), able, ()).items()
    )
    return [plan for plan in plans if plan]
