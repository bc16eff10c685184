"""What the last batch said of a scenario, kept in the user folder so that a pack can repeat it while it holds."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.balance.findings import account, headline
from engine.balance.study import Study
from engine.disk.folders import user_folder
from engine.disk.saving import write_whole
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.records import About
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset

_MOST_KEPT = 200


def _path(ruleset: Ruleset, scenario: Scenario) -> Path:
    """Rewording the title, briefings or credits changes no game, so it leaves the verdict standing."""
    length = {name: getattr(scenario.about, name) for name in ("turns", "overtime", "overtime_chance")}
    survey = scenario.board.survey.but(tracing=None, credit="")
    sides = {id: side.but(briefing="") for id, side in scenario.sides.items()}
    bare = replace(scenario, about=About(**length), sides=sides, board=replace(scenario.board, survey=survey))
    key = hashlib.sha256(b"%d" % ruleset.revision + files.to_bytes(bare)).hexdigest()
    return user_folder() / "verdicts" / f"{key[:32]}.txt"


def remember(study: Study) -> None:
    """If it cannot be written, it is done without."""
    if study.main.games:
        words = " ".join([f"{headline(study.main)}.", *account(replace(study, rival=None))])
        path = _path(study.main.matchup.ruleset, study.main.scenario)
        with suppress(OSError, BadInput):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, words.encode(errors="replace"), backups=0)
            for stale in sorted(path.parent.glob("*.txt"), key=lambda one: one.stat().st_mtime)[:-_MOST_KEPT]:
                stale.unlink()


def recall(ruleset: Ruleset, scenario: Scenario) -> str:
    """Empty unless a batch has been played of the scenario just as it is."""
    with suppress(OSError, ValueError):
        return _path(ruleset, scenario).read_text(encoding="utf-8")
    return ""
