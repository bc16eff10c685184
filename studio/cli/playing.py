"""Commands that play games: play and replay."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from engine.disk.reading import errors_from
from engine.disk.saving import check_output
from engine.examples import locate
from engine.formats import files
from engine.formats.sheets.values import from_cell
from engine.model.calendar import date_in_words
from engine.model.fields import Data, describe
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.victory_wording import goal_in_words
from engine.model.words import counted
from engine.play.events import digest
from engine.play.game import Game, GameRecord, seat_levels
from engine.play.ruleset import DEFAULT_LEVEL, Ruleset
from engine.play.verification import divergence
from engine.rules.registry import ruleset_named
from studio.cli.common import AsJson, ScenarioName, answer, warn

Levels = Annotated[str, typer.Option(metavar="LEVEL,LEVEL", help="For each side: random, weak, moderate or strong.")]
Rules = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Switch on an optional rule, or give it a number: NAME=2.")
]
USUAL_LEVELS = f"{DEFAULT_LEVEL},{DEFAULT_LEVEL}"


def _rule_setting(ruleset: Ruleset, rule: str) -> Data:
    """The setting that one `--rule` asks for, as NAME or NAME=VALUE. Named alone, a switch is on and a number is 1."""
    name, _, value = rule.partition("=")
    if name not in ruleset.optional_rules:
        known = ", ".join(ruleset.optional_rules) or "none"
        raise BadInput(f"Its rules have no optional rule “{name}”. They have: {known}.")
    (spec,) = describe(ruleset.schema.settings).only(name).fields
    try:
        return {name: from_cell(spec, value or "1")}
    except ValueError as expected:
        raise BadInput(f"“{name}” takes {expected}.") from None


def load_with_rules(name: str, rules: list[str] | None) -> tuple[Ruleset, Scenario]:
    """A scenario and its ruleset, with the optional rules of `--rule` switched on."""
    scenario = files.load_as(Scenario, locate(name))
    with errors_from(name):
        ruleset = ruleset_named(scenario.ruleset)
        for rule in rules or []:
            scenario.settings = scenario.settings | _rule_setting(ruleset, rule)
    return ruleset, scenario


def _goal_facts(record: GameRecord) -> list[Data]:
    """Each goal, and whether it was met. There are none until the game is over, since some may be secret."""
    scenario = record.scenario
    results = record.outcome.goals if record.outcome else {}
    return [
        {"id": id, "side": goal.side, "goal": goal_in_words(scenario, goal), "met": results[id]}
        for id, goal in scenario.goals.items()
        if id in results
    ]


def _game_facts(record: GameRecord) -> Data:
    outcome = record.outcome
    events = record.open_events()
    return {
        "finished": outcome is not None,
        "winner": outcome.winner if outcome else None,
        "grade": outcome.grade if outcome else None,
        "goals": _goal_facts(record),
        "turns": outcome.turns if outcome else record.turn,
        "scores": outcome.scores if outcome else {},
        "losses": outcome.losses if outcome else {},
        "events": Counter(event.kind for event in events),
        "digest": digest(events),
    }


def _game_lines(record: GameRecord) -> list[str]:
    outcome = record.outcome
    scenario = record.scenario
    ruleset = ruleset_named(scenario.ruleset)
    turn_name = ruleset.turn_name.lower()
    date = date_in_words(scenario, ruleset.schema, outcome.turns if outcome else record.turn)
    when = f" ({date})" if date else ""
    if outcome is None:
        return [f"The game stands unfinished in {turn_name} {record.turn}{when}."]
    sides = scenario.sides
    if outcome.winner in sides:
        result = f"{outcome.grade} for {sides[outcome.winner].title}"
    else:
        result = outcome.grade if scenario.goals else "A draw"
    lines = [f"{scenario.about.title}: {result} after {counted(outcome.turns, turn_name)}{when}. {outcome.cause}"]
    goals = _goal_facts(record)
    for id, side in sides.items():
        lines.append(f"  {side.title}: {outcome.scores.get(id, 0):,} points, {outcome.losses.get(id, 0):,} lost")
        lines += [f"    {'Met' if goal['met'] else 'Failed'}: {goal['goal']}" for goal in goals if goal["side"] == id]
    return lines


def _report(record: GameRecord, as_json: bool) -> None:
    answer(as_json, _game_facts(record), _game_lines(record))


def play(
    name: ScenarioName,
    seed: Annotated[int, typer.Option(min=0, max=10**15, help="The same seed gives the same game.")] = 1,
    ai: Levels = USUAL_LEVELS,
    rule: Rules = None,
    record: Annotated[Path | None, typer.Option(metavar="OUT", help="Save the game, to replay.")] = None,
    as_json: AsJson = False,
) -> None:
    """Let the computer play both sides of a scenario."""
    ruleset, scenario = load_with_rules(name, rule)
    if record:
        check_output(record, "game")
    with errors_from(name):
        game = Game(ruleset, scenario, seed)
    game.auto_play(seat_levels(scenario, ai.split(",")))
    if record:
        files.save(game.record(), record)
    _report(game.record(), as_json)


def replay(
    game: Annotated[Path, typer.Argument(metavar="GAME", help="A saved game.")],
    verify: Annotated[bool, typer.Option("--verify", help="Play its orders again, and compare.")] = False,
    as_json: AsJson = False,
) -> None:
    """Report on a saved game. With --verify, the exit status is 1 if it does not repeat exactly."""
    record = files.load_as(GameRecord, game)
    with errors_from(game):
        difference = divergence(ruleset_named(record.scenario.ruleset), record) if verify else None
    _report(record, as_json)
    if verify:
        warn(f"{game}: {difference or 'It repeats exactly.'}")
    raise typer.Exit(1 if difference else 0)
