"""What can be wrong with a skirmish's countries, headquarters, depots and yards."""

from collections.abc import Iterator

from engine.model.problems import Problem
from engine.model.words import counted
from engine.rules.skirmish.declared import DEPOT, HEADQUARTERS, LAND, YARD
from engine.rules.skirmish.ground import Ground
from engine.rules.skirmish.realm import NOUNS, Post, Realm, divisions_of
from engine.rules.skirmish.settings import Settings

FOUND, LINE_UP = "found_countries", "line_up"
UNFOUNDED = Problem(
    "error",
    "The map has no countries yet.",
    "Paint their land in Map, and place their headquarters in Deploy.",
    "painted",
    LAND,
    code=FOUND,
)


def _lacking(realm: Realm, settings: Settings) -> Iterator[Problem]:
    scenario, wanted, place = realm.scenario, settings.borders.depots, "Place it with the Markers tool."
    for id in realm.at_war:
        name, posts, depots = scenario.countries[id].title, realm.of_kind(HEADQUARTERS, id), realm.of_kind(DEPOT, id)
        if not realm.land(id).any():
            yield Problem("error", f"{name} has no land.", "Paint some in Map.", "painted", LAND, code=FOUND)
        if not posts:
            yield Problem("error", f"{name} has no headquarters.", place, "markers", code=FOUND)
        for post in posts[1:]:
            message = f"{name} has more than one headquarters."
            yield Problem("error", message, "Remove this one.", "markers", post.id, realm.grid.hex(post.cell))
        if len(depots) != wanted:
            message = f"{name} has {counted(len(depots), 'repair depot')}, where {wanted} is usual."
            yield Problem("warning", message, "Change that in Deploy.", "markers", code=FOUND * (len(depots) < wanted))
    for id, side in scenario.sides.items():
        if not realm.of_kind(YARD, id):
            yield Problem("warning", f"{side.title} has no rebuilding yard.", place, "markers", code=FOUND)


def _misplaced(realm: Realm, ground: Ground, post: Post) -> Iterator[Problem]:
    name, where = realm.scenario.markers[post.id].title, ("markers", post.id, realm.grid.hex(post.cell))
    if post.owner is None:
        yield Problem("error", f"{name} belongs to nobody.", "Give it an owner, or paint the land under it.", *where)
    elif not (realm.territory if post.kind == YARD else realm.land)(post.owner)[post.cell]:
        yield Problem("warning", f"{name} is outside its owner's land.", "Move it, or repaint the border.", *where)
    if (other := realm.post_at[post.cell]) is not post:
        yield Problem("error", f"{name} shares its hex with a {NOUNS[other.kind]}.", "Move one of them.", *where)
    if post.kind == HEADQUARTERS and not ground.passable[post.cell]:
        yield Problem("error", f"{name} stands where no unit can enter.", "Move it.", *where)


def _headquarters(realm: Realm, ground: Ground, settings: Settings) -> Iterator[Problem]:
    scenario, least = realm.scenario, settings.borders.hq_depth
    depths, areas = realm.depths(least), ground.roads.network.areas
    starts = {side: set(areas[realm.grid.cells(hexes)].tolist()) for side, hexes in scenario.footholds().items()}
    for country, post in realm.headquarters.items():
        name, where = (
            f"The headquarters of {scenario.countries[country].title}",
            ("markers", post.id, realm.grid.hex(post.cell)),
        )
        enemy = {area for side, own in starts.items() if side != realm.at_war[country] for area in own}
        if enemy and areas[post.cell] not in enemy and ground.passable[post.cell]:
            yield Problem(
                "warning", f"{name} cannot be reached by the enemy.", "Move it, or build a way there.", *where
            )
        if depths[post.cell] < least:
            message = f"{name} is only {counted(int(depths[post.cell]), 'space')} from the enemy's land."
            yield Problem("warning", message, f"Move it back to {least}, or it may fall on the first day.", *where)


def _forces(realm: Realm) -> Iterator[Problem]:
    scenario = realm.scenario
    for id, country in scenario.countries.items():
        divisions, where = divisions_of(scenario, id), ("countries", id)
        if id not in realm.at_war and divisions:
            message = f"{country.title} is neutral, so its units take no part."
            yield Problem("warning", message, "Give it a side, or delete them.", *where)
        elif id in realm.at_war and not divisions and scenario.units_of_side(realm.at_war[id]):
            yield Problem("warning", f"{country.title} is at war with no units.", "Add a division in Forces.", *where)
        elif id in realm.at_war and len(divisions) == 1 and realm.is_outnumbered(id):
            message = f"{country.title} faces an alliance with one division, so it gets half the turns."
            yield Problem("warning", message, "Add a second in Forces.", *where)


def problems(realm: Realm, ground: Ground, settings: Settings) -> Iterator[Problem]:
    yield from _lacking(realm, settings)
    for post in realm.posts.values():
        yield from _misplaced(realm, ground, post)
    yield from _headquarters(realm, ground, settings)
    yield from _forces(realm)
