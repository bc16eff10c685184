"""The options that a game is played with, in words."""

from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
from engine.model.words import titled
from engine.play.ruleset import Ruleset


def _in_words(title: str, value: object) -> str:
    if value is True:
        return title
    if value is False:
        return f"{title}: no"
    return f"{title}: {titled(str(value)).lower()}"


def _unusual(spec: Spec, data: Data) -> list[str]:
    """The fields that are not at their defaults."""
    changed = [field for field in spec.fields if data.get(field.name, field.default) != field.default]
    return [_in_words(field.title, data[field.name]) for field in changed]


def optional_rules(ruleset: Ruleset, scenario: Scenario) -> list[str]:
    """The optional rules that are in force."""
    settings = scenario.settings
    return [_in_words(title, settings[rule]) for rule, title in ruleset.optional_rules.items() if settings.get(rule)]


def terms(ruleset: Ruleset, scenario: Scenario) -> list[str]:
    """A line for each side's options, if the rules have any, and one for the optional rules."""
    spec = describe(ruleset.schema.model("sides")).only(*ruleset.side_options)
    lines = []
    if spec.fields:
        for side in scenario.sides.values():
            lines.append(f"{side.title}: {'; '.join(_unusual(spec, side.data)) or 'as usual'}")
    lines.append("; ".join(optional_rules(ruleset, scenario)) or "No optional rules")
    return lines
