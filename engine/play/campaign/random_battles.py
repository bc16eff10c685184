"""Making up the next battle of a random campaign."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from statistics import mode
from typing import Any

from engine.edit.edits import remove
from engine.generate.maps import Landscape, random_board
from engine.model.calendar import MINUTES_A_DAY, time_of, turn_minutes
from engine.model.fields import Data, Spec, describe, walk
from engine.model.records import About, Calendar, Country, Formation, Orders, Ruled
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.play.campaign.veterans import moved_data
from engine.play.game import Game
from engine.play.ruleset import Ruleset

_MAP_SEEDS = 1_000_000_000
"""How many seeds a `Landscape` can have. A game's may be larger."""
_TABLES_OF_THE_MAP = "zones", "objectives", "markers", "labels"


def sides_that_go_on(game: Game, veterans: Scenario) -> list[str]:
    """The sides whose veterans fight the next battle: the winner or, after a draw, both, if they have any left."""
    winner = game.outcome.winner if game.outcome else None
    return [side for side in veterans.sides if winner in (None, side) and veterans.units_of_side(side)]


def random_sequel(game: Game, veterans: Scenario, battles_fought: int) -> Scenario:
    """A battle on a new map, in which the last one's winner attacks with his veterans.

    The loser has a new force of his former value. After a draw, both sides' veterans advance.
    """
    assert game.outcome is not None
    ruleset = game.ruleset
    last = game.scenario
    seed = game.seed + battles_fought
    attacker = game.outcome.winner
    defender = last.enemy_of(attacker) if attacker else None
    scenario = _on_new_map(veterans, ruleset.schema, seed)
    going_on = sides_that_go_on(game, veterans)
    budgets: dict[str, int] = {}
    for side in last.sides:
        if side not in going_on:
            budgets |= _withdraw(ruleset, last, scenario, side)
    _forget_old_parts(scenario, ruleset.schema)
    if budgets:
        ruleset.forces_to_budget(scenario, budgets, seed).apply(scenario)
        _keep_names(last, scenario)
    _leave_out_idle_units(ruleset, scenario)
    scenario.about = scenario.about.but(calendar=_next_date(last, ruleset.schema, game.outcome.turns))
    ruleset.random_deployment(scenario, seed, defender=defender).apply(scenario)
    scenario.about = ruleset.name_battle(scenario, attack=attacker is not None)
    if attacker:
        ruleset.attack_goals(scenario, attacker).apply(scenario)
    return scenario


def _leave_out_idle_units(ruleset: Ruleset, scenario: Scenario) -> None:
    """Take out the units that can have no part on the new map, so that no goal counts them in a side's force."""
    staff = ruleset.staff(scenario)
    for side in scenario.sides:
        force = scenario.units_of_side(side)
        idle = [unit.id for unit in force if staff.sits_out(unit)]
        # A side with no units at all could not be played.
        if len(idle) < len(force):
            remove("units", idle).apply(scenario)


def _keep_names(last: Scenario, scenario: Scenario) -> None:
    """Give back the names that raising a new force has changed to those of its templates' nation."""
    for table in "sides", "countries", "seats":
        records = scenario.table(table)
        for id, old in last.table(table).items():
            records[id] = records[id].but(name=old.name)


def _next_date(last: Scenario, schema: Schema, turns_played: int) -> Calendar | None:
    """The calendar of the next battle, which begins at the same hour as the last, on the first day after that ended."""
    calendar = last.about.calendar
    start = time_of(last, schema, 1)
    if calendar is None or start is None:
        return None
    days = max(math.ceil(turns_played * turn_minutes(last, schema) / MINUTES_A_DAY), 1)
    with suppress(OverflowError):
        start += timedelta(days=days)
    return calendar.but(start=start.isoformat(" ", "minutes"))


def _on_new_map(old: Scenario, schema: Schema, seed: int) -> Scenario:
    """A scenario's forces and settings on a random map like its own, without anything that belonged to the old one."""
    survey = old.board.survey.but(tracing=None, earth=None)
    board = random_board(old.board.grid, Landscape(seed=seed % _MAP_SEEDS), survey)
    sides = {
        id: side.but(
            briefing="", minefields=(), lost_in_history=None, data=_out_of_the_old_battle(schema, "sides", side)
        )
        for id, side in old.sides.items()
    }
    countries = {
        id: country.but(data=_out_of_the_old_battle(schema, "countries", country))
        for id, country in old.countries.items()
    }
    return replace(
        old.copy(),
        board=replace(board, terrain_types=old.board.terrain_types),
        about=About(author=old.about.author),
        sides=sides,
        countries=countries,
        objectives={},
        markers={},
        triggers={},
        variants={},
        goals={},
        grades={},
        painted={},
        lists={name: dict(rows) for name, rows in old.lists.items() if name not in schema.campaign_fields.local_lists},
        environment=_without_timetables(describe(schema.environment), old.environment),
    )


def _usual_row(row_spec: Spec, rows: Sequence[Any]) -> Any:
    """A schedule's most usual row, column by column. Text, such as a date or a note, is left out."""
    if not row_spec.fields:
        return mode(rows)
    columns = [column for column in row_spec.fields if column.kind != "text"]
    return {column.name: mode(row.get(column.name, column.default) for row in rows) for column in columns}


def _without_timetables(spec: Spec, data: Data) -> Data:
    """Some data in which each turn-by-turn schedule has only its most usual row, since its turns are past."""
    usual = {}
    for field in spec.fields:
        if field.kind == "schedule" and field.item and data.get(field.name):
            usual[field.name] = [_usual_row(field.item, data[field.name])]
    return data | usual


def _out_of_the_old_battle(schema: Schema, table: str, record: Ruled) -> Data:
    """A side's or a country's data, without its timetables, its places or whatever else was for one battle only.

    A neutral country loses its land, and so also whatever it had to do with either side, such as who may invade it.
    """
    is_neutral = isinstance(record, Country) and record.side is None
    stale_tables = (*_TABLES_OF_THE_MAP, "sides") if is_neutral else _TABLES_OF_THE_MAP
    spec = describe(schema.model(table))
    data = _without_timetables(spec, record.data)
    for field in spec.fields:
        if field.name in schema.campaign_fields.local_to_sides:
            data[field.name] = field.default
        for _, part, value in walk(field, data.get(field.name)):
            if value is not None and (part.kind == "hex" or part.table in stale_tables):
                data[field.name] = field.default
    return data


def _forget_old_parts(scenario: Scenario, schema: Schema) -> None:
    """Take from the formations and units whatever the last scenario had them do."""

    def uncommitted(formation: Formation) -> Formation:
        data = moved_data(schema, "formations", formation, None)
        return formation.but(orders=Orders(), arrival=None, setup_zone=None, fixed=None, hidden=False, data=data)

    scenario.formations = {id: uncommitted(formation) for id, formation in scenario.formations.items()}
    scenario.units = {id: unit.but(data=moved_data(schema, "units", unit, None)) for id, unit in scenario.units.items()}


def _withdraw(ruleset: Ruleset, last: Scenario, scenario: Scenario, side: str) -> dict[str, int]:
    """Take a side's veterans out of the next scenario, and return each of its countries' budgets for a new force.

    A country with no templates to buy from gets back the force that it began the last scenario with.
    """
    staff = ruleset.staff(last)
    budgets = {}
    for country in last.countries.values():
        if country.side != side:
            continue
        formations = {id: formation for id, formation in last.formations.items() if formation.country == country.id}
        units = {id: unit for id, unit in last.units.items() if unit.formation in formations}
        scenario.units = {id: unit for id, unit in scenario.units.items() if id not in units}
        scenario.formations = {id: formation for id, formation in scenario.formations.items() if id not in formations}
        if country.nation in ruleset.catalogue.nations:
            budgets[country.id] = sum(staff.value(unit) for unit in units.values())
        else:
            scenario.formations |= formations
            scenario.units |= {id: unit.but(leader=None) for id, unit in units.items()}
    return budgets
