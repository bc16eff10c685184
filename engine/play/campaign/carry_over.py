"""Putting veteran formations into the next scenario of a designer's campaign."""

from collections.abc import Sequence
from contextlib import suppress

from engine.edit.edits import put, remove
from engine.edit.transfers import Detachment, copy_forces
from engine.generate.deployment import deploy_units
from engine.model.limits import BadInput
from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.play.campaign.references import follow_veterans
from engine.play.campaign.veterans import Veterans, moved_data
from engine.play.game import Game
from engine.play.ruleset import Ruleset


def carry_over(
    ruleset: Ruleset, veterans: Veterans, formations: Sequence[Formation], last_design: Scenario, design: Scenario
) -> tuple[Scenario, list[str]]:
    """A copy of the next scenario with some veteran formations in it, and the ids of those that had to stay behind.

    One stays behind if the scenario could not be played with it, as when it is wiped out and was all that its side had.
    Its stand-ins then fight instead. `last_design` is the scenario just fought, as its designer made it.
    """

    def attempt(chosen: Sequence[Formation]) -> Scenario | None:
        with suppress(BadInput):
            scenario = _Relief(ruleset, veterans, last_design, design).bring_in(chosen)
            if Game(ruleset, scenario, seed=0).decision:
                return scenario
        return None

    if scenario := attempt(formations):
        return scenario, []
    best = design.copy()
    brought: list[Formation] = []
    left_behind = []
    for formation in formations:
        if scenario := attempt([*brought, formation]):
            best = scenario
            brought.append(formation)
        else:
            left_behind.append(formation.id)
    return best, left_behind


def _superiors_first(forces: Scenario, formations: Sequence[Formation]) -> list[Formation]:
    """Some formations in their own order, except that none comes before one that it is part of."""
    wanted = {formation.id for formation in formations}
    ordered = {}
    for formation in formations:
        for above in reversed(forces.chain_of_command(formation.id)):
            if above.id in wanted:
                ordered[above.id] = above
    return list(ordered.values())


class _Relief:
    """Veterans take the places of their stand-ins, which are the units that the designer gave the next scenario."""

    def __init__(self, ruleset: Ruleset, veterans: Veterans, last_design: Scenario, design: Scenario) -> None:
        self._ruleset = ruleset
        self._veterans = veterans
        self._design = design
        self._scenario = design.copy()
        self._known_leaders = {unit.leader.name for unit in last_design.units.values() if unit.leader}
        self._formation_ids: dict[str | None, str] = {}
        """The id that each veteran formation has in the new scenario, by its old one."""
        self._successors: dict[str, str | None] = {}
        """The id of the veteran who has each stand-in's part, or None if that unit has died."""

    def bring_in(self, formations: Sequence[Formation]) -> Scenario:
        """The new scenario, with some veteran formations. Raises `BadInput` if the map has no room for them."""
        for formation in _superiors_first(self._veterans.after, formations):
            self._bring_in(formation)
        follow_veterans(self._scenario, self._ruleset.schema, self._design, self._successors)
        return self._scenario

    def _bring_in(self, formation: Formation) -> None:
        """A formation takes the place of its namesake, with that one's hexes and orders, or else joins its side."""
        forces = self._veterans.after
        scenario = self._scenario
        schema = self._ruleset.schema
        old_side = forces.side_of(formation)
        if old_side is None:
            return
        # Sides are matched by their order, since the two scenarios may have different ids for them.
        side = list(scenario.sides)[list(forces.sides).index(old_side)]
        country = self._country_for(formation, side)
        survivors = [unit for unit in forces.units.values() if unit.formation == formation.id]
        namesake = self._namesake(formation, side, country)
        stand_ins = [unit for unit in self._design.units.values() if namesake and unit.formation == namesake.id]
        places = self._places(survivors, stand_ins)
        units = tuple(self._in_place_of(unit, places.get(unit.id)) for unit in survivors)
        data = moved_data(schema, "formations", formation, namesake)
        if namesake:
            remove("units", [unit.id for unit in stand_ins]).apply(scenario)
            put("formations", namesake.but(data=data)).apply(scenario)
            self._graft(Detachment((), units), namesake.country, namesake.id, places)
            self._formation_ids[formation.id] = namesake.id
        elif forces.units_under(formation.id):
            parent = self._formation_ids.get(formation.parent)
            if parent:
                country = scenario.formations[parent].country
            joining = formation.but(data=data, parent=None)
            copies = self._graft(Detachment((joining,), units), country, parent, places)
            self._formation_ids[formation.id] = copies.formations[0].id
        for stand_in in stand_ins:
            self._successors.setdefault(stand_in.id, None)

    def _places(self, veterans: Sequence[Unit], stand_ins: Sequence[Unit]) -> dict[str, Unit]:
        """The stand-in of each veteran. One that must sit this battle out takes the place of none that fights."""
        staff = self._ruleset.staff(self._design)
        places: dict[str, Unit] = {}
        for sits_out in False, True:
            places |= _pair(
                [unit for unit in veterans if staff.sits_out(unit) == sits_out],
                [unit for unit in stand_ins if staff.sits_out(unit) == sits_out],
            )
        return places

    def _country_for(self, formation: Formation, side: str) -> str:
        """The country of a side that has the same name as a formation's own, or else its first."""
        title = self._veterans.after.countries[formation.country].title
        countries = [country for country in self._scenario.countries.values() if country.side == side]
        if not countries:
            raise BadInput(f"{self._scenario.sides[side].title} has no country.")
        return max(countries, key=lambda country: country.title == title).id

    def _namesake(self, formation: Formation, side: str, country: str) -> Formation | None:
        """The stand-in formation of the same name. Of several, it is the one with the same superior and country."""
        taken = set(self._formation_ids.values())
        forces = self._veterans.after
        superiors = [above.title for above in forces.chain_of_command(formation.id)]

        def likeness(other: Formation) -> tuple[bool, bool]:
            other_superiors = [above.title for above in self._design.chain_of_command(other.id)]
            return other_superiors[:2] == superiors[:2], other.country == country

        candidates = self._design.formations_of_side(side)
        namesakes = [other for other in candidates if other.title == formation.title and other.id not in taken]
        return max(namesakes, key=likeness, default=None)

    def _in_place_of(self, unit: Unit, stand_in: Unit | None) -> Unit:
        """A veteran without its part in the last scenario, and with its stand-in's leader if he is new to the story."""
        leader = unit.leader
        if stand_in and stand_in.leader and stand_in.leader.name not in self._known_leaders:
            leader = stand_in.leader
        return unit.but(data=moved_data(self._ruleset.schema, "units", unit, None), leader=leader)

    def _graft(self, arriving: Detachment, country: str, parent: str | None, places: dict[str, Unit]) -> Detachment:
        """Add veterans to the scenario, each where its stand-in stood if the rules allow. Returns them as added."""
        scenario = self._scenario
        schema = self._ruleset.schema
        edit, copies = copy_forces(scenario, schema, arriving.alone(self._veterans.after, schema), country, parent)
        edit.apply(scenario)
        staff = self._ruleset.staff(scenario)
        stacks = scenario.stacks()
        fallen = self._fallen_titles(arriving.units)
        unplaced = []
        for veteran, copy in zip(arriving.units, copies.units, strict=True):
            stand_in = places.get(veteran.id)
            # The stand-in's part names records of this scenario, and copying would take them for the last one's.
            unit = copy.but(data=moved_data(schema, "units", copy, stand_in))
            put("units", unit).apply(scenario)
            # A veteran may fill the gap that a dead comrade leaves, but does not become him.
            if stand_in and (stand_in.title == unit.title or stand_in.title not in fallen):
                self._successors[stand_in.id] = unit.id
            is_reinforcement = scenario.arriving_with(unit.formation) is not None
            if stand_in and stand_in.at and not staff.refuse_hex(unit, stand_in.at, stacks.get(stand_in.at, [])):
                placed = unit.but(at=stand_in.at, facing=stand_in.facing)
                put("units", placed).apply(scenario)
                if not is_reinforcement:
                    stacks.setdefault(stand_in.at, []).append(placed)
                continue
            is_in_reserve = (stand_in or veteran).at is None and staff.waits_off_map(unit)
            if not is_reinforcement and not is_in_reserve and not staff.sits_out(unit):
                unplaced.append(unit)
        if unplaced:
            deploy_units(scenario, self._ruleset.staff(scenario), unplaced).apply(scenario)
        return copies

    def _fallen_titles(self, comrades: Sequence[Unit]) -> set[str]:
        """The names of the units that did not come through the last battle, in the formation of some that did."""
        formations = {unit.formation for unit in comrades}
        began = self._veterans.before.units.values()
        goes_on = self._veterans.after.units
        return {unit.title for unit in began if unit.formation in formations and unit.id not in goes_on}


def _pair(veterans: Sequence[Unit], stand_ins: Sequence[Unit]) -> dict[str, Unit]:
    """The stand-in whose place each veteran takes, by its id: its namesake, or else one that is nobody's namesake."""
    claimed = {unit.title for unit in veterans}
    free = list(stand_ins)
    places = {}
    for unit in veterans:
        namesakes = [stand_in for stand_in in free if stand_in.title == unit.title]
        unclaimed = [stand_in for stand_in in free if stand_in.title not in claimed]
        if candidates := namesakes or unclaimed:
            places[unit.id] = candidates[0]
            free.remove(candidates[0])
    return places
