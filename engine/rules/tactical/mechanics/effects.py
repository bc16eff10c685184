"""What triggers, and the calendar, do to a tactical game's units, weather and ground."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.terrain import WORKS
from engine.model.triggers import NewTerrain, Shift
from engine.play.events import Event
from engine.play.kernel.shifts import in_steps
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.losses import abandon, destroy
from engine.rules.tactical.mechanics.movement import enter, move_event
from engine.rules.tactical.mechanics.spotting import look
from engine.rules.tactical.schema.events import ShiftFacts, WeatherFacts
from engine.rules.tactical.schema.record_fields import BEST_RATING
from engine.rules.tactical.schema.settings import Environment
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import FULL_LOAD, TacticalUnit
from engine.rules.tactical.state.weather import parts_set_by, weather_in_turn


def bring_forward(state: TacticalState, id: str) -> None:
    """Let a reinforcement arrive as soon as it can."""
    for formation in state.scenario.formations_under(id):
        if formation.id in state.due:
            state.due[formation.id] = state.turn


def withdraw(state: TacticalState, id: str) -> Iterator[Event]:
    """Take a formation's units out of the game at once. They count neither as losses nor as exits."""
    leaving = {formation.id for formation in state.scenario.formations_under(id)}
    for unit in state.reserve:
        if unit.formation in leaving:
            state.departed[unit.id] = [unit.pieces, unit.carriers]
    state.reserve = [unit for unit in state.reserve if unit.formation not in leaving]
    for unit in list(state.units.values()):
        if unit.formation in leaving:
            state.depart(unit)
            yield state.local("withdraw", state.unit_facts(unit), unit)


def _weather_event(state: TacticalState) -> Event:
    weather = state.weather
    facts = WeatherFacts(
        lighting=weather.lighting,
        precipitation=weather.precipitation,
        ground=weather.ground,
        wind=weather.wind,
        wind_direction=weather.wind_direction,
    )
    return state.public("weather", facts)


def change_weather(state: TacticalState, changes: Data) -> Event:
    """Change the weather, and let every unit see what it now can."""
    scenario = state.scenario
    if scenario.about.calendar:
        state.weather_set = sorted(set(state.weather_set).difference(changes) | parts_set_by(scenario, changes))
    weather = Environment.model_validate(state.weather.model_dump() | changes)
    state.weather = weather_in_turn(scenario, weather, state.turn, state.weather_set)
    for unit in state.units.values():
        look(state, unit)
    return _weather_event(state)


def follow_calendar(state: TacticalState) -> Iterator[Event]:
    """As a turn begins, change the light, the ground and the weather as its time and date have them."""
    weather = weather_in_turn(state.scenario, state.weather, state.turn, state.weather_set)
    if weather != state.weather:
        state.weather = weather
        yield _weather_event(state)


def _shifted_formations(state: TacticalState, shift: Shift) -> list[str]:
    scenario = state.scenario
    named = scenario.formations_under(shift.formation) if shift.formation else scenario.formations_of_side(shift.side)
    return [formation.id for formation in named if scenario.side_of(formation) == shift.side]


def _on_the_scale(rating: int) -> int:
    return min(max(rating, 1), BEST_RATING)


def _shift_event(state: TacticalState, kind: str, shift: Shift) -> Event:
    facts = ShiftFacts(side=shift.side, points=in_steps(shift, BEST_RATING))
    if shift.formation:
        facts["formation"] = shift.formation
    return state.secret(kind, facts, state.sides.index(shift.side))


def shift_supply(state: TacticalState, shift: Shift) -> Event:
    """Change some formations' supply ratings, and their units' ammunition by as many tenths."""
    points = in_steps(shift, BEST_RATING)
    formations = _shifted_formations(state, shift)
    for id in formations:
        state.set_supply(id, _on_the_scale(state.ratings[id].supply + points))
    for unit in *state.units.values(), *state.reserve:
        if unit.formation in formations and not state.settings.simple_ammunition:
            unit.ammunition = [min(max(load + points, 0), FULL_LOAD) for load in unit.ammunition]
    return _shift_event(state, "supply", shift)


def shift_morale(state: TacticalState, shift: Shift) -> Event:
    """Change some formations' present morale, which may go above what they started with."""
    for id in _shifted_formations(state, shift):
        state.morale[id] = _on_the_scale(state.morale[id] + in_steps(shift, BEST_RATING))
    return _shift_event(state, "morale", shift)


def _mend_works(state: TacticalState, new: NewTerrain, cell: int) -> None:
    """Make a change to the map's works hold in a hex where play had already changed them."""
    if new.to == "no_works":
        state.hidden_mines.remove(cell)
    for field in state.battlefields:
        if cell not in field.works:
            continue
        if new.to == "no_works":
            field.set_works(cell, field.works[cell] & {"escarpment"})
        elif new.to in WORKS:
            field.set_works(cell, field.works[cell] | {new.to})


def _get_ashore(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    """Move a unit whose bridge has gone to the next hex that is farthest from the enemy, or drown it."""
    field = state.field
    start = unit.cell
    banks = [
        cell
        for cell in field.terrain.beside(start)
        if state.has_room(unit, cell) and field.hex_effects(cell).depth <= unit.mover.mobility.wading
    ]
    if not banks or unit.is_stuck:
        yield from destroy(state, unit, "drowned")
        return
    yield from abandon(state, unit)
    if not unit.alive:
        return
    enemies = state.trackers[unit.side].update().stacks
    bank = max(banks, key=lambda cell: min((field.distance(cell, enemy) for enemy in enemies), default=0))
    on_entering = enter(state, unit, bank)
    yield move_event(state, unit, [start, bank], "retreat")
    yield from on_entering


def fit_to_ground(state: TacticalState, new: NewTerrain | None, cells: list[int]) -> Iterator[Event]:
    """Follow up a change to some cells: to their works, to those who hid or stood there, and to what all can see."""
    for intelligence in state.intelligence:
        intelligence.looks_taken.clear()
    for cell in cells:
        if new:
            _mend_works(state, new, cell)
        effects = state.field.hex_effects(cell)
        for unit in list(state.stacks.at(cell)):
            if not effects.conceals and unit.formation not in state.hidden_formations:
                yield from reveal(state, [unit])
            if not unit.flying and effects.depth > unit.mover.mobility.wading:
                yield from _get_ashore(state, unit)
    for unit in state.units.values():
        look(state, unit)
