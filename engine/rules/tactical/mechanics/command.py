"""Who acts when: initiative under both command rules, deferring and reorganising."""

from collections.abc import Iterator
from fractions import Fraction

from engine.play.events import Event
from engine.rules.tactical.schema.record_fields import BEST_RATING
from engine.rules.tactical.state.game_state import Activation, RollCall, TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def agility(state: TacticalState, formation: str, units: list[TacticalUnit]) -> Fraction:
    """Supply counts only under advanced command."""
    ratings = state.ratings[formation]
    rated = state.morale[formation] + ratings.control + ratings.supply * state.settings.advanced_command
    return Fraction(sum([rated + unit.allowance for unit in units]), len(units))


def reorganise(state: TacticalState) -> Iterator[Event]:
    rules = state.settings.command
    dice = state.dice
    state.reorganising = []
    for id, units in state.formations().items():
        chance = (rules.steady - state.morale[id]) * rules.reorganising / 100
        if chance > 0 and (roll := dice.share()) < chance:
            state.reorganising.append(id)
            rallied = dice.chance(rules.rallying / 100) and state.morale[id] < state.ratings[id].morale
            state.morale[id] += rallied
            for unit in units:
                unit.hold_fire = False
            facts = {"formation": id, "morale": state.morale[id], "rallied": rallied}
            yield state.private(
                "reorganise",
                facts | {"chance": min(chance, 1), "roll": round(roll, 4)},
                to=state.audience(units[0].side),
            )


def line_up(state: TacticalState) -> Iterator[Event]:
    """Settle the order of the turn's goes."""
    formations = state.formations()
    dice = state.dice
    agilities = {id: agility(state, id, units) for id, units in formations.items()}
    if state.settings.advanced_command:
        rolled = {id: own + dice.roll(state.settings.command.agility_die) - 1 for id, own in agilities.items()}
        ties = {id: dice.share() for id in rolled}
        ranked = sorted(rolled, key=lambda id: (-rolled[id], ties[id]))
        state.waiting = [Activation(state.seat_of[id], id) for id in ranked if id not in state.reorganising]
        return
    by_side = [[own for id, own in agilities.items() if formations[id][0].side == side] for side in (0, 1)]
    means = [Fraction(sum(own), max(len(own), 1)) for own in by_side]
    first = dice.roll(2) - 1 if means[0] == means[1] else means.index(max(means))
    state.waiting = [
        Activation(seat) for seat in sorted(state.seat_sides, key=lambda seat: state.seat_sides[seat] != first)
    ]
    facts = {"first": state.sides[first]}
    ratings = {"ratings": {side: round(float(mean), 2) for side, mean in zip(state.sides, means, strict=True)}}
    yield state.by_seat("initiative", facts | ratings, dict.fromkeys(state.seat_sides, facts))


def roll_call(state: TacticalState) -> RollCall:
    """It is kept for as long as it holds."""
    seat, formation = state.waiting[0]
    seat_of = state.seat_of
    reorganising = state.reorganising
    forces = state.forces[state.seat_sides[seat]]
    if state.roll_call.moment != (moment := (state.turn, seat, formation, len(forces), len(state.reserve))):
        addressed = (
            unit for unit in forces if (unit.formation == formation if formation else seat_of[unit.formation] == seat)
        )
        units = [unit for unit in addressed if unit.formation not in reorganising]
        by_pace = sorted([unit for unit in units if not unit.resting], key=lambda unit: -state.paces[unit.id])
        gunners = [
            unit for unit in by_pace if unit.kit.indirect_range or (unit.carrier and unit.carrier.indirect_range)
        ]
        state.roll_call = RollCall(moment, units, by_pace, gunners)
    return state.roll_call


def rest(state: TacticalState, unit: TacticalUnit) -> None:
    call = roll_call(state)
    unit.resting = True
    call.by_pace.remove(unit)
    if unit in call.gunners:
        call.gunners.remove(unit)


def in_communication(state: TacticalState) -> list[TacticalUnit]:
    """The units that can be given orders now."""
    return roll_call(state).units if state.waiting else []


def passing_over(state: TacticalState) -> float:
    """The chance that the active formation, if it defers, does not come up again."""
    units = in_communication(state)
    board = state.scenario.board
    on_roads = sum(bool(board.flat("road")[unit.cell] | board.flat("track")[unit.cell]) for unit in units)
    if on_roads * 2 > len(units):
        return 0
    return min(1, (BEST_RATING - state.ratings[units[0].formation].control) * state.settings.command.passing_over / 100)


def defer(state: TacticalState) -> Event:
    chance = passing_over(state)
    roll = state.dice.share()
    go = state.waiting.pop(0)
    if roll >= chance:
        state.waiting.append(go)
    facts = {"formation": go.formation, "passed_over": roll < chance, "chance": chance, "roll": round(roll, 4)}
    return state.private("defer", facts, to=state.audience(state.seat_sides[go.seat]))
