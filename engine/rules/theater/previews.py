"""What a unit could be ordered to do: at a hex, or where it stands."""

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.aids import Toggle
from engine.play.views import Preview
from engine.rules.theater import describing, postures, travel
from engine.rules.theater.divisions import Division
from engine.rules.theater.intelligence import Intelligence
from engine.rules.theater.orders import Deploy, Plot, Travel
from engine.rules.theater.settings import DEPLOYMENTS, Deployment
from engine.rules.theater.strengths import strength
from engine.rules.theater.war import War


def reach(intel: Intelligence, division: Division) -> dict[int, tuple[int, int]]:
    """A hex that enters a route leads onto it, so it is no part of any other way."""
    war = intel.war
    planner = travel.Planner(war, division.side, {one.cell for one in intel.sightings})
    for route in (one for one in war.crossings if one.start == division.cell):
        planner.entering[route.entry] = travel.CLOSED
    return planner.reach(division.cell, division.mps)


def routes(war: War, division: Division) -> dict[int, int]:
    """The hexes that would take a unit along a route now, each with the hex that enters it."""
    usable = (
        one for one in war.crossings if one.start == division.cell and not travel.refusal(war, division, one.entry)
    )
    return {cell: one.entry for one in usable for cell in (one.entry, one.end)}


def _travel(intel: Intelligence, division: Division, cell: int) -> list[Preview]:
    war, hex, cancels = intel.war, intel.war.grid.hex, ", cancelling its plot" * bool(division.plot)
    if (entry := routes(war, division).get(cell)) is not None and (route := travel.crossing(war, division.cell, entry)):
        path = tuple(map(hex, (route.start, route.entry, route.end)))
        return [
            Preview(Travel(unit=division.id, path=(hex(entry),)), f"Take the route, for all its MPs{cancels}", path)
        ]
    if cell == division.cell or cell not in (found := reach(intel, division)):
        return []
    path, cost = tuple(map(hex, travel.way(found, cell))), found[cell][0]
    text = f"Travel here now, for {counted(cost, 'MP')} and {cost * war.settings.movement.fatigue} readiness{cancels}"
    return [Preview(Travel(unit=division.id, path=path), text, (hex(division.cell), *path))]


def _plots(intel: Intelligence, division: Division, cell: int) -> list[Preview]:
    """On from the end of its plot, or else afresh: directly, or by way of the best hex between."""
    war, enemies = intel.war, {one.cell for one in intel.sightings}
    between = sorted(
        war.terrain.beside(division.cell),
        key=lambda one: (one in enemies, one in war.stacks and one not in enemies and war.holder(one) == division.side),
    )
    ways = [*[(*division.plot, cell)] * bool(division.plot), (cell,), *((one, cell) for one in between)]
    legal = [way for way in ways if cell != division.cell and not travel.plot_refusal(war, division, way)]
    previews = []
    for way in legal[: 1 + bool(division.plot and legal[:1] == ways[:1])]:
        path, attack = tuple(map(war.grid.hex, way)), cell in enemies
        text = (
            f"Plot an attack, with lethality {strength(war, division, static=False).lethality:.0f}"
            if attack
            else "Plot a maneuver here"
        )
        text += f", by way of {war.scenario.board.number(path[-2])}" if path[1:] else ""
        onward = len(way) > 1 and way[:-1] == division.plot
        previews.append(
            Preview(
                Plot(unit=division.id, path=path),
                text,
                (war.grid.hex(division.cell), *path),
                attack,
                casual=attack or onward,
            )
        )
    return previews


def at_hex(intel: Intelligence, division: Division, at: Hex) -> list[Preview]:
    """A click carries on a plot, or attacks, or else travels."""
    plots = _plots(intel, division, intel.war.grid.cell(at))
    travels = _travel(intel, division, intel.war.grid.cell(at))
    return [*(one for one in plots if one.casual), *travels, *(one for one in plots if not one.casual)]


def obstacle(intel: Intelligence, division: Division, at: Hex) -> str:
    """Why a click on a hex next to a unit would do nothing."""
    war, cell = intel.war, intel.war.grid.cell(at)
    if cell not in war.terrain.beside(division.cell) or any(one.casual for one in at_hex(intel, division, at)):
        return ""
    if not (reason := travel.plot_refusal(war, division, [cell])):
        return "Right click to plot a maneuver."
    return reason if war.holder(cell) == 1 - division.side else travel.refusal(war, division, cell) or ""


def actions(war: War, division: Division) -> list[Preview]:
    postured: dict[str, tuple[Deployment, ...]] = {"Deploy to attack": postures.for_attack(division)}
    postured |= {f"All {one}": (one,) * len(division.parts) for one in DEPLOYMENTS}
    deploys = [Preview(Deploy(unit=division.id, deployments=own), text) for text, own in postured.items()]
    return deploys * war.settings.deployments + [Preview(Plot(unit=division.id), "Cancel its plot")] * bool(
        division.plot
    )


def toggles(war: War, division: Division, settable: bool) -> list[Toggle]:
    def choices(place: int) -> dict[str, Deploy]:
        now = [part.deployment for part in division.parts]
        return {
            titled(one): Deploy(unit=division.id, deployments=(*now[:place], one, *now[place + 1 :]))
            for one in DEPLOYMENTS
        }

    return [
        Toggle(
            f"{describing.part_name(division, part)}, readiness {part.readiness}",
            titled(part.deployment),
            choices(place),
            settable and war.settings.deployments,
        )
        for place, part in enumerate(division.parts)
        if part in division.living
    ]


def searches(war: War) -> dict[str, list[str]]:
    own = [one for one in war.forces(war.now.side) if war.commands(one.country)]
    enemies = {one.cell for one in war.forces(1 - war.now.side)}
    found = {
        "All units": own,
        "Next to the enemy": [one for one in own if not enemies.isdisjoint(war.terrain.beside(one.cell))],
        "With a plot": [one for one in own if one.plot],
        "Too tired to be static": [one for one in own if one.readiness < war.settings.combat.static_readiness],
        "Out of supply": [one for one in own if not one.supplied],
    }
    return {title: [one.id for one in units] for title, units in found.items()}
