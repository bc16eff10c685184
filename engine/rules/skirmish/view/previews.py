"""What pointing at a hex would order, and what to expect of it."""

from collections.abc import Iterable

from engine.grid.hexes import Hex
from engine.model.words import counted
from engine.play.views import Preview
from engine.rules.skirmish.mechanics import capture, duels, movement, repairs
from engine.rules.skirmish.mechanics.decisions import capture_warning
from engine.rules.skirmish.mechanics.handlers import refusal
from engine.rules.skirmish.mechanics.knowledge import Intelligence
from engine.rules.skirmish.schema.orders import AnnounceAll, Capture, Fire, Move, Place, Repair, Return
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle

_NO_MORE_MOVES = "Movement will end, and every unit that has something to fire on will be announced."


def _span(percentages: Iterable[int]) -> str:
    figures = sorted(percentages)
    return f"{figures[0]}%" if figures[0] == figures[-1] else f"{figures[0]}–{figures[-1]}%"


def odds(state: SkirmishState, intel: Intelligence, firer: Vehicle, target: Vehicle) -> str:
    """Against a concealed enemy, each chance is a span over the types that it may be."""
    rules = state.settings.duels
    spaces = duels.distance(state, firer, target)
    own = state.types[firer.type]
    ours = []
    theirs = []
    for kind in intel.types(target):
        edge = own.firepower - kind.firepower
        ours.append(duels.shot(rules, spaces, edge, True, state.weather, intel.morale(firer.country)).hit)
        answers = spaces <= kind.range and not state.ground.fire_refusal(target.cell, firer.cell)
        theirs.append(
            answers * duels.shot(rules, spaces, -edge, False, state.weather, intel.morale(target.country)).hit
        )
    reply = f"it hits back {_span(theirs)} if its morale is steady" if any(theirs) else "it cannot fire back"
    return f"we hit {_span(ours)}, and {reply}"


def _shots(state: SkirmishState, intel: Intelligence, vehicle: Vehicle, at: Hex) -> list[Preview]:
    target = state.occupants.get(state.grid.cell(at))
    firing = state.now.phase == "fire"
    if target is vehicle and capture.refusal(state, vehicle) is None:
        text = "Fire on the headquarters"
        warning = capture_warning(state, vehicle)
        shot: Capture | Fire = Capture(unit=vehicle.id)
    elif target in duels.targets(state, vehicle) and target:
        spaces = duels.distance(state, vehicle, target)
        chances = odds(state, intel, vehicle, target)
        enemy = intel.name(target) + f" of {state.scenario.countries[target.country].title}" * intel.knows(target)
        text = f"Fire at range {spaces}: {chances}"
        warning = f"{intel.name(vehicle)} will fire on {enemy}, at range {spaces}.\n{chances.capitalize()}."
        shot = Fire(unit=vehicle.id, target=target.id)
    else:
        return []
    if firing:
        return [Preview(shot, text, hostile=True, warning=warning)]
    return [Preview(AnnounceAll(), f"End movement and announce fire\n{text}", hostile=True, warning=_NO_MORE_MOVES)]


def at_hex(state: SkirmishState, intel: Intelligence, vehicle: Vehicle | None, at: Hex) -> list[Preview]:
    """For the seat that is deciding."""
    phase = state.now.phase
    offered = list[Preview]()
    if at not in state.grid:
        return []
    if state.casualties:
        posts = repairs.offers(state, state.casualties[0]) if state.casualties[0].result == "damaged" else []
        return [Preview(Repair(depot=post.id), "Repair it here") for post in posts if post.cell == state.grid.cell(at)]
    if phase == "return":
        offered = [Preview(Return(to=at), "Bring it out here")]
    elif vehicle and phase == "setup":
        offered = [Preview(Place(unit=vehicle.id, to=at), "Set it up here")]
    elif vehicle and phase in ("move", "fire"):
        offered = _shots(state, intel, vehicle, at)
        if phase == "move" and (way := movement.way_to(state, vehicle, state.grid.cell(at))):
            text = f"Move here: {way.moves} of {counted(state.now.moves.get(vehicle.division, 0), 'move')}"
            path = tuple(map(state.grid.hex, (vehicle.cell, *way.cells)))
            offered.append(Preview(Move(unit=vehicle.id, to=at), text, path))
    return [preview for preview in offered if refusal(state, preview.order) is None]
