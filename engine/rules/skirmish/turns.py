"""The order of play: days, and each country's turn in them."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.skirmish import press, workshops
from engine.rules.skirmish.settings import WEATHERS, Weather
from engine.rules.skirmish.stage import SkirmishStage
from engine.rules.skirmish.war import Ledger, Slot, War


def _draw_slots(war: War) -> list[Slot]:
    """The sides alternate from a random country. One with fewer countries shares its divisions among its turns."""
    divisions: dict[str, dict[str, None]] = {}
    for one in war.vehicles.values():
        divisions.setdefault(one.country, {})[one.division] = None
    waiting, sides = [id for id in war.realm.at_war if id in divisions], dict[str, list[str]]()
    while waiting:
        country = waiting.pop(war.dice.roll(len(waiting)) - 1)
        sides.setdefault(war.realm.at_war[country], []).append(country)
    turns, slots = max(map(len, sides.values())), []
    for turn in range(turns):
        for countries in sides.values():
            share, place = divmod(turn, len(countries))
            shares = len(range(place, turns, len(countries)))
            slots.append(Slot(countries[place], tuple(divisions[countries[place]])[share::shares]))
    return [slot for slot in slots if slot.divisions]


def _draw_weather(war: War) -> Weather:
    return war.dice.pick([weather for weather in WEATHERS for _ in range(getattr(war.climate, weather))])


def begin(war: War) -> Iterator[Event]:
    war.slots, war.weather = _draw_slots(war), war.climate.first_day or _draw_weather(war)
    war.turn = int(not war.settings.free_setup)
    yield war.public("declaration", {"order": [slot.country for slot in war.slots]})
    yield press.edition(war, 0)
    if war.settings.free_setup:
        war.now.phase = "setup"
    else:
        yield from _run_on(war, 0)


def confirm_setup(war: War) -> Iterator[Event]:
    yield war.public("ready", {"country": war.country})
    war.now.slot += 1
    if war.now.slot == len(war.slots):
        war.turn = 1
        yield from _run_on(war, 0)


def end_turn(war: War) -> Iterator[Event]:
    yield from _run_on(war, war.now.slot + 1)


def _run_on(war: War, slot: int) -> Iterator[Event]:
    """To the first turn from a slot on in which there is anything to decide."""
    while not war.ending:
        if slot == len(war.slots):
            yield from _evening(war)
            slot = 0
            continue
        war.now = Ledger(slot)
        if not slot:
            yield war.public("turn", {"weather": war.weather})
            yield from SkirmishStage(war).fire()
        if not war.ending and any(one.status != "lost" for one in war.in_turn()):
            yield war.public("go", {"country": war.country})
            yield from call_back(war)
            if war.now.phase == "return" or war.acting():
                return
            yield war.dispatch("idle", war.country, {"country": war.country}, {"country": war.country})
        slot += 1


def call_back(war: War) -> Iterator[Event]:
    """Announce the next unit that is ready to return or, with none, go on to the movement orders."""
    vehicle = workshops.finished(war)
    war.now.phase = "return" if vehicle else "orders"
    if vehicle:
        facts = {"unit": vehicle.id, "marker": war.realm.post_at[vehicle.cell].id, "work": vehicle.status}
        yield war.dispatch("finished", war.country, facts, None)


def _evening(war: War) -> Iterator[Event]:
    if not war.gets_another_turn():
        war.end("The last day has passed, and both sides still stand.")
        return
    for country, balance in press.tally(war).items():
        war.shift_morale(country, war.settings.morale.day * ((balance > 0) - (balance < 0)))
    war.weather = _draw_weather(war)
    yield press.edition(war, war.turn)
    war.standings.append(list(war.scores().values()))
    war.turn, war.deeds = war.turn + 1, []
