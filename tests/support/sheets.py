"""Writing small sheets, and importing them."""

import csv
import io

from engine.formats.sheets.importing import import_sheet
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.reading import read_sheet
from engine.grid.hexes import Grid
from engine.model.board import Board
from engine.rules.registry import ruleset_named

TACTICAL = ruleset_named("tactical")


def written(folder, rows, separator=",", encoding="utf-8", name="forces.csv"):
    text = io.StringIO()
    if isinstance(rows, str):
        text.write(rows)
    else:
        csv.writer(text, delimiter=separator).writerows(rows)
    (folder / name).write_bytes(text.getvalue().encode(encoding))
    return folder / name


def brought_in(path, ruleset=TACTICAL, into=None, **choices):
    mapping, scenario = Mapping(**choices), into or ruleset.new_scenario(Board.blank(Grid(20, 16)))
    return import_sheet(read_sheet(path, mapping), mapping, ruleset, scenario, adding=into is not None)


def chains(forces):
    """Each unit's name with the formations above it, nearest first."""
    return {unit.name: [one.name for one in forces.chain_of_command(unit.formation)] for unit in forces.units.values()}


def named(forces, name):
    return next(unit for unit in forces.units.values() if unit.name == name)
