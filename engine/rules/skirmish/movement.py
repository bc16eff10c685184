"""Movement orders, and moving."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.rules.skirmish.declared import HEADQUARTERS
from engine.rules.skirmish.ground import Ground
from engine.rules.skirmish.realm import NOUNS, Realm
from engine.rules.skirmish.routes import Way
from engine.rules.skirmish.war import Vehicle, War


def request_moves(war: War) -> Iterator[Event]:
    """Each division that has an active unit rolls for itself."""
    rules, country, manned = war.settings.moves, war.country, {one.division for one in war.acting()}
    war.now.phase = "move"
    for division in filter(manned.__contains__, war.slots[war.now.slot].divisions):
        parts = {
            "base": rules.base,
            "roll": war.dice.roll(rules.die),
            "weather": getattr(rules, war.weather),
            "morale": getattr(rules, war.band(country)),
        }
        war.now.moves[division] = war.now.granted[division] = moves = max(sum(parts.values()), 0)
        public = {"country": country, "division": division, "moves": moves}
        yield war.dispatch("orders", country, public | parts | {"die": rules.die}, public)


def ground_refusal(realm: Realm, ground: Ground, at: Hex, side: str | None = None) -> str | None:
    """Why no unit may stand in a hex. One of a `side` may stand on its enemy's headquarters."""
    if at not in ground.grid:
        return "That hex is off the map."
    cell = ground.grid.cell(at)
    if not ground.passable[cell]:
        obstacle = ground.obstacle(at)
        return "That hex is off the map." if obstacle == "void" else f"No unit can enter {titled(obstacle).lower()}."
    if post := realm.post_at.get(cell):
        if post.kind != HEADQUARTERS:
            return f"Only a unit that is sent there enters a {NOUNS[post.kind]}."
        if side is None or realm.at_war.get(post.owner or "") in (None, side):
            return "A headquarters is entered only by its enemies, once the war has begun."
    return None


def setup_refusal(realm: Realm, ground: Ground, country: str | None, at: Hex) -> str | None:
    if reason := ground_refusal(realm, ground, at):
        return reason
    if not realm.land(country or "")[realm.grid.cell(at)]:
        return "A unit sets up inside its own country."
    return "No unit sets up in the demilitarised zone." if realm.dmz[realm.grid.cell(at)] else None


def ways(war: War, vehicle: Vehicle, moves: int, goal: int = -1, start: int | None = None) -> dict[int, Way]:
    """Past friends, and round enemies."""
    barred = (one.cell for one in war.enemies(vehicle.side))
    return war.ground.going(war.types[vehicle.type]).ways(vehicle.cell if start is None else start, moves, barred, goal)


def way_to(war: War, vehicle: Vehicle, cell: int) -> Way | None:
    return ways(war, vehicle, war.now.moves.get(vehicle.division, 0), cell).get(cell)


def prizes(war: War) -> list[int]:
    """The cells of the headquarters that the side in turn has captured."""
    held = (war.realm.headquarters[country] for country, captor in war.captured.items())
    return [post.cell for post in held if war.realm.at_war[post.owner or ""] != war.side]


def deserted(war: War) -> int | None:
    """The captured headquarters that has been left empty, if any has."""
    return next((cell for cell in prizes(war) if cell not in war.occupants), None)


def _garrison_refusal(war: War, vehicle: Vehicle, cell: int, cost: int) -> str | None:
    """A captured headquarters may be left, one at a time, only while some unit has the moves to fill it again."""
    held = prizes(war)
    empty = [one for one in held if one != cell and (one == vehicle.cell or one not in war.occupants)]
    for other in war.acting() if len(empty) == 1 else ():
        start, moves = cell if other is vehicle else other.cell, war.now.moves.get(other.division, 0)
        moves -= cost * (other.division == vehicle.division)
        if start not in held and empty[0] in ways(war, other, moves, empty[0], start):
            return None
    return "A captured headquarters must hold a unit when movement ends, and none could get there." if empty else None


def end_refusal(war: War, vehicle: Vehicle, cell: int, way: Way) -> str | None:
    """Why a unit may not stop in a cell that it can get to."""
    if cell in war.occupants:
        return "It is there already." if cell == vehicle.cell else "No two units may end movement in one space."
    if cell in war.realm.post_at and (
        reason := ground_refusal(war.realm, war.ground, war.grid.hex(cell), vehicle.side)
    ):
        return reason
    return _garrison_refusal(war, vehicle, cell, way.moves) if war.captured else None


def refusal(war: War, vehicle: Vehicle, to: Hex) -> str | None:
    if reason := ground_refusal(war.realm, war.ground, to, vehicle.side):
        return reason
    cell = war.grid.cell(to)
    if cell in war.occupants:
        return end_refusal(war, vehicle, cell, Way(0, ()))
    if (way := way_to(war, vehicle, cell)) is None:
        return f"There is no way there within the {counted(war.now.moves.get(vehicle.division, 0), 'move')} left."
    return end_refusal(war, vehicle, cell, way)


def move(war: War, vehicle: Vehicle, to: Hex) -> Iterator[Event]:
    way = way_to(war, vehicle, war.grid.cell(to))
    assert way is not None
    path = [war.coordinates(cell) for cell in (vehicle.cell, *way.cells)]
    war.now.moves[vehicle.division] -= way.moves
    war.put(vehicle, way.cells[-1])
    war.entered.update(way.cells)
    commander, leg = war.standing.of(vehicle.formation)
    for waypoint in commander.orders.waypoints[leg:] if commander else ():
        if commander is None or min(war.grid.distance(waypoint, Hex(*at)) for at in path) > 1:
            break
        war.standing.legs[commander.id] = leg = leg + 1
    yield war.about("move", vehicle, {"path": path, "moves": way.moves})
