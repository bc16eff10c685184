"""Movement orders, and moving."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.routes import Way
from engine.rules.skirmish.state.territories import NOUNS, Territories


def request_moves(state: SkirmishState) -> Iterator[Event]:
    """Each division that has an active unit rolls for itself."""
    rules = state.settings.moves
    country = state.country
    manned = {vehicle.division for vehicle in state.acting()}
    state.now.phase = "move"
    for division in filter(manned.__contains__, state.slots[state.now.slot].divisions):
        parts = {
            "base": rules.base,
            "roll": state.dice.roll(rules.die),
            "weather": getattr(rules, state.weather),
            "morale": getattr(rules, state.band(country)),
        }
        state.now.moves[division] = state.now.granted[division] = moves = max(sum(parts.values()), 0)
        public = {"country": country, "division": division, "moves": moves}
        yield state.dispatch("orders", country, public | parts | {"die": rules.die}, public)


def ground_refusal(territories: Territories, ground: Ground, at: Hex, side: str | None = None) -> str | None:
    """Why no unit may stand in a hex. One of a `side` may stand on its enemy's headquarters."""
    if at not in ground.grid:
        return "That hex is off the map."
    cell = ground.grid.cell(at)
    if not ground.passable[cell]:
        obstacle = ground.obstacle(at)
        return "That hex is off the map." if obstacle == "void" else f"No unit can enter {titled(obstacle).lower()}."
    if post := territories.post_at.get(cell):
        if post.kind != HEADQUARTERS:
            return f"Only a unit that is sent there enters a {NOUNS[post.kind]}."
        if side is None or territories.at_war.get(post.owner or "") in (None, side):
            return "A headquarters is entered only by its enemies, once the war has begun."
    return None


def setup_refusal(territories: Territories, ground: Ground, country: str | None, at: Hex) -> str | None:
    if reason := ground_refusal(territories, ground, at):
        return reason
    if not territories.land(country or "")[territories.grid.cell(at)]:
        return "A unit sets up inside its own country."
    return "No unit sets up in the demilitarised zone." if territories.dmz[territories.grid.cell(at)] else None


def ways(
    state: SkirmishState, vehicle: Vehicle, moves: int, goal: int = -1, start: int | None = None
) -> dict[int, Way]:
    """Past friends, and round enemies."""
    barred = (one.cell for one in state.enemies(vehicle.side))
    return state.ground.going(state.types[vehicle.type]).ways(
        vehicle.cell if start is None else start, moves, barred, goal
    )


def way_to(state: SkirmishState, vehicle: Vehicle, cell: int) -> Way | None:
    return ways(state, vehicle, state.now.moves.get(vehicle.division, 0), cell).get(cell)


def prizes(state: SkirmishState) -> list[int]:
    """The cells of the headquarters that the side in turn has captured."""
    held = (state.territories.headquarters[country] for country, captor in state.captured.items())
    return [post.cell for post in held if state.territories.at_war[post.owner or ""] != state.side]


def deserted(state: SkirmishState) -> int | None:
    """The captured headquarters that has been left empty, if any has."""
    return next((cell for cell in prizes(state) if cell not in state.occupants), None)


def _garrison_refusal(state: SkirmishState, vehicle: Vehicle, cell: int, cost: int) -> str | None:
    """A captured headquarters may be left, one at a time, only while some unit has the moves to fill it again."""
    held = prizes(state)
    empty = [one for one in held if one != cell and (one == vehicle.cell or one not in state.occupants)]
    for other in state.acting() if len(empty) == 1 else ():
        start = cell if other is vehicle else other.cell
        moves = state.now.moves.get(other.division, 0)
        moves -= cost * (other.division == vehicle.division)
        if start not in held and empty[0] in ways(state, other, moves, empty[0], start):
            return None
    return "A captured headquarters must hold a unit when movement ends, and none could get there." if empty else None


def end_refusal(state: SkirmishState, vehicle: Vehicle, cell: int, way: Way) -> str | None:
    """Why a unit may not stop in a cell that it can get to."""
    if cell in state.occupants:
        return "It is there already." if cell == vehicle.cell else "No two units may end movement in one space."
    if cell in state.territories.post_at and (
        reason := ground_refusal(state.territories, state.ground, state.grid.hex(cell), vehicle.side)
    ):
        return reason
    return _garrison_refusal(state, vehicle, cell, way.moves) if state.captured else None


def refusal(state: SkirmishState, vehicle: Vehicle, to: Hex) -> str | None:
    if reason := ground_refusal(state.territories, state.ground, to, vehicle.side):
        return reason
    cell = state.grid.cell(to)
    if cell in state.occupants:
        return end_refusal(state, vehicle, cell, Way(0, ()))
    if (way := way_to(state, vehicle, cell)) is None:
        return f"There is no way there within the {counted(state.now.moves.get(vehicle.division, 0), 'move')} left."
    return end_refusal(state, vehicle, cell, way)


def move(state: SkirmishState, vehicle: Vehicle, to: Hex) -> Iterator[Event]:
    way = way_to(state, vehicle, state.grid.cell(to))
    assert way is not None
    path = [state.coordinates(cell) for cell in (vehicle.cell, *way.cells)]
    state.now.moves[vehicle.division] -= way.moves
    state.put(vehicle, way.cells[-1])
    state.entered.update(way.cells)
    commander, leg = state.standing.of(vehicle.formation)
    for waypoint in commander.orders.waypoints[leg:] if commander else ():
        if commander is None or min(state.grid.distance(waypoint, Hex(*at)) for at in path) > 1:
            break
        state.standing.legs[commander.id] = leg = leg + 1
    yield state.about("move", vehicle, {"path": path, "moves": way.moves})
