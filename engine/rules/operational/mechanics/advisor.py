"""Working out the best attack on a hex, moves included. The combat advisor and the computer both use it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.rules.operational.mechanics import combat, exposure, movement, odds
from engine.rules.operational.mechanics.entry_penalties import GUESSED_STEPS
from engine.rules.operational.mechanics.odds import Defence, Flank, Odds
from engine.rules.operational.schema.orders import Leg, March
from engine.rules.operational.schema.results import LAST_COLUMN
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

GUESSED_STRENGTH = 7
Candidates = dict[Regiment, list[int]]
"""Each unit that could join an attack, with the cells that it could attack from."""


class Plan(NamedTuple):
    worth: float
    odds: Odds
    places: dict[Regiment, int]
    guns: Sequence[Regiment]
    support: Sequence[str]

    def approach(self, state: OperationalState, reason: str = "") -> March | None:
        hex = state.grid.hex
        legs = tuple(
            Leg(unit=regiment.id, to=hex(cell)) for regiment, cell in self.places.items() if cell != regiment.cell
        )
        return March(legs=legs, aim=hex(self.odds.defence.cell), reason=reason) if legs else None


Judge = Callable[[Odds, dict[Regiment, int], int], float]
"""What an attack is worth, given its odds, its units' places and how many guns and assets it uses."""


def known_defence(state: OperationalState, cell: int) -> Defence:
    """As the side in turn can tell. Where it cannot see all that may be in the hex, this is a guess."""
    side = state.now.side
    if (
        not state.armies[1 - side].hidden
        or exposure.levels(state, side, [cell, cell], [False, True]) == [exposure.FULL] * 2
    ):
        return odds.defence(state, cell, as_known=True)
    count = sum(regiment.cell == cell for regiment in exposure.exposed(state, side))
    fort = state.forts.get(cell)
    row = state.terrain.row(cell)
    strength = 100 * max(GUESSED_STRENGTH * count, fort.strength if fort else 0)
    steps, table = (fort.steps, fort.kind.table) if fort else (GUESSED_STEPS * count, row.table)
    return Defence(cell, strength, steps, table, row.anti_shock, 0, [], False)


def targets(state: OperationalState) -> list[int]:
    side = state.now.side
    cells = [
        *(regiment.cell for regiment in exposure.exposed(state, side)),
        *(cell for cell, fort in state.forts.items() if fort.side != side),
    ]
    return [cell for cell in dict.fromkeys(cells) if state.terrain.land[cell]]


def candidates(
    state: OperationalState, cells: Sequence[int], mobile: Sequence[Regiment], still: Sequence[Regiment]
) -> dict[int, Candidates]:
    """By target, who could attack it. The `still` units may do so only from where they are."""
    rings: dict[int, list[int]] = {}
    for cell in cells:
        for beside in state.terrain.beside(cell):
            rings.setdefault(beside, []).append(cell)
    found: dict[int, Candidates] = {}
    for regiment in *mobile, *still:
        for place in sorted(
            rings.keys() & (movement.reach(state, [regiment]).costs.keys() if regiment in mobile else {regiment.cell})
        ):
            for cell in rings[place]:
                found.setdefault(cell, {}).setdefault(regiment, []).append(place)
    return found


def batteries(state: OperationalState, country: str) -> list[Regiment]:
    """Those that could support an attack, strongest first."""
    ready = (
        regiment
        for regiment in state.forces[state.now.side]
        if regiment.country == country and regiment.kind.guns and regiment.kind.role != "combat"
    )
    usable = (
        regiment
        for regiment in ready
        if regiment.action and not regiment.isolated and regiment.mode != "amphibious" and odds.gun_shifts(regiment)
    )
    return sorted(usable, key=lambda regiment: -odds.gun_shifts(regiment))


def in_range(state: OperationalState, guns: Sequence[Regiment], cell: int) -> list[Regiment]:
    near = [
        regiment
        for regiment in guns
        if regiment.kind.guns and state.terrain.distance(regiment.cell, cell) <= regiment.kind.guns.range
    ]
    return near[: state.settings.combat.most_artillery]


def supports(state: OperationalState, country: str) -> list[str]:
    return [one for one in odds.SUPPORTS if state.now.stocks[country][one]]


def _growing(
    state: OperationalState, target: Defence, able: Candidates
) -> Iterator[tuple[dict[Regiment, int], list[tuple[Flank, list[Regiment]]]]]:
    """Ever larger attacks. Each adds the unit, and hex, that does most for the odds."""
    side = state.now.side
    shifts = (*state.settings.combat.hex_shifts, *[0] * 6)
    counted = exposure.fully_exposed(state, side) if state.armies[1 - side].hidden else None
    flanks = {
        cell: odds.flank(state, side, cell, target.cell, counted)
        for cell in {cell for cells in able.values() for cell in cells}
    }
    friends = {cell: [regiment for regiment in state.stacks.get(cell, ()) if regiment.side == side] for cell in flanks}
    room = {cell: state.settings.movement.stacking - len(friends[cell]) for cell in flanks}
    waiting = {regiment: state.attack(regiment) / max(target.strength, 1) for regiment in able}
    places = dict[Regiment, int]()
    wings = dict[int, list[Regiment]]()
    giving = set[int]()
    lacking = {
        cell: 99 if flank.river or flank.fouled else flank.enemy_steps + 1 - state.settings.combat.equal_steps
        for cell, flank in flanks.items()
    }
    while True:
        best: tuple[float, Regiment, int] | None = None
        for regiment, strength in waiting.items():
            for cell in able[regiment]:
                if cell == regiment.cell or room[cell] > 0:
                    gain = strength * flanks[cell].strength + 0.1 * (cell == regiment.cell)
                    if cell not in giving and regiment.kind.quality != "substandard":
                        gain += shifts[len(giving)] * (
                            1 if regiment.steps >= lacking[cell] else 0.3 * (lacking[cell] < 7)
                        )
                    best = (gain, regiment, cell) if best is None or gain > best[0] else best
        if best is None:
            return
        _, regiment, cell = best
        del waiting[regiment]
        places[regiment] = cell
        room[cell] = room[cell] - (cell != regiment.cell)
        lacking[cell] = lacking[cell] - regiment.steps
        wings.setdefault(cell, []).append(regiment)
        giving.update([cell] * odds.gives_shift(state, flanks[cell], wings[cell]))
        yield places, [(flanks[cell], units) for cell, units in wings.items()]


def assemble(
    state: OperationalState,
    target: Defence,
    able: Candidates,
    guns: Sequence[Regiment],
    support: Sequence[str],
    judge: Judge,
) -> Plan | None:
    """The attack that a judge likes best, of those that reach the table; with no gun or asset that he would spare."""
    best = None
    kept = list[tuple[Flank, list[Regiment]]]()
    for places, wings in _growing(state, target, able):
        reckoned = odds.attack_odds(state, target, wings, guns, support)
        worth = judge(reckoned, places, len(guns) + len(support)) if reckoned.column >= 0 else None
        if worth is not None and (best is None or worth > best.worth):
            best = Plan(worth, reckoned, dict(places), guns, support)
            kept = [(flank, list(units)) for flank, units in wings]
        if reckoned.column == LAST_COLUMN:
            break
    while best and (best.guns or best.support) and best.odds.column == LAST_COLUMN:
        guns, support = (best.guns, best.support[:-1]) if best.support else (best.guns[:-1], best.support)
        reckoned = odds.attack_odds(state, target, kept, guns, support)
        if reckoned.column < 0 or (leaner := judge(reckoned, best.places, len(guns) + len(support))) <= best.worth:
            break
        best = Plan(leaner, reckoned, best.places, guns, support)
    return best


def best_odds(state: OperationalState, country: str) -> list[Plan]:
    """For each hex that a country could attack, the best odds that it could get with the fewest units."""
    able = [
        regiment
        for regiment in state.forces[state.now.side]
        if regiment.country == country and combat.can_attack(regiment)
    ]
    guns = batteries(state, country)
    support = supports(state, country)

    def judge(reckoned: Odds, places: dict[Regiment, int], extras: int) -> float:
        return reckoned.column - (len(places) + extras) / 100

    plans = (
        assemble(state, known_defence(state, cell), units, in_range(state, guns, cell), support, judge)
        for cell, units in candidates(state, targets(state), able, ()).items()
    )
    return [plan for plan in plans if plan]
