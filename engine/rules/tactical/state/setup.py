"""What a scenario's design comes to under these rules: its unit types, length, objectives and exits."""

from contextlib import suppress
from functools import cached_property

from pydantic import ValidationError

from engine.grid.hexes import Hex
from engine.model.fields import read_or_default
from engine.model.records import Objective, Unit
from engine.model.scenario import Scenario
from engine.model.triggers import Force
from engine.play.staff import Staff
from engine.rules.tactical.schema.equipment import UnitType
from engine.rules.tactical.schema.record_fields import Prize
from engine.rules.tactical.state.units import TacticalUnit

_LEAST_TURNS = 10
_MOST_TURNS = 20
_UNITS_PER_TURN = 10
_TURNS_AGAINST_DEFENCE = 2


class TacticalSetup(Staff):
    """The part of the staff's answers from which a game starts, `flags` included. It never fails on bad data."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._models: dict[str, TacticalUnit | None] = {}

    @cached_property
    def unit_types(self) -> dict[str, UnitType]:
        """Each type of equipment whose data is sound, by id."""
        unit_types = {}
        for entry in self.scenario.table("equipment").values():
            with suppress(ValidationError):
                unit_types[entry.id] = UnitType.of(entry)
        return unit_types

    def model(self, unit: Unit) -> TacticalUnit | None:
        """What a unit is made of, in an object that all like it share; or None if its data is at fault."""
        key = repr(unit.data)
        if key not in self._models:
            try:
                self._models[key] = TacticalUnit.of(unit, self.unit_types)
            except (ValidationError, KeyError):
                self._models[key] = None
        return self._models[key]

    def value(self, unit: Unit) -> int:
        model = self.model(unit)
        return model.value if model else 0

    def turns(self) -> int:
        """The game's length: as set, or else longer with more units, and longer again if a side has no attacker."""
        scenario = self.scenario
        if scenario.about.turns:
            return scenario.about.turns
        attacking = {
            scenario.side_of(formation)
            for formation in scenario.formations.values()
            if formation.orders.stance == "attack"
        }
        turns = _LEAST_TURNS + len(scenario.units) // _UNITS_PER_TURN
        if scenario.sides.keys() - attacking:
            turns += _TURNS_AGAINST_DEFENCE
        return min(turns, _MOST_TURNS)

    def exits(self, side: str) -> list[Hex]:
        """The objectives on the map's edge at which one of a side's attacks ends, unless switched off."""
        scenario = self.scenario
        on_edge = [objective for objective in scenario.objectives.values() if scenario.board.grid.on_edge(objective.at)]
        if not on_edge:
            return []
        all_orders = [formation.orders for formation in scenario.formations_of_side(side)]
        goals = {orders.waypoints[-1] for orders in all_orders if orders.stance == "attack" and orders.waypoints}
        return [
            objective.at
            for objective in on_edge
            if objective.at in goals and read_or_default(Prize, objective.data).exit
        ]

    def hidden_formations(self) -> set[str]:
        """The formations that the designer has made to start hidden, with all their parts."""
        scenario = self.scenario
        heads = [id for id, formation in scenario.formations.items() if formation.hidden]
        return {part.id for head in heads for part in scenario.formations_under(head)}

    def _named_forces(self) -> list[Force]:
        """The units and formations that goals and the conditions of triggers are about."""
        forces: list[Force | None] = [goal.aim.force for goal in self.scenario.goals.values()]
        for trigger in self.scenario.triggers.values():
            for condition in trigger.conditions():
                forces.append(condition.destroyed or condition.exited or condition.spotted or condition.near)
        return [force for force in forces if force]

    def named_units(self) -> set[str]:
        """The units that have a leader, or that a goal or a trigger singles out."""
        named = {force.unit for force in self._named_forces() if force.unit}
        return named | {id for id, unit in self.scenario.units.items() if unit.leader}

    def named_formations(self) -> set[str]:
        """The formations that a goal or a trigger singles out, with all their parts."""
        named = {force.formation for force in self._named_forces() if force.formation}
        return {part.id for id in named for part in self.scenario.formations_under(id)}

    def is_exit(self, objective: Objective) -> bool:
        return any(objective.at in self.exits(side) for side in self.scenario.sides)
