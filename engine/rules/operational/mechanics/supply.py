"""Supply: sources work, trucks trace to them, and both burst."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.grid.hexes import Ints
from engine.rules.operational.mechanics import entry_penalties, sources
from engine.rules.operational.schema.definitions import BURST_LEVELS, Truck
from engine.rules.operational.schema.schedules import SUPPLY_PERCENTAGES, WEATHERS, Weather
from engine.rules.operational.state.dispositions import Depot
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import BARRED, Reach
from engine.rules.operational.state.turn_state import ENDED_FOR_GOOD
from engine.rules.operational.state.units import Regiment

# The flags of a supplied cell.
SUPPLIED = 1
REPLACEMENTS = 2
BY_TRUCK = 4
BY_STRONGPOINT = 8

# The levels of a burst.
NO_BURST = 0
MINIMUM = 1
REDUCED = 2
MAXIMUM = 3

_HIGHEST_LEVEL = 200
"""Sources and triggers can raise a supply level to this percentage."""


class Feed(NamedTuple):
    """Something that a truck can trace to."""

    cell: int
    level: int
    """The greatest burst that it allows."""
    replacements: bool


class Trace(NamedTuple):
    """A line of supply from a cell to a feed, and the burst that it allows."""

    level: int
    replacements: bool
    route: list[int]


class Burst(NamedTuple):
    """Supply that spreads from a cell as far as some OPs take it."""

    cell: int
    movement_type: str
    ops: int
    replacements: bool


class TruckTraces(NamedTuple):
    by_truck: dict[Regiment, Trace]
    feeds: list[Feed]
    """What an ordinary truck could trace to: the sources, and the transfer trucks."""


def country_level(state: OperationalState, country: str, change: int = 0) -> int:
    """A country's supply level this turn, in percent, with what sources and triggers add and any further `change`."""
    now = state.now
    added = now.supply_from_sources.get(country, 0) + now.supply_changes.get(country, 0) + change
    return min(max(state.allotment(country).supply + added, 0), _HIGHEST_LEVEL)


def unit_level(state: OperationalState, regiment: Regiment) -> int:
    """A unit's supply level this turn, in percent."""
    return country_level(state, regiment.country, regiment.supply_change)


def trace_allowance(state: OperationalState, regiment: Regiment, truck: Truck) -> float:
    """The OPs that a truck's trace may cost this turn. A supply level between two columns has the lower."""
    in_good_air, in_poor_air = truck.allowances
    allowances = in_good_air if state.good_air else in_poor_air
    columns_reached = bisect_right(SUPPLY_PERCENTAGES, unit_level(state, regiment))
    return allowances[max(columns_reached - 1, 0)]


def burst_ops(truck: Truck, weather: Weather, level: int) -> int:
    """The OPs of a truck's burst at one of the three levels."""
    return truck.bursts[WEATHERS.index(weather)][level - MINIMUM]


def burst_level(regiment: Regiment, trace: Trace) -> int:
    """The burst that a truck makes. With no trace, a crate gives it the minimum."""
    return MINIMUM if regiment.crates and not trace.level else trace.level


def _level_for_cost(truck: Truck, ops: float) -> int:
    if ops < truck.maximum_under:
        return MAXIMUM
    return REDUCED if ops < truck.reduced_under else MINIMUM


class Tracer:
    """Traces to some feeds from any cell or, if `cells` are given, at least from those.

    A trace pays the penalty of each hex that it enters, the feed's included.
    """

    def __init__(
        self,
        state: OperationalState,
        penalties: Ints,
        feeds: Iterable[Feed],
        movement_type: str,
        most_ops: float,
        cells: Sequence[int] = (),
    ) -> None:
        self._penalties = penalties
        # Feeds that give the same are searched from as one.
        starts: dict[tuple[int, bool], dict[int, int]] = {}
        for feed in feeds:
            if feed.level and penalties[feed.cell] < BARRED:
                starts.setdefault((feed.level, feed.replacements), {})[feed.cell] = int(penalties[feed.cell])
        # The search runs backwards, so it also pays for the truck's own hex, which a trace does not.
        budget = int(2 * most_ops) + 2 * state.settings.movement.penalty_cap
        steps = state.steps(movement_type)
        self._reaches = {gives: Reach(steps, penalties, alike, budget, cells) for gives, alike in starts.items()}

    @property
    def cells(self) -> set[int]:
        """The cells from which there may be a trace."""
        return {cell for reach in self._reaches.values() for cell in reach.costs}

    def trace(self, cell: int, most_ops: float, truck: Truck | None = None) -> Trace:
        """The best trace from a cell. For a truck, a long one allows only a smaller burst."""
        best_level = NO_BURST
        best_route = []
        replacements = False
        for (feed_level, feed_replacements), reach in self._reaches.items():
            if cell not in reach.costs:
                continue
            ops = (reach.costs[cell] - self._penalties.item(cell)) / 2
            if ops > most_ops:
                continue
            level = min(feed_level, _level_for_cost(truck, ops)) if truck else feed_level
            if level > best_level:
                best_level = level
                best_route = reach.route(cell)[::-1]
            replacements = replacements or feed_replacements
        return Trace(best_level, replacements, best_route)


def _open_depots(state: OperationalState, side: int, use_stocks: bool) -> list[Depot]:
    """A side's sources that are in their turns, and that the enemy has not stopped."""
    now = state.now
    depots = []
    for depot in state.depots:
        rules = depot.rules
        if depot.side != side or not rules.first <= state.turn <= rules.last:
            continue
        if now.depot_stocks[depot.id] == ENDED_FOR_GOOD:
            continue
        if state.owners[depot.cell] == 1 - side:
            if use_stocks and rules.stopped == "for_good_once_taken" and depot.id in now.working_depots:
                now.depot_stocks[depot.id] = ENDED_FOR_GOOD
            continue
        is_besieged = rules.stopped == "while_enemy_is_adjacent" and state.meets_enemy(depot.cell, side)
        if not is_besieged and not sources.is_shut(state, depot):
            depots.append(depot)
    return depots


def _feed(state: OperationalState, depot: Depot) -> Feed:
    level = BURST_LEVELS.index(getattr(depot.rules, state.now.weather))
    return Feed(depot.cell, level, sources.figures(state, depot).replacements)


def _working_depots(state: OperationalState, side: int, penalties: Ints, use_stocks: bool) -> list[Depot]:
    """A side's sources that work this turn. A dump or drop zone that cannot trace to another kind uses its stock."""
    depots = _open_depots(state, side, use_stocks)
    bases = [depot for depot in depots if not depot.has_stock]
    dumps = [depot for depot in depots if depot.has_stock]
    most_ops = state.settings.logistics.dump_trace
    working = list(bases)
    for dump in dumps:
        base_feeds = [_feed(state, base) for base in bases if set(base.countries) & set(dump.countries)]
        tracer = Tracer(state, penalties, base_feeds, "supply", most_ops, [dump.cell])
        if tracer.trace(dump.cell, most_ops).level:
            working.append(dump)
        elif state.now.depot_stocks[dump.id] > 0:
            working.append(dump)
            if use_stocks:
                state.now.depot_stocks[dump.id] -= 1
    return working


def source_feeds(state: OperationalState, country: str) -> list[Feed]:
    """This turn's sources that may feed a country's trucks."""
    working = set(state.now.working_depots)
    return [
        _feed(state, depot)
        for depot in state.depots
        if depot.id in working and country in depot.countries and sources.figures(state, depot).feeds_trucks
    ]


def _trace_to(
    state: OperationalState, feeds: list[Feed], trucks: dict[Regiment, Truck], penalties: Ints
) -> dict[Regiment, Trace]:
    """The trace of each of some trucks. Those that trace in the same way share a search."""
    traces = {}
    for movement_type in dict.fromkeys(truck.trace for truck in trucks.values()):
        allowances = {
            regiment: trace_allowance(state, regiment, truck)
            for regiment, truck in trucks.items()
            if truck.trace == movement_type
        }
        cells = [regiment.cell for regiment in allowances]
        tracer = Tracer(state, penalties, feeds, movement_type, max(allowances.values()), cells)
        for regiment, most_ops in allowances.items():
            truck = trucks[regiment]
            trace = tracer.trace(regiment.cell, most_ops, truck)
            traces[regiment] = trace._replace(replacements=trace.replacements and truck.replacements)
    return traces


def trace_trucks(state: OperationalState, country: str, side: int, penalties: Ints) -> TruckTraces:
    """The traces of all a country's trucks. Transfer trucks go first, and those that succeed feed the others."""
    trucks = {
        regiment: regiment.kind.truck
        for regiment in state.forces[side]
        if regiment.kind.truck and regiment.country == country and not regiment.afloat
    }
    transfer_trucks = {regiment: truck for regiment, truck in trucks.items() if truck.transfer}
    other_trucks = {regiment: truck for regiment, truck in trucks.items() if not truck.transfer}
    feeds = source_feeds(state, country)
    traces = _trace_to(state, feeds, transfer_trucks, penalties)
    feeds += [Feed(regiment.cell, trace.level, trace.replacements) for regiment, trace in traces.items()]
    traces |= _trace_to(state, feeds, other_trucks, penalties)
    return TruckTraces(traces, feeds)


def spread(state: OperationalState, penalties: Ints, bursts: Sequence[Burst]) -> dict[int, int]:
    """The flags of every cell that some bursts reach. Those of a kind are searched as one."""
    by_kind: dict[tuple[bool, str], list[Burst]] = {}
    for burst in sorted(bursts, key=lambda burst: burst.ops):
        by_kind.setdefault((burst.replacements, burst.movement_type), []).append(burst)
    flags: dict[int, int] = {}
    # Bursts with replacements sort last, so that their flags stand where bursts overlap.
    for (replacements, movement_type), alike in sorted(by_kind.items()):
        longest = alike[-1].ops
        # A shorter burst starts as if it had spent the difference already.
        starts = {burst.cell: 2 * (longest - burst.ops) for burst in alike}
        reach = Reach(state.steps(movement_type), penalties, starts, 2 * longest)
        flags |= dict.fromkeys(reach.costs, SUPPLIED | REPLACEMENTS if replacements else SUPPLIED)
    return flags


def _truck_bursts(state: OperationalState, country: str, side: int, penalties: Ints, use_stocks: bool) -> list[Burst]:
    """Settle the trace, the level and the crates of each of a country's trucks, and list their bursts."""
    bursts = []
    for regiment, trace in trace_trucks(state, country, side, penalties).by_truck.items():
        truck = regiment.kind.truck
        assert truck, "Only trucks have traces."
        regiment.burst_level = burst_level(regiment, trace)
        state.now.traces[regiment.id] = trace.route
        if use_stocks:
            regiment.crates = truck.crates if trace.level else max(regiment.crates - 1, 0)
        if regiment.burst_level:
            ops = burst_ops(truck, state.now.weather, regiment.burst_level)
            bursts.append(Burst(regiment.cell, truck.burst, ops, trace.replacements))
    return bursts


def work_out(state: OperationalState, side: int, use_stocks: bool = True) -> None:
    """Settle a side's supply for its turn. Without `use_stocks`, no crate or stock is used up."""
    now = state.now
    penalties = entry_penalties.for_supply(state, side)
    working = _working_depots(state, side, penalties, use_stocks)
    own_depots = {depot.id for depot in state.depots if depot.side == side}
    now.working_depots = [id for id in now.working_depots if id not in own_depots] + [depot.id for depot in working]
    supplied_forts = [cell for cell, fort in state.forts.items() if fort.side == side and fort.kind.supplied]
    for country in state.countries[side]:
        serving = [(depot.cell, sources.figures(state, depot)) for depot in working if country in depot.countries]
        depot_bursts = [Burst(cell, source.going, source.burst, source.replacements) for cell, source in serving]
        now.supply_from_sources.pop(country, None)
        if added := sum(source.supply for _, source in serving):
            now.supply_from_sources[country] = added
        by_truck = spread(state, penalties, _truck_bursts(state, country, side, penalties, use_stocks))
        # A cell is marked as supplied by a strongpoint or a truck only if nothing better reaches it.
        supplied = dict.fromkeys(supplied_forts, SUPPLIED | BY_STRONGPOINT)
        for cell, flags in by_truck.items():
            supplied[cell] = flags | BY_TRUCK
        for cell, flags in spread(state, penalties, depot_bursts).items():
            supplied[cell] = flags | by_truck.get(cell, 0)
        state.supply[country] = supplied


def scaled_by_supply(state: OperationalState, regiment: Regiment, percent: int = 100) -> int:
    """A percentage of a unit's resupply value in half OPs, allowing for its supply level, its handicap and any snow."""
    level = unit_level(state, regiment)
    handicap = state.side_rules[regiment.side].supply_percent
    winter = state.settings.winter.supply if state.suffers_from_snow(regiment.side) else 100
    # The four percentages are rounded down together, to whole OPs.
    return 2 * (regiment.kind.resupply * percent * level * handicap * winter // 100**4)


def resupply(state: OperationalState, regiment: Regiment) -> None:
    """Give a unit all its bullets and, once a turn, its regular OPs."""
    regiment.bullets = regiment.kind.bullets
    regiment.supplied = True
    # A trigger may have cut its supply since, but cannot take back OPs that it may have spent.
    regiment.received = max(regiment.received, scaled_by_supply(state, regiment))
