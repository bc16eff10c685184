"""What can be wrong with a skirmish's countries, headquarters, depots and yards."""

from collections.abc import Iterator

from engine.model.problems import Problem
from engine.model.words import counted
from engine.rules.skirmish.schema.record_fields import DEPOT, HEADQUARTERS, LAND, YARD
from engine.rules.skirmish.schema.settings import Settings
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.territories import NOUNS, Installation, Territories, divisions_of

FOUND = "found_countries"
LINE_UP = "line_up"
UNFOUNDED = Problem(
    "error",
    "The map has no countries yet.",
    "Paint their land in Map, and place their headquarters in Deploy.",
    "painted",
    LAND,
    code=FOUND,
)


def _lacking(territories: Territories, settings: Settings) -> Iterator[Problem]:
    scenario = territories.scenario
    wanted = settings.borders.depots
    place = "Place it with the Markers tool."
    for id in territories.at_war:
        name = scenario.countries[id].title
        posts = territories.of_kind(HEADQUARTERS, id)
        depots = territories.of_kind(DEPOT, id)
        if not territories.land(id).any():
            yield Problem("error", f"{name} has no land.", "Paint some in Map.", "painted", LAND, code=FOUND)
        if not posts:
            yield Problem("error", f"{name} has no headquarters.", place, "markers", code=FOUND)
        for post in posts[1:]:
            message = f"{name} has more than one headquarters."
            yield Problem("error", message, "Remove this one.", "markers", post.id, territories.grid.hex(post.cell))
        if len(depots) != wanted:
            message = f"{name} has {counted(len(depots), 'repair depot')}, where {wanted} is usual."
            yield Problem("warning", message, "Change that in Deploy.", "markers", code=FOUND * (len(depots) < wanted))
    for id, side in scenario.sides.items():
        if not territories.of_kind(YARD, id):
            yield Problem("warning", f"{side.title} has no rebuilding yard.", place, "markers", code=FOUND)


def _misplaced(territories: Territories, ground: Ground, post: Installation) -> Iterator[Problem]:
    name = territories.scenario.markers[post.id].title
    where = ("markers", post.id, territories.grid.hex(post.cell))
    if post.owner is None:
        yield Problem("error", f"{name} belongs to nobody.", "Give it an owner, or paint the land under it.", *where)
    elif not (territories.territory if post.kind == YARD else territories.land)(post.owner)[post.cell]:
        yield Problem("warning", f"{name} is outside its owner's land.", "Move it, or repaint the border.", *where)
    if (other := territories.post_at[post.cell]) is not post:
        yield Problem("error", f"{name} shares its hex with a {NOUNS[other.kind]}.", "Move one of them.", *where)
    if post.kind == HEADQUARTERS and not ground.passable[post.cell]:
        yield Problem("error", f"{name} stands where no unit can enter.", "Move it.", *where)


def _headquarters(territories: Territories, ground: Ground, settings: Settings) -> Iterator[Problem]:
    scenario = territories.scenario
    least = settings.borders.hq_depth
    depths = territories.depths(least)
    areas = ground.roads.network.areas
    starts = {side: set(areas[territories.grid.cells(hexes)].tolist()) for side, hexes in scenario.footholds().items()}
    for country, post in territories.headquarters.items():
        name = f"The headquarters of {scenario.countries[country].title}"
        where = ("markers", post.id, territories.grid.hex(post.cell))
        enemy = {area for side, own in starts.items() if side != territories.at_war[country] for area in own}
        if enemy and areas[post.cell] not in enemy and ground.passable[post.cell]:
            yield Problem(
                "warning", f"{name} cannot be reached by the enemy.", "Move it, or build a way there.", *where
            )
        if depths[post.cell] < least:
            message = f"{name} is only {counted(int(depths[post.cell]), 'space')} from the enemy's land."
            yield Problem("warning", message, f"Move it back to {least}, or it may fall on the first day.", *where)


def _forces(territories: Territories) -> Iterator[Problem]:
    scenario = territories.scenario
    for id, country in scenario.countries.items():
        divisions = divisions_of(scenario, id)
        where = ("countries", id)
        if id not in territories.at_war and divisions:
            message = f"{country.title} is neutral, so its units take no part."
            yield Problem("warning", message, "Give it a side, or delete them.", *where)
        elif id in territories.at_war and not divisions and scenario.units_of_side(territories.at_war[id]):
            yield Problem("warning", f"{country.title} is at war with no units.", "Add a division in Forces.", *where)
        elif id in territories.at_war and len(divisions) == 1 and territories.is_outnumbered(id):
            message = f"{country.title} faces an alliance with one division, so it gets half the turns."
            yield Problem("warning", message, "Add a second in Forces.", *where)


def problems(territories: Territories, ground: Ground, settings: Settings) -> Iterator[Problem]:
    yield from _lacking(territories, settings)
    for post in territories.posts.values():
        yield from _misplaced(territories, ground, post)
    yield from _headquarters(territories, ground, settings)
    yield from _forces(territories)
