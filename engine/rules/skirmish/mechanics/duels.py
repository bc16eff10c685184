"""Fire duels."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.skirmish.schema.settings import Band, Duels, Weather
from engine.rules.skirmish.state.game_state import Casualty, Result, SkirmishState, Vehicle


class Shot(NamedTuple):
    """One unit's half of a duel. Its figures are percentages."""

    parts: dict[str, int]
    hit: int
    destroy: int
    """The chance that a hit destroys."""


def shot(rules: Duels, distance: int, edge: int, aggressor: bool, weather: Weather, morale: Band) -> Shot:
    """`edge` is the firer's firepower less the target's."""
    parts = {
        "range": rules.hit[min(distance, len(rules.hit)) - 1],
        "firepower": rules.hit_per_firepower * edge,
        "aggressor": rules.aggressor * aggressor,
        "weather": getattr(rules, weather),
        "morale": getattr(rules, morale),
    }
    destroy = rules.destroy + rules.destroy_per_firepower * edge
    return Shot(
        parts,
        min(max(sum(parts.values()), rules.least_hit), rules.most_hit),
        min(max(destroy, rules.least_destroy), rules.most_destroy),
    )


def is_sheltered(state: SkirmishState, vehicle: Vehicle) -> bool:
    """Whether it stands on a headquarters where no duel can be fought."""
    post = state.headquarters_at(vehicle.cell)
    return post is not None and (not state.settings.hq_occupation or post.owner in state.captured)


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
    if (spaces := distance(state, firer, target)) > (reach := state.types[firer.type].range):
        return f"The range is {spaces}, and it fires only to {reach}."
    return state.ground.fire_refusal(firer.cell, target.cell)


def is_engaged(state: SkirmishState, target: Vehicle) -> bool:
    return target.id in state.now.fired_on and not state.settings.concentrated_fire


def targets(state: SkirmishState, firer: Vehicle) -> list[Vehicle]:
    """The enemies that a unit could fire on now."""
    reach = state.types[firer.type].range
    radius = state.longest_range
    ranges = state.ground.ranges
    return [
        enemy
        for enemy in ([] if is_sheltered(state, firer) else state.enemies(firer.side))
        if ranges(enemy.cell, radius).get(firer.cell, reach + 1) <= reach
        and not (is_sheltered(state, enemy) or is_engaged(state, enemy))
    ]


def _shoot(state: SkirmishState, firer: Vehicle, target: Vehicle, aggressor: bool) -> Data:
    edge = state.types[firer.type].firepower - state.types[target.type].firepower
    aim = shot(
        state.settings.duels, distance(state, firer, target), edge, aggressor, state.weather, state.band(firer.country)
    )
    rolls = [state.dice.roll(100)]
    rolls += [state.dice.roll(100)] if rolls[0] <= aim.hit else []
    result: Result = "unharmed" if len(rolls) == 1 else "destroyed" if rolls[1] <= aim.destroy else "damaged"
    return aim._asdict() | {"rolls": rolls, "result": result}


def fight(state: SkirmishState, attacker: Vehicle, defender: Vehicle) -> Iterator[Event]:
    """Both shoot at once, and each side learns the other's type. It learns nothing of the other's morale."""
    state.now.announced.remove(attacker.id)
    state.now.fired_on.append(defender.id)
    attacker.revealed = defender.revealed = True
    shots = [(attacker, defender, _shoot(state, attacker, defender, True))]
    if line_refusal(state, defender, attacker) is None:
        shots.append((defender, attacker, _shoot(state, defender, attacker, False)))
    results: dict[str, Result] = {attacker.id: "unharmed"}
    results |= {target.id: facts["result"] for _, target, facts in shots}
    for firer, target, facts in shots:
        state.chronicle.engage([firer], [target])
        public = {
            "unit": firer.id,
            "target": target.id,
            "origin": state.coordinates(firer.cell),
            "at": state.coordinates(target.cell),
            "range": distance(state, firer, target),
            "result": facts["result"],
            "kills": int(facts["result"] != "unharmed"),
        }
        kind = "fire" if firer is attacker else "return_fire"
        yield state.private(kind, public | facts, to=state.seats_with(firer.side), others_see=public)
    state.deeds.append(
        {
            "at": state.coordinates(defender.cell),
            "countries": [attacker.country, defender.country],
            "types": [attacker.type, defender.type],
            "results": [results[attacker.id], results[defender.id]],
        }
    )
    state.casualties = [
        Casualty(vehicle.id, results[vehicle.id], vehicle is attacker) for vehicle in (attacker, defender)
    ]
