"""What can be wrong with a skirmish's countries, headquarters, depots and yards."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from engine.model.problems import Problem
from engine.model.words import counted
from engine.rules.skirmish.schema.record_fields import DEPOT, HEADQUARTERS, LAND, YARD
from engine.rules.skirmish.schema.settings import Settings
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.territories import NOUNS, Installation, Territories, divisions_of

LAY_OUT = "found_countries"
LINE_UP = "line_up"
"""The ids of the two assistants, which are also the codes of the problems that they mend."""
NO_COUNTRIES = Problem(
    "error",
    "The map has no countries yet.",
    "Paint their land in Map, and place their headquarters in Deploy.",
    "painted",
    LAND,
    code=LAY_OUT,
)
_PLACE_IT = "Place it with the Markers tool."


def _problem_at(
    territories: Territories,
    installation: Installation,
    severity: Literal["error", "warning"],
    message: str,
    remedy: str,
) -> Problem:
    return Problem(severity, message, remedy, "markers", installation.id, territories.grid.hex(installation.cell))


def _country_problems(territories: Territories, settings: Settings, country: str) -> Iterator[Problem]:
    """What a country at war lacks, or has too many of."""
    name = territories.scenario.countries[country].title
    if not territories.land(country).any():
        yield Problem("error", f"{name} has no land.", "Paint some in Map.", "painted", LAND, code=LAY_OUT)
    headquarters = territories.of_kind(HEADQUARTERS, country)
    if not headquarters:
        yield Problem("error", f"{name} has no headquarters.", _PLACE_IT, "markers", code=LAY_OUT)
    for extra in headquarters[1:]:
        yield _problem_at(territories, extra, "error", f"{name} has more than one headquarters.", "Remove this one.")
    depots = len(territories.of_kind(DEPOT, country))
    usual = settings.borders.depots
    if depots != usual:
        message = f"{name} has {counted(depots, 'repair depot')}, where {usual} is usual."
        # The assistant adds depots, but removes none.
        yield Problem("warning", message, "Change that in Deploy.", "markers", code=LAY_OUT if depots < usual else "")


def _yard_problems(territories: Territories) -> Iterator[Problem]:
    for id, side in territories.scenario.sides.items():
        if not territories.of_kind(YARD, id):
            yield Problem("warning", f"{side.title} has no rebuilding yard.", _PLACE_IT, "markers", code=LAY_OUT)


def _placing_problems(territories: Territories, ground: Ground, installation: Installation) -> Iterator[Problem]:
    name = territories.scenario.markers[installation.id].title
    problem = partial(_problem_at, territories, installation)
    owner = installation.owner
    if owner is None:
        yield problem("error", f"{name} belongs to nobody.", "Give it an owner, or paint the land under it.")
    else:
        owners_land = territories.territory(owner) if installation.kind == YARD else territories.land(owner)
        if not owners_land[installation.cell]:
            yield problem("warning", f"{name} is outside its owner's land.", "Move it, or repaint the border.")
    other = territories.installation_at[installation.cell]
    if other is not installation:
        yield problem("error", f"{name} shares its hex with a {NOUNS[other.kind]}.", "Move one of them.")
    if installation.kind == HEADQUARTERS and not ground.passable[installation.cell]:
        yield problem("error", f"{name} stands where no unit can enter.", "Move it.")


def _headquarters_problems(territories: Territories, ground: Ground, settings: Settings) -> Iterator[Problem]:
    """The headquarters that the enemy could never reach, or could reach at once."""
    scenario = territories.scenario
    least_depth = settings.borders.hq_depth
    depths = territories.depths(least_depth)
    areas = ground.any_unit.network.areas
    starting_areas = {side: areas[ground.grid.cells(hexes)].tolist() for side, hexes in scenario.start_hexes().items()}
    for country, headquarters in territories.headquarters.items():
        name = f"The headquarters of {scenario.countries[country].title}"
        warning = partial(_problem_at, territories, headquarters, "warning")
        own_side = territories.at_war[country]
        enemy_areas = {area for side, started_in in starting_areas.items() if side != own_side for area in started_in}
        if enemy_areas and areas[headquarters.cell] not in enemy_areas and ground.passable[headquarters.cell]:
            yield warning(f"{name} cannot be reached by the enemy.", "Move it, or build a way there.")
        depth = int(depths[headquarters.cell])
        if depth < least_depth:
            message = f"{name} is only {counted(depth, 'space')} from the enemy's land."
            yield warning(message, f"Move it back to {least_depth}, or it may fall on the first day.")


def _force_problems(territories: Territories) -> Iterator[Problem]:
    scenario = territories.scenario
    for id, country in scenario.countries.items():
        divisions = divisions_of(scenario, id)
        side = territories.at_war.get(id)
        if side is None and divisions:
            message = f"{country.title} is neutral, so its units take no part."
            yield Problem("warning", message, "Give it a side, or delete them.", "countries", id)
        elif side and not divisions and scenario.units_of_side(side):
            message = f"{country.title} is at war with no units."
            yield Problem("warning", message, "Add a division in Forces.", "countries", id)
        elif side and len(divisions) == 1 and territories.is_outnumbered(id):
            message = f"{country.title} faces an alliance with one division, so it gets half the turns."
            yield Problem("warning", message, "Add a second in Forces.", "countries", id)


def problems(territories: Territories, ground: Ground, settings: Settings) -> Iterator[Problem]:
    """All that is wrong with a scenario whose map has countries."""
    for country in territories.at_war:
        yield from _country_problems(territories, settings, country)
    yield from _yard_problems(territories)
    for installation in territories.installations.values():
        yield from _placing_problems(territories, ground, installation)
    yield from _headquarters_problems(territories, ground, settings)
    yield from _force_problems(territories)
