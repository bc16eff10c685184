"""Capturing headquarters, and the end of the war."""

from collections.abc import Iterator

from engine.model.words import counted
from engine.play.endings import nothing_left
from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.skirmish.declared import DEPOT, YARD
from engine.rules.skirmish.war import Vehicle, War
from engine.rules.skirmish.workshops import write_off


def refusal(war: War, vehicle: Vehicle) -> str | None:
    post = war.headquarters_at(vehicle.cell)
    if post is None or post.owner in war.captured:
        return "It is not on an enemy headquarters that still stands."
    wait = vehicle.day + war.settings.hq_occupation - war.turn
    return f"It must hold the headquarters for {counted(wait, 'more day')} first." if wait > 0 else None


def capture(war: War, vehicle: Vehicle) -> Iterator[Event]:
    """It always succeeds. Whatever is in the country's depots, or its alliance's yard, is lost with it."""
    country, realm = war.realm.post_at[vehicle.cell].owner or "", war.realm
    war.now.announced.remove(vehicle.id)
    war.captured[country] = vehicle.country
    war.shift_morale(vehicle.country, war.settings.morale.capture)
    war.shift_morale(country, -war.settings.morale.capture)
    war.deeds.append({"at": war.coordinates(vehicle.cell), "countries": [vehicle.country, country]})
    yield war.about("capture", vehicle, {"country": country, "at": war.coordinates(vehicle.cell), "kills": 3})
    for post in *realm.of_kind(DEPOT, country), *realm.of_kind(YARD, realm.at_war[country]):
        if post.cell in war.occupants:
            yield write_off(war, war.occupants[post.cell], "captured")


def decide(war: War) -> None:
    """End the war if a side has lost every headquarters, or has no unit left that is active or recovering."""
    sides = war.scenario.sides
    fallen = [side for side in sides if war.captured.keys() >= set(war.realm.members(side))]
    spent = sides.keys() - {one.side for one in war.occupants.values()}
    if len(spent) == len(sides):
        war.end(nothing_left([side.title for side in sides.values()]))
    elif beaten := next(iter(fallen or spent), None):
        name = sides[beaten].title
        (victor,) = sides.keys() - {beaten}
        war.end(f"No headquarters is left to {name}." if fallen else nothing_left([name]), victor)


def outcome(war: War) -> Outcome:
    return war.outcome(
        war.victor,
        "Victory" if war.victor else "Draw",
        losses=[war.firepower(side, "lost") for side in war.sides],
        sources=[war.sources(side) for side in war.sides],
    )
