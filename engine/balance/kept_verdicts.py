"""The last verdict on a scenario, kept in the user folder so that a pack can repeat it while it holds."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.balance import answers, findings
from engine.balance.assessment import Assessment
from engine.balance.cache_files import write_cache_file
from engine.balance.matchup import Matchup
from engine.balance.study import Study
from engine.disk.folders import user_folder
from engine.formats import files
from engine.model.scenario import Scenario
from engine.model.secrets import for_sharing
from engine.play.ruleset import Ruleset

_MOST_KEPT = 200


def fingerprint(ruleset: Ruleset, scenario: Scenario) -> str:
    """A hash that is the same for scenarios that play alike.

    The title, briefings, notes, credits and what really happened change no game, so they leave a verdict standing.
    """
    shared = for_sharing(scenario, ruleset.schema)
    about = shared.about.but(title="", author="", briefing="", edition="", licence="", credits="")
    bare = replace(
        shared,
        about=about,
        sides={id: side.but(briefing="", lost_in_history=None) for id, side in shared.sides.items()},
        objectives={id: objective.but(held_in_history=None) for id, objective in shared.objectives.items()},
        board=replace(shared.board, survey=shared.board.survey.but(credit="")),
    )
    return hashlib.sha256(b"%d" % ruleset.revision + files.to_bytes(bare)).hexdigest()[:32]


def _path(ruleset: Ruleset, scenario: Scenario, method: str) -> Path:
    return user_folder() / "verdicts" / f"{fingerprint(ruleset, scenario)}-{method}.txt"


def _keep(matchup: Matchup, method: str, sentences: list[str]) -> None:
    """It is no failure if a verdict cannot be kept."""
    path = _path(matchup.ruleset, matchup.scenario, method)
    write_cache_file(path, " ".join(sentences).encode(errors="replace"), _MOST_KEPT)


def remember(study: Study) -> None:
    """Keep a batch's verdict, without any comparison with another revision."""
    if study.main.games:
        _keep(
            study.main.matchup, "batch", [f"{findings.headline(study)}.", *findings.account(replace(study, rival=None))]
        )


def remember_assessment(assessment: Assessment) -> None:
    """Keep the verdict under best play, with its method. It gives away no plan, since players read it."""
    if not assessment.has_verdict:
        return
    sentences = [f"{answers.headline(assessment)}."]
    for answer in answers.answers(assessment):
        if answer.topic == "favoured":
            sentences += answer.lines
    _keep(assessment.matchup, "assessment", [*sentences, answers.method(assessment)])


def recall(ruleset: Ruleset, scenario: Scenario) -> str:
    """The verdict on a scenario just as it is: an assessment's, or else a batch's. Empty if it has had neither."""
    for method in "assessment", "batch":
        with suppress(OSError, ValueError):
            return _path(ruleset, scenario, method).read_text(encoding="utf-8")
    return ""
