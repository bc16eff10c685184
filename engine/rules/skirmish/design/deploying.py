"""Setting divisions up: guards at the gates of the headquarters, and the rest forward."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.grid.noise import scatter
from engine.grid.symmetry import twin
from engine.model.limits import BadInput
from engine.model.records import Orders, Unit
from engine.model.scenario import Scenario
from engine.rules.skirmish.design.country_setup import found
from engine.rules.skirmish.design.staff import SkirmishStaff

_LINE = 4
"""How far from the enemy's land the line is drawn."""


def set_up(staff: SkirmishStaff, country: str, units: Sequence[Unit], seed: int) -> Iterator[Unit]:
    """Around any other units that are placed. The weakest stand guard, but never more than half."""
    territories = staff.territories
    scenario = staff.scenario
    grid = staff.territories.grid
    moving = {unit.id for unit in units}
    legal = staff.legal_ground(units[0])
    legal[grid.cells(unit.at for unit in scenario.on_map() if unit.at and unit.id not in moving)] = False
    if legal.sum() < len(units):
        raise BadInput(
            f"{scenario.countries[country].title} has no room for its units. Use fewer, or give it more land."
        )
    keep = territories.headquarters[country].cell if country in territories.headquarters else int(legal.argmax())
    gates = [gate for gate in staff.ground.gates(keep) if legal[gate]][: len(units) // 2]
    legal[gates] = False
    cells = np.flatnonzero(legal)
    marches = np.minimum(staff.ground.roads.moves_to(keep)[cells], grid.size)
    faults = (
        np.abs(territories.depths(8 * _LINE)[cells] - _LINE) + 0.4 * marches + 3 * scatter(*grid.split(cells), seed)
    )
    places = [*gates, *cells[np.argsort(faults, kind="stable")[: len(units) - len(gates)]].tolist()]
    for unit, cell in zip(sorted(units, key=staff.value), places, strict=True):
        yield unit.but(at=grid.hex(cell))


def deploy(scenario: Scenario, seed: int, mirror: bool, defender: str | None) -> Edit:
    """Countries are founded first, if they are missing."""
    draft = scenario.copy()
    put("units", *(unit.but(at=None) for unit in draft.units.values())).apply(draft)
    (founding := found(draft, {}, seed, mirror)).apply(draft)
    staff = SkirmishStaff(draft)
    grid = draft.board.grid
    forces = {id: [unit for unit in draft.units.values() if draft.country_of(unit) == id] for id in draft.countries}
    first, second = (staff.territories.members(side) for side in draft.sides)
    models = dict(zip(second, first, strict=False)) if mirror else {}
    for country in (
        id for id in (*first, *second, *(id for id in forces if id not in staff.territories.at_war)) if forces[id]
    ):
        if model := models.get(country):
            pairs = zip(forces[country], (draft.units[unit.id].at for unit in forces[model]), strict=True)
            placed = [unit.but(at=at and twin(grid, at)) for unit, at in pairs]
        else:
            placed = list(set_up(staff, country, forces[country], seed))
        put("units", *placed).apply(draft)
    ordered = [
        formation.but(orders=Orders(stance="defend" if defender and draft.side_of(formation) == defender else "attack"))
        for formation in draft.formations.values()
    ]
    return together([founding, put("formations", *ordered), put("units", *draft.units.values())])
