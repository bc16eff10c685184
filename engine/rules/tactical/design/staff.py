"""What the tactical rules say about a scenario that is being designed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import permutations
from math import prod

import numpy as np
from pydantic import ValidationError

from engine.grid.hexes import Hex, Ints, Mask
from engine.grid.regions import largest_region
from engine.model.charts import Chart
from engine.model.fields import read_or_default, references
from engine.model.problems import Problem
from engine.model.records import Objective, Unit
from engine.model.scenario import Scenario
from engine.model.terrain import WAYS
from engine.model.wording import name_of
from engine.model.words import half_up, titled
from engine.play.staff import Staff
from engine.play.views import CounterFace, Facts
from engine.rules.tactical.design import travel_times
from engine.rules.tactical.mechanics.gunnery import can_engage, kill_chance
from engine.rules.tactical.schema.equipment import LONGEST_DIRECT_RANGE, Mobility, UnitType
from engine.rules.tactical.schema.record_fields import MOST_PIECES, Establishment, Prize
from engine.rules.tactical.schema.settings import Environment, Settings
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.terrain import DEPTHS
from engine.rules.tactical.state.units import TacticalUnit
from engine.rules.tactical.view.unit_text import face, kit_report, troop_report

_ARMS = {"recon": "Reconnaissance", "anti_air": "Anti-aircraft", "anti_tank": "Anti-tank", "carrier": "Transport"}


class TacticalStaff(Staff):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._units: dict[str, TacticalUnit | None] = {}
        self._face = cache(face)

    @cached_property
    def field(self) -> Battlefield:
        scenario = self.scenario
        settings = read_or_default(Settings, scenario.settings)
        return Battlefield.of(scenario.board, settings, read_or_default(Environment, scenario.environment))

    @cached_property
    def kits(self) -> dict[str, UnitType]:
        kits = {}
        for entry in self.scenario.table("equipment").values():
            with suppress(ValidationError):
                kits[entry.id] = UnitType.of(entry)
        return kits

    def unit(self, unit: Unit) -> TacticalUnit | None:
        """What the unit is made of, in an object that all like it share. None if its data is at fault."""
        key = repr(unit.data)
        if key not in self._units:
            try:
                self._units[key] = TacticalUnit.of(unit, self.kits)
            except (ValidationError, KeyError):
                self._units[key] = None
        return self._units[key]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for unit in self.scenario.units.values():
            troop = self.unit(unit)
            if troop and troop.pieces + troop.carriers > MOST_PIECES:
                message = f"{unit.title} has {troop.pieces + troop.carriers} pieces, transport included."
                yield Problem("error", message, f"A unit holds at most {MOST_PIECES}.", "units", unit.id)
            if troop and troop.carrier is troop.kit:
                message = f"{unit.title} has the same type as its equipment and its transport."
                yield Problem("error", message, "Choose another transport, or none.", "units", unit.id)
            elif troop and troop.carrier and "transport" not in troop.carrier.traits:
                message = f"{unit.title} has {troop.carrier.name} as its transport, which is not made to carry troops."
                remedy = "Choose another transport, or give that type the trait Transport."
                yield Problem("warning", message, remedy, "units", unit.id)
        if self.scenario.units and not self.scenario.objectives:
            message = "There are no objectives, so only kills will score."
            yield Problem("warning", message, "Add some in Deploy.", "objectives", code="aimless")

    def turns(self) -> int:
        """As set, or else 10 and one for every ten units, two more if a side has no attacker, and at most 20."""
        scenario = self.scenario
        attacking = {
            scenario.side_of(formation)
            for formation in scenario.formations.values()
            if formation.orders.stance == "attack"
        }
        return scenario.about.turns or min(
            20, 10 + len(scenario.units) // 10 + 2 * bool(scenario.sides.keys() - attacking)
        )

    def value(self, unit: Unit) -> int:
        troop = self.unit(unit)
        return troop.value if troop else 0

    def face(self, unit: Unit) -> CounterFace:
        troop = self.unit(unit)
        return self._face(troop) if troop else CounterFace()

    def report(self, unit: Unit) -> Facts:
        troop = self.unit(unit)
        return troop_report(troop) if troop else []

    def effects(self, at: Hex) -> Facts:
        terrain = self.field.terrain
        cell = self.field.grid.cell(at)
        footing = terrain.footing(cell)
        effects = [terrain.effect(entry) for entry in terrain.entries(cell)]
        depth = max(DEPTHS[effect.passage] for effect in effects)
        if depth == DEPTHS["closed"]:
            return [("Movement", "Closed to all")]
        rules = self.field.settings.movement
        ground = rules.soft_cost if self.field.environment.ground == "soft" else rules.firm_cost
        cost = max(effect.base_cost or 0 for effect in effects) or ground
        cost += 0 if depth == DEPTHS["swim"] else sum(effect.extra_cost for effect in effects)
        by_road = any(terrain.board.directions(way, at) for way in ("road", "track"))
        by_road &= not any(effect.blocks_road for effect in effects)
        who = ("", ", if it can ford", ", if amphibious")[depth]
        protection = {
            f"{footing.cover}% of shots miss": footing.cover,
            f"{footing.front_cover}% from the front miss": footing.front_cover,
            f"{footing.direct_save}% of hits on troops are saved": footing.direct_save,
        }
        return [
            ("Move cost", f"{cost}{who}" + (f"; {rules.road_cost} by road" if by_road else "")),
            ("Cover", "; ".join(text for text, figure in protection.items() if figure) or "None"),
            ("Shelter", f"{1 - footing.exposure:.0%} against shelling" if footing.exposure < 1 else "None"),
            *[("Concealment", "Concealable units start hidden")] * footing.conceals,
            ("Line of sight", "Blocked beyond" if any(effect.height for effect in effects) else "Clear"),
        ]

    def sight_refusal(self, start: Hex, end: Hex) -> str | None:
        if not self.field.lines.sight.is_clear(start, end):
            return "The line of sight is blocked."
        radius = self.field.unaided_radius
        return (
            f"The line is clear, but units see only {radius} hexes."
            if self.field.grid.distance(start, end) > radius
            else None
        )

    def field_of_view(self, at: Hex) -> Ints:
        return self.field.lines.in_view(self.field.grid.cell(at), self.field.unaided_radius, False, False, ())

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        if reason := super().refuse_hex(unit, at, stack):
            return reason
        terrain = self.field.terrain
        room = self.field.settings.movement.stacking
        if len(stack) >= room:
            return f"A hex holds at most {room} units."
        troop = self.unit(unit)
        cell = self.field.grid.cell(at)
        wading = (troop.mover.mobility if troop else Mobility(False, 0)).wading
        if terrain.footing(cell).depth > wading:
            obstacle = next(entry for entry in terrain.entries(cell) if DEPTHS[terrain.effect(entry).passage] > wading)
            return f"It cannot enter {titled(obstacle).lower()}."
        return None

    def main_ground(self) -> Mask:
        """Where equipment that fords can drive."""
        terrain = self.field.terrain
        board = self.scenario.board
        dry = terrain.columns["depth"] <= DEPTHS["ford"]
        for way in WAYS:
            dry |= board.flat(way) > 0
        return largest_region(board.grid, dry.reshape(board.grid.shape)).reshape(-1)

    def natural_stance(self, units: Sequence[Unit]) -> str:
        troops = [troop for unit in units if (troop := self.unit(unit))]
        return "support" if troops and all(troop.kit.indirect_range for troop in troops) else "attack"

    def digs_in(self, unit: Unit) -> bool:
        return bool((troop := self.unit(unit)) and troop.kit.role in ("infantry", "engineer"))

    def formation_name(self, units: Sequence[Unit]) -> str:
        """The first unit's arm, and a size that is one step larger for artillery."""
        unit = self.unit(units[0]) if units else None
        if unit is None:
            return super().formation_name(units)
        size = ("Company", "Battalion", "Brigade")[(len(units) > 5) + (unit.kit.role == "artillery")]
        return f"{_ARMS.get(unit.kit.role) or titled(unit.kit.role).title()} {size}"

    def legal_ground(self, unit: Unit) -> Mask:
        troop = self.unit(unit)
        board = self.scenario.board
        depth = self.field.terrain.columns["depth"]
        bridged = (np.bitwise_or.reduce([board.flat(way) for way in WAYS]) > 0) & (depth < DEPTHS["closed"])
        legal: Mask = bridged | (depth <= (troop.mover.mobility.wading if troop else 0))
        return legal

    def sight_of(self, unit: Unit) -> Ints | None:
        troop = self.unit(unit)
        grid = self.field.grid
        if troop is None or unit.at is None or unit.at not in grid:
            return None
        return self.field.in_view(replace(troop, cell=grid.cell(unit.at)))

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        troop = self.unit(unit)
        scenario = self.scenario
        grid = self.field.grid
        if troop is None or unit.at is None or unit.at not in grid:
            return None
        room = self.field.settings.movement.stacking
        side = scenario.side_of(unit)
        barred = {
            grid.cell(at)
            for at, stack in scenario.stacks().items()
            if len(stack) >= room or scenario.side_of(stack[0]) != side
        }
        return travel_times.reach_by_turn(self.field, troop, grid.cell(unit.at), turns, barred)

    def turns_to_reach(self, goal: Hex, starts: Sequence[tuple[Unit, Hex, int]]) -> int | None:
        grid = self.field.grid
        units = [(troop, grid.cell(at), delay) for unit, at, delay in starts if (troop := self.unit(unit))]
        return travel_times.earliest(self.field, grid.cell(goal), units, self.main_ground) if units else 1

    def entry_report(self, table: str, id: str) -> Facts:
        return kit_report(self.kits[id]) if id in self.kits else []

    def kill_chances(self, table: str, firer: str, target: str) -> dict[str, list[float]]:
        """One piece's volley at a halted target in the open."""
        if firer not in self.kits or target not in self.kits:
            return {}
        rules = self.field.settings.direct_fire
        guns = self.kits[firer].weapons
        victim = self.kits[target]

        def chance(distance: int, front: bool) -> float:
            reaching = [gun for gun in guns if distance <= len(gun.hit) and can_engage(self.kits[firer], gun, victim)]
            return 1 - prod(
                1 - gun.hit[distance - 1] / 100 * kill_chance(rules, gun, distance, victim, front) for gun in reaching
            )

        aspects = {"front": True, "side": False} if victim.armour else {"": True}
        return {
            name: [chance(hexes, front) for hexes in range(1, LONGEST_DIRECT_RANGE + 1)]
            for name, front in aspects.items()
        }

    def charts(self) -> list[Chart]:
        """One for each type that can harm an enemy."""
        scenario = self.scenario
        charts = []
        used = [
            dict.fromkeys(id for unit in scenario.units_of_side(side) for _, id in references(Establishment, unit.data))
            for side in scenario.sides
        ]
        for firer in dict.fromkeys(id for own in used for id in own):
            targets = dict.fromkeys(id for own, enemy in permutations(used, 2) if firer in own for id in enemy)
            alike: dict[tuple[int, ...], list[str]] = {}
            for target in targets:
                for aspect, chances in self.kill_chances("equipment", firer, target).items():
                    name = name_of(scenario, "equipment", target) + f" ({aspect})" * bool(aspect)
                    alike.setdefault(tuple(half_up(100 * one) for one in chances), []).append(name)
            reach = max((hexes for row in alike for hexes, chance in enumerate(row, 1) if chance), default=0)
            cells = [
                [", ".join(alike[row]), *(str(one or "–") for one in row[:reach])]
                for row in sorted(filter(any, alike), reverse=True)
            ]
            note = "The chance (%) that one of them kills a halted target in the open, by the range in hexes."
            title = f"Fire of {name_of(scenario, 'equipment', firer)}"
            ranges = map(str, range(1, reach + 1))
            charts += [Chart(title, ["Target", *ranges], cells, note)] if cells else []
        return charts

    def is_setup_secret(self, side: str) -> bool:
        return not self.field.settings.simple_spotting

    def exits(self, side: str) -> list[Hex]:
        """The objectives on the map's edge at which one of a side's attacks ends, unless switched off."""
        scenario = self.scenario
        on_edge = [objective for objective in scenario.objectives.values() if self.field.grid.on_edge(objective.at)]
        orders = [formation.orders for formation in scenario.formations_of_side(side)] if on_edge else []
        goals = {one.waypoints[-1] for one in orders if one.stance == "attack" and one.waypoints}
        return [
            objective.at
            for objective in on_edge
            if objective.at in goals and read_or_default(Prize, objective.data).exit
        ]

    def is_exit(self, objective: Objective) -> bool:
        return any(objective.at in self.exits(side) for side in self.scenario.sides)
