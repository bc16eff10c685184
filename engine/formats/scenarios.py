"""Scenarios and orders of battle as files hold them."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from engine.formats.maps import MapFile, Rows, read_map, write_map
from engine.formats.tables import LAYER_VALUES, read_rows, read_table, write_rows, write_stored, write_table
from engine.formats.text import in_order
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import FORMATION_DEPTH, BadInput, check_unit_count
from engine.model.records import About, Country, Entry, Formation, Marker, Objective, Seat, Side, Stored, Unit
from engine.model.scenario import BOARD_TABLES, FORCE_TABLES, SCENARIO_TABLES, Painted, Scenario
from engine.model.triggers import Trigger, Variant
from engine.model.victory import Goal, Grade


@dataclass(frozen=True)
class OrderOfBattle:
    """Forces apart from any map. They are held in a scenario whose other parts are blank."""

    forces: Scenario


class ForcesFile(Stored):
    ruleset: str
    sides: tuple[Side, ...] = ()
    countries: tuple[Country, ...] = ()
    seats: tuple[Seat, ...] = ()
    formations: tuple[Formation, ...] = ()
    units: tuple[Unit, ...] = ()
    lists: dict[str, tuple[Entry, ...]] = Field(default_factory=dict)


class ScenarioFile(ForcesFile):
    about: About = About()
    environment: Data = Field(default_factory=dict)
    settings: Data = Field(default_factory=dict)
    objectives: tuple[Objective, ...] = ()
    markers: tuple[Marker, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    variants: tuple[Variant, ...] = ()
    goals: tuple[Goal, ...] = ()
    grades: tuple[Grade, ...] = ()
    map: MapFile
    painted_legends: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    painted: dict[str, Rows] = Field(default_factory=dict)


def _write_tables(scenario: Scenario, names: tuple[str, ...]) -> Data:
    tables: Data = {name: write_table(scenario.table(name).values()) for name in names if scenario.table(name)}
    lists = {name: write_table(entries.values()) for name, entries in sorted(scenario.lists.items()) if entries}
    if lists:
        tables["lists"] = lists
    return tables


def _write_painted(scenario: Scenario) -> Data:
    """The painted layers. Legends hold only the ids in use, sorted, so the order of painting leaves no trace."""
    legends = {}
    layers = {}
    for name, layer in sorted(scenario.painted.items()):
        used = {layer.legend[code] for code in np.unique(layer.codes).tolist()} - {""}
        if not used:
            continue
        legend = ["", *sorted(used)]
        new_codes = np.array([legend.index(id) if id in legend else 0 for id in layer.legend], np.uint8)
        legends[name] = legend
        layers[name] = write_rows(new_codes[layer.codes])
    return {"painted_legends": legends, "painted": layers} if layers else {}


def write_scenario(scenario: Scenario) -> Data:
    return {
        "ruleset": scenario.ruleset,
        "about": write_stored(scenario.about),
        "environment": in_order(scenario.environment),
        **_write_tables(scenario, SCENARIO_TABLES),
        "settings": in_order(scenario.settings),
        "map": write_map(scenario.board),
        **_write_painted(scenario),
        **in_order(scenario.unknown),
    }


def _off_the_map(formation: Formation) -> Formation:
    """A formation without its waypoints, its place of entry and its setup zone."""
    arrival = formation.arrival.but(entry=None, other_entries=()) if formation.arrival else None
    return formation.but(orders=formation.orders.but(waypoints=()), arrival=arrival, setup_zone=None)


def write_forces(scenario: Scenario) -> Data:
    """A scenario's order of battle. Places and waypoints are left out, since they belong to a map."""
    forces = scenario.copy()
    forces.sides = {id: side.but(minefields=()) for id, side in scenario.sides.items()}
    forces.units = {id: unit.but(at=None) for id, unit in scenario.units.items()}
    forces.formations = {id: _off_the_map(formation) for id, formation in scenario.formations.items()}
    return {"ruleset": scenario.ruleset, **_write_tables(forces, FORCE_TABLES)}


def _read_forces(file: ForcesFile, board: Board, tables: tuple[str, ...]) -> Scenario:
    scenario = Scenario(file.ruleset, board, unknown=dict(file.model_extra or {}))
    for name in tables:
        setattr(scenario, name, read_table(name, getattr(file, name)))
    for name, entries in file.lists.items():
        if name in SCENARIO_TABLES + BOARD_TABLES:
            raise BadInput(f"A list may not be called “{name}”.")
        scenario.lists[name] = read_table(f"lists.{name}", entries)
    for id in scenario.formations:
        if len(scenario.chain_of_command(id)) > FORMATION_DEPTH:
            raise BadInput(f"The formation “{id}” is nested more than {FORMATION_DEPTH} deep.")
    return scenario


def _check_unit_count(content: Data) -> None:
    """Refuse too many units before time and memory are spent on validating them."""
    if isinstance(content.get("units"), list):
        check_unit_count(len(content["units"]))


def read_forces(content: Data) -> OrderOfBattle:
    _check_unit_count(content)
    file = ForcesFile.model_validate(content)
    return OrderOfBattle(_read_forces(file, Board.blank(Grid(1, 1)), FORCE_TABLES))


def read_scenario(content: Data) -> Scenario:
    _check_unit_count(content)
    file = ScenarioFile.model_validate(content)
    scenario = _read_forces(file, read_map(file.map), SCENARIO_TABLES)
    scenario.about = file.about
    scenario.environment = file.environment
    scenario.settings = file.settings
    for name, rows in file.painted.items():
        legend = file.painted_legends.get(name, ())
        if not legend or legend[0] != "":
            raise BadInput(f"“painted_legends.{name}” should be a list of ids that starts with an empty one.")
        codes = read_rows(f"painted.{name}", rows, scenario.board.grid, min(len(legend), LAYER_VALUES))
        scenario.painted[name] = Painted(codes, list(legend))
    return scenario
