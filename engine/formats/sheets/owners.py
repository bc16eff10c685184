"""Working out the side and country of each row."""

from collections.abc import Container

from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import find, folded, uncited
from engine.model.limits import BadInput
from engine.model.records import Country, Seat, fresh_ids
from engine.model.scenario import Scenario
from engine.model.schema import Schema


def _is_name(text: str) -> bool:
    """As against a code, such as 0 or f."""
    return sum(map(str.isalpha, text)) > 1


def seat_countries(forces: Scenario, countries: list[str]) -> None:
    """Give each country that nobody commands to the first seat of its side."""
    for country in (forces.countries[id] for id in countries):
        if country.side and not any(country.id in seat.countries for seat in forces.seats.values()):
            seat = next((seat for seat in forces.seats.values() if forces.side_of(seat) == country.side), None)
            seat = seat or Seat(id=next(fresh_ids(forces.seats, "s")), name=country.name)
            forces.seats[seat.id] = seat.but(countries=(*seat.countries, country.id))


class Owners:
    """A name that is new to the forces takes over a side or country that is not `settled`, or else adds a country."""

    def __init__(self, forces: Scenario, schema: Schema, lines: list[Line], settled: Container[str]) -> None:
        self._forces, self._schema, self._lines = forces, schema, lines
        self._taken = {id for id in forces.countries if id in settled}
        self._busy_sides = {forces.countries[id].side for id in self._taken}
        self._countries: dict[tuple[str, str], str] = {}
        self.sides: dict[str, str] = {}
        """The side, or "" for neutral, of each value in the sheet."""
        self._sides: dict[str, str] = {}
        self.warnings: list[str] = []
        for line in lines:
            for role in "side", "country":
                if line[role] and (id := find(forces.countries.values(), line[role])):
                    self._taken.add(id)

    def take_sides(self, chosen: dict[str, str]) -> None:
        """Values that name no side fill the free ones in the order met, or in numerical order."""
        forces, values = self._forces, dict[str, str]()
        sided = {folded(line["country"]) for line in self._lines if line["side"]}
        for line in self._lines:
            if value := line["side"] or ("" if folded(line["country"]) in sided else line["country"]):
                values.setdefault(folded(value), value)
        if all(key.isdecimal() and len(key) < 9 for key in values):
            values = dict(sorted(values.items(), key=lambda pair: int(pair[0])))
        known = {key: side for key, value in values.items() if (side := self._side_named(value)) is not None}
        free = [id for id in forces.sides if id not in known.values()]
        sides = known | dict(zip((key for key in values if key not in known), free, strict=False))
        for value, name in chosen.items():
            side = self._side_named(name) if name else ""
            if side is None:
                offer = ", ".join(forces.sides)
                raise BadInput(f"The mapping puts “{value}” on the side “{name}”, which is not one of {offer}.")
            sides[folded(value)] = side
        by_side = any(line["side"] for line in self._lines)
        for key, value in values.items():
            if key not in sides:
                sides[key] = "" if by_side else next(reversed(forces.sides), "")
                fate = "is neutral" if by_side else "joins the second"
                self.warnings.append(f"A scenario has two sides, so “{value}” {fate}.")
        for key, value in values.items():
            side = self.sides[value] = self._sides[key] = sides[key]
            alone = list(sides.values()).count(side) == 1
            if side and alone and key not in known and side not in self._busy_sides and _is_name(value):
                forces.sides[side] = forces.sides[side].but(name=uncited(value)[0])

    def _side_named(self, text: str) -> str | None:
        if side := find(self._forces.sides.values(), text):
            return side
        if country := find(self._forces.countries.values(), text):
            return self._forces.countries[country].side or ""
        return "" if folded(text) == "neutral" else None

    def country(self, side_text: str, country_text: str) -> str:
        key = folded(side_text) if side_text else "", country_text
        if key not in self._countries:
            self._countries[key] = self._country(side_text, country_text)
        return self._countries[key]

    def _country(self, side_text: str, country_text: str) -> str:
        forces = self._forces
        side = self._sides.get(folded(side_text or country_text))
        if side is None and (met := find(forces.countries.values(), country_text)):
            return met
        side = next(iter(forces.sides), "") if side is None else side
        allies = [one for one in forces.countries.values() if (one.side or "") == side]
        if found := find(allies, country_text or side_text):
            self._taken.add(found)
            return found
        name = uncited(country_text or side_text)[0]
        if allies and not country_text:
            names_side = allies[0].id in self._taken and find(forces.sides.values(), side_text) == side
            if names_side or not _is_name(name) or folded(name) == folded(side):
                self._taken.add(allies[0].id)
                return allies[0].id
        country = next((one for one in allies if one.id not in self._taken), None) or Country(
            id=next(fresh_ids(forces.countries, "c")), side=side or None, data=self._schema.blank("countries")
        )
        seat = forces.seats.get(country.id)
        if seat and seat.name == country.name and _is_name(name):
            forces.seats[seat.id] = seat.but(name=name)
        forces.countries[country.id] = country.but(name=name)
        self._taken.add(country.id)
        seat_countries(forces, [country.id])
        return country.id
