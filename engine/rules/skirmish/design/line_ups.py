"""The ways to play: which countries are at war, with how many divisions, and how many players."""

from pydantic import Field

from engine.edit.edits import Edit, put, together
from engine.edit.forces import adopt_tables, disband
from engine.edit.loose_ends import loose_ends
from engine.model.fields import CountryId, Data, Declared, SideId, number
from engine.model.limits import BadInput
from engine.model.records import Country, Orders, Seat
from engine.model.scenario import FORCE_TABLES, Scenario
from engine.rules.skirmish.design.deploying import set_up
from engine.rules.skirmish.design.staff import SkirmishStaff
from engine.rules.skirmish.schema.record_fields import SCHEMA
from engine.rules.skirmish.state.territories import alliance_of, divisions_of
from engine.templates.catalogue import Catalogue
from engine.templates.muster import ForceBuilder

_NAMING_FORCES = "triggers", "variants", "goals", "grades"
"""The tables whose records may name a formation or a unit that a new line-up disbands."""
CORPS = "armoured_corps"
DIVISION = "division"
"""The ids of the bundled nation, and of its template for a division."""


class LineUp(Declared):
    """What is asked to choose a line-up."""

    at_war: tuple[CountryId, ...] = Field(default=(), title="Countries at war", description="The others are neutral.")
    divisions: int = number(1, "Divisions each, if only two fight", 1, 2, "A country that faces two always has two.")
    joint: tuple[SideId, ...] = Field(
        default=(), title="Alliances that one player runs", description="Otherwise each country has its own player."
    )


def _members(scenario: Scenario, side: str) -> list[Country]:
    return [country for country in scenario.countries.values() if country.side == side]


def current(scenario: Scenario) -> Data:
    """The line-up that a scenario has, as answers to `LineUp`."""
    at_war = [id for id, country in scenario.countries.items() if country.side in scenario.sides]
    has_two_each = len(at_war) == 2 and all(len(divisions_of(scenario, id)) > 1 for id in at_war)
    joint = []
    for side in scenario.sides:
        seats = [scenario.seat_of(country.id) for country in _members(scenario, side)]
        if len(seats) > 1 and len(set(seats)) == 1:
            joint.append(side)
    return {"at_war": at_war, "divisions": 2 if has_two_each else 1, "joint": joint}


def _seats(scenario: Scenario, joint: tuple[str, ...]) -> dict[str, Seat]:
    """A seat for each country at war, or one for all those of a `joint` alliance."""
    seats: dict[str, Seat] = {}
    for id, side in scenario.sides.items():
        members = _members(scenario, id)
        if id in joint and len(members) > 1:
            seats[id] = Seat(id=id, name=side.name, countries=tuple(country.id for country in members))
        else:
            for country in members:
                seats[country.id] = Seat(id=country.id, name=country.name, countries=(country.id,))
    return seats


def _align_countries(draft: Scenario, before: LineUp, wanted: LineUp) -> None:
    """Bring countries into the war, or take them out. One that leaves remembers its alliance."""
    for id, country in list(draft.countries.items()):
        alliance = alliance_of(country)
        fights = id in wanted.at_war
        if fights and alliance not in draft.sides:
            raise BadInput(f"{country.title} belongs to no alliance. Give it one in Forces.")
        if fights != (id in before.at_war):
            draft.countries[id] = country.but(side=alliance if fights else None).with_data(alliance=alliance)
    if {country.side for country in draft.countries.values() if country.side} != set(draft.sides):
        raise BadInput("Allies never fight each other. Choose at least one country from each alliance.")


def _is_one_against_one(scenario: Scenario) -> bool:
    return len([country for country in scenario.countries.values() if country.side]) == 2


def _divisions_due(draft: Scenario, country: Country, wanted: LineUp) -> int:
    if not country.side:
        return 0
    if _is_one_against_one(draft):
        return wanted.divisions
    stands_alone = len(_members(draft, country.side)) == 1
    return 2 if stands_alone else 1


def _set_divisions(draft: Scenario, catalogue: Catalogue, country: str, wanted: int, seed: int) -> None:
    """Disband a country's last divisions, or raise standard ones. They are set up if it has land."""
    divisions = divisions_of(draft, country)
    muster = ForceBuilder(draft, SCHEMA, catalogue)
    disband(draft, [formation.id for formation in divisions[wanted:]]).apply(draft)
    for _ in range(wanted - len(divisions)):
        muster.whole_formation(country, catalogue.nations[CORPS], DIVISION)
    muster.formations = [formation.but(orders=Orders(stance="attack")) for formation in muster.formations]
    muster.edit().apply(draft)
    if not muster.units:
        return
    staff = SkirmishStaff(draft)
    if staff.territories.land(country).any():
        put("units", *set_up(staff, country, muster.units, seed)).apply(draft)


def line_up(catalogue: Catalogue, scenario: Scenario, answers: Data, seed: int) -> Edit:
    """The assistant that changes the line-up. Forces are left alone unless the countries or divisions change."""
    wanted = LineUp(**answers)
    before = LineUp(**current(scenario))
    draft = scenario.copy()
    _align_countries(draft, before, wanted)
    countries_change = set(wanted.at_war) != set(before.at_war)
    if countries_change or set(wanted.joint) != set(before.joint):
        draft.seats = _seats(draft, wanted.joint)
    divisions_change = _is_one_against_one(draft) and wanted.divisions != before.divisions
    if countries_change or divisions_change or not draft.units:
        for id, country in draft.countries.items():
            _set_divisions(draft, catalogue, id, _divisions_due(draft, country, wanted), seed)
    gone = [
        (table, id) for table in ("formations", "units") for id in scenario.table(table) if id not in draft.table(table)
    ]
    trimmed = scenario.copy()
    loose_ends(scenario, SCHEMA, gone).edit.apply(trimmed)
    return together([adopt_tables(scenario, draft, FORCE_TABLES), adopt_tables(scenario, trimmed, _NAMING_FORCES)])
