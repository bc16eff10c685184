"""Working out the side and country of each row."""

from collections import Counter
from collections.abc import Container, Iterable
from itertools import chain

from engine.formats.account import Account
from engine.formats.sheets.alliances import sides_by_history
from engine.formats.sheets.countries import country_key
from engine.formats.sheets.lines import Line
from engine.formats.sheets.values import find, uncited
from engine.formats.sheets.words import folded, is_name
from engine.model.limits import BadInput
from engine.model.records import Country, Seat, fresh_ids
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

MOST_OWNERS = 500
_MOST_DIGITS = 8


def seat_countries(forces: Scenario, ids: list[str]) -> None:
    """Give each of some countries that nobody commands to the first seat of its side, or to a new seat."""
    for id in ids:
        country = forces.countries[id]
        is_commanded = any(id in seat.countries for seat in forces.seats.values())
        if is_commanded or not country.side:
            continue
        seat = next((seat for seat in forces.seats.values() if forces.side_of(seat) == country.side), None)
        if seat is None:
            seat = Seat(id=next(fresh_ids(forces.seats, "s")), name=country.name)
        forces.seats[seat.id] = seat.but(countries=(*seat.countries, id))


def _find_country(countries: Iterable[Country], text: str) -> str | None:
    """The id of the country that a cell means, by its name or by a word such as “German”."""
    if not text:
        return None
    countries = list(countries)
    if found := find(countries, text):
        return found
    return next((country.id for country in countries if country_key(country.title) == country_key(text)), None)


class Owners:
    """Matches the sides and countries that a sheet names to those of the forces.

    A name that is new to the forces takes over a side or country that is not `settled`, or else adds a country.
    """

    def __init__(
        self, forces: Scenario, ruleset: Ruleset, lines: list[Line], settled: Container[str], account: Account
    ) -> None:
        self._forces = forces
        self._ruleset = ruleset
        self._account = account
        self._owners = list(dict.fromkeys((line["side"], line["country"]) for line in lines))
        """Each pair of a side and a country in the sheet."""
        if len(self._owners) > MOST_OWNERS:
            raise BadInput(f"It names over {MOST_OWNERS} sides and countries. Check which columns are read as those.")
        self._taken_countries = {id for id in forces.countries if id in settled}
        """The countries that no new name may take over."""
        self._busy_sides = {forces.countries[id].side for id in self._taken_countries}
        """The sides of the settled countries. They keep their names."""
        self._countries: dict[tuple[str, str], str] = {}
        self.sides: dict[str, str] = {}
        """The side, or "" for neutral, of each value in the sheet."""
        self._sides_by_key: dict[str, str] = {}
        """The same, by folded value."""
        for text in chain.from_iterable(self._owners):
            if id := _find_country(forces.countries.values(), text):
                self._taken_countries.add(id)

    def _side_values(self) -> dict[str, str]:
        """What stands for a side in the rows, by its folded form: the side cell, or failing that the country cell."""
        countries_with_sides = {folded(country) for side, country in self._owners if side}
        values: dict[str, str] = {}
        for side, country in self._owners:
            if side:
                values.setdefault(folded(side), side)
            elif country and folded(country) not in countries_with_sides:
                values.setdefault(folded(country), country)
        # Sides that are numbered go by their numbers, whichever is met first.
        if all(key.isdecimal() and len(key) <= _MOST_DIGITS for key in values):
            return {key: values[key] for key in sorted(values, key=int)}
        return values

    def _usual_sides(self, keys: list[str]) -> dict[str, str]:
        """Sides for values that name none: where the rules usually have them, or else where history had them."""
        sides = list(self._forces.sides)
        usual = {country_key(name): side for name, side in self._ruleset.usual_sides.items() if side in sides}
        by_rules = {key: usual[country_key(key)] for key in keys if usual.get(country_key(key))}
        placed = {
            country.title: country.side
            for country in self._forces.countries.values()
            if country.side and country.id in self._taken_countries
        }
        nations = self._ruleset.catalogue.nations
        if placed and self._busy_sides:
            # The scenario may have its countries on unusual sides, so who fought whom matters more.
            return by_rules | sides_by_history(keys, placed, sides, nations)
        rest = [key for key in keys if key not in by_rules]
        return sides_by_history(rest, placed | by_rules, sides, nations) | by_rules

    def _chosen_sides(self, chosen: dict[str, str]) -> dict[str, str]:
        """The ids of the sides that a mapping chooses, by folded value."""
        sides = {}
        for value, name in chosen.items():
            side = self._side_named(name) if name else ""
            if side is None:
                offer = ", ".join(self._forces.sides)
                raise BadInput(f"The mapping puts “{value}” on the side “{name}”, which is not one of {offer}.")
            sides[folded(value)] = side
        return sides

    def assign_sides(self, chosen: dict[str, str]) -> None:
        """Decide the side of each value in the sheet.

        It is the one that the mapping has `chosen`, that the value names, or that is usual for it. The other values
        fill the free sides in the order in which they are met.
        """
        values = self._side_values()
        has_side_cells = any(side for side, _ in self._owners)
        named = {}
        for key, value in values.items():
            side = self._side_named(value)
            if side is not None:
                named[key] = side
        usual = self._usual_sides([key for key in values if key not in named])
        sides = named | usual
        are_allies = len(sides) == 2 and len(set(sides.values())) == 1
        if has_side_cells and len(values) == 2 and are_allies:
            # The sheet says that these two are enemies, whatever they usually are.
            sides = dict(named)
        unplaced = [key for key in values if key not in sides]
        free_sides = [id for id in self._forces.sides if id not in sides.values()]
        sides |= dict(zip(unplaced, free_sides, strict=False))
        sides |= self._chosen_sides(chosen)
        for key, value in values.items():
            if key not in sides:
                sides[key] = self._side_for_extra(value, has_side_cells)
            self.sides[value] = sides[key]
            self._sides_by_key[key] = sides[key]
        self._rename_sides({key: value for key, value in values.items() if key not in named}, sides, unplaced)

    def _side_for_extra(self, value: str, has_side_cells: bool) -> str:
        """The side for a value that is met once both are taken. A third side is neutral, and a third country is not."""
        if has_side_cells:
            self._account.doubt(f"A scenario has two sides, so “{value}” is neutral.")
            return ""
        self._account.doubt(f"A scenario has two sides, so “{value}” joins the second.")
        return next(reversed(self._forces.sides), "")

    def _rename_sides(self, new_values: dict[str, str], sides: dict[str, str], unplaced: list[str]) -> None:
        """Name a side after the one new value that is on it, unless the side's own name is worth keeping."""
        values_on_side = Counter(sides.values())
        for key, value in new_values.items():
            side = sides[key]
            is_free = side and values_on_side[side] == 1 and side not in self._busy_sides
            is_its_usual_side = key not in unplaced and self._has_nations(side)
            if is_free and not is_its_usual_side and is_name(value):
                self._forces.sides[side] = self._forces.sides[side].but(name=uncited(value).name)

    def _has_nations(self, side: str) -> bool:
        return any(country.nation for country in self._forces.countries.values() if country.side == side)

    def _side_named(self, text: str) -> str | None:
        """The id of the side that some text names, itself or by a country: "" if neutral, and None if unknown."""
        if side := find(self._forces.sides.values(), text):
            return side
        if country := _find_country(self._forces.countries.values(), text):
            return self._forces.countries[country].side or ""
        return "" if folded(text) == "neutral" else None

    def country(self, side_text: str, country_text: str) -> str:
        """The id of the country for a row's side and country cells. It is added to the forces if need be."""
        key = folded(side_text), country_text
        if key not in self._countries:
            self._countries[key] = self._find_or_add_country(side_text, country_text)
        return self._countries[key]

    def _find_or_add_country(self, side_text: str, country_text: str) -> str:
        forces = self._forces
        side = self._sides_by_key.get(folded(side_text or country_text))
        if side is None:
            if found := _find_country(forces.countries.values(), country_text):
                return found
            side = next(iter(forces.sides), "")
        allies = [country for country in forces.countries.values() if (country.side or "") == side]
        text = country_text or side_text
        id = _find_country(allies, text)
        if not id and allies and not country_text and self._names_only_a_side(side_text, side, allies[0]):
            id = allies[0].id
        if not id:
            id = self._take_over_or_add(uncited(text).name, side, allies)
        self._taken_countries.add(id)
        return id

    def _names_only_a_side(self, text: str, side: str, first_country: Country) -> bool:
        """Whether a side cell is no name for a country, so that its rows belong to the side's first country."""
        name = uncited(text).name
        if not is_name(name) or folded(name) == folded(side):
            return True
        return first_country.id in self._taken_countries and find(self._forces.sides.values(), text) == side

    def _take_over_or_add(self, name: str, side: str, allies: list[Country]) -> str:
        """Give a name to the first of a side's countries that is not taken, or else to a new one. Returns its id."""
        forces = self._forces
        country = next((ally for ally in allies if ally.id not in self._taken_countries), None)
        if country is None:
            id = next(fresh_ids(forces.countries, "c"))
            country = Country(id=id, side=side or None, data=self._ruleset.schema.blank("countries"))
        seat = forces.seats.get(country.id)
        if seat and seat.name == country.name and is_name(name):
            forces.seats[seat.id] = seat.but(name=name)
        forces.countries[country.id] = country.but(name=name)
        seat_countries(forces, [country.id])
        return country.id
