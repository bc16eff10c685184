"""Supply: sources work, trucks trace to them, and both burst."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.grid.hexes import Ints
from engine.rules.operational.mechanics.entry_penalties import supply_tolls
from engine.rules.operational.schema.definitions import LEVELS, Truck
from engine.rules.operational.schema.schedules import SUPPLY_LEVELS, WEATHERS, Weather
from engine.rules.operational.state.dispositions import Depot
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import BARRED, Reach
from engine.rules.operational.state.units import Regiment

SUPPLIED = 1
REPLACEMENTS = 2
BY_TRUCK = 4
BY_STRONGPOINT = 8
MINIMUM = 1
REDUCED = 2
MAXIMUM = 3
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


def allowance(state: OperationalState, country: str, truck: Truck) -> float:
    return truck.allowances[not state.good_air][SUPPLY_LEVELS.index(state.allotment(country).supply)]


def burst_ops(truck: Truck, weather: Weather, level: int) -> int:
    return truck.bursts[WEATHERS.index(weather)][level - 1]


class Tracer:
    """Traces from any cell to some feeds. A trace pays the toll of each hex that it enters, the feed's included."""

    def __init__(
        self,
        state: OperationalState,
        tolls: Ints,
        feeds: Iterable[Feed],
        going: str,
        most: float,
        cells: Sequence[int] = (),
    ) -> None:
        classes: dict[tuple[int, bool], dict[int, int]] = {}
        for feed in (one for one in feeds if one.level and tolls[one.cell] < BARRED):
            classes.setdefault((feed.level, feed.replacements), {})[feed.cell] = int(tolls[feed.cell])
        self._tolls = tolls
        budget = int(2 * most) + 2 * state.settings.movement.penalty_cap
        self._reaches = {
            key: Reach(state.steps(going), tolls, starts, budget, cells) for key, starts in classes.items()
        }

    @property
    def cells(self) -> set[int]:
        return {cell for reach in self._reaches.values() for cell in reach.costs}

    def trace(self, cell: int, most: float, maximum_under: float = BARRED, reduced_under: float = BARRED) -> Trace:
        best = Trace(0, False, [])
        replacements = False
        for (level, gives), reach in self._reaches.items():
            if cell in reach.costs and (cost := (reach.costs[cell] - self._tolls.item(cell)) / 2) <= most:
                level = min(level, MINIMUM + (cost < reduced_under) if cost >= maximum_under else MAXIMUM)
                best = Trace(level, False, reach.route(cell)[::-1]) if level > best.level else best
                replacements = replacements or gives
        return best._replace(replacements=replacements)


def _is_open(state: OperationalState, depot: Depot, keeping: bool) -> bool:
    now = state.now
    rules = depot.rules
    taken = state.owners[depot.cell] == 1 - depot.side
    if not rules.first <= state.turn <= rules.last or now.stores[depot.id] < 0:
        return False
    if taken and keeping and rules.stopped == "for_good_once_taken" and depot.id in now.working:
        now.stores[depot.id] = -1
    return not taken and not (rules.stopped == "while_enemy_is_adjacent" and state.meets_enemy(depot.cell, depot.side))


def _feed(state: OperationalState, depot: Depot) -> Feed:
    return Feed(depot.cell, LEVELS.index(getattr(depot.rules, state.now.weather)), depot.rules.replacements)


def _working(state: OperationalState, side: int, tolls: Ints, keeping: bool) -> list[Depot]:
    """A dump or drop zone that cannot trace to one of the others uses its stock."""
    depots = [depot for depot in state.depots if depot.side == side and _is_open(state, depot, keeping)]
    working = [depot for depot in depots if depot.rules.kind not in _STOCKED]
    most = state.settings.logistics.dump_trace
    for dump in (depot for depot in depots if depot.rules.kind in _STOCKED):
        sources = (
            depot
            for depot in working
            if depot.rules.kind not in _STOCKED and set(depot.countries) & set(dump.countries)
        )
        traced = (
            Tracer(state, tolls, (_feed(state, depot) for depot in sources), "supply", most, [dump.cell])
            .trace(dump.cell, most)
            .level
        )
        if traced or state.now.stores[dump.id] > 0:
            state.now.stores[dump.id] -= keeping and not traced
            working.append(dump)
    return working


def feeds(state: OperationalState, country: str) -> list[Feed]:
    """This turn's sources that may feed a country's trucks."""
    usable = (depot for depot in state.depots if depot.id in state.now.working and country in depot.countries)
    return [_feed(state, depot) for depot in usable if depot.rules.feeds_trucks]


def trace_trucks(
    state: OperationalState, country: str, side: int, tolls: Ints
) -> tuple[dict[Regiment, Trace], list[Feed]]:
    """Transfer trucks go first, and those that succeed feed the others. It gives the feeds that the others had too."""
    trucks = {
        regiment: regiment.kind.truck
        for regiment in state.forces[side]
        if regiment.kind.truck and regiment.country == country and not regiment.afloat
    }
    sources = feeds(state, country)
    traces = dict[Regiment, Trace]()
    for transfer in True, False:
        phase = {regiment: truck for regiment, truck in trucks.items() if truck.transfer == transfer}
        for going in dict.fromkeys(truck.trace for truck in phase.values()):
            alike = {
                regiment: allowance(state, country, truck) for regiment, truck in phase.items() if truck.trace == going
            }
            tracer = Tracer(state, tolls, sources, going, max(alike.values()), [regiment.cell for regiment in alike])
            for regiment, most in alike.items():
                trace = tracer.trace(regiment.cell, most, phase[regiment].maximum_under, phase[regiment].reduced_under)
                traces[regiment] = trace._replace(replacements=trace.replacements and phase[regiment].replacements)
        if transfer:
            sources = sources + [
                Feed(regiment.cell, trace.level, trace.replacements) for regiment, trace in traces.items()
            ]
    return traces, sources


def spread(state: OperationalState, tolls: Ints, bursts: Sequence[Burst]) -> dict[int, int]:
    """The flags of every cell that some bursts reach. Those of a kind are searched as one."""
    flags: dict[int, int] = {}
    for going, replacements in sorted(
        {(burst.going, burst.replacements) for burst in bursts}, key=lambda kind: kind[::-1]
    ):
        alike = sorted(
            (burst for burst in bursts if (burst.going, burst.replacements) == (going, replacements)),
            key=lambda burst: burst.ops,
        )
        starts = {burst.cell: 2 * (alike[-1].ops - burst.ops) for burst in alike}
        flags |= dict.fromkeys(
            Reach(state.steps(going), tolls, starts, 2 * alike[-1].ops).costs, SUPPLIED | REPLACEMENTS * replacements
        )
    return flags


def work_out(state: OperationalState, side: int, keeping: bool = True) -> None:
    """Settle a side's supply for its turn. Unless `keeping` accounts, no crate or stock is used up."""
    tolls = supply_tolls(state, side)
    now = state.now
    working = _working(state, side, tolls, keeping)
    own = {depot.id for depot in state.depots if depot.side == side}
    now.working = [id for id in now.working if id not in own] + [depot.id for depot in working]
    for country in state.countries[side]:
        hauled = list[Burst]()
        for regiment, trace in trace_trucks(state, country, side, tolls)[0].items():
            truck = regiment.kind.truck or Truck()
            regiment.level = trace.level or MINIMUM * bool(regiment.crates)
            now.traces[regiment.id] = trace.route
            if keeping:
                regiment.crates = truck.crates if trace.level else max(regiment.crates - 1, 0)
            if regiment.level:
                hauled.append(
                    Burst(regiment.cell, truck.burst, burst_ops(truck, now.weather, regiment.level), trace.replacements)
                )
        fixed = [
            Burst(depot.cell, depot.rules.going, depot.rules.burst, depot.rules.replacements)
            for depot in working
            if country in depot.countries
        ]
        net = {
            cell: SUPPLIED | BY_STRONGPOINT
            for cell, fort in state.forts.items()
            if fort.side == side and fort.kind.supplied
        }
        by_truck = spread(state, tolls, hauled)
        net |= {cell: flags | BY_TRUCK for cell, flags in by_truck.items()}
        state.supply[country] = net | {
            cell: flags | by_truck.get(cell, 0) for cell, flags in spread(state, tolls, fixed).items()
        }


def resupply(state: OperationalState, regiment: Regiment) -> None:
    """All its bullets and, once a turn, its regular OPs."""
    percent = state.allotment(regiment.country).supply * state.armies[regiment.side].supply_percent
    regiment.bullets = regiment.kind.bullets
    regiment.supplied = True
    regiment.received = 2 * (regiment.kind.resupply * percent // 10_000)
