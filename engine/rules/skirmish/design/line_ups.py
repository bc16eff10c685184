"""The ways to play: which countries are at war, with how many divisions, and how many players."""

from pydantic import Field

from engine.edit.edits import Edit, put, remove
from engine.edit.forces import adopt_tables, disband
from engine.model.fields import CountryId, Data, Declared, SideId, number, references
from engine.model.limits import BadInput
from engine.model.records import Orders, Seat
from engine.model.scenario import FORCE_TABLES, Scenario
from engine.model.triggers import Trigger
from engine.rules.skirmish.design.deploying import set_up
from engine.rules.skirmish.design.staff import SkirmishStaff
from engine.rules.skirmish.schema.record_fields import SCHEMA
from engine.rules.skirmish.state.territories import alliance_of, divisions_of
from engine.templates.catalogue import Catalogue
from engine.templates.muster import Muster

CORPS = "armoured_corps"
DIVISION = "division"


class LineUp(Declared):
    at_war: tuple[CountryId, ...] = Field(default=(), title="Countries at war", description="The others are neutral.")
    divisions: int = number(1, "Divisions each, if only two fight", 1, 2, "A country that faces two always has two.")
    joint: tuple[SideId, ...] = Field(
        default=(), title="Alliances that one player runs", description="Otherwise each country has its own player."
    )


def current(scenario: Scenario) -> Data:
    members = {
        side: [id for id, country in scenario.countries.items() if country.side == side] for side in scenario.sides
    }
    at_war = [id for id, country in scenario.countries.items() if country.side in members]
    doubled = len(at_war) == 2 and all(len(divisions_of(scenario, id)) > 1 for id in at_war)
    joint = [side for side, ids in members.items() if ids[1:] and len(set(map(scenario.seat_of, ids))) == 1]
    return {"at_war": at_war, "divisions": 1 + doubled, "joint": joint}


def _seats(scenario: Scenario, joint: tuple[str, ...]) -> dict[str, Seat]:
    seats: dict[str, Seat] = {}
    for id, side in scenario.sides.items():
        members = [country for country in scenario.countries.values() if country.side == id]
        if id in joint and members[1:]:
            seats[id] = Seat(id=id, name=side.name, countries=tuple(country.id for country in members))
        else:
            seats |= {
                country.id: Seat(id=country.id, name=country.name, countries=(country.id,)) for country in members
            }
    return seats


def _muster(draft: Scenario, catalogue: Catalogue, country: str, wanted: int, seed: int) -> None:
    """Disband a country's last divisions, or raise standard ones. They are set up if it has land."""
    divisions = divisions_of(draft, country)
    muster = Muster(draft, SCHEMA, catalogue)
    disband(draft, [formation.id for formation in divisions[wanted:]]).apply(draft)
    for _ in range(wanted - len(divisions)):
        muster.whole_formation(country, catalogue.nations[CORPS], DIVISION)
    muster.formations = [formation.but(orders=Orders(stance="attack")) for formation in muster.formations]
    muster.edit().apply(draft)
    if muster.units and (staff := SkirmishStaff(draft)).territories.land(country).any():
        put("units", *set_up(staff, country, muster.units, seed)).apply(draft)


def line_up(catalogue: Catalogue, scenario: Scenario, answers: Data, seed: int) -> Edit:
    """Forces are left alone unless the countries or divisions change. Triggers go with the formations they name."""
    wanted = LineUp(**answers)
    before = LineUp(**current(scenario))
    draft = scenario.copy()
    for id, country in scenario.countries.items():
        alliance = alliance_of(country)
        if id in wanted.at_war and alliance not in scenario.sides:
            raise BadInput(f"{country.title} belongs to no alliance. Give it one in Forces.")
        if (id in wanted.at_war) != (id in before.at_war):
            sided = country.but(side=alliance if id in wanted.at_war else None)
            draft.countries[id] = sided.with_data(alliance=alliance)
    sides = [one.side for one in draft.countries.values() if one.side]
    if set(sides) != set(scenario.sides):
        raise BadInput("Allies never fight each other. Choose at least one country from each alliance.")
    changed = set(wanted.at_war) != set(before.at_war)
    if changed or set(wanted.joint) != set(before.joint):
        draft.seats = _seats(draft, wanted.joint)
    if changed or not draft.units or (len(sides) == 2 and wanted.divisions != before.divisions):
        for id, country in draft.countries.items():
            count = wanted.divisions if len(sides) == 2 else 1 + (sides.count(country.side or "") == 1)
            _muster(draft, catalogue, id, count if country.side else 0, seed)
    gone = {("formations", id) for id in scenario.formations if id not in draft.formations}
    while orphans := [
        id for id, trigger in draft.triggers.items() if gone & set(references(Trigger, trigger.model_dump()))
    ]:
        remove("triggers", orphans).apply(draft)
        gone |= {("triggers", id) for id in orphans}
    return adopt_tables(scenario, draft, [*FORCE_TABLES, "triggers"])
