"""Commands that report on files: examples, info and check."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from engine import examples as bundled
from engine.formats import files, packs
from engine.formats.scenarios import OrderOfBattle
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.calendar import date_in_words
from engine.model.fields import Data
from engine.model.globe import globe_of, worded
from engine.model.limits import BadInput
from engine.model.problems import Problem, errors
from engine.model.scenario import Scenario
from engine.model.terrain import HEXSIDES, LINKS
from engine.model.words import titled
from engine.play.campaign.checks import campaign_problems
from engine.play.campaign.model import Campaign
from engine.play.game import GameRecord
from engine.play.victory.briefing import goal_sentences
from engine.rules import registry
from studio.cli.common import AsJson, answer, parse_decimals, parse_pair
from studio.cli.qt import start_offscreen
from studio.render.legibility import font_problems

AnyFile = Annotated[str, typer.Argument(metavar="FILE", help="A Hexfront file, or example:NAME.")]


def examples(as_json: AsJson = False) -> None:
    """List the bundled scenarios. Wherever a scenario is asked for, example:NAME names one."""
    listed = []
    lines = []
    for name, path in bundled.examples().items():
        scenario = files.load_as(Scenario, path)
        listed.append({"name": name, "ruleset": scenario.ruleset, "title": scenario.about.title})
        lines.append(f"example:{name}  {scenario.about.title} ({scenario.ruleset})")
    answer(as_json, {"examples": listed}, lines)


def _map_facts(board: Board) -> Data:
    grid = board.grid
    return {
        "columns": grid.columns,
        "rows": grid.rows,
        "orientation": grid.orientation,
        "shifted": grid.shifted,
        "terrain": board.terrain_counts(),
        "labels": [label.name for label in board.labels.values()],
    }


def _force_facts(scenario: Scenario) -> Data:
    sides = [
        {"id": id, "formations": len(scenario.formations_of_side(id)), "units": len(scenario.units_of_side(id))}
        for id in scenario.sides
    ]
    return {"ruleset": scenario.ruleset, "sides": sides}


def _battle_facts(scenario: Scenario, reader: str | None) -> Data:
    """When a scenario begins and how it is won, as a reader may know. Without its ruleset, neither can be said."""
    facts: Data = {}
    with suppress(BadInput):
        ruleset = registry.ruleset_named(scenario.ruleset)
        if date := date_in_words(scenario, ruleset.schema, 1):
            facts["date"] = date
        staff = ruleset.staff(scenario)
        facts["victory"] = {side: goal_sentences(staff, side, reader) for side in scenario.sides}
    return facts


def _pack_facts(path: Path) -> Data:
    manifest = packs.load_pack(path).manifest
    return manifest.about.model_dump() | {"scenarios": [offering.title for offering in manifest.offerings]}


def _content_facts(content: files.Content) -> Data:
    """What `info` says of a whole file. It says nothing of the forces or secret goals of a match that is not over."""
    if isinstance(content, Board):
        return _map_facts(content)
    if isinstance(content, OrderOfBattle):
        return _force_facts(content.forces)
    if isinstance(content, Campaign):
        titles = [chapter.scenario.about.title for chapter in content.chapters.values()]
        return {"title": content.about.title, "scenarios": titles}
    scenario = content.scenario if isinstance(content, GameRecord) else content
    facts = {"title": scenario.about.title, "ruleset": scenario.ruleset}
    has_secrets = isinstance(content, GameRecord) and content.has_secrets
    if not has_secrets:
        facts |= _force_facts(scenario)
    facts |= _battle_facts(scenario, "" if has_secrets else None)
    return facts | _map_facts(scenario.board)


def _directions_by_layer(board: Board, layers: Sequence[str], at: Hex) -> dict[str, list[int]]:
    """The directions of a hex's links or hexsides, for each of some layers in which it has any."""
    by_layer = {layer: board.directions(layer, at) for layer in layers}
    return {layer: directions for layer, directions in by_layer.items() if directions}


def _hex_facts(board: Board, at: Hex) -> Data:
    if at not in board.grid:
        last = f"{board.grid.columns - 1},{board.grid.rows - 1}"
        raise BadInput(f"Hex {at.col},{at.row} is off the map, which runs from 0,0 to {last}.")
    facts = {
        "hex": list(at),
        "ground": board.entry("ground", at),
        "cover": board.entry("cover", at),
        "level": board.level(at),
        "metres": board.metres(at),
        "works": board.works(at),
        "links": _directions_by_layer(board, LINKS, at),
        "hexsides": _directions_by_layer(board, HEXSIDES, at),
        "labels": [label.name for label in board.labels.values() if label.at == at],
    }
    if globe := globe_of(board):
        facts["at"] = [round(degrees, 6) for degrees in globe.place_of(at)]
    return facts


def _load_board(file: str) -> Board:
    """The map of a map file, a scenario or a game."""
    content = files.load(bundled.locate(file))
    if isinstance(content, OrderOfBattle | Campaign):
        raise BadInput(f"{file}: It has no map of its own.")
    if isinstance(content, GameRecord):
        return content.scenario.board
    return content if isinstance(content, Board) else content.board


def _hex_at(file: str, board: Board, place: str) -> Hex:
    """The hex at a place on Earth, as `--at` gives it."""
    latitude, longitude = parse_decimals(place, "--at", "42.507,1.521")
    globe = globe_of(board)
    if globe is None:
        raise BadInput(f"{file}: The map has no place on Earth.")
    if abs(latitude) <= 90 and abs(longitude) <= 360:
        at = globe.hex_at(latitude, longitude)
        if at in board.grid:
            return at
    raise BadInput(f"{file}: {worded(latitude, longitude)} is off the map.")


def _fact_in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_fact_in_words(part)}" for key, part in value.items())
    if isinstance(value, list):
        separator = "; " if any(isinstance(part, dict) for part in value) else ", "
        return separator.join(_fact_in_words(part) for part in value)
    return str(value)


def _fact_lines(facts: Data) -> list[str]:
    """A line for each fact. Each goal has a line of its own."""
    lines = []
    for key, value in facts.items():
        if key == "victory":
            lines.append("Victory:")
            lines += [f"  {side}: {goal}" for side, goals in value.items() for goal in goals]
        else:
            lines.append(f"{titled(key)}: {_fact_in_words(value) or 'none'}")
    return lines


def info(
    file: AnyFile,
    hex: Annotated[str | None, typer.Option(metavar="COL,ROW", help="Describe one hex, counted from zero.")] = None,
    at: Annotated[str | None, typer.Option(metavar="LAT,LON", help="Describe the hex at a place on Earth.")] = None,
    as_json: AsJson = False,
) -> None:
    """Describe a scenario, a map, an order of battle, a pack or one hex."""
    if hex and at:
        raise BadInput("Give --hex or --at, not both.")
    if at:
        board = _load_board(file)
        facts = _hex_facts(board, _hex_at(file, board, at))
    elif hex:
        board = _load_board(file)
        facts = _hex_facts(board, Hex(*parse_pair(hex, "--hex", "13,3")))
    elif file.lower().endswith(packs.SUFFIX):
        facts = _pack_facts(Path(file))
    else:
        facts = _content_facts(files.load(bundled.locate(file)))
    answer(as_json, facts, _fact_lines(facts))


def _problems(content: files.Content) -> list[Problem]:
    """What the checks find in any kind of file, with any names that the fonts cannot draw."""
    if isinstance(content, Campaign):
        messages = campaign_problems(content, registry.ruleset_named)
        return [Problem("error", message, "Open it in the campaign editor.", "chapters") for message in messages]
    if isinstance(content, GameRecord):
        return registry.check(content.scenario)
    if isinstance(content, Board):
        scenario = Scenario("", content)
        problems = registry.check_map(content)
    elif isinstance(content, OrderOfBattle):
        scenario = content.forces
        # It has no map, so nothing is expected to stand on one.
        problems = [
            problem for problem in registry.check(scenario) if problem.table not in ("deployment", "objectives")
        ]
    else:
        scenario = content
        problems = registry.check(scenario)
    return problems + font_problems(scenario, start_offscreen)


def check(file: AnyFile, as_json: AsJson = False) -> None:
    """List what is wrong or unfinished. The exit status is 1 if any problem is an error."""
    content = files.load(bundled.locate(file))
    if isinstance(content, GameRecord) and content.has_secrets:
        raise BadInput(f"{file}: The match is not over, and its problems would show what each side has hidden.")
    problems = _problems(content)
    listed = [
        {"severity": problem.severity, "message": problem.message, "remedy": problem.remedy, "where": problem.where}
        for problem in problems
    ]
    lines = [f"{problem.severity}: {problem} ({problem.where})" for problem in problems]
    answer(as_json, {"problems": listed}, lines or ["No problems."])
    raise typer.Exit(1 if errors(problems) else 0)
