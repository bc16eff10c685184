"""What is left of the forces for the next scenario of a campaign."""

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.rules.tactical.schema.record_fields import BEST_RATING, Establishment
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def veterans(state: TacticalState, dice: Dice) -> tuple[list[Formation], list[Unit]]:
    """Each lost piece may be replaced, and a formation with survivors may gain morale. All damage is repaired."""
    rules = state.settings.carry_over
    scenario = state.scenario
    units = list[Unit]()
    surviving = set[str]()
    present = {troop.id: troop for troop in (*state.units.values(), *state.reserve)}
    for unit in scenario.units.values():
        if unit.formation not in state.seat_of:
            continue
        given = Establishment.model_validate(unit.data)
        start = TacticalUnit.of(unit, state.kits)
        left = list(state.departed.get(unit.id, [0, 0]))
        if troop := present.get(unit.id):
            left = [left[0] + troop.pieces, left[1] + troop.carriers]
        surviving |= {unit.formation} if any(left) else set()
        merged = state.merged.get(unit.id, [0, 0])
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
    for id in state.seat_of:
        seasoned = id in surviving and dice.chance(rules.seasoning / 100)
        formations.append(
            scenario.formations[id].with_data(morale=min(state.ratings[id].morale + seasoned, BEST_RATING))
        )
    return formations, units
