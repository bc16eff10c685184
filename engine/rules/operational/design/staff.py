"""What the operational rules say about a scenario that is being designed."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Mask
from engine.model.fields import read_or_default
from engine.model.problems import Problem
from engine.model.records import Formation, Objective, Unit
from engine.model.scenario import Scenario
from engine.model.words import titled
from engine.play.dice import Dice
from engine.play.overlays import Emblem, Shading, Site
from engine.play.staff import Staff
from engine.play.views import CounterFace, Facts, Flag, Region
from engine.rules.operational.design import checks
from engine.rules.operational.mechanics import turns
from engine.rules.operational.mechanics.knowledge import Intelligence
from engine.rules.operational.schema.definitions import Definition, Establishment
from engine.rules.operational.schema.record_fields import (
    DETACHMENT,
    LANES,
    MINEFIELD,
    OWNER,
    SOURCE,
    STRONGPOINT,
    Army,
    Division,
)
from engine.rules.operational.schema.settings import Settings
from engine.rules.operational.state import dispositions
from engine.rules.operational.state.game_state import USUAL_TURNS, OperationalState
from engine.rules.operational.state.routes import Reach
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.view import inspection, overlays, unit_text


class OperationalStaff(Staff):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._kinds: dict[str, Establishment] = {}
        self._lanes: dict[str, Mask] = {}

    @cached_property
    def settings(self) -> Settings:
        return read_or_default(Settings, self.scenario.settings)

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain.of(self.scenario.board, self.settings)

    @cached_property
    def state(self) -> OperationalState | None:
        """The game as it would stand before its first turn, unless the scenario lacks its two sides."""
        if len(self.scenario.sides) != 2:
            return None
        turns.prepare(state := OperationalState(self.scenario, Dice(0)))
        return state

    def kind(self, unit: Unit) -> Establishment:
        if (key := repr(unit.data)) not in self._kinds:
            self._kinds[key] = read_or_default(Establishment, unit.data)
        return self._kinds[key]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from checks.problems(self.state) if self.state else ()

    def turns(self) -> int:
        return self.scenario.about.turns or USUAL_TURNS

    def value(self, unit: Unit) -> int:
        return self.kind(unit).points

    def objective_value(self, objective: Objective) -> int:
        return self.settings.victory.objective if objective.value is None else objective.value

    def _division(self, formation: str) -> Formation | None:
        return next((one for one in self.scenario.chain_of_command(formation) if one.data.get("integrity", 1)), None)

    def face(self, unit: Unit) -> CounterFace:
        kind = self.kind(unit)
        steps = min(kind.steps or 9, len(kind.defence))
        division = None if kind.attached else self._division(unit.formation)
        attack = kind.attack[steps - 1] if kind.role == "combat" else 0
        badge = unit_text.insignia(self.scenario, division.id) if division else ""
        return unit_text.face(kind, steps, attack, kind.defence[steps - 1], badge, kind.entrenched)

    def report(self, unit: Unit) -> Facts:
        return unit_text.definition_report(self.kind(unit))

    def entry_report(self, table: str, id: str) -> Facts:
        return unit_text.definition_report(read_or_default(Definition, self.scenario.table(table)[id].data))

    def effects(self, at: Hex) -> Facts:
        row = self.terrain.row(self.terrain.grid.cell(at))
        return [*inspection.terrain_report(row, False), ("In mud", inspection.costs(row, True).capitalize())]

    def _waters(self, unit: Unit) -> Mask | None:
        """Where a unit that is afloat may be."""
        kind = self.kind(unit)
        side = self.scenario.side_of(unit) or ""
        if kind.mode == "amphibious" and side not in self._lanes:
            self._lanes[side] = dispositions.lanes(self.scenario, self.terrain, side)
        return self.terrain.sea if kind.role == "ship" else self._lanes[side] if kind.mode == "amphibious" else None

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        if reason := super().refuse_hex(unit, at, stack):
            return reason
        cell = self.terrain.grid.cell(at)
        room = self.settings.movement.stacking
        waters = self._waters(unit)
        if len(stack) >= room:
            return f"A hex holds at most {room} units."
        if waters is not None:
            return (
                None
                if waters[cell]
                else "A ship must be at sea."
                if waters is self.terrain.sea
                else "Landing craft must be in their side's sea lanes."
            )
        if self.terrain.can_stand(self.kind(unit).movement, cell):
            return None
        craft = ", unless it is set to start amphibious" * bool(self.terrain.sea[cell])
        return f"It cannot enter {titled(self.terrain.name(cell)).lower()}{craft}."

    def legal_ground(self, unit: Unit) -> Mask:
        terrain = self.terrain
        going = self.kind(unit).movement.removeprefix("motorised_")
        firm = np.array([row.cost(going, False) is not None for row in terrain.rows])[terrain.codes]
        waters = self._waters(unit)
        return (firm | terrain.road) & ~terrain.void if waters is None else waters

    def main_ground(self) -> Mask:
        """Where tracks can go from end to end."""
        network = self.terrain.network("tracked", frozenset())
        firm = network.costs.any(axis=1)
        main: Mask = firm & (network.areas == np.bincount(network.areas[firm], minlength=1).argmax())
        return main

    def is_setup_secret(self, side: str) -> bool:
        return read_or_default(Army, self.scenario.sides[side].data).hidden

    def digs_in(self, unit: Unit) -> bool:
        return "entrench" in self.kind(unit).abilities and self.kind(unit).role == "combat"

    def formation_name(self, units: Sequence[Unit]) -> str:
        return "Armoured Division" if any(self.kind(unit).shock > 1 for unit in units[:1]) else "Division"

    def releases(self, formation: Formation) -> bool:
        return read_or_default(Division, formation.data).on_alert

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        """In supply, and unopposed."""
        kind = self.kind(unit)
        grid = self.terrain.grid
        each = 2 * (kind.basic + min(kind.capacity, kind.resupply))
        if unit.at is None or unit.at not in grid or not each or self._waters(unit) is not None:
            return None
        steps = self.terrain.steps((kind.movement,), False, frozenset())
        costs = Reach(steps, np.zeros(grid.size, np.int16), {grid.cell(unit.at): 0}, each * turns).costs
        return {cell: max(-(-cost // each), 1) for cell, cost in costs.items()}

    def turns_to_reach(self, goal: Hex, starts: Sequence[tuple[Unit, Hex, int]]) -> int | None:
        """At an OP a hex, which no unit betters without transport."""
        grid = self.terrain.grid
        areas = self.terrain.network("leg", frozenset()).areas
        able = [
            (unit, at, wait)
            for unit, at, wait in starts
            if self.kind(unit).mode == "amphibious" or areas[grid.cell(at)] == areas[grid.cell(goal)]
        ]
        paces = (
            (max(self.kind(unit).basic + self.kind(unit).extended, 1), grid.distance(at, goal), wait)
            for unit, at, wait in able
        )
        return min((wait + max(-(-hexes // pace), 1) for pace, hexes, wait in paces), default=None)

    def flags(self) -> list[Flag]:
        scenario = self.scenario
        flags = super().flags()
        painted = scenario.painted.get(OWNER)
        chosen = [scenario.objectives[flag.id] for flag in flags]
        return [
            flag
            if objective.neutral or objective.owner or not painted or objective.at not in scenario.board.grid
            else Flag(flag.id, flag.at, flag.value, painted.at(objective.at) or flag.holder)
            for flag, objective in zip(flags, chosen, strict=True)
        ]

    def sites(self) -> list[Site]:
        scenario = self.scenario
        owners = self.scenario.painted.get(OWNER)
        emblems: dict[str, Emblem] = {SOURCE: "crate", STRONGPOINT: "fort", MINEFIELD: "mines", DETACHMENT: "picket"}
        return [
            Site(
                id,
                marker.at,
                emblems.get(marker.kind, ""),
                titled(marker.kind),
                str(marker.data.get("country") or marker.data.get("side") or (owners.at(marker.at) if owners else "")),
                figure=str(marker.data.get("steps") or marker.data.get("value") or "")[:1],
            )
            for id, marker in scenario.markers.items()
            if marker.at in scenario.board.grid
        ]

    def regions(self) -> list[Region]:
        painted = self.scenario.painted.get(LANES)
        return [Region("Sea lanes", painted.codes.reshape(-1) > 0)] if painted else []

    def shading(self, overlay: str, unit: str) -> Shading:
        """For the selected unit's side, or else the first."""
        if (state := self.state) is None:
            return Shading()
        intel = Intelligence(state, None)
        intel.side = state.regiments[unit].side if unit in state.regiments else 0
        return overlays.shading(intel, overlay, unit, state.regiments[unit].country if unit in state.regiments else "")
