"""The checks that hold under every ruleset."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.grid.hexes import Hex
from engine.model.fields import NOT_IN_FORMS, Data, Spec, describe, is_hex, path_title, walk
from engine.model.problems import Problem, Severity
from engine.model.records import Record, Ruled, Stored, Unit
from engine.model.scenario import BOARD_TABLES, SCENARIO_TABLES, Scenario
from engine.model.schema import Schema
from engine.model.triggers import Trigger
from engine.model.words import counted


class _Fault(NamedTuple):
    """A problem whose place in the scenario is not yet known."""

    severity: Severity
    message: str
    remedy: str


def data_problems(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """Values out of range, dangling references and unknown keys. A ruleset reads only data with no such error."""
    yield from _settings_problems(scenario, schema)
    for table in (*BOARD_TABLES, *SCENARIO_TABLES, *schema.lists):
        for record in scenario.table(table).values():
            for fault in _record_faults(scenario, schema, table, record):
                message = f"{record.title}: {fault.message}"
                yield Problem(fault.severity, message, fault.remedy, table, record.id, _hex_of(scenario, record))
    yield from _undeclared_problems(scenario, schema)
    yield from _painted_problems(scenario, schema)
    yield from _side_problems(scenario)
    yield from _formation_problems(scenario, schema)


def doubt_problems(scenario: Scenario) -> Iterator[Problem]:
    """A warning for each thing that an import could not interpret."""
    remedy = "Put it right if need be, and dismiss this."
    for doubt in scenario.board.doubts.values():
        yield Problem("warning", doubt.message, remedy, "doubts", doubt.id, _hex_of(scenario, doubt), code="doubt")
    for table in "sides", "countries", "formations", "units":
        for record in scenario.table(table).values():
            for index, words in enumerate(record.doubts):
                message = f"{record.title}: {words}"
                at = _hex_of(scenario, record)
                yield Problem("warning", message, remedy, table, record.id, at, code="doubt", figure=index)


def setup_problems(scenario: Scenario, waits_off_map: Callable[[Unit], bool]) -> Iterator[Problem]:
    """What is unfinished in the forces and their deployment."""
    for side in scenario.sides.values():
        if not scenario.units_of_side(side.id):
            yield Problem("error", f"{side.title} has no units.", "Add some in Forces.", "sides", side.id)
    reinforcements = {id for id in scenario.formations if scenario.arriving_with(id)}
    unplaced = Counter(
        unit.formation
        for unit in scenario.units.values()
        if unit.at is None and unit.formation not in reinforcements and not waits_off_map(unit)
    )
    for formation in scenario.formations.values():
        if unplaced[formation.id]:
            message = f"{formation.title} has {counted(unplaced[formation.id], 'unit')} off the map."
            yield Problem("error", message, "Place every unit in Deploy.", "deployment", formation.id, code="unplaced")
        if formation.orders.waypoints and not formation.orders.stance:
            message = f"{formation.title} has waypoints but no task, so the computer will not follow them."
            remedy = "Give it a task in Deploy, or remove them."
            yield Problem("warning", message, remedy, "deployment", formation.id, code="unordered")


def _hex_of(scenario: Scenario, record: Record) -> Hex | None:
    """Where a record stands, or None unless it has a hex and that is on the map."""
    at = getattr(record, "at", None)
    return at if isinstance(at, Hex) and at in scenario.board.grid else None


def _settings_problems(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """What is wrong with the parts of a scenario that are in no table."""
    parts: list[tuple[str, str, Iterable[_Fault]]] = [
        ("about", "The scenario", _unknown_keys(scenario.unknown)),
        ("about", "The scenario", _stored_faults(scenario, scenario.about)),
        ("survey", "The map", _unknown_keys(scenario.board.unknown)),
        ("survey", "The map", _stored_faults(scenario, scenario.board.survey)),
        ("environment", "The environment", _declared_faults(scenario, schema.environment, scenario.environment)),
        ("settings", "The rule settings", _declared_faults(scenario, schema.settings, scenario.settings)),
    ]
    for part, subject, faults in parts:
        for fault in faults:
            yield Problem(fault.severity, f"{subject}: {fault.message}", fault.remedy, part)


def _record_faults(scenario: Scenario, schema: Schema, table: str, record: Record) -> Iterator[_Fault]:
    """What is wrong with a record's own fields, and with any data of the ruleset's that it carries."""
    yield from _stored_faults(scenario, record)
    if isinstance(record, Ruled):
        yield from _declared_faults(scenario, schema.model(table, record), record.data)
    if isinstance(record, Trigger):
        for effect in record.then:
            if effect.weather:
                yield from _declared_faults(scenario, schema.environment, effect.weather.to)


def _unknown_keys(keys: Iterable[str]) -> Iterator[_Fault]:
    for key in keys:
        message = f"“{key}” means nothing to this version of Hexfront."
        yield _Fault("warning", message, "It is kept in the file and ignored.")


def _stored_faults(scenario: Scenario, stored: Stored) -> Iterator[_Fault]:
    """What is wrong with the fields that a record or setting has under every ruleset."""
    return _field_faults(scenario, describe(type(stored)), stored.model_dump(exclude=NOT_IN_FORMS))


def _declared_faults(scenario: Scenario, model: type[BaseModel], data: Data) -> Iterator[_Fault]:
    """What is wrong with data whose model a ruleset declares."""
    spec = describe(model)
    invalid_paths = []
    try:
        model.model_validate(data)
    except ValidationError as failure:
        for error in failure.errors():
            invalid_paths.append(error["loc"])
            yield _Fault("error", _error_in_words(spec, error), "Correct the value.")
    yield from _field_faults(scenario, spec, data, invalid_paths)


def _error_in_words(spec: Spec, error: ErrorDetails) -> str:
    """One of pydantic's errors, with its field named as the form names it."""
    cause = error["msg"].replace("Input should", "it should").removeprefix("Value error, ")
    title = path_title(spec, error["loc"])
    if not title:
        return f"{cause}."
    if isinstance(error["input"], dict | list):
        return f"{title}, but {cause}."
    return f"{title} is {error['input']}, but {cause}."


def _field_faults(scenario: Scenario, root: Spec, data: Data, reported: Container[Any] = ()) -> Iterator[_Fault]:
    """What pydantic cannot see in some data. The paths that are `reported` already are passed over."""
    for path, spec, value in walk(root, data):
        if value is None or path in reported:
            continue
        if spec.kind == "group" and isinstance(value, Mapping):
            known = {field.name for field in spec.fields}
            yield from _unknown_keys(key for key in value if key not in known)
        elif spec.kind == "reference" and isinstance(value, str) and value not in scenario.table(spec.table):
            title = path_title(root, path)
            if value:
                yield _Fault("error", f"{title} is “{value}”, which does not exist.", "Choose another.")
            else:
                yield _Fault("error", f"{title} is not chosen.", "Choose one.")
        elif spec.kind == "hex" and is_hex(value) and value not in scenario.board.grid:
            col, row = value
            yield _Fault("error", f"{path_title(root, path)} ({col},{row}) is off the map.", "Pick a hex on it.")
        elif isinstance(value, int | float) and not spec.allows(value):
            yield _Fault("error", f"{path_title(root, path)} is {value}.", f"Use {spec.low} to {spec.high}.")


def _undeclared_problems(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """A warning for each list, painted layer and kind of marker that the ruleset does not know."""
    lists = [name for name, entries in scenario.lists.items() if entries and name not in schema.lists]
    layers = [name for name, layer in scenario.painted.items() if layer.codes.any() and name not in schema.layers]
    kinds = dict.fromkeys(marker.kind for marker in scenario.markers.values() if marker.kind not in schema.markers)
    for fault in _unknown_keys([*lists, *layers, *kinds]):
        yield Problem(fault.severity, fault.message, fault.remedy)


def _painted_problems(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """An error for each thing that a layer is painted with, but that no longer exists."""
    for name, declared in schema.layers.items():
        layer = scenario.painted_layer(name)
        titles = declared.titles(scenario)
        for code, id in enumerate(layer.legend):
            if code == 0 or id in titles:
                continue
            painted = layer.codes == code
            if painted.any():
                first_hex = scenario.board.grid.hex(int(painted.argmax()))
                message = f"{declared.title} is painted with “{id}”, which does not exist."
                yield Problem("error", message, "Paint over it.", "painted", name, first_hex)


def _side_problems(scenario: Scenario) -> Iterator[Problem]:
    """What is wrong with how the sides, countries and seats fit together."""
    if len(scenario.sides) != 2:
        message = f"The scenario has {counted(len(scenario.sides), 'side')}."
        yield Problem("error", message, "It needs exactly two.", "sides")
    commanded = {country for seat in scenario.seats.values() for country in seat.countries}
    for country in scenario.countries.values():
        if country.side is not None and country.id not in commanded:
            yield Problem("error", f"Nobody commands {country.title}.", "Give it to a seat.", "countries", country.id)
    for seat in scenario.seats.values():
        sides = {scenario.countries[id].side for id in seat.countries if id in scenario.countries}
        if len(sides - {None}) > 1:
            message = f"{seat.title} commands countries on both sides."
            yield Problem("error", message, "Give one of them to another seat.", "seats", seat.id)


def _formation_problems(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """Loops in the chain of command, and orders that the rules lack."""
    for formation in scenario.formations.values():
        highest = scenario.chain_of_command(formation.id)[-1]
        if highest.parent == formation.id:
            message = f"{formation.title} is part of itself."
            yield Problem("error", message, "Put it under another formation, or none.", "formations", formation.id)
        if formation.orders.stance not in (None, *schema.stances):
            message = f"{formation.title} has the orders “{formation.orders.stance}”, which these rules lack."
            yield Problem("error", message, "Give it other orders.", "formations", formation.id)
