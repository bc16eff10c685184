"""What keeps a designer's campaign from being played, or from making sense."""

from collections.abc import Callable, Iterator

from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign
from engine.play.ruleset import Ruleset


def campaign_problems(plan: Campaign, ruleset_named: Callable[[str], Ruleset]) -> Iterator[str]:
    """Why a campaign cannot be played as it stands."""
    if not plan.chapters:
        yield "The campaign has no scenarios."
    for id, chapter in plan.chapters.items():
        yield from chapter_errors(plan, id, first_error(chapter.scenario, ruleset_named))


def first_error(scenario: Scenario, ruleset_named: Callable[[str], Ruleset]) -> str:
    """Why a scenario cannot be played, or nothing if it can. This is the slow part of checking a campaign."""
    try:
        ruleset = ruleset_named(scenario.ruleset)
    except BadInput as failure:
        return str(failure)
    found = errors(ruleset.problems(scenario, thorough=False))
    return found[0].message if found else ""


def chapter_errors(plan: Campaign, id: str, scenario_error: str) -> Iterator[str]:
    """Why one chapter keeps its campaign from being played, given its scenario's `first_error`."""
    chapter = plan.chapters[id]
    first_chapter = next(iter(plan.chapters.values()))
    name = f"“{chapter.scenario.about.title}”"
    if chapter.scenario.ruleset != first_chapter.scenario.ruleset:
        yield f"{name} uses other rules than the first scenario."
    elif scenario_error:
        yield f"{name} cannot be played yet: {scenario_error}"
    if any(next_id not in plan.chapters for next_id in chapter.following.values()):
        yield f"{name} leads to a scenario that is not in the campaign."


def chapter_warnings(plan: Campaign, id: str) -> Iterator[str]:
    """What is odd about a chapter's place in its campaign."""
    name = f"“{plan.chapters[id].scenario.about.title}”"
    if id not in plan.reachable():
        yield f"No run of results leads to {name}."
    elif not plan.can_end_from(id):
        yield f"From {name} the campaign can never end."
