"""Fire duels."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.skirmish.settings import Band, Duels, Weather
from engine.rules.skirmish.war import Casualty, Result, Vehicle, War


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


def is_sheltered(war: War, vehicle: Vehicle) -> bool:
    """Whether it stands on a headquarters where no duel can be fought."""
    post = war.headquarters_at(vehicle.cell)
    return post is not None and (not war.settings.hq_occupation or post.owner in war.captured)


def distance(war: War, one: Vehicle, other: Vehicle) -> int:
    return war.grid.distance(war.grid.hex(one.cell), war.grid.hex(other.cell))


def line_refusal(war: War, firer: Vehicle, target: Vehicle) -> str | None:
    """Why one unit cannot fire on another from where they stand."""
    if target.side == firer.side:
        return "Allies never fire on each other."
    if target.status != "active" or firer.status != "active":
        return "A unit in a depot or yard can neither fire nor be fired on."
    if is_sheltered(war, firer) or is_sheltered(war, target):
        return "No duel is fought to or from that headquarters."
    if (spaces := distance(war, firer, target)) > (reach := war.types[firer.type].range):
        return f"The range is {spaces}, and it fires only to {reach}."
    return war.ground.fire_refusal(firer.cell, target.cell)


def is_engaged(war: War, target: Vehicle) -> bool:
    return target.id in war.now.fired_on and not war.settings.concentrated_fire


def targets(war: War, firer: Vehicle) -> list[Vehicle]:
    """The enemies that a unit could fire on now."""
    reach, radius, ranges = war.types[firer.type].range, war.longest_range, war.ground.ranges
    return [
        enemy
        for enemy in ([] if is_sheltered(war, firer) else war.enemies(firer.side))
        if ranges(enemy.cell, radius).get(firer.cell, reach + 1) <= reach
        and not (is_sheltered(war, enemy) or is_engaged(war, enemy))
    ]


def _shoot(war: War, firer: Vehicle, target: Vehicle, aggressor: bool) -> Data:
    edge = war.types[firer.type].firepower - war.types[target.type].firepower
    aim = shot(war.settings.duels, distance(war, firer, target), edge, aggressor, war.weather, war.band(firer.country))
    rolls = [war.dice.roll(100)]
    rolls += [war.dice.roll(100)] if rolls[0] <= aim.hit else []
    result: Result = "unharmed" if len(rolls) == 1 else "destroyed" if rolls[1] <= aim.destroy else "damaged"
    return aim._asdict() | {"rolls": rolls, "result": result}


def fight(war: War, attacker: Vehicle, defender: Vehicle) -> Iterator[Event]:
    """Both shoot at once, and each side learns the other's type. It learns nothing of the other's morale."""
    war.now.announced.remove(attacker.id)
    war.now.fired_on.append(defender.id)
    attacker.revealed = defender.revealed = True
    shots = [(attacker, defender, _shoot(war, attacker, defender, True))]
    if line_refusal(war, defender, attacker) is None:
        shots.append((defender, attacker, _shoot(war, defender, attacker, False)))
    results: dict[str, Result] = {attacker.id: "unharmed"}
    results |= {target.id: facts["result"] for _, target, facts in shots}
    for firer, target, facts in shots:
        war.chronicle.engage([firer], [target])
        public = {
            "unit": firer.id,
            "target": target.id,
            "origin": war.coordinates(firer.cell),
            "at": war.coordinates(target.cell),
            "range": distance(war, firer, target),
            "result": facts["result"],
            "kills": int(facts["result"] != "unharmed"),
        }
        kind = "fire" if firer is attacker else "return_fire"
        yield war.private(kind, public | facts, to=war.seats_with(firer.side), others_see=public)
    war.deeds.append(
        {
            "at": war.coordinates(defender.cell),
            "countries": [attacker.country, defender.country],
            "types": [attacker.type, defender.type],
            "results": [results[attacker.id], results[defender.id]],
        }
    )
    war.casualties = [Casualty(one.id, results[one.id], one is attacker) for one in (attacker, defender)]
