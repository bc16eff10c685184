"""The status display and the reports."""

from collections import Counter

from engine.model.words import counted, titled
from engine.play.views import Facts, Line, Report
from engine.rules.skirmish.declared import YARD
from engine.rules.skirmish.intelligence import Intelligence
from engine.rules.skirmish.settings import STANDARD_TERRAIN, STANDARD_TYPES, Settings
from engine.rules.skirmish.war import Vehicle, War

_STATES = {"active": "Active", "repair": "Under repair", "rebuild": "Being rebuilt", "lost": "Lost"}


def variants(settings: Settings) -> list[str]:
    """Those in force, house rules included."""
    standard = Settings()
    named = {
        f"{counted(settings.hq_occupation, 'day')} to occupy a headquarters": settings.hq_occupation,
        "Concentrated fire": settings.concentrated_fire,
        "Fire from cover": settings.fire_from_cover,
    }
    changed = [kind.name for id, kind in settings.types.items() if kind != STANDARD_TYPES.get(id, kind)]
    changed += [titled(id) for id, effect in settings.terrain.items() if effect != STANDARD_TERRAIN.get(id, effect)]
    changed += [
        Settings.model_fields[name].title or name
        for name in ("moves", "duels", "morale", "workshops")
        if getattr(settings, name) != getattr(standard, name)
    ]
    return [text for text, on in named.items() if on] + [f"House rules for {', '.join(changed).lower()}"] * bool(
        changed
    )


def _headquarters(war: War, country: str) -> str:
    occupied = war.realm.headquarters[country].cell in war.occupants
    return "Captured" if country in war.captured else "The enemy is on it" if occupied else "Secure"


def status(war: War, intel: Intelligence) -> Facts:
    """Of the country whose turn it is."""
    if war.ending:
        return []
    scenario, turn, country = war.scenario, war.now, war.country
    states = Counter(one.status for one in war.vehicles.values() if one.country == country)
    yards = [post.cell in war.occupants for post in war.realm.of_kind(YARD, war.side)]
    living = {one.division for one in war.occupants.values()}
    following = next((one.country for one in war.slots[turn.slot + 1 :] if living & set(one.divisions)), None)
    after = "The war begins" if turn.phase == "setup" else "The newspaper"
    moves = [
        f"{turn.moves[id]} left of {granted}" + f" ({scenario.formations[id].title})" * (len(turn.granted) > 1)
        for id, granted in turn.granted.items()
    ]
    return [
        ("To move", scenario.countries[country].title),
        ("Moves", "\n".join(moves) or "Not yet ordered"),
        ("Units", f"{states['active']} active, {states['repair']} in depots"),
        ("Yard", "Busy" if yards and all(yards) else "Free" if yards else "None"),
        ("Headquarters", _headquarters(war, country)),
        *[("Morale", intel.morale(country).capitalize())] * intel.is_friend(war.side),
        ("Weather", war.weather.capitalize()),
        ("Next", scenario.countries[following].title if following else after),
        *[("Variants", "; ".join(named)) for named in [variants(war.settings)] if named],
    ]


def _type_mark(intel: Intelligence, vehicles: list[Vehicle]) -> str:
    """R if all that is left of a type is in the workshops, and X if nothing is. The enemy learns no more."""
    active = sum(one.status == "active" for one in vehicles)
    if active:
        return str(active) if intel.is_friend(vehicles[0].side) else "?"
    return "R (recovering)" if any(one.status != "lost" for one in vehicles) else "X (none left)"


def all_reports(war: War, intel: Intelligence) -> list[Report]:
    scenario, strengths, rolls = war.scenario, [], []
    for country, side in war.realm.at_war.items():
        own, name = [one for one in war.vehicles.values() if one.country == country], scenario.countries[country].title
        marks = (_type_mark(intel, [one for one in own if one.type == id]) for id in war.types)
        strengths.append(Line((name, scenario.sides[side].title, _headquarters(war, country), *marks)))
        units = (
            Line(
                (intel.name(one), war.types[one.type].name if intel.knows(one) else "Concealed", _STATES[one.status]),
                at=None if one.status == "lost" else war.grid.hex(one.cell),
            )
            for one in sorted(own, key=lambda one: (not intel.knows(one), one.cell * (not intel.knows(one))))
        )
        rolls.append(Line((name, "", ""), tuple(units)))
    headings = (
        "Country",
        "Alliance",
        "Headquarters",
        *(one.name for one in war.types.values()),
    )
    return [Report("Strengths", headings, tuple(strengths)), Report("Units", ("Unit", "Type", "State"), tuple(rolls))]
