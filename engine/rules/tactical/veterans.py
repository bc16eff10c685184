"""What is left of the forces for the next scenario of a campaign."""

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.declared import BEST_RATING, Establishment
from engine.rules.tactical.troops import Troop


def veterans(battle: Battle, dice: Dice) -> tuple[list[Formation], list[Unit]]:
    """Each lost piece may be replaced, and a formation with survivors may gain morale. All damage is repaired."""
    rules, scenario, units, surviving = battle.settings.carry_over, battle.scenario, list[Unit](), set[str]()
    present = {troop.id: troop for troop in (*battle.troops.values(), *battle.reserve)}
    for unit in scenario.units.values():
        if unit.formation not in battle.seat_of:
            continue
        given, start = Establishment.model_validate(unit.data), Troop.of(unit, battle.kits)
        left = list(battle.departed.get(unit.id, [0, 0]))
        if troop := present.get(unit.id):
            left = [left[0] + troop.pieces, left[1] + troop.carriers]
        surviving |= {unit.formation} if any(left) else set()
        merged = battle.merged.get(unit.id, [0, 0])
        pieces, carriers = (
            now + sum(dice.chance(rules.replacement / 100) for _ in range(was - gave - now))
            for was, gave, now in zip((start.pieces, start.carriers), merged, left, strict=True)
        )
        if pieces or carriers:
            kit, carrier = (start.kit, start.carrier) if pieces or not start.carrier else (start.carrier, None)
            carriers, pieces = (carriers, pieces) if pieces else (0, carriers)
            transport = carrier.id if carrier and carriers else None
            units.append(
                unit.with_data(
                    equipment=kit.id,
                    pieces=pieces,
                    transport=transport,
                    transports=carriers,
                    mounted=given.mounted and bool(transport),
                )
            )
    formations = []
    for id in battle.seat_of:
        seasoned = id in surviving and dice.chance(rules.seasoning / 100)
        formations.append(
            scenario.formations[id].with_data(morale=min(battle.ratings[id].morale + seasoned, BEST_RATING))
        )
    return formations, units
