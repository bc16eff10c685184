"""The sides and countries of a new scenario, and of one whose forces are generated."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.edit.edits import Edit, put, remove, together
from engine.model.records import Country, Seat, Side
from engine.model.scenario import Scenario
from engine.rules.operational.schema.record_fields import SCHEMA
from engine.rules.operational.schema.schedules import Allotment


class _UsualCountry(NamedTuple):
    id: str
    name: str
    colour: str | None = None
    partisans: int = 0


class _UsualSide(NamedTuple):
    id: str
    name: str
    colour: str
    countries: tuple[_UsualCountry, ...]


_UNITED_STATES = _UsualCountry("united_states", "United States")
_BRITAIN = _UsualCountry("britain", "Britain", "#cdb17e", partisans=1)
_GERMANY = _UsualCountry("germany", "Germany")
_USUAL_SIDES = (
    _UsualSide("allies", "Allies", "#9fb27c", (_UNITED_STATES, _BRITAIN)),
    _UsualSide("axis", "Axis", "#93a3b4", (_GERMANY,)),
)
_ALLIES = (
    "United States", "Britain", "Soviet Union", "France", "Canada", "Australia", "New Zealand", "South Africa", "India",
    "Poland", "Belgium", "Netherlands", "Norway", "Greece", "Yugoslavia", "Czechoslovakia", "China", "Brazil", "Allied",
)  # fmt: skip
_AXIS = ("Germany", "Italy", "Japan", "Romania", "Hungary", "Finland", "Bulgaria", "Slovakia")
SIDES_BY_NATION = dict.fromkeys(_ALLIES, "allies") | dict.fromkeys(_AXIS, "axis")


def set_usual_sides(scenario: Scenario) -> None:
    """Replace a new scenario's sides with two allied countries against one. Only the allies have partisans."""
    scenario.sides = {}
    scenario.countries = {}
    scenario.seats = {}
    for side in _USUAL_SIDES:
        country_ids = tuple(country.id for country in side.countries)
        scenario.sides[side.id] = Side(id=side.id, name=side.name, colour=side.colour, data=SCHEMA.blank("sides"))
        scenario.seats[side.id] = Seat(id=side.id, name=side.name, countries=country_ids)
        for country in side.countries:
            data = SCHEMA.blank("countries") | {"schedule": [Allotment(partisans=country.partisans).model_dump()]}
            scenario.countries[country.id] = Country(
                id=country.id, name=country.name, side=side.id, colour=country.colour, nation=country.id, data=data
            )


def _countries_at_war(scenario: Scenario) -> list[Country]:
    return [country for country in scenario.countries.values() if country.side in scenario.sides]


def _leading_countries(scenario: Scenario) -> dict[str | None, Country]:
    """The first country of each side."""
    return {country.side: country for country in reversed(_countries_at_war(scenario))}


def units_by_side(scenario: Scenario, units_by_country: Sequence[int]) -> list[int]:
    """Each side's total, from a number for each country that has a side."""
    totals = dict.fromkeys(scenario.sides, 0)
    for country, units in zip(_countries_at_war(scenario), units_by_country, strict=True):
        totals[country.side or ""] += units
    return list(totals.values())


def drop_spare_countries(scenario: Scenario) -> Edit:
    """Leave each side only its first country, unless the scenario has units already."""
    spare = []
    if not scenario.units:
        leaders = _leading_countries(scenario)
        spare = [country.id for country in _countries_at_war(scenario) if leaders[country.side].id != country.id]
    seats = [seat.but(countries=[id for id in seat.countries if id not in spare]) for seat in scenario.seats.values()]
    return together([remove("countries", spare), put("seats", *seats)])


def name_sides_by_colour(scenario: Scenario) -> Edit:
    """Call the sides Blue and Red, each with its first country and its seat."""
    leaders = _leading_countries(scenario)
    edits: list[Edit] = []
    for side, name in zip(scenario.sides.values(), ("Blue", "Red"), strict=False):
        edits.append(put("sides", side.but(name=name)))
        edits.append(put("countries", leaders[side.id].but(name=name)))
        if side.id in scenario.seats:
            edits.append(put("seats", scenario.seats[side.id].but(name=name)))
    return together(edits)
