"""Resolving direct fire, whether it is ordered or a reaction."""

from collections.abc import Iterable, Iterator, Mapping

from engine.grid.hexes import opposite
from engine.play.events import Event
from engine.rules.tactical.mechanics.gunnery import Shots, Volley, reaction, reaction_range
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.losses import PendingLosses
from engine.rules.tactical.mechanics.smoke import pop_smoke
from engine.rules.tactical.schema.events import FireFacts, FireFelt, ShotRolls
from engine.rules.tactical.schema.options import Aspect
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit, is_main_gun


def roll_shots(
    state: TacticalState, shots: Shots, number: int, losses: PendingLosses, distance: int, aspect: Aspect
) -> ShotRolls:
    """Fire up to `number` shots, until nothing is left that they can harm."""
    rolls = []
    share = state.dice.share
    left = losses.left
    for _ in range(number):
        victim, kill_chance = shots.victims[0]
        if not left[victim]:
            victim, kill_chance = shots.victims[-1]
        if not left[victim]:
            break
        # Rolls are recorded to four places. Rounding to a whole number is much quicker than `round(roll, 4)`.
        hit_roll = share()
        if hit_roll >= shots.hit:
            rolls.append([round(hit_roll * 1e4) / 1e4])
            continue
        kill_roll = share()
        rolls.append([round(hit_roll * 1e4) / 1e4, round(kill_chance, 4), round(kill_roll * 1e4) / 1e4])
        penetrates = kill_roll < kill_chance
        if penetrates or shots.weapon.hard_at(distance):
            losses.hit(victim, aspect, penetrates)
    return ShotRolls(weapon=shots.weapon.name, basic=shots.basic, hit=round(shots.hit, 4), rolls=rolls)


def note_fire(
    state: TacticalState, firer: TacticalUnit, racks: Iterable[int], distance: int, uses_ammunition: bool = True
) -> None:
    """Roll for each weapon's ammunition, and remember the range if a main gun fired."""
    settings = state.settings
    may_run_low = uses_ammunition and not settings.simple_ammunition
    for rack in dict.fromkeys(racks):
        if may_run_low and state.dice.chance(settings.supply.depletion / 100):
            firer.ammunition[rack] -= 1
        if is_main_gun(rack):
            firer.gun_fired = True
            firer.last_range = distance


def pay_for_volley(state: TacticalState, firer: TacticalUnit, cell: int, rate: int) -> int:
    """Turn to the target and pay the movement points for a volley. Returns the cost.

    A fraction of a point is rounded up as often as its size. Facing-critical equipment pays again to turn.
    """
    must_turn = "facing_critical" in firer.traits and not state.field.in_front(firer, cell)
    payments = 2 if must_turn else 1
    whole, remainder = divmod(firer.mover.speed, rate)
    cost = 0
    for _ in range(payments):
        cost += whole
        if remainder and state.dice.roll(rate) <= remainder:
            cost += 1
    firer.points = max(0, firer.points - cost)
    firer.volleys += 1
    facing = state.field.bearing(firer.cell, cell)
    if facing != firer.facing and firer.can_turn:
        firer.facing = facing
        state.note_change(firer)
    return cost


def _aspect(state: TacticalState, firer: TacticalUnit, target: TacticalUnit, volley: Volley) -> Aspect:
    if volley.front:
        return "front"
    is_behind = state.field.bearing(target.cell, firer.cell) == opposite(target.facing)
    return "rear" if is_behind else "side"


def fire_volley(
    state: TacticalState, firer: TacticalUnit, target: TacticalUnit, volley: Volley, auto: bool
) -> Iterator[Event]:
    """Fire a volley that has been planned, with all that follows but the enemy's answer."""
    yield from reveal(state, state.stacks[firer.cell])
    state.chronicle.engage([firer], [target])
    cost = pay_for_volley(state, firer, target.cell, volley.rate)
    losses = PendingLosses(state, target)
    aspect = _aspect(state, firer, target, volley)
    rolls = [roll_shots(state, shots, shots.number, losses, volley.distance, aspect) for shots in volley.shots]
    note_fire(state, firer, [shots.rack for shots in volley.shots], volley.distance)
    target.shot_at = True
    felt = FireFelt(target=target.id, at=state.coordinates(target.cell), kills=losses.kills)
    seen = FireFacts(
        target=target.id,
        at=felt["at"],
        kills=losses.kills,
        unit=firer.id,
        origin=state.coordinates(firer.cell),
        auto=auto,
        range=volley.distance,
        front=volley.front,
        misses=volley.misses,
        chance=round(volley.chance, 4),
        shots=rolls,
    )
    facts = seen.copy()
    facts["cost"] = cost
    if firer.leading and firer.leading.hit_bonuses:
        facts["bonuses"] = firer.leading.hit_bonuses
    is_seen = state.is_seen(firer)
    if is_seen:
        volleys_seen = state.intelligence[target.side].observations.volleys
        volleys_seen[firer.id] = volleys_seen.get(firer.id, 0) + 1
    yield state.secret("fire", facts, firer.side, enemy_sees=seen if is_seen else felt)
    yield from losses.settle()
    yield from pop_smoke(state, target)


def find_watchers(
    state: TacticalState, target: TacticalUnit, enemies: Mapping[TacticalUnit, int], steps: int = 0
) -> dict[TacticalUnit, int]:
    """The enemies who might auto-fire at a unit within some steps of where it is, each with its greatest range.

    `enemies` are those to choose among, each with its distance.
    """
    watchers = {}
    for enemy, gap in enemies.items():
        least_gap = gap - steps
        if least_gap <= enemy.direct_range and enemy.points and not enemy.hold_fire:
            greatest_range = reaction_range(state.field, enemy, target)
            if least_gap <= greatest_range:
                watchers[enemy] = greatest_range
    return watchers


def reactions(
    state: TacticalState, target: TacticalUnit, watchers: Mapping[TacticalUnit, int] | None = None
) -> list[Event]:
    """Let each enemy on auto-fire answer one step or volley. Auto-fire itself draws no answer."""
    if not target.alive or not state.is_seen(target):
        return []
    if watchers is None:
        enemies = state.forces[1 - target.side].near(target.cell, state.longest_range)
        watchers = find_watchers(state, target, enemies)
    events: list[Event] = []
    for watcher in state.field.map_cache.ruler.within_their_ranges(target.cell, watchers):
        if target.alive and watcher.alive:
            volley = reaction(state.field, watcher, target)
            if volley:
                events += fire_volley(state, watcher, target, volley, auto=True)
    return events
