"""Working out the side and country of each row."""

from collections import Counter
from collections.abc import Container, Iterable
from itertools import chain

from engine.formats.account import Account
from engine.formats.sheets.alliances import sides_by_history
from engine.formats.sheets.countries import country_key
from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import find, uncited
from engine.formats.sheets.words import folded
from engine.model.limits import BadInput
from engine.model.records import Country, Seat, fresh_ids
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

MOST_OWNERS = 500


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


def _find_country(countries: Iterable[Country], text: str) -> str | None:
    """The id of the country that a cell means, by its name or by a word such as “German”."""
    countries = list(countries)
    alike = (country.id for country in countries if country_key(country.title) == country_key(text))
    return find(countries, text) or (next(alike, None) if text else None)


class Owners:
    """A name that is new to the forces takes over a side or country that is not `settled`, or else adds a country."""

    def __init__(
        self, forces: Scenario, ruleset: Ruleset, lines: list[Line], settled: Container[str], account: Account
    ) -> None:
        self._forces = forces
        self._ruleset = ruleset
        self._schema = ruleset.schema
        self._account = account
        self._owners = list(dict.fromkeys((line["side"], line["country"]) for line in lines))
        """Each pair of a side and a country in the sheet."""
        if len(self._owners) > MOST_OWNERS:
            raise BadInput(f"It names over {MOST_OWNERS} sides and countries. Check which columns are read as those.")
        self._taken = {id for id in forces.countries if id in settled}
        self._busy_sides = {forces.countries[id].side for id in self._taken}
        self._countries: dict[tuple[str, str], str] = {}
        self.sides: dict[str, str] = {}
        """The side, or "" for neutral, of each value in the sheet."""
        self._sides: dict[str, str] = {}
        """The same, by folded value."""
        for text in chain.from_iterable(self._owners):
            if id := _find_country(forces.countries.values(), text):
                self._taken.add(id)

    def _values(self) -> dict[str, str]:
        """What stands for a side in each row, by its folded form. Numbers are in numerical order."""
        sided = {folded(country) for side, country in self._owners if side}
        values: dict[str, str] = {}
        for side, country in self._owners:
            if value := side or ("" if folded(country) in sided else country):
                values.setdefault(folded(value), value)
        if all(key.isdecimal() and len(key) < 9 for key in values):
            return dict(sorted(values.items(), key=lambda pair: int(pair[0])))
        return values

    def _usual_sides(self, values: Iterable[str], known: dict[str, str]) -> dict[str, str]:
        """For the values that name no side: where the rules usually have them, or else where history had them."""
        sides = list(self._forces.sides)
        usual = {country_key(name): side for name, side in self._ruleset.usual_sides.items() if side in sides}
        placed = {
            country.title: country.side
            for country in self._forces.countries.values()
            if country.side and country.id in self._taken
        }
        found = {} if placed and self._busy_sides else {key: usual.get(country_key(key)) for key in values}
        by_rules = {key: side for key, side in found.items() if side and key not in known}
        rest = [key for key in values if key not in known and key not in by_rules]
        nations = self._ruleset.catalogue.nations
        by_history = sides_by_history(rest, placed | by_rules, sides, nations)
        return {key: side for key in rest if (side := usual.get(country_key(key)))} | by_history | by_rules

    def _chosen_sides(self, chosen: dict[str, str]) -> dict[str, str]:
        sides = {}
        for value, name in chosen.items():
            side = self._side_named(name) if name else ""
            if side is None:
                offer = ", ".join(self._forces.sides)
                raise BadInput(f"The mapping puts “{value}” on the side “{name}”, which is not one of {offer}.")
            sides[folded(value)] = side
        return sides

    def take_sides(self, chosen: dict[str, str]) -> None:
        """Values that neither name a side nor have a usual one fill the free sides in the order met."""
        forces = self._forces
        values = self._values()
        by_side = any(side for side, _ in self._owners)
        known = {key: side for key, value in values.items() if (side := self._side_named(value)) is not None}
        sides = known | self._usual_sides(values, known)
        if by_side and len(values) == 2 and len(set(sides.values())) < len(sides) > len(known):
            # The sheet says that these two are enemies, whatever they usually are.
            sides = dict(known)
        unplaced = [key for key in values if key not in sides]
        free = [id for id in forces.sides if id not in sides.values()]
        sides |= dict(zip(unplaced, free, strict=False))
        sides |= self._chosen_sides(chosen)
        for key, value in values.items():
            if key not in sides:
                sides[key] = "" if by_side else next(reversed(forces.sides), "")
                fate = "is neutral" if by_side else "joins the second"
                self._account.doubt(f"A scenario has two sides, so “{value}” {fate}.")
        users = Counter(sides.values())
        for key, value in values.items():
            side = self.sides[value] = self._sides[key] = sides[key]
            has_a_name = key not in unplaced and self._has_nations(side)
            is_free = side and users[side] == 1 and side not in self._busy_sides
            if is_free and key not in known and not has_a_name and _is_name(value):
                forces.sides[side] = forces.sides[side].but(name=uncited(value)[0])

    def _has_nations(self, side: str) -> bool:
        return any(country.nation for country in self._forces.countries.values() if country.side == side)

    def _side_named(self, text: str) -> str | None:
        if side := find(self._forces.sides.values(), text):
            return side
        if country := _find_country(self._forces.countries.values(), text):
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
        if side is None and (met := _find_country(forces.countries.values(), country_text)):
            return met
        side = next(iter(forces.sides), "") if side is None else side
        allies = [one for one in forces.countries.values() if (one.side or "") == side]
        if found := _find_country(allies, country_text or side_text):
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
