"""Supply: sources work, trucks trace to them, and both burst."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.grid.hexes import Ints
from engine.rules.operational.battle import Battle
from engine.rules.operational.definitions import LEVELS, Truck
from engine.rules.operational.dispositions import Depot
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.routes import BARRED, Reach
from engine.rules.operational.schedules import SUPPLY_LEVELS, WEATHERS, Weather
from engine.rules.operational.tolls import supply_tolls

SUPPLIED, REPLACEMENTS, BY_TRUCK, BY_STRONGPOINT = 1, 2, 4, 8
MINIMUM, REDUCED, MAXIMUM = 1, 2, 3
_STOCKED = ("dump", "drop_zone")


class Feed(NamedTuple):
    """Something that a truck can trace to."""

    cell: int
    level: int
    replacements: bool


class Trace(NamedTuple):
    level: int
    replacements: bool
    route: list[int]


class Burst(NamedTuple):
    cell: int
    going: str
    ops: int
    replacements: bool


def allowance(battle: Battle, country: str, truck: Truck) -> float:
    return truck.allowances[not battle.good_air][SUPPLY_LEVELS.index(battle.allotment(country).supply)]


def burst_ops(truck: Truck, weather: Weather, level: int) -> int:
    return truck.bursts[WEATHERS.index(weather)][level - 1]


class Tracer:
    """Traces from any cell to some feeds. A trace pays the toll of each hex that it enters, the feed's included."""

    def __init__(
        self, battle: Battle, tolls: Ints, feeds: Iterable[Feed], going: str, most: float, cells: Sequence[int] = ()
    ) -> None:
        classes: dict[tuple[int, bool], dict[int, int]] = {}
        for feed in (one for one in feeds if one.level and tolls[one.cell] < BARRED):
            classes.setdefault((feed.level, feed.replacements), {})[feed.cell] = int(tolls[feed.cell])
        self._tolls, budget = tolls, int(2 * most) + 2 * battle.settings.movement.penalty_cap
        self._reaches = {
            key: Reach(battle.steps(going), tolls, starts, budget, cells) for key, starts in classes.items()
        }

    @property
    def cells(self) -> set[int]:
        return {cell for reach in self._reaches.values() for cell in reach.costs}

    def trace(self, cell: int, most: float, maximum_under: float = BARRED, reduced_under: float = BARRED) -> Trace:
        best, replacements = Trace(0, False, []), False
        for (level, gives), reach in self._reaches.items():
            if cell in reach.costs and (cost := (reach.costs[cell] - self._tolls.item(cell)) / 2) <= most:
                level = min(level, MINIMUM + (cost < reduced_under) if cost >= maximum_under else MAXIMUM)
                best, replacements = (
                    Trace(level, False, reach.route(cell)[::-1]) if level > best.level else best,
                    replacements or gives,
                )
        return best._replace(replacements=replacements)


def _is_open(battle: Battle, depot: Depot, keeping: bool) -> bool:
    now, rules, taken = battle.now, depot.rules, battle.owners[depot.cell] == 1 - depot.side
    if not rules.first <= battle.turn <= rules.last or now.stores[depot.id] < 0:
        return False
    if taken and keeping and rules.stopped == "for_good_once_taken" and depot.id in now.working:
        now.stores[depot.id] = -1
    return not taken and not (rules.stopped == "while_enemy_is_adjacent" and battle.meets_enemy(depot.cell, depot.side))


def _feed(battle: Battle, depot: Depot) -> Feed:
    return Feed(depot.cell, LEVELS.index(getattr(depot.rules, battle.now.weather)), depot.rules.replacements)


def _working(battle: Battle, side: int, tolls: Ints, keeping: bool) -> list[Depot]:
    """A dump or drop zone that cannot trace to one of the others uses its stock."""
    depots = [one for one in battle.depots if one.side == side and _is_open(battle, one, keeping)]
    working, most = [one for one in depots if one.rules.kind not in _STOCKED], battle.settings.logistics.dump_trace
    for dump in (one for one in depots if one.rules.kind in _STOCKED):
        sources = (
            one for one in working if one.rules.kind not in _STOCKED and set(one.countries) & set(dump.countries)
        )
        traced = (
            Tracer(battle, tolls, (_feed(battle, one) for one in sources), "supply", most, [dump.cell])
            .trace(dump.cell, most)
            .level
        )
        if traced or battle.now.stores[dump.id] > 0:
            battle.now.stores[dump.id] -= keeping and not traced
            working.append(dump)
    return working


def feeds(battle: Battle, country: str) -> list[Feed]:
    """This turn's sources that may feed a country's trucks."""
    usable = (one for one in battle.depots if one.id in battle.now.working and country in one.countries)
    return [_feed(battle, one) for one in usable if one.rules.feeds_trucks]


def trace_trucks(battle: Battle, country: str, side: int, tolls: Ints) -> tuple[dict[Regiment, Trace], list[Feed]]:
    """Transfer trucks go first, and those that succeed feed the others. It gives the feeds that the others had too."""
    trucks = {
        one: one.kind.truck
        for one in battle.forces[side]
        if one.kind.truck and one.country == country and not one.afloat
    }
    sources, traces = feeds(battle, country), dict[Regiment, Trace]()
    for transfer in True, False:
        phase = {one: truck for one, truck in trucks.items() if truck.transfer == transfer}
        for going in dict.fromkeys(truck.trace for truck in phase.values()):
            alike = {one: allowance(battle, country, truck) for one, truck in phase.items() if truck.trace == going}
            tracer = Tracer(battle, tolls, sources, going, max(alike.values()), [one.cell for one in alike])
            for one, most in alike.items():
                trace = tracer.trace(one.cell, most, phase[one].maximum_under, phase[one].reduced_under)
                traces[one] = trace._replace(replacements=trace.replacements and phase[one].replacements)
        if transfer:
            sources = sources + [Feed(one.cell, trace.level, trace.replacements) for one, trace in traces.items()]
    return traces, sources


def spread(battle: Battle, tolls: Ints, bursts: Sequence[Burst]) -> dict[int, int]:
    """The flags of every cell that some bursts reach. Those of a kind are searched as one."""
    flags: dict[int, int] = {}
    for going, replacements in sorted({(one.going, one.replacements) for one in bursts}, key=lambda kind: kind[::-1]):
        alike = sorted(
            (one for one in bursts if (one.going, one.replacements) == (going, replacements)), key=lambda one: one.ops
        )
        starts = {one.cell: 2 * (alike[-1].ops - one.ops) for one in alike}
        flags |= dict.fromkeys(
            Reach(battle.steps(going), tolls, starts, 2 * alike[-1].ops).costs, SUPPLIED | REPLACEMENTS * replacements
        )
    return flags


def work_out(battle: Battle, side: int, keeping: bool = True) -> None:
    """Settle a side's supply for its turn. Unless `keeping` accounts, no crate or stock is used up."""
    tolls, now = supply_tolls(battle, side), battle.now
    working, own = _working(battle, side, tolls, keeping), {one.id for one in battle.depots if one.side == side}
    now.working = [id for id in now.working if id not in own] + [one.id for one in working]
    for country in battle.countries[side]:
        hauled = list[Burst]()
        for regiment, trace in trace_trucks(battle, country, side, tolls)[0].items():
            truck = regiment.kind.truck or Truck()
            regiment.level, now.traces[regiment.id] = trace.level or MINIMUM * bool(regiment.crates), trace.route
            if keeping:
                regiment.crates = truck.crates if trace.level else max(regiment.crates - 1, 0)
            if regiment.level:
                hauled.append(
                    Burst(regiment.cell, truck.burst, burst_ops(truck, now.weather, regiment.level), trace.replacements)
                )
        fixed = [
            Burst(one.cell, one.rules.going, one.rules.burst, one.rules.replacements)
            for one in working
            if country in one.countries
        ]
        net = {
            cell: SUPPLIED | BY_STRONGPOINT
            for cell, fort in battle.forts.items()
            if fort.side == side and fort.kind.supplied
        }
        by_truck = spread(battle, tolls, hauled)
        net |= {cell: flags | BY_TRUCK for cell, flags in by_truck.items()}
        battle.supply[country] = net | {
            cell: flags | by_truck.get(cell, 0) for cell, flags in spread(battle, tolls, fixed).items()
        }


def resupply(battle: Battle, regiment: Regiment) -> None:
    """All its bullets and, once a turn, its regular OPs."""
    percent = battle.allotment(regiment.country).supply * battle.armies[regiment.side].supply_percent
    regiment.bullets, regiment.supplied = regiment.kind.bullets, True
    regiment.received = 2 * (regiment.kind.resupply * percent // 10_000)
