"""What pointing at a hex would order, and what to expect of it."""

from collections.abc import Iterable

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.views import Preview
from engine.rules.skirmish import capture, duels, movement, workshops
from engine.rules.skirmish.decisions import capture_warning
from engine.rules.skirmish.handlers import refusal
from engine.rules.skirmish.intelligence import Intelligence
from engine.rules.skirmish.orders import AnnounceAll, Capture, Fire, Move, Place, Repair, Return
from engine.rules.skirmish.war import Vehicle, War

_NO_MORE_MOVES = "Movement will end, and every unit that has something to fire on will be announced."


def _span(percentages: Iterable[int]) -> str:
    figures = sorted(percentages)
    return f"{figures[0]}%" if figures[0] == figures[-1] else f"{figures[0]}–{figures[-1]}%"


def odds(war: War, intel: Intelligence, firer: Vehicle, target: Vehicle) -> str:
    """Against a concealed enemy, each chance is a span over the types that it may be."""
    rules, spaces, own = war.settings.duels, duels.distance(war, firer, target), war.types[firer.type]
    ours, theirs = [], []
    for kind in intel.types(target):
        edge = own.firepower - kind.firepower
        ours.append(duels.shot(rules, spaces, edge, True, war.weather, intel.morale(firer.country)).hit)
        answers = spaces <= kind.range and not war.ground.fire_refusal(target.cell, firer.cell)
        theirs.append(answers * duels.shot(rules, spaces, -edge, False, war.weather, intel.morale(target.country)).hit)
    reply = f"it hits back {_span(theirs)} if its morale is steady" if any(theirs) else "it cannot fire back"
    return f"we hit {_span(ours)}, and {reply}"


def _shots(war: War, intel: Intelligence, vehicle: Vehicle, at: Hex) -> list[Preview]:
    target, firing = war.occupants.get(war.grid.cell(at)), war.now.phase == "fire"
    if target is vehicle and capture.refusal(war, vehicle) is None:
        text, warning = "Fire on the headquarters", capture_warning(war, vehicle)
        shot: Capture | Fire = Capture(unit=vehicle.id)
    elif target in duels.targets(war, vehicle) and target:
        spaces, chances = duels.distance(war, vehicle, target), odds(war, intel, vehicle, target)
        enemy = intel.name(target) + f" of {war.scenario.countries[target.country].title}" * intel.knows(target)
        text = f"Fire at range {spaces}: {chances}"
        warning = f"{intel.name(vehicle)} will fire on {enemy}, at range {spaces}.\n{chances.capitalize()}."
        shot = Fire(unit=vehicle.id, target=target.id)
    else:
        return []
    if firing:
        return [Preview(shot, text, hostile=True, warning=warning)]
    return [Preview(AnnounceAll(), f"End movement and announce fire\n{text}", hostile=True, warning=_NO_MORE_MOVES)]


def at_hex(war: War, intel: Intelligence, vehicle: Vehicle | None, at: Hex) -> list[Preview]:
    """For the seat that is deciding."""
    phase, offered = war.now.phase, list[Preview]()
    if at not in war.grid:
        return []
    if war.casualties:
        posts = workshops.offers(war, war.casualties[0]) if war.casualties[0].result == "damaged" else []
        return [Preview(Repair(depot=one.id), "Repair it here") for one in posts if one.cell == war.grid.cell(at)]
    if phase == "return":
        offered = [Preview(Return(to=at), "Bring it out here")]
    elif vehicle and phase == "setup":
        offered = [Preview(Place(unit=vehicle.id, to=at), "Set it up here")]
    elif vehicle and phase in ("move", "fire"):
        offered = _shots(war, intel, vehicle, at)
        if phase == "move" and (way := movement.way_to(war, vehicle, war.grid.cell(at))):
            text = f"Move here: {way.moves} of {counted(war.now.moves.get(vehicle.division, 0), 'move')}"
            path = tuple(map(war.grid.hex, (vehicle.cell, *way.cells)))
            offered.append(Preview(Move(unit=vehicle.id, to=at), text, path))
    return [preview for preview in offered if refusal(war, preview.order) is None]
