"""What the theater rules say about a scenario that is being designed."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Mask
from engine.grid.regions import largest_region
from engine.model.calendar import season_of
from engine.model.charts import Chart
from engine.model.fields import describe, read_or_default
from engine.model.problems import Problem
from engine.model.records import Formation, Objective, Unit
from engine.model.scenario import Scenario
from engine.model.words import titled
from engine.play.dice import Dice
from engine.play.overlays import Shading, Site
from engine.play.staff import Staff, WeatherChange
from engine.play.views import CounterFace, Facts, Region
from engine.rules.theater.design import checks
from engine.rules.theater.mechanics import turns
from engine.rules.theater.mechanics.combat import ratio
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.mechanics.strengths import outside_game
from engine.rules.theater.schema.equipment import Equipment
from engine.rules.theater.schema.record_fields import COUNTRY, SCHEMA, Calendar
from engine.rules.theater.schema.settings import Settings
from engine.rules.theater.schema.winter import Going
from engine.rules.theater.state import setup
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import FAR, Terrain, packed
from engine.rules.theater.state.units import NEUTRAL, SIDES, Division
from engine.rules.theater.view import overlays, unit_text

_CHART_ODDS = (1, 4), (1, 3), (1, 2), (2, 3), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1)


class TheaterStaff(Staff):
    """Figures, counters and checks for a theater scenario as it stands."""

    holds_a_front = True

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._divisions: dict[str, Division] = {}

    @cached_property
    def settings(self) -> Settings:
        return read_or_default(Settings, self.scenario.settings)

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain.of(self.scenario.board, self.settings)

    @cached_property
    def state(self) -> TheaterState | None:
        """The game as it would stand before its first turn, unless the scenario lacks its two sides."""
        if len(self.scenario.sides) != len(SIDES):
            return None
        state = TheaterState(self.scenario, Dice(0))
        turns.prepare(state)
        return state

    @cached_property
    def _equipment(self) -> dict[str, Equipment]:
        return setup.read_table(self.scenario, "equipment", Equipment)

    def division(self, unit: Unit) -> Division:
        """A unit as the rules would make it, for its figures only. Units with the same data share one."""
        key = repr(unit.data)
        if key not in self._divisions:
            self._divisions[key] = setup.make_division(unit, self._equipment, self.settings.combat.light)
        return self._divisions[key]

    def weather(self, turn: int, changes: Sequence[WeatherChange]) -> Facts:
        season = season_of(self.scenario, SCHEMA, turn) or self.settings.season
        changed = dict(self.scenario.environment)
        for change in changes:
            changed |= change.to
        conditions = read_or_default(Calendar, changed)
        weather = " and ".join(part for part in (conditions.sky, conditions.temperature) if part)
        facts = [("Season", titled(season)), ("Weather", weather.capitalize() or "By chance")]
        if conditions.light:
            facts.append(("Light", "Night" if conditions.light == "night" else "Daylight"))
        if conditions.ground:
            facts.append(("Ground", titled(conditions.ground)))
        return facts

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.state:
            yield from checks.problems(self.state)

    def winning_lead(self, side: str) -> int:
        rules = self.settings.victory
        if side == next(iter(self.scenario.sides)):
            return (rules.long_upper if self.settings.long_game else rules.upper) + 1
        return 1 - (rules.long_lower if self.settings.long_game else rules.lower)

    def turns(self) -> int:
        """The longer of its two lengths, since players may choose either."""
        return max(self.scenario.about.turns or setup.USUAL_TURNS, self.settings.victory.long_turns)

    def length(self) -> int:
        return setup.last_turn(self.scenario, self.settings)

    def value(self, unit: Unit) -> int:
        return self.division(unit).value

    def objective_value(self, objective: Objective) -> int:
        """The value set, or else nothing."""
        return objective.value or 0

    def face(self, unit: Unit) -> CounterFace:
        division = self.division(unit)
        return unit_text.face(division, outside_game(self.settings, division), unit.leader)

    def report(self, unit: Unit) -> Facts:
        division = self.division(unit)
        figures = outside_game(self.settings, division)._asdict()
        facts = [(titled(name), f"{figure:.0f}") for name, figure in figures.items()]
        facts += unit_text.quality_report(self.settings, division, unit.leader)
        return facts + unit_text.inventories(self.scenario, division)

    def entry_report(self, table: str, id: str) -> Facts:
        data = self.scenario.table(table)[id].data
        return [
            (spec.title, str(data.get(spec.name)))
            for spec in describe(SCHEMA.model(table)).fields
            if spec.kind == "whole"
        ]

    def charts(self) -> list[Chart]:
        rules = self.settings.combat
        steps = ("Artillery", rules.artillery_ratio, 0), ("Ground fire", rules.ground_ratio, rules.least_ratio)
        rows = []
        for name, scale, least in steps:
            ratios = [str(ratio(firing, target, scale, least)) for firing, target in _CHART_ODDS]
            rows.append([name, *ratios])
        headings = ["", *(f"{firing}:{target}" for firing, target in _CHART_ODDS)]
        note = (
            "The share (%) of the target's equipment that tests for loss, by the firer's strength against its"
            f" survivability. A tested item dies {rules.frailty} times in its own survivability and {rules.toughness}."
        )
        return [Chart("Combat ratios", headings, rows, note)]

    def effects(self, at: Hex) -> Facts:
        going = self.state.going if self.state else Going()
        return unit_text.terrain_report(self.terrain, self.settings, going, self.terrain.grid.cell(at))

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        if reason := super().refuse_hex(unit, at, stack):
            return reason
        cell = self.terrain.grid.cell(at)
        room = self.settings.movement.stacking
        if not self.terrain.land[cell]:
            return f"It cannot enter {titled(self.terrain.name(cell)).lower()}."
        return f"A hex holds at most {room} units." if len(stack) >= room else None

    def legal_ground(self, unit: Unit) -> Mask:
        return self.terrain.land

    def main_ground(self) -> Mask:
        grid = self.terrain.grid
        return largest_region(grid, self.terrain.land.reshape(grid.shape)).reshape(-1)

    def formation_name(self, units: Sequence[Unit]) -> str:
        return "Corps"

    def is_setup_secret(self, side: str) -> bool:
        scenario = self.scenario
        has_hidden = any(formation.hidden for formation in scenario.formations_of_side(side))
        has_mines = side in scenario.sides and bool(scenario.sides[side].minefields)
        return self.settings.limited_intelligence or has_hidden or has_mines

    def disguise(self, unit: Unit) -> CounterFace:
        kind = self.division(unit).kind
        return unit_text.enemy_face(kind.symbol, kind.size)

    def waits_off_map(self, unit: Unit) -> bool:
        return self.division(unit).kind.lands

    def releases(self, formation: Formation) -> bool:
        return bool(formation.data.get("convoy"))

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        """The turn in which a unit could get to each cell: in supply, unopposed, and over hostile ground."""
        grid = self.terrain.grid
        mps_a_turn = self.settings.movement.supplied
        if unit.at is None or unit.at not in grid or not mps_a_turn:
            return None
        nothing_closed = packed(np.zeros(grid.size, bool))
        mps = self.terrain.mps_to(grid.cell(unit.at), nothing_closed, ())
        cells = np.flatnonzero(mps <= mps_a_turn * turns).tolist()
        return {cell: max(math.ceil(mps.item(cell) / mps_a_turn), 1) for cell in cells}

    def turns_to_reach(self, goal: Hex, starts: Sequence[tuple[Unit, Hex, int]]) -> int | None:
        state = self.state
        if state is None or not starts:
            return 1
        if state.reserve(setup.side_number(self.scenario, self.scenario.side_of(starts[0][0]))):
            return 1
        grid = state.grid
        mps = self.terrain.mps_to(grid.cell(goal), packed(np.zeros(grid.size, bool)), state.crossings)
        # Those MPs allow one more for each hex, which at worst doubles them.
        mps_a_turn = 2 * max(self.settings.movement.supplied, 1)
        distances = [(mps.item(grid.cell(at)), wait) for _, at, wait in starts]
        turns = [wait + max(math.ceil(distance / mps_a_turn), 1) for distance, wait in distances if distance < FAR]
        return min(turns, default=None)

    def sites(self) -> list[Site]:
        """Every marker. One that the rules can make nothing of yet is shown plain."""
        understood = overlays.sites(self.state) if self.state else []
        ids = {site.id for site in understood}
        return understood + [site for site in super().sites() if site.id not in ids]

    def regions(self) -> list[Region]:
        scenario = self.scenario
        return [
            Region(country.title, scenario.painted_with(COUNTRY, id), id) for id, country in scenario.countries.items()
        ]

    def shading(self, overlay: str, unit: str) -> Shading:
        """An overlay as the game would begin, for the selected unit's side or else the first."""
        state = self.state
        if state is None:
            return Shading()
        selected = state.divisions.get(unit)
        side = selected.side if selected and selected.side != NEUTRAL else 0
        return overlays.shading(state, TheaterKnowledge(state, None, umpires_side=side), overlay, unit)
