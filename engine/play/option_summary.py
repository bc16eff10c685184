"""The options that a game is played with, in words."""

from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
from engine.model.words import titled
from engine.play.ruleset import Ruleset


def _said(title: str, value: object) -> str:
    return title if value is True else f"{title}: {'no' if value is False else titled(str(value)).lower()}"


def _unusual(spec: Spec, data: Data) -> list[str]:
    return [_said(one.title, data[one.name]) for one in spec.fields if data.get(one.name, one.default) != one.default]


def optional_rules(ruleset: Ruleset, scenario: Scenario) -> list[str]:
    """Those in force."""
    return [
        _said(title, value) for rule, title in ruleset.optional_rules.items() if (value := scenario.settings.get(rule))
    ]


def terms(ruleset: Ruleset, scenario: Scenario) -> list[str]:
    """A line for each side's options, if the rules have any, and one for the optional rules."""
    spec = describe(ruleset.schema.model("sides")).only(*ruleset.side_options)
    sides = [
        f"{side.title}: {'; '.join(_unusual(spec, side.data)) or 'as usual'}"
        for side in scenario.sides.values()
        if spec.fields
    ]
    return [*sides, "; ".join(optional_rules(ruleset, scenario)) or "No optional rules"]
