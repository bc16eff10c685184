"""Movement orders, and where a unit may go as far as its side knows."""

from collections.abc import Iterator

from engine.grid.hexes import Hex, Mask
from engine.grid.shapes import ring
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.rules.skirmish.schema.events import OrdersFacts
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.routes import NO_GOAL, Way
from engine.rules.skirmish.state.territories import NOUNS, Territories
from engine.rules.skirmish.state.vehicles import Vehicle


def _roll_moves(state: SkirmishState, division: str) -> Event:
    """Give a division its moves. Others learn only the total, since its parts would give away the morale."""
    rules = state.settings.moves
    roll = state.dice.roll(rules.die)
    for_weather: int = getattr(rules, state.weather)
    for_morale: int = getattr(rules, state.band(state.country))
    season = state.season_effect(state.turn)
    for_season = season.moves if season else 0
    for_supply = state.supply.get(division, 0)
    moves = max(rules.base + roll + for_weather + for_morale + for_season + for_supply, 0)
    state.now.moves[division] = moves
    state.now.granted[division] = moves
    public = OrdersFacts(country=state.country, division=division, moves=moves)
    facts = public.copy()
    facts.update({"base": rules.base, "roll": roll, "weather": for_weather, "morale": for_morale, "die": rules.die})
    if for_season:
        facts["season"] = for_season
    if for_supply:
        facts["supply"] = for_supply
    return state.dispatch("orders", state.country, facts, others_see=public)


def request_moves(state: SkirmishState) -> Iterator[Event]:
    """Begin movement. Each division that has an active unit rolls for itself."""
    in_field = {vehicle.division for vehicle in state.acting()}
    state.now.phase = "move"
    for division in state.slot.divisions:
        if division in in_field:
            yield _roll_moves(state, division)


def ground_refusal(territories: Territories, ground: Ground, at: Hex, side: str | None = None) -> str | None:
    """Why no unit may stand in a hex. One of a `side` may stand on its enemy's headquarters."""
    if at not in ground.grid:
        return "That hex is off the map."
    cell = ground.grid.cell(at)
    if not ground.passable[cell]:
        obstacle = ground.obstacle(at)
        return "That hex is off the map." if obstacle == "void" else f"No unit can enter {titled(obstacle).lower()}."
    installation = territories.installation_at.get(cell)
    if installation is None:
        return None
    if installation.kind != HEADQUARTERS:
        return f"Only a unit that is sent there enters a {NOUNS[installation.kind]}."
    owners_side = territories.at_war.get(installation.owner or "")
    if side is None or owners_side is None or owners_side == side:
        return "A headquarters is entered only by its enemies, once the war has begun."
    return None


def setup_refusal(territories: Territories, ground: Ground, country: str | None, at: Hex) -> str | None:
    """Why no unit of a country may start in a hex."""
    if reason := ground_refusal(territories, ground, at):
        return reason
    cell = territories.grid.cell(at)
    if not territories.land(country or "")[cell]:
        return "A unit sets up inside its own country."
    if territories.dmz[cell]:
        return "No unit sets up in the demilitarised zone."
    return None


def setup_ground(territories: Territories, ground: Ground, country: str | None) -> Mask:
    """All the cells in which a unit of a country may start."""
    legal = territories.land(country or "") & ground.passable & ~territories.dmz
    legal[list(territories.installation_at)] = False
    return legal


def ways(
    state: SkirmishState, vehicle: Vehicle, moves: int, goal: int = NO_GOAL, start: int | None = None
) -> dict[int, Way]:
    """The ways that a unit can drive in some moves, from its own cell or a `start`.

    They lead past friends, round the enemies that it knows of, and into known mines but not through them.
    """
    unit_type = state.type_of(vehicle)
    enemy = state.enemy_of(vehicle.side)
    mobility = state.ground.mobility(unit_type.car, unit_type.spaces)
    origin = vehicle.cell if start is None else start
    return mobility.ways(origin, moves, state.sighted_cells(enemy), goal, state.concealment.known_mines(enemy))


def way_to(state: SkirmishState, vehicle: Vehicle, cell: int) -> Way | None:
    """A unit's way to a cell, or None if there is none within the moves that its division has left."""
    return ways(state, vehicle, state.moves_left(vehicle), cell).get(cell)


def _captured_headquarters(state: SkirmishState) -> list[int]:
    """The cells of the headquarters that the side in turn has captured."""
    territories = state.territories
    beaten = [country for country in state.captured if territories.at_war[country] != state.side]
    return [territories.headquarters[country].cell for country in beaten]


def _is_deserted(state: SkirmishState, cell: int) -> bool:
    """Whether a captured headquarters is empty and can be filled. Mines, an ambush or a trigger may prevent that."""
    if cell in state.occupants:
        return False
    captured = _captured_headquarters(state)
    return any(way_to(state, relief, cell) for relief in state.acting() if relief.cell not in captured)


def deserted_headquarters(state: SkirmishState) -> int | None:
    """The cell of a captured headquarters that has been left empty and must be filled, if there is one."""
    for cell in _captured_headquarters(state):
        if _is_deserted(state, cell):
            return cell
    return None


def _garrison_refusal(state: SkirmishState, vehicle: Vehicle, to: int, cost: int) -> str | None:
    """Why a move would leave a captured headquarters with no way to be held.

    One at a time may stand empty, and only while some unit has the moves to fill it again.
    """
    captured = _captured_headquarters(state)
    if to in captured and vehicle.cell not in captured:
        return None
    left_empty = [cell for cell in captured if cell != to and (cell == vehicle.cell or _is_deserted(state, cell))]
    if not left_empty:
        return None
    if len(left_empty) == 1:
        (goal,) = left_empty
        for relief in state.acting():
            start = to if relief is vehicle else relief.cell
            moves = state.moves_left(relief)
            if relief.division == vehicle.division:
                moves -= cost
            if start not in captured and goal in ways(state, relief, moves, goal, start):
                return None
    return "A captured headquarters must hold a unit when movement ends, and none could get there."


def _occupied_refusal(state: SkirmishState, vehicle: Vehicle, cell: int) -> str | None:
    if cell == vehicle.cell:
        return "It is there already."
    if state.known_occupant(cell, vehicle.side):
        return "No two units may end movement in one space."
    return None


def end_refusal(state: SkirmishState, vehicle: Vehicle, cell: int, cost: int) -> str | None:
    """Why a unit may not stop in a cell that it can get to for some moves."""
    if reason := _occupied_refusal(state, vehicle, cell):
        return reason
    if cell in state.territories.installation_at:
        reason = ground_refusal(state.territories, state.ground, state.grid.hex(cell), vehicle.side)
        if reason:
            return reason
    return _garrison_refusal(state, vehicle, cell, cost) if state.captured else None


def refusal(state: SkirmishState, vehicle: Vehicle, to: Hex) -> str | None:
    """Why a unit may not move to a hex."""
    if reason := state.special.fixed.refusal(vehicle.formation):
        return reason
    if reason := ground_refusal(state.territories, state.ground, to, vehicle.side):
        return reason
    cell = state.grid.cell(to)
    if reason := _occupied_refusal(state, vehicle, cell):
        return reason
    way = way_to(state, vehicle, cell)
    if way is None:
        return f"There is no way there within the {counted(state.moves_left(vehicle), 'move')} left."
    return end_refusal(state, vehicle, cell, way.moves)


def nearest_free(state: SkirmishState, cell: int) -> list[int]:
    """The nearest empty cells to one in which a unit may stand. That may be the cell itself."""
    grid = state.grid
    at = grid.hex(cell)
    for radius in range(grid.columns + grid.rows):
        around = ring(grid, at, radius) if radius else [at]
        legal = [grid.cell(near) for near in around if not ground_refusal(state.territories, state.ground, near)]
        empty = [near for near in legal if near not in state.occupants]
        if empty:
            return empty
    return []
