"""What the tactical rules say about a scenario that is being designed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints, Mask
from engine.grid.regions import largest_region
from engine.model.charts import Chart
from engine.model.fields import read_or_default
from engine.model.problems import Problem
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.terrain import WAYS
from engine.model.words import titled
from engine.play.kernel.unit_text import leader_report
from engine.play.staff import WeatherChange
from engine.play.views import CounterFace, Facts
from engine.rules.tactical.design import travel_times
from engine.rules.tactical.design.fire_charts import fire_charts, kill_chances
from engine.rules.tactical.design.terrain_text import terrain_report
from engine.rules.tactical.design.travel_times import Traveller
from engine.rules.tactical.schema.equipment import STAYS_DRY
from engine.rules.tactical.schema.record_fields import MOST_PIECES
from engine.rules.tactical.schema.settings import Environment, Settings
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.setup import TacticalSetup
from engine.rules.tactical.state.terrain import DEPTHS
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.state.weather import parts_set_by, weather_in_turn
from engine.rules.tactical.view.unit_text import equipment_report, face, type_report, with_leader

_ARMS = {"recon": "Reconnaissance", "anti_air": "Anti-aircraft", "anti_tank": "Anti-tank", "carrier": "Transport"}
_MOST_IN_A_COMPANY = 5


class TacticalStaff(TacticalSetup):
    """Adds to a scenario's set-up the checks, reports and overlays that a designer is shown."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._face = cache(face)

    @cached_property
    def field(self) -> Battlefield:
        scenario = self.scenario
        settings = read_or_default(Settings, scenario.settings)
        weather = weather_in_turn(scenario, read_or_default(Environment, scenario.environment), turn=1)
        return Battlefield.of(scenario.board, settings, weather)

    def weather(self, turn: int, changes: Sequence[WeatherChange]) -> Facts:
        scenario = self.scenario
        changed = dict(scenario.environment)
        kept: set[str] = set()
        for _, change in changes:
            changed |= change
            kept = kept.difference(change) | parts_set_by(scenario, change)
        environment = weather_in_turn(scenario, read_or_default(Environment, changed), turn, kept)
        words = "Dry" if environment.precipitation == "none" else f"{titled(environment.precipitation)} rain or snow"
        if environment.ground != "firm":
            words += f", {environment.ground} ground"
        return [("Light", titled(environment.lighting)), ("Weather", words)]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for unit in self.scenario.units.values():
            yield from self._unit_problems(unit)
        if self.scenario.units and not self.scenario.objectives and not self.scenario.goals:
            message = "There are no objectives, so only kills will score."
            yield Problem("warning", message, "Add some in Deploy.", "objectives", code="aimless")

    def _unit_problems(self, unit: Unit) -> Iterator[Problem]:
        model = self.model(unit)
        if model is None:
            # The checks of the data report a bad value, but not one that is missing.
            if "equipment" not in unit.data:
                yield Problem("error", f"{unit.title} has no equipment.", "Choose its type.", "units", unit.id)
            return
        pieces = model.pieces + model.carriers
        if pieces > MOST_PIECES:
            message = f"{unit.title} has {pieces} pieces, transport included."
            yield Problem("error", message, f"A unit holds at most {MOST_PIECES}.", "units", unit.id)
        if model.carrier is model.unit_type:
            message = f"{unit.title} has the same type as its equipment and its transport."
            yield Problem("error", message, "Choose another transport, or none.", "units", unit.id)
        elif model.carrier and "transport" not in model.carrier.traits:
            message = f"{unit.title} has {model.carrier.name} as its transport, which is not made to carry troops."
            remedy = "Choose another transport, or give that type the trait Transport."
            yield Problem("warning", message, remedy, "units", unit.id)

    def face(self, unit: Unit) -> CounterFace:
        model = self.model(unit)
        return with_leader(self._face(model), unit.leader) if model else CounterFace()

    def report(self, unit: Unit) -> Facts:
        model = self.model(unit)
        return leader_report(unit.leader) + equipment_report(model) if model else []

    def effects(self, at: Hex) -> Facts:
        return terrain_report(self.field, at)

    def sight_refusal(self, start: Hex, end: Hex) -> str | None:
        field = self.field
        if not field.lines.sight.is_clear(start, end):
            return "The line of sight is blocked."
        if field.grid.distance(start, end) > field.unaided_radius:
            return f"The line is clear, but units see only {field.unaided_radius} hexes."
        return None

    def field_of_view(self, at: Hex) -> Ints:
        field = self.field
        return field.lines.in_view(field.grid.cell(at), field.unaided_radius, aloft=False, at_aircraft=False, smoke=())

    def _wading(self, unit: Unit) -> int:
        model = self.model(unit)
        return model.mover.mobility.wading if model else STAYS_DRY

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        if reason := super().refuse_hex(unit, at, stack):
            return reason
        room = self.field.settings.movement.stacking
        if len(stack) >= room:
            return f"A hex holds at most {room} units."
        terrain = self.field.terrain
        cell = self.field.grid.cell(at)
        wading = self._wading(unit)
        if terrain.hex_effects(cell).depth > wading:
            obstacle = next(entry for entry in terrain.entries(cell) if DEPTHS[terrain.effect(entry).passage] > wading)
            return f"It cannot enter {titled(obstacle).lower()}."
        return None

    def _has_way(self) -> Mask:
        """The cells with a road, a track or a railway."""
        has_way = np.zeros(self.field.grid.size, bool)
        for way in WAYS:
            has_way |= self.scenario.board.flat(way) > 0
        return has_way

    def main_ground(self) -> Mask:
        """The largest area over which equipment that fords can drive."""
        grid = self.field.grid
        passable = (self.field.terrain.columns["depth"] <= DEPTHS["ford"]) | self._has_way()
        return largest_region(grid, passable.reshape(grid.shape)).reshape(-1)

    def legal_ground(self, unit: Unit) -> Mask:
        depth = self.field.terrain.columns["depth"]
        bridged = self._has_way() & (depth < DEPTHS["closed"])
        return bridged | (depth <= self._wading(unit))

    def natural_stance(self, units: Sequence[Unit]) -> str:
        models = [model for model in map(self.model, units) if model]
        all_guns = bool(models) and all(model.unit_type.indirect_range for model in models)
        return "support" if all_guns else "attack"

    def digs_in(self, unit: Unit) -> bool:
        model = self.model(unit)
        return model is not None and model.unit_type.role in ("infantry", "engineer")

    def formation_name(self, units: Sequence[Unit]) -> str:
        """The first unit's arm, and a size that is one step larger for artillery."""
        model = self.model(units[0]) if units else None
        if model is None:
            return super().formation_name(units)
        role = model.unit_type.role
        smaller, larger = ("Battalion", "Brigade") if role == "artillery" else ("Company", "Battalion")
        size = larger if len(units) > _MOST_IN_A_COMPANY else smaller
        arm = _ARMS.get(role) or titled(role).title()
        return f"{arm} {size}"

    def _placed(self, unit: Unit) -> TacticalUnit | None:
        """A unit in its starting hex; or None if it has none on the map, or its data is at fault."""
        model = self.model(unit)
        grid = self.field.grid
        if model is None or unit.at is None or unit.at not in grid:
            return None
        return replace(model, cell=grid.cell(unit.at))

    def sight_of(self, unit: Unit) -> Ints | None:
        placed = self._placed(unit)
        return self.field.in_view(placed) if placed else None

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        placed = self._placed(unit)
        if placed is None:
            return None
        scenario = self.scenario
        room = self.field.settings.movement.stacking
        side = scenario.side_of(unit)
        barred = {
            self.field.grid.cell(at)
            for at, stack in scenario.stacks().items()
            if len(stack) >= room or scenario.side_of(stack[0]) != side
        }
        return travel_times.reach_by_turn(self.field, placed, placed.cell, turns, barred)

    def turns_to_reach(self, goal: Hex, starts: Sequence[tuple[Unit, Hex, int]]) -> int | None:
        grid = self.field.grid
        travellers = []
        for unit, at, delay in starts:
            model = self.model(unit)
            if model:
                travellers.append(Traveller(model, grid.cell(at), delay))
        if not travellers:
            return 1
        return travel_times.earliest(self.field, grid.cell(goal), travellers, self.main_ground)

    def entry_report(self, table: str, id: str) -> Facts:
        return type_report(self.unit_types[id]) if id in self.unit_types else []

    def kill_chances(self, table: str, firer: str, target: str) -> dict[str, list[float]]:
        if firer not in self.unit_types or target not in self.unit_types:
            return {}
        return kill_chances(self.field.settings.direct_fire, self.unit_types[firer], self.unit_types[target])

    def charts(self) -> list[Chart]:
        return fire_charts(self.scenario, self.field.settings.direct_fire, self.unit_types)

    def is_setup_secret(self, side: str) -> bool:
        scenario = self.scenario
        has_hidden_units = any(formation.hidden for formation in scenario.formations_of_side(side))
        return not self.field.settings.simple_spotting or has_hidden_units or bool(scenario.sides[side].minefields)
