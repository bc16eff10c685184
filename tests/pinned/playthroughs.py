"""One short game for each ruleset, level and optional rule, written out so that any change to how it plays shows.

After a change to the rules or the computer that is meant, write them again with

    python -m tests.pinned.playthroughs

and read the difference. If the same orders would now give other events, raise the ruleset's `revision` too.
"""

import hashlib
import json
from pathlib import Path

import engine
from engine.model.fields import describe
from engine.play.game import Game
from engine.play.ruleset import LEVELS
from engine.rules.registry import ruleset_named

FOLDER = Path(__file__).parent
RULESETS = "tactical", "skirmish", "operational", "theater"
EVENTS_SHOWN = 12
"""From each end of a game. The digests cover the rest."""


def variants(name):
    """Each level, and each optional rule."""
    return [*LEVELS, *ruleset_named(name).optional_rules]


def path_of(name, variant):
    return FOLDER / name / f"{variant}.txt"


def _other_than_usual(rules, scenario, rule):
    (field,) = describe(rules.schema.settings).only(rule).fields
    usual = scenario.settings[rule]
    if field.kind == "switch":
        return not usual
    if field.kind == "choice":
        return next(choice for choice in reversed(field.choices) if choice != usual)
    return (usual or 0) + 1


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def playthrough(name, variant):
    rules = ruleset_named(name)
    scenario = engine.load(FOLDER / name / "battle.scenario.json")
    level = variant if variant in LEVELS else "moderate"
    lines = [f"Level: {level}"]
    if variant not in LEVELS:
        scenario.settings[variant] = _other_than_usual(rules, scenario, variant)
        lines.append(f"Rule: {variant} = {scenario.settings[variant]}")
    game = Game(rules, scenario, seed=1)
    game.auto_play(dict.fromkeys(scenario.seats, level))
    told = [rules.narrate(event, scenario) for event in game.events]
    seen = [event.seen_by(seat) for seat in (None, *scenario.seats) for event in game.events]
    wording = [(rules.narrate(event, scenario), rules.explain(event, scenario)) for event in seen if event]
    lines += ["", *told[:EVENTS_SHOWN], f"… {len(told) - 2 * EVENTS_SHOWN} more events …", *told[-EVENTS_SHOWN:], ""]
    lines.append(f"Scores: {game.outcome.scores}. Losses: {game.outcome.losses}. By turn: {game.outcome.standings}.")
    lines.append(f"Events: {game.digest[:16]}")
    lines.append(f"Wording, for every seat: {_digest(wording)}")
    lines.append(f"Each turn's snapshot: {_digest([checkpoint.position.state for checkpoint in game.checkpoints])}")
    lines.append(f"Last snapshot: {_digest(game.position().state)}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for name in RULESETS:
        for variant in variants(name):
            path_of(name, variant).write_text(playthrough(name, variant), "utf-8")
