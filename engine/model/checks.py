"""The checks that hold under every ruleset."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from engine.grid.hexes import Hex
from engine.model.fields import NOT_IN_FORMS, Data, Spec, describe, is_hex, path_title, walk
from engine.model.problems import Problem, Severity
from engine.model.records import Record, Ruled, Stored, Unit
from engine.model.scenario import BOARD_TABLES, SCENARIO_TABLES, Scenario
from engine.model.schema import Schema
from engine.model.triggers import Trigger
from engine.model.words import counted

Finding = tuple[Severity, str, str]


def data_problems(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """Values out of range, dangling references and unknown keys. A ruleset reads only data with no such error."""
    parts: list[tuple[str, str, Iterable[Finding]]] = [
        ("about", "The scenario", _unknown_keys(scenario.unknown)),
        ("about", "The scenario", _stored(scenario, scenario.about)),
        ("survey", "The map", _unknown_keys(scenario.board.unknown)),
        ("survey", "The map", _stored(scenario, scenario.board.survey)),
        ("environment", "The environment", _declared(scenario, schema.environment, scenario.environment)),
        ("settings", "The rule settings", _declared(scenario, schema.settings, scenario.settings)),
    ]
    for part, subject, findings in parts:
        for severity, message, remedy in findings:
            yield Problem(severity, f"{subject}: {message}", remedy, part)
    for table in (*BOARD_TABLES, *SCENARIO_TABLES, *schema.lists):
        for record in scenario.table(table).values():
            findings = list(_stored(scenario, record))
            if isinstance(record, Ruled):
                findings += _declared(scenario, schema.model(table, record), record.data)
            for weather in (
                [effect.weather for effect in record.then if effect.weather] if isinstance(record, Trigger) else []
            ):
                findings += _declared(scenario, schema.environment, weather.to)
            for severity, message, remedy in findings:
                yield Problem(
                    severity, f"{record.title}: {message}", remedy, table, record.id, _place(scenario, record)
                )
    yield from _undeclared(scenario, schema)
    yield from _chain_of_command(scenario, schema)


def doubt_problems(scenario: Scenario) -> Iterator[Problem]:
    """What imports could not interpret."""
    remedy = "Put it right if need be, and dismiss this."
    for doubt in scenario.board.doubts.values():
        yield Problem("warning", doubt.message, remedy, "doubts", doubt.id, _place(scenario, doubt), "doubt")
    for table in "sides", "countries", "formations", "units":
        for record in scenario.table(table).values():
            for number, message in enumerate(record.doubts):
                at = _place(scenario, record)
                yield Problem("warning", f"{record.title}: {message}", remedy, table, record.id, at, "doubt", number)


def _place(scenario: Scenario, record: Record) -> Hex | None:
    at = getattr(record, "at", None)
    return at if isinstance(at, Hex) and at in scenario.board.grid else None


def _unknown_keys(keys: Iterable[str]) -> Iterator[Finding]:
    for key in keys:
        yield "warning", f"“{key}” means nothing to this version of Hexfront.", "It is kept in the file and ignored."


def _stored(scenario: Scenario, stored: Stored) -> Iterator[Finding]:
    yield from _fields(scenario, describe(type(stored)), stored.model_dump(exclude=NOT_IN_FORMS))


def _declared(scenario: Scenario, model: type[BaseModel], data: Data) -> Iterator[Finding]:
    spec = describe(model)
    invalid = []
    try:
        model.model_validate(data)
    except ValidationError as failure:
        for error in failure.errors():
            invalid.append(error["loc"])
            cause = error["msg"].replace("Input should", "it should").removeprefix("Value error, ")
            title = path_title(spec, error["loc"])
            shown = "" if isinstance(error["input"], dict | list) else f" is {error['input']}"
            yield "error", f"{title}{shown}, but {cause}." if title else f"{cause}.", "Correct the value."
    yield from _fields(scenario, spec, data, invalid)


def _fields(scenario: Scenario, whole: Spec, data: Data, reported: Iterable[Any] = ()) -> Iterator[Finding]:
    for path, spec, value in walk(whole, data):
        if value is None or path in reported:
            continue
        if spec.kind == "group" and isinstance(value, Mapping):
            known = {field.name for field in spec.fields}
            yield from _unknown_keys(key for key in value if key not in known)
        elif spec.kind == "reference" and isinstance(value, str) and value not in scenario.table(spec.table):
            fault = f"is “{value}”, which does not exist" if value else "is not chosen"
            yield "error", f"{path_title(whole, path)} {fault}.", "Choose another." if value else "Choose one."
        elif spec.kind == "hex" and is_hex(value) and value not in scenario.board.grid:
            yield "error", f"{path_title(whole, path)} ({value[0]},{value[1]}) is off the map.", "Pick a hex on it."
        elif isinstance(value, int | float) and not spec.allows(value):
            yield "error", f"{path_title(whole, path)} is {value}.", f"Use {spec.low} to {spec.high}."


def _undeclared(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    strangers = [name for name, entries in scenario.lists.items() if entries and name not in schema.lists]
    strangers += [name for name, layer in scenario.painted.items() if layer.codes.any() and name not in schema.layers]
    strangers += dict.fromkeys(m.kind for m in scenario.markers.values() if m.kind not in schema.markers)
    for severity, message, remedy in _unknown_keys(strangers):
        yield Problem(severity, message, remedy)
    for name, declared in schema.layers.items():
        layer = scenario.painted_layer(name)
        for code, painted in enumerate(layer.legend):
            if code and painted not in declared.titles(scenario) and (layer.codes == code).any():
                at = scenario.board.grid.hex(int((layer.codes == code).argmax()))
                message = f"{declared.title} is painted with “{painted}”, which does not exist."
                yield Problem("error", message, "Paint over it.", "painted", name, at)


def _chain_of_command(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    if len(scenario.sides) != 2:
        message = f"The scenario has {counted(len(scenario.sides), 'side')}."
        yield Problem("error", message, "It needs exactly two.", "sides")
    commanded = {country for seat in scenario.seats.values() for country in seat.countries}
    for country in scenario.countries.values():
        if country.side is not None and country.id not in commanded:
            yield Problem("error", f"Nobody commands {country.title}.", "Give it to a seat.", "countries", country.id)
    for seat in scenario.seats.values():
        if len({scenario.countries[id].side for id in seat.countries if id in scenario.countries} - {None}) > 1:
            message = f"{seat.title} commands countries on both sides."
            yield Problem("error", message, "Give one of them to another seat.", "seats", seat.id)
    for formation in scenario.formations.values():
        if scenario.chain_of_command(formation.id)[-1].parent == formation.id:
            message = f"{formation.title} is part of itself."
            yield Problem("error", message, "Put it under another formation, or none.", "formations", formation.id)
        if formation.orders.stance not in (None, *schema.stances):
            message = f"{formation.title} has the orders “{formation.orders.stance}”, which these rules lack."
            yield Problem("error", message, "Give it other orders.", "formations", formation.id)


def setup_problems(scenario: Scenario, waits_off_map: Callable[[Unit], bool]) -> Iterator[Problem]:
    """What is unfinished in the forces and their deployment."""
    for side in scenario.sides.values():
        if not scenario.units_of_side(side.id):
            yield Problem("error", f"{side.title} has no units.", "Add some in Forces.", "sides", side.id)
    unplaced: dict[str, int] = {}
    later = {id for id in scenario.formations if scenario.arriving_with(id)}
    for unit in scenario.units.values():
        forgotten = unit.at is None and unit.formation not in later and not waits_off_map(unit)
        unplaced[unit.formation] = unplaced.get(unit.formation, 0) + forgotten
    for formation in scenario.formations.values():
        if waiting := unplaced.get(formation.id):
            message = f"{formation.title} has {counted(waiting, 'unit')} off the map."
            yield Problem("error", message, "Place every unit in Deploy.", "deployment", formation.id, code="unplaced")
        if formation.id in unplaced and scenario.commander(formation.id) is None:
            message = f"{formation.title} has no orders, so the computer will leave it where it stands."
            yield Problem("warning", message, "Give it orders in Deploy.", "deployment", formation.id, code="unordered")
