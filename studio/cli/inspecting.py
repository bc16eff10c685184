"""Commands that report on files: examples, info and check."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from engine import examples as bundled
from engine.formats import files, packs
from engine.formats.scenarios import OrderOfBattle
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.fields import Data
from engine.model.globe import globe_of, worded
from engine.model.limits import BadInput
from engine.model.problems import Problem, errors
from engine.model.scenario import Scenario
from engine.model.terrain import HEXSIDES, LINKS
from engine.model.words import titled
from engine.play.campaign.model import Campaign
from engine.play.campaign.progression import campaign_problems
from engine.play.game import GameRecord
from engine.rules import registry
from studio.cli.common import AsJson, answer, figures, pair
from studio.cli.qt import start_offscreen
from studio.render.legibility import font_problems

AnyFile = Annotated[str, typer.Argument(metavar="FILE", help="A Hexfront file, or example:NAME.")]


def examples(as_json: AsJson = False) -> None:
    """List the bundled scenarios. Wherever a scenario is asked for, example:NAME names one."""
    scenarios = {name: files.load_as(Scenario, path) for name, path in bundled.examples().items()}
    listed = [
        {"name": name, "ruleset": scenario.ruleset, "title": scenario.about.title}
        for name, scenario in scenarios.items()
    ]
    answer(
        as_json, {"examples": listed}, (f"example:{one['name']}  {one['title']} ({one['ruleset']})" for one in listed)
    )


def _map_facts(board: Board) -> Data:
    grid = board.grid
    shape = {"columns": grid.columns, "rows": grid.rows, "orientation": grid.orientation, "shifted": grid.shifted}
    return shape | {"terrain": board.census(), "labels": [label.name for label in board.labels.values()]}


def _force_facts(scenario: Scenario) -> Data:
    sides = [
        {"id": id, "formations": len(scenario.formations_of_side(id)), "units": len(scenario.units_of_side(id))}
        for id in scenario.sides
    ]
    return {"ruleset": scenario.ruleset, "sides": sides}


def _hex_facts(board: Board, at: Hex) -> Data:
    if at not in board.grid:
        last = f"{board.grid.columns - 1},{board.grid.rows - 1}"
        raise BadInput(f"Hex {at.col},{at.row} is off the map, which runs from 0,0 to {last}.")
    globe = globe_of(board)
    place = {"at": [round(degrees, 6) for degrees in globe.place_of(at)]} if globe else {}
    return {
        "hex": list(at),
        "ground": board.entry("ground", at),
        "cover": board.entry("cover", at),
        "level": board.level(at),
        "metres": board.metres(at),
        "works": board.works(at),
        "links": {link: found for link in LINKS if (found := board.directions(link, at))},
        "hexsides": {entry: found for entry in HEXSIDES if (found := board.directions(entry, at))},
        "labels": [label.name for label in board.labels.values() if label.at == at],
    } | place


def _hex_at(file: str, board: Board, place: str) -> Hex:
    latitude, longitude = figures(place, "--at", "42.507,1.521")
    if not (globe := globe_of(board)):
        raise BadInput(f"{file}: The map has no place on Earth.")
    if abs(latitude) > 90 or abs(longitude) > 360 or (at := globe.hex_at(latitude, longitude)) not in board.grid:
        raise BadInput(f"{file}: {worded(latitude, longitude)} is off the map.")
    return at


def _worded(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_worded(part)}" for key, part in value.items())
    if isinstance(value, list):
        return ("; " if any(isinstance(part, dict) for part in value) else ", ").join(map(_worded, value))
    return str(value)


def _lines(facts: Data) -> Iterator[str]:
    return (f"{titled(key)}: {_worded(value) or 'none'}" for key, value in facts.items())


def info(
    file: AnyFile,
    hex: Annotated[str | None, typer.Option(metavar="COL,ROW", help="Describe one hex, counted from zero.")] = None,
    at: Annotated[str | None, typer.Option(metavar="LAT,LON", help="Describe the hex at a place on Earth.")] = None,
    as_json: AsJson = False,
) -> None:
    """Describe a scenario, a map, an order of battle, a pack or one hex."""
    if hex and at:
        raise BadInput("Give --hex or --at, not both.")
    if file.lower().endswith(packs.SUFFIX) and not (hex or at):
        manifest = packs.load_pack(Path(file)).manifest
        facts = manifest.about.model_dump() | {"scenarios": [offering.title for offering in manifest.offerings]}
        answer(as_json, facts, _lines(facts))
        return
    content = files.load(bundled.locate(file))
    has_secrets = isinstance(content, GameRecord) and content.has_secrets
    content = content.scenario if isinstance(content, GameRecord) else content
    if isinstance(content, OrderOfBattle | Campaign) and (hex or at):
        raise BadInput(f"{file}: It has no map of its own.")
    if isinstance(content, OrderOfBattle):
        facts = _force_facts(content.forces)
    elif isinstance(content, Campaign):
        facts = {
            "title": content.about.title,
            "scenarios": [chapter.scenario.about.title for chapter in content.chapters.values()],
        }
    elif hex or at:
        board = content if isinstance(content, Board) else content.board
        facts = _hex_facts(board, _hex_at(file, board, at) if at else Hex(*pair(hex or "", "--hex", "13,3")))
    elif isinstance(content, Board):
        facts = _map_facts(content)
    elif has_secrets:
        facts = {"title": content.about.title, "ruleset": content.ruleset} | _map_facts(content.board)
    else:
        facts = {"title": content.about.title} | _force_facts(content) | _map_facts(content.board)
    answer(as_json, facts, _lines(facts))


def _font_problems(content: files.Content) -> list[Problem]:
    if isinstance(content, Board):
        return font_problems(Scenario("", content), start_offscreen)
    scenario = content.forces if isinstance(content, OrderOfBattle) else content
    return font_problems(scenario, start_offscreen) if isinstance(scenario, Scenario) else []


def check(file: AnyFile, as_json: AsJson = False) -> None:
    """List what is wrong or unfinished. The exit status is 1 if any problem is an error."""
    content = files.load(bundled.locate(file))
    if isinstance(content, GameRecord) and content.has_secrets:
        raise BadInput(f"{file}: The match is not over, and its problems would show what each side has hidden.")
    if isinstance(content, Board):
        problems = registry.check_map(content)
    elif isinstance(content, Campaign):
        remedy = "Open it in the campaign editor."
        problems = [
            Problem("error", flaw, remedy, "chapters") for flaw in campaign_problems(content, registry.ruleset_named)
        ]
    elif isinstance(content, OrderOfBattle):
        problems = [
            problem for problem in registry.check(content.forces) if problem.table not in ("deployment", "objectives")
        ]
    else:
        problems = registry.check(content.scenario if isinstance(content, GameRecord) else content)
    problems += _font_problems(content)
    listed = [
        {"severity": problem.severity, "message": problem.message, "remedy": problem.remedy, "where": problem.where}
        for problem in problems
    ]
    lines = [f"{problem.severity}: {problem} ({problem.where})" for problem in problems]
    answer(as_json, {"problems": listed}, lines or ["No problems."])
    raise typer.Exit(1 if errors(problems) else 0)
