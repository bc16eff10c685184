"""The order of play: days, and each country's turn in them."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.skirmish.mechanics import capture, press, reinforcements, repairs, spotting, weather
from engine.rules.skirmish.mechanics.trigger_host import SkirmishTriggerHost
from engine.rules.skirmish.schema.events import CountryFacts, DeclarationFacts, FinishedFacts, IdleFacts, TurnFacts
from engine.rules.skirmish.state.game_state import SkirmishState, Slot, TurnState


def _divisions(state: SkirmishState, country: str) -> tuple[str, ...]:
    """A country's divisions that have units in the game, in the order of battle."""
    return tuple(dict.fromkeys(vehicle.division for vehicle in state.vehicles.values() if vehicle.country == country))


def _draw_slots(state: SkirmishState) -> list[Slot]:
    """Roll for the order of play, in which the sides alternate from a random country, of any side that goes first.

    A side that has fewer countries gets as many turns, and each country deals its divisions among its own.
    """
    divisions = {country: _divisions(state, country) for country in state.territories.at_war}
    undrawn = [country for country in divisions if divisions[country]]
    countries_by_side: dict[str, list[str]] = {}
    while undrawn:
        country = undrawn.pop(state.dice.roll(len(undrawn)) - 1)
        countries_by_side.setdefault(state.territories.at_war[country], []).append(country)
    first = state.scenario.about.first
    if first in countries_by_side:
        countries_by_side = {first: countries_by_side[first]} | countries_by_side
    turns_a_side = max(map(len, countries_by_side.values()))
    slots = []
    for turn in range(turns_a_side):
        for countries in countries_by_side.values():
            turns_had, place = divmod(turn, len(countries))
            turns_in_all = len(range(place, turns_a_side, len(countries)))
            country = countries[place]
            dealt = divisions[country][turns_had::turns_in_all]
            if dealt:
                slots.append(Slot(country, dealt))
    return slots


def begin(state: SkirmishState) -> Iterator[Event]:
    """Start a game, and run up to its first decision."""
    state.slots = _draw_slots(state)
    state.weather = state.climate.first_day or weather.draw(state, 1)
    state.turn = 0 if state.settings.free_setup else 1
    yield state.public("declaration", DeclarationFacts(order=[slot.country for slot in state.slots]))
    yield press.edition(state, 0)
    if state.settings.free_setup:
        state.now.phase = "setup"
    else:
        yield from _play_on_from(state, 0)


def confirm_setup(state: SkirmishState) -> Iterator[Event]:
    """Pass the set-up on to the next country or, after the last, begin the war."""
    yield state.public("ready", CountryFacts(country=state.country))
    state.now.slot += 1
    if state.now.slot == len(state.slots):
        state.turn = 1
        yield from _play_on_from(state, 0)


def end_turn(state: SkirmishState) -> Iterator[Event]:
    yield from _play_on_from(state, state.now.slot + 1)


def _play_on_from(state: SkirmishState, slot: int) -> Iterator[Event]:
    """Run to the first turn, from a slot on, in which there is anything to decide."""
    while not state.ending:
        if slot == len(state.slots):
            yield from _end_day(state)
            slot = 0
            continue
        state.now = TurnState(slot)
        if slot == 0:
            yield state.public("turn", TurnFacts(weather=state.weather))
            yield from spotting.look_around(state)
            yield from SkirmishTriggerHost(state).begin_turn()
            capture.end_if_decided(state)
        if state.ending:
            return
        if state.special.questions:
            # An answer may bring units on for this very turn, or take them away.
            state.now.phase = "question"
            return
        yield from _open_turn(state)
        if _has_decision(state):
            return
        slot += 1


def _has_decision(state: SkirmishState) -> bool:
    return state.now.phase == "return" or bool(state.acting())


def _open_turn(state: SkirmishState) -> Iterator[Event]:
    """Begin a country's turn with its reinforcements. One that has nothing on the map gets no turn."""
    state.now.phase = "orders"
    yield from SkirmishTriggerHost(state).roll_for_released(vehicle.formation for vehicle in state.in_turn())
    yield from reinforcements.arrive(state)
    if not any(vehicle.is_on_map for vehicle in state.in_turn()):
        return
    yield state.public("go", CountryFacts(country=state.country))
    yield from offer_returns(state)
    if not _has_decision(state):
        facts = IdleFacts(country=state.country)
        yield state.dispatch("idle", state.country, facts, others_see=facts)


def after_effects(state: SkirmishState) -> Iterator[Event]:
    """Bring the game to a sound decision, after whatever triggers or a player's answer have done."""
    capture.end_if_decided(state)
    if state.ending:
        return
    if state.now.phase == "question" and not state.special.questions:
        yield from _open_turn(state)
        if not _has_decision(state):
            yield from end_turn(state)
    elif state.now.phase == "return" and repairs.finished(state) is None:
        state.now.phase = "orders"


def offer_returns(state: SkirmishState) -> Iterator[Event]:
    """Announce the next unit that is ready to return or, with none, go on to the movement orders."""
    vehicle = repairs.finished(state)
    if vehicle is None:
        state.now.phase = "orders"
        return
    state.now.phase = "return"
    # The spaces that it is offered would show where a hidden enemy stands among them.
    radius = state.grid.distance(state.grid.hex(vehicle.cell), state.grid.hex(repairs.exits(state, vehicle)[0]))
    yield from spotting.search(state, vehicle.side, [vehicle.cell], radius)
    marker = state.territories.installation_at[vehicle.cell].id
    yield state.dispatch("finished", state.country, FinishedFacts(unit=vehicle.id, marker=marker, work=vehicle.status))


def _end_day(state: SkirmishState) -> Iterator[Event]:
    """Settle morale and tomorrow's weather and print the paper, or else end the war after its last day."""
    yield from SkirmishTriggerHost(state).end_turn()
    if state.ending:
        return
    if not state.gets_another_turn():
        state.end("The last day has passed, and both sides still stand.")
        return
    for country, balance in state.balances.items():
        if balance > 0:
            state.shift_morale(country, state.settings.morale.day)
        elif balance < 0:
            state.shift_morale(country, -state.settings.morale.day)
    state.weather = weather.draw(state, state.turn + 1)
    yield press.edition(state, state.turn)
    state.standings.append(list(state.scores().values()))
    state.turn += 1
    state.clear_deeds()
