"""The order of play: days, and each country's turn in them."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.skirmish.mechanics import press, repairs
from engine.rules.skirmish.mechanics.trigger_host import SkirmishTriggerHost
from engine.rules.skirmish.schema.settings import WEATHERS, Weather
from engine.rules.skirmish.state.game_state import SkirmishState, Slot, TurnState


def _draw_slots(state: SkirmishState) -> list[Slot]:
    """The sides alternate from a random country. One with fewer countries shares its divisions among its turns."""
    divisions: dict[str, dict[str, None]] = {}
    for vehicle in state.vehicles.values():
        divisions.setdefault(vehicle.country, {})[vehicle.division] = None
    waiting = [id for id in state.territories.at_war if id in divisions]
    sides = dict[str, list[str]]()
    while waiting:
        country = waiting.pop(state.dice.roll(len(waiting)) - 1)
        sides.setdefault(state.territories.at_war[country], []).append(country)
    turns = max(map(len, sides.values()))
    slots = []
    for turn in range(turns):
        for countries in sides.values():
            share, place = divmod(turn, len(countries))
            shares = len(range(place, turns, len(countries)))
            slots.append(Slot(countries[place], tuple(divisions[countries[place]])[share::shares]))
    return [slot for slot in slots if slot.divisions]


def _draw_weather(state: SkirmishState) -> Weather:
    return state.dice.pick([weather for weather in WEATHERS for _ in range(getattr(state.climate, weather))])


def begin(state: SkirmishState) -> Iterator[Event]:
    state.slots, state.weather = _draw_slots(state), state.climate.first_day or _draw_weather(state)
    state.turn = int(not state.settings.free_setup)
    yield state.public("declaration", {"order": [slot.country for slot in state.slots]})
    yield press.edition(state, 0)
    if state.settings.free_setup:
        state.now.phase = "setup"
    else:
        yield from _run_on(state, 0)


def confirm_setup(state: SkirmishState) -> Iterator[Event]:
    yield state.public("ready", {"country": state.country})
    state.now.slot += 1
    if state.now.slot == len(state.slots):
        state.turn = 1
        yield from _run_on(state, 0)


def end_turn(state: SkirmishState) -> Iterator[Event]:
    yield from _run_on(state, state.now.slot + 1)


def _run_on(state: SkirmishState, slot: int) -> Iterator[Event]:
    """To the first turn from a slot on in which there is anything to decide."""
    while not state.ending:
        if slot == len(state.slots):
            yield from _evening(state)
            slot = 0
            continue
        state.now = TurnState(slot)
        if not slot:
            yield state.public("turn", {"weather": state.weather})
            yield from SkirmishTriggerHost(state).fire()
        if not state.ending and any(vehicle.status != "lost" for vehicle in state.in_turn()):
            yield state.public("go", {"country": state.country})
            yield from call_back(state)
            if state.now.phase == "return" or state.acting():
                return
            yield state.dispatch("idle", state.country, {"country": state.country}, {"country": state.country})
        slot += 1


def call_back(state: SkirmishState) -> Iterator[Event]:
    """Announce the next unit that is ready to return or, with none, go on to the movement orders."""
    vehicle = repairs.finished(state)
    state.now.phase = "return" if vehicle else "orders"
    if vehicle:
        facts = {"unit": vehicle.id, "marker": state.territories.post_at[vehicle.cell].id, "work": vehicle.status}
        yield state.dispatch("finished", state.country, facts, None)


def _evening(state: SkirmishState) -> Iterator[Event]:
    if not state.gets_another_turn():
        state.end("The last day has passed, and both sides still stand.")
        return
    for country, balance in press.tally(state).items():
        state.shift_morale(country, state.settings.morale.day * ((balance > 0) - (balance < 0)))
    state.weather = _draw_weather(state)
    yield press.edition(state, state.turn)
    state.standings.append(list(state.scores().values()))
    state.turn = state.turn + 1
    state.deeds = []
