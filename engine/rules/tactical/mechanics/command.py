"""Who acts when: initiative under both command rules, deferring and reorganising."""

from collections.abc import Iterator
from fractions import Fraction

from engine.play.events import Event
from engine.rules.tactical.schema.events import DeferFacts, InitiativeFacts, ReorganiseFacts
from engine.rules.tactical.schema.record_fields import BEST_RATING
from engine.rules.tactical.state.activation import Activation, ActiveUnits
from engine.rules.tactical.state.game_state import SIDES, TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def agility(state: TacticalState, formation: str, units: list[TacticalUnit]) -> Fraction:
    """A formation's morale, control and mean speed together. Under advanced command its supply counts too."""
    ratings = state.ratings[formation]
    rated = state.morale[formation] + ratings.control
    if state.settings.advanced_command:
        rated += ratings.supply
    return Fraction(sum([rated + unit.allowance for unit in units]), len(units))


def reorganise(state: TacticalState) -> Iterator[Event]:
    """Roll for each formation of low morale to spend the turn reorganising, and then to regain a point."""
    rules = state.settings.command
    dice = state.dice
    state.reorganising = []
    for id, units in state.formations().items():
        chance = (rules.steady - state.morale[id]) * rules.reorganising / 100
        if chance <= 0:
            continue
        roll = dice.share()
        if roll >= chance:
            continue
        state.reorganising.append(id)
        rallied = dice.chance(rules.rallying / 100) and state.morale[id] < state.ratings[id].morale
        if rallied:
            state.morale[id] += 1
        for unit in units:
            unit.hold_fire = False
        facts = ReorganiseFacts(
            formation=id, morale=state.morale[id], rallied=rallied, chance=min(chance, 1), roll=round(roll, 4)
        )
        yield state.secret("reorganise", facts, units[0].side)


def line_up(state: TacticalState) -> Iterator[Event]:
    """Settle the order of the turn's activations."""
    agilities = {id: agility(state, id, units) for id, units in state.formations().items()}
    if state.settings.advanced_command:
        _line_up_formations(state, agilities)
    else:
        yield _line_up_sides(state, agilities)


def _line_up_formations(state: TacticalState, agilities: dict[str, Fraction]) -> None:
    dice = state.dice
    die = state.settings.command.agility_die
    rolled = {id: agility + dice.roll(die) - 1 for id, agility in agilities.items()}
    tie_breaks = {id: dice.share() for id in rolled}
    ranked = sorted(rolled, key=lambda id: (-rolled[id], tie_breaks[id]))
    state.waiting = [Activation(state.seat_of[id], id) for id in ranked if id not in state.reorganising]
    # A side that is to move first has only the first go, with its most agile formation.
    for place, activation in enumerate(state.waiting):
        if state.seat_sides[activation.seat] == state.first_side:
            state.waiting.insert(0, state.waiting.pop(place))
            break


def _line_up_sides(state: TacticalState, agilities: dict[str, Fraction]) -> Event:
    """Unless the scenario says, the side whose formations are the more agile acts first, and a die settles a tie."""
    means = []
    for side in SIDES:
        own = [agility for id, agility in agilities.items() if state.members[id][0].side == side]
        means.append(Fraction(sum(own), max(len(own), 1)))
    first = state.first_side
    if first is None:
        first = state.dice.roll(2) - 1 if means[0] == means[1] else means.index(max(means))
    seats = [*state.side_seats[first], *state.side_seats[1 - first]]
    state.waiting = [Activation(seat) for seat in seats]
    ratings = {side: round(float(mean), 2) for side, mean in zip(state.sides, means, strict=True)}
    announced = InitiativeFacts(first=state.sides[first])
    facts = InitiativeFacts(first=state.sides[first], ratings=ratings)
    return state.by_seat("initiative", facts, dict.fromkeys(state.seat_sides, announced))


def active_units(state: TacticalState) -> ActiveUnits:
    """The units of the activation that is under way."""
    activation = state.waiting[0]
    if state.active and state.active.activation == activation and state.active.turn == state.turn:
        return state.active
    seat, formation = activation
    if formation:
        addressed = state.members[formation]
    else:
        addressed = [
            unit for unit in state.forces[state.seat_sides[seat]].units if state.seat_of[unit.formation] == seat
        ]
    reorganising = set(state.reorganising)
    units = [unit for unit in addressed if unit.formation not in reorganising]
    state.active = ActiveUnits(state.turn, activation, units, state.top_speeds)
    return state.active


def _chance_of_passing_over(state: TacticalState) -> float:
    """The chance that the active formation, if it defers, does not come up again. It is none if most are on roads."""
    units = active_units(state).units
    board = state.board
    on_roads = [unit for unit in units if board.flat("road")[unit.cell] or board.flat("track")[unit.cell]]
    if len(on_roads) * 2 > len(units):
        return 0
    control_lacking = BEST_RATING - state.ratings[units[0].formation].control
    return min(1, control_lacking * state.settings.command.passing_over / 100)


def defer(state: TacticalState) -> Event:
    """Put the active formation back to the end of the turn, unless it is passed over."""
    chance = _chance_of_passing_over(state)
    roll = state.dice.share()
    passed_over = roll < chance
    activation = state.waiting.pop(0)
    if not passed_over:
        state.waiting.append(activation)
    facts = DeferFacts(formation=activation.formation, passed_over=passed_over, chance=chance, roll=round(roll, 4))
    return state.secret("defer", facts, state.seat_sides[activation.seat])
