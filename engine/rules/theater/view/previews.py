"""What a unit could be ordered to do: at a hex, or where it stands."""

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.aids import Toggle
from engine.play.kernel.leaving import Leave, exit_refusal
from engine.play.views import Preview
from engine.rules.theater.mechanics import leaders, postures, travel
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.mechanics.pathfinding import Reach, path_to
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.schema.orders import Deploy, Plot, Travel
from engine.rules.theater.schema.settings import DEPLOYMENTS
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import Crossing
from engine.rules.theater.state.units import Division, enemy_of
from engine.rules.theater.view import unit_text


def _enemy_cells(knowledge: TheaterKnowledge) -> set[int]:
    return {sighting.cell for sighting in knowledge.sightings}


def _overland_reach(knowledge: TheaterKnowledge, division: Division) -> Reach:
    """Where a unit can travel without taking a route."""
    pathfinder = knowledge.pathfinder(_enemy_cells(knowledge))
    for route in knowledge.crossings:
        # A step into this cell would take the route, so it is no part of any other way.
        if route.start == division.cell:
            pathfinder.close(route.entry)
    for cell in knowledge.barred_cells(division):
        pathfinder.close(cell)
    return pathfinder.reach(division.cell, division.mps)


def _routes(knowledge: TheaterKnowledge, division: Division) -> dict[int, Crossing]:
    """The routes that a unit could take now, by the cells that a player may point at: the entry and the far end."""
    return {cell: route for route in knowledge.usable_crossings(division) for cell in (route.entry, route.end)}


def reach(knowledge: TheaterKnowledge, division: Division) -> list[Hex]:
    """The hexes that a unit could be sent to by travel."""
    if knowledge.is_fixed(division):
        return []
    overland = [cell for cell in _overland_reach(knowledge, division) if cell != division.cell]
    return [knowledge.grid.hex(cell) for cell in (*overland, *_routes(knowledge, division))]


def _travel(knowledge: TheaterKnowledge, division: Division, cell: int) -> Preview | None:
    if knowledge.is_fixed(division):
        return None
    hex = knowledge.grid.hex
    cancels = ", cancelling its plot" if division.plot else ""
    if route := _routes(knowledge, division).get(cell):
        order = Travel(unit=division.id, path=(hex(route.entry),))
        shown = hex(route.start), hex(route.entry), hex(route.end)
        return Preview(order, f"Take the route, for all its MPs{cancels}", shown)
    overland = _overland_reach(knowledge, division)
    if cell == division.cell or cell not in overland:
        return None
    path = tuple(map(hex, path_to(overland, cell)))
    mps, _ = overland[cell]
    fatigue = mps * knowledge.settings.movement.fatigue
    text = f"Travel here now, for {counted(mps, 'MP')} and {fatigue} readiness{cancels}"
    return Preview(Travel(unit=division.id, path=path), text, (hex(division.cell), *path))


def _plot_paths(state: TheaterState, division: Division, cell: int, enemy_cells: set[int]) -> list[tuple[int, ...]]:
    """The legal plots that end in a cell: on from the end of the unit's plot, and the best that starts afresh."""
    if cell == division.cell:
        return []
    paths = []
    continued = (*division.plot, cell)
    if division.plot and not travel.plot_refusal(state, division, continued):
        paths.append(continued)

    def obstruction(between: int) -> tuple[bool, bool]:
        return between in enemy_cells, state.occupier(between) == division.side

    detours = [(between, cell) for between in sorted(state.terrain.beside(division.cell), key=obstruction)]
    for path in (cell,), *detours:
        if not travel.plot_refusal(state, division, path):
            paths.append(path)
            break
    return paths


def _plot(state: TheaterState, division: Division, cells: tuple[int, ...], is_attack: bool) -> Preview:
    path = tuple(map(state.grid.hex, cells))
    if is_attack:
        text = f"Plot an attack, with lethality {strength(state, division, static=False).lethality:.0f}"
        if helpers := leaders.helping(state, division):
            text += f" ({unit_text.leadership(state.scenario, helpers)})"
        if state.going.attack < 100:
            text += f", less {100 - state.going.attack}% for the ground"
    else:
        text = "Plot a maneuver here"
    continues_plot = False
    if len(path) > 1:
        text += f", by way of {state.scenario.board.number(path[-2])}"
        continues_plot = cells[:-1] == division.plot
    shown = (state.grid.hex(division.cell), *path)
    return Preview(Plot(unit=division.id, path=path), text, shown, is_attack, casual=is_attack or continues_plot)


def at_hex(state: TheaterState, knowledge: TheaterKnowledge, division: Division, at: Hex) -> list[Preview]:
    """What pointing a unit at a hex could mean. A click carries on a plot, or attacks, or else travels."""
    cell = state.grid.cell(at)
    enemy_cells = _enemy_cells(knowledge)
    paths = _plot_paths(state, division, cell, enemy_cells)
    plots = [_plot(state, division, path, is_attack=cell in enemy_cells) for path in paths]
    previews = [plot for plot in plots if plot.casual]
    if travelling := _travel(knowledge, division, cell):
        previews.append(travelling)
    return previews + [plot for plot in plots if not plot.casual]


def obstacle(state: TheaterState, knowledge: TheaterKnowledge, division: Division, at: Hex) -> str:
    """Why a click on a hex next to a unit would do nothing. It is empty if the click would do something."""
    cell = state.grid.cell(at)
    if cell not in state.terrain.beside(division.cell):
        return ""
    if any(preview.casual for preview in at_hex(state, knowledge, division, at)):
        return ""
    plot_refusal = travel.plot_refusal(state, division, [cell])
    if not plot_refusal:
        return "Right click to plot a maneuver."
    if state.occupier(cell) == enemy_of(division.side):
        return plot_refusal
    return travel.refusal(state, division, cell) or ""


def actions(state: TheaterState, division: Division) -> list[Preview]:
    """What a unit could do where it stands."""
    previews = []
    if state.settings.deployments:
        choices = {"Deploy to attack": postures.for_attack(division)}
        for deployment in DEPLOYMENTS:
            choices[f"All {deployment}"] = postures.for_all(division, deployment)
        previews = [Preview(Deploy(unit=division.id, deployments=choice), text) for text, choice in choices.items()]
    if division.plot:
        previews.append(Preview(Plot(unit=division.id), "Cancel its plot"))
    if not exit_refusal(state, division):
        previews.append(Preview(Leave(unit=division.id), "Leave the map", warning="It cannot come back."))
    return previews


def _deployment_choices(division: Division, place: int) -> dict[str, Deploy]:
    """The orders that give one sub-unit each deployment, and leave the others as they are."""
    choices = {}
    deployments = list(division.deployments)
    for deployment in DEPLOYMENTS:
        deployments[place] = deployment
        choices[titled(deployment)] = Deploy(unit=division.id, deployments=tuple(deployments))
    return choices


def toggles(state: TheaterState, division: Division, settable: bool) -> list[Toggle]:
    """The deployment of each of a unit's living sub-units."""
    return [
        Toggle(
            f"{unit_text.sub_unit_name(division, sub_unit)}, readiness {sub_unit.readiness}",
            titled(sub_unit.deployment),
            _deployment_choices(division, place),
            settable and state.settings.deployments,
        )
        for place, sub_unit in enumerate(division.sub_units)
        if sub_unit in division.living
    ]


def searches(state: TheaterState, knowledge: TheaterKnowledge) -> dict[str, list[str]]:
    """Lists of the deciding seat's units for a player to step through, by title."""

    def is_engaged(division: Division) -> bool:
        return knowledge.enemy_side in map(state.occupier, state.terrain.beside(division.cell))

    units = knowledge.commanded_units
    ready = state.settings.combat.static_readiness
    return {
        "All units": [division.id for division in units],
        "Next to the enemy": [division.id for division in units if is_engaged(division)],
        "With a plot": [division.id for division in units if division.plot],
        "Too tired to be static": [division.id for division in units if division.readiness < ready],
        "Out of supply": [division.id for division in units if not division.supplied],
    }
