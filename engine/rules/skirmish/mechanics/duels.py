"""Fire duels."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from engine.play.events import Event
from engine.rules.skirmish.mechanics import spotting
from engine.rules.skirmish.schema.events import Deed, FireFacts, Result
from engine.rules.skirmish.schema.settings import Band, Duels, Weather
from engine.rules.skirmish.state.game_state import Casualty, SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


class Chances(NamedTuple):
    """The chances of one unit's half of a duel, as percentages."""

    parts: dict[str, int]
    """What the chance to hit is made of, before it is kept within its limits."""
    hit: int
    destroy: int
    """The chance that a hit destroys."""


class _Shot(NamedTuple):
    """A shot that has been rolled for."""

    firer: Vehicle
    target: Vehicle
    chances: Chances
    rolls: list[int]
    result: Result


def modifiers(
    state: SkirmishState, firer: Vehicle, is_known: Callable[[Vehicle], bool] = lambda _: True
) -> dict[str, int]:
    """What the light, a unit's crew and any leader near it add to its chance to hit. Units not known add nothing."""
    settings = state.settings
    parts: dict[str, int] = {}
    light = state.light
    if light != "daylight":
        parts[light] = getattr(settings.duels, light)
    if is_known(firer):
        parts["experience"] = firer.experience * settings.carry_over.hit_per_experience
        if firer.leader and firer.leader.role == "ace":
            parts["ace"] = firer.leader.rating * settings.leaders.ace
    for other in state.leaders:
        is_at_hand = other.side == firer.side and other.status == "active" and is_known(other)
        if other.leader and is_at_hand and distance(state, firer, other) <= settings.leaders.radius:
            parts["leader"] = max(parts.get("leader", 0), other.leader.rating * settings.leaders.leader)
    return {name: figure for name, figure in parts.items() if figure}


def chances(
    rules: Duels,
    distance: int,
    advantage: int,
    aggressor: bool,
    weather: Weather,
    morale: Band,
    more: Mapping[str, int] | None = None,
) -> Chances:
    """The chances of a shot. `advantage` is the firer's firepower less the target's, and `more` its `modifiers`."""
    parts = {
        "range": rules.hit[min(distance, len(rules.hit)) - 1],
        "firepower": rules.hit_per_firepower * advantage,
        "aggressor": rules.aggressor if aggressor else 0,
        "weather": getattr(rules, weather),
        "morale": getattr(rules, morale),
        **(more or {}),
    }
    hit = sum(parts.values())
    destroy = rules.destroy + rules.destroy_per_firepower * advantage
    return Chances(
        parts,
        min(max(hit, rules.least_hit), rules.most_hit),
        min(max(destroy, rules.least_destroy), rules.most_destroy),
    )


def is_sheltered(state: SkirmishState, vehicle: Vehicle) -> bool:
    """Whether a unit stands on a headquarters where no duel can be fought."""
    headquarters = state.headquarters_at(vehicle.cell)
    if headquarters is None:
        return False
    return not state.settings.hq_occupation or headquarters.owner in state.captured


def distance(state: SkirmishState, vehicle: Vehicle, other: Vehicle) -> int:
    return state.grid.distance(state.grid.hex(vehicle.cell), state.grid.hex(other.cell))


def line_refusal(state: SkirmishState, firer: Vehicle, target: Vehicle) -> str | None:
    """Why one unit cannot fire on another from where they stand."""
    if target.side == firer.side:
        return "Allies never fire on each other."
    if target.status != "active" or firer.status != "active":
        return "A unit in a depot or yard can neither fire nor be fired on."
    if is_sheltered(state, firer) or is_sheltered(state, target):
        return "No duel is fought to or from that headquarters."
    spaces = distance(state, firer, target)
    longest = state.type_of(firer).range
    if spaces > longest:
        return f"The range is {spaces}, and it fires only to {longest}."
    return state.ground.fire_refusal(firer.cell, target.cell)


def is_engaged(state: SkirmishState, target: Vehicle) -> bool:
    """Whether a unit has been fired on this turn, and so may not be again."""
    return target.id in state.now.fired_on and not state.settings.concentrated_fire


def targets(state: SkirmishState, firer: Vehicle) -> list[Vehicle]:
    """The enemies that a unit could fire on now."""
    if is_sheltered(state, firer):
        return []
    in_field = [enemy for enemy in state.lines_of_fire(firer) if enemy.status == "active"]
    return [enemy for enemy in in_field if not is_sheltered(state, enemy) and not is_engaged(state, enemy)]


def roll_for_harm(state: SkirmishState, hit: int, destroy: int) -> tuple[list[int], Result]:
    """Roll to hit and, if that does, to destroy. The chances are percentages."""
    to_hit = state.dice.roll(100)
    if to_hit > hit:
        return [to_hit], "unharmed"
    to_destroy = state.dice.roll(100)
    return [to_hit, to_destroy], "destroyed" if to_destroy <= destroy else "damaged"


def _shoot(state: SkirmishState, firer: Vehicle, target: Vehicle, aggressor: bool) -> _Shot:
    advantage = state.type_of(firer).firepower - state.type_of(target).firepower
    spaces = distance(state, firer, target)
    morale = state.band(firer.country)
    odds = chances(state.settings.duels, spaces, advantage, aggressor, state.weather, morale, modifiers(state, firer))
    rolls, result = roll_for_harm(state, odds.hit, odds.destroy)
    return _Shot(firer, target, odds, rolls, result)


def _shot_event(state: SkirmishState, kind: str, shot: _Shot) -> Event:
    """The event of a shot. The enemy is not told its chances, which would give away the firer's morale."""
    public = FireFacts(
        unit=shot.firer.id,
        target=shot.target.id,
        origin=state.coordinates(shot.firer.cell),
        at=state.coordinates(shot.target.cell),
        range=distance(state, shot.firer, shot.target),
        result=shot.result,
        kills=0 if shot.result == "unharmed" else 1,
    )
    facts = public.copy()
    facts["parts"] = shot.chances.parts
    facts["hit"] = shot.chances.hit
    facts["destroy"] = shot.chances.destroy
    facts["rolls"] = shot.rolls
    return state.private(kind, facts, to=state.seats_with(shot.firer.side), others_see=public)


def fight(state: SkirmishState, attacker: Vehicle, defender: Vehicle) -> Iterator[Event]:
    """Fight a duel, and leave its reports to be answered. Both shoot at once, and each side learns the other's type."""
    state.now.announced.remove(attacker.id)
    state.now.fired_on.append(defender.id)
    yield from spotting.expose(state, attacker)
    attacker.revealed = True
    defender.revealed = True
    attack = _shoot(state, attacker, defender, aggressor=True)
    state.chronicle.engage([attacker], [defender])
    yield _shot_event(state, "fire", attack)
    attacker_result: Result = "unharmed"
    if line_refusal(state, defender, attacker) is None:
        reply = _shoot(state, defender, attacker, aggressor=False)
        state.chronicle.engage([defender], [attacker])
        yield _shot_event(state, "return_fire", reply)
        attacker_result = reply.result
    deed = Deed(
        at=state.coordinates(defender.cell),
        countries=[attacker.country, defender.country],
        types=[attacker.type, defender.type],
        results=[attacker_result, attack.result],
    )
    state.record(deed)
    state.casualties = [
        Casualty(attacker.id, attacker_result, attacker=True),
        Casualty(defender.id, attack.result, attacker=False),
    ]
