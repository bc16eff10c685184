"""What is left of the forces for the next scenario of a campaign."""

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.rules.tactical.schema.record_fields import BEST_RATING, Establishment
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def _after_replacements(state: TacticalState, dice: Dice, left: int, lost: int) -> int:
    """How many pieces a unit has once each that it lost has rolled to be replaced."""
    chance = state.settings.carry_over.replacement / 100
    return left + sum(dice.chance(chance) for _ in range(lost))


def _refitted(state: TacticalState, record: Unit, pieces_left: int, carriers_left: int, dice: Dice) -> Unit | None:
    """A unit with its replacements, or None if it has nothing. Transports with nobody to carry become the unit."""
    start = TacticalUnit.of(record, state.unit_types)
    pieces_given, carriers_given = state.merged.get(record.id, [0, 0])
    pieces = _after_replacements(state, dice, pieces_left, lost=start.pieces - pieces_given - pieces_left)
    carriers = _after_replacements(state, dice, carriers_left, lost=start.carriers - carriers_given - carriers_left)
    if not pieces and not carriers:
        return None
    if not pieces:
        equipment = start.carrier or start.unit_type
        return record.with_data(equipment=equipment.id, pieces=carriers, transport=None, transports=0, mounted=False)
    transport = start.carrier.id if start.carrier and carriers else None
    mounted = transport is not None and Establishment.model_validate(record.data).mounted
    return record.with_data(
        equipment=start.unit_type.id, pieces=pieces, transport=transport, transports=carriers, mounted=mounted
    )


def veterans(state: TacticalState, dice: Dice) -> tuple[list[Formation], list[Unit]]:
    """Both sides' formations and units as they would start the next battle.

    Each lost piece may be replaced, and a formation with survivors may gain morale. All damage is repaired. A unit
    that was destroyed is rebuilt without its leader.
    """
    scenario = state.scenario
    in_game = {unit.id: unit for unit in (*state.units.values(), *state.reserve)}
    units = []
    with_survivors = set()
    for record in scenario.units.values():
        if record.formation not in state.seat_of:
            continue
        pieces, carriers = state.departed.get(record.id, [0, 0])
        if record.id in in_game:
            pieces += in_game[record.id].pieces
            carriers += in_game[record.id].carriers
        if pieces or carriers:
            with_survivors.add(record.formation)
        if record.leader and record.id not in in_game and not state.has_departed(record.id):
            record = record.but(leader=None)
        refitted = _refitted(state, record, pieces, carriers, dice)
        if refitted:
            units.append(refitted)
    formations = []
    for id in state.seat_of:
        morale = state.ratings[id].morale
        if id in with_survivors and dice.chance(state.settings.carry_over.seasoning / 100):
            morale = min(morale + 1, BEST_RATING)
        formations.append(scenario.formations[id].with_data(morale=morale))
    return formations, units
