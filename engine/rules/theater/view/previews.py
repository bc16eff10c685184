"""What a unit could be ordered to do: at a hex, or where it stands."""

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.aids import Toggle
from engine.play.views import Preview
from engine.rules.theater.mechanics import postures, travel
from engine.rules.theater.mechanics.knowledge import Intelligence
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.schema.orders import Deploy, Plot, Travel
from engine.rules.theater.schema.settings import DEPLOYMENTS, Deployment
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division
from engine.rules.theater.view import unit_text


def reach(intel: Intelligence, division: Division) -> dict[int, tuple[int, int]]:
    """A hex that enters a route leads onto it, so it is no part of any other way."""
    state = intel.state
    planner = travel.Planner(state, division.side, {sighting.cell for sighting in intel.sightings})
    for route in (crossing for crossing in state.crossings if crossing.start == division.cell):
        planner.entering[route.entry] = travel.CLOSED
    return planner.reach(division.cell, division.mps)


def routes(state: TheaterState, division: Division) -> dict[int, int]:
    """The hexes that would take a unit along a route now, each with the hex that enters it."""
    usable = (
        crossing
        for crossing in state.crossings
        if crossing.start == division.cell and not travel.refusal(state, division, crossing.entry)
    )
    return {cell: crossing.entry for crossing in usable for cell in (crossing.entry, crossing.end)}


def _travel(intel: Intelligence, division: Division, cell: int) -> list[Preview]:
    state = intel.state
    hex = intel.state.grid.hex
    cancels = ", cancelling its plot" * bool(division.plot)
    if (entry := routes(state, division).get(cell)) is not None and (
        route := travel.crossing(state, division.cell, entry)
    ):
        path = tuple(map(hex, (route.start, route.entry, route.end)))
        return [
            Preview(Travel(unit=division.id, path=(hex(entry),)), f"Take the route, for all its MPs{cancels}", path)
        ]
    if cell == division.cell or cell not in (found := reach(intel, division)):
        return []
    path = tuple(map(hex, travel.way(found, cell)))
    cost = found[cell][0]
    text = f"Travel here now, for {counted(cost, 'MP')} and {cost * state.settings.movement.fatigue} readiness{cancels}"
    return [Preview(Travel(unit=division.id, path=path), text, (hex(division.cell), *path))]


def _plots(intel: Intelligence, division: Division, cell: int) -> list[Preview]:
    """On from the end of its plot, or else afresh: directly, or by way of the best hex between."""
    state = intel.state
    enemies = {sighting.cell for sighting in intel.sightings}
    between = sorted(
        state.terrain.beside(division.cell),
        key=lambda one: (
            one in enemies,
            one in state.stacks and one not in enemies and state.holder(one) == division.side,
        ),
    )
    ways = [*[(*division.plot, cell)] * bool(division.plot), (cell,), *((one, cell) for one in between)]
    legal = [way for way in ways if cell != division.cell and not travel.plot_refusal(state, division, way)]
    previews = []
    for way in legal[: 1 + bool(division.plot and legal[:1] == ways[:1])]:
        path = tuple(map(state.grid.hex, way))
        attack = cell in enemies
        text = (
            f"Plot an attack, with lethality {strength(state, division, static=False).lethality:.0f}"
            if attack
            else "Plot a maneuver here"
        )
        text += f", by way of {state.scenario.board.number(path[-2])}" if path[1:] else ""
        onward = len(way) > 1 and way[:-1] == division.plot
        previews.append(
            Preview(
                Plot(unit=division.id, path=path),
                text,
                (state.grid.hex(division.cell), *path),
                attack,
                casual=attack or onward,
            )
        )
    return previews


def at_hex(intel: Intelligence, division: Division, at: Hex) -> list[Preview]:
    """A click carries on a plot, or attacks, or else travels."""
    plots = _plots(intel, division, intel.state.grid.cell(at))
    travels = _travel(intel, division, intel.state.grid.cell(at))
    return [
        *(preview for preview in plots if preview.casual),
        *travels,
        *(preview for preview in plots if not preview.casual),
    ]


def obstacle(intel: Intelligence, division: Division, at: Hex) -> str:
    """Why a click on a hex next to a unit would do nothing."""
    state = intel.state
    cell = intel.state.grid.cell(at)
    if cell not in state.terrain.beside(division.cell) or any(
        preview.casual for preview in at_hex(intel, division, at)
    ):
        return ""
    if not (reason := travel.plot_refusal(state, division, [cell])):
        return "Right click to plot a maneuver."
    return reason if state.holder(cell) == 1 - division.side else travel.refusal(state, division, cell) or ""


def actions(state: TheaterState, division: Division) -> list[Preview]:
    postured: dict[str, tuple[Deployment, ...]] = {"Deploy to attack": postures.for_attack(division)}
    postured |= {f"All {one}": (one,) * len(division.parts) for one in DEPLOYMENTS}
    deploys = [Preview(Deploy(unit=division.id, deployments=own), text) for text, own in postured.items()]
    return deploys * state.settings.deployments + [Preview(Plot(unit=division.id), "Cancel its plot")] * bool(
        division.plot
    )


def toggles(state: TheaterState, division: Division, settable: bool) -> list[Toggle]:
    def choices(place: int) -> dict[str, Deploy]:
        now = [part.deployment for part in division.parts]
        return {
            titled(one): Deploy(unit=division.id, deployments=(*now[:place], one, *now[place + 1 :]))
            for one in DEPLOYMENTS
        }

    return [
        Toggle(
            f"{unit_text.part_name(division, part)}, readiness {part.readiness}",
            titled(part.deployment),
            choices(place),
            settable and state.settings.deployments,
        )
        for place, part in enumerate(division.parts)
        if part in division.living
    ]


def searches(state: TheaterState) -> dict[str, list[str]]:
    own = [division for division in state.forces(state.now.side) if state.commands(division.country)]
    enemies = {division.cell for division in state.forces(1 - state.now.side)}
    found = {
        "All units": own,
        "Next to the enemy": [
            division for division in own if not enemies.isdisjoint(state.terrain.beside(division.cell))
        ],
        "With a plot": [division for division in own if division.plot],
        "Too tired to be static": [
            division for division in own if division.readiness < state.settings.combat.static_readiness
        ],
        "Out of supply": [division for division in own if not division.supplied],
    }
    return {title: [division.id for division in units] for title, units in found.items()}
