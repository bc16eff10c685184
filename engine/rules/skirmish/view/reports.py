"""The status display and the reports."""

from collections import Counter

from engine.model.words import counted, titled
from engine.play.views import Facts, Line, Report
from engine.rules.skirmish.mechanics.knowledge import Intelligence
from engine.rules.skirmish.schema.record_fields import YARD
from engine.rules.skirmish.schema.settings import STANDARD_TERRAIN, STANDARD_TYPES, Settings
from engine.rules.skirmish.state.game_state import SkirmishState, Vehicle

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


def _headquarters(state: SkirmishState, country: str) -> str:
    occupied = state.territories.headquarters[country].cell in state.occupants
    return "Captured" if country in state.captured else "The enemy is on it" if occupied else "Secure"


def status(state: SkirmishState, intel: Intelligence) -> Facts:
    """Of the country whose turn it is."""
    if state.ending:
        return []
    scenario = state.scenario
    turn = state.now
    country = state.country
    states = Counter(vehicle.status for vehicle in state.vehicles.values() if vehicle.country == country)
    yards = [post.cell in state.occupants for post in state.territories.of_kind(YARD, state.side)]
    living = {vehicle.division for vehicle in state.occupants.values()}
    following = next((slot.country for slot in state.slots[turn.slot + 1 :] if living & set(slot.divisions)), None)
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
        ("Headquarters", _headquarters(state, country)),
        *[("Morale", intel.morale(country).capitalize())] * intel.is_friend(state.side),
        ("Weather", state.weather.capitalize()),
        ("Next", scenario.countries[following].title if following else after),
        *[("Variants", "; ".join(named)) for named in [variants(state.settings)] if named],
    ]


def _type_mark(intel: Intelligence, vehicles: list[Vehicle]) -> str:
    """R if all that is left of a type is in the workshops, and X if nothing is. The enemy learns no more."""
    active = sum(vehicle.status == "active" for vehicle in vehicles)
    if active:
        return str(active) if intel.is_friend(vehicles[0].side) else "?"
    return "R (recovering)" if any(vehicle.status != "lost" for vehicle in vehicles) else "X (none left)"


def all_reports(state: SkirmishState, intel: Intelligence) -> list[Report]:
    scenario = state.scenario
    strengths = []
    rolls = []
    for country, side in state.territories.at_war.items():
        own = [vehicle for vehicle in state.vehicles.values() if vehicle.country == country]
        name = scenario.countries[country].title
        marks = (_type_mark(intel, [vehicle for vehicle in own if vehicle.type == id]) for id in state.types)
        strengths.append(Line((name, scenario.sides[side].title, _headquarters(state, country), *marks)))
        units = (
            Line(
                (
                    intel.name(vehicle),
                    state.types[vehicle.type].name if intel.knows(vehicle) else "Concealed",
                    _STATES[vehicle.status],
                ),
                at=None if vehicle.status == "lost" else state.grid.hex(vehicle.cell),
            )
            for vehicle in sorted(
                own, key=lambda vehicle: (not intel.knows(vehicle), vehicle.cell * (not intel.knows(vehicle)))
            )
        )
        rolls.append(Line((name, "", ""), tuple(units)))
    headings = (
        "Country",
        "Alliance",
        "Headquarters",
        *(unit_type.name for unit_type in state.types.values()),
    )
    return [Report("Strengths", headings, tuple(strengths)), Report("Units", ("Unit", "Type", "State"), tuple(rolls))]
