"""What the operational rules say about a scenario that is being designed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Mask
from engine.model.calendar import season_of
from engine.model.fields import read_or_default
from engine.model.problems import Problem
from engine.model.records import Formation, Marker, Objective, Unit
from engine.model.scenario import Scenario
from engine.model.words import titled
from engine.play.dice import Dice
from engine.play.kernel.unit_text import leader_badge
from engine.play.overlays import Emblem, Shading, Site
from engine.play.staff import Staff, WeatherChange
from engine.play.views import CounterFace, Facts, Flag, Region
from engine.rules.operational.design import checks
from engine.rules.operational.mechanics import turns
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.definitions import Definition, UnitSetup
from engine.rules.operational.schema.record_fields import (
    DETACHMENT,
    LANES,
    MINEFIELD,
    OWNER,
    SCHEMA,
    SOURCE,
    STRONGPOINT,
    Division,
    SideRules,
)
from engine.rules.operational.schema.schedules import Calendar, ground_of, on_turn
from engine.rules.operational.schema.settings import Settings
from engine.rules.operational.state import dispositions
from engine.rules.operational.state.game_state import USUAL_TURNS, OperationalState
from engine.rules.operational.state.routes import Reach
from engine.rules.operational.state.step_costs import AS_MAPPED
from engine.rules.operational.state.terrain import Terrain
from engine.rules.operational.view import inspection, overlays, unit_text, weather_text

_EMBLEMS: dict[str, Emblem] = {SOURCE: "crate", STRONGPOINT: "fort", MINEFIELD: "mines", DETACHMENT: "picket"}
_ARMOURED_SHOCK = 2
"""A division whose first unit has this much shock is called armoured."""


class OperationalStaff(Staff):
    """Gives the editor its counters, checks, legal hexes and overlays, for a scenario as it stands."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._setups: dict[str, UnitSetup] = {}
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
        state = OperationalState(self.scenario, Dice(0))
        turns.prepare(state)
        return state

    def _setup(self, unit: Unit) -> UnitSetup:
        """A unit's data as its model. Reading is slow, and many units have the same."""
        key = repr(unit.data)
        if key not in self._setups:
            self._setups[key] = read_or_default(UnitSetup, unit.data)
        return self._setups[key]

    def weather(self, turn: int, changes: Sequence[WeatherChange]) -> Facts:
        schedule = changes[-1].to if changes else self.scenario.environment
        day = on_turn(read_or_default(Calendar, schedule).days, turn)
        frost = day.cold == "freezing" if day.cold else season_of(self.scenario, SCHEMA, turn) == "winter"
        light = [("Light", titled(day.light))] if day.light else []
        # Even random weather is as scheduled in the turn in which a schedule begins.
        schedule_begins = changes[-1].turn if changes else 1
        if self.settings.random_weather and turn > schedule_begins:
            return [*light, ("Weather", "By chance"), ("Ground", "Frozen or snow" if frost else "By chance")]
        ground = ground_of(day.ground == "bad", frost)
        return [*light, ("Weather", titled(weather_text.sky(day.weather, frost))), ("Ground", titled(ground))]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.state:
            yield from checks.problems(self.state)

    def winning_lead(self, side: str) -> int:
        return self.settings.victory.marginal

    def turns(self) -> int:
        return self.scenario.about.turns or USUAL_TURNS

    def value(self, unit: Unit) -> int:
        return self._setup(unit).points

    def strength(self, unit: Unit) -> float:
        setup = self._setup(unit)
        return setup.points * setup.starting_steps / len(setup.defence)

    def objective_value(self, objective: Objective) -> int:
        return self.settings.victory.objective if objective.value is None else objective.value

    def _insignia(self, unit: Unit) -> str:
        """That of the division whose integrity a unit shares, if any."""
        if self._setup(unit).attached:
            return ""
        for formation in self.scenario.chain_of_command(unit.formation):
            # A formation that says nothing has the usual bonus.
            if formation.data.get("integrity", True):
                return unit_text.insignia(self.scenario, formation.id)
        return ""

    def face(self, unit: Unit) -> CounterFace:
        setup = self._setup(unit)
        steps = setup.starting_steps
        attack = setup.attack[steps - 1] if setup.role == "combat" else 0
        badge = leader_badge(unit.leader) if unit.leader else self._insignia(unit)
        return unit_text.face(setup, steps, attack, setup.defence[steps - 1], badge, setup.entrenched)

    def report(self, unit: Unit) -> Facts:
        leader = unit_text.leader_report(unit.leader, self.settings.leaders)
        return leader + unit_text.definition_report(self._setup(unit))

    def entry_report(self, table: str, id: str) -> Facts:
        return unit_text.definition_report(read_or_default(Definition, self.scenario.table(table)[id].data))

    def effects(self, at: Hex) -> Facts:
        effect = self.terrain.effect(self.terrain.grid.cell(at))
        return [*inspection.terrain_report(effect, "good"), ("In mud", inspection.all_costs_text(effect, mud=True))]

    def _waters(self, unit: Unit) -> Mask | None:
        """Where a unit that starts afloat may be, or None for one that starts ashore."""
        setup = self._setup(unit)
        if setup.role == "ship":
            return self.terrain.sea
        if setup.mode != "amphibious":
            return None
        side = self.scenario.side_of(unit) or ""
        if side not in self._lanes:
            self._lanes[side] = dispositions.sea_lanes(self.scenario, self.terrain, side)
        return self._lanes[side]

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        if reason := super().refuse_hex(unit, at, stack):
            return reason
        stacking = self.settings.movement.stacking
        if len(stack) >= stacking:
            return f"A hex holds at most {stacking} units."
        cell = self.terrain.grid.cell(at)
        setup = self._setup(unit)
        waters = self._waters(unit)
        if waters is not None:
            if waters[cell]:
                return None
            if setup.role == "ship":
                return "A ship must be at sea."
            return "Landing craft must be in their side's sea lanes."
        if self.terrain.can_stand(setup.movement, cell):
            return None
        reason = f"It cannot enter {titled(self.terrain.name(cell)).lower()}"
        if self.terrain.sea[cell]:
            reason += ", unless it is set to start amphibious"
        return f"{reason}."

    def legal_ground(self, unit: Unit) -> Mask:
        waters = self._waters(unit)
        if waters is not None:
            return waters
        terrain = self.terrain
        movement_type = self._setup(unit).movement.removeprefix("motorised_")
        passable = np.array([effect.cost(movement_type, mud=False) is not None for effect in terrain.effects])
        legal: Mask = (passable[terrain.effect_numbers] | terrain.road) & ~terrain.void
        return legal

    def main_ground(self) -> Mask:
        """The largest area that tracked units can cross from end to end."""
        network = self.terrain.network("tracked", AS_MAPPED)
        passable = network.costs.any(axis=1)
        largest = np.bincount(network.areas[passable], minlength=1).argmax()
        main: Mask = passable & (network.areas == largest)
        return main

    def is_setup_secret(self, side: str) -> bool:
        record = self.scenario.sides[side]
        if record.minefields or any(formation.hidden for formation in self.scenario.formations_of_side(side)):
            return True
        return read_or_default(SideRules, record.data).hidden

    def digs_in(self, unit: Unit) -> bool:
        setup = self._setup(unit)
        return setup.role == "combat" and "entrench" in setup.abilities

    def formation_name(self, units: Sequence[Unit]) -> str:
        if units and self._setup(units[0]).shock >= _ARMOURED_SHOCK:
            return "Armoured Division"
        return "Division"

    def waits_off_map(self, unit: Unit) -> bool:
        return self.sits_out(unit)

    def sits_out(self, unit: Unit) -> bool:
        """A ship sits out a battle whose map has no sea, as a campaign's next may not."""
        return self._setup(unit).role == "ship" and not self._has_sea

    @cached_property
    def _has_sea(self) -> bool:
        return bool(self.terrain.sea.any())

    def releases(self, formation: Formation) -> bool:
        return read_or_default(Division, formation.data).on_alert

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        """The turn in which a unit ashore could get to each cell, in supply and unopposed."""
        setup = self._setup(unit)
        grid = self.terrain.grid
        half_ops_per_turn = 2 * (setup.basic + min(setup.capacity, setup.resupply))
        if unit.at is None or unit.at not in grid or not half_ops_per_turn or self._waters(unit) is not None:
            return None
        steps = self.terrain.steps((setup.movement,), "good", AS_MAPPED)
        no_penalties = np.zeros(grid.size, np.int16)
        reach = Reach(steps, no_penalties, {grid.cell(unit.at): 0}, half_ops_per_turn * turns)
        return {cell: max(math.ceil(cost / half_ops_per_turn), 1) for cell, cost in reach.costs.items()}

    def turns_to_reach(self, goal: Hex, starts: Sequence[tuple[Unit, Hex, int]]) -> int | None:
        """The earliest turn for getting to a hex, at an OP a hex, which no unit betters without transport."""
        grid = self.terrain.grid
        areas = self.terrain.network("leg", AS_MAPPED).areas
        arrivals = []
        for unit, at, wait in starts:
            setup = self._setup(unit)
            if setup.mode == "amphibious" or areas[grid.cell(at)] == areas[grid.cell(goal)]:
                hexes_per_turn = max(setup.basic + setup.extended, 1)
                arrivals.append(wait + max(math.ceil(grid.distance(at, goal) / hexes_per_turn), 1))
        return min(arrivals, default=None)

    def _painted_owner(self, at: Hex) -> str:
        """The side with which a hex is painted, if any."""
        painted = self.scenario.painted.get(OWNER)
        return painted.at(at) if painted and at in self.scenario.board.grid else ""

    def flags(self) -> list[Flag]:
        """The objectives. One that names no holder goes to whoever's hex it is painted as."""
        flags = []
        for flag in super().flags():
            objective = self.scenario.objectives[flag.id]
            if objective.neutral or objective.owner:
                flags.append(flag)
            else:
                flags.append(replace(flag, holder=self._painted_owner(flag.at) or flag.holder))
        return flags

    def _site(self, marker: Marker) -> Site:
        data = marker.data
        owner = data.get("country") or data.get("side") or self._painted_owner(marker.at)
        figure = data.get("steps") or data.get("value") or ""
        emblem = _EMBLEMS.get(marker.kind, "")
        # Unfinished data may hold anything, and there is room for one digit.
        return Site(marker.id, marker.at, emblem, titled(marker.kind), str(owner), figure=str(figure)[:1])

    def sites(self) -> list[Site]:
        scenario = self.scenario
        return [self._site(marker) for marker in scenario.markers.values() if marker.at in scenario.board.grid]

    def regions(self) -> list[Region]:
        painted = self.scenario.painted.get(LANES)
        return [Region("Sea lanes", painted.codes.reshape(-1) > 0)] if painted else []

    def shading(self, overlay: str, unit: str) -> Shading:
        """An overlay for the selected unit's side, or else for the first."""
        state = self.state
        if state is None:
            return Shading()
        regiment = state.regiments.get(unit)
        knowledge = OperationalKnowledge(state, seat=None, viewpoint=regiment.side if regiment else 0)
        return overlays.shading(state, knowledge, overlay, unit, regiment.country if regiment else "")
