"""Setting divisions up: guards at the gates of the headquarters, and the rest forward."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.edit.edits import Edit, put, together
from engine.grid.noise import scatter
from engine.grid.symmetry import twin
from engine.model.limits import BadInput
from engine.model.records import Orders, Unit
from engine.model.scenario import Scenario
from engine.rules.skirmish.design.attack_objectives import attack_objectives
from engine.rules.skirmish.design.country_setup import lay_out
from engine.rules.skirmish.design.staff import SkirmishStaff

_LINE = 4
"""How far from the enemy's land the line is drawn."""
_DEEPEST = 8 * _LINE
"""The depth beyond which all ground is equally far from the line."""
_PER_MOVE_FROM_HOME = 0.4
_SCATTER = 3
"""How much a cell's moves from the headquarters count against it, and how much chance does, in hexes of depth."""


def set_up(staff: SkirmishStaff, country: str, units: Sequence[Unit], seed: int) -> Iterator[Unit]:
    """Place some of a country's units, around any others. The weakest guard the gates, but never more than half."""
    territories = staff.territories
    scenario = staff.scenario
    grid = territories.grid
    moving = {unit.id for unit in units}
    legal = staff.legal_ground(units[0])
    legal[grid.cells(unit.at for unit in scenario.on_map() if unit.at and unit.id not in moving)] = False
    if legal.sum() < len(units):
        name = scenario.countries[country].title
        raise BadInput(f"{name} has no room for its units. Use fewer, or give it more land.")
    home = territories.headquarters[country].cell if country in territories.headquarters else int(legal.argmax())
    open_gates = [gate for gate in staff.ground.gates(home) if legal[gate]]
    guarded = open_gates[: len(units) // 2]
    legal[guarded] = False
    cells = np.flatnonzero(legal)
    off_line = np.abs(territories.depths(_DEEPEST)[cells] - _LINE)
    from_home = np.minimum(staff.ground.any_unit.moves_to(home).from_cells(cells), grid.size)
    faults = off_line + _PER_MOVE_FROM_HOME * from_home + _SCATTER * scatter(*grid.split(cells), seed)
    best_first = cells[np.argsort(faults, kind="stable")]
    places = guarded + best_first[: len(units) - len(guarded)].tolist()
    for unit, cell in zip(sorted(units, key=staff.value), places, strict=True):
        yield unit.but(at=grid.hex(cell))


def _units_of(scenario: Scenario, country: str) -> list[Unit]:
    return [unit for unit in scenario.units.values() if scenario.country_of(unit) == country]


def _mirrored(scenario: Scenario, country: str, model: str) -> Iterator[Unit]:
    """A country's units, each in the twin of the hex that has its counterpart from another country."""
    for unit, counterpart in zip(_units_of(scenario, country), _units_of(scenario, model), strict=True):
        yield unit.but(at=twin(scenario.board.grid, counterpart.at) if counterpart.at else None)


def deploy(scenario: Scenario, seed: int, mirror: bool, defender: str | None) -> Edit:
    """Set every unit up afresh, and give every formation orders. Countries are laid out first, if they are missing.

    An attack on a `defender` gets objectives too, unless the scenario has some.
    """
    draft = scenario.copy()
    put("units", *(unit.but(at=None) for unit in draft.units.values())).apply(draft)
    layout = lay_out(draft, {}, seed, mirror)
    layout.apply(draft)
    staff = SkirmishStaff(draft)
    first, second = map(staff.territories.members, draft.sides)
    neutrals = [country for country in draft.countries if country not in staff.territories.at_war]
    models = dict(zip(second, first, strict=False)) if mirror else {}
    for country in first + second + neutrals:
        units = _units_of(draft, country)
        if not units:
            continue
        if country in models:
            placed = list(_mirrored(draft, country, models[country]))
        else:
            placed = list(set_up(staff, country, units, seed))
        put("units", *placed).apply(draft)
    ordered = []
    for formation in draft.formations.values():
        defends = defender is not None and draft.side_of(formation) == defender
        ordered.append(formation.but(orders=Orders(stance="defend" if defends else "attack")))
    edits = [layout, put("formations", *ordered), put("units", *draft.units.values())]
    if defender is not None and not draft.objectives:
        edits.append(put("objectives", *attack_objectives(staff, defender)))
    return together(edits)
