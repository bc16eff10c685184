"""Scenarios and orders of battle as files hold them."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from engine.formats.maps import MapFile, Rows, read_map, write_map
from engine.formats.tables import read_rows, read_table, write_rows, write_stored, write_table
from engine.formats.text import in_order
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import FORMATION_DEPTH, BadInput, check_unit_count
from engine.model.records import About, Country, Entry, Formation, Marker, Objective, Seat, Side, Stored, Unit
from engine.model.scenario import BOARD_TABLES, FORCE_TABLES, SCENARIO_TABLES, Painted, Scenario
from engine.model.triggers import Trigger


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
    map: MapFile
    painted_legends: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    painted: dict[str, Rows] = Field(default_factory=dict)


def _write_tables(scenario: Scenario, names: tuple[str, ...]) -> Data:
    tables: Data = {name: write_table(scenario.table(name).values()) for name in names if scenario.table(name)}
    lists = {name: write_table(entries.values()) for name, entries in sorted(scenario.lists.items()) if entries}
    return tables | ({"lists": lists} if lists else {})


def _write_painted(scenario: Scenario) -> Data:
    """Legends hold only the ids in use, in order, so that the order of painting leaves no trace."""
    legends = {}
    layers = {}
    for name, layer in sorted(scenario.painted.items()):
        if used := sorted({layer.legend[code] for code in np.unique(layer.codes).tolist()} - {""}):
            legends[name] = legend = ["", *used]
            codes = np.array([legend.index(id) if id in legend else 0 for id in layer.legend], np.uint8)
            layers[name] = write_rows(codes[layer.codes])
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


def write_forces(scenario: Scenario) -> Data:
    """Places and waypoints are left out, since they belong to a map."""
    forces = scenario.copy()
    forces.units = {id: unit.but(at=None) for id, unit in scenario.units.items()}
    forces.formations = {
        id: formation.but(
            orders=formation.orders.but(waypoints=()),
            arrival=formation.arrival and formation.arrival.but(entry=None),
            setup_zone=None,
        )
        for id, formation in scenario.formations.items()
    }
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


def _count_units(content: Data) -> None:
    if isinstance(content.get("units"), list):
        check_unit_count(len(content["units"]))


def read_forces(content: Data) -> OrderOfBattle:
    _count_units(content)
    return OrderOfBattle(_read_forces(ForcesFile.model_validate(content), Board.blank(Grid(1, 1)), FORCE_TABLES))


def read_scenario(content: Data) -> Scenario:
    _count_units(content)
    file = ScenarioFile.model_validate(content)
    scenario = _read_forces(file, read_map(file.map), SCENARIO_TABLES)
    scenario.about = file.about
    scenario.environment = file.environment
    scenario.settings = file.settings
    for name, rows in file.painted.items():
        legend = file.painted_legends.get(name, ())
        if legend[:1] != ("",):
            raise BadInput(f"“painted_legends.{name}” should be a list of ids that starts with an empty one.")
        codes = read_rows(f"painted.{name}", rows, scenario.board.grid, min(len(legend), 64))
        scenario.painted[name] = Painted(codes, list(legend))
    return scenario
